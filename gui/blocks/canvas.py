"""Shows a chart. The fixed layer is drawn once and kept; each frame draws only the moving layer over it."""

from typing import Any

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QColor,
    QHelpEvent,
    QImage,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from core.charts import render
from core.charts.chart import Chart
from gui import theme
from gui.blocks.clipboard import copy_chart
from gui.widgets.controls import ARROW_STEPS
from gui.widgets.labels import tooltip
from gui.widgets.surface import draw_sheet


class Canvas(QWidget):
    dragged = Signal(str, object)
    released = Signal()
    opened = Signal(str)
    stepped = Signal(str, int)

    def __init__(self) -> None:
        super().__init__(mouseTracking=True)
        self.chart: Chart | None = None
        self._drawn: Chart | None = None
        self._backdrop: object = None
        self._axes: Any = None
        self._held: str | None = None
        self._background: Any = None
        self._image = QImage()
        self._resizing = QTimer(self, singleShot=True, interval=80)
        self._resizing.timeout.connect(self.update)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def present(self, chart: Chart) -> None:
        self.chart = chart
        self.setAccessibleName(f"Chart: {chart.heading}")
        self.setAccessibleDescription(chart.summary)
        shape = Qt.CursorShape.PointingHandCursor if chart.drags else Qt.CursorShape.ArrowCursor
        if shape != self.cursor().shape():
            self.setCursor(shape)
        self.update()

    def _take_turn(self) -> bool:
        """One fixed layer is drawn in each turn of the event loop, so that a page of charts never blocks it."""
        window = self.window()
        if window.property("drawing"):
            QTimer.singleShot(0, self, self.update)
            return False
        window.setProperty("drawing", True)
        QTimer.singleShot(0, window, lambda: window.setProperty("drawing", False))
        return True

    def _render(self, chart: Chart) -> None:
        zoom, ratio, style = theme.scale(), self.devicePixelRatioF(), theme.style()
        backdrop = (chart.backdrop, chart.margins, self.size(), ratio)
        if backdrop != self._backdrop:
            if not self._take_turn():
                return
            self._axes = render.new_axes(chart, style, (self.width() / zoom, self.height() / zoom), zoom * ratio)
            surface = self._axes.figure.canvas
            surface.draw()
            self._backdrop, self._background = backdrop, surface.copy_from_bbox(self._axes.figure.bbox)
        elif chart is self._drawn:
            return
        surface = self._axes.figure.canvas
        surface.restore_region(self._background)
        for artist in chart.overlay(self._axes, style):
            self._axes.draw_artist(artist)
            artist.remove()
        pixels = surface.buffer_rgba()
        image = QImage(pixels, pixels.shape[1], pixels.shape[0], QImage.Format.Format_RGBX8888)
        self._image = image.convertToFormat(QImage.Format.Format_RGB32)  # A copy, in the screen's own format.
        self._image.setDevicePixelRatio(ratio)
        self._drawn = chart

    def paintEvent(self, event: QPaintEvent) -> None:
        stretching = self._resizing.isActive() and self.chart is self._drawn
        if self.chart and not stretching and min(self.width(), self.height()) > 20:
            self._render(self.chart)
        with QPainter(self) as painter:
            if self._image.deviceIndependentSize() != self.size().toSizeF():
                painter.fillRect(self.rect(), QColor(theme.style().surface))
            if stretching:
                painter.drawImage(self.rect(), self._image)
            else:
                painter.drawImage(0, 0, self._image)
                self._paint_tags(painter)
            if self.hasFocus() and self.window().testAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange):
                painter.setPen(QColor(theme.style().accent))
                painter.drawRect(self.rect().adjusted(0, 0, -1, -1))

    def _paint_tags(self, painter: QPainter) -> None:
        if not (self._drawn and self._drawn.tags):
            return
        colours, ratio = theme.style(), self.devicePixelRatioF()
        for tag in self._drawn.tags:
            painter.setFont(theme.font(tag.size, bold=True))
            x, y = self._axes.transAxes.transform((tag.x, tag.y)) / ratio
            width, height = painter.fontMetrics().horizontalAdvance(tag.text) + theme.px(16), theme.px(22)
            left = min(max(x - width * (0.5 if tag.is_centred else tag.x), 0), self.width() - width)
            box = QRectF(left, self._image.height() / ratio - y - theme.px(tag.rise) - height / 2, width, height)
            if tag.is_grip:
                draw_sheet(painter, box, QColor(colours.text), QColor(colours.text))
            painter.setPen(QColor(colours.surface if tag.is_grip else colours.colour(tag.colour)))
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, tag.text)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """While the window is being resized, stretch the last picture and draw afresh once it rests."""
        if not self._image.isNull():
            self._resizing.start()

    def to_data(self, point: QPointF) -> tuple[float, float]:
        ratio = self.devicePixelRatioF()
        x, y = self._axes.transData.inverted().transform((point.x() * ratio, self._image.height() - point.y() * ratio))
        return float(x), float(y)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.chart and self._axes is not None:
            self._held = self.chart.grabs(*self.to_data(event.position())) if self.chart.grabs else self.chart.drags
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not self.chart or self._axes is None:
            return
        if event.buttons() & Qt.MouseButton.LeftButton and self.chart.pick:
            QToolTip.hideText()
            self.dragged.emit(self._held, self.chart.pick(*self.to_data(event.position())))
        elif self.chart.readout and not event.buttons():
            QToolTip.showText(
                event.globalPosition().toPoint(), tooltip(self.chart.readout(*self.to_data(event.position()))), self
            )

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.chart and self.chart.opens and self._axes is not None:
            self.opened.emit(self.chart.opens(*self.to_data(event.position())))
        else:
            self.mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.released.emit()

    def event(self, event: QEvent) -> bool:
        return isinstance(event, QHelpEvent) or super().event(event)  # Qt's own tooltip would hide the readout.

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.chart and self.chart.drags and Qt.Key(event.key()) in ARROW_STEPS:
            self.stepped.emit(self.chart.drags, ARROW_STEPS[Qt.Key(event.key())])
        elif self.chart and event.matches(QKeySequence.StandardKey.Copy):
            copy_chart(self.chart)
        else:
            super().keyPressEvent(event)
