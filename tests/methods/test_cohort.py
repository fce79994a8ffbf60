"""The cohort's methods, on a model whose SHAP values are known: weight × (value − mean)."""

import json
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import brier_score_loss, roc_auc_score

from explainlab.data.codebook import Codebook, Column
from explainlab.data.datasets import Dataset, load_dataset
from explainlab.displays.frame import frame_for
from explainlab.displays.registry import get_display
from explainlab.errors import UserError
from explainlab.explain import batches, subforest
from explainlab.explain.attribution import Attribution
from explainlab.explain.explainer import Explainer, Fold
from explainlab.explain.given import Given
from explainlab.explain.methods import importance
from explainlab.explain.methods.drift import share_distance, value_distance
from explainlab.explain.methods.importance import Part, brier, permutation_losses
from explainlab.explain.result import Request
from explainlab.models.settings import ModelSettings
from explainlab.models.training import train

ROWS = 120
WEIGHTS = np.array([1.5, 0.8, 0.0, -0.3])
DISPLAYS = ("importance", "beeswarm", "dependence", "heatmap", "drift")
COLUMNS = (
    Column(name="marker", label="Marker", description="", unit="mg", decimals=1),
    Column(name="smoker", label="Smoker", description="", levels={0: "No", 1: "Yes"}),
    Column(name="noise", label="<Noise> & co", description="", decimals=2),
    Column(
        name="site", label="Site", description="", levels={1: "A", 2: "B", 4: "C"}, ordered=False
    ),
)


@dataclass
class Linear:
    weights: np.ndarray

    def log_odds(self, matrix):
        return np.nan_to_num(matrix) @ self.weights

    def probability(self, matrix):
        return 1 / (1 + np.exp(-self.log_odds(matrix)))


class Exact(Explainer):
    def shap_of(self, index, matrix, scale):
        model, means = self.model_for(index), np.nan_to_num(self.table).mean(axis=0)
        base = np.full(len(matrix), model.log_odds(means))
        shares = (np.nan_to_num(matrix) - means) * model.weights
        return Attribution(base, shares, model.log_odds(matrix))


def source_of(matrix, weights=WEIGHTS, columns=COLUMNS, cohorts=None):
    model, names = Linear(weights), [column.name for column in columns]
    outcome = np.random.default_rng(1).random(len(matrix)) < model.probability(matrix)
    codebook = Codebook(
        features=columns,
        outcome=Column(name="ill", label="Ill", description="", levels={0: "No", 1: "Yes"}),
        groups={"All": names},
        missing="Not recorded",
    )
    frame, outcome = pd.DataFrame(matrix, columns=names), pd.Series(outcome.astype(int))
    dataset = Dataset(frame, outcome, codebook, "", np.arange(len(matrix)), cohorts=cohorts or {})
    folds = [Fold(lambda: model, np.arange(len(matrix))) for _ in range(3)]
    return Exact(dataset, model.probability(matrix), "log-odds", folds, np.arange(len(matrix)) % 3)


@pytest.fixture(scope="module")
def matrix():
    rng = np.random.default_rng(0)
    normal = rng.normal(size=(2, ROWS)).round(1)
    table = np.column_stack(
        [normal[0], rng.integers(0, 2, ROWS), normal[1], rng.choice([1, 2, 4], ROWS)]
    )
    table[:6, 0] = np.nan
    return table


@pytest.fixture(scope="module")
def source(matrix):
    later = matrix + np.array([1, 0, 5, 0])
    return source_of(matrix, cohorts={"Later": later, "Same": matrix, "Tiny": matrix[:3]})


@pytest.fixture(scope="module")
def shares(matrix):
    filled = np.nan_to_num(matrix)
    return pd.DataFrame((filled - filled.mean(axis=0)) * WEIGHTS, columns=[c.name for c in COLUMNS])


def table_of(source, method, **settings):
    table = source.explain(1, Request.of(method, **settings)).table
    json.dumps([table.rows, table.facts], allow_nan=False)
    return table


def shown(source, name, row=1, changes=None, **options):
    display = get_display(name)
    options = display.parse_options(options)
    case = source.explain(row, display.needs(options), changes)
    frame = frame_for(source.explain_rows(range(1, 9)))
    return display.draw(case, frame, options).datasets, display.describe(case, frame, options)


