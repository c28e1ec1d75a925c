"""Differences between two sets of results, on the same cases or on separate ones. Every difference is a − b."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from msgspec import Struct, field
from msgspec.structs import astuple, replace

from core.stats import intervals
from core.stats.areas import Auc
from core.stats.counts import Counts, Floats
from core.stats.drawn import of_independent_cases
from core.stats.intervals import Estimate, Limits, Method
from core.stats.metric import Metric
from core.stats.ranking import ClassScores, Ranking
from core.stats.sample import Figure, Sample
from core.stats.techniques import Technique

_MATCHINGS = 1000
_PAIRED_DRAWS = 4000
_ONE_EACH = Counts(1, 1, 1, 1)


def difference(
    a: Estimate, b: Estimate, correlation: float = 0, technique: Technique = Technique.INDEPENDENT
) -> Estimate:
    """Newcombe's way of recovering limits for a − b from the limits of each."""
    if a.span is None or b.span is None or not math.isfinite(gap := a.span[0] - b.span[0]):
        return Estimate.undefined(a.reason or b.reason or "one of the figures is infinite")

    def combined(first: float, second: float) -> float:
        shared = 2 * correlation * first * second if correlation else 0
        return math.sqrt(max(first**2 - shared + second**2, 0))

    below = combined(a.span[0] - a.span[1], b.span[2] - b.span[0])
    above = combined(a.span[2] - a.span[0], b.span[0] - b.span[1])
    return Estimate.of(gap, Limits(gap - below, gap + above, technique))


def weighted_sum(terms: Sequence[tuple[float, Estimate]], technique: Technique) -> Estimate:
    """Of independent estimates, each with its weight. Those with no interval count for nothing."""
    spans = np.array([weight * np.array(estimate.span) for weight, estimate in terms if estimate.span]).reshape(-1, 3)
    value, moves = spans[:, 0].sum(), np.sort(spans[:, 1:] - spans[:, :1])
    return Estimate.of(value, Limits(value - math.hypot(*moves[:, 0]), value + math.hypot(*moves[:, 1]), technique))


def with_p(gap: Estimate, confidence: float) -> Estimate:
    """The p that the limit nearer to zero implies, for a difference that has no test of its own."""
    if gap.span is None:
        return gap
    value, low, high = gap.span
    margin = value - low if value > 0 else high - value
    z = intervals.z_score(confidence) * abs(value) / margin if margin else 0
    return replace(gap, p=math.erfc(z / math.sqrt(2)))


def minus_average(a: Sample, others: Sequence[tuple[float, Sample]], figure: Metric | Figure) -> Estimate:
    """Against a weighted average of others: draw by draw where they share draws, and otherwise as independent."""

    def estimate(sample: Sample) -> Estimate:
        return sample.estimate(figure) if isinstance(figure, Metric) else sample.estimate_of(figure)

    terms = [(weight, estimate(other)) for weight, other in others]
    gap = difference(estimate(a), terms[0][1] if len(terms) == 1 else weighted_sum(terms, Technique.INDEPENDENT))
    ours, theirs = a.plausible(figure), [other.plausible(figure) for _, other in others]
    if gap.value is None or ours is None or any(draws is None for draws in theirs):
        return gap
    average = np.tensordot([weight for weight, _ in others], np.array(theirs), 1)
    gaps = np.array(ours) - average[::-1]  # Each side's worst meets the other's best.
    limits = intervals.outer_quantiles(gaps, a.method.confidence, Technique.PAIRED_DRAWS)
    return with_p(Estimate.of(gap.value, limits), a.method.confidence)


def minus(a: Sample, b: Sample, figure: Metric | Figure) -> Estimate:
    return minus_average(a, [(1, b)], figure)


def holm(p_values: Sequence[float]) -> list[float]:
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(np.take(p_values, order) * np.arange(len(order), 0, -1))
    return [min(float(p), 1.0) for p in adjusted]


class Agreement(Struct, frozen=True):
    """How many cases both models get right, only one of them, or neither."""

    both: int
    only_a: int
    only_b: int
    neither: int

    def difference(self, confidence: float, rates: tuple[float, float] | None = None) -> Estimate:
        """Newcombe's paired interval and McNemar's exact test. `rates` replaces the two observed ones."""
        from scipy.special import betainc

        if not (cases := self.both + self.only_a + self.only_b + self.neither):
            return Estimate.undefined("there are no cases of this class")
        a, b = self.both + self.only_a, self.both + self.only_b
        covariance, margins = self.both * self.neither - self.only_a * self.only_b, a * (cases - a) * b * (cases - b)
        corrected = max(covariance - cases / 2, 0) if covariance > 0 else covariance
        first, second = (
            Estimate.of(rate, intervals.wilson(rate * cases, cases, confidence))
            for rate in rates or (a / cases, b / cases)
        )
        gap = difference(first, second, corrected / math.sqrt(margins) if margins else 0, Technique.MCNEMAR)
        fewer, more = sorted((self.only_a, self.only_b))
        p = min(1.0, 2 * float(betainc(more, fewer + 1, 0.5))) if more else 1.0
        if rates:  # Neither the correction nor what it corrects may carry a verdict alone.
            return replace(gap, p=max(p, with_p(gap, confidence).p or 0)).within((-1, 1))
        return replace(gap, value=(a - b) / cases, p=p).within((-1, 1))


