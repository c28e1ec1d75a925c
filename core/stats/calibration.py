"""Do probabilities mean what they say?"""

import math
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from msgspec import Struct

from core.stats import intervals
from core.stats.counts import Floats
from core.stats.curves import Curves
from core.stats.intervals import Estimate, Method
from core.stats.memo import row_pass
from core.stats.ranking import ClassScores, Ranking
from core.stats.techniques import Technique
from core.stats.threads import in_parallel

BINS = 10
_DRAWN_STEPS = 3
_NO_FIT = Estimate.undefined("it needs both classes, with probabilities between 0 and 1 that overlap")
_BLOCK = 65_536  # Rows at a time: small enough to stay in the processor's cache.


class Block(NamedTuple):
    positive: bool
    values: Floats
    weights: Any


class Bin(Struct, frozen=True):
    """`ranked` are its edges on the ranking's scale, and `stated` the mean probability of each class in it."""

    ranked: tuple[float, float]
    stated: tuple[float, float]


def probabilities(ranking: Ranking, ranked: Any) -> Any:
    """Ranked downwards, a probability p is that of the other class, and stands for 1 − p."""
    return ranked if ranking.sign > 0 else 1 + ranked


def threshold_for(ranking: Ranking, probability: float) -> float:
    return probability if ranking.sign > 0 else round(1 - probability, 12)


def class_weights(ranking: Ranking, prevalence: float | None) -> Floats:
    """What a positive and a negative each stand for, where positives are this common."""
    sizes = np.array([ranking.positives.total, ranking.negatives.total], float)
    return np.ones(2) if prevalence is None else np.array([prevalence, 1 - prevalence]) * sizes.sum() / sizes


def _blocks(half: ClassScores, positive: bool, start: int, stop: int) -> Iterator[Block]:
    for at in range(start, stop, _BLOCK):
        end = min(at + _BLOCK, stop)
        weights = None if half.cumulative is None else np.diff(half.cumulative[at : end + 1])
        yield Block(positive, half.values[at:end], weights)


def _total(block: Block, values: Floats) -> float:
    return float((values if block.weights is None else values * block.weights).sum())


def _by_class(sums: Callable[[Block], list[float]], blocks: list[Block]) -> Floats:
    """A row of totals for the positives, and one for the negatives."""
    totals = np.array(in_parallel(sums, blocks) if len(blocks) > 2 else list(map(sums, blocks)))
    is_positive = np.array([block.positive for block in blocks])
    return np.array([totals[is_positive].sum(axis=0), totals[~is_positive].sum(axis=0)])


def _halves(ranking: Ranking) -> Iterator[tuple[ClassScores, bool, int, int]]:
    """Each class, with where its probabilities between 0 and 1 start and stop."""
    # Ranked downwards, anything above −2⁻⁵³ rounds to a probability of 1.
    zero, one = (0.0, 1.0) if ranking.sign > 0 else (-1.0, -(2.0**-53))
    for half, positive in ((ranking.positives, True), (ranking.negatives, False)):
        yield half, positive, int(half.values.searchsorted(zero, "right")), int(half.values.searchsorted(one))


def certainties(ranking: Ranking) -> tuple[int, int]:
    """How many probabilities are exactly 0 or 1, and how many of those are wrong."""
    certain = wrong = 0
    for half, positive, start, stop in _halves(ranking):
        zeros, ones = (
            math.ceil(cases) for cases in (half.before(start), half.before(len(half.values)) - half.before(stop))
        )
        certain, wrong = certain + zeros + ones, wrong + (zeros if positive else ones)
    return certain, wrong


def squared_error(chance: Any) -> Any:
    """The losses take the chance that was given to what happened."""
    return (1 - chance) ** 2


def surprise(chance: Any) -> Any:
    with np.errstate(divide="ignore"):
        return -np.log(chance)


@row_pass
def _loss_sums(ranking: Ranking, loss: Callable[[Any], Any]) -> Floats:
    def sums(block: Block) -> list[float]:
        stated = probabilities(ranking, block.values)
        losses = loss(stated if block.positive else 1 - stated)
        return [_total(block, losses), _total(block, losses**2)]

    every = [
        block for half, positive, _, _ in _halves(ranking) for block in _blocks(half, positive, 0, len(half.values))
    ]
    return _by_class(sums, every)


