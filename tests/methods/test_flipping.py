import itertools

import numpy as np
import pytest
from scipy.special import expit

from explainlab.explain.flipping import Moves, smallest_flip


def moves_on(values, grid):
    others = [grid[grid != value] for value in values]
    return [Moves(i, o, 0.5 + np.abs(o - values[i])) for i, o in enumerate(others)]


def bumpy(rng, width):
    weights, bias = rng.normal(size=(width, 5)), rng.normal(size=5)
    return lambda rows: expit(np.sin(rows @ weights / 2 + bias).sum(axis=1) - 1.5)


def brute_force(predict, values, grid):
    rows = np.array(list(itertools.product(grid, repeat=len(values))))
    flips = (predict(rows) >= 0.5) != (predict(values[None]) >= 0.5)
    costs = (np.abs(rows - values) + 0.5 * (rows != values)).sum(axis=1)
    return costs[flips].min(initial=np.inf)


@pytest.mark.parametrize("seed", range(20))
def test_a_small_space_gives_the_cheapest_flip_of_all(seed):
    rng, grid = np.random.default_rng(seed), np.arange(-4, 5) / 2
    predict, values = bumpy(rng, 4), rng.choice(grid, 4)
    flip = smallest_flip(predict, values, moves_on(values, grid))
    assert flip.exact
    assert flip.cost == pytest.approx(brute_force(predict, values, grid))


@pytest.mark.parametrize("seed", range(6))
def test_a_large_space_gives_a_true_flip_and_claims_no_more_than_it_knows(seed):
    rng, grid = np.random.default_rng(seed), np.arange(-32, 33) / 16
    predict, values = bumpy(rng, 3), rng.choice(grid, 3)
    flip = smallest_flip(predict, values, moves_on(values, grid))
    least = brute_force(predict, values, grid)
    assert flip.cost == pytest.approx(least, rel=1e-9 if flip.exact else 0.05)
    if flip.values is not None:
        before, after = predict(np.array([values, flip.values]))
        assert (before >= 0.5) != (after >= 0.5)
        assert flip.risk == pytest.approx(after)


def test_a_planted_interaction_is_found_to_the_step_though_no_single_change_helps():
    def predict(rows):
        return 1.0 * ((rows[:, 0] >= 137) & (rows[:, 2] <= 41) & (rows[:, 3] >= 180))

    values = np.full(5, 100.0)
    flip = smallest_flip(predict, values, moves_on(values, np.arange(201.0)))
    assert flip.values.tolist() == [137, 100, 41, 180, 100]


@pytest.mark.parametrize(("steps", "exact"), [(5, True), (500, False)])
def test_no_flip_is_called_certain_only_if_everything_was_tried(steps, exact):
    values = np.zeros(3)
    moves = moves_on(values, np.linspace(0, 1, steps))
    flip = smallest_flip(lambda rows: 0.9 - 0.1 * rows.sum(axis=1), values, moves)
    assert (flip.values, flip.exact, flip.risk) == (None, exact, pytest.approx(0.6))


def test_a_wide_table_is_searched_by_its_strongest_features_in_bounded_batches():
    sizes = []

    def predict(rows):
        sizes.append(rows.size)
        return expit(rows[:, 7] + 2 * rows[:, 600] - 9.5)

    values = np.zeros(683)
    flip = smallest_flip(predict, values, moves_on(values, np.arange(5.0)))
    assert {i: flip.values[i] for i in np.flatnonzero(flip.values)} == {7: 2, 600: 4}
    assert not flip.exact
    assert max(sizes) <= 1_000_000


def test_with_nothing_to_change_nothing_flips():
    flip = smallest_flip(lambda rows: np.full(len(rows), 0.2), np.array([np.nan, 1.0]), [])
    assert (flip.values, flip.exact, flip.tried, flip.risk) == (None, True, 0, 0.2)
