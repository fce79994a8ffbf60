"""Break Down, LIME and SHAP of every kind, against dalex, lime and plain arithmetic."""

import json
import tracemalloc
from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest
from sklearn.linear_model import Ridge

from explainlab.data.datasets import load_dataset
from explainlab.explain.agnostic import Shapley, SumShapley, stratified
from explainlab.explain.methods.break_down import break_down, shortcut
from explainlab.explain.methods.lime import lime
from explainlab.explain.shapley import attribute
from explainlab.models.settings import ModelSettings
from explainlab.models.training import train
from tests.methods.reference import additive as peers

STORED = json.loads((peers.HERE / "additive.json").read_text())["cases"]
TABLE = peers.table().to_numpy()
CATEGORICAL = np.isin(np.arange(len(peers.NAMES)), peers.CATEGORICAL)


def worth(predict, case, background, fixed):
    mixed = background.copy()
    mixed[:, list(fixed)] = case[list(fixed)]
    return predict(mixed).mean()


def named_steps(stored):
    """Without the intercept."""
    return [{peers.NAMES.index(name) for name in step.split(":")} for step in list(stored)[1:]]


@pytest.mark.parametrize("stored", STORED)
def test_break_down_in_the_order_of_dalex_gives_its_numbers(stored):
    order = [feature for (feature,) in named_steps(stored["break_down"])]
    found = break_down(peers.risk, TABLE[stored["row"]], TABLE, order=order)
    assert [found.base, *found.gains] == pytest.approx(list(stored["break_down"].values()))
    assert order == np.argsort(-found.alone).tolist()


@pytest.mark.parametrize("stored", STORED)
@pytest.mark.parametrize(("key", "preference"), [("interactions", 1), ("preference_5", 5)])
def test_break_down_finds_the_pairs_that_dalex_finds(stored, key, preference):
    found = break_down(peers.risk, TABLE[stored["row"]], TABLE, True, preference=preference)
    assert list(map(set, found.steps)) == named_steps(stored[key])
    assert [found.base, *found.gains] == pytest.approx(list(stored[key].values()))


@pytest.mark.parametrize("seed", range(12))
def test_each_step_is_the_change_of_a_mean_even_with_ties_and_missing_values(seed):
    rng = np.random.default_rng(seed)
    table = rng.choice([0, 1, 2, np.nan], size=(rng.integers(2, 15), rng.integers(1, 6)))
    weights, case = rng.normal(size=(table.shape[1], 3)), table[0]

    def predict(matrix):
        return np.sin(np.nan_to_num(matrix, nan=-1) @ weights).prod(axis=1)

    found, fixed = break_down(predict, case, table, interactions=bool(seed % 2)), []
    for step, total in zip(found.steps, found.base + found.gains.cumsum(), strict=True):
        fixed += step
        assert total == pytest.approx(worth(predict, case, table, fixed))
    assert sorted(fixed) == list(range(len(case)))
    assert found.base + found.contributions.sum() == pytest.approx(predict(case[None])[0])


def test_the_strongest_finding_comes_first_whatever_its_sign_and_a_sum_has_no_pairs():
    background = np.random.default_rng(0).normal(size=(50, 4))
    weights, case = np.array([1, -3, 0, 2]), background.mean(axis=0) + 1
    found = break_down(lambda m: m @ weights, case, background, True, preference=100)
    assert found.steps == [(1,), (3,), (0,), (2,)]
    assert found.contributions == pytest.approx(weights)


@pytest.mark.parametrize("stored", STORED)
def test_lime_agrees_with_the_lime_package(stored):
    """The package draws a value within its quartile from a normal curve, and we from the data."""
    rng = np.random.default_rng(0)
    found = lime(peers.risk, TABLE[stored["row"]], TABLE, CATEGORICAL, rng, 50_000)
    assert found.weights == pytest.approx(stored["lime"], abs=0.02)
    assert (found.intercept, found.r2) == pytest.approx(
        (stored["intercept"], stored["r2"]), abs=0.02
    )


def test_the_stand_in_is_scikit_learns_ridge_on_the_same_samples():
    seen, case = [], TABLE[4]

    def predict(matrix):
        seen.append(matrix)
        return peers.risk(matrix)

    found = lime(predict, case, TABLE, CATEGORICAL, np.random.default_rng(1))
    drawn = np.vstack(seen)
    cuts = np.percentile(TABLE, [25, 50, 75], axis=0)
    bins = np.column_stack([np.searchsorted(c, v) for c, v in zip(cuts.T, drawn.T, strict=True)])
    same = np.where(CATEGORICAL, drawn == case, bins == bins[0])
    weight = np.sqrt(np.exp(-(~same).sum(axis=1) / (0.75**2 * len(case))))
    ridge = Ridge().fit(same, peers.risk(drawn), weight)
    assert (drawn[0] == case).all()
    assert [found.intercept, *found.weights] == pytest.approx([ridge.intercept_, *ridge.coef_])
    assert found.r2 == pytest.approx(ridge.score(same, peers.risk(drawn), weight), abs=0.002)


