"""What would have to change for the model to predict the opposite."""

from collections.abc import Iterator
from typing import Any

from pydantic import Field

from explainlab.charts import theme
from explainlab.displays import marks
from explainlab.displays.figure import Figure, FigureOptions, figure_display
from explainlab.displays.frame import PAD, SMALL
from explainlab.displays.lettering import shorten, shorten_label
from explainlab.displays.plot import Area, Plot, Ruler
from explainlab.displays.rounding import risk_steps
from explainlab.displays.rows import Direction
from explainlab.explain.result import Request

MOST_ROWS = 9
HEADER, ROW, RISK = 24, 38, 96
COLUMNS = (0, 0.28, 0.47, 0.68, 1)
"""Where the label, the two values and the range begin, as shares of the width."""

Row = dict[str, Any]


class CounterfactualOptions(FigureOptions):
    features: tuple[str, ...] = Field(
        default=(),
        title="Findings that may change",
        description="In place of those that the codebook marks as modifiable.",
        json_schema_extra={"control": "features"},
    )


def _listed(figure: Figure) -> list[Row]:
    """In the codebook's order. Of too many, only those that change."""
    rows = figure.table.rows
    return rows if len(rows) <= MOST_ROWS else [row for row in rows if row["changed"]]


def _unlisted(figure: Figure) -> str:
    listed = len(_listed(figure))
    count = len(figure.table.rows) - listed
    word = "counterfactual_unlisted" if listed else "counterfactual_searched"
    numbers = {"count": str(count), "searched": str(figure.table.facts["searched"])}
    return figure.frame.say(word, **numbers) if count else ""


def _direction(figure: Figure) -> Direction:
    return "lowers" if figure.case.prediction else "raises"


def _lead(figure: Figure) -> str:
    facts, say = figure.table.facts, figure.frame.say
    if not facts["flipped"]:
        return say("counterfactual_none" if facts["exact"] else "counterfactual_none_found")
    verdict = "counterfactual_negative" if figure.case.prediction else "counterfactual_positive"
    claim = "counterfactual_smallest" if facts["exact"] else "counterfactual_found"
    return f"{say(verdict)} {say(claim)}"


def _risks(figure: Figure) -> str:
    case, frame, facts = figure.case, figure.frame, figure.table.facts
    reached = "counterfactual_lowest" if case.prediction else "counterfactual_highest"
    after = case.model_copy(update={"probability": facts["risk"]})
    now, then = (frame.percent(risk_steps(each)) for each in (case, after))
    return frame.say("counterfactual_risk" if facts["flipped"] else reached, now=now, then=then)


