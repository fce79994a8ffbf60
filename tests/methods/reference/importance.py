"""Write importance.json. Run it in an environment that has dalex."""

import json
from pathlib import Path

import dalex
import numpy as np
import pandas as pd

HERE = Path(__file__).parent
# Rounder weights would make ties, which rounding errors then break either way.
WEIGHTS = {"age": 0.0113, "sex": 1.2, "cp": 0.8, "thalach": -0.03017, "oldpeak": 0.6071, "chol": 0}
BIAS = -0.4

cases = pd.read_csv(HERE.parents[2] / "explainlab/data/heart/cases.csv")


class Logistic:
    def predict(self, table):
        return 1 / (1 + np.exp(-BIAS - table.to_numpy(dtype=float) @ list(WEIGHTS.values())))


explainer = dalex.Explainer(
    Logistic(), cases[list(WEIGHTS)], cases["num"], model_type="classification", verbose=False
)
result = explainer.model_parts("1-auc", N=None, B=500, random_state=0).result
losses = dict(zip(result["variable"], result["dropout_loss"], strict=True))
stored = {"dalex": dalex.__version__, "weights": WEIGHTS, "bias": BIAS, "losses": losses}
(HERE / "importance.json").write_text(json.dumps(stored, indent=1) + "\n")
