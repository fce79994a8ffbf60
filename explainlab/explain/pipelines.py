"""Explain a user's own model in terms of the table's features, however it encodes them."""

from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from explainlab.explain.agnostic import Shapley, affordable_rows, in_words
from explainlab.explain.attribution import TOLERANCE, Attribution, Floats
from explainlab.explain.result import Scale
from explainlab.models.foreign import Foreign
from explainlab.models.sampling import MAX_BACKGROUND, sample

if TYPE_CHECKING:
    from explainlab.explain.trees import TreeShap

BACKGROUND = 100
PROBED_ROWS = 1_000
NOBODY = -1


def background_size(model: Foreign, scale: Scale) -> int:
    if _has_tree_shap(model, scale):
        return MAX_BACKGROUND if model.head.shallow else BACKGROUND
    return affordable_rows(len(model.dataset.codebook.features), BACKGROUND)


def method(model: Foreign, scale: Scale, background_rows: int) -> str:
    """In words, for a methods section."""
    features, owners = len(model.dataset.codebook.features), _owners(model)
    if owners is not None and _has_tree_shap(model, scale):
        split = np.bincount(owners[owners != NOBODY], minlength=1).max() > 1
        return "interventional SHAP values" + ", summed over each feature's columns" * bool(split)
    return in_words(features, background_rows)


class ForeignShap:
    """Takes the quickest way that is sound for the model, and checks it for every case."""

    def __init__(self, model: Foreign, background: Floats, scale: Scale) -> None:
        self._model, self._background, self._scale = model, background, scale
        on_risk = scale == "probability"
        self._predict = model.probability if on_risk else model.log_odds
        self._head = model.head.probability if on_risk else model.head.log_odds
        self._mean = self._predict(background).mean()
        self._owners = _owners(model)

    def __call__(self, cases: Floats) -> Attribution:
        output, trees = self._predict(cases), self._by_trees(cases)
        values = np.full(cases.shape, np.nan) if trees is None else trees

        def amiss() -> NDArray[np.intp]:
            return np.flatnonzero(~(np.abs(output - values.sum(axis=1) - self._mean) <= TOLERANCE))

        # shap misreads some trees, such as those that round a threshold differently.
        unsummed = () if trees is None else tuple(amiss().tolist())
        for way in (self._by_columns, self._by_features):
            if len(left := amiss()) and (found := way(cases[left])) is not None:
                values[left] = found
        # The base takes up the rounding, so that the sum is exactly what the model said.
        return Attribution(output - values.sum(axis=1), values, output, unsummed)

    def _by_trees(self, cases: Floats) -> Floats | None:
        if self._owners is None or not _has_tree_shap(self._model, self._scale):
            return None
        values = self._trees.values(self._model.encode(cases).astype(np.float32))
        if values.ndim == 3:
            values = values[:, :, self._model.head.positive]
        elif not self._model.head.positive:
            values = -values
        summed, owned = np.zeros(cases.shape), self._owners != NOBODY
        np.add.at(summed.T, self._owners[owned], values.T[owned])
        return summed

    def _by_columns(self, cases: Floats) -> Floats | None:
        """Mixing encoded rows spares a run of the preprocessing for every mixture."""
        if self._owners is None:
            return None
        encoded, unowned = self._model.encode(cases), self._owners == NOBODY
        values = self._column_shapley.values(encoded)
        for row, case in zip(values, encoded, strict=True):
            if not np.allclose(self._encoded[:, unowned], case[unowned], 0, 0, equal_nan=True):
                row[:] = np.nan
        return values

    def _by_features(self, cases: Floats) -> Floats:
        return Shapley(self._predict, self._background).values(cases)

    @cached_property
    def _encoded(self) -> Floats:
        return self._model.encode(self._background)

    @cached_property
    def _column_shapley(self) -> Shapley:
        assert self._owners is not None
        return Shapley(self._head, self._encoded, self._owners.clip(0), self._background.shape[1])

    @cached_property
    def _trees(self) -> "TreeShap":
        from explainlab.explain.trees import TreeShap

        background = self._encoded.astype(np.float32).astype(float)
        return TreeShap(self._model.head.trees(self._scale), background, self._scale)


def _has_tree_shap(model: Foreign, scale: Scale) -> bool:
    return _owners(model) is not None and model.head.trees(scale) is not None


@lru_cache(maxsize=2)
def _owners(model: Foreign) -> NDArray[np.intp] | None:
    """The one feature behind each encoded column, or None if a column mixes features, as in PCA.

    Each binary digit of a feature's position takes two trials: one shuffles the features that
    have a 1 there, and one the others. A column that moves in both depends on two features.
    """
    if not model.numeric:
        return None
    table = model.dataset.features.to_numpy(dtype=float)
    table = table[sample(np.arange(len(table)), PROBED_ROWS, 0)]
    shuffled, plain = np.random.default_rng(0).permutation(table), model.encode(table)
    positions = np.arange(table.shape[1])

    def moved(features: NDArray[np.bool_]) -> NDArray[np.bool_]:
        other = model.encode(np.where(features, shuffled, table))
        return np.asarray(~np.isclose(other, plain, 1e-9, 0, equal_nan=True).all(axis=0))

    owners, known = np.zeros(plain.shape[1], dtype=np.intp), np.ones(plain.shape[1], dtype=bool)
    for digit in range(len(positions).bit_length()):
        ones = (positions >> digit & 1).astype(bool)
        with_ones, with_zeros = moved(ones), moved(~ones)
        if (with_ones & with_zeros).any():
            return None
        owners[with_ones] |= 1 << digit
        known &= with_ones | with_zeros
    return np.where(known, owners, NOBODY)
