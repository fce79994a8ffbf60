"""Permutation importance as bars, with the spread over the shuffles."""

from collections.abc import Iterator
from typing import Any, Literal

from pydantic import Field

from explainlab.charts import theme
from explainlab.displays import marks
from explainlab.displays.cohort.parts import selection, top_field
from explainlab.displays.figure import Figure, FigureOptions, figure_display
from explainlab.displays.plot import Plot, Ruler
from explainlab.explain.result import Request

BAR = "#7b90aa"
"""Neither of the palette's colours, since importance has no direction."""
NUMBERS, MAX_ROW = 58, 36


class ImportanceOptions(FigureOptions):
    top: int = top_field(15, 18, "Show only this many of the most important.")
    loss: Literal["auc", "brier"] = Field(
        default="auc", title="Measure", description="How the model's performance is scored."
    )
    repeats: int = Field(
        default=10, ge=2, le=50, title="Shuffles", description="How often each is shuffled."
    )
    patients: int = Field(
        default=1000, ge=50, le=50_000, title="Patients", description="The most that are sampled."
    )


def needs(options: ImportanceOptions) -> Request:
    return Request.of("importance", **options.model_dump(include={"loss", "repeats", "patients"}))


def lead(figure: Figure) -> str:
    frame, facts, tried = figure.frame, figure.table.facts, len(figure.table.rows)
    text = frame.say("importance_lead", patients=str(facts["patients"]))
    text += selection(frame, len(_shown(figure)), facts["features"])
    if tried < facts["features"]:
        text += " " + frame.say("importance_screened", tried=str(tried))
    return text


def paint(figure: Figure) -> None:
    frame, layer, area, rows = figure.frame, figure.layer, figure.area, _shown(figure)
    repeats = str(figure.table.facts["repeats"])
    keys = [
        marks.Key(frame.say("importance_mean", repeats=repeats), BAR, "box"),
        marks.Key(frame.say("importance_range"), theme.INK, "thin"),
    ]
    marks.legend(layer, keys, area.left, area.top + 8, area.width)
    low, high = min(0, *(row["low"] for row in rows)), max(0.001, *(row["high"] for row in rows))
    across = Ruler.numbers(frame, low, high, _title(figure)).padded(0.01)
    spare = max(area.height - 62 - MAX_ROW * len(rows), 0)
    up = Ruler.levels([row["label"] for row in rows])
    plot = Plot.open(layer, area.inset(0, 22, NUMBERS, spare), across, up)
    for tick in across.ticks:
        layer.box(plot.x(tick) - 0.5, plot.area.top, 1, plot.area.height, theme.GRID)
    plot.rule(x=0)
    for index, row in enumerate(rows):
        plot.cell(0, row["importance"], index - 0.33, index + 0.33, BAR)
        plot.whisker(row["low"], row["high"], index)
        number = _number(figure, row["importance"])
        layer.text(number, area.right, plot.y(index), NUMBERS, bold=True, align="right")


def describe(figure: Figure) -> Iterator[str]:
    yield _title(figure) + ":"
    for row in _shown(figure):
        mean, low, high = (_number(figure, row[key]) for key in ("importance", "low", "high"))
        say = figure.frame.say
        yield say("importance_spoken", label=row["label"], mean=mean, low=low, high=high) + "."


def _shown(figure: Figure) -> list[dict[str, Any]]:
    return figure.table.rows[: figure.options.top]


def _title(figure: Figure) -> str:
    facts = figure.table.facts
    return figure.frame.say(f"importance_{facts['loss']}", score=_number(figure, facts["score"]))


def _number(figure: Figure, value: float) -> str:
    return figure.frame.signed(round(value, 3), ".3f").removeprefix("+")


DISPLAY = figure_display(
    "importance",
    "How much the model's performance falls when each finding is shuffled.",
    ImportanceOptions,
    needs,
    paint,
    describe,
    "Two findings that carry the same information cover for each other, so both can look "
    "unimportant. Shuffling also makes patients who could not exist.",
    lead=lead,
    caveat="importance_caveat",
    heading="cohort_heading",
)
