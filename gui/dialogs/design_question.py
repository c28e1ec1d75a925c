"""One question about how the study was run, with the safe answer chosen."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace
from PySide6.QtWidgets import QComboBox, QRadioButton, QWidget

from core.errors import InputError, Remedy
from core.files.cases.design import parse_sampling
from core.files.cases.design_questions import Question
from core.source import ONE_ROW, Source
from gui.widgets.dialog import Dialog
from gui.widgets.labels import Label
from gui.widgets.layouts import column, configured, row


class DesignQuestion(Dialog):
    """With no `columns`, as for a saved project, it offers only the answers that need no data file."""

    def __init__(
        self, parent: QWidget, question: Question, answered: Callable[[Source], object], columns: Sequence[str] = ()
    ) -> None:
        self.answered, self.columns = answered, columns
        self.answers = [answer for answer in question.answers if columns or answer.source.repeats not in ONE_ROW]
        self.ways = [QRadioButton(answer.text.replace("&", "&&")) for answer in self.answers]
        self.ways[0].setChecked(True)
        body = column(Label(str(question)), *self.ways, spacing=10)
        self.another = QRadioButton("Another column, or a rule such as age>=65:")
        self.rule = configured(QComboBox(editable=True), accessibleName="Column or rule")
        if question.remedy is Remedy.SAMPLED_BY and columns:
            self.rule.addItems(["", *columns])
            self.rule.editTextChanged.connect(lambda _: self.another.setChecked(True))
            body.addLayout(row(self.another, self.rule, stretch=(0, 1)))
        super().__init__(parent, "How was the study run?", body, "Continue", 520)
        width = max(self.minimumWidth(), self.minimumSizeHint().width())
        self.resize(width, self.heightForWidth(width))

    def confirm(self) -> None:
        source = next(
            (answer.source for answer, way in zip(self.answers, self.ways, strict=True) if way.isChecked()), None
        )
        if source is None and not self.rule.currentText().strip():
            raise InputError("Choose the column that decided who was checked.")
        source = source or replace(
            self.answers[0].source, sampled_by=parse_sampling([self.rule.currentText()], self.columns)
        )
        self.accept()
        self.answered(source)
