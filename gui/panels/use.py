"""What the results would be at another prevalence."""

from PySide6.QtWidgets import QLayout

from core.evaluation import Evaluation
from core.sections import needs, overview, prevalence, topics
from core.sections.blocks import Block
from gui.panels.page import Page
from gui.widgets.layouts import column


class Prevalence(Page):
    name, topic = "Another prevalence", topics.PREVALENCE
    is_of_one_class = True
    keywords = "base rate rare common population screening pre-test post-test probability bayes"
    hint = "Drag the line on either chart"

    @classmethod
    def needs(cls, evaluation: Evaluation) -> list[Block]:
        return needs.truth(evaluation)

    def build(self) -> QLayout:
        one_class, answer = self.card(overview.one_class, bare=True), self.card(prevalence.answer, steady=True)
        figures = self.card(overview.headline, bare=True)
        charts = self.beside(self.card(prevalence.predictive_values), self.card(prevalence.before_and_after))
        return column(one_class, answer, charts, figures, None, stretch=(0, 0, 1000))
