"""The manual, which is part of the program and needs no network."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer, QUrl
from PySide6.QtGui import QShortcut, QTextCursor
from PySide6.QtWidgets import QDockWidget, QMainWindow, QTextBrowser

import resources
from gui import theme
from gui.widgets.controls import Button, Choice
from gui.widgets.layouts import configured, holding, row

PAGES = (
    "getting-started",
    "preparing-a-file",
    "thresholds",
    "costs",
    "using",
    "comparing",
    "studies",
    "saving",
    "lessons",
    "glossary",
    "keyboard",
    "references",
)


def _page(name: str) -> str:
    return (resources.FOLDER / "help" / f"{name}.md").read_text("utf-8")


def sections(page: str) -> list[tuple[str, str]]:
    """Each heading, with the text under it."""
    _, *parts = re.split(r"^#+ (.+)$", _page(page), flags=re.MULTILINE)
    return list(zip(parts[::2], parts[1::2], strict=True))


class Help(QDockWidget):
    """It stands beside the results and covers none of them, so that a lesson can be followed."""

    def __init__(self, window: QMainWindow, follow: Callable[[str], object]) -> None:
        super().__init__("Help", window)
        self.follow = follow
        self.contents = Choice("Help page", {name: sections(name)[0][0] for name in PAGES})
        self.text = configured(QTextBrowser(openLinks=False), accessibleName="Help")
        self.text.document().setDocumentMargin(10)
        self.text.setFont(theme.font())
        self.setTitleBarWidget(holding(row(self.contents, Button("Close help", self.close), margins=6, stretch=(1,))))
        self.setWidget(self.text)
        self.setFeatures(QDockWidget.DockWidgetFeature.DockWidgetClosable)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        window.addDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, self)
        window.resizeDocks([self], [max(theme.px(320), window.width() // 5)], Qt.Orientation.Horizontal)
        QShortcut(Qt.Key.Key_Escape, self, self.close).setContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        self.contents.chosen.connect(self.turn_to)
        self.text.anchorClicked.connect(self._clicked)

    def turn_to(self, place: str) -> None:
        """A page's name, and after a # any heading on it."""
        page, _, heading = place.partition("#")
        self.contents.select(page)
        self.text.setMarkdown(_page(page))
        block = self.text.document().begin()
        while block.isValid():  # Qt sets Markdown too tight to read.
            if not (cursor := QTextCursor(block)).currentTable():
                spacing = block.blockFormat()
                spacing.setTopMargin(18 if spacing.headingLevel() > 1 else 3)
                spacing.setBottomMargin(7)
                cursor.setBlockFormat(spacing)
            if block.blockFormat().headingLevel() > 1 and block.text() == heading:
                QTimer.singleShot(0, self, partial(self._scroll_to, block.blockNumber()))
            block = block.next()

    def _scroll_to(self, number: int) -> None:
        document = self.text.document()
        top = document.documentLayout().blockBoundingRect(document.findBlockByNumber(number)).top()
        self.text.verticalScrollBar().setValue(int(top))

    def _clicked(self, url: QUrl) -> None:
        if (page := Path(url.path()).stem) in PAGES:
            self.turn_to(page)
        elif url.hasFragment():
            self.follow(url.fragment())
