"""Tell a file's format from its content, not its name, and hand it to its reader."""

import gzip
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa
from msgspec.structs import replace

from core.errors import InputError, Progress, ignore_progress
from core.files.disk import plain_errors
from core.files.formats.content import Content, content_of
from core.files.formats.table import DAMAGED, EMPTY, Format, Table
from core.source import ReadOptions

_DATA_SETS = {
    rb"\$FL[23]": "read_sav",
    rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01\x00": "read_dta",
    rb"\x00{12}\xc2\xea\x81\x60": "read_sas7bdat",
}
_WORKBOOK = rb"PK\x03\x04|\xd0\xcf\x11\xe0"
_OTHER = rb"%PDF|\x89PNG|\xff\xd8\xff|\x1f\x8b|\{\\rtf|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!|SQLite f|ARROW1|MIME-Version"
_WEB_PAGE = r"(?is)\s*(?=<[!?a-z]).*?<(!doctype html|html|table)[\s>]"
_XML = r"\s*<\?xml"
_JSON = r'\s*(\{\s*["}]|\[\s*[\[{\]])'
_ARFF = r"(?i)(\s*+%.*+)*+\s*@relation\s"


@contextmanager
def reading(data: Path | bytes) -> Iterator[None]:
    """Turn whatever a file makes a library raise into a plain message."""
    with plain_errors(data if isinstance(data, Path) else Path("the pasted rows"), "read"):
        try:
            yield
        except (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError, NotImplementedError) as error:
            raise InputError(DAMAGED) from error
        except (pa.ArrowException, UnicodeError, OverflowError, OSError) as error:
            if isinstance(error, MemoryError) or getattr(error, "errno", None):
                raise
            raise InputError(DAMAGED) from error


# Each reader is imported when needed, since their libraries are slow to load.
def _from_text(
    content: Content, options: ReadOptions, wanted: Sequence[str], progress: Progress
) -> tuple[Format, Table]:
    from core.files.formats import printed, sheets
    from core.files.formats.text import NOT_A_TABLE, text_of

    if re.match(_OTHER, content.start(64)):
        raise InputError(NOT_A_TABLE)
    text = text_of(content, options.encoding)
    if re.match(_XML, text.start) and not re.search("(?i)<html", text.start):
        raise InputError("The file is XML, which Fourfold does not read. Open it in Excel, and save it as .xlsx.")
    if re.match(_WEB_PAGE, text.start):
        from core.files.formats import web_table

        return Format.WEB_PAGE, web_table.read(text, options, wanted, progress)
    if re.match(_ARFF, text.start):
        from core.files.formats import arff

        return Format.ARFF, arff.read(text, options, progress)
    could_be_printed = content.size < printed.LONGEST and not wanted and not options.separator
    if could_be_printed and (rows := printed.find_matrix(text.start)):
        return Format.PRINTED, sheets.table_of(sheets.sheet_of(rows, sheets.Markup()), options, wanted)
    if re.match(_JSON, text.start):
        from core.files.formats import json_rows

        return Format.JSON, json_rows.read(text, options, progress)
    from core.files.formats import delimited

    return Format.SEPARATED, delimited.read(text, options, wanted)


def _read(content: Content, options: ReadOptions, wanted: Sequence[str], progress: Progress) -> tuple[Format, Table]:
    if not (start := content.start(64)):
        raise InputError(EMPTY)
    if re.match(_WORKBOOK, start):
        from core.files.formats import workbook

        return Format.WORKBOOK, workbook.read(content, options, wanted, progress)
    if start.startswith(b"PAR1\x15"):
        from core.files.formats import parquet

        return Format.PARQUET, parquet.read(content, options)
    if reader := next((reader for signature, reader in _DATA_SETS.items() if re.match(signature, start)), None):
        from core.files.formats import statistical

        return Format.DATA_SET, statistical.read(content, reader, options, progress)
    return _from_text(content, options, wanted, progress)


def open_table(
    data: Path | bytes, options: ReadOptions, wanted: Sequence[str] = (), progress: Progress = ignore_progress
) -> Table:
    """`data` is a file, or pasted text. `wanted` names columns that help to find the sheet and the header."""
    with reading(data):
        kind, table = _read(content_of(data, progress), options, wanted, progress)
    return replace(table, format=kind)
