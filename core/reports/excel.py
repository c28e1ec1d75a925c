"""A report as a workbook: a sheet for each topic, with real numbers."""

import io
import math
import textwrap
from functools import cache
from typing import Any, BinaryIO

import xlsxwriter
from PIL import Image

from core.charts.style import PRINT
from core.quoting import printable, shortened
from core.report_details import Reader
from core.reports.report import Printed, Report
from core.sections.blocks import Cell, Figure, Heading, Notice, Paragraph, Table
from core.wording.text import plain

_COLUMNS = 7
_LETTERS_ACROSS = 135
_FIRST_WIDTH, _WIDTH = 38, 17  # In letters.
_LINE = 16  # In points. Every row has a stated height, since pictures stretch with rows that find their own.
_PAPERS = {"A4": 9, "Letter": 1}
_SUFFIXES = {1: ("",), 2: (": from", ": to"), 3: ("", ": lower limit", ": upper limit")}


def _number_format(value: float, unit: str) -> str:
    """With more decimals where fewer would show a near miss as 0 or 100%."""
    distance = min(abs(value), abs(1 - value)) or 1
    extra = "0" * min(max(math.ceil(-math.log10(distance * 2)) - 3, 0), 9)
    formats = {"percent": f"0.0{extra}%", "count": "#,##0", "amount": "#,##0.00", "exact": "General"}
    return formats.get(unit, f"#,##0.000{extra}")


def _lines(text: str, letters_across: int) -> int:
    return sum(len(textwrap.wrap(line, letters_across)) or 1 for line in text.splitlines())


class _Sheet:
    """Text goes in by `write_string` alone, since `write` would turn "=1+1" into a formula."""

    def __init__(self, sheet: Any, look: Any, report: Report) -> None:
        self.sheet, self.look, self.report, self.row = sheet, look, report, 0
        sheet.hide_gridlines(2)
        sheet.set_column(0, 0, _FIRST_WIDTH)
        sheet.set_column(1, 40, _WIDTH)
        sheet.set_default_row(_LINE)
        sheet.set_paper(_PAPERS[report.paper])
        if not report.is_one_page:
            sheet.set_landscape()
        sheet.fit_to_pages(1, 1 if report.is_one_page else 0)
        # In a footer & starts a code, and the space keeps a title's first digits from joining the one before.
        sheet.set_footer(f"&L {shortened(report.title, 84).replace('&', '&&')}&RPage &P of &N")

    def prose(self, text: str, **look: Any) -> None:
        wrapped = self.look(text_wrap=True, valign="top", **look)
        self.sheet.merge_range(self.row, 0, self.row, _COLUMNS - 1, "", wrapped)
        self.sheet.write_string(self.row, 0, text[:32_767], wrapped)
        scale = look.get("font_size", 11) / 11
        lines = _lines(text, int(_LETTERS_ACROSS / scale))
        self.sheet.set_row(self.row, min(15 * scale * lines + 4, 409))
        self.row += 1

    def text(self, first: int, last: int, text: str, **look: Any) -> int:
        """Gives the number of lines that it takes across those columns."""
        wrapped = self.look(text_wrap=True, indent=int(first > 0 and look["align"] == "left"), **look)
        if last > first:
            self.sheet.merge_range(self.row, first, self.row, last, "", wrapped)
        self.sheet.write_string(self.row, first, text, wrapped)
        return _lines(text, (_WIDTH if first else _FIRST_WIDTH) + (last - first) * _WIDTH)

    def figures(self, column: int, cell: Cell) -> None:
        for at, value in enumerate(cell.values):
            look = self.look(num_format=_number_format(value, cell.unit), bold=cell.bold, align="right", valign="top")
            if math.isfinite(value):
                self.sheet.write_number(self.row, column + at, value, look)
            else:
                self.sheet.write_string(self.row, column + at, "∞" if value > 0 else "−∞", look)

    def end_row(self, lines: int) -> None:
        if lines > 1:
            self.sheet.set_row(self.row, min(_LINE * lines, 409))
        self.row += 1

    def table(self, table: Table) -> None:
        """A cell of figures takes a column for each. A last column of long texts takes the rest of the page."""
        spans, lines, column = [], [1], 0
        for at, header in enumerate(table.headers):
            width = max((len(row[at].values) for row in table.rows if len(row) > at), default=0) or 1
            is_numeric, first = table.is_numeric(at), column
            is_long = any(len(row[at].text) > _WIDTH for row in table.rows if len(row) > at)
            takes_rest = at == len(table.headers) - 1 and is_long and not is_numeric
            for suffix in _SUFFIXES[width]:
                last = max(column, _COLUMNS - 1) if takes_rest else column
                look = {"bold": True, "bg_color": PRINT.window, "bottom": 1, "align": "right" if is_numeric else "left"}
                lines.append(self.text(column, last, header + suffix, **look))
                column = last + 1
            spans.append((first, last if takes_rest else first))
        self.end_row(max(lines))
        for row in table.rows:
            lines = [2 if table.blanks else 1]
            for (first, last), cell in zip(spans if len(row) > 1 else [(0, column - 1)], row, strict=False):
                self.figures(first, cell)
                if not cell.values:
                    align = "right" if cell.unit else "left"
                    lines.append(self.text(first, last, cell.text, bold=cell.bold, align=align, valign="top"))
            for first, _ in spans[len(spans) - table.blanks :]:
                self.sheet.write_blank(self.row, first, None, self.look(border=1, text_wrap=True))
            self.end_row(max(lines))
        self.row += 1

    def add(self, block: Printed) -> None:
        match block:
            case Heading(text):
                self.prose(text, bold=True, font_size=12)
            case Paragraph(text, muted, leads):
                self.prose(plain(text), font_size=14 if leads else 11, font_color=PRINT.muted if muted else PRINT.text)
            case Notice(text):
                self.prose(plain(text), bg_color=PRINT.caution)
            case Table():
                self.table(block)
            case Figure(chart, caption):
                png = self.report.pictures[block]
                self.sheet.insert_image(
                    self.row, 0, "chart.png", {"image_data": io.BytesIO(png), "description": printable(chart.heading)}
                )
                image = Image.open(io.BytesIO(png))
                self.row += int(image.height / image.info["dpi"][1] * 72 / _LINE) + 2
                if caption:
                    self.prose(caption)


def write(report: Report, file: BinaryIO) -> None:
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        look = cache(lambda **properties: book.add_format(properties))
        is_one_sheet = report.reader in (Reader.DECISION, Reader.LABORATORY, Reader.AUDIT)  # These are printed whole.
        for at, section in enumerate(report.each_section()):
            if at == 0 or not is_one_sheet:
                sheet = _Sheet(book.add_worksheet("Report" if is_one_sheet else section.title[:31]), look, report)
            if at == 0:
                sheet.prose(report.title, bold=True, font_size=18)
                for text in filter(None, (report.byline, report.notes)):
                    sheet.prose(text)
            if section.is_titled:
                sheet.prose(section.title, bold=True, font_size=14, font_color=PRINT.accent)
            for block in section.blocks:
                sheet.add(block)
