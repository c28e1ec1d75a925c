"""The results. Tabs and their pages have fixed names and places, so that they can be learnt."""

from functools import partial

from msgspec import Struct
from PySide6.QtCore import Signal
from PySide6.QtGui import QKeySequence, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QStackedWidget, QWidget

from core.wording.actions import Action
from gui import theme
from gui.document import Document
from gui.panels import compare, costs, data, threshold
from gui.panels.checking.pages import NewData, OverTime
from gui.panels.flagging import Flagging
from gui.panels.metrics import Metrics
from gui.panels.one_case import OneCase
from gui.panels.overview import Overview
from gui.panels.page import Lacking, Page
from gui.panels.use import Prevalence
from gui.widgets.controls import Button, TabBar, link_button
from gui.widgets.layouts import column, configured, holding, row

FIND_KEY = "Ctrl+K"
_WIDEST = 1760  # Lines any longer are hard to read.


class Tab(Struct, frozen=True):
    title: str
    help_page: str
    pages: tuple[type[Page], ...]
    needs_file: bool = False


TABS = (
    Tab("Overview", "getting-started", (Overview,)),
    Tab("Metrics", "glossary", (Metrics,)),
    Tab("Threshold", "thresholds", (threshold.Choose, threshold.Curves, threshold.Listing, threshold.Calibration)),
    Tab("Costs", "costs", (costs.Costs, costs.Gains)),
    Tab("Compare", "comparing", (compare.Models, compare.Groups, OverTime, NewData)),
    Tab("Use", "using", (OneCase, Prevalence, Flagging)),
    Tab("Data", "preparing-a-file", (data.RowList, data.Account), needs_file=True),
)


class Tabs(QWidget):
    refreshed = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document, self.tab = document, TABS[0]
        self._chosen: dict[Tab, type[Page]] = {}
        self._pages: dict[tuple[type[Page], type[Page] | None], Page] = {}
        self.bar, self.page_bar, self._stack = TabBar("Results", "tabs"), TabBar("Pages", "pages"), QStackedWidget()
        # Not in the menu bar's corner, which a native menu bar does not show.
        self.finder, self.export = (
            configured(Button(text, partial(document.requested.emit, action)), objectName=look)
            for text, action, look in (("Find", Action.FIND, "finder"), ("Report…", Action.REPORT, "primary"))
        )
        self.finder.setAccessibleName("Find anything")
        buttons = row(None, self.finder, self.export, spacing=8)
        buttons.setContentsMargins(0, 0, 0, 3)
        self.unfold = configured(link_button("› Inputs", partial(document.requested.emit, Action.FOLD)), visible=False)
        self._top = row(row(self.unfold, self.bar, None, spacing=16), buttons, spacing=0)
        heading = column(configured(holding(self._top), objectName="ruled"), row(self.page_bar, None), spacing=0)
        heading.setContentsMargins(0, 0, 14, 0)
        self._frame = column(heading, self._stack, spacing=0, stretch=(0, 1))
        self.setLayout(self._frame)
        self.setMinimumWidth(300)
        self.setFocusProxy(self.bar)
        self.bar.currentChanged.connect(lambda at: self._open(self.shown[at]))
        self.page_bar.currentChanged.connect(lambda at: self.show_page(self.tab.pages[at]))
        document.changed.connect(self.refresh)

    @property
    def shown(self) -> list[Tab]:
        return [tab for tab in TABS if self.document.project.source or not tab.needs_file]

    @property
    def kind(self) -> type[Page]:
        return self._chosen.get(self.tab, self.tab.pages[0])

    @property
    def page(self) -> Page:
        kind, form = key = self.kind, self.kind.form(self.document.evaluation)
        if key not in self._pages:
            self._pages[key] = form(self.document) if form else Lacking(self.document, kind)
            self._pages[key].setAccessibleName(f"{kind.name} page")
            self._stack.addWidget(self._pages[key])
        return self._pages[key]

    def _turn_to(self, tab: Tab) -> None:
        self.tab = tab
        self.refresh()

    def _open(self, tab: Tab) -> None:
        """Until one of its pages has been chosen, at the first that has something to show."""
        if first := next((page for page in tab.pages if page.form(self.document.evaluation)), None):
            self._chosen.setdefault(tab, first)
        self._turn_to(tab)

    def show_page(self, kind: type[Page]) -> None:
        tab = next(tab for tab in TABS if kind in tab.pages)
        self._chosen[tab] = kind
        self._turn_to(tab)

    def go_to[Shown: Page](self, kind: type[Shown]) -> Shown | None:
        """Gives the page if it applies. The keyboard's focus comes along, unless the page is already on show."""
        before = self._stack.currentWidget()
        self.show_page(kind)
        if (page := self.page) is not before:
            page.setFocus()
        return page if isinstance(page, kind) else None

    def start_afresh(self) -> None:
        """Other work starts on the Overview, with every tab at its first page and no switch thrown."""
        self._chosen.clear()
        for page in self._pages.values():
            page.leave()
            self._stack.removeWidget(page)
            page.deleteLater()
        self._pages.clear()
        self._turn_to(TABS[0])

    def step(self, by: int) -> None:
        self._open(self.shown[(self.shown.index(self.tab) + by) % len(self.shown)])

    def refresh(self) -> None:
        shown = self.shown
        self.tab = self.tab if self.tab in shown else shown[0]
        if self.bar.offer([tab.title for tab in shown], shown.index(self.tab)):
            self._fit()
        self.page_bar.offer([page.name for page in self.tab.pages], self.tab.pages.index(self.kind))
        self.page_bar.setVisible(self.kind.name != self.tab.title)
        self.export.setEnabled(bool(self.document.evaluation.counts.total))
        page, before = self.page, self._stack.currentWidget()
        if page is not before:
            if isinstance(before, Page):
                before.leave()
            self._stack.setCurrentWidget(page)
        page.refresh()
        self.refreshed.emit()

    def _fit(self) -> None:
        """As the room shrinks, the search loses its hint, and then the buttons move above the tabs."""
        side = max(self.width() - theme.px(_WIDEST), 0) // 2
        self._frame.setContentsMargins(14 + side, 6, side, 0)
        spare = self.width() - 28 - self.bar.sizeHint().width() - self.export.sizeHint().width()
        spare -= 0 if self.unfold.isHidden() else self.unfold.sizeHint().width() + 16
        key = QKeySequence(FIND_KEY).toString(QKeySequence.SequenceFormat.NativeText)
        self.finder.setText(f"Find anything   {key}" if spare > theme.px(190) else "Find")
        fits, ways = spare >= self.finder.sizeHint().width() + 8, QBoxLayout.Direction
        self._top.setDirection(ways.LeftToRight if fits else ways.BottomToTop)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()
