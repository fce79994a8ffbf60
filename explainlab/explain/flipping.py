"""Find the cheapest change to a row that takes a model's risk across the threshold.

Combinations are tried from the cheapest up. Each flip that is found bounds the cost of those
that are still worth trying, often so tightly that all of them can be.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import log, prod
from typing import Self

import numpy as np
from numpy.typing import NDArray

from explainlab.explain.attribution import Floats
from explainlab.models.interface import THRESHOLD

BUDGET, BUDGET_CELLS = 20_000, 2_000_000
"""Combinations in one grid: fewer on a wide table, where each costs more to predict."""
CERTAINTY = 8
"""How many budgets it is worth to be sure that nothing flips."""
FEWEST = 750
SCREENING = 2_000
FINENESS = (128, 64, 40, 28, 20, 16, 12, 10, 8, 6, 5, 4, 3, 2)
CHUNK_ROWS, CHUNK_CELLS = 2_048, 1_000_000
TIE = 1e-9


@dataclass(frozen=True)
class Moves:
    """The other values that one feature may take, in rising order, and the cost of each."""

    position: int
    values: Floats
    costs: Floats

    def only(self, kept: NDArray[np.intp] | NDArray[np.bool_] | slice) -> Self:
        return type(self)(self.position, self.values[kept], self.costs[kept])

    def thinned(self, count: int) -> Self:
        """Evenly spread, and with both ends."""
        if len(self.values) <= count:
            return self
        return self.only(np.linspace(0, len(self.values) - 1, count).round().astype(np.intp))

    def around(self, row: Floats, reach: int) -> Self:
        middle = int(np.searchsorted(self.values, row[self.position]))
        return self.only(slice(max(middle - reach, 0), middle + reach + 1))


@dataclass(frozen=True)
class Flip:
    values: Floats | None
    """The changed row, if one flips the prediction."""
    risk: float
    """The changed row's. Without a flip, the nearest to the threshold that was reached."""
    cost: float
    exact: bool
    """Whether every cheaper combination was tried; without a flip, every combination."""
    tried: int
    searched: int
    """How many features were free to change together."""


def smallest_flip(
    probability: Callable[[Floats], Floats], values: Floats, moves: Sequence[Moves]
) -> Flip:
    search = _Search(probability, values)
    every = [each for each in moves if len(each.values)]
    # As many features may change together as fit the budget with two other values each.
    most = int(log(search.budget, 3))
    kept = every if len(every) <= most else search.strongest(every, most)
    for each in kept:
        search.grid([each])
    exact = False
    for _ in range(3):
        before = search.cost
        if exact := search.grid(kept):
            break
        search.polish(kept)
        if search.cost == before:
            break
    size = prod(len(each.values) + 1 for each in kept)
    if not exact and search.best is None and size <= CERTAINTY * search.budget:
        exact = search.grid(kept, size)
    exact = exact and len(kept) == len(every)
    return Flip(search.best, search.risk, search.cost, exact, search.tried, len(kept))


class _Search:
    def __init__(self, probability: Callable[[Floats], Floats], values: Floats) -> None:
        self.probability, self.values = probability, values
        self.risk = float(probability(values[None])[0])
        self.positive = self.risk >= THRESHOLD
        self.best: Floats | None = None
        self.cost, self.tried = np.inf, 0
        self.budget = max(min(BUDGET, BUDGET_CELLS // len(values)), FEWEST)
        self.chunk = max(1, min(CHUNK_ROWS, CHUNK_CELLS // len(values)))

    def strongest(self, every: Sequence[Moves], most: int) -> list[Moves]:
        """The features that, each changed alone, take the risk furthest to the other side."""
        few = [each.thinned(max(2, SCREENING // len(every))) for each in every]
        counts = [len(each.values) for each in few]
        positions = np.repeat([each.position for each in few], counts)
        others = np.concatenate([each.values for each in few])
        risks = np.empty(len(others))
        for start in range(0, len(others), self.chunk):
            part = slice(start, start + self.chunk)
            rows = np.tile(self.values, (len(others[part]), 1))
            rows[np.arange(len(rows)), positions[part]] = others[part]
            risks[part] = self.probability(rows)
        self.tried += len(risks)
        left = np.minimum.reduceat(risks if self.positive else -risks, np.cumsum([0, *counts[:-1]]))
        return [every[i] for i in np.sort(np.argsort(left, kind="stable")[:most])]

    def grid(self, moves: Sequence[Moves], budget: int | None = None) -> bool:
        """Try what is cheaper than the best so far. False if only a coarser grid could be tried."""
        bound = self.cost - TIE
        cheap = [each.only(each.costs < bound) for each in moves]
        most = max((len(each.values) for each in cheap), default=0)
        for count in (most, *(count for count in FINENESS if count < most)):
            thin = [each.thinned(count) for each in cheap]
            if found := _combinations(self.values, thin, bound, budget or self.budget):
                self._first_flip([each.position for each in thin], *found)
                return count == most
        return False

    def polish(self, moves: Sequence[Moves]) -> None:
        """Close in on the best so far, then take back each of its changes as far as it goes."""
        if self.best is None:
            return
        used = [each for each in moves if self.best[each.position] in each.values]
        reach = max(len(each.values) for each in used)
        while reach > 1:
            self.grid([each.around(self.best, reach) for each in used], self.budget // 10)
            reach //= 3
        for free in used:
            self.grid([each if each is free else each.around(self.best, 0) for each in used])

    def _first_flip(self, positions: list[int], table: Floats, costs: Floats) -> None:
        order = np.argsort(costs, kind="stable")[1:]  # The first changes nothing.
        for start in range(0, len(order), self.chunk):
            part = order[start : start + self.chunk]
            rows = np.tile(self.values, (len(part), 1))
            rows[:, positions] = table[part]
            risks = self.probability(rows)
            self.tried += len(part)
            if len(flips := np.flatnonzero((risks >= THRESHOLD) != self.positive)):
                self.best, self.risk = rows[flips[0]].copy(), float(risks[flips[0]])
                self.cost = float(costs[part[flips[0]]])
                return
            if self.best is None:
                reached = np.append(risks, self.risk)
                self.risk = float(reached.min() if self.positive else reached.max())


def _combinations(
    values: Floats, moves: Sequence[Moves], bound: float, budget: int
) -> tuple[Floats, Floats] | None:
    """All that cost less than `bound`, with their costs. None if they are over the budget."""
    table, costs = np.empty((1, 0)), np.zeros(1)
    for each in moves:
        order = np.argsort(each.costs, kind="stable")
        options = np.append(values[each.position], each.values[order])
        prices = np.append(0, each.costs[order])
        counts = np.searchsorted(prices, bound - costs)
        if counts.sum() > budget:
            return None
        parents = np.repeat(np.arange(len(costs)), counts)
        picks = np.arange(len(parents)) - np.repeat(np.cumsum(counts) - counts, counts)
        table = np.column_stack([table[parents], options[picks]])
        costs = costs[parents] + prices[picks]
    return table, costs
