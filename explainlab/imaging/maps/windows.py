"""The cube of voxels around each voxel of a region, for many voxels at once.

A batch of windows has the axes (x, y, z, window). With the windows last, a step between
neighbours is a slice, and every operation runs over long contiguous rows.
"""

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

# Voxels in one batch of windows. It bounds memory, and keeps a batch in the processor's cache.
BATCH_VOXELS = 40_000

_SIDE = {-1: slice(1, None), 0: slice(None), 1: slice(None, -1)}
# For each of the 13 directions, the voxels that have a next voxel, and those next voxels.
DIRECTIONS = [
    (tuple(_SIDE[move] for move in step), tuple(_SIDE[-move] for move in step))
    for step in product((-1, 0, 1), repeat=3)
    if step > (0, 0, 0)
]


def batches(values: Array, mask: Array, radius: int, absent: float) -> Iterator[Array]:
    """Windows in the order of `values`, which are the voxels of `mask`; `absent` is elsewhere."""
    padded = np.pad(mask, radius)
    centres = np.flatnonzero(padded)
    grid = np.full(padded.size, absent, values.dtype)
    grid[centres] = values
    x, y, z = np.indices([2 * radius + 1] * 3) - radius
    offsets = ((x * padded.shape[1] + y) * padded.shape[2] + z)[..., None]
    size = BATCH_VOXELS // offsets.size
    for start in range(0, len(centres), size):
        yield grid.take(offsets + centres[start : start + size])


def columns(windows: Array) -> Array:
    """One column for each window."""
    return windows.reshape(-1, windows.shape[-1])


def ratio(above: Array, below: Array, otherwise: float = np.nan) -> Array:
    result = np.full(above.shape, otherwise, float)
    np.divide(above, below, out=result, where=below != 0)
    return result


def power(values: Array, order: int) -> Array:
    """Many times quicker than `values ** order`, from the third power on."""
    result = values * values
    for _ in range(order - 2):
        result *= values
    return result
