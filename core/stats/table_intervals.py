"""The interval that goes with each kind of 2×2 metric. A metric that names none takes `drawn`."""

import math

import numpy as np
from msgspec.structs import replace

from core.stats import intervals
from core.stats.intervals import Limits
from core.stats.metric import FromTable, Interval, drawn
from core.stats.sample import Rigour, Sample
from core.stats.techniques import Technique


def proportion(sample: Sample, formula: FromTable) -> Limits:
    assert formula.fraction is not None
    return sample.proportion(*formula.fraction(sample.counts))


def combined(sample: Sample, formula: FromTable) -> Limits:
    return sample.guarded().combined(lambda table: formula.value(table, sample.method))


def two_rates(sample: Sample, formula: FromTable) -> Limits:
    """epiR combines Wilson's limits too, so the classic interval is the same."""
    return sample.recommended().combined(lambda table: formula.value(table, sample.method))


def f1(sample: Sample, _: FromTable) -> Limits:
    overlap = sample.recommended().proportion(sample.counts.tp, sample.counts.total - sample.counts.tn)
    return overlap.mapped(lambda limit: 2 * limit / (1 + limit), Technique.WILSON_MAPPED)


def f_beta(sample: Sample, formula: FromTable) -> Limits:
    """At β = 1 it is F1, and one figure has one interval."""
    return (f1 if sample.method.beta == 1 else drawn)(sample, formula)


def _likelihood_ratio(sample: Sample, positives: float, negatives: float) -> Limits:
    counts, method = sample.counts, sample.method
    if method.family == "classic" and all(counts):
        ratio = (positives / counts.positives) / (negatives / counts.negatives)
        variance = (1 - positives / counts.positives) / positives + (1 - negatives / counts.negatives) / negatives
        return intervals.log_method(ratio, variance, method.confidence)
    return intervals.koopman(positives, counts.positives, negatives, counts.negatives, method.confidence)


def lr_positive(sample: Sample, _: FromTable) -> Limits:
    return _likelihood_ratio(sample, sample.counts.tp, sample.counts.fp)


def lr_negative(sample: Sample, _: FromTable) -> Limits:
    return _likelihood_ratio(sample, sample.counts.fn, sample.counts.tn)


def _at_other_odds(sample: Sample, formula: FromTable, of_positive: bool) -> Limits:
    """The observed share's limits, with their odds moved as the prevalence moves. Wider than Koopman's, and safer."""
    counts, table = sample.counts, sample.table
    shift = (table.positives * counts.negatives / (table.negatives * counts.positives)) ** (1 if of_positive else -1)
    return proportion(sample, formula).mapped(lambda share: share * shift / (share * shift + 1 - share))


def by_bayes(likelihood_ratio: Interval, of_positive: bool) -> Interval:
    """The chance of one class after a result, from the limits of that result's likelihood ratio."""

    def interval(sample: Sample, formula: FromTable) -> Limits:
        if sample.rigour is not Rigour.PUBLISHED:
            return _at_other_odds(sample, formula, of_positive)
        ratios, before = likelihood_ratio(replace(sample, prevalence=None), formula), sample.prevalence or 0

        def chance(ratio: float) -> float:
            positive = 1.0 if ratio == math.inf else before * ratio / (before * ratio + 1 - before)
            return positive if of_positive else 1 - positive

        is_log = ratios.technique is Technique.LOG
        return ratios.mapped(chance, Technique.BAYES_LOG if is_log else Technique.BAYES_KOOPMAN)

    return interval


def odds_ratio(sample: Sample, _: FromTable) -> Limits:
    added, technique = (0.0, Technique.LOG) if all(sample.counts) else (0.5, Technique.LOG_PADDED)
    tp, fp, fn, tn = cells = [cell + added for cell in sample.counts]
    variance = sum(1 / cell for cell in cells)
    return intervals.log_method(tp * tn / (fp * fn), variance, sample.method.confidence, technique)


def kappa(sample: Sample, formula: FromTable) -> Limits:
    if sample.method.family == "classic":
        matrix = np.array(sample.counts, dtype=float).reshape(2, 2)
        value = float(formula.value(sample.counts))
        if limits := intervals.kappa_wald(matrix, 1 - np.eye(2), value, sample.method.confidence):
            return limits
    return drawn(sample, formula)
