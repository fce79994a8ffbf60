"""How a model's output follows one or two columns: the arithmetic, on any model and matrix.

For `curves` and `dependence` an output may itself be a curve over time, as a last axis.
"""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from explainlab.explain.attribution import Floats
from explainlab.explain.batches import Predict, predicted

Grids = Mapping[int, Floats]
"""The values to try in each column, by its position."""
Parts = Sequence[tuple[Predict, Floats]]
"""Rows, with the model that answers for them."""
Indices = NDArray[np.intp]

OUTPUTS_HELD = 500_000


def curves(predict: Predict, matrix: Floats, grids: Grids) -> dict[int, Floats]:
    """Ceteris paribus: for each column, the output of every row (down) at every value (across)."""
    return _by_column(_under(predict, matrix, *_one_at_a_time(grids)), grids, axis=1)


def dependence(parts: Parts, grids: Grids) -> dict[int, Floats]:
    """Partial dependence: the mean of `curves`, without holding them all."""
    return _by_column(_mean_under(parts, *_one_at_a_time(grids)), grids, axis=0)


def surface(parts: Parts, grids: Grids) -> Floats:
    """The mean output at each pair of values, with the first column's down."""
    mesh = np.stack(np.meshgrid(*grids.values(), indexing="ij"), axis=-1)
    pairs = mesh.reshape(-1, len(grids))
    columns = np.broadcast_to(list(grids), pairs.shape)
    return _mean_under(parts, columns, pairs).reshape(mesh.shape[:-1])


def accumulated(parts: Parts, position: int, edges: Floats) -> Floats:
    """Apley and Zhu's accumulated local effects at rising `edges`, centred on the rows.

    A row moves across its own interval only, and one without a value is left out.
    """
    if len(edges) < 2:
        return np.zeros(len(edges))
    parts = _recorded(parts, position)
    values = [rows[:, position] for _, rows in parts]
    steps = [np.clip(np.searchsorted(edges, own) - 1, 0, len(edges) - 2) for own in values]
    moves = [(np.arange(len(own)), own) for own in steps]
    effects = _climb(parts, position, edges, moves)
    return effects - float(np.interp(np.concatenate(values), edges, effects).mean())


def accumulated_levels(parts: Parts, position: int, codes: Floats) -> Floats:
    """The same along a category's `codes`, in their order. A row moves to either neighbour."""
    if len(codes) < 2:
        return np.zeros(len(codes))
    moves, counts = [], np.zeros(len(codes))
    for _, rows in parts:
        has = rows[:, position, None] == codes
        counts += has.sum(axis=0)
        which, steps = np.nonzero(has[:, :-1] | has[:, 1:])
        moves.append((which, steps))
    effects = _climb(parts, position, codes, moves)
    return effects - float(np.average(effects, weights=counts))


def by_likeness(
    matrix: Floats, position: int, codes: Floats, categories: Mapping[int, Sequence[int]]
) -> Floats:
    """`codes`, in an order that puts levels side by side whose rows are otherwise alike.

    A level is described by its rows' shares of the other `categories`' codes and of the other
    measurements' quartiles. The order is that along the first principal component of these.
    """
    if len(codes) < 3:
        return codes
    members = (matrix[:, position] == codes[:, None]).astype(float)
    shares = [np.zeros((len(codes), 1))]
    for other, column in enumerate(matrix.T):
        if other != position and len(known := np.sort(column[~np.isnan(column)])):
            if other in categories:
                flags = column[:, None] == np.array(categories[other])
            else:
                flags = column[:, None] <= known[np.arange(1, 4) * len(known) // 4]
            shares.append(members @ flags / members.sum(axis=1, keepdims=True))
    described = np.hstack(shares)
    scores = np.linalg.svd(described - described.mean(axis=0), full_matrices=False)[0][:, 0]
    return codes[np.argsort(scores, kind="stable")]


def _one_at_a_time(grids: Grids) -> tuple[Indices, Floats]:
    columns = np.repeat(list(grids), [len(grid) for grid in grids.values()])
    return columns[:, None], np.concatenate(list(grids.values()))[:, None]


def _by_column(outputs: Floats, grids: Grids, axis: int) -> dict[int, Floats]:
    ends = np.cumsum([len(grid) for grid in grids.values()])
    return dict(zip(grids, np.split(outputs, ends[:-1], axis=axis), strict=True))


def _mean_under(parts: Parts, columns: Indices, values: Floats) -> Floats:
    size = max(OUTPUTS_HELD // len(values), 1)
    total = sum(
        _under(predict, rows[start : start + size], columns, values).sum(axis=0)
        for predict, rows in parts
        for start in range(0, len(rows), size)
    )
    return np.asarray(total / sum(len(rows) for _, rows in parts))


def _under(predict: Predict, matrix: Floats, columns: Indices, values: Floats) -> Floats:
    """Every row's output under each setting, which is a row of `columns` and of `values`."""

    def make(numbers: Indices) -> Floats:
        row, setting = np.divmod(numbers, len(values))
        made = matrix.take(row, axis=0)
        np.put_along_axis(made, columns.take(setting, axis=0), values.take(setting, axis=0), axis=1)
        return made

    outputs = predicted(predict, len(matrix) * len(values), make, matrix.shape[1])
    return outputs.reshape(len(matrix), len(values), *outputs.shape[1:])


def _recorded(parts: Parts, position: int) -> Parts:
    return [(predict, rows[~np.isnan(rows[:, position])]) for predict, rows in parts]


def _climb(
    parts: Parts, position: int, stops: Floats, moves: Sequence[tuple[Indices, Indices]]
) -> Floats:
    """The running sum of each step's mean change. A part's moves are (rows, their steps)."""
    sums, counts = np.zeros(len(stops) - 1), np.zeros(len(stops) - 1)
    for (predict, rows), (which, steps) in zip(parts, moves, strict=True):
        ends = stops[np.column_stack([steps, steps + 1])]
        sums += np.bincount(steps, _changes(predict, rows, which, position, ends), len(sums))
        counts += np.bincount(steps, minlength=len(sums))
    return np.concatenate([[0], np.cumsum(sums / np.maximum(counts, 1))])


def _changes(
    predict: Predict, matrix: Floats, which: Indices, position: int, ends: Floats
) -> Floats:
    def make(numbers: Indices) -> Floats:
        made = matrix.take(which[numbers // 2], axis=0)
        made[:, position] = ends.ravel()[numbers]
        return made

    outputs = predicted(predict, ends.size, make, matrix.shape[1])
    return outputs[1::2] - outputs[::2]
