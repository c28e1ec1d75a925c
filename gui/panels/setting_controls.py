"""Where the model will be used: the prevalence."""

from PySide6.QtWidgets import QWidget

from core.wording import numbers
from gui.document import Document
from gui.panels.fields import labelled, setting_field


class SettingControls(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.prevalence = setting_field(document, "Prevalence where it will be used", "prevalence")
        self.setLayout(labelled("Prevalence where used", self.prevalence, 112))

    def refresh(self) -> None:
        project, counts = self.document.project, self.document.evaluation.counts
        is_known = counts.total and self.document.evaluation.sample.is_whole
        here = f"{numbers.rough_percent(counts.prevalence)} here" if is_known else "not set"
        self.prevalence.setPlaceholderText(here)
        self.prevalence.show_value(project.setting.prevalence)
