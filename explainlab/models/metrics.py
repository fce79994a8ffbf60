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
Z = float(norm.ppf(0.975))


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


def wilson(count: int, total: int) -> tuple[float, float, float]:
    low, high = binomtest(count, total).proportion_ci(method="wilson")
    return count / total, float(low), float(high)


def _proportion(label: str, count: int, total: int) -> Metric:
    value, low, high = wilson(count, total) if total else (None, None, None)
    return Metric(label=label, value=value, low=low, high=high, method=WILSON)


def _f1(hits: int, errors: int) -> Metric:
    """F1 = 2J / (1 + J) rises with the proportion J = TP / (TP + FP + FN), so J's limits map."""
    value, low, high = (2 * j / (1 + j) for j in wilson(hits, hits + errors))
    return Metric(label="F1", value=value, low=low, high=high, method=f"Transformed {WILSON}")


def _auroc(ill: NDArray[np.float64], well: NDArray[np.float64]) -> Metric:
    area, margin = _delong(*_shares(ill, well))
    low, high = max(area - margin, 0.0), min(area + margin, 1.0)
    return Metric(label="AUROC", value=area, low=low, high=high, method="DeLong")


def auroc_difference(outcome: ArrayLike, probability: ArrayLike, other: ArrayLike) -> Metric:
    """How far the first AUROC exceeds the other, on the same patients."""
    ill = np.asarray(outcome) == 1
    one, two = (_shares(risk[ill], risk[~ill]) for risk in map(np.asarray, (probability, other)))
    gap, margin = _delong(one[0] - two[0], one[1] - two[1])
    low, high = gap - margin, gap + margin
    return Metric(label="AUROC difference", value=gap, low=low, high=high, method="Paired DeLong")


def brier(outcome: ArrayLike, probability: ArrayLike) -> Metric:
    errors = (np.asarray(probability, dtype=float) - np.asarray(outcome)) ** 2
    return mean_error("Brier score", errors)


def mean_error(label: str, errors: NDArray[np.float64]) -> Metric:
    mean, margin = float(errors.mean()), Z * float(errors.std(ddof=1) / np.sqrt(len(errors)))
    low, high = max(mean - margin, 0.0), min(mean + margin, 1.0)
    return Metric(label=label, value=mean, low=low, high=high, method="Normal")


def _shares(ill: NDArray[np.float64], well: NDArray[np.float64]) -> list[NDArray[np.float64]]:
    """For the cases of each class, the share of the other class that each outranks."""
    ranks = rankdata(np.concatenate([ill, well]))
    return [
        (ranks[: len(ill)] - rankdata(ill)) / len(well),
        (ranks[len(ill) :] - rankdata(well)) / len(ill),
    ]


def _delong(ill: NDArray[np.float64], well: NDArray[np.float64]) -> tuple[float, float]:
    """The area that these shares give, and its margin by DeLong's variance."""
    variance = ill.var(ddof=1) / len(ill) + well.var(ddof=1) / len(well)
    return float(ill.mean()), float(Z * np.sqrt(variance))


def risk_bins(risk: NDArray[np.float64]) -> list[NDArray[np.bool_]]:
    """Bins of about equal size, cut at quantiles so that equal risks stay together."""
    edges = np.quantile(risk, np.linspace(0, 1, CALIBRATION_BINS + 1))
    bin_of = np.searchsorted(edges[1:-1], risk)
    return [bin_of == index for index in np.unique(bin_of)]


def _calibration(truth: NDArray[np.int64], risk: NDArray[np.float64]) -> tuple[CalibrationBin, ...]:
    bins = []
    for inside in risk_bins(risk):
        n, predicted = int(inside.sum()), float(risk[inside].mean())
        observed, low, high = wilson(int(truth[inside].sum()), n)
        bins.append(CalibrationBin(n=n, predicted=predicted, observed=observed, low=low, high=high))
    return tuple(bins)
