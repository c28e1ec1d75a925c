"""The options that say what to read, and reading it: typed counts, a data file or a project."""

import argparse
from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from core.cli import checking, design, using
from core.cli.options import given, names, refuse
from core.cli.preparing import STEP_OPTIONS, add_step_options, with_files
from core.dataset import Dataset
from core.errors import InputError, Remedy
from core.files.disk import PROJECT_SUFFIX, fingerprint
from core.model import Model
from core.project import Project
from core.source import GroupLabel, HiddenRows, Period, ReadOptions, Source, Split
from core.stats.counts import OUTCOMES, Counts, Equivocal

READ_OPTIONS = ("sheet", "header_row", "separator", "decimal", "encoding", "hidden_rows")
_COLUMN_OPTIONS = (
    "actual",
    "models",
    "count",
    "group",
    "identifier",
    *STEP_OPTIONS,
    *design.OPTIONS,
    *using.COLUMN_OPTIONS,
)
_FILE_OPTIONS = (
    *_COLUMN_OPTIONS,
    *("two_columns", "truth_in", "predicted_positive", "negative", "indeterminate", "missing", "as_written"),
    *READ_OPTIONS,
)


def add_file_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("columns").add_argument
    add("--actual", action="append", metavar="COL", help="the true class; if repeated, the majority of these raters")
    model = partial(add, dest="models", action="append", metavar="COL")
    model("--predicted", type=Model, help="a model's labels; repeatable, like the next two")
    model("--score", type=lambda name: Model(name, True), help="a score, positive at or above the threshold")
    model("--inverse-score", type=lambda name: Model(name, True, True), help="a score, positive at or below it")
    add("--count", metavar="COL", help="how many cases each row stands for")
    add("--group", action="append", metavar="COL", help="subgroups; twice crosses two columns")
    add("--identifier", metavar="COL", help="an ID, whose rows are one case’s; it is kept in a saved project")
    add("--two-columns", nargs=2, metavar="COL", help="the positives' scores and the negatives' scores")
    add("--truth-in", choices=("rows", "columns"), help="which axis of a typed table is the actual class")

    add = parser.add_argument_group("labels").add_argument
    add("--positive", action="append", metavar="LABEL", help="the positive class; if repeated, the rest are negative")
    add("--predicted-positive", metavar="LABEL", help="its code in the predicted column, where that differs")
    for role in ("negative", "indeterminate", "missing"):
        add(
            f"--{role}", action="append", default=[], metavar="LABEL", help=f"a third label or a word that means {role}"
        )
    add("--as-written", action="store_const", const=True, help="the scores are scores, whatever they look like")
    add("--order", type=names, metavar="A,B,C", help="a score's words, lowest first, or the order of the classes")

    add_step_options(parser)
    design.add_options(parser)

    add = parser.add_argument_group("reading the file").add_argument
    add("--sheet", metavar="NAME")
    add("--header-row", type=int, metavar="N", help="0 if there is none")
    add(
        "--separator",
        type=lambda text: "\t" if text in ("tab", "\\t") else text,
        metavar="CHAR",
        help="such as ; or tab",
    )
    add("--decimal", choices=(".", ","), metavar="MARK", help=". or ,")
    add("--encoding", metavar="NAME")
    add("--hidden-rows", choices=[each.value for each in HiddenRows], help="for a sheet with filtered or hidden rows")


def _typed(arguments: argparse.Namespace) -> Project:
    cells = given(arguments, *OUTCOMES)
    if len(cells) < len(OUTCOMES):
        raise InputError("Give a file, or all four counts: --tp, --fp, --fn and --tn. See --help.")
    if not sum(cells.values()):
        raise InputError("All four counts are 0, so there is nothing to analyse.")
    refuse(arguments, (*_FILE_OPTIONS, "list_mistakes"), "typed counts")
    equivocal = Equivocal(*arguments.equivocal) if arguments.equivocal else None
    flagged, cleared = arguments.unchecked or (0, 0)
    project = Project(counts=Counts(**cells), equivocal=equivocal, unchecked=(flagged, cleared))
    return project.with_words(positive=" or ".join(arguments.positive)) if arguments.positive else project


