"""A chart with its title, its legend and its menu."""

import re
from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QResizeEvent
from PySide6.QtWidgets import QMenu, QSizePolicy, QWidget

from core.charts import render
from core.charts.chart import Chart, Key
from core.errors import Progress
from core.files.disk import atomic_write
from core.quoting import quoted
from core.sections.blocks import Figure
from gui import theme
from gui.blocks.canvas import Canvas
from gui.blocks.clipboard import copy_chart
from gui.widgets.controls import link_button
from gui.widgets.dialog import Waiting
from gui.widgets.file_choice import choose_target
from gui.widgets.labels import Prose, escaped
from gui.widgets.layouts import column, row
from gui.widgets.messages import mention

_MOST_IN_A_LINE, _LONG_ENTRY = 5, 32
_MARKS = {"dot": "●", "ring": "○", "diamond": "◆", "solid": "——", "dashed": "– –", "dotted": "···", "dashdot": "–·–"}


def _unbreakable(text: str) -> str:
    """No-break spaces and word joiners keep an entry on one line, except after a comma."""
    return escaped(re.sub("([…/–—-])", "\\1\u2060", text).replace(" ", "\xa0").replace(",\xa0", ", "))


def _legend(keys: Sequence[Key]) -> str:
    def entry(key: Key) -> str:
        mark, colour = _unbreakable(_MARKS[key.mark]), theme.style().colour(key.colour)
        return f'<b style="color:{colour}">{mark}</b>&nbsp;{_unbreakable(key.text)}'

    entries = list(map(entry, keys))
    if len(keys) > _MOST_IN_A_LINE or any(len(key.text) > _LONG_ENTRY for key in keys):
        return f'<table align="center">{"".join(f"<tr><td align=left>{entry}</td></tr>" for entry in entries)}</table>'
    return " &nbsp;&nbsp; ".join(entries)


def _framing(chart: Chart) -> object:
    return chart.heading, chart.legend, chart.height, chart.tallest, chart.most_height


class FigureView(QWidget):
    enlarged = Signal()
    tabulated = Signal(object)

    def __init__(self, switch: QWidget | None, least_height: int | None, can_enlarge: bool) -> None:
        super().__init__()
        self.least_height, self.canvas, self.title = least_height, Canvas(), Prose(bold=True)
        self.legend = Prose(size=12)
        self.legend.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.menu = QMenu(self)
        if can_enlarge:
            self.menu.addAction("Enlarge", self.enlarged.emit)
        self.menu.addAction("Copy picture", lambda: copy_chart(self.chart))
        self.menu.addAction("Save picture…", partial(self._save, render.SLIDE))
        journal = self.menu.addMenu("Save for a journal")
        for name, sheet in (("One column", render.ONE_COLUMN), ("Two columns", render.TWO_COLUMNS)):
            journal.addAction(f"{name} wide ({sheet.millimetres:g} mm)…", partial(self._save, sheet))
        self.menu.addAction("Show as a table", lambda: self.tabulated.emit(self.chart))
        self.more = more = link_button("•••")
        more.setAccessibleName("Enlarge, copy or save the chart")
        more.setToolTip(more.accessibleName())
        more.setMenu(self.menu)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Expanding)
        header = row(self.title, *filter(None, (switch, more)), spacing=6, stretch=(1,))
        self.setLayout(column(header, self.canvas, self.legend, None, spacing=2, stretch=(0, 1000)))
        if switch:
            switch.show()

    @property
    def chart(self) -> Chart:
        assert self.canvas.chart
        return self.canvas.chart

    def present(self, block: Figure) -> None:
        chart, shown = block.chart, self.canvas.chart
        self.canvas.present(chart)
        if shown is None or _framing(chart) != _framing(shown):
            self.title.say(chart.heading)
            self.legend.setText(_legend(chart.legend))
            self.legend.setVisible(bool(chart.legend) and not chart.tags)
            self.canvas.setMinimumHeight(theme.px(self.least_height or chart.height))
            self._limit_height()

    def _save(self, sheet: render.Sheet) -> None:
        chart, suffixes = self.chart, ("png", "svg", "pdf", "tiff") if sheet.titled else ("tiff", "pdf", "svg", "png")
        path = choose_target(self, "Save picture", chart.title, {f".{suffix}": suffix.upper() for suffix in suffixes})
        if path is None:
            return

        def write(_: Progress) -> None:
            with atomic_write(path) as file:
                file.write(render.picture(chart, sheet, path.suffix.lower()[1:]))

        window = self.window()
        Waiting(window, "Saving…", write, lambda _: mention(window, f"The picture was saved as {quoted(path.name)}."))

    def _limit_height(self) -> None:
        if chart := self.canvas.chart:
            most = min(int(self.width() * (chart.tallest or (1 if chart.square else 100))), theme.px(chart.most_height))
            self.canvas.setMaximumHeight(max(most, self.canvas.minimumHeight()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._limit_height()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.menu.popup(event.globalPos())
