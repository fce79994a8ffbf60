"""Axes in clinical words, and what is drawn between them. `marks` has the same in pixels."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple, Self

from explainlab.charts import theme
from explainlab.charts.placed import text_width
from explainlab.displays import marks
from explainlab.displays.canvas import Layer
from explainlab.displays.frame import SMALL, Frame
from explainlab.displays.lettering import shorten, shorten_label, wrap
from explainlab.displays.marks import Point

LINE = 17
"""The height of a line of small text."""
GAP = 6


class Area(NamedTuple):
    """A rectangle of the canvas."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    def inset(self, left: float = 0, top: float = 0, right: float = 0, bottom: float = 0) -> "Area":
        return Area(self.left + left, self.top + top, self.right - right, self.bottom - bottom)

    def grid(self, columns: int, rows: int, gap: float = 16, row_gap: float = 8) -> list["Area"]:
        """Equal parts, in reading order."""
        wide, high = (self.width + gap) / columns, (self.height + row_gap) / rows
        corners = [
            (self.left + c * wide, self.top + r * high) for r in range(rows) for c in range(columns)
        ]
        return [Area(x, y, x + wide - gap, y + high - row_gap) for x, y in corners]


@dataclass(frozen=True)
class Ruler:
    """What an axis spans, and the words along it."""

    low: float
    high: float
    ticks: Mapping[float, str]
    title: str = ""
    named: bool = False
    """Whether the ticks are levels, at 0, 1, 2 and so on."""

    @classmethod
    def numbers(
        cls,
        frame: Frame,
        low: float,
        high: float,
        title: str = "",
        *,
        most: int = 6,
        signed: bool = False,
        percent: bool = False,
        widen: bool = False,
        whole: bool = False,
    ) -> Self:
        """At most `most` round steps; `whole` ones at least. `widen` ends the axis on ticks."""
        if high <= low:
            low, high = low - 1, high + 1
        power = 10.0 ** math.floor(math.log10((high - low) / most))
        step = next(s * power for s in (1, 2, 5, 10, 20) if high - low <= most * s * power)
        step = max(step, 1) if whole else step
        if widen:
            low, high = math.floor(low / step + 1e-9) * step, math.ceil(high / step - 1e-9) * step
        spec, ticks = f".{max(0, -math.floor(math.log10(step) + 1e-9))}f", {}
        for index in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1):
            text = frame.signed(index * step, spec).removeprefix("" if signed else "+")
            ticks[index * step] = frame.say("percent", number=text) if percent else text
        return cls(low, high, ticks, title)

    @classmethod
    def levels(cls, texts: Sequence[str], title: str = "") -> Self:
        """The first is at 0: on the left, or at the top."""
        return cls(-0.5, len(texts) - 0.5, dict(enumerate(texts)), title, named=True)

    @classmethod
    def risk(cls, frame: Frame, title: str = "") -> Self:
        """Probabilities from 0 to 1, written as per cent."""
        ticks = {p / 100: frame.say("percent", number=str(p)) for p in range(0, 101, 25)}
        return cls(0, 1, ticks, title)

    def padded(self, share: float = 0.03) -> Self:
        """With room for a mark on either end."""
        room = share * (self.high - self.low)
        return replace(self, low=self.low - room, high=self.high + room)

    def share(self, value: float) -> float:
        """How far along a value lies. One beyond an end stays on that end."""
        return min(max((value - self.low) / (self.high - self.low), 0), 1)


