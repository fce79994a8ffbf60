"""Open a model, ours or a user's own, as a core of plain arrays with the meaning of its inputs."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from explainlab.data.datasets import Dataset
from explainlab.errors import UserError
from explainlab.models.interface import Model
from explainlab.models.learned import Learned
from explainlab.models.preparation import Floats
from explainlab.models.probing import TANGLED, Reading, fills, readings

CONFIRMED_ROWS = 2000


@dataclass(frozen=True, eq=False)
class Opened:
    model: Model
    core: Any
    encode: Callable[[Floats], Floats]
    dataset: Dataset
    fill: Floats
    missing_left: Any = None
    """For each node of a tree that takes missing values itself, whether they go left."""

    @cached_property
    def readings(self) -> list[Reading]:
        return readings(self.encode, self.dataset)

    def confirm(self, log_odds: Callable[[Floats], Floats]) -> None:
        """Probing tries few values, so what it found must reproduce the model on real rows."""
        rows = self.dataset.features.to_numpy(dtype=float)[:CONFIRMED_ROWS]
        if not np.allclose(log_odds(rows), self.model.log_odds(rows), rtol=0, atol=1e-4):
            raise UserError(TANGLED)


@lru_cache(maxsize=16)
def opened(model: Model, *families: str) -> Opened:
    if model.family not in families:
        wanted = " or ".join(f'kind = "{family}"' for family in families)
        raise UserError(f"{model.name} has no such parts. Write {wanted} under [model].")
    if isinstance(model, Learned):
        return Opened(model, model.core, model.encode, model.dataset, model.preparation.fill)
    return _foreign(model)


def _foreign(model: Model) -> Opened:
    from explainlab.models.estimators import core_of
    from explainlab.models.foreign import Foreign
    from explainlab.models.heads import EstimatorHead

    assert isinstance(model, Foreign) and isinstance(model.head, EstimatorHead)
    if not model.numeric:
        raise UserError(TANGLED)
    tree = getattr(model.head.estimator, "tree_", None)
    missing_left = None if tree is None else tree.missing_go_to_left
    fill = fills(model.encode, model.dataset, readings(model.encode, model.dataset))
    return Opened(model, core_of(model.head), model.encode, model.dataset, fill, missing_left)
