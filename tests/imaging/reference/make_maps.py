"""Store pyradiomics' voxel maps of a small ragged region, under explainlab's names.

Run it with a Python that has pyradiomics 3.0.1. The image holds whole numbers from 1, so that
bins of width 1 leave them as they are. "no_weighting" merges the directions, as explainlab does.
"""

from pathlib import Path

import numpy as np
import SimpleITK as sitk
from radiomics import getFeatureClasses


def patches(small, large, patch, area, size, grey):
    """The features that runs, zones and dependences share, from each family's words."""
    names = {
        "grey_non_uniformity": "GrayLevelNonUniformity",
        "grey_variance": "GrayLevelVariance",
        f"{patch}_non_uniformity": f"{size}NonUniformity",
        f"{patch}_non_uniformity_normalised": f"{size}NonUniformityNormalized",
        f"{patch}_variance": f"{patch.title()}Variance",
        f"{patch}_entropy": f"{patch.title()}Entropy",
    }
    if patch != "dependence":
        names["grey_non_uniformity_normalised"] = "GrayLevelNonUniformityNormalized"
        names[f"{patch}_percentage"] = f"{patch.title()}Percentage"
    for level in ("low", "high"):
        theirs = f"{level.title()}GrayLevel"
        names[f"{level}_grey_emphasis"] = f"{theirs}{grey}Emphasis"
        for end in (small, large):
            names[f"{end}_{patch}_emphasis"] = f"{end.title()}{area}Emphasis"
            names[f"{end}_{patch}_{level}_grey_emphasis"] = f"{end.title()}{area}{theirs}Emphasis"
    return names


# Left out: what rests on percentiles, which pyradiomics interpolates; and kurtosis, from which it
# does not take 3.
NAMES = {
    "firstorder": {
        "mean": "Mean",
        "variance": "Variance",
        "skewness": "Skewness",
        "median": "Median",
        "minimum": "Minimum",
        "maximum": "Maximum",
        "range": "Range",
        "mean_absolute_deviation": "MeanAbsoluteDeviation",
        "energy": "Energy",
        "root_mean_square": "RootMeanSquared",
        "entropy": "Entropy",
        "uniformity": "Uniformity",
    },
    "glcm": {
        "joint_maximum": "MaximumProbability",
        "joint_average": "JointAverage",
        "joint_variance": "SumSquares",
        "joint_entropy": "JointEntropy",
        "difference_average": "DifferenceAverage",
        "difference_variance": "DifferenceVariance",
        "difference_entropy": "DifferenceEntropy",
        "sum_entropy": "SumEntropy",
        "joint_energy": "JointEnergy",
        "contrast": "Contrast",
        "inverse_difference": "Id",
        "inverse_difference_moment": "Idm",
        "inverse_variance": "InverseVariance",
        "correlation": "Correlation",
        "autocorrelation": "Autocorrelation",
        "cluster_tendency": "ClusterTendency",
        "cluster_shade": "ClusterShade",
        "cluster_prominence": "ClusterProminence",
        "information_correlation_1": "Imc1",
        "information_correlation_2": "Imc2",
    },
    "glrlm": patches("short", "long", "run", "Run", "RunLength", "Run"),
    "glszm": patches("small", "large", "zone", "Area", "SizeZone", "Zone"),
    "gldm": patches("small", "large", "dependence", "Dependence", "Dependence", ""),
}


def main():
    random = np.random.default_rng(0)
    image = random.integers(1, 7, (6, 5, 4))
    mask = random.random(image.shape) < 0.8
    volumes = sitk.GetImageFromArray(image), sitk.GetImageFromArray(mask.astype(np.uint8))
    keys, maps = [], []
    for radius in (1, 2):
        for family, names in NAMES.items():
            found = getFeatureClasses()[family](
                *volumes,
                voxelBased=True,
                kernelRadius=radius,
                binWidth=1,
                weightingNorm="no_weighting",
            )
            for name in names.values():
                found.enableFeatureByName(name)
            results = found.execute()
            for ours, theirs in names.items():
                keys.append(f"{radius} {family} {ours}")
                maps.append(sitk.GetArrayFromImage(results[theirs])[mask])
    target = Path(__file__).with_name("maps.npz")
    np.savez_compressed(target, image=image, mask=mask, keys=keys, maps=np.float32(maps))


if __name__ == "__main__":
    main()
