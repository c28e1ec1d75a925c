"""A project's evidence, with the swap, the threshold and the setting resolved. Its type says what can be asked."""

import math
import operator
from collections.abc import Hashable
from typing import Any, Self, cast

import numpy as np
from msgspec.structs import replace

from core.analysis import Analysis, Combined, Lens
from core.estimator import estimator_for
from core.estimator.amounts import Amounts, class_amounts
from core.estimator.periods import Calendar, calendar
from core.estimator.rules import Chooser, Chosen, with_counted_flags
from core.files.cells import label_key, parse_number
from core.model import Combination
from core.project import Project
from core.source import Condition, Period, Test
from core.stats import drawn
from core.stats.amounts import Valued
from core.stats.catalogue import CLASS_METRICS, METRICS
from core.stats.costs import Setting
from core.stats.counts import Counts, Equivocal, Floats, Treatment
from core.stats.intervals import Estimate
from core.stats.metric import FromClasses, FromProbabilities, FromScores, FromTable, Metric
from core.stats.multiclass import ClassSample
from core.stats.ranking import BEYOND
from core.stats.sample import Sample
from core.stats.threads import cached
from core.stats.thresholds import Optimism, Optimum, Rule
from core.uses import ZoneNames


def evaluate(project: Project, analysis: Analysis | None = None) -> Evaluation:
    """Quick enough for every frame, once the rows have been sorted."""
    if project.counts is not None:
        return TypedCounts(project, analysis, project.counts)
    assert analysis is not None
    return _of_rows(project, analysis)


def _of_rows(project: Project, analysis: Analysis) -> Rows:
    kind = Scored if project.models[project.shown].scored else ManyClasses if analysis.dataset.is_multiclass else Rows
    return kind(project, analysis)


def _combined(project: Project, analysis: Analysis, way: Combination) -> Combined:
    parts = [_of_rows(project.showing(at), analysis) for at in range(len(project.tests))]
    cuts = tuple((cut.lens, cut.written_threshold) for cut in cuts_of(parts, way))
    if way is not Combination.GREY_ZONE:
        return Combined(cuts, way.needs_all)
    loose, strict, second = cuts
    return Combined((loose, second), True, strict)


def cuts_of(tests: list[Rows], way: Combination) -> list[Rows]:
    """The tests at the thresholds that this combination uses.

    Of a grey zone's two, ruling out together takes the one that rules out, and ruling in the one that rules in.
    """
    if way is not Combination.GREY_ZONE:
        return [test.edges[way.needs_all] for test in tests]
    first, second = in_order_of_use(tests)
    return [*first.edges, second]


def in_order_of_use(tests: list[Rows]) -> list[Rows]:
    """The one with a grey zone comes first."""
    return sorted(tests, key=lambda test: test.model.second is None)


def _setting(project: Project, analysis: Analysis | None, has_both_classes: bool) -> Setting:
    """Without the stated prevalence where nothing can be projected to it."""
    setting = project.setting
    if analysis and analysis.dataset.amounts is not None and setting.takes_amounts:
        means = class_amounts(analysis, Lens(0, project.focus_class, project.swapped))[0]
        setting = setting.at_mean_amount(float(means[int(setting.acts_on_negative)]))
    return setting if has_both_classes and not project.agreement else replace(setting, prevalence=None)


