"""A region grown from a seed point, where there is no mask."""

import re
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from explainlab.errors import UserError
from explainlab.imaging.geometry import Volume, moved
from explainlab.imaging.settings import ImagingSettings
from explainlab.imaging.volumes import bounds

Mask = NDArray[np.bool_]
BLUR = 1.0
"""In millimetres. It keeps noise from opening a path out of the region."""
NECK = 3.0
STEPS = 60
SPECK = 27
SOLID = 0.4
"""A region that fills less of its ellipsoid has spread along a layer, such as the scalp."""
LEAK = 0.7
"""An edge this much weaker than the best so far means that the region has spilled over."""
CONTRAST = 1.0
"""Below it, a region found without a threshold is more often a part of the lesion, or a leak."""


@dataclass(frozen=True)
class Seed:
    place: tuple[float, ...]
    frame: str = ""
    """`RAS` or `LPS` for millimetres; otherwise the place is a voxel, counted from 0."""

    @classmethod
    def parse(cls, text: str) -> Self | None:
        found = re.fullmatch(r"(RAS|LPS)?[\s:(\[]*(.*?)[\s)\]]*", text.upper().replace("−", "-"))
        parts = re.split(r"[\s,;]+", found[2]) if found else []
        if not found or len(parts) != 3:
            return None
        number = r"[-+]?\d+(\.\d+)?" if found[1] else r"\d+(\.0+)?"
        if not all(re.fullmatch(number, part) for part in parts):
            return None
        return cls(tuple(map(float, parts)), found[1] or "")

    def voxel(self, image: Volume) -> NDArray[np.intp]:
        place = np.array(self.place) * ([-1, -1, 1] if self.frame == "LPS" else 1)
        place = (moved(np.linalg.inv(image.affine), place) if self.frame else place).round()
        if not image.grid.holds(place):
            raise UserError(f"the seed lies outside the image, which has {image.grid}. Correct it.")
        return place.astype(np.intp)


def grow(image: Volume, seed: Seed, settings: ImagingSettings) -> Mask:
    """The voxels within a threshold that connect to the seed, with holes filled."""
    voxel, spacing = seed.voxel(image), image.grid.spacing
    reach = np.ceil(settings.reach / spacing).astype(int)
    box = tuple(slice(max(v - r, 0), v + r + 1) for v, r in zip(voxel, reach, strict=True))
    start = tuple(int(v - part.start) for v, part in zip(voxel, box, strict=True))
    voxels = image.voxels[box]
    region: Mask | None
    if settings.threshold:
        region = _within(voxels, start, *settings.threshold)
    else:
        region = _sharpest(
            ndimage.gaussian_filter(voxels, (BLUR / spacing).tolist()), start, spacing
        )
    if region is None or _spills(region):
        raise UserError(
            f"the region grown from the seed finds no edge within {settings.reach:g} mm, or within "
            "the image. Move the seed, set threshold or reach under [imaging], or give a mask."
        )
    region = np.asarray(ndimage.binary_fill_holes(region))
    if not settings.threshold and not _stands_out(voxels, region):
        raise UserError(
            "the region grown from the seed hardly differs from the tissue around it, so its "
            "outline would be a guess. Move the seed to the lesion's middle, set threshold under "
            "[imaging], or give a mask."
        )
    mask = np.zeros(image.voxels.shape, dtype=bool)
    mask[box] = region
    return mask


def _within(voxels: NDArray[np.float32], start: tuple[int, ...], low: float, high: float) -> Mask:
    if not low <= voxels[start] <= high:
        raise UserError(
            f"the seed's intensity, {voxels[start]:g}, is outside the threshold of {low:g} to "
            f"{high:g}. Move the seed, or change threshold under [imaging]."
        )
    return _connected((voxels >= low) & (voxels <= high), start)


def _sharpest(
    voxels: NDArray[np.float32], start: tuple[int, ...], spacing: NDArray[np.float64]
) -> Mask | None:
    """Widens the threshold about the seed's intensity, and keeps the steepest-edged region."""
    slope = np.sqrt(sum(np.square(along) for along in np.gradient(voxels, *spacing)))
    # Closing cuts the thin bridges, such as vessels, along which a region would run off.
    neck = (2 * np.round(NECK / spacing / 2) + 1).astype(int).tolist()
    unlike = np.abs(voxels - voxels[start])
    distance = ndimage.grey_closing(unlike, neck)
    widths = np.linspace(distance[start], max(np.quantile(distance, 0.99), distance[start]), STEPS)
    best, steepest = None, 0.0
    for width in widths:
        region = _connected(distance <= width, start)
        if _spills(region):
            break
        box = bounds(region)
        filled = np.asarray(ndimage.binary_fill_holes(region[box]))
        if filled.sum() < SPECK or _solidity(filled) < SOLID:
            continue
        edge = float(slope[box][filled & ~ndimage.binary_erosion(filled)].mean())
        if edge < LEAK * steepest:
            break
        if edge > steepest:
            # With the tips that closing took off.
            best, steepest = ndimage.binary_dilation(region, mask=unlike <= width), edge
    return best


def _stands_out(voxels: NDArray[np.float32], region: Mask) -> bool:
    inside, rim = voxels[region], voxels[ndimage.binary_dilation(region, iterations=2) & ~region]
    step = abs(np.median(inside) - np.median(rim))
    return bool(step > CONTRAST * np.hypot(inside.std(), rim.std()))


def _solidity(region: Mask) -> float:
    spread = np.linalg.det(np.cov(np.argwhere(region).T) + np.eye(3) / 12)
    return float(region.sum() / (4 / 3 * np.pi * np.sqrt(125 * spread)))


def _connected(allowed: Mask, start: tuple[int, ...]) -> Mask:
    parts, _ = ndimage.label(allowed)
    return np.asarray(parts == parts[start])


def _spills(region: Mask) -> bool:
    return any(region.take([0, -1], axis).any() for axis in range(3))
