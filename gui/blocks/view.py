"""Blocks as widgets. While the kinds of block stay the same, the widgets are kept and only their content changes."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QMenu, QWidget

from core.charts.chart import Chart
from core.sections.blocks import Block, Figure, Heading, KeyFigures, Notice, Paragraph, Table, chart_table
from gui import theme
from gui.blocks.clipboard import copy_blocks
from gui.blocks.figure import FigureView
from gui.blocks.headline import Headline
from gui.blocks.table import TableView
from gui.widgets.dialog import Dialog
from gui.widgets.labels import Prose
from gui.widgets.layouts import column


def _kind(block: Block) -> object:
    return type(block), isinstance(block, Paragraph) and (block.muted, block.leads)


class BlocksView(QWidget):
    """A `switch` sits beside the title of the chart. With `fills`, tables scroll inside the room given."""

    followed = Signal(str)
    figure_made = Signal(object)

    def __init__(
        self,
        switch: QWidget | None = None,
        chart_height: int | None = None,
        fills: bool = False,
        can_enlarge: bool = False,
    ) -> None:
        super().__init__()
        self.switch, self.chart_height, self.fills, self.can_enlarge = switch, chart_height, fills, can_enlarge
        self.blocks: list[Block] = []
        self.views: list[Any] = []
        self._column = column(None, spacing=8)
        self.setLayout(self._column)

    def present(self, blocks: Sequence[Block]) -> None:
        kept = 0
        while kept < min(len(blocks), len(self.blocks)) and _kind(blocks[kept]) == _kind(self.blocks[kept]):
            kept += 1
        for view in self.views[kept:]:
            if self.switch and view.isAncestorOf(self.switch):
                self.switch.setParent(self)
            self._column.removeWidget(view)
            view.hide()
            view.deleteLater()
        earlier, self.blocks, self.views = self.blocks[:kept], list(blocks), self.views[:kept]
        for at, block in enumerate(blocks):
            if at >= kept:
                self.views.append(self._view_for(block))
                grows = isinstance(block, Figure) or (self.fills and isinstance(block, Table))
                self._column.insertWidget(at, self.views[at], 1000 * grows)
            if at >= kept or block != earlier[at]:
                if isinstance(block, Heading | Paragraph | Notice):
                    self.views[at].say(block.text)
                else:
                    self.views[at].present(block)

    @property
    def has_chart(self) -> bool:
        return any(isinstance(block, Figure) for block in self.blocks)

    def present_charts(self, blocks: Sequence[Block]) -> None:
        """The rest stays as it is."""
        charts = (block for block in blocks if isinstance(block, Figure))
        self.present([next(charts, block) if isinstance(block, Figure) else block for block in self.blocks])

    def _view_for(self, block: Block) -> QWidget:
        if isinstance(block, Figure):
            figure = FigureView(self.switch, self.chart_height, self.can_enlarge)
            figure.tabulated.connect(self._show_data)
            self.figure_made.emit(figure)
            return figure
        if isinstance(block, Table | KeyFigures):
            view = TableView(self.fills) if isinstance(block, Table) else Headline()
            view.followed.connect(self.followed)
            return view
        muted = isinstance(block, Paragraph) and block.muted
        kind = "notice" if isinstance(block, Notice) else ""
        size = (
            18
            if isinstance(block, Paragraph) and block.leads
            else 12
            if muted
            else 14
            if isinstance(block, Paragraph)
            else 13
        )
        prose = Prose(kind=kind, muted=muted, size=size, bold=isinstance(block, Heading))
        prose.linkActivated.connect(self.followed, Qt.ConnectionType.QueuedConnection)
        return prose

    def _show_data(self, chart: Chart) -> None:
        table = BlocksView(fills=True)
        dialog = Dialog(self, chart.title, column(table))
        table.present([chart_table(chart)])
        dialog.add_button("Copy", lambda: copy_blocks(table.blocks))
        dialog.resize(theme.px(600), theme.px(520))
        dialog.open()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for view, block in zip(self.views, self.blocks, strict=True):
            if view.geometry().contains(event.pos()):
                shown = view.table if isinstance(view, TableView) else block
                menu.addAction(
                    "Copy table" if isinstance(block, Table | KeyFigures) else "Copy paragraph",
                    lambda shown=shown: copy_blocks([shown]),
                )
        menu.addAction("Copy all of this", lambda: copy_blocks(self.blocks))
        menu.popup(event.globalPos())
