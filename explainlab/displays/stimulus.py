"""What a participant sees of one case in one display."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import altair as alt

from explainlab.charts.render import to_svg
from explainlab.displays.frame import Frame
from explainlab.displays.registry import get_display
from explainlab.explain.result import Explanation


@dataclass(frozen=True)
class Stimulus:
    svg: str
    text: str
    """The text alternative, one statement a line. The SVG also holds it, as its description."""


def render(
    name: str, explanation: Explanation, frame: Frame, options: Mapping[str, Any] | None = None
) -> Stimulus:
    display = get_display(name)
    parsed = display.parse_options(options)
    explanation = display.prepare(explanation, parsed)
    text = display.describe(explanation, frame, parsed)
    drawn = display.draw(explanation, frame, parsed)
    return Stimulus(to_svg(drawn, frame.say("title"), text), text)


def chart(
    name: str, explanation: Explanation, frame: Frame, options: Mapping[str, Any] | None = None
) -> alt.TopLevelMixin:
    """The Altair chart, for a notebook or for `charts.render.to_bytes`."""
    display = get_display(name)
    parsed = display.parse_options(options)
    return display.draw(display.prepare(explanation, parsed), frame, parsed)
