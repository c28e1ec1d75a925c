"""Is the model wearing out? Each figure period by period, at the one threshold."""

import math
from collections import Counter
from enum import Enum
from typing import Any

import numpy as np
from msgspec import Struct

from core.analysis import Lens
from core.dataset import Fate
from core.estimator import estimator_for, periods
from core.estimator.periods import Calendar
from core.evaluation import ManyClasses, Rows
from core.findings.change import Change, change_of, figures_of, watched
from core.findings.gaps import Side
from core.stats import drift
from core.stats.catalogue import METRICS
from core.stats.counts import Floats
from core.stats.drift import Drift, Readings
from core.stats.intervals import Estimate
from core.stats.memo import Remembering, once
from core.stats.metric import Metric
from core.stats.multiclass import ClassSample
from core.stats.sample import Sample

_NEARLY_ALL = 0.95  # Of the usual share of cases with an outcome.


class Direction(Enum):
    RISING = "rising"
    FALLING = "falling"
    UNCLEAR = "unclear"


class Spell(Struct, frozen=True, eq=False):
    """One period. `sample` is at any stated prevalence, and `flags` has every case with a result."""

    name: str
    place: int
    sample: Sample | ClassSample
    flags: Sample
    known: int
    awaiting: int
    is_pending: bool

    @property
    def flag_rate(self) -> Estimate:
        return self.flags.estimate(METRICS["flag_rate"])


class Trend(Struct, frozen=True):
    """`spells` are those that it rests on, which `drift` indexes. With no drift, one may still be a `lapse`."""

    spells: list[Spell]
    slope: Estimate
    drift: Drift | None = None
    lapse: Spell | None = None

    def bears_out(self, other: Trend) -> bool:
        """Whether this could be the very change that the other found."""
        if not (self.drift and other.drift):
            return self.lapse is not None and self.lapse is other.lapse
        first, last = (other.spells[at].place for at in other.drift.around)
        is_alike = self.drift.shape is other.drift.shape or not other.drift.is_shape_clear
        return is_alike and self.direction is other.direction and first <= self.spells[self.drift.since].place <= last

    @property
    def direction(self) -> Direction:
        if self.drift is None:
            return Direction.UNCLEAR
        return Direction.RISING if self.drift.size > 0 else Direction.FALLING


def _size(sample: Sample | ClassSample, metric: Metric) -> float:
    """About how many cases the figure rests on."""
    if isinstance(sample, ClassSample):
        cases = sample.observed.sum(axis=1)
        cases = cases[cases > 0]
        return float(cases.sum() if metric.key == "accuracy" else len(cases) ** 2 / (1 / cases).sum())
    seen, formula = sample.observed, metric.formula
    if formula and formula.fraction and not (sample.prevalence and formula.follows_prevalence):
        return float(formula.fraction(seen)[1])
    return max(2.0 * seen.positives * seen.negatives / float(seen.total), 1)


def _correlation(samples: list[Sample | ClassSample], metric: Metric) -> Floats | None:
    found = [
        each.plausible(metric) if isinstance(each, Sample) else each.right_or_wrong.plausible(METRICS["accuracy"])
        for each in samples
    ]
    if not all(found):
        return None
    with np.errstate(divide="ignore", invalid="ignore"):
        means: Any = [np.mean(draws or [], axis=0) for draws in found]
        correlation: Floats = np.corrcoef(means)
        return np.nan_to_num(correlation)


