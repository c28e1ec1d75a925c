"""The Compare tab."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QLayout

from core.evaluation import Evaluation, Rows
from core.findings import groups
from core.findings.fairness import has_lasting_groups
from core.sections import comparison, fairness, model_tables, needs, subgroups, topics
from core.sections.blocks import Block
from core.stats.metric import Metric
from core.wording.vocabulary import Vocabulary
from gui.document import Document
from gui.panels.page import Page
from gui.widgets.controls import Choice
from gui.widgets.layouts import column, holding, row
from gui.widgets.preparing import word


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


class FigureChoice(Choice):
    """The figure that is compared between groups, and followed over time."""

    def __init__(self, document: Document) -> None:
        super().__init__("Figure to compare", letters=22)
        self.document = document
        self.chosen.connect(lambda key: document.edit("change figure", replace(document.project, group_metric=key)))

    def present(self, metrics: dict[str, Metric], shown: Metric) -> None:
        words = Vocabulary(self.document.project)
        self.offer({key: words.name(metric) for key, metric in metrics.items()}, shown.key)


class Groups(Page):
    name, topic = "Groups", topics.GROUPS
    hint = "Click a group in a table to see its own results"
    keywords = "subgroups fairness bias site sex age everyone reference ratio disparity equal"

    @classmethod
    def needs(cls, evaluation: Evaluation) -> list[Block]:
        return needs.groups(evaluation)

    def build(self) -> QLayout:
        document, slow = self.document, partial(self.card, slow=True)
        self.figure, self.reference = FigureChoice(document), Choice("Reference group", letters=16)
        self.reference.chosen.connect(
            lambda name: document.edit("change reference group", replace(document.project, reference_group=name))
        )
        self.referring = holding(row(word("Compare each group with"), self.reference, None))
        of_fairness = (slow(partial(_if_fair, part)) for part in (fairness.rates, fairness.roc))
        return column(
            slow(fairness.answer),
            row(word("Chart"), self.figure, None),
            slow(subgroups.picture),
            self.referring,
            *of_fairness,
            slow(fairness.against_the_rest),
            None,
        )

    def refresh(self) -> None:
        evaluation = self.document.evaluation
        if isinstance(evaluation, Rows):
            self.figure.present(groups.comparable(evaluation), groups.shown_metric(evaluation))
            names, chosen = evaluation.dataset.group_names, evaluation.project.reference_group
            self.referring.setVisible(has_lasting_groups(evaluation))
            options: dict[str | None, str] = {None: "The largest group"}
            self.reference.offer(options | {name: name for name in names}, chosen if chosen in names else None)
        super().refresh()


def _if_fair(part: Callable[[Rows], list[Block]], evaluation: Rows) -> list[Block]:
    return part(evaluation) if topics.FAIRNESS.applies(evaluation) else []
