"""The menu bar. Its entries are the commands that have a menu."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QSettings, Signal
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu

from core.wording.actions import Action
from gui import theme
from gui.commands.command import Command, Keys, Menu
from gui.commands.listed import LISTED
from gui.desk import Desk
from gui.session import Session
from gui.widgets.file_choice import recent_files
from gui.widgets.labels import caption


class Menus(QObject):
    restyled = Signal()

    def __init__(self, session: Session, desk: Callable[[], Desk]) -> None:
        super().__init__(session)
        self.session, self.document, self.desk = session, session.document, desk
        self.actions: dict[str, QAction] = {}
        bar = session.shell.menuBar()
        self.menus = {menu: bar.addMenu(menu.value) for menu in Menu}
        for command in LISTED:
            assert command.menu
            self._add(self.menus[command.menu], command)
        self.recent = QMenu("Open &recent", bar)
        self.recent.aboutToShow.connect(self._list_recent)
        self.menus[Menu.FILE].insertMenu(self.menus[Menu.FILE].actions()[2], self.recent)
        self.menus[Menu.VIEW].addSeparator()
        self._preference("&Colours", "scheme", theme.SCHEMES)
        self._preference("&Text size", "text_size", tuple(theme.TEXT_SIZES))
        self.document.changed.connect(self.refresh)
        self.document.undo_stack.canUndoChanged.connect(self.actions[Action.UNDO].setEnabled)
        self.document.undo_stack.canRedoChanged.connect(self.actions[Action.REDO].setEnabled)
        self.menus[Menu.EDIT].aboutToShow.connect(self._name_steps)

    def _add(self, menu: QMenu, command: Command) -> None:
        if command.starts_group:
            menu.addSeparator()
        action = menu.addAction(command.title, partial(self.document.requested.emit, command.request))
        action.setCheckable(command.checked is not None)
        if key := command.key:
            action.setShortcuts(QKeySequence.keyBindings(key) if isinstance(key, Keys) else [QKeySequence(key)])
        self.actions[command.request] = action

    def _preference(self, title: str, key: str, options: tuple[str, ...]) -> None:
        def prefer(option: str) -> None:
            QSettings().setValue(key, option)
            self.restyled.emit()

        menu, group = self.menus[Menu.VIEW].addMenu(title), QActionGroup(self)
        for option in options:
            action = self.actions[f"{key}:{option}"] = group.addAction(menu.addAction(option, partial(prefer, option)))
            action.setCheckable(True)
            action.setObjectName(f"{key}:{option}")
        # Another window may have changed it.
        menu.aboutToShow.connect(lambda: self._tick(key, options[0]))
        self._tick(key, options[0])

    def _tick(self, key: str, default: str) -> None:
        if action := self.actions.get(f"{key}:{QSettings().value(key, default)}"):
            action.setChecked(True)

    def _list_recent(self) -> None:
        self.recent.clear()
        for path in recent_files():
            self.recent.addAction(caption(path.name), partial(self.session.open, path)).setStatusTip(str(path))
        self.recent.addSeparator()
        self.recent.addAction("Clear this list", lambda: QSettings().remove("recent")).setEnabled(bool(recent_files()))

    def refresh(self) -> None:
        if self.document.dragging:  # Letting go refreshes them.
            return
        for command in LISTED:
            action = self.actions[command.request]
            action.setEnabled(bool(command.enabled(self.document)))
            if command.checked:
                action.setChecked(bool(command.checked(self.desk())))

    def _name_steps(self) -> None:
        self.actions[Action.UNDO].setText(f"&Undo {self.document.undo_stack.undoText()}")
        self.actions[Action.REDO].setText(f"&Redo {self.document.undo_stack.redoText()}")
