"""Permutation importance: how much worse the model does once a feature is shuffled."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from explainlab.errors import UserError, suggest
from explainlab.explain.attribution import Floats
from explainlab.explain.batches import Predict, predicted
from explainlab.explain.method import Cohort, Method
from explainlab.explain.methods._sample import explained, require_count
from explainlab.explain.result import Table

MAX_FEATURES = 40
"""Of a wider table, only this many are shuffled: those with the largest SHAP values."""

Indices = NDArray[np.intp]
Loss = Callable[[NDArray[np.bool_], Floats], float]
Parts = Sequence[tuple[Predict, Indices]]


def one_minus_auc(ill: NDArray[np.bool_], risks: Floats) -> float:
    """The share of pairs of an ill and a well patient that are ranked wrongly. A tie is half."""
    cases, controls = np.sort(risks[ill]), np.sort(risks[~ill])
    below = controls.searchsorted(cases, "left").sum() + controls.searchsorted(cases, "right").sum()
    return float(1 - below / (2 * len(cases) * len(controls)))


def brier(ill: NDArray[np.bool_], risks: Floats) -> float:
    return float(np.mean((risks - ill) ** 2))


LOSSES: dict[str, Loss] = {"auc": one_minus_auc, "brier": brier}


def permutation_losses(
    predict: Predict | Parts,
    matrix: Floats,
    outcome: Indices,
    rng: np.random.Generator,
    repeats: int = 10,
    features: Sequence[int] | None = None,
    loss: Loss = one_minus_auc,
) -> tuple[float, Floats]:
    """The loss as it is, and its rise with a row for each feature and a column for each shuffle.

    `predict` may be several functions, each with the rows of `matrix` that it answers for.
    """
    parts = [(predict, np.arange(len(matrix)))] if callable(predict) else predict
    ill, risks = np.asarray(outcome) == 1, np.empty(len(matrix))
    matrix = np.ascontiguousarray(matrix)
    for own, rows in parts:
        risks[rows] = own(matrix[rows])
    # All features share the shuffles, so that one's result does not depend on the others.
    donors = np.array([rng.permutation(len(matrix)) for _ in range(repeats)])
    losses = []
    for feature in range(matrix.shape[1]) if features is None else features:
        values, codes = np.unique(matrix[:, feature], return_inverse=True)
        shuffled = np.tile(risks, (repeats, 1))
        for own, rows in parts:
            given = codes[donors[:, rows]]
            # Most findings have few values: a row is predicted once for each that is new to it.
            turns, places = np.nonzero(given != codes[rows])
            pairs = rows[places] * len(values) + given[turns, places]
            pairs, back = np.unique(pairs, return_inverse=True)
            found = _with(own, matrix, pairs // len(values), feature, values[pairs % len(values)])
            shuffled[turns, rows[places]] = found[back]
        losses.append([loss(ill, each) for each in shuffled])
    intact = loss(ill, risks)
    return intact, np.array(losses).reshape(-1, repeats) - intact


def _with(predict: Predict, matrix: Floats, rows: Indices, feature: int, values: Floats) -> Floats:
    def make(numbers: Indices) -> Floats:
        chunk = matrix.take(rows[numbers], axis=0)
        chunk[:, feature] = values[numbers]
        return chunk

    return predicted(predict, len(rows), make, matrix.shape[1])


def compute(cohort: Cohort, loss: str = "auc", repeats: int = 10, patients: int = 1000) -> Table:
    if loss not in LOSSES:
        raise UserError(f'There is no loss "{loss}". {suggest(loss, LOSSES)}')
    require_count("repeats", repeats, 2)
    require_count("patients", patients, 2)
    parts, columns = cohort.parts(patients), cohort.codebook.features
    rows = np.sort(np.concatenate([part.rows for part in parts]))
    if len(np.unique(outcome := cohort.outcome[rows])) < 2:
        raise UserError(
            f"The {len(rows)} patients sampled for importance all have the same outcome. "
            'Raise the option "patients".'
        )
    wide = len(columns) > MAX_FEATURES
    features = explained(cohort).largest(MAX_FEATURES) if wide else range(len(columns))
    own = [(part.model.probability, rows.searchsorted(part.rows)) for part in parts]
    intact, rises = permutation_losses(
        own, cohort.table[rows], outcome, cohort.rng(), repeats, features, LOSSES[loss]
    )
    found = [
        {
            "feature": columns[feature].name,
            "label": columns[feature].label,
            "importance": float(rise.mean()),
            "sd": float(rise.std(ddof=1)),
            "low": float(rise.min()),
            "high": float(rise.max()),
        }
        for feature, rise in zip(features, rises, strict=True)
    ]
    return Table(
        rows=sorted(found, key=lambda row: -float(row["importance"])),
        facts={
            "loss": loss,
            "score": 1 - intact if loss == "auc" else intact,
            "repeats": repeats,
            "patients": len(rows),
            "features": len(columns),
        },
    )


METHOD = Method("importance", compute, scope="cohort")
