"""One finding of a profile's table: its rows, its axis, and where the patient lies on it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

from explainlab.displays.figure import Figure
from explainlab.displays.frame import Frame
from explainlab.displays.plot import Ruler
from explainlab.explain.result import Contribution

Row = Mapping[str, Any]


@dataclass(frozen=True)
class Track:
    finding: Contribution
    facts: Mapping[str, Any]
    rows: Sequence[Row]
    levels: Mapping[float, str]
    """Of a category: those that are shown, by their codes."""

    @classmethod
    def of(cls, figure: Figure, feature: str, rows: Sequence[Row]) -> Self:
        facts = figure.table.facts["features"][feature]
        levels = {row["value"]: row["text"] for row in rows} if "patients" in facts else {}
        return cls(figure.findings[feature], facts, rows, levels)

    @property
    def named(self) -> bool:
        return bool(self.levels)

    @property
    def unit(self) -> str:
        return str(self.facts["unit"])

    @cached_property
    def values(self) -> list[float]:
        return list(self.levels) or sorted({row["value"] for row in self.rows})

    @property
    def own(self) -> float | None:
        return None if self.finding.value is None else self.place(self.finding.value)

    @property
    def rare(self) -> list[tuple[float, float]]:
        """The stretches at either end that few patients reach."""
        if self.named or len(self.values) < 6:
            return []
        low, high = self.facts["common"]
        return [(a, b) for a, b in ((self.values[0], low), (high, self.values[-1])) if a < b]

    def place(self, value: float) -> float | None:
        """On the axis. None for a level that is not shown."""
        if not self.named:
            return value
        return self.values.index(value) if value in self.levels else None

    def fitted(self, most: int) -> Self:
        """With the patient's level and the commonest others, if there is no room for all."""
        counts, own = self.facts.get("patients", {}), self.finding.value
        order = sorted(
            self.levels, key=lambda code: (code != own, -counts.get(self.levels[code], 0))
        )
        return replace(self, levels={code: self.levels[code] for code in sorted(order[:most])})

    def omission(self, frame: Frame) -> str:
        count = len({row["value"] for row in self.rows})
        if not self.named or count == len(self.levels):
            return ""
        return frame.say("profile_some_levels", shown=str(len(self.levels)), count=str(count))

    def ruler(self, frame: Frame, ticks: int) -> Ruler:
        """Over the cohort's values, and further only for a patient who lies beyond them."""
        if self.named:
            return Ruler.levels(list(self.levels.values()))
        span = [*self.values, *([] if self.own is None else [self.own])]
        most, whole = max(ticks, 3), self.facts["whole"]
        return Ruler.numbers(frame, min(span), max(span), most=most, whole=whole).padded()


def tracks(figure: Figure) -> list[Track]:
    rows = grouped(figure.table.rows, "feature")
    return [Track.of(figure, feature, own) for (feature,), own in rows.items()]


def grouped(rows: Sequence[Row], *keys: str) -> dict[tuple[Any, ...], list[Row]]:
    groups: dict[tuple[Any, ...], list[Row]] = {}
    for row in rows:
        groups.setdefault(tuple(row[key] for key in keys), []).append(row)
    return groups
