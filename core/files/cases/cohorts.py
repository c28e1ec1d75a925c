"""Running a project's steps on new data, so that its model can be judged there."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from msgspec.structs import fields, replace

from core.cohort import Cohort
from core.dataset import Dataset, NewRows, Result
from core.design import unchecked_rows
from core.errors import InputError, Progress, ignore_progress
from core.files.cases import importing
from core.files.cases.build import build_dataset
from core.files.cases.cohort_labels import in_classes_of, roles_in
from core.files.cases.finding import Data, Files, Lost
from core.files.cases.replay import Replay, used_columns
from core.files.formats.opening import open_table
from core.files.formats.table import Table
from core.files.steps.sheet import Sheet
from core.model import Model
from core.project import Project
from core.quoting import listed, printable, quoted
from core.source import ONE_ROW, Condition, OtherFile, ReadOptions, Repeats, Source, column_of
from core.stats.counts import Floats


class UnmatchedColumns(InputError):
    """The new file calls some columns something else, or lacks them."""

    def __init__(self, message: str, question: str = "") -> None:
        super().__init__(message)
        self.question = question  # For where the columns are on show.


def cohort_of(project: Project, path: Path, files: Files) -> Cohort:
    """Named after its file, and unlike the others."""
    name, taken = printable(path.stem)[:150].strip() or "New data", {cohort.name for cohort in project.cohorts}
    names = (name if at == 1 else f"{name} ({at})" for at in range(1, len(taken) + 2))
    return Cohort(next(each for each in names if each not in taken), files.described(path))


def holding_back(validation: Condition) -> Condition:
    """The step that leaves the model to be developed on the other rows alone."""
    return replace(validation.opposite, reason="Held back for validation")


def split_off(column: str) -> Cohort:
    return Cohort("Validation", split_by=column)


def _ungrouped(source: Source) -> Source:
    return replace(source, group=None, second_group=None, splits=(), time=None)


def _grouped(source: Source, like: Source) -> Source:
    return replace(source, group=like.group, second_group=like.second_group, splits=like.splits)


def wanted_columns(project: Project) -> dict[str, bool]:
    """Those that the steps look for in a new file, and whether it can do without each."""
    assert project.source
    source, tests = _ungrouped(project.source), project.tests
    if not source.is_by_row:
        return dict.fromkeys(source.two_columns or (), False)
    essential = {source.actual, *(name for model in tests for name in (model.column, model.by_value))}
    return {name: name not in essential for name in used_columns(for_a_file(project), tests)}


def for_a_file(project: Project) -> Source:
    """A split of the original file says nothing about which of another's rows count."""
    assert project.source
    splits = {cohort.place_in(project.source) for cohort in project.cohorts}
    keep = tuple(each for at, each in enumerate(project.source.keep) if at not in splits)
    return replace(_ungrouped(project.source), keep=keep, added=())


def _without(source: Source, column: str) -> Source:
    """Without the roles and the steps that use this column."""
    roles: dict[str, Any] = {
        field.name: None for field in fields(source) if field.default is None and getattr(source, field.name) == column
    }
    roles["sampled_by"] = tuple(by for by in source.sampled_by if column_of(by) != column)
    keep = tuple(each for each in source.keep if each.column != column)
    source = replace(source, keep=keep, raters=tuple(each for each in source.raters if each != column), **roles)
    return source if source.case_column else replace(source, repeats=None)


def as_read(project: Project, cohort: Cohort, source: Source) -> Project:
    """The project's choices on a cohort's own `source`, less any that need a column which it does without."""
    models = (
        replace(
            model,
            certainty=None if model.certainty in cohort.spared else model.certainty,
            by_value=model.by_value if source.amount else "",
        )
        for model in project.models
    )
    return replace(project, source=source, models=tuple(models), cohorts=())


def open_new(project: Project, cohort: Cohort, path: Path, progress: Progress = ignore_progress) -> Table:
    assert project.source and cohort.file
    its = dict(cohort.columns)
    wanted = filter(None, (its.get(name, name) for name in importing.wanted_names(project.source, project.tests)))
    return open_table(path, _options(project.source, cohort.file), list(wanted), progress)


def _options(source: Source, file: OtherFile) -> ReadOptions:
    return replace(file.options, codes=source.options.codes)


