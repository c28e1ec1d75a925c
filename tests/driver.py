"""Drives the real window with mouse and keyboard, for tests, benchmarks and screenshots."""

import time
from unittest.mock import patch

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QFileDialog, QMenu, QMessageBox

from gui.blocks.canvas import Canvas
from gui.blocks.headline import Tile
from gui.blocks.table import TableView
from gui.dialogs.importing.dialog import ImportDialog
from gui.shell import Shell
from gui.widgets.dialog import Dialog
from gui.widgets.labels import Label
from gui.workspace import Workspace

LEFT = Qt.MouseButton.LeftButton


def visible(parent, kind):
    return [widget for widget in parent.findChildren(kind) if widget.isVisible()]


def markup(label):
    return label.text().replace("\xa0", " ")


def point_on(canvas, x, y):
    """Where a chart shows these values."""
    origin, far = canvas.to_data(QPointF(0, 0)), canvas.to_data(QPointF(1, 1))
    return QPointF(*((value - start) / (end - start) for value, start, end in zip((x, y), origin, far, strict=True)))


class Driver:
    """`focus`, `push`, `follow`, `select`, `turn_to`, `trigger`, `chart_menu` and `answer` are the mouse's part."""

    def __init__(self, size=(1366, 730)):
        self._answers = None
        self.shell = Shell()
        self.workspace = Workspace(self.shell)
        self.document, self.session = self.workspace.document, self.workspace.session
        self.shell.resize(*size)
        self.shell.show()
        self.shell.activateWindow()
        self.settle()

    @property
    def sidebar(self):
        return self.workspace.sidebar

    @property
    def dialog(self):
        return next(reversed(visible(self.shell, Dialog)), None)

    @property
    def page(self):
        return self.workspace.tabs.page

    @property
    def cells(self):
        """The four counts, as the grid shows them."""
        return tuple(int(self.cell(key).text().replace(",", "")) for key in ("tp", "fp", "fn", "tn"))

    @property
    def tab_names(self):
        return self.workspace.tabs.bar.titles

    def cell(self, key):
        return self.sidebar.grid.cells[key].field

    def settle(self, seconds=120):
        """Until no job is running and everything has been painted."""
        deadline, calm = time.monotonic() + seconds, 0
        while calm < 10:  # Each chart is drawn in a turn of its own.
            QApplication.processEvents()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            calm = calm + 1 if self.shell.jobs.idle else 0
            if not calm:
                assert time.monotonic() < deadline, "a job never finished"
                time.sleep(0.002)
        if not (front := self.dialog or self.shell).isActiveWindow() and front.isVisible():
            front.activateWindow()  # As a window manager would.
            QApplication.processEvents()

    def text(self, within=None):
        """Everything readable on the current page, or in a widget."""
        within = within or self.page
        parts = [label.plain_text for label in visible(within, Label)]
        parts += [tile.accessibleName() for tile in visible(within, Tile)]
        for table in visible(within, TableView):
            parts.append(" | ".join(table.table.headers))
            for row in range(table.rowCount()):
                parts.append(
                    " | ".join(item.text() for at in range(table.columnCount()) if (item := table.item(row, at)))
                )
        return "\n".join(parts).replace("\xa0", " ")

    def charts(self):
        return {canvas.chart.title: canvas for canvas in visible(self.page, Canvas)}

    def type(self, box, text, then=Qt.Key.Key_Return):
        self.focus(box)
        self.send(box, Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
        if not text:
            QTest.keyClick(box, Qt.Key.Key_Delete)
        for char in text:  # QTest.keyClicks knows only ASCII.
            QApplication.sendEvent(box, QKeyEvent(QEvent.Type.KeyPress, 0, Qt.KeyboardModifier.NoModifier, char))
        if then and not (self.dialog and then == Qt.Key.Key_Return):  # There, Return would confirm.
            QTest.keyClick(box, then)
        self.settle()

    def send(self, widget, key, modifiers=Qt.KeyboardModifier.NoModifier):
        QTest.keyClick(widget, key, modifiers)

    def press(self, key, modifiers=Qt.KeyboardModifier.NoModifier):
        popup = QApplication.activePopupWidget()
        target = (popup.focusWidget() or popup) if popup else QApplication.focusWidget() or self.shell
        self.send(target, key, modifiers)
        self.settle()

    def focus(self, widget):
        widget.setFocus()

    def push(self, button):
        QTest.mouseClick(button, LEFT, pos=QPoint(8, button.height() // 2))
        self.settle()

    def follow(self, label, text):
        label.linkActivated.emit(markup(label).split(f">{text}</a>")[0].rsplit('href="', 1)[1].split('"')[0])

    def select(self, box, index):
        box.hidePopup()
        box.setCurrentIndex(index)

    def turn_to(self, bar, title):
        QTest.mouseClick(bar, LEFT, pos=bar.tabRect(bar.titles.index(title)).center())

    def trigger(self, action):
        action.trigger()

    def chart_menu(self, figure, *entries):
        menu = figure.menu
        for text in entries[:-1]:
            menu = next(inner for inner in menu.findChildren(QMenu) if inner.title() == text)
        next(action for action in menu.actions() if action.text().startswith(entries[-1])).trigger()
        self.settle()

    def answer(self, box, button):
        button.click()

    def click(self, text, within=None):
        """A button, or a link in a sentence, by its words."""
        within = within or self.dialog or self.shell
        if button := next((button for button in visible(within, QAbstractButton) if button.text() == text), None):
            assert button.isEnabled(), f"{text} is disabled: {self.text(within)}"
            self.push(button)
        else:
            self.follow(next(label for label in visible(within, Label) if f">{text}</a>" in markup(label)), text)
        self.settle()

    def choose(self, box, text):
        assert box.isVisible()
        index = box.findText(text, Qt.MatchFlag.MatchStartsWith) if box.findText(text) < 0 else box.findText(text)
        assert index >= 0, [box.itemText(at) for at in range(box.count())]
        self.select(box, index)
        self.settle()

    def menu(self, command):
        action = self.workspace.menus.actions[command]
        assert action.isEnabled(), command
        self.trigger(action)
        self.settle()

    def go(self, tab, view=None):
        tabs = self.workspace.tabs
        self.turn_to(tabs.bar, tab)
        self.settle()
        assert tabs.tab.title == tab
        if view and tabs.page_bar.isVisible():
            self.turn_to(tabs.page_bar, view)
            self.settle()
        assert view in (None, tabs.kind.name)
        return self.page

    def every_page(self):
        for tab in self.workspace.tabs.shown:
            for page in tab.pages:
                yield self.go(tab.title, page.name)

    def set_costs(self, **prices):
        """Such as cost_fn="300". It leaves the Costs tab on show."""
        stakes = self.go("Costs", "What is at stake").stakes
        for key, text in prices.items():
            if not stakes.fields[key].isVisible():
                self.click("What mistakes cost" if stakes.framing.index else "What acting saves")
            self.type(stakes.fields[key], text)

    def add_model(self, counts, name=None):
        self.menu("add_model")
        for box, count in zip(self.dialog.cells.values(), counts, strict=True):
            self.type(box, str(count))
        if name:
            self.type(self.dialog.name, name)
        self.click("Compare")

    def drag(self, widget, *points):
        points = [point.toPoint() if isinstance(point, QPointF) else point for point in points]
        QTest.mousePress(widget, LEFT, pos=points[0])
        for point in points[1:]:
            QTest.mouseMove(widget, point)
            QApplication.processEvents()
        QTest.mouseRelease(widget, LEFT, pos=points[-1])
        self.settle()

    def answering(self, *answers):
        """Press these buttons on the next questions. Gives a list that receives the questions asked."""
        if self._answers:  # Left over from a test that failed.
            self._answers.stop()
        waiting, asked = list(answers), []
        timer = self._answers = QTimer(self.shell, interval=1)

        def answer():
            if isinstance(box := QApplication.activeModalWidget(), QMessageBox):
                asked.append(box.text())
                wanted = waiting.pop(0)
                if not waiting:
                    timer.stop()
                self.answer(box, next(each for each in box.buttons() if each.text().replace("&", "") == wanted))

        timer.timeout.connect(answer)
        timer.start()
        return asked

    def discarding(self):
        if self.session.modified:
            self.answering("Don’t save")

    def choosing(self, path, *others):
        """Stands in for the system's file dialogs, which are not ours to test."""
        answer, several = (str(path), ""), (list(map(str, (path, *others))), "")
        return patch.multiple(
            QFileDialog,
            getOpenFileName=lambda *_: answer,
            getOpenFileNames=lambda *_: several,
            getSaveFileName=lambda *_: answer,
        )

    def open(self, path, *others, confirm=True):
        self.discarding()
        with self.choosing(path, *others):
            self.menu("open")
        if confirm and isinstance(self.dialog, ImportDialog):
            self.click("Open")
        return self.dialog

    def example(self, key):
        self.discarding()
        self.menu(f"example:{key}")

    def export(self, path, format_name):
        if not self.dialog:
            self.click("Report…")
        self.choose(self.dialog.format, format_name)
        with self.choosing(path):
            self.click("Export…")
        assert "was saved" in self.text(self.dialog)
        self.click("Close")

    def close(self):
        while popup := QApplication.activePopupWidget():
            popup.close()
        for dialog in visible(self.shell, Dialog):
            dialog.reject()
        if self.shell.isVisible():
            self.discarding()
            self.shell.close()
        self.settle()
        self.shell.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
