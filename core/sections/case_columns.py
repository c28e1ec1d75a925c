"""The columns of a list of cases: the files' own, or those that a project holds."""

import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from msgspec import Struct

from core.dataset import Dataset, Result, Written
from core.errors import InputError
from core.evaluation import Rows
from core.files.formats.table import index_array, mask_array, number_array, scalar, text_array
from core.files.steps.gathering import FILE_COLUMN
from core.files.steps.sheet import Sheet
from core.files.steps.store import taken
from core.quoting import shortened

MAJORITY = "Raters’ majority"
Cells = Callable[[Any], Any]  # From the indices of rows to an Arrow array.


class Column(Struct, frozen=True):
    """`rank` gives numbers to sort by, where the text would not do. `is_own` marks those that Fourfold adds."""

    name: str
    cells: Cells
    rank: Cells | None = None
    is_numeric: bool = False
    is_own: bool = False
    in_table: int | None = None  # Its place among the files' own columns.


def named(codes: Any, names: Sequence[str]) -> Cells:
    """Negative codes count from the end."""
    return lambda rows: text_array(names).take(index_array(codes[rows].astype(np.int64) % len(names)))


def _numbers(name: str, values: Any) -> Column:
    return Column(name, lambda rows: number_array(values[rows]), is_numeric=True)


def _as_written(written: Written | None, otherwise: Cells) -> Cells:
    if written is None:
        return otherwise
    return lambda rows: pc.if_else(
        mask_array(written.codes[rows] >= 0),
        named(written.codes, written.texts)(rows),
        otherwise(rows).cast(pa.string()),
    )


def _scores(result: Result, classes: Sequence[str], rows: Any) -> Any:
    """With limits such as "<0.01" back in place. Format 1 kept no words, so their classes stand for them."""
    values = result.values[rows]
    cells = number_array(values)
    texts = {limit.score: limit.text for limit in result.limits}
    texts |= {np.inf: classes[0], -np.inf: classes[1], sys.float_info.max: "inf", -sys.float_info.max: "-inf"}
    for value, text in texts.items():
        if (is_it := values == value).any():
            cells = pc.if_else(mask_array(is_it), scalar(text), cells.cast(pa.string()))
    return cells


def _titres(result: Result, classes: Sequence[str], rows: Any) -> Any:
    return pc.replace_substring_regex(_scores(result, classes, rows).cast(pa.string()), r"^(\d+)$", r"1:\1")


def _words(result: Result, order: Sequence[str], rows: Any) -> Any:
    ranks = np.nan_to_num(result.values[rows], posinf=0, neginf=0).clip(0, len(order))
    return named(ranks, ["", *order])(slice(None))


def places(dataset: Dataset, others: Sequence[Column]) -> Iterator[Column]:
    """Adding files makes a column of their names, which may be among the `others`."""
    origins = dataset.origins
    if origins and not any(column.name == FILE_COLUMN for column in others):
        yield Column("File", named(origins.files, origins.names), is_own=True)
    yield Column("Row in file", lambda rows: number_array(dataset.row_numbers(rows)), is_numeric=True, is_own=True)
    if origins and (partners := origins.partners) is not None:
        name = f"Row in {shortened(origins.names[-1], 30)}"
        yield Column(name, lambda rows: number_array(partners[rows], partners[rows] != 0), None, True, True)


def majority(dataset: Dataset) -> Iterator[Column]:
    if dataset.ratings:
        yield Column(MAJORITY, named(dataset.actual, [*dataset.classes, "equivocal", ""]), is_own=True)


def of_project(evaluation: Rows, every_model: bool) -> Iterator[Column]:
    project, dataset, source = evaluation.project, evaluation.dataset, evaluation.source
    classes = [*dataset.classes, "equivocal", ""]
    if dataset.identifiers is not None:
        yield Column(source.id_column or "", partial(taken, dataset.identifiers))
    for name, codes in zip((source.actual, *source.raters), dataset.ratings or [dataset.actual], strict=True):
        yield Column(name, _as_written(dataset.actual_written, named(codes, classes)))
    for at, (model, result) in enumerate(zip(project.tests, dataset.results, strict=True)):
        if not (every_model or at == project.shown or evaluation.model.combines):
            continue
        if not model.scored:
            yield Column(model.column, _as_written(result.written, named(result.values, classes)))
            yield from [] if result.certainty is None else [_numbers(model.certainty or "", result.certainty)]
            continue
        cells = partial(_titres if model.is_titre else _scores, result, classes)
        shown = _as_written(result.written, partial(_words, result, model.order) if model.order else cells)
        yield Column(model.column, shown, result.values.take, is_numeric=True)
    if dataset.weights is not None:
        yield _numbers(source.count or "", dataset.weights)
    if dataset.amounts is not None:
        yield _numbers(source.amount or "", dataset.amounts)
    if dataset.groups is not None:
        yield Column(
            ", ".join(source.group_columns), named(dataset.groups, [*dataset.group_names, ""]), dataset.groups.take
        )


def with_value_labels(cells: Any, labels: Mapping[str, str] | None) -> Any:
    if not labels:
        return cells
    codes = cells.cast(pa.string())
    return pc.coalesce(text_array(list(labels.values())).take(pc.index_in(codes, text_array(list(labels)))), codes)


def of_files(evaluation: Rows, sheet: Sheet) -> Iterator[Column]:
    values, scores = (
        sheet.values,
        {model.column: at for at, model in enumerate(evaluation.project.tests) if model.scored},
    )

    def cells(at: int, rows: Any) -> Any:
        return with_value_labels(taken(sheet.columns[at], rows), sheet.table.value_labels.get(at))

    def rank(at: int, rows: Any) -> Any:
        if (name := sheet.table.names[at]) in scores:
            return evaluation.dataset.results[scores[name]].values[rows]
        with suppress(InputError):
            if (ranks := values.ranks(at, evaluation.source.date_order)) is not None:
                return ranks[rows]
        return None

    for at in sheet.columns:
        yield Column(sheet.table.names[at], partial(cells, at), partial(rank, at), values.are_numbers(at), in_table=at)
