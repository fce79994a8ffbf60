"""Accumulated local effects, above and below the average."""

from collections.abc import Iterator
from functools import partial

from explainlab.displays.figure import Figure
from explainlab.displays.marks import Key
from explainlab.displays.plot import Ruler
from explainlab.displays.profiles import outputs
from explainlab.displays.profiles.panes import open_panes
from explainlab.displays.profiles.track import tracks
from explainlab.displays.rounding import AXIS_UNITS, DECIMALS

HEADROOM = 1.4
"""For the number past the longest bar."""


def lead(figure: Figure) -> str:
    word = "ale_lead_probability" if outputs.is_risk(figure) else "ale_lead_log_odds"
    return figure.frame.say(word, count=str(figure.table.facts["patients"]))


def paint(figure: Figure) -> None:
    frame, units = figure.frame, AXIS_UNITS[figure.case.scale]
    limit = HEADROOM * units * max(abs(row["effect"]) for row in figure.table.rows)
    limit = max(limit, 0.1)
    up = Ruler.numbers(frame, -limit, limit, signed=True)
    keys = [Key(frame.say(way), figure.colours.ink(way), "box") for way in ("raises", "lowers")]
    for pane in open_panes(figure, up, keys):
        effects = pane.points(pane.track.rows, "effect")
        pane.against([(x, effect * units) for x, effect in effects], 0)
        if pane.track.named:
            for x, effect in effects:
                pane.number(_printed(figure, effect), x, effect * units, 0)
        pane.mark_value(line=not pane.track.named)


def describe(figure: Figure) -> Iterator[str]:
    for track in tracks(figure):
        points = outputs.told(figure, track, track.rows, "effect", partial(_printed, figure))
        yield outputs.spoken(figure, track, points)


def _printed(figure: Figure, effect: float) -> str:
    scale = figure.case.scale
    return figure.frame.number(round(effect * AXIS_UNITS[scale] * 10 ** DECIMALS[scale]))
