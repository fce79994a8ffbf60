"""A decision tree or a random forest: grown by scikit-learn, and run by XGBoost's predictor."""

import json
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from explainlab.models.learned import Core, Sample
from explainlab.models.preparation import Floats, Positions

if TYPE_CHECKING:
    import xgboost

LEAF = -1
SMALL_TREE = 127
"""Up to this many nodes, trying every split on every row beats a call to XGBoost."""
MAX_DRAWS = 10_000
"""The most rows that one tree of a forest draws."""


@dataclass(frozen=True, eq=False)
class Woods(Core):
    """The nodes of all trees, end to end. A row goes left if its input is at most the threshold."""

    starts: Positions
    """Where each tree begins, and where the last ends."""
    left: Positions
    """Counted within the tree."""
    right: Positions
    input: Positions
    threshold: Floats
    count: Floats
    """Training rows that reach the node."""
    risk: Floats
    width: Positions

    def probability(self, inputs: Floats) -> Floats:
        if len(self.starts) == 2 and len(self.left) <= SMALL_TREE:
            leaves = self._leaves(inputs.T.astype(np.float32), 0)
            return np.asarray(self.risk.take(np.broadcast_to(leaves, len(inputs))))
        rows = np.ascontiguousarray(inputs, dtype=np.float32)
        total = self.booster.inplace_predict(rows, validate_features=False)
        return np.asarray(np.divide(total, len(self.starts) - 1, dtype=float))

    def _leaves(self, columns: Any, node: int) -> Any:
        """Each row's leaf below this node. Arithmetic on bytes has no branch to mispredict."""
        if self.left[node] == LEAF:
            return np.int8(node)
        left, right = (self._leaves(columns, side[node]) for side in (self.left, self.right))
        return right + (columns[self.input[node]] <= self.single[node]) * (left - right)

    def trees(self) -> list[slice]:
        return [slice(*ends) for ends in zip(self.starts[:-1], self.starts[1:], strict=True)]

    @cached_property
    def single(self) -> Floats:
        """The thresholds rounded down to single precision, in which the trees read their input."""
        near = self.threshold.astype(np.float32)
        return np.where(near > self.threshold, np.nextafter(near, np.float32("-inf")), near)

    @cached_property
    def booster(self) -> "xgboost.Booster":
        """Predicts the sum of the trees' risks, in one call for all trees."""
        return self.summed("reg:squarederror", 0, np.zeros_like(self.left))

    def summed(self, objective: str, base: float, missing_left: Positions) -> "xgboost.Booster":
        """The trees as XGBoost's own, with `risk` as the value of a leaf."""
        import xgboost

        trees = [self._tree(at, nodes, missing_left) for at, nodes in enumerate(self.trees())]
        model = {
            "gbtree_model_param": {"num_parallel_tree": "1", "num_trees": str(len(trees))},
            "iteration_indptr": list(range(len(trees) + 1)),
            "tree_info": [0] * len(trees),
            "trees": trees,
        }
        shape = {"num_class": "0", "num_feature": str(self.width), "num_target": "1"}
        learner = {
            "attributes": {},
            "gradient_booster": {"name": "gbtree", "model": model},
            "learner_model_param": {"base_score": str(base), **shape},
            "objective": {"name": objective, "reg_loss_param": {"scale_pos_weight": "1"}},
        }
        text = json.dumps({"learner": learner, "version": [3, 2, 0]})
        return xgboost.Booster({"nthread": 1}, model_file=bytearray(text.encode()))

    def _tree(self, number: int, nodes: slice, missing_left: Positions) -> dict[str, Any]:
        # XGBoost takes the right child to follow the left, so the nodes go level by level.
        order, parents, left, right = [0], [2**31 - 1], self.left[nodes], self.right[nodes]
        firsts = []
        for place, node in enumerate(order):
            firsts.append(LEAF if left[node] == LEAF else len(order))
            if left[node] != LEAF:
                order += [left[node], right[node]]
                parents += [place, place]
        at, size = nodes.start + np.array(order), len(order)
        # XGBoost goes left below its threshold, not at it.
        above = np.nextafter(self.single[at], np.float32("inf"))
        shape = {"num_feature": str(self.width), "num_nodes": str(size), "size_leaf_vector": "1"}
        return {
            "id": number,
            "tree_param": {"num_deleted": "0", **shape},
            "left_children": firsts,
            "right_children": [first + (first != LEAF) for first in firsts],
            "parents": parents,
            "split_indices": self.input[at].clip(0).tolist(),
            "split_conditions": np.where(self.left[at] == LEAF, self.risk[at], above).tolist(),
            "base_weights": self.risk[at].tolist(),
            "sum_hessian": self.count[at].tolist(),
            "loss_changes": [0.0] * size,
            "default_left": missing_left[at].tolist(),
            "split_type": [0] * size,
            **{f"categories{part}": [] for part in ("", "_nodes", "_segments", "_sizes")},
        }


def tree(sample: Sample, **parameters: int) -> Woods:
    from sklearn.tree import DecisionTreeClassifier

    model = DecisionTreeClassifier(random_state=sample.seed, **parameters)
    return from_trees([model.fit(sample.inputs, sample.labels)])


def forest(sample: Sample, **parameters: int) -> Woods:
    return from_trees(grown(sample.inputs, sample.labels, sample.seed, **parameters))


def grown(inputs: Floats, labels: Any, seed: int, n_estimators: int, **limits: int) -> list[Any]:
    """The trees of RandomForestClassifier, whose cost per tree exceeds that of a small tree."""
    from sklearn import config_context
    from sklearn.tree import DecisionTreeClassifier

    table, size = np.asfortranarray(inputs, dtype=np.float32), len(labels)
    trees, random = [], np.random.RandomState(seed)
    with config_context(skip_parameter_validation=True, assume_finite=True):
        for own in random.randint(2**31 - 1, size=n_estimators).tolist():
            random.seed(own)
            draws = np.bincount(random.randint(0, size, min(size, MAX_DRAWS)), minlength=size)
            random.seed(own)
            member = DecisionTreeClassifier(max_features="sqrt", random_state=random, **limits)
            trees.append(member.fit(table, labels, draws.astype(float), check_input=False))
    return trees


def from_trees(members: list[Any], positive: int = 1) -> Woods:
    """From scikit-learn's fitted trees."""
    trees = [member.tree_ for member in members]

    def joined(name: str) -> Any:
        return np.concatenate([getattr(tree, name) for tree in trees])

    return Woods(
        starts=np.cumsum([0, *(tree.node_count for tree in trees)]),
        left=joined("children_left"),
        right=joined("children_right"),
        input=joined("feature"),
        threshold=joined("threshold"),
        count=joined("weighted_n_node_samples"),
        risk=joined("value")[:, 0, positive],
        width=np.asarray(trees[0].n_features),
    )
