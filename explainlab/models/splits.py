"""Seeded, stratified splits of the cases. Rows are positions, counted from 0."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.model_selection import StratifiedKFold, train_test_split

from explainlab.errors import UserError
from explainlab.models.sampling import one_row_each

TEST_SHARE = 0.2
FEWEST = 10
"""Patients with each outcome: the test set then holds two, which an interval needs."""


class Split(NamedTuple):
    train: NDArray[np.intp]
    test: NDArray[np.intp]


def holdout_split(outcome: ArrayLike, seed: int) -> Split:
    """The paper's split: 80% to train and tune on, 20% to test on."""
    labels = np.asarray(outcome)
    train, test = train_test_split(
        np.arange(len(labels)), test_size=TEST_SHARE, stratify=labels, random_state=_checked(seed)
    )
    return Split(np.sort(train), np.sort(test))


def fold_splits(outcome: ArrayLike, folds: int, seed: int) -> list[Split]:
    """Splits whose test rows hold every case once."""
    splitter = StratifiedKFold(folds, shuffle=True, random_state=_checked(seed))
    return [Split(train, test) for train, test in splitter.split(outcome, outcome)]


def patient_splits(outcome: ArrayLike, patients: ArrayLike, folds: int, seed: int) -> list[Split]:
    """The holdout split, then the folds. All rows of a patient stay on one side of each."""
    ids = np.asarray(patients)
    rows = one_row_each(ids, _checked(seed))
    labels = np.asarray(outcome)[rows]
    _check_enough(labels, folds)
    splits = []
    for split in (holdout_split(labels, seed), *fold_splits(labels, folds, seed)):
        tested = np.isin(ids, ids[rows[split.test]])
        splits.append(Split(np.flatnonzero(~tested), np.flatnonzero(tested)))
    return splits


def _check_enough(labels: NDArray[np.int64], folds: int) -> None:
    counts = {"with": int(labels.sum()), "without": int((labels == 0).sum())}
    side = min(counts, key=counts.__getitem__)
    found = f"the data have {counts[side]} patients {side} the outcome"
    if counts[side] < FEWEST:
        raise UserError(f"{found}, and training needs {FEWEST}. Add patients, or supply a model.")
    if counts[side] < folds:
        raise UserError(f"{found}, too few for {folds} folds. Set folds = {counts[side]} or less.")


def _checked(seed: int) -> int:
    if not 0 <= seed < 2**32:
        raise UserError(f"The seed is {seed}. Choose a whole number from 0 to {2**32 - 1}.")
    return seed
