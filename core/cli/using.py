"""The options that put a model to work: what is at stake, a grey zone, confidences, one case and new cases."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from core.cli.options import count, given, matched_columns, number, pair, refuse
from core.cohort import Cohort
from core.errors import InputError, Remedy
from core.evaluation import Evaluation, ManyClasses, Rows, Scored
from core.files.cells import label_key, polarity
from core.findings import amounts
from core.findings.automation import automation
from core.findings.new_cases import flag
from core.findings.one_case import result_of
from core.model import Model
from core.project import Project
from core.quoting import printable, quoted
from core.sections.automation import out_of_reach
from core.source import DateOrder, OtherFile, Period, ReadOptions
from core.stats.thresholds import TARGETED, Rule
from core.uses import Cut, Volume, ZoneNames
from core.wording import decisions
from core.wording.scores import parse_score

COLUMN_OPTIONS = ("amount", "certainty")
_PERIODS = [period.value for period in Period]


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("putting it to work").add_argument
    add("--amount", metavar="COL", help="each row's benefit of a catch")
    add("--success-rate", type=number, metavar="R", help="the share of catches in which acting works")
    add("--currency", metavar="TEXT", help="such as € or CHF")
    add("--volume", type=count, metavar="N", help="give totals for so many cases, in a month unless --per says")
    add("--per", choices=_PERIODS, help="the period of --volume")
    add("--capacity-per", choices=_PERIODS, help="with --choose top=N: N in each such period")
    add("--by-value", action="store_const", const=True, help="rank by probability times --amount")
    add("--zone", nargs=2, metavar=("LOW", "HIGH"), help="two thresholds, or sensitivity=0.95 specificity=0.9")
    add("--zone-names", choices=[names.value for names in ZoneNames], help="rule out and rule in, or approve and block")
    add("--certainty", action="append", metavar="COL", help="the confidence in each label; once for each --predicted")
    add("--result", action="append", metavar="VALUE", help="one case's score or label; once for each model in turn")
    add("--prior", type=number, metavar="P", help="that case's chance before the result")
    add("--apply", type=Path, metavar="FILE", help="flag a file that has no outcomes")
    add("--apply-column", type=pair, action="append", metavar="OURS=THEIRS", help="a column's name in that file")
    add("--export", type=Path, metavar="OUT", help="its rows with their predictions, as .csv or .xlsx")
    add("--by-priority", action="store_const", const=True, help="export the most urgent first")


def with_certainties(models: Sequence[Model], columns: Sequence[str] | None) -> list[Model]:
    if columns and len(columns) != sum(not model.scored for model in models):
        raise InputError("Give --certainty once for each --predicted.")
    remaining = iter(columns or ())
    return [model if model.scored else replace(model, certainty=next(remaining, None)) for model in models]


def with_stakes(project: Project, arguments: argparse.Namespace) -> Project:
    project = project.with_words(**given(arguments, "currency")).with_setting(**given(arguments, "success_rate"))
    has_amounts = project.source and project.source.amount
    if has_amounts:
        refuse(arguments, ["benefit_tp", "cost_fn"], "a column of amounts, which says already what a catch is worth")
        if arguments.cost_fp is not None and not project.setting.has_action:
            project = project.with_setting(cost_action=0)
    elif project.setting.benefit_tp is None:
        refuse(arguments, ["success_rate"], "an analysis with no --benefit-tp or --amount")
    if arguments.volume is None:
        refuse(arguments, ["per"], "an analysis with no --volume")
        return project
    return replace(project, volume=Volume(arguments.volume, Period(arguments.per or Period.MONTH)))


def with_unreviewed(project: Project, arguments: argparse.Namespace) -> Project:
    """Where no model has a score, --threshold and --choose are about the labels' confidences."""
    cut = arguments.choose
    if not any(model.certainty for model in project.models):
        raise InputError("--choose accuracy needs each label’s confidence.", Remedy.CERTAINTY)
    if isinstance(cut, Rule) or len(arguments.threshold or []) + bool(cut) > 1:
        raise InputError("With --certainty, give either --choose accuracy=0.95 or one --threshold.")
    cut = cut or Cut(parse_score(Model(""), arguments.threshold[0]))
    return replace(project, models=tuple(replace(model, unreviewed=cut) for model in project.models))


def _cut(model: Model, text: str) -> Cut:
    kind, is_target, target = text.partition("=")
    if not is_target:
        return Cut(parse_score(model, text))
    for known in (each for each in TARGETED if each == kind):
        return Cut(rule=Rule(known, parse_score(Model(""), target)))
    raise InputError("Give --zone two thresholds, or targets such as sensitivity=0.95 specificity=0.9.")


