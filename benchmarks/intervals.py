"""How often a pair's 95% interval holds the truth, in 1,000 studies: python -m benchmarks.intervals

One condition is 10% faster and 5 points more accurate than the other.
"""

import math

from benchmarks.studies import SHAPES, rate, studies
from explainlab.analysis.stats.pairs import pair_contrasts

RUNS = 1000
TRUTH = {"log_rt": math.log(0.9), "correct": 0.05}

print(f"{'Design':<28}{'Outcome':<9}{'Covered, %':<13}{'Truth':>8}{'Mean estimate':>15}")
for shape in SHAPES:
    for outcome, truth in TRUTH.items():
        pairs = [
            pair_contrasts(trials, outcome, ["c0", "c1"])[0]
            for trials in studies(shape, RUNS, faster=10, more_accurate=5)
        ]
        covered = rate([pair.ci_low <= truth <= pair.ci_high for pair in pairs])
        mean = sum(pair.estimate for pair in pairs) / RUNS
        print(f"{shape!s:<28}{outcome:<9}{covered:<13}{truth:8.4f}{mean:15.4f}", flush=True)
