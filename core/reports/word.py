"""A report as a Word document, with real headings and tables."""

import io
from collections.abc import Iterable
from datetime import UTC, datetime
from html import escape
from typing import Any, BinaryIO

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_TAB_ALIGNMENT
from docx.oxml import OxmlElement, parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Mm, Pt, RGBColor

from core.charts.style import PRINT
from core.quoting import printable, shortened
from core.reports.report import ONE_PAGE_PICTURE, Printed, Report, fitted, one_page_scale
from core.sections.blocks import Cell, Figure, Heading, Notice, Paragraph, Table, kept_together
from core.wording.text import Span

_PAPER_MM = {"A4": (210, 297), "Letter": (215.9, 279.4)}
_MARGIN_MM = 18


def _colour(name: str) -> RGBColor:
    return RGBColor.from_string(PRINT.colour(name)[1:])


def _element(tag: str, **attributes: str) -> Any:
    """For the few things that python-docx has no method for."""
    return OxmlElement(f"w:{tag}", {qn(f"w:{name}"): value for name, value in attributes.items()})


def _shading(colour: str) -> Any:
    return _element("shd", val="clear", color="auto", fill=PRINT.colour(colour)[1:])


def _footer(document: Any, report: Report) -> None:
    footer, width = document.sections[0].footer.paragraphs[0], _PAPER_MM[report.paper][0] - 2 * _MARGIN_MM
    footer.style = "Remark"
    footer.paragraph_format.tab_stops.add_tab_stop(Mm(width), WD_TAB_ALIGNMENT.RIGHT)
    for text, field in ((f"{shortened(report.title, 84)}\tPage ", "PAGE"), (" of ", "NUMPAGES")):
        footer.add_run(text)
        footer._p.append(number := _element("fldSimple", instr=field))
        number.append(footer.add_run("1")._r)  # Until a program that lays out pages has counted them.


def _prepare(document: Any, report: Report, scale: float) -> None:
    page, styles, about = document.sections[0], document.styles, document.core_properties
    page.page_width, page.page_height = map(Mm, _PAPER_MM[report.paper])
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(_MARGIN_MM)
    page.footer_distance = Mm(9)
    about.title, about.author, about.comments = report.title[:255], "", ""
    about.created = about.modified = datetime.now(UTC)
    for name in ("Answer", "Remark", "Caution", "Cell"):
        styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH).base_style = styles["Normal"]
    styles["Caution"].element.get_or_add_pPr().append(_shading("caution"))
    looks = {  # Size, colour, and space before and after.
        "Normal": (9.5, "text", 0, 4),
        "Title": (20, "text", 0, 4),
        "Heading 1": (14, "accent", 12, 3),
        "Heading 2": (11, "text", 6, 3),
        "Answer": (12.5, "text", 0, 6),
        "Remark": (8.5, "muted", 0, 4),
        "Caution": (9.5, "text", 3, 5),
        "Cell": (8, "text", 2, 2),
    }
    for name, (size, colour, before, after) in looks.items():
        font, spacing = styles[name].font, styles[name].paragraph_format
        styles[name].element.get_or_add_rPr().get_or_add_rFonts().attrib.clear()  # A theme font would win over ours.
        font.name, font.size, font.color.rgb = "Arial", Pt(size * scale), _colour(colour)
        spacing.space_before, spacing.space_after, spacing.line_spacing = Pt(before * scale), Pt(after * scale), 1.15
    _footer(document, report)


def _cell(cell: Cell, box: str, paragraph: str, size: str) -> str:
    """As markup with these properties, since python-docx takes a millisecond to make a cell."""
    colour = f'<w:color w:val="{PRINT.colour(cell.outcome)[1:]}"/>' if cell.outcome else ""
    lines = (f'<w:t xml:space="preserve">{escape(line)}</w:t>' for line in kept_together(cell).text.split("\n"))
    run = f"<w:r><w:rPr>{'<w:b/>' if cell.bold else ''}{colour}{size}</w:rPr>{'<w:br/>'.join(lines)}</w:r>"
    return f'<w:tc><w:tcPr>{box}</w:tcPr><w:p><w:pPr><w:pStyle w:val="Cell"/>{paragraph}</w:pPr>{run}</w:p></w:tc>'


