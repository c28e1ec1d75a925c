"""Where everything goes on the slide, and how large. The slide and its preview are both drawn from this."""

import io
from collections.abc import Iterator, Sequence
from typing import Any, BinaryIO, NamedTuple

from msgspec import Struct
from PIL import Image
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from core.charts.style import PRINT
from core.reports import pdf
from core.reports.report import Report
from core.sections.blocks import Heading, Notice, Paragraph
from core.wording.text import Span, Text, bold, plain

WIDTH, HEIGHT = 960, 540  # In points, as all lengths here are.
PADDING, SPACING = 7, 1.2
_MARGIN, _GAP, _TEXT_WIDTH = 33, 6, 500


class Line(NamedTuple):
    """A paragraph. `size` is in the best case."""

    text: Text
    size: float
    colour: str = "text"
    space: float = 4  # Before it.


class Place(NamedTuple):
    left: float
    top: float
    width: float
    height: float


class Box(Struct, frozen=True):
    name: str
    place: Place
    lines: tuple[Line, ...]
    fill: str = ""


class Layout(Struct, frozen=True):
    boxes: list[Box]  # The title first.
    picture: tuple[bytes, Place] | None
    notes: str  # The page's small print, for the speaker.


def _set(line: Line, width: float) -> tuple[Any, float]:
    """With its height. The PDF's typeface is wider than the slide's, so what fits here fits there."""
    look = {"fontSize": line.size, "leading": line.size * SPACING, "textColor": PRINT.colour(line.colour)}
    paragraph = pdf.prose(line.text, ParagraphStyle("", pdf.BODY, **look))
    return paragraph, paragraph.wrap(width - 2 * PADDING, HEIGHT)[1]


def _fitted(lines: Sequence[Line], width: float, most: float) -> tuple[tuple[Line, ...], float]:
    """As large as will fit, and the height that they then take."""
    for share in range(100, 20, -4):
        sized = tuple(
            line._replace(size=round(line.size * share / 50) / 2, space=line.space * share / 100 if at else 0)
            for at, line in enumerate(lines)
        )
        if (height := sum(_set(line, width)[1] + line.space for line in sized) + 2 * PADDING) <= most:
            break
    return sized, height


def _lines(report: Report) -> Iterator[tuple[str, Line]]:
    """Each with the name of its box."""
    yield "Title", Line((bold(report.title),), 24)
    if report.notes:
        yield "Details", Line((Span(report.notes),), 15)
    for section in report.sections:
        box = "Answer" if any(isinstance(block, Paragraph) and block.leads for block in section.blocks) else "Details"
        if section.is_titled and box == "Details":
            yield box, Line((bold(section.title),), 18, "accent", 12)
        for block in section.blocks:
            match block:
                case Heading(text):
                    yield box, Line((bold(text),), 15)
                case Paragraph(text, muted=True):
                    is_source = not section.is_titled and block is section.blocks[0]
                    yield "Source" if is_source else "Notes", Line(text, 11, "muted", 0)
                case Paragraph(text, leads=leads):
                    yield box, Line(text, 20 if leads else 17)
                case Notice(text):
                    yield "Caution", Line(text, 14)
    yield "Source", Line((Span(report.byline),), 11, "muted", 0)


def _picture(report: Report, room: Place) -> tuple[bytes, Place]:
    from core.charts.render import Sheet, picture

    png = picture(report.figures[0].chart, Sheet(112, 360))
    across, down = Image.open(io.BytesIO(png)).size
    width, height = (side * min(room.width / across, room.height / down) for side in (across, down))
    return png, Place(room.left + (room.width - width) / 2, room.top + (room.height - height) / 2, width, height)


def layout(report: Report) -> Layout:
    pdf.prepare()
    found: dict[str, list[Line]] = {}
    for name, line in _lines(report):
        found.setdefault(name, []).append(line)
    boxes, top, bottom, width = [], 16.0, HEIGHT - 10.0, WIDTH - 2 * _MARGIN
    bands = (("Title", 56, ""), ("Answer", 120, "window"), ("Source", 52, ""), ("Caution", 66, "caution"))
    for name, most, fill in (band for band in bands if band[0] in found):
        lines, height = _fitted(found[name], width, most)
        is_above = name in ("Title", "Answer")
        boxes.append(Box(name, Place(_MARGIN, top if is_above else bottom - height, width, height), lines, fill))
        top, bottom = (top + height + _GAP, bottom) if is_above else (top, bottom - height - _GAP / 2)
    text_width = (_TEXT_WIDTH if report.figures else width) if "Details" in found else 0
    if text_width:
        lines, _ = _fitted(found["Details"], text_width, bottom - top)
        boxes.append(Box("Details", Place(_MARGIN, top, text_width, bottom - top), lines))
    room = Place(_MARGIN + text_width + _GAP, top, width - text_width - _GAP, bottom - top)
    picture = _picture(report, room) if report.figures else None
    notes = "\n".join(plain(line.text) for line in found.get("Notes", ()))
    return Layout(sorted(boxes, key=lambda box: box.place.top), picture, notes)


def write_preview(report: Report, file: BinaryIO) -> None:
    """The slide as a PDF."""
    slide, canvas = layout(report), Canvas(file, (WIDTH, HEIGHT))
    for box in slide.boxes:
        left, top, width, height = box.place
        if box.fill:
            canvas.setFillColor(PRINT.colour(box.fill))
            canvas.rect(left, HEIGHT - top - height, width, height, stroke=0, fill=1)
        for line in box.lines:
            paragraph, its_height = _set(line, width)
            top += line.space + its_height
            paragraph.drawOn(canvas, left + PADDING, HEIGHT - top - PADDING)
    if slide.picture:
        png, (left, top, width, height) = slide.picture
        canvas.drawImage(ImageReader(io.BytesIO(png)), left, HEIGHT - top - height, width, height)
    with pdf.ONE_AT_A_TIME:
        canvas.save()
