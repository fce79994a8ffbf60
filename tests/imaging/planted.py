"""A small cohort in every format, with an identifier wherever one can hide."""

import base64
import csv
import io
import re
import zipfile
import zlib

import nibabel
import numpy as np
import pydicom
from pydicom.uid import ExplicitVRLittleEndian, MRImageStorage, generate_uid

from explainlab.imaging import synthetic

SECRET = "Zq7Private"
PATIENTS, MM = 24, 5.0
TAGS = ("PatientName", "PatientID", "InstitutionName", "SeriesDescription", "ImageComments")


def write_nifti(path, voxels):
    image = nibabel.Nifti1Image(voxels.astype("i2"), np.diag([MM, MM, MM, 1]))
    for field in ("descrip", "aux_file", "db_name", "intent_name"):
        image.header[field] = SECRET
    image.header.extensions.append(nibabel.nifti1.Nifti1Extension("comment", SECRET.encode()))
    nibabel.save(image, path := path.with_suffix(".nii"))
    return path


def write_nrrd(path, voxels):
    head = (
        f"NRRD0004\n# {SECRET}\ntype: short\ndimension: 3\nspace: right-anterior-superior\n"
        f"sizes: {' '.join(map(str, voxels.shape))}\ncontent: {SECRET}\n"
        f"space directions: ({MM},0,0) (0,{MM},0) (0,0,{MM})\nspace origin: (0,0,0)\n"
        f"endian: little\nencoding: raw\nPatientName:={SECRET}\n\n"
    )
    path = path.with_suffix(".nrrd")
    path.write_bytes(head.encode() + voxels.astype("<i2").tobytes(order="F"))
    return path


def write_dicom(path, voxels):
    path.mkdir()
    file = pydicom.Dataset()
    file.file_meta = pydicom.dataset.FileMetaDataset()
    file.file_meta.TransferSyntaxUID = ExplicitVRLittleEndian
    file.update(dict.fromkeys(TAGS, SECRET))
    file.SOPClassUID, file.SeriesInstanceUID, file.Modality = MRImageStorage, generate_uid(), "MR"
    file.ImageOrientationPatient, file.PixelSpacing = [-1, 0, 0, 0, -1, 0], [MM, MM]
    for z in range(voxels.shape[2]):
        file.ImagePositionPatient, file.InstanceNumber = [0, 0, z * MM], z + 1
        file.set_pixel_data(voxels[:, :, z].T.astype("u2", order="C"), "MONOCHROME2", 16)
        file.save_as(path / f"{SECRET}-{z}.dcm", enforce_file_format=True)
    return path


def write_cohort(folder):
    """The first patient is DICOM, and the others take NIfTI and NRRD in turn."""
    folder.mkdir()
    rows = [["Patient ID", "Grade", "FLAIR", "Mask"]]
    for index in range(PATIENTS):
        scan, outcome = synthetic.patient(index)
        image, mask = (v[::2, ::2, ::2] for v in (scan.sequences["FLAIR"], scan.mask))
        write = (write_nifti, write_nrrd)[index % 2] if index else write_dicom
        files = write(folder / f"{SECRET}{index}", image), write_nifti(folder / f"m{index}", mask)
        rows.append([f"{SECRET}{index}", ("low", "high")[outcome], *(f.name for f in files)])
    with (folder / "list.csv").open("w", newline="") as file:
        csv.writer(file, delimiter=";").writerows(rows)
    return folder / "list.csv"


def layers(data):
    """The bytes, and whatever they hold in a zip file, in base64 or compressed."""
    yield data
    if data.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            for name in archive.namelist():
                yield from layers(archive.read(name))
        return
    for run in set(re.findall(rb"[A-Za-z0-9+/]{100,}={0,2}", data)):
        yield (decoded := base64.b64decode(run[: len(run) // 4 * 4]))
        if decoded.startswith(b"\x78\x01"):
            yield zlib.decompress(decoded)


def leaks(data):
    return any(SECRET.lower().encode() in layer.lower() for layer in layers(data))
