"""These displays, in the order in which they are listed."""

from typing import Any

from explainlab.displays.examples.counterfactual import COUNTERFACTUAL
from explainlab.displays.examples.neighbours import NEIGHBOURS
from explainlab.displays.registry import Display

DISPLAYS: tuple[Display[Any], ...] = (COUNTERFACTUAL, NEIGHBOURS)
