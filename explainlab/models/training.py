"""Train the paper's model on its 80% split, and one model for each fold of all the cases."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

import joblib  # type: ignore[import-untyped, unused-ignore]
import numpy as np
from numpy.typing import NDArray

from explainlab.data.datasets import Dataset
from explainlab.errors import UserError
from explainlab.models.boosting import fit, training_matrix, use_one_core
from explainlab.models.categories import learn_encoding, unordered
from explainlab.models.interface import Model
from explainlab.models.sampling import one_row_each, sample
from explainlab.models.settings import ModelSettings, Parameters
from explainlab.models.splits import Split, holdout_split, patient_splits
from explainlab.models.tuning import Search, grid_search
from explainlab.progress import Progress

__all__ = ["Fitted", "Trained", "grid_search", "holdout_split", "train"]

MAX_TUNING_PATIENTS = 2000
MAX_WORKERS = 4
"""Each holds a copy of the table."""


@dataclass(frozen=True, eq=False)
class Fitted:
    """A model, the rows that it did and did not see, and its risks for the latter."""

    model: Model
    split: Split
    probability: NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Trained:
    parameters: Parameters
    """Those that every model used: the grid search's choice, if there was one."""
    seed: int
    holdout: Fitted
    folds: tuple[Fitted, ...]
    search: Search | None
    tuned_on: int = 0
    """How many patients the search used."""

    @property
    def probability(self) -> NDArray[np.float64]:
        """Every case's risk according to the fold model that never saw it, in data order."""
        rows = np.concatenate([fold.split.test for fold in self.folds])
        return np.concatenate([fold.probability for fold in self.folds])[np.argsort(rows)]


def train(
    dataset: Dataset, settings: ModelSettings, seed: int, progress: Progress | None = None
) -> Trained:
    """The same seed gives the same models, on any number of cores."""
    table, labels = dataset.features.to_numpy(), dataset.outcome.to_numpy()
    splits = patient_splits(labels, dataset.patients, settings.folds, seed)
    categories = unordered(dataset.codebook)
    parameters, search, tuned_on = settings.parameters(), None, 0
    if settings.tune:
        # With one row for each patient, the search's own folds cannot share one.
        rows = np.intersect1d(splits[0].train, one_row_each(dataset.patients, seed))
        rows = sample(rows, MAX_TUNING_PATIENTS, seed)
        encoded = learn_encoding(table[rows], labels[rows], categories)(table[rows])
        search = grid_search(encoded, labels[rows], seed, base=parameters, progress=progress)
        parameters, tuned_on = search.best, len(rows)

    def fit_split(split: Split) -> Fitted:
        seen, outcome = table[split.train], labels[split.train]
        encode = learn_encoding(seen, outcome, categories)
        model = fit(training_matrix(encode(seen), outcome), parameters, seed)
        if model.depth() == 0:
            raise UserError(
                "these settings allow no split, so every patient gets the same risk. "
                "Lower min_child_weight or gamma, or raise subsample."
            )
        model = replace(model, encode=encode)
        return Fitted(model, split, model.probability(table[split.test]))

    fitted = []
    with ThreadPoolExecutor(min(joblib.cpu_count(), MAX_WORKERS), initializer=use_one_core) as pool:
        for one in pool.map(fit_split, splits):
            fitted.append(one)
            if progress:
                progress("Training the model", len(fitted), len(splits))
    return Trained(parameters, seed, fitted[0], tuple(fitted[1:]), search, tuned_on)
