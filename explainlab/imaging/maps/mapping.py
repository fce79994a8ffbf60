"""From a scan and a feature to its map."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from explainlab.errors import UserError
from explainlab.imaging.filters import filtered, grey_levels
from explainlab.imaging.maps import cooccurrence, intensity, patches
from explainlab.imaging.maps.tally import Tally
from explainlab.imaging.maps.windows import Array, batches, columns
from explainlab.imaging.measures import MEASURES
from explainlab.imaging.names import Feature
from explainlab.imaging.volumes import Scan, bounds

LARGEST_RADIUS = 5
_HISTOGRAM = {"entropy": Tally.entropy, "uniformity": Tally.energy}


def feature_map(scan: Scan, feature: Feature, radius: int = 1) -> NDArray[np.float32]:
    """The feature in the region's voxels within `radius` voxels of each of them.

    The map lies on the scan's whole grid. It is NaN outside the region, and for GLCM features
    at a voxel whose window holds no pair of neighbours. Its mean is not the region's feature.
    """
    _check(scan, feature, radius)
    box = bounds(scan.mask)
    mask = scan.mask[box]
    image = filtered(scan, feature.sequence, feature.filter, box)
    if feature.family == "firstorder" and feature.name not in _HISTOGRAM:
        windows = batches(image[mask].astype(np.float32), mask, radius, absent=np.nan)
    else:
        # Small numbers are quick, but there must be room for the sum of two levels.
        levels = grey_levels(image, mask, scan.bins)[mask].astype(np.min_scalar_type(2 * scan.bins))
        windows = batches(levels, mask, radius, absent=0)
    result = np.full(scan.mask.shape, np.nan, np.float32)
    result[box][mask] = np.concatenate(list(map(_formula(feature), windows)))
    return result


def _formula(feature: Feature) -> Callable[[Array], Array]:
    family, name = feature.family, feature.name
    if family == "glcm":
        return lambda windows: cooccurrence.FEATURES[name](cooccurrence.Pairs(windows))
    if family in patches.FAMILIES:
        find, formulas = patches.FAMILIES[family]
        return lambda windows: formulas[name](find(windows))
    if name in _HISTOGRAM:
        return lambda windows: _HISTOGRAM[name](Tally(columns(windows)))
    return lambda windows: intensity.FEATURES[name](intensity.Intensities(windows))


def _check(scan: Scan, feature: Feature, radius: int) -> None:
    if feature.family == "shape":
        raise UserError(
            f"{feature.label} describes the whole outline, so it has no map. "
            "Choose an intensity or texture feature."
        )
    if feature.name not in MEASURES.get(feature.family, ()):
        raise UserError(
            f"There is no feature '{feature.name}' in a family '{feature.family}'. "
            "Take the name from a column of the extracted table."
        )
    if feature.sequence not in scan.sequences:
        raise UserError(
            f"The scan has no sequence '{feature.sequence}'. "
            f"Choose one of: {', '.join(scan.sequences)}."
        )
    if not 1 <= radius <= LARGEST_RADIUS:
        raise UserError(f"A map's radius must be 1 to {LARGEST_RADIUS} voxels, not {radius}.")
    if not scan.mask.any():
        raise UserError("The scan's mask is empty, so there is nothing to map. Mark a region.")
