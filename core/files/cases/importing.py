"""From a file and the user's choices to a Project and its Dataset."""

from collections.abc import Iterator, Sequence
from functools import cache
from operator import attrgetter
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from core.dataset import NOT_DATA, Dataset, Fate
from core.design import has_repeats
from core.errors import InputError, Progress, Remedy, ignore_progress
from core.files.cases import design_questions as asking
from core.files.cases import naming
from core.files.cases.build import build_dataset
from core.files.cases.columns import Columns
from core.files.cases.keeping import exact_copies
from core.files.cases.lookalikes import find_lookalikes
from core.files.cases.replay import Places, Replay
from core.files.cases.roles import Hints, assign_roles
from core.files.cases.slips import find_slips, refuse_slips
from core.files.cells import label_key
from core.files.cleaning.labels import read_labels
from core.files.cleaning.scales import with_scales
from core.files.cleaning.typed_table import find_typed_table
from core.files.formats.opening import open_table
from core.files.formats.table import Table
from core.files.steps.values import Values
from core.model import Model
from core.project import MOST_MODELS, Project
from core.quoting import printable, quoted
from core.source import GroupLabel, Repeats, Source


def wanted_names(source: Source, models: Sequence[Model]) -> Sequence[str]:
    """The columns that the file itself must have."""
    if not source.is_by_row:
        return source.two_columns or ()
    return [source.link.key] if source.link else [source.actual, *(each.column for each in models if not each.combines)]


def load_columns(data: Path | bytes, table: Table, source: Source, models: Sequence[Model]) -> Columns:
    return Replay(data, table).columns(source, models)


def _in_their_columns(table: Table, source: Source) -> Iterator[GroupLabel]:
    """The command line names a label, but not the group column that holds it."""

    @cache
    def keys(column: str) -> set[str]:
        at = table.find(column)
        return {label.key for label in read_labels(column, table.read([at])[0], table.value_labels.get(at, {})).labels}

    labelled = [column for column in source.group_columns if not source.split_of(column)]
    for each in source.group_labels:
        if each.column:
            yield each
        elif holders := [column for column in labelled if label_key(each.label) in keys(column)]:
            yield from (replace(each, column=column) for column in holders)
        else:
            raise InputError(f"No group is called {quoted(each.label)}. Check the spelling.")


def resolved(
    table: Table, source: Source, models: Sequence[Model], order: Sequence[str] = ()
) -> tuple[Source, tuple[Model, ...]]:
    """With the names that the file has, and with what only its columns can say: which holds dates, words or titres."""

    def name(text: str) -> str:
        return table.names[table.find(text)]

    group, second = (text and name(text) for text in (source.group, source.second_group))
    values, free, splits = Values(table, np.zeros(0, np.uint8)), list(filter(None, (group, second))), []
    for split in source.splits:
        if not free:
            raise InputError("Bands and periods each need a group column of their own.")
        fits = values.are_dates if split.period else values.are_numbers
        fitting = [column for column in free if fits(table.find(column))] or free
        chosen = max(fitting, key=lambda column: len(set(values.sample(table.find(column)))))
        splits.append(replace(split, column=name(split.column) if split.column else chosen))
        free = [column for column in free if column != splits[-1].column]
    keep = tuple(replace(condition, column=name(condition.column)) for condition in source.keep)
    source = replace(source, group=group, second_group=second, splits=tuple(splits), keep=keep)
    source = replace(source, group_labels=tuple(_in_their_columns(table, source)))
    time = source.time and replace(source.time, column=name(source.time.column))
    amount, repeats_by = (text and name(text) for text in (source.amount, source.repeats_by))
    source = replace(source, amount=amount, repeats_by=repeats_by, time=time)
    models = [replace(model, certainty=model.certainty and name(model.certainty)) for model in models]
    return replace(source, raters=tuple(map(name, source.raters))), tuple(with_scales(table, models, order))


def with_case_id(table: Table, source: Source, models: Sequence[Model]) -> Source:
    """A repeating ID is noticed even when the user has named none."""
    if source.case_id or not source.is_by_row or source.repeats is Repeats.INDEPENDENT:
        return source
    others = (source.actual, source.count, source.weight, *(model.column for model in models))
    taken = [table.names[at] for name in filter(None, (*others, source.id_column)) for at in table.matches(name)]
    found = asking.repeating_id(table, taken)
    if found and source.id_column and asking.is_repeating(table, table.find(source.id_column)):
        return source  # The user's own choice comes first.
    return replace(source, case_id=found)


def _checked(dataset: Dataset, values: Values, source: Source, models: Sequence[Model]) -> Dataset:
    """Raises what must be asked about the study's design."""
    duplicates, dates = 0, None
    if dataset.case_codes is not None and has_repeats(dataset):
        is_case = ~np.isin(dataset.fates, (*NOT_DATA, Fate.EXCLUDED))
        duplicates = 0 if dataset.origins else exact_copies(values.table, is_case)
        dates = None if source.repeats else asking.visit_dates(values, dataset.case_codes)
    if question := (
        asking.about_counts(source)
        or asking.about_repeats(source, dataset, duplicates, dates)
        or asking.about_checking(source, models, dataset)
        or asking.about_second_tests(source, models, dataset)
    ):
        raise question
    if not duplicates:
        return dataset
    note = f"{duplicates:,} of the rows repeat another in every column. If they are copies, use the first of each ID."
    return replace(dataset, account=replace(dataset.account, notes=(*dataset.account.notes, note)))


