"""Mean outputs of shallow boosted trees for rows that take some of a case's values.

A mixed row reaches a leaf if the case meets the path's conditions on the features that it gives,
and the row meets the rest. So the log-odds of all mixtures are a product of two matrices.
"""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from explainlab.explain.attribution import Floats
from explainlab.explain.boosted_profiles import Flags
from explainlab.explain.boosted_trees import trees_of
from explainlab.explain.result import Scale

if TYPE_CHECKING:
    import xgboost

    from explainlab.models.boosting import Boosted

MAX_DEPTH, MAX_LEAVES = 4, 2000
"""Beyond these, predicting is quicker."""
CELLS_HELD = 1_000_000
ALWAYS = (0, -np.inf, 0, 0)
"""Condition 0, which pads a short path: every value goes right of it."""


class Leaves(NamedTuple):
    conditions: NDArray[np.float32]
    """Rows of (column, threshold, whether a missing value goes left, whether the path does)."""
    paths: NDArray[np.intp]
    """Each leaf's conditions."""
    values: Floats

    def met(self, encoded: NDArray[np.float32]) -> Flags:
        """A row for each condition, and a column for each row."""
        column, threshold, missing_left, left = self.conditions.T
        values = np.ascontiguousarray(encoded.T)[column.astype(np.intp)]
        goes_left = values < threshold[:, None]
        if np.isnan(encoded).any():
            goes_left |= np.isnan(values) & (missing_left > 0)[:, None]
        return np.asarray(goes_left == (left > 0)[:, None])


@lru_cache(maxsize=16)
def shallow_leaves(booster: "xgboost.Booster") -> Leaves | None:
    numbers: dict[tuple[int, float, int, int], int] = {ALWAYS: 0}
    paths: list[list[int]] = []
    values = []
    for tree in trees_of(booster):
        stack: list[tuple[int, list[int]]] = [(0, [])]
        while stack:
            node, path = stack.pop()
            if len(path) > MAX_DEPTH or len(paths) > MAX_LEAVES:
                return None
            if tree.left[node] < 0:
                paths.append(path + [0] * (MAX_DEPTH - len(path)))
                values.append(tree.thresholds[node])
                continue
            split = (tree.columns[node], tree.thresholds[node], tree.missing_left[node])
            for left, child in enumerate((tree.right[node], tree.left[node])):
                stack.append((child, [*path, numbers.setdefault((*split, left), len(numbers))]))
    return Leaves(np.array(list(numbers), np.float32), np.array(paths), np.array(values))


def mover(
    model: "Boosted", leaves: Leaves, scale: Scale, case: Floats, background: Floats
) -> Callable[[Flags], Floats]:
    """How far the mean output moves, for each row of flags: the features that the case gives."""
    starts = model.log_odds(background).astype(np.float32)
    case_meets = leaves.met(model.encode(case[None]))[:, 0]
    return partial(_gains, leaves, scale, case_meets, model.encode(background), starts)


def _gains(
    leaves: Leaves,
    scale: Scale,
    case_meets: Flags,
    background: NDArray[np.float32],
    starts: NDArray[np.float32],
    given: Flags,
) -> Floats:
    # Mixtures that differ only in features that no tree uses are one. The first is the empty one.
    used = np.isin(np.arange(given.shape[1]), leaves.conditions[1:, 0])
    given = np.vstack([np.zeros_like(used), given & used])
    packed = np.packbits(given, axis=1)
    keys = packed.view(f"V{packed.shape[1]}").ravel()
    _, firsts, places = np.unique(keys, return_index=True, return_inverse=True)
    given = given[firsts]
    asked, weights = _terms(leaves, case_meets, given)
    total = np.zeros(len(given))
    size = max(CELLS_HELD // max(len(asked), len(given)), 64)
    for at in range(0, len(background), size):
        met = leaves.met(background[at : at + size])
        reached = met[asked[:, -1]]
        for slot in asked.T[:-1]:
            if slot.any():
                reached &= met[slot]
        outputs = weights @ reached.astype(np.float32) + starts[at : at + size]
        if scale == "probability":
            outputs = np.tanh(outputs / 2) / 2  # The risk, less a half that cancels out.
        total += outputs.sum(axis=1, dtype=float)
    return np.asarray((total[places[1:]] - total[places[0]]) / len(background))


def _terms(
    leaves: Leaves, case_meets: Flags, given: Flags
) -> tuple[NDArray[np.intp], NDArray[np.float32]]:
    """Sets of conditions, and what meeting each adds to a row's log-odds in each mixture."""
    paths = leaves.paths
    fixed = given[:, leaves.conditions[:, 0].astype(np.intp)[paths]] & (paths > 0)
    mixtures, touched = np.nonzero(fixed.any(axis=2))
    fixed, whole = fixed[mixtures, touched], paths[touched]
    possible = (case_meets[whole] | ~fixed).all(axis=1)
    # A touched leaf no longer counts by its whole path, but by what is left of it.
    asked = np.sort(np.vstack([whole, np.where(fixed, 0, whole)[possible]]))
    values = leaves.values[touched]
    keys = asked @ len(leaves.conditions) ** np.arange(MAX_DEPTH)
    _, firsts, terms = np.unique(keys, return_index=True, return_inverse=True)
    cells = np.concatenate([mixtures, mixtures[possible]]) * len(firsts) + terms
    summed = np.bincount(
        cells, np.concatenate([-values, values[possible]]), len(given) * len(firsts)
    )
    return asked[firsts], summed.reshape(len(given), len(firsts)).astype(np.float32)
