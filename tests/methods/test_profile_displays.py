"""The profiles' tables and pictures, on a model with planted effects and awkward columns."""

import json
import re
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from explainlab.charts.placed import text_width
from explainlab.charts.render import to_svg
from explainlab.data.codebook import Codebook, Column
from explainlab.data.datasets import Dataset, load_dataset
from explainlab.displays.frame import HEIGHT, WIDTH, frame_for
from explainlab.displays.plot import Ruler
from explainlab.displays.registry import get_display
from explainlab.errors import UserError
from explainlab.explain.attribution import Attribution
from explainlab.explain.explainer import Explainer
from explainlab.explain.result import Request
from explainlab.explain.subjects import predictor
from explainlab.models import learned

ROWS = 90
WARDS = {code: f"Ward <{code}> of the cardiology wing" for code in range(30)}
COLUMNS = {
    "age": {"unit": "years"},
    "dose": {"unit": "mg", "decimals": 2},
    "sex": {"levels": {0: "Female", 1: "Male"}},
    "ward": {"levels": WARDS, "ordered": False},
    "fixed": {},
    "empty": {},
}


class Planted:
    name = kind = "planted"

    def log_odds(self, matrix):
        age, dose, sex, ward = np.nan_to_num(np.asarray(matrix)).T[:4]
        return 0.05 * (age - 55) - dose + 0.8 * sex + 0.01 * ward

    def probability(self, matrix):
        return 1 / (1 + np.exp(-self.log_odds(matrix)))


class Ranked(Explainer):
    """Profiles need SHAP only to rank the features, so fixed shares stand in for it."""

    def shap_of(self, index, matrix, scale):
        output = predictor(Planted(), scale)(matrix)
        shares = np.tile([0.06, 0.05, 0.04, 0.03, 0.02, 0.01], (len(matrix), 1))
        return Attribution(output - shares.sum(axis=1), shares, output)


@pytest.fixture(scope="module")
def source():
    rng = np.random.default_rng(1)
    values = [rng.integers(30, 80, ROWS), rng.normal(size=ROWS).round(2), rng.random(ROWS) < 0.7]
    values += [np.arange(ROWS) % 30, np.full(ROWS, 3), np.full(ROWS, np.nan)]
    table = pd.DataFrame(np.column_stack(values), columns=list(COLUMNS), index=range(1, ROWS + 1))
    table.loc[2, ["dose", "ward"]] = np.nan
    codebook = Codebook(
        features=[Column(name=n, label=n.title(), description=n, **c) for n, c in COLUMNS.items()],
        outcome=Column(name="ill", label="Ill", description="Ill", levels={0: "No", 1: "Yes"}),
        groups={"All": tuple(COLUMNS)},
        missing="Not recorded",
    )
    dataset = Dataset(table, (table["dose"] < 0).astype(int), codebook, "")
    return Ranked.of_model(dataset, Planted(), "probability", seed=0)


def table(source, method, row=1, changes=None, **settings):
    found = source.explain(row, Request.of(method, scale="log-odds", **settings), changes).table
    json.dumps([found.rows, found.facts], allow_nan=False)
    return found.to_pandas()


def drawn(source, name, row=1, **options):
    display = get_display(name)
    options = display.parse_options(options)
    case = source.explain(row, display.needs(options))
    frame = frame_for([case, source.explain(1, Request(scale=case.scale))])
    return display.draw(case, frame, options), display.describe(case, frame, options)


def test_a_profile_passes_through_the_patient_even_beyond_the_cohort(source):
    rows = table(source, "ceteris-paribus", changes={"age": 101}, points=5)
    own = rows[rows.own].set_index("feature")
    values = [101, *source.table[0, 1:]]
    assert set(own.index) == set(COLUMNS) - {"empty"}
    assert own.text["age"] == "101 years"
    assert_allclose(own.output, Planted().log_odds([values])[0])


def test_a_missing_value_is_no_point_of_the_profile(source):
    rows = table(source, "ceteris-paribus", row=2, features=["dose"])
    assert not rows.own.any()
    assert np.polyfit(rows.value, rows.output, 1)[0] == pytest.approx(-1)


def test_partial_dependence_is_the_mean_of_all_individual_curves(source):
    rows = table(source, "pdp", features=["age"], curves=ROWS)
    curves = rows.pivot(index="value", columns="curve", values="output")
    assert_allclose(curves.pop("average"), curves.mean(axis=1))
    assert curves.shape[1] == ROWS
    assert_allclose(np.diff(curves.mean(axis=1)), 0.05 * np.diff(curves.index))


def test_a_map_has_each_finding_on_its_own_side(source):
    rows = table(source, "pdp", features=["dose", "sex"])
    assert np.ptp(rows.output + rows.value - 0.8 * rows.second_value) < 1e-9
    males = (source.table[:, 2] == 1) & ~np.isnan(source.table[:, 1])
    assert rows[rows.second_text == "Male"].patients.sum() == males.sum()


def test_ale_gives_the_planted_effects_around_the_mean(source):
    rows = table(source, "ale", features=["dose", "ward", "fixed"])
    for feature, position, slope in (("dose", 1, -1), ("ward", 3, 0.01), ("fixed", 4, 0)):
        own, values = rows[rows.feature == feature], source.table[:, position]
        assert_allclose(own.effect, slope * (own.value - np.nanmean(values)), atol=1e-9)
        assert own.patients.sum() == (~np.isnan(values)).sum()


