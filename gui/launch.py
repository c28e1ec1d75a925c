"""The window appears as soon as Qt is loaded. The slower libraries follow on another thread."""

import builtins
import gc
import os
import sys
from importlib import import_module
from pathlib import Path

from PySide6.QtCore import QEvent, Qt, QTimer, QtMsgType, Signal, qInstallMessageHandler
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication, QMessageBox

import resources
from core.charts.loading import skip_docstrings
from gui import theme
from gui.jobs import share_interpreter
from gui.shell import Shell


class _Application(QApplication):
    opened = Signal(object)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):  # How macOS passes a double-clicked file.
            self.opened.emit(Path(event.file()))
        return super().event(event)


def _load_libraries(_: object) -> None:
    skip_docstrings()
    import_module("gui.workspace")
    import_module("core.charts.render").prepare()


def run(paths: list[Path], advice: str) -> int:
    def instead_of_aborting(kind: QtMsgType, _: object, __: str) -> None:
        if kind == QtMsgType.QtFatalMsg:
            print(advice, file=sys.stderr, flush=True)
            os._exit(1)

    # PySide would read the source of each module imported, in search of a feature that Fourfold does not use.
    builtins.__import__ = vars(builtins)["__orig_import__"]
    qInstallMessageHandler(instead_of_aborting)
    application = _Application(["fourfold"])
    qInstallMessageHandler(None)
    application.setOrganizationName("Fourfold")
    application.setApplicationName("Fourfold")
    application.setDesktopFileName("fourfold")
    theme.install()
    shell = Shell()
    application.opened.connect(paths.append)

    def furnish(_: None) -> None:
        from gui.dialogs.apology import report_errors_calmly
        from gui.workspace import Workspace

        application.setWindowIcon(QIcon(str(resources.FOLDER / "icons" / "fourfold.svg")))
        workspace = Workspace(shell)

        def in_front() -> Workspace:
            shown = Workspace.on_show() or [workspace]
            return next((each for each in shown if each.shell.isActiveWindow()), shown[0])

        def watch_for_errors() -> None:
            report_errors_calmly(in_front().shell, in_front().session.save_as)

        watch_for_errors()
        application.focusWindowChanged.connect(watch_for_errors)
        application.opened.connect(lambda path: in_front().shell.dropped.emit([path]))
        gc.freeze()  # Spares every later collection a walk through the libraries.
        share_interpreter(application)
        QTimer.singleShot(0, shell, lambda: workspace.begin(*paths))

    def give_up(_: object) -> None:
        QMessageBox.critical(shell, "Fourfold", "Part of Fourfold is missing or damaged. Install it again.")
        application.exit(1)

    once = Qt.ConnectionType.SingleShotConnection
    shell.painted.connect(lambda: shell.jobs.start(_load_libraries, furnish, give_up), once)
    shell.show()
    return application.exec()
