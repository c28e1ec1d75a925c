"""Recognise a table of counts typed in a sheet, and which of its axes is the truth."""

import re
from collections.abc import Sequence

from msgspec import Struct

from core.files.cells import label_key, parse_number, polarity, tidy
from core.files.cleaning.structure import TOTAL
from core.files.formats.table import Rows

TRUTH_WORDS = (
    r"\b(actual\w*|truth|true(?= \w)|reference|ref|gold|disease\w*|condition|obs(erved)?|comparator|real|pcr|biopsy)\b"
)
RESULT_WORDS = (
    r"\b(predict\w*|pred|test|model|results?|classified|flagged|candidate|index|screen\w*|forecast|assay|rapid)\b"
)
# A title or a corner can hold the other words by chance, so there only these count.
_PLAIN_WORDS = (
    r"(actual|true|predicted)( \w+)?|truth|reference( standard)?|gold standard|predictions?|disease|test( result)?"
)
_AXIS_WORD = (
    r"^(actual(ly)?|true|truly|truth|real(ly)?|observed|reference|ref|test(ed|s)?|disease|condition|model( says)?"
    r"|predict(s|ed|ion)?|pred|classif(y|ied)|flag(ged)?|forecast|call(ed)?)( as| to)?[:._= ]+(?=\S)"
    r"|^(test|disease)(?=[-+]$)"
)
_MOST_LINES = 60
_MOST_LINES_BELOW = 12


class TypedTable(Struct, frozen=True):
    """`cells` are as written, with any totals. `truth_in_rows` is None if the sheet does not say."""

    rows: tuple[str, ...]
    columns: tuple[str, ...]
    cells: tuple[tuple[str, ...], ...]
    truth_in_rows: bool | None

    def class_name(self, label: str) -> str:
        """Without its axis's name: "Predicted yes" and "Actual yes" are one class, and "Test positive" is positive."""
        for axis in (self.rows, self.columns):
            if label_key(label) in (keys := list(map(label_key, axis))):
                return _bare(axis)[keys.index(label_key(label))]
        return label


def _bare(axis: Sequence[str]) -> Sequence[str]:
    names = [re.sub(_AXIS_WORD, "", label, flags=re.IGNORECASE) for label in axis]
    starts, _, ends = zip(*(name.partition(" ") for name in names), strict=True)
    if len(set(starts)) == 1 and sum(polarity(label_key(end)) is not None for end in ends) > 1:  # "Rapid +", "Rapid -"
        return ends
    return names if len(set(names)) == len(axis) else axis


def _count(text: str) -> str | None:
    """The count in "35", "35 (87.5%)", "TP = 35" or a dash for none."""
    text = re.sub(r"^[A-Za-z]{1,2} ?[=:] ?|\s*\((\D{1,20}|[\d.,]+ ?%)\)$", "", "0" if text in "-–—" else text)
    values = (parse_number(text, mark) for mark in (".", ","))
    return (
        text
        if "%" not in text and any(value is not None and value >= 0 and value.is_integer() for value in values)
        else None
    )


def _is_total(text: str) -> bool:
    return re.fullmatch(rf"{TOTAL}|sum|all", text.casefold()) is not None


def _leaning(texts: list[str]) -> int:
    """Above zero if these words speak of the truth, below if of a test."""
    text = " ".join(texts).casefold().replace("_", " ")
    text = re.sub(r"(predict\w*|classified) \w+|(reference|comparator|gold|pcr) (test|assay|result)", r"\1\2", text)
    return bool(re.search(TRUTH_WORDS, text)) - bool(re.search(RESULT_WORDS, text))


def _plain(texts: list[str]) -> list[str]:
    return [text for text in texts if re.fullmatch(_PLAIN_WORDS, text.casefold())]


