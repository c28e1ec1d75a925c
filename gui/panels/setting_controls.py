"""Where the model will be used: the prevalence, and a way back to any costs."""

from functools import partial

from PySide6.QtWidgets import QWidget

from core.wording import numbers
from core.wording.actions import Action
from gui.document import Document
from gui.panels.fields import labelled, setting_field
from gui.widgets.controls import link_button
from gui.widgets.layouts import column, holding, row


class SettingControls(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.prevalence = setting_field(document, "Prevalence where it will be used", "prevalence")
        self._prevalence_row = holding(labelled("Prevalence where used", self.prevalence, 112))
        self.stakes = link_button("Change what is at stake", partial(document.requested.emit, Action.COSTS))
        self.setLayout(column(self._prevalence_row, row(self.stakes, None), spacing=5))

    def refresh(self) -> None:
        project, counts = self.document.project, self.document.evaluation.counts
        self._prevalence_row.setVisible(not project.agreement)
        is_known = counts.total and self.document.evaluation.sample.is_whole
        here = f"{numbers.rough_percent(counts.prevalence)} here" if is_known else "not set"
        self.prevalence.setPlaceholderText(here)
        self.prevalence.show_value(project.setting.prevalence)
        self.stakes.setVisible(project.setting.has_costs)
