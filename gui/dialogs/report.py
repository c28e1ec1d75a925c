"""Export a report."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLocale
from PySide6.QtWidgets import QCheckBox, QGridLayout, QLineEdit, QPlainTextEdit, QWidget

from core.errors import InputError, Progress
from core.quoting import quoted
from core.report_details import ReportDetails
from core.reports import report
from core.sections import topics
from core.wording.vocabulary import Vocabulary
from gui import theme
from gui.desktop import open_file
from gui.document import Document, State
from gui.widgets.controls import Choice
from gui.widgets.dialog import Dialog
from gui.widgets.file_choice import choose_target
from gui.widgets.forms import form_of
from gui.widgets.labels import Label, heading
from gui.widgets.layouts import column, configured


def _write(state: State, path: Path, progress: Progress) -> Path:
    report.write_report(report.assemble(state.evaluation(), progress), path)
    return path


class ReportDialog(Dialog):
    def __init__(self, parent: QWidget, document: Document) -> None:
        self.document, details = document, document.project.report
        self.title = configured(
            QLineEdit(details.title, placeholderText=report.default_title(document.evaluation)), accessibleName="Title"
        )
        self.author = configured(QLineEdit(details.author), accessibleName="Author")
        self.notes = configured(
            QPlainTextEdit(plainText=details.notes, tabChangesFocus=True),
            accessibleName="Notes",
            maximumHeight=theme.px(70),
        )
        self.format = Choice("Format", {suffix: name for suffix, (name, _) in report.FORMATS.items()})
        self.paper = Choice("Paper", {"A4": "A4", "Letter": "Letter"})
        is_american = QLocale().territory() in (QLocale.Country.UnitedStates, QLocale.Country.Canada)
        self.paper.select("Letter" if details == ReportDetails() and is_american else details.paper)
        self.topics = {
            topic.key: configured(QCheckBox(topic.title), checked=topic.key not in details.left_out)
            for topic in topics.reported(document.evaluation)
        }
        self.sign_off = configured(QCheckBox("Lines for signatures"), checked=details.sign_off)
        self.list_mistakes = configured(
            QCheckBox(Vocabulary(document.project).text("A list of the {mistakes}, row by row")),
            checked=details.list_mistakes,
        )
        extras = [self.sign_off] if document.project.counts else [self.list_mistakes, self.sign_off]
        boxes = QGridLayout()
        for at, box in enumerate((*self.topics.values(), *extras)):
            boxes.addWidget(box, *divmod(at, 2))
        form = form_of(self.format, self.title, self.author, self.notes, self.paper)
        body = column(form, heading("Include"), boxes, None)
        super().__init__(parent, "Export report", body, "Export…", 500)

    def _details(self) -> ReportDetails:
        return ReportDetails(
            title=self.title.text(),
            author=self.author.text(),
            notes=self.notes.toPlainText(),
            left_out=tuple(key for key, box in self.topics.items() if not box.isChecked()),
            sign_off=self.sign_off.isChecked(),
            paper=self.paper.value,
            list_mistakes=self.list_mistakes.isChecked(),
        )

    def confirm(self) -> None:
        document, suffix, details = self.document, self.format.value, self._details()
        if len(details.left_out) == len(self.topics):
            self.fail(InputError("Tick at least one section."))
            return
        document.edit("change report details", replace(document.project, report=details))
        state, source = document.state, document.project.source
        name = details.title or f"{Path(source.name).stem if source else 'Fourfold'} report"
        if path := choose_target(self, "Export report", name, {suffix: report.FORMATS[suffix][0]}):
            self.work(partial(_write, state, path), self._exported)

    def _exported(self, path: Path) -> None:
        self.accept()
        text = Label(f"The report was saved as {quoted(path.name)}.")
        done = Dialog(self.parentWidget() or self, "Report saved", column(text))

        def open_it() -> None:
            if open_file(path):
                done.accept()
            else:
                done.fail(InputError(f"Fourfold found no program to open it with. The report is in {path.parent}."))

        done.add_button("Open it", open_it)
        done.open()
