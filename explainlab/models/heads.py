"""The last step of a user's model, which turns encoded rows into a risk."""

import json
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import xgboost
from numpy.typing import NDArray
from scipy.special import logit
from sklearn.ensemble import (
    ExtraTreesClassifier,
    GradientBoostingClassifier,
    HistGradientBoostingClassifier,
    RandomForestClassifier,
)
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.tree import DecisionTreeClassifier

from explainlab.errors import UserError
from explainlab.models.interface import CERTAIN
from explainlab.models.model_files import ELSEWHERE, MISSING

Floats = NDArray[np.float64]

MAX_NODES = 32_000
"""shap numbers a tree's nodes in 16 bits."""
FORESTS = (DecisionTreeClassifier, RandomForestClassifier, ExtraTreesClassifier)
BOOSTED = (GradientBoostingClassifier, HistGradientBoostingClassifier)
FAMILIES = {
    "logistic": LogisticRegression,
    "tree": DecisionTreeClassifier,
    "forest": (RandomForestClassifier, ExtraTreesClassifier),
    "network": MLPClassifier,
}
"""Nearest neighbours are absent: their rows may be unknown, or hold the patient's own outcome."""


class BoosterHead:
    shallow = True
    name = "XGBoost"
    family = "xgboost"

    def __init__(self, booster: xgboost.Booster) -> None:
        learner = json.loads(booster.save_config())["learner"]
        objective, self._kind = learner["objective"]["name"], learner["gradient_booster"]["name"]
        if objective not in ("binary:logistic", "reg:logistic") or self._kind == "gblinear":
            raise UserError(
                f"the XGBoost model is a {self._kind} with the objective {objective}. Only trees "
                f"with binary:logistic can be explained here. {ELSEWHERE}"
            )
        self.classes: list[Any] = [0, 1]
        self.positive = 1
        self.names = list(booster.feature_names) if booster.feature_names else None
        self.width = booster.num_features()
        self.missing = float(booster.attr(MISSING) or "nan")
        self.categories = _categories(booster)
        best, self.grown = booster.attr("best_iteration"), booster.num_boosted_rounds()
        # After early stopping the booster holds more trees than predict_proba uses.
        self.rounds = min(int(best) + 1, self.grown) if best else self.grown
        self._booster = booster[: self.rounds]
        self._booster.feature_names = None
        self._booster.set_param({"nthread": 1})

    def log_odds(self, encoded: Floats) -> Floats:
        margin = self._booster.inplace_predict(encoded, predict_type="margin")
        return np.asarray(margin if self.positive else -margin, dtype=float)

    def probability(self, encoded: Floats) -> Floats:
        risk = np.asarray(self._booster.inplace_predict(encoded), dtype=float)
        return risk if self.positive else 1 - risk

    def trees(self, scale: str) -> Any:
        """What shap can explain on this scale, if anything. It cannot follow a category's split."""
        return self._booster if self._plain else None

    @cached_property
    def _plain(self) -> bool:
        largest = max(tree.count("\n") for tree in self._booster.get_dump())
        return self._kind == "gbtree" and not self.categories and largest < MAX_NODES


class EstimatorHead:
    def __init__(self, estimator: Any) -> None:
        self.estimator = estimator
        self.name = f"scikit-learn {type(estimator).__name__}"
        self.family = next((k for k, v in FAMILIES.items() if isinstance(estimator, v)), "other")
        self.classes: list[Any] = np.asarray(estimator.classes_).tolist()
        self.positive = 1
        self.names = input_names(estimator)
        self.width = getattr(estimator, "n_features_in_", None)
        self.shallow = isinstance(estimator, BOOSTED)
        if isinstance(estimator, (*FORESTS, GradientBoostingClassifier)):
            _round_thresholds_down(estimator)

    def probability(self, encoded: Any) -> Floats:
        risks = self.estimator.predict_proba(self._named(encoded))
        return np.asarray(risks[:, self.positive], dtype=float)

    def log_odds(self, encoded: Any) -> Floats:
        if isinstance(self.estimator, LogisticRegression) or self._logistic_trees:
            margin = self.estimator.decision_function(self._named(encoded))
            return np.asarray(margin if self.positive else -margin, dtype=float)
        return np.asarray(logit(self.probability(encoded).clip(CERTAIN, 1 - CERTAIN)))

    def trees(self, scale: str) -> Any:
        """What shap can explain on this scale, if anything. A forest has no log-odds to share."""
        model = self.estimator
        if isinstance(model, FORESTS) and scale == "probability":
            largest = max(tree.tree_.node_count for tree in getattr(model, "estimators_", [model]))
            return model if largest < MAX_NODES else None
        plain = getattr(model, "is_categorical_", None) is None and not getattr(model, "init", None)
        return model if self._logistic_trees and plain else None

    @property
    def _logistic_trees(self) -> bool:
        return isinstance(self.estimator, BOOSTED) and self.estimator.loss == "log_loss"

    def _named(self, encoded: Any) -> Any:
        if self.names and isinstance(encoded, np.ndarray):
            return pd.DataFrame(encoded, columns=self.names, copy=False)
        return encoded


def _round_thresholds_down(model: Any) -> None:
    """shap rounds thresholds to the nearest single-precision number, which can cross a value.

    These trees read their input in single precision, so rounding down changes no prediction.
    """
    members = getattr(model, "estimators_", [model])
    for member in members.ravel() if isinstance(members, np.ndarray) else members:
        exact = member.tree_.threshold
        nearest = exact.astype(np.float32)
        exact[:] = np.where(nearest > exact, np.nextafter(nearest, np.float32("-inf")), nearest)


def input_names(estimator: Any) -> list[str] | None:
    names = getattr(estimator, "feature_names_in_", None)
    return None if names is None else list(names)


def _categories(booster: xgboost.Booster) -> dict[int, list[Any] | None]:
    """Each categorical input's levels in the order of training, or None if it knows only codes."""
    places = [place for place, kind in enumerate(booster.feature_types or ()) if kind == "c"]
    if not places:
        return {}
    stored = booster.get_categories(export_to_arrow=True)
    levels = (
        [None] * booster.num_features() if stored.empty() else [v for _, v in stored.to_arrow()]
    )
    return {place: None if (own := levels[place]) is None else own.to_pylist() for place in places}
