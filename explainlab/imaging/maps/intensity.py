"""First-order features of windows."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from explainlab.imaging.maps.windows import Array, columns, power, ratio


class Intensities:
    """A column for each window, with NaN outside the region."""

    def __init__(self, windows: Array) -> None:
        self.values = columns(windows)
        self.present = ~np.isnan(self.values)
        self.count: Array = self.present.sum(axis=0, dtype=np.int16).astype(np.intp)

    @cached_property
    def filled(self) -> Array:
        return np.where(self.present, self.values, 0).astype(float)

    @cached_property
    def ordered(self) -> Array:
        return np.sort(self.values.T, axis=1)

    @cached_property
    def mean(self) -> Array:
        return self.average(self.filled)

    def average(self, terms: Array) -> Array:
        return ratio(terms.sum(axis=0), self.count)

    @cached_property
    def deviations(self) -> Array:
        deviations: Array = (self.filled - self.mean) * self.present
        return deviations

    def moment(self, order: int) -> Array:
        return self.average(power(self.deviations, order))

    def ranked(self, ranks: Array) -> Array:
        return self.ordered[np.arange(len(ranks)), ranks].astype(float)

    def percentile(self, percent: int) -> Array:
        """The smallest value with at least `percent` of the values at or below it."""
        return self.ranked((self.count * percent - 1) // 100)

    def median(self) -> Array:
        middle: Array = self.ranked((self.count - 1) // 2) + self.ranked(self.count // 2)
        return middle / 2

    def energy(self) -> Array:
        energy: Array = np.square(self.filled).sum(axis=0)
        return energy

    def kurtosis(self) -> Array:
        return ratio(self.moment(4), self.moment(2) ** 2, otherwise=3) - 3

    def robust_deviation(self) -> Array:
        kept = (self.values >= self.percentile(10)) & (self.values <= self.percentile(90))
        return Intensities(np.where(kept, self.values, np.nan)).mean_deviation()

    def mean_deviation(self) -> Array:
        return self.average(np.abs(self.deviations))


FEATURES: dict[str, Callable[[Intensities], Array]] = {
    "mean": lambda w: w.mean,
    "variance": lambda w: w.moment(2),
    "skewness": lambda w: ratio(w.moment(3), w.moment(2) ** 1.5, otherwise=0),
    "kurtosis": Intensities.kurtosis,
    "median": Intensities.median,
    "minimum": lambda w: np.fmin.reduce(w.values),
    "p10": lambda w: w.percentile(10),
    "p90": lambda w: w.percentile(90),
    "maximum": lambda w: np.fmax.reduce(w.values),
    "interquartile_range": lambda w: w.percentile(75) - w.percentile(25),
    "range": lambda w: np.fmax.reduce(w.values) - np.fmin.reduce(w.values),
    "mean_absolute_deviation": Intensities.mean_deviation,
    "robust_mean_absolute_deviation": Intensities.robust_deviation,
    "energy": Intensities.energy,
    "root_mean_square": lambda w: np.sqrt(w.energy() / w.count),
}