def _choices(arguments: argparse.Namespace) -> tuple[Source, Sequence[Model]]:
    from core.files.cases import suggest

    name = arguments.file.name
    if arguments.two_columns:
        situation = "two columns of scores, of which the first is the positives’"
        refuse(arguments, (*_COLUMN_OPTIONS, "positive", "predicted_positive", "truth_in"), situation)
        return suggest.two_column_choices(name, *arguments.two_columns)
    if arguments.actual is None:
        if arguments.models:
            raise InputError("Say which column holds the actual class.", Remedy.ACTUAL)
        situation = "a file read without --actual, which is taken for a typed table"
        refuse(arguments, (*_COLUMN_OPTIONS, "header_row"), situation)
        source, models = suggest.typed_table_choices(name)
        return replace(source, truth_in_rows=arguments.truth_in and arguments.truth_in == "rows"), models
    if not arguments.models:
        raise InputError("Say which column holds the results.", Remedy.RESULTS)
    refuse(arguments, ["truth_in"], "a file with a row for each case")
    if len(arguments.models) < 2:
        refuse(arguments, ["untested"], "one test alone")
    if all(model.scored for model in arguments.models):
        refuse(arguments, ["predicted_positive"], "scores")
    (actual, *raters), groups = arguments.actual, arguments.group or []
    if len(groups) > 2:
        raise InputError("Give --group once, or twice to cross two columns.")
    if not groups:
        refuse(arguments, ["group_label"], "an analysis with no --group")
        refuse(
            arguments, ["group_bands"] if arguments.time else ["group_bands", "period"], "an analysis with no --group"
        )
    if not (arguments.keep or arguments.repeats_by or arguments.period or arguments.time or arguments.validate_where):
        refuse(arguments, ["dates"], "an analysis with no --keep or --period")
    splits = [Split("", period=Period(arguments.period))] if arguments.period and not arguments.time else []
    splits += [Split("", arguments.group_bands)] if arguments.group_bands else []
    roles = given(arguments, "count", "identifier", "amount")
    labels = tuple(GroupLabel("", label, group or label) for label, group in arguments.group_label or ())
    source = Source(name, actual, raters=tuple(raters), splits=tuple(splits), group_labels=labels, **roles)
    if arguments.time:
        source = replace(source, time=Split(arguments.time, period=Period(arguments.period or Period.MONTH)))
    chosen = using.with_certainties(arguments.models, arguments.certainty)
    return replace(source, **dict(zip(("group", "second_group"), groups, strict=False))), chosen


def _with_conditions(source: Source, arguments: argparse.Namespace, columns: Sequence[str]) -> Source:
    from core.files.steps.conditions import parse_condition

    keep = tuple(parse_condition(text, columns) for text in arguments.keep or ())
    if arguments.validate_where:
        from core.files.cases.cohorts import holding_back

        keep += (holding_back(parse_condition(arguments.validate_where, columns)),)
    if arguments.positive_when is None:
        return replace(source, keep=keep)
    refuse(arguments, ["positive"], "a truth that --positive-when decides")
    return replace(
        source, keep=keep, positive_when=replace(parse_condition(arguments.positive_when), column=source.actual)
    )


def read_options(arguments: argparse.Namespace) -> ReadOptions:
    options = ReadOptions(**given(arguments, *READ_OPTIONS))
    return replace(options, hidden_rows=arguments.hidden_rows and HiddenRows(arguments.hidden_rows))


def _imported(arguments: argparse.Namespace) -> tuple[Project, Dataset]:
    # Imported here, so that typed counts do not wait for Arrow.
    from core.files.cases import importing, roles
    from core.files.formats.content import rereadable
    from core.files.formats.opening import open_table

    source, models = _choices(arguments)
    Project(models=tuple(models))  # Refuses too many models before a long read.
    source, places = with_files(source, arguments)
    options = read_options(arguments)
    data = rereadable(arguments.file)
    table = open_table(data, options, importing.wanted_names(source, models))
    applying = (*table.format.options, *(["hidden_rows"] if places else []))
    refuse(arguments, [name for name in READ_OPTIONS if name not in applying], table.format.noun)
    source = design.answered(_with_conditions(source, arguments, table.names), arguments, table.names)
    positives = arguments.two_columns[:1] if arguments.two_columns else arguments.positive
    positive, *also_positive = dict.fromkeys(positives or [None])
    hints = roles.Hints(
        positive, arguments.predicted_positive, arguments.negative, arguments.indeterminate, arguments.missing
    )
    hints = replace(hints, also_positive=tuple(also_positive), as_written=bool(arguments.as_written))
    if arguments.order and any(model.scored for model in models):
        hints = replace(hints, order=tuple(arguments.order))
    try:
        project, dataset = importing.import_table(
            data, table, replace(source, options=options), models, hints, places=places
        )
    except InputError as error:
        if error.remedy is Remedy.ACTUAL:
            from core.cli.suggestion import with_suggestion

            raise with_suggestion(error, arguments.file, data, table, given(arguments, *READ_OPTIONS)) from None
        raise
    if project.source and (arguments.report or arguments.save or arguments.validate or arguments.validate_where):
        project = replace(project, source=replace(project.source, sha256=fingerprint(data)))
    return checking.with_held_back(project, dataset, data, places) if arguments.validate_where else (project, dataset)


def load(arguments: argparse.Namespace) -> tuple[Project, Dataset | None]:
    if arguments.file is None:
        return _typed(arguments), None
    if given(arguments, *OUTCOMES, "equivocal", "unchecked"):
        raise InputError("Give either a file or typed counts, not both.")
    if arguments.file.suffix.lower() != PROJECT_SUFFIX:
        return _imported(arguments)
    from core.files.cases.design_questions import unasked
    from core.files.project_file import open_project

    project, dataset = open_project(arguments.file)
    if (question := unasked(project, dataset)) and not given(arguments, *design.ANSWERS):
        raise question
    answers = design.ANSWERS if question else ()
    of_new_files = checking.OF_NEW_FILES if arguments.validate or arguments.apply else ()
    others = [name for name in (*_FILE_OPTIONS, "positive") if name not in (*answers, *of_new_files)]
    refuse(arguments, others, "a project, which already has its columns and classes")
    return design.settled(project, dataset, arguments) if dataset and answers else (project, dataset)
