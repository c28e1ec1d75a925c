"""Were the goals met?"""

from enum import Enum

from msgspec import Struct

from core.evaluation import Evaluation, ManyClasses, Scored
from core.project import Goal
from core.stats import planning
from core.stats.counts import Treatment
from core.stats.intervals import Estimate
from core.stats.memo import once
from core.stats.metric import Better, Metric
from core.stats.multiclass import ClassSample
from core.stats.sample import Sample


class Verdict(Enum):
    MET = "met"
    NOT_MET = "not met"
    UNDECIDED = "too few cases to tell"


class JudgedGoal(Struct, frozen=True):
    """`estimate` is at `prevalence`, if that is given. `fraction` is there only where the estimate is just that."""

    goal: Goal
    metric: Metric
    estimate: Estimate
    verdict: Verdict
    prevalence: float | None = None
    is_corrected: bool = False
    is_assured: bool = False
    fraction: tuple[int, int] | None = None
    if_equivocal_wrong: Verdict | None = None
    flawless_cases: int | None = None  # How many it takes even with no mistake, where there are fewer.

    @property
    def is_ceiling(self) -> bool:
        return self.metric.better is Better.LOWER

    @property
    def is_perfection(self) -> bool:
        """No interval can ever lie wholly at the end of the range."""
        return self.goal.target == self.metric.bounds[not self.is_ceiling]


def _by_interval(goal: Goal, metric: Metric, estimate: Estimate) -> Verdict:
    if estimate.span is None:
        return Verdict.UNDECIDED
    sign = -1 if metric.better is Better.LOWER else 1
    value, *ends = (sign * (figure - goal.target) for figure in estimate.span)
    worst, best = sorted(ends) if goal.on_interval else [round(value, 12)] * 2
    return Verdict.MET if worst >= 0 else Verdict.NOT_MET if best < 0 else Verdict.UNDECIDED


def _verdict(goal: Goal, metric: Metric, sample: Sample | ClassSample) -> Verdict:
    """Published limits fall short on the side that faces away from a half, so there a guarded one must agree."""
    verdict, is_floor = _by_interval(goal, metric, sample.estimate(metric)), metric.better is not Better.LOWER
    is_demanding = goal.target >= 0.5 if is_floor else goal.target <= 0.5
    if verdict is Verdict.UNDECIDED or (verdict is Verdict.MET) == is_demanding:
        return verdict
    return _by_interval(goal, metric, sample.guarded().estimate(metric))


def _is_assured(evaluation: Evaluation, goal: Goal) -> bool:
    """An assured threshold is itself the proof that its target holds."""
    if not (isinstance(evaluation, Scored) and evaluation.rule and evaluation.optimum):
        return False
    rule, goal = evaluation.rule, goal if evaluation.as_set is evaluation else goal.mirrored()
    return rule.assured and evaluation.optimum.reached and rule.kind == goal.metric and rule.target >= goal.target


def _on_the_table(evaluation: Evaluation, goal: Goal) -> JudgedGoal:
    metric, sample = evaluation.metrics[goal.metric], evaluation.judged
    formula, estimate, is_assured = metric.formula, sample.estimate(metric), _is_assured(evaluation, goal)
    assert formula is not None
    prevalence = sample.prevalence if formula.follows_prevalence else None
    is_corrected = evaluation.optimism is not None
    is_plain = type(sample) is Sample and not (prevalence or is_corrected)
    fraction = formula.fraction(evaluation.counts) if formula.fraction and is_plain else None
    proviso = None
    if evaluation.set_aside:
        proviso = _verdict(goal, metric, evaluation.counting_equivocal(sample)[Treatment.AS_WRONG])
    rate = 1 - goal.target if metric.better is Better.LOWER else goal.target
    needed = planning.flawless_cases_for_goal(rate, sample.method) if fraction and rate < 1 else 0
    return JudgedGoal(
        goal,
        metric,
        estimate,
        Verdict.MET if is_assured else _verdict(goal, metric, sample),
        prevalence,
        is_corrected,
        is_assured,
        fraction,
        proviso,
        needed if fraction and fraction[1] < needed else None,
    )


def is_over_all_classes(evaluation: Evaluation, goal: Goal) -> bool:
    return isinstance(evaluation, ManyClasses) and goal.metric in evaluation.class_metrics


def can_judge(evaluation: Evaluation, goal: Goal) -> bool:
    return goal.metric in evaluation.metrics or is_over_all_classes(evaluation, goal)


@once
def goals(evaluation: Evaluation) -> list[JudgedGoal]:
    """Those that can be judged on this evidence."""

    def judged(goal: Goal) -> JudgedGoal:
        if isinstance(evaluation, ManyClasses) and is_over_all_classes(evaluation, goal):
            metric = evaluation.class_metrics[goal.metric]
            estimate = evaluation.classes.estimate(metric)
            return JudgedGoal(goal, metric, estimate, _verdict(goal, metric, evaluation.classes))
        return _on_the_table(evaluation.of(evaluation.project.swap()) if goal.of_negative else evaluation, goal)

    return [judged(goal) for goal in evaluation.project.goals if can_judge(evaluation, goal)]
