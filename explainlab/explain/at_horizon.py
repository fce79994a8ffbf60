"""SHAP values of a survival model's risk by its horizon."""

from functools import partial

import numpy as np

from explainlab.explain.agnostic import Shapley, SumShapley, affordable_rows, in_words
from explainlab.explain.attribution import Attribution, Floats
from explainlab.explain.result import Scale
from explainlab.models.hazards import Hazards, scores
from explainlab.models.interface import SurvivalModel
from explainlab.models.sampling import MAX_BACKGROUND

OWN_BACKGROUND = 100
"""For a user's model, whose predictions may be slow."""


def background_size(model: SurvivalModel, features: int) -> int:
    if not isinstance(model, Hazards):
        return affordable_rows(features, OWN_BACKGROUND)
    return MAX_BACKGROUND if model.linear else affordable_rows(features, MAX_BACKGROUND)


def approach(model: SurvivalModel, training_rows: int) -> tuple[str, int]:
    """How a model trained here is explained, in words, and against at most how many rows."""
    assert isinstance(model, Hazards)
    features = len(model.preparation.fill)
    most = background_size(model, features)
    return in_words(features, min(most, training_rows)), most


class HorizonShap:
    """Mixes what a trained model adds up or splits on, so that no mixture is prepared again."""

    def __init__(self, model: SurvivalModel, background: Floats, scale: Scale) -> None:
        self._predict = model.probability if scale == "probability" else model.log_odds
        self._encode = np.asarray
        if not isinstance(model, Hazards):
            self._shapley = Shapley(self._predict, background)
            return
        link = model.risk_of if scale == "probability" else model.log_odds_of
        self._encode = model.terms if model.linear else model.encode  # type: ignore[assignment]
        if model.linear:
            self._shapley = SumShapley(link, model.terms(background))
        else:
            trees, owners = partial(scores, model.core), model.preparation.owners
            encoded, features = model.encode(background), background.shape[1]
            self._shapley = Shapley(lambda rows: link(trees(rows)), encoded, owners, features)

    def __call__(self, cases: Floats) -> Attribution:
        output, values = self._predict(cases), self._shapley.values(self._encode(cases))
        # The base takes up the rounding, so that the sum is exactly what the model said.
        return Attribution(output - values.sum(axis=1), values, output)
