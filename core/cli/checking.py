"""The options that check a model on new data, over time and between groups."""

import argparse
from pathlib import Path

from msgspec.structs import replace

from core.cli.loading import READ_OPTIONS, read_options
from core.cli.options import matched_columns, pair, refuse
from core.cohort import Cohort, Meaning
from core.dataset import Dataset
from core.errors import InputError, Remedy
from core.evaluation import Evaluation, Rows
from core.files.cells import label_key
from core.files.disk import PROJECT_SUFFIX
from core.findings import groups, trend, validation
from core.project import Project
from core.quoting import listed, quoted
from core.source import DateOrder, Repeats, Role, Untested

# A project has its own answers to these, so beside one they are about the new files.
OF_NEW_FILES = (*READ_OPTIONS, "join", "dates", "repeats", "untested", "sampled_by", "unchecked_at_random")
_SPECIAL: dict[str, Role] = {"missing": "missing", "indeterminate": "indeterminate", "measured": "measured"}


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("checking").add_argument
    add("--validate", type=Path, action="append", metavar="FILE", help="judge new data at this threshold; repeatable")
    add("--validate-column", type=pair, action="append", metavar="OURS=THEIRS", help="a column's name in the new data")
    add("--validate-label", type=pair, action="append", metavar="THEIRS=OURS", help="what a new label stands for")
    add("--validate-where", metavar="CONDITION", help="hold these rows back as new data, such as set=test")
    add("--set-beforehand", action="store_const", const=True, help="the threshold was fixed before the study")
    add("--time", metavar="COL", help="dates to follow the results by, apart from any groups; see --period")
    add("--pending", type=int, metavar="N", help="the last N periods still await outcomes")
    add("--reference-group", metavar="NAME", help="the group that the others are set beside")


def _cohort(cohort: Cohort, project: Project, arguments: argparse.Namespace) -> Cohort:
    from core.files.cases.cohorts import wanted_columns

    ours = list(wanted_columns(project))
    cohort = replace(cohort, columns=matched_columns("--validate-column", arguments.validate_column, ours))
    if arguments.file.suffix.lower() != PROJECT_SUFFIX:
        return cohort
    from core.files.cases.design import parse_sampling

    assert cohort.file
    return replace(
        cohort,
        file=replace(cohort.file, options=read_options(arguments)),
        repeats=arguments.repeats and Repeats(arguments.repeats),
        date_order=arguments.dates and DateOrder(arguments.dates),
        sampled_by=parse_sampling(arguments.sampled_by or (), ours),
        untested=arguments.untested and Untested(arguments.untested),
        unchecked_at_random=bool(arguments.unchecked_at_random),
    )


def _meanings(project: Project, dataset: Dataset, arguments: argparse.Namespace) -> tuple[Meaning, ...]:
    assert project.source
    known: dict[str, tuple[Role, str]] = {key: (role, "") for key, role in _SPECIAL.items()}
    if dataset.is_multiclass:
        known |= {label_key(name): ("class", name) for name in dataset.classes}
    else:
        known |= {label_key(dataset.classes[0]): ("positive", ""), label_key(dataset.classes[1]): ("negative", "")}
        known |= {each.label: (each.role, "") for each in project.source.roles if each.column == project.source.actual}
    pairs, columns = arguments.validate_label or (), (project.source.actual, *(test.column for test in project.tests))
    if unknown := [ours for _, ours in pairs if label_key(ours) not in known]:
        choices = listed([*dataset.classes, *_SPECIAL], 20)
        raise InputError(f"--validate-label names {listed(unknown)}. After the =, give one of {choices}.")
    return tuple(Meaning(column, label_key(its), *known[label_key(ours)]) for its, ours in pairs for column in columns)


