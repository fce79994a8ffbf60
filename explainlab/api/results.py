"""Take the data out, plan the analysis and run it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

from explainlab.api.focus import export_focus_groups, focus_summary
from explainlab.errors import UserError, suggest

if TYPE_CHECKING:
    import pandas as pd

    from explainlab.analysis.layout import Layout
    from explainlab.analysis.power.results import Power
    from explainlab.analysis.results import Results
    from explainlab.study.focus.summary import Summary
    from explainlab.study.protocol import Mode


def export(directory: str | Path, out: str | Path, mode: Mode = "live") -> int:
    """Write the trials, participants, questionnaires and a codebook. Returns how many took part.

    A focus-group study that has no trials gives its groups' rankings and comments instead.
    """
    from explainlab.study.export import folder
    from explainlab.study.focus.sources import only_groups
    from explainlab.study.storage.database import Database

    if only_groups(Path(directory), _known(mode)):
        return export_focus_groups(directory, out, mode)
    with Database(Path(directory)) as database:
        return folder.export(database, Path(out), mode)


def backup(directory: str | Path, out: str | Path) -> None:
    """Copy the whole database, as it is at one moment, into one SQLite file."""
    from explainlab.study.storage import copying
    from explainlab.study.storage.database import Database

    with Database(Path(directory)) as database:
        copying.backup(database, Path(out))


def archive(directory: str | Path, out: str | Path, mode: Mode = "live") -> None:
    """Write a zip file to publish, from which `analyse` makes the report again."""
    from explainlab.study.export.archive import write_archive
    from explainlab.study.focus import files, sources
    from explainlab.study.storage.database import Database

    if sources.only_groups(Path(directory), _known(mode)):
        return files.write_archive(sources.minutes_of(Path(directory), mode), Path(out))
    with Database(Path(directory)) as database:
        return write_archive(database, Path(out), mode)


def _known(mode: Mode) -> Mode:
    from explainlab.study.protocol import MODES

    if mode not in MODES:
        raise UserError(f'There is no mode "{mode}". {suggest(mode, MODES)}')
    return mode


def analyse(
    source: str | Path | pd.DataFrame,
    out: str | Path | None = None,
    mode: Mode | None = None,
    *,
    layout: Layout | None = None,
    plan: str | Path | None = None,
) -> Results | Summary:
    """Analyse a study folder, an export, a file of trials or a data frame.

    With `out`, write report.html and results.json there. `mode` picks among a study's data.
    For another platform's table, `layout` names its columns and `plan` is a file with a [plan].
    A focus-group study that has no trials gives the summary of its groups.
    """
    from explainlab.study.focus.sources import only_groups

    if isinstance(source, str | Path) and only_groups(Path(source), _known(mode or "live")):
        return focus_summary(source, out, mode)
    from explainlab.analysis import run
    from explainlab.analysis.source import load
    from explainlab.study.planning import read_plan

    stated = None if plan is None else read_plan(Path(plan))
    given = Path(source) if isinstance(source, str) else source
    with _tables(given, mode or "live") as tables:
        if mode is not None and tables is given and load(tables, layout).mode != mode:
            raise UserError(
                f"These data are not marked as {mode}. Leave the mode out, or give the study."
            )
        return run.analyse(tables, None if out is None else Path(out), layout, stated)


def power(
    directory: str | Path,
    *,
    pilot: str | Path | pd.DataFrame | None = None,
    layout: Layout | None = None,
    out: str | Path | None = None,
    **options: Any,
) -> Power:
    """Power over participants and cases, from stated effects or from pilot data."""
    from explainlab.analysis.power import run
    from explainlab.analysis.power.inputs import Options
    from explainlab.study.planning import design_of

    design = design_of(Path(directory))
    with nullcontext() if pilot is None else _tables(pilot, "pilot") as tables:
        target = None if out is None else Path(out)
        return run.power(design, Options(**options), pilot=tables, layout=layout, out=target)


@contextmanager
def _tables(source: str | Path | pd.DataFrame, mode: Mode) -> Iterator[Path | pd.DataFrame]:
    """A study is analysed through its export. Anything else is already a table."""
    from tempfile import TemporaryDirectory

    from explainlab.study.export import folder
    from explainlab.study.state import is_study
    from explainlab.study.storage.database import Database

    given = Path(source) if isinstance(source, str) else source
    if isinstance(given, Path) and is_study(given):
        with TemporaryDirectory() as exported:
            with Database(given) as database:
                folder.export(database, Path(exported), _known(mode))
            yield Path(exported)
    else:
        yield given


def preregistration(directory: str | Path) -> str:
    """The current build's design and plan, as a Markdown document to register."""
    from explainlab.analysis.plan.preregistration import document
    from explainlab.study.export.description import History, describe
    from explainlab.study.storage.database import Database

    with Database(Path(directory)) as database, database.read() as connection:
        return document(describe(History.of(connection, "live")))