def test_lime_weighs_a_missing_value_that_the_background_lacks():
    case = TABLE[0].copy()
    case[3] = np.nan
    rng = np.random.default_rng(0)
    found = lime(lambda m: 0.3 * np.isnan(m[:, 3]) + 0.1 * m[:, 1], case, TABLE, CATEGORICAL, rng)
    assert found.weights == pytest.approx([0, 0.1, 0, 0.3, 0, 0, 0], abs=0.005)


def test_lime_claims_no_fit_to_noise_however_many_features():
    rng = np.random.default_rng(0)
    table, measured = rng.normal(size=(50, 60)), np.zeros(60, dtype=bool)
    assert lime(lambda m: rng.random(len(m)), table[0], table, measured, rng, 150).r2 < 0.2


def test_lime_holds_only_a_chunk_of_its_samples(monkeypatch):
    monkeypatch.setattr("explainlab.explain.methods.lime.CHUNK_CELLS", 7_000)
    tracemalloc.start()
    found = lime(peers.risk, TABLE[0], TABLE, CATEGORICAL, np.random.default_rng(0), 50_000)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50_000 * 7 * 8 / 3
    assert found.weights == pytest.approx(STORED[0]["lime"], abs=0.02)


@pytest.fixture(scope="module")
def narrow():
    heart, names = load_dataset(), ["age", "cp", "oldpeak", "thal"]
    features = tuple(f for f in heart.codebook.features if f.name in names)
    codebook = heart.codebook.model_copy(update={"features": features, "groups": {"All": names}})
    return replace(heart, features=heart.features[names], codebook=codebook)


@pytest.mark.parametrize("kind", ["logistic", "knn", "tree", "forest", "network"])
def test_shap_of_each_kind_is_the_mean_over_every_order(narrow, kind):
    settings = ModelSettings.model_validate({"kind": kind, "folds": 2})
    model, table = train(narrow, settings, 1).holdout.model, narrow.features.to_numpy()
    case, background = table[87], table[:12]
    assert np.isnan(case).any()
    for scale, predict in (("probability", model.probability), ("log-odds", model.log_odds)):
        expected = np.zeros(4)
        for order in permutations(range(4)):
            path = [worth(predict, case, background, order[:n]) for n in range(5)]
            expected[list(order)] += np.diff(path) / 24
        found = attribute(model, case[None], background, scale)
        assert found.contributions[0] == pytest.approx(expected, abs=1e-5)
        assert not found.unsummed


def test_walks_along_a_sum_equal_walks_through_the_function():
    terms = np.random.default_rng(0).normal(size=(30, 12))
    slow = Shapley(lambda rows: np.tanh(rows.sum(axis=1)), terms)
    assert not slow.exact
    assert SumShapley(np.tanh, terms).values(terms[:2]) == pytest.approx(slow.values(terms[:2]))


@pytest.mark.parametrize("seed", range(5))
def test_a_small_background_keeps_the_average_risk(seed):
    risks = peers.risk(TABLE)
    rows = stratified(risks, 20, seed)
    assert len(set(rows)) == 20
    assert risks[rows].mean() == pytest.approx(risks.mean(), abs=0.5 / 20)


@pytest.mark.parametrize(("depth", "scale"), [(1, "log-odds"), (4, "probability")])
def test_break_down_from_the_leaves_equals_break_down_by_predicting(depth, scale):
    heart = load_dataset()
    settings = ModelSettings(folds=2, n_estimators=15, max_depth=depth, min_child_weight=1, gamma=0)
    model, table = train(heart, settings, 1).holdout.model, heart.features.to_numpy()
    predict = model.probability if scale == "probability" else model.log_odds
    moved = shortcut(model, scale)
    assert moved
    for case in table[[1, 87, 166]]:
        found, fixed = break_down(predict, case, table, True, None, 10, moved), []
        assert found.alone == pytest.approx(break_down(predict, case, table).alone, abs=1e-6)
        for step, total in zip(found.steps, found.base + found.gains.cumsum(), strict=True):
            fixed += step
            assert total == pytest.approx(worth(predict, case, table, fixed), abs=1e-5)
