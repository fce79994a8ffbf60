"""The few values of a finding that get a curve over time each."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from explainlab.explain.attribution import Floats
from explainlab.explain.over_time import Timeline
from explainlab.explain.sweeps import COMMON, Sweep

Count = Annotated[int, Field(ge=2, le=50)]


def tried(sweep: Sweep, count: int) -> Floats:
    """The commonest levels, or a measurement's values at equal steps of centiles."""
    if len(sweep.distinct) <= count:
        return sweep.distinct
    if sweep.column.levels:
        return np.sort(sweep.distinct[np.argsort(-np.array(sweep.counts), kind="stable")[:count]])
    values = np.unique(sweep.quantiles(np.linspace(*COMMON, count)))
    # Where nearly everybody has one value, only the extremes give something to compare it with.
    return values if len(values) > 1 else np.union1d(values, sweep.distinct[[0, -1]])


def curve_rows(
    timeline: Timeline,
    chosen: Sequence[Sweep],
    grids: Mapping[int, Floats],
    risks: Mapping[int, Floats],
) -> list[dict[str, Any]]:
    """`risks` has each feature's curves as (values, times)."""
    return [
        row
        for sweep in chosen
        for named, curve in zip(
            sweep.rows(grids[sweep.position]), risks[sweep.position], strict=True
        )
        for row in timeline.rows(named, risk=curve)
    ]
