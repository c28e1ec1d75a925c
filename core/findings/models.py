"""Is one model better than another, on the same cases?"""

from itertools import combinations, product
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from core.analysis import Lens
from core.estimator import estimator_for
from core.evaluation import ManyClasses, Rows, Scored
from core.findings.costs import costs
from core.findings.gaps import Gap, Side
from core.findings.recommendation import cheapest_within_capacity
from core.stats import comparison
from core.stats.catalogue import METRICS
from core.stats.comparison import Pair
from core.stats.intervals import Estimate
from core.stats.memo import once
from core.stats.sample import Sample
from core.stats.techniques import Technique

COST = "cost"
_MOST_GRADES = 10
COMPARED = ("sensitivity", "specificity", "precision", "npv", "f1", "balanced_accuracy", "lr_positive", "lr_negative")


class LikeForLike(Struct, frozen=True):
    """A score moved to a fixed rule's rate of false alarms. `gap` is its sensitivity there, minus the rule's."""

    score: Scored
    rule: Rows
    gap: Gap

    @property
    def positives_found(self) -> Estimate:
        counts = self.rule.counts
        return self.gap.estimate.mapped(lambda gap: counts.tp + gap * counts.positives).within((0, counts.positives))


class Comparison(Struct, frozen=True):
    """`gaps` are a − b, by metric key, and under COST for the total cost."""

    a: Rows
    b: Rows
    gaps: dict[str, Gap]

    def side_of(self, model: Rows, key: str) -> Side:
        return self.gaps[key].side if model is self.a else self.gaps[key].side.reversed

    def other_than(self, model: Rows) -> Rows:
        return self.b if model is self.a else self.a


def _at_the_thresholds(a: Rows, b: Rows, pair: Pair, is_corrected: bool) -> dict[str, Estimate]:
    confidence, prevalence = a.project.method.confidence, a.setting.prevalence

    def standing(ours: Sample, theirs: Sample) -> tuple[Sample, Sample]:
        return (
            (a.as_judged(ours), b.as_judged(theirs)) if is_corrected else (ours.at(prevalence), theirs.at(prevalence))
        )

    samples, found = standing(pair.a, pair.b), {}
    for metric in a.among(*COMPARED):
        if agreement := pair.exact.get(metric.key):
            first, second = (float(metric.value(sample.counts)) for sample in samples)
            found[metric.key] = agreement.difference(confidence, (first, second) if is_corrected else None)
        else:
            found[metric.key] = comparison.minus(*samples, metric)
    if a.priced_amounts and a.valued and b.valued:
        ours, theirs = (
            each.corrected(model.optimism if is_corrected else None) for model, each in ((a, a.valued), (b, b.valued))
        )
        found[COST] = ours.minus(theirs, a.setting.cost)
    elif a.setting.has_costs and pair.exact:
        (gain, loss), table = a.setting.stakes, a.projected.table
        terms = [(-gain * table.positives, found["sensitivity"]), (-loss * table.negatives, found["specificity"])]
        found[COST] = comparison.with_p(comparison.weighted_sum(terms, Technique.PAIRED), confidence)
    elif a.setting.has_costs:
        found[COST] = comparison.minus(*standing(a.as_priced(pair.a), b.as_priced(pair.b)), a.setting.cost)
    return found


def _unjudged(a: Rows, b: Rows) -> dict[str, Gap]:
    if isinstance(a, ManyClasses):
        return {"accuracy": Gap.alone(a.estimator.accuracy_difference(b.estimator))}
    gaps = {}
    if isinstance(a, Scored) and isinstance(b, Scored) and a.has_both_classes:
        gaps["auc"] = Gap.alone(a.estimator.auc_difference(b.estimator))
    a, b = a.in_use, b.in_use
    pair = a.estimator.pair(a.threshold, b.estimator, b.threshold)
    observed = _at_the_thresholds(a, b, pair, is_corrected=False)
    if a.optimism or b.optimism:
        return gaps | {key: Gap.alone(gap, observed[key]) for key, gap in _at_the_thresholds(a, b, pair, True).items()}
    return gaps | {key: Gap.alone(gap) for key, gap in observed.items()}


def _allow_for_looks(looks: list[tuple[dict[Any, Gap], Any]], confidence: float) -> None:
    """A verdict needs both its interval and its p, which Holm's method adjusts over these gaps."""
    tested = [(gaps, key) for gaps, key in looks if key in gaps and gaps[key].estimate.p is not None]
    for (gaps, key), p in zip(
        tested, comparison.holm([gaps[key].estimate.p or 0 for gaps, key in tested]), strict=True
    ):
        gaps[key] = replace(gaps[key], side=gaps[key].side if p < 1 - confidence else Side.UNCLEAR, adjusted_p=p)


