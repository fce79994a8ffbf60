"""Find the columns that give the outcome away."""

import math

import numpy as np
from numpy.typing import NDArray

NEARLY_ALWAYS = 0.985
"""The mean of sensitivity and specificity. Single findings reach about 0.93 in easy data sets."""
CHANCE = 0.001


def gives_away(values: NDArray[np.float64], outcome: NDArray[np.bool_], columns: int) -> bool:
    """Whether one threshold, a few values, or being empty tells the outcome, beyond chance."""
    rows, positives = len(outcome), int(outcome.sum())
    distinct, places = np.unique(values, return_inverse=True)
    shares = [
        np.bincount(places[side], minlength=len(distinct)) / side.sum()
        for side in (outcome, ~outcome)
    ]
    gaps = shares[0] - shares[1]
    # NaN sorts last. Empty cells may fall on either side of a threshold.
    empty = gaps[-1] if np.isnan(distinct[-1]) else 0.0
    below = np.cumsum(np.append(0, gaps[~np.isnan(distinct)]))
    best, rules = max(np.abs(below).max(), np.abs(below + empty).max()), math.log(4)
    if len(distinct) <= min(30, min(positives, rows - positives) / 2):
        best, rules = np.abs(gaps).sum() / 2, len(distinct) * math.log(2)
    orders = math.lgamma(rows + 1) - math.lgamma(positives + 1) - math.lgamma(rows - positives + 1)
    by_chance = rules + math.log(columns) - orders
    return bool((1 + best) / 2 >= NEARLY_ALWAYS and by_chance < math.log(CHANCE))
