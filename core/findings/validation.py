"""Did the model hold up on new data, at the threshold that it already had?"""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from core.analysis import Analysis
from core.cohort import Cohort
from core.dataset import NewRows
from core.evaluation import Evaluation, ManyClasses, Rows, Scored, evaluate
from core.findings.change import Change, change_of, watched
from core.findings.gaps import Gap, Side
from core.project import Model
from core.stats import comparison, shift
from core.stats.catalogue import METRICS
from core.stats.counts import Floats
from core.stats.intervals import Estimate
from core.stats.memo import once, row_pass
from core.stats.metric import Metric
from core.stats.multiclass import ClassSample
from core.stats.ranking import Ranking
from core.stats.sample import Sample
from core.stats.shift import Shift

# "It held up" needs a larger drop than this to be ruled out. An AUC has half a rate's range above guessing.
TOLERATED, TOLERATED_IN_AUC = 0.10, 0.05
_deciles = row_pass(shift.deciles)


def figures_of(evaluation: Rows) -> dict[str, Metric]:
    return evaluation.class_metrics if isinstance(evaluation, ManyClasses) else evaluation.metrics


def expected(evaluation: Rows) -> Sample | ClassSample:
    """What these rows promise for others: a threshold fitted to them is not held to its flattering figures."""
    return evaluation.classes if isinstance(evaluation, ManyClasses) else evaluation.judged


def median_score(ranking: Ranking) -> float:
    return float(_deciles(ranking)[4])


@dataclass(frozen=True, eq=False)
class Validation:
    """Every gap is the new figure minus the original one. Verdicts allow for there being so many `cohorts`."""

    cohort: Cohort
    original: Rows
    new: Rows
    cohorts: int
    results: dict[Hashable, Any] = field(default_factory=dict, init=False)

    @property
    def metrics(self) -> dict[str, Metric]:
        return {key: metric for key, metric in figures_of(self.original).items() if key in figures_of(self.new)}

    @property
    def main(self) -> list[Metric]:
        return watched(self.original, [expected(self.original), expected(self.new)])

    @property
    def threshold(self) -> float:
        """As it reads for the class that is positive now. Needs scores."""
        assert isinstance(self.original, Scored) and isinstance(self.new, Scored)
        return self.new.threshold if self.new.as_set is self.new else self.original.threshold

    def shared_cases(self) -> int:
        """IDs that are in both, so far as IDs were kept."""
        return _shared(self.new.analysis, self.original.analysis, self.cohort.file is None)

    def _minus(self, metric: Metric, new: Sample | ClassSample, old: Sample | ClassSample) -> Gap:
        """The two studies share no cases, and so no draws."""
        estimate = comparison.difference(new.estimate(metric), old.estimate(metric))
        if (side := Side.of(estimate)) is not Side.UNCLEAR:
            looks = len(self.main) * self.cohorts
            side = Side.of(comparison.difference(new.among(looks).estimate(metric), old.among(looks).estimate(metric)))
        return Gap(estimate, side)

    @once
    def gap(self, metric: Metric) -> Gap:
        new, original = expected(self.new), self.original
        if metric.key == "prevalence":  # Projecting would make both the stated one.
            return self._minus(metric, self.new.sample, original.sample)
        found = self._minus(metric, new, expected(original))
        if not (original.optimism and metric.formula):
            return found
        return replace(found, observed=self._minus(metric, new, original.projected).estimate)

    def largest_drop(self, metric: Metric) -> float | None:
        """That the data leave room for."""
        new, old = (expected(each).guarded().recommended().estimate(metric) for each in (self.new, self.original))
        low = comparison.difference(new, old).low
        return None if low is None else -low

    @once
    def verdict(self) -> Change:
        found = change_of({metric.key: self.gap(metric).side for metric in self.main})
        if found in (Change.WORSE, Change.TRADED):
            return found
        for metric in self.main:
            drop = self.largest_drop(metric)
            if drop is None or drop > (TOLERATED_IN_AUC if metric.key == "auc" else TOLERATED):
                return Change.UNCLEAR
        return Change.HELD if found is Change.UNCLEAR else found

    def _shift(self, old: Floats, new: Floats) -> Shift:
        sizes = _worth(self.original.analysis), _worth(self.new.analysis)
        return shift.shift((old, new), sizes, 1 - (1 - self.original.project.method.confidence) / self.cohorts)

    @once
    def results_shift(self) -> Shift | None:
        """Over the original's score deciles, or else over the predicted classes."""
        original, new = self.original, self.new
        if not (original.sample.is_whole and new.sample.is_whole):
            return None
        if isinstance(original, Scored) and isinstance(new, Scored):
            edges = np.unique(_deciles(original.ranking))
            return self._shift(shift.between(original.ranking, edges), shift.between(new.ranking, edges))
        return self._shift(*(each.analysis.matrix(each.lens.model).sum(axis=0) for each in (original, new)))

    @once
    def class_shift(self) -> Shift:
        """In how common each true class is."""
        return self._shift(*(each.analysis.matrix(each.lens.model).sum(axis=1) for each in (self.original, self.new)))

    @property
    def precision_by_prevalence(self) -> Estimate | None:
        """What the precision would be if nothing had changed but how common the positives are."""
        original, new = self.original, self.new
        if original.setting.prevalence or not (original.can_project and new.can_project):
            return None
        return original.judged.at(new.counts.positives / new.counts.total).estimate(METRICS["precision"])


