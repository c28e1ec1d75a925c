"""A report as PDF."""

import threading
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any, BinaryIO

from msgspec.structs import replace
from reportlab import platypus, rl_config
from reportlab.lib import pagesizes
from reportlab.lib.enums import TA_RIGHT
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.units import mm
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.pdfgen.canvas import Canvas

from core.charts.style import PRINT
from core.quoting import printable, shortened
from core.reports import pdf_fonts
from core.reports.pdf_fonts import BOLD, REGULAR, markup
from core.reports.report import ONE_PAGE_ENLARGED, ONE_PAGE_PICTURE, Printed, Report, fitted
from core.sections.blocks import Cell, Figure, Heading, Notice, Paragraph, Table, kept_together
from core.wording.text import Span

ONE_AT_A_TIME = threading.Lock()  # ReportLab's fonts are shared by every document.
_MARGIN, _PADDING, _ROOM_TO_WRITE = 18 * mm, 3, 10 * mm
_MOST_KEPT_TOGETHER = 14  # Rows.
_MOST_SQUEEZED = 1.2  # Pages of a summary that can be shrunk to one and still be read.
BODY = ParagraphStyle("body", fontName=REGULAR, fontSize=9.5, leading=13.5, spaceAfter=4, textColor=PRINT.text)
_LEAD = ParagraphStyle("lead", BODY, fontSize=12.5, leading=17, spaceAfter=6)
_MUTED = ParagraphStyle("muted", BODY, fontSize=8.5, leading=12, textColor=PRINT.muted)
_NOTICE = ParagraphStyle(
    "notice", BODY, backColor=PRINT.caution, borderPadding=5, leftIndent=5, rightIndent=5, spaceBefore=9, spaceAfter=9
)
_TITLE = ParagraphStyle("title", BODY, fontName=BOLD, fontSize=19, leading=23)
_HEADING = ParagraphStyle("heading", BODY, fontName=BOLD, fontSize=10.5, spaceBefore=9)
_SECTION = ParagraphStyle("section", _HEADING, fontSize=14, leading=18, spaceBefore=14, textColor=PRINT.accent)


def prose(parts: Iterable[Span | Cell], style: ParagraphStyle) -> Any:
    def run(part: Span | Cell) -> str:
        text = f"<b>{markup(part.text)}</b>" if part.bold else markup(part.text)
        return f'<font color="{PRINT.colour(part.outcome)}">{text}</font>' if part.outcome else text

    return platypus.Paragraph("".join(map(run, parts)), style)


def _content(cell: Cell, style: ParagraphStyle, room: float) -> Any:
    """A bare string where one line will do, since a paragraph takes ten times as long to set."""
    is_plain = not cell.outcome and "\n" not in cell.text and pdf_fonts.is_plain(cell.text)
    if is_plain and stringWidth(cell.text, BOLD if cell.bold else REGULAR, style.fontSize) <= room:
        return cell.text
    return prose([kept_together(replace(cell, text=cell.text[:1000]))], style)  # A row must fit on a page.


