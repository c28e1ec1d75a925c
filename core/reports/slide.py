"""A decision-maker's report as one PowerPoint slide, whose text can be edited."""

import io
from datetime import UTC, datetime
from typing import Any, BinaryIO

import pptx
from pptx.dml.color import RGBColor
from pptx.enum.text import MSO_ANCHOR, MSO_AUTO_SIZE, PP_ALIGN
from pptx.util import Pt

from core.charts.style import PRINT
from core.quoting import printable
from core.reports.report import Report
from core.reports.slide_layout import HEIGHT, PADDING, WIDTH, Box, layout

_TITLE_ONLY = 5  # Among the layouts of python-pptx's template.


def _colour(name: str) -> Any:
    return RGBColor.from_string(PRINT.colour(name)[1:])  # type: ignore[no-untyped-call]


def _fill(shape: Any, box: Box) -> None:
    shape.name, frame = box.name, shape.text_frame
    shape.left, shape.top, shape.width, shape.height = map(Pt, box.place)
    frame.word_wrap, frame.auto_size, frame.vertical_anchor = True, MSO_AUTO_SIZE.NONE, MSO_ANCHOR.TOP
    frame.margin_left = frame.margin_right = frame.margin_top = frame.margin_bottom = Pt(PADDING)
    if box.fill:
        shape.fill.solid()
        shape.fill.fore_color.rgb = _colour(box.fill)
    for at, line in enumerate(box.lines):
        paragraph = frame.add_paragraph() if at else frame.paragraphs[0]
        paragraph.alignment, paragraph.space_before = PP_ALIGN.LEFT, Pt(line.space)
        for span in line.text:
            run = paragraph.add_run()
            run.text, run.font.name, run.font.size = span.text.replace("\n", " "), "Arial", Pt(line.size)
            run.font.bold, run.font.color.rgb = span.bold, _colour(span.outcome or line.colour)


def _deck(report: Report) -> Any:
    """Widescreen, where the template is not."""
    deck: Any = pptx.Presentation()
    stretch = Pt(WIDTH) / deck.slide_width
    for shape in (shape for each in (*deck.slide_layouts, deck.slide_master) for shape in each.shapes):
        place = shape.left * stretch, shape.top, shape.width * stretch, shape.height
        shape.left, shape.top, shape.width, shape.height = map(int, place)
    deck.slide_width, deck.slide_height, about = Pt(WIDTH), Pt(HEIGHT), deck.core_properties
    about.title, about.author, about.comments, about.last_modified_by = report.title[:255], "", "", ""
    about.created = about.modified = datetime.now(UTC)
    return deck


def write(report: Report, file: BinaryIO) -> None:
    deck, arranged = _deck(report), layout(report)
    slide = deck.slides.add_slide(deck.slide_layouts[_TITLE_ONLY])
    shapes, slide.notes_slide.notes_text_frame.text = slide.shapes, arranged.notes
    for at, box in enumerate(arranged.boxes):
        _fill(shapes.add_textbox(0, 0, 0, 0) if at else shapes.title, box)
    if arranged.picture:
        (png, place), chart = arranged.picture, report.figures[0].chart
        picture = shapes.add_picture(io.BytesIO(png), *map(Pt, place))
        picture._element.nvPicPr.cNvPr.set("descr", printable(f"{chart.heading}: {chart.summary}"))
    deck.save(file)
