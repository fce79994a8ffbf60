"""Writes profiles.json. Run it in an environment of its own, with dalex 1.8."""

import json
from pathlib import Path
from types import SimpleNamespace

import numpy as np


def risk(matrix):
    a, b, c = np.asarray(matrix, dtype=float).T
    return 1 / (1 + np.exp(-(1.5 * a - b**2 + a * c)))


def straight(matrix):
    return np.asarray(matrix, dtype=float) @ [0.1, -0.05, 0.02] + 0.5


def main():
    import dalex
    import pandas as pd

    matrix = np.random.default_rng(3).normal(size=(40, 3)).round(2)
    frame = pd.DataFrame(matrix, columns=list("abc"))
    grids = {name: np.linspace(frame[name].min(), frame[name].max(), 7) for name in frame}

    def explainer(predict):
        return dalex.Explainer(
            SimpleNamespace(), frame, predict_function=lambda _, rows: predict(rows), verbose=False
        )

    def outputs(found):
        return [rows["_yhat_"].tolist() for _, rows in found.result.groupby("_vname_")]

    shared = {"variable_splits": grids, "verbose": False}
    stored = {
        "dalex": dalex.__version__,
        "matrix": matrix.tolist(),
        "grids": [grid.tolist() for grid in grids.values()],
        "ceteris_paribus": outputs(explainer(risk).predict_profile(frame.iloc[[0]], **shared)),
        "pdp": outputs(explainer(risk).model_profile("partial", N=None, **shared)),
        "ale": outputs(explainer(straight).model_profile("accumulated", N=None, **shared)),
    }
    Path(__file__).with_suffix(".json").write_text(json.dumps(stored) + "\n")


if __name__ == "__main__":
    main()
