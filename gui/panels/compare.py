"""The Compare tab."""

from dataclasses import replace

from PySide6.QtWidgets import QLayout

from core.evaluation import Evaluation, Rows
from core.findings import groups
from core.sections import comparison, model_tables, needs, subgroups, topics
from core.sections.blocks import Block
from core.wording.vocabulary import Vocabulary
from gui.panels.page import Page
from gui.widgets.controls import Choice
from gui.widgets.labels import Label
from gui.widgets.layouts import column, row


class Models(Page):
    name, topic = "Models", topics.MODELS
    keywords = "which is better second another test versus difference"

    @classmethod
    def needs(cls, evaluation: Evaluation) -> list[Block]:
        return needs.another_model(evaluation)

    @classmethod
    def form(cls, evaluation: Evaluation) -> type[Page] | None:
        return cls if cls.applies(evaluation) else Tables if Tables.applies(evaluation) else None

    def build(self) -> QLayout:
        verdicts = self.card(comparison.in_full, slow=True)
        self.roc = self.card(model_tables.roc)
        charts = self.beside(self.roc, self.card(model_tables.precision_recall))
        tables = [self.card(part, slow=True) for part in (model_tables.side_by_side, model_tables.differences)]
        typed = self.card(lambda e: Tables.topic.blocks(e) if Tables.applies(e) else [])
        return column(verdicts, charts, *tables, typed, None)


class Tables(Page):
    topic = topics.KEPT

    def build(self) -> QLayout:
        one_class, *parts = self.topic.parts
        return column(self.card(one_class, bare=True), *map(self.card, parts), None)


class Groups(Page):
    name, topic = "Groups", topics.GROUPS
    hint = "Click a group in a table to see its own results"
    keywords = "subgroups fairness bias site sex age everyone"

    @classmethod
    def needs(cls, evaluation: Evaluation) -> list[Block]:
        return needs.groups(evaluation)

    def build(self) -> QLayout:
        document = self.document
        self.figure = Choice("Figure to compare", letters=22)
        self.figure.chosen.connect(
            lambda key: document.edit("change figure", replace(document.project, group_metric=key))
        )
        verdicts, detail = (self.card(part, slow=True) for part in (subgroups.in_words, subgroups.picture))
        return column(
            verdicts, row(Label("Chart"), self.figure, None), detail, self.card(subgroups.tables, slow=True), None
        )

    def refresh(self) -> None:
        evaluation = self.document.evaluation
        if isinstance(evaluation, Rows):
            names = {
                key: Vocabulary(evaluation.project).name(metric)
                for key, metric in groups.comparable(evaluation).items()
            }
            self.figure.offer(names, groups.shown_metric(evaluation).key)
        super().refresh()
