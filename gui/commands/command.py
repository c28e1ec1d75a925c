"""The record of one command."""

from collections.abc import Callable
from enum import Enum

from msgspec import Struct
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QWidget

from core.project import Project
from core.wording.actions import Action
from gui.desk import Desk
from gui.document import Document
from gui.widgets.dialog import Dialog

Keys = QKeySequence.StandardKey
Run = Callable[..., object]  # Takes the Desk, and the request's argument if it has one.


class Menu(Enum):
    FILE = "&File"
    EDIT = "&Edit"
    EXAMPLES = "E&xamples"
    STUDY = "&Study"
    VIEW = "&View"
    HELP = "&Help"


class Command(Struct, frozen=True):
    """One with no `menu` is reached by links, and by the search if it has a title."""

    action: Action
    run: Run
    title: str = ""
    menu: Menu | None = None
    key: Keys | str | None = None
    argument: str | None = None
    enabled: Callable[[Document], object] = lambda _: True
    checked: Callable[[Desk], object] | None = None
    starts_group: bool = False
    keywords: str = ""  # For the search.

    @property
    def request(self) -> str:
        return self.action.value if self.argument is None else self.action.of(self.argument)


def opens(kind: Callable[[QWidget, Document], Dialog]) -> Run:
    return lambda desk: kind(desk.window, desk.document).open()


def edits(step: str, change: Callable[..., Project]) -> Run:
    return lambda desk, *argument: desk.document.edit(step, change(desk.document.project, *argument))
