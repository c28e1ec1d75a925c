"""Tables that are not a row per case are reshaped into one, so that a single path reads them all."""

import numpy as np
import pyarrow as pa
from msgspec.structs import replace

from core.dataset import Fate
from core.errors import InputError, Progress, Remedy
from core.files.cells import UNCALCULATED, UNREAD, tidy
from core.files.cleaning.labels import check_readable
from core.files.cleaning.numbers import read_numbers
from core.files.cleaning.structure import is_empty, read_cases, to_exclude
from core.files.cleaning.typed_table import TypedTable, faulty_cell, find_typed_table
from core.files.formats.table import Table, filled, from_arrow, index_array, text_array, unknown_letters
from core.quoting import listed, quoted
from core.source import Source

ACTUAL, PREDICTED, COUNT, SCORE = "Actual", "Predicted", "Cases", "Score"


def _counts(table: Table, typed: TypedTable) -> list[list[float]]:
    """All the cells are read together, so that one thousands mark holds for them all. Totals must add up."""
    written = pa.table({COUNT: text_array([cell for line in typed.cells for cell in line])})
    values = iter(
        read_numbers(from_arrow(written, options=table.options), 0, written[COUNT], whole=True).values.tolist()
    )
    lines, height, width = [[next(values) for _ in line] for line in typed.cells], len(typed.rows), len(typed.columns)
    names = (*typed.rows, "all the cases")
    sums = [
        (name, sum(line[:width]), line[width]) for name, line in zip(names, lines, strict=False) if len(line) > width
    ]
    if len(lines) > height:
        sums += [
            (name, sum(line[at] for line in lines[:height]), lines[height][at]) for at, name in enumerate(typed.columns)
        ]
    for name, added, stated in sums:
        if added != stated:
            raise InputError(
                f"The total for {quoted(name)} is given as {stated:,.0f}, but its cells add up to {added:,.0f}. "
                "Correct the table."
            )
    return [line[:width] for line in lines[:height]]


def _unfolded(table: Table, truth_in_rows: bool | None) -> Table:
    head = table.head
    if table.hidden and find_typed_table(head):
        skipped = set(map(table.row_number, to_exclude(table, table.hidden)))
        head = [[] if number in skipped else row for number, row in enumerate(head, 1)]
    if (typed := find_typed_table(head)) is None:
        if find_typed_table([["0" if cell == UNCALCULATED else cell for cell in row] for row in head]):
            check_readable(UNCALCULATED, "the table")
        if fault := faulty_cell(head):
            cell = quoted(fault[1]) if fault[1].strip() else "An empty cell"
            raise InputError(
                f"{cell} in row {fault[0]} of the table is not a count. Type a whole number, or 0 for none."
            )
        raise InputError(
            "This is not a typed table, with a count in every cell. If it has a row for each case, say which column "
            f"holds the actual class: {listed(table.names, 20)}.",
            Remedy.ACTUAL,
        )
    if any(UNREAD in cell for row in head for cell in row if tidy(cell) in (*typed.rows, *typed.columns)):
        raise unknown_letters("the table")
    counts = _counts(table, typed)
    if (truth_in_rows := typed.truth_in_rows if truth_in_rows is None else truth_in_rows) is None:
        raise InputError(
            "The table does not say whether its rows or its columns are the actual class. Choose which.",
            Remedy.TRUTH_IN,
        )
    rows, columns = (ACTUAL, PREDICTED) if truth_in_rows else (PREDICTED, ACTUAL)
    cells = {
        rows: text_array([typed.class_name(row) for row in typed.rows for _ in typed.columns]),
        columns: text_array([typed.class_name(column) for _ in typed.rows for column in typed.columns]),
        COUNT: text_array([repr(count) for line in counts for count in line]).cast(pa.float64()),
    }
    return from_arrow(pa.table(cells), fates=np.zeros(np.size(counts), np.uint8))


def _stacked(table: Table, names: tuple[str, str], progress: Progress) -> Table:
    if table.weight:
        raise InputError(
            f"The file weights its rows by {quoted(table.weight)}, which cannot apply to two columns of scores. "
            "Turn the weighting off (in SPSS, Data → Weight Cases) and save again."
        )
    places = [table.find(name) for name in names]
    if places[0] == places[1]:
        raise InputError("The positives’ and the negatives’ scores must be in two different columns.")
    read, fates = read_cases(table, places, [], progress)
    scores = pa.chunked_array([filled(chunk, "") for at in places for chunk in read[at].cast(pa.string()).chunks])
    classes = text_array([table.names[at] for at in places]).take(index_array(np.repeat([0, 1], len(fates))))
    # The shorter column ends in empty cells, which are no cases at all.
    both = np.tile(fates, 2)
    both[(both == 0) & np.concatenate(list(map(is_empty, scores.chunks)))] = Fate.BLANK
    stacked = from_arrow(pa.table({ACTUAL: classes, SCORE: scores}))
    return replace(stacked, options=table.options, first_row=table.first_row, rows_per_column=len(fates), fates=both)


def reshaped(table: Table, source: Source, progress: Progress) -> Table:
    if source.shape == "table":
        return _unfolded(table, source.truth_in_rows)
    if source.shape == "two_columns" and source.two_columns:
        return _stacked(table, source.two_columns, progress)
    return table
