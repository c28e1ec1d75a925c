"""The user's own words for the cases, the classes and the model."""

from functools import partial

from PySide6.QtWidgets import QWidget

from core.project import Project, Words
from gui.document import Document
from gui.panels.fields import Field, labelled
from gui.widgets.forms import WORDS
from gui.widgets.labels import heading
from gui.widgets.layouts import column, holding

_NAMES = {
    "cases": "Cases are",
    "positive": "Positive means",
    "negative": "Negative means",
    "subject": "Results come from a",
}
_DEFAULTS = Words()


def _with_word(key: str, project: Project, word: str) -> Project:
    return project.with_words(**{key: word or getattr(_DEFAULTS, key)})


class Naming(QWidget):
    """The user's own table always shows the first three boxes. The rest wait for Rename."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document, self.in_full = document, False
        self.fields = {key: Field(document, name, WORDS, partial(_with_word, key)) for key, name in _NAMES.items()}
        self.fields["label"] = Field(document, "Name for the results", WORDS, Project.with_label)
        self._rows = {key: holding(labelled(box.accessibleName(), box, 170)) for key, box in self.fields.items()}
        self.setLayout(column(heading("In your own words"), *self._rows.values(), spacing=5))

    def refresh(self) -> None:
        project = self.document.evaluation.project
        self.setVisible(self.in_full or not (project.source or project.example))
        self._rows["subject"].setVisible(self.in_full and not project.agreement)
        self._rows["label"].setVisible(project.model is not None)
        # A default stands in grey, so that typing replaces it.
        shown = {key: (getattr(project.words, key), getattr(_DEFAULTS, key)) for key in _NAMES}
        if project.model:
            shown["label"] = project.model.label, project.model.column
        for key, (word, default) in shown.items():
            self.fields[key].setPlaceholderText(default)
            self.fields[key].show_value("" if word == default else word)
