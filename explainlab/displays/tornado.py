"""The tornado display and its four presets."""

from typing import Any

import altair as alt

from explainlab.displays import captions
from explainlab.displays.bars import tornado_layer
from explainlab.displays.canvas import compose
from explainlab.displays.frame import Frame
from explainlab.displays.options import PresetOptions, RowOptions, needs, prepare
from explainlab.displays.patient import (
    describe_prediction,
    describe_table,
    heading_layer,
    prediction_layer,
    table_layer,
)
from explainlab.displays.registry import Display
from explainlab.displays.rows import Grouping, Section, arrange
from explainlab.explain.result import Explanation

PRESETS: dict[str, tuple[tuple[Grouping, ...], str]] = {
    "ungrouped": ((), "A tornado of all findings, the largest first."),
    "influence": (("influence",), "A tornado grouped by whether a finding raises or lowers risk."),
    "assessment": (("assessment",), "A tornado grouped by the kind of clinical assessment."),
    "nested": (("assessment", "influence"), "A tornado grouped by assessment, then by influence."),
}


def draw(explanation: Explanation, frame: Frame, options: RowOptions) -> alt.LayerChart:
    sections = arrange(explanation, options.group_by)
    return compose(
        table_layer(explanation, frame),
        prediction_layer(explanation, frame)
        if options.prediction
        else heading_layer(frame, "bars_heading"),
        tornado_layer(explanation, frame, sections, options.subtotals, total=options.prediction),
    )


def describe(explanation: Explanation, frame: Frame, options: RowOptions) -> str:
    lines = describe_table(explanation, frame)
    if options.prediction:
        lines += describe_prediction(explanation, frame)
        lines.append(captions.sum_sentence(explanation, frame))
    else:
        lines.append(frame.say("bars_heading") + ".")
    lines.append(captions.axis_title(frame) + ":")
    for section in arrange(explanation, options.group_by):
        lines += _describe_section(section, frame, options.subtotals)
    return "\n".join([*lines, frame.say("caveat")])


def _describe_section(section: Section, frame: Frame, subtotals: bool) -> list[str]:
    lines = []
    if (heading := captions.heading(section, frame)) is not None:
        notes = [f"{note}." for note in captions.notes(section, frame, subtotals)]
        lines.append(" ".join([f"{heading}:", *notes]))
    for direction, rows in section.runs():
        if direction:
            lines.append(f"{frame.say(direction)}:")
        for row in rows:
            finding, number = frame.finding(row.finding), frame.number(row.steps)
            lines.append("- " + frame.say("spoken_bar", finding=finding, number=number))
    return lines


def _shows_prediction(options: PresetOptions) -> bool:
    return options.prediction


def _preset(name: str, group_by: tuple[Grouping, ...], summary: str) -> Display[PresetOptions]:
    def grouped(options: PresetOptions) -> RowOptions:
        return RowOptions(group_by=group_by, **options.model_dump())

    return Display(
        name,
        summary,
        PresetOptions,
        draw=lambda case, frame, options: draw(case, frame, grouped(options)),
        describe=lambda case, frame, options: describe(case, frame, grouped(options)),
        shows_prediction=_shows_prediction,
        needs=needs,
        prepare=prepare,
    )


DISPLAYS: tuple[Display[Any], ...] = (
    *(_preset(name, *settings) for name, settings in PRESETS.items()),
    Display(
        "tornado",
        "A tornado grouped as you choose.",
        RowOptions,
        draw,
        describe,
        _shows_prediction,
        needs=needs,
        prepare=prepare,
    ),
)
