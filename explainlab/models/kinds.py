"""The kinds of model that explainlab trains. Plain data, so that a study file is checked quickly.

A kind is an entry of `KINDS` and the function that it names, which takes a `learned.Sample` and
the kind's parameters and returns a `learned.Core`. Preparing the rows, tuning, saving, the study
file's checks and the comparison all follow from the entry.
"""

from collections.abc import Mapping

from explainlab.models.knobs import Kind, Knob, Values
from explainlab.models.survival_kinds import SURVIVAL_KINDS

__all__ = ["KINDS", "XGBOOST", "Kind", "Knob", "Values"]

XGBOOST = "xgboost"


def _ridge(features: int) -> float:
    """A prior under which the log-odds spread by about 2, however many features share that."""
    return max(features / 4, 1.0)


_PENALTIES = (0.1, 1.0, 3.0, 10.0, 30.0, 100.0, 1000.0)

KINDS: Mapping[str, Kind] = {
    # The paper's model keeps its own parameters and grid search, in settings.py and tuning.py.
    XGBOOST: Kind("XGBoost", splits=True),
    "logistic": Kind(
        "Regularised logistic regression",
        "linear.logistic",
        {"penalty": Knob(_ridge, 0.001, 100_000, _PENALTIES)},
    ),
    "mars": Kind(
        "MARS",
        "linear.mars",
        {"max_terms": Knob(15, 3, 41, (7, 15)), "degree": Knob(1, 1, 2)},
        extra=("pymars", "mars"),
    ),
    "knn": Kind(
        "k-nearest neighbours",
        "nearest.knn",
        {"neighbours": Knob(15, 1, 200, (5, 9, 15, 25, 45))},
    ),
    "tree": Kind(
        "Decision tree",
        "woods.tree",
        {
            "max_depth": Knob(3, 1, 10, (2, 3, 4, 5)),
            "min_samples_leaf": Knob(10, 1, 10_000, (5, 10, 20)),
        },
        splits=True,
    ),
    "forest": Kind(
        "Random forest",
        "woods.forest",
        {
            "n_estimators": Knob(100, 1, 2000),
            "max_depth": Knob(6, 1, 12, (3, 6, 9)),
            "min_samples_leaf": Knob(3, 1, 10_000),
        },
        splits=True,
    ),
    "network": Kind(
        "Neural network",
        "perceptron.network",
        {"hidden": Knob(5, 1, 64), "penalty": Knob(1.0, 0.001, 1000, (0.1, 0.3, 1.0, 3.0))},
    ),
    **SURVIVAL_KINDS,
}
