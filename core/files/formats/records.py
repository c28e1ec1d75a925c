"""Rows of separated text as Python's csv reads them, refusing any quotation mark that has swallowed other rows."""

import csv
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from core.errors import InputError
from core.files.cells import are_mostly_numbers, is_missing, is_number, label_counts, label_key, polarity
from core.files.formats.table import Rows

LONGEST_ROW = 1 << 23
csv.field_size_limit(4 * LONGEST_ROW)


class Record(NamedTuple):
    cells: list[str]
    lines: Sequence[str]
    line_number: int


def unclosed_quote(line: int) -> InputError:
    return InputError(
        f'A quotation mark (") on line {line} is never closed, so the rows after it run together. Remove it.'
    )


def records(lines: list[str], separator: str, lines_before: int = 0) -> Iterator[Record]:
    """Stops short of a last row whose quotes are still open."""
    read = partial(csv.reader, delimiter=separator, skipinitialspace=separator != " ")
    reader, start = read([*lines, "\n"], strict=True), 0
    while start < len(lines):
        try:
            cells = next(reader)
        except csv.Error:
            if reader.line_num > len(lines):
                return
            # A misplaced mark, as in "a" and "b", does no harm while it stays within its line.
            cells, *rest = read([lines[start], "\n"])
            if not rest:
                raise unclosed_quote(lines_before + start + 1) from None
        yield Record(cells, lines[start : reader.line_num], lines_before + start + 1)
        start = reader.line_num


class QuoteCheck:
    """Two stray marks, such as dittos, make a well-formed cell of all the rows between. A real note is unlike rows."""

    def __init__(self, sample: Rows, separator: str) -> None:
        self.separator = separator
        self.widths = {len(row) for row in sample if len(row) > 1}
        self.fewest = min(self.widths, default=2) - 1
        inside = f"[^{re.escape(separator)}]"
        self.quoted_cell = re.compile(rf'(?<!{inside})"([^"]+)"(?!{inside})')
        self.sample = sample[:200]
        self.kinds: dict[int, _Kind] = {}

    def check(self, record: Record) -> None:
        later = sum(map(self._is_a_row, record.lines[1:]))
        if later > 1 or (later and self._is_a_row(record.lines[0], is_first=True)):
            last = record.line_number + len(record.lines) - 1
            raise InputError(
                f'Quotation marks (") on line {record.line_number} and line {last} join the rows between them into '
                "one cell. Remove them. If it really is one cell, save the file as .xlsx."
            )

    def _is_a_row(self, line: str, is_first: bool = False) -> bool:
        if line.count(self.separator) < self.fewest:
            return False
        if line.count('"') > 1:
            line = self.quoted_cell.sub(lambda cell: cell[1].replace(self.separator, " "), line.rstrip("\r\n"))
        cells = line.split(self.separator)
        if is_first:  # The cell that the mark opens may have separators of its own.
            opened = next((at for at, cell in enumerate(cells) if cell.lstrip().startswith('"')), 0)
            del cells[opened + 1 : opened + 1 + max(len(cells) - max(self.widths, default=0), 0)]
        elif len(cells) not in self.widths:
            return False
        votes = [self._kind(at).fits(cell) for at, cell in enumerate(cells[:50]) if '"' not in cell]
        return False not in votes or votes.count(True) > max(1, votes.count(False))

    def _kind(self, at: int) -> _Kind:
        if at not in self.kinds:
            self.kinds[at] = _Kind([row[at] for row in self.sample if at < len(row) and len(row[at]) < 100])
        return self.kinds[at]


class _Kind:
    """What a column holds: numbers, a few labels, or free text."""

    def __init__(self, cells: Sequence[str]) -> None:
        self.keys = label_counts(cells)
        self.is_numeric = are_mostly_numbers(self.keys)
        self.is_labels = 0 < 2 * len(self.keys) <= self.keys.total()
        self.fits = lru_cache(1000)(self._fits)

    def _fits(self, cell: str) -> bool | None:
        """None where any text would do."""
        if not (self.is_numeric or self.is_labels) or is_missing(key := label_key(cell)):
            return None
        return is_number(key) if self.is_numeric else key in self.keys or polarity(key) is not None
