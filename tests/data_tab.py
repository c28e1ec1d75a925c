"""Drives the Data tab, by mouse or by keyboard as the window does."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu

from gui.panels.cases_model import ROLE
from tests.clinic import clinic
from tests.driver import LEFT
from tests.keyboard import Keyboard

Key = Qt.Key
ROWS = clinic()
both_ways = pytest.mark.parametrize("window", ["mouse", "keyboard"], indirect=True)


class DataTab:
    def __init__(self, window, folder=None):
        self.window, self.folder, self.by_keys = window, folder, isinstance(window, Keyboard)

    def saved(self, rows, name):
        path = self.folder / name
        rows.to_excel(path, index=False) if name.endswith(".xlsx") else rows.to_csv(path, index=False)
        return path

    def open(self, rows=ROWS, name="clinic.csv"):
        window = self.window
        choices = window.open(self.saved(rows, name), confirm=False).choices
        for box, column in ((choices.actual, "diagnosis"), (choices.rows[0].column, "glucose")):
            if box.currentText() != column:
                window.choose(box, column)
        window.click("Open")
        window.type(window.sidebar.threshold.box, "120")
        window.go("Data", "Rows")

    @property
    def page(self):
        return self.window.page

    @property
    def editor(self):
        return self.page.steps.editor

    @property
    def steps(self):
        return self.window.text(self.page.steps)

    def listed(self, name):
        model = self.page.table.cases
        return [model.text(line, model.headers.index(name)) for line in range(model.rowCount())]

    def role(self, name):
        model = self.page.table.cases
        return model.headerData(model.headers.index(name), Qt.Orientation.Horizontal, ROLE)

    def _reach(self, view, at):
        self.window.focus(view)
        self.window.press(Key.Key_Home)
        for _ in range(at):
            self.window.press(Key.Key_Right)

    def pick(self, words, text):
        at = words.texts.index(text)
        if self.by_keys:
            self._reach(words, at)
            self.window.press(Key.Key_Space)
        else:
            QTest.mouseClick(words.viewport(), LEFT, pos=words.visualItemRect(words.item(at)).center())

    def from_menu(self, entry):
        menu = QApplication.activePopupWidget()
        actions = menu.actions() + [each for inner in menu.findChildren(QMenu) for each in inner.actions()]
        action = next(each for each in actions if each.text().startswith(entry))
        if self.by_keys and action not in menu.actions():
            self.window.trigger(action.parent().menuAction())
        self.window.trigger(action)
        if not self.by_keys:
            menu.close()
        self.window.settle()

    def heading(self, name, entry):
        table = self.page.table
        at = table.cases.headers.index(name)
        if self.by_keys:
            self._reach(table, at)
            self.window.press(Key.Key_Return)
        else:
            table.scrollTo(table.cases.index(0, at))
            QTest.mouseClick(table.headings.viewport(), LEFT, pos=QPoint(table.columnViewportPosition(at) + 20, 10))
        self.from_menu(entry)

    def change(self, step, at=0):
        self.window.push(self.page.steps.sentences[step, at].change)

    def remove(self, step, at=0):
        self.window.push(self.page.steps.sentences[step, at].remove)

    def apply(self):
        self.window.click("Apply")

    def keep(self, name, value, test=None):
        self.heading(name, "Keep rows")
        if test:
            self.window.choose(self.editor.form.test, test)
        self.window.type(self.editor.form.value, value, then=None)
        self.apply()

    def with_file(self, offer, rows, name):
        with self.window.choosing(self.saved(rows, name)):
            self.window.click(offer)
