"""Choose a report's reader, see it, and export or print it."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from core.errors import InputError, Progress
from core.files.cases.cohorts import new_sheets
from core.quoting import quoted
from core.report_details import Reader
from core.reports.assembly import PARTS, assemble
from core.reports.readers.part import Part
from core.reports.report import FORMATS, Report, Section, write_report
from core.reports.suiting import suited
from core.sections.case_lists import wants_files
from core.wording.text import one_or_many
from gui import theme
from gui.desktop import open_file
from gui.dialogs.report import preview
from gui.dialogs.report.choices import Choices
from gui.dialogs.report.columns import Columns, sheet_of
from gui.dialogs.study import Goals
from gui.document import Document, State
from gui.jobs import Job
from gui.widgets.controls import Choice
from gui.widgets.dialog import Dialog
from gui.widgets.file_choice import choose_target, recent_files
from gui.widgets.labels import Label, word
from gui.widgets.layouts import column, row, scrolling

if TYPE_CHECKING:
    from core.reports.pages import Pages

_SLIDE, _FIGURES, _TYPING_PAUSE = ".pptx", ".zip", 250


def _parts(state: State, _: Progress) -> list[Part]:
    reader = state.project.report.reader
    return PARTS[reader](suited(state.evaluation(), reader))


def _report(state: State, near: list[Path], progress: Progress) -> Report:
    details, evaluation, sheet, new = state.project.report, state.evaluation(), None, None
    if wants_files(evaluation, details.reader):
        try:
            sheet = sheet_of(state, near, progress)
        except InputError:
            if details.list_columns:  # Otherwise the project's own columns will do.
                raise
    if sheet and state.analysis and details.reader is Reader.PAPER:
        new = new_sheets(state.project, state.analysis.dataset, state.files, near, progress)
    return assemble(evaluation, details.reader, progress, sheet, new)


def _pages(report: Report, suffix: str) -> Pages:
    from core.reports.pages import Pages  # It loads the PDF libraries.

    if suffix == _FIGURES:
        report = replace(report, sections=(Section("", [*report.figures], is_titled=False),))
    return Pages.of(report, as_slide=suffix == _SLIDE)


class ReportDialog(Dialog):
    def __init__(self, parent: QWidget, document: Document) -> None:
        self.document, self.choices, self.preview = document, Choices(document.evaluation), preview.Preview()
        self.format, self.status = Choice("Format", letters=18), Label(muted=True)
        side = scrolling(column(self.choices))
        side.setFixedWidth(theme.px(330))
        side.widget().setContentsMargins(0, 0, 12, 0)  # type: ignore[union-attr]
        above = row(self.status, word("Format"), self.format, stretch=(1,))
        shown = column(above, self.preview, self.choices.naming, spacing=6, stretch=(0, 1))
        super().__init__(parent, "Report", row(side, shown, stretch=(0, 1)), "Export…", 700)
        self.add_button("Print…", self._print)
        room = parent.window().size()
        self.resize(min(room.width() - 30, theme.px(1180)), min(room.height() - 30, theme.px(900)))
        self._previewing: Job | None = None
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE)
        self._pause.timeout.connect(self._refresh)
        self._reader: Reader | None = None
        self.choices.changed.connect(self._changed)
        self.choices.typed_in.connect(self._pause.start)
        self.choices.columns_wanted.connect(self._choose_columns)
        self.choices.goals_wanted.connect(self._set_goals)
        self.format.chosen.connect(self._refresh)
        self.finished.connect(self._stop_previewing)
        self._changed()

    def _state(self) -> State:
        return replace(self.document.state, project=replace(self.document.project, report=self.choices.details()))

    def _changed(self) -> None:
        reader = self.choices.reader
        if reader is not self._reader:
            formats = {suffix: each.name for suffix, each in FORMATS.items() if each.only_for in (None, reader)}
            self.format.offer(formats, self.format.value if self.format.value in formats else ".pdf")
            self.choices.offer([])
            self.preview.verticalScrollBar().setValue(0)
            self._reader = reader
        self._refresh()

    def _stop_previewing(self) -> None:
        self._pause.stop()
        if self._previewing:
            self._previewing.cancel()

    def _refresh(self) -> None:
        """The ticks come first, since they are needed to mend a report that cannot be made."""
        self._stop_previewing()
        try:
            state, near, suffix = self._state(), recent_files(), self.format.value
        except InputError as error:
            self._cannot_preview(error)
            return

        def pages(progress: Progress) -> Pages:
            return _pages(_report(state, near, progress), suffix)

        def offer(parts: list[Part]) -> None:
            self.choices.offer(parts)
            self._previewing = self.jobs.start(pages, self._show, self._cannot_preview)

        self.choices.paper.setEnabled(suffix not in (_SLIDE, _FIGURES))
        self.status.say("Preparing the preview…")
        self._previewing = self.jobs.start(partial(_parts, state), offer, self._cannot_preview)

    def _show(self, pages: Pages) -> None:
        self.message.say("")
        self.preview.present(pages)
        size = one_or_many(pages.count, "One page", f"{pages.count} pages")
        self.status.say({".pdf": size, _SLIDE: "One slide"}.get(self.format.value, f"{size}, shown here as a PDF"))

    def _cannot_preview(self, error: InputError) -> None:
        self.preview.present(None)
        self.status.say("No preview")
        self.fail(error)

    def _choose_columns(self) -> None:
        choices = self.choices
        state, chosen = self.document.state, choices.listed_columns
        Columns(self, state, choices.reader, chosen, lambda its: choices.change(list_columns=its)).open()

    def _set_goals(self) -> None:
        dialog = Goals(self, self.document)
        dialog.finished.connect(self._refresh)
        dialog.open()

    def _settled(self) -> State | None:
        """The choices become the project's."""
        try:
            self.document.edit("change report details", self._state().project)
        except InputError as error:
            self.fail(error)
            return None
        self.choices.remember()
        return self.document.state

    def _print(self) -> None:
        if self.job or (state := self._settled()) is None:
            return
        details, near, suffix = state.project.report, recent_files(), self.format.value
        title = details.title or self.choices.title.placeholderText()
        if printer := preview.choose_printer(self, title, details.paper, suffix == _SLIDE):
            self.work(
                lambda progress: preview.print_pages(_pages(_report(state, near, progress), suffix), printer, progress),
                lambda _: self.status.say("Sent to the printer"),
            )

    def confirm(self) -> None:
        if (state := self._settled()) is None:
            return
        suffix, source, near = self.format.value, state.project.source, recent_files()
        name = state.project.report.title or f"{Path(source.name).stem if source else 'Fourfold'} report"
        if path := choose_target(self, "Export report", name, {suffix: FORMATS[suffix].name}):
            self.work(
                lambda progress: write_report(_report(state, near, progress), path), partial(self._exported, path)
            )

    def _exported(self, path: Path, caution: str) -> None:
        self.accept()
        text = Label(f"The report was saved as {quoted(path.name)}.")
        done = Dialog(self.parentWidget() or self, "Report saved", column(text, Label(caution, kind="notice")))

        def open_it() -> None:
            if open_file(path):
                done.accept()
            else:
                done.fail(InputError(f"Fourfold found no program to open it with. The report is in {path.parent}."))

        done.add_button("Open it", open_it)
        done.open()
