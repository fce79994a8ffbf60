"""Read an XGBoost model's trees."""

import json
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    import xgboost

KEYS = ("left_children", "right_children", "split_indices", "split_conditions", "default_left")


class Tree(NamedTuple):
    """By node. A leaf has −1 on its left, and its value in place of a threshold."""

    left: list[int]
    right: list[int]
    columns: list[int]
    thresholds: list[float]
    missing_left: list[int]

    def splits(self) -> list[tuple[int, float]]:
        """Each inner node's column and threshold."""
        nodes = zip(self.left, self.columns, self.thresholds, strict=True)
        return [(column, threshold) for left, column, threshold in nodes if left >= 0]

    def splits_on(self, position: int) -> bool:
        return any(column == position for column, _ in self.splits())


@lru_cache(maxsize=16)
def parsed(booster: "xgboost.Booster") -> Any:
    """The model's JSON, which all callers share and none may change."""
    return json.loads(booster.save_raw("json"))


def trees_of(booster: "xgboost.Booster") -> list[Tree]:
    saved = parsed(booster)["learner"]["gradient_booster"]["model"]
    return [Tree(*(tree[key] for key in KEYS)) for tree in saved["trees"]]
