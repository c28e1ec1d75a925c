"""The same window with no mouse: every step is a key, sent to whatever has the focus."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QAbstractButton, QApplication

from tests.driver import Driver

Key = Qt.Key


class Keyboard(Driver):
    def _until(self, key, reached):
        for _ in range(100):
            if reached():
                return
            self.press(key)
        raise AssertionError(f"{key.name} never got there")

    def focus(self, widget):
        self._until(Key.Key_Tab, widget.hasFocus)

    def push(self, button):
        if not (group := [other for other in button.parent().findChildren(QAbstractButton) if _paired(button, other)]):
            self.focus(button)
        else:  # Tab stops once in a switch, and the arrow keys move within it.
            self._until(Key.Key_Tab, lambda: QApplication.focusWidget() in group)
            is_later = group.index(button) > group.index(QApplication.focusWidget())
            arrows = (Key.Key_Left, Key.Key_Right) if button.group() else (Key.Key_Up, Key.Key_Down)
            self._until(arrows[is_later], button.hasFocus)
        self.press(Key.Key_Space)

    def follow(self, label, text):
        self._until(Key.Key_Tab, lambda: label.hasFocus() and label.selectedText().replace("\xa0", " ") == text)
        self.press(Key.Key_Return)

    def select(self, box, index):
        if not box.view().isVisible():
            self.focus(box)
            self.press(Key.Key_Space)
        self.press(Key.Key_Home)
        self._until(Key.Key_Down, lambda: box.view().currentIndex().row() == index)
        self.press(Key.Key_Return)

    def turn_to(self, bar, title):
        def is_there():
            return bar.tabText(bar.currentIndex()) == title

        if bar is self.workspace.tabs.bar:
            for _ in bar.titles[1:]:
                if not is_there():
                    self.press(Key.Key_Tab, Qt.KeyboardModifier.ControlModifier)
        elif not is_there():
            self.focus(bar)
            self._until(Key.Key_Right if bar.titles.index(title) > bar.currentIndex() else Key.Key_Left, is_there)

    def _drop_down(self, menu):
        mnemonic = QKeySequence.mnemonic(menu.title())
        if mnemonic.isEmpty():  # macOS has none. The system opens its menu bar, with Control-F2.
            self.shell.menuBar().setActiveAction(menu.menuAction())
        else:
            self.press(mnemonic[0].key(), Qt.KeyboardModifier.AltModifier)

    def trigger(self, action):
        if QApplication.activePopupWidget() is None:
            self._drop_down(action.parent())
        menu = QApplication.activePopupWidget()
        self._until(Key.Key_Down, lambda: menu.activeAction() is action)
        self.press(Key.Key_Return)

    def chart_menu(self, figure, *entries):
        self.push(figure.more)
        for text in entries:
            actions = QApplication.activePopupWidget().actions()
            self.trigger(next(action for action in actions if action.text().startswith(text)))

    def answer(self, box, button):
        for _ in box.buttons():
            if box.focusWidget() is not button:
                self.send(box.focusWidget(), Key.Key_Tab)
        self.send(box.focusWidget(), Key.Key_Space)


def _paired(button, other):
    return other.group() is button.group() if button.group() else button.autoExclusive() and other.autoExclusive()
