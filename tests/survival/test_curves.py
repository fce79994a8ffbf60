"""The methods over time, against survshap, Cox's coefficients and a planted effect."""

import json
import re
import tracemalloc
from dataclasses import dataclass
from itertools import permutations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from statsmodels.duration.survfunc import SurvfuncRight

from explainlab.data.codebook import Codebook, Column
from explainlab.data.datasets import Dataset, load_dataset
from explainlab.data.timing import Timing
from explainlab.displays.frame import frame_for
from explainlab.displays.plot import LINE, Area
from explainlab.displays.registry import get_display
from explainlab.displays.stimulus import render
from explainlab.displays.survival.catalogue import DISPLAYS
from explainlab.displays.survival.timeline import spread
from explainlab.errors import UserError
from explainlab.explain.explainer import Explainer
from explainlab.explain.methods import survshap
from explainlab.explain.methods.survshap import CurveShapley
from explainlab.explain.over_time import Timeline
from explainlab.explain.result import Request
from explainlab.models import hazard_fitting
from explainlab.models.follow_up import censoring_weights

REFERENCE = Path(__file__).with_name("reference") / "survshap.json"
SWITCH, SHOWN = 1.0, ("risk", "survival")


@dataclass(frozen=True, eq=False)
class Planted:
    """x0 acts until SWITCH, x1 from then on, x2 throughout, and the others never."""

    horizon: float = 2.0
    name = family = kind = "other"

    @staticmethod
    def rates(matrix):
        x = np.asarray(matrix)
        return (0.3 * np.exp(1.5 * x[:, [acting]] + 0.3 * x[:, [2]]) for acting in (0, 1))

    def hazard(self, matrix, times):
        early, late = self.rates(matrix)
        return early * np.minimum(times, SWITCH) + late * np.maximum(np.subtract(times, SWITCH), 0)

    def survival(self, matrix, times):
        return np.exp(-self.hazard(matrix, times))

    def probability(self, matrix):
        return 1 - self.survival(matrix, [self.horizon])[:, 0]

    def log_odds(self, matrix):
        return np.log(np.expm1(self.hazard(matrix, [self.horizon])[:, 0]))

    def dump(self):
        return b""


def planted(features=4, rows=600, background=60):
    rng = np.random.default_rng(0)
    matrix = rng.uniform(-1, 1, (rows, features))
    early, late = (rate[:, 0] for rate in Planted.rates(matrix))
    drawn, last = rng.exponential(size=rows), rng.uniform(1, 6, rows)
    time = np.where(drawn < early * SWITCH, drawn / early, SWITCH + (drawn - early * SWITCH) / late)
    names = [f"x{index}" for index in range(features)]
    codebook = Codebook(
        features=[Column(name=n, label=n, description=n, decimals=2) for n in names],
        outcome=Column(name="event", label="", description="", levels={0: "No", 1: "Yes"}),
        groups={"All": names},
        missing="Not recorded",
        follow_up=Timing(name="time"),
    )
    index = pd.RangeIndex(1, rows + 1)
    event = pd.Series((time <= last).astype(int), index)
    dataset = Dataset(pd.DataFrame(matrix, index, names), event, codebook, "")
    dataset = dataset.followed(np.minimum(time, last), 2.0)
    return Explainer.of_model(dataset, Planted(), "probability", 1, background)


@pytest.fixture(scope="module")
def varying():
    return planted()


@pytest.fixture(scope="module")
def cox():
    dataset = load_dataset("gbsg2")
    model = hazard_fitting.cox(dataset, np.arange(686), np.arange(8), 1, penalty=0.0)
    return Explainer.of_model(dataset, model, "probability", 1, background=40)


def table(source, method, row=1, changes=None, **settings):
    return source.explain(row, Request.of(method, **settings), changes).table


def wide(found, values, columns="feature"):
    return found.to_pandas().pivot(index="time", columns=columns, values=values)


def test_survshap_equals_the_survshap_package():
    given = {key: np.array(value) for key, value in json.loads(REFERENCE.read_text()).items()}

    def survival(rows):
        return np.exp(-np.outer(np.exp(rows @ given["coefficients"]), given["baseline"]))

    shapley = CurveShapley(survival, given["background"])
    for patient, expected in zip(given["patients"], given["values"], strict=True):
        assert shapley.curves(patient)[0] == pytest.approx(expected, abs=1e-6)


