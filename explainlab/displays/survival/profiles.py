"""A small plot for each finding, with a curve over time for each of a few values."""

import math
from collections.abc import Iterator

from explainlab.charts import theme
from explainlab.displays import marks
from explainlab.displays.cohort.parts import shade_colour
from explainlab.displays.figure import Figure
from explainlab.displays.frame import SMALL
from explainlab.displays.lettering import finding_name
from explainlab.displays.plot import GAP, Ruler
from explainlab.displays.profiles.panes import TITLE, put_legend
from explainlab.displays.survival.timeline import Curve, Timeline, names_width


def pdp_lead(figure: Figure) -> str:
    count = str(figure.table.facts["patients"])
    return figure.frame.say("time_pdp_lead", output=Timeline(figure).output, count=count)


def own_lead(figure: Figure) -> str:
    return figure.frame.say("ceteris_paribus_lead", output=Timeline(figure).output)


def paint(figure: Figure) -> None:
    timeline, frame, layer, panes = Timeline(figure), figure.frame, figure.layer, _panes(figure)
    own = timeline.shown(figure.table.facts.get("risk", ()))
    keys = [marks.Key(frame.say("value"))] * bool(own) + [timeline.horizon_key]
    rows = math.ceil(len(panes) / 2)
    columns = math.ceil(len(panes) / rows)
    places = put_legend(figure, keys).grid(columns, rows, gap=14, row_gap=4)
    room = min(max(map(names_width, panes.values())), 0.4 * places[0].width)
    for index, ((feature, curves), area) in enumerate(zip(panes.items(), places, strict=False)):
        layer.box(area.left, area.top, area.width, TITLE, theme.BAND)
        title = finding_name(figure.findings[feature], frame, area.width - 2 * GAP, SMALL)
        layer.text(title, area.left + GAP, area.top + TITLE / 2, area.width)
        lowest = index + columns >= len(panes)
        plot = timeline.open(area.inset(0, TITLE + 3, room), Ruler.risk(frame), named=lowest)
        timeline.mark_horizon(plot)
        timeline.draw(plot, curves, area.right)
        if own:
            plot.marker(timeline.along[timeline.horizon], own[timeline.horizon])


def describe(figure: Figure) -> Iterator[str]:
    timeline = Timeline(figure)
    for feature, curves in _panes(figure).items():
        yield figure.frame.finding(figure.findings[feature]) + "."
        for curve in curves:
            yield timeline.told(curve.name, curve.values, timeline.percent)


def _panes(figure: Figure) -> dict[str, list[Curve]]:
    timeline, table, panes = Timeline(figure), figure.table, {}
    for feature in table.facts["features"]:
        rows = [row for row in table.rows if row["feature"] == feature]
        texts, risks = {r["value"]: r["text"] for r in rows}, timeline.series(rows, "value", "risk")
        last, finding = max(len(risks) - 1, 1), figure.findings[feature]
        curves = {
            value: Curve(texts[value], timeline.shown(risk), shade_colour(place / last), width=1.75)
            for place, (value, risk) in enumerate(risks.items())
        }
        if "risk" in table.facts:
            curves.pop(finding.value, None)
            own = timeline.shown(table.facts["risk"])
            curves = {
                finding.value: Curve(finding.text, own, theme.INK, "", 2.75, bold=True)
            } | curves
        panes[feature] = list(curves.values())
    return panes
