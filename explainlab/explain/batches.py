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
    """Outputs for rows 0 to `count - 1`. `make(numbers)` builds some, `width` columns wide.

    An output is a number or a curve.
    """
    size = max(CHUNK_CELLS // max(width, 1), 1)
    outputs: Floats = np.empty(0)
    for start in range(0, count, size):
        stop = min(start + size, count)
        found = predict(make(np.arange(start, stop)))
        if not start:
            outputs = np.empty((count, *np.shape(found)[1:]))
        outputs[start:stop] = found
    return outputs
