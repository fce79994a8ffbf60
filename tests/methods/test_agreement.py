import numpy as np
import pytest
from scipy.stats import spearmanr

from explainlab.explain.agreement import agreement
from tests.displays.cases import explained


def pair(one, other):
    cases = [explained(list(values), scale="log-odds") for values in (one, other)]
    found = agreement(dict(zip("ab", cases, strict=True)))
    return found.pairs[0], found.findings


def test_a_worked_example():
    found, findings = pair([7, 6, -5, 4, 3, 2, 1], [6, -7, -5, 4, 1, 8, -2])
    names = [each.feature for each in explained([0.0] * 7).contributions]
    # The last finding changes sign too, but leads in neither.
    assert (found.leading, found.shared, found.opposed) == (5, 4, (names[1],))
    # The ranks differ by 2, 0, 1, 1, 2, 5 and 1.
    assert found.correlation == pytest.approx(1 - 6 * 36 / (7 * 48))
    assert (findings[0].feature, findings[0].contributions) == (names[5], {"a": 2, "b": 8})


@pytest.mark.parametrize("seed", range(5))
def test_ties_rank_as_in_scipy_and_ignored_findings_add_no_agreement(seed):
    values = np.random.default_rng(seed).choice([-3.0, -2, -1, 1, 2, 3], (2, 12))
    found, _ = pair(*values)
    assert found.correlation == pytest.approx(spearmanr(*np.abs(values)).statistic)
    assert pair(*np.hstack([values, np.full((2, 40), 1e-15)]))[0] == found


def test_a_model_that_credits_little_has_few_leaders_and_no_correlation():
    found, _ = pair([0.0, 0.0, 0.0], [0.0, 0.0, 0.0])
    assert (found.leading, found.shared, found.correlation) == (0, 0, None)
    found, _ = pair([0.0, 2.0, 0.0], [0.0, 1.0, 0.0])
    assert (found.leading, found.shared, found.correlation) == (1, 1, None)
