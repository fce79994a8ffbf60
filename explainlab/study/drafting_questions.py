"""Find comprehension questions to which enough of a new study's patients have a clear answer."""

import random
from collections.abc import Iterator
from itertools import combinations, cycle, islice

import numpy as np
from scipy.optimize import linear_sum_assignment

from explainlab.displays.frame import frame_for
from explainlab.errors import UserError
from explainlab.explain.source import Source
from explainlab.models.card import ModelCard
from explainlab.study import comprehension, texts
from explainlab.study.answerable import answerable
from explainlab.study.pool import pool_for
from explainlab.study.selection import question_types, select
from explainlab.study.settings import DesignSettings, StudySettings
from explainlab.study.workbench import Workbench

DRAWS = 50
LIKELY = 0.1
"""How often a draw of all case sets must succeed, since each failure costs the build time."""
RESERVE = ["most_influential", "strongest_for", "strongest_against", "direction"]


class Questions:
    def __init__(
        self, source: Source, card: ModelCard, settings: StudySettings, strings: dict[str, str]
    ) -> None:
        self.strings, self.seed, design = strings, settings.seed, settings.design
        cases = source.explain_rows(pool_for(source, design, settings.seed).rows)
        frame = frame_for(cases, texts.under("display.", strings))
        self.bench = Workbench(
            explanations=cases, conditions=design.conditions, frame=frame, card=card
        )
        usual = question_types(settings)
        self.wanted, self.frame = answerable(usual, False, design.conditions, cases[0], frame)
        rng = random.Random(0)
        self.clear = {
            name: np.array(
                [bool(comprehension.ask(name, c, self.frame, strings, rng)) for c in cases]
            )
            for name in dict.fromkeys([*self.wanted, *RESERVE])
        }

    def fitting(self, design: DesignSettings) -> list[str] | None:
        """As many of the template's questions as this design can ask."""
        types = next((types for types in self._choices() if self._likely(types, design)), None)
        if types:
            rng = random.Random(self.seed)
            try:
                select(self.bench, design, types, self.strings, rng, self.frame)
            except UserError:
                return None
        return types

    def _choices(self) -> Iterator[list[str]]:
        for types in (self.wanted, RESERVE):
            names = list(dict.fromkeys(types))
            for count in range(len(names), 0, -1):
                for kept in combinations(names, count):
                    yield [name for name in types if name in kept]

    def _likely(self, types: list[str], design: DesignSettings) -> bool:
        rng, chance = np.random.default_rng(0), 1.0
        for size, sets in (
            (design.trials_per_condition, design.blocks),
            (design.practice_trials, 1),
        ):
            if not size:
                continue
            clear = np.array([self.clear[name] for name in islice(cycle(types), size)])
            drawn = (clear[:, rng.permutation(clear.shape[1])[:size]] for _ in range(DRAWS))
            served = [one[linear_sum_assignment(one, maximize=True)].all() for one in drawn]
            chance *= float(np.mean(served)) ** sets
        return chance >= LIKELY
