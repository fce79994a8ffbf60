"""Partial dependence on two findings, as a map of coloured cells."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from explainlab.charts import theme
from explainlab.charts.placed import text_width
from explainlab.displays import marks
from explainlab.displays.figure import Figure
from explainlab.displays.frame import SMALL
from explainlab.displays.marks import Key
from explainlab.displays.plot import GAP, LINE, Plot, Ruler
from explainlab.displays.profiles import outputs
from explainlab.displays.profiles.track import Track, grouped

MAX_LEVELS = 12
STRONGEST = 0.62
"""Of the colours, so that dark numbers can be read on every cell."""
Spans = dict[float, tuple[float, float]]


def paint(figure: Figure) -> None:
    first, second = (track.fitted(MAX_LEVELS) for track in _tracks(figure))
    (across, columns), (up, rows) = _side(figure, first), _side(figure, second)
    plot = Plot.open(figure.layer, figure.area.inset(top=LINE + GAP), across, up)
    middle, step = outputs.threshold(figure), 0.1 if outputs.is_risk(figure) else 0.5
    furthest = max(abs(row["output"] - middle) for row in figure.table.rows)
    reach = step * max(math.ceil(furthest / step), 1)
    _legend(figure, middle - reach, middle + reach)
    own = None if first.own is None or second.own is None else (first.own, second.own)
    for row in figure.table.rows:
        if row["value"] in columns and row["second_value"] in rows:
            cell = (*columns[row["value"]], *rows[row["second_value"]])
            plot.cell(*cell, _colour(figure, (row["output"] - middle) / reach))
            text = outputs.printed(figure, row["output"]) if row["patients"] else ""
            _label(plot, cell, text, own)
    if own:
        plot.marker(*own)
    else:
        plot.rule(first.own, second.own, theme.INK, dashed=True)


def describe(figure: Figure) -> Iterator[str]:
    frame, (first, second) = figure.frame, _tracks(figure)
    yield frame.say(
        "pdp_patient", first=frame.finding(first.finding), second=frame.finding(second.finding)
    )
    for (text,), rows in grouped(figure.table.rows, "second_text").items():
        held = frame.say("finding", label=second.finding.label, value=text)
        yield "- " + frame.say("pdp_row", finding=held, points=outputs.told(figure, first, rows))


def _tracks(figure: Figure) -> tuple[Track, Track]:
    (first, second), rows = figure.table.facts["features"], figure.table.rows
    turned = [{"value": row["second_value"], "text": row["second_text"]} for row in rows]
    return Track.of(figure, first, rows), Track.of(figure, second, turned)


def _side(figure: Figure, track: Track) -> tuple[Ruler, Spans]:
    """An axis, and the stretch of it that each value's cell covers."""
    note = track.omission(figure.frame) or track.unit
    title = f"{track.finding.label} ({note})" if note else track.finding.label
    ruler, values = replace(track.ruler(figure.frame, 8), title=title), track.values
    if track.named:
        return ruler, {code: (place - 0.5, place + 0.5) for place, code in enumerate(values)}
    inner = [(a + b) / 2 for a, b in pairwise(values)] or [values[0] + 0.5]
    edges = [2 * values[0] - inner[0], *inner[: len(values) - 1]]
    edges.append(2 * values[-1] - edges[-1])
    span = [*edges, *([] if track.own is None else [track.own])]
    ruler = replace(ruler, low=min(span), high=max(span))
    ticks = {at: text for at, text in ruler.ticks.items() if ruler.low <= at <= ruler.high}
    return replace(ruler, ticks=ticks), dict(zip(values, pairwise(edges), strict=True))


def _colour(figure: Figure, share: float) -> str:
    return marks.diverging(STRONGEST * share, figure.colours.palette)


def _label(plot: Plot, cell: tuple[float, ...], text: str, own: tuple[float, float] | None) -> None:
    """The cell's number where it fits beside the patient, or a stroke if it has none."""
    left, right = plot.x(cell[0]), plot.x(cell[1])
    top, bottom = sorted(map(plot.y, cell[2:]))
    x, y, width = (left + right) / 2, (top + bottom) / 2, text_width(text, SMALL)
    if not text:
        marks.line(plot.layer, [(x - 3, y), (x + 3, y)], theme.MUTED, 1.25)
        return
    if own and abs(plot.x(own[0]) - x) < width / 2 + 8 and abs(plot.y(own[1]) - y) < 14:
        y = plot.y(own[1]) + 17
    if width + 4 <= right - left and y + LINE / 2 <= bottom:
        plot.layer.text(text, x, y, width, align="center")


def _legend(figure: Figure, low: float, high: float) -> None:
    frame, area, middle = figure.frame, figure.area, figure.area.top + 7
    if outputs.is_risk(figure):
        least, most = (frame.say("percent", number=str(round(100 * end))) for end in (low, high))
    else:
        least, most = frame.signed(low, "g"), frame.signed(high, "g")
    colours = [_colour(figure, step / 10) for step in range(-10, 11)]
    used = marks.colour_key(figure.layer, colours, (least, most), area.left, middle) + marks.KEY_GAP
    keys = [Key(frame.say("value"), mark="marker")]
    if not all(row["patients"] for row in figure.table.rows):
        keys.append(Key(frame.say("pdp_unseen"), theme.MUTED, "thin"))
    marks.legend(figure.layer, keys, area.left + used, middle, area.width - used)
