"""How well risks and survival curves match censored follow-up, with 95% intervals."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.integrate import trapezoid

from explainlab.data.follow_up import FollowUp
from explainlab.models.figures import BrierCurve, CalibrationBin, Metric, OverTime
from explainlab.models.follow_up import (
    Flags,
    Floats,
    Weighed,
    censoring_weights,
    concordant_pairs,
    kaplan_meier,
    kaplan_meier_limits,
)
from explainlab.models.metrics import Z, mean_error, risk_bins, wilson

TIMES = 60
LAST_SHARE = 0.1
"""The Brier score stops once this share is still followed: beyond, a few would weigh for all."""


@dataclass(frozen=True, eq=False)
class Judge:
    """Scores any part of a cohort, with the censoring and the times of the whole."""

    time: Floats
    event: Flags
    horizon: float

    @classmethod
    def of(cls, follow_up: FollowUp, rows: NDArray[np.intp]) -> "Judge":
        return cls(follow_up.time[rows], follow_up.event[rows], follow_up.horizon)

    @cached_property
    def times(self) -> Floats:
        last = max(float(np.quantile(self.time, 1 - LAST_SHARE, method="lower")), self.horizon)
        return np.union1d(np.linspace(0, last, TIMES + 1), [self.horizon])

    def __call__(self, part: Flags, risk: Floats, curves: Floats | None) -> OverTime:
        """`risk` by the horizon and `curves` at `times` have a row for each patient of `part`."""
        time, event = self.time[part], self.event[part]
        weights, free = censoring_weights(self.time, self.event, self.times)
        weighed = Weighed(weights[part], free[part])
        at = np.searchsorted(self.times, self.horizon)
        metrics = {
            "concordance": c_index(time, event, risk),
            "brier": mean_error("Brier score", weighed.errors(1 - risk[:, None])[:, at]),
        }
        curve = None
        if curves is not None:
            errors = weighed.errors(curves)
            mean = trapezoid(errors, self.times) / self.times[-1]
            metrics["integrated_brier"] = mean_error("Integrated Brier score", mean)
            plain = weighed.errors(kaplan_meier(self.time, self.event)(self.times))
            curve = BrierCurve(
                times=self.times.tolist(),
                model=errors.mean(axis=0).tolist(),
                reference=plain.mean(axis=0).tolist(),
            )
        bins = tuple(_calibration(time, event, risk, self.horizon))
        return OverTime(n=len(time), metrics=metrics, brier=curve, calibration=bins)


def c_index(time: Floats, event: Flags, risk: Floats) -> Metric:
    """Harrell's C: of the pairs whose order is known, the share where the riskier came first."""
    right, pairs = concordant_pairs(time, event, risk)
    value = low = high = None
    if pairs.any():
        value = float(right.sum() / pairs.sum())
        # Each pair stands twice in `pairs`.
        margin = float(2 * Z * np.linalg.norm(right - value * pairs) / pairs.sum())
        low, high = max(value - margin, 0.0), min(value + margin, 1.0)
    method = "Infinitesimal jackknife"
    return Metric(label="C-index", value=value, low=low, high=high, method=method)


def _calibration(
    time: Floats, event: Flags, risk: Floats, horizon: float
) -> Iterator[CalibrationBin]:
    for inside in risk_bins(risk):
        own, n = (time[inside], event[inside]), int(inside.sum())
        observed = 1 - float(kaplan_meier(*own)(horizon))
        if own[0].max() < horizon and observed < 1:
            continue  # Nobody was followed that far, so there is no estimate.
        high, low = (1 - float(limit(horizon)) for limit in kaplan_meier_limits(*own, Z))
        if np.isnan(low):
            # With no event, or nothing else, Greenwood has no interval.
            known = int((own[1] | (own[0] >= horizon)).sum())
            _, low, high = wilson(round(observed) * known, known)
        predicted = float(risk[inside].mean())
        yield CalibrationBin(n=n, predicted=predicted, observed=observed, low=low, high=high)
