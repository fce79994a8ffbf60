"""Fit the researcher's text to its place. The text alternative always has it whole."""

from collections.abc import Callable, Sequence

from explainlab.charts.placed import text_width
from explainlab.displays.frame import SMALL, Frame
from explainlab.explain.result import Contribution


def shorten(text: str, room: float, size: int = SMALL, bold: bool = False) -> str:
    """With an ellipsis for its end, if it is wider than `room`."""
    return _cut(text, room, size, bold, lambda text, kept: text[:kept].rstrip() + "…")


def shorten_label(text: str, room: float, size: int = SMALL, bold: bool = False) -> str:
    """With an ellipsis for its middle, since related features differ at either end."""

    def ends(text: str, kept: int) -> str:
        return text[: kept - kept // 2].rstrip() + "…" + text[len(text) - kept // 2 :].lstrip()

    return _cut(text, room, size, bold, ends)


def finding_name(finding: Contribution, frame: Frame, room: float, size: int) -> str:
    """The label and the value. The label gives way first, down to half of the room."""
    if text_width(whole := frame.finding(finding), size) <= room:
        return whole
    if not finding.text:
        return shorten_label(finding.label, room, size)
    room -= text_width(frame.say("finding", label="", value=""), size) + 0.01
    value = shorten(finding.text, room - min(text_width(finding.label, size), room / 2), size)
    label = shorten_label(finding.label, room - text_width(value, size), size)
    return frame.say("finding", label=label, value=value)


def wrap(text: str, rooms: Sequence[float], size: int = SMALL, bold: bool = False) -> list[str]:
    """At most one line for each of `rooms`; the last is shortened if need be."""
    words, lines = text.split(), list[str]()
    while words:
        room, count = rooms[len(lines)], len(words)
        while len(lines) < len(rooms) - 1 and count > 1:
            if text_width(" ".join(words[:count]), size, bold) <= room:
                break
            count -= 1
        lines.append(shorten(" ".join(words[:count]), room, size, bold))
        words = words[count:]
    return lines


def _cut(text: str, room: float, size: int, bold: bool, cut: Callable[[str, int], str]) -> str:
    text = " ".join(text.split())
    if text_width(text, size, bold) <= room:
        return text
    # Hardly a character is narrower than a fifth of its height.
    for kept in range(min(len(text) - 1, int(5 * room / size)), 0, -1):
        if text_width(short := cut(text, kept), size, bold) <= room:
            return short
    return "…"
