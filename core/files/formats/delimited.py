"""Text with a separator, such as CSV or pasted rows: its separator and its first rows."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from core.errors import InputError, Remedy
from core.files.formats.content import BLOCK, Content
from core.files.formats.delimited_rows import RowReader, lines_of
from core.files.formats.layout import find_layout
from core.files.formats.records import QuoteCheck, Record, records, unclosed_quote
from core.files.formats.table import TITLE_ROWS, Table, check_size, preview_length
from core.files.formats.text import Text, text_of
from core.source import ReadOptions

SEPARATORS = {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar", " ": "Space"}
_SAMPLE = 1 << 16
_PADDING = r"(?m)^ +| +(?=\r?$)|(?<= ) +"
_QUOTED_CELL = r'(?<![^,;\t|\r\n ])"(?:[^"]|"")*+"(?![^,;\t|\r\n ])'


def _head(text: Text, separator: str) -> list[Record]:
    lines, head, used = lines_of(text.start), [], 0
    for record in records(lines, separator):
        head.append(record)
        used += len(record.lines)
        if len(head) >= preview_length(width := len(record.cells)) + TITLE_ROWS * (width < 500):
            return head
    if used < len(lines) and (text.is_short or len(head) < 3):
        raise unclosed_quote(used + 1)
    return head


def _separator(text: str) -> str:
    if declared := re.match(r'"?sep=(.)', text, re.IGNORECASE):
        return declared[1]
    # Free text has every kind of separator in it, and lines of its own.
    lines = re.sub(_QUOTED_CELL, "x", text[:_SAMPLE]).replace("\0", "").replace('"', "").splitlines()[:200]
    # Titles are at the top, so the later lines show the separator best.
    lines = lines[len(lines) // 2 : -1] if len(lines) > 20 else lines
    common = [each for each in SEPARATORS if 2 * sum(each in line for line in lines) > len(lines)]
    if len(common) == 1 and len({line.count(common[0]) for line in lines}) == 1:
        return common[0]
    import clevercsv  # Slow to load, so it is asked only where there is a choice.

    dialect = clevercsv.Detector().detect("\n".join(lines), delimiters=list(SEPARATORS)[:-1])
    return str(dialect.delimiter) if dialect and dialect.delimiter else " "


def read(text: Text, options: ReadOptions, wanted: Sequence[str]) -> Table:
    if not text.is_short:
        check_size(rows=text.start.count("\n") * text.content.size // BLOCK // 2)  # Halved, as it is only an estimate.
    separator = options.separator or _separator(text.start)
    if len(separator) != 1 or separator in '"\r\n' or not separator.isascii():
        raise InputError("The separator must be one character, such as a comma or a semicolon.", Remedy.SEPARATOR)
    options = replace(options, separator=separator, encoding=text.encoding)
    # Columns lined up with spaces, which Arrow would count one by one.
    if separator == " " and re.search(_PADDING, text.start):
        squeezed = re.sub(_PADDING, "", text.whole()).encode()
        text = text_of(Content(squeezed, len(squeezed)), "utf-8")
    head = _head(text, separator)
    rows = [record.cells for record in head]
    if rows and re.match(r'"?sep=.', text.start, re.IGNORECASE):
        rows[0] = []
    layout = find_layout(rows, options.header_row, wanted)
    width, quotes = len(layout.headers), QuoteCheck(rows[layout.start :] or rows, separator)
    for record in head:
        quotes.check(record)
    lines_before = sum(len(record.lines) for record in head[: layout.start])
    return Table(
        layout.headers,
        [[*row, *[""] * width][:width] for row in rows[layout.start :]],
        RowReader(text, separator, width, lines_before, quotes).batches,
        replace(options, header_row=layout.header_row),
        first_row=layout.start + 1,
        head=rows,
    )
