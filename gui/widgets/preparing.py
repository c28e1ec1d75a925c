"""Controls that the Data tab and the import dialog share: ticks, an order, and a link between files."""

from collections.abc import Collection, Sequence
from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QListView, QListWidget, QListWidgetItem, QWidget

from core.quoting import shortened
from core.source import Link
from gui import theme
from gui.widgets.controls import Button, Choice
from gui.widgets.labels import word
from gui.widgets.layouts import configured, row
from gui.widgets.wrapping import Wrapping

_VALUE = Qt.ItemDataRole.UserRole
_MOST_LINES = 3


def move_current(items: QListWidget, step: int) -> None:
    if 0 <= (target := items.currentRow() + step) < items.count():
        items.insertItem(target, items.takeItem(target - step))
        items.setCurrentRow(target)


class _Words(QListWidget):
    """Side by side, on as many lines as they need."""

    def __init__(self, name: str) -> None:
        super().__init__()
        configured(self, accessibleName=name, isWrapping=True, tabKeyNavigation=False)
        self.setFlow(QListView.Flow.LeftToRight)
        self.setResizeMode(QListView.ResizeMode.Adjust)

    def fill(self, texts: Sequence[str]) -> None:
        self.clear()
        for text in texts:
            QListWidgetItem(shortened(text, 30), self).setData(_VALUE, text)
        self.setCurrentRow(0)
        self._fit()

    def _fit(self) -> None:
        needed = sum(self.fontMetrics().horizontalAdvance(item.text()) + theme.px(40) for item in self.items_shown)
        self.setFixedHeight(theme.px(5 + 25 * min(needed // max(self.width(), 1) + 1, _MOST_LINES)))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    @property
    def texts(self) -> tuple[str, ...]:
        return tuple(item.data(_VALUE) for item in self.items_shown)

    @property
    def items_shown(self) -> list[QListWidgetItem]:
        return [self.item(at) for at in range(self.count())]


class Ticks(_Words):
    def offer(self, texts: Sequence[str], ticked: Collection[str]) -> None:
        with QSignalBlocker(self):
            self.fill(texts)
            for item in self.items_shown:
                item.setCheckState(Qt.CheckState.Checked if item.data(_VALUE) in ticked else Qt.CheckState.Unchecked)

    @property
    def ticked(self) -> tuple[str, ...]:
        return tuple(item.data(_VALUE) for item in self.items_shown if item.checkState() == Qt.CheckState.Checked)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        """The word is as good a target as its box."""
        if item := self.itemAt(event.position().toPoint()):
            is_ticked = item.checkState() == Qt.CheckState.Checked
            item.setCheckState(Qt.CheckState.Unchecked if is_ticked else Qt.CheckState.Checked)


class Ordering(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.list = _Words("The words, lowest first")
        self.list.setDragDropMode(QAbstractItemView.DragDropMode.InternalMove)
        self.list.model().rowsMoved.connect(self.changed)
        lower, higher = Button("Lower", lambda: self._move(-1)), Button("Higher", lambda: self._move(1))
        self.setLayout(row(self.list, lower, higher, spacing=6, stretch=(1,)))

    @property
    def order(self) -> tuple[str, ...]:
        return self.list.texts

    def offer(self, order: Sequence[str]) -> None:
        if tuple(order) != self.order:
            self.list.fill(order)

    def _move(self, step: int) -> None:
        move_current(self.list, step)
        self.changed.emit()


class LinkForm(QWidget):
    """Choosing another sheet empties the keys, for them to be suggested afresh."""

    changed = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.link: Link | None = None
        self.sheet = Choice("Sheet of the linked file")
        self.key, self.its_key = Choice("ID in the first file"), Choice("ID in the linked file")
        boxes = (self.sheet, word("where"), self.key, word("matches"), self.its_key)
        self.setLayout(Wrapping(*boxes))
        self.key.chosen.connect(lambda name: self._set(key=name))
        self.its_key.chosen.connect(lambda name: self._set(its_key=name))
        self.sheet.chosen.connect(self._set_sheet)

    def present(self, link: Link, ours: Sequence[str], theirs: Sequence[str], sheets: Sequence[str]) -> None:
        self.link = link
        self.key.offer({name: name for name in ours}, link.key)
        self.its_key.offer({name: name for name in theirs}, link.its_key)
        self.sheet.offer({name: name for name in sheets}, link.file.options.sheet)
        self.sheet.setVisible(len(sheets) > 1)

    def _set(self, **changes: Any) -> None:
        assert self.link
        self.link = replace(self.link, **changes)
        self.changed.emit(self.link)

    def _set_sheet(self, name: str) -> None:
        assert self.link
        file = self.link.file
        self.link = Link(replace(file, options=replace(file.options, sheet=name)), "", "")
        self.changed.emit(self.link)
