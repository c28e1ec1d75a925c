"""A page is a few cards. Each is built when first seen, and refreshed only while seen."""

from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QFocusEvent, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QLayout, QScrollArea, QWidget

from core.evaluation import Evaluation
from core.sections import needs
from core.sections.blocks import Block, Notice, Paragraph
from core.sections.topics import Topic
from core.wording.text import plain
from gui import theme
from gui.document import Document
from gui.panels.card import Card, Part
from gui.widgets.layouts import Item, column, configured, holding, row

_ABOVE, _BELOW, _TALLEST = 8, 10, 960


class Page(QScrollArea):
    name: str
    topic: Topic[Any]
    hint = ""  # For the status bar.
    keywords = ""  # For the search.
    is_of_one_class = False  # Where there are many: whether it sets one against the rest.

    @classmethod
    def applies(cls, evaluation: Evaluation) -> bool:
        return cls.topic.applies(evaluation)

    @classmethod
    def needs(cls, evaluation: Evaluation) -> list[Block]:
        """Said in its place where it does not apply."""
        return needs.rows(evaluation)

    @classmethod
    def form(cls, evaluation: Evaluation) -> type[Page] | None:
        """The page that stands in this one's place for this evidence, if any does."""
        return cls if cls.applies(evaluation) else None

    def __init__(self, document: Document) -> None:
        super().__init__(widgetResizable=True)
        self.document = document
        self.cards: list[Card] = []
        self._stacking: list[tuple[QBoxLayout, int]] = []
        layout = self.build()
        self._strut = configured(QWidget(self), maximumWidth=0)
        if self.cards and not any(card.view.fills for card in self.cards):
            layout = column(row(holding(layout), self._strut, spacing=0), None, spacing=0)
        layout.setContentsMargins(0, _ABOVE, 14, _BELOW)
        self.setWidget(holding(layout))

    def build(self) -> QLayout:
        raise NotImplementedError

    def card(self, part: Part, **options: Any) -> Card:
        self.cards.append(Card(self.document, part, **options))
        return self.cards[-1]

    def beside(self, *items: Item, stretch: tuple[int, ...] = (1, 1), least: int = 720) -> QBoxLayout:
        """Side by side, or stacked on a page narrower than `least`."""
        layout = row(*items, stretch=stretch)
        layout.addStretch(0)  # Or, with its cards hidden, it would hold all around it to no width.
        self._stacking.append((layout, least))
        return layout

    def bring_up(self, card: Card) -> None:
        """Once the page has been laid out."""
        QTimer.singleShot(0, self, lambda: self.ensureWidgetVisible(card, 0, 10))

    def refresh(self) -> None:
        for card in self.cards:
            card.refresh()

    def leave(self) -> None:
        for card in self.cards:
            card.leave()

    def resizeEvent(self, event: QResizeEvent) -> None:
        ways = QBoxLayout.Direction
        for layout, least in self._stacking:
            layout.setDirection(ways.LeftToRight if self.width() >= theme.px(least) else ways.TopToBottom)
        # Charts grow to fill the page, but not to the foot of a very tall one.
        height = min(self.height() - 2 * self.frameWidth() - _ABOVE - _BELOW, theme.px(_TALLEST))
        self._strut.setMinimumHeight(max(height, 0))
        super().resizeEvent(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        """Paragraphs take no focus, so a screen reader is given them here."""
        prose = (block for card in self.cards for block in card.view.blocks if isinstance(block, Paragraph | Notice))
        self.setAccessibleDescription(" ".join(plain(block.text) for block in prose))
        super().focusInEvent(event)
        # Shown only to those who came by Tab, and can now scroll with the arrow keys.
        self.setProperty("tabbed", event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason))
        self.style().polish(self)


class Lacking(Page):
    """Says what a page needs, and offers it."""

    def __init__(self, document: Document, wanted: type[Page]) -> None:
        self.wanted = wanted
        super().__init__(document)

    def build(self) -> QLayout:
        return column(self.card(lambda e: (self.wanted.needs if e.sample.is_whole else needs.checked_cases)(e)), None)
