"""The options of the displays over time."""

from collections.abc import Callable
from typing import Annotated, Literal

from pydantic import Field

from explainlab.displays.cohort.parts import top_field
from explainlab.displays.figure import FigureOptions
from explainlab.explain.result import Request

MAX_LINES, MAX_PANES = 8, 4

Patients = Annotated[
    int,
    Field(ge=50, le=5000, title="Patients", description="A larger cohort is sampled down to this."),
]


class SurvshapOptions(FigureOptions):
    top: int = top_field(8, MAX_LINES, "Those with a line of their own. The others share one.")
    reach: int = Field(
        default=15,
        ge=1,
        le=100,
        title="Axis",
        description="Percentage points each way. It grows for a patient whose lines need more.",
    )


class SurvlimeOptions(FigureOptions):
    top: int = top_field(10, 14, "Show only this many of the strongest.")
    samples: int = Field(
        default=2000,
        ge=100,
        le=100_000,
        title="Samples",
        description="The made-up patients to which the stand-in is fitted.",
    )
    width: float = Field(
        default=0.5,
        ge=0.05,
        le=3,
        title="Width",
        description="How far they stray from this patient, in standard deviations.",
    )


class ImportanceOptions(FigureOptions):
    top: int = top_field(6, MAX_LINES, "Show only this many of the most important.")
    repeats: int = Field(
        default=10, ge=2, le=50, title="Shuffles", description="How often each is shuffled."
    )
    patients: Patients = 1000


class CurveOptions(FigureOptions):
    show: Literal["risk", "survival"] = Field(
        default="risk",
        title="Curves",
        description="The risk of the event, which rises, or the chance of none, which falls.",
    )


class ProfileOptions(CurveOptions):
    features: tuple[str, ...] = Field(
        default=(),
        max_length=MAX_PANES,
        title="Findings",
        description="Up to four. Without any, those that the model uses most.",
        json_schema_extra={"control": "features"},
    )
    count: int = top_field(MAX_PANES, MAX_PANES, "How many, if none is named.")
    curves: int = Field(
        default=4, ge=2, le=6, title="Values", description="The most values tried for a finding."
    )


class PdpOptions(ProfileOptions):
    patients: Patients = 500


def asking(method: str) -> Callable[[FigureOptions], Request]:
    """Options that only change the picture stay out of the request."""

    def needs(options: FigureOptions) -> Request:
        settings = options.model_dump(exclude={*CurveOptions.model_fields, "top", "reach"})
        return Request.of(method, scale="probability", **settings)

    return needs
