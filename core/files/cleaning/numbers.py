"""A column of scores or counts as float64, with the words among them kept apart."""

import math
import sys
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from msgspec import Struct
from msgspec.structs import replace

from core.dataset import Limit
from core.errors import InputError, Remedy
from core.files.cells import CURRENCIES, Mark, label_key, name_key, parse_limit, parse_number
from core.files.cleaning import percents, units
from core.files.cleaning.labels import Label, Labels, TooManyLabels, encode, read_labels
from core.files.formats.table import (
    Table,
    as_numpy,
    filled,
    index_array,
    is_text,
    mask_array,
    only_where,
    python_values,
    scalar,
    text_array,
    text_bytes,
)
from core.quoting import quoted
from core.stats.counts import Floats, Mask
from core.stats.threads import in_parallel

_OTHER: dict[Mark, Mark] = {".": ",", ",": "."}
_NINES = {99, 999, 9999, 99_999, 999_999}
_INFINITE = {
    sign + word: float(sign + "1") * sys.float_info.max for sign in ("", "+", "-") for word in ("inf", "infinity", "∞")
}


class Numbers(Struct, frozen=True, eq=False):
    """`values` is NaN at `word_rows`; `words` has one code for each of those rows."""

    name: str
    values: Floats
    word_rows: Any
    words: Labels
    limits: tuple[Limit, ...]
    is_percent: bool


def _first_match(column: pa.ChunkedArray, pattern: str, containing: str) -> int | None:
    """Bytes are searched far faster than cells, so chunks without the telling character are passed over."""
    start = 0
    for chunk in column.chunks:
        if containing.encode() in text_bytes(chunk).tobytes():
            matching = pc.indices_nonzero(pc.match_substring_regex(chunk, pattern))
            if len(matching):
                return start + int(matching[0].as_py())
        start += len(chunk)
    return None


def _shown_decimals(column: pa.ChunkedArray) -> tuple[Mark, ...]:
    """The marks that some value can only have as its decimal mark."""

    def shows(mark: Mark) -> bool:
        forms = rf"\d*[{mark}](\d{{1,2}}|\d{{4,}})|(0?|\d{{4,}}|\d+[^\d{mark}]\d{{3}})[{mark}]\d+"
        return _first_match(column, rf"^[^\d\pL.,]*({forms})[^\d\pL.,]*$", mark) is not None

    def groups_twice(mark: Mark) -> bool:
        return _first_match(column, rf"^[^\d\pL.,]*\d{{1,3}}([{mark}]\d{{3}}){{2,}}\s*$", mark) is not None

    return tuple(filter(shows, _OTHER)) or tuple(_OTHER[mark] for mark in filter(groups_twice, _OTHER))


def _decimal_marks(table: Table, at: int, column: pa.ChunkedArray, whole: bool, start: int) -> tuple[Mark, ...]:
    """The marks that are decimal marks in a value like 1,234, which by itself could be read either way."""
    if table.options.decimal:
        return (table.options.decimal,)
    if shown := _shown_decimals(column):
        return shown
    either = {mark: _first_match(column, rf"^\D*[1-9]\d{{0,2}}[{mark}]\d{{3}}\D*$", mark) for mark in _OTHER}
    doubtful = {mark: row for mark, row in either.items() if row is not None}
    if not doubtful:
        return (".",)
    mark, row = next(iter(doubtful.items()))
    if len(doubtful) == 1:
        plain = _first_match(column, r"^\s*-?\d+\s*$", "") is not None
        separator = table.options.separator
        if whole and (plain or _first_match(column, rf"[{mark}]0*[1-9]", mark) is not None or mark == separator):
            return (_OTHER[mark],)
        # A comma-separated file has decimal points. Elsewhere, whole numbers beside 1.250 suggest thousands.
        if mark == "." and separator == ",":
            return (mark,)
        elsewhere = pa.chunked_array([text_array([cell for line in table.preview[:200] for cell in line])])
        shown = _shown_decimals(elsewhere)
        if shown == (_OTHER[mark],):
            return shown
        if not plain and not whole and (shown == (mark,) or mark == "." or separator == ";"):
            return (mark,)
    raise InputError(
        f"{quoted(column[row].as_py())} in {table.where(start + row, at)} could have a decimal mark or a thousands "
        "mark. Choose the decimal mark.",
        Remedy.DECIMAL,
    )


