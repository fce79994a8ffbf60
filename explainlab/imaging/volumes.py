"""One patient's images and region, ready for measuring."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Box = tuple[slice, ...]
Spacing = tuple[float, float, float]


@dataclass(frozen=True, eq=False)
class Scan:
    """Voxels on one grid, whose axes run to the patient's right, anterior and superior.

    It holds no header, path or patient id, so nothing drawn from it can carry one.
    """

    sequences: dict[str, NDArray[np.float32]]
    mask: NDArray[np.bool_]
    spacing: Spacing
    """In millimetres."""
    bins: int = 32
    """How many grey levels texture is measured on."""


def bounds(mask: NDArray[np.bool_]) -> Box:
    """The smallest box around a mask that is not empty."""
    held = [np.flatnonzero(mask.any(axis=others)) for others in ((1, 2), (0, 2), (0, 1))]
    return tuple(slice(int(places[0]), int(places[-1]) + 1) for places in held)
