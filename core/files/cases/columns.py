"""Read the chosen columns of a table, cleaned but with no meaning given to their labels yet."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import NDArray

from core.errors import InputError, Progress, ignore_progress
from core.files.cases import truth
from core.files.cases.groups import Groups, by_label, by_split
from core.files.cells import UNCALCULATED, UNREAD, label_key
from core.files.cleaning import scales
from core.files.cleaning.labels import Labels, check_readable, read_labels
from core.files.cleaning.numbers import Numbers, read_numbers, undeclared_codes, with_codes
from core.files.cleaning.structure import read_cases
from core.files.formats.table import Table
from core.files.steps.values import Values
from core.model import Model
from core.quoting import quoted
from core.source import Source
from core.stats.counts import Mask


class Columns(Struct, frozen=True, eq=False):
    table: Table
    fates: NDArray[np.uint8]
    actual: Labels
    results: tuple[Labels | Numbers, ...]
    count: Numbers | None
    groupings: list[Groups]
    identifiers: Any
    case_ids: Any
    values: Values  # Any other column, for the steps.
    ratings: tuple[NDArray[np.int16], ...] = ()  # Each rater's codes for the labels of `actual`.
    is_measured: bool = False  # Whether `actual` comes from a line drawn through numbers.
    reasons: NDArray[np.int8] | None = None
    has_no_value: Mask | None = None  # The rows that a condition excluded for that reason alone.
    different_ids: int = 0  # Counted where one row of each is taken.

    @property
    def labelled(self) -> list[Labels]:
        """Every set of labels that needs roles: the actual classes, predicted classes, and words among scores."""
        return [self.actual, *(result if isinstance(result, Labels) else result.words for result in self.results)]

    def first_row(self, labels: Labels, index: int) -> int:
        """The source row of the `index`th entry of one of the `labelled` sets."""
        among = next((r for r in (*self.results, self.count) if isinstance(r, Numbers) and r.words is labels), None)
        return self.table.row_number(int(among.word_rows[index]) if among else index)


def label_columns(source: Source, models: Sequence[Model]) -> list[str]:
    """Those that hold classes."""
    raters = () if source.positive_when or not source.actual else (source.actual, *source.raters)
    return [*raters, *(model.column for model in models if not model.scored and not model.combines)]


def read_columns(
    table: Table, source: Source, models: Sequence[Model], progress: Progress = ignore_progress
) -> Columns:
    raters = [table.find(name) for name in (source.actual, *source.raters)]
    results, groups = [table.find(model.column) for model in models], list(map(table.find, source.group_columns))
    count, identifier, case = (
        name and table.find(name) for name in (source.count, source.id_column, source.case_column)
    )
    if clash := [at for at in raters if at in results]:
        raise InputError(f"Column {quoted(table.names[clash[0]])} cannot be both the actual class and the result.")
    if twice := [at for same in (raters, groups) for at in same if same.count(at) > 1]:
        raise InputError(f"Column {quoted(table.names[twice[0]])} is chosen twice. Choose two different columns.")
    chosen = [
        raters[0],
        *results,
        *raters[1:],
        *(at for at in (count, *groups, identifier, case) if isinstance(at, int)),
    ]
    labelled = list(map(table.find, label_columns(source, models)))
    for at in chosen:
        check_readable(table.headers[at], "the names of the columns")
    read, fates = read_cases(table, chosen, labelled, progress)
    not_data, values = fates != 0, Values(table, fates)

    def labels(at: int) -> Labels:
        progress(0.8)
        return _discounted(read_labels(table.names[at], read[at], table.value_labels.get(at, {})), not_data)

    classes = {at: labels(at) for at in labelled}

    def numbers(at: int, whole: bool = False, is_titre: bool = False) -> Numbers:
        progress(0.9)
        column = scales.read_titres(table, at, read[at]) if is_titre else read_numbers(table, at, read[at], whole)
        # A name given for a third label is not also a code among the scores.
        taken = {label.key for other in labelled for label in classes[other].labels}
        codes = [code for code in table.options.codes if label_key(code) not in taken and not whole]
        column = with_codes(column, codes, table.value_labels.get(at, {}))
        if not whole:
            column = with_codes(column, undeclared_codes(column.values), {})
        _discounted(column.words, not_data)
        return column

    def result(at: int, model: Model) -> Labels | Numbers:
        if not model.scored:
            return classes[at]
        return scales.ranked(labels(at), model.order) if model.order else numbers(at, is_titre=model.is_titre)

    def rating(at: int) -> Labels:
        if source.positive_when is None:
            return classes[at]
        return _discounted(truth.by_condition(replace(source.positive_when, column=table.names[at]), values), not_data)

    def grouping(at: int, name: str) -> Groups:
        split = source.split_of(name)
        return by_split(split, values, source.date_order) if split else by_label(labels(at), source)

    ratings = truth.pooled(list(map(rating, raters))) if source.raters else []
    ids: dict[object, Any] = {
        at: _identifiers(table.names[at], read[at]) for at in {identifier, case} if isinstance(at, int)
    }
    columns = Columns(
        table,
        fates,
        ratings[0] if ratings else rating(raters[0]),
        tuple(map(result, results, models, strict=False)),
        numbers(count, whole=True) if isinstance(count, int) else None,
        list(map(grouping, groups, source.group_columns, strict=False)),
        ids.get(identifier),
        ids.get(case),
        values,
        tuple(rater.codes for rater in ratings),
        bool(source.positive_when) and values.are_numbers(raters[0]),
    )
    read.clear()
    pa.default_memory_pool().release_unused()
    return columns


def _identifiers(name: str, column: pa.ChunkedArray) -> pa.ChunkedArray:
    column = column.cast(pa.string())
    for mark in (UNREAD, UNCALCULATED):
        if pc.any(pc.match_substring(column, mark)).as_py():
            check_readable(mark, f"column {quoted(name)}")
    return column


def _discounted(labels: Labels, not_data: Any) -> Labels:
    """Rows that are not data were blanked, and are not missing values."""
    for label in labels.labels:
        if not label.key:
            label.spellings[""] -= int(np.count_nonzero(not_data))
    return labels
