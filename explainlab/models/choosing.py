"""Choose a kind's parameters within one model's training rows, so that its test stays honest."""

from itertools import product

import numpy as np

from explainlab.data.datasets import Dataset
from explainlab.models.kinds import KINDS, Values
from explainlab.models.learned import fit_core, prepared
from explainlab.models.preparation import Positions
from explainlab.models.sampling import MAX_TUNING_PATIENTS, one_row_each, sample
from explainlab.models.splits import fold_splits

INNER_FOLDS = 5


def candidates(family: str, base: Values) -> list[Values]:
    grids = {name: knob.grid for name, knob in KINDS[family].knobs.items() if knob.grid}
    return [base | dict(zip(grids, point, strict=True)) for point in product(*grids.values())]


def choose(family: str, dataset: Dataset, rows: Positions, base: Values, seed: int) -> Values:
    """The lowest cross-validated Brier score, which stays finite when a tree is sure and wrong."""
    # With one row for each patient, the inner folds cannot share one.
    rows = sample(rows[one_row_each(dataset.patients[rows], seed)], MAX_TUNING_PATIENTS, seed)
    table, labels = dataset.features.to_numpy(dtype=float)[rows], dataset.outcome.to_numpy()[rows]
    points = candidates(family, base)
    errors = np.zeros(len(points))
    folds = min(INNER_FOLDS, int(np.bincount(labels, minlength=2).min()))
    for split in fold_splits(labels, folds, seed) if folds > 1 else ():
        preparation, seen = prepared(family, dataset, rows[split.train], seed)
        unseen = preparation(table[split.test])
        for place, point in enumerate(points):
            risk = fit_core(family, seen, point).probability(unseen)
            # One risk for everybody can score best on weak data, and leaves nothing to explain.
            errors[place] += ((risk - labels[split.test]) ** 2).sum() if np.ptp(risk) else len(risk)
    return points[int(errors.argmin())] if folds > 1 else base
