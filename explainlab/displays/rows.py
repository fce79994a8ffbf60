"""From contributions to ordered rows. The four tornado displays differ only here."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from explainlab.displays.rounding import printed
from explainlab.explain.result import Contribution, Explanation

Grouping = Literal["assessment", "influence"]
Sort = Literal["size", "signed", "codebook", "label"]
Direction = Literal["raises", "lowers", "neutral"]
DIRECTIONS: tuple[Direction, ...] = ("raises", "lowers", "neutral")


@dataclass(frozen=True)
class Row:
    finding: Contribution
    steps: int
    """The contribution as printed, in steps of its last decimal place."""

    @property
    def direction(self) -> Direction:
        """As the printed number says, so that a "0.0" is never called a reason for or against."""
        return "raises" if self.steps > 0 else "lowers" if self.steps < 0 else "neutral"


@dataclass(frozen=True)
class Section:
    """Rows under one header, which names an assessment group or a direction; or under none."""

    rows: tuple[Row, ...]
    group: str | None = None
    direction: Direction | None = None
    split: bool = False
    """Whether the rows are subgrouped by direction."""

    @property
    def steps(self) -> int:
        return sum(row.steps for row in self.rows)

    def runs(self) -> list[tuple[Direction | None, tuple[Row, ...]]]:
        """The subgroups in order, or all rows as one run without a direction."""
        if not self.split:
            return [(None, self.rows)]
        return [(key, tuple(run)) for key, run in groupby(self.rows, lambda row: row.direction)]

    def empty_directions(self) -> list[Direction]:
        """The directions that the header promises but no row has."""
        promised = [d for d in DIRECTIONS[:2] if self.split or d == self.direction]
        return [d for d in promised if all(row.direction != d for row in self.rows)]


def arrange(explanation: Explanation, group_by: Sequence[Grouping]) -> list[Section]:
    """Every finding once, the largest first within its group; ties keep the codebook's order."""
    rows = sorted(
        map(Row, explanation.contributions, printed(explanation).contributions),
        key=lambda row: (-abs(row.steps), -abs(row.finding.contribution)),
    )
    split = "influence" in group_by
    if split:
        rows.sort(key=lambda row: DIRECTIONS.index(row.direction))
    if "assessment" in group_by:
        return [
            Section(tuple(r for r in rows if r.finding.group == group), group=group, split=split)
            for group in groups_in_use(explanation)
        ]
    if split:
        sections = [
            Section(tuple(r for r in rows if r.direction == direction), direction=direction)
            for direction in DIRECTIONS
        ]
        return [section for section in sections if section.rows or section.direction != "neutral"]
    return [Section(tuple(rows))]


def groups_in_use(explanation: Explanation) -> list[str]:
    """The groups that hold a finding, in the explanation's order, with unlisted ones last."""
    used = [finding.group for finding in explanation.contributions]
    return [group for group in dict.fromkeys([*explanation.groups, *used]) if group in used]
