"""What every reader returns: named columns, the first rows as text, and a way to stream chosen columns."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from enum import Enum
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from msgspec import Struct, field

from core.dataset import Origins
from core.errors import InputError, Progress, Remedy, ignore_progress
from core.files.cells import UNREAD, as_text, name_key, tidy
from core.quoting import listed, quoted
from core.source import ReadOptions
from core.stats.threads import cached

MOST_ROWS = 50_000_000
MOST_COLUMNS = 10_000
MOST_CELLS = 50_000_000  # For the formats that are read in Python.
PREVIEW_CELLS = 50_000
PREVIEW_ROWS = 1000
BATCH_ROWS = 131_072
TITLE_ROWS = 110  # How far down a header is looked for.
EMPTY = "The file is empty. Check that it was saved completely."
DAMAGED = "The file is damaged and cannot be read. Open it in the program that made it and save it again."
NO_DATA = "The file has no data under its header. Check that it was saved completely."
_TEXT = pa.string()

Rows = list[list[str]]
Batches = Callable[[Sequence[int], Progress], Iterator[list[pa.Array]]]


class Format(Enum):
    """A kind of file: what to call it, and the `ReadOptions` that apply to it."""

    SEPARATED = "a text file", ("header_row", "separator", "decimal", "encoding")
    WORKBOOK = "a workbook", ("sheet", "header_row", "decimal", "hidden_rows")
    WEB_PAGE = "a web page", ("sheet", "header_row", "decimal", "encoding", "hidden_rows")
    JSON = "a JSON file", ("decimal", "encoding")
    ARFF = "an ARFF file", ("encoding",)
    PRINTED = "a printed matrix", ("encoding",)
    PARQUET = "a Parquet file", ("decimal",)
    DATA_SET = "an SPSS, Stata or SAS file", ("decimal", "encoding")

    def __init__(self, noun: str, options: tuple[str, ...]) -> None:
        self.noun, self.options = noun, options


def unknown_letters(place: str) -> InputError:
    return InputError(
        f"Some letters in {place} cannot be read, because their encoding is not known. Choose the file’s encoding.",
        Remedy.ENCODING,
    )


def check_size(rows: int = 0, columns: int = 0) -> None:
    if rows > MOST_ROWS:
        raise InputError(f"The file has more than {MOST_ROWS:,} rows. Open a part of it, or add up equal rows.")
    if columns > MOST_COLUMNS:
        raise InputError(f"The file has more than {MOST_COLUMNS:,} columns. Save only the columns that you need.")


def preview_length(columns: int) -> int:
    return min(PREVIEW_ROWS, max(30, PREVIEW_CELLS // max(columns, 1)))


def is_text(column: Any) -> bool:
    return bool(pa.types.is_string(column.type) or pa.types.is_large_string(column.type))


def as_numpy(array: pa.Array) -> Any:
    """For numbers with no nulls. `to_numpy` would import pandas, which takes longer than reading a small file."""
    return np.from_dlpack(array.cast(pa.uint8()) if pa.types.is_boolean(array.type) else array)


def number_array(values: Any, is_there: Any = None) -> pa.Array:
    """Null for NaN, unless a mask is given. From buffers, because `pa.array` would first import pandas."""
    is_there = values == values if is_there is None else is_there
    buffers = np.packbits(is_there, bitorder="little"), np.ascontiguousarray(values)
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), list(map(pa.py_buffer, buffers)))


def index_array(rows: Any) -> pa.Array:
    """Null for −1."""
    return number_array(np.asarray(rows, np.int64), rows >= 0)


def text_array(cells: Sequence[str]) -> pa.Array:
    texts = [cell.encode(errors="replace") for cell in cells]
    offsets = np.cumsum([0, *map(len, texts)], dtype=np.int32)
    return pa.StringArray.from_buffers(len(texts), pa.py_buffer(offsets), pa.py_buffer(b"".join(texts)))


def mask_array(mask: Any) -> pa.Array:
    return pa.Array.from_buffers(pa.bool_(), len(mask), [None, pa.py_buffer(np.packbits(mask, bitorder="little"))])


def scalar(value: object, kind: pa.DataType = _TEXT) -> pa.Scalar:
    """Given a plain Python value, any of Arrow's functions would first import pandas."""
    return (pa.nulls(1, kind) if value is None else text_array([str(value)]).cast(kind))[0]


def filled(array: pa.Array, value: object) -> pa.Array:
    return array.fill_null(scalar(value, array.type)) if array.null_count else array


def only_where(is_kept: Any, array: Any) -> Any:
    """Null elsewhere."""
    return pc.if_else(is_kept, array, scalar(None, array.type))


def text_bytes(chunk: pa.Array) -> Any:
    """Of all its cells together, which are searched far faster than one by one."""
    _, offsets, data = chunk.buffers()
    offsets = np.frombuffer(offsets, np.int32 if pa.types.is_string(chunk.type) else np.int64)
    return np.frombuffer(data or b"", np.uint8)[offsets[chunk.offset] : offsets[chunk.offset + len(chunk)]]


