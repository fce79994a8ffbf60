"""Contributions as colours, with a row for each finding and a column for each patient."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import groupby
from statistics import fmean
from typing import NamedTuple

from pydantic import Field

from explainlab.charts import theme
from explainlab.displays import captions, marks
from explainlab.displays.cohort import parts
from explainlab.displays.figure import Figure, ScaledOptions, figure_display
from explainlab.displays.frame import round_axis
from explainlab.displays.lettering import shorten
from explainlab.displays.plot import Plot, Ruler
from explainlab.explain.result import Request

STEPS = 8
"""Of colour, on each side of zero."""
OWN_WIDTH, RISK_HEIGHT, MAX_ROW = 92, 40, 40


class HeatmapOptions(ScaledOptions):
    top: int = parts.top_field(12, 15, "The others are summed in a last row.")
    patients: int = Field(
        default=80, ge=4, le=200, title="Patients", description="How many get a column."
    )


class Line(NamedTuple):
    label: str
    shares: list[float]
    own: float
    own_text: str


def needs(options: HeatmapOptions) -> Request:
    return Request.of("heatmap", options.scale, top=options.top, patients=options.patients)


def lead(figure: Figure) -> str:
    return figure.frame.say("heatmap_lead", patients=str(figure.table.facts["patients"]))


def paint(figure: Figure) -> None:
    lines, count, layer = _lines(figure), figure.table.facts["patients"], figure.layer
    area = figure.area.inset(0, RISK_HEIGHT + 10, OWN_WIDTH, 44)
    area = area.inset(bottom=max(area.height - 6 - MAX_ROW * len(lines), 0))
    plot = Plot.open(layer, area, Ruler(0, count, {}), Ruler.levels([x.label for x in lines]))
    limit, height = _limit(figure), plot.area.height / len(lines)
    for index, line in enumerate(lines):
        start, (top, bottom) = 0, (index - 0.5 + 1 / height, index + 0.5)
        for colour, run in groupby(_colour(figure, share / limit) for share in line.shares):
            end = start + len(list(run))
            plot.cell(start, end, top, bottom, colour)
            start = end
        y, x = round(plot.y(top)), round(area.right) + 14
        layer.box(x, y, 22, round(plot.y(bottom)) - y, _colour(figure, line.own / limit))
        layer.text(line.own_text, figure.area.right, plot.y(index), 54, bold=True, align="right")
    title = shorten(figure.frame.say("value"), OWN_WIDTH - 4, bold=True)
    layer.text(title, figure.area.right, area.top - 12, OWN_WIDTH, bold=True, align="right")
    _risks(figure, plot)
    _key(figure, limit, area.bottom + 36)


def describe(figure: Figure) -> Iterator[str]:
    yield captions.axis_title(figure.frame) + ":"
    for line in _lines(figure):
        third = max(len(line.shares) // 3, 1)
        ends = line.shares[:third], line.shares[-third:]
        low, high = (parts.amount(figure, fmean(end)) for end in ends)
        words = {"label": line.label, "low": low, "high": high, "own": line.own_text}
        yield figure.frame.say("heatmap_spoken", **words) + "."


def _lines(figure: Figure) -> list[Line]:
    frame, facts, steps = figure.frame, figure.table.facts, parts.own_steps(figure)
    named = [(each["label"], [each["feature"]]) for each in facts["shown"]]
    if others := steps.keys() - {each["feature"] for each in facts["shown"]}:
        named.append((frame.say("others", count=str(len(others))), sorted(others)))
    shares, count = [row["contribution"] for row in figure.table.rows], facts["patients"]
    return [
        Line(
            label,
            shares[index * count : (index + 1) * count],
            sum(figure.findings[name].contribution for name in names),
            frame.number(sum(steps[name] for name in names)),
        )
        for index, (label, names) in enumerate(named)
    ]


def _limit(figure: Figure) -> float:
    """The contribution of full colour. The largest hundredth may not pale all others."""
    sizes = sorted(abs(row["contribution"]) for row in figure.table.rows if row["feature"])
    return round_axis(sizes[len(sizes) * 99 // 100] * parts.units(figure))[0] / parts.units(figure)


def _colour(figure: Figure, share: float) -> str:
    return marks.diverging(round(share * STEPS) / STEPS, figure.colours.palette)


def _risks(figure: Figure, plot: Plot) -> None:
    """The columns' risks above the map, and the two ends in words below it."""
    frame, layer, area = figure.frame, figure.layer, plot.area
    risks = [row["risk"] for row in figure.table.rows[: figure.table.facts["patients"]]]
    above = area._replace(top=area.top - RISK_HEIGHT - 4, bottom=area.top - 4)
    strip = Plot(layer, above, plot.across, Ruler(0, 1, {}))
    outline = [(x + side, 0, risk) for x, risk in enumerate(risks) for side in (0, 1)]
    strip.band(outline, theme.RULE, 0.45)
    room = area.left - 6 - figure.area.left
    name, y = shorten(frame.say("risk"), room), above.top + RISK_HEIGHT / 2
    layer.text(name, area.left - 6, y, room, align="right", fill=theme.MUTED)
    if figure.options.prediction:
        strip.marker(bisect_left(risks, figure.case.probability), figure.case.probability)
    low, high = (
        shorten(frame.say(word, risk=parts.percent(frame, risk)), area.width / 2 - 4)
        for word, risk in (("heatmap_lowest", risks[0]), ("heatmap_highest", risks[-1]))
    )
    layer.text(low, area.left, area.bottom + 12, area.width, fill=theme.MUTED)
    layer.text(high, area.right, area.bottom + 12, area.width, align="right", fill=theme.MUTED)


def _key(figure: Figure, limit: float, y: float) -> None:
    frame, area, reach = figure.frame, figure.area, limit * parts.units(figure)
    title = shorten(captions.axis_title(frame), area.width / 3)
    x = area.left + 12 + figure.layer.text(title, area.left, y, area.width)
    ends = (
        shorten(f"{frame.say('lowers')} ≤ {frame.signed(-reach, 'g')}", area.width / 5),
        shorten(f"≥ {frame.signed(reach, 'g')} {frame.say('raises')}", area.width / 5),
    )
    colours = [_colour(figure, step / STEPS) for step in range(-STEPS, STEPS + 1)]
    x += 8 + marks.colour_key(figure.layer, colours, ends, x, y, 68)
    if figure.options.prediction:
        marks.legend(figure.layer, [parts.patient_key(frame)], x, y, area.right - x)


DISPLAY = figure_display(
    "heatmap",
    "Contributions of many patients as colours, in order of risk, beside this patient's.",
    HeatmapOptions,
    needs,
    paint,
    describe,
    "Sorting by risk makes a gradient even from a poor model. Colours are hard to compare, and "
    "they show contributions, not the values behind them.",
    lead=lead,
    caveat="cohort_caveat",
    heading="cohort_heading",
)
