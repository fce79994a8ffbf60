"""Draft the follow-up of a time to an event: which value is the event, and the unit of time."""

import math
import re
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from explainlab.data.codebook_file import Entry
from explainlab.data.datasets import Dataset
from explainlab.data.drafting import outcome
from explainlab.data.drafting.leaks import CHANCE
from explainlab.data.drafting.names import label_of
from explainlab.data.drafting.profile import Profile
from explainlab.data.timing import UNITS, Timing
from explainlab.errors import UserError

HAPPENED = {"1": "0", "yes": "no", "y": "n", "true": "false"}
"""Each with its opposite."""
EVENTS = {"dead": "death", "died": "death", "deceased": "death"} | {
    word: word
    for word in ("death", "relapse", "recurrence", "progression", "discharge", "readmission")
}
CENSORING = re.compile(
    r"cens|cnsr|alive|living|free|noevent|\b(?:cen|surv|lost|lt?fu|drop ?out|withdr\w+)\b"
)
"""Names under which a 1 may be censored, also where words run together, as in OSCNSR."""
SHORT_UNITS = {"h": "hours", "d": "days", "wks": "weeks", "mo": "months", "yrs": "years"}
SAME_ORDER = 0.99
"""The rank correlation beyond which a column is the follow-up time over again."""


def event_entry(column: Profile, given: Sequence[str]) -> Entry:
    """Level 1 is the event, and level 0 a censored follow-up."""
    keys = column.values.keys() - column.unknown()
    # Published files disagree on whether "cens = 1" is censored or the event.
    named = outcome.DOUBTFUL.intersection(column.words) - {"status"}
    doubtful = named or CENSORING.search(" ".join(column.words))
    flags = [yes for yes, no in HAPPENED.items() if yes in keys and keys <= {yes, no}]
    if flags and len(keys) == 1 and (list(given) == flags or not (given or doubtful)):
        written = {0: (HAPPENED[flags[0]],), 1: (flags[0],)}
        levels = {0: "Censored", 1: "Event"}
        return Entry(name=column.name, levels=levels, written=written, missing=column.unknown())
    if given:
        return outcome.outcome_entry(column, outcome.chosen_positive(column, given))
    if not doubtful and (plain := flags[0] if flags else outcome.plain_positive(column)):
        return outcome.outcome_entry(column, {plain})
    raise UserError(
        f"{outcome.holds(column)}. It is not plain which is the event and which is censored. "
        "Look it up in the data's description, and give the event as --positive VALUE."
    )


def timing(time: Profile, entry: Entry, event: str, unit: str, horizon: float | None) -> Timing:
    """The names of the columns fill in what the user left unsaid."""
    if horizon is not None and not 0 < horizon < np.inf:
        raise UserError(f"The horizon is {horizon:g}. Give a time greater than 0.")
    said = label_of(f"{entry.name} {' '.join(entry.written[1])}").casefold().split()
    events = dict.fromkeys(EVENTS[word] for word in said if word in EVENTS)
    units = [found for word in time.words if (found := _unit(word)) in UNITS]
    return Timing(
        name=time.name,
        unit=_unit(unit.strip()) or (units[0] if len(units) == 1 else ""),
        event=event or " or ".join(events) or "the event",
        horizon=horizon,
        missing=time.missing_words,
    )


def _unit(word: str) -> str:
    plural = word.casefold().removesuffix("s") + "s"
    return plural if plural in UNITS else SHORT_UNITS.get(word, word)


def repeats_time(values: NDArray[np.float64], time: NDArray[np.float64]) -> bool:
    both = ~np.isnan(values) & ~np.isnan(time)
    ranks = [pd.Series(column[both]).rank().to_numpy(dtype=np.float64) for column in (values, time)]
    if both.sum() < 20 or min(np.ptp(rank) for rank in ranks) == 0:
        return False
    return bool(abs(np.corrcoef(ranks[0], ranks[1])[0, 1]) > SAME_ORDER)


def follows_from_time(values: NDArray[np.float64], time: NDArray[np.float64], columns: int) -> bool:
    """Whether the events' values only rise or only fall with their times, beyond chance.

    Whole years of follow-up do, and so does a flag such as "died within a year".
    """
    both = ~np.isnan(values) & ~np.isnan(time)
    order = np.argsort(time[both])
    steps, ties = np.diff(values[both][order]), np.diff(time[both][order]) == 0
    if steps[ties].any() or ((steps > 0).any() and (steps < 0).any()):
        return False
    counts = np.unique(values[both], return_counts=True)[1]
    orders = math.lgamma(counts.sum() + 1) - sum(map(math.lgamma, counts + 1))
    return math.log(2 * columns) - orders < math.log(CHANCE)


def notes(entry: Entry, dataset: Dataset) -> Iterator[str]:
    follow_up, words = dataset.follow_up, dataset.codebook.follow_up
    assert follow_up is not None
    assert words is not None
    censored, event = (" or ".join(entry.written[code]) for code in (0, 1))
    yield (
        f"Event: {entry.name} = {event} ({follow_up.event.sum():,} of {len(follow_up.time):,} "
        f"rows). Censored: {censored}. Follow-up: {words.name}, from {follow_up.time.min():g} to "
        f"{follow_up.time.max():g} {words.unit or 'in no stated unit'}."
    )
    had, unknown = int(dataset.outcome.sum()), int((~dataset.known).sum())
    yield (
        f"The task asks about {words.by_horizon}: {had:,} rows had it, and "
        f"{len(follow_up.time) - had - unknown:,} did not. The {unknown:,} censored before then "
        "train the model, but are never a study's cases."
    )
    unsaid = ["unit"] * (not words.unit) + ["event"] * (words.event == "the event")
    if unsaid:
        yield f"Name the {' and the '.join(unsaid)} in the codebook's [follow_up]."