def may_match(chunk: pa.Array, pattern: str) -> bool:
    """Whatever its case. One search of all the cells together rules out most chunks."""
    data = pa.py_buffer(text_bytes(chunk))
    whole = pa.Array.from_buffers(pa.string(), 1, [None, pa.py_buffer(np.array([0, data.size], np.int32)), data])
    return bool(pc.match_substring_regex(whole, pattern, ignore_case=True)[0].as_py())


def python_values(cells: Any) -> list[Any]:
    """Python's dates end with the year 9999, so a later one is given as the number that is stored."""
    if cells.type == pa.float32():  # Arrow writes a single-precision number as the decimal that it displays as.
        cells = cells.cast(pa.string())
    if not pa.types.is_temporal(cells.type):
        return list(cells.to_pylist())

    def value(cell: Any) -> Any:
        try:
            return cell.as_py()
        except OverflowError, ValueError:
            return cell.value

    return list(map(value, cells))


class Table(Struct, frozen=True, eq=False, dict=True):
    headers: tuple[str, ...]
    preview: Rows
    batches: Batches
    options: ReadOptions = field(default_factory=ReadOptions)  # As found, with nothing left to guess but the decimal.
    first_row: int = 1
    # The top of the sheet as it stands, titles included, for recognising a typed table.
    head: Rows = field(default_factory=list)
    sheets: tuple[str, ...] = ()
    value_labels: Mapping[int, Mapping[str, str]] = field(default_factory=dict)
    variable_labels: Mapping[str, str] = field(default_factory=dict)  # By column name.
    rows_per_column: int | None = None
    fates: Any = None  # Of each row, where reshaping has already settled them.
    format: Format = Format.SEPARATED
    hidden: tuple[int, ...] = ()  # The indices of rows that the sheet hides or filters out.
    weight: str | None = None  # The column that the file itself counts its rows by, as SPSS's Weight Cases does.
    origins: Origins | None = None
    linked_from: int = MOST_COLUMNS  # The first of the linked file's columns.

    @cached
    def names(self) -> tuple[str, ...]:
        """The headers, made distinct and never empty."""
        tidied = [tidy(header) for header in self.headers]
        seen = Counter(tidied)
        return tuple(
            f"Column {at}" if not name else name if seen[name] == 1 else f"{name} (column {at})"
            for at, name in enumerate(tidied, 1)
        )

    def matches(self, name: str) -> list[int]:
        if tidy(name) in self.names:
            return [self.names.index(tidy(name))]
        key = name_key(name)
        return [at for at, pair in enumerate(zip(self.names, self.headers, strict=True)) if key in map(name_key, pair)]

    def find(self, name: str) -> int:
        """The column of this name, whatever its case and surrounding spaces."""
        found = self.matches(name)
        if not found and not name.isascii() and UNREAD in "".join(self.headers):
            raise unknown_letters("the names of the columns")
        if not found:
            raise InputError(f"There is no column called {quoted(name)}. The columns are {listed(self.names, 20)}.")
        if len(found) > 1:
            first, *others = self.read(found)
            if not all(first.equals(other) for other in others):
                choices = listed([self.names[at] for at in found])
                raise InputError(f"Several different columns are called {quoted(name)}. Choose among {choices}.")
        return found[0]

    def read(
        self,
        columns: Sequence[int],
        progress: Progress = ignore_progress,
        keep: Callable[[list[pa.Array]], list[pa.Array]] = list,
    ) -> list[pa.ChunkedArray]:
        """`keep` may cut each batch down as it arrives."""
        batches, rows = [], 0
        for batch in self.batches(columns, progress):
            batches.append(keep(batch))
            rows += len(batch[0])
            check_size(rows)
        if not rows:
            raise InputError(NO_DATA)
        return [pa.chunked_array([chunk for chunk in chunks if len(chunk)]) for chunks in zip(*batches, strict=True)]

    def row_number(self, index: int) -> int:
        if self.origins:
            return int(self.origins.rows[index])
        return self.first_row + (index % self.rows_per_column if self.rows_per_column else index)

    def where(self, index: int, column: int) -> str:
        row, name, origins = self.row_number(index), quoted(self.names[column]), self.origins
        if origins is None:
            return f"row {row} of column {name}"
        file = origins.names[origins.files[index]]
        if column >= self.linked_from and origins.partners is not None and origins.partners[index]:
            row, file = origins.partners[index], origins.names[-1]
        return f"row {row} of column {name} in {quoted(file)}"


def text_rows(data: pa.Table) -> Rows:
    return [list(map(as_text, row)) for row in zip(*map(python_values, data.columns), strict=True)]


def batches_of(data: pa.Table) -> Batches:
    def batches(columns: Sequence[int], progress: Progress) -> Iterator[list[pa.Array]]:
        for done, batch in enumerate(data.select(columns).to_batches(BATCH_ROWS)):
            progress(done * BATCH_ROWS / max(data.num_rows, done * BATCH_ROWS, 1))
            yield batch.columns

    return batches


def from_arrow(data: pa.Table, **details: Any) -> Table:
    """A table whose columns already have names."""
    check_size(data.num_rows, data.num_columns)
    preview = text_rows(data.slice(0, preview_length(data.num_columns)))
    return Table(tuple(data.column_names), preview, batches_of(data), **details)
