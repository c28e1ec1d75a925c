"""A grid of cells with titles, merged cells and hidden rows, as workbooks and web pages have."""

from collections.abc import Mapping, Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

import pyarrow as pa
from msgspec import Struct, field
from msgspec.structs import replace

from core.errors import InputError, Remedy
from core.files.cells import UNCALCULATED, as_text, name_key, shifted
from core.files.formats.layout import find_layout
from core.files.formats.table import TITLE_ROWS, Table, batches_of, preview_length, text_array, text_rows
from core.quoting import listed, quoted
from core.source import ReadOptions

Grid = list[list[Any]]


class Merge(NamedTuple):
    top: int
    bottom: int
    column: int


class Markup(Struct):
    """What a sheet says beyond its values. Rows and columns count from 0."""

    hidden: list[int] = field(default_factory=list)
    merges: list[Merge] = field(default_factory=list)
    uncalculated: list[tuple[int, int]] = field(default_factory=list)
    percents: dict[int, set[int]] = field(default_factory=dict)  # By column, the rows shown as percentages.


class Sheet(Struct, frozen=True):
    cells: pa.Table
    hidden: tuple[int, ...] = ()
    name: str | None = None
    among: tuple[str, ...] = ()


def _put(rows: Grid, row: int, column: int, value: object) -> None:
    rows[row] += [""] * (column + 1 - len(rows[row]))
    rows[row][column] = value


def _is_filled(row: Sequence[object]) -> bool:
    return any(cell not in ("", None) for cell in row)


def _show_percents(rows: Grid, column: int, signed: set[int]) -> None:
    """A typed 6.8% is stored as 0.068, which among a plain 5.9 and 7.2 would pass for a very low value."""
    numbers = {
        at: row[column] for at, row in enumerate(rows) if column < len(row) and type(row[column]) in (int, float)
    }
    if any(abs(number) > 1 for at, number in numbers.items() if at not in signed):
        for at in signed & numbers.keys():
            rows[at][column] = f"{shifted(numbers[at], 2):.15g}%"


def sheet_of(rows: Grid, markup: Markup, name: str | None = None, among: Sequence[str] = ()) -> Sheet:
    for column, signed in markup.percents.items():
        _show_percents(rows, column, signed)
    for row, column in markup.uncalculated:
        if row < len(rows):
            _put(rows, row, column, UNCALCULATED)
    for top, bottom, column in markup.merges:
        for row in range(top + 1, min(bottom + 1, len(rows))):
            # A row with nothing of its own is only the lower part of a tall title, note or case.
            if column < len(rows[top]) and _is_filled(rows[row]):
                _put(rows, row, column, rows[top][column])
    columns = [
        text_array([cell if type(cell) is str else as_text(cell) for cell in column]) for column in zip_longest(*rows)
    ]
    cells = pa.Table.from_arrays(columns, names=[str(at) for at in range(len(columns))])
    hidden = tuple(row for row in markup.hidden if row < len(rows) and _is_filled(rows[row]))
    return Sheet(cells, hidden, name, tuple(among))


def named(names: Sequence[str], sheet: str) -> list[str]:
    if found := [name for name in names if name_key(name) == name_key(sheet)]:
        return found
    raise InputError(f"There is no sheet called {quoted(sheet)}. It has {listed(names)}.", Remedy.SHEET)


def choose_sheet(grids: Mapping[str, Grid], wanted: Sequence[str]) -> str:
    """The one sheet with the wanted columns; with none wanted, the first that is not just a page of notes."""
    keys = set(map(name_key, wanted))
    holding = [
        name
        for name, rows in grids.items()
        if keys and any(keys <= {name_key(as_text(cell)) for cell in row} for row in rows[:TITLE_ROWS])
    ]
    if any(grids[name] != grids[holding[0]] for name in holding[1:]):
        raise InputError(f"Several sheets have these columns: {listed(holding)}. Choose one.", Remedy.SHEET)
    sizes = {
        name: sum(sum(cell not in ("", None) for cell in row) > 1 for row in rows[:TITLE_ROWS])
        for name, rows in grids.items()
    }
    return holding[0] if holding else next(name for name in grids if 3 * sizes[name] >= max(sizes.values()))


def table_of(sheet: Sheet, options: ReadOptions, wanted: Sequence[str]) -> Table:
    head = text_rows(sheet.cells.slice(0, preview_length(sheet.cells.num_columns) + TITLE_ROWS))
    if sheet.name and len(sheet.among) > 1 and not any(map(any, head)):
        raise InputError(
            f"The sheet {quoted(sheet.name)} is empty. Choose another: {listed(sheet.among)}.", Remedy.SHEET
        )
    layout = find_layout(head, options.header_row, wanted)
    return Table(
        layout.headers,
        head[layout.start :],
        batches_of(sheet.cells.slice(layout.start)),
        replace(options, sheet=sheet.name, header_row=layout.header_row),
        first_row=layout.start + 1,
        head=head,
        sheets=sheet.among,
        hidden=tuple(row - layout.start for row in sheet.hidden if row >= layout.start),
    )
