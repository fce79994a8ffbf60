"""Where the voxels of a scan fall on the canvas, in each of the three views."""

from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from explainlab.charts.stacks import Stack, Voxels
from explainlab.displays.plot import Area

ENDS = (("right", "left"), ("anterior", "posterior"), ("superior", "inferior"))
"""Where each axis of the dashboard's volumes starts and ends."""


class View(NamedTuple):
    name: str
    """Also the state that holds its slice."""
    across: int
    down: int
    through: int


VIEWS = (View("axial", 0, 1, 2), View("coronal", 0, 2, 1), View("sagittal", 1, 2, 0))


def voxels(stored: dict[str, Any]) -> Voxels:
    return Voxels(tuple(stored["shape"]), stored["packed"], tuple(stored["lags"]))


@dataclass(frozen=True)
class Plane:
    """A block of the scan, as large as fits a pane with a millimetre equally long both ways."""

    view: View
    block: dict[str, list[int]]
    spacing: list[float]
    pane: Area
    scale: float
    """Pixels for a millimetre."""

    @classmethod
    def fitted(cls, view: View, block: dict[str, Any], spacing: list[float], pane: Area) -> Self:
        unit = cls(view, block, spacing, pane, 1)
        scale = min(pane.width / unit.length(view.across), pane.height / unit.length(view.down))
        return cls(view, block, spacing, pane, scale)

    def length(self, axis: int) -> float:
        """In pixels. The last averaged voxel is drawn whole, even if the scan ends within it."""
        start, stop, step = (self.block[key][axis] for key in ("start", "stop", "steps"))
        return -((start - stop) // step) * step * self.spacing[axis] * self.scale

    @property
    def box(self) -> tuple[float, float, float, float]:
        pane, width, height = self.pane, self.length(self.view.across), self.length(self.view.down)
        left, top = pane.left + (pane.width - width) / 2, pane.top + (pane.height - height) / 2
        return left, top, width, height

    def stack(self, volume: Voxels, colours: tuple[str, ...], smooth: bool = True) -> Stack:
        name, across, down, through = self.view
        first, step = self.block["start"][through] + 1, self.block["steps"][through]
        return Stack(volume, colours, self.box, name, across, down, first, step, smooth)

    def outline(self, edges: "Edges", start: list[int]) -> str:
        """As a path. `start` is the voxel of the scan from which the edges count."""
        origins = []
        for corner, axis in zip(self.box[:2], (self.view.across, self.view.down), strict=True):
            size = self.spacing[axis] * self.scale
            origins.append((corner + (start[axis] - self.block["start"][axis]) * size, size))
        (left, wide), (top, high) = origins
        return "".join(
            [f"M{left + a * wide:.1f},{top + y * high:.1f}h{n * wide:.1f}" for y, a, n in edges[0]]
            + [
                f"M{left + x * wide:.1f},{top + a * high:.1f}v{n * high:.1f}"
                for x, a, n in edges[1]
            ]
        )


Edges = tuple[list[list[int]], list[list[int]]]


def edges_of(mask: NDArray[np.uint8]) -> Edges:
    """The level and the upright runs of a slice's boundary: the line, the start, the length."""
    return _runs(mask), _runs(mask.T)


def _runs(mask: NDArray[np.uint8]) -> list[list[int]]:
    boundary = np.diff(mask.astype(bool), axis=0, prepend=False, append=False)
    lines, ends = np.nonzero(np.diff(boundary, axis=1, prepend=False, append=False))
    runs: list[list[int]] = np.column_stack(
        [lines[::2], ends[::2], ends[1::2] - ends[::2]]
    ).tolist()
    return runs
