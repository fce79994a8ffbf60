"""Each finding's contribution as a line over time, with its number at the horizon."""

import math
from collections.abc import Iterator

from explainlab.charts import theme
from explainlab.charts.placed import text_width
from explainlab.displays.figure import Figure
from explainlab.displays.frame import SMALL, SYMBOLS
from explainlab.displays.plot import GAP, Plot, Ruler
from explainlab.displays.profiles.panes import put_legend
from explainlab.displays.rounding import largest_remainder, risk_steps
from explainlab.displays.rows import Direction
from explainlab.displays.survival.timeline import COLOURS, Curve, Timeline

POINTS = 100


def lead(figure: Figure) -> str:
    timeline, frame, output = Timeline(figure), figure.frame, risk_steps(figure.case)
    change = sum(_lines(figure)[1])
    return frame.say(
        "survshap_lead",
        time=timeline.when,
        base=frame.percent(output - change),
        change=frame.number(change),
        output=frame.percent(output),
    )


def caveat(figure: Figure) -> str:
    frame, facts = figure.frame, figure.table.facts
    if facts["exact"]:
        return frame.say("survshap_caveat")
    error = frame.signed(max(math.ceil(facts["error"] * POINTS * 100), 1) / 100, ".2f").lstrip("+")
    return frame.say("survshap_caveat") + " " + frame.say("survshap_sampled", error=error)


def paint(figure: Figure) -> None:
    timeline, frame, (curves, _) = Timeline(figure), figure.frame, _lines(figure)
    area = put_legend(figure, [timeline.horizon_key])
    limit = max(figure.options.reach, *(abs(value) for curve in curves for value in curve.values))
    title = frame.say("survshap_axis", event=timeline.timing.event)
    up = Ruler.numbers(frame, -limit, limit, title, most=10, signed=True, widen=True)
    plot = timeline.open_wide(area, up, curves)
    _side(figure, plot, "raises", up.high)
    _side(figure, plot, "lowers", up.low)
    for tick in up.ticks:
        plot.rule(y=tick, colour=theme.GRID if tick else theme.RULE)
    timeline.mark_horizon(plot)
    timeline.draw(plot, curves, area.right)


def describe(figure: Figure) -> Iterator[str]:
    timeline, frame = Timeline(figure), figure.frame
    yield frame.say("survshap_axis", event=timeline.timing.event) + ":"
    for curve, steps in zip(*_lines(figure), strict=True):
        printed = [round(10 * value) for value in curve.values]
        printed[timeline.horizon] = steps
        yield timeline.told(curve.name, printed, frame.number)


def _side(figure: Figure, plot: Plot, direction: Direction, end: float) -> None:
    ink, text = figure.colours.ink(direction), SYMBOLS[direction] + figure.frame.say(direction)
    ground = [(plot.across.low, 0, end), (plot.across.high, 0, end)]
    plot.band(ground, figure.colours.tint(direction), 0.7)
    y = plot.y(end) + math.copysign(14, end)
    timeline, x = Timeline(figure), plot.area.left + GAP
    horizon = plot.x(timeline.along[timeline.horizon])
    if horizon < x + text_width(text, SMALL, bold=True) + GAP:
        x = horizon + GAP
    plot.layer.text(text, x, y, plot.area.right - x, bold=True, fill=ink)


def _lines(figure: Figure) -> tuple[list[Curve], tuple[int, ...]]:
    """The curves, and their printed steps at the horizon, which add up."""
    timeline, frame, facts = Timeline(figure), figure.frame, figure.table.facts
    shares = timeline.series(figure.table.rows, "feature", "contribution")
    ranked = sorted(shares, key=lambda feature: -facts["sizes"][feature])
    top = figure.options.top
    curves = [
        Curve(frame.finding(figure.findings[name]), [POINTS * v for v in shares[name]], colour)
        for name, colour in zip(ranked[:top], COLOURS, strict=False)
    ]
    if rest := [shares[name] for name in ranked[top:]]:
        name = frame.say("others", count=str(len(rest))) if len(rest) > 1 else frame.say("other")
        summed = [POINTS * sum(each) for each in zip(*rest, strict=True)]
        curves.append(Curve(name, summed, theme.RULE, width=1.75, dashed=True))
    total = risk_steps(figure.case) - round(1000 * facts["base"][timeline.horizon])
    steps = largest_remainder([10 * curve.values[timeline.horizon] for curve in curves], total)
    return [c._replace(number=frame.number(n)) for c, n in zip(curves, steps, strict=True)], steps
