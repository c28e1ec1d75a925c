"""Boxes that take effect with every keystroke, and say at once what is wrong with an entry."""

import re
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence, QMouseEvent
from PySide6.QtWidgets import QLineEdit, QVBoxLayout, QWidget

from core.errors import InputError
from core.project import Project
from core.wording.numbers import MARKS
from gui import theme
from gui.document import Document
from gui.widgets.controls import mark_invalid
from gui.widgets.forms import COUNT, OPTIONAL_COUNT, PERCENT, WORDS, Kind
from gui.widgets.labels import Label
from gui.widgets.layouts import column, configured, row


class Field(QLineEdit):
    """`change` turns a typed value into the next Project. Either step may raise InputError."""

    def __init__(
        self,
        document: Document,
        name: str,
        kind: Kind,
        change: Callable[[Project, Any], Project],
        message: Label | None = None,
    ) -> None:
        super().__init__(maxLength=200)
        configured(self, accessibleName=name)
        self.document, self.kind, self.change = document, kind, change
        self.message = message or Label(kind="error", size=12)
        self.problem = ""
        self._value: Any = None
        self._typing = False
        self.setAcceptDrops(False)  # A dropped file is for the window.
        self.textEdited.connect(self._typed)
        self.editingFinished.connect(self._finished)

    def show_value(self, value: Any) -> None:
        """What is being typed, and an entry waiting to be corrected, are left alone."""
        changed, self._value = value != self._value, value
        if not self._typing and (changed or not (self.problem or self.isModified())):
            self._restore()

    def _restore(self) -> None:
        self._complain("")
        if (text := self.kind.show(self._value)) != self.text():
            self.setText(text)
            self.setCursorPosition(0 if self.kind is WORDS and not self.hasFocus() else len(text))
        self.setModified(False)

    def _typed(self, text: str, finished: bool = False) -> None:
        self._typing = True
        try:
            self.document.edit(
                f"change {self.accessibleName().lower()}",
                self.change(self.document.project, self.kind.parse(text)),
                self,
            )
            self._complain("")
        except InputError as error:
            self._refused()
            # "1," on the way to 1,200 and "0." on the way to 0.5 are no mistakes yet.
            group = re.escape(MARKS.group)
            unfinished = (
                rf"\d+({group}\d{{3}})*{group}\d{{0,2}}" if self.kind in (COUNT, OPTIONAL_COUNT) else r"[-0.,\s]*"
            )
            self._complain("" if not finished and re.fullmatch(unfinished, text) else str(error))
        finally:
            self._typing = False

    def _refused(self) -> None:
        """The value from before the typing stands."""
        self.document.abandon(self)

    def _finished(self) -> None:
        if self.isModified() and self.text() != self.kind.show(self._value):
            self._typed(self.text(), finished=True)
        self.document.finish()
        if not self.problem:
            self._restore()

    def _complain(self, problem: str) -> None:
        if problem != self.problem:
            self.problem = problem
            self.message.say(problem)
            self.setAccessibleDescription(problem)
            self.show_validity()

    def show_validity(self) -> None:
        mark_invalid(self, bool(self.problem))

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        if self.problem:
            self.message.say(self.problem)
        if event.reason() == Qt.FocusReason.MouseFocusReason and self.kind is not WORDS:
            QTimer.singleShot(0, self, lambda: None if self.isModified() else self.selectAll())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        """Or a click on a box that already has the focus would keep its 0, and 35 would become 350."""
        super().mouseReleaseEvent(event)
        if self.text() == "0":
            self.selectAll()

    def event(self, event: QEvent) -> bool:
        keys = QKeySequence.StandardKey
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            undoing = event.matches(keys.Undo)
            if (undoing or event.key() == Qt.Key.Key_Escape) and (
                refused := [box for box in self.window().findChildren(Field) if box.problem]
            ):
                for box in refused:
                    box._restore()
                return True
            if undoing or event.matches(keys.Redo):  # The document's history, not the box's own.
                self.document.step(back=undoing)
                return True
        return super().event(event)


def labelled(text: str | Label, control: QWidget, width: int = 130, above: bool = False) -> QVBoxLayout:
    """A control with its label to the left or above, and its message beneath."""
    label = Label(text) if isinstance(text, str) else text
    label.setBuddy(control)
    control.setFixedWidth(theme.px(width))
    message = [control.message] if isinstance(control, Field) else []
    lines = (label, row(control, None)) if above else (row(label, control, stretch=(1, 0)),)
    return column(*lines, *message, spacing=2)


def setting_field(document: Document, name: str, key: str) -> Field:
    """For a percentage."""
    return Field(document, name, PERCENT, lambda project, value: project.with_setting(**{key: value}))
