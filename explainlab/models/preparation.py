"""Turn coded rows into a model's inputs, using only what its training rows say."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from explainlab.data.codebook import Codebook
from explainlab.models.categories import learn_encoding, unordered

Floats = NDArray[np.float64]
Positions = NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class Preparation:
    fill: Floats
    """For each feature, what stands in for a missing value: the median or the commonest level."""
    owners: Positions
    """For each input, its feature."""
    level: Floats
    """For each input, the level that it marks, or NaN."""
    centre: Floats
    spread: Floats
    rates: Floats
    """Rows of (feature, code, outcome rate), for the levels that enter as their rate."""

    def __call__(self, rows: Floats) -> Floats:
        # With an input in each row, every step below runs along contiguous memory.
        inputs = rows.T[self.owners]
        if (missing := np.isnan(inputs)).any():
            np.copyto(inputs, self.fill[self.owners, None], where=missing)
        if len(marks := self._marks):
            inputs[marks] = inputs[marks] == self.level[marks, None]
        for place, codes, rates in self._rated:
            inputs[place] = np.interp(inputs[place], codes, rates)
        if self._scales:
            inputs -= self.centre[:, None]
            inputs /= self.spread[:, None]
        return inputs.T

    @cached_property
    def features(self) -> Positions:
        """Those that have an input."""
        return np.unique(self.owners)

    def only(self, kept: Positions) -> "Preparation":
        """Takes the same rows, and gives the inputs of these features alone."""
        at, rates = np.isin(self.owners, kept), self.rates[np.isin(self.rates[:, 0], kept)]
        level, centre, spread = self.level[at], self.centre[at], self.spread[at]
        return Preparation(self.fill, self.owners[at], level, centre, spread, rates)

    def packed(self) -> "Preparation":
        """Gives the same inputs, from rows that hold only `features`."""
        place = self.features.searchsorted
        rates = np.column_stack([place(self.rates[:, 0]), self.rates[:, 1:]])
        return replace(self, fill=self.fill[self.features], owners=place(self.owners), rates=rates)

    @cached_property
    def _scales(self) -> bool:
        return bool(self.centre.any() or (self.spread != 1).any())

    @cached_property
    def _marks(self) -> Positions:
        return np.flatnonzero(~np.isnan(self.level))

    @cached_property
    def _rated(self) -> list[tuple[int, Floats, Floats]]:
        features, codes, rates = self.rates.T
        places = self.owners.searchsorted(features)
        return [(int(at), codes[places == at], rates[places == at]) for at in np.unique(places)]


def for_sums(table: Floats, codebook: Codebook) -> Preparation:
    """Standardised inputs, with an indicator for each level of a category of three or more.

    Even ordered codes say nothing of the size of their steps. Indicators are not scaled: two levels
    then lie √2 apart, as two standardised values do on average, however rare the levels are.
    """
    pairs = [
        (place, level)
        for place, column in enumerate(codebook.features)
        for level in (sorted(column.levels) if len(column.levels) > 2 else [np.nan])
    ]
    owners = np.array([place for place, _ in pairs], dtype=np.intp)
    level = np.array([level for _, level in pairs], dtype=float)
    common, no_rates = (_fills(table, codebook), owners, level), np.empty((0, 3))
    raw = Preparation(*common, np.zeros(len(pairs)), np.ones(len(pairs)), no_rates)(table)
    spread = np.where(np.isnan(level) & (np.ptp(raw, axis=0) > 0), raw.std(axis=0), 1.0)
    return Preparation(*common, raw.mean(axis=0), spread, no_rates)


def for_splits(table: Floats, labels: NDArray[np.integer], codebook: Codebook) -> Preparation:
    """One input a feature, in its own units. An unordered level enters as its outcome rate."""
    encoding, width = learn_encoding(table, labels, unordered(codebook)), table.shape[1]
    rates = [
        (place, code, known.get(code, encoding.overall))
        for place, known in encoding.rates.items()
        for code in sorted(codebook.features[place].levels)
    ]
    return Preparation(
        fill=_fills(table, codebook),
        owners=np.arange(width),
        level=np.full(width, np.nan),
        centre=np.zeros(width),
        spread=np.ones(width),
        rates=np.array(rates, dtype=float).reshape(-1, 3),
    )


def _fills(table: Floats, codebook: Codebook) -> Floats:
    fills = []
    for column, values in zip(codebook.features, table.T, strict=True):
        known = values[~np.isnan(values)]
        if not len(known):
            fills.append(min(column.levels, default=0))
        elif column.levels:
            codes, counts = np.unique(known, return_counts=True)
            fills.append(codes[counts.argmax()])
        else:
            fills.append(np.median(known))
    return np.array(fills, dtype=float)
