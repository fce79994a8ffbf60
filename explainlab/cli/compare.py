"""The command that compares the kinds of model."""

from pathlib import Path

import click

from explainlab.api.compare import compare_models
from explainlab.cli import options
from explainlab.cli.bars import progress_bars
from explainlab.models.kinds import KINDS, SELECTIONS


@click.command()
@options.directory
@click.option(
    "--kind",
    "kinds",
    multiple=True,
    type=click.Choice(list(KINDS), case_sensitive=False),
    help="A kind to compare; repeat it. By default, all.",
)
@click.option(
    "--selection",
    "selections",
    multiple=True,
    type=click.Choice(list(SELECTIONS), case_sensitive=False),
    help="A way to select features within each fold; repeat it. By default, the study's.",
)
@click.option(
    "--trials",
    type=int,
    help="Tune every model within each fold, by a Bayesian search of this many trials.",
)
@click.option(
    "--out",
    multiple=True,
    type=options.FILE,
    help="A .csv or .json for the table, or .svg, .png, .pdf or .html for the plot; repeat it.",
)
def compare(
    directory: Path,
    kinds: tuple[str, ...],
    selections: tuple[str, ...],
    trials: int | None,
    out: tuple[Path, ...],
) -> None:
    """Compare the kinds of model on the study's folds."""
    with progress_bars() as progress:
        comparison = compare_models(
            directory, out, kinds, progress, selections=selections, trials=trials
        )
    # A terminal has room for the intervals of the AUROC and its difference; the files have all.
    rows = [
        [cell if place < 3 else cell.partition(" (")[0] for place, cell in enumerate(row[1:])]
        for row in comparison.cells()
    ]
    if comparison.selects:
        names = ["Selection", *(entry.selection for entry in comparison.entries)]
        rows = [[row[0], name, *row[1:]] for row, name in zip(rows, names, strict=True)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    click.echo(f"{comparison.lead}\n")
    for row in rows:
        click.echo("  ".join(map(str.ljust, row, widths)).rstrip())
    click.echo("\n".join(["", *comparison.notes, *(f"Wrote {path}" for path in out)]))
