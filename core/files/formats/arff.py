"""Weka's ARFF files. SciPy's reader refuses text columns and sparse rows, and liac-arff refuses dates."""

import re

import pyarrow as pa
from msgspec.structs import replace

from core.errors import InputError, Progress
from core.files.formats.delimited_rows import lines_of
from core.files.formats.isolation import isolated
from core.files.formats.table import MOST_CELLS, NO_DATA, Table, check_size, from_arrow, text_array
from core.files.formats.text import Text
from core.source import ReadOptions

_TOKEN = re.compile(r"""%.*|'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[{}]|[^\s,{}%]+""")
_WEIGHT = "Weight of the row"


def _value(token: str) -> str:
    if len(token) < 2 or token[0] not in "'\"" or token[0] != token[-1]:
        return token
    return re.sub(r"\\(.)", lambda escape: " " if escape[1] in "nrt" else escape[1], token[1:-1])


def _row(tokens: list[str], defaults: list[str], number: int) -> list[str]:
    """With its weight last, which is written in braces after the row."""
    weight = "1"
    if len(tokens) > 3 and (tokens[-3], tokens[-1]) == ("{", "}"):
        tokens, weight = tokens[:-3], tokens[-2]
    if (tokens[0], tokens[-1]) == ("{", "}"):  # A sparse row: places and values, by turns.
        places, values = tokens[1:-1:2], tokens[2:-1:2]
        if len(places) == len(values) and all(at.isdecimal() and int(at) < len(defaults) for at in places):
            given = dict(zip(map(int, places), map(_value, values), strict=True))
            return [*(given.get(at, default) for at, default in enumerate(defaults)), weight]
    elif len(tokens) == len(defaults):
        return [*map(_value, tokens), weight]
    raise InputError(
        f"Line {number} does not have one value for each of the {len(defaults)} attributes. Correct that line."
    )


def _load(text: Text) -> tuple[pa.Table, str | None]:
    """Runs in a child process. Also gives the name of the column of weights, if any row has one."""
    names: list[str] = []
    defaults: list[str] = []
    rows, is_data = [], False
    for number, line in enumerate(lines_of(text.whole()), 1):
        if not (tokens := [token for token in _TOKEN.findall(line) if token[0] != "%"]):
            continue
        if is_data:
            rows.append(_row(tokens, defaults, number))
            if len(rows) * len(names) > MOST_CELLS:
                raise InputError(f"The file has more than {MOST_CELLS:,} cells. Save only the columns that you need.")
        elif tokens[0].lower() == "@attribute" and len(tokens) > 2:
            names.append(_value(tokens[1]))
            defaults.append(_value(tokens[3]) if tokens[2] == "{" and tokens[3:] else "0")
            check_size(columns=len(names))
        else:
            is_data = tokens[0].lower() == "@data"
    if not rows:
        raise InputError(NO_DATA)
    table = pa.Table.from_arrays([text_array(cells) for cells in zip(*rows, strict=True)], names=[*names, _WEIGHT])
    return (table, _WEIGHT) if any(row[-1] != "1" for row in rows) else (table.drop_columns(_WEIGHT), None)


def read(text: Text, options: ReadOptions, progress: Progress) -> Table:
    data, weight = isolated(_load, text, progress=progress)
    # ARFF's numbers always have a decimal point.
    return from_arrow(data, options=replace(options, encoding=text.encoding, decimal="."), weight=weight)
