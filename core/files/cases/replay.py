"""Running a source's steps on its files."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from msgspec.structs import replace

from core.dataset import NOT_DATA, Dataset
from core.errors import InputError, Progress, ignore_progress
from core.files.cases.columns import Columns, label_columns, read_columns
from core.files.cases.heaps import with_heaps
from core.files.cases.keeping import with_kept_rows
from core.files.cleaning import shapes
from core.files.cleaning.structure import leading_columns
from core.files.formats.opening import open_table, reading
from core.files.formats.table import Table
from core.files.steps.gathering import Part, linked, stacked
from core.files.steps.sheet import Sheet
from core.files.steps.store import Store
from core.model import Model
from core.quoting import quoted
from core.source import OtherFile, Source

Places = Mapping[str, Path]  # Where the other files are, by their SHA-256.


def side_columns(source: Source, models: Sequence[Model]) -> list[str]:
    """Those that are read once the cases are known."""
    return list(
        filter(
            None,
            (
                source.weight,
                *source.sampling_columns,
                source.ordered_by,
                source.amount,
                *(model.certainty for model in models),
            ),
        )
    )


def role_columns(source: Source, models: Sequence[Model]) -> list[str]:
    names = (source.actual, *(model.column for model in models if not model.combines), *source.raters)
    others = (*source.time_columns, source.count, *source.group_columns, source.id_column, source.case_id)
    return list(filter(None, (*names, *others, *side_columns(source, models))))


def used_columns(source: Source, models: Sequence[Model]) -> list[str]:
    """Every column that a role or a step uses."""
    return list(dict.fromkeys((*role_columns(source, models), *(condition.column for condition in source.keep))))


class Replay:
    """Each stage keeps its last answer, so that a changed step redoes only what follows it."""

    def __init__(self, data: Path | bytes, table: Table, places: Places | None = None) -> None:
        self.data, self.table, self.places = data, table, dict(places or {})
        self._first, self._others = Store(table), dict[OtherFile, Store]()
        self._last: dict[str, tuple[object, Any]] = {}

    def _remembered[Answer](self, stage: str, choices: object, work: Callable[[], Answer]) -> Answer:
        last = self._last.get(stage)
        if last is None or last[0] != choices:
            last = self._last[stage] = choices, work()
        answer: Answer = last[1]
        return answer

    def other(self, file: OtherFile, wanted: Sequence[str] = (), progress: Progress = ignore_progress) -> Store:
        if file not in self._others:
            if file.sha256 not in self.places:
                raise InputError(f"{quoted(file.name)} is needed too, and was not found. Put it beside the first file.")
            try:
                self._others[file] = Store(open_table(self.places[file.sha256], file.options, wanted, progress))
            except InputError as error:
                raise InputError(f"{quoted(file.name)} could not be read. {error}") from error
        return self._others[file]

    def _gathered(self, source: Source, models: Sequence[Model], progress: Progress) -> Store:
        used, store = role_columns(source, models), self._first
        labelled = label_columns(source, models)
        if source.added:
            wanted = [name for name in used[:2] if self.table.matches(name)]
            stores = [store, *(self.other(file, wanted, progress) for file in source.added)]
            names = [source.name, *(file.name for file in source.added)]
            parts = [Part.of(*each, used, labelled, progress) for each in zip(names, stores, strict=True)]
            store = Store(stacked(parts, used_columns(source, models)))
        if link := source.link:
            first = Part.of(source.name, store, [*used, link.key], labelled, progress)
            theirs = [name for name in used if not first.table.matches(name)]
            other = self.other(link.file, [link.its_key], progress)
            its_labelled = [name for name in labelled if name in theirs]
            second = Part.of(link.file.name, other, [*theirs, link.its_key], its_labelled, progress)
            store = Store(linked(first, second, link))
        return store

    def store(self, source: Source, models: Sequence[Model], progress: Progress = ignore_progress) -> Store:
        """All the files as one table."""
        choices = (
            source.added,
            source.link,
            used_columns(source, models) if source.added else role_columns(source, models),
        )
        with reading(self.data):
            return self._remembered("files", choices, lambda: self._gathered(source, models, progress))

    def sheet(self, source: Source, models: Sequence[Model], dataset: Dataset, progress: Progress) -> Sheet:
        store = self.store(source, models, progress)

        def read() -> Sheet:
            sheet = Sheet.of(store, used_columns(source, models), np.isin(dataset.fates, NOT_DATA), progress)
            if any(len(column) != dataset.size for column in sheet.columns.values()):
                raise InputError(f"{quoted(source.name)} now reads differently. Choose File → Reload file.")
            return sheet

        with reading(self.data):
            return self._remembered("sheet", store, read)

    def columns(
        self, source: Source, models: Sequence[Model], progress: Progress = ignore_progress, is_strict: bool = True
    ) -> Columns:
        """Without `is_strict`, a condition may name a label that these files lack."""
        models = [replace(model, threshold=None, rule=None, second=None) for model in models if not model.combines]
        store = self.store(source, models, progress)

        def read() -> Columns:
            table = shapes.reshaped(store.table, source, progress)
            columns = read_columns(table, source, models, progress)
            return with_heaps(columns, models)

        with reading(self.data):
            if (source.has_steps or side_columns(source, models)) and source.is_by_row:
                # One pass then serves them all.
                table = store.table
                store.hold([*map(table.find, used_columns(source, models)), *leading_columns(table)], progress)
            roles = replace(
                source, keep=(), roles=(), repeats=None, counts_are_cases=False, unchecked_at_random=False, sha256=""
            )
            columns = self._remembered("columns", (store, replace(roles, untested=None), models), read)
            return with_kept_rows(columns, source, is_strict) if source.keep or source.link else columns
