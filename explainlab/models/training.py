"""Train a model on the paper's 80% split, and one for each fold of all the cases."""

import warnings
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

import joblib  # type: ignore[import-untyped, unused-ignore]
import numpy as np
from numpy.typing import NDArray
from sklearn.exceptions import ConvergenceWarning
from threadpoolctl import threadpool_limits

from explainlab.data.datasets import Dataset
from explainlab.errors import UserError
from explainlab.models.boosting import fit, training_matrix, use_one_core
from explainlab.models.categories import learn_encoding, unordered
from explainlab.models.choosing import choose
from explainlab.models.fitting import fitter
from explainlab.models.interface import Model
from explainlab.models.kinds import KINDS, XGBOOST, Values
from explainlab.models.sampling import MAX_TUNING_PATIENTS, one_row_each, sample
from explainlab.models.settings import ModelSettings, Parameters
from explainlab.models.splits import Split, holdout_split, patient_splits
from explainlab.models.tuning import Search, grid_search
from explainlab.progress import Progress

__all__ = ["Fitted", "Trained", "grid_search", "holdout_split", "train"]

THREADED_CELLS = 50_000
MAX_WORKERS = 4
"""Each holds a copy of the table."""


@dataclass(frozen=True, eq=False)
class Fitted:
    """A model, the rows that it did and did not see, and its risks for the latter."""

    model: Model
    split: Split
    probability: NDArray[np.float64]
    tuned: Values | None = None
    """The parameters, if they were chosen within this model's own training rows."""


@dataclass(frozen=True, eq=False)
class Trained:
    parameters: Parameters | Values
    """Those that every model used, or the holdout model's if each chose its own."""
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
    """The same seed gives the same splits for every kind, and the same models on any cores."""
    KINDS[settings.kind].require()
    splits = patient_splits(dataset.outcome.to_numpy(), dataset.patients, settings.folds, seed)
    trainer = _boosted if settings.kind == XGBOOST else _learned
    return trainer(dataset, settings, splits, seed, progress)


def _boosted(
    dataset: Dataset,
    settings: ModelSettings,
    splits: list[Split],
    seed: int,
    progress: Progress | None,
) -> Trained:
    table, labels = dataset.features.to_numpy(), dataset.outcome.to_numpy()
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

    holdout, *folds = _each(fit_split, splits, progress)
    return Trained(parameters, seed, holdout, tuple(folds), search, tuned_on)


def _learned(
    dataset: Dataset,
    settings: ModelSettings,
    splits: list[Split],
    seed: int,
    progress: Progress | None,
) -> Trained:
    kind, table = settings.kind, dataset.features.to_numpy(dtype=float)
    base = KINDS[kind].defaults(table.shape[1]) | settings.chosen

    def fit_split(split: Split) -> Fitted:
        chosen = choose(kind, dataset, split.train, base, seed) if settings.tune else base
        model = fitter(kind, dataset, split.train, np.arange(table.shape[1]), seed)(chosen)
        if np.ptp(model.probability(table[sample(split.train, 1000, seed)])) == 0:
            raise UserError(
                f'with kind = "{kind}" and {", ".join(f"{k} = {v:g}" for k, v in chosen.items())}, '
                "every patient gets the same risk. Change these, or choose another kind."
            )
        tuned = chosen if settings.tune else None
        return Fitted(model, split, model.probability(table[split.test]), tuned)

    # One thread a fit keeps the sums the same everywhere. A network stops at its budget of steps.
    with threadpool_limits(1), warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        # Small fits are mostly Python, and threads would only queue for the interpreter.
        workers = MAX_WORKERS if table.size > THREADED_CELLS else 1
        holdout, *folds = _each(fit_split, splits, progress, workers)
    return Trained(holdout.tuned or base, seed, holdout, tuple(folds), None)


def _each(
    fit_split: Callable[[Split], Fitted],
    splits: list[Split],
    progress: Progress | None,
    workers: int = MAX_WORKERS,
) -> list[Fitted]:
    fitted = []
    with ThreadPoolExecutor(min(joblib.cpu_count(), workers), initializer=use_one_core) as pool:
        for one in pool.map(fit_split, splits):
            fitted.append(one)
            if progress:
                progress("Training the model", len(fitted), len(splits))
    return fitted
