"""What the cohort's displays share: options, the axis of contributions, and shaded dots."""

from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import Field

from explainlab.charts import theme
from explainlab.displays import marks
from explainlab.displays.canvas import Layer
from explainlab.displays.figure import Figure
from explainlab.displays.frame import Frame
from explainlab.displays.marks import Point
from explainlab.displays.plot import Plot, Ruler
from explainlab.displays.rounding import AXIS_UNITS, DECIMALS, printed

SHADES = ("#1f9e7e", "#23849b", "#3b62a3", "#5a409c", "#701585")
"""From a low value to a high one. They darken evenly, and keep clear of raising and lowering."""
UNKNOWN = "#8c8c8c"
PASSES = 3
ARROWHEAD = ((6, -6), (12, 0), (6, 6))


def top_field(default: int, most: int, description: str) -> Any:
    return Field(default=default, ge=1, le=most, title="Findings shown", description=description)


def units(figure: Figure) -> int:
    return AXIS_UNITS[figure.case.scale]


def amount(figure: Figure, contribution: float) -> str:
    """A contribution as the tornado prints one."""
    steps = contribution * units(figure) * 10 ** DECIMALS[figure.case.scale]
    return figure.frame.number(round(steps))


def own_steps(figure: Figure) -> dict[str, int]:
    """The patient's contributions, rounded as in the tornado."""
    return dict(zip(figure.findings, printed(figure.case).contributions, strict=True))


def own_sentence(figure: Figure, feature: str, steps: Mapping[str, int]) -> str:
    number = figure.frame.number(steps[feature])
    return figure.frame.say("cohort_patient", value=figure.findings[feature].text, number=number)


def percent(frame: Frame, share: float) -> str:
    """In whole per cent, where only none is 0 and only all is 100."""
    whole = min(max(round(share * 100), share > 0), 100 - (share < 1))
    return frame.say("percent", number=f"{whole:d}")


def selection(frame: Frame, shown: int, count: int) -> str:
    if shown >= count:
        return ""
    return " " + frame.say("cohort_selection", shown=str(shown), count=str(count))


def contribution_ruler(figure: Figure, title: str = "") -> Ruler:
    """Round ends beyond the table's contributions, and so the same for every patient."""
    shares = [row["contribution"] * units(figure) for row in figure.table.rows]
    low, high = min(0, *shares), max(0, *shares)
    return Ruler.numbers(figure.frame, low, high, title, most=8, signed=True, widen=True).padded()


def mark_patient(plot: Plot, x: float, y: float) -> None:
    """One who lies beyond an axis stands at its end, with an arrowhead that points on."""
    across = (x > plot.across.high) - (x < plot.across.low)
    down = (y < plot.up.low) - (y > plot.up.high)
    at_x, at_y = plot.x(x) - 8 * across, plot.y(y) - 8 * down
    marks.marker(plot.layer, at_x, at_y)
    for dx, dy in filter(any, [(across, 0), (0, down)]):
        tip = [(at_x + dx * a + dy * b, at_y + dy * a + dx * b) for a, b in ARROWHEAD]
        marks.line(plot.layer, tip)


def shaded_dots(
    layer: Layer, points: Sequence[Point], shades: Sequence[float | None], radius: float
) -> None:
    """In several passes over the shades, so that none lies on top of all others."""
    passes: dict[tuple[int, str], list[Point]] = {}
    for index, (point, shade) in enumerate(zip(points, shades, strict=True)):
        passes.setdefault((index % PASSES, shade_colour(shade)), []).append(point)
    for (_, colour), own in sorted(passes.items()):
        marks.dots(layer, own, colour, radius)


def shade_colour(shade: float | None) -> str:
    return UNKNOWN if shade is None else SHADES[round(shade * (len(SHADES) - 1))]


def patient_key(frame: Frame) -> marks.Key:
    return marks.Key(frame.say("value"), theme.INK, "marker")
