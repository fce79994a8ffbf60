"""The sample of the cohort whose SHAP values the overviews draw."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from explainlab.data.codebook import Column
from explainlab.errors import UserError
from explainlab.explain.attribution import Floats
from explainlab.explain.subjects import RANKED_CELLS, RANKED_FROM, Cohort

FEWEST = 100
"""Patients, however wide the table."""


class Sample(NamedTuple):
    rows: NDArray[np.intp]
    values: Floats
    shares: Floats

    @property
    def sizes(self) -> Floats:
        """Each feature's mean absolute contribution."""
        sizes: Floats = np.abs(self.shares).mean(axis=0)
        return sizes

    def largest(self, top: int) -> list[int]:
        require_count("top", top)
        return [int(place) for place in np.argsort(-self.sizes, kind="stable")[:top]]


def sample_size(cohort: Cohort) -> int:
    if not (width := cohort.table.shape[1]):
        raise UserError("This display compares features, and the study has none. Choose another.")
    return max(min(RANKED_FROM, RANKED_CELLS // width), FEWEST)


def explained(cohort: Cohort) -> Sample:
    rows, shares = cohort.attributions(sample_size(cohort))
    return Sample(rows, cohort.table[rows], shares)


def require_count(name: str, count: object, least: int = 1) -> None:
    if not isinstance(count, int) or count < least:
        raise UserError(f'"{name}" cannot be {count!r}. Give a whole number of {least} or more.')


def listed(values: Floats) -> list[float | None]:
    """With None for a missing value, as JSON needs."""
    return [None if value != value else value for value in values.tolist()]


def shading(column: Column, values: Floats, shares: Floats) -> tuple[Floats, dict[str, Any]]:
    """Each value from 0 to 1, and the words for the two ends.

    Measurements run from the 5th to the 95th percentile, so that no outlier pales the rest.
    Levels without an order take that of their mean contributions.
    """
    known = ~np.isnan(values)
    if not known.any():
        return values, {"low": "", "high": ""}
    if column.levels:
        codes, places = np.unique(values[known], return_inverse=True)
        means = np.bincount(places, shares[known]) / np.bincount(places)
        order = np.argsort(codes if column.ordered else means, kind="stable")
        shades = np.full(len(values), np.nan)
        shades[known] = np.argsort(order)[places] / max(len(codes) - 1, 1)
        return shades, {"low": column.text(codes[order[0]]), "high": column.text(codes[order[-1]])}
    least, most = values[known].min(), values[known].max()
    low, high = np.quantile(values[known], [0.05, 0.95], method="nearest")
    if low == high:
        low, high = least, most
    return np.clip((values - low) / (high - low or 1), 0, 1), {
        "low": "≤ " * bool(least < low) + column.text(low),
        "high": "≥ " * bool(most > high) + column.text(high),
    }
