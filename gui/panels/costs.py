"""The Costs tab."""

from PySide6.QtWidgets import QLayout

from core.evaluation import Evaluation
from core.sections import costs, gains, needs, overview, topics
from core.sections.blocks import Block
from gui.panels.page import Page
from gui.panels.stakes import Stakes
from gui.widgets.layouts import column


class Costs(Page):
    name, topic = "What is at stake", topics.COSTS
    is_of_one_class = True
    keywords = "cost money price benefit profit loss ratio amount value currency volume success recommendation"

    def build(self) -> QLayout:
        self.stakes = Stakes(self.document)
        one_class, verdict = self.card(overview.one_class, bare=True), self.card(costs.verdict, steady=True)
        curve = self.card(costs.cost_curve, chart_height=220)
        amounts = self.card(costs.of_amounts)
        # The boxes are not under the verdict, which would move them as it grew.
        upper = self.beside(self.stakes, column(verdict, curve, stretch=(0, 1)), stretch=(1, 2), least=580)
        return column(one_class, upper, amounts, self.card(costs.choices), None, stretch=(0, 1000))

    def refresh(self) -> None:
        self.stakes.refresh()
        super().refresh()


class Gains(Page):
    name, topic = "Gains", topics.GAINS
    keywords = "lift deciles cumulative top review list"

    @classmethod
    def needs(cls, evaluation: Evaluation) -> list[Block]:
        return needs.ranked_cases(evaluation)

    def build(self) -> QLayout:
        answer = self.card(gains.answer)
        return column(answer, self.beside(self.card(gains.gains), self.card(gains.deciles)), None, stretch=(0, 1000))