def _paint(figure: Figure) -> None:
    area = figure.area.inset(top=4, bottom=RISK * figure.options.prediction)
    rows, note = _listed(figure), _unlisted(figure)
    pitch = min(ROW, (area.height - HEADER) // (len(rows) + bool(note)))
    if rows:
        _header(figure, area._replace(bottom=area.top + HEADER))
    top = area.top + HEADER * bool(rows)
    for row in rows:
        _finding(figure, row, area._replace(top=top, bottom=top + pitch))
        top += pitch
    if note:
        figure.layer.text(note, area.left + 8, top + pitch / 2, area.width - 8, fill=theme.MUTED)
    if figure.options.prediction:
        _risk_scale(figure, figure.area._replace(top=area.bottom + PAD))


def _cells(area: Area) -> list[Area]:
    edges = [round(area.left + share * area.width) for share in COLUMNS]
    return [area._replace(left=edges[i] + 8, right=edges[i + 1]) for i in range(len(edges) - 1)]


def _header(figure: Figure, area: Area) -> None:
    first = "modifiable" if figure.table.facts["modifiable"] else "any"
    figure.layer.box(area.left, area.top, area.width, area.height, theme.BAND)
    for word, cell in zip((first, "now", "then", "range"), _cells(area), strict=True):
        text = figure.frame.say(f"counterfactual_{word}")
        figure.layer.text(text, cell.left, area.top + area.height / 2, cell.width, bold=True)


def _finding(figure: Figure, row: Row, area: Area) -> None:
    layer, size, changed = figure.layer, figure.frame.font_size, row["changed"]
    label, now, then, span = _cells(area)
    y, ink = area.top + area.height / 2, theme.INK if changed else theme.MUTED
    colour = figure.colours.ink(_direction(figure)) if changed else theme.MUTED
    if changed:
        tint = figure.colours.tint(_direction(figure))
        layer.box(area.left, area.top, area.width, area.height, tint)
    layer.box(area.left, area.bottom - 1, area.width, 1, theme.GRID)
    new = f"→ {row['new_text']}" if changed else figure.frame.say("counterfactual_same")
    for text, cell, bold, fill in (
        (shorten_label(row["label"], label.width, size, changed), label, changed, ink),
        (shorten(row["text"], now.width, size), now, False, ink),
        (shorten(new, then.width, size, changed), then, changed, colour),
    ):
        layer.text(text, cell.left, y, cell.width, size=size, bold=bold, fill=fill)
    if row["low"] is not None and row["high"] > row["low"]:
        _track(figure, row, span.inset(right=8), colour)


def _track(figure: Figure, row: Row, area: Area, colour: str) -> None:
    """The patient's value, and its change, between the ends of the plausible range."""
    layer, y, room = figure.layer, area.top + area.height / 2, 46
    low, high = (shorten(_end(figure, row[end]), room) for end in ("low", "high"))
    layer.text(low, area.left + room - 6, y, room, align="right", fill=theme.MUTED)
    layer.text(high, area.right - room + 6, y, room, fill=theme.MUTED)
    inner = area.inset(left=room + 4, right=room + 4)
    plot = Plot(layer, inner, Ruler(row["low"], row["high"], {}), Ruler(0, 1, {}))
    layer.box(
        inner.left, round(y) - 1, inner.width, 2, theme.RULE if row["changed"] else theme.GRID
    )
    start, end = plot.x(row["value"]), plot.x(row["new_value"])
    # A value beyond the range has no place on it.
    if row["low"] <= row["value"] <= row["high"]:
        _move(figure, start, end, y, colour if row["changed"] else "")
    elif row["changed"]:
        marks.dots(layer, [(end, y)], colour, 5)


def _end(figure: Figure, value: float) -> str:
    spec = ".0f" if abs(value) >= 100 else ".3g"
    return figure.frame.signed(value, spec).removeprefix("+")


def _move(figure: Figure, start: float, end: float, y: float, colour: str) -> None:
    """The patient, and in `colour` the way to the changed patient."""
    if colour:
        marks.line(figure.layer, [(start, y), (end, y)], colour, 4)
    marks.marker(figure.layer, start, y, 5)
    if colour:
        marks.dots(figure.layer, [(end, y)], colour, 5)


def _risk_scale(figure: Figure, area: Area) -> None:
    layer, frame, facts = figure.layer, figure.frame, figure.table.facts
    layer.text(_risks(figure), area.left, area.top + 8, area.width, size=frame.font_size, bold=True)
    bar = Area(area.left + 8, area.top + 22, area.right - 8, area.top + 64)
    plot, half = Plot(layer, bar, Ruler.risk(frame), Ruler(0, 1, {})), bar.width / 2
    sides: tuple[tuple[Direction, str], ...] = (("lowers", "below"), ("raises", "above"))
    for i, (direction, word) in enumerate(sides):
        plot.cell(i / 2, (i + 1) / 2, 0, 1, figure.colours.tint(direction))
        text = shorten(frame.say(f"counterfactual_{word}"), half - PAD, SMALL)
        x, fill = bar.left + (i + 0.5) * half, figure.colours.ink(direction)
        layer.text(text, x, bar.top + 12, half, align="center", fill=fill)
    plot.rule(x=0.5)
    for value, text in plot.across.ticks.items():
        x = min(plot.x(value), area.right - 16)
        layer.text(text, x, bar.bottom + 12, half, align="center", fill=theme.MUTED)
    colour = figure.colours.ink(_direction(figure)) if facts["flipped"] else theme.RULE
    moved = facts["risk"] != figure.case.probability
    start, end = plot.x(figure.case.probability), plot.x(facts["risk"])
    _move(figure, start, end, bar.bottom - 11, colour if moved else "")


def _describe(figure: Figure) -> Iterator[str]:
    say = figure.frame.say
    for row in sorted(_listed(figure), key=lambda row: not row["changed"]):
        if row["changed"]:
            values = {"now": row["text"], "then": row["new_text"]}
            yield "- " + say("counterfactual_spoken", label=row["label"], **values)
        else:
            finding = say("finding", label=row["label"], value=row["text"])
            yield "- " + say("counterfactual_spoken_same", finding=finding)
    yield _unlisted(figure)
    if figure.options.prediction:
        yield _risks(figure) + "."


COUNTERFACTUAL = figure_display(
    "counterfactual",
    "The smallest change to modifiable findings that flips the prediction.",
    CounterfactualOptions,
    lambda options: Request.of("counterfactual", features=options.features),
    _paint,
    _describe,
    "It reads as advice on treatment, but only probes the model: the changed patient may be "
    "impossible, and the change may run against medical sense. Quite different changes may do "
    "nearly as well.",
    lead=_lead,
    caveat="counterfactual_caveat",
    heading="counterfactual_heading",
    reveals=True,
)
