"""One box that finds commands, pages, metrics and help."""

import re
from collections.abc import Callable, Sequence

from msgspec import Struct
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QListWidget, QWidget

from gui import theme
from gui.widgets.dialog import Dialog
from gui.widgets.labels import Label
from gui.widgets.layouts import column, configured

_MOST_SHOWN = 40
_FILLERS = {"a", "an", "the", "i", "my", "is", "do", "how", "what", "to", "of"}


class Entry(Struct, frozen=True):
    """`place` says where it lives. It is also found by its other `names`, and last of all by its `text`."""

    title: str
    place: str
    request: str
    names: tuple[str, ...] = ()
    text: str = ""


def _words(text: str) -> list[str]:
    return re.findall(r"\w+[+-]?(?!\w)", text.casefold().replace("−", "-"))


def matches(entries: Sequence[Entry], query: str) -> list[Entry]:
    """Every word must begin one of the entry's. A whole name comes first, and a mention in the help last."""
    typed = _words(query)
    wanted = [word for word in typed if word not in _FILLERS] or typed

    def rank(entry: Entry) -> int | None:
        names = [entry.title, *entry.names]
        if typed in map(_words, names):
            return 0
        for at, text in enumerate((entry.title, " ".join(names), " ".join([*names, entry.place, entry.text])), 1):
            words = _words(text)
            if all(any(word.startswith(start) for word in words) for start in wanted):
                return at + 2 * bool(entry.text)
        return None

    ranked = [(found, entry) for entry in entries if (found := rank(entry)) is not None]
    return [entry for _, entry in sorted(ranked, key=lambda each: each[0])][:_MOST_SHOWN]


class Search(Dialog):
    def __init__(self, parent: QWidget, entries: Sequence[Entry], follow: Callable[[str], object]) -> None:
        self.entries, self.follow, self.found = entries, follow, list[Entry]()
        self.box = configured(QLineEdit(placeholderText="Such as recall, cheapest or export"), accessibleName="Find")
        self.list = configured(QListWidget(), accessibleName="What was found", minimumHeight=theme.px(280))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.nothing = Label(muted=True)
        super().__init__(parent, "Find anything", column(self.box, self.list, self.nothing), "Go", width=520)
        self.box.textChanged.connect(self._look)
        self.list.itemClicked.connect(self.confirm)
        self.list.currentTextChanged.connect(self.box.setAccessibleDescription)
        self._look("")

    def _look(self, query: str) -> None:
        self.found = matches(self.entries, query)
        self.list.clear()
        self.list.addItems([f"{entry.title}   ·   {entry.place}" for entry in self.found])
        self.list.setCurrentRow(0)
        self.action.setEnabled(bool(self.found))
        self.nothing.say("" if self.found else "Nothing has those words. Try fewer, or others.")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """The arrows choose a result while the typing stays in the box."""
        if self.found and (step := {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}.get(Qt.Key(event.key()))):
            self.list.setCurrentRow((self.list.currentRow() + step) % len(self.found))
        else:
            super().keyPressEvent(event)

    def confirm(self) -> None:
        request = self.found[self.list.currentRow()].request
        self.accept()
        self.follow(request)
