"""Choose a kind's parameters within one model's training rows, so that its test stays honest."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import product
from typing import Any

import numpy as np

from explainlab.data.datasets import Dataset
from explainlab.models.fitting import Fitter
from explainlab.models.kinds import Values
from explainlab.models.preparation import Positions
from explainlab.models.sampling import MAX_TUNING_PATIENTS, one_row_each, sample
from explainlab.models.settings import BAYES, ModelSettings
from explainlab.models.splits import fold_splits

INNER_FOLDS = 5
RANDOM_TRIALS = 10
"""The search starts with a third of its trials drawn at random, but no more than this."""

Score = Callable[[Values], float]


def ranked(
    dataset: Dataset,
    rows: Positions,
    settings: ModelSettings,
    base: Values,
    fitter_for: Callable[[Positions], Fitter],
    seed: int,
) -> list[Values]:
    """What was tried, best first by the Brier score: it stays finite when a tree is sure and wrong.

    Each inner fold calls `fitter_for` with its own rows, and so selects its own features.
    """
    # With one row for each patient, the inner folds cannot share one.
    rows = sample(rows[one_row_each(dataset.patients[rows], seed)], MAX_TUNING_PATIENTS, seed)
    known, censored = rows[dataset.known[rows]], rows[~dataset.known[rows]]
    table, labels = dataset.features.to_numpy(dtype=float)[known], dataset.outcome.to_numpy()[known]
    if (count := min(INNER_FOLDS, int(np.bincount(labels, minlength=2).min()))) < 2:
        return [base]
    folds = [
        (fitter_for(np.union1d(known[split.train], censored)), split.test)
        for split in fold_splits(labels, count, seed)
    ]

    def score(values: Values) -> float:
        errors = 0.0
        for fit, test in folds:
            risk = fit(values).probability(table[test])
            # One risk for everybody can score best on weak data, and leaves nothing to explain.
            errors += ((risk - labels[test]) ** 2).sum() if np.ptp(risk) else len(risk)
        return errors / len(labels)

    search = _bayesian if settings.tune == BAYES else _grid
    return [values for _, values in sorted(search(settings, base, score, seed), key=lambda t: t[0])]


def _grid(
    settings: ModelSettings, base: Values, score: Score, seed: int
) -> Iterator[tuple[float, Values]]:
    grids = settings.searched
    for point in product(*grids.values()):
        values = base | dict(zip(grids, point, strict=True))
        yield score(values), values


def _bayesian(
    settings: ModelSettings, base: Values, score: Score, seed: int
) -> Iterator[tuple[float, Values]]:
    """Optuna's tree-structured Parzen estimator. The first trial is the defaults."""
    import optuna  # type: ignore[import-not-found, unused-ignore]

    spans, at_random = settings.searched, min(settings.trials // 3, RANDOM_TRIALS)
    sampler = optuna.samplers.TPESampler(n_startup_trials=at_random, seed=seed)
    study = optuna.create_study(sampler=sampler)
    study.enqueue_trial({key: min(max(base[key], low), high) for key, (low, high) in spans.items()})
    scores: dict[tuple[float, ...], float] = {}
    for _ in range(settings.trials):
        trial = study.ask()
        values = base | {name: _drawn(trial, name, *span) for name, span in spans.items()}
        if (point := tuple(values.values())) not in scores:
            scores[point] = score(values)
            yield scores[point], values
        study.tell(trial, scores[point])


def _drawn(trial: Any, name: str, low: float, high: float) -> int | float:
    log = 0 < 10 * low <= high
    if isinstance(low, int):
        return int(trial.suggest_int(name, low, high, log=log))
    # Three figures can be copied from the model card into a study file.
    return float(f"{trial.suggest_float(name, low, high, log=log):.3g}")


@contextmanager
def unannounced(settings: ModelSettings) -> Iterator[None]:
    """Optuna would print a line for each fold's search."""
    if settings.tune != BAYES:
        yield
        return
    import optuna  # type: ignore[import-not-found, unused-ignore]

    before = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    try:
        yield
    finally:
        optuna.logging.set_verbosity(before)
