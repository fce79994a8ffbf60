"""Statistics of whole numbers that are counted in each window.

A texture matrix is nearly empty in a small window, so none is built. Its entries (pairs, runs or
zones) are listed instead, a column for each window, with 0 where there is no entry.
"""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from explainlab.imaging.maps.windows import Array, power, ratio


class Tally:
    def __init__(self, values: Array) -> None:
        self.values = values

    @cached_property
    def count(self) -> Array:
        count: Array = (self.values > 0).sum(axis=0, dtype=np.uint16)
        return count.astype(float)

    def table(self, term: Callable[[Array], Array]) -> Array:
        """`term` of each number up to the largest, so that entries need only look it up."""
        table = np.zeros(int(self.values.max()) + 1)
        table[1:] = term(np.arange(1.0, len(table)))
        return table

    def average(self, terms: Array) -> Array:
        return ratio(terms.sum(axis=0), self.count)

    def mean(self, term: Callable[[Array], Array] | None = None) -> Array:
        return self.average(self.table(term).take(self.values) if term else self.values)

    def variance(self) -> Array:
        variance: Array = self.mean(np.square) - self.mean() ** 2
        return variance

    def central_moment(self, order: int) -> Array:
        deviations = (self.values - self.mean()) * (self.values > 0)
        return self.average(power(deviations, order))

    def joined(self, other: "Tally") -> "Tally":
        """Each entry's two numbers as one: its place in a table with a column for each `other`."""
        base = int(other.values.max()) + 1
        return Tally(self.values.astype(np.int32) * base + other.values)

    def energy(self) -> Array:
        """The sum of the squared shares of the distinct numbers."""
        return ratio(self._over_frequencies(np.add, np.square), self.count**2)

    def entropy(self) -> Array:
        """In bits."""
        whole = _times_log(self.count)
        return ratio(whole - self._over_frequencies(np.add, _times_log), self.count)

    def largest_share(self) -> Array:
        return ratio(self._over_frequencies(np.maximum, np.positive), self.count)

    def _over_frequencies(self, combine: np.ufunc, term: Callable[[Array], Array]) -> Array:
        """Combine `term` of how often each distinct number occurs in a window."""
        # numpy sorts 32 bits with vector instructions on most processors, and 8 or 16 on few.
        ordered = self.values.T.astype(np.int32, order="C")
        ordered.sort(axis=1)
        length, flat = ordered.shape[1], ordered.ravel()
        is_first = np.ones(flat.size + 1, bool)
        np.not_equal(flat[1:], flat[:-1], out=is_first[1:-1])
        is_first[::length] = True
        firsts = np.flatnonzero(is_first)
        frequencies = np.diff(firsts)
        windows = np.searchsorted(firsts, np.arange(0, flat.size, length))
        frequencies[windows[ordered[:, 0] == 0]] = 0
        return combine.reduceat(term(np.arange(length + 1.0)).take(frequencies), windows)


def _times_log(counts: Array) -> Array:
    product: Array = counts * np.log2(np.maximum(counts, 1))
    return product
