"""What every survival model of a user's shares: its horizon, and checks on what it returns."""

from abc import ABC, abstractmethod

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import logit

from explainlab.data.datasets import Dataset
from explainlab.errors import UserError
from explainlab.models.follow_up import Floats
from explainlab.models.interface import CERTAIN

CHUNK_CELLS = 1_000_000
ROUNDING = 1e-6
PROBED_ROWS, PROBED_TIMES = 50, 7


class OwnCurves(ABC):
    """An `interface.SurvivalModel`."""

    family = "other"
    kind: str
    name: str

    def __init__(self, dataset: Dataset) -> None:
        if dataset.follow_up is None:
            raise UserError(
                "a survival model needs follow-up times, and these data have none. Name their "
                "column with `new --time COLUMN`, or add [follow_up] to the codebook."
            )
        self.dataset, self.horizon = dataset, dataset.follow_up.horizon
        self._probed_times = np.linspace(0, self.horizon, PROBED_TIMES + 1)[1:]

    @abstractmethod
    def _curves(self, rows: Floats, times: Floats) -> ArrayLike:
        """At distinct, rising times."""

    @abstractmethod
    def dump(self) -> bytes: ...

    def notes(self) -> list[str]:
        """What was assumed in matching the model to the table."""
        return []

    def survival(self, matrix: ArrayLike, times: ArrayLike) -> Floats:
        rows = np.atleast_2d(np.asarray(matrix, dtype=float))
        distinct, places = np.unique(np.asarray(times, dtype=float).ravel(), return_inverse=True)
        size = max(CHUNK_CELLS // max(rows.shape[1], len(distinct)), 1)
        curves = np.empty((len(rows), len(distinct)))
        for at in range(0, len(rows), size):
            part = rows[at : at + size]
            curves[at : at + size] = self._checked(self._curves(part, distinct), part, distinct)
        return curves[:, places]

    def probability(self, matrix: ArrayLike) -> Floats:
        return 1 - self.survival(matrix, [self.horizon])[:, 0]

    def log_odds(self, matrix: ArrayLike) -> Floats:
        return np.asarray(logit(self.probability(matrix).clip(CERTAIN, 1 - CERTAIN)))

    def _probe(self) -> tuple[Floats, Floats]:
        """A few rows and times, never equally many, so that a transposed answer is noticed."""
        rows = self.dataset.features.iloc[:PROBED_ROWS].to_numpy(dtype=float)
        return rows[: len(rows) - (len(rows) == PROBED_TIMES)], self._probed_times

    def _checked(self, answer: ArrayLike, rows: Floats, times: Floats) -> Floats:
        wanted = (len(rows), len(times))
        try:
            curves = np.asarray(answer, dtype=float)
        except (TypeError, ValueError):
            curves = np.empty(0)
        if curves.shape != wanted:
            turned = " Transpose it, with .T." * (curves.shape == wanted[::-1])
            raise UserError(
                f"the model must return numbers with a row for each patient and a column for each "
                f"time, here {wanted}, and returns the shape {curves.shape}.{turned}"
            )
        if np.isnan(curves).any():
            raise UserError(
                "the model returns NaN for some patients. A missing value reaches it as NaN, so "
                "fill those in first."
            )
        if curves.min() < -ROUNDING or curves.max() > 1 + ROUNDING:
            raise UserError(
                f"the model returns values from {curves.min():.3g} to {curves.max():.3g}. Return "
                "the chance of no event by each time, from 0 to 1."
            )
        if (np.diff(curves) > ROUNDING).any():
            raise UserError(
                "the model's curves rise with time. Return the chance of no event by each time, "
                "not the risk or the hazard."
            )
        return curves.clip(0, 1)
