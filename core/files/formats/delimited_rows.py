"""The rows of a separated text file, a piece at a time.

Arrow parses the pieces on every core, and is believed only where each line gave one whole row. Any other piece goes
to Python's csv, with the same checks as the preview.
"""

import csv
import io
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.csv
from msgspec import Struct

from core.errors import InputError, Progress
from core.files.cells import MARK_UNREAD
from core.files.formats.content import BLOCK
from core.files.formats.records import LONGEST_ROW, QuoteCheck, Record, records, unclosed_quote
from core.files.formats.table import text_array
from core.files.formats.text import Text
from core.stats.threads import ahead


def lines_of(text: str) -> list[str]:
    """`str.splitlines` would also break at form feeds and the like."""
    return io.StringIO(text, newline="").readlines()


def _line_count(piece: bytes) -> int:
    codes = np.frombuffer(piece, np.uint8)
    feeds = codes == ord("\n")
    count = np.count_nonzero(feeds[:-1]) + 1
    if b"\r" in piece:
        count += np.count_nonzero((codes[:-1] == ord("\r")) > feeds[1:])
    return int(count)


class RowReader(Struct, frozen=True):
    text: Text
    separator: str
    width: int
    lines_before: int
    quotes: QuoteCheck

    def batches(self, columns: Sequence[int], progress: Progress) -> Iterator[list[pa.Array]]:
        done, size = self.lines_before, 0
        unfinished: list[str] = []  # The lines of a row whose quotes are still open.
        for piece, arrays in ahead(partial(self._by_arrow, columns), self._pieces()):
            progress(min((size := size + len(piece)) / self.text.content.size, 1))
            if arrays and not unfinished:
                done += len(arrays[0])
                yield arrays
                continue
            lines, rows = unfinished + lines_of(piece.decode("utf-8", MARK_UNREAD)), []
            used = 0
            for record in records(lines, self.separator, done):
                rows.append(self._fitted(record))
                used += len(record.lines)
            done, unfinished = done + used, lines[used:]
            if sum(map(len, unfinished)) > LONGEST_ROW:
                break
            yield [text_array([row[at] for row in rows]) for at in columns]
        if unfinished:
            raise unclosed_quote(done + 1)

    def _blocks(self) -> Iterator[bytes]:
        if self.text.encoding == "utf-8":
            with self.text.content.open() as file:
                yield from iter(partial(file.read, BLOCK), b"")
        else:
            with self.text.open() as decoded:
                yield from map(str.encode, iter(partial(decoded.read, BLOCK), ""))

    def _pieces(self) -> Iterator[bytes]:
        """Whole lines in UTF-8, from the first row of data."""
        to_skip = self.lines_before
        for at, piece in enumerate(self._cut_at_lines()):
            if not at:
                piece = piece.removeprefix("\ufeff".encode())
            if to_skip:
                lines = piece.splitlines(keepends=True)[:to_skip]
                piece, to_skip = piece[sum(map(len, lines)) :], to_skip - len(lines)
            if piece:
                yield piece

    def _cut_at_lines(self) -> Iterator[bytes]:
        rest = b""
        for block in self._blocks():
            if end := block.rfind(b"\n") + 1 or block.rfind(b"\r", 0, -1) + 1:
                yield b"".join((rest, memoryview(block)[:end]))
                rest = block[end:]
            elif len(rest := rest + block) > LONGEST_ROW:
                raise InputError("The file has a line of more than 8 MB, so it is not a table. Save the data as CSV.")
        yield rest

    def _by_arrow(self, columns: Sequence[int], piece: bytes) -> tuple[bytes, list[pa.Array] | None]:
        names = [str(at) for at in range(self.width)]
        chosen = [names[at] for at in columns]
        try:
            table = pyarrow.csv.read_csv(
                pa.BufferReader(piece),
                pyarrow.csv.ReadOptions(use_threads=False, block_size=len(piece) + 1, column_names=names),
                pyarrow.csv.ParseOptions(delimiter=self.separator, newlines_in_values=True, ignore_empty_lines=False),
                pyarrow.csv.ConvertOptions(
                    check_utf8=not piece.isascii(),
                    include_columns=chosen,
                    column_types=dict.fromkeys(chosen, pa.string()),
                ),
            )
        except pa.ArrowInvalid:  # A row with another number of cells, or bytes that are not UTF-8.
            return piece, None
        if b'"' in piece and (table.num_rows != _line_count(piece) or self._ends_open(piece)):
            return piece, None
        return piece, [each.chunk(0) if each.num_chunks == 1 else each.combine_chunks() for each in table.columns]

    def _ends_open(self, piece: bytes) -> bool:
        start = max(piece.rfind(b"\n", 0, -2), piece.rfind(b"\r", 0, -2)) + 1
        reader = csv.reader([*lines_of(piece[start:].decode("latin-1")), "\n"], delimiter=self.separator)
        return list(reader)[-1] != []

    def _fitted(self, record: Record) -> list[str]:
        """Spreadsheets drop or add empty cells at the end of a row. Any other extra cell has shifted the values."""
        cells, lines, number = record
        if len(lines) > 1:
            self.quotes.check(record)
        if len(cells) == self.width:
            return cells
        if lines[0].startswith("# "):
            cells = [lines[0].strip()]
        if any(cell.strip() for cell in cells[self.width :]):
            raise InputError(
                f"Line {number} has {len(cells)} cells where the others have {self.width}, so its values may be in "
                "the wrong columns. Remove the extra separator, or put that text in quotes."
            )
        return cells + [""] * (self.width - len(cells))
