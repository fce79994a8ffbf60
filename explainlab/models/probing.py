"""Find what each input of a model's last step means in the codebook's terms, by trying values."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from explainlab.data.datasets import Dataset
from explainlab.errors import UserError
from explainlab.models.preparation import Floats

NOBODY = -1
TANGLED = (
    "the model's preprocessing mixes or bends the features, or gives missing values a column, so "
    "its inside cannot be told in clinical units. "
    "Keep to imputing, scaling and encoding, or choose a display for any model."
)


@dataclass(frozen=True)
class Reading:
    """One input as a function of its feature: `offset + slope × value`, or a value a level."""

    feature: int
    """NOBODY for an input that never changes."""
    offset: float = 0.0
    slope: float = 0.0
    levels: dict[int, float] = field(default_factory=dict)

    def clinical(self, value: float) -> float:
        return (value - self.offset) / self.slope


def readings(encode: Callable[[Floats], Floats], dataset: Dataset) -> list[Reading]:
    table = dataset.features.to_numpy(dtype=float)
    trials = [
        _trials(values, sorted(column.levels))
        for column, values in zip(dataset.codebook.features, table.T, strict=True)
    ]
    ends = np.cumsum([0, *map(len, trials)])
    rows = np.tile([values[0] for values in trials], (ends[-1], 1))
    for feature, values in enumerate(trials):
        rows[ends[feature] : ends[feature + 1], feature] = values
    encoded = encode(rows)
    found = [Reading(NOBODY, value) for value in encoded[0].tolist()]
    for feature, values in enumerate(trials):
        block = encoded[ends[feature] : ends[feature + 1]]
        for place in np.flatnonzero(np.ptp(block, axis=0) > 0).tolist():
            if found[place].feature != NOBODY:
                raise UserError(TANGLED)
            category = bool(dataset.codebook.features[feature].levels)
            found[place] = _reading(feature, values, block[:, place], category)
    return found


def fills(encode: Callable[[Floats], Floats], dataset: Dataset, found: list[Reading]) -> Floats:
    """For each feature, the value that the preprocessing treats a missing one as, or NaN."""
    table = dataset.features.to_numpy(dtype=float)
    fill = np.full(table.shape[1], np.nan)
    for feature in {reading.feature for reading in found} - {NOBODY}:
        own = {place: r for place, r in enumerate(found) if r.feature == feature}
        row = table[:1].copy()
        row[0, feature] = np.nan
        try:
            inputs = encode(row)[0]
        except UserError:
            continue
        place, first = next(iter(own.items()))
        if not first.levels:
            fill[feature] = first.clinical(inputs[place])
        for code in first.levels:
            if all(np.isclose(r.levels[code], inputs[at]) for at, r in own.items()):
                fill[feature] = code
    return fill


def _trials(values: Floats, levels: list[int]) -> Floats:
    """Only values that occur, since a user's encoder may refuse any other."""
    known = np.unique(values[~np.isnan(values)])
    if not len(known):
        return np.array(levels[:1] or [0], dtype=float)
    return known if levels else np.unique(np.quantile(known, [0, 0.3, 0.6, 1], method="nearest"))


def _reading(feature: int, values: Floats, inputs: Floats, category: bool) -> Reading:
    if category:
        return Reading(feature, levels=dict(zip(map(int, values), inputs.tolist(), strict=True)))
    slope = (inputs[-1] - inputs[0]) / (values[-1] - values[0])
    offset = inputs[0] - slope * values[0]
    if not np.allclose(offset + slope * values, inputs, rtol=0, atol=1e-6 * np.ptp(inputs)):
        raise UserError(TANGLED)
    return Reading(feature, float(offset), float(slope))
