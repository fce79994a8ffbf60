"""A decision tree as an outline or as a table of rules, with the patient's path marked."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from pydantic import Field

from explainlab.charts import theme
from explainlab.charts.placed import text_width
from explainlab.displays import marks
from explainlab.displays.figure import Figure, FigureOptions, figure_display
from explainlab.displays.frame import PAD, SMALL, Frame
from explainlab.displays.insides.notes import with_assumed
from explainlab.displays.insides.outline import Node, conditions, leaves_under, unfolded
from explainlab.displays.lettering import shorten, shorten_label
from explainlab.displays.panel import RIGHT
from explainlab.displays.plot import LINE, Area
from explainlab.displays.rounding import risk_steps
from explainlab.explain.result import Request

MAX_NODES = 19
TEXT, RULE_GAP, RULES_HEIGHT = 16, 6, 350
"""The heights of a line of a rule, of the room between two rules, and of all rules."""
MARKER = 26
INDENT, MAX_INDENT = 22, 200
COUNT, BAR, RISK = 70, 120, 56
"""The widths of the columns on the right."""


class RulesOptions(FigureOptions):
    view: Literal["tree", "table"] = Field(
        default="tree", title="View", description="The branching tree, or one rule for each leaf."
    )


class Line(NamedTuple):
    node: Node
    text: str
    note: str = ""
    wrapped: tuple[str, ...] = ()
    """A rule's text, in lines that fit."""


def _condition(node: Node, frame: Frame) -> str:
    if node["parent"] is None:
        return frame.say("rules_root")
    return frame.say(f"rules_{node['relation']}", label=node["label"], value=node["value"])


def _rule(nodes: list[Node], leaf: Node, frame: Frame) -> Line:
    """Lines break between conditions."""
    room = RIGHT - frame.left - 2 * PAD - RISK - BAR - 14 - COUNT - MARKER
    first, *others = (_condition(each, frame) for each in conditions(nodes, leaf))
    texts = [first]
    for text in (f"{frame.say('sentence_and')} {other}" for other in others):
        if text_width(joined := f"{texts[-1]} {text}", SMALL) <= room:
            texts[-1] = joined
        else:
            texts.append(text)
    most = (RULES_HEIGHT - RULE_GAP) // TEXT
    kept = texts if len(texts) <= most else ["…", *texts[1 - most :]]
    return Line(leaf, " ".join(texts), wrapped=tuple(shorten_label(text, room) for text in kept))


def _rules(nodes: list[Node], frame: Frame) -> list[Line]:
    """The patient's, and as many of the commonest as fit whole. The highest risk is first."""
    leaves = [node for node in nodes if node["leaf"]]
    lines, height = [], 0
    for leaf in sorted(leaves, key=lambda node: (not node["on_path"], -node["patients"])):
        line = _rule(nodes, leaf, frame)
        if (height := height + TEXT * len(line.wrapped) + RULE_GAP) > RULES_HEIGHT:
            break
        lines.append(line)
    return sorted(lines, key=lambda line: -line.node["risk"])


def _lines(figure: Figure) -> list[Line]:
    nodes, frame = figure.table.rows, figure.frame
    if figure.options.view == "table":
        return _rules(nodes, frame)
    shown, counts = unfolded(nodes, MAX_NODES), leaves_under(nodes)
    parents, lines = {node["parent"] for node in shown}, []
    for node in shown:
        folded = not node["leaf"] and node["node"] not in parents
        note = frame.say("rules_folded", count=str(counts[node["node"]])) if folded else ""
        # Of many findings, the patient's table lists only some.
        if node["on_path"] and frame.selection and node["feature"] not in (None, *frame.selection):
            note = frame.say("rules_own", value=figure.findings[node["feature"]].text)
        lines.append(Line(node, _condition(node, frame), note))
    return lines


def _risk(figure: Figure, node: Node) -> str:
    """Never a certain 0 or 100%, and the patient's as the banner has it."""
    if node["leaf"] and node["on_path"]:
        return figure.frame.percent(risk_steps(figure.case))
    return figure.frame.percent(min(max(round(1000 * node["risk"]), 1), 999))


def _rows(lines: list[Line], body: Area) -> dict[int, Area]:
    """By node. They share out the height that their text leaves."""
    heights = [TEXT * (len(line.wrapped) or 1) for line in lines]
    gap, top, rows = min((body.height - sum(heights)) / len(lines), TEXT), body.top, {}
    for line, height in zip(lines, heights, strict=True):
        rows[line.node["node"]] = body._replace(top=top, bottom=top + height + gap)
        top += height + gap
    return rows


