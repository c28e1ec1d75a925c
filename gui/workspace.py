"""Assembles the window."""

import gc
import time
from functools import partial
from importlib import import_module
from pathlib import Path

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication, QLabel, QSizePolicy

from core.evaluation import Rows
from core.examples import EXAMPLES
from core.wording import numbers, steps
from core.wording.vocabulary import Vocabulary
from gui import commands, theme
from gui.desk import Desk
from gui.document import Document, State
from gui.menus import Menus
from gui.panels.frame import Frame
from gui.panels.overview import Overview
from gui.panels.page import Page
from gui.panels.sidebar import Sidebar
from gui.panels.tabs import Tabs
from gui.session import Session
from gui.shell import Shell
from gui.widgets import spoken
from gui.widgets.file_choice import recent_files
from gui.widgets.forms import use_desktop_locale

_FURTHER_WINDOWS: list[Shell] = []  # A window has no parent to keep it alive.


def _load_ahead(_: object) -> None:
    """What the first screen does without, and the window would otherwise stall to load."""
    time.sleep(0.25)  # The first chart is being drawn, and would have to share the interpreter.
    import_module("chardet").detect(b"Its first guess loads its tables.")
    import_module("scipy.special")


class Workspace(QObject):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.shell = shell
        use_desktop_locale()
        spoken.install()
        self.document = Document(self, shell.jobs, State.of(*EXAMPLES["hospital"].load()))
        self.session = Session(shell, self.document)
        self.menus = Menus(self.session, lambda: self.desk)
        self.status = QLabel(textFormat=Qt.TextFormat.PlainText, indent=12)
        self.status.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        shell.statusBar().setContentsMargins(12, 0, 0, 0)
        shell.statusBar().addWidget(self.status, 1)
        shell.statusBar().setSizeGripEnabled(False)
        self._furnish()
        self.document.requested.connect(lambda request: commands.run(self.desk, request))
        self.tabs.setFocus()
        shell.dropped.connect(self._open_dropped)
        shell.wants_another.connect(self._open_another)
        self.menus.restyled.connect(self._restyle_all)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._restyle)

    def _furnish(self, page: type[Page] = Overview) -> None:
        for part in (self.shell.menuBar(), *self.menus.menus.values(), self.status):
            part.setFont(theme.font())
        self.sidebar, self.tabs = Sidebar(self.document), Tabs(self.document)
        self.desk = Desk(self.session, Frame(self.sidebar, self.tabs))
        self.desk.frame.folded.connect(self.menus.refresh)
        self.shell.setCentralWidget(self.desk.frame)
        self.menus.refresh()
        self.tabs.show_page(page)
        self.tabs.refreshed.connect(self._describe)
        self.document.changed.emit()

    @staticmethod
    def on_show() -> list[Workspace]:
        return [each for shell in Shell.on_show() for each in shell.findChildren(Workspace)]

    def _open_another(self, path: Path | None) -> None:
        shell = Shell()
        shell.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        _FURTHER_WINDOWS.append(shell)
        shell.destroyed.connect(partial(_FURTHER_WINDOWS.remove, shell))
        shell.setGeometry(self.shell.normalGeometry().translated(30, 30))
        workspace = Workspace(shell)
        shell.show()
        if path:
            workspace.session.open(path)

    def _restyle_all(self) -> None:
        for workspace in self.on_show():
            workspace._restyle()

    def _restyle(self) -> None:
        """Colours and sizes are fixed when a widget is made, so the panels are made again."""
        theme.apply()
        self._furnish(self.tabs.kind)

    def _open_dropped(self, paths: list[Path]) -> None:
        if QApplication.activeModalWidget() is None:
            self.session.open(*paths)

    def _describe(self) -> None:
        evaluation = self.document.evaluation
        project, cases = evaluation.project, Vocabulary(evaluation.project).terms["cases"]
        if isinstance(evaluation, Rows):
            origin = steps.files(evaluation.source)
            hint = "" if self.sidebar.table.isHidden() else "Right-click a cell of the table to see its cases"
        else:
            origin, hint = "What-if" if project.source else "Typed counts", ""
        hint = self.tabs.page.hint or hint
        text = " · ".join(filter(None, (origin, f"{numbers.count(evaluation.counts.total)} {cases}", hint)))
        self.status.setText(text if self.document.is_current else "Working…")

    def begin(self, path: Path | None = None, *others: Path) -> None:
        def spare_the_collector(_: None) -> None:
            if not path:  # A file's rows, once frozen, would never be freed.
                gc.freeze()

        self.shell.jobs.start(_load_ahead, spare_the_collector, lambda _: None)
        if path:
            self.session.open(path, *others)
        else:
            self.sidebar.offer_again(next(iter(recent_files()), None))
            self.session.offer_recovery()
