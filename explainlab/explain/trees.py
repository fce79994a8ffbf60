"""Interventional tree SHAP, from the shap library."""

from typing import Any

import numpy as np
import shap
from numpy.typing import NDArray

from explainlab.errors import UserError
from explainlab.explain.attribution import TOLERANCE, Attribution, Floats
from explainlab.explain.result import Scale
from explainlab.models.boosting import Boosted


class TreeShap:
    """Parses the trees once, for any number of calls."""

    def __init__(self, estimator: Any, background: NDArray[Any], scale: Scale) -> None:
        self._explainer = shap.TreeExplainer(
            estimator,
            # Left to itself, shap samples 100 rows.
            shap.maskers.Independent(background, max_samples=len(background)),
            feature_perturbation="interventional",
            model_output="probability" if scale == "probability" else "raw",
        )

    def values(self, cases: NDArray[Any]) -> Floats:
        # The callers check the sums against the model itself.
        return np.asarray(self._explainer.shap_values(cases, check_additivity=False))


class BoostedShap:
    def __init__(self, model: Boosted, background: Floats, scale: Scale) -> None:
        self._encode = model.encode
        self._predict = model.probability if scale == "probability" else model.log_odds
        self._shap = TreeShap(model.booster, model.encode(background).astype(float), scale)
        self._mean = self._predict(background).mean()

    def __call__(self, cases: Floats) -> Attribution:
        contributions, output = self._shap.values(self._encode(cases)), self._predict(cases)
        # The base takes up the rounding, so that the sum is exactly what the model said.
        base = output - contributions.sum(axis=1)
        if not np.allclose(base, self._mean, rtol=0, atol=TOLERANCE):
            raise UserError(
                f"The values from shap {shap.__version__} do not add up to XGBoost's predictions. "
                "Install the versions of shap and xgboost that explainlab pins."
            )
        return Attribution(base, contributions, output)
