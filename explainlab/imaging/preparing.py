"""From one patient's files to a scan: segment, align, resample and normalise."""

import re
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from explainlab.errors import UserError
from explainlab.imaging.aligning import aligned
from explainlab.imaging.geometry import Grid, Volume, moved
from explainlab.imaging.reading import MAX_VOXELS, read_volume
from explainlab.imaging.segmenting import Seed, grow
from explainlab.imaging.settings import ImagingSettings
from explainlab.imaging.volumes import Scan, bounds

MIN_VOXELS = 8
CALIBRATED = re.compile(r"(?<![a-z])((ce|nc)?cta?|pet|suv|adc)(?![a-z])", re.IGNORECASE)
DEFAULTS = ImagingSettings()


def read_scan(
    images: Mapping[str, Path], region: Path | Seed, settings: ImagingSettings = DEFAULTS
) -> Scan:
    """`region` is a mask, or a seed in the first image."""
    volumes = {name: read_volume(path) for name, path in images.items()}
    fixed = next(iter(volumes.values()))
    if isinstance(region, Seed):
        grown = grow(Volume(_finite(fixed.voxels), fixed.affine), region, settings)
        outline = Volume(grown.astype(np.float32), fixed.affine)
    else:
        outline = _outline(region, read_volume(region, fixed), settings.labels)
        fixed = _drawn_on(region, outline, volumes)
    grid = _grid(fixed, settings)
    mask = _mask(outline, grid)
    points = np.argwhere(outline.voxels)
    sequences = {}
    for name, stored in volumes.items():
        volume = Volume(_finite(stored.voxels), stored.affine)
        if np.ptp(volume.voxels) == 0:
            raise UserError(f"{name} ({images[name]}) is blank. Name the right file.")
        if settings.align == "rigid" and stored is not fixed:
            volume = aligned(volume, Volume(_finite(fixed.voxels), fixed.affine))
        _check_covers(name, stored.voxels, volume.grid, outline.grid, points)
        if settings.normalise == "zscore" or (
            settings.normalise == "auto" and not CALIBRATED.search(name)
        ):
            volume = Volume(_standardised(volume.voxels), volume.affine)
        sequences[name] = volume.on(grid, beyond=float(volume.voxels.min()))
    x, y, z = grid.spacing.round(6).tolist()
    return Scan(sequences, mask, (x, y, z), settings.bins)


def _outline(path: Path, mask: Volume, labels: list[int] | None) -> Volume:
    voxels = np.nan_to_num(mask.voxels)
    marked = np.unique(voxels[voxels != 0])
    if not len(marked):
        raise UserError(f"the mask {path} is empty. Draw the region, or give a seed in its place.")
    if len(marked) > 100 or (marked % 1).any():
        raise UserError(f"{path} is an image or a map of probabilities. Name a mask of 0 and 1.")
    held = ", ".join(f"{value:g}" for value in marked)
    if labels is None and len(marked) > 1:
        raise UserError(
            f"the mask {path} marks several regions. Say which to measure under [imaging]: "
            f"labels = [{held}] takes them all as one."
        )
    region = voxels != 0 if labels is None else np.isin(voxels, labels)
    if not region.any():
        raise UserError(
            f"the mask {path} is empty for labels = {labels}: it holds only {held}. "
            "Correct the mask, or labels under [imaging]."
        )
    return Volume(region.astype(np.float32), mask.affine)


def _drawn_on(path: Path, outline: Volume, volumes: Mapping[str, Volume]) -> Volume:
    """A mask on a grid of its own may be another patient's, or have lost its header."""
    for volume in volumes.values():
        if outline.grid.is_part_of(volume.grid):
            return volume
    grids = "; ".join(f"{name} has {volume.grid}" for name, volume in volumes.items())
    raise UserError(
        f"the geometry of the mask {path} matches no image. The mask has {outline.grid}; {grids}. "
        "Check that it is this patient's, and save it on the grid of the image it was drawn on."
    )


def _grid(image: Volume, settings: ImagingSettings) -> Grid:
    grid = image.grid.upright()
    if settings.spacing != "native":
        grid = grid.respaced(settings.spacing)
    if np.prod(grid.shape, dtype=float) > MAX_VOXELS:
        raise UserError(
            f"resampling would give {grid}, over the limit of {MAX_VOXELS:,} voxels. "
            "Raise spacing under [imaging], or crop the images."
        )
    return grid


def _mask(outline: Volume, grid: Grid) -> NDArray[np.bool_]:
    # Most of a mask is empty, and need not be interpolated.
    box = tuple(slice(max(b.start - 1, 0), b.stop + 1) for b in bounds(outline.voxels > 0))
    affine = outline.affine.copy()
    affine[:3, 3] = moved(affine, np.array([part.start for part in box]))
    mask = Volume(outline.voxels[box], affine).on(grid, beyond=0) >= 0.5 - 1e-6
    if (count := np.count_nonzero(mask)) < MIN_VOXELS:
        raise UserError(
            f"the region has only {count} voxels after resampling, and texture needs {MIN_VOXELS}. "
            "Check the mask or seed, or lower spacing under [imaging]."
        )
    return mask


def _check_covers(
    name: str, voxels: NDArray[np.float32], grid: Grid, mask: Grid, points: NDArray[np.intp]
) -> None:
    places = moved(mask.onto(grid), points)
    if not (inside := grid.holds(places)).all():
        raise UserError(
            f"the geometry of {name} leaves out {max(1 - inside.mean(), 0.01):.0%} of the region. "
            f"It has {grid}; the region is drawn on {mask}. "
            "Check that both come from one examination."
        )
    nearest = places.round().astype(np.intp).clip(0, np.array(grid.shape) - 1)
    if not np.isfinite(voxels[tuple(nearest.T)]).all():
        raise UserError(f"{name} has voxels without a value (NaN) in the region. Mask them out.")


def _finite(voxels: NDArray[np.float32]) -> NDArray[np.float32]:
    """Some programs write NaN outside the body."""
    known = np.isfinite(voxels)
    if known.all():
        return voxels
    return np.where(known, voxels, voxels[known].min() if known.any() else np.float32(0))


def _standardised(voxels: NDArray[np.float32]) -> NDArray[np.float32]:
    """By the body alone, so that the amount of air in view hardly matters."""
    body = voxels[voxels > voxels.mean(dtype=np.float64)].astype(np.float64)
    return (voxels - np.float32(body.mean())) / np.float32(body.std() or 1)
