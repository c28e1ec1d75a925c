"""Every topic, and where it applies. The tabs, the reports and the command line all ask here."""

from collections.abc import Callable
from functools import partial
from typing import Any

from msgspec import Struct

from core.evaluation import Evaluation, ManyClasses, Rows, Scored
from core.findings import trend
from core.findings.checking import left_to_check
from core.findings.fairness import has_lasting_groups
from core.findings.groups import has_several
from core.findings.new_cases import present_batch
from core.findings.one_case import one_case as chance_of_one_case
from core.sections import (
    account,
    automation,
    calibration,
    case_mix,
    classes,
    comparison,
    costs,
    design,
    fairness,
    flow,
    gains,
    methods,
    metrics,
    model_tables,
    new_cases,
    new_data,
    one_case,
    over_time,
    overview,
    prevalence,
    steps,
    study,
    subgroups,
    threshold,
    typed_tables,
    zones,
)
from core.sections.blocks import Block


def _always(_: Evaluation) -> bool:
    return True


class Topic[Evidence: Evaluation](Struct, frozen=True):
    """It applies to evidence of type `about`, `when` that holds. A report has it once it `has_news` too."""

    key: str
    title: str | Callable[[Evaluation], str]
    about: type[Evidence]
    parts: tuple[Callable[[Evidence], list[Block]], ...]
    when: Callable[[Evidence], object] = _always
    has_news: Callable[[Evidence], object] = _always
    in_brief: Callable[[Evidence], list[Block]] | None = None  # For a report's first page.
    needs_all: bool = True  # Whether it is void when one kind of case was never checked.

    def applies(self, evaluation: Evaluation) -> bool:
        is_known = evaluation.sample.is_whole or not self.needs_all
        return is_known and isinstance(evaluation, self.about) and bool(self.when(evaluation))

    def title_for(self, evaluation: Evaluation) -> str:
        return self.title if isinstance(self.title, str) else self.title(evaluation)

    def blocks(self, evaluation: Evidence) -> list[Block]:
        return [block for part in self.parts for block in part(evaluation)]


def _all_classes(evaluation: Evaluation) -> list[Block]:
    return classes.summary(evaluation)[1:] if isinstance(evaluation, ManyClasses) else []


def conclusions(evaluation: Evaluation) -> list[Block]:
    included = (topic for topic in reported(evaluation) if topic.key not in evaluation.project.report.left_out)
    return [block for topic in included if topic.in_brief for block in topic.in_brief(evaluation)]


