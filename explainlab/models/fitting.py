"""Fit a model of any kind on some rows and some features."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from explainlab.data.datasets import Dataset
from explainlab.models import boosting, learned
from explainlab.models.categories import learn_encoding, unordered
from explainlab.models.interface import Model
from explainlab.models.kinds import KINDS, LIGHTGBM, XGBOOST, Values
from explainlab.models.preparation import Positions
from explainlab.models.settings import Parameters

Fitter = Callable[[Values], Model]


def fitter(kind: str, dataset: Dataset, rows: Positions, kept: Positions, seed: int) -> Fitter:
    """Prepares the rows once, for any number of fits.

    The models take a column for every feature, and read only those at `kept`.
    """
    if KINDS[kind].survival:
        fit = learned.named(KINDS[kind].fit)
        return lambda values: fit(dataset, rows, kept, seed, **values)
    if kind not in (XGBOOST, LIGHTGBM):
        return learned.fitter(kind, dataset, rows, seed, kept)
    table, labels = dataset.features.to_numpy()[rows], dataset.outcome.to_numpy()[rows]
    encode = learn_encoding(table, labels, unordered(dataset.codebook))
    inputs, width = encode(table)[:, kept], table.shape[1]
    if kind == LIGHTGBM:
        from explainlab.models import light

        cases = light.binned(inputs, labels)
        return lambda values: light.Light(
            light.converted(light.grow(cases, values, seed), kept, width), encode
        )
    matrix = boosting.training_matrix(np.ascontiguousarray(inputs), labels)

    def boosted(values: Values) -> Model:
        model = boosting.fit(matrix, Parameters.model_validate(values), seed)
        return replace(model.widened(kept, width), encode=encode)

    return boosted
