"""The options of the profiles. All but those of every figure are settings of the method."""

from collections.abc import Callable
from typing import Annotated

from pydantic import Field

from explainlab.displays.figure import ScaledOptions
from explainlab.explain.result import Request

MAX_PANES = 6

Features = Annotated[
    tuple[str, ...],
    Field(
        max_length=MAX_PANES,
        title="Findings",
        description="Up to six. Without any, those that the model uses most.",
        json_schema_extra={"control": "features"},
    ),
]
Count = Annotated[
    int,
    Field(ge=1, le=MAX_PANES, title="Findings shown", description="How many, if none is named."),
]
Points = Annotated[
    int, Field(ge=2, le=201, title="Points", description="The most values tried along a curve.")
]
Patients = Annotated[
    int,
    Field(
        ge=10, le=10_000, title="Patients", description="A larger cohort is sampled down to this."
    ),
]


class CeterisParibusOptions(ScaledOptions):
    features: Features = ()
    count: Count = 6
    points: Points = 101


class PdpOptions(ScaledOptions):
    features: tuple[str, ...] = Field(
        default=(),
        max_length=2,
        title="Findings",
        description="One for curves, two for a map. Without any, the measurement used most.",
        json_schema_extra={"control": "features"},
    )
    curves: int = Field(
        default=40,
        ge=0,
        le=100,
        title="Individual curves",
        description="Single patients drawn behind the average of one finding.",
    )
    points: int | None = Field(
        default=None,
        ge=2,
        le=50,
        title="Points",
        description="The most values tried: 41 along a curve, or 12 on each side of a map.",
    )
    patients: Patients = 500


class AleOptions(ScaledOptions):
    features: Features = ()
    count: Count = 6
    intervals: int = Field(
        default=20,
        ge=1,
        le=100,
        title="Intervals",
        description="Parts of a measurement's range, with about as many patients each.",
    )
    patients: Patients = 2000


class LekOptions(ScaledOptions):
    features: Features = ()
    count: Count = 4
    by: tuple[str, ...] = Field(
        default=(),
        title="By category",
        description="A curve for each combination of these findings' levels, up to 12.",
        json_schema_extra={"control": "features"},
    )
    quantiles: tuple[Annotated[float, Field(ge=0, le=1)], ...] = Field(
        default=(),
        title="Quantiles",
        description="Where the other measurements are held: six from 0 to 1, or by category 0.5.",
    )
    points: Points = 41


def asking(method: str) -> Callable[[ScaledOptions], Request]:
    def needs(options: ScaledOptions) -> Request:
        settings = options.model_dump(exclude=set(ScaledOptions.model_fields))
        return Request.of(method, scale=options.scale, **settings)

    return needs
