"""Explain any row, as it is or with changed values, by the model that answers for it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import NDArray

from explainlab.data.datasets import Dataset
from explainlab.explain.agnostic import stratified
from explainlab.explain.attribution import Attribution, Floats
from explainlab.explain.result import Explanation, Scale
from explainlab.explain.shapley import Attributor, approach, attributor
from explainlab.explain.source import Source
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
        seed: int = 0,
    ) -> None:
        super().__init__(dataset, probability, scale, seed)
        self.folds = folds
        self.fold_of = fold_of
        """For each row, the position of the fold that predicts and explains it."""
        self._attributors: dict[tuple[int, Scale], Attributor] = {}
        self._known: dict[tuple[int, Scale], Floats] = {}
        """For each row explained so far: its base, its output, then its SHAP values."""

    @classmethod
    def of_folds(cls, dataset: Dataset, trained: "Trained", scale: Scale) -> Self:
        """Each row falls to the model that never saw it, against that model's training rows."""
        folds, fold_of = [], np.empty(len(dataset.outcome), dtype=np.intp)
        _, most = approach(trained, scale)
        for position, fitted in enumerate(trained.folds):
            fold_of[fitted.split.test] = position
            rows = sample(fitted.split.train, MAX_BACKGROUND, trained.seed)
            if len(rows) > most:
                risks = fitted.model.probability(dataset.features.iloc[rows].to_numpy(dtype=float))
                rows = rows[stratified(risks, most, trained.seed)]
            folds.append(Fold.of(fitted.model, rows, most, trained.seed))
        return cls(dataset, trained.probability, scale, folds, fold_of, trained.seed)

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
        return cls(dataset, probability, scale, [fold], np.zeros_like(rows), seed)

    @property
    def background_rows(self) -> int:
        return max(len(fold.background) for fold in self.folds)

    def model_for(self, index: int) -> Model:
        return self.folds[int(self.fold_of[index])].model

    def background_for(self, index: int) -> NDArray[np.intp]:
        return self.folds[int(self.fold_of[index])].background

    def by_model(self, indices: NDArray[np.intp]) -> list[tuple[Model, NDArray[np.intp]]]:
        folds = self.fold_of[indices]
        return [(self.folds[f].model, indices[folds == f]) for f in np.unique(folds).tolist()]

    def shap(
        self, indices: NDArray[np.intp], scale: Scale, progress: Progress = quietly
    ) -> Attribution:
        wanted = indices.tolist()
        new = np.array(sorted({i for i in wanted if (i, scale) not in self._known}), dtype=np.intp)
        done = 0
        for _, own in self.by_model(new):
            for start in range(0, len(own), BATCH):
                batch = own[start : start + BATCH].tolist()
                found = self.shap_of(batch[0], self.table[batch], scale)
                self.unsummed.update(batch[i] + 1 for i in found.unsummed)
                rows = np.column_stack([found.base, found.output, found.contributions])
                self._known.update({(i, scale): row for i, row in zip(batch, rows, strict=True)})
                done += len(batch)
                progress("Explaining the cases", done, len(new))
        known = np.array([self._known[i, scale] for i in wanted])
        known = known.reshape(len(wanted), 2 + self.table.shape[1])
        return Attribution(known[:, 0], known[:, 2:], known[:, 1])

    def shap_of(self, index: int, matrix: Floats, scale: Scale) -> Attribution:
        return self._attributor(int(self.fold_of[index]), scale)(matrix)

    def remember(self, explanations: Iterable[Explanation]) -> None:
        for case in explanations:
            shares = (finding.contribution for finding in case.contributions)
            self._known[case.case - 1, case.scale] = np.array([case.base, case.output, *shares])

    def warm(self) -> None:
        self.explain(1)
        for fold in range(len(self.folds)):
            self._attributor(fold, self.scale)
        self.shap_of(0, self.table[:1], self.scale)

    def _attributor(self, position: int, scale: Scale) -> Attributor:
        if (position, scale) not in self._attributors:
            fold = self.folds[position]
            background = self.table[fold.background]
            self._attributors[position, scale] = attributor(fold.model, background, scale)
        return self._attributors[position, scale]
