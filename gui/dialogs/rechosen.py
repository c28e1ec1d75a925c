"""A file that has changed gives another threshold. That is never left unsaid."""

from PySide6.QtWidgets import QWidget

from core.wording.scores import score_text
from gui.document import Document
from gui.widgets.dialog import Dialog
from gui.widgets.labels import Label
from gui.widgets.layouts import column

_WHY = (
    "The file has changed, so its rule has chosen the threshold afresh. It was {earlier}. A threshold chosen afresh "
    "is not being put to the test: if these are new cases, keep the earlier one, or undo this and add them under "
    "Compare → New data."
)


class Rechosen(Dialog):
    def __init__(self, parent: QWidget, document: Document) -> None:
        self.document, self.earlier, model = document, document.state.earlier_threshold, document.project.model
        assert self.earlier is not None and model
        earlier = score_text(model, self.earlier, model.lower_is_positive == model.set_while_swapped)
        super().__init__(
            parent, "The threshold has moved", column(Label(_WHY.format(earlier=earlier))), f"Keep {earlier}"
        )
        self.cancel.setText("Use the new one")

    def confirm(self) -> None:
        self.document.edit("keep threshold", self.document.project.with_model(threshold=self.earlier, rule=None))
        self.accept()
