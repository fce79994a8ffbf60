"""A small plot for each finding, all on one axis of the model's output."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

from explainlab.charts import theme
from explainlab.charts.placed import text_width
from explainlab.displays import marks
from explainlab.displays.figure import Figure
from explainlab.displays.frame import SMALL
from explainlab.displays.lettering import finding_name, shorten_label
from explainlab.displays.marks import Key, Point
from explainlab.displays.plot import GAP, LINE, Area, Plot, Ruler
from explainlab.displays.profiles.track import Row, Track, tracks

TITLE, TICK_WIDTH = 20, 38
LEAST_LEVELS = 5


@dataclass(frozen=True)
class Pane:
    figure: Figure
    track: Track
    plot: Plot

    def points(self, rows: Iterable[Row], key: str = "output") -> list[Point]:
        places = ((self.track.place(row["value"]), row[key]) for row in rows)
        return [(x, y) for x, y in places if x is not None]

    def curve(self, points: Sequence[Point], colour: str, width: float, **style: Any) -> None:
        """Values that stand apart get a dot each, and the line between them only guides the eye."""
        self.plot.line(points, colour, width / 2 if self.track.named else width, **style)
        if self.track.named or len(points) < 6:
            self.plot.dots(points, colour, width + 1.5)

    def against(self, points: Sequence[Point], base: float) -> None:
        """In the colours of raising and lowering, from `base`: bars for levels, or else a curve."""
        plot, colours = self.plot, self.figure.colours
        plot.rule(y=base)
        if self.track.named:
            half = min(0.3, 22 * len(points) / plot.area.width)
            for x, y in points:
                plot.band([(x - half, base, y), (x + half, base, y)], self._ink(y, base), 1)
                plot.line([(x - half, y), (x + half, y)], self._ink(y, base), 1.5)
            return
        crossed = list(_with_crossings(points, base))
        plot.band([(x, base, max(y, base)) for x, y in crossed], colours.ink("raises"), 0.45)
        plot.band([(x, min(y, base), base) for x, y in crossed], colours.ink("lowers"), 0.45)
        self.curve(points, theme.INK, 1.75)

    def number(self, text: str, x: float, y: float, base: float) -> None:
        """Past the end of a level's bar or, at the plot's edge, past its foot."""
        plot, room = self.plot, self.plot.area.width / len(self.track.levels)
        if (half := text_width(text, SMALL, bold=True) / 2 + 1) <= room / 2:
            ends = plot.y(y), plot.y(base)
            above, below = min(ends) - 14, max(ends) + 14
            fits = above >= plot.area.top + 2, below <= plot.area.bottom - 7
            middle = above if (fits[0] and y >= base) or not fits[1] else below
            if not any(fits):
                middle = plot.area.top - 7
            # On white, so that no line of the plot strikes the number through.
            patch = f"M{plot.x(x) - half:.1f},{middle - 7:.1f}h{2 * half:.1f}v14h{-2 * half:.1f}Z"
            plot.layer.shape(patch, fill=theme.WHITE)
            fill = self._ink(y, base)
            plot.layer.text(text, plot.x(x), middle, room, bold=True, align="center", fill=fill)

    def mark_value(self, line: bool = True) -> None:
        """The patient's value, on a picture of other patients."""
        if (x := self.track.own) is not None:
            if line:
                self.plot.rule(x=x, colour=theme.INK, dashed=True)
            self.plot.marker(x, self.plot.up.low)

    def _ink(self, y: float, base: float) -> str:
        if math.isclose(y, base, abs_tol=1e-6):
            return theme.INK
        return self.figure.colours.ink("raises" if y > base else "lowers")


def open_panes(figure: Figure, up: Ruler, keys: Sequence[Key]) -> list[Pane]:
    """`keys` make the legend, with those for the patient and for rare values."""
    found, frame = tracks(figure), figure.frame
    if any(track.rare for track in found):
        keys = [*keys, Key(frame.say("profile_rare"), theme.BAND, "box")]
    area = put_legend(figure, [Key(frame.say("value"), mark="marker"), *keys])
    rows = 1 if len(found) < 3 else 2
    places = area.grid(math.ceil(len(found) / rows), rows, gap=14, row_gap=6)
    gutter = GAP + math.ceil(max(text_width(text, SMALL) for text in up.ticks.values()))
    return [_pane(figure, t, place, up, gutter) for t, place in zip(found, places, strict=False)]


def put_legend(figure: Figure, keys: Sequence[Key]) -> Area:
    """In as many lines as it needs, up to four. Returns the room below."""
    area = figure.area

    def width(line: Sequence[Key]) -> float:
        return sum(text_width(key.text, SMALL) + marks.SWATCH + marks.KEY_GAP for key in line)

    for count in range(1, 5):
        size = math.ceil(len(keys) / count)
        lines = [keys[start : start + size] for start in range(0, len(keys), size)]
        if max(map(width, lines)) <= area.width + marks.KEY_GAP:
            break
    for index, line in enumerate(lines):
        marks.legend(figure.layer, line, area.left, area.top + 7 + index * LINE, area.width)
    return area.inset(top=len(lines) * LINE + GAP)


def _pane(figure: Figure, track: Track, area: Area, up: Ruler, gutter: int) -> Pane:
    layer, frame, width = figure.layer, figure.frame, area.width - gutter
    # Levels take two lines in turn, so each needs half of its name's width.
    need = max((text_width(text, SMALL) + GAP for text in track.levels.values()), default=0) / 2
    track = track.fitted(max(int(width // min(max(need, 24), 64)), LEAST_LEVELS))
    across = track.ruler(frame, min(int(width // TICK_WIDTH), 8))
    note = track.omission(frame)
    room = area.width - (text_width(note, SMALL) + GAP if note else 0)
    layer.box(area.left, area.top, area.width, TITLE, theme.BAND)
    title = finding_name(track.finding, frame, room - 2 * GAP, SMALL)
    if title != frame.finding(track.finding) and track.own is not None:
        title = shorten_label(track.finding.label, room - 2 * GAP)  # The marker gives the value.
    layer.text(title, area.left + GAP, area.top + TITLE / 2, room)
    if note:
        middle = area.top + TITLE / 2
        layer.text(note, area.right - GAP, middle, area.width, align="right", fill=theme.MUTED)
    # A blank title keeps all plots of a row equally high.
    across = across if track.named else replace(across, title=track.unit or " ")
    plot = Plot.open(layer, area.inset(top=TITLE + 5), across, up, gutter)
    for low, high in track.rare:
        plot.band([(low, up.low, up.high), (high, up.low, up.high)], theme.RULE, 0.12)
    return Pane(figure, track, plot)


def _with_crossings(points: Sequence[Point], base: float) -> Iterator[Point]:
    yield from points[:1]
    for (x, y), (x2, y2) in pairwise(points):
        if (y - base) * (y2 - base) < 0:
            yield x + (x2 - x) * (base - y) / (y2 - y), base
        yield x2, y2
