"""Sum up a model for its readers."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from explainlab.data.datasets import Dataset
from explainlab.errors import UserError
from explainlab.models.boosting import WIDE, WIDE_BINS
from explainlab.models.categories import unordered
from explainlab.models.choosing import INNER_FOLDS
from explainlab.models.figures import SHAP, ModelCard
from explainlab.models.interface import THRESHOLD
from explainlab.models.kinds import KINDS, XGBOOST
from explainlab.models.metrics import evaluate
from explainlab.models.sampling import MAX_BACKGROUND, MAX_REFERENCE, one_row_each
from explainlab.models.training import Trained

__all__ = ["ModelCard", "model_card", "supplied_card"]


def model_card(
    dataset: Dataset, trained: Trained, method: str = SHAP, most: int = MAX_BACKGROUND
) -> ModelCard:
    """For the models that explainlab trained, explained by `method` against `most` rows."""
    truth, rows = dataset.outcome.to_numpy(), one_row_each(dataset.patients, trained.seed)
    holdout = trained.holdout
    tested = np.isin(holdout.split.test, rows)
    sampled = any(len(fold.split.train) > most for fold in trained.folds)
    background = most if sampled else None
    training_notes = _boosting_notes if holdout.model.family == XGBOOST else _learning_notes
    return ModelCard(
        **_cohort(dataset, rows),
        model=holdout.model.name,
        parameters=dict(trained.parameters),
        tuned=trained.search is not None or holdout.tuned is not None,
        folds=len(trained.folds),
        seed=trained.seed,
        out_of_fold=evaluate(truth[rows], trained.probability[rows]),
        test=evaluate(truth[holdout.split.test][tested], holdout.probability[tested]),
        method=method,
        background=background,
        notes=(*_notes(dataset, rows, background), *training_notes(dataset, trained)),
    )


def supplied_card(
    dataset: Dataset,
    name: str,
    probability: ArrayLike,
    seed: int,
    method: str = SHAP,
    background: int | None = None,
    notes: Sequence[str] = (),
) -> ModelCard:
    """For a user's own model or predictions. `probability` has a risk for each row."""
    truth, rows = dataset.outcome.to_numpy(), one_row_each(dataset.patients, seed)
    if np.bincount(truth[rows], minlength=2).min() < 2:
        raise UserError("a study needs two patients with the outcome and two without. Add more.")
    if background is not None and background >= len(truth):
        background = None
    unknown = (
        "The model was trained elsewhere, on rows that explainlab cannot know. If it saw these "
        "patients, the figures are optimistic: report those of your own test set."
    )
    return ModelCard(
        **_cohort(dataset, rows),
        model=name,
        parameters=None,
        tuned=False,
        folds=None,
        seed=seed,
        out_of_fold=None,
        test=None,
        supplied=evaluate(truth[rows], np.asarray(probability)[rows]),
        method=method,
        background=background,
        notes=(unknown, *_notes(dataset, rows, background), *notes),
    )


def _cohort(dataset: Dataset, rows: NDArray[np.intp]) -> dict[str, Any]:
    return {
        "outcome": dataset.codebook.outcome.description,
        "credit": dataset.credit,
        "n": len(rows),
        "positives": int(dataset.outcome.to_numpy()[rows].sum()),
        "rows": len(dataset.outcome) if len(dataset.outcome) > len(rows) else None,
        "missing_cells": int(dataset.features.isna().to_numpy().sum()),
    }


def _notes(dataset: Dataset, rows: NDArray[np.intp], background: int | None) -> Iterator[str]:
    yield f"A risk of {THRESHOLD:.0%} or more counts as a prediction of the outcome."
    yield (
        "Intervals are 95%: Wilson's for proportions, DeLong's for AUROC, and for F1 Wilson's "
        "interval of TP / (TP + FP + FN), transformed. They cover the sampling of patients, "
        "not the variation from training again."
    )
    if len(rows) < len(dataset.outcome):
        yield (
            f"The {len(dataset.outcome):,} rows hold {len(rows):,} patients, since rows that "
            "repeat a patient count as one. The figures and the study use one row of each "
            "patient, chosen at random."
        )
    if background:
        yield f"Explanations compare a patient with a seeded sample of {background:,} rows."


def _learning_notes(dataset: Dataset, trained: Trained) -> Iterator[str]:
    family = trained.holdout.model.family
    yield "Each model fills a missing value with its training rows' median or commonest level."
    if KINDS[family].splits:
        yield from _rate_notes(dataset)
    else:
        yield (
            "Each model standardises the features on its training rows, and has an indicator for "
            "each level of a category of three or more."
        )
    if family == "knn" and len(np.unique(dataset.patients)) > MAX_REFERENCE:
        yield f"Neighbours are sought in a seeded sample of at most {MAX_REFERENCE:,} patients."
    if trained.holdout.tuned:
        yield (
            f"Each model chose its parameters by the Brier score in {INNER_FOLDS} folds of its own "
            "training rows, so tuning flatters no figure. Those listed are the 80% model's."
        )
    else:
        yield "The parameters were not tuned."


def _rate_notes(dataset: Dataset) -> Iterator[str]:
    if count := len(unordered(dataset.codebook)):
        yield (
            f"In {count:,} unordered {'category' if count == 1 else 'categories'}, each level "
            "enters a model as its smoothed outcome rate in that model's training rows."
        )


def _boosting_notes(dataset: Dataset, trained: Trained) -> Iterator[str]:
    yield from _rate_notes(dataset)
    if dataset.features.shape[1] > WIDE:
        yield f"With over {WIDE} features, the trees split each at up to {WIDE_BINS} quantiles."
    if search := trained.search:
        yield (
            f"The parameters are the best of {len(search.candidates)} tried on "
            f"{trained.tuned_on:,} of these patients, so the out-of-fold figures "
            "are optimistic. The test set took no part in tuning: report its figures."
        )
    else:
        yield (
            "The parameters were not tuned here. The defaults come from a paper that tuned them "
            "on the Cleveland patients, so figures for those patients may be slightly optimistic."
        )
