"""A scan as bytes to look at: windowed, turned as radiologists read it, and within a budget."""

import math
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from explainlab.imaging.volumes import Box, Scan, Spacing, bounds

MARGIN_MM, MARGIN_SHARE = 6, 0.12
"""What the close-up shows around the region, whichever is more."""
THICK = 3
"""Thicker axial slices count as this much less of a loss than wider pixels, as in the clinic."""
MOST_AVERAGED = 16

Steps = tuple[int, ...]
Span = tuple[float, float]


class Block(NamedTuple):
    """A part of the turned grid, and how many voxels along each axis are averaged into one."""

    box: Box
    steps: Steps

    @property
    def voxels(self) -> int:
        return math.prod(self.shape)

    @property
    def shape(self) -> list[int]:
        sides = zip(self.box, self.steps, strict=True)
        return [math.ceil((side.stop - side.start) / step) for side, step in sides]


def turned(volume: NDArray[Any]) -> NDArray[Any]:
    """With axes that run to the patient's left, posterior and inferior.

    Any two of them, drawn to the right and downwards, give a view in the radiological convention.
    """
    return volume[::-1, ::-1, ::-1]


def whole(scan: Scan) -> Box:
    return tuple(slice(0, size) for size in scan.mask.shape)


def around_region(scan: Scan) -> Box:
    """A cube in millimetres, as far as the scan reaches, so that all views have one scale."""
    box = bounds(turned(scan.mask))
    longest = max((side.stop - side.start) * mm for side, mm in zip(box, scan.spacing, strict=True))
    reach = longest / 2 + max(MARGIN_MM, MARGIN_SHARE * longest)
    middles = [(side.start + side.stop) / 2 for side in box]
    return tuple(
        slice(max(math.floor(at - reach / mm), 0), min(math.ceil(at + reach / mm), size))
        for at, mm, size in zip(middles, scan.spacing, scan.mask.shape, strict=True)
    )


def within(box: Box, spacing: Spacing, most: float) -> Block:
    """The finest block of at most this many voxels."""
    blocks = []
    for steps in product(range(1, MOST_AVERAGED + 1), repeat=2):
        thinnest = Block(box, (*steps, 1))
        slices = max(min(most / thinnest.voxels * thinnest.shape[2], thinnest.shape[2]) // 1, 1)
        blocks.append(Block(box, (*steps, math.ceil(thinnest.shape[2] / slices))))

    def blur(block: Block) -> tuple[bool, float, int]:
        x, y, z = (step * mm for step, mm in zip(block.steps, spacing, strict=True))
        return block.voxels > most, 2 * max(x, y) + z / THICK, -block.voxels

    return min(blocks, key=blur)


def window(image: NDArray[Any], mask: NDArray[np.bool_]) -> Span:
    """Black and white: all but the rarest intensities, of the scan and of the region alike."""
    every = max(round((image.size / 500_000) ** (1 / 3)), 1)
    parts = (image[::every, ::every, ::every], image[mask])
    lows, highs = zip(*(np.nanpercentile(part, [0.5, 99.5]) for part in parts), strict=True)
    return float(min(lows)), float(max(highs))


def levels(volume: NDArray[Any], block: Block, span: Span, count: int) -> NDArray[np.uint8]:
    """From 1 to `count` across `span`, and 0 where there is no value."""
    values = _averaged(turned(volume)[block.box], block)
    low, high = span
    shares = np.clip((values - low) / (high - low), 0, 1) if high > low else values * 0 + 0.5
    found: NDArray[np.uint8] = np.nan_to_num(1 + np.rint(shares * (count - 1))).astype(np.uint8)
    return found


def _averaged(values: NDArray[Any], block: Block) -> NDArray[Any]:
    if max(block.steps) == 1:
        return values
    known = np.isfinite(values)
    sums, counts = np.where(known, values, 0), known.astype(np.float32)
    for axis, step in enumerate(block.steps):
        if step > 1:
            starts = np.arange(0, values.shape[axis], step)
            sums, counts = (np.add.reduceat(each, starts, axis) for each in (sums, counts))
    means: NDArray[Any] = sums / np.where(counts, counts, np.nan)
    return means
