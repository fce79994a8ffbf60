"""These displays, in the order in which they are listed."""

from typing import Any

from explainlab.displays.insides import coefficients, garson, network, rules
from explainlab.displays.registry import Display

DISPLAYS: tuple[Display[Any], ...] = (
    coefficients.DISPLAY,
    rules.DISPLAY,
    garson.DISPLAY,
    network.DISPLAY,
)
