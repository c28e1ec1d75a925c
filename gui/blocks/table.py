"""A table block: as wide as its card, sortable, selectable and copyable."""

from msgspec.structs import replace
from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRectF, QSignalBlocker, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QFontMetrics, QKeyEvent, QKeySequence, QPainter, QResizeEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableWidget,
    QTableWidgetItem,
)

from core.sections.blocks import Cell, Table, kept_together, share_width
from gui import theme
from gui.blocks.clipboard import copy_blocks
from gui.widgets.labels import tooltip
from gui.widgets.layouts import configured
from gui.widgets.surface import draw_interval

_PADDING, _GAP, _PLOT = 14, 26, 90
Index = QModelIndex | QPersistentModelIndex


def _alignment(numeric: bool) -> Qt.AlignmentFlag:
    return Qt.AlignmentFlag.AlignVCenter | (Qt.AlignmentFlag.AlignRight if numeric else Qt.AlignmentFlag.AlignLeft)


def _squeezed(cell: Cell) -> str:
    """An interval under its estimate, with a dash for "to" where that cannot be taken for a minus."""
    estimate, bracket, interval = cell.text.partition(" (")
    if not bracket or len(cell.values) != 3:
        return cell.text
    interval = interval.removesuffix(")")
    return "\u2028".join((estimate, interval if min(cell.values) < 0 else interval.replace(" to ", "–\u2060")))


def _indented(option: QStyleOptionViewItem) -> QStyleOptionViewItem:
    shifted = QStyleOptionViewItem(option)
    shifted.rect = option.rect.adjusted(theme.px(_GAP), 0, 0, 0)
    return shifted


class _BesideFigures(QStyledItemDelegate):
    """For columns with no figures: keeps words from touching those to their left, and draws the interval plots."""

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return super().sizeHint(_indented(option), index)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, _indented(option), index)
        if bar := index.data(Qt.ItemDataRole.UserRole):
            painter.save()
            draw_interval(painter, QRectF(option.rect).adjusted(16, 0, -10, 0), bar, theme.style().accent)
            painter.restore()