def renamed(table: Table, cohort: Cohort) -> Table:
    """With our names for its columns, so that every step applies as it stands."""
    ours = {table.find(its): name for name, its in cohort.columns if its}
    in_the_way = {at for name in ours.values() for at in table.matches(name)}
    names = (ours.get(at, f"{name} (unused)" if at in in_the_way else name) for at, name in enumerate(table.names))
    return replace(table, headers=tuple(names)) if ours else table


def _of_a_file(
    project: Project, original: Dataset, cohort: Cohort, path: Path, files: Files, progress: Progress
) -> tuple[Replay, Source]:
    assert project.source and cohort.file
    source, file, found = for_a_file(project), cohort.file, open_new(project, cohort, path, progress)
    judged: list[Source | OtherFile] = [project.source, *project.source.added]
    if any(file.sha256 == each.sha256 and each.options.sheet in (None, found.options.sheet) for each in judged):
        raise InputError(f"{quoted(file.name)} is the data that the model was judged on, so it is not new.")
    replay = Replay(path, table := renamed(found, cohort), files.places)
    tables, link = [table], replace(source.link, file=cohort.linked) if source.link and cohort.linked else None
    if link:
        tables.append(replay.other(link.file, [link.its_key], progress).table)
    identifier = source.identifier if link else source.id_column
    source = replace(
        source, name=file.name, sha256=file.sha256, options=_options(source, file), link=link, identifier=identifier
    )
    lacking = [name for name in wanted_columns(project) if not any(each.matches(name) for each in tables)]
    is_idle = original.case_codes is None and source.repeats not in ONE_ROW and not link  # An ID that decided nothing.
    spared = [name for name in cohort.spared if wanted_columns(project).get(name)]
    spared += [name for name in (source.identifier, source.case_id) if name and name in lacking and is_idle]
    if lacking := [name for name in lacking if name not in spared]:
        fact = f"{quoted(file.name)} has no column called {listed(lacking)}."
        raise UnmatchedColumns(
            f"{fact} Its columns are {listed(found.names, 20)}.", f"{fact} Check which to use instead."
        )
    for name in spared:
        source = _without(source, name)
    if source.is_by_row and not (source.count or source.weight):
        source = replace(source, count=table.weight)
    return replay, source


def _check_scale(column: str, ours: Floats, theirs: Floats, name: str) -> None:
    old, new = (scores[np.isfinite(scores)] for scores in (ours, theirs))
    for fractions, others in ((old, new), (new, old)):
        is_fractions = len(fractions) > 20 and min(fractions.min(), 1 - fractions.max()) >= 0
        if is_fractions and len(others) and np.median(others) > 2:
            raise InputError(
                f"{quoted(column)} is on another scale in {quoted(name)}: it lies between 0 and 1 in one "
                "file, and mostly far above 1 in the other. Write it the same way in both."
            )


def check_scales(models: Sequence[Model], old: Sequence[Result], new: Sequence[Result], name: str) -> None:
    """Percentages written as plain numbers would all lie above a threshold meant for fractions."""
    for model, ours, theirs in zip(models, old, new, strict=True):
        if model.scored and not model.has_notation:
            _check_scale(model.column, ours.values, theirs.values, name)
        if model.certainty and ours.certainty is not None and theirs.certainty is not None:
            _check_scale(model.certainty, ours.certainty, theirs.certainty, name)


def _near(data: Data | None) -> list[Path]:
    return [data] if isinstance(data, Path) else []


def path_of(cohort: Cohort, files: Files, data: Data | None) -> Path:
    """Of its first file, once all of them have been found."""
    paths = []
    for file in cohort.files:
        if isinstance(found := files.find(file, _near(data)), Lost):
            raise _lost(found)
        paths.append(found)
    return paths[0]


def _lost(file: Lost) -> InputError:
    return InputError(
        f"{quoted(file.name)} {'has changed since it was added' if file.has_changed else 'was not found'}."
    )


