"""Interventional Shapley values of any function, in bounded memory."""

from collections.abc import Callable
from math import comb

import numpy as np
from numpy.typing import NDArray

from explainlab.explain.attribution import Floats
from explainlab.explain.batches import predicted

MAX_EXACT = 13_000
"""Predictions for one case, up to which every coalition is tried."""
SAMPLED = 8_000
"""Predictions for one case beyond that, but never fewer than two walks from each background row."""
BACKGROUND_CELLS, MIN_BACKGROUND = 5_000, 10


def affordable_rows(players: int, most: int) -> int:
    """Each background row costs two predictions a player, so a wide table gets fewer."""
    return int(np.clip(BACKGROUND_CELLS // players, MIN_BACKGROUND, most))


def stratified(outputs: Floats, most: int, seed: int) -> NDArray[np.intp]:
    """A random row from each of `most` bands of output, so that few rows keep the mean of all."""
    if len(outputs) <= most:
        return np.arange(len(outputs))
    places = (np.arange(most) + np.random.default_rng(seed).random()) * len(outputs) / most
    return np.sort(np.argsort(outputs, kind="stable")[places.astype(np.intp)])


def in_words(players: int, background_rows: int) -> str:
    if is_exact(players, background_rows):
        return "exact interventional Shapley values"
    return "interventional Shapley values, estimated from sampled orders of the features"


def is_exact(players: int, background_rows: int) -> bool:
    return bool(2**players * background_rows <= MAX_EXACT)


def differing(matrix: Floats, case: Floats) -> NDArray[np.bool_]:
    """Where the rows have another value than the case. Missing values are equal."""
    differs, missing = np.asarray(matrix != case), np.isnan(case)
    differs[:, missing] = ~np.isnan(matrix[:, missing])
    return differs


class Shapley:
    """Shares `predict(case) - mean(predict(background))` among the players, leaving nothing over.

    `owners` gives each column's player, so that several columns can enter together. Every case
    gets the same seeded walks, so its values depend neither on other cases nor on earlier calls.
    """

    def __init__(
        self,
        predict: Callable[[Floats], Floats],
        background: Floats,
        owners: NDArray[np.intp] | None = None,
        players: int | None = None,
        seed: int = 0,
    ) -> None:
        self._predict, self._background = predict, background
        self._owners = np.arange(background.shape[1]) if owners is None else owners
        self._players = players or int(self._owners.max()) + 1
        self._starts = predict(background)
        pairs = self._pairs()
        self.exact = not pairs
        if pairs:
            plain = np.tile(np.arange(self._players, dtype=np.int32), (pairs * len(background), 1))
            orders = np.random.default_rng(seed).permuted(plain, axis=1)
            # A walk and its reverse together are exact for interactions of two players.
            self._orders = np.concatenate([orders, orders[:, ::-1]])
            self._entry = np.argsort(self._orders, axis=1).astype(np.int32)[:, self._owners]
            self._origins = np.arange(len(self._orders)) % len(background)

    def values(self, cases: Floats) -> Floats:
        one = self._enumerated if self.exact else self._sampled
        return np.array([one(case) for case in cases]).reshape(len(cases), self._players)

    def _pairs(self) -> int:
        """Of walks from each background row, or 0 to try every coalition."""
        players, rows = self._players, len(self._background)
        return 0 if is_exact(players, rows) else max(SAMPLED // (2 * players * rows), 1)

    def _enumerated(self, case: Floats) -> Floats:
        players, rows = self._players, len(self._background)
        coalitions = np.arange(2**players)
        members = (coalitions[:, None] >> np.arange(players) & 1).astype(bool)
        columns, shape = members[:, self._owners], self._starts.shape[1:]

        def mixed(part: NDArray[np.intp]) -> Floats:
            return np.where(columns[part, None], case, self._background).reshape(-1, len(case))

        def means(matrix: Floats) -> Floats:
            outputs = np.asarray(self._predict(matrix), float)
            return np.asarray(outputs.reshape(-1, rows, *shape).mean(axis=1))

        worth = predicted(means, len(members), mixed, self._background.size + self._starts.size)
        weights = np.array([1 / (players * comb(players - 1, size)) for size in range(players)])
        values: Floats = np.empty((players, *shape))
        for player in range(players):
            without = coalitions[~members[:, player]]
            gains = worth[without | 1 << player] - worth[without]
            values[player] = weights[members[without].sum(axis=1)] @ gains
        return values

    def _sampled(self, case: Floats) -> Floats:
        _, players, gains = self._walked(case)
        return np.bincount(players, gains, self._players) / len(self._orders)

    def _walked(self, case: Floats) -> tuple[NDArray[np.intp], NDArray[np.int32], Floats]:
        """From each background row to the case: every step's walk, player and gain."""
        background = self._background
        rows, columns = np.nonzero(differing(background, case))
        differs = np.zeros((len(background), self._players), dtype=bool)
        differs[rows, self._owners[columns]] = True
        # A step that changes no value needs no prediction.
        walks, steps = np.nonzero(differs[self._origins[:, None], self._orders])

        def mixed(part: NDArray[np.intp]) -> Floats:
            entered = self._entry[walks[part]] <= steps[part, None]
            return np.where(entered, case, background[self._origins[walks[part]]])

        after = predicted(self._predict, len(walks), mixed, len(self._owners))
        after = after.reshape(len(walks), *self._starts.shape[1:])
        first, before = np.diff(walks, prepend=-1) != 0, np.roll(after, 1, axis=0)
        before[first] = self._starts[self._origins[walks[first]]]
        return walks, self._orders[walks, steps], after - before


class SumShapley(Shapley):
    """For a function of each row's sum, along which a whole walk is one running total."""

    def __init__(self, link: Callable[[Floats], Floats], background: Floats) -> None:
        super().__init__(lambda rows: link(rows.sum(axis=1)), background)
        self._link = link
        if not self.exact:
            self._left = self._background[self._origins[:, None], self._orders]
            self._totals = background.sum(axis=1)[self._origins, None]

    def _sampled(self, case: Floats) -> Floats:
        after = self._link(self._totals + (case[self._orders] - self._left).cumsum(axis=1))
        gains = np.diff(after, axis=1, prepend=self._starts[self._origins, None])
        return np.bincount(self._orders.ravel(), gains.ravel(), self._players) / len(self._orders)
