"""What is painted by hand: the rounded sheet under cards, tiles and cells, and the small plot of an interval."""

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QFrame, QWidget

from core.sections.blocks import Bar
from gui import theme
from gui.widgets.layouts import Item, column

_CLEAR = 4


class Surface(QFrame):
    """A rounded sheet. Painted by hand, since a style sheet's rounded border is several times slower."""

    @staticmethod
    def around(*items: Item, stretch: tuple[int, ...] = ()) -> Surface:
        surface = Surface()
        surface.setLayout(column(*items, margins=12, spacing=8, stretch=stretch))
        return surface

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_sheet(painter, self, event, QColor(theme.style().surface), QColor(theme.style().border))


def inside_edge(sheet: QWidget) -> QRect:
    """The part that neither its edge nor its corners reach."""
    return sheet.rect().adjusted(_CLEAR, _CLEAR, -_CLEAR, -_CLEAR)


def paint_sheet(
    painter: QPainter, sheet: QWidget, event: QPaintEvent, fill: QColor, edge: QColor, width: float = 1
) -> None:
    """Smooth corners are slow, and a drag seldom disturbs them."""
    if width == 1 and inside_edge(sheet).contains(event.rect()):
        painter.fillRect(event.rect(), fill)
    else:
        draw_sheet(painter, QRectF(sheet.rect()), fill, edge, width)


def draw_sheet(painter: QPainter, box: QRectF, fill: QColor, edge: QColor, width: float = 1) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    pen = painter.pen()
    pen.setColor(edge)
    pen.setWidthF(width)
    painter.setPen(pen)
    painter.setBrush(fill)
    painter.drawRoundedRect(box.adjusted(width / 2, width / 2, -width / 2, -width / 2), 9, 9)


def draw_interval(painter: QPainter, box: QRectF, bar: Bar | None, colour: str) -> None:
    def point(share: float) -> QPointF:
        return QPointF(box.left() + share * box.width(), box.center().y())

    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    strokes = [(QColor(theme.style().border), 3, 0.0, 1.0)]
    if bar:
        strokes += [(theme.tint(colour, 0.45), 6, bar[1], bar[2]), (QColor(colour), 9, bar[0], bar[0] + 1e-5)]
    for stroke, width, start, end in strokes:
        painter.setPen(QPen(stroke, width, c=Qt.PenCapStyle.RoundCap))
        painter.drawLine(point(start), point(end))
