"""Shows a chart. The fixed layer is drawn once and kept; each frame draws only the moving layer over it."""

from functools import reduce
from typing import Any

from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QColor,
    QFontMetrics,
    QHelpEvent,
    QImage,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QRegion,
    QResizeEvent,
    QShowEvent,
)
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from core.charts.chart import Chart, Tag
from core.charts.frames import Frames
from gui import theme
from gui.blocks.clipboard import copy_chart
from gui.widgets.controls import ARROW_STEPS
from gui.widgets.labels import tooltip
from gui.widgets.surface import draw_sheet


def _around(box: QRectF) -> QRect:
    return box.toAlignedRect().adjusted(-1, -1, 1, 1)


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
        self._frames: Frames | None = None
        self._image = QImage()  # A view of their pixels.
        self._tags: dict[Tag, QRectF] = {}
        self._held: str | None = None
        self._is_just_shown = False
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
        if self._backdrop_of(chart) == self._backdrop and not self.visibleRegion().isEmpty():
            self.update(self._move(chart))
        else:
            self.update()

    @property
    def _axes(self) -> Any:
        return self._frames and self._frames.axes

    def _take_turn(self) -> bool:
        """One fixed layer in each turn of the event loop, and none in that which shows the page, so nothing stalls."""
        window, is_just_shown, self._is_just_shown = self.window(), self._is_just_shown, False
        if window.property("drawing") or is_just_shown:
            QTimer.singleShot(0, self, self.update)
            return False
        window.setProperty("drawing", True)
        QTimer.singleShot(0, window, lambda: window.setProperty("drawing", False))
        return True

    def _backdrop_of(self, chart: Chart) -> object:
        return chart.backdrop, chart.margins, self.size(), self.devicePixelRatioF()

    def _render(self, chart: Chart) -> None:
        if (backdrop := self._backdrop_of(chart)) != self._backdrop:
            if not self._take_turn():
                return
            zoom, ratio = theme.scale(), self.devicePixelRatioF()
            self._frames = Frames(chart, theme.style(), (self.width() / zoom, self.height() / zoom), zoom * ratio)
            self._backdrop, self._drawn, self._tags, pixels = backdrop, None, {}, self._frames.pixels
            self._image = QImage(pixels.data, pixels.shape[1], pixels.shape[0], QImage.Format.Format_RGBX8888)
            self._image.setDevicePixelRatio(ratio)
        self._is_just_shown = False
        if chart is not self._drawn:
            self._move(chart)

    def _move(self, chart: Chart) -> QRegion:
        """Draw its moving layer over the fixed one that is there. Gives what needs painting again."""
        assert self._frames
        before, self._drawn = self._tags, chart
        self._tags = {tag: before.get(tag) or self._box_of(tag) for tag in chart.tags}
        boxes = [(before | self._tags)[tag] for tag in before.keys() ^ self._tags.keys()]
        if moved := self._frames.show(chart):
            left, top, right, bottom = (edge / self.devicePixelRatioF() for edge in moved)
            boxes.append(QRectF(left, top, right - left, bottom - top))
        return reduce(QRegion.united, map(_around, boxes), QRegion())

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
                self._paint_tags(painter, event.region())
            if self.hasFocus() and self.window().testAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange):
                painter.setPen(QColor(theme.style().accent))
                painter.drawRect(self.rect().adjusted(0, 0, -1, -1))

    def _box_of(self, tag: Tag) -> QRectF:
        assert self._frames
        ratio, height, (start, foot, across, up) = self.devicePixelRatioF(), theme.px(22), self._frames.plot
        x, y = (start + tag.x * across) / ratio, (foot + tag.y * up) / ratio
        width = QFontMetrics(theme.font(tag.size, bold=True)).horizontalAdvance(tag.text) + theme.px(16)
        left = min(max(x - width * (0.5 if tag.is_centred else tag.x), 0), self.width() - width)
        return QRectF(left, self._image.height() / ratio - y - theme.px(tag.rise) - height / 2, width, height)

    def _paint_tags(self, painter: QPainter, within: QRegion) -> None:
        colours = theme.style()
        for tag, box in self._tags.items():
            if not within.intersects(_around(box)):
                continue
            painter.setFont(theme.font(tag.size, bold=True))
            if tag.is_grip:
                draw_sheet(painter, box, QColor(colours.text), QColor(colours.text))
            elif not tag.is_centred:  # A threshold's line may pass behind it.
                painter.fillRect(box.adjusted(5, 3, -5, -3), QColor(colours.surface))
            painter.setPen(QColor(colours.surface if tag.is_grip else colours.colour(tag.colour)))
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, tag.text)

    def showEvent(self, event: QShowEvent) -> None:
        self._is_just_shown = True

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
