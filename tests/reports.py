"""Reading a report back, whatever its format."""

import html
import re

import docx
import openpyxl
import pptx
import pypdf

DOCUMENTS = (".pdf", ".docx", ".xlsx", ".html")


def pages(path):
    return [" ".join(page.extract_text().split()) for page in pypdf.PdfReader(path).pages]


def _shown(box):
    if "%" in box.number_format:
        return f"{box.value:.1%}"
    return f"{box.value:.3f}" if ".000" in box.number_format else str(box.value)


def read_back(path):
    match path.suffix:
        case ".pdf":
            parts = pages(path)
        case ".docx":
            document = docx.Document(path)
            boxes = [box for table in document.tables for row in table.rows for box in row.cells]
            parts = [part.text for part in (*document.paragraphs, *boxes)]
        case ".xlsx":
            sheets = openpyxl.load_workbook(path)
            boxes = [box for sheet in sheets for row in sheet.rows for box in row if box.value is not None]
            assert not [box for box in boxes if box.data_type == "f"]
            parts = map(_shown, boxes)
        case ".pptx":
            [slide] = pptx.Presentation(path).slides
            parts = [shape.text for shape in slide.shapes if shape.has_text_frame]
            parts.append(slide.notes_slide.notes_text_frame.text)
        case _:
            body = path.read_text("utf-8").partition("<body>")[2]
            parts = [html.unescape(re.sub(r"<[^>]+>", "", re.sub(r"</t[dh]>", " ", body)))]
    return " ".join(" ".join(parts).split())
