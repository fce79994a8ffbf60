"""The kinds of model side by side, for a study's data: as a table and as a plot."""

from pathlib import Path
from typing import cast

import altair as alt

from explainlab.charts.render import Format, to_bytes
from explainlab.displays.performance import comparison_chart
from explainlab.models.comparison import Comparison

TITLE = "Kinds of model compared"
PLOTTED = ("auroc", "accuracy", "sensitivity", "specificity")


def chart(comparison: Comparison) -> alt.HConcatChart:
    return comparison_chart(
        [
            {"model": entry.name, **entry.metrics[key].model_dump()}
            for key in PLOTTED
            for entry in comparison.entries
        ]
    )


def description(comparison: Comparison) -> str:
    areas = "; ".join(f"{row[0]} {row[2]}" for row in comparison.cells()[1:])
    return f"{comparison.lead} AUROC, with 95% intervals: {areas}."


def csv(comparison: Comparison) -> str:
    return comparison.to_pandas().to_csv(index=False, lineterminator="\n")


def save(comparison: Comparison, path: Path) -> None:
    """The name's ending chooses the table (.csv, .json) or the plot."""
    ending = path.suffix.lower().removeprefix(".")
    if ending == "csv":
        content = csv(comparison).encode()
    elif ending == "json":
        content = comparison.model_dump_json(indent=1).encode()
    else:
        content = to_bytes(chart(comparison), cast(Format, ending), TITLE, description(comparison))
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