class Pair(Struct, frozen=True):
    """Two models on the same cases, with shared draws. `exact` has the rates for which there is an exact test."""

    a: Sample
    b: Sample
    exact: dict[str, Agreement] = field(default_factory=dict)

    @classmethod
    def of(cls, a: Sample, b: Sample, tp: int, fp: int) -> Pair:
        """For independent cases. `tp` and `fp` are the positives and the negatives that both flag."""
        first, second = a.counts, b.counts
        found = Agreement(tp, first.tp - tp, second.tp - tp, first.fn - second.tp + tp)
        cleared = Agreement(first.tn - second.fp + fp, second.fp - fp, first.fp - fp, fp)
        cells = np.array([astuple(each) for each in (found, cleared)], float)
        both, only_a, only_b, neither = intervals.gamma_draws(cells, _PAIRED_DRAWS).T

        def drawn(sample: Sample, right: Floats, wrong: Floats) -> Sample:
            return of_independent_cases(sample, Counts(right[0], wrong[1], wrong[0], right[1]), _ONE_EACH)

        exact = {"sensitivity": found, "specificity": cleared}
        return cls(drawn(a, both + only_a, only_b + neither), drawn(b, both + only_b, only_a + neither), exact)


def placements(scores: Floats, others: ClassScores) -> Floats:
    """For each score, in row order, the share of the other class that it outranks."""
    order = np.argsort(scores)  # Searching in order is several times faster than at random.
    ascending, shares = scores[order], np.empty(len(scores))
    shares[order] = (others.below(ascending) + others.below(ascending, "right")) / (2 * others.total)
    return shares


def placement_variance(gaps: Floats, weights: Any, cases: int) -> float:
    """One class's share in DeLong's variance of a difference, from its row-by-row differences in placement."""
    return float(np.average((gaps - np.average(gaps, weights=weights)) ** 2, weights=weights)) / max(cases - 1, 1)


def paired_auc(a: Auc, b: Auc, variance: float, method: Method) -> Estimate:
    """DeLong's test, given his variance of the difference."""
    gap, technique = a.value - b.value, Technique.DELONG_PAIRED
    if min(a.positives, a.negatives) < 2:
        return Estimate(gap, reason="an interval needs two cases of each class")
    spread = 2 * math.sqrt(a.variance * b.variance)
    correlation = min((a.variance + b.variance - variance) / spread, 1) if spread else 0
    if variance < 1e-30:
        # No row tells them apart by more than any other, so fall back on each area's own uncertainty.
        variance = sum(area.variance_if(min(max(area.value, 0.01), 0.99)) for area in (a, b))
        correlation, technique = 0, Technique.AUC_UNPAIRED
    if method.family == "classic":
        found = Estimate.of(gap, intervals.wald(gap, variance, method.confidence, technique))
    else:
        found = difference(a.estimate(method), b.estimate(method), correlation, Technique.AUC_PAIRED)
    return replace(found, p=math.erfc(abs(gap) / math.sqrt(2 * variance))).within((-1, 1))


def like_for_like(flagged: Ranking, whole: Ranking, confidence: float) -> Estimate:
    """A score's sensitivity minus a rule's, at the rule's rate of false alarms. `flagged` ranks the rule's flags."""
    alarms, negatives = flagged.negatives.total, whole.negatives
    # Only the stretch of the curve that a draw can reach needs detail.
    reach = 8 * math.sqrt(alarms + 1) + 8
    ranks = np.clip(np.linspace(alarms - reach, alarms + reach, 60).round(), 1, negatives.total).astype(np.int64)
    scores = negatives.at_rank(negatives.total - ranks)
    cuts = whole.sign * np.unique([-np.inf, *scores, *np.nextafter(scores, np.inf), np.inf])[::-1]
    ruled, everyone = (np.diff(ranking.counts_at(cuts)[:2], prepend=0) for ranking in (flagged, whole))
    cells = np.stack([ruled, everyone - ruled]).astype(float)
    return rematched(cells, intervals.gamma_draws(cells, _MATCHINGS), confidence, _ONE_EACH)


def rematched(cells: Floats, draws: Floats, confidence: float, phantoms: Counts) -> Estimate:
    """`cells` are by the rule's result, the class and the score's bin, highest first. Changes `draws`."""

    def leads(tables: Floats) -> Floats:
        found, raised = tables.sum(axis=1).cumsum(axis=-1).transpose(1, 0, 2)
        by_rule, allowed = tables[:, 0].sum(axis=-1).T
        last = np.minimum((raised <= allowed[:, None] * (1 + 1e-12)).sum(axis=1), raised.shape[1] - 1)
        draws = np.arange(len(tables))
        (x0, x1), (y0, y1) = ((each[draws, last - 1], each[draws, last]) for each in (raised, found))
        # Across equal scores, the curve is a straight line.
        share = np.divide(allowed - x0, x1 - x0, out=np.ones(len(tables)), where=x1 > x0).clip(0, 1)
        return np.asarray((y0 + share * (y1 - y0) - by_rule) / found[:, -1])

    ahead, extra = draws, intervals.phantoms(0.5, (2, len(draws))) * [[max(phantoms.tp, phantoms.fn)], [phantoms.fp]]
    behind = ahead.copy()
    behind[:, 0, 0, -1] += extra[0]  # Half a positive that only the rule finds.
    ahead[:, 1, 0, 1] += extra[0]  # Half a positive that only the score finds,
    ahead[:, 0, 1, -1] += extra[1]  # and half a false alarm that only the rule raises.
    limits = intervals.outer_quantiles(map(leads, (behind, ahead)), confidence, Technique.REMATCHED)
    if not cells[0, 1].any():  # The rule's true rate of them could be far lower than any that the score was seen at.
        limits = limits._replace(low=-cells[0, 0].sum() / cells[:, 0].sum())
    return Estimate.of(leads(cells[None])[0], limits)
