"""The first rows of the file, with the chosen columns tinted."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QTableWidget, QTableWidgetItem

from core.files.cleaning.typed_table import find_typed_table
from core.files.formats.table import Table
from core.quoting import shortened
from gui import theme
from gui.widgets.labels import tooltip
from gui.widgets.layouts import configured

_MOST_ROWS, _MOST_COLUMNS, _LONGEST = 60, 60, 200
_WIDE = 240  # A column is wider than this only where there is room to spare.


class Preview(QTableWidget):
    def __init__(self) -> None:
        super().__init__()
        name = "The rows as they will be read"
        configured(self, objectName="framed", accessibleName=name, tabKeyNavigation=False, wordWrap=False)
        self.names: Sequence[str] = ()
        self._widths: list[int] = []
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self.verticalHeader().setDefaultSectionSize(theme.px(22))

    def present(self, table: Table) -> None:
        if find_typed_table(table.head):
            rows, first = table.head, 1
            self.names = [f"Column {at + 1}" for at in range(max(map(len, rows)))]
        else:
            rows, first, self.names = table.preview[:_MOST_ROWS], table.first_row, table.names[:_MOST_COLUMNS]
        self.setRowCount(0)
        self.setRowCount(len(rows))
        self.setColumnCount(len(self.names))
        hidden = set(map(table.row_number, table.hidden[:_MOST_ROWS]))
        numbers = range(first, first + len(rows))
        self.setVerticalHeaderLabels([f"{number} (hidden)" if number in hidden else str(number) for number in numbers])
        self.verticalHeader().setVisible(table.origins is None)  # Rows of several files have no one number.
        for place, name in enumerate(self.names):
            header, labels = QTableWidgetItem(shortened(name, _LONGEST)), table.value_labels.get(place, {})
            header.setToolTip(tooltip(table.variable_labels.get(name, "")))
            self.setHorizontalHeaderItem(place, header)
            for at, row in enumerate(rows):
                text = labels.get(row[place], row[place]) if place < len(row) else ""
                self.setItem(at, place, QTableWidgetItem(shortened(text, _LONGEST)))
        self._widths = [
            max(self.sizeHintForColumn(place), self.horizontalHeader().sectionSizeHint(place)) + 12
            for place in range(len(self.names))
        ]
        self._fit()

    def _fit(self) -> None:
        wide = theme.px(_WIDE)
        spare = self.viewport().width() - sum(min(width, wide) for width in self._widths)
        widest = wide + max(spare, 0) // max(sum(width > wide for width in self._widths), 1)
        for place, width in enumerate(self._widths):
            self.setColumnWidth(place, min(width, widest))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def tint(self, truths: Sequence[str], chosen: Sequence[str]) -> None:
        colours = dict.fromkeys(chosen, theme.style().fp) | dict.fromkeys(truths, theme.style().accent)
        for place, name in enumerate(self.names):
            background = theme.tint(colours[name], 0.12) if name in colours else None
            for item in filter(None, (self.item(at, place) for at in range(self.rowCount()))):
                item.setData(Qt.ItemDataRole.BackgroundRole, background)
