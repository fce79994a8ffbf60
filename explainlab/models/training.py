"""Train a model on the paper's 80% split, and one for each fold of all the cases."""

import warnings
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import partial

import joblib  # type: ignore[import-untyped, unused-ignore]
import numpy as np
from numpy.typing import NDArray
from sklearn.exceptions import ConvergenceWarning
from threadpoolctl import threadpool_limits

from explainlab.data.datasets import Dataset
from explainlab.errors import UserError
from explainlab.models.boosting import fit, training_matrix, use_one_core
from explainlab.models.categories import learn_encoding, unordered
from explainlab.models.choosing import ranked, unannounced
from explainlab.models.fitting import Fitter, fitter
from explainlab.models.interface import Model
from explainlab.models.kinds import KINDS, XGBOOST, Values
from explainlab.models.knobs import require
from explainlab.models.preparation import Positions
from explainlab.models.recipe import clause
from explainlab.models.sampling import MAX_TUNING_PATIENTS, one_row_each, sample
from explainlab.models.selecting import Selector
from explainlab.models.settings import BAYES, ModelSettings, Parameters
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
    kept: tuple[int, ...] = ()
    """The positions of the features that it selected there, if it selected any."""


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
    settings: ModelSettings = field(default_factory=ModelSettings)
    recipe: str = ""
    """Any selection and Bayesian tuning, as a clause for a methods section."""

    @property
    def probability(self) -> NDArray[np.float64]:
        """Every case's risk according to the fold model that never saw it, in data order."""
        rows = np.concatenate([fold.split.test for fold in self.folds])
        return np.concatenate([fold.probability for fold in self.folds])[np.argsort(rows)]


def train(
    dataset: Dataset,
    settings: ModelSettings,
    seed: int,
    progress: Progress | None = None,
    selector: Selector | None = None,
) -> Trained:
    """The same seed gives the same splits for every kind, and the same models on any cores."""
    settings = suited(dataset, settings)
    KINDS[settings.kind].require()
    if settings.tune == BAYES:
        require("Bayesian tuning", "optuna", "imaging")
    splits = patient_splits(dataset.outcome.to_numpy(), dataset.patients, settings.folds, seed)
    recipe = clause(settings, dataset.features.shape[1])
    if settings.kind == XGBOOST and not recipe:
        trained = _boosted(dataset, settings, splits, seed, progress)
    else:
        trained = _nested(selector or Selector(dataset, seed), settings, splits, progress)
    return replace(trained, settings=settings, recipe=recipe)


def kinds_for(dataset: Dataset) -> list[str]:
    """Those that can learn this outcome. The first is the default."""
    return [key for key, kind in KINDS.items() if kind.survival == (dataset.follow_up is not None)]


def check_kind(dataset: Dataset, kind: str) -> None:
    if kind not in (kinds := kinds_for(dataset)):
        reason = (
            "learns from a time to event, and these data have no follow-up time"
            if KINDS[kind].survival
            else "cannot learn from censored patients"
        )
        raise UserError(f'kind = "{kind}" {reason}. Choose from: {", ".join(kinds)}.')


def suited(dataset: Dataset, settings: ModelSettings) -> ModelSettings:
    """The settings, with the default kind for this outcome if they name none."""
    unsaid = "kind" not in settings.model_fields_set and settings.parameters() == Parameters()
    if unsaid:
        settings = settings.model_copy(update={"kind": kinds_for(dataset)[0]})
    check_kind(dataset, settings.kind)
    return settings


def _boosted(
    dataset: Dataset,
    settings: ModelSettings,
    splits: list[Split],
    seed: int,
    progress: Progress | None,
) -> Trained:
    """As in the paper: one grid search, if any, for all the models."""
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


def _nested(
    select: Selector, settings: ModelSettings, splits: list[Split], progress: Progress | None
) -> Trained:
    """Every model selects its features and chooses its parameters on its own training rows."""
    shape = select.dataset.features.shape
    # One thread a fit keeps the sums the same everywhere. A network stops at its budget of steps.
    with threadpool_limits(1), warnings.catch_warnings(), unannounced(settings):
        warnings.simplefilter("ignore", ConvergenceWarning)
        # Small fits are mostly Python, and threads would only queue for the interpreter.
        workers = MAX_WORKERS if shape[0] * shape[1] > THREADED_CELLS else 1
        holdout, *folds = _each(partial(_fit_nested, select, settings), splits, progress, workers)
    parameters = holdout.tuned or settings.values(shape[1])
    return Trained(parameters, select.seed, holdout, tuple(folds), None)


def _fit_nested(select: Selector, settings: ModelSettings, split: Split) -> Fitted:
    dataset, seed, table = select.dataset, select.seed, select.dataset.features.to_numpy(float)
    kept = partial(select, settings.selection, settings.most(table.shape[1]))

    def fitter_for(rows: Positions) -> Fitter:
        return fitter(settings.kind, dataset, rows, kept(rows), seed)

    tried = [settings.values(table.shape[1])]
    if settings.tune:
        tried = ranked(dataset, split.train, settings, tried[0], fitter_for, seed)
    fit_with = fitter_for(split.train)
    # Parameters that told patients apart in the inner folds may just fail to on all the rows.
    for values in tried:
        model = fit_with(values)
        if np.ptp(model.probability(table[sample(split.train, 1000, seed)])) > 0:
            tuned = values if settings.tune else None
            selected = () if settings.selection == "none" else tuple(kept(split.train).tolist())
            return Fitted(model, split, model.probability(table[split.test]), tuned, selected)
    listed = ", ".join(f"{name} = {value:g}" for name, value in tried[0].items())
    raise UserError(
        f'with kind = "{settings.kind}" and {listed}, every patient gets the same risk. '
        "Change these, or choose another kind."
    )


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
