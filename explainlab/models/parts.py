"""What models are made of, over the codebook's features and in their clinical units."""

import math
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


class Factor(NamedTuple):
    """A function of one feature: its distance from `at`, one side of that, or 1 at that level."""

    feature: int
    form: Literal["value", "above", "below", "level"]
    at: float

    def of(self, filled: Floats) -> float:
        distance = float(filled[self.feature]) - self.at
        if self.form == "level":
            return float(distance == 0)
        if self.form == "value":
            return distance
        return max(distance if self.form == "above" else -distance, 0.0)


class Term(NamedTuple):
    coefficient: float
    """In log-odds for one unit of each factor."""
    factors: tuple[Factor, ...]

    def of(self, filled: Floats) -> float:
        return self.coefficient * math.prod(factor.of(filled) for factor in self.factors)


@dataclass(frozen=True, eq=False)
class Terms:
    """The intercept and the terms add up to the model's log-odds."""

    intercept: float
    terms: list[Term]
    fill: Floats
    """What the model takes for each feature's missing value."""
    references: dict[int, int]
    """For a category's position, the level with which the others are compared."""


class Node(NamedTuple):
    patients: int
    """Of those that the model learnt from."""
    risk: float
    test: Factor | None = None
    """Whether a value is "above" a threshold or at a "level". A leaf has none."""
    no: int = -1
    yes: int = -1


@dataclass(frozen=True, eq=False)
class Tree:
    nodes: list[Node]
    """The root is the first."""
    path: list[int]
    """The nodes that one patient passes, from the root to a leaf."""
    fill: Floats


class Input(NamedTuple):
    """One column of what a model is fed."""

    feature: int
    level: int | None = None


@dataclass(frozen=True, eq=False)
class Weights:
    inputs: list[Input]
    layers: list[Floats]
    """Each has a row for every sending unit. The last has one column, which raises risk."""
    biases: list[Floats]


@dataclass(frozen=True, eq=False)
class Neighbours:
    """The nearest first."""

    rows: NDArray[np.intp]
    """Of the data, from 0."""
    distances: Floats
    outcomes: NDArray[np.intp]
    weights: Floats
    """They add up to 1."""
