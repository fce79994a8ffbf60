"""Where the commands find a study's focus groups, and when those are all there is to find."""

from pathlib import Path

from explainlab.errors import UserError
from explainlab.study.focus import minutes
from explainlab.study.protocol import Mode, Protocol
from explainlab.study.state import is_study
from explainlab.study.storage import builds, records
from explainlab.study.storage.database import Database


def leads_to_groups(protocol: Protocol) -> bool:
    return protocol.settings.get("focus_group") is not None


def is_focus_study(directory: Path) -> bool:
    with Database(directory) as database, database.read() as connection:
        return leads_to_groups(builds.load(connection, builds.current_id(connection)).protocol)


def only_groups(source: Path, mode: Mode) -> bool:
    """Whether this study or export is about focus groups, and has no trials to go first."""
    if not is_study(source):
        return (source / minutes.FILE).is_file() and not (source / "trials.csv").exists()
    with Database(source) as database, database.read() as connection:
        build = builds.load(connection, builds.current_id(connection))
        return leads_to_groups(build.protocol) and mode not in records.tally(connection)


def minutes_of(source: Path, mode: Mode | None) -> minutes.Minutes:
    """From a study or an export. Refuses if nobody has attended."""
    if not is_study(source) and (source / minutes.FILE).is_file():
        found = minutes.Minutes.load(source)
        if mode not in (None, found.mode):
            raise UserError(f"These groups are {found.mode}, not {mode}. Leave the mode out.")
        return found
    with Database(source) as database, database.snapshot() as connection:
        found = minutes.read(connection, mode or "live")
        others = [] if found.meetings else minutes.attended_modes(connection)
    if not found.meetings:
        repair = (
            f"For its other groups, add {' or '.join(f'--mode {other}' for other in others)}."
            if others
            else f"Hold one from the lab, or run: explainlab simulate {source} -n 12"
        )
        raise UserError(f"Nobody has attended a {found.mode} focus group in {source}. {repair}")
    return found