def _table(table: Table, width: float) -> Any:
    shares, scale = fitted(table, int(width / 4.6))
    words = ParagraphStyle("words", BODY, fontSize=8 * scale, leading=10.5 * scale)
    figures, widths = ParagraphStyle("figures", words, alignment=TA_RIGHT), [share * width for share in shares]
    styles = [figures if table.is_numeric(at) else words for at in range(len(widths))]
    indents = [3 * _PADDING * scale if at and style is words else _PADDING for at, style in enumerate(styles)]
    rooms = [each - indent - _PADDING for each, indent in zip(widths, indents, strict=True)]
    lines, rows = [tuple(Cell(header, bold=True) for header in table.headers), *table.rows], []
    commands: list[tuple[Any, ...]] = [
        ("FONT", (0, 0), (-1, -1), REGULAR, words.fontSize, words.leading),
        ("TEXTCOLOR", (0, 0), (-1, -1), PRINT.text),
        ("BACKGROUND", (0, 0), (-1, 0), PRINT.window),
        ("LINEBELOW", (0, 0), (-1, -1), 0.4, PRINT.muted if table.blanks else PRINT.border),
        ("VALIGN", (0, 0), (-1, -1), "MIDDLE"),
        ("RIGHTPADDING", (0, 0), (-1, -1), _PADDING),
        *(("LEFTPADDING", (at, 0), (at, -1), indent) for at, indent in enumerate(indents)),
        *(("ALIGN", (at, 0), (at, -1), "RIGHT") for at, style in enumerate(styles) if style is figures),
        *(("LINEBEFORE", (-at - 1, 1), (-at - 1, -1), 0.4, PRINT.muted) for at in range(table.blanks)),
    ]
    for at, line in enumerate(lines):
        is_subheading = len(line) < len(styles)
        contents = map(_content, line, styles, [width - 2 * _PADDING] if is_subheading else rooms, strict=False)
        rows.append([*contents, *[""] * (len(styles) - len(line))])
        commands += [("FONTNAME", (column, at), (column, at), BOLD) for column, cell in enumerate(line) if cell.bold]
        if is_subheading and at < len(table.rows):
            commands += [("SPAN", (0, at), (-1, at)), ("NOSPLIT", (0, at), (-1, at + 1))]
    return platypus.LongTable(
        rows,
        widths,
        style=commands,
        repeatRows=1,
        spaceBefore=5,
        spaceAfter=8,
        rowSplitRange=(len(rows) + 1 if len(rows) <= _MOST_KEPT_TOGETHER and _is_short(table) else 3, -2),
        minRowHeights=[0, *[_ROOM_TO_WRITE] * len(table.rows)] if table.blanks else None,
    )


def _is_short(table: Table) -> bool:
    return all(len(cell.text) < 100 for row in table.rows for cell in row)


def _figure(figure: Figure, report: Report, width: float, height: float) -> Any:
    from core.reports.pdf_charts import PdfChart  # It loads matplotlib, which a laboratory's report can do without.

    image = PdfChart(figure, width * 0.86, height * (ONE_PAGE_PICTURE if report.is_one_page else 0.85))
    if not figure.caption:
        return image
    flush = [(f"{side}PADDING", (0, 0), (-1, -1), 0) for side in ("LEFT", "RIGHT")]
    commands = [*flush, ("ALIGN", (0, 0), (-1, -1), "CENTER"), ("NOSPLIT", (0, 0), (-1, -1))]
    return platypus.Table([[image], [prose([Span(figure.caption)], BODY)]], [width], style=commands, spaceAfter=6)


def _flowable(block: Printed, report: Report, width: float, height: float) -> Any:
    match block:
        case Heading(text):
            return prose([Span(text)], _HEADING)
        case Paragraph(text, muted, leads):
            return prose(text, _MUTED if muted else _LEAD if leads else BODY)
        case Notice(text):
            return prose(text, _NOTICE)
        case Table():
            return _table(block, width)
        case Figure():
            return _figure(block, report, width, height)


def _texts(report: Report) -> Iterator[str]:
    yield from (report.title, report.byline, report.notes)
    for block in (block for section in report.sections for block in section.blocks):
        match block:
            case Heading(text):
                yield text
            case Figure(chart, caption):
                yield printable(chart.heading + chart.summary + caption)
            case Paragraph(spans) | Notice(spans):
                yield from (span.text for span in spans)
            case Table(headers, rows):
                yield from (*headers, *(cell.text for row in rows for cell in row))


def _height(story: list[Any], width: float, height: float) -> float:
    return float(sum(each.wrap(width, height)[1] + each.getSpaceBefore() + each.getSpaceAfter() for each in story))


def _with_headings_kept(story: list[Any], width: float, height: float) -> Iterator[Any]:
    """Headings, and a line that introduces a table, stay with the start of what follows.

    ReportLab's own way would move a whole long table overleaf.
    """
    opening: list[Any] = []
    for flowable, following in zip(story, [*story[1:], None], strict=True):
        style = getattr(flowable, "style", None)
        if style in (_HEADING, _SECTION) or (opening and style is BODY and isinstance(following, platypus.LongTable)):
            opening.append(flowable)
            continue
        if opening:
            is_long = isinstance(flowable, platypus.LongTable) and flowable._rowSplitRange[0] == 3
            needed = 30 * mm if is_long else _height([flowable], width, height)
            if isinstance(flowable, platypus.Paragraph):
                needed = min(needed, 15 * mm)
            yield platypus.CondPageBreak(min(needed + _height(opening, width, height), height - 1))
        yield from (*opening, flowable)
        opening = []
    yield from opening


