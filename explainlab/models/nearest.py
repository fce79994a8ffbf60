"""k-nearest neighbours, in which every patient tied with the k-th has a vote."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from explainlab.models.learned import Core, Sample
from explainlab.models.preparation import Floats, Positions
from explainlab.models.sampling import MAX_REFERENCE, one_row_each
from explainlab.models.sampling import sample as sampled

TIE = 1e-8
"""Squared distances this close are equal, so neither rounding nor the order of rows decides."""
CELLS = 40_000


@dataclass(frozen=True, eq=False)
class Nearest(Core):
    points: Floats
    labels: Floats
    rows: Positions
    """Each point's place in the data."""
    k: Positions

    def probability(self, inputs: Floats) -> Floats:
        size, risk = max(CELLS // len(self.points), 32), np.empty(len(inputs))
        for at in range(0, len(inputs), size):
            # Sums of ones are exact in single precision.
            ill, voters = (self.voters(inputs[at : at + size]).astype(np.float32) @ self._ballot).T
            risk[at : at + size] = ill.astype(float) / voters
        return risk

    def voters(self, inputs: Floats) -> NDArray[np.bool_]:
        """For each row of inputs, which points are its neighbours."""
        # The squared distance, less the row's own squared length, which changes no order.
        far = np.column_stack([inputs, np.ones(len(inputs))]) @ self._lifted
        last = int(self.k) - 1
        return np.asarray(far <= np.partition(far, last, axis=1)[:, last, None] + TIE)

    @cached_property
    def _lifted(self) -> Floats:
        return np.vstack([-2 * self.points.T, (self.points**2).sum(axis=1)])

    @cached_property
    def _ballot(self) -> NDArray[np.float32]:
        return np.column_stack([self.labels, np.ones(len(self.labels))]).astype(np.float32)


def knn(sample: Sample, neighbours: int) -> Nearest:
    kept = sampled(one_row_each(sample.patients, sample.seed), MAX_REFERENCE, sample.seed)
    k = np.asarray(min(neighbours, len(kept)))
    return Nearest(sample.inputs[kept], sample.labels[kept].astype(float), sample.rows[kept], k)
