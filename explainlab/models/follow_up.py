"""Estimates from censored follow-up. `time` is each patient's last, and `event` says if it is one.

Where an event and a censoring share a time, the event came first.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Steps:
    """A function of time that takes each of `values` from its time on."""

    times: Floats
    values: Floats
    start: float

    def __call__(self, times: ArrayLike) -> Floats:
        return self._at(times, "right")

    def before(self, times: ArrayLike) -> Floats:
        return self._at(times, "left")

    def _at(self, times: ArrayLike, side: Any) -> Floats:
        places = np.searchsorted(self.times, np.asarray(times, dtype=float), side)
        return np.asarray(np.append(self.start, self.values)[places])


def kaplan_meier(time: ArrayLike, event: ArrayLike) -> Steps:
    """The share without the event."""
    times, events, _, at_risk = _life_table(time, event)
    met = events > 0
    return Steps(times[met], np.cumprod(1 - events / at_risk, dtype=float)[met], 1.0)


def kaplan_meier_limits(time: ArrayLike, event: ArrayLike, z: float) -> tuple[Steps, Steps]:
    """Greenwood's pointwise limits on the log-log scale. NaN where the estimate is 0 or 1."""
    times, events, _, at_risk = _life_table(time, event)
    share = np.cumprod(1 - events / at_risk)
    with np.errstate(divide="ignore", invalid="ignore"):
        error = np.sqrt(np.cumsum(events / (at_risk * (at_risk - events)))) / -np.log(share)
    low, high = (np.where(np.isnan(error), np.nan, share ** np.exp(k * error)) for k in (z, -z))
    return Steps(times, low, np.nan), Steps(times, high, np.nan)


def nelson_aalen(time: ArrayLike, event: ArrayLike) -> Steps:
    """The cumulative hazard."""
    times, events, _, at_risk = _life_table(time, event)
    met = events > 0
    return Steps(times[met], np.cumsum(events / at_risk)[met], 0.0)


def baseline_hazard(time: ArrayLike, event: ArrayLike, log_hazard: Floats) -> Steps:
    """The cumulative hazard at a log hazard of 0.

    Tied events leave the risk set by turns (Efron), or times in whole days would bias it down.
    """
    time, event = _read(time, event)
    times, place = np.unique(time, return_inverse=True)
    hazard = np.exp(log_hazard)
    at_risk = np.cumsum(np.bincount(place, hazard)[::-1])[::-1]
    tied, leaving = np.bincount(place, event), np.bincount(place, hazard * event)
    each = np.sort(place[event])
    turn = np.arange(len(each)) - np.searchsorted(each, each)
    steps = np.bincount(each, 1 / (at_risk[each] - turn / tied[each] * leaving[each]), len(times))
    return Steps(times[tied > 0], np.cumsum(steps, dtype=float)[tied > 0], 0.0)


class Weighed(NamedTuple):
    """As (rows, times): each patient's weight, and whether they are free of the event."""

    weights: Floats
    free: Flags

    def errors(self, survival: ArrayLike) -> Floats:
        """Weighted squared errors, whose mean over the rows is the Brier score at each time."""
        return np.asarray(self.weights * (self.free - np.asarray(survival)) ** 2)


def censoring_weights(time: ArrayLike, event: ArrayLike, times: ArrayLike) -> Weighed:
    """A patient whose state is known stands in for those censored earlier, who weigh nothing."""
    time, event = _read(time, event)
    wanted = np.atleast_1d(np.asarray(times, dtype=float))
    distinct, events, ended, at_risk = _life_table(time, event)
    followed = Steps(distinct, np.cumprod(1 - (ended - events) / (at_risk - events).clip(1)), 1.0)
    met = event[:, None] & (time[:, None] <= wanted)
    free = ~met & (time[:, None] >= wanted)
    chance = np.where(met, followed.before(time)[:, None], followed.before(wanted))
    return Weighed(np.divide(1, chance, out=np.zeros(met.shape), where=met | free), free)


def concordant_pairs(time: ArrayLike, event: ArrayLike, risk: ArrayLike) -> tuple[Floats, Floats]:
    """For each patient: the pairs that the risks order rightly (a tie is half), and all pairs."""
    time, event = _read(time, event)
    turn = 2 * np.unique(time, return_inverse=True)[1] + ~event
    rank = np.unique(np.asarray(risk, dtype=float), return_inverse=True)[1]
    everyone = np.ones(len(turn), dtype=bool)
    as_first = _lower_and_later(turn, rank, everyone)
    as_second = _lower_and_later(turn.max() - turn, rank.max() - rank, event)
    later = len(turn) - np.searchsorted(np.sort(turn), turn, side="right")
    earlier = np.searchsorted(np.sort(turn[event]), turn)
    return event * as_first + as_second, (event * later + earlier).astype(float)


def _lower_and_later(turn: NDArray[np.intp], rank: NDArray[np.intp], counted: Flags) -> Floats:
    """How many of the counted have a later turn and a lower rank, an equal rank being half.

    Two turns first differ at one bit, so a sort for each bit finds every pair once.
    """
    found, width = np.zeros(len(turn)), int(rank.max()) + 1
    for bit in range(int(turn.max()).bit_length()):
        late, start = (turn >> bit & 1).astype(bool), (turn >> bit + 1) * width
        keys, start = np.sort((start + rank)[late & counted]), start[~late]
        own = start + rank[~late]
        lower = (np.searchsorted(keys, own) + np.searchsorted(keys, own, side="right")) / 2
        found[~late] += lower - np.searchsorted(keys, start)
    return found


def _read(time: ArrayLike, event: ArrayLike) -> tuple[Floats, Flags]:
    return np.asarray(time, dtype=float), np.asarray(event, dtype=bool)


def _life_table(time: ArrayLike, event: ArrayLike) -> tuple[Floats, Floats, Floats, Floats]:
    """Each distinct time, its events, all whose follow-up ends then, and those at risk."""
    time, event = _read(time, event)
    times, place = np.unique(time, return_inverse=True)
    ended = np.bincount(place).astype(float)
    return times, np.bincount(place, event).astype(float), ended, np.cumsum(ended[::-1])[::-1]
