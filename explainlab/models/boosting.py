"""Fit one XGBoost model, exactly as XGBClassifier would but without its cost per call."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
import xgboost
from numpy.typing import ArrayLike, NDArray
from pydantic import TypeAdapter

from explainlab.data.datasets import Dataset
from explainlab.models.categories import Encoding
from explainlab.models.settings import Parameters

WIDE, WIDE_BINS = 100, 32
"""Beyond the first number of features, each is cut into the second number of bins, not 256."""
_ENCODING = TypeAdapter(Encoding)


@dataclass(frozen=True)
class Boosted:
    """The `Model` that explainlab trains."""

    booster: xgboost.Booster
    encode: Encoding = field(default_factory=Encoding)
    name = "XGBoost"
    family = "xgboost"
    kind = "boosting"

    def probability(self, features: ArrayLike) -> NDArray[np.float64]:
        return np.asarray(self.booster.inplace_predict(self.encode(features)), dtype=float)

    def log_odds(self, features: ArrayLike) -> NDArray[np.float64]:
        margin = self.booster.inplace_predict(self.encode(features), predict_type="margin")
        return np.asarray(margin, dtype=float)

    def dump(self) -> bytes:
        """A line of JSON for the categories, then XGBoost's own format."""
        return _ENCODING.dump_json(self.encode) + b"\n" + bytes(self.booster.save_raw("ubj"))

    def widened(self, columns: NDArray[np.intp], width: int) -> "Boosted":
        return Boosted(widened(self.booster, columns, width)) if len(columns) < width else self

    def depth(self) -> int:
        """The depth that the deepest tree really reached."""
        # The text dump indents a node by one tab for each level.
        dump = "".join(self.booster.get_dump())
        depth = 0
        while "\t" * (depth + 1) in dump:
            depth += 1
        return depth


class _NamelessBooster(xgboost.Booster):
    def _assign_dmatrix_features(self, data: xgboost.DMatrix) -> None:
        """Our matrices have no column names, and checking them costs more than growing a tree."""


def training_matrix(features: ArrayLike, outcome: ArrayLike) -> xgboost.QuantileDMatrix:
    """Binned cases, which any number of fits in one thread can share."""
    table = np.asarray(features)
    return xgboost.QuantileDMatrix(
        table, np.asarray(outcome), nthread=1, max_bin=bins(table.shape[1])
    )


def bins(features: int) -> int:
    """A split scans every bin of every feature, which is nearly all the work on a wide table."""
    return WIDE_BINS if features > WIDE else 256


def fit(matrix: xgboost.QuantileDMatrix, parameters: Parameters, seed: int) -> Boosted:
    given = parameters.model_dump(exclude={"n_estimators"}) | {"objective": "binary:logistic"}
    return Boosted(grow(matrix, given, parameters.n_estimators, seed))


def grow(
    matrix: xgboost.QuantileDMatrix, parameters: Mapping[str, object], rounds: int, seed: int
) -> xgboost.Booster:
    # One thread keeps the sums, and so the trees, the same on any number of cores.
    fixed = {"nthread": 1, "seed": seed, "max_bin": bins(matrix.num_col())}
    booster = _NamelessBooster({**parameters, **fixed}, [matrix])
    for iteration in range(rounds):
        booster.update(matrix, iteration)
    return booster


def widened(booster: xgboost.Booster, columns: NDArray[np.intp], width: int) -> xgboost.Booster:
    """The same trees for rows of `width` values, of which they were grown on those at `columns`."""
    whole = json.loads(booster.save_raw("json"))
    whole["learner"]["learner_model_param"]["num_feature"] = str(width)
    for tree in whole["learner"]["gradient_booster"]["model"]["trees"]:
        tree["tree_param"]["num_feature"] = str(width)
        tree["split_indices"] = columns[tree["split_indices"]].tolist()
    return xgboost.Booster({"nthread": 1}, model_file=bytearray(json.dumps(whole).encode()))


def load(data: bytes, dataset: Dataset) -> Boosted:
    encoding, _, trees = data.partition(b"\n")
    booster = xgboost.Booster({"nthread": 1}, model_file=bytearray(trees))
    return Boosted(booster, _ENCODING.validate_json(encoding))


def use_one_core() -> None:
    """Binning ignores its own `nthread`, and its spare threads would spin on the other cores."""
    xgboost.set_config(nthread=1)
