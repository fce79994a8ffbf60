"""Score a set of predictions against what is known of each patient."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from explainlab.data.datasets import Dataset
from explainlab.models.figures import Performance
from explainlab.models.interface import Model, SurvivalModel
from explainlab.models.metrics import evaluate
from explainlab.models.timed_metrics import Judge


class Predicted(NamedTuple):
    """Some rows, their risks, and the model that gave those."""

    rows: NDArray[np.intp]
    risk: NDArray[np.float64]
    model: Model | None


def performance(
    dataset: Dataset, cohort: NDArray[np.intp], predictions: Sequence[Predicted]
) -> Performance | None:
    """Of the predicted rows in `cohort`. None unless each outcome is known twice among them."""
    risk = np.full(len(dataset.outcome), np.nan)
    for one in predictions:
        risk[one.rows] = one.risk
    part = ~np.isnan(risk[cohort])
    rows = cohort[part]
    known = rows[dataset.known[rows]]
    truth = dataset.outcome.to_numpy()[known]
    if np.bincount(truth, minlength=2).min() < 2:
        return None
    scored = evaluate(truth, risk[known])
    if dataset.follow_up is None:
        return scored
    judge = Judge.of(dataset.follow_up, cohort)
    curves = _curves(dataset, predictions, judge.times)
    over_time = judge(part, risk[rows], None if curves is None else curves[rows])
    return scored.model_copy(update={"over_time": over_time})


def _curves(
    dataset: Dataset, predictions: Sequence[Predicted], times: NDArray[np.float64]
) -> NDArray[np.float64] | None:
    table = dataset.features.to_numpy(dtype=float)
    curves = np.empty((len(table), len(times)))
    for rows, _, model in predictions:
        if not isinstance(model, SurvivalModel):
            return None
        curves[rows] = model.survival(table[rows], times)
    return curves