def read_cohort(
    project: Project,
    original: Dataset,
    cohort: Cohort,
    files: Files,
    data: Data | None = None,
    progress: Progress = ignore_progress,
) -> NewRows:
    """`data` is where the original was read from, if that is known."""
    assert project.source
    if cohort.file:
        replay, source = _of_a_file(project, original, cohort, path_of(cohort, files, data), files, progress)
    elif isinstance(own := files.replay(data, project.source, project.tests, _near(data), progress), Lost):
        raise _lost(own)
    else:
        place = cohort.place_in(project.source)
        keep = (
            replace(each.opposite, reason="") if at == place else each for at, each in enumerate(project.source.keep)
        )
        replay, source = own, replace(_ungrouped(project.source), keep=tuple(keep))
    source = replace(
        source,
        repeats=cohort.repeats or source.repeats or (None if source.link else Repeats.TOGETHER),
        date_order=cohort.date_order or source.date_order,
        sampled_by=cohort.sampled_by or source.sampled_by,
        untested=cohort.untested or source.untested,
        unchecked_at_random=cohort.unchecked_at_random or source.unchecked_at_random,
    )
    models = as_read(project, cohort, source).tests
    if project.source.group:
        with suppress(InputError):  # Groups only describe the new cases, so they can do without them.
            return _new_rows(replay, _grouped(source, project.source), models, original, cohort, progress)
    return _new_rows(replay, source, models, original, cohort, progress)


def _new_rows(
    replay: Replay, source: Source, models: tuple[Model, ...], original: Dataset, cohort: Cohort, progress: Progress
) -> NewRows:
    if source.is_by_row and source.repeats not in ONE_ROW:
        source = importing.with_case_id(replay.store(source, models, progress).table, source, models)
    columns = replay.columns(source, models, progress, is_strict=False)
    source = replace(source, roles=roles_in(columns, source, cohort, original.classes))
    if source.sampled_by:
        plain = replace(source, sampled_by=())
        source = source if unchecked_rows(build_dataset(columns, plain, models)).any() else plain
    dataset = importing.assemble(columns, source, models)[1]
    check_scales(models, original.results, dataset.results, source.name)
    return NewRows(source, in_classes_of(dataset, cohort, original.classes))


def new_sheets(
    project: Project, dataset: Dataset, files: Files, near: Sequence[Path], progress: Progress = ignore_progress
) -> dict[Cohort, Sheet]:
    """Every column of each file of new data, to describe its cases by."""
    sheets = {}
    for cohort, rows in dataset.read_cohorts(each for each in project.cohorts if each.file).items():
        for file in cohort.files:
            if isinstance(found := files.find(file, near), Lost):
                raise InputError(f"{_lost(found)} The cases cannot be described without it.")
        replay, _ = _of_a_file(project, dataset, cohort, path_of(cohort, files, None), files, progress)
        models = as_read(project, cohort, rows.source).tests
        sheets[cohort] = replay.sheet(rows.source, models, rows.dataset, progress)
    return sheets


def _steps(project: Project, dataset: Dataset, cohort: Cohort) -> object:
    """All that a cohort's rows depend on."""
    assert project.source
    source = replace(for_a_file(project), name="", sha256="") if cohort.file else _ungrouped(project.source)
    tests = [(each.column, each.scored, each.lower_is_positive, each.order, each.certainty) for each in project.tests]
    return source, tests, dataset.classes


def still_good(before: tuple[Project, Dataset], after: tuple[Project, Dataset]) -> dict[Cohort, NewRows]:
    """New groups or dates, for instance, are no reason to need the files of the new data."""
    read = before[1].read_cohorts(before[0].cohorts)
    return {cohort: rows for cohort, rows in read.items() if _steps(*before, cohort) == _steps(*after, cohort)}


def with_cohorts(project: Project, dataset: Dataset, files: Files, data: Data | None) -> tuple[Project, Dataset]:
    """After the steps have changed, the new data go through them again. Any that cannot are kept, with the reason."""
    source, rows = project.source, dict(dataset.cohorts)
    assert source
    kept = tuple(cohort for cohort in project.cohorts if cohort.file or cohort.place_in(source) is not None)
    for cohort in kept:
        known = rows.get(cohort)
        if not known or (isinstance(known, NewRows) and known.source != _grouped(known.source, source)):
            try:
                rows[cohort] = read_cohort(project, dataset, cohort, files, data)
            except InputError as error:
                rows[cohort] = known or str(error)
    return replace(project, cohorts=kept), replace(dataset, cohorts=rows)
