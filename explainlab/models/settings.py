"""The `[model]` table of a study file."""

from collections.abc import Mapping, Sequence
from typing import Self

from pydantic import BaseModel, Field, model_validator

PAPER_GRID: Mapping[str, Sequence[float]] = {
    "min_child_weight": (1, 5, 10),
    "gamma": (1, 2, 5),
    "subsample": (0.6, 0.8, 1.0),
    "colsample_bytree": (0.6, 0.8, 1.0),
    "max_depth": (3, 4, 5),
}


class Parameters(BaseModel, frozen=True, extra="forbid", strict=True, allow_inf_nan=False):
    """XGBoost's parameters: the five that the paper tuned, and XGBoost's defaults for the rest."""

    max_depth: int = Field(default=3, ge=1, le=10)
    min_child_weight: float = Field(default=5.0, ge=0, le=100)
    gamma: float = Field(default=2.0, ge=0, le=100)
    subsample: float = Field(default=0.6, gt=0, le=1)
    colsample_bytree: float = Field(default=0.6, gt=0, le=1)
    n_estimators: int = Field(default=100, ge=1, le=2000)
    learning_rate: float = Field(default=0.3, gt=0, le=1)


class ModelSettings(Parameters, frozen=True):
    folds: int = Field(default=10, ge=2, le=50)
    """How many models share out the cases, each predicting those that it never saw."""
    tune: bool = False
    """Whether the paper's grid search chooses the five parameters that it covers."""
    file: str | None = None
    """The user's own fitted model, in place of training."""
    predictions: str | None = None
    """A table of predictions and attributions made elsewhere, in place of any model."""
    positive: str | int | None = None
    """Which class of the model in `file` is the outcome."""

    @property
    def supplied(self) -> bool:
        return self.file is not None or self.predictions is not None

    @model_validator(mode="after")
    def _one_origin(self) -> Self:
        if self.file is not None and self.predictions is not None:
            raise ValueError("file and predictions both supply the model. Keep one of the two.")
        if self.positive is not None and self.file is None:
            raise ValueError("positive names a class of your own model. Add file, or remove it.")
        changed = self.model_dump(
            exclude={"file", "predictions", "positive"}, exclude_defaults=True
        )
        for name in changed if self.supplied else ():
            raise ValueError(f"your own model is not trained here, so {name} is unused. Remove it.")
        return self

    @model_validator(mode="after")
    def _tuning_overrules_nothing(self) -> Self:
        for name in PAPER_GRID if self.tune else ():
            if getattr(self, name) != Parameters.model_fields[name].default:
                raise ValueError(f"tune = true chooses {name} itself. Remove one of the two lines.")
        return self

    def parameters(self) -> Parameters:
        return Parameters(**self.model_dump(include=set(Parameters.model_fields)))
