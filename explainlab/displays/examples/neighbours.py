"""The most similar patients, side by side, with their outcomes."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from pydantic import Field

from explainlab.charts import theme
from explainlab.charts.placed import text_width
from explainlab.displays import marks
from explainlab.displays.figure import Figure, FigureOptions, figure_display
from explainlab.displays.frame import SMALL
from explainlab.displays.lettering import shorten, shorten_label
from explainlab.displays.plot import Area
from explainlab.explain.result import Request

VOTES, MAX_ROW, INSET = 24, 26, 6
CLEAR = 1.0
"""A measurement that lies this many standard deviations from the patient's is shaded."""


class NeighboursOptions(FigureOptions):
    shown: int = Field(
        default=5,
        ge=1,
        le=7,
        title="Patients shown",
        description="How many of the nearest are listed with their findings.",
    )


@dataclass
class Neighbour:
    number: int
    outcome: int
    distance: float
    findings: dict[str, dict[str, Any]] = field(default_factory=dict)


def _neighbours(figure: Figure) -> list[Neighbour]:
    found: dict[int, Neighbour] = {}
    for row in figure.table.rows:
        if (number := row["neighbour"]) not in found:
            found[number] = Neighbour(number, row["outcome"], row["distance"])
        if row["feature"] is not None:
            found[number].findings[row["feature"]] = row
    return list(found.values())


def _lead(figure: Figure) -> str:
    facts = figure.table.facts
    counts = {"count": str(facts["neighbours"]), "positives": str(facts["positives"])}
    return figure.frame.say("neighbours_lead", **counts)


def _distance(figure: Figure, neighbour: Neighbour) -> str:
    return figure.frame.signed(neighbour.distance, ".1f").removeprefix("+")


def _paint(figure: Figure) -> None:
    every, frame = _neighbours(figure), figure.frame
    shown, findings = every[: figure.options.shown], frame.tabled(figure.case)
    _votes(figure, every, figure.area.inset(top=-6))
    area = figure.area.inset(top=VOTES - 4, bottom=-4)
    heads = ["", frame.say("neighbours_outcome"), frame.say("neighbours_distance")]
    labels = [*heads, *(finding.label for finding in findings)]
    pitch = min(MAX_ROW, int(area.height) // len(labels))
    widest = max(text_width(label, SMALL, i == 1) for i, label in enumerate(labels))
    gutter = round(min(widest + 2 * INSET, 0.27 * area.width))
    figure.layer.box(area.left, area.top, area.width, pitch, theme.BAND)
    for i, label in enumerate(labels[1:], start=1):
        top, room = area.top + i * pitch, gutter - 2 * INSET + 1
        text = shorten_label(label, room, bold=i == 1)
        figure.layer.text(text, area.left + INSET, top + pitch / 2, room, bold=i == 1)
        rule = theme.RULE if i == len(heads) - 1 else theme.GRID
        figure.layer.box(area.left, top + pitch - 1, area.width, 1, rule)
    columns = area.inset(left=gutter).grid(len(shown), 1, gap=2)
    for neighbour, column in zip(shown, columns, strict=True):
        _column(figure, neighbour, column, pitch)


def _votes(figure: Figure, every: list[Neighbour], area: Area) -> None:
    """Every neighbour's outcome. Filled against hollow, so that colour is not the only sign."""
    layer, say, y = figure.layer, figure.frame.say, area.top + 10
    x = area.right
    for outcome, word in enumerate(("neighbours_negative", "neighbours_positive")):
        text = shorten(say(word), area.width / 4)
        x -= layer.text(text, x, y, area.width / 4, align="right", fill=theme.MUTED) + 11
        _vote(figure, outcome, x, y, 6)
        x -= 20
    left = area.left + 8
    left += layer.text(say("neighbours_all"), area.left, y, area.width / 4, fill=theme.MUTED)
    step = min(17, (x - left) / len(every))
    for i, neighbour in enumerate(every):
        _vote(figure, neighbour.outcome, left + (i + 0.5) * step, y, min(6, 0.45 * step))


def _vote(figure: Figure, outcome: int, x: float, y: float, radius: float) -> None:
    marks.dots(
        figure.layer, [(x, y)], figure.colours.ink("raises" if outcome else "lowers"), radius
    )
    if not outcome:
        marks.dots(figure.layer, [(x, y)], theme.WHITE, 0.65 * radius)


def _column(figure: Figure, neighbour: Neighbour, area: Area, pitch: int) -> None:
    layer, frame, left = figure.layer, figure.frame, round(area.left)

    def write(line: int, text: str, ground: str = "", indent: int = 0, **style: Any) -> None:
        top, room = area.top + line * pitch, area.width - INSET - indent
        if ground:
            layer.box(left, top, round(area.width), pitch - 1, ground)
        text = shorten(text, room, bold=style.get("bold", False))
        layer.text(text, left + 4 + indent, top + pitch / 2, room, **style)

    colours, positive = figure.colours, neighbour.outcome
    write(0, frame.say("neighbours_name", number=str(neighbour.number)), bold=True)
    word = frame.say("neighbours_yes" if positive else "neighbours_no")
    tint = colours.tint("raises" if positive else "lowers")
    write(1, word, tint, 18, bold=True, fill=colours.ink("raises" if positive else "lowers"))
    _vote(figure, positive, left + 11, area.top + 1.5 * pitch - 0.5, 6)
    write(2, _distance(figure, neighbour))
    for line, finding in enumerate(frame.tabled(figure.case), start=3):
        row = neighbour.findings[finding.feature]
        differs = _differs(row)
        write(line, row["text"], theme.BAND * differs, fill=theme.INK if differs else theme.MUTED)


def _describe(figure: Figure) -> Iterator[str]:
    frame = figure.frame
    for neighbour in _neighbours(figure)[: figure.options.shown]:
        texts = []
        for finding in frame.tabled(figure.case):
            row = neighbour.findings[finding.feature]
            text = frame.say("finding", label=finding.label, value=row["text"])
            texts.append(frame.say("neighbours_differs", finding=text) if _differs(row) else text)
        yield "- " + frame.say(
            "neighbours_spoken",
            number=str(neighbour.number),
            outcome=frame.say(
                "neighbours_positive" if neighbour.outcome else "neighbours_negative"
            ),
            distance=_distance(figure, neighbour),
            findings="; ".join(texts),
        )


def _differs(row: dict[str, Any]) -> bool:
    return row["difference"] is not None and abs(row["difference"]) >= CLEAR


NEIGHBOURS = figure_display(
    "neighbours",
    "The most similar patients and their outcomes, for a k-nearest-neighbours model.",
    NeighboursOptions,
    lambda options: Request.of("neighbours", detailed=options.shown),
    _paint,
    _describe,
    "The nearest patients may still be far away, and every finding counts towards the distance, "
    "relevant or not. It does not say which findings mattered, or in which direction.",
    lead=_lead,
    caveat="neighbours_caveat",
    heading="neighbours_heading",
    reveals=True,
)
