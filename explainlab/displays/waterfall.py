"""The waterfall: each bar starts where the one above it ends, from the average to the result."""

import math

from explainlab.charts import theme
from explainlab.charts.placed import text_width
from explainlab.displays import captions
from explainlab.displays.canvas import Layer
from explainlab.displays.forms import Form, Sheet
from explainlab.displays.frame import PAD, ROWS_TOP, SMALL
from explainlab.displays.listing import Listing
from explainlab.displays.options import RowOptions
from explainlab.displays.panel import RIGHT, Axis
from explainlab.displays.rows import Row

NUMBERS, TOTAL_HEIGHT = 54, 20
LABELS, MIN_PLOT = 210, 330
"""The least widths of the labels and of the plot."""


class _Steps(Listing):
    def __post_init__(self) -> None:
        super().__post_init__()
        frame, start = self.frame, self.frame.left + self.frame.gutter + 6
        # The plot is wide enough for the words above it.
        plot = 2 * (frame.gutter + PAD + 6) + text_width(frame.say("average") + ": −00.0%", SMALL)
        most = RIGHT - start - NUMBERS - max(MIN_PLOT, math.ceil(plot))
        widest = most if self.sheet.options.interactions else max(frame.label_width, LABELS)
        self.room = min(widest, most)
        self.labels = start + self.room
        self.half = (RIGHT - self.labels - NUMBERS) // 2
        limit, self.tick = self.sheet.running_axis()
        self.axis = Axis(limit, RIGHT - self.half, self.half - PAD - 4)
        self.total = 0.0

    def row(self, layer: Layer, row: Row, y: int) -> float:
        start, middle = self.axis.x(self.total), y + self.height / 2
        self.total += self.sheet.length(row)
        end = self.axis.x(self.total)
        layer.box(self.axis.zero - 0.25, y, 0.5, self.height, theme.RULE)
        layer.box(start - 0.5, y, 1, self.height / 2, theme.RULE)
        layer.box(end - 0.5, middle, 1, self.height / 2, theme.RULE)
        if row.steps:
            # Each end covers the line that joins it to the next bar.
            left, length = min(start, end) - 0.5, abs(end - start) + 1
            layer.box(left, y + 3, length, self.height - 6, self.colours.bar(row))
        # The name of a pair is long, and takes the gutter where no subgroup needs it.
        paired = not (row.others or row.finding.text or self.sheet.sections[0].inner)
        room = self.labels - self.frame.left - PAD if paired else self.room
        name, fill = self.name(row, room), theme.MUTED if row.others else theme.INK
        width = layer.text(
            name, self.labels, middle, room, size=self.size, align="right", fill=fill
        )
        self.number(layer, row.steps, middle, self.colours.ink(row.direction))
        return self.labels - width

    def number(self, layer: Layer, steps: int, middle: float, fill: str) -> None:
        text, x = self.frame.number(steps), self.labels + NUMBERS
        layer.text(text, x, middle, NUMBERS, bold=True, align="right", fill=fill)

    def draw_total(self, y: int, result: str) -> None:
        layer, frame, middle = self.layer(), self.frame, y + 3 + TOTAL_HEIGHT / 2
        zero, end = self.axis.zero, self.axis.x(self.total)
        layer.box(frame.left, y + 2, RIGHT - frame.left, 1, theme.GRID)
        layer.box(end - 0.5, y, 1, 6, theme.RULE)
        layer.box(min(zero, end) - 0.5, y + 6, abs(end - zero) + 1, TOTAL_HEIGHT - 6, theme.INK)
        room = self.labels - frame.left - PAD
        layer.text(frame.say("all_findings"), self.labels, middle, room, bold=True, align="right")
        self.number(layer, sum(row.steps for row in self.sheet.rows), middle, theme.INK)
        if self.sheet.options.prediction:
            # Past the bar's end if there is room, and otherwise across the zero line.
            side = 1 if end >= zero else -1
            if abs(end - zero) + text_width(result, SMALL, bold=True) + 2 * PAD > self.half:
                side, end = -side, zero
            x, room = end + 7 * side, self.half - PAD
            layer.text(result, x, middle, room, bold=True, align="left" if side > 0 else "right")


def _paint(sheet: Sheet) -> None:
    # The total's row may reach a little into the margin above the footnote.
    steps, frame, panel = _Steps(sheet, TOTAL_HEIGHT - 4), sheet.frame, sheet.layers[0]
    average, result = sheet.ends()
    steps.axis.name(panel, frame, sheet.colours, average, ROWS_TOP - 30, steps.half)
    steps.axis.draw(panel, frame, steps.tick, ROWS_TOP)
    x = steps.labels + NUMBERS - PAD
    title, room = captions.axis_title(frame), x - frame.left - PAD
    panel.text(title, x, ROWS_TOP - 13, room, align="right", fill=theme.MUTED)
    steps.draw_total(steps.draw(), result)


FORM = Form(_paint)
DISPLAY = FORM.display(
    "waterfall",
    "Bars that add up, step by step, from the average to the prediction.",
    RowOptions,
    "The running totals look like the risks of real patients, but they depend on the order of "
    "the rows and can pass 0 or 100%.",
)