def with_new_data(
    project: Project, dataset: Dataset | None, arguments: argparse.Namespace
) -> tuple[Project, Dataset | None]:
    if not arguments.validate:
        refuse(arguments, ["validate_column", "validate_label"], "a run with no --validate")
        return project, dataset
    if project.source is None or dataset is None:
        raise InputError("--validate needs a file or a project with rows, whose steps the new data go through.")
    from core.files.cases import cohorts
    from core.files.cases.cohort_labels import UnknownLabels
    from core.files.cases.finding import Files

    files, is_saved = Files(), arguments.file.suffix.lower() == PROJECT_SUFFIX
    linked = arguments.join or () if is_saved else ()
    if linked and not (project.source.link and len(linked) == len(arguments.validate)):
        raise InputError("Give --join once for each --validate, and only where the project links two files.")
    first = len(project.cohorts)
    for at, path in enumerate(arguments.validate):  # All are counted before any is read.
        cohort = _cohort(cohorts.cohort_of(project, path, files), project, arguments)
        partner = files.described(linked[at]) if linked else None
        cohort = replace(cohort, linked=partner, meanings=_meanings(project, dataset, arguments))
        project = replace(project, cohorts=(*project.cohorts, cohort))
    rows = dict(dataset.cohorts)
    for cohort in project.cohorts[first:]:
        try:
            rows[cohort] = cohorts.read_cohort(project, dataset, cohort, files)
        except cohorts.UnmatchedColumns as error:
            join = (
                " If they are in a file to link, give that with --join, beside a saved project."
                if project.source and project.source.link
                else ""
            )
            raise InputError(f"{error} Use --validate-column OURS=THEIRS, or OURS= to do without.{join}") from error
        except UnknownLabels as error:
            raise InputError(f"{error} Use --validate-label THEIRS=OURS, or THEIRS=missing.") from error
        except InputError as error:
            advice = "" if is_saved or not error.remedy else " Save a project first, and give the option beside that."
            raise InputError(f"In the new data {quoted(cohort.name)}: {error}{advice}", error.remedy) from error
    return project, replace(dataset, cohorts=rows)


def with_held_back(
    project: Project, dataset: Dataset, data: Path | bytes, places: dict[str, Path]
) -> tuple[Project, Dataset]:
    """The rows that the last condition excluded, as new data."""
    from core.files.cases import cohorts
    from core.files.cases.finding import Files

    assert project.source
    cohort = cohorts.split_off(project.source.keep[-1].column)
    project = replace(project, cohorts=(cohort,))
    return project, replace(
        dataset, cohorts={cohort: cohorts.read_cohort(project, dataset, cohort, Files(places), data)}
    )


def with_choices(project: Project, dataset: Dataset | None, arguments: argparse.Namespace) -> Project:
    """Once the thresholds have been set."""
    if arguments.set_beforehand:
        scored = [model for model in project.models if model.scored]
        if not scored or any(model.threshold is None for model in scored):
            raise InputError("--set-beforehand is about a threshold that you give.", Remedy.THRESHOLD)
        project = replace(project, models=tuple(replace(each, set_beforehand=each.scored) for each in project.models))
    if (name := arguments.reference_group) is not None:
        names = {label_key(each): each for each in (dataset.group_names if dataset else ())}
        if names and label_key(name) not in names:
            raise InputError(
                f"There is no group called {quoted(name)}. The groups are {listed(list(names.values()), 20)}."
            )
        project = replace(project, reference_group=names.get(label_key(name)))
    return project if arguments.pending is None else replace(project, pending_periods=arguments.pending)


def check(arguments: argparse.Namespace, evaluation: Evaluation) -> None:
    if not isinstance(evaluation, Rows):
        refuse(arguments, ["reference_group", "pending", "validate"], "typed counts")
        return
    if trend.calendar(evaluation) is None:
        refuse(arguments, ["pending"], "an analysis with no periods")
    if arguments.reference_group is not None:
        found = groups.every_group(evaluation)
        if found is None:
            refuse(arguments, ["reference_group"], "an analysis with no groups")
        elif not any(any(group.sizes) for group in found.groups if group.name == evaluation.project.reference_group):
            raise InputError(f"No row of {quoted(arguments.reference_group)} could be used. Choose another group.")
    added = evaluation.project.cohorts[-len(arguments.validate) :] if arguments.validate else ()
    for cohort, reason in validation.left_out(evaluation).items():
        if cohort in added:
            raise InputError(f"In the new data {quoted(cohort.name)}: {reason}")
