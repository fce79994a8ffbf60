"""The viewer's buttons and its slider."""

from collections.abc import Iterator, Mapping

from explainlab.charts import theme
from explainlab.charts.placed import text_width
from explainlab.charts.scene import Slider
from explainlab.displays import marks
from explainlab.displays.canvas import Layer
from explainlab.displays.frame import SMALL, Frame
from explainlab.displays.imaging.planes import ENDS, View
from explainlab.displays.lettering import shorten
from explainlab.displays.plot import Area

PADDING, TICK = 9, 18


def width_of(text: str) -> float:
    return round(text_width(text, SMALL, bold=True)) + 2 * PADDING


def button(text: str, area: Area, sets: Mapping[str, str], **when: str) -> Layer:
    layer = Layer("button", when=when, sets=sets, label=text)
    _face(layer, text, area, theme.WHITE, theme.INK)
    return layer


def choice(name: str, texts: Mapping[str, str], area: Area) -> Iterator[Layer]:
    """A button for each value of a state. The chosen one is dark."""
    widths = [width_of(text) for text in texts.values()]
    x, squeeze = area.left, area.width / sum(widths)
    for (value, text), width in zip(texts.items(), widths, strict=True):
        place = area._replace(left=round(x), right=round(x := x + width * squeeze) + 1)
        yield button(text, place, {name: value})
        chosen = Layer("chosen", when={name: value})
        _face(chosen, text, place, theme.INK, theme.WHITE)
        yield chosen


def toggle(frame: Frame, name: str, text: str, area: Area) -> Iterator[Layer]:
    """A tick box for a state that is "shown" or "hidden"."""
    x, y = area.left + PADDING, area.top + area.height / 2
    for now, then, word in (("shown", "hidden", "scan_hide"), ("hidden", "shown", "scan_show")):
        layer = Layer(name, when={name: now}, sets={name: then}, label=frame.say(word, name=text))
        _face(layer, text, area, theme.WHITE, theme.INK, TICK)
        layer.box(x, y - 7, 14, 14, theme.INK)
        if now == "shown":
            marks.line(layer, [(x + 3, y), (x + 6, y + 3), (x + 11, y - 3)], theme.WHITE)
        else:
            layer.box(x + 1, y - 6, 12, 12, theme.WHITE)
        yield layer


def slider(frame: Frame, view: View, last: int, region: list[int], area: Area) -> Iterator[Layer]:
    """Between the letters of its two ends. A band marks the slices of `region`."""
    when, y = {"view": view.name}, area.top + area.height / 2
    rule = Slider(view.name, last, area.left + 26, area.right - 26)
    label = frame.say("scan_slider", view=frame.say(f"scan_{view.name}"))
    layer = Layer("slider", when=when, slider=rule, label=label)
    layer.box(area.left, area.top, area.width, area.height, theme.WHITE)
    layer.box(rule.left, y - 2, rule.right - rule.left, 4, theme.RULE)
    first, final = (rule.left + rule.travel({view.name: str(n)}) for n in (region[0], region[-1]))
    layer.box(first - 1, y - 5, final - first + 2, 10, theme.MUTED)
    marks.dots(layer, [(rule.left, y)], theme.WHITE, 11)
    marks.dots(layer, [(rule.left, y)], theme.INK, 9)
    for end, x in zip(ENDS[view.through], (area.left + 7, area.right - 7), strict=True):
        layer.text(frame.say(f"scan_{end}"), x, y, 30, bold=True, align="center")
    yield layer


def _face(layer: Layer, text: str, area: Area, fill: str, ink: str, indent: float = 0) -> None:
    layer.box(area.left, area.top, area.width, area.height, theme.RULE)
    layer.box(area.left + 1, area.top + 1, area.width - 2, area.height - 2, fill)
    room, x = area.width - indent - 4, area.left + (area.width + indent) / 2
    y = area.top + area.height / 2
    layer.text(shorten(text, room, bold=True), x, y, room, bold=True, align="center", fill=ink)
