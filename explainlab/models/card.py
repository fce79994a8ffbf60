"""Sum up a model for its readers."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from explainlab.data.datasets import Dataset
from explainlab.errors import UserError
from explainlab.models import recipe
from explainlab.models.boosting import WIDE, WIDE_BINS
from explainlab.models.categories import unordered
from explainlab.models.figures import SHAP, Followed, ModelCard
from explainlab.models.interface import THRESHOLD, Model
from explainlab.models.kinds import KINDS, XGBOOST
from explainlab.models.performance import Predicted, performance
from explainlab.models.sampling import MAX_BACKGROUND, MAX_REFERENCE, one_row_each
from explainlab.models.training import Trained

__all__ = ["ModelCard", "model_card", "supplied_card"]


def model_card(
    dataset: Dataset, trained: Trained, method: str = SHAP, most: int = MAX_BACKGROUND
) -> ModelCard:
    """For the models that explainlab trained, explained by `method` against `most` rows."""
    rows, holdout = one_row_each(dataset.patients, trained.seed), trained.holdout
    folds = [Predicted(fold.split.test, fold.probability, fold.model) for fold in trained.folds]
    test = [Predicted(holdout.split.test, holdout.probability, holdout.model)]
    sampled = any(len(fold.split.train) > most for fold in trained.folds)
    background = most if sampled else None
    training_notes = _boosting_notes if holdout.model.family == XGBOOST else _learning_notes
    return ModelCard(
        **_cohort(dataset, rows),
        model=holdout.model.name,
        parameters=dict(trained.parameters),
        tuned=trained.search is not None or holdout.tuned is not None,
        recipe=trained.recipe,
        folds=len(trained.folds),
        seed=trained.seed,
        out_of_fold=performance(dataset, rows, folds),
        test=performance(dataset, rows, test),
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
    model: Model | None = None,
) -> ModelCard:
    """For a user's own model or predictions. `probability` has a risk for each row."""
    truth, rows = dataset.outcome.to_numpy(), one_row_each(dataset.patients, seed)
    every = Predicted(np.arange(len(truth)), np.asarray(probability), model)
    if (supplied := performance(dataset, rows, [every])) is None:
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
        supplied=supplied,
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
        "follow_up": _followed(dataset, rows),
    }


def _followed(dataset: Dataset, rows: NDArray[np.intp]) -> Followed | None:
    if dataset.follow_up is None or dataset.codebook.follow_up is None:
        return None
    events, unknown = dataset.follow_up.event[rows].sum(), (~dataset.known[rows]).sum()
    return Followed(timing=dataset.codebook.follow_up, events=int(events), unknown=int(unknown))


def _notes(dataset: Dataset, rows: NDArray[np.intp], background: int | None) -> Iterator[str]:
    yield f"A risk of {THRESHOLD:.0%} or more counts as a prediction of the outcome."
    yield (
        "Intervals are 95%: Wilson's for proportions, DeLong's for AUROC, and for F1 Wilson's "
        "interval of TP / (TP + FP + FN), transformed. They cover the sampling of patients, "
        "not the variation from training again."
    )
    if followed := _followed(dataset, rows):
        yield from _censoring_notes(followed)
    if len(rows) < len(dataset.outcome):
        yield (
            f"The {len(dataset.outcome):,} rows hold {len(rows):,} patients, since rows that "
            "repeat a patient count as one. The figures and the study use one row of each "
            "patient, chosen at random."
        )
    if background:
        yield f"Explanations compare a patient with a seeded sample of {background:,} rows."


def _censoring_notes(followed: Followed) -> Iterator[str]:
    horizon = followed.timing.text(followed.timing.horizon or 0)
    yield (
        f"The C-index is Harrell's, for the risk by {horizon} over the whole follow-up, with an "
        "infinitesimal-jackknife interval. The Brier score weighs each patient by the inverse of "
        "the chance of still being followed, which assumes that censoring is unrelated to risk."
    )
    if followed.unknown:
        yield (
            f"Accuracy, AUROC and the like leave out whoever was censored before {horizon} "
            f"({followed.unknown:,}), as the study's cases do. The event is commoner among the "
            "rest than in the cohort, so report the C-index and the Brier score for the model."
        )


def _learning_notes(dataset: Dataset, trained: Trained) -> Iterator[str]:
    family = trained.holdout.model.family
    if family != "lightgbm":
        yield "Each model fills a missing value with its training rows' median or commonest level."
    if KINDS[family].survival:
        yield (
            "The model assumes proportional hazards: a finding multiplies the hazard by the same "
            "factor at every time. Censored patients take part in training."
        )
    if KINDS[family].splits:
        yield from _rate_notes(dataset)
    else:
        yield (
            "Each model standardises the features on its training rows, and has an indicator for "
            "each level of a category of three or more."
        )
    if family == "knn" and len(np.unique(dataset.patients)) > MAX_REFERENCE:
        yield f"Neighbours are sought in a seeded sample of at most {MAX_REFERENCE:,} patients."
    yield from recipe.notes(dataset, trained)
    if not trained.holdout.tuned:
        yield "The parameters were not tuned."


def _rate_notes(dataset: Dataset) -> Iterator[str]:
    rate = "outcome rate" if dataset.follow_up is None else "excess of events"
    if count := len(unordered(dataset.codebook)):
        yield (
            f"In {count:,} unordered {'category' if count == 1 else 'categories'}, each level "
            f"enters a model as its smoothed {rate} in that model's training rows."
        )


def _boosting_notes(dataset: Dataset, trained: Trained) -> Iterator[str]:
    yield from _rate_notes(dataset)
    if dataset.features.shape[1] > WIDE:
        yield f"With over {WIDE} features, the trees split each at up to {WIDE_BINS} quantiles."
    yield from recipe.notes(dataset, trained)
    if search := trained.search:
        yield (
            f"The parameters are the best of {len(search.candidates)} tried on "
            f"{trained.tuned_on:,} of these patients, so the out-of-fold figures "
            "are optimistic. The test set took no part in tuning: report its figures."
        )
    elif not trained.holdout.tuned:
        yield (
            "The parameters were not tuned here. The defaults come from a paper that tuned them "
            "on the Cleveland patients, so figures for those patients may be slightly optimistic."
        )
