"""The dashboard's SHAP side: the patient's bars, the cohort's, and SHAP against value."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from explainlab.charts import theme
from explainlab.displays import marks
from explainlab.displays.canvas import Layer
from explainlab.displays.cohort import parts
from explainlab.displays.figure import Figure
from explainlab.displays.frame import PAD
from explainlab.displays.imaging import viewer
from explainlab.displays.lettering import shorten, shorten_label
from explainlab.displays.panel import BOTTOM, RIGHT, TOP
from explainlab.displays.plot import Area, Plot, Ruler

LEFT = viewer.RIGHT + 10
INSIDE = Area(LEFT + PAD, TOP + 6, RIGHT - PAD, BOTTOM - 24)
ROW, NUMBER = 33, 46
Row = dict[str, Any]


@dataclass(frozen=True)
class Weights:
    figure: Figure

    @cached_property
    def rows(self) -> dict[str, Row]:
        return {row["feature"]: row for row in self.figure.table.rows}

    @cached_property
    def steps(self) -> dict[str, int]:
        return parts.own_steps(self.figure)

    @cached_property
    def limit(self) -> float:
        """Both lists share it, and so do a study's patients."""
        means = (row["cohort_mean"] * parts.units(self.figure) for row in self.rows.values())
        return float(max([self.figure.frame.limit, *means]))

    def value(self, feature: str) -> str:
        """Of the state "feature". A name that is too long for one gives way to its place."""
        place = list(self.figure.findings).index(feature) + 1
        return feature if len(feature) <= 100 and feature.isprintable() else f"#{place}"

    def choosing(self, feature: str) -> dict[str, str]:
        row, sets = self.rows[feature], {"feature": self.value(feature)}
        return sets | ({"sequence": row["sequence"], "map": "shown"} if row["map"] else {})

    def others(self) -> str:
        """The rest of the patient's contributions, with which the bars add up."""
        shown, frame = self.figure.table.facts["patient"], self.figure.frame
        rest = [steps for feature, steps in self.steps.items() if feature not in shown]
        name = frame.say("other") if len(rest) == 1 else frame.say("others", count=str(len(rest)))
        return frame.say("finding", label=name, value=frame.number(sum(rest))) if rest else ""

    def layers(self) -> Iterator[Layer]:
        facts, say, back = self.figure.table.facts, self.figure.frame.say, self.figure.layer
        unit = say(f"dashboard_{self.figure.case.scale.replace('-', '_')}")
        bottom = INSIDE.top + 22 + ROW * self.figure.options.top
        notes = {"patient": self.others(), "cohort": say("dashboard_pick")}
        for (side, note), area in zip(notes.items(), INSIDE.grid(2, 1, 18), strict=True):
            title = shorten(say(f"dashboard_{side}"), area.width / 2 + 10, bold=True)
            room = (
                area.width - back.text(title, area.left, area.top + 10, area.width, bold=True) - 6
            )
            _muted(back, unit, area.right - room, area.top + 10, room)
            for index, feature in enumerate(facts[side]):
                top = area.top + 22 + index * ROW
                yield from self._bar(side, feature, area._replace(top=top, bottom=top + ROW))
            _muted(back, note, area.left, bottom + 10, area.width)
        back.box(INSIDE.left, bottom + 22, INSIDE.width, 1, theme.GRID)
        _muted(back, say("caveat"), INSIDE.left, BOTTOM - 13, INSIDE.width)
        for feature in self.rows:
            yield self._scatter(feature, INSIDE._replace(top=bottom + 27), unit)
            yield self._key(feature)

    def _bar(self, side: str, feature: str, area: Area) -> Iterator[Layer]:
        figure, row = self.figure, self.rows[feature]
        label, y = figure.findings[feature].label, area.top + 24
        chosen = Layer("chosen", when={"feature": self.value(feature)})
        chosen.box(area.left - 6, area.top, area.width + 10, ROW - 1, theme.BAND)
        chosen.box(area.left - 6, area.top, 3, ROW - 1, theme.INK)
        name = figure.frame.say(f"dashboard_{side}_bar", label=label)
        layer = Layer("bar", sets=self.choosing(feature), label=name)
        layer.box(area.left - 6, area.top, area.width + 10, ROW, "transparent")
        layer.text(shorten_label(label, area.width), area.left, area.top + 9, area.width)
        reach = area.width / 2 - NUMBER
        if side == "patient":
            zero, share = area.left + area.width / 2, row["contribution"]
            text = figure.frame.number(self.steps[feature])
            fill = figure.colours.ink("raises" if share > 0 else "lowers" if share else "neutral")
        else:
            zero, share, fill = area.left, row["cohort_mean"], theme.MUTED
            text = parts.amount(figure, share).removeprefix("+")
        length = min(max(share * parts.units(figure) / self.limit, -1), 1) * reach
        layer.box(zero, y - 5, length, 10, fill)
        layer.box(zero - 0.5, y - 7, 1, 14, theme.INK)
        x = zero + length + (-4 if share < 0 else 4)
        layer.text(
            text, x, y, 2 * NUMBER, bold=True, align="right" if share < 0 else "left", fill=fill
        )
        yield from (chosen, layer)

    def _scatter(self, feature: str, area: Area, unit: str) -> Layer:
        figure, row, frame = self.figure, self.rows[feature], self.figure.frame
        layer = Layer("scatter", when={"feature": self.value(feature)})
        own, units = figure.findings[feature], parts.units(figure)
        places = {code: index for index, (code, _) in enumerate(row["levels"])}
        pairs = zip(row["cohort_values"], row["cohort_contributions"], strict=True)
        points = [(places.get(x, x), y * units) for x, y in pairs if x is not None]
        mine = [(places.get(x, x), own.contribution * units) for x in [own.value] if x is not None]
        xs, ys = zip(*(points + mine or [(0, 0)]), strict=True)
        title = own.label
        if row["unit"]:
            title = frame.say("dependence_axis", label=title, unit=row["unit"])
        if places:
            across = Ruler.levels([text for _, text in row["levels"]], title)
        else:
            across = Ruler.numbers(frame, min(xs), max(xs), title).padded()
        up = Ruler.numbers(frame, min(0, *ys), max(0, *ys), most=4, signed=True, widen=True)
        plot = Plot.open(layer, area.inset(top=16), across, up.padded(), 44)
        plot.rule(y=0)
        for sign, direction in ((1, "raises"), (-1, "lowers"), (0, "neutral")):
            dots = [(x, y) for x, y in points if (y > 0) - (y < 0) == sign]
            plot.dots(dots, figure.colours.ink(direction), 2.5, 0.75)  # type: ignore[arg-type]
        for point in mine:
            plot.marker(*point)
        _muted(layer, frame.say("dashboard_axis", unit=unit), area.left, area.top + 8, 220)
        keys = [
            marks.Key(frame.say("dashboard_dots", patients=str(len(points))), theme.MUTED, "dot"),
            marks.Key(frame.say("dashboard_own", value=own.text), theme.INK, "marker"),
        ]
        marks.legend(layer, keys, area.left + 230, area.top + 8, area.width - 230)
        return layer

    def _key(self, feature: str) -> Layer:
        """Under the scans: what the map's colours stand for, or why there is none."""
        row, frame, area = self.rows[feature], self.figure.frame, viewer.KEY
        layer, y = Layer("key", when={"feature": self.value(feature)}), area.top + 12
        if not row["map"]:
            word = "dashboard_shape" if row["shape"] else "dashboard_unmapped"
            _muted(layer, frame.say(word), area.left, y, area.width)
            return layer
        layer.when = {**layer.when, "map": "shown"}
        title = frame.say("dashboard_map", label=self.figure.findings[feature].label)
        room = area.width - 260
        x = layer.text(shorten_label(title, room, bold=True), area.left, y, room, bold=True)
        low, high = (self._end(end, row["span"]) for end in row["span"])
        colours = viewer.shades(25) if low != high else viewer.shades(3)[1:2]
        marks.colour_key(layer, colours, (f"≤ {low}", f"≥ {high}"), area.left + x + PAD, y, 100)
        _muted(layer, frame.say("dashboard_map_note"), area.left, y + 20, area.width)
        return layer

    def _end(self, value: float, span: list[float]) -> str:
        """With as many digits as tell the two ends apart."""
        digits = next((n for n in range(3, 8) if len({f"{end:.{n}g}" for end in span}) > 1), 3)
        return self.figure.frame.signed(float(f"{value:.{digits}g}"), ".7g").removeprefix("+")

    def describe(self) -> Iterator[str]:
        figure, frame, facts = self.figure, self.figure.frame, self.figure.table.facts
        unit = frame.say(f"dashboard_{figure.case.scale.replace('-', '_')}")
        yield f"{frame.say('dashboard_patient')} ({unit}):"
        for feature in facts["patient"]:
            name, number = (
                frame.finding(figure.findings[feature]),
                frame.number(self.steps[feature]),
            )
            yield "- " + frame.say("spoken_bar", finding=name, number=number)
        yield self.others()
        yield f"{frame.say('dashboard_cohort')} ({unit}):"
        for feature in facts["cohort"]:
            number = parts.amount(figure, self.rows[feature]["cohort_mean"]).removeprefix("+")
            yield "- " + frame.say(
                "spoken_bar", finding=figure.findings[feature].label, number=number
            )
        yield frame.say("caveat")


def _muted(layer: Layer, text: str, x: float, y: float, room: float) -> None:
    layer.text(shorten(text, room), x, y, room, fill=theme.MUTED)
