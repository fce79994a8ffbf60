"""Voxel feature maps, beside pyradiomics 3.0.1.

pyradiomics needs an old Python, so it runs in an environment of its own:

    python benchmarks/maps.py /path/to/its/bin/python [FOLDER]

FOLDER holds pyradiomics' example volumes (brain1_image.nrrd, brain1_label.nrrd and so on).
Both get the same voxels in memory, 32 grey levels and a 3 x 3 x 3 window, and merge the
directions. Times are CPU time for one map: the best of 5, or of 2 for pyradiomics.
"""

import json
import logging
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np

FEATURES = {
    ("firstorder", "mean"): "Mean",
    ("firstorder", "median"): "Median",
    ("firstorder", "skewness"): "Skewness",
    ("firstorder", "entropy"): "Entropy",
    ("glcm", "contrast"): "Contrast",
    ("glcm", "joint_maximum"): "MaximumProbability",
    ("glrlm", "long_run_high_grey_emphasis"): "LongRunHighGrayLevelEmphasis",
    ("glrlm", "run_entropy"): "RunEntropy",
    ("glszm", "zone_entropy"): "ZoneEntropy",
    ("gldm", "dependence_entropy"): "DependenceEntropy",
}


def best(work, repeats):
    times = []
    for _ in range(repeats):
        start = time.process_time()
        result = work()
        times.append(time.process_time() - start)
    return 1000 * min(times), result


def peer(path):
    """Runs in pyradiomics' environment, and prints its times and maps as JSON."""
    import SimpleITK as sitk
    from radiomics import setVerbosity
    from radiomics.featureextractor import RadiomicsFeatureExtractor

    setVerbosity(logging.ERROR)
    stored = np.load(path)
    image, mask = (sitk.GetImageFromArray(stored[name]) for name in ("image", "mask"))
    results = []
    for (family, _), name in FEATURES.items():
        extractor = RadiomicsFeatureExtractor(
            binCount=32, weightingNorm="no_weighting", initValue=np.nan, additionalInfo=False
        )
        extractor.disableAllFeatures()
        extractor.enableFeaturesByName(**{family: [name]})
        taken, maps = best(partial(extractor.execute, image, mask, voxelBased=True), 2)
        values = sitk.GetArrayFromImage(maps[f"original_{family}_{name}"])
        results.append([taken, values[~np.isnan(values)].tolist()])
    print(json.dumps(results))


def scans(folder):
    from scipy.ndimage import gaussian_filter

    from explainlab.imaging.preparing import read_scan
    from explainlab.imaging.settings import ImagingSettings
    from explainlab.imaging.volumes import Scan

    noise = np.random.default_rng(0).normal(size=(64, 64, 64))
    image = gaussian_filter(noise, 1).astype(np.float32)
    distance = np.linalg.norm(np.indices(image.shape) - 31.5, axis=0)
    for radius in (5, 10):
        yield "synthetic ball", Scan({"T1": image}, distance < radius, (1, 1, 1))
    for name in ("brain1", "brain2") if folder else ():
        files = {"T1": Path(folder, f"{name}_image.nrrd")}, Path(folder, f"{name}_label.nrrd")
        yield name, read_scan(*files, settings=ImagingSettings(spacing="native"))


def main(python, folder=None):
    from explainlab.imaging.maps.mapping import feature_map
    from explainlab.imaging.names import Feature

    for title, scan in scans(folder):
        with tempfile.NamedTemporaryFile(suffix=".npz") as file:
            np.savez(file.name, image=scan.sequences["T1"], mask=scan.mask.astype(np.uint8))
            printed = subprocess.check_output([python, __file__, "--peer", file.name])
        print(f"{title}, {scan.mask.sum():,} voxels")
        for (family, name), (theirs, values) in zip(FEATURES, json.loads(printed), strict=True):
            feature = Feature("T1", "original", family, name)
            ours, found = best(partial(feature_map, scan, feature), 5)
            found = found[~np.isnan(found)]
            same = np.isclose(found, values, rtol=1e-4, atol=1e-5).mean()
            print(
                f"  {family + ' ' + name:34} {ours:6.1f} ms, pyradiomics {theirs:6.0f} ms: "
                f"{theirs / ours:4.0f} times, equal at {same:.1%} of voxels"
            )


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    peer(sys.argv[2]) if sys.argv[1] == "--peer" else main(*sys.argv[1:])
