"""Another model's four counts, to set beside the present table."""

from msgspec.structs import replace
from PySide6.QtWidgets import QGridLayout, QLineEdit, QWidget

from core.project import KeptTable, Project
from core.stats.counts import OUTCOMES, Counts
from core.wording.actions import Action
from core.wording.vocabulary import Vocabulary
from gui import theme
from gui.document import Document
from gui.widgets.dialog import Dialog
from gui.widgets.forms import COUNT, entry, form_of, required
from gui.widgets.labels import Label, heading
from gui.widgets.layouts import column, configured


def _name_box(label: str, text: str) -> QLineEdit:
    return configured(QLineEdit(text, maxLength=60), accessibleName=label)


class AddModel(Dialog):
    """Changes the kept table at `place`. Past the last, it adds one."""

    def __init__(self, parent: QWidget, document: Document, place: int) -> None:
        self.document, self.place, project = document, place, document.project
        table = project.kept[place] if place < len(project.kept) else None
        self.present = _name_box("Name of the table on the left", project.present_name)
        self.name = _name_box("Name of this model", table.name if table else project.unused_name(project.present_name))
        words = Vocabulary(project)
        self.cells = {
            key: entry(words.terms[f"{key}_one"], COUNT.show(table.counts.cell(key)) if table else "")
            for key in OUTCOMES
        }
        names = (self.name,) if project.model else (self.name, self.present)
        body = column(heading("The other model’s four counts"), self._grid(words), form_of(*names), None)
        super().__init__(parent, "Change a model" if table else "Add a model", body, "Compare", width=500)
        if table:
            self.add_button("Remove it", self._remove)
        self.cells["tp"].setFocus()

    def _grid(self, words: Vocabulary) -> QGridLayout:
        """Laid out as the table on the left is."""
        grid, is_transposed = QGridLayout(), words.project.transposed

        def put(widget: QWidget, result: int, actual: int) -> None:
            grid.addWidget(widget, *((actual, result) if is_transposed else (result, actual)))

        grid.setColumnMinimumWidth(0, theme.px(120))
        for at, is_positive in enumerate((True, False), 1):
            put(Label(f"{words.terms['predicted_axis']} {words.label(is_positive)}"), at, 0)
            put(Label(f"{words.terms['actual_axis']} {words.label(is_positive)}"), 0, at)
        for at, box in enumerate(self.cells.values()):
            box.setPlaceholderText(box.accessibleName())
            box.setMaximumWidth(2 * box.maximumWidth())
            put(box, at // 2 + 1, at % 2 + 1)
        return grid

    def _apply(self, step: str, project: Project) -> None:
        self.document.edit(step, project)
        self.accept()
        self.document.requested.emit(Action.PAGE.of("Models"))

    def _remove(self) -> None:
        project = self.document.project
        others = tuple(table for at, table in enumerate(project.kept) if at != self.place)
        self._apply("remove model", replace(project, kept=others))

    def confirm(self) -> None:
        project = self.document.project
        counts = Counts(*(required(box, COUNT) for box in self.cells.values()))
        kept, name = list(project.kept), self.name.text().strip()
        if self.place == len(project.kept):
            kept.append(KeptTable(name, counts))
        else:
            kept[self.place] = replace(kept[self.place], name=name, counts=counts)
        project = project.with_tables(kept, self.present.text().strip())
        self._apply("add model" if len(kept) > len(self.document.project.kept) else "change model", project)
