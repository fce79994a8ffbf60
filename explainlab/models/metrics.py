"""How well risks match outcomes, with 95% intervals."""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.stats import binomtest, norm, rankdata
from sklearn.metrics import confusion_matrix, roc_curve

from explainlab.models.figures import CalibrationBin, Confusion, Metric, Performance, Roc
from explainlab.models.interface import THRESHOLD

CALIBRATION_BINS = 5
ROC_POINTS = 500
WILSON = "Wilson score"


def evaluate(outcome: ArrayLike, probability: ArrayLike) -> Performance:
    """Every figure for one set of predictions, which must hold each outcome twice."""
    truth, risk = np.asarray(outcome), np.asarray(probability, dtype=float)
    tn, fp, fn, tp = map(int, confusion_matrix(truth, risk >= THRESHOLD, labels=[0, 1]).ravel())
    false_positive_rate, true_positive_rate, _ = roc_curve(truth, risk)
    kept = np.unique(np.linspace(0, len(true_positive_rate) - 1, ROC_POINTS).round().astype(int))
    return Performance(
        n=len(truth),
        metrics={
            "accuracy": _proportion("Accuracy", tp + tn, len(truth)),
            "sensitivity": _proportion("Sensitivity", tp, tp + fn),
            "specificity": _proportion("Specificity", tn, tn + fp),
            "ppv": _proportion("Positive predictive value", tp, tp + fp),
            "npv": _proportion("Negative predictive value", tn, tn + fn),
            "f1": _f1(tp, fp + fn),
            "auroc": _auroc(risk[truth == 1], risk[truth == 0]),
        },
        confusion=Confusion(tp=tp, fp=fp, fn=fn, tn=tn),
        roc=Roc(fpr=false_positive_rate[kept].tolist(), tpr=true_positive_rate[kept].tolist()),
        calibration=_calibration(truth, risk),
    )


def _wilson(count: int, total: int) -> tuple[float, float, float]:
    low, high = binomtest(count, total).proportion_ci(method="wilson")
    return count / total, float(low), float(high)


def _proportion(label: str, count: int, total: int) -> Metric:
    value, low, high = _wilson(count, total) if total else (None, None, None)
    return Metric(label=label, value=value, low=low, high=high, method=WILSON)


def _f1(hits: int, errors: int) -> Metric:
    """F1 = 2J / (1 + J) rises with the proportion J = TP / (TP + FP + FN), so J's limits map."""
    value, low, high = (2 * j / (1 + j) for j in _wilson(hits, hits + errors))
    return Metric(label="F1", value=value, low=low, high=high, method=f"Transformed {WILSON}")


def _auroc(ill: NDArray[np.float64], well: NDArray[np.float64]) -> Metric:
    """DeLong's variance, from each case's share of the other class that it outranks."""
    ranks = rankdata(np.concatenate([ill, well]))
    ill_shares = (ranks[: len(ill)] - rankdata(ill)) / len(well)
    well_shares = (ranks[len(ill) :] - rankdata(well)) / len(ill)
    variance = ill_shares.var(ddof=1) / len(ill) + well_shares.var(ddof=1) / len(well)
    area, margin = float(ill_shares.mean()), float(norm.ppf(0.975) * np.sqrt(variance))
    low, high = max(area - margin, 0.0), min(area + margin, 1.0)
    return Metric(label="AUROC", value=area, low=low, high=high, method="DeLong")


def _calibration(truth: NDArray[np.int64], risk: NDArray[np.float64]) -> tuple[CalibrationBin, ...]:
    """Bins of about equal size, cut at quantiles so that equal risks stay together."""
    edges = np.quantile(risk, np.linspace(0, 1, CALIBRATION_BINS + 1))
    bin_of = np.searchsorted(edges[1:-1], risk)
    bins = []
    for index in np.unique(bin_of):
        inside = bin_of == index
        n, predicted = int(inside.sum()), float(risk[inside].mean())
        observed, low, high = _wilson(int(truth[inside].sum()), n)
        bins.append(CalibrationBin(n=n, predicted=predicted, observed=observed, low=low, high=high))
    return tuple(bins)
