"""Logistic regression with an elastic-net penalty, by glmnet's method.

scikit-learn's own solver for it, SAGA, needs thousands of passes over correlated features. Newton
steps around its coordinate descent for least squares reach the same minimum in a few.
"""

import numpy as np
from scipy.special import expit, logit
from sklearn.linear_model import enet_path

from explainlab.models.learned import Sample
from explainlab.models.linear import Linear
from explainlab.models.preparation import Floats

STEPS, HALVINGS = 50, 20
SETTLED = 1e-7
"""The relative fall in the objective at which the steps stop."""
LEAST_WEIGHT = 1e-5


def net(sample: Sample, penalty: float, l1_ratio: float, start: Linear | None = None) -> Linear:
    """Minimises the summed log loss + penalty × (l1_ratio × Σ|w| + (1 − l1_ratio) × Σw² / 2)."""
    inputs, labels = sample.inputs, sample.labels

    def objective(model: Linear) -> float:
        odds, weights = model.log_odds(inputs), model.coefficients
        size = l1_ratio * np.abs(weights).sum() + (1 - l1_ratio) * (weights @ weights) / 2
        return float((np.logaddexp(0, odds) - labels * odds).sum() + penalty * size)

    model = start or Linear(np.asarray(logit(labels.mean())), np.zeros(inputs.shape[1]))
    for _ in range(STEPS):
        before, moved = objective(model), _newton_step(sample, model, penalty, l1_ratio)
        for _ in range(HALVINGS):
            if (after := objective(moved)) <= before * (1 + SETTLED):
                break
            moved = Linear(
                np.asarray((model.intercept + moved.intercept) / 2),
                (model.coefficients + moved.coefficients) / 2,
            )
        model = moved
        if before - after <= SETTLED * before:
            break
    return model


def _newton_step(sample: Sample, model: Linear, penalty: float, l1_ratio: float) -> Linear:
    odds = model.log_odds(sample.inputs)
    risk: Floats = expit(odds)
    weights = (risk * (1 - risk)).clip(LEAST_WEIGHT)
    target, roots = odds + (sample.labels - risk) / weights, np.sqrt(weights)
    # Centring on the weighted means leaves the intercept out of the penalty.
    centre, level = weights @ sample.inputs / weights.sum(), weights @ target / weights.sum()
    path = enet_path(
        np.asfortranarray((sample.inputs - centre) * roots[:, None]),
        (target - level) * roots,
        l1_ratio=l1_ratio,
        alphas=[penalty / len(odds)],
        coef_init=model.coefficients.copy(),
        precompute=False,
        check_input=False,
        tol=1e-5,
    )
    coefficients = path[1][:, 0]
    return Linear(np.asarray(level - centre @ coefficients), coefficients)