class Evaluation:
    """What all evidence has: a 2×2 table. Findings are kept in `results`. `file` outlives a what-if."""

    computable: tuple[type, ...] = (FromTable,)

    def __init__(
        self, project: Project, analysis: Analysis | None, sample: Sample, equivocal: Equivocal | None
    ) -> None:
        self.project, self.sample, self.equivocal, self.file = project, sample, equivocal, analysis
        self.counts, self.observed = sample.counts, sample.observed
        self.is_weighted = self.counts != self.observed  # The counts are then estimates for everyone.
        self.has_both_classes = self.counts.has_both_classes and sample.is_whole
        self.setting = _setting(project, analysis, self.has_both_classes)
        self.projected = sample.at(self.setting.prevalence)
        self.results: dict[Hashable, Any] = {}

    @property
    def in_use(self) -> Evaluation:
        """At the threshold that is acted on, where there are two."""
        return self

    def of(self, project: Project) -> Evaluation:
        return evaluate(project, self.file)

    def as_used(self) -> Self:
        """With the class that is acted on as the positive one."""
        return cast(Self, self._swapped) if self.project.acts_on_other_class else self

    @cached
    def _swapped(self) -> Evaluation:
        return self.of(self.project.swap())

    @property
    def set_aside(self) -> int:
        """How many results were equivocal."""
        return self.equivocal.total if self.equivocal else 0

    @property
    def unchecked(self) -> tuple[int, int]:
        """The flagged and the cleared whom the observed counts stand in for, besides themselves."""
        counts, seen = self.counts, self.observed
        flagged, cleared = (
            max(round(more), 0) for more in (counts.flagged - seen.flagged, counts.cleared - seen.cleared)
        )
        return (flagged, cleared) if self.sample.is_whole else self.project.unchecked

    @property
    def optimism(self) -> Optimism | None:
        return None

    @property
    def flags_here(self) -> float:
        """Whatever prevalence was stated."""
        return float(self.counts.flagged)

    @property
    def flags(self) -> float:
        """How many of the cases there are to act on."""
        return float(self.projected.table.flagged) if self.setting.prevalence else self.flags_here

    @cached
    def judged(self) -> Sample:
        """What verdicts rest on."""
        return self.as_judged(self.projected)

    @property
    def priced_amounts(self) -> Amounts | None:
        """The rows' own amounts, where they are what a catch is worth."""
        return None

    @property
    def tables(self) -> tuple[Counts, ...]:
        """What a cost is worked out from: the counts, and any amounts."""
        return (self.as_priced(self.sample).counts,)

    @property
    def costed(self) -> Sample | Valued:
        """`judged` as it is priced, with any amounts."""
        priced = self.as_priced(self.projected)
        return self.judged if priced is self.projected else self.as_judged(priced)

    def as_priced[Kind: Sample](self, sample: Kind) -> Kind:
        """Its own sample, with the flags that would be paid for."""
        return sample

    def as_judged(self, sample: Sample) -> Sample:
        """At the stated prevalence, and less any optimism of a threshold fitted to the cases."""
        found, sample = self.optimism, sample.at(self.setting.prevalence)
        return sample.corrected(found.sensitivity, found.specificity) if found else sample

    @property
    def unclear(self) -> Sample | None:
        """The equivocal results, as a sample of their own."""
        raise NotImplementedError

    def counting_equivocal(self, sample: Sample) -> dict[Treatment, Sample]:
        return {way: sample.mapped(way.apply, unclear) for way in Treatment} if (unclear := self.unclear) else {}

    @cached
    def metrics(self) -> dict[str, Metric]:
        return {key: metric for key, metric in self._known(METRICS).items() if type(metric.computed) in self.computable}

    @property
    def can_project(self) -> bool:
        return self.has_both_classes and "precision" in self.metrics

    def estimate(self, key: str) -> Estimate:
        """As observed."""
        return self.sample.estimate(METRICS[key])

    def among(self, *keys: str) -> list[Metric]:
        """Those of these metrics that apply."""
        return [self.metrics[key] for key in keys if key in self.metrics]

    def _known(self, metrics: dict[str, Metric]) -> dict[str, Metric]:
        """Without those that need the truth, when the comparator is only another test."""
        return {key: metric for key, metric in metrics.items() if metric.agreement or not self.project.agreement}


