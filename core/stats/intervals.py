"""Confidence intervals. References are in docs/methods.md."""

import math
from collections.abc import Callable, Iterable
from functools import lru_cache
from statistics import NormalDist
from typing import Literal, NamedTuple

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from core.stats.counts import Floats
from core.stats.techniques import Technique

Family = Literal["recommended", "classic"]
SEED = 20_240_229


class Method(Struct, frozen=True):
    """The user's choices about how figures are estimated."""

    confidence: float = 0.95
    family: Family = "recommended"
    beta: float = 2.0
    sensitivity_weight: float = 0.5


DEFAULT_METHOD = Method()


class Limits(NamedTuple):
    low: float
    high: float
    technique: Technique

    def mapped(self, function: Callable[[float], float], technique: Technique | None = None) -> Limits:
        low, high = sorted((function(self.low), function(self.high)))
        return Limits(low, high, technique or self.technique)


class Estimate(Struct, frozen=True):
    """A figure with its interval, or the reason why there is no figure."""

    value: float | None
    low: float | None = None
    high: float | None = None
    technique: Technique | None = None
    reason: str | None = None
    p: float | None = None

    @classmethod
    def of(cls, value: float, limits: Limits) -> Estimate:
        """The interval always holds the estimate."""
        return cls(float(value), float(min(limits.low, value)), float(max(limits.high, value)), limits.technique)

    @classmethod
    def undefined(cls, reason: str) -> Estimate:
        return cls(None, reason=reason)

    @property
    def span(self) -> tuple[float, float, float] | None:
        if self.value is None or self.low is None or self.high is None:
            return None
        return self.value, self.low, self.high

    @property
    def method(self) -> str | None:
        return self.technique.label if self.technique else None

    def mapped(self, function: Callable[[float], float]) -> Estimate:
        """Through a function that only rises or only falls."""
        if self.span is None:
            return self if self.value is None else replace(self, value=function(self.value))
        value, *ends = map(function, self.span)
        return replace(self, value=value, low=min(ends), high=max(ends))

    def within(self, bounds: tuple[float, float]) -> Estimate:
        return self.mapped(lambda figure: float(min(max(figure, bounds[0]), bounds[1])))


@lru_cache(64)
def z_score(confidence: float) -> float:
    return NormalDist().inv_cdf((1 + confidence) / 2)


def logit(share: float) -> float:
    return math.log(share / (1 - share))


def expit(log_odds: float) -> float:
    return (1 + math.tanh(log_odds / 2)) / 2


def crossing(inside: Callable[[float], bool], start: float, end: float) -> float:
    """Where `inside`, true at `start`, stops being true on the way to `end`."""
    for _ in range(60):
        middle = (start + end) / 2
        start, end = (middle, end) if inside(middle) else (start, middle)
    return end


def wald(value: float, variance: float, confidence: float, technique: Technique) -> Limits:
    margin = z_score(confidence) * math.sqrt(variance)
    return Limits(value - margin, value + margin, technique)


def wilson(hits: float, trials: float, confidence: float) -> Limits:
    z = z_score(confidence)
    centre = hits + z * z / 2
    margin = z * math.sqrt(hits * max(trials - hits, 0) / trials + z * z / 4)
    low, high = (centre - margin) / (trials + z * z), (centre + margin) / (trials + z * z)
    return Limits(low if hits else 0.0, high if hits < trials else 1.0, Technique.WILSON)


def wilson_corrected(hits: float, trials: float, confidence: float) -> Limits:
    """With the continuity correction, which closes the dips in Wilson's coverage when only one or two cases differ."""
    low, high = wilson(max(hits - 0.5, 0), trials, confidence), wilson(min(hits + 0.5, trials), trials, confidence)
    return Limits(low.low, high.high, Technique.WILSON_CORRECTED)


def clopper_pearson(hits: float, trials: float, confidence: float) -> Limits:
    from scipy.special import betaincinv  # Slow to import, and the default intervals do without it.

    tail = (1 - confidence) / 2
    low = betaincinv(hits, trials - hits + 1, tail) if hits else 0.0
    high = betaincinv(hits + 1, trials - hits, 1 - tail) if hits < trials else 1.0
    return Limits(float(low), float(high), Technique.EXACT)


