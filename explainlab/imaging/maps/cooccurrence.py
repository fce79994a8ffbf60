"""GLCM features of windows: symmetric, at distance 1, with the directions merged."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from explainlab.imaging.maps.tally import Tally
from explainlab.imaging.maps.windows import DIRECTIONS, Array, columns, ratio


class Pairs:
    """The pairs of neighbours in each window."""

    def __init__(self, windows: Array) -> None:
        first = np.concatenate([columns(windows[here]) for here, _ in DIRECTIONS])
        second = np.concatenate([columns(windows[there]) for _, there in DIRECTIONS])
        self.low = np.minimum(first, second)
        self.present = self.low > 0
        self.high = np.maximum(first, second) * self.present

    @cached_property
    def levels(self) -> Tally:
        return Tally(np.concatenate([self.low, self.high]))

    @cached_property
    def sums(self) -> Tally:
        return Tally(self.low + self.high)

    @cached_property
    def gaps(self) -> Tally:
        """Differences plus 1, since 0 stands for no pair."""
        return Tally(self.high - self.low + self.present)

    @cached_property
    def cells(self) -> Tally:
        """Each pair in both orders."""
        return self.levels.joined(Tally(np.concatenate([self.high, self.low])))

    def by_difference(self, term: Callable[[Array], Array]) -> Array:
        return self.gaps.mean(lambda gap: term(gap - 1))

    def contrast(self) -> Array:
        return self.by_difference(np.square)

    def joint_variance(self) -> Array:
        both: Array = self.sums.variance() + self.contrast()
        return both / 4

    def correlation(self) -> Array:
        along, across = self.sums.variance(), self.contrast()
        return ratio(along - across, along + across, otherwise=1)

    def joint_entropy(self) -> Array:
        # Sorting each pair once is enough: its order adds one bit unless the levels are equal.
        return Tally(self.low).joined(Tally(self.high)).entropy() + self.by_difference(np.sign)

    def first_information(self) -> Array:
        alone = self.levels.entropy()
        return ratio(self.joint_entropy() - 2 * alone, alone, otherwise=0)

    def second_information(self) -> Array:
        mutual = np.maximum(2 * self.levels.entropy() - self.joint_entropy(), 0)
        correlation: Array = np.sqrt(-np.expm1(-2 * mutual))
        return correlation


FEATURES: dict[str, Callable[[Pairs], Array]] = {
    "joint_maximum": lambda p: p.cells.largest_share(),
    "joint_average": lambda p: p.sums.mean() / 2,
    "joint_variance": Pairs.joint_variance,
    "joint_entropy": Pairs.joint_entropy,
    "difference_average": lambda p: p.gaps.mean() - 1,
    "difference_variance": lambda p: p.gaps.variance(),
    "difference_entropy": lambda p: p.gaps.entropy(),
    "sum_entropy": lambda p: p.sums.entropy(),
    "joint_energy": lambda p: p.cells.energy(),
    "contrast": Pairs.contrast,
    "inverse_difference": lambda p: p.by_difference(lambda k: 1 / (1 + k)),
    "inverse_difference_moment": lambda p: p.by_difference(lambda k: 1 / (1 + k**2)),
    "inverse_variance": lambda p: p.by_difference(lambda k: ratio(np.sign(k), k**2, otherwise=0)),
    "correlation": Pairs.correlation,
    "autocorrelation": lambda p: (p.sums.mean(np.square) - p.contrast()) / 4,
    "cluster_tendency": lambda p: p.sums.variance(),
    "cluster_shade": lambda p: p.sums.central_moment(3),
    "cluster_prominence": lambda p: p.sums.central_moment(4),
    "information_correlation_1": Pairs.first_information,
    "information_correlation_2": Pairs.second_information,
}
