"""Decide which ids, and whether equal findings, mark rows as one patient."""

from collections.abc import Sequence

import numpy as np

from explainlab.data.datasets import Dataset
from explainlab.data.drafting.profile import Profile
from explainlab.data.drafting.roles import names_a_person
from explainlab.data.patients import row_codes


def patient_ids(ids: Sequence[Profile]) -> list[str]:
    """A site's id is shared by too many rows to be a patient's."""
    named = [column for column in ids if names_a_person(column)]
    least = 0.5 if named else 0.1
    return [c.name for c in ids if c in named or len(c.counts) >= least * len(c.filled)]


def alike_by_chance(dataset: Dataset, *, has_ids: bool) -> bool:
    """Whether the findings are so coarse that most strangers would share them with somebody."""
    matrix = dataset.features.to_numpy()
    # With several rows for each id, a few coincidences chain most of the cohort together.
    if has_ids and 2 * np.bincount(dataset.patients).max() > len(matrix):
        return bool(row_codes(matrix).max() + 1 < len(matrix))
    if 2 * (row_codes(matrix).max() + 1) > len(matrix):
        return False
    strangers = np.random.default_rng(0).permuted(matrix, axis=0)
    return bool(2 * (row_codes(strangers).max() + 1) <= len(matrix))
