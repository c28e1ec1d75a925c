"""Telling and asking, always in plain text."""

from enum import Enum

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMainWindow, QMessageBox, QWidget

from gui.widgets.dialog import Dialog
from gui.widgets.labels import Label
from gui.widgets.layouts import column


def tell(parent: QWidget, text: str) -> None:
    Dialog(parent, "Fourfold", column(Label(text))).open()


def ask[Answer: Enum](parent: QWidget, text: str, answers: type[Answer]) -> Answer:
    """Each answer's value is its caption, with & before its key. The first is the default; Escape means the last."""
    box = QMessageBox(QMessageBox.Icon.NoIcon, "Fourfold", text, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setOption(QMessageBox.Option.DontUseNativeDialog)  # That of macOS would drop the keys.
    buttons = {answer: box.addButton(answer.value, QMessageBox.ButtonRole.ActionRole) for answer in answers}
    for answer, button in buttons.items():
        if button.shortcut().isEmpty():  # macOS has no underlined letters. It uses Command, which Qt calls Ctrl.
            button.setShortcut(QKeySequence(f"Ctrl+{answer.value.partition('&')[2][0]}"))
    first, *_, last = answers
    box.setDefaultButton(buttons[first])
    box.setEscapeButton(buttons[last])
    box.exec()
    clicked = box.clickedButton()
    box.deleteLater()
    return next((answer for answer, button in buttons.items() if button is clicked), last)


def mention(widget: QWidget, text: str) -> None:
    """For a few seconds in the status bar: news that needs no answer."""
    window = widget.window()
    while not isinstance(window, QMainWindow):
        parent = window.parentWidget()
        assert parent is not None
        window = parent.window()
    window.statusBar().showMessage(text, 8000)
