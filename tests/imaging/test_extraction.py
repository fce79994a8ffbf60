import json
from pathlib import Path

import nibabel
import numpy as np
import pandas as pd
import pytest
import pywt
from hypothesis import given
from hypothesis import strategies as st

from explainlab.imaging import names
from explainlab.imaging.extraction import extract
from explainlab.imaging.filters import filtered, grey_levels
from explainlab.imaging.measures import MEASURES
from explainlab.imaging.preparing import read_scan
from explainlab.imaging.settings import ImagingSettings
from explainlab.imaging.volumes import Scan, bounds
from tests.imaging.files import phantom

IMAGE, MASK = phantom()
SCAN = Scan({"T1": IMAGE.astype(np.float32)}, MASK, (1.0, 1.5, 3.0))
RAW = ImagingSettings(spacing="native", normalise="none", filters=["original"])
# The IBSI's tags, in the order of MEASURES.
TAGS = {
    "firstorder": (
        "{}",
        "stat_mean stat_var stat_skew stat_kurt stat_median stat_min stat_p10 stat_p90 stat_max "
        "stat_iqr stat_range stat_mad stat_rmad stat_energy stat_rms ih_entropy ih_uniformity",
    ),
    "shape": (
        "morph_{}",
        "volume area_mesh av sphericity diam pca_maj_axis pca_min_axis pca_least_axis "
        "pca_elongation pca_flatness",
    ),
    "glcm": (
        "cm_{}_3D_comb",
        "joint_max joint_avg joint_var joint_entr diff_avg diff_var diff_entr sum_entr energy "
        "contrast inv_diff inv_diff_mom inv_var corr auto_corr clust_tend clust_shade clust_prom "
        "info_corr1 info_corr2",
    ),
    "glrlm": (
        "rlm_{}_3D_comb",
        "sre lre lgre hgre srlge srhge lrlge lrhge glnu glnu_norm rlnu rlnu_norm r_perc gl_var "
        "rl_var rl_entr",
    ),
    "glszm": (
        "szm_{}_3D",
        "sze lze lgze hgze szlge szhge lzlge lzhge glnu glnu_norm zsnu zsnu_norm z_perc gl_var "
        "zs_var zs_entr",
    ),
    "gldm": (
        "ngl_{}_3D",
        "lde hde lgce hgce ldlge ldhge hdlge hdhge glnu dcnu dcnu_norm gl_var dc_var dc_entr",
    ),
}


def test_every_feature_matches_the_ibsi_phantom(outside):
    folder = outside / "ibsi"
    reference = pd.read_csv(folder / "ibsi_1_dig_phantom.csv", sep=";", index_col="tag")
    settings = RAW.model_copy(update={"bins": 6})
    scan = read_scan({"T1": folder / "phantom.nii.gz"}, folder / "mask.nii.gz", settings)
    values = extract(scan, settings)
    assert scan.mask.sum() == nibabel.load(folder / "mask.nii.gz").get_fdata().sum()
    for feature in names.features(["T1"], settings):
        pattern, tags = TAGS[feature.family]
        tag = dict(zip(MEASURES[feature.family], tags.split(), strict=True))[feature.name]
        expected = reference.loc[pattern.format(tag), "reference value"]
        assert float(f"{values[feature.column]:.3g}") == expected, feature.column


@pytest.mark.parametrize("brain", ["brain1", "brain2"])
def test_first_order_features_of_real_volumes_match_pyradiomics(mri, brain):
    baseline = pd.read_csv(mri / "baseline_firstorder.csv", index_col=0)[brain]
    scan = read_scan({"T1": mri / f"{brain}_image.nrrd"}, mri / f"{brain}_label.nrrd", RAW)
    values = extract(scan, RAW)
    values["T1_original_firstorder_kurtosis"] += 3
    same = "mean variance skewness kurtosis median minimum maximum range mean_absolute_deviation"
    for name in same.split():
        expected = float(baseline[f"original_firstorder_{name.title().replace('_', '')}"])
        assert values[f"T1_original_firstorder_{name}"] == pytest.approx(expected, rel=1e-9)


def test_textures_match_pyradiomics():
    stored = json.loads((Path(__file__).parent / "reference/regions.json").read_text())
    levels = np.array([list(map(int, row)) for row in stored["levels"]]).reshape(7, 6, 5)
    values = extract(Scan({"T": levels.astype(np.float32)}, levels > 0, (1, 1, 1), bins=6), RAW)
    assert len(stored["features"]) == 66
    for name, expected in stored["features"].items():
        assert values[f"T_original_{name}"] == pytest.approx(expected, rel=1e-6), name


