"""The terms of a logistic or MARS model as odds ratios, and their sum for one patient."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from pydantic import Field

from explainlab.charts import theme
from explainlab.charts.placed import text_width
from explainlab.displays.figure import Figure, FigureOptions, figure_display
from explainlab.displays.frame import SMALL, Frame
from explainlab.displays.insides.notes import with_assumed
from explainlab.displays.lettering import shorten, shorten_label, wrap
from explainlab.displays.plot import LINE, Area, Ruler
from explainlab.displays.rounding import largest_remainder
from explainlab.explain.result import Request

MAX_TERMS, MAX_PITCH, TEXT = 18, 38, 16
EXTREME = math.log(100)
"""Where the axis ends, so that one runaway term cannot shrink all others."""
MAX_PRODUCTS = 8
NUMBER, BARS = 84, 220
"""The widths of a column of numbers, and of the bars."""


class CoefficientsOptions(FigureOptions):
    top: int = Field(
        default=MAX_TERMS,
        ge=1,
        le=MAX_TERMS,
        title="Terms shown",
        description="Show at most this many of the largest, and the sum of all others.",
    )


class Line(NamedTuple):
    factors: list[tuple[str, str]]
    """Each with its label, and what one step of it is."""
    effect: float | None
    hundredths: int
    """Of the patient's log-odds."""

    @property
    def name(self) -> str:
        return " × ".join(f"{label} {step}".strip() for label, step in self.factors)


def _lines(figure: Figure) -> list[Line]:
    """The terms, then all others and the intercept if the patient's sum is shown."""
    table, say = figure.table, figure.frame.say
    # A product takes two lines of text.
    paired = any(len(factors) > 1 for factors in table.facts["factors"])
    top = min(figure.options.top, MAX_PRODUCTS if paired else MAX_TERMS)
    shown, rest = table.rows[:top], table.rows[top:]
    parts: list[tuple[list[tuple[str, str]], float | None, float]] = [
        ([_factor(each, figure.frame) for each in factors], row["effect"], row["patient"])
        for row, factors in zip(shown, table.facts["factors"], strict=False)
    ]
    if rest:
        others = say("coefficients_others", count=str(len(rest)))
        parts.append(([("", others)], None, sum(row["patient"] for row in rest)))
    if figure.options.prediction:
        parts.append(([("", say("coefficients_intercept"))], None, table.facts["intercept"]))
    exact = [100 * part[2] for part in parts]
    rounded = largest_remainder(exact, round(sum(exact)))
    return [Line(part[0], part[1], each) for part, each in zip(parts, rounded, strict=True)]


def _factor(words: dict[str, str], frame: Frame) -> tuple[str, str]:
    if words["form"] == "level":
        versus = frame.say("coefficients_versus", level=words["reference"])
        return frame.say("finding", label=words["label"], value=words["at"]), versus
    unit = words["unit"] or frame.say(f"coefficients_unit{'s' * (words['step'] != '1')}")
    step = f"{words['step']} {unit}"
    return words["label"], frame.say(f"coefficients_{words['form']}", step=step, at=words["at"])


def _ratio(effect: float, frame: Frame) -> str:
    if abs(effect) > EXTREME:
        return "> 100" if effect > 0 else "< " + _ratio(math.log(0.0101), frame)
    ratio = math.exp(effect)
    return frame.signed(ratio, ".2f" if ratio < 10 else ".1f").removeprefix("+")


def _ruler(figure: Figure) -> Ruler:
    """Log-odds, with round odds ratios for ticks."""
    low, high = figure.table.facts["range"]
    low, high = max(low, -EXTREME), min(high, EXTREME)
    base = next(b for b in (1.25, 2, 4, 10) if high - low <= 4.5 * math.log(b))
    unit = math.log(base)
    low, high = min(low, -1.05 * unit), max(high, 1.05 * unit)
    ticks = {
        power * unit: figure.frame.signed(round(base**power, 2), "g").removeprefix("+")
        for power in range(math.ceil(low / unit - 1e-9), math.floor(high / unit + 1e-9) + 1)
    }
    return Ruler(low, high, ticks)


