"""Choose a study's cases, and the comprehension question of each."""

import random
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import cycle, islice

from explainlab.displays.frame import Frame
from explainlab.displays.registry import get_display
from explainlab.errors import UserError, suggest
from explainlab.study.case_sets import matched_sets
from explainlab.study.comprehension import DEFAULT_TYPES, TYPES, Asked, assign
from explainlab.study.protocol import Case
from explainlab.study.settings import DesignSettings, StudySettings
from explainlab.study.workbench import Workbench

ATTEMPTS = 200


@dataclass(frozen=True)
class Selection:
    cases: dict[int, Case]
    case_sets: list[list[int]]
    practice: list[int]
    asked: dict[int, Asked]


def question_types(settings: StudySettings) -> list[str]:
    """Empty unless the task is comprehension."""
    if settings.trial.task != "comprehension":
        return []
    types = settings.trial.questions or list(DEFAULT_TYPES)
    for name in types:
        if name not in TYPES:
            raise UserError(f'there is no question "{name}". {suggest(name, TYPES)}')
    for condition in settings.design.conditions:
        display = get_display(condition.display)
        if not display.shows_contributions(display.parse_options(condition.options)):
            raise UserError(
                f'the questions are about contributions, which "{condition.name}" does not show. '
                "Remove that condition."
            )
        if "prediction" in types and "prediction" not in display.options.model_fields:
            raise UserError(
                f'"{condition.name}" cannot hide its prediction. Do not ask "prediction".'
            )
    return types


def select(
    bench: Workbench,
    design: DesignSettings,
    types: list[str],
    strings: Mapping[str, str],
    rng: random.Random,
    frame: Frame | None = None,
) -> Selection:
    """`frame` tells the questions what every condition shows, if that is less than the bench's."""
    cases = {
        e.case: Case(truth=e.truth, prediction=e.prediction, probability=e.probability)
        for e in bench.explanations
    }
    # A draw can fail: not every case has a clear answer to every question.
    for _ in range(ATTEMPTS):
        *case_sets, practice = every = _draw(cases, design, rng)
        found = [
            assign(
                list(map(bench.case, rows)),
                list(islice(cycle(types), len(rows))),
                frame or bench.frame,
                strings,
                rng,
            )
            for rows in every
            if types and rows
        ]
        if None not in found:
            asked = {row: pair for part in found for row, pair in (part or {}).items()}
            for row, (name, question) in asked.items():
                cases[row] = cases[row].model_copy(update={"question": name, "key": question.key})
            used = {row: cases[row] for row in sorted(row for rows in every for row in rows)}
            return Selection(used, case_sets, practice, {row: a for row, (_, a) in asked.items()})
    raise UserError(
        "too few cases have a clear answer to these questions. Use fewer trials or other questions."
    )


def _draw(cases: dict[int, Case], design: DesignSettings, rng: random.Random) -> list[list[int]]:
    """The case sets, and last the practice."""
    size, errors = design.trials_per_condition, design.model_errors
    case_sets = matched_sets(cases, design.blocks, size, errors, rng)
    left = {row: case for row, case in cases.items() if not any(row in s for s in case_sets)}
    # Practice errs as often as the study, so that it teaches the right amount of trust.
    practice_errors = design.practice_trials * errors // size
    return case_sets + matched_sets(left, 1, design.practice_trials, practice_errors, rng)
