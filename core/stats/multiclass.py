"""More than two classes. Matrices have the actual class in rows, and may be stacked along a leading axis."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from core.stats import intervals
from core.stats.catalogue import METRICS
from core.stats.counts import Counts
from core.stats.intervals import Estimate
from core.stats.metric import Method, Sample

MOST_CLASSES = 50
AVERAGES = ("macro", "weighted", "micro")
AVERAGED = ("sensitivity", "precision", "f1")


def against_the_rest(matrix: Any) -> Counts:
    """Each cell is an array with one entry per class."""
    tp = matrix.diagonal(axis1=-2, axis2=-1)
    fn, fp = matrix.sum(axis=-1) - tp, matrix.sum(axis=-2) - tp
    return Counts(tp, fp, fn, (tp + fn).sum(axis=-1, keepdims=True) - tp - fn - fp)


def class_counts(matrix: Any, index: int) -> Counts:
    return Counts(*(int(cell[index]) for cell in against_the_rest(matrix)))


def _average(key: str, kind: str, defined: Any, classes: Counts) -> Any:
    """Classes whose metric is undefined are left out, not counted as zero."""
    if kind == "micro":
        return METRICS[key].value(Counts(*(cell.sum(axis=-1) for cell in classes)))
    weights = defined * (classes.positives if kind == "weighted" else np.ones(classes.tp.shape))
    return (np.nan_to_num(METRICS[key].value(classes)) * weights).sum(axis=-1) / weights.sum(axis=-1)


def _mcc(classes: Counts) -> Any:
    actual, predicted = classes.positives, classes.flagged
    covariance = (classes.tp * classes.tn - classes.fp * classes.fn).sum(axis=-1)
    return covariance / np.sqrt((actual * classes.negatives).sum(axis=-1) * (predicted * classes.cleared).sum(axis=-1))


def _kappa(disagreement: Any, matrix: Any) -> Any:
    expected = np.einsum("...i,ij,...j", matrix.sum(axis=-1), disagreement, matrix.sum(axis=-2), optimize=True)
    return 1 - np.einsum("...ij,ij", matrix, disagreement) * matrix.sum(axis=(-2, -1)) / expected


def estimates(counts: Any, method: Method, ordered: bool) -> dict[str, Estimate]:
    """Weighted kappas are given only when the classes stand in a meaningful order."""
    matrix = np.asarray(counts, dtype=float)
    draws = intervals.dirichlet_draws(matrix, 4000 if len(matrix) <= 12 else 1000)
    classes, drawn_classes = against_the_rest(matrix), against_the_rest(draws)

    def simulated(formula: Callable[[Any], Any], observed: Any, drawn: Any, lowest: float = 0) -> Estimate:
        with np.errstate(divide="ignore", invalid="ignore"):
            value = float(formula(observed))
            if np.isnan(value):
                return Estimate.undefined("only one class occurs, or only one is predicted")
            return Estimate.of(value, intervals.quantiles(formula(drawn), method.confidence), (lowest, 1))

    def kappa(disagreement: Any) -> Estimate:
        estimate = simulated(partial(_kappa, disagreement), matrix, draws, -1)
        if method.family == "classic" and estimate.value is not None:
            limits = intervals.kappa_wald(matrix, disagreement, estimate.value, method.confidence)
            return Estimate.of(estimate.value, limits, (-1, 1)) if limits else estimate
        return estimate

    right, wrong = int(matrix.trace()), int(matrix.sum() - matrix.trace())
    distance = abs(np.subtract.outer(*[np.arange(len(matrix), dtype=float)] * 2))
    averages = {
        f"{kind}_{key}": simulated(
            partial(_average, key, kind, ~np.isnan(METRICS[key].value(classes))), classes, drawn_classes
        )
        for kind in AVERAGES
        for key in AVERAGED
    }
    return {
        "accuracy": Sample(Counts(right, wrong, 0, 0), method).estimate(METRICS["accuracy"]),
        "balanced_accuracy": averages["macro_sensitivity"],
        "kappa": kappa(np.sign(distance)),
        **({"kappa_linear": kappa(distance), "kappa_quadratic": kappa(distance**2)} if ordered else {}),
        "mcc": simulated(_mcc, classes, drawn_classes, -1),
        **averages,
    }
