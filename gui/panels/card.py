"""One topic on a sheet, following the document."""

from collections.abc import Callable
from functools import partial
from itertools import count
from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QLabel, QSizePolicy

from core.evaluation import Evaluation
from core.sections.blocks import Block, Figure
from core.stats.memo import attempt
from gui import gestures
from gui.blocks.figure import FigureView
from gui.blocks.view import BlocksView
from gui.document import Document
from gui.widgets.controls import Switch
from gui.widgets.dialog import Dialog
from gui.widgets.labels import heading
from gui.widgets.layouts import column, configured, row
from gui.widgets.surface import Surface

Part = Callable[[Any], list[Block]]  # Of the kind of evaluation that its page is about.
# Nobody can read sixty new sentences a second. In a drag, charts follow every step and words take turns.
_TURNS, _AT_REST = 4, 50  # Steps, and milliseconds.
_next_turn = count()


class Card(Surface):
    """A part is worked out on a worker wherever it is `slow`, and waits for a drag to end. A `bare` card has no sheet.

    A `steady` one does not shrink during a drag, so that the chart under it keeps still.
    The `switch` stands beside the `title`, or else beside that of the chart.
    """

    def __init__(
        self,
        document: Document,
        part: Part,
        switch: Switch | None = None,
        chart_height: int | None = None,
        slow: bool | Callable[[Evaluation], bool] = False,
        bare: bool = False,
        fills: bool = False,
        steady: bool = False,
        title: str = "",
    ) -> None:
        super().__init__()
        self.document, self.part, self.slow, self.bare = document, part, slow, bare
        self.steady = steady
        self.view = BlocksView(None if title else switch, chart_height, fills, can_enlarge=not bare)
        self.view.followed.connect(document.requested)
        if switch:
            switch.switched.connect(self.refresh)
        self.view.figure_made.connect(self._connect)
        layout = column(self.view, spacing=6)
        if title:
            layout.insertLayout(0, row(heading(title), *filter(None, [switch]), stretch=(1,)))
            layout.setStretch(1, 1)
        layout.setContentsMargins(*((0, 0, 0, 0) if bare else (14, 10, 14, 10)))
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.waiting = False
        self._veil = configured(QLabel(self, alignment=Qt.AlignmentFlag.AlignCenter), objectName="veil", visible=False)
        self._patience = QTimer(self, singleShot=True, interval=120)
        self._patience.timeout.connect(self._draw_veil)
        self._turn, self._catching_up = next(_next_turn), QTimer(self, singleShot=True, interval=_AT_REST)
        self._catching_up.timeout.connect(self._refresh_all)

    def refresh(self) -> None:
        self._turn += 1
        if self.document.dragging and self._turn % _TURNS and not self.waiting:
            self._catching_up.start()
            if self.view.has_chart and self._is_in_sight():
                self.view.present_charts(self._quick_blocks() or [])
        else:
            self._refresh_all()

    def _is_in_sight(self) -> bool:
        return not (self.isVisible() and self.visibleRegion().isEmpty())

    def _quick_blocks(self) -> list[Block] | None:
        evaluation = self.document.evaluation
        is_opening = self.view.fills and not self.view.blocks  # The page does not wait for a long table.
        if is_opening or not self.document.is_current or (self.slow(evaluation) if callable(self.slow) else self.slow):
            return None
        return attempt(partial(self.part, evaluation))

    def _refresh_all(self) -> None:
        document = self.document
        self._catching_up.stop()
        if document.dragging and not self._is_in_sight():
            return  # Letting go refreshes it.
        if self.steady:
            self.setMinimumHeight(self.height() if document.dragging else 0)
        if (blocks := self._quick_blocks()) is not None:
            self._present(blocks)
            return
        if not self.waiting:
            self.waiting = True
            self._patience.start()
        self._veil.setText("Updates when you let go" if document.dragging else "Working…")
        if document.is_current and not document.dragging:
            document.compute(self, self.part, self._present)
        else:
            document.forget(self)

    def leave(self) -> None:
        """Its page is no longer on show, and may not apply to what comes next."""
        self._catching_up.stop()
        self.document.forget(self)

    def _present(self, blocks: list[Block]) -> None:
        self.document.forget(self)
        self.waiting = False
        self._patience.stop()
        self._veil.hide()
        self.view.present(blocks)
        self.setVisible(bool(blocks))

    def _draw_veil(self) -> None:
        self._veil.show()
        self._veil.raise_()

    def _connect(self, figure: FigureView) -> None:
        canvas, document = figure.canvas, self.document
        canvas.dragged.connect(lambda what, value: gestures.drag(document, what, value, canvas))
        canvas.stepped.connect(lambda what, direction: gestures.step(document, what, direction))
        canvas.released.connect(document.finish)
        canvas.opened.connect(document.requested)
        figure.enlarged.connect(self._enlarge)

    def _chart_alone(self, evaluation: Evaluation) -> list[Block]:
        return [block for block in self.part(evaluation) if isinstance(block, Figure)]

    def _enlarge(self) -> None:
        document = self.document
        large = Card(document, self._chart_alone, slow=self.slow, bare=True)
        dialog = Dialog(self, "Chart", column(Surface.around(large)))
        document.changed.connect(large.refresh)
        dialog.finished.connect(large.leave)
        dialog.resize(self.window().size() * 0.92)
        large.refresh()
        dialog.open()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._veil.setGeometry(self.rect())

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.bare:
            super().paintEvent(event)
