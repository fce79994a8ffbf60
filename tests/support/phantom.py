"""A scan whose every side can be told from the others, and a dashboard of any scan."""

from functools import partial

import numpy as np
import pandas as pd

from explainlab.data.codebook import Codebook, Column
from explainlab.data.datasets import Dataset
from explainlab.displays.frame import frame_for
from explainlab.displays.registry import get_display
from explainlab.explain.given import Given
from explainlab.imaging.names import Feature
from explainlab.imaging.volumes import Scan
from explainlab.study.easel import Drawing

SHAPE, SPACING = (60, 40, 16), (1.0, 2.0, 3.0)
CUBE = np.s_[42:54, 30:36, 11:15]
"""12 mm each way, towards the patient's right, front and head."""


def phantom():
    """T1 is white in the cube alone. T2 is noise. The region is the cube, with a foot."""
    bright, mask = np.zeros(SHAPE, np.float32), np.zeros(SHAPE, bool)
    bright[CUBE] = mask[CUBE] = 1
    mask[38:42, 31:33, 12] = True
    noise = np.random.default_rng(1).normal(size=SHAPE).astype(np.float32)
    return Scan({"T1": bright, "T2": noise}, mask, SPACING)


def source(scan, patients=60):
    """Made-up SHAP values, which for the first patient shrink in the features' order."""
    first, last = next(iter(scan.sequences)), list(scan.sequences)[-1]
    features = [
        Feature(last, "original", "glcm", "contrast"),
        Feature(first, "original", "firstorder", "mean"),
        Feature("mask", "original", "shape", "volume"),
        Feature(last, "wavelet_LLH", "firstorder", "entropy"),
        Feature(last, "log_3mm", "firstorder", "variance"),
        Feature(first, "wavelet_HLH", "firstorder", "skewness"),
        Feature(last, "original", "firstorder", "range"),
        Feature(last, "log_1mm", "glcm", "contrast"),
    ]
    column = partial(Column, description="")
    columns = [column(name=f.column, label=f.label, unit=f.unit, decimals=2) for f in features]
    columns.append(column(name="age", label="Age", unit="years"))
    names = [each.name for each in columns]
    outcome = column(name="outcome", label="Outcome", levels={0: "No", 1: "Yes"})
    codebook = Codebook(features=columns, outcome=outcome, groups={"All": names}, missing="-")
    values = np.random.default_rng(2).uniform(-1, 1, (patients, len(names)))
    values[0] = [0.9, -0.8, 0.7, 0.6, -0.5, 0.4, 0.3, -0.2, 0.1]
    shares = values * 0.09
    shares[1:] *= np.linspace(0.1, 1, len(names))
    index = pd.RangeIndex(1, patients + 1, name="case")
    table, truth = pd.DataFrame(values + 5, index, names), pd.Series(index % 2, index)
    dataset = Dataset(table, truth, codebook, "", scans=lambda _: scan)
    return Given(dataset, 0.5 + shares.sum(axis=1), "probability", np.full(patients, 0.5), shares)


def dashboard(scan, **options):
    display = get_display("dashboard")
    parsed = display.parse_options(options)
    case = source(scan).explain(1, display.needs(parsed))
    return Drawing(display, parsed, case, frame_for([case]))
