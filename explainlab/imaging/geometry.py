"""Voxels with their place in the patient, and moving them from one grid to another."""

from dataclasses import dataclass
from itertools import product
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage
from scipy.optimize import linear_sum_assignment

Floats = NDArray[np.float64]
# Of a voxel. Headers round positions, each format in its own way.
TOLERANCE = 0.1


@dataclass(frozen=True, eq=False)
class Grid:
    shape: tuple[int, ...]
    affine: Floats
    """From a voxel's indices to millimetres towards the right, anterior and superior."""

    def __str__(self) -> str:
        sizes = " × ".join(map(str, self.shape))
        steps = " × ".join(f"{step:.4g}" for step in self.spacing)
        origin = ", ".join(f"{place:z.1f}" for place in self.affine[:3, 3])
        towards = zip(*self._axes(), strict=True)
        letters = "".join(("LPI", "RAS")[sign > 0][axis] for axis, sign in towards)
        return f"{sizes} voxels of {steps} mm, running to {letters} from ({origin})"

    @property
    def spacing(self) -> Floats:
        return np.asarray(np.linalg.norm(self.affine[:3, :3], axis=0))

    def onto(self, other: "Grid") -> Floats:
        """From this grid's indices to the other's."""
        return np.asarray(np.linalg.solve(other.affine, self.affine), dtype=np.float64)

    def upright(self) -> Self:
        """The same voxels, with axes that run as nearly as they can to R, A and S."""
        turn, shape = np.diag([0.0, 0.0, 0.0, 1.0]), [0, 0, 0]
        for old, (new, sign) in enumerate(zip(*self._axes(), strict=True)):
            turn[old, new], shape[new] = sign, self.shape[old]
            turn[old, 3] = 0 if sign > 0 else self.shape[old] - 1
        return type(self)(tuple(shape), self.affine @ turn)

    def respaced(self, step: float) -> Self:
        """Cubic voxels about the same centre, as the IBSI prescribes."""
        scale, old = step / self.spacing, np.array(self.shape)
        new = np.ceil(old / scale - 1e-3).astype(int)
        change = np.diag([*scale, 1.0])
        change[:3, 3] = ((old - 1) - (new - 1) * scale) / 2
        return type(self)(tuple(new.tolist()), self.affine @ change)

    def is_part_of(self, other: "Grid") -> bool:
        """Whether these are the other's voxels, or a box of them, in any order of axes."""
        change = self.onto(other)
        whole = change.round()
        corners = np.array(list(product(*[(0, size - 1) for size in self.shape])))
        places = moved(whole, corners)
        return bool(
            np.array_equal(whole[:3, :3] @ whole[:3, :3].T, np.eye(3))
            and np.abs(moved(change, corners) - places).max() <= TOLERANCE
            and other.holds(places).all()
        )

    def holds(self, indices: Floats) -> NDArray[np.bool_]:
        inside = (indices >= -0.5 - TOLERANCE) & (indices <= np.array(self.shape) - 0.5 + TOLERANCE)
        return np.asarray(inside.all(axis=-1))

    def _axes(self) -> tuple[list[int], list[int]]:
        """For each axis of the array, the patient's nearest axis and the direction along it."""
        cosines = (self.affine[:3, :3] / self.spacing).T
        own, nearest = linear_sum_assignment(-np.abs(cosines))
        return nearest.tolist(), np.sign(cosines[own, nearest]).astype(int).tolist()


@dataclass(frozen=True, eq=False)
class Volume:
    voxels: NDArray[np.float32]
    affine: Floats

    @property
    def grid(self) -> Grid:
        return Grid(self.voxels.shape, self.affine)

    def on(self, grid: Grid, beyond: float) -> NDArray[np.float32]:
        """Interpolated linearly, with `beyond` where the grid leaves this volume."""
        change = grid.onto(self.grid)
        sources = np.abs(change[:3, :3]).argmax(axis=0)
        steps = change[sources, range(3)]
        oblique = np.abs(change[:3, :3]).sum(axis=0) - np.abs(steps)
        if oblique @ grid.shape > 1e-3:
            return self._turned(grid, change, beyond)
        # Axis by axis is the same interpolation, and ten times as fast.
        voxels = self.voxels.transpose(sources)
        for axis in np.argsort(-np.abs(steps)).tolist():
            places = change[sources[axis], 3] + steps[axis] * np.arange(grid.shape[axis])
            voxels = _along(voxels, axis, places, beyond)
        return np.ascontiguousarray(voxels)

    def _turned(self, grid: Grid, change: Floats, beyond: float) -> NDArray[np.float32]:
        shape: Any = grid.shape
        voxels = ndimage.affine_transform(
            self.voxels, change, output_shape=shape, order=1, mode="nearest"
        )
        whole = np.ones(self.voxels.shape, np.uint8)
        inside = ndimage.affine_transform(
            whole, change, output_shape=shape, order=0, mode="grid-constant"
        )
        return np.where(inside, voxels, beyond).astype(np.float32, copy=False)


def moved(change: NDArray[np.floating], points: NDArray[Any]) -> Floats:
    return np.asarray(points @ change[:3, :3].T + change[:3, 3])


def _along(
    voxels: NDArray[np.float32], axis: int, places: Floats, beyond: float
) -> NDArray[np.float32]:
    last = voxels.shape[axis] - 1
    # Rounded, so that the last digits of a header do not blur an image that needs no change.
    inside = places.round(3).clip(0, last)
    lower = inside.astype(np.intp)
    weights = (
        (inside - lower).astype(np.float32).reshape([-1 if a == axis else 1 for a in range(3)])
    )
    result = voxels.take(lower, axis)
    if weights.any():
        rise = voxels.take(np.minimum(lower + 1, last), axis)
        rise -= result
        rise *= weights
        result += rise
    np.moveaxis(result, axis, 0)[np.abs(places - inside) > 0.5 + TOLERANCE] = beyond
    return result
