"""Asking what stands between a file of new cases and the project's steps."""

from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from core.cohort import Cohort
from core.errors import InputError, Remedy
from core.files.cases.new_cases import LackingColumn
from core.quoting import quoted
from core.wording import questions
from gui.panels.fields import labelled
from gui.widgets.controls import Choice
from gui.widgets.labels import Label


def _reading(file: Cohort, **changes: Any) -> Cohort:
    assert file.file
    return replace(file, file=replace(file.file, options=replace(file.file.options, **changes)))


def _answers(error: InputError, file: Cohort) -> tuple[str, dict[Cohort, str]]:
    if isinstance(error, LackingColumn):
        its: dict[str | None, str] = {name: quoted(name) for name in error.names}
        its |= {None: "None: do without that step"} if error.is_optional else {}
        found = {replace(file, columns=(*file.columns, (error.column, name))): text for name, text in its.items()}
        sheets = {_reading(file, sheet=sheet): f"Look in the sheet {quoted(sheet)}" for sheet in error.other_sheets}
        return f"Which column is {quoted(error.column)}?", found | sheets
    if error.remedy is Remedy.DATE_ORDER:
        return "The dates", {replace(file, date_order=order): text for order, text in questions.DATE_ORDERS.items()}
    if error.remedy is Remedy.HIDDEN_ROWS:
        return "The hidden rows", {_reading(file, hidden_rows=way): text for way, text in questions.HIDDEN.items()}
    if error.remedy is Remedy.DECIMAL:
        return "The decimal mark", {
            _reading(file, decimal="."): "A point: 1.5",
            _reading(file, decimal=","): "A comma: 1,5",
        }
    return "", {}


class Matching(QWidget):
    answered = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.question, self.box = Label(), Choice("Answer")
        self.box.chosen.connect(lambda file: self.answered.emit(file) if file else None)
        self.setLayout(labelled(self.question, self.box, 240, above=True))
        self.hide()

    def ask(self, error: InputError, file: Cohort) -> None:
        question, answers = _answers(error, file)
        self.question.say(question)
        self.box.offer({None: "Choose…", **answers}, None)
        self.setVisible(bool(answers))
        self.box.setFocus()
