"""Interventional SHAP values for any model."""

from collections.abc import Callable
from typing import TYPE_CHECKING, get_args

from explainlab.data.datasets import Dataset
from explainlab.errors import UserError, suggest
from explainlab.explain import learned
from explainlab.explain.attribution import Attribution, Floats
from explainlab.explain.result import Explanation, Scale
from explainlab.models.figures import SHAP
from explainlab.models.interface import Model, SurvivalModel
from explainlab.models.learned import Learned
from explainlab.models.sampling import MAX_BACKGROUND
from explainlab.progress import Progress, quietly

if TYPE_CHECKING:
    from explainlab.models.training import Trained

Attributor = Callable[[Floats], Attribution]


def attributor(model: Model, background: Floats, scale: Scale) -> Attributor:
    """Shares out the gap between each case's output and the mean over all of `background`."""
    if scale not in get_args(Scale):
        raise UserError(f'There is no scale "{scale}". {suggest(scale, get_args(Scale))}')
    if isinstance(model, Learned):
        return learned.LearnedShap(model, background, scale)
    if isinstance(model, SurvivalModel):
        from explainlab.explain.at_horizon import HorizonShap

        return HorizonShap(model, background, scale)
    # Imported late: shap takes a second, and a stored explanation needs none of it.
    from explainlab.explain.trees import BoostedShap
    from explainlab.models.boosting import Boosted

    if isinstance(model, Boosted):
        return BoostedShap(model, background, scale)
    from explainlab.explain.pipelines import ForeignShap
    from explainlab.models.foreign import Foreign

    assert isinstance(model, Foreign)
    return ForeignShap(model, background, scale)


def approach(trained: "Trained", scale: Scale) -> tuple[str, int]:
    """How these models are explained, in words, and against at most how many rows."""
    model = trained.holdout.model
    if isinstance(model, SurvivalModel):
        from explainlab.explain import at_horizon

        return at_horizon.approach(model, max(len(fold.split.train) for fold in trained.folds))
    if not isinstance(model, Learned):
        return SHAP, MAX_BACKGROUND
    # Models may read different numbers of features, and the words must hold for them all.
    models = [fold.model for fold in trained.folds if isinstance(fold.model, Learned)]
    model = max([model, *models], key=lambda each: len(each.preparation.features))
    most = learned.background_size(model, scale)
    rows = min(most, max(len(fold.split.train) for fold in trained.folds))
    return learned.method(model, scale, rows), most


def attribute(model: Model, cases: Floats, background: Floats, scale: Scale) -> Attribution:
    return attributor(model, background, scale)(cases)


def explain_cases(
    dataset: Dataset,
    trained: "Trained",
    scale: Scale = "probability",
    progress: Progress | None = None,
) -> list[Explanation]:
    """One explanation for each case, in data order, from the fold model that never saw it."""
    from explainlab.explain.explainer import Explainer

    rows = range(1, len(dataset.outcome) + 1)
    explainer = Explainer.of_folds(dataset, trained, scale)
    return explainer.explain_rows(rows, progress=progress or quietly)
