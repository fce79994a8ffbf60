"""A neural network's diagram: a line for each weight, as thick as the weight is large."""

from collections.abc import Iterator
from typing import Any

from pydantic import Field

from explainlab.charts import theme
from explainlab.charts.placed import text_width
from explainlab.displays import marks
from explainlab.displays.figure import Figure, FigureOptions, figure_display
from explainlab.displays.frame import SMALL
from explainlab.displays.lettering import shorten, shorten_label
from explainlab.displays.marks import Key, Point
from explainlab.displays.plot import LINE, Area
from explainlab.explain.result import Request

MAX_INPUTS, MAX_UNITS = 22, 12
MAX_LABEL, MAX_WIDTH, RADIUS = 290, 7, 12
SPOKEN = 3
"""Of the weights into each unit."""


class NetworkOptions(FigureOptions):
    top: int = Field(
        default=MAX_INPUTS,
        ge=1,
        le=MAX_INPUTS,
        title="Inputs shown",
        description="Show at most this many, those with the most weight.",
    )
    biases: bool = Field(default=True, title="Biases", description="Draw each unit's constant.")


def _names(figure: Figure) -> list[dict[int, str]]:
    """For each layer, its shown units."""
    say, facts = figure.frame.say, figure.table.facts
    inputs = [
        say("finding", label=each["label"], value=each["level"]) if each["level"] else each["label"]
        for each in facts["inputs"]
    ]
    names, before = [dict(zip(facts["units"][0], inputs, strict=True))], 0
    for units, size in zip(facts["units"][1:-1], facts["sizes"][1:], strict=False):
        names.append({unit: str(before + unit + 1) for unit in units})
        before += size
    return [*names, {0: say("network_output")}]


def _places(names: list[dict[int, str]], area: Area) -> list[dict[int | None, Point]]:
    """A layer's bias, under None, stands above the gap to the next."""
    gap, places = area.width / (len(names) - 1), []
    for depth, units in enumerate(names):
        x, span = area.left + depth * gap, area.inset(top=2 * RADIUS if depth else 0)
        pitch = min(span.height / len(units), 72 if depth else 32)
        first = span.top + (span.height - pitch * (len(units) - 1)) / 2
        layer: dict[int | None, Point] = {u: (x, first + i * pitch) for i, u in enumerate(units)}
        places.append(layer | {None: (x + 0.7 * gap, area.top + RADIUS + 2)})
    return places


def _weights(figure: Figure) -> list[dict[str, Any]]:
    """The smallest first, so that the large ones are drawn on top."""
    rows = [row for row in figure.table.rows if figure.options.biases or row["source"] is not None]
    return sorted(rows, key=lambda row: abs(row["weight"]))


def _paint(figure: Figure) -> None:
    layer, area, names, say = figure.layer, figure.area, _names(figure), figure.frame.say
    palette, largest = figure.colours.palette, figure.table.facts["largest"] or 1
    labels = min(max(text_width(name, SMALL, True) for name in names[0].values()), MAX_LABEL)
    output = shorten(names[-1][0], 100, bold=True)
    right = text_width(output, SMALL, bold=True) + RADIUS + 6
    body = area.inset(labels + 12, 0, right, LINE - 4)
    places = _places(names, body)
    for row in _weights(figure):
        ends = places[row["layer"]][row["source"]], places[row["layer"] + 1][row["target"]]
        size, colour = abs(row["weight"]) / largest, palette[row["weight"] < 0]
        if size:
            marks.line(layer, ends, colour, MAX_WIDTH * size, opacity=min(0.35 + 1.2 * size, 0.9))
    for (unit, name), each in zip(names[0].items(), figure.table.facts["inputs"], strict=True):
        (x, y), bold = places[0][unit], each["applies"]
        marks.dots(layer, [(x, y)], theme.INK, 4)
        name = shorten_label(name, labels, bold=bold)
        layer.text(name, x - 10, y, labels, bold=bold, align="right")
    for depth in range(1, len(names) - 1):
        for unit, name in names[depth].items():
            _unit(figure, places[depth][unit], name)
    for place in places[:-1] if figure.options.biases else ():
        _unit(figure, place[None], say("network_bias_mark"), theme.BAND)
    x, y = places[-1][0]
    marks.dots(layer, [(x, y)], theme.INK, RADIUS)
    layer.text(output, x + RADIUS + 6, y, 100, bold=True)
    keys = [
        Key(say("network_positive"), palette.raises),
        Key(say("network_negative"), palette.lowers),
    ]
    if figure.options.biases:
        keys.append(Key(say("network_bias_key"), theme.RULE, "dot"))
    marks.legend(layer, keys, body.left, area.bottom - 2, area.right - body.left)


def _unit(figure: Figure, place: Point, name: str, fill: str = theme.WHITE) -> None:
    (x, y), arc = place, f"a{RADIUS},{RADIUS} 0 1 0 "
    circle = f"M{x - RADIUS:.1f},{y:.1f}{arc}{2 * RADIUS},0{arc}{-2 * RADIUS},0Z"
    figure.layer.shape(circle, fill=fill, stroke=theme.INK)
    figure.layer.text(shorten(name, 2 * RADIUS), x, y, 2 * RADIUS, align="center")


def _lead(figure: Figure) -> str:
    say, facts = figure.frame.say, figure.table.facts
    parts, shown, sizes = [say("network_lead")], list(map(len, facts["units"])), facts["sizes"]
    for word, layers in (("inputs", slice(1)), ("units", slice(1, -1))):
        if (some := sum(shown[layers])) < (count := sum(sizes[layers])):
            parts.append(say(f"network_some_{word}", shown=str(some), count=str(count)))
    return " ".join(parts)


def _caveat(figure: Figure) -> str:
    say, bold = figure.frame.say, any(each["level"] for each in figure.table.facts["inputs"])
    return say("network_caveat") + f" {say('network_bold')}" * bold


def _describe(figure: Figure) -> Iterator[str]:
    frame, names, rows = figure.frame, _names(figure), _weights(figure)[::-1]
    for units in names[1:-1]:
        units.update({unit: frame.say("network_unit", number=name) for unit, name in units.items()})
    for depth, targets in enumerate(names[1:]):
        most = SPOKEN if depth < len(names) - 2 else None
        for target, name in targets.items():
            arriving = [row for row in rows if (row["layer"], row["target"]) == (depth, target)]
            weights = "; ".join(
                frame.say(
                    "spoken_bar",
                    finding=names[depth].get(row["source"], frame.say("network_bias")),
                    number=frame.signed(round(row["weight"], 2), ".2f"),
                )
                for row in arriving[:most]
            )
            yield "- " + frame.say("network_spoken", unit=name, weights=weights)


DISPLAY = figure_display(
    "network",
    "A neural network's diagram, with a line for each weight.",
    NetworkOptions,
    lambda options: Request.of("network", inputs=options.top, units=MAX_UNITS),
    _paint,
    _describe,
    "A line's sign is not a finding's effect on risk, which depends on every path to the output. "
    "Hidden units have no clinical meaning, and differ each time a network is trained.",
    lead=_lead,
    caveat=_caveat,
    heading="network_heading",
)