def mean_loss(loss: Callable[[Any], Any], ranking: Ranking, method: Method, prevalence: float | None) -> Estimate:
    weights, (totals, squares) = class_weights(ranking, prevalence), _loss_sums(ranking, loss).T
    sizes = np.array([ranking.positives.total, ranking.negatives.total], float)
    value = float(weights @ totals / sizes.sum())
    if not math.isfinite(value) or sizes.sum() < 2:
        return Estimate(value)
    if prevalence is None:
        variance = max(squares.sum() / sizes.sum() - value**2, 0) / (sizes.sum() - 1)
    else:  # The classes' sizes are given, so only the spread within each counts.
        # One case in each might have had no loss at all, which a few alike cases would not show.
        variance = weights**2 @ (np.maximum(squares - totals**2 / sizes, 0) + (totals / sizes) ** 2) / sizes.sum() ** 2
    if method.family == "classic" and prevalence is None:
        limits = intervals.wald(value, variance, method.confidence, Technique.WALD)
        return Estimate.of(value, limits) if variance else Estimate(value)
    ends = [half.values[at] for half, _, start, stop in _halves(ranking) if start < stop for at in (start, stop - 1)]
    stated = probabilities(ranking, np.array(ends)) if ends else np.array([0.5])
    largest = max(weights * loss(np.minimum([stated.min(), 1 - stated.max()], 0.5))) / sizes.sum()
    return Estimate.of(value, intervals.gamma(value, variance, largest, method.confidence))


def _newton(blocks: list[Block], start: Floats, free: int, weights: Floats) -> tuple[Floats, Floats] | None:
    """Logistic regression on log odds, moving the first `free` of intercept and slope. Gives each class's sums too."""

    def sums(block: Block) -> list[float]:
        x = block.values
        fitted = 0.5 + 0.5 * np.tanh((fit[0] + fit[1] * x) / 2)
        residual, spread = block.positive - fitted, fitted * (1 - fitted)
        terms = (
            (residual, spread, residual**2)
            if free == 1
            else (residual, residual * x, spread, spread * x, spread * x * x)
        )
        return [_total(block, term) for term in terms]

    fit, reach = start.copy(), max(abs(block.values[[0, -1]]).max() for block in blocks)
    for _ in range(200):
        by_class = _by_class(sums, blocks)
        totals = weights @ by_class
        step = np.linalg.pinv(totals[[[1]] if free == 1 else [[2, 3], [3, 4]]]) @ totals[:free]
        # A long step overshoots when the probabilities are far off, so limit how far the log odds move.
        moved = float(abs(step) @ [1, reach][:free])
        fit[:free] += step * min(1, max(2, abs(fit[1]) * reach / 2) / (moved or 1))
        if moved < 1e-3 and abs(step).max() < 1e-4:  # Convergence is quadratic: what remains is about 1e-8.
            return fit, by_class
    return None


def _pooled(block: Block) -> Block:
    starts = np.arange(0, len(block.values), 64)
    weights = np.ones(len(block.values)) if block.weights is None else block.weights
    sizes = np.add.reduceat(weights, starts)
    return Block(block.positive, np.add.reduceat(block.values * weights, starts) / sizes, sizes)


@row_pass
def _fit(ranking: Ranking, free: int, prevalence: float | None) -> tuple[Floats, Floats] | None:
    """Probabilities of exactly 0 or 1 have no log odds, so they are left out."""

    def log_odds(block: Block) -> Block:
        chance = probabilities(ranking, block.values)
        return block._replace(values=np.log(chance / (1 - chance)))

    blocks = in_parallel(log_odds, [block for half in _halves(ranking) for block in _blocks(*half)])
    positives, negatives = ([block.values for block in blocks if block.positive is side] for side in (True, False))
    if not positives or not negatives:
        return None
    if free == 2 and not (positives[0][0] < negatives[-1][-1] and negatives[0][0] < positives[-1][-1]):
        return None
    start, weights = np.array([0.0, 1.0 if free == 1 else 0.0]), class_weights(ranking, prevalence)
    # Starting from a fit to pooled neighbours leaves one or two passes over the rows.
    rough = _newton([_pooled(block) for block in blocks], start, free, weights) if len(blocks) > 4 else None
    return _newton(blocks, rough[0] if rough else start, free, weights)