def _with_marks(table: Table, at: int, column: pa.ChunkedArray, whole: bool) -> tuple[Any, list[tuple[Mark, ...]]]:
    """The column, and the marks of each chunk. Files that were added together each keep their own."""
    is_stacked = table.origins is not None and at < table.linked_from
    changes: Any = np.flatnonzero(np.diff(table.origins.files)) + 1 if table.origins and is_stacked else []
    chunks, marks = [], list[tuple[Mark, ...]]()
    for start, stop in pairwise([0, *map(int, changes), len(column)]):
        part = pa.chunked_array([chunk for chunk in column[start:stop].chunks if len(chunk)], column.type)
        chunks += part.chunks
        marks += [_decimal_marks(table, at, part, whole, start) if is_text(part) else (".",)] * part.num_chunks
    return pa.chunked_array(chunks, column.type), marks


def _plain_values(chunk: pa.Array, marks: tuple[Mark, ...]) -> Floats:
    """What Arrow can read at once. Every other cell is left as NaN for `parse_number`."""

    def floats(array: pa.Array) -> Any:
        return as_numpy(filled(array.cast(pa.float64(), safe=False), math.nan))

    if chunk.type == pa.float32() or pa.types.is_decimal(chunk.type):
        return np.asarray(floats(chunk.cast(pa.string())))  # The decimal that it displays as.
    if pa.types.is_integer(chunk.type) or pa.types.is_floating(chunk.type) or pa.types.is_boolean(chunk.type):
        return np.asarray(floats(chunk))
    if not is_text(chunk):
        return np.full(len(chunk), math.nan)
    if "," in marks:
        data = np.frombuffer(chunk.buffers()[2] or b"", np.uint8).copy()
        if "." not in marks:
            data[data == ord(".")] = ord("?")
        data[data == ord(",")] = ord(".")
        buffers = [*chunk.buffers()[:2], pa.py_buffer(data)]
        chunk = pa.Array.from_buffers(chunk.type, len(chunk), buffers, offset=chunk.offset)
    # Ever stricter and slower ways to keep out the cells that would fail the cast.
    sieves: tuple[Callable[[Any], Any], ...] = (
        lambda text: text,
        lambda text: only_where(pc.and_(pc.greater(text, scalar("-")), pc.less(text, scalar(":"))), text),
    )
    for sieve in sieves:
        try:
            floats(sieve(chunk.slice(0, 500)))
            return np.asarray(floats(sieve(chunk)))
        except pa.ArrowInvalid:
            continue
    text = pc.replace_substring(pc.ascii_trim_whitespace(chunk), "%", "e-2")
    plain = pc.match_substring_regex(text, r"^-?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$")
    return np.asarray(floats(only_where(plain, text)))


def _read_chunk(chunk: pa.Array, marks: tuple[Mark, ...], values: Floats) -> tuple[Any, pa.Array, list[Limit]]:
    """Fill in `values`. Gives the rows that hold words, those words, and the limits met."""
    values[:] = _plain_values(chunk, marks)
    rest = np.flatnonzero(~np.isfinite(values))
    if not len(rest):
        return rest, pa.nulls(0, pa.string()), []
    cells = chunk.take(index_array(rest)).cast(pa.string())
    texts, indices = encode(cells)
    parsed, limits = [], []
    for text in (text or "" for text in texts):
        mark = next((mark for mark in marks if mark in text), marks[0])
        value = parse_number(text, mark)
        if value is None and (limit := parse_limit(text, mark)):
            limits.append(Limit(text.strip(), *limit))
            value = math.nextafter(limit[0], -math.inf if limit[1] else math.inf)
        elif value is None and (end := _INFINITE.get(name_key(text))):  # Kept only so that it is listed as written.
            limits.append(Limit(text.strip(), math.copysign(math.inf, end), below=end > 0))
        parsed.append(_INFINITE.get(name_key(text), math.nan) if value is None else value)
    values[rest] = found = np.clip(parsed, -sys.float_info.max, sys.float_info.max)[indices]
    return rest[np.isnan(found)], cells.filter(mask_array(np.isnan(found))), limits


