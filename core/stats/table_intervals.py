"""The interval that goes with each kind of 2×2 metric."""

import numpy as np

from core.stats import intervals
from core.stats.intervals import Limits
from core.stats.metric import Metric, Sample


def youden(sample: Sample, _: Metric) -> Limits:
    counts, confidence = sample.counts, sample.method.confidence
    found = intervals.wilson(counts.tp, counts.positives, confidence)
    alarms = intervals.wilson(counts.fp, counts.negatives, confidence)
    return intervals.difference(counts.tp / counts.positives, found, counts.fp / counts.negatives, alarms)


def balanced_accuracy(sample: Sample, metric: Metric) -> Limits:
    return youden(sample, metric).mapped(lambda j: (1 + j) / 2)


def f1(sample: Sample, _: Metric) -> Limits:
    counts = sample.counts
    overlap = intervals.wilson(counts.tp, counts.total - counts.tn, sample.method.confidence)
    return overlap.mapped(lambda limit: 2 * limit / (1 + limit), "Wilson, transformed")


def _likelihood_ratio(sample: Sample, positives: int, negatives: int) -> Limits:
    counts, method = sample.counts, sample.method
    if method.family == "classic" and all(counts):
        ratio = (positives / counts.positives) / (negatives / counts.negatives)
        variance = (1 - positives / counts.positives) / positives + (1 - negatives / counts.negatives) / negatives
        return intervals.log_method(ratio, variance, method.confidence)
    return intervals.koopman(positives, counts.positives, negatives, counts.negatives, method.confidence)


def lr_positive(sample: Sample, _: Metric) -> Limits:
    return _likelihood_ratio(sample, sample.counts.tp, sample.counts.fp)


def lr_negative(sample: Sample, _: Metric) -> Limits:
    return _likelihood_ratio(sample, sample.counts.fn, sample.counts.tn)


def odds_ratio(sample: Sample, _: Metric) -> Limits:
    added, name = (0.0, "log method") if all(sample.counts) else (0.5, "log method, ½ added to each cell")
    tp, fp, fn, tn = cells = [cell + added for cell in sample.counts]
    return intervals.log_method(tp * tn / (fp * fn), sum(1 / cell for cell in cells), sample.method.confidence, name)


def kappa(sample: Sample, metric: Metric) -> Limits:
    if sample.method.family == "classic":
        matrix = np.array(sample.counts, dtype=float).reshape(2, 2)
        value = float(metric.value(sample.counts))
        if limits := intervals.kappa_wald(matrix, 1 - np.eye(2), value, sample.method.confidence):
            return limits
    return sample.simulated(metric)
