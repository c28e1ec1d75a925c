"""Did the model hold up on new data, at the threshold that it already had?"""

from typing import Any

import numpy as np
from msgspec.structs import asdict, replace

from core.analysis import Analysis
from core.cohort import Cohort
from core.dataset import NewRows
from core.estimator.amounts import class_amounts
from core.evaluation import Evaluation, ManyClasses, Rows, Scored, evaluate
from core.findings.at_work import Use, at_work
from core.findings.automation import automation
from core.findings.change import Change, change_of, figures_of, watched
from core.findings.gaps import Gap, Side
from core.model import Model
from core.quoting import quoted
from core.stats import comparison, shift
from core.stats.catalogue import METRICS
from core.stats.counts import Floats
from core.stats.intervals import Estimate
from core.stats.memo import Remembering, once, row_pass
from core.stats.metric import Metric
from core.stats.multiclass import ClassSample
from core.stats.ranking import Ranking
from core.stats.sample import Sample
from core.stats.shift import Shift
from core.uses import Cut

# "It held up" needs a larger drop than this to be ruled out. An AUC has half a rate's range above guessing.
TOLERATED, TOLERATED_IN_AUC = 0.10, 0.05
_deciles = row_pass(shift.deciles)


Figure = Metric | Use


def tolerated(figure: Figure) -> float:
    return TOLERATED_IN_AUC if figure.key == "auc" else TOLERATED


def expected(evaluation: Rows) -> Sample | ClassSample:
    """What these rows promise for others: a threshold fitted to them is not held to its flattering figures."""
    return evaluation.classes if isinstance(evaluation, ManyClasses) else evaluation.judged


def median_score(ranking: Ranking) -> float:
    return float(_deciles(ranking)[4])


class Validation(Remembering, frozen=True, eq=False):
    """Every gap is the new figure minus the original one. Verdicts allow for there being so many `cohorts`."""

    cohort: Cohort
    original: Rows
    new: Rows
    cohorts: int

    @property
    def metrics(self) -> dict[str, Metric]:
        return {key: metric for key, metric in figures_of(self.original).items() if key in figures_of(self.new)}

    @property
    def main(self) -> list[Metric]:
        return watched(self.original, [expected(self.original), expected(self.new)])

    @property
    def uses(self) -> list[Use]:
        return [use for use in at_work(self.original, self.original) if use in at_work(self.new, self.original)]

    @property
    def watched(self) -> list[Figure]:
        """Those that the verdict rests on."""
        return [*self.main, *(use for use in self.uses if use.is_watched)]

    def estimates(self, figure: Figure) -> tuple[Estimate, Estimate]:
        """The original one, and the new."""
        old, new = (
            at_work(each, self.original)[figure] if isinstance(figure, Use) else expected(each).estimate(figure)
            for each in (self.original, self.new)
        )
        return old, new

    @property
    def threshold(self) -> float:
        """As it reads for the class that is positive now. Needs scores."""
        assert isinstance(self.original, Scored) and isinstance(self.new, Scored)
        return self.new.threshold if self.new.as_set is self.new else self.original.threshold

    def shared_cases(self) -> int:
        """IDs that are in both, so far as IDs were kept."""
        return _shared(self.new.analysis, self.original.analysis, self.cohort.file is None)

    @property
    def _looks(self) -> int:
        return len(self.watched) * self.cohorts

    def _minus(self, metric: Metric, new: Sample | ClassSample, old: Sample | ClassSample, looks: int) -> Gap:
        """The two studies share no cases, and so no draws."""
        estimate = comparison.difference(new.estimate(metric), old.estimate(metric))
        if (side := Side.of(estimate)) is not Side.UNCLEAR:
            side = Side.of(comparison.difference(new.among(looks).estimate(metric), old.among(looks).estimate(metric)))
        return Gap(estimate, side)

    @once
    def gap(self, figure: Figure) -> Gap:
        new, original, looks = expected(self.new), self.original, self._looks
        if isinstance(figure, Use):
            confidence = original.project.method.confidence
            estimate = comparison.difference(*self.estimates(figure)[::-1])
            is_clear = looks * (comparison.with_p(estimate, confidence).p or 0) < 1 - confidence
            return Gap(estimate, Side.of(estimate) if is_clear else Side.UNCLEAR)
        if figure.key == "prevalence":  # Projecting would make both the stated one.
            return self._minus(figure, self.new.sample, original.sample, self.cohorts)
        found = self._minus(figure, new, expected(original), looks)
        if not (original.optimism and figure.formula):
            return found
        return replace(found, observed=self._minus(figure, new, original.projected, looks).estimate)

    @once
    def class_gap(self, index: int) -> Gap:
        """In the share of one of many classes that is found."""
        new, old = (each.estimator.of_class(index) for each in (self.new, self.original))
        return self._minus(METRICS["sensitivity"], new, old, len(self.new.dataset.classes) * self.cohorts)

    def largest_drop(self, figure: Figure) -> float | None:
        """That the data leave room for."""
        if isinstance(figure, Use):
            low = self.gap(figure).estimate.low
        else:
            new, old = (expected(each).guarded().recommended().estimate(figure) for each in (self.new, self.original))
            low = comparison.difference(new, old).low
        return None if low is None else -low

    @once
    def verdict(self) -> Change:
        found = change_of({figure.key: self.gap(figure).side for figure in self.watched})
        if found in (Change.WORSE, Change.TRADED):
            return found
        for figure in self.watched:
            if (drop := self.largest_drop(figure)) is None or drop > tolerated(figure):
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
        return original.judged.at(new.counts.prevalence).estimate(METRICS["precision"])


