"""What a methods section says of a build."""

from collections.abc import Mapping, Sequence
from typing import Any

from explainlab.displays.registry import get_display
from explainlab.study.orders import Cell
from explainlab.study.settings import StudySettings
from explainlab.study.workbench import Workbench


def facts(
    settings: StudySettings,
    bench: Workbench,
    cells: Sequence[Cell],
    questionnaires: Mapping[str, Mapping[str, Any]],
) -> dict[str, Any]:
    card, design = bench.card, settings.design
    metrics = {name: card.shown.metrics[name] for name in ("accuracy", "auroc")}
    return {
        "dataset": card.model_dump(include={"credit", "n", "positives", "outcome"})
        | card.model_dump(include={"rows"}, exclude_none=True),
        "model": {
            "name": card.model,
            **card.model_dump(include={"folds", "tuned", "parameters"}),
            **{name: [m.value, m.low, m.high] for name, m in metrics.items()},
        },
        "scale": bench.frame.scale,
        **card.model_dump(include={"method", "background"}),
        "features": len(bench.explanations[0].contributions),
        "top": bench.frame.top,
        "tabled": len(bench.frame.selection) or None,
        "conditions": {c.name: get_display(c.display).summary for c in design.conditions},
        "assignment": design.assignment,
        "orders": len({tuple(condition for condition, _ in cell) for cell in cells}),
        "cells": len(cells),
        **design.model_dump(include={"trials_per_condition", "model_errors", "practice_trials"}),
        **settings.trial.model_dump(),
        "questionnaires": list(dict.fromkeys(form["title"] for form in questionnaires.values())),
        "ranking": settings.questionnaires.ranking,
        "attention_checks": settings.checks.attention,
        "instruction_check": settings.checks.instructions is not None,
    }
