"""A chart that is mostly placed boxes and text, some of which react to the reader.

Vega takes far longer over a placed box than writing it does. So it is given an outline, which has
the data marks and a slot between each two, and the slots are filled here.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple
from xml.etree.ElementTree import Element

import altair as alt

from explainlab.charts.placed import Box, Shape, Text, box_elements, shape_elements, text_elements
from explainlab.charts.svg import NOT_XML, number

if TYPE_CHECKING:
    from explainlab.charts.stacks import Stack

SLOT = "placed-slot"
"""The fill by which a slot is found in the drawn outline."""
RULES = ("when", "sets", "shifts", "slider", "scrolls", "prints")

Shift = tuple[str, str, float]


class Slider(NamedTuple):
    """Gives a state the values "1" to `last`, from the pixel `left` to the pixel `right`."""

    name: str
    last: int
    left: float
    right: float

    def travel(self, state: Mapping[str, str]) -> float:
        return (int(state[self.name]) - 1) * (self.right - self.left) / max(self.last - 1, 1)


@dataclass(frozen=True)
class Part:
    """A layer as it is drawn. `webapp/static/stimulus.js` reads what `group` writes."""

    boxes: Sequence[Box]
    shapes: Sequence[Shape]
    has_marks: bool
    texts: Sequence[Text]
    when: Mapping[str, str]
    sets: Mapping[str, str]
    label: str
    shifts: Sequence[Shift]
    slider: Slider | None = None
    scrolls: str = ""
    prints: str = ""
    stacks: Sequence["Stack"] = ()

    def shown(self, state: Mapping[str, str]) -> bool:
        return all(state[name] == value for name, value in self.when.items())

    def offset(self, state: Mapping[str, str]) -> float:
        return sum(pixels for name, value, pixels in self.shifts if state[name] == value)

    def elements(self, marks: list[Element], state: Mapping[str, str]) -> list[Element]:
        shapes, texts = list(shape_elements(self.shapes)), list(text_elements(self.texts))
        if self.slider:
            knob = Element("g", transform=f"translate({number(self.slider.travel(state))},0)")
            knob.set("data-knob", "")
            knob.extend(shapes)
            shapes = [knob]
        for text in texts if self.prints else ():
            text.set("data-text", text.text or "")
            text.text = text.attrib["data-text"].replace("{}", state[self.prints])
        images = [stack.element(state, self.shown(state)) for stack in self.stacks]
        return self.group([*box_elements(self.boxes), *images, *shapes, *marks, *texts], state)

    def group(self, children: list[Element], state: Mapping[str, str]) -> list[Element]:
        rules = {name: getattr(self, name) for name in RULES}
        group = Element("g", {f"data-{name}": _json(rule) for name, rule in rules.items() if rule})
        if not group.attrib:
            return children
        if self.sets or self.slider:
            group.set("data-label", NOT_XML.sub(" ", self.label))
        if not self.shown(state):
            group.set("display", "none")
        if offset := self.offset(state):
            group.set("transform", f"translate(0,{number(offset)})")
        group.extend(children)
        return [group]


@dataclass(frozen=True)
class Scene:
    outline: str
    """Vega-Lite as JSON, without its rows: the data marks of each part, between slots."""
    rows: dict[str, Any]
    parts: Sequence[Part]
    state: Mapping[str, str]

    def attach(self, chart: alt.LayerChart) -> None:
        """Say that `chart` shows this scene. Altair's copies, which may differ, do not."""
        object.__setattr__(chart, "_scene", (self, _contents(chart)))

    @staticmethod
    def of(chart: alt.TopLevelMixin) -> "Scene | None":
        """The chart's scene, unless the chart has been changed since."""
        scene, before = vars(chart).get("_scene", (None, []))
        if scene is None or len(now := _contents(chart)) != len(before):
            return None
        return scene if all(a is b for a, b in zip(before, now, strict=True)) else None

    def fill(self, root: Element) -> None:
        """Turn the drawn outline into the whole picture."""
        holder = next(g for g in root.iter("g") if any(child.get("fill") == SLOT for child in g))
        before, *between, after = _runs(holder)
        marks = iter(between)
        for part in self.parts:
            before += part.elements(next(marks) if part.has_marks else [], self.state)
        holder[:] = before + after
        if stacks := [stack for part in self.parts for stack in part.stacks]:
            from explainlab.charts.stacks import store

            root.append(store(stacks))
        if self.state:
            root.set("data-state", _json(self.state))


def slot() -> alt.Chart:
    chart: alt.Chart = alt.Chart(alt.sequence(0, 1)).mark_rect(
        aria=False, x=0, y=0, x2=1, y2=1, fill=SLOT
    )
    return chart


def _runs(holder: Element) -> Iterator[list[Element]]:
    run: list[Element] = []
    for child in holder:
        if child.get("fill") == SLOT:
            yield run
            run = []
        else:
            run.append(child)
    yield run


def _contents(chart: Any) -> list[object]:
    return [*chart._kwds.values(), *chart.layer, *chart.datasets.values()]


def _json(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))
