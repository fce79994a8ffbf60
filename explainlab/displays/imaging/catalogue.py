"""These displays, in the order in which they are listed."""

from typing import Any

from explainlab.displays.imaging import dashboard
from explainlab.displays.registry import Display

DISPLAYS: tuple[Display[Any], ...] = (dashboard.DISPLAY,)
