"""Start a study folder."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    pass


def new(directory: str | Path, template: str = "chunking") -> Path:
    """Write a commented study.toml and its Markdown pages into a folder."""
    from explainlab.study import scaffold

    scaffold.new(Path(directory), template)
    return Path(directory)
