import tracemalloc
from itertools import combinations, product
from pathlib import Path

import numpy as np
import pytest

from explainlab.errors import UserError
from explainlab.imaging.filters import filtered, grey_levels
from explainlab.imaging.maps import windows
from explainlab.imaging.maps.mapping import feature_map
from explainlab.imaging.measures import MEASURES
from explainlab.imaging.names import Feature
from explainlab.imaging.preparing import read_scan
from explainlab.imaging.radiomics import measure
from explainlab.imaging.settings import ImagingSettings
from explainlab.imaging.volumes import Scan

FAMILIES = [family for family in MEASURES if family != "shape"]
MAPPED = [(family, name) for family in FAMILIES for name in MEASURES[family]]


def scan_of(image, mask=None, bins=32):
    mask = np.ones(image.shape, bool) if mask is None else mask
    return Scan({"T1": image.astype(np.float32)}, mask, (1.0, 1.5, 2.0), bins)


def ragged(shape=(7, 6, 5), bins=32, seed=1):
    random = np.random.default_rng(seed)
    return scan_of(random.normal(100, 20, shape), random.random(shape) < 0.8, bins)


def mapped(scan, family, name, radius=1, filter="original"):
    return feature_map(scan, Feature("T1", filter, family, name), radius)


def window(voxel, radius):
    return tuple(slice(max(place - radius, 0), place + radius + 1) for place in voxel)


def spans_every_direction(mask):
    pairs = combinations(np.argwhere(mask), 2)
    steps = {tuple(np.sign(b - a)) for a, b in pairs if len(set(abs(b - a)) - {0}) == 1}
    return len(steps) == 13


@pytest.mark.parametrize("radius", [1, 2])
def test_maps_equal_those_of_pyradiomics(radius):
    with np.load(Path(__file__).parent / "reference" / "maps.npz") as stored:
        scan = scan_of(stored["image"], stored["mask"], bins=6)
        expected = dict(zip(stored["keys"], stored["maps"], strict=True))
    # pyradiomics counts no runs in a direction where no line holds two voxels of the window.
    full = [spans_every_direction(scan.mask[window(v, radius)]) for v in np.argwhere(scan.mask)]
    checked = [pair for pair in MAPPED if f"{radius} {' '.join(pair)}" in expected]
    assert len(checked) == 78 and sum(full) > len(full) / 2
    for family, name in checked:
        voxels = full if family == "glrlm" else slice(None)
        found = mapped(scan, family, name, radius)[scan.mask]
        theirs = expected[f"{radius} {family} {name}"]
        np.testing.assert_allclose(found[voxels], theirs[voxels], 1e-5, 1e-6, err_msg=name)


@pytest.mark.parametrize(
    ("filter", "radius", "bins", "shape"),
    [
        ("original", 1, 32, (7, 6, 5)),
        ("wavelet_HLH", 1, 3, (7, 6, 5)),
        ("log_1p5mm", 2, 256, (7, 6, 5)),
        ("original", 3, 2, (8, 7, 7)),
        ("original", 1, 4, (7, 6, 1)),
    ],
)
def test_a_voxel_holds_what_the_extractor_measures_in_its_window(filter, radius, bins, shape):
    scan = ragged(shape, bins)
    image = filtered(scan, "T1", filter)
    levels = grey_levels(image, scan.mask, bins)
    maps = {pair: mapped(scan, *pair, radius, filter) for pair in MAPPED}
    for voxel in np.argwhere(scan.mask)[::7]:
        box = window(voxel, radius)
        expected = measure(image[box], levels[box], bins, FAMILIES)
        if expected["glcm", "joint_variance"] == 0:  # Undefined there, but no hole in a map.
            expected["glcm", "information_correlation_1"] = 0
        found = {pair: values[tuple(voxel)] for pair, values in maps.items()}
        assert found == pytest.approx(expected, rel=1e-4, abs=1e-5, nan_ok=True)