def find_typed_table(head: Rows) -> TypedTable | None:
    """Empty cells are dropped first, so it does not matter whether the header row is shifted."""
    if sum(map(bool, map(any, head))) > _MOST_LINES or any(sum(map(bool, row)) > _MOST_LINES for row in head):
        return None
    lines = [[cell for cell in map(tidy, row) if cell] for row in head if any(cell.strip() for cell in row)]
    starts = ((at, corner) for at in range(len(lines) - 2) for corner in range(min(3, len(lines[at]) - 1)))
    return next(filter(None, (_table_at(lines, *start) for start in starts)), None)


def faulty_cell(head: Rows) -> tuple[int, str] | None:
    """The row number and text of the one cell that keeps this from being a typed table, if there is one."""
    counted = [
        [at for at, cell in enumerate(row[:_MOST_LINES]) if tidy(cell) and _count(tidy(cell))]
        for row in head[:_MOST_LINES]
    ]
    places = sorted({at for row in counted for at in row})
    gaps = [(line, at) for line, row in enumerate(counted) if row for at in places if at not in row]
    for line, at in gaps[:8]:
        row = [*head[line], *[""] * (at + 1 - len(head[line]))]
        if find_typed_table([*head[:line], [*row[:at], "0", *row[at + 1 :]], *head[line + 1 :]]):
            return line + 1, row[at]
    return None


def _body(lines: Rows, width: int) -> list[tuple[list[str], list[str]]]:
    """The labels and the counts of each line, as far as the lines are rows of a table this wide."""
    body = []
    for line in lines:
        counted = width - (_is_total(line[0]) and len(line) == width)  # The grand total may be left out.
        counts = list(map(_count, line[-counted:]))
        if not 1 <= len(line) - counted <= 2 or None in counts:
            break
        body.append((line[:-counted], [count or "" for count in counts]))
    return body


def _table_at(lines: Rows, at: int, corner: int) -> TypedTable | None:
    columns, corners, below = lines[at][corner:], lines[at][:corner], lines[at + 1 :]
    if corner == 1 and len(below[0]) == 1:  # As pandas prints one: the rows' name has a line to itself.
        corners, below = [*below[0], *corners], below[1:]
    body = _body(below, len(columns))
    if _is_total(columns[0]) and all(len(counts) == len(columns) for _, counts in body):  # Totals in the first column.
        columns, body = [*columns[1:], columns[0]], [(labels, [*counts[1:], counts[0]]) for labels, counts in body]
    rows, axis_names = [labels[-1] for labels, _ in body], {labels[0] for labels, _ in body if len(labels) > 1}
    left_over = below[len(body) :]
    is_data = any(len(line) > len(columns) for line in (*lines[:at], *left_over)) or len(left_over) > _MOST_LINES_BELOW
    if is_data or len(set(rows)) < max(len(rows), 2) or len(axis_names) > 1:
        return None
    height, width = len(rows) - _is_total(rows[-1]), len(columns) - _is_total(columns[-1])
    if min(height, width) < 2 or abs(height - width) > 1:
        return None

    # In a corner such as "Actual \\ Predicted" the first name is that of the rows.
    names = [name.strip() for name in re.split(r"\\|/|\bvs\b| by ", " / ".join(corners), maxsplit=1)]
    side = [*(names[:1] if len(names) > 1 else _plain(names)), *axis_names, *rows[:height]]
    top = [*names[1:], *columns[:width], *_plain(lines[at - 1][-2:] if at else [])]
    leaning = _leaning(side) - _leaning(top)
    keys = [set(map(label_key, _bare(axis))) for axis in (rows[:height], columns[:width])]
    alike = len(keys[0] & keys[1]) >= 2 or all(sum(polarity(key) is not None for key in axis) >= 2 for axis in keys)
    has_totals = height < len(rows) and width < len(columns)
    if not (alike or has_totals or abs(leaning) == 2 or (height == width == 2 and not corner)):
        return None
    cells = tuple(tuple(counts) for _, counts in body)
    return TypedTable(tuple(rows[:height]), tuple(columns[:width]), cells, leaning > 0 if leaning else None)
