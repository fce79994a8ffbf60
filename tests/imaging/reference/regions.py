"""Writes regions.json: pyradiomics 3.0.1's textures of one random region.

Run it with a Python that has pyradiomics.
"""

import ast
import json
from pathlib import Path

import numpy as np
import SimpleITK
from radiomics import getFeatureClasses

HERE = Path(__file__).resolve().parent
# Read as text, since that Python is too old to import it.
SOURCE = (HERE.parents[2] / "explainlab/imaging/measures.py").read_text()
MEASURES = ast.literal_eval(SOURCE.partition(" = ")[2])
THEIRS = {
    "joint_maximum": "MaximumProbability",
    "joint_variance": "SumSquares",
    "inverse_difference": "Id",
    "inverse_difference_moment": "Idm",
    "information_correlation_1": "Imc1",
    "information_correlation_2": "Imc2",
}
WORDS = {"Grey": "GrayLevel", "Normalised": "Normalized", "RunNon": "RunLengthNon"}
WORDS.update(ZoneNon="SizeZoneNon", SmallZone="SmallArea", LargeZone="LargeArea")


def their_name(family, name):
    theirs = THEIRS.get(name, name.title().replace("_", ""))
    for ours, word in WORDS.items():
        theirs = theirs.replace(ours, word)
    if name in ("low_grey_emphasis", "high_grey_emphasis"):
        return theirs.replace("Level", "Level" + {"glrlm": "Run", "glszm": "Zone"}.get(family, ""))
    return theirs


levels = np.random.RandomState(0).randint(0, 7, (7, 6, 5))
image, mask = (SimpleITK.GetImageFromArray(a.astype(np.int16)) for a in (levels, levels > 0))
features = {}
for family in ("glcm", "glrlm", "glszm", "gldm"):
    # Without weights, it merges the directions.
    found = getFeatureClasses()[family](image, mask, binWidth=1, weightingNorm="no_weighting")
    values = found.execute()
    for name in MEASURES[family]:
        features[family + "_" + name] = float(values[their_name(family, name)])
rows = ["".join(map(str, row)) for row in levels.reshape(7, -1)]
(HERE / "regions.json").write_text(json.dumps({"levels": rows, "features": features}, indent=1))