def test_a_map_covers_the_whole_grid_and_lies_where_the_texture_is():
    image, mask = np.zeros((12, 9, 7)), np.zeros((12, 9, 7), bool)
    mask[3:11, 1:7, 2:7] = True
    image[8, 3, 4], image[~mask] = 1, 1000
    found = mapped(scan_of(image, mask, bins=4), "glcm", "contrast")
    assert found.dtype == np.float32
    np.testing.assert_array_equal(np.isnan(found), ~mask)
    assert set(map(tuple, np.argwhere(found > 0))) == set(product((7, 8, 9), (2, 3, 4), (3, 4, 5)))
    # 26 of the window's 158 pairs hold the bright voxel, which is 3 levels up.
    assert found[8, 3, 4] == pytest.approx(26 * 3**2 / 158)


def test_a_flat_region_has_no_spread_and_no_gaps():
    scan = scan_of(np.full((4, 4, 4), 0.1))
    for family, name in MAPPED:
        found = mapped(scan, family, name)
        assert np.isfinite(found).all(), name
        if name in ("variance", "skewness", "kurtosis", "entropy", "contrast", "grey_variance"):
            assert not found.any(), name


def test_a_lone_voxel_has_every_feature_but_those_of_pairs():
    mask = np.zeros((3, 3, 3), bool)
    mask[0, 1, 2] = True
    for family, name in MAPPED:
        value = mapped(scan_of(np.ones(mask.shape), mask), family, name)[0, 1, 2]
        assert np.isnan(value) == (family == "glcm"), name


def test_maps_turn_with_the_patient_and_do_not_depend_on_batches(monkeypatch):
    def turned(volume):
        return volume.transpose(2, 0, 1)[::-1]

    scan = ragged((5, 4, 3), bins=4, seed=2)
    other = scan_of(turned(scan.sequences["T1"]), turned(scan.mask), bins=4)
    expected = {pair: turned(mapped(scan, *pair)) for pair in MAPPED}
    monkeypatch.setattr(windows, "BATCH_VOXELS", 27 * 11)
    for pair in MAPPED:
        np.testing.assert_allclose(mapped(other, *pair), expected[pair], 1e-5, 1e-6)


def test_memory_does_not_hold_every_window_at_once():
    scan = ragged((40, 40, 40))
    tracemalloc.start()
    try:
        mapped(scan, "glrlm", "run_entropy")
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    # Sorting the runs of all 51,000 windows together would take 72 MB.
    assert peak < 20e6


@pytest.mark.parametrize(
    ("feature", "radius", "message"),
    [
        (Feature("mask", "original", "shape", "volume"), 1, "Region volume .* has no map"),
        (Feature("T2", "original", "glcm", "contrast"), 1, "no sequence 'T2'.*T1"),
        (Feature("T1", "original", "glszm", "contrast"), 1, "no feature 'contrast'"),
        (Feature("T1", "original", "glcm", "contrast"), 0, "1 to 5 voxels, not 0"),
        (Feature("T1", "original", "glcm", "contrast"), 6, "1 to 5 voxels, not 6"),
    ],
)
def test_what_cannot_be_mapped_is_refused(feature, radius, message):
    with pytest.raises(UserError, match=message):
        feature_map(ragged(), feature, radius)


def test_an_empty_mask_is_refused():
    with pytest.raises(UserError, match="mask is empty"):
        mapped(scan_of(np.ones((3, 3, 3)), np.zeros((3, 3, 3), bool)), "glcm", "contrast")


def test_a_real_tumour_maps_without_holes_and_its_mean_is_not_the_regions_feature(mri):
    files = {"T1": mri / "brain2_image.nrrd"}, mri / "brain2_label.nrrd"
    scan = read_scan(*files, ImagingSettings(spacing="native"))
    for pair in MAPPED:
        np.testing.assert_array_equal(np.isfinite(mapped(scan, *pair)), scan.mask, err_msg=pair[1])
    whole = scan.sequences["T1"][scan.mask].var()
    assert np.nanmean(mapped(scan, "firstorder", "variance")) < 0.9 * whole
