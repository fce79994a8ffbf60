import nibabel
import numpy as np
import pydicom
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage
from scipy.spatial.transform import Rotation

from explainlab.errors import UserError
from explainlab.imaging.geometry import Grid, Volume
from explainlab.imaging.preparing import read_scan
from explainlab.imaging.reading import read_volume
from explainlab.imaging.segmenting import Seed, grow
from explainlab.imaging.settings import ImagingSettings
from tests.imaging.files import (
    AFFINE,
    CENTRE,
    SHAPE,
    dicom,
    nifti,
    nrrd,
    phantom,
    structures,
    turned,
)

IMAGE, MASK = phantom()
RAW = ImagingSettings(spacing="native", normalise="none")


def motion(degrees=(0, 0, 0), shift=(0, 0, 0)):
    matrix = np.eye(4)
    matrix[:3, :3] = Rotation.from_euler("xyz", degrees, degrees=True).as_matrix()
    matrix[:3, 3] = shift
    return matrix


def dice(one, other):
    return 2 * (one & other).sum() / (one.sum() + other.sum())


@pytest.fixture
def image(tmp_path):
    return {"T1": nifti(tmp_path / "t1", IMAGE)}


@pytest.fixture
def mask(tmp_path):
    return nifti(tmp_path / "mask", MASK)


@pytest.mark.parametrize("write", [nifti, nrrd, dicom])
@pytest.mark.parametrize("tilt", [(0, 0, 0), (12, -7, 20)])
@pytest.mark.parametrize(
    ("order", "flips"), [((0, 1, 2), (-1, -1, 1)), ((2, 0, 1), (1, -1, -1)), ((1, 0, 2), (1, 1, 1))]
)
def test_any_format_and_axis_order_gives_the_same_upright_scan(tmp_path, write, tilt, order, flips):
    affine = motion(tilt) @ AFFINE
    stored = write(tmp_path / "t1", *turned(IMAGE, order, flips, affine))
    scan = read_scan({"T1": stored}, nifti(tmp_path / "mask", MASK, affine), RAW)
    np.testing.assert_array_equal(scan.sequences["T1"], IMAGE)
    np.testing.assert_array_equal(scan.mask, MASK)
    assert scan.spacing == pytest.approx((1, 1.5, 3), abs=1e-5)


@given(st.floats(0.7, 4), st.sampled_from([0, 25]))
def test_resampling_keeps_a_ramp_in_its_place(step, degrees):
    def ramp(grid):
        return (nibabel.affines.apply_affine(grid.affine, np.indices(grid.shape).T) @ [1, 2, -3]).T

    source = Grid(SHAPE, motion((degrees, 0, degrees)) @ AFFINE)
    target = Grid(SHAPE, AFFINE).respaced(step)
    got = Volume(ramp(source).astype(np.float32), source.affine).on(target, beyond=999)
    places = nibabel.affines.apply_affine(target.onto(source), np.indices(target.shape).T)
    inside = ((places >= 0) & (places <= np.array(SHAPE) - 1)).all(axis=-1).T
    outside = ((places < -0.7) | (places > np.array(SHAPE) - 0.3)).any(axis=-1).T
    np.testing.assert_allclose(got[inside], ramp(target)[inside], atol=0.01)
    assert (got[outside] == 999).all()


def test_resampling_keeps_the_volume_of_the_region(image, mask):
    scan = read_scan(image, mask)
    assert (scan.mask.shape, scan.spacing) == ((24, 42, 36), (1, 1, 1))
    assert scan.mask.sum() == pytest.approx(MASK.sum() * 4.5, rel=0.06)


def test_normalising_removes_gain_and_offset_but_spares_ct(tmp_path, image, mask):
    louder = nifti(tmp_path / "louder", 3.0 * IMAGE + 50)
    images = image | {"Contrast": louder, "CT venous": louder}
    scan = read_scan(images, mask, ImagingSettings(spacing="native"))
    np.testing.assert_allclose(scan.sequences["Contrast"], scan.sequences["T1"], atol=1e-5)
    body = scan.sequences["T1"][IMAGE.mean() < IMAGE]
    assert (body.mean(), body.std()) == pytest.approx((0, 1), abs=1e-5)
    np.testing.assert_array_equal(scan.sequences["CT venous"], 3.0 * IMAGE + 50)


def test_a_cropped_mask_on_the_second_sequence_sets_the_grid(tmp_path, image):
    coarse = nifti(tmp_path / "t2", IMAGE[::2], AFFINE @ np.diag([2, 1, 1, 1]))
    cropped = nrrd(tmp_path / "crop", MASK[8:, 9:, 3:], AFFINE @ motion(shift=(8, 9, 3)))
    scan = read_scan({"T2": coarse} | image, cropped, RAW)
    np.testing.assert_array_equal(scan.mask, MASK)
    np.testing.assert_array_equal(scan.sequences["T2"][::2], IMAGE[::2])