def test_exact_values_are_the_mean_over_all_orders(varying):
    found, case = table(varying, "survshap"), varying.table[0]
    times, expected = found.facts["times"], 0
    for order in permutations(range(4)):
        rows, gains = varying.table[varying.background_for(0)], np.zeros((len(times), 4))
        for feature in order:
            before = Planted().survival(rows, times).mean(axis=0)
            rows[:, feature] = case[feature]
            gains[:, feature] = before - Planted().survival(rows, times).mean(axis=0)
        expected += gains / 24
    assert wide(found, "contribution").to_numpy() == pytest.approx(expected, abs=1e-12)
    assert (found.facts["exact"], found.facts["error"]) == (True, 0)


@pytest.mark.parametrize("features", [4, 20])
def test_survshap_adds_up_and_finds_when_each_effect_acts(features):
    source = planted(features)
    found = table(source, "survshap", changes={"x0": 0.9, "x1": 0.9})
    shares, facts = wide(found, "contribution"), found.facts
    assert facts["exact"] == (features == 4)
    assert (shares.sum(axis=1) + facts["base"]).tolist() == pytest.approx(facts["risk"], abs=1e-12)
    assert shares.x0.idxmax() == pytest.approx(SWITCH, abs=0.3)
    assert shares.x1[:SWITCH].abs().max() < 1e-12 < 0.15 < shares.x1[2.0]
    assert shares.x3.abs().max() < 1e-12


def test_the_stated_error_is_the_real_one(monkeypatch):
    rng = np.random.default_rng(2)
    background, case, weights = rng.normal(size=(30, 7)), rng.normal(size=7), rng.normal(size=7)

    def survival(rows):
        return np.exp(-np.outer(np.exp(rows @ weights), [0.2, 1]))

    exact = CurveShapley(survival, background).curves(case)[0]
    monkeypatch.setattr(survshap, "MAX_EXACT", 0)
    monkeypatch.setattr(survshap, "SAMPLED", 0)
    runs = np.array([CurveShapley(survival, background, seed=s).curves(case) for s in range(200)])
    real, stated = (np.sqrt((x**2).mean(axis=0)) for x in (runs[:, 0] - exact, runs[:, 1]))
    assert stated == pytest.approx(real, rel=0.2)


def test_a_wide_table_is_explained_in_little_memory():
    source = planted(95, background=500)
    tracemalloc.start()
    facts = table(source, "survshap").facts
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 200e6
    assert 0 < facts["error"] < 0.01
    assert facts["patients"] < 500


@pytest.mark.parametrize("row", [1, 10, 300])
def test_survlime_recovers_the_coefficients_of_a_cox_model(cox, row):
    model, found = cox.model_for(0), table(cox, "survlime", row)
    coefficients = model.core / model.preparation.spread
    for position, own in enumerate(found.rows):
        inputs = model.preparation.owners == position
        if own["levels"] is None:
            assert [own["coefficient"]] == pytest.approx(coefficients[inputs], rel=1e-6)
            continue
        tried = np.tile(cox.table[0], (len(own["levels"]), 1))
        tried[:, position] = sorted(cox.dataset.codebook.features[position].levels)
        hazards = model.log_hazard(tried)
        assert list(own["levels"].values()) == pytest.approx(hazards - hazards[0], abs=1e-8)
    gap = model.log_hazard(cox.table[row - 1])[0] - model.log_hazard(cox.table).mean()
    assert sum(own["log_hazard_ratio"] for own in found.rows) == pytest.approx(gap)
    assert found.facts["r2"] == pytest.approx(1)
    assert found.facts["stand_in"] == pytest.approx(found.facts["risk"], abs=1e-9)


def test_a_display_of_another_kind_does_not_advise_a_kind_that_would_be_refused(cox):
    with pytest.raises(UserError, match="cannot learn from a time to an event"):
        table(cox, "coefficients")


def test_survlime_owns_up_to_hazards_that_are_not_proportional(varying):
    found = table(varying, "survlime")
    assert found.facts["r2"] < 0.9
    assert found.rows[2]["coefficient"] == pytest.approx(0.3, abs=0.03)
    assert found == table(varying, "survlime")


def test_survlime_gives_a_missing_value_no_ratio_and_refuses_too_few_samples(cox):
    rows = {row["feature"]: row for row in table(cox, "survlime", changes={"age": None}).rows}
    assert rows["age"]["coefficient"] is rows["age"]["log_hazard_ratio"] is None
    with pytest.raises(UserError, match="Give from 122 to"):
        table(planted(60, rows=100), "survlime", samples=100)


