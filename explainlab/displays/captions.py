"""Sentences and headers, shared by the pictures and their text alternatives."""

from collections.abc import Sequence

from explainlab.displays.frame import Frame
from explainlab.displays.rounding import printed
from explainlab.displays.rows import Row, Section
from explainlab.explain.result import Explanation


def axis_title(frame: Frame) -> str:
    return frame.say("axis_probability" if frame.scale == "probability" else "axis_log_odds")


def level(steps: int, frame: Frame) -> str:
    """The average or the result, on the frame's scale."""
    return frame.percent(steps) if frame.scale == "probability" else frame.number(steps)


def sum_sentence(explanation: Explanation, frame: Frame) -> str:
    numbers = printed(explanation)
    word = "sum_probability" if frame.scale == "probability" else "sum_log_odds"
    fit = _fit(explanation, frame)
    return frame.say(
        f"lime_{word}" if fit else word,
        base=level(numbers.base, frame),
        change=frame.number(sum(numbers.contributions)),
        output=level(numbers.output, frame),
        **fit,
    )


def lead(explanation: Explanation, frame: Frame, prediction: bool) -> str:
    """The panel's first line. A stand-in's fit is told even where the prediction is not."""
    if prediction:
        return sum_sentence(explanation, frame)
    return frame.say("lime_fit", **fit) if (fit := _fit(explanation, frame)) else ""


def _fit(explanation: Explanation, frame: Frame) -> dict[str, str]:
    fit = explanation.surrogate_fit
    return {} if fit is None else {"fit": frame.signed(fit, ".2f").removeprefix("+")}


def others(row: Row, frame: Frame) -> str:
    return frame.say("other") if row.others == 1 else frame.say("others", count=str(row.others))


def heading(section: Section, frame: Frame) -> str | None:
    return frame.say(section.direction) if section.direction else section.group


def notes(section: Section, frame: Frame, subtotals: bool) -> list[str]:
    """What a header says beside its name."""
    said = [frame.say(f"none_{direction}") for direction in section.empty_directions()]
    if section.omitted and not section.rows:
        said.append(frame.say("only_others"))
    if subtotals and section.rows:
        word = "subtotal_shown" if section.omitted else "subtotal"
        said.append(frame.say(word, number=frame.number(section.steps)))
    return said


def describe_sections(sections: Sequence[Section], frame: Frame, subtotals: bool) -> list[str]:
    lines = []
    for section in sections:
        if section.headed:
            said = [f"{note}." for note in notes(section, frame, subtotals)]
            lines.append(" ".join([f"{heading(section, frame)}:", *said]))
        for key, rows in section.runs():
            if key is not None:
                lines.append(f"{frame.say(key) if section.inner == 'influence' else key}:")
            lines += [_describe_row(row, frame) for row in rows]
    return lines


def _describe_row(row: Row, frame: Frame) -> str:
    """All others are no item of the list, which would put them in its last group."""
    name = others(row, frame) if row.others else frame.finding(row.finding)
    spoken = frame.say("spoken_bar", finding=name, number=frame.number(row.steps))
    return spoken if row.others else f"- {spoken}"
