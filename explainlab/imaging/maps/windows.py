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
Slices = tuple[slice, ...]

# Voxels in one batch of windows. It bounds memory, and keeps a batch in the processor's cache.
BATCH_VOXELS = 40_000


def batches(values: Array, mask: Array, reach: list[int], absent: float) -> Iterator[Array]:
    """Windows in the order of `values`, which are the voxels of `mask`; `absent` is elsewhere."""
    padded = np.pad(mask, [(steps, steps) for steps in reach])
    centres = np.flatnonzero(padded)
    grid = np.full(padded.size, absent, values.dtype)
    grid[centres] = values
    x, y, z = np.ix_(*(np.arange(-steps, steps + 1) for steps in reach))
    offsets = ((x * padded.shape[1] + y) * padded.shape[2] + z)[..., None]
    size = BATCH_VOXELS // offsets.size
    for start in range(0, len(centres), size):
        yield grid.take(offsets + centres[start : start + size])


def directions(windows: Array) -> list[tuple[Slices, Slices]]:
    """For each of the 13 directions, the voxels that have a next voxel, and those next voxels.

    A direction that leaves a one-slice image at once is left out.
    """
    here = {-1: slice(1, None), 0: slice(None), 1: slice(None, -1)}
    moves = [(-1, 0, 1) if size > 1 else (0,) for size in windows.shape[:3]]
    return [
        (tuple(here[move] for move in step), tuple(here[-move] for move in step))
        for step in product(*moves)
        if step > (0, 0, 0)
    ]


def columns(windows: Array) -> Array:
    """One column for each window."""
    return windows.reshape(-1, windows.shape[-1])


def ratio(above: Array, below: Array, otherwise: float = np.nan) -> Array:
    return np.divide(above, below, out=np.full(above.shape, otherwise, float), where=below != 0)


def power(values: Array, order: int) -> Array:
    """Many times quicker than `values ** order`, from the third power on."""
    result = values * values
    for _ in range(order - 2):
        result *= values
    return result