def pratt(hits: float, trials: float, confidence: float) -> Limits:
    """The exact limits in a closed form that needs no scipy. With few hits they are a little wider."""
    z = z_score(confidence)

    def low(hits: float) -> float:
        of_one = -math.expm1(math.log1p(-(1 - confidence) / 2) / trials) if hits >= 1 else 0.0
        others = trials - hits + 1
        spread = 9 * hits * others * (9 * trials + 5 - z * z) + trials + 1
        scale = 81 * hits**2 - 9 * hits * (2 + z * z) + 1
        if hits <= 1 or min(spread, scale) <= 0:
            return of_one
        root = (81 * hits * others - 9 * trials - 8 + 3 * z * math.sqrt(spread)) / scale
        return max(1 / (1 + (hits / others) ** 2 * root**3), of_one)

    return Limits(low(hits), 1 - low(trials - hits), Technique.PRATT)


def koopman(hits_a: float, trials_a: float, hits_b: float, trials_b: float, confidence: float) -> Limits:
    """The score interval for a ratio of two proportions."""
    z, hits = z_score(confidence), hits_a + hits_b

    def statistic(log_ratio: float) -> float:
        ratio = math.exp(log_ratio)
        linear = ratio * (trials_a + hits_b) + hits_a + trials_b
        # The quadratic's discriminant and smaller root, arranged so that nothing cancels.
        root = math.sqrt(
            (ratio * (trials_a + hits_b) - hits_a - trials_b) ** 2
            + 4 * ratio * (trials_a - hits_a) * (trials_b - hits_b)
        )
        share_b = 2 * hits / (linear + root)
        share_a = ratio * share_b
        variance = share_a * max(1 - share_a, 0) / trials_a + ratio**2 * share_b * max(1 - share_b, 0) / trials_b
        return (hits_a / trials_a - ratio * hits_b / trials_b) / math.sqrt(max(variance, 1e-300))

    low = math.exp(crossing(lambda at: statistic(at) < z, 70, -70)) if hits_a else 0.0
    high = math.exp(crossing(lambda at: statistic(at) > -z, -70, 70)) if hits_b else math.inf
    return Limits(low, high, Technique.KOOPMAN)


def log_method(ratio: float, variance: float, confidence: float, technique: Technique = Technique.LOG) -> Limits:
    return wald(math.log(ratio), variance, confidence, technique).mapped(math.exp)


def gamma(total: float, variance: float, largest: float, confidence: float) -> Limits:
    """Fay and Feuer's limits for a skewed sum. The upper one allows for one more term, the `largest` possible."""

    def quantile(mean: float, spread: float, z: float) -> float:  # Wilson and Hilferty's, which needs no scipy.
        ninth = spread / (9 * mean**2) if mean > 1e-150 else 0
        return float(mean * max(1 - ninth + z * math.sqrt(ninth), 0) ** 3)

    z = z_score(confidence)
    return Limits(quantile(total, variance, -z), quantile(total + largest, variance + largest**2, z), Technique.GAMMA)


def gamma_draws(cells: Floats, draws: int) -> Floats:
    """Plausible tables, one per leading index: the Bayesian bootstrap, with no prior."""
    return np.random.default_rng(SEED).standard_gamma(cells, (draws, *cells.shape))


def dirichlet_draws(cells: Floats, draws: int) -> Floats:
    """The same with a prior that weighs two cases in all: ½ for each cell of a 2×2."""
    return gamma_draws(cells + 2 / cells.size, draws)


@lru_cache(8)
def phantoms(cases: float, shape: tuple[int, ...]) -> Floats:
    """Draws for cases that might have been seen and were not."""
    return np.random.default_rng(SEED + 1).standard_gamma(cases, shape)


def outer_quantiles(draws: Iterable[Floats], confidence: float, technique: Technique) -> Limits:
    """The lowest lower limit and the highest upper limit among these sets of draws."""
    tails = np.array([1 - confidence, 1 + confidence]) / 2
    ordered = (np.sort(values[np.isfinite(values)]) for values in draws)  # Several times as fast as `np.quantile`.
    ends = np.array([np.interp(tails * (len(each) - 1), np.arange(len(each)), each) for each in ordered if len(each)])
    return Limits(float(ends.min()), float(ends.max()), technique)


def kappa_wald(matrix: Floats, disagreement: Floats, kappa: float, confidence: float) -> Limits | None:
    """Fleiss, Cohen and Everitt's interval, or None where it has no width."""
    shares = matrix / matrix.sum()
    rows, columns = shares.sum(axis=1), shares.sum(axis=0)
    influence = disagreement - (1 - kappa) * np.add.outer(disagreement @ columns, rows @ disagreement)
    if np.ptp(influence[shares > 0]) < 1e-12:
        return None
    spread = (shares * (influence - (shares * influence).sum()) ** 2).sum()
    variance = spread / (matrix.sum() * (rows @ disagreement @ columns) ** 2)
    return wald(kappa, float(variance), confidence, Technique.KAPPA_WALD)
