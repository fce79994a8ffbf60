"""Write survshap.json, with survshap 0.4.2 and scikit-survival in an environment of their own.

python make_survshap.py GBSG2.csv
"""

import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from sksurv.linear_model import CoxPHSurvivalAnalysis
from sksurv.util import Surv
from survshap import PredictSurvSHAP, SurvivalModelExplainer

TIMES, PATIENTS, BACKGROUND = [365.0, 730.0, 1095.0, 1825.0], [0, 9, 300], 60

table = pd.read_csv(sys.argv[1])
outcome = Surv.from_arrays(table.pop("cens") == 1, table.pop("time"))
features = table.assign(
    horTh=table.horTh == "yes", menostat=table.menostat == "Post", tgrade=table.tgrade.str.len()
).astype(float)
model = CoxPHSurvivalAnalysis().fit(features, outcome)
explainer = SurvivalModelExplainer(model, features[:BACKGROUND], outcome[:BACKGROUND])
values = []
for patient in PATIENTS:
    found = PredictSurvSHAP()
    found.fit(explainer, features.iloc[[patient]], timestamps=np.array(TIMES))
    rows = found.result.set_index("variable_name").loc[features.columns]
    values.append(rows.iloc[:, -len(TIMES) :].to_numpy().tolist())
reference = {
    "times": TIMES,
    "coefficients": model.coef_.tolist(),
    "baseline": model.cum_baseline_hazard_(np.array(TIMES)).tolist(),
    "background": features[:BACKGROUND].to_numpy().tolist(),
    "patients": features.iloc[PATIENTS].to_numpy().tolist(),
    "values": values,
}
Path(__file__).with_name("survshap.json").write_text(json.dumps(reference) + "\n")
