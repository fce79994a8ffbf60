"""Compare kinds of model on the same patients and the same folds."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
from pydantic import BaseModel

from explainlab.data.datasets import Dataset
from explainlab.errors import UserError, suggest
from explainlab.models.figures import Metric
from explainlab.models.kinds import KINDS, Values
from explainlab.models.metrics import auroc_difference, brier, evaluate
from explainlab.models.sampling import one_row_each
from explainlab.models.settings import ModelSettings
from explainlab.models.splits import patient_splits
from explainlab.models.training import Trained, train
from explainlab.progress import Progress, quietly

SHOWN = ("auroc", "difference", "accuracy", "sensitivity", "specificity", "brier")


class Entry(BaseModel, frozen=True):
    kind: str
    name: str
    parameters: Values
    metrics: dict[str, Metric]
    """Those of the model card, `brier`, and but for the first entry the AUROC's `difference`."""


class Comparison(BaseModel, frozen=True):
    entries: tuple[Entry, ...]
    """The study's own kind is first, if it is among them."""
    lead: str
    notes: tuple[str, ...]

    def to_pandas(self) -> pd.DataFrame:
        """A row for each kind, unrounded."""
        rows: list[dict[str, Any]] = [{"kind": e.kind, "model": e.name} for e in self.entries]
        for row, entry in zip(rows, self.entries, strict=True):
            for key, m in entry.metrics.items():
                row |= {key: m.value, f"{key}_low": m.low, f"{key}_high": m.high}
        return pd.DataFrame(rows)

    def cells(self) -> list[list[str]]:
        """The table for readers, header first."""
        labels = {key: m.label for entry in self.entries for key, m in entry.metrics.items()}
        keys = [key for key in SHOWN if key in labels]
        rows = [
            [entry.name, entry.kind, *(_cell(key, entry.metrics.get(key)) for key in keys)]
            for entry in self.entries
        ]
        return [["Model", "Kind", *(labels[key] for key in keys)], *rows]


def compare(
    dataset: Dataset,
    settings: ModelSettings,
    seed: int,
    kinds: Sequence[str] = (),
    progress: Progress = quietly,
) -> Comparison:
    """The kind in `settings` keeps its parameters, and the others have their defaults.

    Without `kinds` all take part, and one that cannot be trained gets a note in place of a row.
    """
    for kind in kinds:
        if kind not in KINDS:
            raise UserError(f'There is no kind "{kind}". {suggest(kind, KINDS)}')
        KINDS[kind].require()
    if not dataset.codebook.features:
        raise UserError("The study has no features to train on. Add them to its codebook.")
    # Too few patients are one mistake, not a note on every kind.
    patient_splits(dataset.outcome, dataset.patients, settings.folds, seed)
    own = None if settings.supplied else settings.kind
    wanted = sorted(dict.fromkeys(kinds or KINDS), key=lambda kind: kind != own)
    trained, left_out = {}, []
    for done, kind in enumerate(wanted):
        progress("Training each kind", done, len(wanted))
        chosen = settings if kind == own else ModelSettings(kind=kind, folds=settings.folds)
        try:
            trained[kind] = train(dataset, chosen, seed)
        except UserError as error:
            left_out.append(f"Left out {kind}: {error}")
    progress("Training each kind", len(wanted), len(wanted))
    if not trained:
        raise UserError(f"No model could be trained. {' '.join(left_out)}")
    rows = one_row_each(dataset.patients, seed)
    entries = tuple(_entries(trained, dataset.outcome.to_numpy()[rows], rows))
    lead = (
        f"Each kind predicts the same {len(rows):,} patients from the same {settings.folds} folds, "
        "by models that never saw them."
    )
    return Comparison(entries=entries, lead=lead, notes=(*_notes(trained, own), *left_out))


def _entries(trained: dict[str, Trained], truth: Any, rows: Any) -> Iterator[Entry]:
    risks = {kind: models.probability[rows] for kind, models in trained.items()}
    first = next(iter(risks))
    for kind, risk in risks.items():
        metrics = evaluate(truth, risk).metrics | {"brier": brier(truth, risk)}
        if kind != first:
            metrics["difference"] = auroc_difference(truth, risk, risks[first])
        parameters = dict(trained[kind].parameters)
        yield Entry(kind=kind, name=KINDS[kind].name, parameters=parameters, metrics=metrics)


def _notes(trained: dict[str, Trained], own: str | None) -> Iterator[str]:
    if own is None:
        yield "Your own model is not listed, because it was not trained on these folds."
    if own in trained:
        yield f'The study\'s kind, "{own}", has its settings; any other has its defaults.'
        if trained[own].search:
            yield "It was tuned on most of these patients, which flatters its figures."
    if len(trained) > 1:
        yield (
            f'The difference is each AUROC less that of "{next(iter(trained))}", with DeLong\'s '
            "paired interval, not adjusted for the number of kinds."
        )
    yield (
        "Intervals are 95% and cover the sampling of patients, not training again. The best of "
        "several kinds looks a little better here than it will on new patients."
    )
    yield "The Brier score is the mean squared error of the risks: lower is better."


def _cell(key: str, metric: Metric | None) -> str:
    if metric is None:
        return ""
    spec = "+z.3f" if key == "difference" else ".3f" if key in ("auroc", "brier") else ".2f"
    numbers = np.array([metric.value, metric.low, metric.high], dtype=float)
    value, low, high = (format(number, spec).replace("-", "−") for number in numbers)
    return f"{value} ({low}{' to ' if key == 'difference' else '–'}{high})"
