"""Shapley values of a neural network's pipeline, beside shap's permutation explainer."""

import time
import warnings

import numpy as np
import pandas as pd
import shap
from sklearn.impute import SimpleImputer
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from explainlab.data.datasets import load_dataset
from explainlab.explain.shapley import attributor
from explainlab.models.foreign import Foreign
from explainlab.models.model_files import saved

CASES, CHECKED = 20, 3


def main() -> None:
    dataset = load_dataset()
    pipeline = make_pipeline(SimpleImputer(), StandardScaler(), MLPClassifier(random_state=0))
    with warnings.catch_warnings(action="ignore"):
        pipeline.fit(dataset.features, dataset.outcome)
    table = dataset.features.to_numpy()
    background, cases = table[:100], table[200 : 200 + CASES]

    def risk(rows: np.ndarray) -> np.ndarray:
        return pipeline.predict_proba(pd.DataFrame(rows, columns=dataset.features.columns))[:, 1]

    masker = shap.maskers.Independent(background, len(background))
    exact = shap.ExactExplainer(risk, masker)(cases[:CHECKED], silent=True).values
    theirs = shap.PermutationExplainer(risk, masker, seed=0)
    ours = attributor(Foreign(saved(pipeline)[1], dataset), background, "probability")
    for name, explain in {
        "explainlab": lambda rows: ours(rows).contributions,
        "shap": lambda rows: theirs(rows, silent=True).values,
    }.items():
        explain(cases[:1])
        start = time.process_time()
        values = explain(cases)
        each = 1000 * (time.process_time() - start) / CASES
        error = 100 * np.abs(values[:CHECKED] - exact).max()
        print(f"{name}: {each:.1f} ms of CPU a patient, at most {error:.2f} points from exact")


if __name__ == "__main__":
    main()