class TypedCounts(Evaluation):
    """Four counts. Typed over a file's own, they are a what-if, and the rows are out of sight."""

    def __init__(self, project: Project, analysis: Analysis | None, counts: Counts) -> None:
        sample = Sample(counts, project.method)
        super().__init__(
            project,
            analysis,
            drawn.partly_checked(sample, *project.unchecked) if any(project.unchecked) else sample,
            project.equivocal,
        )

    @property
    def unclear(self) -> Sample | None:
        if self.equivocal is None:
            return None
        sample = Sample(Counts(self.equivocal.positives, self.equivocal.negatives, 0, 0), self.project.method)
        return drawn.partly_checked(sample, 0, 0) if any(self.project.unchecked) else sample


class Rows(Evaluation):
    """The shown model's results, case by case."""

    threshold: float | None = None

    def __init__(self, project: Project, analysis: Analysis) -> None:
        assert project.source is not None
        self.analysis, self.dataset, self.source = analysis, analysis.dataset, project.source
        self.model = project.models[project.shown]
        key = _combined(project, analysis, self.model.combines) if self.model.combines else project.shown
        self.lens = Lens(
            key, project.focus_class, project.swapped, self.model.lower_is_positive, bool(self.model.by_value)
        )
        self.estimator = estimator_for(analysis, self.lens, project.method)
        self.amounts = None if self.dataset.amounts is None else Amounts(analysis, self.lens, project.method)
        self._priced = self.amounts if project.setting.takes_amounts else None
        self._set_threshold(project)
        super().__init__(project, analysis, self.estimator.sample(self.threshold), analysis.equivocal(self.lens))

    def _set_threshold(self, project: Project) -> None:
        """Labels have none."""

    @property
    def written_threshold(self) -> float | None:
        return None

    @property
    def unclear(self) -> Sample | None:
        return self.estimator.equivocal()

    @property
    def edges(self) -> tuple[Rows, Rows]:
        """At the threshold that clears, and at the one that flags. Without a grey zone they are one."""
        return self, self

    @property
    def in_use(self) -> Rows:
        """A middle zone that is reviewed, or priced, is acted on like the top one."""
        is_acted_on = self.project.zone_names is ZoneNames.REVIEW or self.setting.has_costs
        return self.edges[self.project.acts_on_other_class] if is_acted_on else self

    @property
    def optimism(self) -> Optimism | None:
        """A combination is flattered by at most the sum of what flatters its tests."""
        cuts = set(cuts_of(self.models[:-1], self.model.combines)) if self.model.combines else set()
        if not (found := [cut.optimism for cut in cuts if cut.optimism]):
            return None
        rates = np.clip([(each.sensitivity, each.specificity) for each in found], 0, None).sum(axis=0)
        return Optimism(float(rates[0]), float(rates[1]), np.empty(0))

    @property
    def priced_amounts(self) -> Amounts | None:
        return self._priced

    @property
    def tables(self) -> tuple[Counts, ...]:
        return (*super().tables, self._priced.table(self.threshold)) if self._priced else super().tables

    @cached
    def valued(self) -> Valued | None:
        found = self.amounts.valued(self.threshold) if self.amounts else None
        return found and replace(found, cases=self.as_priced(found.cases))

    @property
    def costed(self) -> Sample | Valued:
        return self.valued.corrected(self.optimism) if self._priced and self.valued else super().costed

    @cached
    def models(self) -> list[Rows]:
        project, places = self.project, range(len(self.project.models))
        return [self if at == project.shown else _of_rows(project.showing(at), self.analysis) for at in places]


class ManyClasses(Rows):
    """Its 2×2 table is of one class against the rest."""

    @cached
    def order(self) -> list[int]:
        return list(self.project.class_order or range(len(self.dataset.classes)))

    @cached
    def classes(self) -> ClassSample:
        return self.estimator.classes(self.order)

    @cached
    def class_metrics(self) -> dict[str, Metric]:
        def applies(metric: Metric) -> bool:
            return bool(self.project.class_order) or not (
                isinstance(metric.computed, FromClasses) and metric.computed.needs_order
            )

        return {key: metric for key, metric in self._known(CLASS_METRICS).items() if applies(metric)}


