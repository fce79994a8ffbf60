"""The table: the tornado's rows and numbers without its bars."""

from explainlab.charts import theme
from explainlab.displays import captions
from explainlab.displays.canvas import Layer
from explainlab.displays.forms import Form, Sheet
from explainlab.displays.frame import COLUMN_GAP, PAD, ROWS_TOP, SYMBOLS
from explainlab.displays.lettering import shorten, shorten_label
from explainlab.displays.listing import Listing
from explainlab.displays.options import RowOptions
from explainlab.displays.panel import RIGHT
from explainlab.displays.rows import Row

NUMBERS, EFFECT_GAP, GROUP_NAMES = 56, 28, 240


class _Cells(Listing):
    def __post_init__(self) -> None:
        super().__post_init__()
        frame, inner = self.frame, self.sheet.sections[0].inner
        self.effects = RIGHT - frame.gutter - 4
        self.numbers = self.effects - EFFECT_GAP
        self.value_room = max(frame.columns[1], 90)
        indent = {None: 0, "influence": frame.gutter + 6, "assessment": GROUP_NAMES}[inner]
        free = self.numbers - NUMBERS - self.value_room - COLUMN_GAP - frame.left - PAD
        # Group names give way to the findings' own.
        indent = min(indent, max(free - frame.columns[0], frame.gutter + 6))
        self.labels, self.label_room = frame.left + PAD + indent, free - indent
        self.label_room -= (
            max(self.label_room - max(frame.columns[0], frame.label_width - 50), 0) // 2
        )
        self.values = self.labels + self.label_room + COLUMN_GAP

    def row(self, layer: Layer, row: Row, y: int) -> float:
        frame, size, middle = self.frame, self.size, y + self.height / 2
        if row.others:
            room = self.numbers - NUMBERS - self.labels
            layer.text(self.name(row, room), self.labels, middle, room, size=size, fill=theme.MUTED)
        else:
            # A pair of findings has no value, and takes that column too.
            room = self.label_room if row.finding.text else self.numbers - NUMBERS - self.labels
            label = shorten_label(row.finding.label, room, size)
            layer.text(label, self.labels, middle, room, size=size)
            value = shorten(row.finding.text, self.value_room, size)
            layer.text(value, self.values, middle, self.value_room, size=size)
        if self.height > size + 5:
            layer.box(self.labels, y + self.height - 0.5, RIGHT - PAD - self.labels, 1, theme.GRID)
        fill, number = self.colours.ink(row.direction), frame.number(row.steps)
        layer.text(
            number, self.numbers, middle, NUMBERS, size=size, bold=True, align="right", fill=fill
        )
        effect = SYMBOLS[row.direction] + frame.say(row.direction)
        layer.text(effect, self.effects, middle, frame.gutter, fill=fill)
        return self.labels

    def draw_heads(self, layer: Layer) -> None:
        frame, y = self.frame, ROWS_TOP - 13
        layer.text(frame.say("column_finding"), self.labels, y, self.label_room, bold=True)
        layer.text(frame.say("value"), self.values, y, self.value_room, bold=True)
        # The unit is too long to stand beside the other heads, so it takes the line above.
        x, room = self.numbers - NUMBERS + 12, RIGHT - self.numbers + NUMBERS - 14
        name, bracket, unit = captions.axis_title(frame).partition(" (")
        if bracket:
            layer.text(shorten(f"({unit}", room), x, y, room, fill=theme.MUTED)
        layer.text(shorten(name, room, bold=True), x, y - 17 * bool(bracket), room, bold=True)
        layer.box(frame.left + 1, ROWS_TOP, RIGHT - frame.left - 2, 1, theme.RULE)


def _paint(sheet: Sheet) -> None:
    cells = _Cells(sheet)
    cells.draw_heads(sheet.layers[0])
    cells.draw()


FORM = Form(_paint, caveat="caveat_numbers")
DISPLAY = FORM.display(
    "table",
    "The contributions as numbers, without bars.",
    RowOptions,
    "The decimals suggest a precision that the model lacks: another sample of patients would "
    "give other numbers.",
)
