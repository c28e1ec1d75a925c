"""An option that cannot apply to the evidence is refused, never ignored."""

import argparse
from collections.abc import Sequence

from core.cli.options import refuse
from core.cli.reporting import check_output
from core.errors import InputError, Remedy
from core.evaluation import Evaluation, ManyClasses, Rows, Scored
from core.findings import groups, trend
from core.quoting import listed, quoted
from core.stats.catalogue import CLASS_METRICS, METRICS
from core.stats.thresholds import Rule
from core.wording import decisions

_OF_TWO_CLASSES = ("prevalence", "cost_fn", "cost_fp", "benefit_tp", "cost_action", "table_a")


def _check_metrics(models: Sequence[Evaluation], keys: Sequence[str]) -> None:
    known = METRICS | CLASS_METRICS
    if unknown := next((key for key in keys if key not in known), None):
        raise InputError(f"There is no metric called {quoted(unknown)}. The keys are {', '.join(known)}.")
    available = {key for model in models for key in model.metrics}
    available |= {key for model in models if isinstance(model, ManyClasses) for key in model.class_metrics}
    if lacking := [key for key in keys if key not in available]:
        raise InputError(f"{listed(lacking)} cannot be computed from this kind of data. Choose other metrics.")


def _check_thresholds(arguments: argparse.Namespace, scored: Sequence[Scored]) -> None:
    if not any(model.rule and model.rule.assured for model in scored):
        refuse(arguments, ["assured"], "a threshold with no target for sensitivity or specificity")
    if not scored:
        refuse(arguments, ["not_probability"], "results that are not scores")
    for model in scored if isinstance(arguments.choose, Rule | None) else ():
        if model.model.threshold is not None:
            decisions.check_threshold(model, model.model.threshold)
        if arguments.choose and not model.has_both_classes:
            raise InputError("A threshold cannot be chosen when only one class occurs.", Remedy.THRESHOLD)
        if arguments.choose and arguments.choose.kind in METRICS.keys() - model.metrics.keys():
            raise InputError(f"--choose {arguments.choose.kind} needs the truth, so it does not apply to --agreement.")
        if short := decisions.out_of_reach(model):
            raise InputError(short)


def _check_goals(arguments: argparse.Namespace, evaluation: Evaluation) -> None:
    if not evaluation.project.goals:
        refuse(arguments, ["goals_on_estimate"], "an analysis with no goals")
    available = evaluation.class_metrics if isinstance(evaluation, ManyClasses) else evaluation.metrics
    for goal in arguments.goal:
        if goal.metric not in available:
            keys = ", ".join(key for key, metric in available.items() if metric.formula or key in CLASS_METRICS)
            raise InputError(f"--goal {goal.metric} cannot be judged on this kind of data. Choose among {keys}.")


def _check_topics(arguments: argparse.Namespace, models: Sequence[Evaluation]) -> None:
    from core.sections import topics  # It loads every section, and JSON needs none.

    if not any(map(topics.BANDS.applies, models)):
        refuse(arguments, ["bands"], "agreement, which has no likelihood ratios")
    grouped = [
        model
        for model in models
        if isinstance(model, Rows) and (topics.GROUPS.applies(model) or topics.OVER_TIME.applies(model))
    ]
    if not grouped:
        refuse(arguments, ["group_metric"], "an analysis with no groups")
    keys = dict.fromkeys(
        key for model in grouped for key in (trend.followable if trend.calendar(model) else groups.comparable)(model)
    )
    if arguments.group_metric and arguments.group_metric not in keys:
        raise InputError(
            f"--group-metric {arguments.group_metric} cannot be compared across these groups. Choose among "
            f"{', '.join(keys)}."
        )


def check_options(arguments: argparse.Namespace, evaluation: Evaluation) -> None:
    models: Sequence[Evaluation] = evaluation.models if isinstance(evaluation, Rows) else [evaluation]
    if not evaluation.sample.is_whole:
        refuse(arguments, (*_OF_TWO_CLASSES, "bands", "choose"), "a study in which one kind of case was never checked")
    if isinstance(evaluation, ManyClasses):
        refuse(arguments, _OF_TWO_CLASSES, "many classes, of which none is the positive one")
    elif not (arguments.actual and any(model.order for model in evaluation.project.models)):
        refuse(arguments, ["order"], "two classes")
    if evaluation.project.agreement:
        refuse(arguments, ["prevalence"], "agreement")
    for metric in METRICS.values():
        if metric.parameter and metric.key not in evaluation.metrics:
            refuse(arguments, [metric.parameter.field], f"agreement, which has no {metric.key}")
    _check_thresholds(arguments, [model for model in models if isinstance(model, Scored)])
    _check_goals(arguments, evaluation)
    if arguments.bands is not None or arguments.group_metric:
        _check_topics(arguments, models)
    _check_metrics(models, arguments.metrics)
    check_output(arguments)