@pytest.mark.parametrize("seed", range(4))
def test_importance_equals_shuffling_row_by_row(matrix, seed, monkeypatch):
    monkeypatch.setattr(batches, "CHUNK_CELLS", 200)
    rng, sizes = np.random.default_rng(seed), []
    models, second = [Linear(rng.normal(size=4).round()) for _ in range(2)], rng.random(ROWS) < 0.4
    outcome = rng.integers(0, 2, ROWS)

    def risks(table):
        return np.where(second, models[1].probability(table), models[0].probability(table))

    def counted(chunk):
        sizes.append(len(chunk))
        return models[1].probability(chunk)

    parts = [
        Part(models[0].probability, np.flatnonzero(~second)),
        Part(counted, np.flatnonzero(second)),
    ]
    options, loss = [
        ({}, lambda *pair: 1 - roc_auc_score(*pair)),
        ({"loss": brier}, brier_score_loss),
    ][seed % 2]
    intact, rises = permutation_losses(
        parts, matrix, outcome, np.random.default_rng(7), 3, **options
    )
    assert intact == pytest.approx(loss(outcome, risks(matrix)))
    assert max(sizes[1:]) <= 50
    rng = np.random.default_rng(7)
    for turn in range(3):
        order = rng.permutation(ROWS)
        for feature in range(4):
            shuffled = matrix.copy()
            shuffled[:, feature] = matrix[order, feature]
            expected = loss(outcome, risks(shuffled)) - intact
            assert rises[feature, turn] == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("kind", ["xgboost", "tree", "forest"])
def test_the_shortcuts_for_trees_change_nothing(matrix, kind, monkeypatch):
    # Reversed, an unordered category stands before the measurements.
    dataset = source_of(matrix[:, ::-1], WEIGHTS[::-1], COLUMNS[::-1]).dataset
    trained = train(dataset, ModelSettings(kind=kind, folds=2), 1)
    cohort = Explainer.of_folds(dataset, trained, "probability").cohort()
    quick = importance.compute(cohort, "brier", 3).to_pandas()
    monkeypatch.setattr(importance, "plateaus_of", lambda *_: None)
    pd.testing.assert_frame_equal(quick, importance.compute(cohort, "brier", 3).to_pandas())
    assert quick["feature"][0] == "marker"
    monkeypatch.setattr(subforest, "WORTH_IT", 0)
    fewer_trees = importance.compute(cohort, "brier", 3).to_pandas()
    pd.testing.assert_frame_equal(quick, fewer_trees, atol=1e-7)


def test_importance_agrees_with_dalex():
    stored = json.loads((Path(__file__).parent / "reference/importance.json").read_text())
    heart, weights, losses = load_dataset(), stored["weights"], stored["losses"]

    def predict(table):
        return 1 / (1 + np.exp(-stored["bias"] - table @ list(weights.values())))

    table, rng = heart.features[list(weights)].to_numpy(), np.random.default_rng(0)
    intact, rises = permutation_losses(predict, table, heart.outcome.to_numpy(), rng, 500)
    assert intact == pytest.approx(losses["_full_model_"], abs=1e-9)
    assert intact + rises.mean(axis=1) == pytest.approx([losses[n] for n in weights], abs=0.003)


def test_importance_finds_the_planted_feature_and_repeats(source, matrix):
    table = table_of(source, "importance")
    first, noise = table.rows[0], table.to_pandas().set_index("feature").loc["noise"]
    assert first["feature"] == "marker"
    assert 0.1 < first["low"] < first["importance"] < first["high"]
    assert noise["low"] == noise["high"] == 0
    assert table.facts["score"] == pytest.approx(
        roc_auc_score(source.dataset.outcome, source.probability)
    )
    assert table == table_of(source_of(matrix), "importance")


def test_beeswarm_ranks_and_shades(source, shares, matrix):
    table = table_of(source, "beeswarm", top=3)
    rows, order = table.to_pandas(), shares.abs().mean().nlargest(3).index.tolist()
    assert [each["feature"] for each in table.facts["shown"]] == order
    wide = rows.pivot_table("contribution", "case", "feature")
    np.testing.assert_allclose(wide[order], shares[order])
    marker = rows[rows["feature"] == "marker"]
    assert marker["shade"].isna().tolist() == np.isnan(matrix[:, 0]).tolist()
    assert marker.dropna().sort_values("value")["shade"].is_monotonic_increasing
    # Unordered levels are shaded by their effect, and this one's weight is negative.
    site = table.facts["shown"][order.index("site")]
    assert (site["low"], site["high"]) == ("C", "A")


def test_dependence_recovers_the_slope(source, shares):
    table = table_of(source, "dependence", colour="smoker")
    rows, bands = table.to_pandas().dropna(), pd.DataFrame(table.facts["bands"])
    assert table.facts["feature"] == "marker"
    assert np.polyfit(rows["value"], rows["contribution"], 1)[0] == pytest.approx(1.5)
    assert bands["patients"].sum() == ROWS
    assert bands["mean"][:-1].is_monotonic_increasing
    assert bands.iloc[-1].tolist() == ["Not recorded", 6, pytest.approx(shares["marker"][0])]
    assert table.facts["colour"]["levels"] == [[0, "No"], [1, "Yes"]]


def test_heatmap_columns_add_up_and_rise_in_risk(source, shares):
    rows = table_of(source, "heatmap", top=1, patients=20).to_pandas()
    columns = rows.groupby("case", sort=False).agg({"contribution": "sum", "risk": "first"})
    assert len(rows) == 2 * len(columns) == 40
    np.testing.assert_allclose(columns["contribution"], shares.sum(axis=1)[columns.index - 1])
    assert columns["risk"].is_monotonic_increasing
    assert columns["risk"].iloc[[0, -1]].tolist() == np.sort(source.probability)[[0, -1]].tolist()


