"""Each patient's features, kept under a digest of all that they depend on."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

import numpy as np
from numpy.typing import NDArray

from explainlab.imaging.manifest import Patient
from explainlab.imaging.settings import ImagingSettings
from explainlab.version import __version__

Values = NDArray[np.float64]
UNMEASURED = {"sequences", "outcome", "positive", "diagnosis", "credit", "public", "synthetic"}


def cached(
    folder: Path, patient: Patient, settings: ImagingSettings, measure: Callable[[], Values]
) -> Values:
    """An entry holds only numbers, and one that is damaged is measured again."""
    path = folder / f"{_digest(patient, settings)}.npy"
    with suppress(OSError, ValueError, EOFError):
        return np.asarray(np.load(path))
    values = measure()
    # A folder that cannot be written to costs only time.
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        partial = folder / f"{uuid4().hex}.part.npy"
        np.save(partial, values)
        partial.replace(path)
    return values


def _digest(patient: Patient, settings: ImagingSettings) -> str:
    asked = settings.model_dump_json(exclude=UNMEASURED)
    key = (__version__, asked, list(patient.images), patient.seed, patient.contents)
    return hashlib.sha256(repr(key).encode()).hexdigest()
