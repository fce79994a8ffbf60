"""The options of the displays of contributions, and what they do to a case.

The workbench makes a control from each field's type, title and description.
"""

from collections import Counter
from collections.abc import Iterable
from typing import Annotated, Literal

from pydantic import Field, StringConstraints, ValidationInfo, field_validator

from explainlab.charts.theme import PaletteName
from explainlab.displays.frame import MAX_TOP
from explainlab.displays.registry import Options
from explainlab.displays.rows import Grouping, Sort
from explainlab.errors import UserError, suggest
from explainlab.explain.result import Explanation, Request, Scale

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]


class FormOptions(Options):
    """What every form takes."""

    method: Literal["shap", "break-down", "lime"] = Field(
        default="shap", title="Method", description="What computes the contributions."
    )
    interactions: bool = Field(
        default=False,
        title="Interactions",
        description="For Break Down: findings that act together share one bar.",
    )
    top: int | None = Field(
        default=None,
        ge=1,
        le=MAX_TOP,
        title="Findings shown",
        description="Show only this many of the largest, and the sum of all others.",
    )
    subtotals: bool = Field(
        default=False, title="Subtotals", description="Print each group's sum in its header."
    )
    prediction: bool = Field(
        default=True, title="Prediction", description="Show the verdict, the risk and their sum."
    )
    scale: Scale | None = Field(
        default=None, title="Scale", description="The unit of the contributions."
    )
    palette: PaletteName = Field(
        default="orange-blue", title="Palette", description="The colours of raising and lowering."
    )
    labels: dict[str, Name] = Field(
        default={},
        title="Labels",
        description="Other names for findings.",
        json_schema_extra={"control": "labels"},
    )

    @field_validator("interactions")
    @classmethod
    def _of_break_down(cls, interactions: bool, info: ValidationInfo) -> bool:
        if interactions and info.data.get("method") != "break-down":
            raise ValueError('only the method "break-down" finds them. Choose it, or turn them off')
        return interactions

    def request(self) -> Request:
        settings = {"interactions": True} if self.interactions else {}
        return Request.of(self.method, self.scale, **settings)


class ListOptions(FormOptions):
    """For forms whose findings can be ordered and grouped."""

    sort: Sort = Field(default="size", title="Sort", description="The order within a group.")
    grouping: Literal["image", "filter", "family"] | None = Field(
        default=None,
        title="Grouping of radiomics",
        description="For features of scans: what takes the place of the assessment groups.",
        json_schema_extra={"needs": "scans"},
    )
    groups: dict[Name, tuple[str, ...]] | None = Field(
        default=None,
        title="Groups",
        description="Assessment groups. A finding that is not listed stays in the study's group.",
        json_schema_extra={"control": "groups"},
    )

    @field_validator("groups")
    @classmethod
    def _one_group_each(
        cls, groups: dict[str, tuple[str, ...]] | None
    ) -> dict[str, tuple[str, ...]] | None:
        counts = Counter(feature for members in (groups or {}).values() for feature in members)
        if twice := [feature for feature, count in counts.items() if count > 1]:
            raise ValueError(f"{twice[0]!r} is listed twice. Put it in one group")
        return groups


class PresetOptions(ListOptions):
    """For forms with a row for each finding, under a fixed grouping."""

    collapsible: bool = Field(
        default=False, title="Collapsible", description="A group's header folds and unfolds it."
    )
    collapsed: bool = Field(
        default=False, title="Start collapsed", description="Groups are folded at first."
    )


class _Grouped(Options):
    group_by: tuple[Grouping, ...] = Field(
        default=(), title="Group by", description="Groupings, the outer first."
    )

    @field_validator("group_by")
    @classmethod
    def _each_once(cls, group_by: tuple[Grouping, ...]) -> tuple[Grouping, ...]:
        if len(set(group_by)) < len(group_by):
            raise ValueError("name each grouping once")
        return group_by


class RowOptions(PresetOptions, _Grouped):
    """For forms with a row for each finding."""


class _ByAssessment(Options):
    group_by: tuple[Literal["assessment"], ...] = Field(
        default=(), max_length=1, title="Group by", description="A paragraph for each group."
    )


class SentenceOptions(ListOptions, _ByAssessment):
    """Sentences always tell what raises risk from what lowers it."""


def needs(options: FormOptions) -> Request:
    return options.request()


def prepare(case: Explanation, options: FormOptions) -> Explanation:
    """The case under the options' labels and groups. Doing it twice changes nothing more."""
    if isinstance(options, ListOptions) and options.grouping:
        case = _regrouped(case, options.grouping)
    groups = (options.groups if isinstance(options, ListOptions) else None) or {}
    if not groups and not options.labels:
        return case
    homes = {feature: name for name, members in groups.items() for feature in members}
    _check_features("labels", options.labels, case)
    _check_features("groups", homes, case)
    findings = []
    for finding in case.contributions:
        label = options.labels.get(finding.feature, finding.label)
        group = homes.get(finding.feature, finding.group)
        same = (label, group) == (finding.label, finding.group)
        findings.append(
            finding if same else finding.model_copy(update={"label": label, "group": group})
        )
    order = tuple(dict.fromkeys([*groups, *case.groups]))
    return case.model_copy(update={"contributions": tuple(findings), "groups": order})


def _regrouped(case: Explanation, grouping: str) -> Explanation:
    homes = [dict(finding.groupings).get(grouping, "") for finding in case.contributions]
    if not all(homes):
        raise UserError(
            f"Only the features of scans can be grouped by {grouping}. "
            "Remove the option 'grouping'."
        )
    findings = tuple(
        finding.model_copy(update={"group": home})
        for finding, home in zip(case.contributions, homes, strict=True)
    )
    order = tuple(dict.fromkeys(homes))
    return case.model_copy(update={"contributions": findings, "groups": order})


def _check_features(option: str, names: Iterable[str], case: Explanation) -> None:
    known = dict.fromkeys(finding.feature for finding in case.contributions)
    for name in names:
        if name not in known:
            raise UserError(
                f"The option {option!r} names {name!r}, which is not a feature. "
                + suggest(name, known)
            )
