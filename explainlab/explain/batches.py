"""Predict many made-up rows in few calls, and in bounded memory."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from explainlab.explain.attribution import Floats

CHUNK_CELLS = 2_000_000

Predict = Callable[[Floats], Floats]


def predicted(
    predict: Predict, count: int, make: Callable[[NDArray[np.intp]], Floats], width: int
) -> Floats:
    """Outputs for rows 0 to `count - 1`. `make(numbers)` builds some, `width` columns wide."""
    size = max(CHUNK_CELLS // max(width, 1), 1)
    outputs = np.empty(count)
    for start in range(0, count, size):
        stop = min(start + size, count)
        outputs[start:stop] = predict(make(np.arange(start, stop)))
    return outputs