def with_zone(project: Project, arguments: argparse.Namespace) -> Project:
    """The model's own threshold is the one that rules in, unless the other is a capacity."""
    model = project.models[project.shown]
    low, high = (replace(_cut(model, text), set_while_swapped=project.swapped) for text in arguments.zone)
    if low.threshold is not None and high.threshold is not None:
        if low.threshold > high.threshold:
            raise InputError("Give --zone the lower threshold first.")
        low, high = (high, low) if model.lower_is_positive != project.swapped else (low, high)
    elif (low.rule and low.rule.kind == "specificity") or (high.rule and high.rule.kind == "sensitivity"):
        low, high = high, low
    project = project.with_threshold(high.threshold, high.rule).with_model(second=low)
    return project.exchanged() if low.rule and low.rule.kind == "top" else project


def _result(project: Project, model: Model | None, text: str) -> float | bool:
    if model and model.scored:
        return parse_score(model, text)
    key, labels = label_key(text), (project.words.negative, project.words.positive)
    if (is_flagged := dict(zip(map(label_key, labels), (False, True), strict=True)).get(key, polarity(key))) is None:
        raise InputError(f"Give --result as {quoted(labels[1])} or {quoted(labels[0])}.")
    return is_flagged


def with_uses(project: Project, arguments: argparse.Namespace) -> Project:
    if arguments.zone_names:
        project = replace(project, zone_names=ZoneNames(arguments.zone_names))
    case, tests = replace(project.case, **given(arguments, "prior")), project.tests or [None]
    if len(texts := arguments.result or ()) > len(tests):
        raise InputError("Give --result at most once for each model.")
    for at, text in enumerate(texts):
        case = case.with_result(at, _result(project, tests[at], text))
    return replace(project, case=case)


def check_options(arguments: argparse.Namespace, evaluation: Evaluation) -> None:
    project = evaluation.project
    if isinstance(evaluation, ManyClasses) or not evaluation.sample.is_whole:
        refuse(arguments, ["amount", "zone", "result"], "many classes, or cases of a kind that was never checked")
    if not evaluation.can_project:
        refuse(arguments, ["result"], "agreement, or a study with one class alone")
    if not project.case.results:
        refuse(arguments, ["prior"], "an analysis with no --result")
    if not any(model.second for model in project.models):
        refuse(arguments, ["zone_names"], "an analysis with no --zone")
    if not any(model.rule and model.rule.kind == "top" for model in project.models):
        refuse(arguments, ["capacity_per"], "an analysis with no --choose top")
    elif arguments.capacity_per and isinstance(evaluation, Scored) and evaluation.budget is None:
        raise InputError("A capacity for each period needs --volume, or --time with that --period.")
    if not evaluation.setting.has_costs:
        refuse(
            arguments, ["currency"] if arguments.capacity_per else ["currency", "volume"], "an analysis with no costs"
        )
    if not arguments.apply:
        refuse(arguments, ["export", "apply_column"], "a run with no --apply")
    if not arguments.export:
        refuse(arguments, ["by_priority"], "a run with no --export")
    for model in evaluation.models if isinstance(evaluation, Rows) else ():
        if isinstance(model, Scored) and arguments.result:
            decisions.check_result(model, result_of(model))
        if isinstance(model, Scored) and model.second and (short := decisions.out_of_reach(model.second)):
            raise InputError(short)
        if isinstance(model, Scored) and model.second and model.second.model.threshold is not None:
            decisions.check_threshold(model, model.second.model.threshold)
        if arguments.choose and (found := automation(model)) and (short := out_of_reach(found)):
            raise InputError(short)


def ranked_by_value(evaluation: Evaluation) -> Project:
    if (found := amounts.by_value(evaluation)) is None:
        raise InputError(
            "--by-value needs a probability that beats guessing, and an amount for the cases of both classes.",
            Remedy.STAKES,
        )
    return found.valued.project


def applied(evaluation: Evaluation, arguments: argparse.Namespace, options: ReadOptions) -> Evaluation:
    """With the new cases flagged, and exported if that was asked for."""
    from core.files.cases.new_cases import read_new_cases, wanted_columns
    from core.reports import case_list, rows

    if not (isinstance(evaluation, Rows) and evaluation.source.is_by_row):
        raise InputError("New cases can be flagged only by a model whose file has a row for each case.")
    if arguments.export and arguments.export.suffix.lower() not in (".csv", ".xlsx"):
        raise InputError("The export’s name must end in .csv or .xlsx.")
    name, evaluation = printable(arguments.apply.name), evaluation.models[-1] if arguments.combine else evaluation
    file = Cohort(
        "New cases",
        OtherFile(name, options),
        columns=matched_columns("--apply-column", arguments.apply_column, wanted_columns(evaluation.project)),
        date_order=arguments.dates and DateOrder(arguments.dates),
    )
    new = read_new_cases(evaluation.project, evaluation.dataset, file, arguments.apply)
    flagged = flag(evaluation, new.dataset, name)
    if arguments.export:
        order = case_list.Order.URGENT_FIRST if arguments.by_priority else case_list.Order.AS_WRITTEN
        rows.export_rows(case_list.of_new_cases(evaluation, new, flagged, order), arguments.export)
    return evaluation.of(replace(evaluation.project, batch=flagged.batch))
