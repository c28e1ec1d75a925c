"""What does not fit on the screen: text that is cut, and anything that scrolls sideways."""

from itertools import combinations

from matplotlib.text import Text
from PySide6.QtGui import QTextDocument
from PySide6.QtWidgets import QAbstractButton, QAbstractScrollArea, QLabel, QLineEdit, QTabBar, QWidget

from gui.blocks.canvas import Canvas
from gui.blocks.headline import Tile
from gui.blocks.table import TableView
from gui.panels.grid_parts import Caption
from gui.widgets.controls import Choice
from gui.widgets.labels import Label
from tests.driver import visible


def _label_is_cut(label):
    document = QTextDocument(defaultFont=label.font(), documentMargin=0)
    document.setHtml(label.text())
    document.setTextWidth(label.contentsRect().width())
    box = label.contentsRect()
    return document.idealWidth() > box.width() + 1 or document.size().height() > box.height() + 2


def _chart_faults(canvas):
    axes = canvas._axes
    if axes is None:  # Not yet scrolled into view.
        return
    sheet, texts = axes.figure.bbox.padded(2), axes.texts
    boxes = [(text, Text.get_window_extent(text)) for text in texts if text.get_text() and text.get_visible()]
    for text, box in boxes:
        if not (sheet.contains(box.x0, box.y0) and sheet.contains(box.x1, box.y1)):
            yield f"“{text.get_text()}” runs off “{canvas.chart.title}”"
    upright = [(text, box.padded(-1)) for text, box in boxes if text.get_rotation() % 90 == 0]
    for (first, a), (second, b) in combinations(upright, 2):
        if a.overlaps(b):
            yield f"“{first.get_text()}” collides with “{second.get_text()}” in “{canvas.chart.title}”"


def _table_faults(table):
    for row in range(min(table.rowCount(), 40)):
        if table.columnSpan(row, 0) == 1 and table.sizeHintForRow(row) > table.rowHeight(row) + 2:
            yield f"the row “{table.item(row, 0).text()}” is cut"


def faults(shell):
    for area in visible(shell, QAbstractScrollArea):
        if area.horizontalScrollBar().maximum() and (isinstance(area, TableView) or hasattr(area, "widgetResizable")):
            yield f"{area.accessibleName() or area.objectName()} scrolls sideways"
    for widget in visible(shell, QWidget):
        width = widget.fontMetrics().horizontalAdvance
        if isinstance(widget, Label) and _label_is_cut(widget):
            yield f"“{widget.plain_text}” is cut"
        elif isinstance(widget, Tile | Caption):
            widget.grab()  # Even if it is scrolled out of view.
            yield from (f"“{text}” is cut" for text in widget.cut)
        elif isinstance(widget, QAbstractButton | QTabBar) and widget.width() < widget.sizeHint().width():
            yield f"“{widget.accessibleName() or widget.text()}” is squeezed"
        elif isinstance(widget, Choice) and width(widget.currentText()) > widget.width() - 34:
            yield f"the choice “{widget.currentText()}” is cut"
        elif (
            isinstance(widget, QLineEdit)
            and not widget.text()
            and width(widget.placeholderText()) > widget.width() - 20
        ):
            yield f"the hint “{widget.placeholderText()}” is cut"
        elif type(widget) is QLabel and width(widget.text()) > widget.width():
            yield f"“{widget.text()}” is cut"
        elif isinstance(widget, Canvas):
            yield from _chart_faults(widget)
        elif isinstance(widget, TableView):
            yield from _table_faults(widget)