def test_rigid_alignment_undoes_a_movement_between_contrasts(tmp_path, mask):
    field = ndimage.gaussian_filter(np.random.default_rng(1).normal(size=SHAPE), (3, 2, 1))
    body = np.pad(np.ones((18, 22, 8)), ((3, 3), (3, 3), (2, 2)))
    first, second = (body * (400 + sign * 60 * field / field.std()) for sign in (1, -1))
    images = {
        "T1": nifti(tmp_path / "t1", first),
        "T2": nifti(tmp_path / "t2", second, motion((2, -2, 4), (2, -1.5, 1)) @ AFFINE),
    }

    def error(align):
        scan = read_scan(images, mask, RAW.model_copy(update={"align": align}))
        return np.abs(scan.sequences["T2"] - second)[MASK].mean()

    assert error("rigid") < 0.1 * error("header")


@pytest.mark.parametrize(
    ("voxels", "affine", "message"),
    [
        (MASK * 0, AFFINE, "is empty"),
        (MASK, motion(shift=(0.4, 0, 0)) @ AFFINE, "geometry .* matches no image"),
        (MASK, motion(shift=(0, 0, 3)) @ AFFINE, "geometry .* matches no image"),
        (MASK, np.eye(4), "1 × 1 × 1 mm.*T1 has 24 × 28 × 12 voxels of 1 × 1.5 × 3 mm"),
        (MASK * 0.5, AFFINE, "probabilities"),
        (IMAGE, AFFINE, "is an image"),
        (MASK * (1 + (IMAGE > 500)), AFFINE, r"labels = \[1, 2\]"),
        (IMAGE.max() == IMAGE, AFFINE, "region has only"),
    ],
)
def test_a_faulty_mask_is_refused(tmp_path, image, voxels, affine, message):
    with pytest.raises(UserError, match=message):
        read_scan(image, nifti(tmp_path / "faulty", voxels, affine))


def test_a_dicom_structure_set_is_a_mask(tmp_path):
    expected = np.zeros(SHAPE, bool)
    expected[12:19, 14:20, 6:9] = True
    corners = [(11.5, 13.5), (18.5, 13.5), (18.5, 19.5), (11.5, 19.5)]
    path = structures(tmp_path / "rs.dcm", [[(x, y, z) for x, y in corners] for z in (6, 7, 8)])
    series = dicom(tmp_path / "t1", *turned(IMAGE, (0, 1, 2), (-1, -1, 1)))
    np.testing.assert_array_equal(read_scan({"T1": series}, path, RAW).mask, expected)


def test_labels_choose_the_region(tmp_path, image):
    path = nifti(tmp_path / "labels", np.where(MASK, 1 + (IMAGE > 500), 4))
    scan = read_scan(image, path, RAW.model_copy(update={"labels": [1, 2]}))
    np.testing.assert_array_equal(scan.mask, MASK)
    with pytest.raises(UserError, match="holds only 1, 2, 4"):
        read_scan(image, path, ImagingSettings(labels=[3]))


@pytest.mark.parametrize(
    ("voxels", "affine", "message"),
    [
        (IMAGE[:, :, :7], AFFINE, "geometry of T2 leaves out"),
        (IMAGE, motion(shift=(90, 0, 0)) @ AFFINE, "leaves out 100%"),
        (IMAGE * 0, AFFINE, "T2 .* is blank"),
        (np.where(IMAGE > 510, np.nan, IMAGE), AFFINE, "NaN"),
        (np.stack([IMAGE] * 3, axis=-1), AFFINE, "holds 3 volumes"),
        (IMAGE[:, :, 0], AFFINE, "single slice"),
        (IMAGE, None, "left and right are unknown"),
    ],
)
def test_a_faulty_image_is_refused(tmp_path, image, mask, voxels, affine, message):
    with pytest.raises(UserError, match=message):
        read_scan(image | {"T2": nifti(tmp_path / "t2", voxels, affine)}, mask)


def test_nan_outside_the_region_is_background(tmp_path, mask):
    holed = IMAGE.astype(float)
    holed[:2] = np.nan
    scan = read_scan({"T1": nifti(tmp_path / "holed", holed)}, mask, RAW)
    assert (scan.sequences["T1"][:2] == IMAGE[2:].min()).all()


@pytest.mark.parametrize("write", [nifti, nrrd])
@pytest.mark.parametrize("kept", [0, 40, 3000])
def test_a_cut_off_file_is_refused(tmp_path, write, kept):
    path = write(tmp_path / "t1", IMAGE)
    path.write_bytes(path.read_bytes()[:kept])
    with pytest.raises(UserError, match="cannot be read"):
        read_volume(path)


