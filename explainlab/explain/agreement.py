"""How far several additive explanations of one patient tell the same story."""

from collections.abc import Callable, Mapping
from itertools import combinations

import numpy as np
import pandas as pd
from pydantic import BaseModel

from explainlab.explain.attribution import Floats
from explainlab.explain.method import get_method, method_names
from explainlab.explain.result import SHAP, Explanation, Request, Scale

LEADING = 5
NOTHING = 1e-9
"""A smaller contribution is rounding error: it has no direction and leads nothing."""


class Pair(BaseModel, frozen=True):
    methods: tuple[str, str]
    leading: int
    """How many findings lead: five, or fewer if neither method credits as many."""
    shared: int
    """The findings that lead in both."""
    opposed: tuple[str, ...]
    """The features that lead in either, and raise the risk in one but lower it in the other."""
    correlation: float | None
    """Spearman's, of the sizes of the findings that either credits. None if one has no order."""


class Finding(BaseModel, frozen=True):
    feature: str
    label: str
    text: str
    contributions: dict[str, float]
    """By method."""


class Agreement(BaseModel, frozen=True):
    scale: Scale
    pairs: tuple[Pair, ...]
    findings: tuple[Finding, ...]
    """By the largest size that any method gives them."""


def agreement_on(explain: Callable[[Request], Explanation]) -> Agreement:
    """Of every method that gives any model's findings a contribution each."""
    others = map(get_method, method_names()[1:])
    names = [SHAP, *(method.name for method in others if method.additive and not method.kinds)]
    return agreement({name: explain(Request.of(name)) for name in names})


def agreement(cases: Mapping[str, Explanation]) -> Agreement:
    """`cases` explain the same patient on the same scale, by method."""
    first = next(iter(cases.values()))
    features = [finding.feature for finding in first.contributions]
    values = np.array([[f.contribution for f in case.contributions] for case in cases.values()])
    values[np.abs(values) < NOTHING] = 0
    by_method = dict(zip(cases, values, strict=True))
    order = np.argsort(-np.abs(values).max(axis=0), kind="stable").tolist()
    return Agreement(
        scale=first.scale,
        pairs=tuple(
            _pair((a, b), by_method[a], by_method[b], features) for a, b in combinations(cases, 2)
        ),
        findings=tuple(
            Finding(
                **first.contributions[i].model_dump(include={"feature", "label", "text"}),
                contributions=dict(zip(cases, values[:, i].tolist(), strict=True)),
            )
            for i in order
        ),
    )


def _pair(methods: tuple[str, str], one: Floats, other: Floats, features: list[str]) -> Pair:
    ours, theirs = _leaders(one), _leaders(other)
    # On wide data, the many findings that both ignore would pass for agreement.
    credited = (one != 0) | (other != 0)
    ranks = pd.DataFrame(np.abs([one[credited], other[credited]]).T).rank().to_numpy()
    ordered = len(ranks) > 1 and np.ptp(ranks, axis=0).all()
    return Pair(
        methods=methods,
        leading=max(len(ours), len(theirs)),
        shared=len(ours & theirs),
        opposed=tuple(features[i] for i in sorted(ours | theirs) if one[i] * other[i] < 0),
        correlation=float(np.corrcoef(ranks.T)[0, 1]) if ordered else None,
    )


def _leaders(values: Floats) -> set[int]:
    largest = np.argsort(-np.abs(values), kind="stable")[:LEADING].tolist()
    return {i for i in largest if values[i]}
