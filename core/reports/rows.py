"""Writing rows of the user's own data as a workbook or CSV. Text stays text in both."""

import math
import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from msgspec import Struct

from core.errors import InputError, Progress, ignore_progress
from core.files.disk import atomic_stream, atomic_write
from core.files.formats.table import python_values, text_array
from core.quoting import printable
from core.reports.text import FORMULA, SIGNED_NUMBER
from core.stats.counts import Floats
from core.stats.threads import in_parallel

MOST_SHEET_ROWS = 1_048_575
_PAGE = 65_536
_PLAIN_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,14})(\.[0-9]+)?([eE][-+][0-9]{1,2})?")


class Amounts(Struct, frozen=True):
    """A column that is written with a currency's sign. `values` has a number, or NaN, for every row."""

    sign: str
    values: Floats


class Listing(Struct, frozen=True):
    """`cells` gives a column's cells in some of the `rows`, as an Arrow array.

    A workbook holds `amounts` as numbers, and shows a column's caption before each of its cells.
    """

    headers: Sequence[str]
    are_numeric: Sequence[bool]
    cells: Callable[[int, Any], Any]
    rows: Any
    separator: str = ","
    amounts: Mapping[int, Amounts] = {}
    captions: Mapping[int, str] = {}
    first_added: int = 0  # The place of the first column that is not the file's own.

    def pages(self, size: int, progress: Progress) -> Iterator[tuple[int, Any]]:
        for start in range(0, len(self.rows), size):
            progress(start / len(self.rows))
            yield start, self.rows[start : start + size]


def _is_plain_number(value: Any) -> bool:
    """Leading zeros, or more digits than a spreadsheet keeps, make it an ID."""
    if isinstance(value, float):
        return math.isfinite(value)
    return not isinstance(value, bool) and _PLAIN_NUMBER.fullmatch(str(value)) is not None


def _literal(text: str) -> str:
    """Within a number format."""
    return '"' + printable(text).replace('"', "”") + '"'


def _workbook(listing: Listing, file: BinaryIO, progress: Progress) -> None:
    import xlsxwriter

    # Not in memory, XlsxWriter would put the rows in temporary files, which a crash leaves behind.
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        sheet, bold = book.add_worksheet("Cases"), book.add_format({"bold": True})
        sheet.freeze_panes(1, 0)
        codes = {at: f"{_literal(each.sign)}#,##0.00" for at, each in listing.amounts.items()}
        codes |= {at: f"{_literal(caption)}@" for at, caption in listing.captions.items()}
        looks = {at: book.add_format({"num_format": code}) for at, code in codes.items()}
        for column, name in enumerate(listing.headers):
            sheet.set_column(column, column, min(max(len(name) + 3, len(listing.captions.get(column, "")) + 8, 18), 60))
            sheet.write_string(0, column, name, bold)
        for start, rows in listing.pages(_PAGE // 16, progress):
            for column, is_numeric in enumerate(listing.are_numeric):
                money = listing.amounts[column].values[rows].tolist() if column in listing.amounts else None
                for row, value in enumerate(python_values(listing.cells(column, rows)), start + 1):
                    if money and math.isfinite(amount := money[row - start - 1]):
                        sheet.write_number(row, column, amount, looks[column])
                    elif is_numeric and _is_plain_number(value):
                        sheet.write_number(row, column, float(value))
                    elif value not in (None, "") and value == value:
                        sheet.write_string(row, column, printable(str(value)), looks.get(column))


def _joined(*parts: Any, between: str = "") -> Any:
    """`pa.scalar` would first import pandas."""
    arguments = (text_array([part])[0] if isinstance(part, str) else part for part in (*parts, between))
    return pc.binary_join_element_wise(*arguments, null_handling="replace")


def _has_any(cells: pa.Array, signs: str) -> bool:
    """One look at all the bytes spares most columns a search of each cell."""
    content = (cells.buffers()[2] or pa.py_buffer(b"")).to_pybytes()
    return any(sign.encode() in content for sign in signs)


def _as_fields(cells: Any, separator: str) -> pa.Array:
    cells = (cells.combine_chunks() if isinstance(cells, pa.ChunkedArray) else cells).cast(pa.string())
    if _has_any(cells, "=@+-"):
        is_formula = pc.and_not(
            pc.match_substring_regex(cells, f"^{FORMULA}"), pc.match_substring_regex(cells, SIGNED_NUMBER)
        )
        cells = pc.if_else(is_formula, _joined("'", cells), cells)
    if _has_any(cells, signs := f'"\r\n{separator}'):
        quoted = _joined('"', pc.replace_substring(cells, '"', '""'), '"')
        cells = pc.if_else(pc.match_substring_regex(cells, f"[{re.escape(signs)}]"), quoted, cells)
    return cells


def _lines(columns: Sequence[Any], separator: str) -> memoryview:
    """Arrow's own writer would put every text in quotes, numbers that were read as text among them."""
    lines = _joined(_joined(*(_as_fields(cells, separator) for cells in columns), between=separator), os.linesep)
    return memoryview(lines.buffers()[2])[: np.frombuffer(lines.buffers()[1], np.int32)[len(lines)]]


def _csv(listing: Listing, file: BinaryIO, progress: Progress) -> None:
    def lines(rows: Any) -> memoryview:
        return _lines([listing.cells(at, rows) for at in range(len(listing.headers))], listing.separator)

    file.write("\ufeff".encode())  # Excel needs the byte-order mark.
    file.write(_lines([text_array([name]) for name in listing.headers], listing.separator))
    for _, rows in listing.pages(max(16 * _PAGE // len(listing.headers), 4), progress):
        file.writelines(in_parallel(lines, np.array_split(rows, min(4, len(rows)))))


def export_rows(listing: Listing, path: Path, progress: Progress = ignore_progress) -> None:
    if path.suffix.lower() == ".csv":
        with atomic_stream(path) as file:
            _csv(listing, file, progress)
    elif len(listing.rows) > MOST_SHEET_ROWS:
        raise InputError(f"A worksheet holds at most {MOST_SHEET_ROWS:,} rows. Export these as CSV instead.")
    else:
        with atomic_write(path) as file:
            _workbook(listing, file, progress)
