"""Append answers. None is ever changed, and only erasing a participant deletes any."""

import time
from collections.abc import Sequence
from typing import Annotated, Any, Literal

import sqlalchemy as sa
from pydantic import BaseModel, Field

from explainlab.study.questions import Value
from explainlab.study.storage.prepared import Prepared
from explainlab.study.storage.runs import IDLE, Place, Run
from explainlab.study.storage.schema import answers, runs

Milliseconds = Annotated[float, Field(ge=0, le=1e11)]
Pixels = Annotated[int, Field(ge=0, le=100_000)]
Count = Annotated[int, Field(ge=1, le=10**9)]
Device = Literal["mouse", "touch", "keyboard"]
Press = tuple[Milliseconds, Device, str, dict[str, str]]
"""When, by what, on which button, and what it changed."""
Sweep = tuple[Milliseconds, Device, str, dict[str, str], tuple[Milliseconds, Count, Count, Count]]
"""A slider's moves up to a pause: also when they ended, how many, and the lowest and highest."""


class Interactions(BaseModel, frozen=True, extra="forbid", strict=True):
    """The presses on a stimulus during one step."""

    count: Count
    events: list[Press | Sweep]
    """The first of them, as many as fit."""


class Answer(BaseModel, frozen=True, extra="forbid", strict=True):
    """What the browser reports of one step."""

    step: int = Field(ge=0, le=100_000)
    response: dict[str, Value]
    rt_ms: Milliseconds
    reloaded: bool = False
    hidden_ms: Milliseconds = 0
    input: Literal["mouse", "touch", "keyboard", "timeout", "skipped", "simulated"]
    width: Pixels
    height: Pixels
    interactions: Interactions | None = None


# Built once: composing a statement costs more than running it.
_INSERT = Prepared(answers.insert())
_MOVE = (
    runs.update()
    .where(runs.c.id == sa.bindparam("run"), runs.c.position == sa.bindparam("first"))
    .values(
        position=sa.bindparam("next"), status=sa.bindparam("state"), seen_at=sa.bindparam("now")
    )
)
_ADVANCE = Prepared(_MOVE)
_ADVANCE_ACTIVE = Prepared(_MOVE.where(runs.c.status == "active", ~IDLE))
_RESPONSES = sa.select(answers.c.step, answers.c.response).where(
    answers.c.run_id == sa.bindparam("run"),
    answers.c.step.between(sa.bindparam("first"), sa.bindparam("last")),
)


def append(
    connection: sa.Connection, run: Run, batch: Sequence[Answer], status: str | None = None
) -> Place | None:
    """Store consecutive answers, if the first is the one that the run is waiting for.

    Without the `status` that it is to have afterwards, the run must be active and not idle.
    """
    now, position = time.time(), batch[-1].step + 1
    state = status or run.status_at(position)
    move = {"run": run.id, "first": batch[0].step, "next": position, "state": state, "now": now}
    if not (_ADVANCE if status else _ADVANCE_ACTIVE).run(connection, [move]):
        return None
    stamp = {"run_id": run.id, "received_at": now}
    rows = [{**vars(a), **stamp, "stimulus": run.steps[a.step].stimulus} for a in batch]
    for row in rows:
        row["interactions"] = row["interactions"] and row["interactions"].model_dump()
    _INSERT.run(connection, rows)
    return Place(position, state)


def responses(connection: sa.Connection, run_id: int, steps: range) -> dict[int, dict[str, Any]]:
    wanted = {"run": run_id, "first": steps.start, "last": steps.stop - 1}
    return {row.step: row.response for row in connection.execute(_RESPONSES, wanted)}
