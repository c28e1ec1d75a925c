"""A report as its writers see it, and writing one to a file."""

import math
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from core.charts.loading import skip_docstrings
from core.errors import InputError, Progress, ignore_progress
from core.files.disk import atomic_write
from core.quoting import printable, quoted
from core.report_details import Reader
from core.sections.blocks import Block, Figure, Heading, KeyFigures, Notice, Paragraph, Table, share_width
from core.stats.threads import cached
from core.wording.text import Text, plain


class Format(NamedTuple):
    """`writer` is a module with `write(report, file)`, imported only when used. That may return a caution."""

    name: str
    writer: str
    only_for: Reader | None = None


FORMATS = {
    ".pdf": Format("PDF", "pdf"),
    ".docx": Format("Word", "word"),
    ".xlsx": Format("Excel", "excel"),
    ".html": Format("Web page", "html"),
    ".pptx": Format("PowerPoint slide", "slide", Reader.DECISION),
    ".zip": Format("Figures for a journal", "figures", Reader.PAPER),
}
Printed = Heading | Paragraph | Notice | Table | Figure
ONE_PAGE_PICTURE = 0.36  # The most that it takes of the page's height.
ONE_PAGE_ENLARGED = 1.15  # Its type, where there is room.
_LETTERS_TO_WRITE_IN, _SMALLEST_TYPE = 34, 0.7


class Section(Struct, frozen=True):
    title: str
    blocks: list[Printed]
    stands_alone: bool = False  # Has the first page to itself, for a busy reader.
    is_titled: bool = True


class Report(Struct, frozen=True, dict=True):
    title: str
    byline: str = ""
    notes: str = ""
    sections: tuple[Section, ...] = ()
    paper: str = "A4"
    reader: Reader = Reader.EVERYTHING
    progress: Progress = ignore_progress

    @property
    def is_one_page(self) -> bool:
        return self.reader is Reader.DECISION

    @property
    def figures(self) -> list[Figure]:
        return [block for section in self.sections for block in section.blocks if isinstance(block, Figure)]

    def each_section(self) -> Iterator[Section]:
        for done, section in enumerate(self.sections):
            self.progress(done / len(self.sections))
            yield section

    @cached
    def pictures(self) -> dict[Figure, bytes]:
        """As PNG files."""
        from core.reports.pictures import pngs

        return pngs(self)


def _printed_text(text: Text) -> Text:
    return tuple(replace(span, text=printable(span.text)) for span in text if not span.link)


def printed(blocks: list[Block]) -> Iterator[Printed]:
    """Without what only a window can use, and without characters that documents cannot hold."""
    for block in blocks:
        match block.as_table() if isinstance(block, KeyFigures) else block:
            case Heading(text):
                yield Heading(printable(text))
            case Paragraph(text) | Notice(text) as prose if plain(text):
                yield replace(prose, text=_printed_text(text))
            case Table(headers, rows, blanks=blanks):
                cells = tuple(
                    tuple(cell if cell.text.isprintable() else replace(cell, text=printable(cell.text)) for cell in row)
                    for row in rows
                )
                yield Table(tuple(map(printable, headers)), cells, blanks=blanks)
            case Figure(chart, caption):
                yield Figure(chart, printable(caption))


def format_of(path: Path) -> Format:
    if path.suffix.lower() not in FORMATS:
        raise InputError(f"{quoted(path.name)} does not end in {', '.join(FORMATS)}, so its format is unknown.")
    return FORMATS[path.suffix.lower()]


def write_report(report: Report, path: Path) -> str:
    """Gives a caution about what was written, if there is one."""
    if report.figures:
        skip_docstrings()
    writer = import_module(f"core.reports.{format_of(path).writer}")
    with atomic_write(path) as file:
        caution: str | None = writer.write(report, file)
    return caution or ""


class Fit(NamedTuple):
    shares: list[float]  # Of the page's width, for each column.
    scale: float  # Of the type.


def _letters(text: str) -> float:
    """Capitals and digits are wider than the usual letter."""
    return len(text) + 0.3 * sum(map(str.isupper, text)) + 0.1 * sum(map(str.isdigit, text))


def fitted(table: Table, letters_across: int) -> Fit:
    """Figures stay on one line where they can, long text wraps, and the type shrinks before a word would break."""
    full, written = [row for row in table.rows if len(row) == len(table.headers)], len(table.headers) - table.blanks
    least, most = [], []
    for at, header in enumerate(table.headers[:written]):
        texts = {row[at].text for row in full}
        pieces = {piece for text in texts for piece in text.split(" (" if table.is_numeric(at) else None)}
        most.append(min(max(map(_letters, (header, *texts))), 70) + 3)
        least.append(min(max(map(_letters, [*header.split(), *pieces]), default=0) + 3, 24))
    room = [_LETTERS_TO_WRITE_IN] * table.blanks
    least += [each * 2 / 3 for each in room]
    widths = share_width(least, most + room, letters_across)
    return Fit([width / sum(widths) for width in widths], min(max(letters_across / sum(least), _SMALLEST_TYPE), 1))


def one_page_scale(report: Report) -> float:
    """How to size a one-page report where another program lays it out. It goes by the PDF, with room to spare."""
    if not report.is_one_page:
        return 1
    from core.reports import pdf

    room = 1 / pdf.pages_filled(report)
    return min(room**0.8, math.sqrt(room), ONE_PAGE_ENLARGED)  # Larger type takes more lines as well as taller ones.
