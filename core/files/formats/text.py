"""A file's bytes as text. Bytes that are not text in its encoding are marked, and stop only a column that is used."""

import codecs
import io
from collections.abc import Iterator
from contextlib import contextmanager

from msgspec import Struct

from core.errors import InputError, Remedy
from core.files.cells import MARK_UNREAD
from core.files.formats.content import BLOCK, MOST_AT_ONCE, Content
from core.quoting import quoted

NOT_A_TABLE = "The file is not a table of a kind that Fourfold reads. Save the data as CSV or .xlsx."
# Tables are mostly digits, so even chardet's right guesses score low. Below this they are no better than chance.
_LEAST_CONFIDENCE = 0.01


class Text(Struct, frozen=True):
    content: Content
    encoding: str
    start: str  # The first whole lines.
    is_short: bool  # Whether they are all of it.

    @contextmanager
    def open(self) -> Iterator[io.TextIOWrapper]:
        with self.content.open() as file:
            yield io.TextIOWrapper(file, self.encoding, MARK_UNREAD, newline="")

    def whole(self) -> str:
        if self.content.size > MOST_AT_ONCE:
            raise InputError("A file of this kind can be at most 250 MB. Save it as CSV or Parquet.")
        with self.open() as file:
            return file.read().removeprefix("\ufeff")


def codec(name: str) -> str:
    try:
        "text".encode(name).decode(name, MARK_UNREAD)  # Python also has codecs that are not for text, such as hex.
    except LookupError, ValueError:
        raise InputError(f"There is no encoding called {quoted(name)}. Try utf-8 or cp1252.", Remedy.ENCODING) from None
    return codecs.lookup(name).name


def text_of(content: Content, encoding: str | None) -> Text:
    start = content.start()
    if encoding is None:
        import chardet  # Slow to load, and a workbook needs none.

        guess = chardet.detect(start, max_bytes=BLOCK, encoding_era=chardet.EncodingEra.MODERN_WEB)
        if guess["encoding"] is None:
            raise InputError(NOT_A_TABLE)
        encoding = guess["encoding"] if guess["confidence"] >= _LEAST_CONFIDENCE else "ascii"
    # Plain ASCII at the top says nothing about the rest, and is valid UTF-8.
    encoding = {"ascii": "utf-8", "utf-8-sig": "utf-8"}.get(name := codec(encoding), name)
    is_short = content.size <= len(start)
    try:
        text = codecs.getincrementaldecoder(encoding)(MARK_UNREAD).decode(start, is_short).removeprefix("\ufeff")
    except UnicodeError:  # UTF-16 with no mark of its byte order.
        raise InputError(f"The file is not text in the {encoding} encoding. Choose another.", Remedy.ENCODING) from None
    end = None if is_short else max(text.rfind("\n"), text.rfind("\r")) + 1 or None
    return Text(content, encoding, text[:end], is_short)
