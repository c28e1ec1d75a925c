"""Reading a file with no outcomes the way that a project read its own."""

import re
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from msgspec import Struct
from msgspec.structs import replace

from core.cohort import Cohort
from core.dataset import Dataset, Fate
from core.errors import InputError, Progress, ignore_progress
from core.files.cases import cohorts
from core.files.cases.build import build_dataset
from core.files.cases.columns import Columns, label_columns
from core.files.cases.extras import with_amounts_to_rank_by
from core.files.cases.heaps import Heap
from core.files.cases.replay import Replay
from core.files.cells import as_text, is_missing, label_key
from core.files.cleaning.labels import Labels
from core.files.cleaning.structure import ENDS_IN_TOTAL, read_cases
from core.files.formats.opening import open_table, reading
from core.files.formats.table import Table, batches_of, index_array, python_values, text_array
from core.files.steps.store import Store
from core.model import Model
from core.project import Project
from core.quoting import listed, quoted
from core.source import ONE_ROW, LabelRole, Role, Source

_STAND_IN = "(no outcome yet)"  # A column that gives every row one class, so that all the steps run as they stand.


class LackingColumn(InputError):
    def __init__(self, file: str, column: str, is_optional: bool, table: Table) -> None:
        super().__init__(
            f"{quoted(file)} has no column called {quoted(column)}. Its columns are {listed(table.names, 20)}."
        )
        self.column, self.is_optional, self.names = column, is_optional, table.names
        self.other_sheets = [sheet for sheet in table.sheets if sheet != table.options.sheet]

    def __copy__(self) -> LackingColumn:
        """With no frames, and so none of their rows."""
        return self.with_traceback(None)


class NewCases(Struct, frozen=True, eq=False):
    """`table` and `cells` are the file as it was written. The dataset's actual classes mean nothing."""

    table: Table
    cells: list[pa.ChunkedArray]
    source: Source
    dataset: Dataset
    unknown: tuple[str, ...]  # Results that the project has no meaning for, and so counts as none.


def tests_in_use(project: Project) -> dict[int, Model]:
    """By their places: the shown model, or those that it combines."""
    is_combined = project.models[project.shown].combines
    return {at: model for at, model in enumerate(project.tests) if is_combined or at == project.shown}


def wanted_columns(project: Project) -> dict[str, bool]:
    """Those that flagging looks for, and whether it can do without each."""
    source = project.source
    assert source
    truth = (source.actual, *source.raters)
    steps = [each.column for each in cohorts.for_a_file(project).keep if each.column not in truth]
    steps += filter(None, (source.case_column, source.ordered_by)) if source.repeats in ONE_ROW else []
    needed = [
        name
        for model in tests_in_use(project).values()
        for name in (model.column, model.by_value, model.certainty)
        if name
    ]
    return dict.fromkeys(steps, True) | dict.fromkeys(needed, False)


def _steps(project: Project, file: Cohort, table: Table) -> Source:
    assert project.source and file.file
    old, wanted, name = cohorts.for_a_file(project), wanted_columns(project), file.file.name
    spared = [column for column, its in file.columns if its is None and wanted.get(column)]
    if lacking := [column for column in wanted if column not in spared and not table.matches(column)]:
        raise LackingColumn(name, lacking[0], wanted[lacking[0]], table)
    one_row = old.case_column if old.repeats in ONE_ROW and old.case_column not in spared else None
    return Source(
        name,
        _STAND_IN,
        table.options,
        keep=tuple(each for each in old.keep if each.column in wanted and each.column not in spared),
        identifier=one_row,
        repeats=old.repeats if one_row else None,
        repeats_by=None if old.repeats_by in spared else old.repeats_by,
        repeats_first=old.repeats_first,
        date_order=file.date_order or old.date_order,
        amount=project.models[project.shown].by_value or None,
        untested=old.untested,
    )


def _with_cases_named_like_totals(table: Table, cells: list[pa.ChunkedArray], fates: Any) -> Any:
    """No outcome marks "Total Energies" as a case. A real total has gaps in its row, or is the last, so named."""
    suspects, fates = np.flatnonzero(fates == Fate.TOTALS), fates.copy()
    usual = np.median([sum(map(bool, row)) for row in table.preview])
    columns = [python_values(column.take(index_array(suspects))) for column in cells] if len(suspects) else []
    for at, *row in zip(suspects, *columns, strict=True):
        filled = list(filter(None, (label_key(as_text(cell)) for cell in row)))
        is_the_sum = len(suspects) == 1 and fates[at + 1 :].all() and re.search(ENDS_IN_TOTAL, filled[0])
        if len(filled) >= usual and not is_the_sum:
            fates[at] = Fate.USED
    return fates


def _with_stand_in(table: Table, cells: list[pa.ChunkedArray], label: str, fates: Any) -> Table:
    column = text_array([label]).take(index_array(np.zeros(len(fates), np.int64)))
    rows = pa.table({str(at): each for at, each in enumerate([*cells, column])})
    preview = [[*row, label] for row in table.preview]
    return replace(table, headers=(*table.names, _STAND_IN), preview=preview, batches=batches_of(rows), fates=fates)


def _roles(columns: Columns, project: Project, classes: tuple[str, ...]) -> tuple[list[LabelRole], list[str]]:
    """A result that means nothing known flags nobody, and clears nobody."""
    assert project.source
    known, is_many = {(role.column, role.label): role.role for role in project.source.roles}, len(classes) > 2
    roles = [LabelRole(_STAND_IN, label.key, "class" if is_many else "positive") for label in columns.actual.present]
    unknown = []
    for model, result in zip(tests_in_use(project).values(), columns.results, strict=True):
        labels = result if isinstance(result, Labels) else result.words
        for label in labels.present:
            role: Role | None = known.get((model.column, label.key), "measured" if isinstance(label, Heap) else None)
            if role is None and labels is result:
                role = known.get((project.source.actual, label.key))
            unknown += [] if role or is_missing(label.key) else [label.text]
            roles.append(LabelRole(labels.name, label.key, role or "missing"))
    return roles, unknown


def read_new_cases(
    project: Project, original: Dataset, file: Cohort, path: Path, progress: Progress = ignore_progress
) -> NewCases:
    assert project.source and file.file
    tests, its = tests_in_use(project), dict(file.columns)
    models = list(tests.values())
    wanted = [its.get(model.column) or model.column for model in models]
    found = open_table(path, replace(file.file.options, codes=project.source.options.codes), wanted, progress)
    source, store = _steps(project, file, cohorts.renamed(found, file)), Store(found)
    with reading(path):
        cells = store.hold(range(len(found.names)), progress)
        table = cohorts.renamed(store.table, file)
        labelled = [table.find(name) for name in label_columns(source, models)[1:]]
        fates = read_cases(table, [table.find(model.column) for model in models], labelled, progress)[1]
    table = _with_stand_in(table, cells, original.classes[0], _with_cases_named_like_totals(table, cells, fates))
    columns = Replay(path, table).columns(source, models, progress, is_strict=False)
    roles, unknown = _roles(columns, project, original.classes)
    source = replace(source, roles=tuple(roles))
    dataset = build_dataset(columns, replace(source, amount=None), models, original)
    cohorts.check_scales(models, [original.results[at] for at in tests], dataset.results, source.name)
    if len(models) == 1:  # So that it is found in the shown model's place.
        dataset = replace(dataset, results=dataset.results * len(project.tests))
    if source.amount:
        dataset = with_amounts_to_rank_by(dataset, source.amount, columns.values)
    return NewCases(found, cells, source, dataset, tuple(unknown))
