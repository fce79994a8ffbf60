"""What a radiomic feature is called, in a table and to a reader."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

from explainlab.imaging.measures import MEASURES
from explainlab.imaging.settings import ImagingSettings

ORIGINAL = "original"
MASK = "mask"
"""Stands for the sequence of a shape feature, which depends on no image."""
WAVELETS = tuple(f"wavelet_{''.join(bands)}" for bands in product("LH", repeat=3))
"""Low or high pass from left to right, back to front, and foot to head."""
FAMILIES = {
    "firstorder": "Intensity",
    "shape": "Shape",
    "glcm": "Co-occurrence (GLCM)",
    "glrlm": "Run length (GLRLM)",
    "glszm": "Zone size (GLSZM)",
    "gldm": "Dependence (GLDM)",
}
_COLUMN = re.compile(
    rf"(.+)_(original|wavelet_[LH]{{3}}|log_\d+(?:p\d+)?mm)_({'|'.join(FAMILIES)})_(\w+)"
)
_WORDS = {
    "p10": "10th percentile",
    "p90": "90th percentile",
    **{name: f"{name} intensity" for name in ("mean", "median", "minimum", "maximum")},
    **{
        name: f"intensity {name}"
        for name in ("variance", "skewness", "kurtosis", "range", "energy", "entropy", "uniformity")
    },
}
_UNITS = {"volume": "mm³", "surface_area": "mm²", "surface_to_volume": "/mm"} | dict.fromkeys(
    ("maximum_diameter", "major_axis", "minor_axis", "least_axis"), "mm"
)


@dataclass(frozen=True)
class Feature:
    sequence: str
    filter: str
    """`original`, or such as `wavelet_LLH`, `log_3mm` and `log_1p5mm`."""
    family: str
    name: str
    """One of the family's `MEASURES`."""

    @property
    def column(self) -> str:
        return f"{self.sequence}_{self.filter}_{self.family}_{self.name}"

    @property
    def measure(self) -> str:
        words = _WORDS.get(self.name) or self.name.replace("_", " ")
        return words.replace("non uniformity", "non-uniformity").replace(" normalised", ", norm.")

    @property
    def label(self) -> str:
        """Such as "T2 GLCM contrast (wavelet LLH)"."""
        if self.family == "shape":
            return f"Region {self.measure}"
        family = "" if self.family == "firstorder" else f"{self.family.upper()} "
        after = "" if self.filter == ORIGINAL else f" ({filter_label(self.filter)})"
        return f"{self.sequence} {family}{self.measure.replace(' emphasis', '')}{after}"

    @property
    def description(self) -> str:
        measure = self.measure.replace("norm.", "normalised")
        if self.family == "shape":
            return f"Shape of the region: {measure}"
        filter = filter_label(self.filter).replace("LoG", "Laplacian of Gaussian,")
        after = "" if self.filter == ORIGINAL else f" after a filter ({filter})"
        return f"{FAMILIES[self.family]} on {self.sequence}{after}: {measure}"

    @property
    def unit(self) -> str:
        return _UNITS.get(self.name, "")

    @property
    def groups(self) -> dict[str, str]:
        """The feature's group under each way of grouping."""
        kind = self.filter.split("_")[0]
        filters = {ORIGINAL: "Unfiltered", "wavelet": "Wavelet", "log": "Laplacian of Gaussian"}
        return {
            "image": "Region outline" if self.family == "shape" else self.sequence,
            "filter": filters[kind],
            "family": FAMILIES[self.family],
        }


def parse(column: str) -> Feature | None:
    """The feature that a column holds, or None for any other column, such as age."""
    match = _COLUMN.fullmatch(column)
    return Feature(*match.groups()) if match and match[4] in MEASURES[match[3]] else None


def sigma_of(filter: str) -> float | None:
    """The scale of a Laplacian of Gaussian in millimetres; None for other filters."""
    return float(filter[4:-2].replace("p", ".")) if filter.startswith("log_") else None


def filter_label(filter: str) -> str:
    sigma = sigma_of(filter)
    return filter.replace("_", " ") if sigma is None else f"LoG {sigma:g} mm"


def features(sequences: Sequence[str], settings: ImagingSettings) -> list[Feature]:
    """Every feature that the settings ask for, in the order of the table's columns."""
    logs = [f"log_{sigma:g}mm".replace(".", "p") for sigma in sorted(set(settings.sigmas))]
    kinds = {ORIGINAL: [ORIGINAL], "wavelet": list(WAVELETS), "log": logs}
    filters = [name for kind, names in kinds.items() if kind in settings.filters for name in names]
    families = [f for f in FAMILIES if f in settings.families and f != "shape"]
    places = [(MASK, ORIGINAL, "shape")] if "shape" in settings.families else []
    places += product(sequences, filters, families)
    return [Feature(*place, name) for place in places for name in MEASURES[place[2]]]