def compared(models: list[Rows]) -> list[Comparison]:
    pairs = [Comparison(a, b, _unjudged(a, b)) for a, b in combinations(models, 2)]
    for key in {key for pair in pairs for key in pair.gaps}:
        _allow_for_looks([(pair.gaps, key) for pair in pairs], models[0].project.method.confidence)
    return pairs


@once
def by_class(shown: ManyClasses) -> dict[tuple[Rows, int], Gap]:
    """By other model and class: the share of that class that the shown model finds, minus the other's share."""
    method, gaps = shown.project.method, {}
    for other, at in product((model for model in shown.models if model is not shown), shown.order):
        ours, theirs = (estimator_for(shown.analysis, Lens(model.lens.model, at), method) for model in (shown, other))
        pair = ours.pair(None, theirs, None)
        agreement = pair.exact.get("sensitivity")
        gap = (
            agreement.difference(method.confidence)
            if agreement
            else comparison.minus(pair.a, pair.b, METRICS["sensitivity"])
        )
        gaps[other, at] = Gap.alone(gap)
    _allow_for_looks([(gaps, key) for key in gaps], method.confidence)
    return gaps


@once
def comparisons(evaluation: Rows) -> list[Comparison]:
    return compared(evaluation.models)


def like_for_like(pair: Comparison) -> LikeForLike | None:
    score, rule = (pair.a, pair.b) if isinstance(pair.a, Scored) else (pair.b, pair.a)
    if not isinstance(score, Scored) or isinstance(rule, Scored) or not (score.has_both_classes and rule.counts.tn):
        return None
    return LikeForLike(score, rule, Gap.alone(score.estimator.like_for_like(rule.estimator)))


class Cheapest(Struct, frozen=True):
    """`ranked` runs from the lowest expected cost up. The first wins only if it is clearly below every other."""

    ranked: list[Rows]
    pairs: list[Comparison]

    def beaten_by(self, model: Rows) -> list[Rows]:
        """Those that clearly cost more, cheapest first."""
        its = (pair for pair in self.pairs if model in (pair.a, pair.b))
        dearer = [pair.other_than(model) for pair in its if pair.side_of(model, COST) is Side.LOWER]
        return [each for each in self.ranked if each in dearer]

    @property
    def level_with(self) -> list[Rows]:
        return [each for each in self.ranked[1:] if each not in self.beaten_by(self.ranked[0])]

    @property
    def winner(self) -> Rows | None:
        return None if self.level_with else self.ranked[0]


def _cheapest(models: list[Rows], pairs: list[Comparison]) -> Cheapest:
    ranked = sorted(models, key=lambda model: model.in_use.costed.estimate_of(model.setting.cost).value or 0)
    return Cheapest(ranked, pairs)


@once
def cheapest(evaluation: Rows) -> Cheapest | None:
    """As the thresholds stand."""
    applies = costs(evaluation) and len(evaluation.models) > 1 and not isinstance(evaluation, ManyClasses)
    return _cheapest(evaluation.models, comparisons(evaluation)) if applies else None


@once
def cheapest_once_fitted(evaluation: Rows) -> Cheapest | None:
    """A good score must not lose only because nobody has moved its threshold. None if moving them changes nothing.

    Zones stay as they were set.
    """
    models = [(not model.model.second and cheapest_within_capacity(model)) or model for model in evaluation.models]
    is_same = [model.counts for model in models] == [model.counts for model in evaluation.models]
    return None if is_same or not cheapest(evaluation) else _cheapest(models, compared(models))


def could_share_threshold(shown: Scored) -> list[Scored]:
    """The other scores, such as a second reader's ratings, that could share a threshold which was set by hand."""

    def scale(model: Scored) -> object:
        return model.ranking.extent, model.lens.sign, model.model.order

    def is_apart(model: Scored) -> bool:
        """Two probabilities may well have thresholds of their own, but two readers' grades seldom do."""
        low, high = model.ranking.extent
        are_grades = bool(model.model.order) or (1 < high - low <= _MOST_GRADES and (high - low) % 1 == 0)
        return model.is_fitted or (are_grades and model.threshold != shown.threshold)

    others = (model for model in shown.models if isinstance(model, Scored) and is_apart(model))
    return [] if shown.model.threshold is None else [model for model in others if scale(model) == scale(shown)]
