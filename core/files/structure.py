"""Rows among the data that are not cases: blank rows, totals, notes and repeated headers."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from core.dataset import Fate
from core.errors import Progress
from core.files.cells import as_text, is_missing, is_number, label_key, tidy
from core.files.table import Table, as_numpy
from core.stats.threads import in_parallel

_TOTAL = "total|totaal|gesamt|summe|suma|somme|итого|всего|合計|合计|总计|합계"
TOTAL = rf"(.* )?(sub-?)?({_TOTAL})(s|e|es|summe|ergebnis)?( ?[(:=].*| g.n.ral| \w+)?"
_SUMMARY = r"(sum|mean|average|median|count)( ?[(:=].*)?"
_REMARK = r"# .*|[-=_]{3,}"
_MOST_CANDIDATES = 5000


def _is_text(column: Any) -> bool:
    return bool(pa.types.is_string(column.type))


def _is_empty(cells: Any) -> Any:
    if not _is_text(cells):
        return as_numpy(pc.is_null(cells, nan_is_null=True)).view(bool)
    cells = cells.fill_null("") if cells.null_count else cells
    return (as_numpy(pc.binary_length(cells)) == 0) | as_numpy(pc.utf8_is_space(cells)).view(bool)


def _empty_among(chunks: Sequence[pa.Array], rows: Any) -> Any:
    """Those of `rows` that are empty in all of these equally long chunks."""
    for chunk in chunks:
        if len(rows):
            rows = rows[_is_empty(chunk.take(rows))]
    return rows


def _blank_rows(table: Table, read: Mapping[int, pa.ChunkedArray], progress: Progress) -> Any:
    batches = list(zip(*(column.chunks for column in read.values()), strict=True))
    starts = np.cumsum([0, *(len(batch[0]) for batch in batches)])
    found = in_parallel(lambda batch: _empty_among(batch[1:], np.flatnonzero(_is_empty(batch[0]))), batches)
    suspects = np.concatenate([rows + start for rows, start in zip(found, starts, strict=False)])
    unread = [at for at in range(len(table.names)) if at not in read]
    if not unread or not len(suspects):
        return suspects
    # A row that is empty in the chosen columns is a case left out if it has anything in another.
    blank, start = [], 0
    for batch in table.batches(unread, progress):
        here = suspects[slice(*suspects.searchsorted([start, start + len(batch[0])]))]
        blank.append(_empty_among(batch, here - start) + start)
        start += len(batch[0])
        if start > suspects[-1]:
            break
    return np.concatenate(blank)


def _matching(column: pa.ChunkedArray, pattern: str, telltale: str) -> list[int]:
    """Rows whose whole text matches. One search of a chunk's bytes for `telltale` rules out nearly all chunks."""

    def search(chunk: pa.Array) -> Any:
        data = chunk.buffers()[2]
        if not data or (np.frombuffer(data, np.uint8).max() <= ord("9") and b"--" not in data.to_pybytes()):
            return []
        whole = pa.Array.from_buffers(pa.string(), 1, [None, pa.py_buffer(np.array([0, data.size], np.int32)), data])
        if not pc.match_substring_regex(whole, telltale, ignore_case=True)[0].as_py():
            return []
        return as_numpy(pc.indices_nonzero(pc.match_substring_regex(chunk, rf"^\s*({pattern})\s*$", ignore_case=True)))

    if not _is_text(column):
        return []
    found, starts = in_parallel(search, column.chunks), np.cumsum([0, *map(len, column.chunks)]).tolist()
    if sum(map(len, found)) > _MOST_CANDIDATES:  # So common a word is data.
        return []
    return [int(row) + start for rows, start in zip(found, starts, strict=False) for row in rows]


def find_structure(
    table: Table, read: Mapping[int, pa.ChunkedArray], label_columns: Sequence[int], progress: Progress
) -> NDArray[np.uint8]:
    """Each row's fate so far. `read` has the chosen columns and the leading one; `label_columns` starts with the actual."""
    actual = label_columns[0]
    fates = np.zeros(len(read[actual]), np.uint8)
    fates[_blank_rows(table, read, progress)] = Fate.BLANK

    def cells(row: int) -> dict[int, str]:
        texts = ((at, tidy(as_text(read[at][row].as_py()))) for at in sorted(read))
        return {at: text for at, text in texts if text}

    def has_no_label(row: dict[int, str]) -> bool:
        """A real case whose first cell happens to say "Total" still has a class."""
        keys = [label_key(text) for at, text in list(row.items())[1:] if at in label_columns]
        return all(is_number(key) or is_missing(key) or re.fullmatch(rf"\W*|{TOTAL}", key) for key in keys)

    if header := re.escape(tidy(table.headers[actual])).replace("\\ ", " "):
        for index in _matching(read[actual], header, header):
            if all(label_key(text) == label_key(table.headers[at]) for at, text in cells(index).items()):
                fates[index] = Fate.HEADER if len(cells(index)) > 1 else fates[index]

    telltale = f"{_TOTAL}|# |---|===|___"
    candidates = {
        index: cells(index) for column in read.values() for index in _matching(column, f"{TOTAL}|{_REMARK}", telltale)
    }
    first_cells = {index: next(iter(row.values())).casefold() for index, row in candidates.items() if row}
    repeats = Counter(first_cells.values())
    for index, first in first_cells.items():
        row = candidates[index]
        if re.fullmatch(_REMARK, first) and len(set("".join(list(row.values())[1:])) - set("-=_")) == 0:
            fates[index] = Fate.NOTE
        elif re.fullmatch(TOTAL, first) and has_no_label(row) and (repeats[first] == 1 or first.startswith("sub")):
            fates[index] = Fate.TOTALS

    common = Counter(tidy(cell) for row in table.preview for cell in row[: max(label_columns) + 1])
    for index in reversed(range(len(fates))):
        if fates[index]:
            continue
        row = cells(index)
        first = next(iter(row.values()), "")
        if common[first] > 1:
            break
        if re.fullmatch(_SUMMARY, first.casefold()) and has_no_label(row):
            fates[index] = Fate.TOTALS
        elif len(row) == 1 and not is_number(first) and (re.search(r"^[*#(`]|: | .+ ", first) or fates[index - 1]):
            fates[index] = Fate.NOTE
        else:
            break
    return fates
