"""Permutation importance as a line over time for each finding."""

from collections.abc import Iterator
from functools import partial

from explainlab.charts import theme
from explainlab.displays.cohort.parts import selection
from explainlab.displays.figure import Figure
from explainlab.displays.frame import Frame
from explainlab.displays.marks import Key
from explainlab.displays.plot import Ruler
from explainlab.displays.profiles.panes import put_legend
from explainlab.displays.survival.timeline import COLOURS, Curve, Timeline


def lead(figure: Figure) -> str:
    frame, facts = figure.frame, figure.table.facts
    text = frame.say("importance_lead", patients=str(facts["patients"]))
    text += selection(frame, len(_curves(figure)), facts["features"])
    if (tried := len(facts["sizes"])) < facts["features"]:
        text += " " + frame.say("importance_screened", tried=str(tried))
    return text


def paint(figure: Figure) -> None:
    timeline, frame, curves = Timeline(figure), figure.frame, _curves(figure)
    repeats = str(figure.table.facts["repeats"])
    key = Key(frame.say("time_importance_spread", repeats=repeats), theme.GRID, "box")
    area = put_legend(figure, [timeline.horizon_key, key])
    spreads = timeline.series(figure.table.rows, "feature", "sd").values()
    bands = [
        [(x, y - sd, y + sd) for x, y, sd in zip(timeline.along, curve.values, sds, strict=True)]
        for curve, sds in zip(curves, spreads, strict=False)
    ]
    ends = [0, 0.001, *(end for band in bands for _, *both in band for end in both)]
    up = Ruler.numbers(frame, min(ends), max(ends), _title(figure), most=8).padded()
    plot = timeline.open_wide(area, up, curves)
    for curve, band in zip(curves, bands, strict=True):
        plot.band(band, curve.colour, 0.12)
    plot.rule(y=0)
    timeline.mark_horizon(plot)
    timeline.draw(plot, curves, area.right)


def describe(figure: Figure) -> Iterator[str]:
    yield _title(figure) + ":"
    for curve in _curves(figure):
        yield Timeline(figure).told(curve.name, curve.values, partial(_number, figure.frame))


def _curves(figure: Figure) -> list[Curve]:
    timeline, frame = Timeline(figure), figure.frame
    rises = timeline.series(figure.table.rows, "feature", "importance")
    return [
        Curve(figure.findings[name].label, rise, colour, _number(frame, rise[timeline.horizon]))
        for (name, rise), colour in zip(rises.items(), COLOURS[: figure.options.top], strict=False)
    ]


def _title(figure: Figure) -> str:
    timeline, frame = Timeline(figure), figure.frame
    score = _number(frame, figure.table.facts["brier"][timeline.horizon])
    return frame.say("time_importance_axis", score=score, time=timeline.when)


def _number(frame: Frame, value: float) -> str:
    return frame.signed(round(value, 3), ".3f").removeprefix("+")
