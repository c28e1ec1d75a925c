"""The Threshold tab for labels that come with a confidence."""

from msgspec.structs import replace
from PySide6.QtWidgets import QLayout

from core.errors import InputError
from core.files.cases.changing import Proposal
from core.project import Project
from core.sections import automation
from core.stats.thresholds import Rule
from core.uses import Cut
from gui.document import Document
from gui.panels.column_choice import ColumnChoice
from gui.panels.fields import Field, labelled
from gui.panels.page import Page
from gui.widgets.forms import NUMBER, PERCENT
from gui.widgets.layouts import column, row
from gui.widgets.surface import Surface


def certainty_choice(document: Document) -> ColumnChoice:
    def propose(now: Proposal, name: str | None) -> Proposal:
        shown = document.project.shown
        return replace(
            now,
            models=tuple(replace(each, certainty=name) if at == shown else each for at, each in enumerate(now.models)),
        )

    return ColumnChoice(document, "Column of confidences", "Use a column of confidences…", "No confidence", propose)


def _with_target(project: Project, target: float | None) -> Project:
    if target is None or not 0 < target <= 1:
        raise InputError("Type a target above 0% and at most 100%.")
    return project.with_model(unreviewed=Cut(rule=Rule("precision", target)))


def _with_threshold(project: Project, threshold: float | None) -> Project:
    if threshold is None:
        raise InputError("Type a confidence.")
    return project.with_model(unreviewed=Cut(threshold))


class Automation(Page):
    hint = "Drag along the curve to let more or fewer through"

    def build(self) -> QLayout:
        self.target = Field(self.document, "Target accuracy", PERCENT, _with_target)
        self.threshold = Field(self.document, "Least confidence", NUMBER, _with_threshold)
        self.target.setPlaceholderText("not set")
        self.threshold.setPlaceholderText("chosen")
        self.column = certainty_choice(self.document)
        boxes = (
            labelled("Those let through must be right this often", self.target, 84, above=True),
            labelled("Or set the least confidence", self.threshold, 84, above=True),
        )
        inputs = Surface.around(row(*boxes, stretch=(1, 1)))
        answer, charts = (
            self.card(automation.answer, steady=True),
            (self.card(automation.curve), self.card(automation.honesty, chart_height=200)),
        )
        return column(answer, inputs, self.beside(*charts), row(self.column, None), None, stretch=(0, 0, 1000))

    def refresh(self) -> None:
        model = self.document.evaluation.project.model
        assert model
        self.target.show_value(model.unreviewed.rule.target if model.unreviewed.rule else None)
        self.threshold.show_value(model.unreviewed.threshold)
        self.column.show_column(model.certainty)
        super().refresh()


class Confidences(Page):
    """For labels that have none yet."""

    def build(self) -> QLayout:
        self.certainty = certainty_choice(self.document)
        return column(Surface.around(self.card(automation.offer, bare=True), row(self.certainty, None)), None)

    def refresh(self) -> None:
        self.certainty.show_column(None)
        super().refresh()
