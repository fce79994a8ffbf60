"""Build a study, and look at its explanations and displays."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

from explainlab.errors import UserError
from explainlab.progress import Progress, quietly

if TYPE_CHECKING:
    import altair as alt

    from explainlab.explain.result import Explanation
    from explainlab.study.storage.builds import Build


def build(
    directory: str | Path, progress: Progress = quietly, *, amend: str | None = None
) -> Build:
    """Validate and freeze a study. Participants who have started keep the build they began with.

    Once there are live data, a change needs `amend`: the reason, which the report shows.
    """
    from explainlab.study.folder import STUDY_FILE, StudyFolder
    from explainlab.study.settings import StudySettings

    folder = StudyFolder(Path(directory))
    # A slip in the file is reported before the slow imports.
    settings = folder.toml(STUDY_FILE, StudySettings)
    progress("Loading the libraries", 0, 1)
    from explainlab.study.build import freeze
    from explainlab.study.storage import builds
    from explainlab.study.storage.database import Database

    progress("Loading the libraries", 1, 1)
    protocol, assets = freeze(folder, settings, progress)
    with Database(folder.path, create=True) as database, database.exclusive() as connection:
        return builds.save(connection, protocol, assets, folder.files, amend)


def explain_case(directory: str | Path, case: int) -> Explanation:
    """The built study's explanation of a patient. `case` counts data rows from 1."""
    from explainlab.study.workbench import open_workbench

    return open_workbench(Path(directory)).case(case)


def display(
    directory: str | Path,
    case: int,
    name: str = "nested",
    out: str | Path | None = None,
    **options: Any,
) -> alt.TopLevelMixin:
    """A patient in one display, as an Altair chart. `out` saves it as .svg, .png, .pdf or .html.

    The name of one of the study's conditions gives that condition, as participants see it.
    """
    from explainlab.charts.render import Format, to_bytes
    from explainlab.displays.registry import get_display
    from explainlab.study.workbench import open_workbench

    bench = open_workbench(Path(directory))
    if condition := next((c for c in bench.conditions if c.name == name), None):
        name, options = condition.display, condition.options | options
    chosen = get_display(name)
    arguments = (bench.case(case), bench.frame, chosen.parse_options(options))
    chart = chosen.draw(*arguments)
    if out is not None:
        suffix: Any = Path(out).suffix.lower().removeprefix(".")
        if suffix not in get_args(Format):
            raise UserError(f"{out} cannot hold a display. End it in .svg, .png, .pdf or .html.")
        image = to_bytes(chart, suffix, bench.frame.say("title"), chosen.describe(*arguments))
        Path(out).parent.mkdir(parents=True, exist_ok=True)
        Path(out).write_bytes(image)
    return chart
