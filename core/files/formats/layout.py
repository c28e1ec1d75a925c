"""Where the data starts: past titles, under the header, and past any extra header rows."""

import re
from collections import Counter
from collections.abc import Sequence

from msgspec import Struct

from core.errors import InputError, Remedy
from core.files.cells import (
    are_mostly_numbers,
    is_doubtful,
    is_missing,
    is_number,
    label_counts,
    label_key,
    name_key,
    polarity,
    tidy,
)
from core.files.formats.table import EMPTY, Rows, check_size

_MOST_EXTRA_HEADERS = 3
_BODY_SAMPLE = 100
_RULE = re.compile(r"[-=_:*+| ]*[-=_]{3}[-=_:*+| ]*")


class Layout(Struct, frozen=True):
    headers: tuple[str, ...]
    header_row: int  # From 1; 0 when there is none.
    start: int  # How many rows come before the data.


def _filled(row: Sequence[str]) -> int:
    return sum(1 for cell in row if cell.strip())


def _reach(row: Sequence[str]) -> int:
    return max((at for at, cell in enumerate(row, 1) if cell.strip()), default=0)


def _is_ruled(row: Sequence[str]) -> bool:
    return _RULE.fullmatch(" ".join(row)) is not None


def _shape(text: str) -> str:
    return re.sub(r"\d+", "#", text)


class _Body:
    """What the rows below some point are like, column by column."""

    def __init__(self, rows: Rows) -> None:
        rows = [row for row in rows if _filled(row)][:_BODY_SAMPLE]
        self.keys: list[Counter[str]] = []
        self.numeric: list[bool] = []
        for at in range(min(max(map(len, rows), default=0), 200)):
            self.keys.append(keys := label_counts(row[at] for row in rows if at < len(row)))
            self.numeric.append(are_mostly_numbers(keys))

    def resemblance(self, row: Sequence[str]) -> list[bool]:
        """For each filled cell, whether it is like those below: a number above numbers, or a label that recurs."""
        cells = zip(map(label_key, row), self.keys, self.numeric, strict=False)
        return [is_number(key) if numeric else key in keys for key, keys, numeric in cells if not is_missing(key)]

    def could_be_a_case(self, row: Sequence[str]) -> bool:
        """Dropping a real case is far worse than asking about a stray word, so any likeness is enough."""
        for key, keys, numeric in zip(map(label_key, row), self.keys, self.numeric, strict=False):
            is_class = not numeric and (polarity(key) is not None or is_doubtful(key))
            is_id = _shape(key) != key and _shape(key) in map(_shape, keys)
            if key in keys or is_class or is_id or (numeric and is_number(key)):
                return True
        return False

    def has_word_above_numbers(self, row: Sequence[str]) -> bool:
        cells = zip(map(label_key, row), self.numeric, strict=False)
        return any(numeric and not is_missing(key) and not is_number(key) for key, numeric in cells)


def _find_header(rows: Rows, wanted: Sequence[str]) -> int:
    """The header's row number, or 0 if the first full row is already data."""
    keys = set(map(name_key, wanted))
    for number, row in enumerate(rows[:_BODY_SAMPLE], 1):
        if keys and keys <= set(map(name_key, row)):
            return number
    fills = [0 if _is_ruled(row) else _filled(row) for row in rows]
    later = sorted(fill for fill in fills[len(fills) // 2 :] if fill) or [max(fills)]
    usual = later[len(later) // 2]
    full = [at for at, fill in enumerate(fills) if fill >= min(usual, max(2, usual * 0.6))]
    first = full[0]
    body = _Body(rows[full[len(full) // 2] :] if len(full) > 6 else rows[first + 1 :])
    # "Site, North" above a blank line can be as wide as a narrow table, but is a block of its own.
    for gap in range(first + 1, min(full[-1], first + 30)):
        if not fills[gap] and gap + 1 in full and not any(body.resemblance(rows[gap + 1])):
            if sum(at > gap for at in full) > sum(at < gap for at in full) and body.has_word_above_numbers(
                rows[gap + 1]
            ):
                first = gap + 1
            break
    # A row of group names above the real header leaves gaps that the header fills.
    while first + 1 in full and fills[first + 1] > fills[first] + 1 and not any(body.resemblance(rows[first + 1])):
        first += 1
    alike = body.resemblance(rows[first])
    is_data = 2 * sum(alike) >= len(alike) > 0 and not body.has_word_above_numbers(rows[first])
    return 0 if is_data and rows[first][0].strip() else first + 1


def _skip_extra_headers(rows: Rows, start: int) -> int:
    below = rows[start : start + _MOST_EXTRA_HEADERS]
    for at, row in enumerate(below):
        if any(cell.startswith('{"ImportId"') for cell in row):  # Qualtrics
            return start + at + 1
    extra = 0
    for row in below:
        body = _Body(rows[start + extra + 1 :])
        # Orange marks the roles of columns in a third row, which is mostly empty.
        is_roles = extra and {tidy(cell) for cell in row} <= {"", "class", "meta", "ignore", "weight"}
        is_units = body.has_word_above_numbers(row) and not body.could_be_a_case(row)
        if not (_is_ruled(row) or is_roles or is_units):
            break
        extra += 1
    return start + extra


def find_layout(rows: Rows, header_row: int | None, wanted: Sequence[str] = ()) -> Layout:
    """`wanted` are column names the user gave: the row that holds them all is the header."""
    if not any(map(_filled, rows)):
        raise InputError(EMPTY)
    if header_row is None:
        header_row = _find_header(rows, wanted)
    if not 0 <= header_row <= len(rows):
        raise InputError(f"There is no row {header_row} to take as the header. Choose another row.", Remedy.HEADER_ROW)
    if header_row:
        headers, start = rows[header_row - 1], _skip_extra_headers(rows, header_row)
    else:
        headers, start = [], next(at for at, row in enumerate(rows) if _filled(row) >= min(2, max(map(_filled, rows))))
    body = [row for row in rows[start:] if _filled(row)]
    usual = Counter(map(len, body)).most_common(1)[0][0] if body else len(headers)
    check_size(columns=max(usual, _reach(headers)))
    if headers and usual == len(headers) + 1 and _has_row_names(body, usual):
        headers = ["", *headers]
    width = max(usual, _reach(headers))
    return Layout(tuple([*headers, *[""] * width][:width]), header_row, start)


def _has_row_names(body: Rows, width: int) -> bool:
    """R's write.table leaves out the header of its first column, which names each row."""
    return 2 * sum(_reach(row) == width for row in body) > len(body) and len({row[0] for row in body}) == len(body)
