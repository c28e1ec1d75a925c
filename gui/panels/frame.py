"""The inputs beside the results. They fold away on request, or when there is no room for both."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from core.evaluation import ManyClasses
from gui import theme
from gui.panels.sidebar import Sidebar
from gui.panels.tabs import Tabs
from gui.widgets.layouts import row

_ROOM_FOR_BOTH = 820


class Frame(QWidget):
    folded = Signal()

    def __init__(self, sidebar: Sidebar, tabs: Tabs) -> None:
        super().__init__()
        self.sidebar, self.tabs, self._is_narrow = sidebar, tabs, False
        self.setLayout(row(sidebar, tabs, spacing=0))
        tabs.refreshed.connect(self._follow_page)

    def _follow_page(self) -> None:
        """Among many classes, one class's table would mislead beside a page about them all."""
        is_of_many = isinstance(self.tabs.document.evaluation, ManyClasses)
        self.sidebar.show_table(not is_of_many or self.tabs.page.is_of_one_class)

    @property
    def is_folded(self) -> bool:
        return self.sidebar.isHidden() and not self.tabs.unfold.isHidden()

    def fold(self, away: bool) -> None:
        if away != self.is_folded:
            self.sidebar.setHidden(away)
            self.tabs.unfold.setVisible(away)
            self.folded.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Only on crossing the line, so that the user's own choice stands."""
        if (is_narrow := self.width() < theme.px(_ROOM_FOR_BOTH)) != self._is_narrow:
            self._is_narrow = is_narrow
            self.fold(is_narrow)