def assemble(columns: Columns, source: Source, models: Sequence[Model]) -> tuple[Project, Dataset]:
    """`source.roles` must give every label a role. Columns take the names that they have in the file."""
    models = [model for model in models if not model.combines]
    dataset = _checked(build_dataset(columns, source, models), columns.values, source, models)
    named = [replace(model, column=column.name) for model, column in zip(models, columns.results, strict=True)]
    words = replace(
        naming.words_for(dataset, columns.actual.name, named),
        cases=naming.cases_in(source, dataset),
        currency=naming.currency_of(columns.values, source.amount),
    )
    labelled = naming.labelled(named, columns.table.variable_labels)
    if columns.count and columns.count.name == columns.table.weight:
        note = f"The file weights its cases by {quoted(columns.count.name)}, so each row counts that many times."
        dataset = replace(dataset, account=replace(dataset.account, notes=(note, *dataset.account.notes)))
    if slips := list(map(str, find_slips(source.keep, columns.values))):  # A reloaded file may have gained one.
        dataset = replace(dataset, account=replace(dataset.account, notes=(*slips, *dataset.account.notes)))
    # A file's name need not be valid text, which a project must be.
    source = replace(source, name=printable(source.name), actual=columns.actual.name)
    return Project(words, source=source, models=labelled), dataset


def import_file(
    path: Path | bytes,
    source: Source,
    models: Sequence[Model],
    hints: Hints | None,
    progress: Progress = ignore_progress,
    places: Places | None = None,
) -> tuple[Project, Dataset]:
    """With no `hints`, the roles already in `source` are used."""
    table = open_table(path, source.options, wanted_names(source, models), progress)
    return import_table(path, table, source, models, hints, progress, places)


def import_table(
    path: Path | bytes,
    table: Table,
    source: Source,
    models: Sequence[Model],
    hints: Hints | None,
    progress: Progress = ignore_progress,
    places: Places | None = None,
) -> tuple[Project, Dataset]:
    """The same, for a file that is already open."""
    if hints is not None:
        codes = (*hints.negative, *hints.indeterminate, *hints.missing)
        source = replace(source, options=replace(source.options, codes=codes))
        table = replace(table, options=replace(table.options, codes=codes))
        if source.is_by_row:
            source = replace(source, count=source.count or (None if source.weight else table.weight))
    replay = Replay(path, table, places)
    if hints is None:
        return assemble(replay.columns(source, models, progress, is_strict=False), source, models)
    if source.is_by_row:
        source, models = resolved(replay.store(source, models, progress).table, source, models, hints.order)
        source = with_case_id(replay.store(source, models, progress).table, source, models)
        if source.repeats is Repeats.TOGETHER and not source.case_column:
            raise InputError("To keep an ID’s rows together, say which column holds the ID.", Remedy.IDENTIFIER)
    columns = replay.columns(source, models, progress)
    if source.shape == "table" and (typed := find_typed_table(table.head)):
        hints = hints.renamed(typed.class_name)
    roles = assign_roles(columns, hints)
    imported = assemble(columns, replace(source, roles=roles), models)
    if not hints.as_written:
        refuse_slips(source, hints, columns.values)
        if lookalikes := find_lookalikes(columns, models, roles):
            raise lookalikes[0].question()
    return imported


def carry_over(old: Project, old_classes: tuple[str, ...], new: Project, new_classes: tuple[str, ...]) -> Project:
    """Keep the user's other choices when the same file is read again, as far as they still mean the same."""
    if (last := old.models[-1]).combines and 1 < len(new.models) < MOST_MODELS and len(new_classes) == 2:
        name = new.with_combination(last.combines).models[-1].column
        new = replace(new, models=(*new.models, replace(last, column=name)))
    fresh = replace(old.from_file(), source=new.source, models=new.models, shown=0, pinned=None)
    fresh = fresh.in_step_with(old.source)
    if old.source and new.source and old.source.amount != new.source.amount:
        old = old.with_words(currency=old.words.currency or new.words.currency)
        fresh = fresh.with_words(currency=old.words.currency)
    before, after = (tuple(map(label_key, classes)) for classes in (old_classes, new_classes))
    if before != after:
        # Costs and prevalence belong to the class that is positive, so they turn round only if that does.
        if len(before) == 2 and after[0] == before[not old.swapped]:
            fresh = fresh.swap()
        words = replace(old.words, positive=new.words.positive, negative=new.words.negative)
        return replace(fresh, words=words, swapped=False, focus_class=0, class_order=())
    if old.source and new.source and old.source.actual != new.source.actual:  # The same codes, about something else.
        named = (new.swap() if old.swapped else new).words
        fresh = fresh.with_words(positive=named.positive, negative=named.negative)
    reading_of = attrgetter("column", "scored", "lower_is_positive", "may_be_probability", "order", "certainty")
    earlier = {reading_of(model): model for model in old.models}
    models = tuple(earlier.get(reading_of(model), model) for model in new.models)
    shown = models.index(old.model) if old.model in models else None
    carried = replace(fresh, models=models, shown=shown or 0, bands=() if shown is None else old.bands)
    return carried.in_step_with(new.source)
