"""What an attribution's table adds to its contributions: their order, their pairs, their ranges."""

from collections.abc import Callable
from itertools import groupby

from explainlab.explain.result import Explanation


def places(case: Explanation) -> dict[str, int]:
    """The step at which each feature entered, for a method that takes them in turn."""
    if case.method != "break-down" or not case.table:
        return {}
    return {row["feature"]: row["step"] for row in case.table.rows}


def joined(case: Explanation, name: Callable[[str, str], str] = str.__add__) -> Explanation:
    """With one contribution for each pair that entered together, in the place of its first."""
    steps = places(case)
    if len(set(steps.values())) == len(steps):
        return case
    findings = {finding.feature: finding for finding in case.contributions}
    for _, step in groupby(steps, steps.get):
        first, *rest = step
        for other in map(findings.pop, rest):
            own = findings[first]
            findings[first] = own.model_copy(
                update={
                    "label": name(own.label, other.label),
                    "text": "",
                    "contribution": own.contribution + other.contribution,
                }
            )
    return case.model_copy(update={"contributions": tuple(findings.values())})


def caveat(case: Explanation) -> str | None:
    """The word for the footnote, where the method has its own."""
    if case.table and case.table.facts.get("interactions") and joined(case) is case:
        return "break_down_no_pair"
    return {"break-down": "break_down_caveat", "lime": "lime_caveat"}.get(case.method)


def with_ranges(case: Explanation) -> Explanation:
    """LIME's weight is for the range in which a value lies, not for the value."""
    ranges = {row["feature"]: row["range"] for row in case.table.rows} if case.table else {}
    findings = (f.model_copy(update={"text": ranges[f.feature]}) for f in case.contributions)
    return case.model_copy(update={"contributions": tuple(findings)})
