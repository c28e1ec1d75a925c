"""One result and a chance beforehand, and the chance afterwards."""

from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QLayout

from core.evaluation import Evaluation, Rows, Scored
from core.project import Project
from core.quoting import quoted
from core.sections import needs, one_case, overview, topics
from core.sections.blocks import Block
from core.wording import decisions, numbers
from core.wording.scores import parse_score, score_text
from core.wording.vocabulary import Vocabulary
from gui.panels.fields import Field, labelled
from gui.panels.page import Page
from gui.widgets.controls import Choice
from gui.widgets.forms import PERCENT, Kind
from gui.widgets.labels import Label
from gui.widgets.layouts import column, holding, row
from gui.widgets.surface import Surface


def _with(project: Project, **changes: Any) -> Project:
    return replace(project, case=replace(project.case, **changes))


class OneCase(Page):
    name, topic = "One case", topics.ONE_CASE
    keywords = "patient person individual result chance pre-test post-test probability prior explain"

    @classmethod
    def needs(cls, evaluation: Evaluation) -> list[Block]:
        return needs.truth(evaluation)

    def build(self) -> QLayout:
        document, self.result = self.document, Choice("Result of this case")
        self.score = Field(
            document,
            "Score of this case",
            Kind(self._parse, self._show),
            lambda project, score: _with(project, score=score),
        )
        self.prior = Field(document, "Chance beforehand", PERCENT, lambda project, prior: _with(project, prior=prior))
        self._score_label, self._prior_label = Label(), Label()
        self._rows = (
            holding(labelled(self._score_label, self.score, 120, above=True)),
            holding(labelled("The result", self.result, 200, above=True)),
        )
        self.result.chosen.connect(lambda on: document.edit("change result", _with(document.project, is_flagged=on)))
        inputs = Surface.around(
            row(column(*self._rows), labelled(self._prior_label, self.prior, 120, above=True), stretch=(1, 2))
        )
        one_class, answer = self.card(overview.one_class, bare=True), self.card(one_case.answer)
        picture, basis = self.card(one_case.picture), self.card(one_case.basis, bare=True)
        return column(one_class, inputs, answer, picture, basis, None, stretch=(0, 0, 0, 1000))

    def _parse(self, text: str) -> float | None:
        evaluation = self.document.evaluation
        if not (isinstance(evaluation, Scored) and text.strip()):
            return None
        decisions.check_result(evaluation, score := parse_score(evaluation.model, text, numbers.MARKS.decimal))
        return score

    def _show(self, score: float | None) -> str:
        model = self.document.project.model
        return score_text(model, score) if model and score is not None else ""

    def refresh(self) -> None:
        evaluation, case = self.document.evaluation, self.document.project.case
        words, table = Vocabulary(evaluation.project), evaluation.projected.table
        for inputs, is_shown in zip(
            self._rows, (is_scored := isinstance(evaluation, Scored), not is_scored), strict=True
        ):
            inputs.setVisible(is_shown)
        is_combined = isinstance(evaluation, Rows) and evaluation.model.combines
        self._score_label.say(f"This case’s {quoted(evaluation.project.present_name, 40)}")
        self._prior_label.say(words.text("Chance of {positive} before the result"))
        self.score.show_value(case.score)
        sides = ("Flagged", "Cleared") if is_combined else (words.terms["positive"], words.terms["negative"])
        self.result.offer({None: "Choose…", True: sides[0], False: sides[1]}, case.is_flagged)
        self.prior.show_value(case.prior)
        self.prior.setPlaceholderText(f"{numbers.rough_percent(table.positives / table.total)} as usual")
        super().refresh()