class _OnePage(platypus.Flowable):  # type: ignore[misc]
    """Shrinks what it holds, if it must, from `scale` times its size."""

    def __init__(self, story: list[Any], width: float, height: float, scale: float = 1) -> None:
        super().__init__()
        self.frame, self.scale = platypus.KeepInFrame(width, height, story, mode="shrink"), scale

    def wrap(self, width: float, height: float) -> tuple[float, float]:
        across, down = self.frame.wrapOn(self.canv, width / self.scale, height / self.scale)
        return across * self.scale, down * self.scale

    def draw(self) -> None:
        self.canv.scale(self.scale, self.scale)
        self.frame.drawOn(self.canv, 0, 0)


class _Pages(Canvas):  # type: ignore[misc]
    """Each footer is a form that is filled in last, when the number of pages is known."""

    def __init__(self, *arguments: Any, title: str, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.running_title = shortened(title, 84)

    def showPage(self) -> None:
        self.doForm(f"footer{self.getPageNumber()}")
        super().showPage()

    def save(self) -> None:
        pages, width = self.getPageNumber() - 1, self._pagesize[0] - 2 * _MARGIN - 12
        for page in range(1, pages + 1):
            self.beginForm(f"footer{page}")
            title = prose([Span(self.running_title)], _MUTED)
            title.wrapOn(self, width - 25 * mm, _MARGIN)
            title.drawOn(self, _MARGIN + 6, _MARGIN / 2 - 3.5)
            self.setFont(REGULAR, _MUTED.fontSize)
            self.setFillColor(PRINT.muted)
            self.drawRightString(_MARGIN + 6 + width, _MARGIN / 2, f"Page {page} of {pages}")
            self.endForm()
        super().save()


def prepare() -> None:
    pdf_fonts.register()
    rl_config.useA85 = False  # A slow text encoding, which nothing needs.


def pages_filled(report: Report) -> float:
    """At full size, on the shorter paper."""
    prepare()
    width, height = pagesizes.A4[0] - 2 * _MARGIN - 12, pagesizes.LETTER[1] - 2 * _MARGIN - 12
    blocks = [block for section in report.sections for block in section.blocks if not isinstance(block, Figure)]
    story = [*_opening(report), *(_flowable(block, report, width, height) for block in blocks)]
    story += [prose([Span(section.title)], _SECTION) for section in report.sections if section.is_titled]
    return _height(story, width, height) / float(height) + ONE_PAGE_PICTURE * len(report.figures)


def _opening(report: Report, caution: str = "") -> list[Any]:
    lines = ((report.title, _TITLE), (report.byline, _MUTED), (caution, _NOTICE), (report.notes, BODY))
    return [prose([Span(text)], style) for text, style in lines if text]


def write(report: Report, file: BinaryIO) -> str:
    prepare()
    page = pagesizes.A4 if report.paper == "A4" else pagesizes.LETTER
    margins = {f"{side}Margin": _MARGIN for side in ("left", "right", "top", "bottom")}
    document = platypus.SimpleDocTemplate(
        file, pagesize=page, title=report.title, author="", creator="Fourfold", initialFontName=REGULAR, **margins
    )
    scale, caution = ONE_PAGE_ENLARGED if report.is_one_page else 1, pdf_fonts.caution("".join(_texts(report)))
    width, height, story = (document.width - 12) / scale, (document.height - 12) / scale, _opening(report, caution)
    for section in report.each_section():
        story += [prose([Span(section.title)], _SECTION)] if section.is_titled else []
        story += [_flowable(block, report, width, height) for block in section.blocks]
        if section.stands_alone and _height(story, width, height) < _MOST_SQUEEZED * height:
            story = [_OnePage(story, width, height), platypus.PageBreak()]
    story = [_OnePage(story, width, height, scale)] if report.is_one_page else story
    story = list(_with_headings_kept(story, width, height))
    document.afterPage = lambda: report.progress(None)
    with ONE_AT_A_TIME:
        document.build(story, canvasmaker=partial(_Pages, title=report.title))
    return caution
