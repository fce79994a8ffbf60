"""The command that starts a study folder."""

from pathlib import Path
from typing import Any

import click

from explainlab import api
from explainlab.cli import options


@click.command()
@options.directory
@click.option(
    "--template",
    help="chunking (the default), decision-support, comprehension, focus-group, methods, "
    "survival (the default with --time) or imaging.",
)
@click.option(
    "--data",
    type=options.FILE,
    help="A CSV, TSV, Excel or Parquet file, a manifest of scans, wisconsin or gbsg2.",
)
@click.option("--outcome", metavar="COLUMN", help="The column to predict, by name or number.")
@click.option("--time", metavar="COLUMN", help="The follow-up time, if the outcome is an event.")
@click.option("--unit", default="", help="That of --time, such as days.")
@click.option("--horizon", type=float, help="The time by which the task asks about the event.")
@click.option(
    "--positive",
    metavar="VALUE",
    multiple=True,
    help='The outcome that means disease, or the event: 1, or 1,2,3, or ">0".',
)
@click.option("--diagnosis", default="", help='Its name for participants, as in "breast cancer".')
@click.option("--id", "ids", metavar="COLUMN", multiple=True, help="The patients' id.")
@click.option("--drop", metavar="COLUMN", multiple=True, help="A column to leave out.")
@click.option("--keep", metavar="COLUMN", multiple=True, help="A left-out column to use after all.")
@click.option("--sheet", metavar="NAME", help="The workbook's sheet, if several could be meant.")
@click.option("--model", type=options.FILE, help="Your fitted model: .json, .ubj or .skops.")
@click.option("--predictions", type=options.FILE, help="A table of predictions made elsewhere.")
def new(directory: Path, template: str | None, **own: Any) -> None:
    """Write a commented study.toml, for the heart data or your own."""
    api.new(directory, template, say=click.echo, **own)
    if (directory / "codebook.toml").exists():
        click.echo(f"Check the labels, units and groups in {directory / 'codebook.toml'}.")
    click.echo(f"Edit {directory / 'study.toml'}, then run: explainlab build {directory}")
