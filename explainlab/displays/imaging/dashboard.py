"""A patient's scans beside the prediction and the features behind it."""

from typing import Literal

import altair as alt
from pydantic import Field, ValidationInfo, field_validator

from explainlab.charts import theme
from explainlab.charts.placed import text_width
from explainlab.displays import patient
from explainlab.displays.canvas import Layer, compose
from explainlab.displays.figure import Figure, ScaledOptions
from explainlab.displays.frame import COLUMN_GAP, MARGIN, PAD, PANEL_GAP, Frame
from explainlab.displays.imaging.planes import VIEWS, voxels
from explainlab.displays.imaging.viewer import Viewer
from explainlab.displays.imaging.weights import INSIDE, LEFT, Weights
from explainlab.displays.lettering import shorten, wrap
from explainlab.displays.panel import open_panel
from explainlab.displays.registry import Display
from explainlab.explain.result import Explanation, Request


class DashboardOptions(ScaledOptions):
    explanation: bool = Field(
        default=True, title="Explanation", description="Show the bars, the maps and the cohort."
    )
    top: int = Field(
        default=6, ge=1, le=8, title="Findings shown", description="Bars in each of the two lists."
    )
    feature: str | None = Field(
        default=None,
        title="Finding",
        description="The one mapped at first. By default, the patient's largest that has a map.",
        json_schema_extra={"control": "feature"},
    )
    view: Literal["axial", "coronal", "sagittal"] = Field(
        default="axial", title="View", description="The view shown at first."
    )
    outline: bool = Field(
        default=True, title="Outline", description="Show the region's outline at first."
    )
    map: bool = Field(default=True, title="Map", description="Show the feature map at first.")
    detail: Literal["standard", "full"] = Field(
        default="standard",
        title="Detail",
        description="Standard averages neighbouring voxels of large scans, to load quickly.",
    )
    level: float | None = Field(
        default=None,
        allow_inf_nan=False,
        title="Window level",
        description="The intensity shown as middle grey. By default, each scan's own.",
    )
    width: float | None = Field(
        default=None,
        gt=0,
        allow_inf_nan=False,
        validate_default=True,
        title="Window width",
        description="The range of intensities from black to white.",
    )

    @field_validator("width")
    @classmethod
    def _with_level(cls, width: float | None, info: ValidationInfo) -> float | None:
        if (width is None) != (info.data.get("level") is None):
            raise ValueError("give both level and width, such as 40 and 400 for soft tissue on CT")
        return width


def needs(options: DashboardOptions) -> Request:
    level, width = options.level, options.width
    window = None if level is None or width is None else (level - width / 2, level + width / 2)
    settings = options.model_dump(include={"top", "feature", "explanation", "detail"})
    return Request.of("dashboard", options.scale, window=window, **settings)


def draw(case: Explanation, frame: Frame, options: DashboardOptions) -> alt.LayerChart:
    # The scans stand where the table would, and the banner and the panel begin beside them.
    beside = LEFT - PANEL_GAP - MARGIN - 2 * (PAD + COLUMN_GAP)
    frame = frame.model_copy(update={"columns": (beside, 0, 0)})
    figure = Figure(case, frame, options)
    weights = Weights(figure)
    maps = {weights.value(name): voxels(r["map"]) for name, r in weights.rows.items() if r["map"]}
    viewer = Viewer(frame, figure.table.facts, maps)
    open_panel(figure.layer, frame)
    if options.explanation:
        layers = list(weights.layers())
    else:
        note, layers = shorten(frame.say("scan_note"), INSIDE.width, 16), list[Layer]()
        figure.layer.text(note, INSIDE.left, INSIDE.top + 20, INSIDE.width, size=16)
    if options.prediction:
        banner = _prediction(case, frame)
    else:
        banner = patient.heading_layer(frame, _heading(options))
    state = _first_state(options, viewer, weights)
    return compose(*viewer.layers(), banner, figure.layer, *layers, state=state)


def _prediction(case: Explanation, frame: Frame) -> Layer:
    """The usual banner, which is narrower here, so that a long verdict is set smaller."""
    layer = patient.prediction_layer(case, frame.model_copy(update={"columns": (0, 0, 0)}))
    layer.boxes[0]["x"] = LEFT
    verdict, risk = layer.texts.pop()["text"], layer.texts[-1]
    room = risk["x"] - text_width(risk["text"], risk["size"]) - PAD - INSIDE.left
    # Both verdicts get one size, so that neither draws the eye more.
    both = max(text_width(frame.say(word), 1, bold=True) for word in ("positive", "negative"))
    size = min(max(int(room / both), 15), 20)
    lines = wrap(verdict, [room] * 2, size, bold=True)
    for index, line in enumerate(lines):
        y = patient.BANNER_MIDDLE + 18 * index - 9 * (len(lines) - 1)
        layer.text(line, INSIDE.left, y, room, size=size, bold=True, fill=theme.WHITE)
    return layer


def _heading(options: DashboardOptions) -> str:
    return "dashboard_heading" if options.explanation else "data_heading"


def _first_state(options: DashboardOptions, viewer: Viewer, weights: Weights) -> dict[str, str]:
    state = {"view": options.view, "sequence": viewer.facts["sequences"][0]["name"]}
    state |= {view.name: viewer.largest(view) for view in VIEWS}
    if weights.rows:
        mapped = (name for name, row in weights.rows.items() if row["map"])
        state |= weights.choosing(options.feature or next(mapped, next(iter(weights.rows))))
    shown = {"outline": options.outline, "map": options.map}
    return state | {name: "shown" if on else "hidden" for name, on in shown.items()}


def describe(case: Explanation, frame: Frame, options: DashboardOptions) -> str:
    figure = Figure(case, frame, options)
    lines = [f"{frame.say('table')}:", Viewer(frame, figure.table.facts, {}).describe()]
    if options.prediction:
        lines += patient.describe_prediction(case, frame)
    else:
        lines.append(frame.say(_heading(options)) + ".")
    lines += Weights(figure).describe() if options.explanation else [frame.say("scan_note")]
    return "\n".join(filter(None, lines))


def unaided(options: DashboardOptions) -> dict[str, object]:
    viewing = options.model_dump(include={"view", "outline", "detail", "level", "width"})
    return viewing | {"prediction": False, "explanation": False}


DISPLAY = Display(
    "dashboard",
    "The scans in three views, with maps of the features that weigh most.",
    DashboardOptions,
    draw,
    describe,
    shows_prediction=lambda options: options.prediction,
    shows_contributions=lambda _: False,
    needs=needs,
    misleads="A map looks like the place that drove the prediction, but the model saw only one "
    "number for the whole region, and that number is not the map's mean. Each map has its own "
    "colour scale, so colours do not compare between patients. Dots on the zero line may come from "
    "folds whose model did not use the feature.",
    unaided=unaided,
)
