"""A NIfTI or NRRD file, or a DICOM series, as voxels and their place. No other header is kept."""

import re
import warnings
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from explainlab.errors import UserError
from explainlab.imaging.geometry import Volume
from explainlab.imaging.library import pictologics

NIFTI = (".nii", ".nii.gz")
NRRD = (".nrrd", ".nhdr")
MAX_VOXELS = 300_000_000
# DICOM, and so pictologics, counts towards the left and the back.
LPS = np.diag([-1.0, -1.0, 1.0, 1.0])
MILLIMETRES = {1: 1000.0, 3: 0.001}
"""In NIfTI's other units of length, by their codes: the metre and the micron."""
PLACING = ("ImageOrientationPatient", "ImagePositionPatient", "PixelSpacing")
# pictologics only warns of these, and returns a distorted image.
FAULTS = {
    "not evenly spaced": "has slices missing, or unevenly spaced. Export the whole series again.",
    "gantry tilt": "has tilted slices. Convert it to NIfTI with the tilt corrected.",
}


def read_volume(path: Path, drawn_on: Volume | None = None) -> Volume:
    """`drawn_on` gives its grid to a DICOM segmentation or structure set."""
    loader = pictologics("loader")
    if not path.exists():
        raise UserError(f"{path} does not exist. Correct the path.")
    contours = path.is_file() and not path.name.lower().endswith(NIFTI + NRRD)
    reference = _as_image(drawn_on) if drawn_on and contours else None
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            unit = _checked_unit(path)
            image = loader.load_image(path, reference_image=reference)
        except UserError:
            raise
        except Exception as error:  # Each format's reader has errors of its own.
            reason = str(error).splitlines()[0].split(". ")[0] if str(error) else "it is damaged"
            raise UserError(
                f"{path} cannot be read ({reason}). "
                "Name a NIfTI or NRRD file, or a folder that holds one DICOM series."
            ) from None
    for sign, fault in FAULTS.items():
        if any(sign in str(warning.message) for warning in caught):
            raise UserError(f"{path} {fault}")
    affine = np.eye(4)
    affine[:3, :3] = (np.eye(3) if image.direction is None else image.direction) * image.spacing
    affine[:3, 3] = image.origin
    affine[:3] *= unit
    if not np.isfinite(affine).all() or abs(np.linalg.det(affine)) < 1e-15:
        raise UserError(f"{path} gives its voxels no size. Export it again from the original.")
    if drawn_on is None and min(image.array.shape) < 2:
        raise UserError(f"{path} is a single slice. Name a volume, or the folder of the series.")
    return Volume(np.asarray(image.array, dtype=np.float32), LPS @ affine)


def _checked_unit(path: Path) -> float:
    """The file's unit in millimetres.

    pictologics would ignore it, take the first of several volumes, and guess which side is left.
    """
    name, shape, oriented, unit = path.name.lower(), [1, 1, 1], True, 1.0
    if path.is_dir():
        shape.append(len(pictologics("utilities").get_dicom_phases(str(path))))
        for part in filter(Path.is_file, sorted(path.iterdir())):
            _check_placed(part)
    elif name.endswith(NIFTI):
        header = import_module("nibabel").load(path).header
        shape, oriented = header.get_data_shape(), header["sform_code"] or header["qform_code"]
        unit = MILLIMETRES.get(int(header["xyzt_units"]) & 7, 1.0)
    elif name.endswith(NRRD):
        with path.open("rb") as file:
            head = file.read(100_000)
        if sizes := re.search(rb"^sizes:(.*)", head, re.MULTILINE):
            shape = sorted(map(int, sizes[1].split()), reverse=True)
            oriented = b"\nspace directions:" in head and b"\nspace:" in head
    else:
        _check_placed(path)
    if (volumes := np.prod(shape[3:])) > 1:
        raise UserError(f"{path} holds {volumes} volumes. Save the one you mean on its own.")
    if np.prod(shape, dtype=float) > MAX_VOXELS:
        raise UserError(f"{path} is over the limit of {MAX_VOXELS:,} voxels. Crop it.")
    if not oriented:
        raise UserError(
            f"{path} does not say which way the patient lies, so left and right are unknown. "
            "Export it again from the original, with its orientation."
        )
    return unit


def _check_placed(file: Path) -> None:
    pydicom = import_module("pydicom")
    with suppress(pydicom.errors.InvalidDicomError):
        header = pydicom.dcmread(file, stop_before_pixels=True)
        # Structure sets have no pixels, and enhanced files place each frame on its own.
        if "Rows" not in header or "PerFrameFunctionalGroupsSequence" in header:
            return
        if absent := [tag for tag in PLACING if not header.get(tag)]:
            raise UserError(
                f"{file} has no {absent[0]}, so its voxels cannot be placed in the patient. "
                "Export the series again, and keep that tag when you anonymise it."
            )


def _as_image(volume: Volume) -> Any:
    affine, spacing = LPS @ volume.affine, volume.grid.spacing
    return pictologics("loader").Image(
        volume.voxels, tuple(spacing), tuple(affine[:3, 3]), affine[:3, :3] / spacing
    )
