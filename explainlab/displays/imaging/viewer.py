"""The scans: the whole slice beside a close-up of the region, with their controls."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from explainlab.charts import theme
from explainlab.charts.placed import Align, text_width
from explainlab.charts.stacks import Voxels
from explainlab.displays import marks
from explainlab.displays.canvas import Layer
from explainlab.displays.frame import BANNER_HEIGHT, MARGIN, PAD, SMALL, Frame
from explainlab.displays.imaging import controls
from explainlab.displays.imaging.planes import ENDS, VIEWS, Plane, View, edges_of, voxels
from explainlab.displays.lettering import shorten, shorten_label
from explainlab.displays.panel import BOTTOM, TOP
from explainlab.displays.plot import Area

RIGHT, PANES_BOTTOM = 668, 424
PANES = dict(
    zip(("overview", "close"), Area(MARGIN, TOP, RIGHT, PANES_BOTTOM).grid(2, 1, 2), strict=True)
)
CONTROLS = Area(MARGIN + PAD, PANES_BOTTOM + 7, RIGHT - PAD, PANES_BOTTOM + 41)
KEY = Area(MARGIN + PAD, CONTROLS.bottom + 4, RIGHT - PAD, BOTTOM - 4)
BLACK, LETTERS, OUTLINE, CLEAR = "#000000", "#d7dce3", "#ff5fa2", "#00000000"
VIRIDIS = ("#440154", "#472d7b", "#3b528b", "#2c728e", "#21918c", "#28ae80", "#5ec962", "#addc30")
BRIGHTEST = "#fde725"


def shades(count: int) -> tuple[str, ...]:
    """The colours of a map, which lighten evenly from low to high."""
    stops = (*VIRIDIS, BRIGHTEST, BRIGHTEST)
    places = (divmod(level * len(VIRIDIS) / (count - 1), 1) for level in range(count))
    return tuple(marks.mix(stops[int(at)], stops[int(at) + 1], share) for at, share in places)


@dataclass(frozen=True)
class Viewer:
    frame: Frame
    facts: dict[str, Any]
    maps: dict[str, Voxels]
    """By the value of the state "feature"."""

    @cached_property
    def mask(self) -> NDArray[np.uint8]:
        return voxels(self.facts["mask"]).levels

    def areas(self, view: View) -> dict[int, int]:
        """The region's voxels in each slice that has any, by the slice's number."""
        counts = self.mask.sum(axis=(view.across, view.down)).tolist()
        first = self.facts["close"]["start"][view.through] + 1
        return {number: count for number, count in enumerate(counts, first) if count}

    def largest(self, view: View) -> str:
        areas = self.areas(view)
        ties = [number for number, area in areas.items() if area == max(areas.values())]
        return str(ties[len(ties) // 2])

    def layers(self) -> Iterator[Layer]:
        back = Layer("viewer")
        back.panel(MARGIN, TOP, RIGHT - MARGIN, BOTTOM - TOP)
        back.box(MARGIN, MARGIN, RIGHT - MARGIN, BANNER_HEIGHT, theme.BAND)
        for pane in PANES.values():
            back.box(pane.left, pane.top, pane.width, pane.height, BLACK)
        yield back
        yield from self._toolbar(back)
        place = yield from self._toggles()
        for view in VIEWS:
            planes = {
                key: Plane.fitted(view, self.facts[key], self.facts["spacing"], _inner(pane))
                for key, pane in PANES.items()
            }
            yield from self._images(view, planes)
            yield from self._outlines(view, planes)
            yield self._lettering(view, planes)
            yield from self._slices(view, place)

    def _toolbar(self, back: Layer) -> Iterator[Layer]:
        say, bar = self.frame.say, Area(MARGIN + PAD, MARGIN + 5, RIGHT - 6, TOP - 5)
        title = shorten(say("table"), 200, 16, bold=True)
        left = bar.left + back.text(title, bar.left, MARGIN + 21, 200, size=16, bold=True) + PAD
        views = {view.name: say(f"scan_{view.name}") for view in VIEWS}
        split = bar.right - min(sum(map(controls.width_of, views.values())), 260)
        names = {each["name"]: each["name"] for each in self.facts["sequences"]}
        left = max(left, split - PAD - sum(map(controls.width_of, names)))
        yield from controls.choice("sequence", names, bar._replace(left=left, right=split - PAD))
        yield from controls.choice("view", views, bar._replace(left=split))

    def _toggles(self) -> Generator[Layer, None, Area]:
        """From the right of the controls. Returns the room that is left."""
        right = CONTROLS.right
        for name in ("map", "outline") if self.maps else ("outline",):
            text = self.frame.say(f"scan_{name}")
            width = min(controls.width_of(text) + controls.TICK, 130)
            place = CONTROLS._replace(left=right - width, right=right)
            yield from controls.toggle(self.frame, name, text, place)
            right -= width + 6
        return CONTROLS._replace(right=right)

    def _slices(self, view: View, place: Area) -> Iterator[Layer]:
        text, last = self.frame.say("scan_largest"), self.facts["shape"][view.through]
        split = place.right - min(controls.width_of(text), 160)
        track = place._replace(right=split - PAD)
        yield from controls.slider(self.frame, view, last, list(self.areas(view)), track)
        sets = {view.name: self.largest(view)}
        yield controls.button(text, place._replace(left=split), sets, view=view.name)
        wheel = Layer("wheel", when={"view": view.name}, scrolls=view.name)
        wheel.box(MARGIN, TOP, RIGHT - MARGIN, PANES_BOTTOM - TOP, "transparent")
        yield wheel

    @cached_property
    def _volumes(self) -> list[dict[str, Voxels]]:
        return [{key: voxels(each[key]) for key in PANES} for each in self.facts["sequences"]]

    def _images(self, view: View, planes: dict[str, Plane]) -> Iterator[Layer]:
        yield self._beyond(view, planes["close"])
        count = self.facts["greys"]
        greys = (BLACK, *(marks.mix(BLACK, theme.WHITE, n / (count - 1)) for n in range(count)))
        for sequence, volumes in zip(self.facts["sequences"], self._volumes, strict=True):
            layer = Layer("scan", when={"view": view.name, "sequence": sequence["name"]})
            for key, pane in PANES.items():
                layer.stacks.append(planes[key].stack(volumes[key], greys))
                title = self.frame.say(f"scan_{key}", sequence=sequence["name"])
                _corner(layer, title, pane, "left", pane.top + 13, bold=True)
            yield layer
        colours = (CLEAR, *shades(self.facts["shades"]))
        for feature, volume in self.maps.items():
            when = {"view": view.name, "feature": feature, "map": "shown"}
            yield Layer("map", when=when, stacks=[planes["close"].stack(volume, colours, False)])

    def _beyond(self, view: View, plane: Plane) -> Layer:
        """Says why the close-up is empty. Any slice of it covers these words."""
        layer, text = Layer("beyond", when={"view": view.name}), self.frame.say("scan_beyond")
        left, top, width, height = plane.box
        if width > text_width(text, SMALL) + PAD and height > 2 * SMALL:
            x, y = left + width / 2, top + height / 2
            layer.text(text, x, y, width, align="center", fill=LETTERS)
        return layer

    def _outlines(self, view: View, planes: dict[str, Plane]) -> Iterator[Layer]:
        start = self.facts["close"]["start"]
        slices = self.mask.transpose(view.through, view.down, view.across)
        for number in self.areas(view):
            edges = edges_of(slices[number - 1 - start[view.through]])
            when = {"view": view.name, view.name: str(number), "outline": "shown"}
            layer = Layer("outline", when=when)
            for plane, width in zip(planes.values(), (1, 1.5), strict=True):
                layer.shape(plane.outline(edges, start), stroke=OUTLINE, width=width)
            yield layer

    def _lettering(self, view: View, planes: dict[str, Plane]) -> Layer:
        layer, say = Layer("letters", when={"view": view.name}, prints=view.name), self.frame.say
        last = str(self.facts["shape"][view.through])
        for key, pane in PANES.items():
            x, y, inner = pane.left + pane.width / 2, pane.top + pane.height / 2, _inner(pane)
            places = [(pane.left + 8, y), (pane.right - 8, y)]
            places += [(x, inner.top - 9), (x, inner.bottom + 9)]
            for end, (at_x, at_y) in zip(ENDS[view.across] + ENDS[view.down], places, strict=True):
                letter = say(f"scan_{end}")
                layer.text(letter, at_x, at_y, 30, bold=True, align="center", fill=theme.WHITE)
            self._ruler(layer, planes[key], pane)
            steps = self.facts[key]["steps"]
            sizes = [self.facts["spacing"][axis] * steps[axis] for axis in view[1:]]
            size = "×".join(self._number(round(mm, 1) or mm) for mm in sizes)
            word = "scan_averaged" if max(steps) > 1 else "scan_voxels"
            _corner(layer, say(word, size=size), pane, "right", pane.bottom - 12, share=0.66)
        pane = PANES["overview"]
        _corner(layer, say("scan_slice", slice="{}", count=last), pane, "right", pane.top + 13)
        return layer

    def _ruler(self, layer: Layer, plane: Plane, pane: Area) -> None:
        rounds = (step * 10.0**power for power in range(3, -4, -1) for step in (5, 2, 1))
        length = next(mm for mm in rounds if mm * plane.scale <= 52)
        x, y, pixels = pane.left + 8, pane.bottom - 12, length * plane.scale
        marks.whisker(layer, x, x + pixels, y, LETTERS)
        text = self.frame.say("scan_length", number=self._number(length))
        layer.text(text, x + pixels + 5, y, 90, fill=LETTERS)

    def _number(self, value: float) -> str:
        return self.frame.signed(value, ".4g").removeprefix("+")

    def describe(self) -> str:
        spacing = self.facts["spacing"]
        spans = {view.through: list(self.areas(view)) for view in VIEWS}
        sizes = [(spans[axis][-1] - spans[axis][0] + 1) * spacing[axis] for axis in range(3)]
        volume = float(np.count_nonzero(self.mask) * np.prod(spacing)) / 1000
        return self.frame.say(
            "scan_spoken",
            sequences=", ".join(each["name"] for each in self.facts["sequences"]),
            size=" × ".join(self._number(round(mm)) for mm in sizes),
            volume=self._number(float(f"{volume:.3g}")),
        )


def _inner(pane: Area) -> Area:
    """No letter covers the image."""
    return pane.inset(16, 41, 16, 39)


def _corner(
    layer: Layer,
    text: str,
    pane: Area,
    align: Align,
    y: float,
    bold: bool = False,
    share: float = 0.6,
) -> None:
    room = share * pane.width
    x = pane.left + 8 if align == "left" else pane.right - 8
    layer.text(
        shorten_label(text, room, bold=bold), x, y, room, bold=bold, align=align, fill=LETTERS
    )