@dataclass(frozen=True)
class Plot:
    """Takes values in the rulers' units. Made directly, it draws no axes."""

    layer: Layer
    area: Area
    """Within the axes."""
    across: Ruler
    up: Ruler

    @classmethod
    def open(
        cls, layer: Layer, area: Area, across: Ruler, up: Ruler, gutter: float | None = None
    ) -> Self:
        """Draw both axes, with all their words inside `area`. The title of `up` stands on top.

        `gutter` is the room for the words on the left. With 0 they are left out.
        """
        if gutter is None:
            widest = max((text_width(text, SMALL) for text in up.ticks.values()), default=-GAP)
            gutter = min(math.ceil(widest) + GAP, 0.42 * area.width)
        lines = 2 if across.named else bool(across.ticks)
        below = GAP + LINE * (lines + bool(across.title))
        above = LINE + 10 if up.title else 0 if up.named else 8
        plot = cls(layer, area.inset(gutter, above, 0, below), across, up)
        if up.title:
            layer.text(
                shorten(up.title, area.width), area.left, area.top + 8, area.width, fill=theme.MUTED
            )
        plot._left_axis(gutter - GAP)
        plot._bottom_axis(area)
        return plot

    def x(self, value: float) -> float:
        return self.area.left + self.across.share(value) * self.area.width

    def y(self, value: float) -> float:
        share = self.up.share(value)
        return self.area.top + (share if self.up.named else 1 - share) * self.area.height

    def pixels(self, points: Iterable[Point]) -> list[Point]:
        return [(self.x(x), self.y(y)) for x, y in points]

    def line(
        self,
        points: Iterable[Point],
        colour: str = theme.INK,
        width: float = 2,
        *,
        opacity: float = 1,
        dashed: bool = False,
        steps: bool = False,
    ) -> None:
        """With `steps`, each height holds until the next point."""
        at = self.pixels(points)
        if steps:
            at = at[:1] + [p for (_, y), end in pairwise(at) for p in ((end[0], y), end)]
        marks.line(self.layer, at, colour, width, opacity=opacity, dashed=dashed)

    def band(
        self, spans: Sequence[tuple[float, float, float]], fill: str, opacity: float = 0.2
    ) -> None:
        """Between the low and the high of each (x, low, high)."""
        edge = [(x, low) for x, low, _ in spans] + [(x, high) for x, _, high in reversed(spans)]
        marks.polygon(self.layer, self.pixels(edge), fill, opacity)

    def dots(
        self,
        points: Iterable[Point],
        colour: str = theme.INK,
        radius: float = 2.5,
        opacity: float = 1,
    ) -> None:
        marks.dots(self.layer, self.pixels(points), colour, radius, opacity)

    def cell(self, x: float, x2: float, y: float, y2: float, fill: str) -> None:
        """A bar, or a cell of a map: on whole pixels, so that no seam shows between two."""
        left, right = sorted((round(self.x(x)), round(self.x(x2))))
        top, bottom = sorted((round(self.y(y)), round(self.y(y2))))
        self.layer.box(left, top, right - left, bottom - top, fill)

    def whisker(self, low: float, high: float, y: float, colour: str = theme.INK) -> None:
        marks.whisker(self.layer, self.x(low), self.x(high), self.y(y), colour)

    def marker(self, x: float, y: float) -> None:
        """The patient."""
        marks.marker(self.layer, self.x(x), self.y(y))

    def rule(
        self,
        x: float | None = None,
        y: float | None = None,
        colour: str = theme.RULE,
        dashed: bool = False,
    ) -> None:
        """A thin line right across, at `x` or at `y`."""
        if x is not None:
            self.line([(x, self.up.low), (x, self.up.high)], colour, 1, dashed=dashed)
        if y is not None:
            self.line([(self.across.low, y), (self.across.high, y)], colour, 1, dashed=dashed)

    def _left_axis(self, room: float) -> None:
        layer, area, up = self.layer, self.area, self.up
        last = -math.inf
        for y, text in sorted((self.y(value), text) for value, text in up.ticks.items()):
            if not up.named:
                layer.box(area.left, round(y), area.width, 1, theme.GRID)
            if room >= SMALL and y - last >= SMALL + 2:
                last, fill = y, theme.INK if up.named else theme.MUTED
                text = shorten_label(text, room)
                layer.text(text, area.left - GAP, y, room, align="right", fill=fill)

    def _bottom_axis(self, outer: Area) -> None:
        layer, area, across = self.layer, self.area, self.across
        if across.ticks:
            layer.box(area.left, round(area.bottom), area.width, 1, theme.RULE)
        words = self._bottom_words(outer.width)
        for x, lines in words:
            drop = LINE if lines and not lines[0] else 4
            layer.box(x - 0.5, round(area.bottom), 1, drop, theme.RULE)
        for index in (0, 1):
            line = [(x, lines[index]) for x, lines in words if any(lines[index : index + 1])]
            for x, text in _apart(line, outer.left, outer.right):
                y = area.bottom + 14 + index * (LINE - 1)
                layer.text(text, x, y, math.inf, align="center", fill=theme.MUTED)
        if across.title.strip():
            title, x = shorten_label(across.title, area.width), area.left + area.width / 2
            layer.text(title, x, outer.bottom - 8, area.width, align="center")

    def _bottom_words(self, width: float) -> list[tuple[float, list[str]]]:
        """Each tick's lines. Levels that do not fit side by side take the two lines in turn."""
        ticks = sorted((self.x(value), text) for value, text in self.across.ticks.items())
        pitch = min((b - a for (a, _), (b, _) in pairwise(ticks)), default=self.area.width) or 1
        if not self.across.named:
            widest = max((text_width(text, SMALL) for _, text in ticks), default=0)
            return [(x, [text]) for x, text in ticks[:: math.ceil((widest + GAP) / pitch)]]
        every = math.ceil(2 * SMALL / pitch)
        ticks, pitch = ticks[::every], every * pitch
        wrapped = [(x, wrap(text, [pitch - 4] * 2)) for x, text in ticks]
        if len(ticks) < 2 or not any(each.endswith("…") for _, lines in wrapped for each in lines):
            return wrapped
        room = min(2 * pitch, width / math.ceil(len(ticks) / 2)) - GAP
        return [
            (x, [""] * (index % 2) + [shorten_label(text, room)])
            for index, (x, text) in enumerate(ticks)
        ]


def _apart(
    words: Sequence[tuple[float, str]], left: float, right: float
) -> list[tuple[float, str]]:
    """The middles of texts in a line, moved just enough to keep them apart and within bounds."""
    pushed, placed = [], []
    for x, text in words:
        half = text_width(text, SMALL) / 2
        pushed.append((x := max(x, left + half), half, text))
        left = x + half + GAP
    for x, half, text in reversed(pushed):
        placed.append((x := min(x, right - half), text))
        right = x - half - GAP
    return placed[::-1]
