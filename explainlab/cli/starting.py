"""The command that starts a study folder."""

from pathlib import Path

import click

from explainlab import api
from explainlab.cli import options


@click.command()
@options.directory
@click.option("--template", default="chunking", help="chunking, decision-support or comprehension.")
def new(directory: Path, template: str) -> None:
    """Write a commented study.toml."""
    api.new(directory, template)
    click.echo(f"Edit {directory / 'study.toml'}, then run: explainlab build {directory}")
