"""Dialogs for studies in which only some cases were checked."""

from msgspec.structs import replace
from PySide6.QtWidgets import QWidget

from core.sections import design
from core.wording.vocabulary import Vocabulary
from gui import theme
from gui.blocks.view import BlocksView
from gui.document import Document
from gui.widgets.dialog import Dialog
from gui.widgets.forms import COUNT, entry, form_of
from gui.widgets.labels import Label
from gui.widgets.layouts import column, scrolling
from gui.widgets.surface import Surface


class Unchecked(Dialog):
    """For typed counts. A file says it with rows that have no true class."""

    def __init__(self, parent: QWidget, document: Document) -> None:
        self.document, words = document, Vocabulary(document.project)
        names = (words.text("{predicted_axis} {positive}"), words.text("{predicted_axis} {negative}"))
        self.boxes = [
            entry(name, COUNT.show(cases)) for name, cases in zip(names, document.project.unchecked, strict=True)
        ]
        question = Label(words.text("How many {cases} had a result, but were never checked?"), bold=True)
        why = "Leave the checked ones in the table. Each will stand for its share of those with the same result."
        super().__init__(
            parent, "Unchecked cases", column(question, form_of(*self.boxes), Label(why, muted=True)), "OK"
        )

    def confirm(self) -> None:
        flagged, cleared = (COUNT.parse(box.text()) for box in self.boxes)
        self.document.edit("set unchecked cases", replace(self.document.project, unchecked=(flagged, cleared)))
        self.accept()


class MoreChecks(Dialog):
    def __init__(self, parent: QWidget, document: Document) -> None:
        self.text, state = BlocksView(), document.state
        super().__init__(parent, "How many more should I check?", column(scrolling(column(Surface.around(self.text)))))
        self.resize(theme.px(480), theme.px(380))
        self.work(lambda _: design.more_checks(state.evaluation()), self.text.present)
