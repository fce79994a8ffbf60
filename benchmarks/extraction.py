"""From files to a patient's radiomic features, beside pyradiomics 3.0.1.

pyradiomics needs an old Python, so it runs in an environment of its own:

    python benchmarks/extraction.py /path/to/its/bin/python FOLDER

FOLDER holds pyradiomics' example volumes (brain1_image.nrrd, brain1_label.nrrd and so on).
Both read the files, normalise, resample linearly to 1 mm and measure six families on 32 grey
levels, in the original, 8 wavelet and 3 Laplacian-of-Gaussian images. pyradiomics has about a
tenth more features. Times are CPU time, the best of 3, once everything is compiled.
"""

import logging
import subprocess
import sys
import time
from functools import partial
from pathlib import Path


def ours(image, mask):
    from explainlab.imaging.extraction import extract
    from explainlab.imaging.preparing import DEFAULTS, read_scan

    extract(read_scan({"T1": image}, mask), DEFAULTS)


def theirs(image, mask):
    from radiomics.featureextractor import RadiomicsFeatureExtractor

    logging.disable(logging.WARNING)
    extractor = RadiomicsFeatureExtractor(
        normalize=True, resampledPixelSpacing=[1, 1, 1], interpolator="sitkLinear", binCount=32
    )
    extractor.enableImageTypes(Wavelet={}, LoG={"sigma": [1, 3, 5]})
    extractor.enableFeatureClassByName("ngtdm", False)
    extractor.execute(str(image), str(mask))


def best(work):
    times = []
    for _ in range(3):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


if __name__ == "__main__":
    if sys.argv[1] == "--peer":
        print(best(partial(theirs, *sys.argv[2:])))
    else:
        for brain in ("brain1", "brain2"):
            files = [Path(sys.argv[2]) / f"{brain}_{part}.nrrd" for part in ("image", "label")]
            peer = float(subprocess.check_output([sys.argv[1], __file__, "--peer", *files]))
            own = best(partial(ours, *files))
            print(f"{brain}: {own:.2f} s; pyradiomics {peer:.2f} s; {peer / own:.1f} times as fast")