def test_every_feature_has_a_value_and_a_name_of_its_own():
    values = extract(SCAN, ImagingSettings())
    features = [names.parse(column) for column in values]
    assert len({feature.label for feature in features}) == 10 + 12 * 83
    assert np.isfinite(list(values.values())).all()
    assert values["T1_original_firstorder_mean"] == pytest.approx(IMAGE[MASK].mean())
    assert names.parse("T1_log_1p5mm_glcm_contrast").label == "T1 GLCM contrast (LoG 1.5 mm)"
    assert names.parse("age") is None


@pytest.mark.parametrize("sequence", ["T1", "T1 + Gd", "T2_original", "é_log_1mm_glcm", "3"])
def test_a_column_is_parsed_whatever_its_sequence_is_called(sequence):
    for feature in names.features([sequence], ImagingSettings(sigmas=[0.5]))[::97]:
        assert names.parse(feature.column) == feature


def test_two_flat_halves_give_the_textures_that_counting_gives():
    image = np.zeros((4, 2, 1), np.float32)
    image[2:] = 9
    values = extract(Scan({"T": image}, np.ones(image.shape, bool), (1, 1, 1), bins=2), RAW)
    # 4 of the 16 pairs of neighbours cross the middle; each half is one zone of 4.
    assert values["T_original_glcm_contrast"] == pytest.approx(4 / 16)
    assert values["T_original_glszm_large_zone_emphasis"] == 16
    assert values["T_original_gldm_large_dependence_emphasis"] == 16
    assert values["T_original_firstorder_entropy"] == 1
    # 4 runs along each axis in the plane, 6 along each diagonal, 8 in each of 9 other directions.
    assert values["T_original_glrlm_run_percentage"] == pytest.approx((8 + 12 + 72) / (13 * 8))


def test_a_flat_region_has_undefined_features_but_no_error():
    scan = Scan({"T": np.ones(MASK.shape, np.float32)}, MASK, (1, 1, 1))
    values = extract(scan, ImagingSettings())
    assert values["T_original_glcm_contrast"] == 0
    assert np.isnan(values["T_original_glcm_information_correlation_1"])


def test_the_shape_of_an_ellipsoid_is_in_millimetres():
    spacing = (0.5, 1.0, 1.25)
    mask = (np.linalg.norm((np.indices((41,) * 3).T - 20) * spacing / (8, 12, 20), axis=-1) <= 1).T
    values = extract(Scan({}, mask, spacing), RAW)
    expected = {
        "volume": 4 / 3 * np.pi * 8 * 12 * 20,
        "major_axis": 4 * 20 / np.sqrt(5),
        "elongation": 12 / 20,
        "flatness": 8 / 20,
        "maximum_diameter": 41.25,
    }
    for name, value in expected.items():
        assert values[f"mask_original_shape_{name}"] == pytest.approx(value, rel=0.02)


@pytest.mark.parametrize("filter", names.WAVELETS)
def test_wavelets_match_pywavelets_away_from_the_edge(filter):
    band = filter[-3:].replace("L", "a").replace("H", "d")
    expected = pywt.swtn(IMAGE.astype(float), "coif1", level=1)[0][band]
    inner = (slice(3, -3),) * 3
    np.testing.assert_allclose(filtered(SCAN, "T1", filter)[inner], expected[inner], atol=1e-8)


def test_the_laplacian_is_that_of_calculus_on_unequal_voxels():
    squares = (((np.indices((61, 41, 31)).T - (30, 20, 15)) * (1, 1.5, 2)) ** 2).sum(axis=-1).T
    scan = Scan({"T": np.exp(-squares / 32).astype(np.float32) + 5}, squares < 99, (1, 1.5, 2))
    # A Gaussian of variance 16, blurred by one of variance 9.
    expected = 9 * (16 / 25) ** 1.5 * np.exp(-squares / 50) * (squares / 25 - 3) / 25
    np.testing.assert_allclose(filtered(scan, "T", "log_3mm"), expected, atol=1e-3)


@pytest.mark.parametrize("filter", ["original", "wavelet_HLH", "log_1mm", "log_5mm"])
def test_filtering_a_box_gives_that_part_of_the_whole(filter):
    box = bounds(MASK)
    whole = filtered(SCAN, "T1", filter)
    np.testing.assert_array_equal(filtered(SCAN, "T1", filter, box), whole[box])


@given(st.integers(2, 256))
def test_grey_levels_are_the_bins_of_a_histogram(bins):
    image = np.random.default_rng(bins).normal(size=MASK.shape)
    counts = np.bincount(grey_levels(image, MASK, bins).ravel())
    assert counts.tolist() == [(~MASK).sum(), *np.histogram(image[MASK], bins)[0]]
