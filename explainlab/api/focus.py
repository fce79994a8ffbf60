"""Start focus groups, summarise them and export them. Any study can hold some."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from explainlab.study.focus.groups import Group
    from explainlab.study.focus.summary import Summary
    from explainlab.study.protocol import Mode


def start_focus_group(
    directory: str | Path,
    variants: Sequence[str] | None = None,
    cases: Sequence[int] | None = None,
    *,
    name: str = "",
    rehearsal: bool = False,
) -> Group:
    """Freeze a group's displays. Attendees join at /focus/ followed by the result's `code`.

    `variants` names conditions, saved variants or displays, and `cases` counts data rows from 1.
    """
    from explainlab.study.focus.starting import start

    return start(Path(directory), variants, cases, "pilot" if rehearsal else "live", name)


def focus_summary(
    source: str | Path, out: str | Path | None = None, mode: Mode | None = None
) -> Summary:
    """Ranks, agreement and comments, from a study or its export.

    With `out`, write report.html and results.json there.
    """
    from explainlab.study.focus import files, sources, summary

    found = summary.summarise(sources.minutes_of(Path(source), mode))
    if out is not None:
        files.write_report(found, Path(out))
    return found


def export_focus_groups(directory: str | Path, out: str | Path, mode: Mode = "live") -> int:
    """Write the comments, rankings and displays, with a codebook. Returns how many attended."""
    from explainlab.study.focus import files, sources

    return files.write_tables(sources.minutes_of(Path(directory), mode), Path(out))
