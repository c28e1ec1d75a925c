"""Put the classes in order."""

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractItemView, QListWidget, QListWidgetItem, QWidget

from core.evaluation import ManyClasses
from core.quoting import shortened
from gui.document import Document
from gui.widgets.dialog import Dialog
from gui.widgets.labels import Label
from gui.widgets.layouts import column, configured
from gui.widgets.preparing import move_current


class ClassOrder(Dialog):
    def __init__(self, parent: QWidget, document: Document) -> None:
        self.document, self.list = document, configured(QListWidget(), accessibleName="Classes in order")
        self.list.setDragDropMode(QAbstractItemView.DragDropMode.InternalMove)
        evaluation = document.evaluation
        assert isinstance(evaluation, ManyClasses)
        for index in evaluation.order:
            item = QListWidgetItem(shortened(evaluation.dataset.classes[index], 60), self.list)
            item.setData(Qt.ItemDataRole.UserRole, index)
        self.list.setCurrentRow(0)
        note = Label(
            "If the classes are grades, drag them into order. Weighted kappa then counts a near miss as less wrong."
        )
        super().__init__(parent, "Order of the classes", column(note, self.list), "Use this order")
        self.add_button("Up", lambda: move_current(self.list, -1))
        self.add_button("Down", lambda: move_current(self.list, 1))
        self.add_button("No order", lambda: self._set(()))

    def _set(self, order: tuple[int, ...]) -> None:
        self.document.edit("order classes", replace(self.document.project, class_order=order))
        self.accept()

    def confirm(self) -> None:
        self._set(tuple(self.list.item(at).data(Qt.ItemDataRole.UserRole) for at in range(self.list.count())))
