"""Differences between two models, on the same cases or on independent ones. Every difference is a − b."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from core.stats import intervals
from core.stats.areas import Auc
from core.stats.counts import Floats
from core.stats.intervals import Estimate, Limits
from core.stats.ranking import ClassScores


def placements(scores: Floats, others: ClassScores) -> Floats:
    """For each score, in row order, the share of the other class that it outranks."""
    order = np.argsort(scores)  # Searching in order is several times faster than at random.
    ascending, shares = scores[order], np.empty(len(scores))
    shares[order] = (others.below(ascending) + others.below(ascending, "right")) / (2 * others.total)
    return shares


def paired_auc(a: Auc, b: Auc, placement_gaps: Sequence[Floats], weights: Sequence[Any], confidence: float) -> Estimate:
    """DeLong's test, from each class's row-by-row differences in placement."""
    gap = a.value - b.value
    if min(a.positives, a.negatives) < 2:
        return Estimate(gap, reason="an interval needs two cases of each class")
    variance = 0.0
    for gaps, weight, cases in zip(placement_gaps, weights, (a.positives, a.negatives), strict=True):
        variance += float(np.average((gaps - np.average(gaps, weights=weight)) ** 2, weights=weight)) / (cases - 1)
    if variance < 1e-30:
        # No row tells them apart by more than any other, so fall back on each area's own uncertainty.
        variance = sum(area.variance_if(min(max(area.value, 0.01), 0.99)) for area in (a, b))
        limits = intervals.wald(gap, variance, confidence, "Hanley–McNeil, unpaired")
    else:
        limits = intervals.wald(gap, variance, confidence, "DeLong, paired")
    return replace(Estimate.of(gap, limits, (-1, 1)), p=math.erfc(abs(gap) / math.sqrt(2 * variance)))


def unpaired_auc(a: Auc, b: Auc, confidence: float) -> Estimate:
    """DeLong's test for separate samples, referred to Student's t as in pROC."""
    from scipy.special import stdtr

    gap, variance = a.value - b.value, a.variance + b.variance
    freedom = variance**2 / sum(area.variance**2 / (area.positives + area.negatives - 1) for area in (a, b))
    estimate = Estimate.of(gap, intervals.wald(gap, variance, confidence, "DeLong, unpaired"), (-1, 1))
    return replace(estimate, p=float(2 * stdtr(freedom, -abs(gap) / math.sqrt(variance))))


def paired_proportions(both: int, only_a: int, only_b: int, neither: int, confidence: float) -> Estimate:
    """Newcombe's interval and McNemar's exact test, from how many cases each model got right."""
    from scipy.special import betainc

    cases = both + only_a + only_b + neither
    if not cases:
        return Estimate.undefined("there are no cases of this class")
    a, b = both + only_a, both + only_b
    covariance, margins = both * neither - only_a * only_b, a * (cases - a) * b * (cases - b)
    corrected = max(covariance - cases / 2, 0) if covariance > 0 else covariance
    limits = intervals.difference(
        a / cases,
        intervals.wilson(a, cases, confidence),
        b / cases,
        intervals.wilson(b, cases, confidence),
        corrected / math.sqrt(margins) if margins else 0,
    )
    fewer, more = sorted((only_a, only_b))
    p = min(1.0, 2 * float(betainc(more, fewer + 1, 0.5))) if more else 1.0
    return replace(Estimate.of((a - b) / cases, limits._replace(method="Newcombe; exact McNemar"), (-1, 1)), p=p)


def independent(a: Estimate, b: Estimate) -> Estimate:
    """The difference between two estimates from separate samples."""
    if a.span is None or b.span is None or not math.isfinite(a.span[0] - b.span[0]):
        return Estimate.undefined(a.reason or b.reason or "one of the figures is infinite")
    limits = intervals.difference(a.span[0], Limits(*a.span[1:], ""), b.span[0], Limits(*b.span[1:], ""))
    return Estimate.of(a.span[0] - b.span[0], limits._replace(method="Newcombe, independent samples"))


def excludes_zero(difference: Estimate) -> bool:
    return difference.span is not None and (difference.span[1] > 0 or difference.span[2] < 0)


def holm(p_values: Sequence[float]) -> list[float]:
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(np.take(p_values, order) * np.arange(len(order), 0, -1))
    return [min(float(p), 1.0) for p in adjusted]
