"""How long patients were followed, and what that tells of an event by a horizon."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from explainlab.data.timing import PER_YEAR, Timing
from explainlab.errors import UserError


@dataclass(frozen=True, eq=False)
class FollowUp:
    time: NDArray[np.float64]
    event: NDArray[np.bool_]
    """Whether the follow-up ended in the event. If not, it is censored."""
    horizon: float

    @property
    def outcome(self) -> NDArray[np.int64]:
        """1 where the event came by the horizon."""
        return (self.event & (self.time <= self.horizon)).astype(np.int64)

    @cached_property
    def known(self) -> NDArray[np.bool_]:
        """Whoever was last seen at the horizon itself had no event by then."""
        return self.event | (self.time >= self.horizon)

    def check(self, timing: Timing) -> None:
        """Refuse a horizon at which only one answer is known."""
        outcome, when = self.outcome[self.known], timing.text(self.horizon)
        if outcome.any() and not outcome.all():
            return
        problem = "had the event by" if not outcome.any() else "was still free of the event at"
        raise UserError(
            f"No patient {problem} the horizon of {when}. The follow-up runs from "
            f"{self.time.min():g} to {self.time.max():g} {timing.unit}".rstrip()
            + f". Choose a horizon in between, such as {self.usual_horizon(timing):g}."
        )

    def usual_horizon(self, timing: Timing) -> float:
        """A round time near the median time to an event."""
        events = self.time[self.event & (self.time > 0)]
        middle = float(np.median(events)) if len(events) else float(self.time.max()) or 1.0
        year = PER_YEAR.get(timing.unit, np.inf)
        rounded = round(middle / year) * year if middle >= year else float(f"{middle:.1g}")
        first = self.time[self.event].min(initial=middle)
        for horizon in (rounded, middle):
            if first <= horizon < self.time.max():
                return horizon
        return float(first) or middle
