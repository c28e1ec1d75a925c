"""Tables that are not a row per case are reshaped into one, so that a single path reads them all."""

import re
from dataclasses import dataclass, replace

import pyarrow as pa
import pyarrow.compute as pc

from core.errors import InputError, Progress
from core.files.cells import label_key, parse_number, polarity, tidy
from core.files.structure import TOTAL
from core.files.table import Rows, Table, from_arrow
from core.project import Source
from core.quoting import quoted

ACTUAL, PREDICTED, COUNT, SCORE = "Actual", "Predicted", "Cases", "Score"
TRUTH_WORDS = (
    r"actual|truth|\btrue\b(?= \w)|reference|\bref\b|gold|disease|condition|observed|comparator|real|pcr|biopsy"
)
RESULT_WORDS = r"predict|\bpred\b|\btest|model|result|classified|flagged|candidate|index|screen|forecast|assay|rapid"
_MOST_LINES = 60


@dataclass(frozen=True)
class TypedTable:
    """Counts typed in a sheet, without their totals. `truth_in_rows` is None if the sheet does not say."""

    rows: tuple[str, ...]
    columns: tuple[str, ...]
    counts: tuple[tuple[int, ...], ...]
    truth_in_rows: bool | None


def _count(text: str) -> int | None:
    text = re.sub(r"\s*\((\D{1,20}|[\d.,]+ ?%)\)$", "", text)  # "35 (TP)" or "35 (87.5%)"
    values = (parse_number(text, mark) for mark in ((",", ".") if not text.endswith(".000") else (".",)))
    whole = [int(value) for value in values if value is not None and 0 <= value < 1e18 and value.is_integer()]
    return max(whole) if whole and "%" not in text else None


def _is_total(text: str) -> bool:
    return re.fullmatch(rf"{TOTAL}|sum|all", text.casefold()) is not None


def _leaning(texts: list[str]) -> int:
    """Above zero if these words speak of the truth, below if of a test."""
    text = " ".join(texts).casefold()
    text = re.sub(r"(predict\w*|classified) \w+|(reference|comparator|gold|pcr) (test|assay|result)", r"\1\2", text)
    return bool(re.search(TRUTH_WORDS, text)) - bool(re.search(RESULT_WORDS, text))


def _without_axis_words(label: str) -> str:
    """ "Predicted yes" and "Actual yes" name one class, and "Test positive" names a positive."""
    words = r"^(actual(ly)?|true|truly|predicted|pred|observed|reference|test|disease|condition|model)\b[:. ]*(?=\S)"
    return re.sub(words, "", label, flags=re.IGNORECASE)


def find_typed_table(head: Rows) -> TypedTable | None:
    lines = [[cell for cell in map(tidy, row) if cell] for row in head if any(cell.strip() for cell in row)]
    if not 3 <= len(lines) <= _MOST_LINES:
        return None
    for at in range(len(lines) - 2):
        for corner in range(min(3, len(lines[at]) - 1)):
            if table := _table_at(lines, at, corner):
                return table
    return None


def _table_at(lines: Rows, at: int, corner: int) -> TypedTable | None:
    """Empty cells are gone from `lines`, so it does not matter whether the header row is shifted."""
    columns, body = lines[at][corner:], []
    for line in lines[at + 1 :]:
        width = len(columns) - (_is_total(line[0]) and len(line) == len(columns))  # The grand total may be left out.
        counts = [_count(cell) for cell in line[-width:]]
        if not 1 <= len(line) - width <= 2 or None in counts:
            if len(line) > 1:
                return None
            break
        body.append((line[:-width], [count or 0 for count in counts]))
    rows = [labels[-1] for labels, _ in body]
    if len(rows) < 2 or len(set(rows)) < len(rows) or sum(len(labels) > 1 for labels, _ in body) > 1:
        return None
    if any(len(line) > len(columns) for line in lines[:at]):  # Not titles, but rows of data.
        return None
    height, width = len(rows) - _is_total(rows[-1]), len(columns) - _is_total(columns[-1])
    if min(height, width) < 2 or abs(height - width) > 1:
        return None

    # In a corner such as "Actual \ Predicted" the first name is that of the rows.
    names = re.split(r"\\|/|\bvs\b| by ", " / ".join(lines[at][:corner]), maxsplit=1)
    above = [cell for line in lines[max(at - 1, 0) : at] if len(line) <= 3 for cell in line]
    if len(above) == 1 and re.search(TRUTH_WORDS, above[0].casefold()) and re.search(RESULT_WORDS, above[0].casefold()):
        above = above if _leaning(above) else []
    side = [names[0], *(labels[0] for labels, _ in body if len(labels) > 1), *rows[:height]]
    top = [*names[1:], *columns[:width]]
    # A line above the header may be a mere title, so it counts only beside other evidence.
    leaning = _leaning(side) - _leaning(top) or (0 if not above or " " in above[-1] else -_leaning(above[-1:]))
    row_keys, column_keys = (
        {label_key(_without_axis_words(text)) for text in axis} for axis in (rows[:height], columns[:width])
    )
    alike = len(row_keys & column_keys) >= 2 or all(
        sum(polarity(k) is not None for k in keys) >= 2 for keys in (row_keys, column_keys)
    )
    if not (
        alike or abs(leaning) == 2 or (height == width == 2 and not corner) or height + width < len(rows) + len(columns)
    ):
        return None
    _check_totals(rows, columns, [counts for _, counts in body], height, width)
    cells = tuple(tuple(counts[:width]) for _, counts in body[:height])
    return TypedTable(tuple(rows[:height]), tuple(columns[:width]), cells, leaning > 0 if leaning else None)


