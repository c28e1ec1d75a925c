"""A report's pages on the screen, and on a printer."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QRect, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPagedPaintDevice, QPageLayout, QPageSize, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QWidget

from core.errors import InputError, Progress
from gui import theme
from gui.widgets.layouts import configured

if TYPE_CHECKING:
    from core.reports.pages import Pages

_GAP, _WIDEST = 12, 900
_PRINTED_DPI = 300


def _image(pages: Pages, page: int, width: int) -> QImage:
    return QImage(*pages.pixels(page, width), QImage.Format.Format_RGB888).copy()


class Preview(QAbstractScrollArea):
    """Draws only the pages in sight. A lone page is shown whole."""

    def __init__(self) -> None:
        super().__init__()
        configured(self, accessibleName="Preview", minimumWidth=theme.px(300))
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.verticalScrollBar().setSingleStep(40)
        self.pages: Pages | None = None
        self._images: dict[tuple[int, int], QImage] = {}

    def present(self, pages: Pages | None) -> None:
        self.pages, self._images = pages, {}
        self.setAccessibleDescription(pages.first_text if pages else "")
        self._measure()
        self.viewport().update()

    def _place(self, pages: Pages, page: int) -> QRect:
        room, (across, down) = self.viewport().size(), pages.size
        width = max(min(room.width() - 2 * _GAP, theme.px(_WIDEST)), 50)
        if pages.count == 1:  # Unless it would be too small to read.
            width = min(width, max(int((room.height() - 2 * _GAP) * across / down), theme.px(520)))
        height = int(width * down / across)
        return QRect((room.width() - width) // 2, _GAP + page * (height + _GAP), width, height)

    def _measure(self) -> None:
        end, bar = self._place(self.pages, self.pages.count).top() if self.pages else 0, self.verticalScrollBar()
        bar.setRange(0, max(end - self.viewport().height(), 0))
        bar.setPageStep(self.viewport().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._measure()

    def paintEvent(self, event: QPaintEvent) -> None:
        images = {}
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), QColor(theme.style().border))
            if (pages := self.pages) is None:
                return
            for page in range(pages.count):
                place = self._place(pages, page).translated(0, -self.verticalScrollBar().value())
                if place.intersects(self.viewport().rect()):
                    key = page, round(place.width() * self.devicePixelRatio())
                    images[key] = self._images[key] if key in self._images else _image(pages, *key)
                    images[key].setDevicePixelRatio(self.devicePixelRatio())
                    painter.drawImage(place.topLeft(), images[key])
        self._images = images


def choose_printer(parent: QWidget, title: str, paper: str, is_slide: bool) -> QPagedPaintDevice | None:
    """The system's print dialog."""
    from PySide6.QtPrintSupport import QPrintDialog, QPrinter

    printer = QPrinter(QPrinter.PrinterMode.HighResolution)
    printer.setDocName(title)
    printer.setFullPage(True)  # The pages have margins of their own.
    printer.setPageSize(QPageSize.PageSizeId.A4 if paper == "A4" else QPageSize.PageSizeId.Letter)
    printer.setPageOrientation(QPageLayout.Orientation.Landscape if is_slide else QPageLayout.Orientation.Portrait)
    dialog = QPrintDialog(printer, parent)
    dialog.setOption(QPrintDialog.PrintDialogOption.PrintToFile, False)  # Export does that, and guards the data.
    return printer if dialog.exec() else None


def print_pages(pages: Pages, printer: QPagedPaintDevice, progress: Progress) -> None:
    ranges, painter = printer.pageRanges(), QPainter()
    if not (wanted := [page for page in range(pages.count) if ranges.isEmpty() or ranges.contains(page + 1)]):
        raise InputError(f"Nothing was printed, because the report ends at page {pages.count}.")
    if not painter.begin(printer):
        raise InputError("The printer did not answer. Check it, or export a PDF and print that.")
    try:
        room = QRectF(painter.viewport())
        place = QRectF(room.topLeft(), QSizeF(*pages.size).scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio))
        place.moveCenter(room.center())
        for done, page in enumerate(wanted):
            progress(done / len(wanted))
            if done:
                printer.newPage()
            painter.drawImage(place, _image(pages, page, round(pages.size[0] / 72 * _PRINTED_DPI)))
    finally:
        painter.end()
