"""Partial dependence of boosted trees from their leaves: the same numbers, without most calls.

A row reaches a leaf if it meets the path's conditions on the varied feature, which depend only on
the value tried, and those on the others, which depend only on the row. So the log-odds of all rows
at all values are a product of two matrices.
"""

from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from explainlab.explain.attribution import Floats
from explainlab.explain.boosted_trees import Tree, trees_of
from explainlab.explain.profiles import OUTPUTS_HELD
from explainlab.explain.result import Scale

if TYPE_CHECKING:
    from explainlab.models.boosting import Boosted

LEAVES_HELD, ROWS_HELD = 128, 16_384
Flags = NDArray[np.bool_]
Columns = NDArray[np.float32]
"""Encoded as the trees see them, with a feature's values side by side."""


def summed(model: "Boosted", scale: Scale, matrix: Floats, position: int, grid: Floats) -> Floats:
    """At each value of `grid`, the sum of all rows' outputs."""
    probe = np.repeat(matrix[:1], len(grid), axis=0)
    probe[:, position] = grid
    tried = _encoded(model, probe)
    trees = [tree for tree in trees_of(model.booster) if tree.splits_on(position)]
    total, size = np.zeros(len(grid)), min(max(OUTPUTS_HELD // len(grid), 1), ROWS_HELD)
    for start in range(0, len(matrix), size):
        rows = matrix[start : start + size].copy()
        rows[:, position] = grid[0]
        outputs = np.repeat(model.log_odds(rows)[None], len(grid), axis=0)
        own = _encoded(model, rows)
        leaves = (leaf for tree in trees for leaf in _leaves(tree, position, own, tried))
        while batch := list(islice(leaves, LEAVES_HELD)):
            reached, changes = zip(*batch, strict=True)
            outputs += np.array(changes, np.float32).T @ np.array(reached, np.float32)
        if scale == "probability":
            outputs = (1 + np.tanh(outputs / 2)) / 2
        total += outputs.sum(axis=1)
    return total


def _encoded(model: "Boosted", rows: Floats) -> Columns:
    return np.ascontiguousarray(model.encode(rows).T)


def _leaves(
    tree: Tree, position: int, own: Columns, tried: Columns
) -> Iterator[tuple[Flags, Floats]]:
    """The rows that can reach a leaf, and what it adds at each value beyond the first's."""
    stack = [(0, np.ones(own.shape[1], bool), np.ones(tried.shape[1], bool))]
    while stack:
        node, rows, values = stack.pop()
        left, right, column = tree.left[node], tree.right[node], tree.columns[node]
        if left < 0:
            if values.any() and not values.all():
                yield rows, tree.thresholds[node] * (values - float(values[0]))
        elif column == position:
            goes = _goes_left(tree, node, tried[column])
            stack += [(left, rows, values & goes), (right, rows, values & ~goes)]
        else:
            goes = _goes_left(tree, node, own[column])
            stack += [(left, rows & goes, values), (right, rows & ~goes, values)]


def _goes_left(tree: Tree, node: int, values: Columns) -> Flags:
    threshold = np.float32(tree.thresholds[node])
    return ~(values >= threshold) if tree.missing_left[node] else values < threshold
