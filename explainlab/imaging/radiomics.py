"""The features of one region in one image, as pictologics measures them."""

from collections.abc import Collection, Mapping

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import ConvexHull
from scipy.spatial.distance import pdist

from explainlab.imaging.library import pictologics
from explainlab.imaging.measures import MEASURES
from explainlab.imaging.volumes import Spacing

TEXTURES = {"glcm": "glcm", "glrlm": "glrlm", "glszm": "glszm", "gldm": "ngldm"}
"""What pictologics calls each family."""


def measure(
    image: NDArray[np.floating], levels: NDArray[np.int32], bins: int, families: Collection[str]
) -> dict[tuple[str, str], float]:
    """By family and name, in the region where `levels` is not 0. An undefined value is NaN."""
    values: dict[tuple[str, str], float] = {}
    if "firstorder" in families:
        values |= _named("firstorder", _first_order(image, levels))
    # A region one slice thick is still measured in all 13 directions, as every other is.
    levels = np.ascontiguousarray(np.pad(levels, [(0, int(size == 1)) for size in levels.shape]))
    mask = (levels > 0).view(np.uint8)
    for family, theirs in TEXTURES.items():
        if family in families:
            calculate = getattr(pictologics("features"), f"calculate_{theirs}_features")
            values |= _named(family, calculate(levels, mask, bins))
    return values


def shape(mask: NDArray[np.bool_], spacing: Spacing) -> dict[tuple[str, str], float]:
    """Only the mesh is pictologics': its public routine compiles much that we do not use."""
    region = pictologics("loader").Image(np.pad(mask, 1).view(np.uint8), spacing, (0.0, 0.0, 0.0))
    mesh, vertices, _ = pictologics("features.morphology")._get_mesh_features(region)
    volume, area = mesh["volume_RNU0"], mesh["surface_area_C0JK"]
    variances = np.linalg.eigvalsh(np.cov((np.argwhere(mask) * spacing).T))
    least, minor, major = 4 * np.sqrt(variances.clip(0))
    values = {
        "volume": volume,
        "surface_area": area,
        "surface_to_volume": area / volume,
        "sphericity": np.cbrt(36 * np.pi * volume**2) / area,
        "maximum_diameter": pdist(vertices[ConvexHull(vertices).vertices]).max(),
        "major_axis": major,
        "minor_axis": minor,
        "least_axis": least,
        "elongation": minor / major,
        "flatness": least / major,
    }
    return {("shape", name): float(value) for name, value in values.items()}


def _first_order(image: NDArray[np.floating], levels: NDArray[np.int32]) -> dict[str, float]:
    inside = levels > 0
    counts = np.bincount(levels[inside])
    shares = counts[counts > 0] / counts.sum()
    values = dict(pictologics("features").calculate_intensity_features(image[inside]))
    return values | {"TLU2": -shares @ np.log2(shares), "BJ5W": shares @ shares}


def _named(family: str, values: Mapping[str, float]) -> dict[tuple[str, str], float]:
    """pictologics' names end in the IBSI code."""
    coded = {name[-4:]: float(value) for name, value in values.items()}
    return {(family, name): coded.get(code, np.nan) for name, code in MEASURES[family].items()}
