"""What is inside a model, told over the codebook's features and in clinical units.

A `feature` is a position in the codebook, and `values` one coded row, with NaN where missing.
"""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from math import inf, isnan, prod
from typing import Any, Literal

import numpy as np

from explainlab.errors import UserError
from explainlab.models.interface import Model
from explainlab.models.linear import Piece
from explainlab.models.opening import Opened, opened
from explainlab.models.preparation import Floats, Positions
from explainlab.models.probing import NOBODY, TANGLED, Reading
from explainlab.models.woods import LEAF

REMEMBERED = 64
"""More than the folds that a study can have, since a display reads them all for each patient."""


@dataclass(frozen=True, order=True)
class Factor:
    feature: int
    form: Literal["linear", "above", "below", "level", "missing"]
    """The value itself, max(0, value − at), max(0, at − value), or 1 for `at` or for NaN."""
    at: float = 0.0

    def of(self, value: Any) -> Any:
        """For one value or an array."""
        if self.form == "linear":
            return value
        if self.form == "missing":
            return np.isnan(value) * 1.0
        if self.form == "level":
            return (value == self.at) * 1.0
        return np.maximum(value - self.at if self.form == "above" else self.at - value, 0)


@dataclass(frozen=True)
class Term:
    coefficient: float
    """Log-odds for each unit of the product of the factors."""
    factors: tuple[Factor, ...]
    """One, or two in a MARS interaction."""


@dataclass(frozen=True, eq=False)
class Terms:
    """The log-odds are the intercept plus every term. A category's lowest code has no term."""

    intercept: float
    terms: tuple[Term, ...]
    fill: Floats
    """For each feature, the value that the model reads in place of a missing one."""

    def basis(self, matrix: Floats) -> Floats:
        """A column for each term: what its coefficient multiplies in each row."""
        given = np.atleast_2d(matrix)
        filled = np.where(np.isnan(given), self.fill, given)
        basis = np.ones((len(given), len(self.terms)))
        for place, term in enumerate(self.terms):
            for factor in term.factors:
                rows = given if factor.form == "missing" else filled
                basis[:, place] *= factor.of(rows[:, factor.feature])
        return np.nan_to_num(basis)

    def log_odds(self, matrix: Floats) -> Floats:
        return self.intercept + self.basis(matrix) @ [term.coefficient for term in self.terms]


@dataclass(frozen=True)
class Node:
    count: int
    """Training rows that reach it."""
    risk: float
    """The share of them with the outcome: a leaf's prediction."""
    feature: int | None = None
    """None for a leaf."""
    threshold: float | None = None
    """A measurement goes left if it is at most this. Infinity parts known values from missing."""
    levels: tuple[int, ...] = ()
    """A category goes left with these codes."""
    other_levels: tuple[int, ...] = ()
    """The codes that can reach this node and go right."""
    left: int | None = None
    right: int | None = None


@dataclass(frozen=True, eq=False)
class Tree:
    nodes: tuple[Node, ...]
    """The root is first, and `left` and `right` are positions here."""
    inside: Opened

    @property
    def fill(self) -> Floats:
        """For each feature, the value that the tree reads in place of a missing one."""
        return self.inside.fill

    def path(self, values: Floats) -> list[int]:
        """The nodes that a row passes, from the root to its leaf."""
        core, path = self.inside.core, [0]
        inputs = self.inside.encode(values[None])[0].astype(np.float32)
        while core.left[node := path[-1]] != LEAF:
            value = inputs[core.input[node]]
            left = self.inside.missing_left[node] if isnan(value) else value <= core.single[node]
            path.append(int(core.left[node] if left else core.right[node]))
        return path


@dataclass(frozen=True, eq=False)
class Neighbours:
    """Nearest first. All who tie with the k-th are here, so there can be more than `k`."""

    rows: Positions
    """In the data, from 0."""
    distances: Floats
    outcomes: Positions
    weights: Floats
    """They sum to 1, and `weights @ outcomes` is the model's risk."""
    k: int


@dataclass(frozen=True, eq=False)
class Weights:
    layers: tuple[Floats, ...]
    """Each has a row for each unit before it and a column for each after. The last has one."""
    biases: tuple[Floats, ...]
    features: tuple[int, ...]
    """The feature of each input. A category of three or more levels has an input for each."""
    levels: tuple[int | None, ...]
    """The level that each input marks, if it is an indicator."""
    activation: str
    """Of the hidden units, by scikit-learn's name. The output is the log-odds of the outcome."""


@lru_cache(REMEMBERED)
def terms(model: Model) -> Terms:
    inside = opened(model, "logistic", "elastic", "mars")
    core, sums = inside.core, defaultdict[tuple[Factor, ...], float](float)
    for coefficient, pieces in zip(core.coefficients.tolist(), core.products(), strict=True):
        for parts in product(*(_parts(inside.readings[piece[0]], piece) for piece in pieces)):
            factors = tuple(sorted(factor for _, factor in parts if factor))
            sums[factors] += coefficient * prod(weight for weight, _ in parts)
    intercept = float(core.intercept) + sums.pop((), 0.0)
    kept = tuple(Term(sums[factors], factors) for factors in sorted(sums) if sums[factors])
    found = Terms(intercept, kept, inside.fill)
    # A user's pipeline may give missing values a column of their own.
    for feature, row in _lacking(inside).items():
        if abs(gap := float(model.log_odds(row)[0] - found.log_odds(row)[0])) > 1e-6:
            kept += (Term(gap, (Factor(feature, "missing"),)),)
    found = Terms(intercept, kept, inside.fill)
    inside.confirm(found.log_odds)
    return found


