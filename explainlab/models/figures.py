"""The model card as plain data, which a server can read without the numerical libraries."""

from pydantic import BaseModel

from explainlab.data.timing import Timing
from explainlab.models.kinds import Values

SHAP = "interventional SHAP values"


class Metric(BaseModel, frozen=True):
    """An estimate and its 95% interval. All three are None where the denominator is zero."""

    label: str
    value: float | None
    low: float | None
    high: float | None
    method: str


class Confusion(BaseModel, frozen=True):
    tp: int
    fp: int
    fn: int
    tn: int


class Roc(BaseModel, frozen=True):
    fpr: tuple[float, ...]
    tpr: tuple[float, ...]


class CalibrationBin(BaseModel, frozen=True):
    """The mean risk of `n` cases, and the share that has the outcome, with its Wilson interval."""

    n: int
    predicted: float
    observed: float
    low: float
    high: float


class BrierCurve(BaseModel, frozen=True):
    """The Brier score at each time, and that of giving everybody the Kaplan-Meier curve."""

    times: tuple[float, ...]
    model: tuple[float, ...]
    reference: tuple[float, ...]


class OverTime(BaseModel, frozen=True):
    """Figures that allow for censoring, and so use all `n` patients."""

    n: int
    metrics: dict[str, Metric]
    """concordance and brier, and for a model that gives curves integrated_brier."""
    brier: BrierCurve | None
    calibration: tuple[CalibrationBin, ...]
    """What is observed is the Kaplan-Meier risk by the horizon, with Greenwood's interval."""


class Followed(BaseModel, frozen=True):
    timing: Timing
    events: int
    """At any time."""
    unknown: int
    """Patients censored before the horizon."""


class Performance(BaseModel, frozen=True):
    n: int
    metrics: dict[str, Metric]
    """accuracy, sensitivity, specificity, ppv, npv, f1 and auroc, in that order."""
    confusion: Confusion
    roc: Roc
    calibration: tuple[CalibrationBin, ...]
    over_time: OverTime | None = None
    """For follow-up data, where the figures above cover only patients with a known outcome."""


class ModelCard(BaseModel, frozen=True):
    model: str
    outcome: str
    credit: str
    n: int
    """Patients, each counted once."""
    positives: int
    rows: int | None = None
    """Set if the table has more rows than patients."""
    missing_cells: int
    follow_up: Followed | None = None
    parameters: Values | None
    tuned: bool
    recipe: str = ""
    """How features and parameters were chosen within each fold, as a clause."""
    folds: int | None
    seed: int
    out_of_fold: Performance | None
    """All patients, each predicted by the fold model that never saw them."""
    test: Performance | None
    """The 20% test set, predicted by the model of the other 80%."""
    supplied: Performance | None = None
    """In place of those two for a user's own model, which may have been trained on any row."""
    method: str = SHAP
    """What the attributions are. Empty if there are none."""
    background: int | None = None
    """Set if the attributions compare a patient with a sample of this many rows, not with all."""
    notes: tuple[str, ...]
    """What a reader must know to use the figures."""

    @property
    def shown(self) -> Performance:
        """The performance of the predictions that participants see."""
        shown = self.out_of_fold or self.supplied
        assert shown is not None
        return shown
