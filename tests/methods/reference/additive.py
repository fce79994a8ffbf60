"""Write additive.json. Run it in an environment of its own, with dalex and lime installed."""

import json
from importlib.metadata import version
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd

HERE = Path(__file__).parent
NAMES = ["age", "sex", "cp", "chol", "thalach", "exang", "oldpeak"]
CATEGORICAL = [1, 2, 5]
ROWS = [0, 4, 57]


def table():
    return pd.read_csv(HERE.parents[2] / "explainlab/data/heart/cases.csv")[NAMES].astype(float)


def risk(matrix):
    """A made-up model, in which sex and angina act together."""
    age, sex, cp, chol, rate, angina, depression = np.asarray(matrix, dtype=float).T
    total = (age - 54) / 20 + 0.9 * (cp == 4) + (chol - 245) / 150 - (rate - 150) / 35
    total += 0.4 * depression - 1 + 6 * (sex - 0.68) * (angina - 0.33)
    return 1 / (1 + np.exp(-total))


def steps(explainer, case, **settings):
    result = explainer.predict_parts(case, **settings).result
    return dict(zip(result["variable_name"][:-1], result["contribution"][:-1], strict=True))


def main():
    import dalex
    from lime.lime_tabular import LimeTabularExplainer

    data, cases = table(), []
    explainer = dalex.Explainer(SimpleNamespace(), data, predict_function=lambda _, x: risk(x))
    local = LimeTabularExplainer(
        data.to_numpy(), mode="regression", categorical_features=CATEGORICAL, random_state=0
    )
    for row in ROWS:
        case = data.iloc[[row]]
        fitted = local.explain_instance(case.to_numpy()[0], risk, num_samples=200_000)
        pairs = {"type": "break_down_interactions"}
        cases.append(
            {
                "row": row,
                "break_down": steps(explainer, case, type="break_down"),
                "interactions": steps(explainer, case, **pairs),
                "preference_5": steps(explainer, case, **pairs, interaction_preference=5),
                "lime": [weight for _, weight in sorted(fitted.local_exp[1])],
                "intercept": fitted.intercept[1],
                "r2": fitted.score,
            }
        )
    found = {"versions": {name: version(name) for name in ("dalex", "lime")}, "cases": cases}
    (HERE / "additive.json").write_text(json.dumps(found, indent=1) + "\n")


if __name__ == "__main__":
    main()