def test_a_gantry_tilt_is_refused(tmp_path):
    sheared = AFFINE.copy()
    sheared[1, 2] = 1
    with pytest.raises(UserError, match="tilted slices"):
        read_volume(dicom(tmp_path / "series", IMAGE, sheared))


@pytest.mark.parametrize("tag", ["ImageOrientationPatient", "ImagePositionPatient", "PixelSpacing"])
def test_a_series_stripped_of_its_geometry_is_refused(tmp_path, tag):
    for path in dicom(tmp_path, IMAGE).iterdir():
        file = pydicom.dcmread(path)
        delattr(file, tag)
        file.save_as(path)
    with pytest.raises(UserError, match=f"has no {tag}"):
        read_volume(tmp_path)


def test_an_nrrd_file_that_names_no_space_is_refused(tmp_path):
    path = nrrd(tmp_path / "t1", IMAGE)
    named = b"space: left-posterior-superior"
    path.write_bytes(path.read_bytes().replace(named, b"space dimension: 3"))
    with pytest.raises(UserError, match="left and right are unknown"):
        read_volume(path)


@pytest.mark.parametrize(("unit", "in_a_mm"), [("meter", 0.001), ("micron", 1000), ("mm", 1)])
def test_a_nifti_file_is_read_in_its_own_unit(tmp_path, unit, in_a_mm):
    image = nibabel.Nifti1Image(IMAGE, np.diag([*3 * [in_a_mm], 1]) @ AFFINE)
    image.header.set_xyzt_units(unit, "sec")
    nibabel.save(image, path := tmp_path / "t1.nii")
    np.testing.assert_allclose(read_volume(path).affine, AFFINE, atol=1e-4)


def test_a_faulty_dicom_folder_is_refused(tmp_path):
    folder = dicom(tmp_path / "series", IMAGE)
    middle = np.random.default_rng(0).permutation(12)[5]
    next(folder.glob(f"IM{middle}-*")).unlink()
    with pytest.raises(UserError, match="slices missing"):
        read_volume(folder)
    with pytest.raises(UserError, match="single slice"):
        read_volume(next(folder.iterdir()))
    with pytest.raises(UserError, match=r"holds 2 .*series"):
        read_volume(dicom(folder, IMAGE))
    with pytest.raises(UserError, match="holds one DICOM series"):
        read_volume(tmp_path)


@pytest.mark.parametrize("text", ["15 17 7", "(15, 17, 7)", "RAS 5 0.5 28", "lps: -5; −0.5; 28"])
def test_a_seed_and_a_threshold_give_the_connected_region(tmp_path, text):
    voxels = IMAGE.copy()
    voxels[2:5, 2:5, 1:3] = 500
    voxels[13, 17, 7] = 0
    settings = RAW.model_copy(update={"threshold": [350, 900]})
    scan = read_scan({"T1": nifti(tmp_path / "t1", voxels)}, Seed.parse(text), settings)
    np.testing.assert_array_equal(scan.mask, MASK)


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("seed", range(3))
def test_a_seed_alone_finds_a_bright_or_dark_lesion(sign, seed):
    volume = Volume(sign * phantom(seed)[0].astype(np.float32), AFFINE)
    grown = grow(volume, Seed(CENTRE), RAW)
    assert grown[MASK].all()
    assert ndimage.binary_dilation(MASK)[grown].all()


@pytest.mark.parametrize(
    ("place", "threshold", "message"),
    [
        ((15, 17, 12), None, "outside the image"),
        ((5, 5, 3), None, "finds no edge"),
        (CENTRE, [0, 900], "finds no edge"),
        (CENTRE, [0, 100], "outside the threshold"),
    ],
)
def test_a_seed_that_gives_no_region_is_refused(image, place, threshold, message):
    with pytest.raises(UserError, match=message):
        read_scan(image, Seed(place), ImagingSettings(threshold=threshold))


def test_a_seed_in_a_lesion_lost_in_noise_is_refused():
    noisy = 200 + 30 * MASK + np.random.default_rng(0).normal(0, 20, SHAPE)
    with pytest.raises(UserError, match="hardly differs"):
        grow(Volume(noisy.astype(np.float32), AFFINE), Seed(CENTRE), RAW)


def test_a_seed_in_a_real_faint_lesion_is_refused(mri):
    with pytest.raises(UserError, match="hardly differs"):
        grow(read_volume(mri / "brain2_image.nrrd"), Seed((218, 161, 8)), RAW)


def test_a_seed_finds_a_real_enhancing_lesion(mri):
    grown = grow(read_volume(mri / "brain1_image.nrrd"), Seed((180, 107, 16)), RAW)
    assert dice(grown, read_volume(mri / "brain1_label.nrrd").voxels > 0) > 0.7
