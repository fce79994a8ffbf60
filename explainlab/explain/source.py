"""Where a study's predictions and explanations come from."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable
from functools import cached_property

from explainlab.data.datasets import Dataset
from explainlab.errors import UserError
from explainlab.explain.attribution import Attribution, Floats
from explainlab.explain.result import OWN, Changes, Contribution, Explanation, Request, Scale
from explainlab.progress import Progress, quietly


class Source(ABC):
    """Its callers count rows from 1."""

    can_change = False
    """Whether it holds a model, and so answers what-if questions and other requests."""

    def __init__(self, dataset: Dataset, probability: Floats, scale: Scale) -> None:
        self.dataset = dataset
        self.probability = probability
        """Every row's risk, in data order."""
        self.scale = scale
        self.table: Floats = dataset.features.to_numpy(dtype=float)
        self.unsummed: set[int] = set()
        """The rows so far that tree SHAP could not explain."""

    @abstractmethod
    def explain_rows(
        self, rows: Iterable[int], request: Request = OWN, progress: Progress = quietly
    ) -> list[Explanation]:
        """In the order of `rows`. No row's explanation depends on the others."""

    def explain(
        self, row: int, request: Request = OWN, changes: Changes | None = None
    ) -> Explanation:
        if changes:
            raise UserError(
                "This study holds predictions but no model, so it cannot say what other values "
                "would give. Supply the model itself, as `file` under [model]."
            )
        return self.explain_rows([row], request)[0]

    def warm(self) -> None:  # noqa: B027
        """Do ahead of time whatever would slow the first explanation."""

    def _index(self, row: int) -> int:
        if not 1 <= row <= len(self.table):
            raise UserError(f"There is no case {row}. Give a row from 1 to {len(self.table)}.")
        return row - 1

    def _worded(
        self, index: int, values: Floats, risk: float, scale: Scale, found: Attribution, i: int
    ) -> Explanation:
        """Row `i` of `found`, as the explanation of the patient at `index` with these values."""
        codebook = self.dataset.codebook
        numbers = (values.tolist(), found.contributions[i].tolist())
        return Explanation(
            case=index + 1,
            truth=int(self.dataset.outcome.iloc[index]),
            probability=risk,
            scale=scale,
            base=found.base[i],
            output=found.output[i],
            contributions=tuple(
                Contribution(
                    feature=feature.name,
                    value=None if math.isnan(value) else value,
                    contribution=contribution,
                    label=feature.label,
                    text=codebook.missing if math.isnan(value) else feature.text(value),
                    typical=typical,
                    group=group,
                )
                for feature, (typical, group), value, contribution in zip(
                    codebook.features, self._context, *numbers, strict=True
                )
            ),
            groups=tuple(codebook.groups),
        )

    @cached_property
    def _context(self) -> list[tuple[str, str]]:
        codebook = self.dataset.codebook
        group = {name: group for group, names in codebook.groups.items() for name in names}
        return [(self.dataset.typical(f), group[f.name]) for f in codebook.features]
