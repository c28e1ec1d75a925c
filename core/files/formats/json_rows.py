"""JSON Lines, an array of objects, and the other ways that pandas and R write a table as JSON.

Python's reader is used because Arrow's refuses a whole file for one column that mixes numbers and words.
"""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

import pyarrow as pa
from msgspec.structs import replace

from core.errors import InputError, Progress
from core.files.cells import as_text
from core.files.formats.isolation import isolated
from core.files.formats.table import MOST_CELLS, NO_DATA, Table, check_size, from_arrow, text_array
from core.files.formats.text import Text
from core.source import ReadOptions

_NOT_ROWS = "The JSON does not hold one list of cases. Save it with one object for each case."
_SPACE = re.compile(r"\s*")
_LONGEST_LIST = 10  # Each class's probability is worth a column. An embedding is not.
_MOST_INNER_COLUMNS = 200


def _values(text: str) -> Iterator[Any]:
    """One value after another, however they are spread over lines."""
    decode, at = json.JSONDecoder(strict=False).raw_decode, 0
    try:
        while (gap := _SPACE.match(text, at)) and gap.end() < len(text):
            value, at = decode(text, gap.end())
            yield value
    except json.JSONDecodeError as error:
        raise InputError(
            f"The JSON breaks off or has a mistake on line {error.lineno}, at character {error.colno}. "
            "Check that it was saved completely."
        ) from None
    except RecursionError, ValueError:
        raise InputError(_NOT_ROWS) from None


def _are_all(values: Iterable[Any], kind: type) -> bool:
    return all(isinstance(value, kind) for value in values)


def _cases(whole: Any) -> Iterable[Any]:
    """The rows of a file that is a single value."""
    if isinstance(whole, list):
        has_header = whole and _are_all(whole, list) and _are_all(whole[0], str)
        return _cases({"columns": whole[0], "data": whole[1:]}) if has_header else whole
    if _are_all((whole.get("columns"), whole.get("data")), list) and _are_all(whole["data"], list):
        if any(len(row) > len(whole["columns"]) for row in whole["data"]):
            raise InputError("A row of the JSON has more values than there are columns. Save it again.")
        return (dict(zip(map(as_text, whole["columns"]), row, strict=False)) for row in whole["data"])
    lists = {name: value for name, value in whole.items() if isinstance(value, list) and value}
    if tables := [value for value in lists.values() if _are_all(value, dict)]:
        if len(tables) > 1:
            raise InputError(_NOT_ROWS)
        return tables[0]
    if len(lists) > 1:  # A list for each column.
        if len(set(map(len, lists.values()))) > 1:
            raise InputError("The lists in the JSON differ in length, so their values cannot be paired. Save it again.")
        return (dict(zip(lists, row, strict=True)) for row in zip(*lists.values(), strict=True))
    if whole and _are_all(whole.values(), dict):
        inner = dict.fromkeys(chain.from_iterable(whole.values()))
        # An object for each column, keyed by row, or the other way about.
        if all(map(str.isdigit, inner)) or (len(inner) > len(whole) and not all(map(str.isdigit, whole))):
            return ({name: column.get(key) for name, column in whole.items()} for key in inner)
        return list(whole.values())
    return [whole]


class _Columns:
    """Values inside objects and short lists get columns of their own, such as "result.score"."""

    def __init__(self) -> None:
        self.cells: dict[str, list[str]] = {}
        self.rows = 0

    def add(self, case: Any) -> None:
        if not isinstance(case, dict | list):
            raise InputError(_NOT_ROWS)
        self._spread(case, "")
        self.rows += 1
        if self.rows * len(self.cells) > MOST_CELLS:
            raise InputError(f"The JSON has more than {MOST_CELLS:,} cells. Save only the columns that you need.")

    def _spread(self, values: Any, prefix: str) -> None:
        for key, value in values.items() if type(values) is dict else enumerate(values):
            name, kind = f"{prefix}{key}", type(value)
            if kind is list and len(value) == 1:  # R's jsonlite puts every value in a list.
                value, kind = value[0], type(value[0])
            if kind is dict or kind is list:
                if kind is dict or len(value) <= _LONGEST_LIST:
                    self._spread(value, f"{name}.")
                continue
            if (column := self.cells.get(name)) is None:
                if prefix and len(self.cells) >= _MOST_INNER_COLUMNS:
                    continue
                check_size(columns=len(self.cells) + 1)
                column = self.cells[name] = []
            if len(column) < self.rows:
                column += [""] * (self.rows - len(column))
            if len(column) == self.rows:
                column.append(value if kind is str else as_text(value))


def _load(text: Text) -> pa.Table:
    """Runs in a child process."""
    values, columns = _values(text.whole()), _Columns()
    first, second = next(values), list(islice(values, 1))
    for case in chain([first], second, values) if second else _cases(first):
        columns.add(case)
    if not columns.cells:
        raise InputError(NO_DATA)
    arrays = [text_array(cells + [""] * (columns.rows - len(cells))) for cells in columns.cells.values()]
    return pa.Table.from_arrays(arrays, names=list(columns.cells))


def read(text: Text, options: ReadOptions, progress: Progress) -> Table:
    return from_arrow(isolated(_load, text, progress=progress), options=replace(options, encoding=text.encoding))
