"""Prototype explanation displays of clinical ML models and test them on people."""

from explainlab.analysis.layout import Layout
from explainlab.api import (
    agreement,
    analyse,
    archive,
    backup,
    build,
    compare_models,
    confounds,
    display,
    explain_case,
    export,
    export_focus_groups,
    focus_summary,
    gallery,
    new,
    power,
    preregistration,
    serve,
    simulate,
    start_focus_group,
)
from explainlab.errors import UserError
from explainlab.version import __version__

__all__ = [
    "Layout",
    "UserError",
    "__version__",
    "agreement",
    "analyse",
    "archive",
    "backup",
    "build",
    "compare_models",
    "confounds",
    "display",
    "explain_case",
    "export",
    "export_focus_groups",
    "focus_summary",
    "gallery",
    "new",
    "power",
    "preregistration",
    "serve",
    "simulate",
    "start_focus_group",
]
