"""The manual, About, and the check of this installation. All of it is offline."""

import sys
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QTextBrowser, QWidget

import resources
from core import __version__
from core.reports.report import Report, write_report
from gui import theme
from gui.dialogs.base import Dialog
from gui.dialogs.saving import choose_target
from gui.jobs import Jobs
from gui.widgets.basics import Choice, Label, column, configured, scrolling
from gui.widgets.blocks_view import BlocksView

PAGES = (
    "getting-started",
    "preparing-a-file",
    "thresholds",
    "costs",
    "comparing",
    "studies",
    "saving",
    "lessons",
    "glossary",
    "keyboard",
)


def _page(name: str) -> str:
    return (resources.FOLDER / "help" / f"{name}.md").read_text("utf-8")


class Help(Dialog):
    """It stays open beside the window, so that a lesson can be followed."""

    def __init__(self, parent: QWidget, page: str, follow: Callable[[str], object]) -> None:
        self.follow = follow
        titles = {name: _page(name).splitlines()[0].removeprefix("# ") for name in PAGES}
        self.contents, self.text = (
            Choice("Help page", titles),
            configured(QTextBrowser(openLinks=False), accessibleName="Help"),
        )
        self.text.document().setDocumentMargin(12)
        self.text.setFont(theme.font(14))
        super().__init__(parent, "Fourfold help", column(self.contents, self.text), width=360)
        frame = parent.window().geometry()
        self.setGeometry(frame.right() - theme.px(470), frame.top() + 90, theme.px(460), frame.height() - 110)
        self.contents.chosen.connect(self.turn_to)
        self.text.anchorClicked.connect(self._clicked)
        self.turn_to(page)

    def turn_to(self, page: str) -> None:
        self.contents.select(page)
        self.text.setMarkdown(_page(page))
        block = self.text.document().begin()
        while block.isValid():  # Qt sets Markdown too tight to read.
            if not (cursor := QTextCursor(block)).currentTable():
                spacing = block.blockFormat()
                spacing.setTopMargin(18 if spacing.headingLevel() > 1 else 3)
                spacing.setBottomMargin(7)
                cursor.setBlockFormat(spacing)
            block = block.next()

    def _clicked(self, url: QUrl) -> None:
        if (page := Path(url.path()).stem) in PAGES:
            self.turn_to(page)
        elif url.hasFragment():
            self.follow(url.fragment())


def _licences() -> str:
    # The installers gather every bundled library's licence into this file.
    gathered = resources.FOLDER / "licences.txt"
    if getattr(sys, "frozen", False):
        return gathered.read_text("utf-8")
    font = (resources.FOLDER / "fonts" / "OFL.txt").read_text("utf-8")
    return f"Each library’s licence is installed with it, in its .dist-info folder.\n\nThe Inter typeface:\n\n{font}"


class About(Dialog):
    def __init__(self, parent: QWidget) -> None:
        text = (
            "Fourfold tells you how good a classifier or diagnostic test is. It works offline and never uses "
            "the network.\n\n"
            "It is free software under the MIT licence. It uses Qt and PySide6 under the LGPL, version 3, and "
            "other libraries under their own licences."
        )
        self.licences = configured(
            QPlainTextEdit(readOnly=True, tabChangesFocus=True),
            visible=False,
            accessibleName="Licences",
            minimumHeight=theme.px(320),
        )
        super().__init__(
            parent,
            "About Fourfold",
            column(Label(f"Fourfold {__version__}", size=20, bold=True), Label(text), self.licences),
            width=600,
        )
        self.add_button("Licences", self._show_licences)

    def _show_licences(self) -> None:
        self.licences.setPlainText(_licences())
        self.licences.show()
        self.adjustSize()


def _verify(_: object) -> Report:
    from core.verification import verify

    return verify()


class Verification(Dialog):
    def __init__(self, parent: QWidget, jobs: Jobs) -> None:
        self.jobs, self.page = jobs, BlocksView()
        super().__init__(
            parent, "Verify this installation", column(scrolling(column(self.page, margins=4))), "Save as PDF…", 640
        )
        self.resize(theme.px(700), theme.px(560))
        self.cancel.setText("Close")
        self.work(jobs, _verify, self._show)

    def _show(self, report: Report) -> None:
        self.report = report
        self.page.present(report.sections[0].blocks)

    def confirm(self) -> None:
        if path := choose_target(self, "Save the verification", "Fourfold verification", {".pdf": "PDF"}):
            self.work(self.jobs, lambda _: write_report(self.report, path), lambda _: self.accept())