def _paint(figure: Figure) -> None:
    layer, area, lines = figure.layer, figure.area, _lines(figure)
    body, table = area.inset(top=LINE + 2, bottom=-2), figure.options.view == "table"
    counts = area.right - RISK - BAR - 14
    for word, right, room in (("rules_patients", counts, COUNT), ("risk", area.right - 4, BAR)):
        title = shorten(figure.frame.say(word), room)
        layer.text(title, right, area.top + 8, room, align="right", fill=theme.MUTED)
    rows = _rows(lines, body._replace(right=counts - COUNT))
    for line in lines:
        node, row = line.node, rows[line.node["node"]]
        if node["on_path"]:
            fill = theme.BAND if node["leaf"] else theme.PANEL
            layer.box(area.left, row.top, area.width, row.height, fill)
        if table or row.top == body.top:
            layer.box(area.left, round(row.top), area.width, 1, theme.GRID)
        _numbers(figure, node, counts, row.top + row.height / 2)
    (_table if table else _tree)(figure, lines, rows)


def _numbers(figure: Figure, node: Node, right: float, y: float) -> None:
    """A group that is divided further has a paler bar."""
    layer, bold = figure.layer, node["on_path"]
    ink = figure.colours.ink("raises" if node["risk"] >= 0.5 else "lowers")
    count, fill = str(node["patients"]), theme.INK if bold else theme.MUTED
    layer.text(count, right, y, COUNT, bold=bold, align="right", fill=fill)
    layer.box(right + 14, y - 5, BAR, 10, theme.GRID)
    fill = ink if node["leaf"] else marks.mix(ink, theme.WHITE, 0.5)
    layer.box(right + 14, y - 5, BAR * node["risk"], 10, fill)
    risk, end = _risk(figure, node), figure.area.right - 4
    layer.text(risk, end, y, RISK, bold=bold, align="right", fill=ink)


def _table(figure: Figure, lines: list[Line], rows: dict[int, Area]) -> None:
    for node, _, _, texts in lines:
        row = rows[node["node"]].inset(left=MARKER)
        y = row.top + row.height / 2
        if node["on_path"]:
            marks.marker(figure.layer, row.left - 14, y)
        for index, text in enumerate(texts):
            figure.layer.text(text, row.left, y + TEXT * (index - (len(texts) - 1) / 2), row.width)


def _tree(figure: Figure, lines: list[Line], rows: dict[int, Area]) -> None:
    layer, depths = figure.layer, [line.node["depth"] for line in lines]
    # Of a path too long for the panel, the first steps are left out.
    ranks = {depth: rank for rank, depth in enumerate(sorted(set(depths)))}
    indent, root = min(INDENT, MAX_INDENT / len(ranks)), lines[0].node["node"]
    places = {
        key: (row.left + 12 + indent * ranks[depth], row.top + row.height / 2)
        for (key, row), depth in zip(rows.items(), depths, strict=True)
    }
    for node, *_ in sorted(lines[1:], key=lambda line: line.node["on_path"]):
        start, (x, y) = places.get(node["parent"], places[root]), places[node["node"]]
        colour, width = (theme.INK, 2.5) if node["on_path"] else (theme.RULE, 1)
        skips = node["parent"] not in places
        marks.line(layer, [start, (start[0], y)], colour, width, dashed=skips)
        marks.line(layer, [(start[0], y), (x, y)], colour, width)
    for node, text, note, _ in lines:
        (x, y), bold = places[node["node"]], node["on_path"]
        if bold and node["leaf"]:
            marks.marker(layer, x, y)
        else:
            marks.dots(layer, [(x, y)], theme.INK if bold else theme.RULE, 4 if bold else 3)
        room = rows[node["node"]].right - x - 12
        note = shorten(note, room / 2)
        text = shorten_label(text, room - text_width(note, SMALL) - 8, bold=bold)
        width = layer.text(text, x + 12, y, room, bold=bold)
        if note:
            layer.text(note, x + 20 + width, y, room, fill=theme.MUTED)


def _lead(figure: Figure) -> str:
    nodes, say = figure.table.rows, figure.frame.say
    if figure.options.view == "tree":
        steps = sum(node["on_path"] for node in nodes) - MAX_NODES
        return say("rules_lead") + (f" {say('rules_skipped', count=str(steps))}" * (steps > 0))
    count = sum(node["leaf"] for node in nodes)
    shown = len(_lines(figure))
    some = say("rules_some", shown=str(shown), count=str(count))
    return say("rules_lead_table") + (f" {some}" * (count > shown))


def _describe(figure: Figure) -> Iterator[str]:
    say, nested = figure.frame.say, figure.options.view == "tree"
    for node, text, note, _ in _lines(figure):
        numbers = say("rules_spoken", patients=str(node["patients"]), risk=_risk(figure, node))
        own = say("rules_spoken_own" if node["leaf"] else "rules_spoken_path") * node["on_path"]
        level = say("rules_spoken_level", depth=str(node["depth"])) * (nested and node["depth"] > 0)
        yield "- " + " ".join(filter(None, [level, text, note, numbers, own]))


DISPLAY = figure_display(
    "rules",
    "A decision tree, or its table of rules, with the patient's path.",
    RulesOptions,
    lambda _: Request.of("rules"),
    _paint,
    _describe,
    "A slightly different sample can grow a very different tree, and a threshold is no clinical "
    "cut-off. The risk in a leaf of few patients is uncertain.",
    lead=_lead,
    caveat=lambda figure: with_assumed(figure, figure.frame.say("rules_caveat")),
    heading="rules_heading",
    reveals=True,
)
