"""Giving one more column of numbers a role, from the page that wants it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from core.errors import InputError, Progress
from core.files.cases.changing import Proposal
from core.files.cases.finding import Lost
from core.files.cases.profiles import profiles
from core.files.cases.suggest import spare_numbers
from core.quoting import quoted
from gui.document import Document, State
from gui.panels.preparing.changes import Changes, replay_of
from gui.widgets.controls import Choice, link_button
from gui.widgets.file_choice import recent_files
from gui.widgets.layouts import column


def _present(state: State) -> Proposal:
    assert state.project.source
    return Proposal(state.project.source, state.project.tests)


def _spare_numbers(state: State, progress: Progress) -> list[str] | Lost:
    now = _present(state)
    if isinstance(replay := replay_of(state, now, recent_files(), progress), Lost):
        return replay
    table = replay.store(now.source, now.models, progress).table
    if not (spare := spare_numbers(profiles(table), now.source, now.models)):
        raise InputError(
            f"{quoted(now.source.name)} has no other column of numbers. Link a file that has, on the Data tab."
        )
    return spare


class ColumnChoice(QWidget):
    """A link at first, since the file may have to be found again before its columns can be listed."""

    def __init__(
        self,
        document: Document,
        name: str,
        offer: str,
        without: str,
        propose: Callable[[Proposal, str | None], Proposal],
    ) -> None:
        super().__init__()
        self.document, self._without = document, without
        self._spare: tuple[object, list[str]] = None, []
        self.link, self.box, self.changes = link_button(offer, self.look), Choice(name, letters=24), Changes(document)
        self.box.chosen.connect(
            lambda name: self.changes.apply("change a column’s role", propose(_present(document.state), name))
        )
        self.setLayout(column(self.box, self.link, self.changes, spacing=4))
        self._offer = offer
        self._current: str | None = None

    def look(self) -> None:
        self.changes.work(partial(_spare_numbers, self.document.state), self._list)

    def _list(self, names: list[str]) -> None:
        self._spare = self.document.state.files, [*filter(None, [self._current]), *names]
        self.show_column(self._current)
        self.box.setFocus(Qt.FocusReason.TabFocusReason)
        if self.box.isVisible():  # Closed, it would show only the choice of having no column.
            self.box.showPopup()

    def show_column(self, current: str | None, is_in_use: bool = True) -> None:
        """While the page has no use for the column, there is only the offer."""
        names = self._spare[1] if self._spare[0] is self.document.state.files else []
        self._current = current
        if not self.changes.is_busy:
            self.box.offer(
                {None: self._without} | {name: f"From the column {quoted(name)}" for name in (*names, current) if name},
                current,
            )
        self.box.setVisible(is_in_use and bool(names or current))
        self.link.setText("Choose another column…" if is_in_use and current else self._offer)
        self.link.setVisible(not (is_in_use and names))
