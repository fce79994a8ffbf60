"""These displays, in the order in which they are listed."""

from typing import Any

from explainlab.displays.cohort import beeswarm, dependence, drift, heatmap, importance
from explainlab.displays.registry import Display

DISPLAYS: tuple[Display[Any], ...] = (
    importance.DISPLAY,
    beeswarm.DISPLAY,
    dependence.DISPLAY,
    heatmap.DISPLAY,
    drift.DISPLAY,
)
