"""The arithmetic of the profiles, against dalex, scikit-learn, loops and planted effects."""

import json
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.inspection import partial_dependence
from sklearn.tree import DecisionTreeRegressor

from explainlab.explain import batches, boosted_profiles, profiles
from explainlab.explain.subjects import predictor
from explainlab.models import boosting
from explainlab.models.categories import learn_encoding
from explainlab.models.settings import Parameters
from tests.methods.reference.profiles import risk, straight

DALEX = json.loads((Path(__file__).parent / "reference/profiles.json").read_text())
MATRIX = np.array(DALEX["matrix"])
GRIDS = dict(enumerate(map(np.array, DALEX["grids"])))


def test_curves_are_those_of_dalex():
    found = np.array(list(profiles.curves(risk, MATRIX, GRIDS).values()))
    assert_allclose(found[:, 0], DALEX["ceteris_paribus"], atol=1e-12)
    assert_allclose(found.mean(axis=1), DALEX["pdp"], atol=1e-12)


def test_partial_dependence_is_that_of_dalex_in_any_parts(monkeypatch):
    monkeypatch.setattr(profiles, "OUTPUTS_HELD", 100)
    found = profiles.dependence([(risk, MATRIX[:7]), (risk, MATRIX[7:])], GRIDS)
    assert_allclose(list(found.values()), DALEX["pdp"], atol=1e-12)


def test_ale_has_the_shape_of_dalexs_where_smoothing_changes_nothing():
    for position, theirs in enumerate(DALEX["ale"]):
        ours = profiles.accumulated([(straight, MATRIX)], position, GRIDS[position])
        held = np.histogram(MATRIX[:, position], GRIDS[position])[0] > 0
        assert_allclose(np.diff(ours)[held], np.diff(theirs)[held], atol=1e-12)


def test_surface_is_that_of_scikit_learn():
    tree = DecisionTreeRegressor(random_state=0).fit(MATRIX, risk(MATRIX))
    theirs = partial_dependence(tree, MATRIX, [2, 0], method="brute", grid_resolution=5)
    grids = dict(zip([2, 0], theirs["grid_values"], strict=True))
    parts = [(tree.predict, MATRIX[:7]), (tree.predict, MATRIX[7:])]
    assert_allclose(profiles.surface(parts, grids), theirs["average"][0])


@pytest.mark.parametrize("seed", range(5))
def test_ale_follows_its_definition_with_ties_gaps_and_two_models(seed):
    rng = np.random.default_rng(seed)
    matrix = rng.normal(size=(60, 3)).round(1)
    matrix[rng.choice(60, 6), 0] = np.nan
    models = [risk] * 25 + [straight] * 35
    known = [(f, row) for f, row in zip(models, matrix, strict=True) if not np.isnan(row[0])]
    edges = np.unique(np.nanquantile(matrix[:, 0], np.linspace(0, 1, 6), method="lower"))
    expected = [0]
    for low, high in pairwise(edges):
        changes = [
            f([[high, *row[1:]]]) - f([[low, *row[1:]]])
            for f, row in known
            if low < row[0] <= high or row[0] == low == edges[0]
        ]
        expected.append(expected[-1] + np.mean(changes))
    found = profiles.accumulated([(risk, matrix[:25]), (straight, matrix[25:])], 0, edges)
    assert_allclose(found - found[0], expected, atol=1e-12)
    assert np.interp([row[0] for _, row in known], edges, found).mean() == pytest.approx(0)


def test_ale_ignores_what_the_model_does_where_there_are_no_patients():
    rng = np.random.default_rng(0)
    first = rng.uniform(size=500)
    matrix = np.column_stack([first, first + rng.uniform(-0.05, 0.05, 500)])

    def predict(rows):
        return 2 * rows[:, 0] + 10 * (rows[:, 0] - rows[:, 1] > 0.4)

    edges = np.quantile(first, np.linspace(0, 1, 11))
    effects = profiles.accumulated([(predict, matrix)], 0, edges)
    assert_allclose(effects, 2 * (edges - first.mean()))
    assert np.ptp(profiles.curves(predict, matrix, {0: edges})[0].mean(axis=0)) > 6


def test_ale_recovers_the_effects_of_levels_in_any_order():
    codes, planted = np.array([7.0, 3, 6]), np.array([0.5, -1, 2])
    matrix = np.column_stack([np.repeat([*codes, np.nan], [5, 10, 25, 3]), np.arange(43)])

    def predict(rows):
        return (rows[:, :1] == codes) @ planted + rows[:, 1]

    found = profiles.accumulated_levels([(predict, matrix)], 0, codes)
    assert_allclose(found, planted - (5 * 0.5 - 10 + 25 * 2) / 40)


def test_levels_are_ordered_by_their_patients_and_not_by_their_codes():
    levels = np.repeat([0.0, 1, 2], 100)
    age = np.repeat([40, 70, 55], 100) + np.random.default_rng(0).normal(0, 8, 300)
    order = profiles.by_likeness(np.column_stack([levels, age]), 0, np.arange(3.0), {0: [0, 1, 2]})
    assert order[1] == 2


@pytest.mark.parametrize("scale", ["probability", "log-odds"])
def test_boosted_trees_leaves_sum_to_their_predictions(scale, monkeypatch):
    monkeypatch.setattr(boosted_profiles, "ROWS_HELD", 150)
    rng = np.random.default_rng(0)
    matrix = np.column_stack([rng.normal(size=(400, 2)).round(1), rng.integers(0, 4, 400)])
    outcome = (rng.random(400) < risk(matrix)).astype(int)
    matrix[rng.random(matrix.shape) < 0.1] = np.nan
    encode = learn_encoding(matrix, outcome, [2])
    training = boosting.training_matrix(encode(matrix), outcome)
    fitted = boosting.fit(training, Parameters(max_depth=5, n_estimators=30), 0)
    model = boosting.Boosted(fitted.booster, encode)
    for position, column in enumerate(matrix.T):
        grid = np.unique(column[~np.isnan(column)])  # Every threshold is one of these.
        called = profiles.curves(predictor(model, scale), matrix, {position: grid})[position]
        read = boosted_profiles.summed(model, scale, matrix, position, grid)
        assert_allclose(read / 400, called.mean(axis=0), atol=1e-6)


def test_batches_are_bounded_and_change_nothing(monkeypatch):
    whole, sizes = profiles.curves(risk, MATRIX, GRIDS), []
    monkeypatch.setattr(batches, "CHUNK_CELLS", 100)
    parted = profiles.curves(lambda rows: sizes.append(rows.size) or risk(rows), MATRIX, GRIDS)
    assert max(sizes) <= 100
    assert_allclose(list(parted.values()), list(whole.values()))
