"""A laboratory's validation."""

from functools import partial

from msgspec.structs import replace

from core.evaluation import Evaluation, ManyClasses, Rows
from core.reports.readers.part import Contents, Part, offered
from core.sections import account, accuracy_tables, case_lists, laboratory, methods, new_data, steps, study, zones
from core.sections.blocks import Block
from core.sections.topics import GROUPS, NEW_DATA, ZONES, Topic

_FIGURES = (accuracy_tables.cross_table, partial(accuracy_tables.accuracy, every_model=False), study.equivocal)
_OPENING = (
    Topic("particulars", "Particulars", Evaluation, (laboratory.particulars,), needs_all=False),
    Topic("conclusion", "Conclusion", Evaluation, (laboratory.conclusion,), needs_all=False),
    Topic("study", "Results", Evaluation, _FIGURES, needs_all=False),
    Topic("classes", "Each class", ManyClasses, (accuracy_tables.each_class,)),
    replace(ZONES, parts=(zones.table,)),
    Topic("groups", "Subgroups", Rows, (accuracy_tables.by_group,), GROUPS.when, GROUPS.has_news),
    replace(NEW_DATA, parts=(new_data.answer, accuracy_tables.validation)),
)


def _account(evaluation: Rows, contents: Contents) -> list[Block]:
    rows, others = account.rows(evaluation, with_numbers=False), case_lists.not_compared(evaluation, contents.sheet)
    return [*steps.table(evaluation), *rows, *others, *account.labels(evaluation)]


def _methods(evaluation: Evaluation, contents: Contents) -> list[Block]:
    keys = [*accuracy_tables.usual(evaluation), *(goal.metric for goal in evaluation.project.goals)]
    keys += ["sensitivity"] * ("classes" in contents.keys)
    reported = methods.Reported(contents.keys, keys, every_model=False)
    return [*methods.methods(evaluation, reported), *methods.provenance(evaluation)]


def parts(evaluation: Evaluation) -> list[Part]:
    found = offered(evaluation, *_OPENING)
    if isinstance(evaluation, Rows):
        found += [
            Part("mistakes", "Disagreements", lambda its: case_lists.mistakes(evaluation, its.sheet, to_resolve=True)),
            Part("all", "Every specimen", lambda its: case_lists.every_case(evaluation, its.sheet), "list_all"),
            Part("rows", "Account of rows", partial(_account, evaluation)),
        ]
    return [
        *found,
        Part("methods", "Methods", partial(_methods, evaluation)),
        Part("signatures", "Signatures", lambda its: study.sign_off(is_scope_said="conclusion" in its.keys)),
    ]
