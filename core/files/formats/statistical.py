"""SPSS, Stata and SAS data sets. Declared user-missing codes are read as missing."""

import re
import struct
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import IO, Any

import pyarrow as pa

from core.errors import Progress
from core.files.cells import MARK_UNREAD, as_text, tidy
from core.files.formats.content import Content
from core.files.formats.isolation import isolated
from core.files.formats.table import Table, check_size, from_arrow
from core.files.formats.text import codec
from core.source import ReadOptions

_EVERY_BYTE = "ISO-8859-1"
_DATE_FORMAT = re.compile(r"%-?[td]|.*(DATE|TIME|YY|DD|8601)")


def _weight_place(file: IO[bytes]) -> int | None:
    """Which numeric variable SPSS's Weight Cases names, from 0. pyreadstat does not say, so the header is read."""
    file.seek(0)
    header = file.read(176)
    order = "<" if header[64] else ">"
    (index,) = struct.unpack_from(f"{order}i", header, 76)  # Counts variable records, of which long text has several.
    numeric = 0
    for _ in range(index):
        _, width, has_label, missing = struct.unpack(f"{order}4i16x", file.read(32))
        label = struct.unpack(f"{order}i", file.read(4))[0] if has_label else 0
        file.seek(-(-label // 4) * 4 + 8 * abs(missing), 1)
        numeric += width == 0
    return numeric - 1 if index > 0 else None


def _frame(read: Callable[..., Any]) -> tuple[Any, Any]:
    """One date beyond the year 9999 stops pyreadstat. Only that column is then left as numbers."""
    _, about = read(metadataonly=True)
    check_size(about.number_rows or 0, about.number_columns)
    with suppress(OverflowError, ValueError):
        return read()  # type: ignore[no-any-return]
    frame, about = read(disable_datetime_conversion=True)
    for name, shown_as in about.original_variable_types.items():
        if _DATE_FORMAT.match(shown_as or ""):
            with suppress(OverflowError, ValueError):
                frame[name] = read(usecols=[name])[0][name]
    return frame, about


def _load(content: Content, reader: str, encoding: str | None) -> tuple[pa.Table, dict[str, Any]]:
    """Runs in a child process."""
    import pyreadstat

    with content.open_to_seek() as file:

        def read(**options: Any) -> Any:
            file.seek(0)
            return getattr(pyreadstat, reader)(file, **options)

        def text(stored: Any) -> Any:
            is_raw = encoding and isinstance(stored, str)
            return stored.encode(_EVERY_BYTE).decode(encoding, MARK_UNREAD) if is_raw else stored

        try:
            frame, about = _frame(partial(read, encoding=encoding and _EVERY_BYTE))
        except pyreadstat.ReadstatError, UnicodeError:
            # Text cut in the middle of a letter, as SPSS does to fit a width, stops ReadStat's own decoding.
            frame, about = _frame(partial(read, encoding=_EVERY_BYTE))
            encoding = "utf-8"
        place = _weight_place(file) if content.start(3) == b"$FL" else None
    storage = about.readstat_variable_types
    for name in frame:
        if storage[name] == "float" and frame[name].dtype.kind == "f":  # Stata's single precision, which was widened.
            frame[name] = frame[name].astype("float32")
        elif storage[name] == "string" and encoding:
            frame[name] = frame[name].map(text)
    numeric = [name for name in frame if storage[name] != "string"]
    return pa.Table.from_pandas(frame.rename(columns=text), preserve_index=False), {
        "value_labels": {
            about.column_names.index(name): {as_text(text(code)): text(label) for code, label in codes.items()}
            for name, codes in about.variable_value_labels.items()
        },
        "variable_labels": {
            text(name): tidy(text(label)) for name, label in about.column_names_to_labels.items() if label
        },
        "weight": None if place is None else text(numeric[place]),
    }


def read(content: Content, reader: str, options: ReadOptions, progress: Progress) -> Table:
    """`reader` names pyreadstat's function."""
    data, details = isolated(_load, content, reader, options.encoding and codec(options.encoding), progress=progress)
    return from_arrow(data, options=options, **details)
