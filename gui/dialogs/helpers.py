"""Small dialogs that help to fill in the table and to read it."""

from contextlib import suppress

from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QStackedWidget, QWidget

from core.errors import InputError
from core.sections import metrics
from core.stats.counts import OUTCOMES, Counts, from_rates
from core.wording import typed
from core.wording.vocabulary import Vocabulary
from gui.dialogs.base import Dialog
from gui.document import Document
from gui.widgets.basics import Choice, Label, Surface, Switch, column, configured, holding, row
from gui.widgets.blocks_view import BlocksView
from gui.widgets.fields import COUNT, PERCENT, entry, required

_RARE = 0.15


def form_of(*boxes: QWidget) -> QFormLayout:
    form = QFormLayout()
    form.setContentsMargins(0, 0, 0, 0)
    for box in boxes:
        label = Label(box.accessibleName())
        label.setWordWrap(False)
        label.setMinimumWidth(0)
        form.addRow(label, box)
    return form


class FillIn(Dialog):
    def __init__(self, parent: QWidget, document: Document) -> None:
        self.document, self.words = document, Vocabulary(document.project)
        names = (
            "How many are {positive}",
            "… and how many of those were found",
            "How many are {negative}",
            "… and how many of those were flagged",
        )
        self.totals = [entry(self.words.text(name)) for name in names]
        self.everyone = entry(self.words.text("{cases} in all (optional)").capitalize())
        for box in (self.everyone, self.totals[0]):
            box.textEdited.connect(self._subtract)
        self.rates = [
            entry(name)
            for name in ("Sensitivity (%)", "Specificity (%)", "Prevalence (%)", self.words.text("Number of {cases}"))
        ]
        self.way, pages, self.preview = (
            Switch("Totals and two counts", "Rates and a size"),
            QStackedWidget(),
            Label(kind="hint"),
        )
        for boxes in ([self.everyone, *self.totals], self.rates):
            pages.addWidget(holding(form_of(*boxes)))
            for box in boxes:
                box.textChanged.connect(self._review)
        super().__init__(
            parent, "Fill in from what I know", column(row(self.way, None), pages, self.preview, None), "Fill in"
        )
        self.way.switched.connect(lambda: pages.setCurrentIndex(self.way.index))
        self.way.switched.connect(self._review)
        self.everyone.setFocus()
        self._review()

    def _subtract(self) -> None:
        """Textbooks give the total and the positives, so the negatives follow."""
        with suppress(InputError):
            everyone, positives = (required(box, COUNT) for box in (self.everyone, self.totals[0]))
            self.totals[2].setText(COUNT.show(everyone - positives) if everyone >= positives else "")

    def _boxes(self) -> list[QLineEdit]:
        return self.rates if self.way.index else self.totals

    def _counts(self) -> Counts:
        if not self.way.index:
            return typed.from_totals(*(required(box, COUNT) for box in self.totals))
        sensitivity, specificity, prevalence = (required(box, PERCENT) for box in self.rates[:3])
        return from_rates(sensitivity, specificity, prevalence, required(self.rates[3], COUNT))

    def _review(self) -> None:
        try:
            counts, problem = self._counts(), ""
        except InputError as error:
            counts, problem = None, str(error) * all(box.text() for box in self._boxes())
        self.message.say(problem)
        self.action.setEnabled(counts is not None)
        cells = ", ".join(self.words.outcome(outcome, counts.cell(outcome)) for outcome in OUTCOMES) if counts else ""
        self.preview.say(cells and f"That gives {cells}" + ", to the nearest whole case" * self.way.index + ".")

    def confirm(self) -> None:
        self.document.edit("fill in table", self.document.project.with_counts(self._counts(), None))
        self.accept()


class Advice(Dialog):
    def __init__(self, parent: QWidget, document: Document) -> None:
        self.document, words, counts = document, Vocabulary(document.project), document.evaluation.counts
        answers = {
            "miss": "Missing a true {positive}",
            "alarm": "Wrongly flagging a {negative}",
            "equal": "They are about as bad",
        }
        self.worse = Choice("Which mistake is worse?", {key: words.text(text) for key, text in answers.items()}, 28)
        share = document.project.setting.prevalence or counts.positives / (counts.total or 1)
        self.rare = configured(
            QCheckBox("Yes, fewer than about one in seven"),
            checked=bool(0 < share < _RARE),
            accessibleName="Are positives rare?",
        )
        self.answer = BlocksView()
        super().__init__(
            parent,
            "Which metric should I use?",
            column(form_of(self.worse, self.rare), Surface.around(self.answer), stretch=(0, 1)),
            width=560,
        )
        self.worse.chosen.connect(self._advise)
        self.rare.toggled.connect(self._advise)
        self.answer.followed.connect(self.accept)
        self.answer.followed.connect(document.requested)
        self._advise()
        self.resize(self.minimumWidth(), self.minimumWidth() * 3 // 5)

    def _advise(self) -> None:
        self.answer.present(metrics.recommendation(self.document.evaluation, self.worse.value, self.rare.isChecked()))
