"""What every dialog shares: a frame, a row of buttons, and a way to wait for a job."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QLayout, QProgressBar, QPushButton, QWidget

from core.errors import InputError, Progress
from core.quoting import printable
from gui import theme
from gui.jobs import Job, Jobs
from gui.widgets.controls import Button
from gui.widgets.labels import Label
from gui.widgets.layouts import column, configured


class Dialog(QDialog):
    """With `action`, it has that button and Cancel; otherwise just Close."""

    def __init__(self, parent: QWidget, title: str, body: QLayout, action: str = "", width: int = 440) -> None:
        window = parent.window()
        super().__init__(window)
        jobs = window.jobs if isinstance(window, Dialog) else window.findChild(Jobs)
        assert jobs is not None
        self.jobs: Jobs = jobs
        self.setWindowTitle(printable(title))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(theme.px(width))
        self.message = Label(kind="error")
        self.progress = configured(QProgressBar(textVisible=False), visible=False, accessibleName="Progress")
        self.buttons = QDialogButtonBox()  # Laid out last, and so last for Tab: the focus starts in the body.
        self.action = QPushButton(action, self.buttons)
        if action:
            self.buttons.addButton(self.action, QDialogButtonBox.ButtonRole.AcceptRole)
        self.cancel = Button("Cancel" if action else "Close")
        self.buttons.addButton(self.cancel, QDialogButtonBox.ButtonRole.RejectRole)
        self.buttons.accepted.connect(self._confirmed)
        self.buttons.rejected.connect(self.reject)
        self._frame = column(body, self.message, self.progress, self.buttons, margins=16, stretch=(1,))
        self.setLayout(self._frame)
        configured(self.action, default=bool(action), visible=bool(action))
        self.job: Job | None = None
        self.finished.connect(self.stop)

    def confirm(self) -> None:
        """What the action button does. An InputError is shown, and the dialog stays open."""
        self.accept()

    def _confirmed(self) -> None:
        try:
            self.confirm()
        except InputError as error:
            if self.isHidden():  # Nobody would see the message.
                raise
            self.fail(error)

    def reject(self) -> None:
        """Once a file is being put in place it is too late to cancel, and the dialog stays to see the job end."""
        if self.job is None or self.job.cancel():
            super().reject()

    def add_note(self, text: str) -> None:
        """A caution above everything else."""
        self._frame.insertWidget(0, Label(text, kind="notice"))

    def add_button(self, text: str, action: Callable[[], object]) -> QPushButton:
        button = Button(text, action)
        self.buttons.addButton(button, QDialogButtonBox.ButtonRole.ActionRole)
        return button

    def work[Answer](self, work: Callable[[Progress], Answer], done: Callable[[Answer], object]) -> None:
        """Replaces any job under way. Closing the dialog cancels it."""

        def finished(answer: Answer) -> None:
            self.stop()
            done(answer)

        def failed(error: InputError) -> None:
            self.stop()
            self.fail(error)

        self.stop()
        self.message.say("")
        if self.focusWidget() in (self.action, None):
            # Or it would pass to Cancel, and an impatient second Enter would stop the work.
            self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
            self.setFocus()
        self.action.setEnabled(False)
        self.progress.setRange(0, 0)
        self.progress.show()
        self.job = self.jobs.start(work, finished, failed, self._advance)

    def fail(self, error: InputError) -> None:
        self.message.say(str(error))

    def event(self, event: QEvent) -> bool:
        """Qt makes no room for wrapped text that appears later, and would squeeze the controls instead."""
        is_handled = super().event(event)
        if event.type() == QEvent.Type.LayoutRequest and (frame := self.layout()):
            self.resize(self.width(), max(self.height(), frame.minimumHeightForWidth(self.width())))
        return is_handled

    def _advance(self, share: float | None) -> None:
        if share is not None:
            self.progress.setRange(0, 100)
            self.progress.setValue(int(share * 100))

    def stop(self) -> None:
        if self.job:
            self.job.cancel()
        self.job = None
        self.progress.hide()
        self.action.setEnabled(True)


class Waiting(Dialog):
    """Blocks the window while one job runs, and stays only to show why it failed."""

    def __init__[Answer](
        self, parent: QWidget, text: str, work: Callable[[Progress], Answer], done: Callable[[Answer], object]
    ) -> None:
        self.text = Label(text)
        super().__init__(parent, "Fourfold", column(self.text))
        self.cancel.setText("Cancel")

        def finished(answer: Answer) -> None:
            self.accept()
            done(answer)

        self.work(work, finished)
        self.open()

    def fail(self, error: InputError) -> None:
        self.text.say(str(error))
        self.cancel.setText("Close")
        self.cancel.setFocus()
        self.adjustSize()
