"""The words that participants see."""

import tomllib
from functools import cache
from pathlib import Path

FOCUS = Path(__file__).with_name("focus.toml")


@cache
def default_strings() -> dict[str, str]:
    """Those that a build freezes."""
    files = sorted(set(FOCUS.parent.glob("*.toml")) - {FOCUS})
    return {key: text for file in files for key, text in _read(file).items()}


@cache
def focus_strings() -> dict[str, str]:
    """Those that each focus group freezes for itself."""
    return {f"focus.{key}": text for key, text in _read(FOCUS).items()}


def _read(file: Path) -> dict[str, str]:
    return tomllib.loads(file.read_text(encoding="utf-8"))
