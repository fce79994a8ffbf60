"""The `[focus_group]` table of a study file."""

from pydantic import BaseModel


class FocusSettings(BaseModel, frozen=True, extra="forbid", strict=True):
    guide: str = "guide.md"
