"""Rows among the data that are not cases: blank rows, totals, notes and repeated headers."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from core.dataset import Fate
from core.errors import InputError, Progress, Remedy
from core.files.cells import as_text, is_missing, is_number, label_key, parse_number, polarity, tidy
from core.files.formats.table import (
    NO_DATA,
    Table,
    as_numpy,
    filled,
    index_array,
    is_text,
    mask_array,
    may_match,
    only_where,
    preview_length,
    python_values,
    text_bytes,
)
from core.source import HiddenRows
from core.stats.threads import in_parallel

_TOTAL = "total|totaal|gesamt|summe|suma|somme|итого|всего|合計|合计|总计|합계"
TOTAL = rf"(.* )?(sub-?)?({_TOTAL})(s|e|es|summe|ergebnis)?( ?[(:=].*| g.n.ral| \w+)?"
ENDS_IN_TOTAL = rf"({_TOTAL})s?:?$"
_SUMMARY = (
    r"(sum|mean|average|avg|median|count|n|sd|se|sem|st\w*\.? ?dev\w*|standard \w+|min|max|minimum|maximum"
    r"|sensitivity|specificity|accuracy|precision|recall|ppv|npv|auc|prevalence)\.?( ?[(:=].*)?"
)
_REMARK = r"# .*|[-=_]{3,}"
_MOST_CANDIDATES = 5000
_MOST_ADDED = 5000
_ZEROS = pa.StringArray.from_buffers(
    2**18, pa.py_buffer(np.arange(2**18 + 1, dtype=np.int32)), pa.py_buffer(b"0" * 2**18)
)


def _has_letters(chunk: pa.Array) -> bool:
    return bool(text_bytes(chunk).max(initial=0) > ord("9"))


def is_empty(cells: Any) -> Any:
    if not is_text(cells):
        return as_numpy(pc.is_null(cells, nan_is_null=True)).view(bool)
    cells = filled(cells, "")
    has_no_bytes = as_numpy(pc.binary_length(cells)) == 0
    # As signed bytes, everything that could be a space comes first.
    could_have_spaces = text_bytes(cells).view(np.int8).min(initial=127) <= ord(" ")
    return has_no_bytes | as_numpy(pc.utf8_is_space(cells)).view(bool) if could_have_spaces else has_no_bytes


def _empty_among(chunks: Sequence[pa.Array], rows: Any) -> Any:
    """Those of `rows` that are empty in all of these equally long chunks."""
    for chunk in chunks:
        if len(rows):
            rows = rows[is_empty(chunk.take(index_array(rows)))]
    return rows


def _blank_rows(table: Table, read: Mapping[int, pa.ChunkedArray], progress: Progress) -> Any:
    batches = list(zip(*(column.chunks for column in read.values()), strict=True))
    starts = np.cumsum([0, *(len(batch[0]) for batch in batches)])
    found = [_empty_among(batch[1:], np.flatnonzero(is_empty(batch[0]))) for batch in batches]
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
        if not may_match(chunk, telltale):
            return []
        return as_numpy(pc.indices_nonzero(pc.match_substring_regex(chunk, rf"^\s*({pattern})\s*$", ignore_case=True)))

    if not pa.types.is_string(column.type):
        return []
    starts = np.cumsum([0, *map(len, column.chunks)]).tolist()
    worded = {start: chunk for start, chunk in zip(starts, column.chunks, strict=False) if _has_letters(chunk)}
    found = in_parallel(search, worded.values())
    if sum(map(len, found)) > _MOST_CANDIDATES:  # So common a word is data.
        return []
    return [int(row) + start for rows, start in zip(found, worded, strict=True) for row in rows]


class _Rows:
    """Judges the few rows that might not be cases. Whatever its first cell says, a row with real labels is a case."""

    def __init__(
        self, table: Table, read: Mapping[int, pa.ChunkedArray], chosen: Sequence[int], labelled: Sequence[int]
    ) -> None:
        self.table, self.read, self.chosen, self.labelled = table, read, chosen, labelled
        self.fates = np.zeros(len(read[chosen[0]]), np.uint8)
        self.times = Counter[str]()
        for text, times in Counter(row[at] for row in table.preview for at in labelled).items():
            # Two columns often have the same sum or mean, so a number must recur more to count as a label.
            self.times[label_key(text)] += times // 3 if is_number(text) else times

    def cells(self, index: int) -> dict[int, str]:
        keys = ((at, label_key(as_text(*python_values(self.read[at].slice(index, 1))))) for at in sorted(self.read))
        return {at: key for at, key in keys if key}

    def has_labels(self, row: dict[int, str]) -> bool:
        """Whether every label column holds a label that other rows use, and no chosen column is empty."""
        known = (at in row and (self.times[row[at]] > 1 or polarity(row[at]) is not None) for at in self.labelled)
        return bool(self.labelled) and all(known) and all(at in row for at in self.chosen[:2])

    def has_class_word(self, row: dict[int, str]) -> bool:
        keys = [key for at, key in list(row.items())[1:] if at in self.labelled]
        return not all(is_number(key) or is_missing(key) or re.fullmatch(rf"\W*|{TOTAL}", key) for key in keys)

    def adds_up(self, index: int, row: dict[int, str], start: int = 0) -> bool:
        """Whether each of its chosen cells is the sum of the cases above it, from row `start`."""
        stated = {at: parse_number(row[at]) for at in self.chosen if at in row}
        if not stated or None in stated.values() or index < 2 or not 0 < index - start <= _MOST_ADDED:
            return False
        for at, total in stated.items():
            above = zip(python_values(self.read[at][start:index]), self.fates[start:index], strict=True)
            added = sum(parse_number(label_key(as_text(cell))) or 0 for cell, fate in above if not fate)
            if not math.isclose(added, total or 0, rel_tol=1e-9):
                return False
        return True

    def mark_repeated_headers(self) -> None:
        headers = self.table.headers
        if header := re.escape(tidy(headers[self.chosen[0]])).replace("\\ ", " "):
            for index in _matching(self.read[self.chosen[0]], header, header):
                if len(row := self.cells(index)) > 1 and all(key == label_key(headers[at]) for at, key in row.items()):
                    self.fates[index] = Fate.HEADER

    def mark_totals_and_remarks(self) -> None:
        telltale, start = f"{_TOTAL}|# |---|===|___", 0
        found = {index for column in self.read.values() for index in _matching(column, f"{TOTAL}|{_REMARK}", telltale)}
        found |= {at for at, row in enumerate(self.table.preview) if row and row[min(self.read)].startswith("---")}
        for index in sorted(found):
            first, *others = (row := self.cells(index)).values()
            if re.fullmatch(_REMARK, first) and not "".join(others).strip("-=_"):
                self.fates[index] = Fate.NOTE
            elif re.fullmatch(TOTAL, first) and not self.has_class_word(row):
                # With classes 0 and 1, a small sum looks like a label. "Total knee" is never one.
                could_be_a_sum = re.search(ENDS_IN_TOTAL, first)
                if not self.has_labels(row) or (
                    could_be_a_sum and (self.adds_up(index, row, start) or self.adds_up(index, row))
                ):
                    self.fates[index], start = Fate.TOTALS, index + 1

    def mark_footer(self) -> None:
        lead = min(self.read)
        for index in (index for index in reversed(range(len(self.fates))) if not self.fates[index]):
            row = self.cells(index)
            first, is_case = next(iter(row.values()), ""), self.has_labels(row) or self.has_class_word(row)
            is_nameless = lead not in row and lead not in self.chosen
            is_prose = re.search(r"^[*#(`]|: | .+ ", first) or self.fates[index - 1] not in (Fate.USED, Fate.EXCLUDED)
            if (re.fullmatch(_SUMMARY, first) and not is_case and self.times[first] < 2) or (
                (is_nameless or (self.labelled and not is_case)) and self.adds_up(index, row)
            ):
                self.fates[index] = Fate.TOTALS
            elif len(row) == 1 and not is_number(first) and self.times[first] < 2 and is_prose:
                self.fates[index] = Fate.NOTE
            else:
                break


def _stand_in(chunk: pa.Array) -> pa.Array:
    """Of a column that was not chosen, only gaps and words matter. Rows of mere numbers need not fill memory."""
    if (
        pa.types.is_string(chunk.type)
        and _MOST_ADDED < len(chunk) <= len(_ZEROS)
        and not _has_letters(chunk)
        and not is_empty(chunk).any()
    ):
        return _ZEROS.slice(0, len(chunk))
    return chunk


def blanked(column: pa.ChunkedArray, not_data: Any) -> pa.ChunkedArray:
    chunks, start = [], 0
    for chunk in column.chunks:
        here = not_data[start : start + len(chunk)]
        chunks.append(only_where(mask_array(~here), chunk) if here.any() else chunk)
        start += len(chunk)
    return pa.chunked_array(chunks)


def to_exclude(table: Table, hidden: Sequence[int]) -> Sequence[int]:
    """Those of these hidden rows that the user wants left out. A filter may or may not be meant, so they must say."""
    if hidden and table.options.hidden_rows is None:
        raise InputError(
            f"The sheet has hidden or filtered rows among its data ({len(hidden):,} in all, from row "
            f"{table.row_number(hidden[0])}). Say whether to skip them or use them.",
            Remedy.HIDDEN_ROWS,
        )
    return hidden if table.options.hidden_rows is HiddenRows.SKIP else []


def leading_columns(table: Table) -> list[int]:
    """Totals and notes are known by the first filled cell of their row."""
    in_use = [at for at in range(len(table.names)) if any(row[at] for row in table.preview[:20])]
    is_small = len(table.preview) < preview_length(len(table.names))
    return in_use[:100] if is_small else in_use[:1]


def read_cases(
    table: Table, chosen: Sequence[int], labelled: Sequence[int], progress: Progress
) -> tuple[dict[int, pa.ChunkedArray], NDArray[np.uint8]]:
    """The chosen columns and each row's fate so far. Cells of totals and notes are null, so they can sway nothing."""
    wanted = list(dict.fromkeys([*chosen, *leading_columns(table)]))

    def keep(batch: list[pa.Array]) -> list[pa.Array]:
        return [chunk if at in chosen else _stand_in(chunk) for at, chunk in zip(wanted, batch, strict=True)]

    read = dict(zip(wanted, table.read(wanted, lambda share: progress(share and share * 0.7), keep), strict=True))
    if (fates := table.fates) is None:
        rows = _Rows(table, read, chosen, labelled)
        rows.fates[_blank_rows(table, read, lambda _: progress(0.75))] = Fate.BLANK
        rows.mark_repeated_headers()
        rows.mark_totals_and_remarks()
        rows.mark_footer()
        if excluded := to_exclude(table, [row for row in table.hidden if not rows.fates[row]]):
            rows.fates[excluded] = Fate.EXCLUDED
            rows.mark_footer()  # A filtered sheet's totals add up only the rows shown.
        fates = rows.fates
        if excluded and fates.all():
            raise InputError(
                "Every row of data is hidden. Use the hidden rows, or clear the filter.", Remedy.HIDDEN_ROWS
            )
    if (not_data := fates != 0).all():
        raise InputError(NO_DATA)
    return {at: blanked(read[at], not_data) for at in chosen}, fates
