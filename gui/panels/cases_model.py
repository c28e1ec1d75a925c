"""The rows of the Data tab, as Qt asks for them."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, Qt
from PySide6.QtGui import QColor

from core.sections.cases import Cases
from gui import theme
from gui.blocks.table import Index
from gui.widgets.labels import tooltip

ROLE = Qt.ItemDataRole.UserRole
_PAGE, _MOST_PAGES = 128, 400
_LONGEST_SHOWN, _LONGEST_TIP = 300, 1500
_MARKS = {"tp": "●", "fn": "○", "fp": "●", "tn": "○"}


class CasesModel(QAbstractTableModel):
    """Turns cells into text a page at a time, so any number of them costs the same. The outcome comes first."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.cases: Cases | None = None
        self.headers: list[str] = []
        self._places: list[int] = []
        self._roles: Sequence[str] = ()
        self._pages: dict[tuple[int, int], list[str]] = {}

    def present(self, cases: Cases | None, roles: Sequence[str] = ()) -> None:
        """`roles` has one for each of the cases' columns."""
        self.beginResetModel()
        self.cases, self._pages, self._roles = cases, {}, roles
        self._places = cases.reading_order if cases else []
        names = cases.headers if cases else []
        self.headers = [names[at] for at in self._places]
        self.endResetModel()

    def name(self, column: int) -> str:
        assert self.cases
        return self.cases.columns[self._places[column]].name

    def title(self, column: int) -> str:
        order = self.cases and self.cases.order
        if order and order.column == self.name(column):
            return f"{self.headers[column]} {'↓' if order.descending else '↑'}"
        return self.headers[column]

    def is_numeric(self, column: int) -> bool:
        return bool(self.cases and self.cases.columns[self._places[column]].is_numeric)

    def text(self, line: int, column: int) -> str:
        assert self.cases
        page, at = divmod(line, _PAGE)
        if (page, column) not in self._pages:
            if len(self._pages) > _MOST_PAGES:
                self._pages.clear()
            self._pages[page, column] = self.cases.texts(self._places[column], page * _PAGE, (page + 1) * _PAGE)
        return self._pages[page, column][at]

    def rowCount(self, parent: Index = QModelIndex()) -> int:
        return len(self.cases.indices) if self.cases else 0

    def columnCount(self, parent: Index = QModelIndex()) -> int:
        return len(self.headers)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        line, column, roles = index.row(), index.column(), Qt.ItemDataRole
        if self.cases is None:
            return None
        if role == roles.DisplayRole:
            text, outcome = " ".join(self.text(line, column)[:_LONGEST_SHOWN].split()), self.cases.outcome(line)
            return f"{_MARKS[outcome]} {text}" if outcome and not column else text
        if role == roles.ForegroundRole:
            outcome, colours = self.cases.outcome(line), theme.style()
            return QColor(colours.muted if outcome is None else colours.text if column else colours.colour(outcome))
        if role == roles.TextAlignmentRole and self.is_numeric(column):
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        if role == roles.ToolTipRole and len(text := self.text(line, column)) > 30:
            return tooltip(text[:_LONGEST_TIP])
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if orientation != Qt.Orientation.Horizontal or not 0 <= section < len(self.headers):
            return None
        name, its_role = self.headers[section], self._roles[self._places[section]]
        texts: dict[int, str] = {
            Qt.ItemDataRole.DisplayRole: name,
            Qt.ItemDataRole.AccessibleTextRole: f"{name}, {its_role}" if its_role else name,
            ROLE: its_role,
        }
        return texts.get(role)
