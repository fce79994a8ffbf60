"""Attributions as arrays, before they are put into clinical words."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

TOLERANCE = 1e-4
"""Above the rounding of XGBoost's single-precision sums, and below anything a display prints."""


class Attribution(NamedTuple):
    """A row for each case: `base` plus its `contributions` is the model's own `output`."""

    base: Floats
    contributions: Floats
    output: Floats
    unsummed: tuple[int, ...] = ()
    """The rows whose tree SHAP values did not add up, and that were explained another way."""
