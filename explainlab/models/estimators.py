"""The arrays inside a user's own scikit-learn estimator, shaped as those of our own kinds."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from explainlab.models.heads import EstimatorHead
from explainlab.models.linear import Linear
from explainlab.models.preparation import Floats
from explainlab.models.woods import from_trees


@dataclass(frozen=True, eq=False)
class Layered:
    """A network of any depth, to look at. scikit-learn does its predicting."""

    weights: list[Floats]
    biases: list[Floats]
    activation: str

    def layers(self) -> tuple[list[Floats], list[Floats], str]:
        return self.weights, self.biases, self.activation


def core_of(head: EstimatorHead) -> Any:
    """Turned, where need be, so that its output is the study's outcome and not the other class."""
    fitted, sign = head.estimator, 1 if head.positive else -1
    if head.family == "logistic":
        return Linear(np.asarray(sign * np.ravel(fitted.intercept_)[0]), sign * fitted.coef_[0])
    if head.family == "network":
        (*inner, last), (*biases, last_bias) = fitted.coefs_, fitted.intercepts_
        return Layered([*inner, sign * last], [*biases, sign * last_bias], fitted.activation)
    return from_trees(getattr(fitted, "estimators_", [fitted]), head.positive)
