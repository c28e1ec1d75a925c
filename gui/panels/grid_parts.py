"""What the 2×2 table is made of: its cells and its captions."""

import re
from collections.abc import Callable

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QFontMetrics,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QApplication, QWidget

from core.project import Project
from core.stats.counts import OUTCOMES
from core.wording.actions import Action
from gui import theme
from gui.document import Document
from gui.panels.fields import Field
from gui.widgets.forms import COUNT
from gui.widgets.labels import Label, tooltip
from gui.widgets.layouts import column
from gui.widgets.surface import paint_sheet

_LINE, _SMALLEST_NAME, _MOST_LINES = 15, 11, 3
_ARROWS = {Qt.Key.Key_Up: (-1, 0), Qt.Key.Key_Down: (1, 0), Qt.Key.Key_Left: (0, -1), Qt.Key.Key_Right: (0, 1)}


def _fitting_size(text: str, width: int, largest: int, bold: bool) -> int:
    needed = QFontMetrics(theme.font(largest, bold)).horizontalAdvance(text) + 4
    return largest if needed <= width else max(int(largest * width / needed), 6)


class Caption(QWidget):
    """Centred lines that shrink, and then wrap, to fit. Only a name too long for three lines is cut."""

    def __init__(self, parent: QWidget, is_number: bool) -> None:
        super().__init__(parent)
        self.is_number = is_number
        self.lines: tuple[str, ...] = ()
        self.bold = False
        self._shown: list[tuple[str, int, bool]] = []  # Each line, its size, and whether it is muted.
        self.setMinimumHeight(theme.px(20))

    @property
    def cut(self) -> list[str]:
        return [text for text, _, _ in self._shown if "…" in text]

    def say(self, *lines: str, bold: bool = False) -> None:
        if lines != self.lines:
            self.lines, self.bold = lines, bold
            self.setAccessibleName(" ".join(lines))
            self.setToolTip(tooltip(" ".join(lines)))
            self._fit()

    def _wrapped(self, name: str) -> list[str]:
        metrics, lines = QFontMetrics(theme.font(_SMALLEST_NAME)), [""]
        for word in re.findall(r"[^\s_-]*[\s_-]?", name):
            if (
                lines[-1]
                and len(lines) < _MOST_LINES
                and metrics.horizontalAdvance((lines[-1] + word).strip()) > self.width()
            ):
                lines.append("")
            lines[-1] += word
        return [metrics.elidedText(line.strip(), Qt.TextElideMode.ElideMiddle, self.width() + 1) for line in lines]

    def _fit(self) -> None:
        self._shown = []
        for at, line in enumerate(self.lines):
            size, is_muted = _fitting_size(line, self.width(), 13, self.bold), not (at or self.is_number)
            if self.is_number or size >= _SMALLEST_NAME:
                self._shown.append((line, size, is_muted))
            else:
                self._shown += [(part, _SMALLEST_NAME, is_muted) for part in self._wrapped(line)]
        self.setMinimumHeight(theme.px(4 + _LINE * max(len(self._shown), 1)))
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._fit()

    def paintEvent(self, event: QPaintEvent) -> None:
        height, colours = theme.px(_LINE), theme.style()
        with QPainter(self) as painter:
            for at, (text, size, is_muted) in enumerate(self._shown):
                painter.setFont(theme.font(size, self.bold))
                painter.setPen(QColor(colours.muted if is_muted else colours.text))
                top = (self.height() - height * len(self._shown)) / 2 + at * height
                painter.drawText(QRectF(0, top, self.width(), height), Qt.AlignmentFlag.AlignCenter, text)


class CountField(Field):
    left = Signal(int, int)  # By an arrow key: so many rows down, so many columns across.

    def __init__(self, document: Document, key: str, change: Callable[[Project, int], Project], message: Label) -> None:
        super().__init__(document, key, COUNT, change, message)
        self._size = 0
        self.setObjectName("count")
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setMinimumWidth(1)
        self.setFixedHeight(theme.px(30 if key in OUTCOMES else 22))
        self._largest = 24 if key in OUTCOMES else 16
        self.textChanged.connect(self._fit)

    def show_validity(self) -> None:
        if cell := self.parentWidget():  # It draws the edge.
            cell.update()

    def _fit(self) -> None:
        if (size := _fitting_size(self.text(), self.width() - 4, self._largest, True)) != self._size:
            self._size = size
            self.setFont(theme.font(size, bold=True))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, plain = Qt.Key(event.key()), not event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier
        whole = self.selectedText() == self.text()
        within = not whole and {
            Qt.Key.Key_Left: self.cursorPosition() > 0,
            Qt.Key.Key_Right: self.cursorPosition() < len(self.text()),
        }.get(key)
        pasted = QApplication.clipboard().text().strip() if event.matches(QKeySequence.StandardKey.Paste) else ""
        if key in _ARROWS and plain and not within:
            self.left.emit(*_ARROWS[key])
        elif "\n" in pasted or "\t" in pasted:
            self.document.requested.emit(Action.PASTE)
        else:
            super().keyPressEvent(event)
            if key in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and not self.problem:
                self.selectAll()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        event.ignore()  # The table's own menu is more use.


class Cell(QWidget):
    def __init__(self, parent: QWidget, key: str, field: CountField) -> None:
        super().__init__(parent)
        self.key, self.field, self.name, self.lit = key, field, "", False
        layout = column(self.field)
        layout.setContentsMargins(4, *((theme.px(7), 4, theme.px(21)) if key in OUTCOMES else (4, 4, 4)))
        self.setLayout(layout)
        self.setCursor(Qt.CursorShape.IBeamCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.field.setFocus(Qt.FocusReason.MouseFocusReason)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = theme.style()
        colour = colours.colour(self.key if self.key in OUTCOMES else "muted")
        edge = colours.error if self.field.problem else colour
        strong = self.lit or self.field.hasFocus() or self.field.problem
        with QPainter(self) as painter:
            fill = theme.tint(colour, 0.16 if self.lit else 0.06)
            paint_sheet(painter, self, event, fill, QColor(edge), 2.5 if strong else 1)
            if self.field.geometry().contains(event.rect()):  # Only the count has changed.
                return
            name, room = self.name, self.width() - 6
            if "≈" in name and _fitting_size(name, room, 11, self.lit) < 10:  # The estimate matters more.
                name = name[name.index("≈") :]
            painter.setFont(theme.font(_fitting_size(name, room, 11, self.lit), self.lit))
            painter.setPen(QColor(colour))
            painter.drawText(
                self.rect().adjusted(0, 0, 0, -theme.px(7)),
                Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignBottom,
                name,
            )
