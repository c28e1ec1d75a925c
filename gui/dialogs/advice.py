"""Which metric should I use?"""

from PySide6.QtWidgets import QCheckBox, QWidget

from core.sections import metrics
from core.wording.vocabulary import Vocabulary
from gui.blocks.view import BlocksView
from gui.document import Document
from gui.widgets.controls import Choice
from gui.widgets.dialog import Dialog
from gui.widgets.forms import form_of
from gui.widgets.layouts import column, configured
from gui.widgets.surface import Surface

_RARE = 0.15


class Advice(Dialog):
    def __init__(self, parent: QWidget, document: Document) -> None:
        self.document, words, counts = document, Vocabulary(document.project), document.evaluation.counts
        answers = {
            "miss": "Missing a true {positive}",
            "alarm": "Wrongly flagging a {negative}",
            "equal": "They are about as bad",
        }
        self.worse = Choice("Which mistake is worse?", {key: words.text(text) for key, text in answers.items()}, 28)
        share = document.project.setting.prevalence or (counts.total and counts.prevalence)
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
