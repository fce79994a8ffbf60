"""One finding's contribution against its value, with a dot for each patient."""

from collections.abc import Iterator
from dataclasses import replace

from pydantic import Field

from explainlab.charts import theme
from explainlab.displays import captions, marks
from explainlab.displays.cohort import parts
from explainlab.displays.figure import Figure, ScaledOptions, figure_display
from explainlab.displays.lettering import shorten_label
from explainlab.displays.marks import Point
from explainlab.displays.plot import Plot, Ruler
from explainlab.explain.result import Request

RADIUS, MISSING_WIDTH = 3, 100
FEW_STEPS = 12
"""A whole-numbered finding with no wider range has its dots spread sideways, as levels do."""


class DependenceOptions(ScaledOptions):
    feature: str | None = Field(
        default=None,
        title="Finding",
        description="By default, the one with the largest mean contribution.",
        json_schema_extra={"control": "feature"},
    )
    colour: str | None = Field(
        default=None,
        title="Shade by",
        description="A second finding, to show an interaction.",
        json_schema_extra={"control": "feature"},
    )


def needs(options: DependenceOptions) -> Request:
    return Request.of("dependence", options.scale, feature=options.feature, colour=options.colour)


def lead(figure: Figure) -> str:
    return figure.frame.say("dependence_lead", patients=str(figure.table.facts["patients"]))


def paint(figure: Figure) -> None:
    facts, rows, units = figure.table.facts, figure.table.rows, parts.units(figure)
    own, area = figure.findings[facts["feature"]], figure.area.inset(top=22)
    # A what-if may blank a value that nobody in the cohort lacks.
    aside = MISSING_WIDTH * (facts["incomplete"] or own.value is None)
    up = parts.contribution_ruler(figure, captions.axis_title(figure.frame))
    across, spread = _across(figure)
    plot = Plot.open(figure.layer, area.inset(right=aside), across, up)
    unknown = _missing_plot(figure, plot) if aside else plot
    places = {code: index for index, (code, _) in enumerate(facts["levels"])}
    points: list[Point] = []
    own_nudge = 0.0
    for index, row in enumerate(rows):
        # Steps of the golden ratio spread dots evenly, with no random numbers.
        nudge, value, y = (index * 0.618034) % 1 - 0.5, row["value"], row["contribution"] * units
        if row["case"] == figure.case.case:
            own_nudge = nudge  # So that the marker covers the patient's own dot.
        if value is None:
            points += unknown.pixels([(0.5 * nudge, y)])
        else:
            points += plot.pixels([(places.get(value, value) + spread * nudge, y)])
    plot.rule(y=0)
    _dots(figure, points)
    x = 0 if own.value is None else places.get(own.value, own.value)
    x += own_nudge * (0.5 if own.value is None else spread)
    parts.mark_patient(unknown if own.value is None else plot, x, own.contribution * units)
    _keys(figure)


def describe(figure: Figure) -> Iterator[str]:
    facts, say = figure.table.facts, figure.frame.say
    yield f"{facts['label']}. {captions.axis_title(figure.frame)}:"
    for band in facts["bands"]:
        mean, patients = parts.amount(figure, band["mean"]), str(band["patients"])
        yield say("dependence_spoken", value=band["text"], mean=mean, patients=patients) + "."
    yield parts.own_sentence(figure, facts["feature"], parts.own_steps(figure)) + "."
    if colour := facts["colour"]:
        yield say("dependence_shaded", **{k: colour[k] for k in ("label", "low", "high")}) + "."


def _across(figure: Figure) -> tuple[Ruler, float]:
    """The axis, and how far dots of one value are spread along it."""
    facts, title = figure.table.facts, figure.table.facts["label"]
    if facts["levels"]:
        return Ruler.levels([text for _, text in facts["levels"]], title), 0.5
    if facts["unit"]:
        title = figure.frame.say("dependence_axis", label=title, unit=facts["unit"])
    low, high = facts["range"]
    few = facts["whole"] and 1 <= high - low <= FEW_STEPS
    most = FEW_STEPS if few else 8
    ruler = Ruler.numbers(figure.frame, low, high, title, most=most, whole=facts["whole"])
    return (replace(ruler, low=low - 0.5, high=high + 0.5), 0.4) if few else (ruler.padded(), 0)


def _missing_plot(figure: Figure, plot: Plot) -> Plot:
    """A strip beside the axis, for the patients without a value."""
    area = plot.area._replace(left=plot.area.right + 10, right=figure.area.right)
    figure.layer.box(area.left, area.top, area.width, area.height, theme.PANEL)
    text = shorten_label(figure.table.facts["missing"], area.width)
    x, y = area.left + area.width / 2, area.bottom + 14
    figure.layer.text(text, x, y, area.width, align="center", fill=theme.MUTED)
    strip = Plot(figure.layer, area, Ruler.levels([""]), plot.up)
    strip.rule(y=0)
    return strip


def _dots(figure: Figure, points: list[Point]) -> None:
    rows = figure.table.rows
    if figure.table.facts["colour"]:
        parts.shaded_dots(figure.layer, points, [row["shade"] for row in rows], RADIUS)
        return
    signs = [(row["contribution"] > 0) - (row["contribution"] < 0) for row in rows]
    palette = figure.colours.palette
    for sign, colour in ((1, palette.raises), (-1, palette.lowers), (0, theme.MUTED)):
        own = [point for point, each in zip(points, signs, strict=True) if each == sign]
        marks.dots(figure.layer, own, colour, RADIUS, 0.75)


def _keys(figure: Figure) -> None:
    frame, facts, area = figure.frame, figure.table.facts, figure.area
    x, y, palette = area.left, area.top + 8, figure.colours.palette
    if colour := facts["colour"]:
        label = shorten_label(colour["label"], area.width / 4, bold=True)
        x += 8 + figure.layer.text(label, x, y, area.width, bold=True)
        keys = [marks.Key(text, parts.shade_colour(at), "dot") for at, text in colour["levels"]]
        if not 0 < len(keys) <= len(parts.SHADES):
            low, high = (shorten_label(colour[end], area.width / 6) for end in ("low", "high"))
            x += 8 + marks.colour_key(figure.layer, parts.SHADES, (low, high), x, y, 50)
            keys = []
        if any(row["shade"] is None for row in figure.table.rows):
            keys.append(marks.Key(facts["missing"], parts.UNKNOWN, "dot"))
    else:
        keys = [
            marks.Key(frame.say("raises"), palette.raises, "dot"),
            marks.Key(frame.say("lowers"), palette.lowers, "dot"),
        ]
    marks.legend(figure.layer, keys, x, y, area.right - x)
    # The axis's title takes the left of this line.
    own = parts.own_sentence(figure, facts["feature"], parts.own_steps(figure))
    key, half = marks.Key(own, theme.INK, "marker"), area.width / 2
    marks.legend(figure.layer, [key], area.left + half, y + 22, half)


DISPLAY = figure_display(
    "dependence",
    "One finding's contribution against its value, with a dot for each patient.",
    DependenceOptions,
    needs,
    paint,
    describe,
    "It reads like a dose-response curve, but it shows the model and not the disease. The scatter "
    "at one value comes from other findings and from differences between the folds' models.",
    lead=lead,
    caveat="cohort_caveat",
    heading="cohort_heading",
)
