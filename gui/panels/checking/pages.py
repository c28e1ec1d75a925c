"""The Over time and New data pages."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtWidgets import QCheckBox, QLayout

from core.cohort import MOST_COHORTS
from core.evaluation import Evaluation, Rows, Scored
from core.findings import trend
from core.findings.validation import validations
from core.sections import case_mix, new_data, over_time, topics
from core.sections.blocks import Block
from core.wording.actions import Action
from gui.panels.compare import FigureChoice
from gui.panels.page import Page
from gui.widgets.controls import Choice, link_button
from gui.widgets.labels import word
from gui.widgets.layouts import column, holding, row
from gui.widgets.wrapping import Wrapping

_MOST_PENDING = 12


class OverTime(Page):
    name, topic = "Over time", topics.OVER_TIME
    hint = "Point at a period to read its figures"
    keywords = "drift monitor month week date trend decline worse wear out stable"

    @classmethod
    def needs(cls, evaluation: Evaluation) -> list[Block]:
        return over_time.need(evaluation)

    def build(self) -> QLayout:
        document = self.document
        self.figure, self.pending = FigureChoice(document), Choice("Periods too recent to judge", letters=18)
        self.pending.chosen.connect(
            lambda number: document.edit("change pending periods", replace(document.project, pending_periods=number))
        )
        dates = link_button("Change the dates or period…", partial(document.requested.emit, Action.DATES))
        answer, moved, picture, volume, flags, table = (self.card(part, slow=True) for part in self.topic.parts)
        moved.hide()
        chart, pending = (
            holding(row(word(text), box))
            for text, box in (("Chart", self.figure), ("Too recent to judge", self.pending))
        )
        choices = holding(Wrapping(chart, pending, dates, spacing=16))
        return column(answer, choices, picture, moved, self.beside(volume, flags), table, None)

    def refresh(self) -> None:
        chosen = self.document.project.pending_periods
        numbers = sorted({*range(2, _MOST_PENDING + 1), chosen or 2} - {1})
        options = {None: "Any that lack outcomes", 0: "No period", 1: "The last period"}
        self.pending.offer(options | {number: f"The last {number} periods" for number in numbers}, chosen)
        if isinstance(evaluation := self.document.evaluation, Rows):
            self.figure.present(trend.followable(evaluation), trend.followed(evaluation))
        super().refresh()


class NewData(Page):
    name, topic = "New data", topics.NEW_DATA
    hint = "The counts on the left leave out the new data"
    keywords = "validation validate external second cohort hold up holdout test set split psi stability"

    @classmethod
    def needs(cls, evaluation: Evaluation) -> list[Block]:
        return new_data.need(evaluation)

    def build(self) -> QLayout:
        ask = self.document.requested.emit
        self.cohort = Choice("New data to show in full", letters=18)
        self.cohort.chosen.connect(self.refresh)
        self.add = link_button("Add another file…", partial(ask, Action.COHORT))
        change = link_button("Rename, change or remove…", lambda: ask(Action.COHORT.of(self.cohort.currentIndex())))
        self.beforehand = QCheckBox("The threshold was set beforehand")
        self.beforehand.clicked.connect(lambda: ask(Action.BEFOREHAND))
        slow = partial(self.card, slow=True)
        return column(
            slow(new_data.answer),
            self.beside(*(slow(partial(new_data.picture, place=place)) for place in range(2))),
            slow(new_data.summary),
            holding(Wrapping(self.cohort, change, self.add, self.beforehand, spacing=14)),
            slow(self._in_full),
            self.beside(
                slow(lambda e: new_data.roc(e, self._shown)), slow(lambda e: new_data.calibration(e, self._shown))
            ),
            slow(case_mix.case_mix),
            None,
        )

    def _in_full(self, evaluation: Rows) -> list[Block]:
        found = (each for each in validations(evaluation) if each.cohort.name == self._shown)
        return [block for each in found for block in new_data.one_cohort(each)]

    def refresh(self) -> None:
        evaluation = self.document.evaluation
        names = {cohort.name: cohort.name for cohort in evaluation.project.cohorts}
        is_same = len(names) == self.cohort.count() and self.cohort.value in names
        self._shown = self.cohort.value if is_same else next(reversed(names), None)  # A worker must not ask the box.
        self.cohort.offer(names, self._shown)
        self.cohort.setVisible(len(names) > 1)
        self.add.setVisible(len(names) < MOST_COHORTS)
        self.beforehand.setVisible(isinstance(evaluation, Scored) and evaluation.rule is None)
        self.beforehand.setChecked(isinstance(evaluation, Scored) and evaluation.model.set_beforehand)
        super().refresh()
