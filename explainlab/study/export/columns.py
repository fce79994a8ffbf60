"""Which columns a study's tables have, and what each means."""

import tomllib
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from explainlab.study.protocol import Protocol

Meanings = dict[str, dict[str, str]]

# A study that never asks any of a column's questions does not get the column.
NEEDS = {
    "initial_answer": {"initial_answer", "initial_probability"},
    "initial_rt_ms": {"initial_answer", "initial_probability"},
    "initial_timed_out": {"initial_answer", "initial_probability"},
    "initial_probability": {"initial_probability"},
    "probability": {"probability"},
    "question": {"response"},
    "response": {"response"},
    "response_key": {"response"},
    "reason": {"reason"},
}


@cache
def _codebook() -> Meanings:
    return tomllib.loads(Path(__file__).with_name("codebook.toml").read_text(encoding="utf-8"))


def reserved_names() -> set[str]:
    # No factor is a column of interactions.csv.
    tables = [columns for table, columns in _codebook().items() if table != "interactions"]
    return {column for columns in tables for column in columns} | {"y", "log_rt"}


def meanings(protocols: Sequence[Protocol]) -> Meanings:
    screens = [s for protocol in protocols for s in protocol.screens.values()]
    asked = {q.name for screen in screens if screen.kind == "question" for q in screen.questions}
    factors = {
        name: "The participant's level of this between-subject factor."
        for protocol in protocols
        for name in protocol.arms[0].levels
    }
    book = _codebook()
    trials = {
        k: v for k, v in book["trials"].items() if k not in NEEDS or NEEDS[k] & asked
    } | factors
    return book | {
        "trials": trials,
        "practice": trials,
        "participants": book["participants"] | factors,
    }