def _row(table: Table, at: int, widths: list[int], numeric: list[bool], size: str) -> str:
    """The header is row 0."""
    line = table.rows[at - 1] if at else tuple(Cell(header, bold=True) for header in table.headers)
    keep = "<w:keepNext/>" if at < len(table.rows) and (len(table.rows) <= 12 or not at or len(line) == 1) else ""
    row, box = "<w:cantSplit/>", ""
    if not at:
        row, box = row + "<w:tblHeader/>", f'<w:shd w:val="clear" w:color="auto" w:fill="{PRINT.window[1:]}"/>'
    elif table.blanks:
        row, box = row + f'<w:trHeight w:val="{Mm(10).twips}"/>', '<w:vAlign w:val="center"/>'
    if len(line) < len(widths):
        cells = [_cell(line[0], f'<w:gridSpan w:val="{len(widths)}"/>', keep, size)]
    else:
        cells = [
            _cell(
                cell,
                f'<w:tcW w:type="dxa" w:w="{width}"/>{box}',
                keep + ('<w:jc w:val="right"/>' if right else ""),
                size,
            )
            for cell, width, right in zip(line, widths, numeric, strict=True)
        ]
    return f"<w:tr {nsdecls('w')}><w:trPr>{row}</w:trPr>{''.join(cells)}</w:tr>"


def _table(document: Any, table: Table, width: float) -> None:
    grid, borders = document.add_table(0, len(table.headers)), _element("tblBorders")
    sides, colour = ("bottom", "insideH", "insideV"), PRINT.muted if table.blanks else PRINT.border
    borders.extend(_element(side, val="single", sz="4", color=colour[1:]) for side in sides[: 3 if table.blanks else 2])
    grid._tbl.tblPr.find(qn("w:tblW")).addnext(borders)
    grid.autofit = False
    shares, scale = fitted(table, int(width / 1.65))
    widths = [Mm(share * width) for share in shares]
    for column, its_width in zip(grid.columns, widths, strict=True):
        column.width = its_width
    twips, numeric = [each.twips for each in widths], [table.is_numeric(at) for at in range(len(widths))]
    size = f'<w:sz w:val="{int(16 * scale)}"/>' if scale < 1 else ""  # In half points.
    grid._tbl.extend(parse_xml(_row(table, at, twips, numeric, size)) for at in range(len(table.rows) + 1))
    _paragraph(document, "Cell").paragraph_format.line_spacing = Pt(7)


def _paragraph(document: Any, style: str, parts: Iterable[Span] = ()) -> Any:
    paragraph = document.add_paragraph()
    paragraph._p.style = style  # By its id: python-docx searches all styles for each name.
    for part in parts:
        run = paragraph.add_run(part.text)
        run.bold = part.bold or None
        if part.outcome:
            run.font.color.rgb = _colour(part.outcome)
    return paragraph


def _add(document: Any, block: Printed, report: Report, picture_shares: tuple[float, float], introduces: bool) -> None:
    width, height = (side - 2 * _MARGIN_MM for side in _PAPER_MM[report.paper])
    match block:
        case Heading(text):
            _paragraph(document, "Heading2", [Span(text)])
        case Paragraph(text, muted, leads):
            paragraph = _paragraph(document, "Remark" if muted else "Answer" if leads else "Normal", text)
            paragraph.paragraph_format.keep_with_next = (introduces and not muted) or None
        case Notice(text):
            _paragraph(document, "Caution", text)
        case Table():
            _table(document, block, width)
        case Figure(chart, caption):
            paragraph = document.add_paragraph()
            paragraph.alignment = WD_ALIGN_PARAGRAPH.CENTER
            picture = paragraph.add_run().add_picture(
                io.BytesIO(report.pictures[block]), width=Mm(width * picture_shares[0])
            )
            shrink = min(1, Mm(height * picture_shares[1]) / picture.height)
            picture.width, picture.height = int(picture.width * shrink), int(picture.height * shrink)
            picture._inline.docPr.set("descr", printable(f"{chart.heading}: {chart.summary}"))
            if caption:
                paragraph.paragraph_format.keep_with_next = True
                document.add_paragraph(caption)


def write(report: Report, file: BinaryIO) -> None:
    document, scale = docx.Document(), one_page_scale(report)
    _prepare(document, report, scale)
    document.add_heading(report.title, 0)
    document.add_paragraph(report.byline, "Remark")
    if report.notes:
        document.add_paragraph(report.notes)
    for section in report.each_section():
        if section.is_titled:
            _paragraph(document, "Heading1", [Span(section.title)])
        # Of the page's width and of its height.
        shares = (
            (0.86 * scale, ONE_PAGE_PICTURE * scale)
            if report.is_one_page
            else (0.7 if section.stands_alone else 0.86, 0.85)
        )
        for block, following in zip(section.blocks, [*section.blocks[1:], None], strict=True):
            _add(document, block, report, shares, introduces=isinstance(following, Table))
    document.save(file)
