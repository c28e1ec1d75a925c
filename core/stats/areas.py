"""Areas under curves, from the sorted scores with no further sort."""

import math

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from core.stats import intervals
from core.stats.counts import Counts, Floats
from core.stats.intervals import Estimate, Limits, Method
from core.stats.memo import row_pass
from core.stats.ranking import Ranking
from core.stats.sample import Sample
from core.stats.techniques import Technique

PARTIAL_SPECIFICITY = 0.8


class Auc(Struct, frozen=True):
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
        area, confidence, z = self.value, method.confidence, intervals.z_score(method.confidence)
        if self.variance and method.family == "classic":
            return Estimate.of(area, intervals.wald(area, self.variance, confidence, Technique.DELONG)).within((0, 1))

        def plausible(truth: float) -> bool:
            return (area - truth) ** 2 <= z * z * self.variance_if(truth)

        low, high = (intervals.crossing(plausible, area, end) for end in (0, 1))
        if not self.variance:
            return Estimate.of(area, Limits(low, high, Technique.AUC_SCORE))
        # DeLong's variance shrinks to nothing in a small sample that happens to separate well.
        logit = _on_logit_scale(area, self.variance, confidence, Technique.AUC_WIDER)
        return Estimate.of(area, logit._replace(low=min(low, logit.low), high=max(high, logit.high)))


def _on_logit_scale(share: float, variance: float, confidence: float, technique: Technique) -> Limits:
    scaled = variance / (share * (1 - share)) ** 2
    return intervals.wald(intervals.logit(share), scaled, confidence, technique).mapped(intervals.expit)


def _weighted_sum(weights: object, values: Floats) -> float:
    # einsum, unlike BLAS, starts no threads that would then spin against ours.
    return float(np.einsum("i,i", np.asarray(weights), values))


@row_pass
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
        + (negatives - reached[-1].item()) * area**2
    )
    positive_spread = _weighted_sum(steps.positives, (beaten - area) ** 2)
    variance = positive_spread / (positives * (positives - 1)) + negative_spread / (negatives * (negatives - 1))
    return Auc(area, variance if 0 < area < 1 else 0.0, positives, negatives)


@row_pass
def _average_precision(ranking: Ranking) -> float:
    """The step sum, never trapezoids."""
    steps, positives = ranking.steps, ranking.positives.total
    tp = positives - steps.positives_below
    precisions = tp / (tp + (ranking.negatives.total - steps.negatives_below))
    return float(_weighted_sum(steps.positives, precisions) / positives)


def average_precision(ranking: Ranking, method: Method, prevalence: float | None) -> Estimate:
    if prevalence is not None:
        return Estimate.undefined("it is measured only at the prevalence of the cases studied")
    value, positives = _average_precision(ranking), ranking.positives.total
    if math.isclose(value, 1, rel_tol=1e-14):
        return Estimate.of(1, intervals.wilson(positives, positives, method.confidence))
    return Estimate.of(
        value, _on_logit_scale(value, value * (1 - value) / positives, method.confidence, Technique.BOYD)
    )


@row_pass
def _widest_gap(ranking: Ranking) -> Counts:
    """The table at the threshold where the two classes' rates of flags differ most, the larger rate first."""
    steps, positives, negatives = ranking.steps, ranking.positives.total, ranking.negatives.total
    # Flagging from a positive's score upwards, or downwards.
    rising = steps.negatives_below / negatives - steps.positives_below / positives
    tp, fp = steps.positives_below + steps.positives, steps.negatives_below + steps.negatives_tied
    falling = tp / positives - fp / negatives
    if rising.max() >= falling.max():
        fn, tn = steps.positives_below[rising.argmax()].item(), steps.negatives_below[rising.argmax()].item()
    else:
        fn, tn = positives - tp[falling.argmax()].item(), negatives - fp[falling.argmax()].item()
    return Counts(positives - fn, negatives - tn, fn, tn)


def kolmogorov_smirnov(ranking: Ranking, method: Method) -> Estimate:
    """The best of many thresholds flatters, so the lower limit takes the level of Kolmogorov's band."""
    counts, band_z = _widest_gap(ranking), math.sqrt(-2 * math.log((1 - method.confidence) / 2))
    usual, band = (
        Sample(counts, Method(confidence)).estimate_of(lambda c: c.tp / c.positives - c.fp / c.negatives)
        for confidence in (method.confidence, math.erf(band_z / math.sqrt(2)))
    )
    return replace(usual, low=band.low, technique=Technique.BEST_CUT)


@row_pass
def partial_auc(ranking: Ranking) -> float:
    """The raw area where specificity is at least PARTIAL_SPECIFICITY. Needs both classes."""
    steps, negatives = ranking.steps, ranking.negatives.total
    # Each positive adds a strip that starts at its false positive rate and slopes across its ties.
    room = (steps.negatives_below + steps.negatives_tied) / negatives - PARTIAL_SPECIFICITY
    slope = steps.negatives_tied / negatives
    climbed = np.clip(room, 0, slope)
    triangle = np.divide(climbed**2, 2 * slope, out=np.zeros_like(slope), where=slope > 0)
    return float(_weighted_sum(steps.positives, triangle + np.maximum(room - slope, 0)) / ranking.positives.total)
