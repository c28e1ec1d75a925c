"""What the window would suggest for a file, written as a command."""

import re
import shlex
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from core.errors import InputError, Remedy
from core.files.cases.importing import load_columns
from core.files.cases.profiles import profiles
from core.files.cases.suggest import suggest_columns
from core.files.cases.suggest_roles import suggest_roles
from core.files.formats.table import Table
from core.quoting import printable


def _options(data: Path | bytes, table: Table) -> Iterator[tuple[str, ...]]:
    source, models = suggest_columns("", table, profiles(table))
    if source.two_columns:
        yield "--two-columns", *source.two_columns
    elif source.is_by_row and models:
        yield from (("--actual", name) for name in (source.actual, *source.raters))
        for model in models:
            score = "--inverse-score" if model.lower_is_positive else "--score"
            yield score if model.scored else "--predicted", model.column
        yield from (("--certainty", model.certainty) for model in models if model.certainty)
        yield from (("--order", ",".join(model.order)) for model in models if model.order)
        if not all(model.may_be_probability or model.order for model in models):
            yield ("--not-probability",)
        if source.count:
            yield "--count", source.count
        columns = load_columns(data, table, source, models)
        roles = {role.label: role.role for role in suggest_roles(columns) if role.column == columns.actual.name}
        yield from (
            ("--positive", label.text) for label in columns.actual.present if roles.get(label.key) == "positive"
        )


def _for_the_shell(word: str) -> str:
    if sys.platform == "win32":
        return word if re.fullmatch(r"[-\w.:\\/]+", word) else '"{}"'.format(word.replace('"', '""'))
    return shlex.quote(word)


def with_suggestion(
    error: InputError, file: Path, data: Path | bytes, table: Table, reading: Mapping[str, object]
) -> InputError:
    """`reading` holds the options that the file was opened with."""
    options: list[tuple[str, ...]] = []
    with suppress(InputError):  # The command meets the same trouble, and names it then.
        for option in _options(data, table):
            options.append(option)
    if not options:
        return error
    options += [(f"--{name.replace('_', '-')}", str(value).replace("\t", "tab")) for name, value in reading.items()]
    words = ["fourfold-cli", str(file), *(word for option in options for word in option)]
    command = printable(" ".join(map(_for_the_shell, words)))
    return InputError(f"{error} Use {Remedy.ACTUAL.value}. The window would suggest this, for you to check: {command}")
