"""The bytes of a file or of pasted text, unpacked where they are a gzip or a zip of one table."""

import gzip
import io
import os
import re
import stat
import sys
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import IO, cast

from msgspec import Struct

from core.errors import InputError, Progress
from core.files.disk import plain_errors
from core.quoting import listed, quoted
from core.source import DATA_SUFFIXES

MOST_UNPACKED = 2 * 1024**3
MOST_AT_ONCE = 250 * 1024**2  # For the formats whose readers need the whole text in memory.
BLOCK = 1 << 21
STANDARD_INPUT = Path("-")
_TOO_LARGE = "The file unpacks to more than 2 GB. Unpack it, and save the table that you need as CSV."
_WORKBOOK_PARTS = {"[Content_Types].xml", "content.xml", "xl/workbook.xml"}
_NOT_DATA = re.compile(r"__MACOSX/|(.*/)?(\.|readme|licen[cs]e)", re.IGNORECASE)


class Content(Struct, frozen=True):
    data: Path | bytes
    size: int  # Once unpacked.
    is_gzip: bool = False
    member: str | None = None  # Of a zip.

    @property
    def is_packed(self) -> bool:
        return self.is_gzip or self.member is not None

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        with io.BytesIO(self.data) if isinstance(self.data, bytes) else self.data.open("rb") as file:
            if self.is_gzip:
                with gzip.open(file) as unpacked:
                    yield cast(IO[bytes], unpacked)
            elif self.member:
                with zipfile.ZipFile(file).open(self.member) as member:
                    yield member
            else:
                yield file

    @contextmanager
    def open_to_seek(self) -> Iterator[IO[bytes]]:
        """A packed stream can only go back by unpacking itself again, so it is held in memory."""
        with self.open() as file:
            yield io.BytesIO(file.read()) if self.is_packed else file

    def start(self, size: int = BLOCK) -> bytes:
        with self.open() as file:
            return file.read(size)


def _unpacked_size(packed: Content, progress: Progress) -> int:
    """A gzip's own record of its size wraps round at 4 GB, and covers only its last part."""
    size = 0
    with packed.open() as file:
        while size <= MOST_UNPACKED and (block := file.read(BLOCK)):
            size += len(block)
            progress(None)
    return size


def _zipped(whole: Content) -> Content:
    """The one table in a zip. A workbook is a zip too, and stays whole."""
    with whole.open() as file:
        parts = [part for part in zipfile.ZipFile(file).infolist() if not part.is_dir()]
    if any(part.flag_bits & 1 for part in parts):
        raise InputError("The zip file is protected by a password. Unpack it, and open the table inside.")
    if _WORKBOOK_PARTS & {part.filename for part in parts}:
        return whole
    parts = [part for part in parts if not _NOT_DATA.match(part.filename)]
    tables = [part for part in parts if PurePosixPath(part.filename.lower()).suffix[1:] in DATA_SUFFIXES] or parts
    if len(tables) != 1:
        held = listed([part.filename for part in tables]) or "no table"
        raise InputError(f"The zip file holds {held}. Unpack it, and open the one table that you need.")
    if tables[0].compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError("The zip file is packed in a way that Fourfold does not read. Unpack it first.")
    return Content(whole.data, tables[0].file_size, member=tables[0].filename)


def check_unpacked(size: int) -> None:
    if size > MOST_UNPACKED:
        raise InputError(_TOO_LARGE)


def content_of(data: Path | bytes, progress: Progress) -> Content:
    if isinstance(data, Path) and _is_stream(data):
        raise InputError(f"{quoted(data.name)} is a pipe or a device, not a file. Save its rows in a file.")
    content = Content(data, len(data) if isinstance(data, bytes) else data.stat().st_size)
    if (signature := content.start(4)).startswith(b"\x1f\x8b"):
        content = Content(data, _unpacked_size(Content(data, 0, is_gzip=True), progress), is_gzip=True)
    elif signature in (b"PK\x03\x04", b"PK\x05\x06"):
        content = _zipped(content)
    if content.is_packed:
        check_unpacked(content.size)
    return content


def _is_stream(path: Path) -> bool:
    mode = path.stat().st_mode
    return not (stat.S_ISREG(mode) or stat.S_ISDIR(mode))


def _open_without_waiting(path: str, flags: int) -> int:
    """An ordinary open would wait for ever on a named pipe that nobody writes to."""
    if sys.platform == "win32":
        return os.open(path, flags)
    descriptor = os.open(path, flags | os.O_NONBLOCK)
    os.set_blocking(descriptor, True)
    return descriptor


def rereadable(path: Path) -> Path | bytes:
    """A table is read more than once, so what comes down a pipe is kept in memory."""
    with plain_errors(path, "read"):
        if path != STANDARD_INPUT and not _is_stream(path):
            return path
        kept = io.BytesIO()
        with sys.stdin.buffer if path == STANDARD_INPUT else open(path, "rb", opener=_open_without_waiting) as pipe:
            while block := pipe.read(BLOCK):
                kept.write(block)
                if kept.tell() > MOST_UNPACKED:
                    raise InputError("More than 2 GB came down the pipe. Save the rows in a file, and open that.")
    if not kept.tell():
        raise InputError(f"Nothing came down the pipe {quoted(path.name)}. Send it the rows, or name a file.")
    return kept.getvalue()
