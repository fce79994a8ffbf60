"""These displays, in the order in which they are listed."""

from typing import Any

from explainlab.displays.figure import figure_display
from explainlab.displays.registry import Display
from explainlab.displays.survival import curve, importance, options, profiles, survlime, survshap

DISPLAYS: tuple[Display[Any], ...] = (
    figure_display(
        "survshap",
        "SurvSHAP(t): what each finding contributes to the patient's risk, at every time.",
        options.SurvshapOptions,
        options.asking("survshap"),
        survshap.paint,
        survshap.describe,
        "Lines start at zero and grow with the risk itself, even where a hazard ratio never "
        "changes. A rising line is no sign that a finding acts late.",
        lead=survshap.lead,
        caveat=survshap.caveat,
        reveals=True,
    ),
    figure_display(
        "survlime",
        "SurvLIME: the hazard ratios of a Cox model that stands in for the model near the patient.",
        options.SurvlimeOptions,
        options.asking("survlime"),
        survlime.paint,
        survlime.describe,
        "It has one number for all times, so an effect that fades or reverses averages out. A "
        "slope found near the patient is carried to the cohort's average, where it may not hold.",
        lead=survlime.lead,
        caveat="survlime_caveat",
        reveals=True,
    ),
    figure_display(
        "survival-curve",
        "The patient's predicted curve against the cohort's Kaplan-Meier curve.",
        options.CurveOptions,
        options.asking("survival-curve"),
        curve.paint,
        curve.describe,
        "One curve is predicted and the other observed, so a badly calibrated model shifts every "
        "patient. The band shows how patients differ, not how sure the model is.",
        lead=curve.lead,
        caveat="curve_caveat",
        heading="curve_heading",
        reveals=True,
    ),
    figure_display(
        "survival-ceteris-paribus",
        "The patient's curve over time, as one finding takes other values and all others stay.",
        options.ProfileOptions,
        options.asking("survival-ceteris-paribus"),
        profiles.paint,
        profiles.describe,
        "It looks like the arms of a trial, but the gap between two curves is the model's answer "
        "for made-up patients, and no effect of treatment.",
        lead=profiles.own_lead,
        caveat="ceteris_paribus_caveat",
        reveals=True,
    ),
    figure_display(
        "survival-pdp",
        "The cohort's average curve over time, for a few values of each finding.",
        options.PdpOptions,
        options.asking("survival-pdp"),
        profiles.paint,
        profiles.describe,
        "These are not the Kaplan-Meier curves of subgroups. Everybody is given each value, "
        "including patients who could not have it.",
        lead=profiles.pdp_lead,
        heading="cohort_heading",
    ),
    figure_display(
        "survival-importance",
        "How much the Brier score at each time rises when a finding is shuffled.",
        options.ImportanceOptions,
        options.asking("survival-importance"),
        importance.paint,
        importance.describe,
        "Early on hardly anybody has had the event, so nothing looks important. Late values rest "
        "on few patients, and findings with the same information cover for each other.",
        lead=importance.lead,
        caveat="importance_caveat",
        heading="cohort_heading",
    ),
)