@pytest.mark.parametrize("seed", range(5))
def test_distances_agree_with_scipy(seed):
    rng = np.random.default_rng(seed)
    first, second = rng.normal(size=40).round(1), rng.normal(0.4, 2, 25).round(1)
    expected = stats.ks_2samp(first, second, method="asymp").statistic
    assert value_distance(first, second, levels=False) == pytest.approx(expected)
    assert share_distance(first, second) == pytest.approx(stats.wasserstein_distance(first, second))


@pytest.mark.parametrize("levels", [True, False])
def test_values_that_go_missing_are_drift(levels):
    whole, holed = np.array([1.0, 2, 1, 2]), np.array([1, 2, np.nan, np.nan])
    assert value_distance(whole, holed, levels=levels) == 0.5
    assert value_distance(holed, holed, levels=levels) == 0


def test_drift_tells_a_shift_that_counts_from_one_that_does_not(source):
    table = table_of(source, "drift")
    rows = table.to_pandas().set_index("feature")
    assert (table.facts["second"]["name"], rows.index[0]) == ("Later", "marker")
    shift = rows["second_mean"] - rows["first_mean"]
    assert shift.tolist() == pytest.approx([1.5 * (ROWS - 6) / ROWS, 0, 0, 0])
    assert rows.loc["noise", "value_distance"] > 0.9
    assert rows.loc["noise", "contribution_distance"] == 0
    same = table_of(source, "drift", against="Same").to_pandas()
    assert not same[["value_distance", "contribution_distance"]].to_numpy().any()


def test_drift_within_the_cohort(source, matrix, shares):
    halves = table_of(source_of(matrix), "drift").to_pandas().set_index("feature").loc["marker"]
    assert halves["first_mean"] == pytest.approx(shares["marker"][:60].mean())
    assert halves["second_mean_se"] == pytest.approx(stats.sem(shares["marker"][60:]))
    assert (halves["first_missing"], halves["second_missing"]) == (pytest.approx(0.1), 0)
    facts = table_of(source, "drift", split="smoker").facts
    assert (facts["first"]["name"], facts["second"]["name"]) == ("Smoker: No", "Smoker: Yes")
    assert facts["second"]["patients"] == matrix[:, 1].sum()
    facts = table_of(source, "drift", split="marker").facts
    assert facts["first"]["patients"] + facts["second"]["patients"] == ROWS - 6


@pytest.mark.parametrize(
    ("method", "settings", "message"),
    [
        ("drift", {"against": "Latr"}, "Later"),
        ("drift", {"against": "Tiny"}, '"Tiny" has 3'),
        ("drift", {"against": "Same", "split": "site"}, "Keep one"),
        ("dependence", {"feature": "markr"}, "marker"),
        ("importance", {"repeats": 1}, "2 or more"),
        ("importance", {"loss": "roc"}, "auc"),
        ("beeswarm", {"top": 0}, "1 or more"),
    ],
)
def test_mistakes_are_named(source, method, settings, message):
    with pytest.raises(UserError, match=message):
        table_of(source, method, **settings)


@pytest.mark.parametrize("method", DISPLAYS[1:])
def test_supplied_attributions_need_no_model(source, shares, matrix, method):
    dataset = replace(source.dataset, cohorts={})
    given = Given(dataset, source.probability, "log-odds", np.zeros(ROWS), shares.to_numpy())
    tables = (table_of(each, method).to_pandas() for each in (given, source_of(matrix)))
    pd.testing.assert_frame_equal(*tables)


def test_the_text_gives_the_patients_own_contribution(source, shares, matrix):
    own = f"{shares['marker'][9]:+.2f}".replace("-", "−")[:4]
    for name in ("beeswarm", "dependence"):
        value = COLUMNS[0].text(matrix[9, 0])
        assert f"This patient: {value}, {own}" in shown(source, name, 10)[1]
    assert f"and {own}" in shown(source, "heatmap", 10)[1]


@pytest.mark.parametrize("name", DISPLAYS)
def test_all_patients_share_the_axes(source, name):
    def words(*case):
        texts = shown(source, name, *case)[0]["panel_texts"]
        return [t for t in texts if t["weight"] == 400 and "This patient:" not in t["text"]]

    assert words(1) == words(10) == words(10, {"marker": 50})


@pytest.mark.parametrize("name", DISPLAYS)
@pytest.mark.parametrize("width", [1, 60])
def test_awkward_tables_draw(name, width):
    """Long labels, a constant column and one without values, under a model that ignores all."""
    columns = tuple(
        Column(
            name=f"f{i}", label=f"{i} " + "very long label " * 8, description="", unit="unit " * 9
        )
        for i in range(width)
    )
    table = np.ones((24, width))
    table[:, 1:2] = np.nan
    text = shown(source_of(table, np.zeros(width), columns), name)[1]
    assert text.count(columns[0].label.strip()) >= 2
    assert "nan" not in text