class History(Remembering, frozen=True, eq=False):
    calendar: Calendar
    spells: list[Spell]
    main: list[Metric]
    has_repeats: bool

    @property
    def pending(self) -> list[Spell]:
        return [spell for spell in self.spells if spell.is_pending]

    def _trend(self, samples: dict[Spell, Any], metric: Metric) -> Trend:
        spans = {spell: sample.recommended().estimate(metric).span for spell, sample in samples.items()}
        spans = {
            spell: span for spell, span in spans.items() if span and math.isfinite(sum(span)) and span[1] < span[2]
        }
        if len(spans) < 2:
            return Trend(
                list(spans), Estimate.undefined("it takes two periods with this figure and all their outcomes")
            )
        used = [samples[spell] for spell in spans]
        readings = Readings(
            np.array([spell.place for spell in spans], float),
            np.array(list(spans.values())),
            np.array([_size(sample, metric) for sample in used]),
            used[0].method.confidence,
            _correlation(used, metric) if self.has_repeats else None,
        )
        spells, moved = list(spans), drift.drift(readings, len(self.main))
        low = None if moved or metric not in self.main else drift.lapse(readings, len(self.main))
        if low is not None:  # So far out in the tail, a small period's standard error cannot be trusted.
            highest = used[low].among(len(used) * len(self.main)).estimate(metric).high
            others = np.average(np.delete(readings.spans[:, 0], low), weights=np.delete(readings.sizes, low))
            low = low if highest is not None and highest < others else None
        return Trend(spells, drift.slope(readings), moved, None if low is None else spells[low])

    @once
    def trend(self, metric: Metric) -> Trend:
        """The first outcomes to come in are seldom typical, so periods that await others are left out."""
        return self._trend({spell: spell.sample for spell in self.spells if not spell.is_pending}, metric)

    @once
    def flag_trend(self) -> Trend:
        return self._trend({spell: spell.flags for spell in self.spells}, METRICS["flag_rate"])

    @once
    def prevalence_trend(self) -> Trend:
        """As observed, whatever prevalence was stated. Needs two classes."""
        known = (spell for spell in self.spells if not spell.is_pending)
        tables = {spell: spell.sample.at(None) for spell in known if isinstance(spell.sample, Sample)}
        return self._trend(tables, METRICS["prevalence"])

    @property
    def _moved(self) -> list[Metric]:
        order = [Direction.FALLING, Direction.RISING, Direction.UNCLEAR]
        metrics = (metric for metric in self.main if self.trend(metric).drift or self.trend(metric).lapse)
        return sorted(metrics, key=lambda metric: order.index(self.trend(metric).direction))

    @property
    def dating(self) -> Trend | None:
        """The trend that says when it began. An AUC rests on all the cases, and so dates a change best."""
        return next(map(self.trend, self._moved), None)

    @property
    def noteworthy(self) -> list[Metric]:
        """The watched figures that moved or lapsed. A rate is easier to grasp, and leads where it dates it alike."""
        moved, dating = self._moved, self.dating
        alike = [each for each in moved if each.key != "auc" and dating and self.trend(each).bears_out(dating)]
        return list(dict.fromkeys([*alike[:1], *moved]))

    def may_be_too_soon(self, is_swapped: bool) -> bool:
        """Whether the class to be found grew rarer late on, as it does when “not yet” is written down as “no”."""
        if self.pending or self.verdict is not Change.WORSE or (moved := self.prevalence_trend().drift) is None:
            return False
        return (moved.size < 0) != is_swapped and moved.around[1] >= len(self.spells) / 2

    @property
    def verdict(self) -> Change:
        sides = {Direction.RISING: Side.HIGHER, Direction.FALLING: Side.LOWER, Direction.UNCLEAR: Side.UNCLEAR}
        return change_of({metric.key: sides[self.trend(metric).direction] for metric in self.main})


def _still_pending(known: list[int], awaiting: list[int]) -> int:
    """How many of the last periods have clearly fewer of their outcomes than the earlier half had."""
    cases, half = np.add(known, awaiting), max(len(known) // 2, 1)
    usual, pending = sum(known[:half]) / max(int(cases[:half].sum()), 1), 0
    for found, total in list(zip(known, cases.tolist(), strict=True))[:0:-1]:
        by_chance = total * usual - 2 * math.sqrt(total * usual * (1 - usual))
        if found and found >= min(_NEARLY_ALL * total * usual, by_chance):
            break
        pending += 1
    return pending if any(awaiting[len(known) - pending :]) else 0


def _pending_periods(evaluation: Rows, found: Calendar) -> int:
    given = evaluation.project.pending_periods
    return _still_pending(*periods.volumes(periods.by_period(evaluation.analysis, found))) if given is None else given


def still_to_come(evaluation: Rows) -> Counter[Fate]:
    """By their fate, the rows that lack an outcome only because it has not arrived yet."""
    if evaluation.dataset.strata or (found := calendar(evaluation)) is None:
        return Counter()
    since = len(found.names) - _pending_periods(evaluation, found)
    return periods.awaiting_since(periods.by_period(evaluation.analysis, found), max(since, 0))


def calendar(evaluation: Rows) -> Calendar | None:
    """Takes no pass over the rows."""
    return periods.calendar(evaluation.analysis, evaluation.source)


def followable(evaluation: Rows) -> dict[str, Metric]:
    """Every figure that has an interval."""
    return {key: metric for key, metric in figures_of(evaluation).items() if key != "partial_auc"}


def followed(evaluation: Rows) -> Metric:
    metrics = followable(evaluation)
    return metrics.get(evaluation.project.group_metric) or next(iter(metrics.values()))


def groups_are_periods(evaluation: Rows) -> bool:
    found = calendar(evaluation)
    return found is not None and found.of_groups is not None and not evaluation.source.second_group


@once
def history(evaluation: Rows) -> History | None:
    if (found := calendar(evaluation)) is None:
        return None
    analysis, project, threshold = (
        periods.by_period(evaluation.analysis, found),
        evaluation.project,
        evaluation.threshold,
    )
    estimator, (known, awaiting) = estimator_for(analysis, evaluation.lens, project.method), periods.volumes(analysis)
    flags = tables = estimator.groups(threshold)
    if any(awaiting):
        everyone = periods.of_every_result(analysis, evaluation.lens, threshold)
        flags = estimator_for(everyone, Lens(0), project.method).groups(None)
    samples: list[Sample | ClassSample] = [table.at(evaluation.setting.prevalence) for table in tables]
    if isinstance(evaluation, ManyClasses):
        samples = list(estimator.group_classes(evaluation.order))
    pending = _pending_periods(evaluation, found)
    spells = [
        Spell(name, place, samples[at], flags[at], known[at], awaiting[at], at >= len(known) - pending)
        for at, (name, place) in enumerate(zip(found.names, found.timeline.places, strict=True))
    ]
    main = watched(evaluation, [spell.sample for spell in spells if spell.known and not spell.is_pending])
    design = analysis.design()
    return History(found, spells, main, design is not None and design.cases is not None)
