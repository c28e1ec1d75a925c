"""From a file and the user's choices to a Project and its Dataset."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from core.dataset import Dataset
from core.errors import Progress, ignore_progress
from core.files import shapes
from core.files.build import build_dataset
from core.files.columns import Columns, read_columns
from core.files.formats import open_table, reading
from core.files.roles import Hints, assign_roles
from core.files.table import Table
from core.project import Model, Project, Source, Words


def wanted_names(source: Source, models: Sequence[Model]) -> Sequence[str]:
    """The columns that the file itself must have."""
    return [source.actual, *(model.column for model in models)] if source.shape == "rows" else source.two_columns or ()


def load_columns(
    data: Path | bytes, table: Table, source: Source, models: Sequence[Model], progress: Progress = ignore_progress
) -> Columns:
    with reading(data):
        return read_columns(shapes.reshaped(table, source, progress), source, models, progress)


def assemble(columns: Columns, source: Source, models: Sequence[Model]) -> tuple[Project, Dataset]:
    """`source.roles` must give every label a role. Columns take the names that they have in the file."""
    dataset = build_dataset(columns, source.roles)
    named = tuple(replace(model, column=column.name) for model, column in zip(models, columns.results, strict=True))
    words = class_words(dataset, 0, Words())
    return Project(words, source=replace(source, actual=columns.actual.name), models=named), dataset


def class_words(dataset: Dataset, focus: int, words: Words) -> Words:
    negative = f"not {dataset.classes[focus]}" if dataset.is_multiclass else dataset.classes[1]
    return replace(words, positive=dataset.classes[focus], negative=negative)


def import_file(
    path: Path | bytes,
    source: Source,
    models: Sequence[Model],
    hints: Hints | None,
    progress: Progress = ignore_progress,
) -> tuple[Project, Dataset]:
    """With no `hints`, the roles already in `source` are used."""
    table = open_table(path, source.options, wanted_names(source, models), progress)
    columns = load_columns(path, table, source, models, progress)
    if hints is None:
        return assemble(columns, source, models)
    if source.shape == "table" and (typed := shapes.find_typed_table(table.head)):
        positive, code = (
            name and shapes.class_name(name, typed) for name in (hints.positive, hints.predicted_positive)
        )
        lists = (hints.negative, hints.indeterminate, hints.missing)
        hints = Hints(positive, code, *(tuple(shapes.class_name(name, typed) for name in names) for names in lists))
    return assemble(columns, replace(source, roles=assign_roles(columns, hints)), models)


def carry_over(old: Project, old_classes: tuple[str, ...], new: Project, new_classes: tuple[str, ...]) -> Project:
    """Keep the user's other choices when the same file is read again, as far as they still mean the same."""
    fresh = replace(old.from_file(), source=new.source, models=new.models, shown=0, pinned=None)
    if old_classes != new_classes:
        words = replace(old.words, positive=new.words.positive, negative=new.words.negative)
        if old_classes[:: 1 if old.swapped else -1] == new_classes:
            fresh = fresh.swap()
        return replace(fresh, words=words, swapped=False, focus_class=0, class_order=())
    earlier = {(model.column, model.scored, model.lower_is_positive): model for model in old.models}
    models = tuple(earlier.get((model.column, model.scored, model.lower_is_positive), model) for model in new.models)
    shown = models.index(old.model) if old.model in models else None
    return replace(fresh, models=models, shown=shown or 0, bands=() if shown is None else old.bands)
