"""A model of any kind but boosted trees: a preparation of the rows, and a core of plain arrays.

scikit-learn and mars-earth fit the core. Predicting from its arrays spares their checks on every
call, and a saved model depends on no version of either.
"""

import io
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import expit, logit
from threadpoolctl import ThreadpoolController

from explainlab.data.datasets import Dataset
from explainlab.models.interface import CERTAIN
from explainlab.models.kinds import KINDS, Values
from explainlab.models.preparation import Floats, Positions, Preparation, for_splits, for_sums

CHUNK_CELLS = 60_000
"""A chunk's inputs stay in the processor's cache."""
FEWEST_ROWS = 256


class Sample(NamedTuple):
    """What a kind is fitted on."""

    inputs: Floats
    labels: NDArray[np.integer]
    rows: Positions
    """Their places in the data, from 0."""
    patients: Positions
    seed: int


@dataclass(frozen=True, eq=False)
class Core(ABC):
    """Turns inputs into a risk. Every field is an array."""

    @abstractmethod
    def probability(self, inputs: Floats) -> Floats: ...

    def log_odds(self, inputs: Floats) -> Floats:
        return np.asarray(logit(self.probability(inputs).clip(CERTAIN, 1 - CERTAIN)))

    def pruned(self, preparation: Preparation) -> tuple[Preparation, "Core"]:
        """The same model without the features that it gives no weight, if it can tell them."""
        return preparation, self


@dataclass(frozen=True, eq=False)
class LogOddsCore(Core):
    @abstractmethod
    def log_odds(self, inputs: Floats) -> Floats: ...

    def probability(self, inputs: Floats) -> Floats:
        return np.asarray(expit(self.log_odds(inputs)))


@dataclass(frozen=True, eq=False)
class Learned:
    family: str
    preparation: Preparation
    core: Core
    dataset: Dataset
    kind = "learned"

    @property
    def name(self) -> str:
        return KINDS[self.family].name

    def encode(self, matrix: ArrayLike) -> Floats:
        """What the core receives."""
        return self.preparation(np.atleast_2d(np.asarray(matrix, dtype=float)))

    def probability(self, matrix: ArrayLike) -> Floats:
        return self._output(self.core.probability, matrix)

    def log_odds(self, matrix: ArrayLike) -> Floats:
        return self._output(self.core.log_odds, matrix)

    def dump(self) -> bytes:
        core, file = type(self.core), io.BytesIO()
        arrays = {
            f"{prefix}.{field.name}": getattr(part, field.name)
            for prefix, part in (("preparation", self.preparation), ("core", self.core))
            for field in fields(part)
        }
        where = f"{core.__module__.rpartition('.')[2]}.{core.__name__}"
        np.savez(file, allow_pickle=False, family=self.family, core=where, **arrays)
        return file.getvalue()

    def _output(self, predict: Any, matrix: ArrayLike) -> Floats:
        rows = np.atleast_2d(np.asarray(matrix, dtype=float))
        size = max(CHUNK_CELLS // len(self.preparation.owners), FEWEST_ROWS)
        output = np.empty(len(rows))
        # On such small products, spare threads take ten times longer to meet than to help.
        with _libraries().limit(limits=1):
            for at in range(0, len(rows), size):
                output[at : at + size] = predict(self.preparation(rows[at : at + size]))
        return output


@cache
def _libraries() -> Any:
    return ThreadpoolController().select(user_api="blas")


def fitter(
    family: str, dataset: Dataset, rows: Positions, seed: int, kept: Positions | None = None
) -> Callable[[Values], Learned]:
    """Learns from these rows alone, and from the features at `kept`."""
    table, labels = dataset.features.to_numpy(dtype=float)[rows], dataset.outcome.to_numpy()[rows]
    if KINDS[family].splits:
        preparation = for_splits(table, labels, dataset.codebook)
    else:
        preparation = for_sums(table, dataset.codebook)
    if kept is not None:
        preparation = preparation.only(kept)
    sample = Sample(preparation(table), labels, rows, dataset.patients[rows], seed)

    def fitted(parameters: Values) -> Learned:
        core: Core = named(KINDS[family].fit)(sample, **parameters)
        reading, core = core.pruned(preparation)
        return Learned(family, reading, core, dataset)

    return fitted


def fit(family: str, dataset: Dataset, rows: Positions, parameters: Values, seed: int) -> Learned:
    return fitter(family, dataset, rows, seed)(parameters)


def load(data: bytes, dataset: Dataset) -> Learned:
    with np.load(io.BytesIO(data), allow_pickle=False) as arrays:

        def part(prefix: str, shape: Any) -> Any:
            return shape(*(arrays[f"{prefix}.{field.name}"] for field in fields(shape)))

        core = part("core", named(str(arrays["core"])))
        return Learned(str(arrays["family"]), part("preparation", Preparation), core, dataset)


def named(where: str) -> Any:
    module, _, name = where.partition(".")
    return getattr(import_module(f"explainlab.models.{module}"), name)
