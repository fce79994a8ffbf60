"""From contributions to ordered rows. Every form draws these, and groupings differ only here."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from heapq import nlargest
from itertools import groupby
from typing import Any, Literal

from explainlab.displays.additive.steps import places
from explainlab.displays.rounding import printed
from explainlab.explain.result import Contribution, Explanation

Grouping = Literal["assessment", "influence"]
Sort = Literal["size", "signed", "codebook", "label", "steps"]
Direction = Literal["raises", "lowers", "neutral"]
DIRECTIONS: tuple[Direction, ...] = ("raises", "lowers", "neutral")


def direction_of(steps: int) -> Direction:
    """As the printed number says, so that a "0.0" is never called a reason for or against."""
    return "raises" if steps > 0 else "lowers" if steps < 0 else "neutral"


@dataclass(frozen=True)
class Row:
    finding: Contribution
    steps: int
    """The contribution as printed, in steps of its last decimal place."""
    others: int = 0
    """In the row for all others, how many findings it sums. Its `finding` has only that sum."""

    @property
    def direction(self) -> Direction:
        return direction_of(self.steps)


@dataclass(frozen=True)
class Section:
    """Rows under one header, which names an assessment group or a direction; or under none."""

    rows: tuple[Row, ...]
    group: str | None = None
    direction: Direction | None = None
    inner: Grouping | None = None
    """How the rows are subgrouped."""
    omitted: frozenset[Direction] = frozenset()
    """The directions of its findings that went into the row for all others."""

    @property
    def steps(self) -> int:
        return sum(row.steps for row in self.rows)

    @property
    def headed(self) -> bool:
        return self.group is not None or self.direction is not None

    def runs(self) -> list[tuple[str | None, tuple[Row, ...]]]:
        """The subgroups in order, by direction or group; or all rows as one run without either."""
        if self.inner is None:
            return [(None, self.rows)]
        return [(key, tuple(run)) for key, run in groupby(self.rows, KEYS[self.inner])]

    def empty_directions(self) -> list[Direction]:
        """The directions that the header promises but no finding has, shown or not."""
        promised = [d for d in DIRECTIONS[:2] if self.inner == "influence" or d == self.direction]
        found = self.omitted | {row.direction for row in self.rows}
        return [direction for direction in promised if direction not in found]


KEYS: dict[Grouping, Callable[[Row], str]] = {
    "assessment": lambda row: row.finding.group,
    "influence": lambda row: row.direction,
}
ORDERS: dict[Sort, Callable[[Row], Any]] = {
    "size": lambda row: (-abs(row.steps), -abs(row.finding.contribution)),
    "signed": lambda row: (-row.steps, -row.finding.contribution),
    "codebook": lambda _: 0,
    "label": lambda row: row.finding.label.casefold(),
}


def arrange(
    explanation: Explanation,
    group_by: Sequence[Grouping],
    sort: Sort = "size",
    top: int | None = None,
) -> list[Section]:
    """Every finding once; ties keep the codebook's order.

    Beyond the `top` largest, findings are summed in one row, which is the last section. So every
    grouping names the same findings.
    """
    findings, steps = explanation.contributions, printed(explanation).contributions
    sizes = [abs(finding.contribution) for finding in findings]
    kept = set(nlargest(top or len(sizes), range(len(sizes)), key=sizes.__getitem__))
    rest = [index for index in range(len(sizes)) if index not in kept]
    rows = sorted((Row(findings[i], steps[i]) for i in sorted(kept)), key=_order(explanation, sort))
    groups = groups_in_use(explanation)
    inner = group_by[1] if len(group_by) > 1 else None
    if inner:
        order: Sequence[str] = groups if inner == "assessment" else DIRECTIONS
        rows.sort(key=lambda row: order.index(KEYS[inner](row)))
    omitted = {(findings[i].group, direction_of(steps[i])) for i in rest}
    if not group_by:
        sections = [Section(tuple(rows))]
    elif group_by[0] == "assessment":
        sections = _by_assessment(rows, groups, inner, omitted)
    else:
        sections = _by_influence(rows, inner, omitted)
    if rest:
        total = sum(findings[i].contribution for i in rest)
        summed = Contribution(
            feature="", value=None, contribution=total, label="", text="", typical="", group=""
        )
        sections.append(Section((Row(summed, sum(steps[i] for i in rest), len(rest)),)))
    return sections


def _order(explanation: Explanation, sort: Sort) -> Callable[[Row], Any]:
    if sort != "steps":
        return ORDERS[sort]
    steps = places(explanation)
    return (lambda row: steps[row.finding.feature]) if steps else ORDERS["size"]


def _by_assessment(
    rows: list[Row], groups: list[str], inner: Grouping | None, omitted: set[tuple[str, Direction]]
) -> list[Section]:
    return [
        Section(own, group, None, inner, frozenset(d for g, d in omitted if g == group))
        for group in groups
        if (own := tuple(row for row in rows if row.finding.group == group))
    ]


def _by_influence(
    rows: list[Row], inner: Grouping | None, omitted: set[tuple[str, Direction]]
) -> list[Section]:
    return [
        Section(own, None, direction, inner, frozenset(d for _, d in omitted if d == direction))
        for direction in DIRECTIONS
        if (own := tuple(r for r in rows if r.direction == direction)) or direction != "neutral"
    ]


def groups_in_use(explanation: Explanation) -> list[str]:
    """The groups that hold a finding, in the explanation's order, with unlisted ones last."""
    used = dict.fromkeys(finding.group for finding in explanation.contributions)
    return [group for group in dict.fromkeys([*explanation.groups, *used]) if group in used]