SUMMARY = Topic(
    "summary",
    "Summary",
    Evaluation,
    (
        *(overview.origin, overview.verdict, _all_classes, overview.one_class, overview.confusion_table),
        *(overview.headline, overview.meaning, overview.picture),
    ),
    needs_all=False,
)
CLASSES = Topic(
    "classes", "Classes", ManyClasses, (classes.summary, classes.picture, classes.per_class, classes.overall)
)
STUDY = Topic(
    "study",
    study.title,
    Evaluation,
    (study.goals, study.equivocal),
    lambda e: e.project.goals or e.set_aside,
    needs_all=False,
)
METRICS = Topic(
    "metrics",
    "All metrics",
    Evaluation,
    (
        *(overview.one_class, metrics.as_observed, partial(metrics.table, in_full=True)),
        *(metrics.workings, metrics.interval_plot),
    ),
    needs_all=False,
)
THRESHOLD = Topic(
    "threshold",
    "Threshold",
    Scored,
    (
        *(threshold.alerts, threshold.on_new_data, threshold.areas, threshold.distributions, threshold.trade_off),
        *(threshold.roc, threshold.precision_recall, threshold.short_table),
    ),
)
ZONES = Topic(
    "zones",
    "Grey zone",
    Scored,
    (zones.answer, zones.table, zones.how_chosen),
    lambda e: e.model.second,
    in_brief=zones.in_brief,
)
AUTOMATION = Topic(
    "automation",
    "Answers that can go unreviewed",
    Rows,
    (automation.answer, automation.curve, automation.honesty),
    lambda e: e.model.certainty,
    in_brief=automation.in_brief,
)
ONE_CASE = Topic(
    "case",
    "One case",
    Evaluation,
    (overview.one_class, one_case.answer, one_case.picture, one_case.basis),
    lambda e: e.can_project,
    has_news=chance_of_one_case,
)
NEW_CASES = Topic(
    "new_cases",
    "New cases flagged",
    Rows,
    (new_cases.summary,),
    lambda e: e.source.is_by_row,
    has_news=present_batch,
    needs_all=False,
)
BANDS = Topic(
    "bands",
    "Bands of results",
    Scored,
    (threshold.bands,),
    lambda e: "lr_positive" in e.metrics,
    lambda e: e.project.bands,
)
COSTS = Topic(
    "costs",
    "Costs",
    Evaluation,
    (
        overview.one_class,
        costs.verdict,
        costs.of_amounts,
        costs.choices,
        costs.cost_curve,
    ),
    has_news=lambda e: e.setting.has_costs or (isinstance(e, Rows) and e.amounts),
)
GAINS = Topic(
    "gains",
    "Gains and lift",
    Scored,
    (gains.gains, gains.deciles),
    lambda e: e.has_both_classes and "precision" in e.metrics,
)
PREVALENCE = Topic(
    "prevalence",
    "Prevalence",
    Evaluation,
    (overview.one_class, prevalence.projection, prevalence.predictive_values, prevalence.before_and_after),
    when=lambda e: e.can_project,
    has_news=lambda e: e.setting.prevalence,
)
CALIBRATION = Topic(
    "calibration",
    "Calibration",
    Scored,
    (calibration.answer, calibration.reading, calibration.reliability, calibration.decision_curve),
    lambda e: "brier" in e.metrics,
)
MODELS = Topic(
    "models",
    "Models compared",
    Rows,
    (
        comparison.in_full,
        model_tables.roc,
        model_tables.precision_recall,
        model_tables.side_by_side,
        model_tables.differences,
    ),
    lambda e: len(e.project.models) > 1,
    in_brief=comparison.in_brief,
)
KEPT = Topic(
    "kept",
    "Tables compared",
    Evaluation,
    (overview.one_class, typed_tables.verdict, typed_tables.picture, typed_tables.figures, typed_tables.differences),
    lambda e: e.project.kept,
)
GROUPS = Topic(
    "groups",
    "Subgroups",
    Rows,
    (subgroups.in_words, subgroups.picture, subgroups.tables),
    lambda e: has_several(e.analysis),
    lambda e: not trend.groups_are_periods(e),
    in_brief=subgroups.clear_gaps,
)
FAIRNESS = Topic(
    "fairness",
    "Fairness between groups",
    Rows,
    (fairness.table, fairness.roc),
    lambda e: has_lasting_groups(e) and has_several(e.analysis),
    fairness.table,
    in_brief=fairness.in_brief,
)
OVER_TIME = Topic(
    "over_time",
    "Over time",
    Rows,
    (over_time.answer, over_time.what_moved, over_time.picture, over_time.volume, over_time.flag_rate, over_time.table),
    trend.calendar,
    in_brief=over_time.in_brief,
)
NEW_DATA = Topic(
    "new_data",
    "New data",
    Rows,
    (
        *(new_data.answer, partial(new_data.picture, place=0), partial(new_data.picture, place=1), new_data.summary),
        *(new_data.side_by_side, case_mix.case_mix, new_data.roc, new_data.calibration),
    ),
    lambda e: e.project.cohorts,
    in_brief=new_data.in_brief,
)
ROWS = Topic(
    "rows",
    "Account of rows",
    Rows,
    (
        steps.table,
        lambda e: account.rows(e, e.project.report.names_cases),
        overview.one_class,
        flow.flow,
        account.labels,
    ),
    needs_all=False,
)
METHODS = Topic("methods", "Methods", Evaluation, (methods.methods, methods.provenance), needs_all=False)
DESIGN = Topic(
    "design",
    "Unchecked cases",
    Evaluation,
    (design.more_checks, design.strata),
    lambda e: left_to_check(e) or design.strata(e),
    needs_all=False,
)

TOPICS: tuple[Topic[Any], ...] = (
    *(SUMMARY, CLASSES, STUDY, METRICS, THRESHOLD, ZONES, AUTOMATION, BANDS, COSTS, GAINS, PREVALENCE, ONE_CASE),
    *(NEW_CASES, CALIBRATION, MODELS, KEPT, GROUPS, FAIRNESS, OVER_TIME, NEW_DATA),
    *(DESIGN, ROWS, METHODS),
)


def reported(evaluation: Evaluation) -> list[Topic[Any]]:
    """In the order that a report tells them."""
    return [topic for topic in TOPICS if topic.applies(evaluation) and topic.has_news(evaluation)]
