"""A fixed rule has for rivals not only the other models as they stand, but every threshold of their scores."""

import math

import numpy as np
from msgspec import Struct

from core.evaluation import ManyClasses, Rows, Scored
from core.findings.gaps import Side
from core.findings.guessing import beats_guessing
from core.findings.models import COST, compared
from core.findings.recommendation import cheapest_within_capacity
from core.stats.counts import Counts
from core.stats.memo import once
from core.stats.thresholds import Rule

Prices = tuple[float, float]  # Of a miss, in false alarms: the lowest and the highest.


def _scores_beside(model: Rows) -> list[Scored]:
    if isinstance(model, Scored | ManyClasses) or not model.has_both_classes:
        return []
    return [each for each in model.models if isinstance(each, Scored) and beats_guessing(each)]


def _ahead(own: Counts, rivals: Counts, prices: Prices) -> Prices | None:
    """`rivals` may be a whole curve, and at another prevalence."""
    more_missed = np.atleast_1d(own.fn - own.positives * rivals.fn / rivals.positives).round(9)
    fewer_alarms = np.atleast_1d(own.negatives * rivals.fp / rivals.negatives - own.fp).round(9)
    if (fewer_alarms[more_missed == 0] < 0).any():
        return None
    low = (fewer_alarms[more_missed < 0] / more_missed[more_missed < 0]).max(initial=prices[0])
    high = (fewer_alarms[more_missed > 0] / more_missed[more_missed > 0]).min(initial=prices[1])
    return (float(low), float(high)) if low < high else None


def _ahead_of_thresholds(rule: Rows, score: Scored, prices: Prices) -> Prices | None:
    return _ahead(rule.projected.table, score.ranking.curve[1], prices)


def ahead_of_rivals(model: Rows, prices: Prices) -> Prices | None:
    """Of these prices, those at which no other model does better."""
    left: Prices | None = prices
    for rival in (each for each in model.models if each is not model):
        left = left and _ahead(model.judged.table, rival.judged.table, left)
    for score in _scores_beside(model):
        left = left and _ahead_of_thresholds(model, score, left)
    return left


class Outdone(Struct, frozen=True):
    """`by` is a score at one threshold, which does better than the rule on the figure with this key."""

    by: Scored
    key: str
    is_clear: bool


def _at_one_threshold(score: Scored, rule: Rule) -> Scored:
    return score.variant(score.project.with_model(second=None).with_threshold(None, rule))


def _contest(rule: Rows, score: Scored) -> tuple[Scored, str, bool]:
    """The score's fairest threshold, the figure to go by, and whether it did better on these cases."""
    own = rule.counts
    if rule.project.goals:  # They say what balance is wanted, so the score must do better at that balance.
        rival = _at_one_threshold(score, Rule("specificity", own.tn / own.negatives))
        return rival, "sensitivity", rival.counts.tp > own.tp and rival.counts.fp <= own.fp
    if rule.setting.has_costs:
        capacity = cheapest_within_capacity(score)
        is_limited = capacity is not None and capacity.budget is not None
        rival = capacity if capacity and is_limited else _at_one_threshold(score, Rule("cost"))
        ours, theirs = (each.costed.estimate_of(rule.setting.cost).value or 0 for each in (rule, rival))
        return rival, COST, theirs < ours
    is_never_best = _ahead_of_thresholds(rule, score, (0, math.inf)) is None
    return _at_one_threshold(score, Rule("youden")), "balanced_accuracy", is_never_best


@once
def outdone(rule: Rows) -> Outdone | None:
    """A combination is more work than one of its tests, so it must do better. Any other rule must be clearly behind."""
    found = []
    for score in _scores_beside(rule) if rule.counts.tn else ():
        rival, key, did_better = _contest(rule, score)
        gap = compared([rival, rule])[0].gaps.get(key)
        is_clear = gap is not None and gap.side is (Side.LOWER if key == COST else Side.HIGHER)
        is_clear = is_clear and (did_better or key == "balanced_accuracy")
        if is_clear or (did_better and rule.model.combines):
            found.append(Outdone(rival, key, is_clear))
    return max(found, key=lambda each: each.is_clear, default=None)