def test_importance_is_the_rise_in_the_brier_score_when_the_effect_acts(varying):
    found, followed = table(varying, "survival-importance", repeats=3), varying.dataset.follow_up
    rises, times, rng = wide(found, "importance"), found.facts["times"], np.random.default_rng(1)

    def score(rows):
        weights, free = censoring_weights(followed.time, followed.event, times)
        return (weights * (free - Planted().survival(rows, times)) ** 2).mean(axis=0)

    scores = []
    for _ in range(3):
        rows = varying.table.copy()
        rows[:, 0] = rows[rng.permutation(len(rows)), 0]
        scores.append(score(rows) - score(varying.table))
    assert rises.x0.tolist() == pytest.approx(np.mean(scores, axis=0), abs=1e-12)
    assert rises.x1[:SWITCH].abs().max() == rises.x3.abs().max() == 0
    assert rises.x0[SWITCH] > 0.03
    assert rises.x1.iloc[-1] > rises.x0.iloc[-1]


@pytest.mark.parametrize(("method", "rows"), [("pdp", slice(None)), ("ceteris-paribus", [0])])
def test_a_profile_is_the_mean_curve_with_the_value_put_in(cox, method, rows):
    settings = {"patients": 1000} if method == "pdp" else {}
    found = table(cox, f"survival-{method}", features=["pnodes", "tgrade"], **settings)
    curves = wide(found, "risk", ["feature", "value"])
    assert len(curves.columns) == 4 + 3
    for (feature, value), curve in curves.items():
        made = cox.dataset.features.iloc[rows].assign(**{feature: value}).to_numpy()
        survival = cox.model_for(0).survival(made, curve.index).mean(axis=0)
        assert curve.tolist() == pytest.approx(1 - survival, abs=1e-12)


def test_the_patients_curve_meets_the_prediction_and_the_cohorts_is_kaplan_meiers(cox):
    curve, followed = (
        table(cox, "survival-curve").to_pandas().set_index("time"),
        cox.dataset.follow_up,
    )
    assert curve.risk[1095] == pytest.approx(cox.probability[0])
    known = SurvfuncRight(followed.time, followed.event)
    for time in (365, 1095, 1825):
        expected = known.surv_prob[known.surv_times <= time][-1]
        assert curve.observed[time] == pytest.approx(1 - expected)
        assert curve.at_risk[time] == (followed.time >= time).sum()


@pytest.mark.parametrize("horizon", [100, 1000.5, 1095, 2400])
def test_the_times_start_at_zero_and_hold_the_horizon_once(cox, horizon):
    source = Explainer.of_model(cox.dataset.at_horizon(horizon), cox.model_for(0), "probability", 1)
    times = Timeline.of(source.cohort()).times
    assert times[0] == 0
    assert horizon in times
    assert np.diff(times).min() > 0.1
    assert len(times) <= 62


def test_the_printed_numbers_add_up_and_a_sampled_error_is_stated(cox):
    for source, row in [(cox, 1), (cox, 10), (cox, 300), (planted(20, rows=100), 1)]:
        case = source.explain(row, Request.of("survshap"))
        display = get_display("survshap")
        text = display.describe(case, frame_for([case]), display.parse_options()).replace("−", "-")
        when = source.dataset.codebook.follow_up.text(source.dataset.follow_up.horizon)
        base, change, output = map(
            float,
            re.search(r"risk of ([\d.]+)%.*\((\S+) points\) lead to ([\d.]+)%", text).groups(),
        )
        shares = [float(number) for number in re.findall(rf"(\S+) at {when},", text)]
        assert len(shares) == (8 if source is cox else 9)
        assert (sum(shares), base + change) == pytest.approx((change, output))
        assert ("standard error" in text) == (source is not cox)


def test_survival_is_drawn_as_the_complement_of_risk(cox):
    case = cox.explain(10, Request.of("survival-curve"))
    case = case.model_copy(update={"probability": 0.25})
    texts = [render("survival-curve", case, frame_for([case]), {"show": s}).svg for s in SHOWN]
    assert [">75.0%<" in text for text in texts] == [False, True]


@pytest.mark.parametrize("display", DISPLAYS, ids=lambda display: display.name)
def test_a_display_draws_times_without_a_unit(varying, display):
    options = display.parse_options()
    case = varying.explain(1, display.needs(options))
    assert ">Time<" in render(display.name, case, frame_for([case]), {}).svg


def test_names_keep_their_order_a_line_apart_and_within_the_plot():
    rng, area = np.random.default_rng(0), Area(0, 100, 0, 300)
    for _ in range(100):
        placed = spread(sorted(rng.choice([100, 101, 200, 300], rng.integers(1, 10))), area)
        assert (np.diff(placed) >= LINE - 1e-9).all()
        assert area.top <= placed[0] <= placed[-1] <= area.bottom + 1e-9
    assert spread([120, 200], area) == [120, 200]