def test_lek_holds_measurements_at_quantiles_and_categories_at_the_commonest(source):
    rows = table(source, "lek", features=["age"])
    dose = np.nanquantile(source.table[:, 1], rows["quantile"], method="inverted_cdf")
    assert rows["quantile"].nunique() == 6
    assert_allclose(rows.output, 0.05 * (rows.value - 55) - dose + 0.8, atol=1e-9)
    by_sex = table(source, "lek", features=["age"], by=["sex"])
    curves = by_sex.pivot(index="value", columns="levels", values="output")
    assert_allclose(curves["Male"] - curves["Female"], 0.8)


@pytest.mark.parametrize(("data", "mentioned"), [("heart", True), ("wisconsin", False)])
def test_lek_speaks_of_categories_only_where_there_are_some(data, mentioned):
    dataset = load_dataset(data)
    model = learned.fit("logistic", dataset, np.arange(200), {"penalty": 1.0}, seed=1)
    source = Explainer.of_model(dataset, model, "log-odds", seed=1)
    for options in ({}, {"by": ["sex"]}) if mentioned else ({},):
        svg = drawn(source, "lek", features=dataset.codebook.names[:1], **options)
        assert ("ategories" in str(svg)) == mentioned


@pytest.mark.parametrize(
    ("method", "settings", "message"),
    [
        ("ale", {"features": ["agee"]}, "age"),
        ("ale", {"features": ["empty"]}, "No patient has a value"),
        ("ceteris-paribus", {"points": 1}, "from 2 to"),
        ("pdp", {"features": ["age", "dose", "sex"]}, "one feature or two"),
        ("lek", {"by": ["age"]}, "is a measurement"),
        ("lek", {"by": ["ward"]}, "30 curves"),
        ("lek", {"by": ["sex"], "features": ["sex"]}, "cannot both vary"),
        ("lek", {"quantiles": [20]}, "from 0 to 1"),
    ],
)
def test_mistakes_are_named(source, method, settings, message):
    with pytest.raises(UserError, match=message):
        table(source, method, **settings)


@pytest.mark.parametrize("row", [2, 30])
@pytest.mark.parametrize("scale", ["probability", "log-odds"])
@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("ceteris-paribus", {}),
        ("ale", {}),
        ("pdp", {"features": ["ward"]}),
        ("pdp", {"features": ["ward", "dose"]}),
        ("pdp", {"features": ["fixed", "ward"]}),
        ("lek", {"features": ["age", "ward", "fixed"]}),
        ("lek", {"by": ["sex"], "quantiles": [0, 0.1, 0.25, 0.5, 0.75, 1]}),
    ],
)
def test_no_text_overlaps_or_leaves_the_canvas(source, name, options, scale, row):
    chart, _ = drawn(source, name, row, scale=scale, **options)
    boxes = []
    for text in chart.datasets["panel_texts"]:
        width = text_width(text["text"], text["size"], text["weight"] == 700)
        left = text["x"] - width * {"left": 0, "center": 0.5, "right": 1}[text["align"]]
        assert left + width < WIDTH and text["y"] < HEIGHT
        boxes.append((left, left + width, text["y"], text["text"]))
    for a, b in combinations(boxes, 2):
        assert a[1] <= b[0] or b[1] <= a[0] or abs(a[2] - b[2]) >= 13, (a, b)


def test_axes_are_the_same_for_all_patients(source):
    def axes(row):
        chart, _ = drawn(source, "ceteris-paribus", row, features=["age"], scale="log-odds")
        return chart.datasets["panel_boxes"]

    assert axes(1) == axes(2) == axes(3)


def test_the_patient_is_marked_at_their_value_and_risk(source):
    chart, text = drawn(source, "ceteris-paribus", features=["age"])
    place = {t["text"]: t for t in chart.datasets["panel_texts"]}
    corners = re.findall(r"([\d.]+),([\d.]+)", chart.datasets["panel_shapes"][-1]["path"])
    x, y = np.array(corners, dtype=float).mean(axis=0)
    age, risk = source.table[0, 0], source.probability[0]
    assert x == pytest.approx(
        place["40"]["x"] + (age - 40) / 20 * (place["60"]["x"] - place["40"]["x"]), abs=0.2
    )
    assert y + 5 == pytest.approx(
        np.interp(risk, [0, 1], [place["0%"]["y"], place["100%"]["y"]]), abs=1
    )
    assert f"{100 * risk:.1f}% at {age:.0f} years" in text


def test_a_category_too_long_to_show_keeps_the_patients_level_and_says_so(source):
    chart, text = drawn(source, "ale", 30, features=["ward"])
    texts = [t["text"] for t in chart.datasets["panel_texts"]]
    assert any(re.fullmatch(r"\d+ of 30 levels", each) for each in texts)
    assert sum(each.startswith("Ward <29") for each in texts) == 1
    assert all(ward in text for ward in WARDS.values())


def test_a_chart_derived_in_altair_keeps_its_shapes(source):
    chart, _ = drawn(source, "ale", features=["age"])

    def dashes(each):
        paths = ElementTree.fromstring(to_svg(each, "")).iterfind(".//{*}path")
        return [p.get("stroke-dasharray") for p in paths if p.get("stroke-dasharray")]

    assert dashes(chart.copy()) == dashes(chart) == ["4,4"]


def test_ticks_are_round_distinct_and_within_the_axis(source):
    frame, rng = frame_for([source.explain(1)]), np.random.default_rng(0)
    for low, size in zip(rng.normal(0, 50, 200), 10 ** rng.uniform(-4, 6, 200), strict=True):
        ticks = Ruler.numbers(frame, low, low + size).ticks
        assert 2 <= len(set(ticks.values())) == len(ticks) <= 7
        assert low <= min(ticks) and max(ticks) <= low + size
        assert_allclose([float(text.replace("−", "-")) for text in ticks.values()], list(ticks))