def slope(ranking: Ranking, method: Method) -> Estimate:
    """It is the same at any prevalence."""
    if (found := _fit(ranking, 2, None)) is None:
        return _NO_FIT
    value, variance = found[0][1], np.linalg.pinv(found[1].sum(axis=0)[[[2, 3], [3, 4]]])[1, 1]
    return Estimate.of(value, intervals.wald(value, max(variance, 0), method.confidence, Technique.WALD))


def intercept(ranking: Ranking, method: Method, prevalence: float | None) -> Estimate:
    if (found := _fit(ranking, 1, prevalence)) is None:
        return _NO_FIT
    value, (residuals, spreads, squares), weights = found[0][0], found[1].T, class_weights(ranking, prevalence)
    if not ((information := float(weights @ spreads)) ** 2):
        return Estimate(float(value))
    if method.family == "classic" and prevalence is None:
        return Estimate.of(value, intervals.wald(value, 1 / information, method.confidence, Technique.WALD))
    noise = max(weights.prod() * spreads.sum(), weights**2 @ squares)
    if prevalence is not None:  # The classes' sizes are given.
        noise -= weights**2 @ (residuals**2 / [ranking.positives.total, ranking.negatives.total])
    variance = (max(noise, 0) + weights.max() ** 2 / 2) / information**2  # With half a surprise not yet seen.
    return Estimate.of(value, intervals.wald(value, variance, method.confidence, Technique.SANDWICH))


def _stated(curves: Curves) -> Floats:
    return np.asarray(probabilities(curves.ranking, curves.ranked).clip(1e-9, 1 - 1e-9))


def drawn_loss(loss: Callable[[Any], Any], curves: Curves, prevalence: float | None) -> Any:
    (of_positives, of_negatives), (positives, negatives, *_) = _stated(curves), curves.at(prevalence)
    return (positives @ loss(of_positives) + negatives @ loss(1 - of_negatives)) / (positives + negatives).sum(axis=-1)


def drawn_fit(free: int, curves: Curves, prevalence: float | None) -> Any:
    """The intercept or the slope of each draw, by a few of Newton's steps from the fit to the real rows."""
    prevalence = prevalence if free == 1 else None
    found, stated = _fit(curves.ranking, free, prevalence), _stated(curves).ravel()
    assert found is not None
    cases = np.atleast_2d(np.concatenate(curves.at(prevalence)[:2], axis=-1))
    filled = np.flatnonzero(cases.any(axis=0))
    # Single precision is several times quicker here, and its error is far below that of drawing.
    cases, x = (each[..., filled].astype(np.float32) for each in (cases, np.log(stated / (1 - stated))))
    is_positive, terms = filled < len(stated) // 2, np.stack([x**0, x])[:free]
    fits, products = (
        np.tile(found[0].astype(np.float32), (len(cases), 1)),
        (terms[:, None] * terms).reshape(free**2, -1),
    )
    for _ in range(_DRAWN_STEPS):
        fitted = 0.5 + 0.5 * np.tanh((fits[:, :1] + fits[:, 1:] * x) / 2)
        information = ((cases * fitted * (1 - fitted)) @ products.T).reshape(-1, free, free).astype(float)
        information += (1e-12 + 1e-6 * information.max(axis=(1, 2), keepdims=True)) * np.eye(free)
        step = np.linalg.solve(information, ((cases * (is_positive - fitted)) @ terms.T)[..., None])
        fits[:, :free] += step[..., 0] / np.maximum(abs(step).max(axis=1), 1)
    return fits[:, free - 1].astype(float)


@row_pass
def bins(ranking: Ranking) -> list[Bin]:
    """Those of the ten that hold any case. A probability of 1 is in the last."""
    edges = np.arange(BINS + 1) / BINS
    cuts = [*(edges if ranking.sign > 0 else -edges[::-1])[:-1].tolist(), 2.0]

    def mean(half: ClassScores, ranked: tuple[float, float]) -> float:
        start, stop = half.values.searchsorted(ranked).tolist()
        stated = sum(_total(block, block.values) for block in _blocks(half, False, start, stop))
        return float(probabilities(ranking, stated / ((half.before(stop) - half.before(start)) or 1)))

    filled = (ranked for ranked in pairwise(cuts) if ranking.counts_within(*ranked).flagged)
    return [Bin(ranked, (mean(ranking.positives, ranked), mean(ranking.negatives, ranked))) for ranked in filled]
