"""Time SurvSHAP(t) beside the survshap package, on the same Cox model. Runs on Linux.

The peer gets an environment of its own, since scikit-survival is GPL:

    python -m venv peers && peers/bin/pip install survshap
    python -m benchmarks.survival peers/bin/python [TLOS.csv]

The peer fits the model, and explainlab takes its coefficients and baseline. Both explain the same
patient against the same 500, at the same times, on one thread. Beyond GBSG2's 8 features the
columns are shuffled copies. Errors are the largest distance from the exact values, in points.
With the table of hospital stays, every method over time then runs on its 95 features.
"""

import json
import os
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.methods import measured, megabytes

SIZES, SEED, PATIENT = (4, 8, 14), 1, 9
MOST_EXACT = 8
"""With more features, the peer samples its default of 25 orders."""


def theirs(folder):
    from sksurv.linear_model import CoxPHSurvivalAnalysis
    from sksurv.util import Surv
    from survshap import PredictSurvSHAP, SurvivalModelExplainer

    data = np.load(folder / "data.npz")
    table = pd.DataFrame(data["matrix"]).add_prefix("x")
    outcome, rows = Surv.from_arrays(data["event"], data["time"]), data["background"]
    model = CoxPHSurvivalAnalysis().fit(table, outcome)
    explainer = SurvivalModelExplainer(model, table.iloc[rows], outcome[rows])
    method = "kernel" if table.shape[1] <= MOST_EXACT else "sampling"
    found, times = PredictSurvSHAP(calculation_method=method, random_state=SEED), data["times"]
    cost = measured(lambda: found.fit(explainer, table.iloc[[PATIENT]], timestamps=times))
    values = found.result.query("B == 0").set_index("variable_name").loc[table.columns]
    return {
        "cost": cost,
        "values": values.iloc[:, -len(times) :].to_numpy().tolist(),
        "coefficients": model.coef_.tolist(),
        "baseline": model.cum_baseline_hazard_(times).tolist(),
    }


def gbsg2(features):
    """With every feature as a measurement, so that both sides have the same inputs."""
    from explainlab.data.codebook import Column
    from explainlab.data.datasets import load_dataset

    whole, rng = load_dataset("gbsg2"), np.random.default_rng(SEED)
    own = whole.features.to_numpy().T
    columns = [own[i] if i < 8 else rng.permutation(own[i % 8]) for i in range(features)]
    table = pd.DataFrame(np.transpose(columns), whole.features.index).add_prefix("x")
    named = tuple(Column(name=name, label=name, description=name) for name in table)
    update = {"features": named, "groups": {"All": tuple(table)}}
    return replace(whole, features=table, codebook=whole.codebook.model_copy(update=update))


def transplanted(model, matrix, times, peer):
    from explainlab.models.follow_up import Steps

    model = replace(model, core=peer["coefficients"] * model.preparation.spread)
    offset = matrix[0] @ peer["coefficients"] - model.log_hazard(matrix[0])[0]
    return replace(model, cumulative=Steps(times, np.exp(offset) * np.array(peer["baseline"]), 0.0))


def compare(python, features, folder):
    from explainlab.explain.explainer import Explainer
    from explainlab.explain.methods import survshap
    from explainlab.explain.over_time import Timeline
    from explainlab.explain.subjects import Subject
    from explainlab.models.hazard_fitting import cox

    dataset = gbsg2(features)
    model = cox(dataset, np.arange(len(dataset.outcome)), np.arange(features), SEED, penalty=1.0)
    source = Explainer.of_model(dataset, model, "probability", SEED)
    matrix, times = source.table, Timeline.of(source.cohort()).times
    rows, followed = source.background_for(PATIENT), dataset.follow_up
    given = {"time": followed.time, "event": followed.event, "background": rows, "times": times}
    np.savez(folder / "data.npz", matrix=matrix, **given)
    command = [python, "-W", "ignore", "-m", "benchmarks.survival", "--peer", folder]
    peer = json.loads(subprocess.check_output(command, env=os.environ | {"TQDM_DISABLE": "1"}))

    model = transplanted(model, matrix, times, peer)
    source = Explainer.of_model(dataset, model, "probability", SEED)
    subject = Subject(source, "probability", PATIENT, matrix[PATIENT])
    (ms, mb), (peer_ms, peer_mb) = measured(lambda: survshap.compute(subject)), peer["cost"]
    table = survshap.compute(subject)
    kind = "exact" if table.facts["exact"] else "sampled"
    sides = f"{ms:7.1f} ms {mb:3.0f} MB, survshap {peer_ms:7.0f} ms {peer_mb:3.0f} MB"
    print(f"{features:2} features, {kind:8}{sides}: {peer_ms / ms:5.1f} times as fast", flush=True)

    class Exact(survshap.CurveShapley):
        def _pairs(self):
            return 0

    exact = Exact(lambda x: model.survival(x, times), matrix[rows]).curves(matrix[PATIENT])[0]
    ours = -table.to_pandas().contribution.to_numpy().reshape(exact.shape)
    own, other = (100 * np.abs(values - exact).max() for values in (ours, peer["values"]))
    stated = 100 * table.facts["error"]
    print(f"   error {own:.2g} (stated standard error {stated:.2g}), survshap {other:.2g}")


def wide(file, folder):
    import explainlab
    from explainlab.displays.survival.catalogue import DISPLAYS
    from explainlab.study.easel import Easel
    from explainlab.study.settings import Condition

    study = folder / "tlos"
    explainlab.new(study, data=file, outcome="outcome", time="time", unit="days")
    explainlab.build(study)
    print(f"Built the study, with a peak of {megabytes('VmHWM'):.0f} MB")
    for display in DISPLAYS:

        def draw(name=display.name):
            return Easel.open(study).draw(Condition(name=name, display=name), PATIENT).svg

        ms, _ = measured(draw)
        print(f"{display.name:26}{ms:7.0f} ms, process peak {megabytes('VmHWM'):.0f} MB")


def main(python, tlos=None):
    from threadpoolctl import threadpool_limits

    os.environ |= {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    with tempfile.TemporaryDirectory() as folder, threadpool_limits(1):
        for features in SIZES:
            compare(python, features, Path(folder))
        if tlos:
            wide(tlos, Path(folder))


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["--peer", folder]:
            print(json.dumps(theirs(Path(folder))))
        case [python, *tlos]:
            main(python, *tlos)
        case _:
            sys.exit(__doc__)
