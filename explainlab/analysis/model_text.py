"""A study's prediction model in sentences, for `design_text`."""

from collections.abc import Iterator, Mapping
from typing import Any

Facts = Mapping[str, Any]
Sentence = tuple[str, Mapping[str, object]]
"""A format string with its verbs as [present|past], and the values, which are never parsed."""

# The names that change within a sentence.
MODELS = {
    "Regularised logistic regression": "a logistic regression with a ridge penalty",
    "MARS": "multivariate adaptive regression splines (MARS)",
    "Decision tree": "a decision tree",
    "Random forest": "a random forest",
    "Neural network": "a neural network with one hidden layer",
    "Elastic net": "a logistic regression with an elastic-net penalty",
    "Cox regression": "a Cox proportional-hazards regression with a ridge penalty",
    "Boosted survival trees": "XGBoost with Cox’s partial likelihood",
}
TAKE_MISSING = ("XGBoost", "LightGBM")
BINARY = (
    "accuracy [is|was] {accuracy[0]:.1%} (95% CI {accuracy[1]:.1%} to {accuracy[2]:.1%}) and "
    "the area under the ROC curve {auroc[0]:.2f} ({auroc[1]:.2f} to {auroc[2]:.2f})"
)
CENSORED = (
    "Harrell’s C-index [is|was] {concordance[0]:.2f} (95% CI {concordance[1]:.2f} to "
    "{concordance[2]:.2f}) and the censoring-weighted Brier score at the horizon {brier[0]:.3f} "
    "({brier[1]:.3f} to {brier[2]:.3f})"
)


def model_sentences(model: Facts) -> Iterator[Sentence]:
    if model["folds"]:
        yield from _training(model)
    else:
        yield "The predictions [come|came] from a model trained elsewhere ({name}).", model
    where, timed = "Out of fold" if model["folds"] else "On these patients", "concordance" in model
    yield f"{where}, {CENSORED if timed else BINARY}.", model
    if timed:
        yield f"Among the patients whose outcome at the horizon [is|was] known, {BINARY}.", model
    if not model["folds"]:
        which = "these figures" if timed else "both"
        yield f"The model may have been trained on them, which would make {which} optimistic.", {}


def _training(model: Facts) -> Iterator[Sentence]:
    name = model["name"]
    recipe = "its parameters " + (
        "chosen by a grid search" if model["tuned"] else "fixed in advance"
    )
    if name != "XGBoost":
        # Each of the other kinds is tuned within a fold, and so has no one set of parameters.
        fixed = ", ".join(f"{key} = {value:g}" for key, value in model["parameters"].items())
        recipe += " within each fold" if model["tuned"] else f" ({fixed})"
    yield (
        "The prediction model [is|was] {name}, with {recipe}.",
        {"name": MODELS.get(name, name), "recipe": model.get("recipe") or recipe},
    )
    if name not in TAKE_MISSING:
        yield (
            "Missing values [are|were] replaced by the training rows’ median or commonest level.",
            {},
        )
    yield (
        "Through {folds}-fold cross-validation, each case [is|was] predicted and explained by a "
        "model that [has|had] not seen it.",
        model,
    )
