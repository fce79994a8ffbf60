"""The numbers as printed: whole steps of the last decimal place, which add up exactly."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from explainlab.errors import UserError
from explainlab.explain.result import Explanation, Scale

AXIS_UNITS: dict[Scale, int] = {"probability": 100, "log-odds": 1}
DECIMALS: dict[Scale, int] = {"probability": 1, "log-odds": 2}


@dataclass(frozen=True)
class Printed:
    """`base` plus `contributions` equals `output`."""

    base: int
    contributions: tuple[int, ...]
    output: int


def risk_steps(explanation: Explanation) -> int:
    """Tenths of a per cent: on the prediction's side of 50%, and never a certain 0 or 100%."""
    low, high = (500, 999) if explanation.prediction else (1, 499)
    return min(max(round(explanation.probability * 1000), low), high)


def printed(explanation: Explanation) -> Printed:
    """Each number is less than one step from its exact value, and never changes sign."""
    per_unit = AXIS_UNITS[explanation.scale] * 10 ** DECIMALS[explanation.scale]
    exact = [finding.contribution * per_unit for finding in explanation.contributions]
    if not abs((explanation.base - explanation.output) * per_unit + sum(exact)) < 0.5:
        raise UserError(
            f"The base and contributions of row {explanation.case} do not add up to its output. "
            "Explain the case again, with every feature and on one scale."
        )
    if explanation.surrogate_fit is not None:
        output = round(explanation.output * per_unit)
    elif explanation.scale == "probability":
        output = risk_steps(explanation)
    else:
        output = round(explanation.output * per_unit)
        output = max(output, 0) if explanation.prediction else min(output, -1)
    steps = largest_remainder(exact, output - round(explanation.base * per_unit))
    # The base gives way by a step only where the contributions cannot make up the total.
    return Printed(output - sum(steps), steps, output)


def largest_remainder(values: Sequence[float], total: int) -> tuple[int, ...]:
    """Round each value down or up, so that the sum comes as close to `total` as that allows."""
    steps = [math.floor(value) for value in values]
    inexact = [i for i, value in enumerate(values) if value != steps[i]]
    inexact.sort(key=lambda i: steps[i] - values[i])
    for i in inexact[: max(total - sum(steps), 0)]:
        steps[i] += 1
    return tuple(steps)
