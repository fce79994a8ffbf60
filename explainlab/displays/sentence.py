"""The explanation in sentences, without a chart."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from explainlab.charts.placed import text_width
from explainlab.displays import captions
from explainlab.displays.forms import Form, Sheet
from explainlab.displays.frame import HEADER_HEIGHT, PAD, ROWS_BOTTOM, SMALL, SYMBOLS, Frame
from explainlab.displays.lettering import finding_name, shorten
from explainlab.displays.listing import draw_header
from explainlab.displays.options import SentenceOptions
from explainlab.displays.panel import RIGHT
from explainlab.displays.rows import Direction, Row, Section

TOP, INDENT = 80, 22
SETTINGS = ((16, 25, 10), (15, 22, 7), (14, 19, 4), (SMALL, 17, 2))
"""The font size, the height of a line and the gap between paragraphs, the roomiest first."""

Paragraph = tuple[Direction | None, list[str]]
"""A direction, and phrases between which a line may break."""


def _paint(sheet: Sheet) -> None:
    frame, layer = sheet.frame, sheet.layers[0]
    left = frame.left + PAD
    room = RIGHT - PAD - left - INDENT
    parts = [(section, list(_paragraphs(section, sheet))) for section in sheet.sections]
    size, leading, gap = _setting(sheet, parts, room)
    y = TOP
    for section, paragraphs in parts:
        if section.group is not None:
            draw_header(sheet, layer, replace(section, inner=None), y + gap // 2)
            y += HEADER_HEIGHT + gap
        for direction, phrases in paragraphs:
            if direction and (symbol := SYMBOLS[direction]):
                layer.text(symbol, left, y + leading / 2, INDENT, fill=sheet.colours.ink(direction))
            for line in _lines(phrases, room, size):
                layer.text(line, left + INDENT, y + leading / 2, room, size=size)
                y += leading
            y += gap


def _setting(
    sheet: Sheet, parts: Sequence[tuple[Section, list[Paragraph]]], room: float
) -> tuple[int, int, int]:
    headers = sum(section.group is not None for section, _ in parts)
    texts = [phrases for _, paragraphs in parts for _, phrases in paragraphs]
    # Groups start smaller, so that the type rarely changes from one patient to the next.
    for size, leading, gap in SETTINGS[bool(headers) :]:
        lines = sum(len(_lines(phrases, room, size)) for phrases in texts)
        height = lines * leading + (len(texts) + headers - 1) * gap + headers * HEADER_HEIGHT
        if fits := height <= ROWS_BOTTOM - TOP:
            break
    sheet.require(fits, most=len(sheet.rows) // 2)
    return size, leading, gap


def _paragraphs(section: Section, sheet: Sheet) -> Iterator[Paragraph]:
    frame = sheet.frame
    if section.rows and (row := section.rows[0]).others:
        name, amount = captions.others(row, frame), _amount(row, frame)
        yield None, frame.say("sentence_others", others=name, amount=amount).split()
    elif section.direction:
        phrases = _sentence(section.rows, frame) if section.rows else []
        notes = captions.notes(section, frame, sheet.options.subtotals)
        if not section.rows and section.omitted:
            notes = [frame.say("finding", label=frame.say(section.direction), value=notes[0])]
        yield section.direction, phrases + [f"{note}." for note in notes]
    else:
        for _, rows in section.runs():
            yield rows[0].direction, _sentence(rows, frame)


def _sentence(rows: Sequence[Row], frame: Frame) -> list[str]:
    """A finding stays on one line with its value and its number."""
    items = [
        frame.say(
            "sentence_finding",
            finding=finding_name(row.finding, frame, frame.half, SMALL),
            amount=_amount(row, frame),
        )
        for row in rows
    ]
    listed = [item + frame.say("sentence_comma") for item in items[:-2]] + items[-2:]
    if len(listed) > 1:
        listed.insert(-1, frame.say("sentence_and"))
    before, _, after = frame.say(f"sentence_{rows[0].direction}", findings="\0").partition("\0")
    return [before.strip(), *listed[:-1], listed[-1] + after]


def _amount(row: Row, frame: Frame) -> str:
    word = "amount_probability" if frame.scale == "probability" else "amount_log_odds"
    return frame.say(word, number=frame.number(row.steps))


def _lines(phrases: Sequence[str], room: float, size: int) -> list[str]:
    lines: list[str] = []
    for phrase in filter(None, phrases):
        for piece in [phrase] if text_width(phrase, size) <= room else phrase.split():
            if lines and text_width(joined := f"{lines[-1]} {piece}", size) <= room:
                lines[-1] = joined
            else:
                lines.append(shorten(piece, room, size))
    return lines


FORM = Form(
    _paint, caveat="caveat_numbers", group_by=lambda options: (*options.group_by, "influence")
)
DISPLAY = FORM.display(
    "sentence",
    "The contributions in sentences.",
    SentenceOptions,
    "“Risk is raised by” reads as a cause in the patient, though it only tells what moved the "
    "model.",
)