class Scored(Rows):
    """`rule` is how the threshold is chosen from the data, if it is. An infinite threshold flags nobody."""

    threshold: float

    def _set_threshold(self, project: Project) -> None:
        model, self.ranking = self.model, self.estimator.ranking
        in_range = (
            not (model.lower_is_positive or model.by_value) and model.may_be_probability and self._lies_within_0_and_1()
        )
        # A word such as "not detected" has a rank, but no probability that could be judged.
        self.is_probability = in_range and not self.dataset.results[project.shown].has_words
        self.computable = (FromTable, FromScores, FromProbabilities) if self.is_probability else (FromTable, FromScores)
        given = self.checked_from if model.threshold is None else model.threshold
        is_unset = model.rule is None and given is None and not in_range
        is_whole = not any(self.analysis.unchecked_sides(self.lens, math.inf))
        self.can_choose = self.ranking.has_both_classes and is_whole
        self.rule = (Rule("youden") if is_unset else model.rule) if self.can_choose else None
        self.optimum: Optimum | None = None
        self._chosen: Chosen | None = None
        everyone = self.analysis.everyone(self.lens)
        self.everyone = everyone and estimator_for(*everyone, project.method)
        self._all_scores = self.everyone.ranking if self.everyone else None
        self._priced_ranking = self.ranking
        if self._all_scores and self.can_choose and not project.setting.prevalence:
            self._priced_ranking = with_counted_flags(self.ranking, self._all_scores)
        self._origin = None if model.set_while_swapped == project.swapped else Scored(project.swap(), self.analysis)
        if self._origin:
            self.optimum = self._origin.optimum
            self.threshold = (self._all_scores or self.ranking).mirror_of(self._origin.threshold)
        elif self.rule:
            self._chooser = self._chooser_for(project, self.rule)
            self._chosen = self._chooser.choose(self.rule)
            self.optimum, self.threshold = self._chosen.optimum, self._chosen.optimum.threshold
        elif given is not None:
            self.threshold = given
        else:  # There is nothing to choose by, so start in the middle.
            scores, (low, high) = self.ranking.curve[0], self.ranking.reporting_limits
            self.threshold = min(max(0.5 if in_range else float(scores[len(scores) // 2]), low), high)

    @cached
    def written_threshold(self) -> float:
        """A chosen threshold goes to new cases as it is written for the user. On these it gives the same table."""
        return self.shortest(self.threshold) if self.rule and not self.model.has_notation else self.threshold

    @property
    def is_percent(self) -> bool:
        """Whether the file writes the scores so."""
        return self.dataset.results[self.project.shown].is_percent and not self.model.by_value

    @property
    def checked_from(self) -> float | None:
        """A cut on this score that decided who was checked is the threshold that was in use."""
        wanted = (label_key(self.model.column), Test.AT_MOST if self.model.lower_is_positive else Test.AT_LEAST)
        conditions = (by for by in self.source.sampled_by if isinstance(by, Condition))
        cuts = [by for by in conditions if (label_key(by.column), by.test) == wanted]
        is_plain = not (self.model.has_notation or self.model.by_value)
        return parse_number(cuts[0].values[0]) if cuts and is_plain else None

    def _chooser_for(self, project: Project, rule: Rule) -> Chooser:
        periods = None
        if rule.per and (arriving := project.volume.per(Period(rule.per))):
            periods = (self.ranking.positives.total + self.ranking.negatives.total) / arriving
        elif rule.per and (dated := self.periods(Period(rule.per))):
            periods = len(dated.names)
        blocked = 0.0
        if project.reviews_between:
            other = Scored(project.exchanged(), self.analysis)
            blocked = other.flags if rule.per else other.flags_here
        setting = _setting(project, self.analysis, True)
        return Chooser(self.estimator, setting, self._priced, periods, blocked, self._all_scores, self._priced_ranking)

    def periods(self, length: Period) -> Calendar | None:
        """The file's own, if they are of this length."""
        found = calendar(self.analysis, self.source)
        return found if found and found.timeline.period is length else None

    @property
    def flags_here(self) -> float:
        """A row that was never checked still has its score, so these are counted where the table only estimates."""
        return float((self._all_scores.counts_at(self.threshold) if self._all_scores else self.counts).flagged)

    def as_priced[Kind: Sample](self, sample: Kind) -> Kind:
        if self._priced_ranking is self.ranking:
            return sample
        moves = np.subtract(self._priced_ranking.counts_at(self.threshold), self.counts).tolist()
        return sample.mapped(lambda table: Counts(*map(operator.add, table, moves, strict=True)))

    def shortest(self, threshold: float) -> float:
        """In as few digits as flag the same rows, checked or not."""
        return (self._all_scores or self.ranking).shortest(threshold)

    @property
    def budget(self) -> float | None:
        """How many of these cases can be flagged."""
        found = self.as_set._chosen
        return found.applied.target if found and found.applied.kind == "top" and not found.is_stand_in else None

    def _lies_within_0_and_1(self) -> bool:
        halves = (self.ranking.positives.values, self.ranking.negatives.values)
        ends = (*self.ranking.extent, *(self.lens.sign * end for half in halves for end in (*half[:1], *half[-1:])))
        return all(0 <= end <= 1 or abs(end) == BEYOND for end in ends)

    @property
    def as_set(self) -> Scored:
        """With the class positive that was so when the threshold was set."""
        return self._origin or self

    @property
    def is_fitted(self) -> bool:
        """Whether the outcomes chose the threshold. A review budget looks at none."""
        return self.rule is not None and self.rule.kind != "top"

    @property
    def optimism(self) -> Optimism | None:
        # Flagging nobody does the same anywhere.
        if not (self.rule and self.is_fitted) or math.isinf(self.as_set.threshold):
            return None
        if self._origin:
            return self._origin.optimism and self._origin.optimism.mirrored()
        return self._chooser.optimism(self._chosen.applied) if self._chosen else None

    @property
    def lacks_cases_to_assure(self) -> bool:
        found = self.as_set._chosen
        return bool(self.rule and self.rule.assured and found and found.is_stand_in)

    def tables_at(self, thresholds: Floats) -> list[Counts]:
        """As `tables`, along a curve."""
        rankings = (self._priced_ranking, self._priced.ranking) if self._priced else (self._priced_ranking,)
        return [ranking.counts_at(thresholds) for ranking in rankings]

    def chosen_by(self, rule: Rule) -> Scored:
        return self.variant(self.project.with_threshold(None, rule))

    def variant(self, project: Project) -> Scored:
        """The last of each kind is kept, with its findings: it does not change as the threshold in use is dragged."""
        model = project.models[project.shown]
        key = (Scored.variant, project.shown, model.by_value, model.rule and replace(model.rule, target=0))
        last: Scored | None = self.analysis.results.get(key)
        if last is None or last.project != project:
            last = self.analysis.results[key] = Scored(project, self.analysis)
        return last

    @cached
    def second(self) -> Scored | None:
        """At the other edge of the grey zone."""
        return Scored(self.project.exchanged(), self.analysis) if self.model.second else None

    @property
    def edges(self) -> tuple[Scored, Scored]:
        """Where the targets of the two thresholds cross, one threshold meets both."""
        loose, strict = sorted((self.second or self, self), key=lambda each: each.lens.sign * each.threshold)
        return (self, self) if (strict._aim, loose._aim) == ("sensitivity", "specificity") else (loose, strict)

    @property
    def _aim(self) -> str | None:
        """As the classes stand now."""
        kind = self.rule.kind if self.rule else None
        return METRICS[kind].mirror if kind in METRICS and self._origin else kind
