"""Write models.json from scikit-survival and R's survival package, without explainlab.

Run it with a Python that has scikit-survival, and Rscript on the path.
"""

import json
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import sksurv
from sksurv import metrics
from sksurv.linear_model import CoxPHSurvivalAnalysis
from sksurv.util import Surv

HERE = Path(__file__).parent
CASES = HERE.parents[2] / "explainlab/data/gbsg2/cases.csv"
TIMES = [365.0, 730.0, 1095.0, 1825.0]
# Months tie many events, which tells Efron's method from Breslow's.
R = """
library(survival)
d <- read.csv(commandArgs(TRUE)[1]); d$month <- ceiling(d$time / 30)
fit <- coxph(Surv(month, event) ~ horTh + age + menostat + tsize + factor(tgrade) + pnodes +
             progrec + estrec, d, ties = "efron")
out <- function(name, x) cat(name, format(as.vector(x), digits = 12), "\\n")
out("tied_cox", summary(survfit(fit, d[1:5, ]), times = c(12, 24, 36, 60))$surv)
c <- concordance(Surv(month, event) ~ pnodes, d, reverse = TRUE)
out("tied_concordance", c(c$concordance, sqrt(c$var)))
k <- summary(survfit(Surv(month, event) ~ 1, d, conf.type = "log-log"), times = c(12, 24, 36, 60))
out("kaplan_meier", k$surv); out("low", k$lower); out("high", k$upper); out("hazard", k$cumhaz)
"""


def main():
    cases = pd.read_csv(CASES)
    numbers = cases.drop(columns=["time", "event", "tgrade"])
    scaled = (numbers - numbers.mean()) / numbers.std(ddof=0)
    inputs = pd.concat([scaled, pd.get_dummies(cases.tgrade, prefix="grade")], axis=1)
    # scikit-survival weighs an event that shares its time with a censoring as if it came after.
    untied = cases.time + (np.arange(len(cases)) + 1) / 1000
    outcome = Surv.from_arrays(cases.event == 1, untied)
    cox = CoxPHSurvivalAnalysis(alpha=8.0, ties="efron").fit(inputs, outcome)

    def curves(times):
        return np.array([curve(times) for curve in cox.predict_survival_function(inputs)])

    grid = np.linspace(100, 1825, 30)
    found = {
        "scikit_survival": sksurv.__version__,
        "cox": curves(TIMES)[:5].tolist(),
        "concordance": metrics.concordance_index_censored(
            cases.event == 1, untied, cox.predict(inputs)
        )[0],
        "brier": metrics.brier_score(outcome, outcome, curves(TIMES), TIMES)[1].tolist(),
        "integrated_brier": metrics.integrated_brier_score(outcome, outcome, curves(grid), grid),
    }
    said = subprocess.run(["Rscript", "-e", R, CASES], capture_output=True, text=True, check=True)
    for name, *values in map(str.split, said.stdout.splitlines()):
        found[name] = [float(value) for value in values]
    (HERE / "models.json").write_text(json.dumps(found, indent=1) + "\n")


if __name__ == "__main__":
    main()
