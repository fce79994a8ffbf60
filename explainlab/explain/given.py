"""Explanations that were computed elsewhere."""

from collections.abc import Iterable

from explainlab.data.datasets import Dataset
from explainlab.errors import UserError
from explainlab.explain.attribution import Attribution, Floats
from explainlab.explain.result import OWN, Explanation, Request, Scale
from explainlab.explain.source import Source
from explainlab.progress import Progress, quietly


class Given(Source):
    """The arrays are in data order."""

    def __init__(
        self,
        dataset: Dataset,
        probability: Floats,
        scale: Scale,
        base: Floats,
        contributions: Floats,
    ) -> None:
        super().__init__(dataset, probability, scale)
        self.attribution = Attribution(base, contributions, base + contributions.sum(axis=1))

    def explain_rows(
        self, rows: Iterable[int], request: Request = OWN, progress: Progress = quietly
    ) -> list[Explanation]:
        if request.scale not in (None, self.scale):
            raise UserError(
                f'The supplied attributions are on the scale "{self.scale}", and only a model '
                f'could give them on "{request.scale}". Remove the option `scale`.'
            )
        return [
            self._worded(i, self.table[i], self.probability[i], self.scale, self.attribution, i)
            for i in map(self._index, rows)
        ]