class TableView(QTableWidget):
    """Shows all its rows, unless it `fills` the room given and scrolls."""

    followed = Signal(str)

    def __init__(self, fills: bool = False) -> None:
        super().__init__()
        configured(self, showGrid=False, tabKeyNavigation=False)
        self.table, self.fills = Table((), ()), fills
        self._given = self.table
        self._sort: tuple[int, bool] | None = None
        self._fitted: object = None
        self._is_squeezed = False
        self._beside_figures = _BesideFigures(self)
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(theme.px(24))
        self.verticalHeader().setDefaultSectionSize(theme.px(24))
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().sectionClicked.connect(self._sort_by)
        if not fills:
            self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.itemSelectionChanged.connect(lambda: None if self.table.opens else self._follow())
        self.clicked.connect(lambda _: self._follow() if self.table.opens else None)

    def present(self, table: Table) -> None:
        self._given, before = table, self.table
        self.table = table = self._sorted(table)
        with QSignalBlocker(self):
            if (table.headers, list(map(len, table.rows))) != (before.headers, list(map(len, before.rows))):
                self._reshape(table)
                before = replace(table, rows=tuple(() for _ in table.rows), current="")
            for row, (cells, earlier) in enumerate(zip(table.rows, before.rows, strict=True)):
                for column, cell in enumerate(cells if cells != earlier else ()):
                    if not earlier or cell != earlier[column]:
                        self._put(row, column, cell)
            if table.current in table.keys and (table.current, table.keys) != (before.current, before.keys):
                self.setCurrentCell(table.keys.index(table.current), 0)
                if not self.hasFocus():
                    QTimer.singleShot(0, self, self._centre)
        self._fit()

    def _centre(self) -> None:
        self.scrollTo(self.currentIndex(), QAbstractItemView.ScrollHint.PositionAtCenter)

    def _reshape(self, table: Table) -> None:
        self.clearSpans()
        self.setRowCount(0)
        self.setRowCount(len(table.rows))
        self.setColumnCount(len(table.headers))
        self.setAccessibleName("Table of " + ", ".join(filter(None, table.headers)))
        for column, header in enumerate(table.headers):
            item = QTableWidgetItem(self._indent(column) + header)
            item.setTextAlignment(_alignment(table.is_numeric(column)) | Qt.TextFlag.TextWordWrap)
            self.setHorizontalHeaderItem(column, item)
            self.setItemDelegateForColumn(column, self._beside_figures if self._indent(column) else self.itemDelegate())
        for row in (row for row, cells in enumerate(table.rows) if len(cells) < len(table.headers)):
            self.setSpan(row, 0, 1, len(table.headers))

    def _indent(self, column: int) -> str:
        """Spaces as wide as the gap, for headers and for measuring."""
        return "\u2003\u2003" if column and not self.table.is_numeric(column) else ""

    def _heading(self, column: int) -> str:
        """Qt would indent only the first line, so the lines are broken here."""
        header, indent = self.table.headers[column], self._indent(column)
        if not indent:
            return header
        lines, room = list[str](), self.columnWidth(column) - _PADDING + 1
        for word in header.split(" "):
            if lines and self.fontMetrics().horizontalAdvance(f"{lines[-1]} {word}") <= room:
                lines[-1] += f" {word}"
            else:
                lines.append(indent + word)
        return "\n".join(lines)

    def _put(self, row: int, column: int, cell: Cell) -> None:
        item = QTableWidgetItem(_squeezed(cell) if self._is_squeezed else kept_together(cell).text)
        item.setTextAlignment(_alignment(bool(cell.unit)))
        if cell.bold:
            item.setFont(theme.font(bold=True))
        if cell.outcome:
            item.setForeground(QColor(theme.style().colour(cell.outcome)))
        if cell.tip:
            item.setToolTip(tooltip(cell.tip))
        if cell.bar:
            item.setData(Qt.ItemDataRole.UserRole, cell.bar)
        self.setItem(row, column, item)

    def _fit(self) -> None:
        full = [row for row in self.table.rows if len(row) == self.columnCount()]
        longest = [
            max((row[at] for row in full), key=lambda cell: len(cell.text), default=Cell())
            for at in range(self.columnCount())
        ]
        fitted = (self.viewport().width(), self.table.headers, self.rowCount(), [len(cell.text) for cell in longest])
        if longest and fitted != self._fitted:
            self._fitted = fitted
            self._fit_columns(longest)
            self._fit_rows(longest)

    def _widths(self, column: int, cell: Cell) -> tuple[int, int, int, int]:
        """With an interval squeezed, with it on a line of its own, with figures whole, and with nothing wrapped."""
        header, indent = self.table.headers[column], self._indent(column)
        width = QFontMetrics(theme.font(bold=cell.bold)).horizontalAdvance
        if not (cell.text or header):
            return _PLOT, _PLOT, _PLOT, _PLOT
        whole = width(indent + cell.text) + _PADDING
        broken, tight = (
            min(max(map(width, [*header.split(), *text.split(" ")])) + width(indent) + _PADDING, theme.px(160))
            for text in (_squeezed(cell).replace("\u2028", " "), kept_together(cell).text)
        )
        least = max(tight, whole if self.table.is_numeric(column) else min(whole, 100))
        return broken, tight, least, max(whole, width(indent + header) + _PADDING)

    def _fit_columns(self, longest: list[Cell]) -> None:
        """Headers and words wrap first, then figures, and last the spare columns go."""
        room, columns = self.viewport().width(), [self._widths(at, cell) for at, cell in enumerate(longest)]
        while len(columns) > len(longest) - self.table.spare_columns and sum(each[2] for each in columns) > room:
            columns.pop()
        steps = list(zip(*columns, strict=True))
        step = next((at for at in (2, 1) if sum(steps[at]) <= room), 0)
        if (step == 0) != self._is_squeezed:
            self._is_squeezed = step == 0
            for row, cells in enumerate(self.table.rows):
                for column, cell in enumerate(cells):
                    self._put(row, column, cell)
        widths = share_width(steps[step], steps[step + 1], room)
        extra = max(room - sum(widths), 0) / len(widths)
        for column in range(len(longest)):
            self.setColumnHidden(column, column >= len(widths))
        for column, share in enumerate(widths):
            self.setColumnWidth(column, int(share + extra))
            if item := self.horizontalHeaderItem(column):
                item.setText(self._heading(column))

    def _fit_rows(self, longest: list[Cell]) -> None:
        metrics, header = self.fontMetrics(), self.horizontalHeader()
        boxes = (
            metrics.boundingRect(0, 0, self.columnWidth(at) - 8, 0, Qt.TextFlag.TextWordWrap, self._heading(at))
            for at in range(len(self.table.headers))
            if not self.isColumnHidden(at)
        )
        header.setFixedHeight(max(box.height() for box in boxes) + 10)
        wraps = any(
            self.columnWidth(at) < metrics.horizontalAdvance(self._indent(at) + cell.text) + _PADDING - 1
            for at, cell in enumerate(longest)
            if not self.isColumnHidden(at)
        )
        if wraps or self.verticalHeader().length() > self.rowCount() * theme.px(24):
            for row in range(self.rowCount()):  # With a gap, or wrapped rows would run together.
                self.setRowHeight(row, max(self.sizeHintForRow(row) + theme.px(7), theme.px(24)))
        if not self.fills:
            bar = self.horizontalScrollBar().sizeHint().height() if header.length() > self.viewport().width() else 0
            self.setFixedHeight(header.height() + self.verticalHeader().length() + 2 + bar)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _sorted(self, table: Table) -> Table:
        if not self._sort or self._sort[0] >= len(table.headers):
            return table
        column, descending = self._sort
        cells = [row[column] for row in table.rows]
        order = sorted(
            range(len(cells)), key=lambda at: (cells[at].values, cells[at].text.casefold()), reverse=descending
        )
        headers = [header + (" ↓" if descending else " ↑") * (at == column) for at, header in enumerate(table.headers)]
        keys = tuple(table.keys[at] for at in order) if table.keys else ()
        return replace(table, headers=tuple(headers), rows=tuple(table.rows[at] for at in order), keys=keys)

    def _sort_by(self, column: int) -> None:
        if self.table.sortable:
            self._sort = (column, self._sort == (column, False))
            self.present(self._given)

    def _selected_rows(self) -> list[int]:
        return sorted({index.row() for index in self.selectedIndexes()})

    def _follow(self) -> None:
        if len(rows := self._selected_rows()) == 1 and self.table.keys and self.table.keys[rows[0]]:
            self.followed.emit(self.table.keys[rows[0]])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            rows = self._selected_rows()
            chosen = tuple(self.table.rows[at] for at in rows) if len(rows) > 1 else self.table.rows
            copy_blocks([Table(self._given.headers, chosen)])
        elif self.table.opens and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.selectRow(max(self.currentRow(), 0))
            self._follow()
        elif event.key() == Qt.Key.Key_S and not event.modifiers():
            self._sort_by(max(self.currentColumn(), 0))
        else:
            super().keyPressEvent(event)
