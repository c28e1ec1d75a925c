"""The Overview, for two classes and for many."""

from functools import partial
from typing import get_args

from PySide6.QtWidgets import QLayout

from core.charts.heat_map import Shading
from core.charts.people import FrequencyTree
from core.evaluation import Evaluation, ManyClasses
from core.sections import answer, classes, overview, study, topics, warnings
from core.sections.blocks import Figure
from core.wording import numbers, story
from core.wording.actions import Action
from gui.panels.card import Card
from gui.panels.page import Page
from gui.widgets.controls import Switch, link_button
from gui.widgets.layouts import column, row


class Overview(Page):
    name, topic = "Overview", topics.SUMMARY
    keywords = "verdict summary story picture dots goals classes heat map"

    @classmethod
    def form(cls, evaluation: Evaluation) -> type[Page]:
        return ClassesOverview if isinstance(evaluation, ManyClasses) else Overview

    def build(self) -> QLayout:
        return column(self.card(answer.answer, steady=True), self._warnings(), self._of_the_table(), stretch=(0, 0, 1))

    def _warnings(self) -> Card:
        self.warnings = self.card(warnings.warnings, bare=True, slow=warnings.may_warn)
        self.warnings.hide()
        return self.warnings

    def _of_the_table(self) -> QLayout:
        self.crowd, self.look = Switch("These cases", "Per 100"), Switch("Icons", "Ring")
        self.headline = self.card(lambda e: overview.headline(e) if e.counts.total else [], bare=True)
        self.meaning = self.card(
            lambda e: answer.what_happened(e, self.crowd.index == 1), title="What happened", switch=self.crowd
        )
        self.picture = self.card(
            lambda e: overview.picture(e, self.look.index == 1, self.crowd.index == 1), switch=self.look
        )
        self.crowd.switched.connect(self.refresh)
        self.goals = self.card(lambda e: study.goals(e) if e.project.goals else [])
        self.equivocal = self.card(study.equivocal)
        told = self.beside(self.meaning, self.picture)
        return column(self.headline, told, self.goals, self.equivocal, None, stretch=(0, 1000))

    def refresh(self) -> None:
        evaluation = self.document.evaluation
        can_scale = evaluation.setting.prevalence is None and evaluation.sample.is_whole
        self.crowd.setVisible(can_scale and evaluation.counts.total != 100)
        if evaluation.counts.total:
            sizes = (numbers.count(story.crowd(evaluation, scaled).total) for scaled in (False, True))
            self.crowd.rename(*map(str.format, ("These {}", "Per {}"), sizes, strict=True))
        super().refresh()
        charts = [block.chart for block in self.picture.view.blocks if isinstance(block, Figure)]
        self.look.setVisible(bool(charts) and not isinstance(charts[0], FrequencyTree))


class ClassesOverview(Overview):
    hint = "Click a class to put it against the rest"

    def build(self) -> QLayout:
        self.shading = Switch("Counts", "% of actual", "% of predicted")
        heat_map = self.card(lambda e: classes.picture(e, get_args(Shading)[self.shading.index]), switch=self.shading)
        order = link_button("Put the classes in order…", partial(self.document.requested.emit, Action.ORDER))
        return column(
            self.card(answer.answer),
            self._warnings(),
            self.beside(self.card(answer.all_the_classes), heat_map, stretch=(2, 3), least=820),
            self.card(classes.per_class),
            self.card(classes.overall, slow=True),
            row(order, None),
            self.card(overview.one_class, bare=True),
            self._of_the_table(),
        )

    def refresh(self) -> None:
        self.is_of_one_class |= self.document.project.focus_class != 0  # The first is only a default.
        super().refresh()