@row_pass
def _shared(new: Analysis, original: Analysis, is_one_file: bool) -> int:
    sets = new.dataset, original.dataset
    codes: list[Any] = [each.case_codes if is_one_file else None for each in sets]
    if not is_one_file and all(each.identifiers is not None for each in sets):
        from core.files.steps.ids import matching_codes

        codes = list(matching_codes([each.identifiers for each in sets]))
    if any(each is None for each in codes):
        return 0
    return len(np.intersect1d(*(ids[each.used & (ids >= 0)] for ids, each in zip(codes, sets, strict=True))))


@row_pass
def _worth(analysis: Analysis) -> float:
    design, used = analysis.design(), analysis.dataset.used
    return design.effective_cases(used) if design else analysis.dataset.cases(used)


def _fixed(model: Rows) -> Model:
    """A chosen threshold goes to new cases as it is written for the user, who could type it again."""
    if not isinstance(model, Scored):
        return model.model
    origin = model.as_set
    is_rounded = origin.rule and not model.model.has_notation
    threshold = origin.ranking.shortest(origin.threshold) if is_rounded else origin.threshold
    return replace(model.model, threshold=threshold, rule=None)


def chosen_afresh(before: Evaluation, after: Evaluation) -> float | None:
    """The earlier threshold, if the file has changed and the same rule now makes a difference by choosing another."""
    if not (isinstance(before, Scored) and isinstance(after, Scored) and before.rule and before.model == after.model):
        return None
    earlier, now = _fixed(before).threshold, after.as_set
    if before.source.sha256 == after.source.sha256 or earlier is None or np.isinf(earlier):
        return None
    return earlier if now.ranking.counts_at(earlier) != now.ranking.counts_at(now.threshold) else None


@once
def _analysis_of(_: Analysis, rows: NewRows) -> Analysis:
    return Analysis(rows.dataset)


@once
def validations(evaluation: Rows) -> list[Validation]:
    """Of the cohorts that could be read."""
    read = evaluation.dataset.read_cohorts(evaluation.project.cohorts)
    models, found = tuple(map(_fixed, evaluation.models)) if read else (), []
    for cohort, rows in read.items():
        project = replace(evaluation.project, source=rows.source, models=models, cohorts=())
        new = evaluate(project, _analysis_of(evaluation.analysis, rows))
        assert isinstance(new, Rows)
        found.append(Validation(cohort, evaluation, new, len(read)))
    return found


def unread(evaluation: Rows) -> dict[Cohort, str]:
    """The others, each with the reason if that is known."""
    found = {cohort: evaluation.dataset.cohorts.get(cohort, "") for cohort in evaluation.project.cohorts}
    return {cohort: reason for cohort, reason in found.items() if isinstance(reason, str)}
