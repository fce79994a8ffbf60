"""These displays, in the order in which they are listed."""

from typing import Any

from explainlab.displays.figure import figure_display
from explainlab.displays.profiles import ale, ceteris_paribus, lek, options, pdp
from explainlab.displays.registry import Display

DISPLAYS: tuple[Display[Any], ...] = (
    figure_display(
        "ceteris-paribus",
        "The patient's risk as one finding varies and all others stay.",
        options.CeterisParibusOptions,
        options.asking("ceteris-paribus"),
        ceteris_paribus.paint,
        ceteris_paribus.describe,
        "It reads as the effect of treatment, and it tries values that cannot go with the "
        "patient's other findings. A flat curve may only mean that the others settle the risk.",
        lead=ceteris_paribus.lead,
        caveat="ceteris_paribus_caveat",
        reveals=True,
    ),
    figure_display(
        "pdp",
        "The cohort's average risk along one finding, with individual curves, or over two.",
        options.PdpOptions,
        options.asking("pdp"),
        pdp.paint,
        pdp.describe,
        "Where findings are correlated, it averages over patients who cannot exist. Opposite "
        "effects cancel in the average, and show only in the individual curves.",
        lead=pdp.lead,
    ),
    figure_display(
        "ale",
        "Accumulated local effects: how risk follows a finding among patients with similar values.",
        options.AleOptions,
        options.asking("ale"),
        ale.paint,
        ale.describe,
        "Each stretch of a curve comes from different patients, so its whole rise holds for "
        "nobody. Its shape shifts with the number of intervals, and with the order of levels.",
        lead=ale.lead,
    ),
    figure_display(
        "lek",
        "Lek's profiles: risk along a finding, with the others at quantiles or by category.",
        options.LekOptions,
        options.asking("lek"),
        lek.paint,
        lek.describe,
        "Its patients are made up: nobody is lowest or highest in everything at once, so the "
        "outer curves show the model where it has seen no data.",
        lead=lek.lead,
        caveat=lek.caveat,
    ),
)
