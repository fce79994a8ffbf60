"""The patient's predicted curve against the cohort's Kaplan-Meier curve, with numbers at risk."""

from bisect import bisect_left
from collections.abc import Iterator

from explainlab.charts import theme
from explainlab.displays.figure import Figure
from explainlab.displays.lettering import shorten
from explainlab.displays.marks import Key
from explainlab.displays.plot import LINE, Plot, Ruler
from explainlab.displays.profiles.panes import put_legend
from explainlab.displays.survival.timeline import LEADER, Curve, Timeline, capitalised

RANGE = "#c5cfdc"


def lead(figure: Figure) -> str:
    count = str(figure.table.facts["patients"])
    return figure.frame.say("curve_lead", output=Timeline(figure).output, count=count)


def paint(figure: Figure) -> None:
    timeline, frame, curves = Timeline(figure), figure.frame, _curves(figure)
    area = put_legend(figure, [timeline.horizon_key, Key(frame.say("curve_range"), RANGE, "box")])
    up = Ruler.risk(frame, capitalised(timeline.output))
    plot = timeline.open_wide(area.inset(bottom=LINE + 4), up, curves)
    spans = zip(timeline.along, _column(figure, "low"), _column(figure, "high"), strict=True)
    plot.band(list(spans), RANGE, 0.5)
    timeline.mark_horizon(plot)
    timeline.draw(plot, curves, area.right)
    at = timeline.along[timeline.horizon]
    plot.dots([(at, curves[1].values[timeline.horizon])], theme.MUTED, 4)
    plot.marker(at, curves[0].values[timeline.horizon])
    _at_risk(figure, plot, area.bottom - 8)


def describe(figure: Figure) -> Iterator[str]:
    timeline, say = Timeline(figure), figure.frame.say
    for curve in _curves(figure):
        yield timeline.told(curve.name, curve.values, timeline.percent)
    ends = sorted(_column(figure, key)[timeline.horizon] for key in ("low", "high"))
    low, high = map(timeline.percent, ends)
    yield say("curve_range_spoken", low=low, high=high, time=timeline.when)
    yield timeline.told(say("curve_at_risk"), [row["at_risk"] for row in figure.table.rows], str)


def _column(figure: Figure, key: str) -> list[float]:
    return Timeline(figure).shown(row[key] for row in figure.table.rows)


def _curves(figure: Figure) -> list[Curve]:
    timeline, say, observed = Timeline(figure), figure.frame.say, _column(figure, "observed")
    higher = figure.case.probability > figure.table.rows[timeline.horizon]["observed"]
    ink, number = figure.colours.ink("raises" if higher else "lowers"), timeline.own_percent
    return [
        Curve(say("value"), _column(figure, "risk"), ink, number, width=3, bold=True),
        Curve(
            say("curve_cohort"), observed, theme.MUTED, timeline.percent(observed[timeline.horizon])
        ),
    ]


def _at_risk(figure: Figure, plot: Plot, y: float) -> None:
    along, layer = Timeline(figure).along, figure.layer
    for tick in plot.across.ticks:
        count = figure.table.rows[bisect_left(along, tick - 1e-9 * along[-1])]["at_risk"]
        layer.text(str(count), plot.x(tick), y, plot.area.width, align="center", fill=theme.MUTED)
    room = figure.area.right - plot.area.right - LEADER
    text = shorten(figure.frame.say("curve_at_risk"), room)
    layer.text(text, plot.area.right + LEADER, y, room, fill=theme.MUTED)
