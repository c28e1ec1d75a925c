"""Do probabilities mean what they say?"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from core.stats import intervals
from core.stats.counts import Counts, Floats
from core.stats.intervals import Estimate
from core.stats.ranking import ClassScores, Ranking
from core.stats.threads import in_parallel

BINS = 10
_BLOCK = 65_536  # Rows at a time: small enough to stay in the processor's cache.


class Block(NamedTuple):
    positive: bool
    values: Floats
    weights: Any


@dataclass(frozen=True)
class Bin:
    low: float
    high: float
    cases: int
    positives: int
    mean_probability: float


@dataclass(frozen=True)
class Calibration:
    """Each figure is a value with its variance; a fit is absent when the data cannot give one."""

    figures: dict[str, tuple[float, float]]
    bins: tuple[Bin, ...]
    certain: int
    certain_and_wrong: int

    def estimate(self, key: str, bounds: tuple[float, float], confidence: float) -> Estimate:
        if key not in self.figures:
            return Estimate.undefined("it needs both classes, with probabilities between 0 and 1 that overlap")
        value, variance = self.figures[key]
        if not 0 < variance < math.inf:
            return Estimate(value)
        return Estimate.of(value, intervals.wald(value, variance, confidence, "Wald"), bounds)


def probabilities(ranking: Ranking, ranked: Any) -> Any:
    """Ranked downwards, a probability p is that of the other class, and stands for 1 − p."""
    return ranked if ranking.sign > 0 else 1 + ranked


def counts_at_probability(ranking: Ranking, probability: Any) -> Counts:
    return ranking.counts_at(probability if ranking.sign > 0 else np.round(1 - probability, 12))


def _blocks(half: ClassScores, positive: bool, start: int, stop: int) -> Iterator[Block]:
    for at in range(start, stop, _BLOCK):
        end = min(at + _BLOCK, stop)
        weights = None if half.cumulative is None else np.diff(half.cumulative[at : end + 1])
        yield Block(positive, half.values[at:end], weights)


def _total(block: Block, values: Floats) -> float:
    return float((values if block.weights is None else values * block.weights).sum())


def _losses(ranking: Ranking, blocks: list[Block]) -> dict[str, tuple[float, float]]:
    def sums(block: Block) -> list[float]:
        stated = probabilities(ranking, block.values)
        chance = stated if block.positive else 1 - stated
        with np.errstate(divide="ignore"):
            squared, surprise = (1 - chance) ** 2, -np.log(chance)
        return [_total(block, loss) for loss in (squared, squared**2, surprise, surprise**2)]

    cases = ranking.positives.total + ranking.negatives.total
    brier, brier_square, log_loss, log_loss_square = (np.sum(in_parallel(sums, blocks), axis=0) / cases).tolist()
    return {
        "brier": (brier, (brier_square - brier**2) / max(cases - 1, 1)),
        "log_loss": (log_loss, (log_loss_square - log_loss**2) / max(cases - 1, 1)),
    }


def _newton(blocks: list[Block], start: Floats, free: int) -> tuple[Floats, Floats] | None:
    """Logistic regression on log odds, moving the first `free` of intercept and slope. Gives them with variances."""

    def sums(block: Block) -> list[float]:
        x = block.values
        fitted = 0.5 + 0.5 * np.tanh((fit[0] + fit[1] * x) / 2)
        residual, spread = block.positive - fitted, fitted * (1 - fitted)
        return [_total(block, term) for term in (residual, residual * x, spread, spread * x, spread * x * x)]

    fit, reach = start.copy(), max(abs(block.values[[0, -1]]).max() for block in blocks)
    for _ in range(200):
        totals = np.sum(in_parallel(sums, blocks), axis=0)
        covariance = np.linalg.pinv(totals[[[2, 3], [3, 4]]][:free, :free])
        step = covariance @ totals[:free]
        # A long step overshoots when the probabilities are far off, so limit how far the log odds move.
        moved = float(abs(step) @ [1, reach][:free])
        fit[:free] += step * min(1, max(2, abs(fit[1]) * reach / 2) / (moved or 1))
        if moved < 1e-3 and abs(step).max() < 1e-4:  # Convergence is quadratic: what remains is about 1e-8.
            return fit, covariance.diagonal()
    return None


def _fits(ranking: Ranking, blocks: list[Block]) -> dict[str, tuple[float, float]]:
    def log_odds(block: Block) -> Block:
        chance = probabilities(ranking, block.values)
        return block._replace(values=np.log(chance / (1 - chance)))

    blocks = in_parallel(log_odds, blocks)
    positives, negatives = ([block.values for block in blocks if block.positive is side] for side in (True, False))
    if not positives or not negatives:
        return {}
    overlap = positives[0][0] < negatives[-1][-1] and negatives[0][0] < positives[-1][-1]
    figures = {}
    for key, free in (("calibration_intercept", 1), ("calibration_slope", 2))[: 1 + overlap]:
        start = np.array([0.0, 1.0 if free == 1 else 0.0])
        # Starting from a fit to pooled neighbours leaves one or two passes over the rows.
        rough = _newton([_pooled(block) for block in blocks], start, free) if len(blocks) > 4 else None
        if fit := _newton(blocks, rough[0] if rough else start, free):
            figures[key] = float(fit[0][free - 1]), float(fit[1][free - 1])
    return figures


def _pooled(block: Block) -> Block:
    starts = np.arange(0, len(block.values), 64)
    weights = np.ones(len(block.values)) if block.weights is None else block.weights
    sizes = np.add.reduceat(weights, starts)
    return Block(block.positive, np.add.reduceat(block.values * weights, starts) / sizes, sizes)


def _bins(ranking: Ranking) -> Iterator[Bin]:
    edges = np.arange(BINS + 1) / BINS
    cuts = edges if ranking.sign > 0 else -edges[::-1]
    for index in range(BINS):
        cases, stated = [], 0.0
        for half in (ranking.positives, ranking.negatives):
            start, stop = half.values.searchsorted([cuts[index], cuts[index + 1] if index < BINS - 1 else 2])
            cases.append(int(half.before(stop) - half.before(start)))
            stated += sum(_total(block, block.values) for block in _blocks(half, False, start, stop))
        if sum(cases):
            yield Bin(edges[index], edges[index + 1], sum(cases), cases[0], probabilities(ranking, stated / sum(cases)))


def calibrate(ranking: Ranking) -> Calibration:
    """Probabilities of exactly 0 or 1 have no log odds, so the two fits leave them out."""
    every: list[Block] = []
    uncertain: list[Block] = []
    certain = wrong = 0
    for half, positive in ((ranking.positives, True), (ranking.negatives, False)):
        # Ranked downwards, anything above −2⁻⁵³ rounds to a probability of 1.
        zero, one = (0.0, 1.0) if ranking.sign > 0 else (-1.0, -(2.0**-53))
        start, stop = int(half.values.searchsorted(zero, "right")), int(half.values.searchsorted(one))
        every += _blocks(half, positive, 0, len(half.values))
        uncertain += _blocks(half, positive, start, stop)
        zeros, ones = int(half.before(start)), half.total - int(half.before(stop))
        certain, wrong = certain + zeros + ones, wrong + (zeros if positive else ones)
    return Calibration(_losses(ranking, every) | _fits(ranking, uncertain), tuple(_bins(ranking)), certain, wrong)
