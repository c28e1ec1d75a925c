"""Flagging a file of new cases, and exporting it with its predictions."""

from dataclasses import dataclass, replace
from pathlib import Path

from PySide6.QtWidgets import QLayout

from core.cohort import Cohort
from core.errors import InputError, Progress
from core.evaluation import Evaluation, Rows
from core.files.cases.new_cases import NewCases, read_new_cases
from core.files.disk import protect_sources
from core.findings.new_cases import Flagged, flag
from core.quoting import printable, quoted
from core.reports import case_list
from core.reports.rows import export_rows
from core.sections import needs, new_cases, topics
from core.sections.blocks import Block
from core.source import OtherFile
from gui.panels.matching import Matching
from gui.panels.page import Page
from gui.panels.preparing.changes import Changes
from gui.widgets.controls import Button, Choice
from gui.widgets.dialog import Waiting
from gui.widgets.file_choice import choose_source, choose_target
from gui.widgets.layouts import column, row
from gui.widgets.messages import mention
from gui.widgets.surface import Surface

_KINDS = {".csv": "CSV", ".xlsx": "Excel workbook"}


@dataclass(frozen=True)
class _Opened:
    path: Path
    file: Cohort
    cases: NewCases
    read_for: object


def _reading(evaluation: Rows) -> object:
    """All that reading the file depends on. The threshold is no part of it."""
    return evaluation.source, [
        (model.column, model.by_value, model.certainty, model.order) for model in evaluation.project.tests
    ]


def _flagged(evaluation: Rows, opened: _Opened) -> Flagged:
    return flag(evaluation, opened.cases.dataset, opened.cases.source.name, opened.cases.unknown)


class Flagging(Page):
    name, topic = "Flag new cases", topics.NEW_CASES
    keywords = "apply score predict call list next month export deploy batch"

    @classmethod
    def needs(cls, evaluation: Evaluation) -> list[Block]:
        return needs.file_of_results(evaluation)

    def build(self) -> QLayout:
        self._opened: _Opened | None = None
        self._asked: tuple[Path, Cohort] | None = None
        self.changes, self.matching = Changes(self.document), Matching()
        self.open, self.export = Button("Open the new cases…", self._choose), Button("Export the list…", self._export)
        self.order = Choice("Rows to export", {order: order.value for order in case_list.Order}, letters=26)
        self.order.chosen.connect(lambda _: self.refresh())
        self.matching.answered.connect(self._read_again)
        answer, self.rows = self.card(self._answer, bare=True, slow=True), self.card(self._first_rows, slow=True)
        buttons = row(self.export, self.order, self.open, None)
        return column(Surface.around(answer, buttons, self.changes, self.matching), self.rows, None)

    def _current(self, evaluation: Rows) -> _Opened | None:
        opened = self._opened
        return opened if opened and opened.read_for == _reading(evaluation) else None

    def _answer(self, evaluation: Rows) -> list[Block]:
        if opened := self._current(evaluation):
            return new_cases.told(evaluation, _flagged(evaluation, opened).batch)
        return new_cases.summary(evaluation) or new_cases.invitation(evaluation)

    def _first_rows(self, evaluation: Rows) -> list[Block]:
        if (opened := self._current(evaluation)) is None:
            return []
        return case_list.preview(
            case_list.of_new_cases(evaluation, opened.cases, _flagged(evaluation, opened), self._order)
        )

    def _choose(self) -> None:
        if path := choose_source(self, "Open new cases"):
            self._read(path, Cohort("New cases", OtherFile(printable(path.name))))

    def _read_again(self, file: Cohort) -> None:
        if self._asked:
            self._read(self._asked[0], file)

    def _read(self, path: Path, file: Cohort) -> None:
        evaluation = self.document.evaluation
        assert isinstance(evaluation, Rows)

        def work(progress: Progress) -> tuple[_Opened, Flagged]:
            cases = read_new_cases(evaluation.project, evaluation.dataset, file, path, progress)
            opened = _Opened(path, file, cases, _reading(evaluation))
            return opened, _flagged(evaluation, opened)

        def done(found: tuple[_Opened, Flagged]) -> None:
            self._opened = found[0]
            self._note(found[1])
            self.refresh()

        def failed(error: InputError) -> None:
            self.changes.fail(error)
            self.matching.ask(error, file)
            self.refresh()

        self._opened, self._asked = None, (path, file)
        self.matching.hide()
        self.changes.work(work, done, failed)

    def _note(self, flagged: Flagged) -> None:
        """For the project and its reports."""
        self.document.edit("flag new cases", replace(self.document.project, batch=flagged.batch))

    def _export(self) -> None:
        evaluation, opened, order = self.document.evaluation, self._opened, self._order
        assert isinstance(evaluation, Rows) and opened
        if not (path := choose_target(self, "Export the list", f"{opened.path.stem} flagged", _KINDS)):
            return

        def work(progress: Progress) -> Flagged:
            protect_sources(path, [opened.path])
            flagged = _flagged(evaluation, opened)
            export_rows(case_list.of_new_cases(evaluation, opened.cases, flagged, order), path, progress)
            return flagged

        def done(flagged: Flagged) -> None:
            self._note(flagged)
            mention(self, f"Saved as {quoted(path.name)}")

        Waiting(self, "Exporting…", work, done)

    def refresh(self) -> None:
        evaluation, self._order = self.document.evaluation, self.order.value
        assert isinstance(evaluation, Rows)
        if self._opened and not self._current(evaluation):
            self._read(self._opened.path, self._opened.file)
        for control in (self.export, self.order):
            control.setVisible(self._opened is not None)
        self.open.setText("Open other cases…" if self._opened else "Open the new cases…")
        for button, leads in ((self.export, True), (self.open, self._opened is None)):
            button.setObjectName("primary" if leads else "")
            button.style().polish(button)
        super().refresh()
