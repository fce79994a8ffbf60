"""The features that a profile varies, the values that it tries, and their clinical words."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from explainlab.data.codebook import Column
from explainlab.errors import UserError
from explainlab.explain.attribution import Floats
from explainlab.explain.subjects import Cohort, Subject

COMMON = (0.05, 0.95)
"""Beyond these quantiles a model has seen few patients."""
FEW_VALUES = 5
MAX_POINTS = 1000

_SWEEPS: WeakKeyDictionary[object, dict[int, "Sweep"]] = WeakKeyDictionary()
"""By source: the cohort is sorted once for all its patients."""


@dataclass(frozen=True, eq=False)
class Sweep:
    """One feature, as the whole cohort has it."""

    position: int
    column: Column
    recorded: Floats
    """In rising order, without the missing ones."""

    @classmethod
    def of(cls, setting: Subject | Cohort, position: int) -> "Sweep":
        known = _SWEEPS.setdefault(setting.source, {})
        if position not in known:
            values = setting.table[:, position]
            feature = setting.codebook.features[position]
            known[position] = cls(position, feature, np.sort(values[~np.isnan(values)]))
        return known[position]

    @cached_property
    def distinct(self) -> Floats:
        return self.recorded[np.diff(self.recorded, prepend=-np.inf) > 0]

    @cached_property
    def whole(self) -> bool:
        return bool((self.distinct % 1 == 0).all())

    @property
    def counts(self) -> list[int]:
        """Of each distinct value."""
        ends = np.searchsorted(self.recorded, self.distinct, side="right")
        return [int(count) for count in np.diff(ends, prepend=0)]

    def quantiles(self, shares: Sequence[float] | Floats) -> Floats:
        """The inverse of the distribution function, so each is a value that somebody has."""
        ranks = np.ceil(np.asarray(shares) * len(self.recorded) - 1e-9).astype(np.intp)
        values: Floats = self.recorded[np.maximum(ranks - 1, 0)]
        return values

    def even(self, points: int) -> Floats:
        """Equal steps over the range, or all values that occur if they are levels or few."""
        if self.column.levels or len(self.distinct) <= points:
            return self.distinct
        steps = np.linspace(self.distinct[0], self.distinct[-1], points)
        decimals = 0 if self.whole else self.column.decimals
        # As precise as the data, so that a value's text is the value that was tried.
        printable = (self.distinct.round(decimals) == self.distinct).all()
        return np.unique(steps.round(decimals)) if printable else steps

    def grid(self, points: int) -> Floats:
        """Half in equal steps and half at quantiles: neither outliers nor gaps hide a bend."""
        if self.column.levels or len(self.distinct) <= points:
            return self.distinct
        shares = np.linspace(0, 1, points // 2 + 1)
        return np.union1d(self.even(points - points // 2 + 1), self.quantiles(shares))

    def rows(self, values: Floats, **columns: Iterable[Any]) -> list[dict[str, Any]]:
        """A row of a table for each value, with one item from each of `columns`."""
        name, label, text = self.column.name, self.column.label, self.column.text
        return [
            {"feature": name, "label": label, "value": value, "text": text(value)}
            | dict(zip(columns, items, strict=False))
            for value, *items in zip(values.tolist(), *columns.values(), strict=False)
        ]

    def facts(self) -> dict[str, Any]:
        """`patients` counts each level, of a category or of a few whole numbers."""
        facts: dict[str, Any] = {"label": self.column.label, "unit": self.column.unit}
        if self.column.levels or (self.whole and len(self.distinct) <= FEW_VALUES):
            pairs = zip(self.distinct.tolist(), self.counts, strict=True)
            return facts | {"patients": {self.column.text(code): n for code, n in pairs}}
        return facts | {"whole": self.whole, "common": self.quantiles(COMMON).tolist()}


def named(setting: Subject | Cohort, features: Sequence[str] | str) -> list[Sweep]:
    names = [features] if isinstance(features, str) else dict.fromkeys(features)
    sweeps = [Sweep.of(setting, setting.feature(name)) for name in names]
    for sweep in sweeps:
        if not len(sweep.recorded):
            raise UserError(f'No patient has a value of "{sweep.column.name}". Choose another.')
    return sweeps


def chosen(
    setting: Subject | Cohort, features: Sequence[str] | str, count: int, *, measured: bool = False
) -> list[Sweep]:
    """Those named, or else the `count` that the model uses most.

    With `measured`, measurements with enough values to make a curve come first.
    """
    check("count", count, 1, 10_000)
    if features:
        return named(setting, features)

    def ranked() -> Iterable[Sweep]:
        sweeps = (Sweep.of(setting, position) for position in setting.ranked)
        return (sweep for sweep in sweeps if len(sweep.recorded))

    curved = (s for s in ranked() if not s.column.levels and len(s.distinct) > FEW_VALUES)
    return (measured and list(islice(curved, count))) or list(islice(ranked(), count))


def described(sweeps: Iterable[Sweep]) -> dict[str, dict[str, Any]]:
    return {sweep.column.name: sweep.facts() for sweep in sweeps}


def check(name: str, value: object, low: int, high: int) -> None:
    if not isinstance(value, int) or not low <= value <= high:
        raise UserError(f'"{name}" is {value!r}. Give a whole number from {low} to {high:,}.')
