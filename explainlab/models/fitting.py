"""Fit a model of any kind on some rows and some features."""

from collections.abc import Callable

from explainlab.data.datasets import Dataset
from explainlab.models import learned
from explainlab.models.interface import Model
from explainlab.models.kinds import KINDS, Values
from explainlab.models.preparation import Positions

Fitter = Callable[[Values], Model]


def timed(dataset: Dataset) -> bool:
    """Whether the outcome is a time to event."""
    return getattr(dataset, "follow_up", None) is not None


def fitter(kind: str, dataset: Dataset, rows: Positions, kept: Positions, seed: int) -> Fitter:
    """Prepares the rows once, for any number of fits. The models take every feature's column."""
    if KINDS[kind].survival:
        fit = learned.named(KINDS[kind].fit)
        return lambda values: fit(dataset, rows, kept, seed, **values)
    return lambda values: learned.fit(kind, dataset, rows, values, seed)