@lru_cache(REMEMBERED)
def tree(model: Model) -> Tree:
    inside = opened(model, "tree")
    core, nodes = inside.core, []
    possible: dict[int, dict[int, tuple[int, ...]]] = {0: {}}
    for node in range(len(core.left)):
        counted = round(core.count[node]), float(core.risk[node])
        if (left := int(core.left[node])) == LEAF:
            nodes.append(Node(*counted))
            continue
        right, reading = int(core.right[node]), inside.readings[core.input[node]]
        feature, known = reading.feature, possible[node]
        if feature == NOBODY:
            possible |= {left: known, right: known}
            feature, rises = _marks_missing(inside, core.input[node])
            left, right = (left, right) if rises else (right, left)
            nodes.append(Node(*counted, feature, inf, left=left, right=right))
        elif reading.levels:
            codes = known.get(feature, tuple(reading.levels))
            low = tuple(c for c in codes if np.float32(reading.levels[c]) <= core.single[node])
            high = tuple(code for code in codes if code not in low)
            possible |= {left: known | {feature: low}, right: known | {feature: high}}
            nodes.append(Node(*counted, feature, None, low, high, left, right))
        else:
            possible |= {left: known, right: known}
            if reading.slope <= 0:
                left, right = right, left
            cut = reading.clinical(float(core.threshold[node]))
            nodes.append(Node(*counted, feature, cut, left=left, right=right))
    return Tree(tuple(nodes), inside)


def neighbours(model: Model, values: Floats) -> Neighbours:
    inside = opened(model, "knn")
    core, inputs = inside.core, inside.encode(values[None])
    near = np.flatnonzero(core.voters(inputs)[0])
    distances = np.linalg.norm(core.points[near] - inputs, axis=1)
    order = np.argsort(distances.round(9), kind="stable")
    near, equal = near[order], np.full(len(near), 1 / len(near))
    outcomes = core.labels[near].astype(np.intp)
    return Neighbours(core.rows[near], distances[order], outcomes, equal, int(core.k))


@lru_cache(REMEMBERED)
def weights(model: Model) -> Weights:
    inside = opened(model, "network")
    layers, biases, activation = inside.core.layers()
    used = np.array([reading.feature != NOBODY for reading in inside.readings])
    # An input that never changes is part of the bias.
    constant = np.array([reading.offset for reading in inside.readings])[~used]
    readings = [reading for reading in inside.readings if reading.feature != NOBODY]
    features = tuple(reading.feature for reading in readings)
    return Weights(
        (layers[0][used], *layers[1:]),
        (biases[0] + constant @ layers[0][~used], *biases[1:]),
        features,
        tuple(map(_marked, readings)),
        activation,
    )


def _lacking(inside: Opened) -> dict[int, Floats]:
    """For each feature whose missing values may be treated apart, a row that lacks only it."""
    table, columns = inside.dataset.features.to_numpy(dtype=float), inside.dataset.codebook.features
    gaps, rows = np.isnan(table), {}
    whole = table[gaps.argmin(axis=0), np.arange(len(columns))]
    for feature, column in enumerate(columns):
        if gaps[:, feature].any() or (column.levels and isnan(inside.fill[feature])):
            row = np.where(np.arange(len(columns)) == feature, np.nan, whole)[None]
            with suppress(UserError):
                inside.model.log_odds(row)
                rows[feature] = row
    return rows


def _marks_missing(inside: Opened, place: int) -> tuple[int, bool]:
    """The feature whose absence moves this input, and whether it moves up."""
    for feature, row in _lacking(inside).items():
        if shift := inside.encode(row)[0, place] - inside.readings[place].offset:
            return feature, bool(shift > 0)
    raise UserError(TANGLED)


def _marked(reading: Reading) -> int | None:
    """The one level at which the input is high, if all others share a lower value."""
    ranked = sorted(reading.levels, key=reading.levels.__getitem__)
    return ranked[-1] if len({reading.levels[code] for code in ranked[:-1]}) == 1 else None


def _parts(reading: Reading, piece: Piece) -> list[tuple[float, Factor | None]]:
    """A piece as a weighted sum of a constant (None) and clinical factors."""
    _, direction, knot = piece

    def value(at: float) -> float:
        return max(direction * (at - knot), 0.0) if direction else at

    if reading.feature == NOBODY:
        return [(value(reading.offset), None)]
    if reading.levels:
        first = value(reading.levels[min(reading.levels)])
        steps = {code: value(at) - first for code, at in reading.levels.items()}
        marks = [(step, Factor(reading.feature, "level", c)) for c, step in steps.items() if step]
        return [(first, None), *marks]
    if not direction:
        return [(reading.offset, None), (reading.slope, Factor(reading.feature, "linear"))]
    at = float(f"{reading.clinical(knot):.12g}")
    rising = direction * reading.slope > 0
    return [(abs(reading.slope), Factor(reading.feature, "above" if rising else "below", at))]
