"""One case's results and its chance beforehand, and its chance afterwards."""

from itertools import pairwise

from msgspec.structs import replace
from PySide6.QtWidgets import QLayout, QWidget

from core.evaluation import Evaluation, Scored
from core.findings.one_case import result_of, tests_of
from core.project import Project
from core.quoting import quoted
from core.sections import needs, one_case, overview, topics
from core.sections.blocks import Block
from core.wording import decisions, numbers
from core.wording.vocabulary import Vocabulary
from gui.document import Document
from gui.panels.fields import Field, labelled
from gui.panels.page import Page
from gui.widgets.controls import Choice
from gui.widgets.forms import PERCENT, Kind
from gui.widgets.labels import Label
from gui.widgets.layouts import column, holding, row
from gui.widgets.surface import Surface


def _with_prior(project: Project, prior: float | None) -> Project:
    return replace(project, case=replace(project.case, prior=prior))


class _Score(Field):
    def _refused(self) -> None:
        """No score stands, since the one before was another case's."""
        super()._refused()
        self.document.edit("clear entry", self.change(self.document.project, None), self)


class _Result(QWidget):
    """Of one test: a box for a score, or a choice of two labels."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._test, self._labels = document.evaluation, (Label(), Label())
        self.score = _Score(document, "Score of this case", Kind(self._parse, self._show), self._given)
        self.label = Choice("Result of this case")
        self.label.chosen.connect(lambda on: document.edit("change result", self._given(document.project, on)))
        self._rows = [
            holding(labelled(label, box, 200, above=True))
            for label, box in zip(self._labels, (self.score, self.label), strict=True)
        ]
        self.setLayout(column(*self._rows))

    def _given(self, project: Project, result: float | bool | None) -> Project:
        return replace(project, case=project.case.with_result(self._test.project.shown, result))

    def _parse(self, text: str) -> float | None:
        return decisions.parse_result(self._test, text) if isinstance(self._test, Scored) and text.strip() else None

    def _show(self, score: float | None) -> str:
        return decisions.result_text(self._test, score) if isinstance(self._test, Scored) and score is not None else ""

    def present(self, test: Evaluation) -> None:
        self._test, is_scored = test, isinstance(test, Scored)
        for label, inputs, is_shown in zip(self._labels, self._rows, (is_scored, not is_scored), strict=True):
            label.say(f"This case’s {quoted(test.project.present_name, 40)}" if test.project.model else "The result")
            inputs.setVisible(is_shown)
        score, flagged = (result_of(test), None) if is_scored else (None, result_of(test))
        self.score.show_value(score)
        self.label.offer({None: "Choose…", **one_case.labels(test)}, flagged)


class OneCase(Page):
    name, topic = "One case", topics.ONE_CASE
    is_of_one_class = True
    keywords = "patient person individual result chance pre-test post-test probability prior explain"

    @classmethod
    def needs(cls, evaluation: Evaluation) -> list[Block]:
        return needs.truth(evaluation)

    def build(self) -> QLayout:
        self.results = [_Result(self.document)]
        self._column, self._prior_label = column(*self.results, spacing=6), Label()
        self.prior = Field(self.document, "Chance beforehand", PERCENT, _with_prior)
        prior = column(labelled(self._prior_label, self.prior, 120, above=True), None)
        inputs = Surface.around(row(self._column, prior, stretch=(1, 2)))
        one_class, answer = self.card(overview.one_class, bare=True), self.card(one_case.answer)
        picture, basis = self.card(one_case.picture), self.card(one_case.basis, bare=True)
        return column(one_class, inputs, answer, picture, basis, None, stretch=(0, 0, 0, 1000))

    def refresh(self) -> None:
        evaluation = self.document.evaluation
        tests = tests_of(evaluation)
        while len(self.results) < len(tests):
            self.results.append(_Result(self.document))
            self._column.addWidget(self.results[-1])
            order = (self.results[-2].label, self.results[-1].score, self.results[-1].label)
            for first, second in pairwise(order):
                QWidget.setTabOrder(first, second)
        for at, result in enumerate(self.results):
            result.setVisible(at < len(tests))
            result.present(tests[min(at, len(tests) - 1)])
        self._prior_label.say(Vocabulary(evaluation.project).text("Chance of {positive} before the result"))
        self.prior.show_value(evaluation.project.case.prior)
        self.prior.setPlaceholderText(f"{numbers.rough_percent(evaluation.projected.table.prevalence)} as usual")
        super().refresh()
