"""Every feature of one scan."""

from itertools import groupby

import numpy as np

from explainlab.imaging import names, radiomics
from explainlab.imaging.filters import filtered, grey_levels
from explainlab.imaging.settings import ImagingSettings
from explainlab.imaging.volumes import Scan, bounds


def extract(scan: Scan, settings: ImagingSettings) -> dict[str, float]:
    """By column name. A feature that the region leaves undefined is NaN."""
    box = bounds(scan.mask)
    mask = scan.mask[box]
    wanted = names.features(list(scan.sequences), settings)
    values: dict[str, float] = {}
    for (sequence, filter), features in groupby(wanted, lambda f: (f.sequence, f.filter)):
        if sequence == names.MASK:
            measured = radiomics.shape(mask, scan.spacing)
        else:
            image = filtered(scan, sequence, filter, box)
            with np.errstate(invalid="ignore"):
                levels = grey_levels(image, mask, scan.bins)
                measured = radiomics.measure(image, levels, scan.bins, settings.families)
        values |= {feature.column: measured[feature.family, feature.name] for feature in features}
    return values
