"""Time and peak memory of a build on a user's table: python -m benchmarks.large_table

100,000 rows of 50 features must build in under 2 minutes and 2 GB. Runs on Linux and macOS.
Other sizes can be named, as in: python -m benchmarks.large_table 500x683
"""

import os
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

COMMAND = Path(sys.executable).with_name("explainlab")
SIZES = ("100000x50", "500x683", "300x4000")


def table(rows, features):
    """A tenth of the features are text categories, and 2% of the measurements are missing."""
    rng = np.random.default_rng(1)
    values = rng.normal(size=(rows, features))
    risk = values[:, :8] @ np.linspace(1.2, 0.3, 8) + values[:, 1] * values[:, 2]
    frame = pd.DataFrame(values.round(3)).mask(rng.random(values.shape) < 0.02)
    for column in range(0, features, 10):
        frame[column] = np.array(list("DAFCEB"))[np.digitize(values[:, column], range(-2, 3))]
    frame = frame.add_prefix("finding_").copy()
    return frame.assign(ill=(risk + rng.logistic(size=rows) > 0).astype(int))


def measure(label, *arguments):
    start = time.perf_counter()
    quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
    process = os.posix_spawn(COMMAND, [COMMAND, *arguments], os.environ, file_actions=quiet)
    _, status, usage = os.wait4(process, 0)
    if status:
        sys.exit(f"{label} failed.")
    seconds, cpu = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
    peak_gb = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9
    print(f"{label:<24}{seconds:6.1f} s ({cpu:.1f} s of CPU), {peak_gb:.2f} GB", flush=True)


for size in sys.argv[1:] or SIZES:
    with tempfile.TemporaryDirectory() as folder:
        file, study, out = (Path(folder, name) for name in ("table.csv", "study", "case.svg"))
        table(*map(int, size.split("x"))).to_csv(file, index=False)
        measure(f"{size} new", "new", study, "--data", file, "--outcome", "ill")
        measure(f"{size} build", "build", study)
        measure(f"{size} explain", "explain", study, "--case", "77", "--out", out)
