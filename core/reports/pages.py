"""A report's pages as pictures, to preview and to print. They are those of its PDF."""

import io
import threading
from typing import NamedTuple

import pypdfium2
from msgspec import Struct

from core.reports import pdf, slide_layout
from core.reports.report import Report

_PDFIUM = threading.Lock()  # It must never run on two threads at once.


class Pixels(NamedTuple):
    rgb: bytes
    width: int
    height: int
    bytes_per_line: int


class Pages(Struct, frozen=True, eq=False):
    content: bytes
    count: int
    size: tuple[float, float]  # In points.
    first_text: str

    @classmethod
    def of(cls, report: Report, as_slide: bool = False) -> Pages:
        (slide_layout.write_preview if as_slide else pdf.write)(report, file := io.BytesIO())
        with _PDFIUM, pypdfium2.PdfDocument(content := file.getvalue()) as document:
            return cls(content, len(document), document.get_page_size(0), document[0].get_textpage().get_text_range())

    def pixels(self, page: int, width: int) -> Pixels:
        with _PDFIUM, pypdfium2.PdfDocument(self.content) as document:
            bitmap = document[page].render(width / self.size[0], rev_byteorder=True)
            found = Pixels(bytes(bitmap.buffer), bitmap.width, bitmap.height, bitmap.stride)
            bitmap.close()
        return found
