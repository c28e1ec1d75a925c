"""Areas under curves, from the sorted scores with no further sort."""

import math
from dataclasses import dataclass

import numpy as np

from core.stats import intervals
from core.stats.counts import Floats
from core.stats.intervals import Estimate, Limits
from core.stats.metric import EMPTY_MARGIN, Method
from core.stats.ranking import Ranking

PARTIAL_SPECIFICITY = 0.8


@dataclass(frozen=True)
class Auc:
    value: float
    variance: float  # DeLong's; zero where it cannot be estimated
    positives: int
    negatives: int

    def variance_if(self, area: float) -> float:
        """The variance in samples of this size, were `area` the truth (Hanley–McNeil, made symmetric by Newcombe)."""
        size = (self.positives + self.negatives) / 2 - 1
        spread = 1 + size * (1 - area) / (2 - area) + size * area / (1 + area)
        return area * (1 - area) * spread / (self.positives * self.negatives)

    def estimate(self, method: Method) -> Estimate:
        area, confidence = self.value, method.confidence
        if not self.variance:
            z = intervals.z_score(confidence)

            def plausible(truth: float) -> bool:
                return (area - truth) ** 2 <= z * z * self.variance_if(truth)

            low, high = (intervals.crossing(plausible, area, end) for end in (0, 1))
            limits = Limits(low, high, "Newcombe score")
        elif method.family == "classic":
            limits = intervals.wald(area, self.variance, confidence, "DeLong")
        else:
            limits = _on_logit_scale(area, self.variance, confidence, "DeLong on the logit scale")
        return Estimate.of(area, limits, (0, 1))


def _on_logit_scale(share: float, variance: float, confidence: float, name: str) -> Limits:
    scaled = variance / (share * (1 - share)) ** 2
    return intervals.wald(intervals.logit(share), scaled, confidence, name).mapped(intervals.expit)


def _weighted_sum(weights: object, values: Floats) -> float:
    # einsum, unlike BLAS, starts no threads that would then spin against ours.
    return float(np.einsum("i,i", np.asarray(weights), values))


def missing_class(ranking: Ranking) -> Estimate:
    return Estimate.undefined(EMPTY_MARGIN["negatives" if ranking.positives.total else "positives"])


def auc(ranking: Ranking) -> Auc:
    """Needs both classes."""
    steps, positives, negatives = ranking.steps, ranking.positives.total, ranking.negatives.total
    beaten = (steps.negatives_below + steps.negatives_tied / 2) / negatives
    area = _weighted_sum(steps.positives, beaten) / positives
    if min(positives, negatives) < 2:
        return Auc(area, 0.0, positives, negatives)
    # All negatives between two neighbouring positives share a placement, so they need not be visited.
    reached = steps.negatives_below + steps.negatives_tied
    between = steps.negatives_below - np.concatenate(([0], reached[:-1]))
    above = 1 - area - steps.positives_below / positives
    negative_spread = (
        _weighted_sum(between, above**2)
        + _weighted_sum(steps.negatives_tied, (above - steps.positives / (2 * positives)) ** 2)
        + (negatives - int(reached[-1])) * area**2
    )
    positive_spread = _weighted_sum(steps.positives, (beaten - area) ** 2)
    variance = positive_spread / (positives * (positives - 1)) + negative_spread / (negatives * (negatives - 1))
    return Auc(area, variance if 0 < area < 1 else 0.0, positives, negatives)


def average_precision(ranking: Ranking) -> float:
    """The step sum, never trapezoids. Needs a positive."""
    steps, positives = ranking.steps, ranking.positives.total
    tp = positives - steps.positives_below
    return _weighted_sum(steps.positives, tp / (tp + (ranking.negatives.total - steps.negatives_below))) / positives


def average_precision_estimate(value: float, positives: int, confidence: float) -> Estimate:
    if math.isclose(value, 1, rel_tol=1e-14):
        return Estimate.of(1, intervals.wilson(positives, positives, confidence))
    limits = _on_logit_scale(value, value * (1 - value) / positives, confidence, "logit (Boyd)")
    return Estimate.of(value, limits, (0, 1))


def partial_auc(ranking: Ranking) -> float:
    """The raw area where specificity is at least PARTIAL_SPECIFICITY. Needs both classes."""
    steps, negatives = ranking.steps, ranking.negatives.total
    # Each positive adds a strip that starts at its false positive rate and slopes across its ties.
    room = (steps.negatives_below + steps.negatives_tied) / negatives - PARTIAL_SPECIFICITY
    slope = steps.negatives_tied / negatives
    climbed = np.clip(room, 0, slope)
    triangle = np.divide(climbed**2, 2 * slope, out=np.zeros_like(slope), where=slope > 0)
    return _weighted_sum(steps.positives, triangle + np.maximum(room - slope, 0)) / ranking.positives.total
