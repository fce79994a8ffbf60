"""Explanations that were computed elsewhere."""

from typing import NoReturn

import numpy as np
from numpy.typing import NDArray

from explainlab.data.datasets import Dataset
from explainlab.errors import UserError
from explainlab.explain.attribution import Attribution, Floats
from explainlab.explain.result import Scale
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

    def shap(
        self, indices: NDArray[np.intp], scale: Scale, progress: Progress = quietly
    ) -> Attribution:
        if scale != self.scale:
            raise UserError(
                f'The supplied attributions are on the scale "{self.scale}", and only a model '
                f'could give them on "{scale}". Remove the option `scale`.'
            )
        base, contributions, output, _ = self.attribution
        return Attribution(base[indices], contributions[indices], output[indices])

    def _no_model(self, *_: object, **__: object) -> NoReturn:
        raise UserError(
            "This study holds predictions but no model, so it cannot say what other values "
            "would give. Supply the model itself, as `file` under [model]."
        )

    shap_of = model_for = background_for = by_model = _no_model
