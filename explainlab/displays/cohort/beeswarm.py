"""Every patient's contribution as a dot, in a row for each finding."""

from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import Any

from explainlab.charts import theme
from explainlab.charts.placed import text_width
from explainlab.displays import captions, marks
from explainlab.displays.cohort import parts
from explainlab.displays.figure import Figure, ScaledOptions, figure_display
from explainlab.displays.frame import SMALL
from explainlab.displays.lettering import shorten, shorten_label
from explainlab.displays.plot import Area, Plot, Ruler
from explainlab.explain.result import Request

RADIUS, BIN = 1.9, 3.5
TWO_LINES, MAX_ROW = 31, 70
"""From the first height, a row has room for the words of its shades."""


class BeeswarmOptions(ScaledOptions):
    top: int = parts.top_field(9, 16, "Those with the largest mean contribution.")


def needs(options: BeeswarmOptions) -> Request:
    return Request.of("beeswarm", options.scale, top=options.top)


def swarm(xs: Sequence[float], reach: float) -> list[float]:
    """Offsets that fan out the dots of each stretch, so that a row's height shows its density."""
    bins, seen = [round(x / BIN) for x in xs], Counter[int]()
    counts = Counter(bins)
    offsets = []
    for place in bins:
        # The square root keeps thin stretches visible beside a crowded one.
        half = min(reach * (counts[place] / max(counts.values())) ** 0.5, counts[place] * RADIUS)
        turn = seen[place]
        offsets.append(half * (-1) ** turn * ((turn + 1) // 2) / max(counts[place] // 2, 2))
        seen[place] += 1
    return offsets


def lead(figure: Figure) -> str:
    frame, facts = figure.frame, figure.table.facts
    text = frame.say("beeswarm_lead", patients=str(facts["patients"]))
    return text + parts.selection(frame, len(facts["shown"]), facts["features"])


def paint(figure: Figure) -> None:
    shown, area = figure.table.facts["shown"], figure.area.inset(top=22)
    area = area.inset(bottom=max(area.height - 40 - MAX_ROW * len(shown), 0))
    keyed = (area.height - 40) / len(shown) >= TWO_LINES
    gutter = min(max(_width(each, keyed) for each in shown) + 14, 0.42 * area.width)
    across = parts.contribution_ruler(figure, captions.axis_title(figure.frame))
    plot = Plot.open(figure.layer, area, across, Ruler.levels([""] * len(shown)), gutter)
    height, units = plot.area.height / len(shown), parts.units(figure)
    _keys(figure)
    _directions(figure, plot, area.bottom - 8)
    plot.rule(x=0)
    for index, (feature, rows) in enumerate(_by_feature(figure)):
        y = plot.y(index)
        if index % 2 == 0:
            figure.layer.box(area.left, round(y - height / 2), area.width, height, theme.PANEL)
        _name(figure, feature, Area(area.left + 4, y, plot.area.left - 6, y), keyed)
        xs = [plot.x(row["contribution"] * units) for row in rows]
        points = [(x, y + dy) for x, dy in zip(xs, swarm(xs, height / 2 - 3), strict=True)]
        parts.shaded_dots(figure.layer, points, [row["shade"] for row in rows], RADIUS)
        parts.mark_patient(plot, figure.findings[feature["feature"]].contribution * units, index)


def describe(figure: Figure) -> Iterator[str]:
    say, steps = figure.frame.say, parts.own_steps(figure)
    yield captions.axis_title(figure.frame) + ":"
    for feature, rows in _by_feature(figure):
        shares = [row["contribution"] for row in rows]
        least, most = (parts.amount(figure, end(shares)) for end in (min, max))
        text = say("beeswarm_spoken", label=feature["label"], least=least, most=most)
        ends = [[row["contribution"] for row in rows if row["shade"] == end] for end in (0, 1)]
        if all(ends):
            low, high = (parts.amount(figure, fmean(end)) for end in ends)
            words = {"low": feature["low"], "high": feature["high"]}
            text += "; " + say("beeswarm_ends", low_mean=low, high_mean=high, **words)
        yield f"{text}. {parts.own_sentence(figure, feature['feature'], steps)}."


def _by_feature(figure: Figure) -> Iterator[tuple[dict[str, Any], list[dict[str, Any]]]]:
    count = figure.table.facts["patients"]
    for index, feature in enumerate(figure.table.facts["shown"]):
        yield feature, figure.table.rows[index * count : (index + 1) * count]


def _ends(feature: dict[str, Any]) -> list[marks.Key]:
    ends = {feature["high"]: parts.SHADES[-1]} | {feature["low"]: parts.SHADES[0]}
    return [marks.Key(text, colour, "dot") for text, colour in reversed(ends.items()) if text]


def _width(feature: dict[str, Any], keyed: bool) -> float:
    ends = sum(text_width(key.text, SMALL) + 22 for key in _ends(feature)) - 10
    return max(text_width(feature["label"], SMALL, bold=keyed), ends * keyed)


def _name(figure: Figure, feature: dict[str, Any], line: Area, keyed: bool) -> None:
    label = shorten_label(feature["label"], line.width, bold=keyed)
    figure.layer.text(label, line.left, line.top - 7.5 * keyed, line.width, bold=keyed)
    x, keys = line.left, _ends(feature) if keyed else []
    for key, after in zip(keys, [*keys[1:], None], strict=False):
        kept = min(text_width(after.text, SMALL) + 22, line.width / 2) if after else 0
        room = line.right - x - 12 - kept + 1
        marks.dots(figure.layer, [(x + 4, line.top + 8)], key.colour, 4)
        text = shorten_label(key.text, room)
        x += 22 + figure.layer.text(text, x + 12, line.top + 8, room, fill=theme.MUTED)


def _keys(figure: Figure) -> None:
    frame, area, keys = figure.frame, figure.area, [parts.patient_key(figure.frame)]
    if any(row["shade"] is None for row in figure.table.rows):
        keys.append(marks.Key(figure.table.facts["missing"], parts.UNKNOWN, "dot"))
    ends = frame.say("cohort_lower"), frame.say("cohort_higher")
    x = area.left + 4
    x += 12 + marks.colour_key(figure.layer, parts.SHADES, ends, x, area.top + 8, 60)
    marks.legend(figure.layer, keys, x, area.top + 8, area.right - x)


def _directions(figure: Figure, plot: Plot, y: float) -> None:
    """On either side of the axis's title."""
    layer, say, palette, area = figure.layer, figure.frame.say, figure.colours.palette, plot.area
    room = (area.width - text_width(plot.across.title, SMALL)) / 2 - 6
    if room > 2 * SMALL:
        lowers = shorten(f"← {say('lowers')}", room, bold=True)
        raises = shorten(f"{say('raises')} →", room, bold=True)
        layer.text(lowers, area.left, y, room, bold=True, fill=palette.lowers)
        layer.text(raises, area.right, y, room, bold=True, align="right", fill=palette.raises)


DISPLAY = figure_display(
    "beeswarm",
    "Every patient's contributions as dots, shaded by value, with this patient among them.",
    BeeswarmOptions,
    needs,
    paint,
    describe,
    "Findings are ranked by their mean contribution, so one that is decisive for a few patients "
    "may not be shown. Crowded dots hide each other's shades.",
    lead=lead,
    caveat="cohort_caveat",
    heading="cohort_heading",
)
