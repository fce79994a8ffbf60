"""An explained case: all that a display may show, as plain data."""

import json
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Literal, Self

from pydantic import BaseModel

if TYPE_CHECKING:
    import pandas as pd

SHAP = "shap"

Scale = Literal["probability", "log-odds"]
Changes = Mapping[str, float | str | None]
"""What if these features had other values? A number or code, a level's words, or missing."""


class Request(BaseModel, frozen=True):
    """Which explanation a display needs."""

    scale: Scale | None = None
    """None is the study's own."""
    method: str = SHAP
    settings: str = "{}"
    """As JSON, so that a request can be a key. `of` writes it."""

    @classmethod
    def of(cls, method: str, /, scale: Scale | None = None, **settings: Any) -> Self:
        return cls(method=method, scale=scale, settings=json.dumps(settings, sort_keys=True))

    @property
    def arguments(self) -> dict[str, Any]:
        """The settings, with lists as tuples."""
        pairs = json.loads(self.settings).items()
        return {key: tuple(value) if isinstance(value, list) else value for key, value in pairs}


OWN = Request()
"""The explanation that the study file asks for."""


class Table(BaseModel, frozen=True):
    """A method's result: tidy, unrounded, in plain Python values, with its clinical words."""

    rows: list[dict[str, Any]]
    facts: dict[str, Any] = {}
    """What holds for the whole table."""

    def to_pandas(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(self.rows)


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
    groupings: tuple[tuple[str, str], ...] = ()
    """Each other grouping of the codebook, and the finding's group in it."""


class Explanation(BaseModel, frozen=True):
    """`base` plus the contributions equals `output`, which is on `scale`."""

    case: int
    """The data row, counted from 1."""
    truth: int | None
    """None for a patient who was censored before the horizon."""
    probability: float
    scale: Scale
    base: float
    output: float
    contributions: tuple[Contribution, ...]
    """In the codebook's order."""
    groups: tuple[str, ...]
    """The assessment groups, in the order in which they are shown."""
    method: str = SHAP
    table: Table | None = None
    """The result of any method but SHAP. Unless it is additive, the contributions stay SHAP's."""

    @property
    def prediction(self) -> int:
        return int(self.probability >= 0.5)

    @property
    def surrogate_fit(self) -> float | None:
        """R², if the contributions and `output` are a stand-in's rather than the model's."""
        return self.table.facts["r2"] if self.table and "surrogate" in self.table.facts else None

    def to_pandas(self) -> "pd.DataFrame":
        """The method's table, which for SHAP is the contributions."""
        rows = [finding.model_dump(exclude={"groupings"}) for finding in self.contributions]
        return (self.table or Table(rows=rows)).to_pandas()
