import tracemalloc
from itertools import permutations

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from explainlab.explain.agnostic import Shapley


def tangled(rows):
    return np.tanh(np.nan_to_num(rows).prod(axis=1)) + np.nan_to_num(rows[:, 0]) ** 2


def test_few_features_get_the_mean_gain_over_every_order():
    rng = np.random.default_rng(0)
    case, background = rng.normal(size=4), rng.normal(size=(7, 4))
    expected = np.zeros(4)
    for order in permutations(range(4)):
        rows = background.copy()
        for feature in order:
            before = tangled(rows).mean()
            rows[:, feature] = case[feature]
            expected[feature] += (tangled(rows).mean() - before) / 24
    assert np.allclose(Shapley(tangled, background).values(case[None]), [expected])


@given(st.integers(1, 25), st.integers(1, 9), st.integers(0, 99))
def test_values_add_up_and_depend_on_no_other_case_or_call(features, rows, seed):
    table = np.random.default_rng(seed).choice([-1, 0.5, 1, np.nan], (rows + 2, features))
    cases, shapley = table[:2], Shapley(tangled, table[2:])
    values = shapley.values(cases)
    assert np.allclose(values.sum(axis=1), tangled(cases) - tangled(table[2:]).mean())
    assert np.array_equal(shapley.values(cases[1:]), values[1:])


def test_wide_tables_are_exact_for_pairs_in_bounded_memory():
    rng = np.random.default_rng(1)
    weights, case, background = (
        rng.normal(size=700),
        rng.normal(size=700),
        rng.normal(size=(10, 700)),
    )
    expected = weights * (case - background.mean(axis=0))
    for one, other in ((0, 1), (1, 0)):
        gap = case[one] - background[:, one]
        expected[one] += np.mean(gap * (case[other] + background[:, other]) / 2)
    tracemalloc.start()
    values = Shapley(lambda x: x @ weights + x[:, 0] * x[:, 1], background).values(case[None])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert np.allclose(values, [expected])
    assert peak < 60e6
