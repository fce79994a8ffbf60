"""How each model selected its features and chose its parameters, in words."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from explainlab.data.datasets import Dataset
from explainlab.models.choosing import INNER_FOLDS
from explainlab.models.kinds import SELECTIONS
from explainlab.models.settings import BAYES, ModelSettings

if TYPE_CHECKING:
    from explainlab.models.training import Trained


def clause(settings: ModelSettings, features: int) -> str:
    """For a methods section, after "with". Empty without selection and Bayesian tuning."""
    steps = []
    if settings.selection != "none":
        most, method = settings.most(features), SELECTIONS[settings.selection]
        steps.append(f"at most {most:,} of the {features:,} features selected by {method}")
    if settings.tune == BAYES:
        steps.append(f"its parameters chosen by Bayesian optimisation ({settings.trials} trials)")
    elif steps and settings.tune:
        steps.append("its parameters chosen by a grid search")
    fixed = "" if settings.tune else ", and its parameters fixed in advance"
    return f"{' and '.join(steps)} within each fold{fixed}" if steps else ""


def notes(dataset: Dataset, trained: "Trained") -> Iterator[str]:
    """For the model card."""
    settings = trained.settings
    if settings.selection != "none":
        kept = [set(fold.kept) for fold in trained.folds]
        counts = dict.fromkeys(f"{pick(map(len, kept)):,}" for pick in (min, max))
        yield (
            f"Each model selected {' to '.join(counts)} of the {dataset.features.shape[1]:,} "
            f"features by {SELECTIONS[settings.selection]} on its own training rows, so selection "
            f"flatters no figure. Selected in every fold: {len(set.intersection(*kept)):,}; in "
            f"any: {len(set.union(*kept)):,}. A feature that a model dropped contributes nothing."
        )
    if trained.holdout.tuned:
        search = f" in {settings.trials} trials of Bayesian optimisation," * (
            settings.tune == BAYES
        )
        yield (
            f"Each model chose its parameters{search} by the Brier score in {INNER_FOLDS} folds of "
            "its own training rows, so tuning flatters no figure. Those listed are the 80% model's."
        )
