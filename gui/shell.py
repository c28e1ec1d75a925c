"""The window's frame, which needs nothing but Qt."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QPaintEvent
from PySide6.QtWidgets import QApplication, QLabel, QMainWindow

from gui.jobs import Jobs


class Shell(QMainWindow):
    painted = Signal()
    dropped = Signal(list)
    wants_another = Signal(object)  # A window, with this file open in it if there is one.

    @staticmethod
    def on_show() -> list[Shell]:
        return [each for each in QApplication.topLevelWidgets() if isinstance(each, Shell) and each.isVisible()]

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
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        # Later, so that the program it came from is not held up by any question of ours.
        QTimer.singleShot(0, self, lambda: self.dropped.emit(paths))

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(self.may_close())
        if event.isAccepted():
            QSettings().setValue("geometry", self.saveGeometry())
            self.hide()
            self.jobs.stop()
