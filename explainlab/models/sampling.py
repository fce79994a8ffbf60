"""Seeded choices of rows, counted from 0."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

MAX_BACKGROUND = 500
"""The most rows that an explanation compares a patient with."""
MAX_REFERENCE = 2000
"""The most patients that k-nearest neighbours searches: each prediction measures them all."""
MAX_TUNING_PATIENTS = 2000


def sample(rows: NDArray[np.intp], size: int, seed: int) -> NDArray[np.intp]:
    """All the rows, or `size` of them in data order."""
    if len(rows) <= size:
        return rows
    return np.sort(np.random.default_rng(seed).choice(rows, size, replace=False))


def one_row_each(patients: ArrayLike, seed: int) -> NDArray[np.intp]:
    """The row that stands for each patient: a random one, since a first visit is not typical."""
    ids = np.asarray(patients)
    shuffled = np.random.default_rng(seed).permutation(len(ids))
    return np.sort(shuffled[np.unique(ids[shuffled], return_index=True)[1]])
