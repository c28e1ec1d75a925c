"""The headline figures, each with a small plot of its interval."""

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from core.sections.blocks import KeyFigure, KeyFigures
from core.wording import numbers
from core.wording.actions import Action
from gui import theme
from gui.widgets.controls import Button
from gui.widgets.labels import tooltip
from gui.widgets.surface import draw_interval, inside_edge, paint_sheet


class Tile(Button):
    """Painted whole, so that a new number costs no layout."""

    followed = Signal(str)

    def __init__(self) -> None:
        super().__init__(action=self._follow)
        self.card: KeyFigure | None = None
        self.cut: list[str] = []  # The lines that were too long when last painted. The tooltip has them whole.
        self.setFixedHeight(theme.px(112))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    @property
    def value(self) -> str:
        return numbers.point(self.card.estimate, self.card.unit) if self.card else ""

    def present(self, card: KeyFigure) -> None:
        if card != self.card:
            has_same_edge = self.card and self.card.projected == card.projected
            self.card = card
            self.setAccessibleName(f"{card.name} {self.value}. {card.interval}. {card.detail}")
            method = f" Interval: {card.estimate.method}." if card.estimate.method else ""
            self.setToolTip(tooltip(f"{card.detail}.{method} Click for the working."))
            self.update(inside_edge(self) if has_same_edge else self.rect())

    def paintEvent(self, event: QPaintEvent) -> None:
        if not (card := self.card):
            return
        colours, margin = theme.style(), theme.px(13)
        width, self.cut = self.width() - 2 * margin, []
        with QPainter(self) as painter:

            def write(text: str, baseline: int, size: int, colour: str, bold: bool = False) -> None:
                for fitted in range(size, size - 3, -1):
                    painter.setFont(theme.font(fitted, bold))
                    if painter.fontMetrics().horizontalAdvance(text) <= width:
                        break
                else:
                    self.cut.append(text)
                    text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, width + 1)
                painter.setPen(QColor(colour))
                painter.drawText(margin, theme.px(baseline), text)

            edge = colours.accent if self.hasFocus() else colours.caution_edge if card.projected else colours.border
            fill = colours.caution if card.projected else colours.surface
            paint_sheet(painter, self, event, QColor(fill), QColor(edge))
            write(card.name, 23, 13, colours.text)
            write(self.value, 53, 27, colours.text, bold=True)
            write(card.interval, 85, 12, colours.muted)
            write(card.detail, 101, 12, colours.muted)
            draw_interval(painter, QRectF(margin + 3, theme.px(60), width - 6, 10), card.bar, colours.accent)

    def _follow(self) -> None:
        if self.card:
            self.followed.emit(Action.METRIC.of(self.card.key))


class Headline(QWidget):
    followed = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.tiles = [Tile() for _ in range(4)]
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(10)
        self._least = theme.px(190)
        self._arrange(4)
        for tile in self.tiles:
            tile.followed.connect(self.followed)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if (across := 4 if self.width() >= 4 * self._least else 2) != self._across:
            self._arrange(across)

    def _arrange(self, across: int) -> None:
        self._across = across
        for at, tile in enumerate(self.tiles):
            self._grid.addWidget(tile, *divmod(at, across))

    def present(self, block: KeyFigures) -> None:
        for tile, card in zip(self.tiles, block.cards, strict=True):
            tile.present(card)
