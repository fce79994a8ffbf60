"""Volumes in a picture. Each is stored once, and `stimulus.js` cuts it along any axis."""

import base64
import hashlib
import io
import json
import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self
from xml.etree.ElementTree import Element, SubElement

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor

from explainlab.charts.svg import number


@dataclass(frozen=True)
class Voxels:
    """A byte for each voxel of a volume, packed without loss."""

    shape: tuple[int, ...]
    packed: str
    lags: tuple[int, ...]
    """For each, every byte has had the one so far before it subtracted."""

    @classmethod
    def of(cls, levels: NDArray[np.uint8]) -> Self:
        """Along an axis on which neighbours are alike, differences deflate better than values."""
        flat, lags = levels.ravel(), []
        for _, lag in sorted((_bits(_differences(flat, n)), n) for n in _strides(levels.shape)):
            if _bits(steps := _differences(flat, lag)) < _bits(flat):
                flat = steps
                lags.append(lag)
        packer = zlib.compressobj(strategy=zlib.Z_RLE)
        packed = packer.compress(flat.tobytes()) + packer.flush()
        return cls(levels.shape, base64.b64encode(packed).decode(), tuple(lags))

    @cached_property
    def levels(self) -> NDArray[np.uint8]:
        flat = np.frombuffer(zlib.decompress(base64.b64decode(self.packed)), np.uint8)
        for lag in self.lags:
            flat = np.cumsum(flat.reshape(-1, lag), axis=0, dtype=np.uint8)
        return flat.reshape(self.shape)

    @cached_property
    def key(self) -> str:
        return hashlib.sha256(f"{self.lags}{self.packed}".encode()).hexdigest()[:12]


@dataclass(frozen=True)
class Stack:
    """The slice of a volume that a slider has chosen, stretched over a box."""

    voxels: Voxels
    colours: tuple[str, ...]
    """Of each level, as #rrggbb or #rrggbbaa."""
    box: tuple[float, float, float, float]
    """Left, top, width and height."""
    name: str
    """The state that holds the slider's value."""
    across: int = 0
    down: int = 1
    """The axes that run to the right and to the bottom. The slider runs along the third."""
    first: int = 1
    step: int = 1
    """The slider's value at the first slice, and its values for each. Beyond, nothing shows."""
    smooth: bool = True
    """Whether to blend neighbouring voxels, or to show each as a block."""

    @property
    def palette(self) -> str:
        return hashlib.sha256(" ".join(self.colours).encode()).hexdigest()[:12]

    def element(self, state: Mapping[str, str], shown: bool) -> Element:
        """It has pixels of its own only if they show at first."""
        shape = self.voxels.shape
        axes = (self.across, self.down, 3 - self.across - self.down)
        strides = _strides(shape)
        rule = {
            "name": self.name,
            "voxels": self.voxels.key,
            "palette": self.palette,
            "sizes": [shape[axis] for axis in axes],
            "strides": [strides[axis] for axis in axes],
            "first": self.first,
            "step": self.step,
        }
        place = zip(("x", "y", "width", "height"), map(number, self.box), strict=True)
        image = Element("image", dict(place), preserveAspectRatio="none")
        image.set("data-stack", json.dumps(rule, separators=(",", ":")))
        if not self.smooth:
            image.set("image-rendering", "optimizeSpeed")
        index = (int(state[self.name]) - self.first) // self.step
        if shown and 0 <= index < shape[axes[2]]:
            pixels = self.voxels.levels.transpose(axes[::-1])[index]
            image.attrib |= {"href": _png(pixels, self.colours), "data-slice": str(index)}
        return image


def store(stacks: Iterable[Stack]) -> Element:
    """What the stacks share: each volume and each palette once."""
    held = Element("defs", {"data-volumes": ""})
    volumes, palettes = {}, {}
    for stack in stacks:
        volumes[stack.voxels.key], palettes[stack.palette] = stack.voxels, stack.colours
    for key, voxels in volumes.items():
        packing = {"data-lags": json.dumps(voxels.lags), "data-packed": voxels.packed}
        SubElement(held, "g", {"data-voxels": key, **packing})
    for key, colours in palettes.items():
        SubElement(held, "g", {"data-palette": key, "data-rgba": _rgba(colours).hex()})
    return held


def _strides(shape: Sequence[int]) -> tuple[int, int, int]:
    return shape[1] * shape[2], shape[2], 1


def _differences(flat: NDArray[np.uint8], lag: int) -> NDArray[np.uint8]:
    return np.concatenate([flat[:lag], flat[lag:] - flat[:-lag]])


def _bits(flat: NDArray[np.uint8]) -> float:
    """The entropy of a sample of the bytes."""
    counts = np.bincount(flat[:: flat.size // 50_000 | 1])
    shares = counts[counts > 0] / counts.sum()
    return float(-(shares * np.log2(shares)).sum())


def _rgba(colours: Sequence[str]) -> bytes:
    return bytes(np.array([ImageColor.getcolor(each, "RGBA") for each in colours], np.uint8))


def _png(pixels: NDArray[np.uint8], colours: Sequence[str]) -> str:
    image, file = Image.fromarray(np.ascontiguousarray(pixels)), io.BytesIO()
    image.putpalette(_rgba(colours), "RGBA")
    image.save(file, "PNG")
    return "data:image/png;base64," + base64.b64encode(file.getvalue()).decode()
