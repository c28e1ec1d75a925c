"""The Compare tab."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace
from PySide6.QtWidgets import QLayout, QWidget

from core.evaluation import Evaluation, ManyClasses, Rows
from core.findings import groups
from core.findings.fairness import groups_within, has_lasting_groups
from core.sections import comparison, fairness, model_tables, needs, subgroups, topics
from core.sections.blocks import Block
from core.sections.steps import Step
from core.stats.metric import Metric
from core.wording.actions import Action
from core.wording.vocabulary import Vocabulary
from gui.document import Document
from gui.panels.card import Card, Part
from gui.panels.page import Page
from gui.widgets.controls import Choice, link_button
from gui.widgets.labels import word
from gui.widgets.layouts import column, holding, row
from gui.widgets.wrapping import Wrapping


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
    is_of_one_class = True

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
    keywords = "subgroups fairness bias site sex age everyone reference ratio disparity equal merge spelling"

    @classmethod
    def needs(cls, evaluation: Evaluation) -> list[Block]:
        return needs.groups(evaluation)

    @classmethod
    def form(cls, evaluation: Evaluation) -> type[Page] | None:
        is_of_two = not isinstance(evaluation, ManyClasses)
        return Fairness if is_of_two and Fairness.applies(evaluation) else super().form(evaluation)

    def build(self) -> QLayout:
        document = self.document
        self.figure, self.reference = FigureChoice(document), Choice("Reference group", letters=16)
        self.reference.chosen.connect(
            lambda name: document.edit("change reference group", replace(document.project, reference_group=name))
        )
        self.referring = holding(row(word("Compare each group with"), self.reference))
        change = link_button(
            "Change the groups…", partial(document.requested.emit, Action.COLUMNS.of(Step.GROUPS.name))
        )
        return self.arranged(partial(self.card, slow=True), holding(row(word("Chart"), self.figure)), change)

    def arranged(self, slow: Callable[[Part], Card], chart: QWidget, change: QWidget) -> QLayout:
        return column(
            slow(subgroups.in_words),
            holding(Wrapping(chart, change, spacing=16)),
            slow(subgroups.picture),
            slow(subgroups.tables),
            row(self.referring, None),
            slow(lambda e: topics.FAIRNESS.blocks(e) if topics.FAIRNESS.applies(e) else []),
            None,
        )

    def refresh(self) -> None:
        evaluation = self.document.evaluation
        if isinstance(evaluation, Rows):
            self.figure.present(groups.comparable(evaluation), groups.shown_metric(evaluation))
            names, chosen = evaluation.dataset.group_names, evaluation.project.reference_group
            self.referring.setVisible(has_lasting_groups(evaluation))
            options: dict[str | None, str] = {None: "The largest group"}
            if groups_within(chosen, names):
                options |= {chosen: f"The largest in {chosen}"}
            options |= {name: name for name in names}
            self.reference.offer(options, chosen if chosen in options else None)
        super().refresh()


class Fairness(Groups):
    """With two classes, the gaps to a reference group come first."""

    topic = topics.FAIRNESS

    def arranged(self, slow: Callable[[Part], Card], chart: QWidget, change: QWidget) -> QLayout:
        self._has_more, self._chart = False, chart
        self._more = link_button("Another figure, or each group against all the others", self._show_more)
        chart.hide()
        return column(
            slow(fairness.answer),
            holding(Wrapping(self.referring, change, spacing=16)),
            self.beside(*(slow(partial(fairness.picture, place=place)) for place in range(2))),
            slow(fairness.rates),
            slow(fairness.roc),
            row(self._more, chart, None),
            slow(lambda e: subgroups.picture(e) if self._has_more else []),
            slow(lambda e: subgroups.against_the_rest(e) if self._has_more else []),
            None,
        )

    def _show_more(self) -> None:
        self._has_more = True
        self._chart.show()
        self.figure.setFocus()
        self._more.hide()
        self.refresh()
