"""Send simulated attendees through focus groups. They prefer nothing: every ranking is random."""

import math
import random
import secrets
from pathlib import Path

from explainlab.errors import UserError
from explainlab.progress import Progress
from explainlab.study.focus import attendance, groups, starting
from explainlab.study.focus.attendance import Comment, Ranking, Remark
from explainlab.study.focus.script import Script, Step
from explainlab.study.storage import builds
from explainlab.study.storage.database import Database

GROUP_SIZE = 6
MOST = 600
TALKATIVE = 0.12
"""The chance that somebody comments on the display under discussion."""


def simulate(directory: Path, count: int, seed: int, progress: Progress) -> None:
    if count > MOST:
        raise UserError(f"Simulate at most {MOST} focus-group attendees at a time.")
    with Database(directory) as database:
        with database.read() as connection:
            build = builds.load(connection, builds.current_id(connection))
        script, images = starting.write_script(directory, build)
        total = math.ceil(count / GROUP_SIZE)
        for index in range(total):
            group = groups.add(database, script, images, build.id, "simulated")
            size = len(range(index, count, total))
            _meet(database, group, size, random.Random(f"{seed} {group.label}"))
            progress("Simulating focus groups", index + 1, total)


def _meet(database: Database, group: groups.Group, size: int, rng: random.Random) -> None:
    tokens = [secrets.token_hex(16) for _ in range(size)]
    for token in tokens:
        attendance.join(database, group.code, token, rng.choice(group.script.roles))
    for number, step in enumerate(group.script.steps):
        groups.move(database, group, number)
        for token in tokens:
            if remark := _remark(group.script, step, rng):
                attendance.record(database, token, remark)


def _remark(script: Script, step: Step, rng: random.Random) -> Remark | None:
    key, k = secrets.token_hex(8), len(script.variants)
    if step.kind in ("before", "after"):
        return Ranking(key=key, kind=step.kind, places=rng.sample(range(k), k))
    if step.kind != "discuss" or step.place is None or rng.random() > TALKATIVE:
        return None
    rows = list(script.picture(step.patient, step.place).rows)
    row = rng.choice(rows) if rows and rng.random() < 0.5 else None
    text = f"A simulated comment on {'this row' if row else 'this display'}."
    return Comment(key=key, patient=step.patient, place=step.place, row=row, text=text)
