"""Select features from one model's training rows, so that its test stays honest."""

from dataclasses import dataclass, field

import numpy as np

from explainlab.data.datasets import Dataset
from explainlab.models.learned import Sample
from explainlab.models.preparation import Floats, Positions, for_splits, for_sums
from explainlab.models.sampling import one_row_each, sample
from explainlab.models.woods import grown

MAX_PATIENTS = 2000
PATH_STEP, PATH_STEPS = 0.8, 25
"""The LASSO's penalty falls by this factor, this many times at most."""
TREES, SURVIVING = 100, 4
"""Each round of elimination grows this many trees, and keeps one feature in this many."""


@dataclass(frozen=True, eq=False)
class Selector:
    """Remembers its answers, since every kind in a comparison asks about the same rows."""

    dataset: Dataset
    seed: int
    _found: dict[tuple[str, int, bytes], Positions] = field(default_factory=dict)

    def __call__(self, method: str, most: int, rows: Positions) -> Positions:
        """The positions of at most `most` features, in order."""
        width = self.dataset.features.shape[1]
        if method == "none" or most >= width:
            return np.arange(width)
        rows = judged(self.dataset, rows, MAX_PATIENTS, self.seed)
        if (key := (method, most, rows.tobytes())) not in self._found:
            select = _by_lasso if method == "lasso" else _by_forest
            self._found[key] = np.sort(select(self.dataset, rows, most, self.seed))
        return self._found[key]


def judged(dataset: Dataset, rows: Positions, most: int, seed: int) -> Positions:
    """Of these rows, one for each of at most `most` patients whose outcome is known."""
    rows = rows[dataset.known[rows]]
    return sample(rows[one_row_each(dataset.patients[rows], seed)], most, seed)


def _by_lasso(dataset: Dataset, rows: Positions, most: int, seed: int) -> Positions:
    """Eases the penalty until enough features have a weight, and takes the heaviest."""
    from explainlab.models.elastic import net

    table, labels = dataset.features.to_numpy(dtype=float)[rows], dataset.outcome.to_numpy()[rows]
    preparation = for_sums(table, dataset.codebook)
    seen = Sample(preparation(table), labels, rows, dataset.patients[rows], seed)
    # At this penalty the first feature is about to enter.
    penalty, model = float(np.abs((labels - labels.mean()) @ seen.inputs).max()), None
    weights = np.zeros(table.shape[1])
    for step in range(1, PATH_STEPS + 1) if penalty else ():
        model = net(seen, penalty * PATH_STEP**step, 1.0, model)
        weights = np.bincount(preparation.owners, model.coefficients**2).astype(float)
        if np.count_nonzero(weights) >= most:
            break
    return _largest(weights, most)


def _by_forest(dataset: Dataset, rows: Positions, most: int, seed: int) -> Positions:
    """Recursive elimination: with fewer rivals, the survivors' importance is measured better."""
    table, labels = dataset.features.to_numpy(dtype=float)[rows], dataset.outcome.to_numpy()[rows]
    inputs, kept = for_splits(table, labels, dataset.codebook)(table), np.arange(table.shape[1])
    while len(kept) > most:
        # Deep splits on a few rows would credit any feature that has many distinct values.
        trees = grown(inputs[:, kept], labels, seed, TREES, max_depth=6, min_samples_leaf=3)
        importance = np.sum([tree.tree_.compute_feature_importances() for tree in trees], axis=0)
        kept = kept[_largest(importance, max(len(kept) // SURVIVING, most))]
    return kept


def _largest(scores: Floats, most: int) -> Positions:
    """Never one without a score, unless none has any."""
    return np.argsort(-scores, kind="stable")[: min(most, max(np.count_nonzero(scores), 1))]
