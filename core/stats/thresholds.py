"""Choosing a threshold by a rule, and what to expect of that choice on new data."""

import bisect
import math
from typing import Any, Literal

import numpy as np
from msgspec import Struct

from core.stats.catalogue import METRICS
from core.stats.costs import Setting
from core.stats.counts import Counts, Floats
from core.stats.intervals import SEED
from core.stats.memo import Remembering, once, row_pass
from core.stats.ranking import Ranking

RuleKind = Literal["cost", "youden", "f1", "sensitivity", "specificity", "precision", "top"]
TARGETED: tuple[RuleKind, ...] = ("sensitivity", "specificity", "precision", "top")
ASSURABLE: tuple[RuleKind, ...] = ("sensitivity", "specificity")
FOLLOW_PREVALENCE: tuple[RuleKind, ...] = ("cost", "f1", "precision")
RESAMPLES = 500
_ROUNDING = 8 * np.finfo(float).eps


class Rule(Struct, frozen=True):
    kind: RuleKind
    target: float = 0
    assured: bool = False  # The target must hold on new cases, at the confidence level.
    per: str = ""  # The period that a number of cases to review is for, if it is not for all of them.


class Optimum(Struct, frozen=True):
    """`optima` are the equally good thresholds, strictest first. Short of a target, they come closest to it."""

    optima: tuple[float, ...]
    reached: bool = True

    @property
    def threshold(self) -> float:
        return self.optima[0]


class Options(Struct, frozen=True):
    """Thresholds worth trying, strictest first, with their counts."""

    thresholds: Floats
    counts: Counts

    def take(self, which: Any) -> Options:
        return Options(self.thresholds[which], Counts(*(cell[which] for cell in self.counts)))


def options(ranking: Ranking) -> Options:
    """A score that only negatives have flags more of them for no gain, so it can win only as the strictest of all."""
    steps = ranking.steps
    inner = ranking.sign * steps.values[::-1]
    kept = ranking.usable(inner) == inner
    ends = ranking.candidates(np.array([-math.inf, math.inf]))
    fn, tn = steps.positives_below[::-1][kept], steps.negatives_below[::-1][kept]
    inside = Counts(ranking.positives.total - fn, ranking.negatives.total - tn, fn, tn)
    # The loosest end matters only when it stands in for positives that lie past it.
    first, last = ends[:1], ends[-1:] if len(kept) and not kept[-1] else ends[:0]
    thresholds = np.concatenate((first, inner[kept], last)) + 0.0
    cells = zip(ranking.counts_at(first), inside, ranking.counts_at(last), strict=True)
    distinct = np.concatenate(([True], thresholds[1:] != thresholds[:-1]))
    return Options(thresholds, Counts(*map(np.concatenate, cells))).take(distinct)


@row_pass
def _convex_hull(ranking: Ranking) -> Options:
    """The ROC points not under a chord. Cost, Youden and F1 are always best at one of these few."""
    candidates = options(ranking)
    while len(candidates.thresholds) > 2:
        rise, run = np.diff(candidates.counts.tp).astype(float), np.diff(candidates.counts.fp).astype(float)
        dented = rise[:-1] * run[1:] < rise[1:] * run[:-1]
        if dented.sum() * 100 <= len(dented):
            break
        candidates = candidates.take(np.flatnonzero(np.concatenate(([True], ~dented, [True]))))
    return candidates


def _merit(rule: Rule, counts: Counts, setting: Setting) -> tuple[Any, Any]:
    """How good each table is, and how far it falls short of the rule's target."""

    def rate(key: str) -> Any:
        projected = counts.at_prevalence(setting.prevalence) if key in ("precision", "f1") else counts
        return np.nan_to_num(METRICS[key].value(projected), nan=-1)

    match rule.kind:
        case "cost":
            return -setting.cost(counts) / (counts.total * (max(map(abs, (*setting.prices, *setting.stakes))) or 1)), 0
        case "youden":
            return rate("youden_j"), 0
        case "f1":
            return rate("f1"), 0
        case "top":
            return counts.flagged / counts.total, np.maximum(counts.flagged - rule.target, 0)
        case _:
            shortfall = np.maximum(rule.target - rate(rule.kind) - _ROUNDING, 0)
            return rate("specificity" if rule.kind == "sensitivity" else "sensitivity"), shortfall


def _winners(rule: Rule, counts: Counts, setting: Setting) -> tuple[Any, bool]:
    """A mask of the best tables along the last axis, and whether they reach the target."""
    merit, shortfall = np.broadcast_arrays(*_merit(rule, counts, setting))
    merit = np.where(shortfall == shortfall.min(axis=-1, keepdims=True), merit, -np.inf)
    return merit >= merit.max(axis=-1, keepdims=True) - _ROUNDING, not shortfall.min()


def _then_nobody(candidates: Options, ranking: Ranking) -> Options:
    """Flagging nobody comes last, so that an observed score wins a tie with it."""
    cells = zip(candidates.counts, ranking.counts_at(ranking.nobody), strict=True)
    return Options(np.append(candidates.thresholds, ranking.nobody), Counts(*(np.append(*pair) for pair in cells)))