def _paint(figure: Figure) -> None:
    layer, frame, area, lines = figure.layer, figure.frame, figure.area, _lines(figure)
    ratios = area.right - NUMBER * figure.options.prediction
    bars = Area(ratios - NUMBER - BARS, area.top + LINE + 2, ratios - NUMBER, area.bottom + 2)
    pitch = min(bars.height / max(len(lines), 1), MAX_PITCH)
    ruler = _ruler(figure)

    def x(effect: float) -> float:
        return bars.left + ruler.share(effect) * bars.width

    def number(text: str, right: float, y: float, fill: str, bold: bool = False) -> None:
        text = shorten(text, NUMBER - 4, bold=bold)
        layer.text(text, right - 4, y, NUMBER, bold=bold, align="right", fill=fill)

    for index in range(0, len(lines), 2):
        layer.box(area.left, bars.top + index * pitch, area.width, pitch, theme.PANEL)
    for effect, text in ruler.ticks.items():
        fill = theme.GRID if effect else theme.RULE
        layer.box(x(effect) - 0.5, bars.top, 1, pitch * len(lines), fill)
        layer.text(text, x(effect), area.top + 8, NUMBER, align="center", fill=theme.MUTED)
    number(frame.say("coefficients_ratio"), ratios, area.top + 8, theme.INK)
    if figure.options.prediction:
        number(frame.say("value"), area.right, area.top + 8, theme.INK)
    for index, line in enumerate(lines):
        y = bars.top + (index + 0.5) * pitch
        _name(figure, line, y, bars.left - area.left - 14, pitch)
        if line.effect is not None:
            ink, thickness = _ink(figure, line.effect), min(pitch - 6, 18)
            start, end = sorted((x(0), x(line.effect)))
            layer.box(start, y - thickness / 2, end - start, thickness, ink)
            number(_ratio(line.effect, frame), ratios, y, ink, bold=True)
        if figure.options.prediction:
            text = frame.signed(line.hundredths / 100, ".2f")
            number(text, area.right, y, _ink(figure, line.hundredths))


def _ink(figure: Figure, value: float) -> str:
    return figure.colours.ink("raises" if value > 0 else "lowers" if value else "neutral")


def _name(figure: Figure, line: Line, y: float, room: float, pitch: float) -> None:
    """A line for each of two factors. The step is never cut for the label's sake."""
    layer, left = figure.layer, figure.area.left + 4
    count = 2 if pitch >= 2 * TEXT else 1
    if len(line.factors) > count:
        texts = [("", text) for text in wrap(line.name, [room] * count)]
    else:
        texts = [("× " * bool(i) + label, step) for i, (label, step) in enumerate(line.factors)]
    for index, (label, step) in enumerate(texts):
        middle, step = y + TEXT * (index - (len(texts) - 1) / 2), shorten(step, room)
        x = left
        if label:
            label = shorten_label(label, max(room - text_width(step, SMALL) - 5, 0.55 * room))
            x += layer.text(label, left, middle, room) + 5
        if step:
            layer.text(shorten(step, left + room - x + 1), x, middle, room + 1, fill=theme.MUTED)


def _lead(figure: Figure) -> str:
    frame = figure.frame
    if not figure.table.rows:
        return frame.say("coefficients_none")
    if not figure.options.prediction:
        return frame.say("coefficients_lead")
    total = frame.signed(sum(line.hundredths for line in _lines(figure)) / 100, ".2f")
    return frame.say("coefficients_lead_sum", total=total)


def _caveat(figure: Figure) -> str:
    say, unused = figure.frame.say, figure.table.facts["unused"]
    dropped = f" {say('coefficients_unused', count=str(unused))}" if unused else ""
    return with_assumed(figure, say("coefficients_caveat") + dropped)


def _describe(figure: Figure) -> Iterator[str]:
    frame = figure.frame
    for line in _lines(figure):
        parts = [line.name]
        if line.effect is not None:
            parts.append(frame.say("coefficients_spoken", ratio=_ratio(line.effect, frame)))
        if figure.options.prediction:
            number = frame.signed(line.hundredths / 100, ".2f")
            parts.append(frame.say("coefficients_spoken_patient", number=number))
        yield "- " + "; ".join(parts)


DISPLAY = figure_display(
    "coefficients",
    "The terms of a logistic or MARS model as odds ratios, and their sum for the patient.",
    CoefficientsOptions,
    lambda _: Request.of("coefficients"),
    _paint,
    _describe,
    "An odds ratio holds all other findings fixed, so correlated findings can share an effect or "
    "swap its sign. Regularisation shrinks terms, and can drop one that matters clinically.",
    lead=_lead,
    caveat=_caveat,
    heading="coefficients_heading",
)
