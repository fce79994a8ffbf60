"""A manifest's patients as a data set of radiomic features."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from explainlab.data.codebook import Codebook, Column
from explainlab.data.codebook_file import MAX_FEATURES
from explainlab.data.datasets import Dataset
from explainlab.data.patients import link
from explainlab.errors import UserError
from explainlab.imaging import names
from explainlab.imaging.cache import cached
from explainlab.imaging.extraction import extract
from explainlab.imaging.manifest import Manifest, Patient
from explainlab.imaging.preparing import read_scan
from explainlab.imaging.settings import ImagingSettings
from explainlab.imaging.volumes import Scan
from explainlab.progress import Progress, quietly

LABEL = "Extracting radiomic features"


@dataclass(frozen=True, eq=False)
class Scans:
    """Reads a case's scan when asked, by its number from 1. A cohort would not fit in memory."""

    patients: tuple[Patient, ...]
    settings: ImagingSettings

    def __call__(self, case: int) -> Scan:
        patient = self.patients[case - 1]
        with _naming(patient):
            return read_scan(patient.images, patient.region, self.settings)


def imaging_codebook(manifest: Manifest, settings: ImagingSettings) -> Codebook:
    """It opens no image, so the features' decimals are not yet fitted to their values."""
    features = names.features(manifest.sequences, settings)
    if len(features) > MAX_FEATURES:
        raise UserError(
            f"{len(manifest.sequences)} sequences give {len(features):,} features, over the limit "
            f"of {MAX_FEATURES:,}. List fewer sequences, filters or families under [imaging]."
        )
    groupings: dict[str, dict[str, list[str]]] = {}
    for feature in features:
        for way, group in feature.groups.items():
            groupings.setdefault(way, {}).setdefault(group, []).append(feature.column)
    return Codebook.model_validate(
        {
            "features": [
                Column(name=f.column, label=f.label, description=f.description, unit=f.unit)
                for f in features
            ],
            "outcome": manifest.outcome_column,
            "groups": groupings["family"],
            "groupings": groupings,
            "missing": "Not defined",
            "diagnosis": settings.diagnosis,
            "synthetic": settings.synthetic,
        }
    )


def imaging_dataset(
    manifest: Manifest,
    settings: ImagingSettings,
    cache: Path | None = None,
    progress: Progress = quietly,
) -> Dataset:
    codebook, count = imaging_codebook(manifest, settings), len(manifest.patients)
    rows = []
    for done, patient in enumerate(manifest.patients):
        progress(LABEL, done, count)
        measure = partial(_measured, patient, settings)
        with _naming(patient):
            rows.append(cached(cache, patient, settings, measure) if cache else measure())
    progress(LABEL, count, count)
    matrix, index = np.array(rows), pd.RangeIndex(1, count + 1, name="case")
    features = pd.DataFrame(matrix, index, codebook.names)
    columns = tuple(
        column.model_copy(update={"decimals": _decimals(values)})
        for column, values in zip(codebook.features, matrix.T, strict=True)
    )
    ids = np.unique([patient.id.casefold() for patient in manifest.patients], return_inverse=True)
    return Dataset(
        features,
        pd.Series(manifest.outcome, index, name=codebook.outcome.name),
        codebook.model_copy(update={"features": columns}),
        credit=settings.credit,
        patients=link(features, [ids[1]]),
        source_rows=manifest.source_rows,
        scans=Scans(manifest.patients, settings),
    )


def _measured(patient: Patient, settings: ImagingSettings) -> NDArray[np.float64]:
    scan = read_scan(patient.images, patient.region, settings)
    return np.array(list(extract(scan, settings).values()))


def _decimals(values: NDArray[np.float64]) -> int:
    """Enough to tell patients apart: two figures of the spread of the middle half."""
    known = np.sort(values[np.isfinite(values)])
    if not len(known):
        return 0
    spread = known[3 * len(known) // 4] - known[len(known) // 4] or np.abs(known).max() or 10
    return int(np.clip(1 - np.floor(np.log10(spread)), 0, 8))


@contextmanager
def _naming(patient: Patient) -> Iterator[None]:
    try:
        yield
    except UserError as error:
        raise UserError(f"{patient.place}: {error}") from None
    except OSError as error:
        raise UserError(
            f"{patient.place}: {error.filename} cannot be read: {error.strerror}. Check the file."
        ) from None
