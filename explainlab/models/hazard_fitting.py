"""Fit a Cox model (statsmodels) or boosted trees (XGBoost) to censored follow-up."""

from typing import Any

import numpy as np
from scipy.optimize import minimize

from explainlab.data.datasets import Dataset
from explainlab.data.follow_up import FollowUp
from explainlab.models.boosting import grow, training_matrix
from explainlab.models.follow_up import Flags, Floats, baseline_hazard, nelson_aalen
from explainlab.models.hazards import Hazards, scores
from explainlab.models.preparation import Positions, for_splits, for_sums

MAX_TIMES = 500
"""statsmodels walks the distinct event times one by one, so a Cox fit pools any beyond these."""


def cox(dataset: Dataset, rows: Positions, kept: Positions, seed: int, penalty: float) -> Hazards:
    """Learns from these rows alone, the censored among them, and from the features `kept`."""
    table, followed = _sample(dataset, rows)
    preparation = for_sums(table, dataset.codebook).only(kept)
    inputs = preparation(table)
    weights = _coefficients(inputs, followed, penalty)
    baseline = baseline_hazard(followed.time, followed.event, scores(weights, inputs))
    return Hazards("cox", preparation, weights, baseline, followed.horizon)


def boosted(
    dataset: Dataset, rows: Positions, kept: Positions, seed: int, **parameters: float
) -> Hazards:
    table, followed = _sample(dataset, rows)
    time, event = followed.time, followed.event
    # Events beyond those expected by each patient's time rank a category's levels fairly.
    excess: Any = event - nelson_aalen(time, event)(time)
    preparation = for_splits(table, excess, dataset.codebook).only(kept)
    inputs = preparation(table)
    # XGBoost reads a censoring from a label's sign, which a time of 0 lacks.
    order = np.unique(time, return_inverse=True)[1] + 1
    matrix = training_matrix(inputs, np.where(event, order, -order))
    rounds = int(parameters.pop("n_estimators"))
    trees = grow(matrix, {"objective": "survival:cox", "base_score": 1, **parameters}, rounds, seed)
    baseline = baseline_hazard(time, event, scores(trees, inputs))
    return Hazards("boosted", preparation, trees, baseline, followed.horizon)


def _sample(dataset: Dataset, rows: Positions) -> tuple[Floats, FollowUp]:
    whole = dataset.follow_up
    assert whole is not None
    followed = FollowUp(whole.time[rows], whole.event[rows], whole.horizon)
    return dataset.features.to_numpy(dtype=float)[rows], followed


def _coefficients(inputs: Floats, followed: FollowUp, penalty: float) -> Floats:
    """Maximises Efron's partial likelihood less penalty / 2 times the squared coefficients.

    PHReg's own fit has no ridge but a slow one, and its Hessian is wrong where times are tied.
    """
    from statsmodels.duration.hazard_regression import (  # type: ignore[import-untyped, import-not-found, unused-ignore]
        PHReg,
    )

    time, event = followed.time, followed.event
    # Along these axes the curvature is about 1, so the search takes few steps.
    spread, directions = np.linalg.eigh(inputs.T @ inputs * event.mean())
    axes = directions / np.sqrt(spread.clip(0) + penalty)
    # A stated absence of a constant spares a search for one, which Cox's model cannot have.
    model = PHReg(_pooled(time, event), inputs, event.astype(int), ties="efron", hasconst=False)

    def loss(point: Floats) -> tuple[float, Floats]:
        weights = axes @ point
        value = penalty / 2 * weights @ weights - model.loglike(weights)
        return value, axes.T @ (penalty * weights - model.score(weights))

    options = {"gtol": 1e-5, "ftol": 1e-14, "maxiter": 500}
    with np.errstate(all="ignore"):
        best = minimize(loss, np.zeros(len(axes)), jac=True, method="L-BFGS-B", options=options)  # type: ignore[call-overload, unused-ignore]
    return np.asarray(axes @ best.x)


def _pooled(time: Floats, event: Flags) -> Floats:
    """Each time's place among the event times, which is all that the likelihood reads."""
    times = np.unique(time[event])
    if len(times) > MAX_TIMES:
        times = np.unique(np.quantile(time[event], np.arange(MAX_TIMES) / MAX_TIMES))
    return np.searchsorted(times, time, side="right").astype(float)
