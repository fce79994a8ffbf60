"""A small lopsided phantom, and writers of each format that share nothing with the readers."""

import nibabel
import numpy as np
from pydicom.dataset import Dataset, FileMetaDataset
from pydicom.uid import ExplicitVRLittleEndian, MRImageStorage, RTStructureSetStorage, generate_uid

SHAPE = (24, 28, 12)
AFFINE = np.array([[1.0, 0, 0, -10], [0, 1.5, 0, -25], [0, 0, 3, 7], [0, 0, 0, 1]])
LPS = np.diag([-1, -1, 1, 1])
CENTRE = (15, 17, 7)
"""Of the lesion: right, anterior and superior of the middle."""


def phantom(seed=0):
    offsets = (np.indices(SHAPE).T - CENTRE) * np.diag(AFFINE)[:3]
    mask = (np.linalg.norm(offsets / (5, 8, 7), axis=-1) <= 1).T
    noise = np.random.default_rng(seed).normal(0, 12, SHAPE)
    return (200 + 300 * mask + noise).astype(np.int16), mask


def turned(voxels, order, flips, affine=AFFINE):
    """The same volume, stored with its axes in another order and direction."""
    image = nibabel.Nifti1Image(voxels.astype(np.int16), affine)
    image = image.as_reoriented(np.column_stack([order, flips]))
    return np.asarray(image.dataobj), image.affine


def nifti(path, voxels, affine=AFFINE):
    path = path.with_suffix(".nii.gz")
    nibabel.save(nibabel.Nifti1Image(voxels.astype(np.float32), affine), path)
    return path


def nrrd(path, voxels, affine=AFFINE):
    *axes, origin = (f"({x},{y},{z})" for x, y, z in (LPS @ affine)[:3].T)
    header = (
        "NRRD0004\ntype: short\ndimension: 3\nspace: left-posterior-superior\n"
        f"sizes: {' '.join(map(str, voxels.shape))}\nspace directions: {' '.join(axes)}\n"
        f"endian: little\nencoding: raw\nspace origin: {origin}\n\n"
    )
    path = path.with_suffix(".nrrd")
    path.write_bytes(header.encode() + voxels.astype("<i2").tobytes("F"))
    return path


def dicom(folder, voxels, affine=AFFINE):
    """File names and instance numbers are shuffled: only positions give the order."""
    folder.mkdir(exist_ok=True)
    place, series = (LPS @ affine)[:3], generate_uid()
    steps = np.linalg.norm(place[:, :3], axis=0)
    for index, number in enumerate(np.random.default_rng(0).permutation(voxels.shape[2])):
        file = Dataset()
        file.file_meta = FileMetaDataset()
        file.file_meta.TransferSyntaxUID = ExplicitVRLittleEndian
        file.SOPClassUID, file.SOPInstanceUID = MRImageStorage, generate_uid()
        file.SeriesInstanceUID, file.Modality, file.InstanceNumber = series, "MR", int(number)
        file.ImageOrientationPatient = (place[:, :2] / steps[:2]).T.ravel().round(6).tolist()
        file.ImagePositionPatient = (place @ [0, 0, index, 1]).round(4).tolist()
        file.PixelSpacing = steps[1::-1].round(6).tolist()
        file.SliceThickness = round(steps[2], 6)
        file.RescaleSlope, file.RescaleIntercept = 1, -1000
        pixels = (voxels[:, :, index].T + 1000).astype(np.uint16)
        file.set_pixel_data(np.ascontiguousarray(pixels), "MONOCHROME2", 16)
        file.save_as(folder / f"IM{number}-{series[-6:]}", enforce_file_format=True)
    return folder


def structures(path, outlines):
    """A radiotherapy structure set of one region, from outlines in voxels."""

    def item(**fields):
        dataset = Dataset()
        dataset.update(fields)
        return dataset

    contours = [
        item(
            ContourGeometricType="CLOSED_PLANAR",
            NumberOfContourPoints=len(points),
            ContourData=nibabel.affines.apply_affine(LPS @ AFFINE, points).ravel().tolist(),
        )
        for points in outlines
    ]
    file = item(
        SOPClassUID=RTStructureSetStorage,
        SOPInstanceUID=generate_uid(),
        Modality="RTSTRUCT",
        StructureSetROISequence=[item(ROINumber=1, ROIName="GTV")],
        ROIContourSequence=[item(ReferencedROINumber=1, ContourSequence=contours)],
    )
    file.file_meta = FileMetaDataset(item(TransferSyntaxUID=ExplicitVRLittleEndian))
    file.save_as(path, enforce_file_format=True)
    return path
