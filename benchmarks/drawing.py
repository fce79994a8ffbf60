"""Time one patient's tornado to SVG beside shap's bar plot to SVG.

shap draws with matplotlib, which explainlab does not need, so it runs in an environment of its own:

    python -m venv shap-env && shap-env/bin/pip install shap matplotlib
    python benchmarks/drawing.py shap-env/bin/python

Both sides draw the same patients' 13 contributions, each once, after one drawing to warm up.
Ours also draws the patient's table and the prediction, and writes the text alternative.
"""

import io
import json
import statistics
import subprocess
import sys
import time

PATIENTS = 30
SEED = 1
VARIANTS = {
    "ungrouped": ("ungrouped", {}),
    "nested": ("nested", {}),
    "nested, collapsible": ("nested", {"collapsible": True}),
}


def median_ms(draw, cases):
    """Wall and CPU time. The latter includes the renderer's thread."""
    draw(cases[0])
    times = []
    for case in cases[1:]:
        wall, cpu = time.perf_counter(), time.process_time()
        assert "</svg>" in draw(case)
        times.append((time.perf_counter() - wall, time.process_time() - cpu))
    return [1000 * statistics.median(column) for column in zip(*times, strict=True)]


def peer():
    """Runs in shap's environment: reads the cases, and prints its times as JSON."""
    import matplotlib

    matplotlib.use("svg")
    # Its faster way: text stays text, as in ours.
    matplotlib.rcParams["svg.fonttype"] = "none"
    import matplotlib.pyplot as plt
    import numpy as np
    import shap

    def draw(case):
        values = shap.Explanation(np.array(list(case.values())), feature_names=list(case))
        shap.plots.bar(values, max_display=len(case), show=False)
        plt.savefig(file := io.StringIO(), format="svg")
        plt.close()
        return file.getvalue()

    print(json.dumps(median_ms(draw, json.load(sys.stdin))))


def main(python):
    from explainlab.data.datasets import load_dataset
    from explainlab.displays.frame import frame_for
    from explainlab.displays.stimulus import render
    from explainlab.explain.shapley import explain_cases
    from explainlab.models.settings import ModelSettings
    from explainlab.models.training import train

    dataset = load_dataset()
    cases = explain_cases(dataset, train(dataset, ModelSettings(), seed=SEED))[: PATIENTS + 1]
    frame = frame_for(cases)
    numbers = [{each.feature: each.contribution for each in c.contributions} for c in cases]
    command = [python, __file__, "--peer"]
    printed = subprocess.check_output(command, input=json.dumps(numbers), text=True)
    their_wall, their_cpu = json.loads(printed)
    print(f"{'shap.plots.bar':22}{their_wall:7.1f} ms wall {their_cpu:7.1f} ms CPU")
    for title, (name, options) in VARIANTS.items():
        wall, cpu = median_ms(lambda c, n=name, o=options: render(n, c, frame, o).svg, cases)
        ratios = f"{their_wall / wall:.1f}x and {their_cpu / cpu:.1f}x as fast"
        print(f"{title:22}{wall:7.1f} ms wall {cpu:7.1f} ms CPU   {ratios}")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    peer() if sys.argv[1] == "--peer" else main(sys.argv[1])