@row_pass
def _shared(new: Analysis, original: Analysis, is_one_file: bool) -> int:
    sets = new.dataset, original.dataset
    codes: list[Any] = [each.case_codes if is_one_file else None for each in sets]
    if not is_one_file and all(each.identifiers is not None for each in sets):
        from core.files.steps.ids import matched

        codes = list(matched([each.identifiers for each in sets]).codes)
    if any(each is None for each in codes):
        return 0
    return len(np.intersect1d(*(ids[each.used & (ids >= 0)] for ids, each in zip(codes, sets, strict=True))))


@row_pass
def _worth(analysis: Analysis) -> float:
    design, used = analysis.design(), analysis.dataset.used
    return design.effective_cases(used) if design else analysis.dataset.cases(used)


def _written(scored: Scored) -> Cut:
    return Cut(scored.as_set.written_threshold, None, scored.model.set_while_swapped)


def _fixed(rows: Rows) -> Model:
    """With no rule left that could choose anything."""
    if isinstance(rows, Scored):
        return replace(rows.model, **asdict(_written(rows)), second=_written(rows.second) if rows.second else None)
    answers = automation(rows)
    return replace(rows.model, unreviewed=Cut(answers.written_threshold)) if answers else rows.model


def chosen_afresh(before: Evaluation, after: Evaluation) -> float | None:
    """The earlier threshold, if the file has changed and the same rule now makes a difference by choosing another."""
    if not (isinstance(before, Scored) and isinstance(after, Scored) and before.rule and before.model == after.model):
        return None
    earlier, now = _written(before).threshold, after.as_set
    if before.source.sha256 == after.source.sha256 or earlier is None or np.isinf(earlier):
        return None
    return earlier if now.ranking.counts_at(earlier) != now.ranking.counts_at(now.threshold) else None


@once
def _analysis_of(_: Analysis, rows: NewRows) -> Analysis:
    return Analysis(rows.dataset)


def _obstacle(evaluation: Rows, cohort: Cohort) -> str | None:
    """Why a cohort cannot be judged, if it cannot."""
    rows = evaluation.dataset.cohorts.get(cohort, "Its file has to be read again.")
    if isinstance(rows, str):
        return rows
    if not (amount := next((model.by_value for model in evaluation.project.models if model.by_value), None)):
        return None
    # Amounts that were written down only where something was lost would give the outcome away.
    means = rows.source.amount and class_amounts(_analysis_of(evaluation.analysis, rows), evaluation.lens)[0].all()
    return None if means else f"Ranking by expected value needs {quoted(amount)} for the cases of both classes."


def left_out(evaluation: Rows) -> dict[Cohort, str]:
    """The cohorts that cannot be judged, each with the reason."""
    return {cohort: reason for cohort in evaluation.project.cohorts if (reason := _obstacle(evaluation, cohort))}


@once
def validations(evaluation: Rows) -> list[Validation]:
    project, found = evaluation.project, []
    if not (
        read := evaluation.dataset.read_cohorts(each for each in project.cohorts if not _obstacle(evaluation, each))
    ):
        return []
    from core.files.cases.cohorts import as_read  # Typed counts never wait for Arrow.

    project = replace(project, models=tuple(map(_fixed, evaluation.models)))
    for cohort, rows in read.items():
        new = evaluate(as_read(project, cohort, rows.source), _analysis_of(evaluation.analysis, rows))
        assert isinstance(new, Rows)
        found.append(Validation(cohort, evaluation, new, len(read)))
    return found
