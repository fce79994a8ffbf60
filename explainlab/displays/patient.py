"""The table of raw values and the prediction: the layers that are the same in every display."""

from explainlab.charts import theme
from explainlab.charts.placed import Align, text_width
from explainlab.displays.canvas import Layer
from explainlab.displays.frame import BANNER_HEIGHT, COLUMN_GAP, HEIGHT, MARGIN, PAD, WIDTH, Frame
from explainlab.displays.lettering import shorten, shorten_label
from explainlab.displays.rounding import risk_steps
from explainlab.explain.result import Explanation

BANNER_MIDDLE = MARGIN + BANNER_HEIGHT / 2
MAX_TABLE_ROW, NOTE_HEIGHT = 44, 28


def table_layer(explanation: Explanation, frame: Frame) -> Layer:
    """A flat list in the codebook's order: grouping it would confound the conditions."""
    layer, size = Layer("table"), frame.font_size
    labels, values, typicals = frame.columns
    label_x = MARGIN + PAD
    value_x = label_x + labels + COLUMN_GAP
    typical_x = value_x + values + COLUMN_GAP
    width, top = frame.table_right - MARGIN, MARGIN + BANNER_HEIGHT
    findings, note = frame.tabled(explanation), _selection(explanation, frame)
    bottom = HEIGHT - MARGIN - NOTE_HEIGHT * bool(note)
    pitch = min((bottom - top) / max(len(findings), 1), MAX_TABLE_ROW)

    layer.panel(MARGIN, top, width, HEIGHT - MARGIN - top)
    layer.box(MARGIN, MARGIN, width, BANNER_HEIGHT, theme.BAND)
    layer.text(frame.say("table"), label_x, BANNER_MIDDLE, labels, size=16, bold=True)
    layer.text(frame.say("value"), value_x, BANNER_MIDDLE, values, size=size, bold=True)
    layer.text(frame.say("typical"), typical_x, BANNER_MIDDLE, typicals, fill=theme.MUTED)
    for index, finding in enumerate(findings):
        y = round(top + index * pitch)
        middle, known = y + pitch / 2, finding.value is not None
        layer.box(MARGIN, y, width, 1, theme.GRID)
        layer.text(shorten_label(finding.label, labels, size), label_x, middle, labels, size=size)
        value, fill = (
            shorten(finding.text, values, size, known),
            theme.INK if known else theme.MUTED,
        )
        layer.text(value, value_x, middle, values, size=size, bold=known, fill=fill)
        layer.text(
            shorten(finding.typical, typicals), typical_x, middle, typicals, fill=theme.MUTED
        )
    if note:
        layer.box(MARGIN, bottom, width, 1, theme.GRID)
        layer.text(note, label_x, bottom + NOTE_HEIGHT / 2, width - PAD, fill=theme.MUTED)
    return layer


def _selection(explanation: Explanation, frame: Frame) -> str:
    """What a table that leaves findings out says about it."""
    shown, count = len(frame.selection), len(explanation.contributions)
    return frame.say("selection", shown=str(shown), count=str(count)) if shown else ""


def prediction_layer(explanation: Explanation, frame: Frame) -> Layer:
    """In one neutral colour and one size, so that either verdict draws the eye equally."""
    layer = Layer("prediction")
    verdict, risk = _prediction(explanation, frame)
    left = frame.left + PAD
    right: float = WIDTH - MARGIN - PAD
    layer.box(frame.left, MARGIN, WIDTH - MARGIN - frame.left, BANNER_HEIGHT, theme.INK)

    def write(text: str, x: float, align: Align, size: int, bold: bool) -> float:
        room = right - left
        return PAD + layer.text(
            text, x, BANNER_MIDDLE, room, size=size, bold=bold, align=align, fill=theme.WHITE
        )

    right -= write(risk, right, "right", 20, bold=True)
    right -= write(frame.say("risk"), right, "right", 14, bold=False)
    widest = max(text_width(frame.say(word), 20, True) for word in ("positive", "negative"))
    size = min(20, int(20 * (right - left) / widest))
    write(verdict, left, "left", max(size, 14), bold=True)
    return layer


def heading_layer(frame: Frame, word: str) -> Layer:
    """Stands where the prediction would, in a display that leaves it out."""
    layer, width = Layer("heading"), WIDTH - MARGIN - frame.left
    layer.box(frame.left, MARGIN, width, BANNER_HEIGHT, theme.BAND)
    layer.text(
        frame.say(word), frame.left + PAD, BANNER_MIDDLE, width - 2 * PAD, size=16, bold=True
    )
    return layer


def describe_table(explanation: Explanation, frame: Frame) -> list[str]:
    lines = [f"{frame.say('table')}:"] + [
        "- " + frame.say("spoken_value", finding=frame.finding(finding), typical=finding.typical)
        for finding in frame.tabled(explanation)
    ]
    return [*lines, f"{note}."] if (note := _selection(explanation, frame)) else lines


def describe_prediction(explanation: Explanation, frame: Frame) -> list[str]:
    verdict, risk = _prediction(explanation, frame)
    return [f"{verdict}.", frame.say("finding", label=frame.say("risk"), value=risk) + "."]


def _prediction(explanation: Explanation, frame: Frame) -> tuple[str, str]:
    verdict = frame.say("positive" if explanation.prediction else "negative")
    return verdict, frame.percent(risk_steps(explanation))
