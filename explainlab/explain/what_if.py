"""Apply a designer's changes to a patient's values."""

from numbers import Real

import numpy as np

from explainlab.data.codebook import Codebook, Column
from explainlab.errors import UserError, suggest
from explainlab.explain.attribution import Floats
from explainlab.explain.result import Changes

LARGEST = float(np.finfo(np.float32).max)


def changed(values: Floats, codebook: Codebook, changes: Changes) -> Floats:
    result, names = values.copy(), codebook.names
    for name, value in changes.items():
        if name not in names:
            raise UserError(f'There is no feature "{name}" to change. {suggest(name, names)}')
        column = names.index(name)
        result[column] = np.nan if value is None else _coded(codebook.features[column], value)
    return result


def _coded(feature: Column, value: float | str) -> float:
    if feature.levels:
        for code, words in feature.levels.items():
            if str(value).casefold() == words.casefold() or value == code:
                return code
        levels = ", ".join(f"{code} ({words})" for code, words in feature.levels.items())
        raise UserError(f'"{feature.name}" has no level {value!r:.60}. Choose from {levels}.')
    if not (isinstance(value, Real) and -LARGEST <= value <= LARGEST):
        raise UserError(f'"{feature.name}" cannot be {value!r:.60}. Give a finite number.')
    return float(value)
