"""GLRLM, GLSZM and GLDM features of windows.

All three count patches of one grey level by their size: runs, zones, and a voxel with its equal
neighbours. So they share their formulas, under different names.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from explainlab.imaging.maps.tally import Tally
from explainlab.imaging.maps.windows import DIRECTIONS, Array, columns


@dataclass(frozen=True)
class Patches:
    levels: Tally
    sizes: Tally

    def emphasis(self, size_power: int, level_power: int) -> Array:
        sizes = self.sizes.table(lambda size: size**size_power)
        levels = self.levels.table(lambda level: level**level_power)
        terms = np.outer(levels, sizes).take(self.levels.joined(self.sizes).values)
        return self.sizes.average(terms)


def _patches(levels: Array, sizes: Array) -> Patches:
    return Patches(Tally(columns(levels)), Tally(columns(sizes * (levels > 0))))


def runs(windows: Array) -> Patches:
    """Each run is listed at its first voxel, in each direction."""
    levels = np.repeat(windows[None], len(DIRECTIONS), axis=0)
    lengths = np.ones(levels.shape, np.uint8)
    for level, length, (here, there) in zip(levels, lengths, DIRECTIONS, strict=True):
        same = windows[here] == windows[there]
        for _ in range(len(windows) - 1):
            length[here] = 1 + same * length[there]
        level[there] *= ~same
    return _patches(levels, lengths)


def zones(windows: Array) -> Patches:
    """Each zone is listed at its last voxel, whose number spreads to all the others."""
    voxels, count = columns(windows).shape
    own = np.arange(voxels, dtype=np.min_scalar_type(voxels)).reshape(*windows.shape[:3], 1)
    labels = np.repeat(own, count, axis=3)
    links = [
        (labels[here], labels[there], (windows[here] == windows[there]) & (windows[here] > 0))
        for here, there in DIRECTIONS
    ]
    before = None
    while before is None or not np.array_equal(before, labels):
        before = labels.copy()
        for one, other, same in links:
            np.maximum(one, other * same, out=one)
            np.maximum(other, one * same, out=other)
    places = columns(labels).astype(np.intp) * count + np.arange(count)
    sizes = np.bincount(places.ravel(), minlength=windows.size).reshape(windows.shape)
    return _patches(windows * (labels == own), sizes)


def dependences(windows: Array) -> Patches:
    """Each voxel counts itself and its equal neighbours within the window."""
    counts = np.ones(windows.shape, np.uint8)
    for here, there in DIRECTIONS:
        same = windows[here] == windows[there]
        counts[here] += same
        counts[there] += same
    return _patches(windows, counts)


Formula = Callable[[Patches], Array]


def _formulas(small: str, large: str, patch: str) -> dict[str, Formula]:
    """The formulas, named in one family's words."""
    return {
        f"{small}_{patch}_emphasis": lambda p: p.sizes.mean(lambda size: size**-2),
        f"{large}_{patch}_emphasis": lambda p: p.sizes.mean(np.square),
        "low_grey_emphasis": lambda p: p.levels.mean(lambda level: level**-2),
        "high_grey_emphasis": lambda p: p.levels.mean(np.square),
        f"{small}_{patch}_low_grey_emphasis": lambda p: p.emphasis(-2, -2),
        f"{small}_{patch}_high_grey_emphasis": lambda p: p.emphasis(-2, 2),
        f"{large}_{patch}_low_grey_emphasis": lambda p: p.emphasis(2, -2),
        f"{large}_{patch}_high_grey_emphasis": lambda p: p.emphasis(2, 2),
        "grey_non_uniformity": lambda p: p.levels.energy() * p.levels.count,
        "grey_non_uniformity_normalised": lambda p: p.levels.energy(),
        f"{patch}_non_uniformity": lambda p: p.sizes.energy() * p.sizes.count,
        f"{patch}_non_uniformity_normalised": lambda p: p.sizes.energy(),
        f"{patch}_percentage": lambda p: 1 / p.sizes.mean(),
        "grey_variance": lambda p: p.levels.variance(),
        f"{patch}_variance": lambda p: p.sizes.variance(),
        f"{patch}_entropy": lambda p: p.levels.joined(p.sizes).entropy(),
    }


FAMILIES = {
    "glrlm": (runs, _formulas("short", "long", "run")),
    "glszm": (zones, _formulas("small", "large", "zone")),
    "gldm": (dependences, _formulas("small", "large", "dependence")),
}
