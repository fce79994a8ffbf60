"""Each feature's share of a neural network's weights, as bars without a direction."""

from collections.abc import Iterator
from typing import Any

from pydantic import Field

from explainlab.charts import theme
from explainlab.displays import marks
from explainlab.displays.figure import Figure, FigureOptions, figure_display
from explainlab.displays.frame import MAX_TOP
from explainlab.displays.plot import LINE, Plot, Ruler
from explainlab.explain.result import Request

NUMBER, MAX_PITCH = 56, 32
BAR = marks.mix(theme.RULE, theme.WHITE, 0.25)


class GarsonOptions(FigureOptions):
    top: int = Field(
        default=15,
        ge=1,
        le=MAX_TOP,
        title="Findings shown",
        description="Show at most this many of the largest.",
    )
    output_weights: bool = Field(
        default=True,
        title="Weigh the hidden units",
        description="Count each by its weight to the output. Off, they count equally.",
    )


def _shown(figure: Figure) -> list[dict[str, Any]]:
    return figure.table.rows[: figure.options.top]


def _percent(figure: Figure, share: float) -> str:
    return figure.frame.percent(round(1000 * share))


def _paint(figure: Figure) -> None:
    frame, rows = figure.frame, _shown(figure)
    most = 100 * max(row["high"] for row in figure.table.rows) or 100
    across = Ruler.numbers(frame, 0, most, frame.say("garson_axis"), percent=True, widen=True)
    spare = max(figure.area.height - len(rows) * MAX_PITCH - 3 * LINE, 0)
    area = figure.area.inset(right=NUMBER, bottom=spare)
    plot = Plot.open(figure.layer, area, across, Ruler.levels([row["label"] for row in rows]))
    for tick in across.ticks:
        figure.layer.box(plot.x(tick) - 0.5, plot.area.top, 1, plot.area.height, theme.GRID)
    for index, row in enumerate(rows):
        plot.cell(0, 100 * row["importance"], index - 0.36, index + 0.36, BAR)
        if figure.table.facts["networks"] > 1:
            plot.whisker(100 * row["low"], 100 * row["high"], index)
        text = _percent(figure, row["importance"])
        figure.layer.text(text, figure.area.right, plot.y(index), NUMBER, bold=True, align="right")


def _lead(figure: Figure) -> str:
    say, networks = figure.frame.say, figure.table.facts["networks"]
    parts = [say("garson_lead")]
    if networks > 1:
        parts.append(say("garson_spread", count=str(networks)))
    if rest := figure.table.rows[figure.options.top :]:
        share = _percent(figure, sum(row["importance"] for row in rest))
        parts.append(say("garson_others", count=str(len(rest)), share=share))
    return " ".join(parts)


def _describe(figure: Figure) -> Iterator[str]:
    say = figure.frame.say
    for row in _shown(figure):
        share, low, high = (_percent(figure, row[key]) for key in ("importance", "low", "high"))
        if figure.table.facts["networks"] > 1:
            share = say("garson_spoken", share=share, low=low, high=high)
        yield "- " + say("finding", label=row["label"], value=share)


DISPLAY = figure_display(
    "garson",
    "Each finding's share of a neural network's weights.",
    GarsonOptions,
    lambda options: Request.of("garson", output_weights=options.output_weights),
    _paint,
    _describe,
    "It reads weights, not predictions: it has no direction, counts weights that cancel out, and "
    "favours categories with many levels. Networks that predict alike can give other shares.",
    lead=_lead,
    caveat="garson_caveat",
    heading="network_heading",
)
