"""The application and its frame, which need nothing but Qt."""

import gc
import os
import sys
from collections.abc import Callable
from importlib import import_module
from pathlib import Path

from PySide6.QtCore import QByteArray, QEvent, QSettings, Qt, QTimer, QtMsgType, Signal, qInstallMessageHandler
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QFileOpenEvent, QIcon, QPaintEvent
from PySide6.QtWidgets import QApplication, QLabel, QMainWindow, QMessageBox

import resources
from gui import theme
from gui.jobs import Jobs, share_interpreter


class Shell(QMainWindow):
    painted = Signal()
    dropped = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.jobs = Jobs(self)
        self.may_close: Callable[[], bool] = lambda: True
        self.setWindowTitle("Fourfold")
        self.setAcceptDrops(True)
        self.setCentralWidget(QLabel("Starting…", self, alignment=Qt.AlignmentFlag.AlignCenter))
        geometry = QSettings().value("geometry")
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            room = self.screen().availableSize()
            self.resize(min(1366, room.width()), min(800, room.height() - 30))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        self.painted.emit()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        path = next(Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile())
        # Later, so that the program it came from is not held up by any question of ours.
        QTimer.singleShot(0, self, lambda: self.dropped.emit(path))

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(self.may_close())
        if event.isAccepted():
            QSettings().setValue("geometry", self.saveGeometry())
            self.hide()
            self.jobs.stop()


class _Application(QApplication):
    opened = Signal(object)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):  # How macOS passes a double-clicked file.
            self.opened.emit(Path(event.file()))
        return super().event(event)


def _load_libraries(_: object) -> None:
    import_module("gui.workspace")
    import_module("core.charts.render").prepare()


def run(path: Path | None, advice: str) -> int:
    def instead_of_aborting(kind: QtMsgType, _: object, __: str) -> None:
        if kind == QtMsgType.QtFatalMsg:
            print(advice, file=sys.stderr, flush=True)
            os._exit(1)

    qInstallMessageHandler(instead_of_aborting)
    application = _Application(["fourfold"])
    qInstallMessageHandler(None)
    application.setOrganizationName("Fourfold")
    application.setApplicationName("Fourfold")
    application.setDesktopFileName("fourfold")
    share_interpreter(application)
    theme.install()
    shell, requested = Shell(), [path] if path else []
    application.opened.connect(requested.append)

    def furnish(_: None) -> None:
        from gui.dialogs.messages import report_errors_calmly
        from gui.workspace import Workspace

        application.setWindowIcon(QIcon(str(resources.FOLDER / "icons" / "fourfold.svg")))
        workspace = Workspace(shell)
        report_errors_calmly(shell, workspace.session.save_as)
        application.opened.connect(shell.dropped)
        gc.freeze()  # Spares every later collection a walk through the libraries.
        QTimer.singleShot(0, shell, lambda: workspace.begin(requested[-1] if requested else None))

    def give_up(_: object) -> None:
        QMessageBox.critical(shell, "Fourfold", "Part of Fourfold is missing or damaged. Install it again.")
        application.exit(1)

    once = Qt.ConnectionType.SingleShotConnection
    shell.painted.connect(lambda: shell.jobs.start(_load_libraries, furnish, give_up), once)
    shell.show()
    return application.exec()
