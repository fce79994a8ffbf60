"""LightGBM's trees, run by XGBoost's predictor.

They then share every shortcut for boosted trees, and a built study needs no LightGBM.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from explainlab.data.datasets import Dataset
from explainlab.models import boosting
from explainlab.models.kinds import KINDS, LIGHTGBM, Values
from explainlab.models.woods import LEAF, Woods

if TYPE_CHECKING:
    import xgboost

FIXED = {
    "objective": "binary",
    "bagging_freq": 1,
    "verbosity": -1,
    # Left to itself, LightGBM times two ways to sum and takes the faster, so runs could differ.
    "force_col_wise": True,
    "num_threads": 1,
    "feature_pre_filter": False,
}
LARGEST = 1e38
"""LightGBM parts known values from missing ones at infinity, which JSON cannot hold."""


@dataclass(frozen=True)
class Light(boosting.Boosted):
    name = KINDS[LIGHTGBM].name
    family = LIGHTGBM
    kind = "light"


def binned(inputs: NDArray[np.float32], labels: NDArray[np.integer]) -> Any:
    """Any number of fits in one thread can share it."""
    import lightgbm  # type: ignore[import-not-found, unused-ignore]

    bins = {"max_bin": boosting.bins(inputs.shape[1]) - 1}
    return lightgbm.Dataset(inputs, labels, params=FIXED | bins, free_raw_data=False)


def grow(cases: Any, parameters: Values, seed: int) -> Any:
    import lightgbm  # type: ignore[import-not-found, unused-ignore]

    own = {name: value for name, value in parameters.items() if name != "n_estimators"}
    return lightgbm.train(
        FIXED | own | {"seed": seed % 2**31}, cases, int(parameters["n_estimators"])
    )


def converted(grown: Any, columns: NDArray[np.intp], width: int) -> "xgboost.Booster":
    """The same trees for rows of `width` values, of which LightGBM saw those at `columns`."""
    trees = [_nodes(tree["tree_structure"]) for tree in grown.dump_model()["tree_info"]]
    left, right, place, cut, count, value, missing_left = np.concatenate(trees).T
    woods = Woods(
        starts=np.cumsum([0, *map(len, trees)]),
        left=left.astype(np.intp),
        right=right.astype(np.intp),
        input=columns[place.astype(np.intp)],
        threshold=cut.clip(-LARGEST, LARGEST),
        count=count,
        risk=value,
        width=np.asarray(width),
    )
    return woods.summed("binary:logistic", 0.5, missing_left.astype(np.intp))


def _nodes(root: dict[str, Any]) -> list[tuple[float, ...]]:
    waiting, nodes = [root], list[tuple[float, ...]]()
    for node in waiting:
        if "leaf_value" in node:
            nodes.append((LEAF, LEAF, 0, 0, node.get("leaf_count", 1), node["leaf_value"], 0))
            continue
        cut, first = node["threshold"], len(waiting)
        # A feature that no training row lacks reads a missing value as 0.
        goes_left = node["default_left"] if node["missing_type"] == "NaN" else cut >= 0
        split = (node["split_feature"], cut, node["internal_count"], 0, goes_left)
        nodes.append((first, first + 1, *split))
        waiting += [node["left_child"], node["right_child"]]
    return nodes


def load(data: bytes, dataset: Dataset) -> Light:
    plain = boosting.load(data, dataset)
    return Light(plain.booster, plain.encode)
