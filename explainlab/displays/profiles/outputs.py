"""The model's output on an axis, as a printed number, and told along a curve."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from explainlab.displays.figure import Figure
from explainlab.displays.plot import Ruler
from explainlab.displays.profiles.track import Row, Track

SPOKEN = 5
"""Evenly spread points of a curve that the text gives, beside its extremes."""


def is_risk(figure: Figure) -> bool:
    return figure.case.scale == "probability"


def threshold(figure: Figure) -> float:
    return 0.5 if is_risk(figure) else 0


def name(figure: Figure) -> str:
    return figure.frame.say("profile_probability" if is_risk(figure) else "profile_log_odds")


def ruler(figure: Figure, span: Iterable[float] = ()) -> Ruler:
    """All risks, or else the log-odds of `span` and of the table."""
    if is_risk(figure):
        return Ruler.risk(figure.frame)
    values = [0, *span, *(row["output"] for row in figure.table.rows)]
    return Ruler.numbers(figure.frame, min(values), max(values), most=6, signed=True).padded()


def printed(figure: Figure, output: float) -> str:
    """As the banner prints a risk: on its own side of 50%, and never certain."""
    if not is_risk(figure):
        return figure.frame.signed(round(output, 2), ".2f")
    low, high = (500, 999) if output >= 0.5 else (1, 499)
    return figure.frame.percent(min(max(round(output * 1000), low), high))


def told(
    figure: Figure,
    track: Track,
    rows: Sequence[Row],
    key: str = "output",
    number: Callable[[float], str] | None = None,
) -> str:
    """Every level, or a few values of a measurement with the curve's lowest and highest."""
    number = number or partial(printed, figure)
    if not track.named and len(rows) > SPOKEN + 2:
        heights = [row[key] for row in rows]
        kept = {round(step * (len(rows) - 1) / (SPOKEN - 1)) for step in range(SPOKEN)}
        kept |= {heights.index(min(heights)), heights.index(max(heights))}
        rows = [row for index, row in enumerate(rows) if index in kept or row.get("own")]
    say = partial(figure.frame.say, "profile_point")
    return "; ".join(say(number=number(row[key]), value=row["text"]) for row in rows)


def spoken(figure: Figure, track: Track, points: str) -> str:
    finding = track.finding
    return "- " + figure.frame.say(
        "profile_spoken", label=finding.label, value=finding.text, points=points
    )
