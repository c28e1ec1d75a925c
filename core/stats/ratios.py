"""One figure as a multiple of another, for two sets of cases."""

import math

import numpy as np

from core.stats import intervals
from core.stats.intervals import Estimate, Limits
from core.stats.metric import Metric
from core.stats.multiclass import ClassSample
from core.stats.sample import Sample
from core.stats.techniques import Technique


def _recovered(a: tuple[float, float, float], b: tuple[float, float, float]) -> Limits:
    """Donner and Zou's: the ratios r at which Newcombe's limits for a − r × b just reach zero."""

    def lowest(top: float, down: float, bottom: float, up: float) -> float:
        spare = top**2 - down**2
        if spare <= 0 or math.isinf(up):
            return 0
        return spare / (top * bottom + math.sqrt((top * bottom) ** 2 - spare * (bottom**2 - up**2)))

    low, inverse = lowest(a[0], a[0] - a[1], b[0], b[2] - b[0]), lowest(b[0], b[0] - b[1], a[0], a[2] - a[0])
    return Limits(low, 1 / inverse if inverse else math.inf, Technique.INDEPENDENT)


def ratio(a: Sample | ClassSample, b: Sample | ClassSample, metric: Metric) -> Estimate:
    """For a figure that is never below zero."""
    top, bottom, confidence = a.estimate(metric), b.estimate(metric), a.method.confidence
    if top.span is None or bottom.span is None:
        return Estimate.undefined(top.reason or bottom.reason or "one of the figures has no interval")
    if not (0 < bottom.span[0] < math.inf and top.span[0] < math.inf):
        return Estimate.undefined("the figure to divide by is zero, or one of them is infinite")
    value, formula = top.span[0] / bottom.span[0], metric.formula
    if isinstance(a, Sample) and isinstance(b, Sample):
        ours, theirs = a.plausible(metric), b.plausible(metric)
        if ours and theirs:
            with np.errstate(divide="ignore", invalid="ignore"):
                draws = np.nan_to_num((ours[0] / theirs[1], ours[1] / theirs[0]), nan=np.nan, posinf=1e300)
            limits = intervals.outer_quantiles(draws, confidence, Technique.PAIRED_DRAWS)
            return Estimate.of(value, limits.mapped(lambda limit: limit if limit < 1e100 else math.inf))
        if formula and formula.fraction and not (formula.follows_prevalence and (a.prevalence or b.prevalence)):
            return Estimate.of(
                value, intervals.koopman(*formula.fraction(a.counts), *formula.fraction(b.counts), confidence)
            )
    return Estimate.of(value, _recovered(top.span, bottom.span))