def _check_totals(rows: list[str], columns: list[str], counts: list[list[int]], height: int, width: int) -> None:
    sums = [(rows[at], sum(row[:width]), row[width]) for at, row in enumerate(counts) if len(row) > width]
    if len(rows) > height:
        sums += [(columns[at], sum(row[at] for row in counts[:height]), counts[height][at]) for at in range(width)]
    for name, added, stated in sums:
        if added != stated:
            raise InputError(
                f"The total for {quoted(name)} is given as {stated:,}, but its cells add up to {added:,}. "
                "Correct the table."
            )


def class_name(label: str, typed: TypedTable) -> str:
    """A typed table's label as it stands in the reshaped rows."""
    for axis in (typed.rows, typed.columns):
        for text in axis:
            if label_key(text) == label_key(label) and len(set(map(_without_axis_words, axis))) == len(axis):
                return _without_axis_words(text)
    return label


def _unfolded(table: Table, truth_in_rows: bool | None) -> Table:
    typed = find_typed_table(table.head)
    if typed is None:
        raise InputError(
            f"The file is not a typed table of counts, so say which column holds the actual class. "
            f"The columns are {', '.join(map(quoted, table.names[:20]))}.",
            "--actual",
        )
    truth_in_rows = typed.truth_in_rows if truth_in_rows is None else truth_in_rows
    if truth_in_rows is None:
        raise InputError(
            "The table does not say whether its rows or its columns are the actual class. Choose which.", "--truth-in"
        )
    cells = [
        (class_name(row, typed), class_name(column, typed), count)
        for row, counts in zip(typed.rows, typed.counts, strict=True)
        for column, count in zip(typed.columns, counts, strict=True)
    ]
    names = (ACTUAL, PREDICTED, COUNT) if truth_in_rows else (PREDICTED, ACTUAL, COUNT)
    return from_arrow(pa.table(dict(zip(names, map(list, zip(*cells, strict=True)), strict=True))))


def _stacked(table: Table, names: tuple[str, str], progress: Progress) -> Table:
    places = [table.find(name) for name in names]
    if places[0] == places[1]:
        raise InputError("The positives’ and the negatives’ scores must be in two different columns.")
    halves = [half.cast(pa.string()).fill_null("") for half in table.read(places, progress)]
    # The shorter column ends in empty cells, which are no cases at all.
    classes = [
        pc.if_else(pc.equal(pc.utf8_trim_whitespace(half), ""), "", table.names[at])
        for half, at in zip(halves, places, strict=True)
    ]
    data = pa.table(
        {name: pa.chunked_array([*a.chunks, *b.chunks]) for name, (a, b) in ((ACTUAL, classes), (SCORE, halves))}
    )
    return replace(from_arrow(data), options=table.options, first_row=table.first_row, rows_per_column=len(halves[0]))


def reshaped(table: Table, source: Source, progress: Progress) -> Table:
    if source.shape == "table":
        return _unfolded(table, source.truth_in_rows)
    if source.shape == "two_columns" and source.two_columns:
        return _stacked(table, source.two_columns, progress)
    return table
