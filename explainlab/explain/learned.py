"""SHAP values for the kinds of model that explainlab trains beside XGBoost."""

from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from scipy.special import expit

from explainlab.explain.agnostic import Shapley, SumShapley, affordable_rows, in_words
from explainlab.explain.attribution import TOLERANCE, Attribution, Floats
from explainlab.explain.result import Scale
from explainlab.models.figures import SHAP
from explainlab.models.learned import Learned
from explainlab.models.linear import Linear
from explainlab.models.sampling import MAX_BACKGROUND
from explainlab.models.woods import Woods

if TYPE_CHECKING:
    from explainlab.explain.trees import TreeShap

FOREST_NODES = 5_000_000
"""Tree SHAP visits at worst every node for each background row."""
MIN_FOREST_BACKGROUND = 50


def background_size(model: Learned, scale: Scale) -> int:
    if isinstance(model.core, Woods) and scale == "probability":
        rows = FOREST_NODES // len(model.core.left)
        return int(np.clip(rows, MIN_FOREST_BACKGROUND, MAX_BACKGROUND))
    if type(model.core) is Linear:
        return MAX_BACKGROUND
    return affordable_rows(len(model.preparation.features), MAX_BACKGROUND)


def method(model: Learned, scale: Scale, background_rows: int) -> str:
    """In words, for a methods section."""
    exact = Woods if scale == "probability" else Linear
    if type(model.core) is exact:
        return SHAP
    return in_words(len(model.preparation.features), background_rows)


class LearnedShap:
    """Exact for trees on the risk and for logistic regression on the log-odds.

    A feature that the model does not read gets 0, and costs nothing.
    """

    def __init__(self, model: Learned, background: Floats, scale: Scale) -> None:
        self._read = model.preparation.features
        model = replace(model, preparation=model.preparation.packed())
        background = background.take(self._read, axis=1)
        self._model, self._background, self._on_risk = model, background, scale == "probability"
        self._predict = model.probability if self._on_risk else model.log_odds
        self._mean = self._predict(background).mean()

    def __call__(self, cases: Floats) -> Attribution:
        spread, cases = np.zeros(cases.shape), cases.take(self._read, axis=1)
        output, core = self._predict(cases), self._model.core
        unsummed: list[int] = []
        if type(core) is Linear:
            values = self._of_sum(core, cases)
        elif isinstance(core, Woods) and self._on_risk:
            values = self._trees.values(self._model.encode(cases).astype(np.float32))
            gaps = np.abs(output - values.sum(axis=1) - self._mean)
            if unsummed := np.flatnonzero(~(gaps <= TOLERANCE)).tolist():
                values[unsummed] = self._any.values(cases[unsummed])
        else:
            values = self._any.values(cases)
        spread[:, self._read] = values
        # The base takes up the rounding, so that the sum is exactly what the model said.
        return Attribution(output - values.sum(axis=1), spread, output, tuple(unsummed))

    def _of_sum(self, core: Linear, cases: Floats) -> Floats:
        terms = self._terms(core, cases)
        if self._on_risk:
            return self._sums.values(terms)
        return np.asarray(terms - self._terms(core, self._background).mean(axis=0))

    def _terms(self, core: Linear, rows: Floats) -> Floats:
        """Each feature's part of the log-odds. A category's indicators lie side by side."""
        firsts = np.flatnonzero(np.diff(self._model.preparation.owners, prepend=-1))
        return np.add.reduceat(self._model.encode(rows) * core.coefficients, firsts, axis=1)

    @cached_property
    def _sums(self) -> SumShapley:
        core = self._model.core
        assert isinstance(core, Linear)
        terms = self._terms(core, self._background)
        return SumShapley(lambda total: expit(total + core.intercept), terms)

    @cached_property
    def _any(self) -> Shapley:
        return Shapley(self._predict, self._background)

    @cached_property
    def _trees(self) -> "TreeShap":
        from explainlab.explain.trees import TreeShap

        core = self._model.core
        assert isinstance(core, Woods)
        trees = [
            {
                "children_left": core.left[nodes],
                "children_right": core.right[nodes],
                "children_default": core.left[nodes],
                "features": core.input[nodes],
                "thresholds": core.single[nodes].astype(float),
                "values": core.risk[nodes, None] / (len(core.starts) - 1),
                "node_sample_weight": core.count[nodes],
            }
            for nodes in core.trees()
        ]
        background = self._model.encode(self._background).astype(np.float32).astype(float)
        described = {"trees": trees, "tree_output": "probability", "objective": "squared_error"}
        return TreeShap(described, np.ascontiguousarray(background), "probability")