def top(ranking: Ranking, most: float, prevalence: float | None = None) -> float:
    """The loosest threshold that flags no more than `most` cases. Ties are never split."""

    def fits(ranked: float) -> bool:
        return bool(ranking.counts_at(ranking.usable(ranking.sign * ranked)).at_prevalence(prevalence).flagged <= most)

    halves = (ranking.positives.values, ranking.negatives.values)
    fitting = [values[at] for values in halves if (at := bisect.bisect_left(values, True, key=fits)) < len(values)]
    return float(ranking.usable(ranking.sign * min(fitting))) if fitting else ranking.nobody


def _best(candidates: Options, ranking: Ranking, rule: Rule, setting: Setting) -> Optimum:
    candidates = _then_nobody(candidates, ranking)
    winners, reached = _winners(rule, candidates.counts, setting)
    return Optimum(tuple(candidates.thresholds[winners].tolist()), reached)


@row_pass
def _on_target(ranking: Ranking, rule: Rule, setting: Setting) -> Optimum:
    return _best(options(ranking), ranking, rule, setting)


def _as_it_matters(rule: Rule, setting: Setting) -> Setting:
    """Without what the rule ignores, so that changing that does not repeat the search."""
    return setting if rule.kind == "cost" else Setting(setting.prevalence if rule.kind in FOLLOW_PREVALENCE else None)


def choose(ranking: Ranking, rule: Rule, setting: Setting) -> Optimum:
    if rule.kind == "top":
        return Optimum((top(ranking, rule.target, setting.prevalence if rule.per else None),))
    if rule.kind in TARGETED:
        return _on_target(ranking, rule, _as_it_matters(rule, setting))
    return _best(_convex_hull(ranking), ranking, rule, setting)


def cases_to_assure(target: float, confidence: float) -> int | None:
    """The fewest cases of a class that, with no mistake allowed, assure the target. None can assure 100%."""
    return math.ceil(math.log(1 - confidence) / math.log(target) - 1e-9) if target < 1 else None


def assured(ranking: Ranking, rule: Rule, confidence: float) -> Rule | None:
    """The target that allows the most mistakes with which the binomial distribution still assures `rule`'s."""
    from scipy.special import betainc

    cases = (ranking.positives if rule.kind == "sensitivity" else ranking.negatives).total

    def is_too_many(mistakes: int) -> bool:  # The binomial distribution function, for any number of cases.
        return bool(betainc(cases - mistakes, mistakes + 1, rule.target) > 1 - confidence)

    allowed = bisect.bisect_left(range(cases), True, key=is_too_many) - 1
    return Rule(rule.kind, 1 - allowed / cases) if allowed >= 0 else None


class Optimism(Struct, frozen=True):
    """By how much choosing a threshold on these cases flatters each rate, and the threshold of each resample."""

    sensitivity: float
    specificity: float
    thresholds: Floats
    of_amounts: tuple[float, float] | None = None  # The same two rates in money, where amounts chose the threshold.

    def mirrored(self) -> Optimism:
        return Optimism(self.specificity, self.sensitivity, self.thresholds, self.of_amounts and self.of_amounts[::-1])


class Resamples(Remembering, frozen=True, eq=False):
    """A thinned curve, and its counts with a row for each resample."""

    observed: Options
    drawn: Counts

    def flattery(self, winners: Any) -> tuple[float, float]:
        """How much better each rate looks, on average, in a resample at its own winner than it is there for real."""
        there = Counts(*(cell[np.arange(len(winners)), winners] for cell in self.drawn))
        here = self.observed.take(winners).counts
        found, cleared = (np.nan_to_num(METRICS[key].value(there) - METRICS[key].value(here)) for key in ASSURABLE)
        return float(found.mean()), float(cleared.mean())


@row_pass
def resamples(ranking: Ranking) -> Resamples:
    """The bootstrap, within each class."""
    curve, generator = Options(*ranking.curve), np.random.default_rng(SEED)
    curve = _then_nobody(curve.take(np.diff(curve.counts.tp, prepend=-1) > 0), ranking)  # As in `options`.

    def resample(flagged: Any, total: int) -> Any:
        drawn = generator.multinomial(total, np.diff(flagged[:-1], prepend=0, append=total) / total, RESAMPLES)
        drawn = drawn.cumsum(axis=1, dtype=float)
        drawn[:, -1] = 0  # The last threshold flags nobody.
        return drawn

    positives, negatives = ranking.positives.total, ranking.negatives.total
    tp, fp = resample(curve.counts.tp, positives), resample(curve.counts.fp, negatives)
    return Resamples(curve, Counts(tp, fp, positives - tp, negatives - fp))


@once
def _optimism(resampled: Resamples, rule: Rule, setting: Setting) -> Optimism:
    winners = _winners(rule, resampled.drawn, setting)[0].argmax(axis=1)
    return Optimism(*resampled.flattery(winners), resampled.observed.thresholds[winners])


def optimism(resampled: Resamples, rule: Rule, setting: Setting) -> Optimism:
    """Harrell's: the rule is applied to each resample, and judged there and on the real cases."""
    return _optimism(resampled, rule, _as_it_matters(rule, setting))
