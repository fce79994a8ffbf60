"""Give the levels of an unordered category an order that trees can split."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike, NDArray

from explainlab.data.codebook import Codebook

SMOOTHING = 10
"""A level's rate is drawn towards the overall rate as if by this many more patients."""


@dataclass(frozen=True)
class Encoding:
    """Each level stands for its outcome rate in the training rows, whatever its code.

    A feature stays one column, so its SHAP value is exact and no sum over indicator columns.
    """

    rates: dict[int, dict[int, float]] = field(default_factory=dict)
    """By column and code."""
    overall: float = 0.0
    """Stands for a level that no training row has."""

    def __call__(self, matrix: ArrayLike) -> NDArray[np.float32]:
        # Single precision is what the trees compare.
        table = np.asarray(matrix)
        encoded = table.astype(np.float32)
        for column, rates in self.rates.items():
            codes, inverse = np.unique(table[:, column], return_inverse=True)
            values = [code if np.isnan(code) else rates.get(code, self.overall) for code in codes]
            encoded[:, column] = np.array(values)[inverse]
        return encoded


def unordered(codebook: Codebook) -> list[int]:
    """The columns whose codes mean nothing. Two levels split alike in either order."""
    return [i for i, f in enumerate(codebook.features) if len(f.levels) > 2 and not f.ordered]


def learn_encoding(
    table: NDArray[np.float64], labels: NDArray[np.integer], columns: Iterable[int]
) -> Encoding:
    overall, rates = float(labels.mean()), {}
    for column in columns:
        known = ~np.isnan(table[:, column])
        codes, inverse = np.unique(table[known, column], return_inverse=True)
        positives = np.bincount(inverse, labels[known]) + SMOOTHING * overall
        smoothed = positives / (np.bincount(inverse) + SMOOTHING)
        rates[column] = dict(zip(map(int, codes), smoothed.tolist(), strict=True))
    return Encoding(rates, overall)