def _are_codes(table: Table, values: Floats) -> Mask:
    declared = [code for code in map(parse_number, table.options.codes) if code is not None]
    return np.isin(values, [*declared, *(-code for code in _NINES), *(_NINES - {99})])


def _without_units(table: Table, at: int, column: pa.ChunkedArray, values: Floats, texts: list[str]) -> Any:
    """The column with "5 ng/L" written as "5", and "90+" as ">=90". None if no cell changes. `texts` are its words."""
    name, declared = table.names[at], set(map(label_key, table.options.codes))
    texts = [text for text in texts if label_key(text) not in declared and units.nearly_a_number([text])]
    if not texts:
        return None
    column, plain = column.cast(pa.string()), values[~_are_codes(table, values)]
    signs = "".join(sign for sign in f"{CURRENCIES}%" if _first_match(column, f"[{sign}]", sign) is not None)
    found = units.with_units(name, texts)
    numbers = units.top_coded(texts, plain) | (units.without_units(name, found, plain, signs) if found else {})
    if not numbers:
        return None
    old, new = text_array(list(numbers)), text_array(list(numbers.values()))
    return pc.coalesce(pc.take(new, pc.index_in(column, value_set=old)), column)


def read_numbers(table: Table, at: int, column: pa.ChunkedArray, whole: bool = False) -> Numbers:
    name, values = table.names[at], np.empty(len(column))
    column, marks = _with_marks(table, at, column, whole)
    starts = np.cumsum([0, *map(len, column.chunks)])
    pieces = in_parallel(
        lambda index: _read_chunk(column.chunk(index), marks[index], values[starts[index] : starts[index + 1]]),
        range(column.num_chunks),
    )
    worded = pa.chunked_array([cells for _, cells, _ in pieces if len(cells)], pa.string())
    texts = [text for text in python_values(worded.unique()) if text] if len(worded) else []
    if (bare := _without_units(table, at, column, values, texts)) is not None:
        return read_numbers(table, at, bare, whole)
    is_percent = is_text(column) and _first_match(column, percents.SIGNED, "%") is not None
    if is_percent and _first_match(column, percents.BARE, "") is not None:
        is_code = _are_codes(table, values)
        alike = percents.written_alike(name, column, values, is_code, lambda row: table.where(row, at))
        if alike is not None and not alike.equals(column):
            return read_numbers(table, at, alike, whole)
    word_rows = np.concatenate([rows + start for (rows, _, _), start in zip(pieces, starts, strict=False)])
    try:
        words = read_labels(name, worded, {})
    except TooManyLabels:
        if cause := units.why_unread(name, texts):
            raise InputError(f"{cause} {units.ADVICE}") from None
        raise InputError(f"Column {quoted(name)} holds text, not numbers. Choose another column.") from None
    limits = {(limit.value, limit.below): limit for _, _, found in pieces for limit in found}
    return Numbers(name, values, word_rows, words, tuple(limits.values()), is_percent)


def undeclared_codes(values: Floats) -> list[str]:
    """Nines that cannot be measurements: −999 where nothing else is negative, or 999 among probabilities."""
    found: list[float] = []
    if -np.fmin.reduce(values) in _NINES and set(below := np.unique(-values[values < 0]).tolist()) <= _NINES:
        found += [-code for code in below]
    if np.fmax.reduce(values) in _NINES and set(above := np.unique(values[values > 1]).tolist()) <= _NINES:
        found += above if ((values > 0) & (values < 1)).any() else []
    return [f"{code:.0f}" for code in found]


def with_codes(column: Numbers, codes: Sequence[str], value_labels: Mapping[str, str]) -> Numbers:
    """Turn numbers that are only codes, such as −999, into words. A code may be named by its value label."""
    stored = {name_key(label): code for code, label in value_labels.items()}
    values, rows, words = column.values, column.word_rows, column.words
    for code in codes:
        if len(found := np.flatnonzero(values == parse_number(stored.get(name_key(code), code)))):
            values[found] = math.nan
            rows = np.concatenate((rows, found))
            label = Label(label_key(code), label_key(code), Counter({code: len(found)}))
            added = np.full(len(found), len(words.labels), np.int16)
            words = Labels(words.name, np.concatenate((words.codes, added)), [*words.labels, label])
    return replace(column, word_rows=rows, words=words)
