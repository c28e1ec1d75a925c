"""Arguments → an Evaluation."""

import argparse
from collections.abc import Sequence

from msgspec.structs import replace

from core.analysis import Analysis
from core.cli import checking, using
from core.cli.applying import check_options
from core.cli.loading import load
from core.cli.options import given, refuse
from core.cli.reporting import report_details
from core.dataset import Dataset
from core.errors import InputError, Remedy
from core.evaluation import Evaluation, evaluate
from core.files.cells import label_key
from core.model import Combination
from core.project import KeptTable, Project
from core.quoting import listed
from core.stats.counts import Counts
from core.uses import Cut
from core.wording.scores import parse_score


def _with_thresholds(project: Project, arguments: argparse.Namespace, dataset: Dataset | None = None) -> Project:
    scored, thresholds = [at for at, model in enumerate(project.models) if model.scored], arguments.threshold or []
    has_certainty = not scored and any(model.certainty for model in project.models)
    if isinstance(arguments.choose, Cut) or (has_certainty and (thresholds or arguments.choose)):
        return using.with_unreviewed(project, arguments)
    if arguments.zone:
        refuse(arguments, ["threshold", "choose"], "a grey zone, which has thresholds of its own")
    if (thresholds or arguments.choose or arguments.bands or arguments.zone) and not scored:
        raise InputError("Thresholds and bands need a score for each case.", Remedy.SCORE)
    if thresholds and arguments.choose:
        raise InputError("Give either --threshold or --choose, not both.")
    if len(thresholds) not in (0, 1, len(scored)):
        raise InputError(f"Give --threshold once for all the scores, or once for each of the {len(scored)}.")
    if arguments.choose and arguments.choose.kind == "cost" and not project.setting.has_costs:
        raise InputError("The lowest cost cannot be found without the costs.", Remedy.COSTS)
    shown = project.shown
    for order, at in enumerate(scored):
        if thresholds or arguments.choose:
            model, result = project.models[at], dataset.results[at] if dataset else None
            cut = parse_score(model, thresholds[order % len(thresholds)], result=result) if thresholds else None
            project = project.showing(at).with_threshold(cut, arguments.choose)
        if arguments.zone:
            project = using.with_zone(project.showing(at), arguments)
        if arguments.capacity_per and (rule := project.models[at].rule) and rule.kind == "top":
            project = project.showing(at).with_rule(per=arguments.capacity_per)
        if arguments.assured:
            project = project.showing(at).with_rule(assured=True).exchanged().with_rule(assured=True).exchanged()
        if arguments.not_probability:
            project = project.showing(at).with_model(may_be_probability=False)
    return replace(project, shown=shown)


def _class_order(names: Sequence[str], dataset: Dataset | None) -> tuple[int, ...]:
    keys = list(map(label_key, dataset.classes if dataset else ()))
    if sorted(keys) != sorted(map(label_key, names)):
        raise InputError(
            f"The order must name each class once: {listed(dataset.classes if dataset else ())}.", Remedy.ORDER
        )
    return tuple(keys.index(label_key(name)) for name in names)


def evaluated(arguments: argparse.Namespace) -> Evaluation:
    project, dataset = checking.with_new_data(*load(arguments), arguments)
    if arguments.combine and dataset and dataset.is_multiclass:
        raise InputError("Only tests for two classes can be combined.", Remedy.POSITIVE)
    orders_classes = arguments.order and not any(model.order for model in project.models)
    goals = tuple(arguments.goal) or project.goals
    project = replace(
        project.with_words(**given(arguments, "cases"))
        .with_setting(**given(arguments, "prevalence", "cost_fn", "cost_fp", "benefit_tp", "cost_action"))
        .with_method(**given(arguments, "confidence", "family", "beta", "sensitivity_weight")),
        report=report_details(project.report, arguments),
        goals=tuple(replace(goal, on_interval=False) for goal in goals) if arguments.goals_on_estimate else goals,
        kept=(KeptTable("A", Counts(*arguments.table_a)),) if arguments.table_a else project.kept,
        class_order=_class_order(arguments.order, dataset) if orders_classes else project.class_order,
        **given(arguments, "agreement", "bands", "group_metric"),
    )
    project = _with_thresholds(using.with_uses(using.with_stakes(project, arguments), arguments), arguments, dataset)
    project = project.with_combination(Combination(arguments.combine)) if arguments.combine else project
    project = checking.with_choices(project, dataset, arguments)
    evaluation = evaluate(project, Analysis(dataset) if dataset else None)
    if arguments.by_value:
        evaluation = evaluation.of(_with_thresholds(using.ranked_by_value(evaluation), arguments))
    using.check_options(arguments, evaluation)
    check_options(arguments, evaluation)
    checking.check(arguments, evaluation)
    return evaluation
