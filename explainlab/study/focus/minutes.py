"""All that the groups of one mode produced, with nothing secret. The summary reads only this."""

from pathlib import Path
from typing import Any, Literal, Self

import sqlalchemy as sa
from pydantic import BaseModel

from explainlab.errors import UserError
from explainlab.study.focus import groups
from explainlab.study.focus.script import Phase, Script
from explainlab.study.protocol import Mode
from explainlab.study.storage import builds
from explainlab.study.storage.schema import attendees, focus_groups, remarks

FILE = "focus-groups.json"


class Ranked(BaseModel):
    variants: list[str]
    """Best first."""
    late: bool
    """A first ranking that reached the server after the discussion had begun."""
    revised: list[str] = []
    """A timely first ranking as it was changed after the discussion had begun. It never counts."""


class Said(BaseModel):
    variant: str | None
    case: int | None
    row: str | None
    row_label: str | None
    text: str
    minute: float | None
    """When it arrived, counted from when the group left the welcome screen."""


class Member(BaseModel):
    label: str
    role: str
    rankings: dict[Phase, Ranked] = {}
    comments: list[Said] = []


class Meeting(BaseModel):
    label: str
    name: str
    script: Script
    members: list[Member]


class Minutes(BaseModel):
    format: Literal[1] = 1
    mode: Mode
    meetings: list[Meeting]
    images: dict[str, str]
    """SVGs by their hash."""

    @classmethod
    def load(cls, folder: Path) -> Self:
        try:
            return cls.model_validate_json((folder / FILE).read_bytes())
        except ValueError:
            raise UserError(
                f"{folder / FILE} is damaged, or from a newer explainlab. Export it again."
            ) from None


def read(connection: sa.Connection, mode: Mode) -> Minutes:
    """Give it a snapshot. Groups that nobody attended are left out."""
    query = (
        sa.select(attendees.c.group_id, attendees.c.number, attendees.c.role, remarks)
        .select_from(attendees.join(focus_groups).outerjoin(remarks))
        .where(focus_groups.c.mode == mode, attendees.c.token.is_not(None))
        .order_by(focus_groups.c.number, attendees.c.number, remarks.c.id)
    )
    held = {group.id: group for group in groups.every(connection, mode)}
    members: dict[int, dict[int, Member]] = {}
    for row in connection.execute(query):
        group, present = held[row.group_id], members.setdefault(row.group_id, {})
        if row.number not in present:
            present[row.number] = Member(label=group.attendee(row.number), role=row.role)
        if row.kind == "comment":
            present[row.number].comments.append(_said(row, group))
        elif row.kind:
            _rank(present[row.number], row, group.script)
    meetings = [
        Meeting(
            label=group.label,
            name=group.name,
            script=group.script,
            members=list(members[group.id].values()),
        )
        for group in map(held.__getitem__, members)
    ]
    shown = {digest for meeting in meetings for digest in meeting.script.stimuli}
    return Minutes(mode=mode, meetings=meetings, images=builds.load_assets(connection, shown))


def _rank(member: Member, row: sa.Row[Any], script: Script) -> None:
    """The newest ranking counts, but hearing the discussion cannot change a timely first one."""
    late = row.kind == "before" and row.furthest > script.step_of("before")
    earlier = member.rankings.get(row.kind)
    names = [script.names[place] for place in row.content["places"]]
    if late and earlier and not earlier.late:
        earlier.revised = names
    else:
        member.rankings[row.kind] = Ranked(variants=names, late=late)


def _said(stored: sa.Row[Any], group: groups.Group) -> Said:
    script = group.script
    patient, place, row = (stored.content[key] for key in ("patient", "place", "row"))
    began_at = group.began_at
    return Said(
        variant=None if place is None else script.names[place],
        case=None if patient is None else script.patients[patient].case,
        row=row,
        row_label=None if row is None else script.picture(patient, place).rows[row],
        text=stored.content["text"],
        minute=None if began_at is None else round((stored.received_at - began_at) / 60, 1),
    )


def attended_modes(connection: sa.Connection) -> list[str]:
    query = sa.select(focus_groups.c.mode).join(attendees).where(attendees.c.token.is_not(None))
    return sorted(connection.scalars(query.distinct()))
