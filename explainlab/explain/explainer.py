"""Explain any row, as it is or with changed values, by the model that answers for it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import NDArray

from explainlab.data.datasets import Dataset
from explainlab.explain.attribution import Floats
from explainlab.explain.result import OWN, Changes, Explanation, Request, Scale
from explainlab.explain.shapley import Attributor, attributor
from explainlab.explain.source import Source
from explainlab.explain.what_if import changed
from explainlab.models.interface import Model
from explainlab.models.sampling import MAX_BACKGROUND, sample
from explainlab.progress import Progress, quietly

if TYPE_CHECKING:
    from explainlab.models.training import Trained

BATCH = 64
"""Rows between two reports of progress."""


@dataclass(eq=False)
class Fold:
    """A model, and the rows (from 0) with which it compares a patient."""

    load: Callable[[], Model]
    background: NDArray[np.intp]

    @cached_property
    def model(self) -> Model:
        return self.load()

    @classmethod
    def of(cls, model: Model, rows: NDArray[np.intp], most: int, seed: int) -> Self:
        return cls(lambda: model, sample(rows, most, seed))


class Explainer(Source):
    can_change = True

    def __init__(
        self,
        dataset: Dataset,
        probability: Floats,
        scale: Scale,
        folds: Sequence[Fold],
        fold_of: NDArray[np.intp],
    ) -> None:
        super().__init__(dataset, probability, scale)
        self.folds = folds
        self.fold_of = fold_of
        """For each row, the position of the fold that predicts and explains it."""
        self._attributors: dict[tuple[int, Scale], Attributor] = {}

    @classmethod
    def of_folds(cls, dataset: Dataset, trained: "Trained", scale: Scale) -> Self:
        """Each row falls to the model that never saw it, against that model's training rows."""
        folds, fold_of = [], np.empty(len(dataset.outcome), dtype=np.intp)
        for position, fitted in enumerate(trained.folds):
            fold_of[fitted.split.test] = position
            folds.append(Fold.of(fitted.model, fitted.split.train, MAX_BACKGROUND, trained.seed))
        return cls(dataset, trained.probability, scale, folds, fold_of)

    @classmethod
    def of_model(
        cls,
        dataset: Dataset,
        model: Model,
        scale: Scale,
        seed: int,
        background: int = MAX_BACKGROUND,
    ) -> Self:
        """One model for all rows, against at most `background` of them."""
        rows = np.arange(len(dataset.outcome))
        probability = model.probability(dataset.features.to_numpy(dtype=float))
        fold = Fold.of(model, rows, background, seed)
        return cls(dataset, probability, scale, [fold], np.zeros_like(rows))

    @property
    def background_rows(self) -> int:
        return max(len(fold.background) for fold in self.folds)

    def explain_rows(
        self, rows: Iterable[int], request: Request = OWN, progress: Progress = quietly
    ) -> list[Explanation]:
        indices = np.array([self._index(row) for row in rows], dtype=np.intp)
        scale, distinct = request.scale or self.scale, np.unique(indices)
        done: dict[int, Explanation] = {}
        for fold in np.unique(self.fold_of[distinct]).tolist():
            own = distinct[self.fold_of[distinct] == fold]
            for start in range(0, len(own), BATCH):
                batch = own[start : start + BATCH].tolist()
                found = self._attributor(fold, scale)(self.table[batch])
                self.unsummed.update(batch[i] + 1 for i in found.unsummed)
                for i, index in enumerate(batch):
                    values, risk = self.table[index], self.probability[index]
                    done[index] = self._worded(index, values, risk, scale, found, i)
                progress("Explaining the cases", len(done), len(distinct))
        return [done[index] for index in indices.tolist()]

    def explain(
        self, row: int, request: Request = OWN, changes: Changes | None = None
    ) -> Explanation:
        if not changes:
            return super().explain(row, request)
        index, scale = self._index(row), request.scale or self.scale
        values = changed(self.table[index], self.dataset.codebook, changes)
        fold = int(self.fold_of[index])
        (risk,) = self.folds[fold].model.probability(values[None])
        found = self._attributor(fold, scale)(values[None])
        return self._worded(index, values, risk, scale, found, 0)

    def warm(self) -> None:
        self.explain(1)
        for fold in range(len(self.folds)):
            self._attributor(fold, self.scale)

    def _attributor(self, position: int, scale: Scale) -> Attributor:
        if (position, scale) not in self._attributors:
            fold = self.folds[position]
            background = self.table[fold.background]
            self._attributors[position, scale] = attributor(fold.model, background, scale)
        return self._attributors[position, scale]
