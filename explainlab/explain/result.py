"""An explained case: all that a display may show, as plain data."""

from collections.abc import Mapping
from typing import Literal

from pydantic import BaseModel

Scale = Literal["probability", "log-odds"]
Changes = Mapping[str, float | str | None]
"""What if these features had other values? A number or code, a level's words, or missing."""


class Request(BaseModel, frozen=True):
    """Which explanation a display needs."""

    scale: Scale | None = None
    """None is the study's own."""


OWN = Request()
"""The explanation that the study file asks for."""


class Contribution(BaseModel, frozen=True):
    """One finding of one patient, and how far it moved the model's output."""

    feature: str
    value: float | None
    contribution: float
    label: str
    text: str
    """The value in clinical words and units, such as "129 beats/min" or "Not recorded"."""
    typical: str
    """The cohort's interquartile range, or its commonest level."""
    group: str


class Explanation(BaseModel, frozen=True):
    """`base` plus the contributions equals `output`, which is on `scale`."""

    case: int
    """The data row, counted from 1."""
    truth: int
    probability: float
    scale: Scale
    base: float
    output: float
    contributions: tuple[Contribution, ...]
    """In the codebook's order."""
    groups: tuple[str, ...]
    """The assessment groups, in the order in which they are shown."""

    @property
    def prediction(self) -> int:
        return int(self.probability >= 0.5)
