"""Confidence intervals. References are in docs/methods.md."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from statistics import NormalDist
from typing import Literal, NamedTuple

import numpy as np

from core.stats.counts import Floats

Family = Literal["recommended", "classic"]
SEED = 20_240_229


class Limits(NamedTuple):
    low: float
    high: float
    method: str

    def mapped(self, function: Callable[[float], float], method: str | None = None) -> "Limits":
        low, high = sorted((function(self.low), function(self.high)))
        return Limits(low, high, method or self.method)


@dataclass(frozen=True)
class Estimate:
    """A figure with its interval, or the reason why there is no figure."""

    value: float | None
    low: float | None = None
    high: float | None = None
    method: str | None = None
    reason: str | None = None
    p: float | None = None

    @classmethod
    def of(cls, value: float, limits: Limits, bounds: tuple[float, float] = (-math.inf, math.inf)) -> "Estimate":
        """The interval always holds the estimate and stays in the figure's range."""
        value = min(max(float(value), bounds[0]), bounds[1])
        low, high = max(min(limits.low, value), bounds[0]), min(max(limits.high, value), bounds[1])
        return cls(value, float(low), float(high), limits.method)

    @classmethod
    def undefined(cls, reason: str) -> "Estimate":
        return cls(None, reason=reason)

    @property
    def span(self) -> tuple[float, float, float] | None:
        if self.value is None or self.low is None or self.high is None:
            return None
        return self.value, self.low, self.high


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


def wald(value: float, variance: float, confidence: float, method: str) -> Limits:
    margin = z_score(confidence) * math.sqrt(variance)
    return Limits(value - margin, value + margin, method)


def wilson(hits: float, trials: float, confidence: float) -> Limits:
    z = z_score(confidence)
    centre = hits + z * z / 2
    margin = z * math.sqrt(hits * (trials - hits) / trials + z * z / 4)
    low, high = (centre - margin) / (trials + z * z), (centre + margin) / (trials + z * z)
    return Limits(low if hits else 0.0, high if hits < trials else 1.0, "Wilson")


def clopper_pearson(hits: float, trials: float, confidence: float) -> Limits:
    from scipy.special import betaincinv  # Slow to import, and the default intervals do without it.

    tail = (1 - confidence) / 2
    low = betaincinv(hits, trials - hits + 1, tail) if hits else 0.0
    high = betaincinv(hits + 1, trials - hits, 1 - tail) if hits < trials else 1.0
    return Limits(float(low), float(high), "Clopper–Pearson")


def proportion(hits: float, trials: float, confidence: float, family: Family) -> Limits:
    return (wilson if family == "recommended" else clopper_pearson)(hits, trials, confidence)


def difference(a: float, a_limits: Limits, b: float, b_limits: Limits, correlation: float = 0) -> Limits:
    """Newcombe's way of recovering limits for a − b from the limits of each."""

    def combined(first: float, second: float) -> float:
        return math.sqrt(max(first**2 - 2 * correlation * first * second + second**2, 0))

    below, above = combined(a - a_limits.low, b_limits.high - b), combined(a_limits.high - a, b - b_limits.low)
    return Limits(a - b - below, a - b + above, "Newcombe")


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
    return Limits(low, high, "Koopman score")


def log_method(ratio: float, variance: float, confidence: float, method: str = "log method") -> Limits:
    return wald(math.log(ratio), variance, confidence, method).mapped(math.exp)


def dirichlet_draws(cells: Floats, draws: int) -> Floats:
    """Plausible tables, one per leading index. The prior weighs two cases in all: ½ for each cell of a 2×2."""
    return np.random.default_rng(SEED).standard_gamma(cells + 2 / cells.size, (draws, *cells.shape))


def quantiles(values: Floats, confidence: float) -> Limits:
    low, high = np.quantile(values[np.isfinite(values)], [(1 - confidence) / 2, (1 + confidence) / 2])
    return Limits(float(low), float(high), "Dirichlet quantiles")


def kappa_wald(matrix: Floats, disagreement: Floats, kappa: float, confidence: float) -> Limits | None:
    """Fleiss, Cohen and Everitt's interval, or None where it has no width."""
    shares = matrix / matrix.sum()
    rows, columns = shares.sum(axis=1), shares.sum(axis=0)
    influence = disagreement - (1 - kappa) * np.add.outer(disagreement @ columns, rows @ disagreement)
    if np.ptp(influence[shares > 0]) < 1e-12:
        return None
    spread = (shares * (influence - (shares * influence).sum()) ** 2).sum()
    variance = spread / (matrix.sum() * (rows @ disagreement @ columns) ** 2)
    return wald(kappa, float(variance), confidence, "Wald (Fleiss–Cohen–Everitt)")
