"""Flagging a file of new cases, and exporting it with its predictions."""

from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace
from PySide6.QtWidgets import QLayout

from core.cohort import Cohort
from core.errors import InputError, Progress
from core.evaluation import Evaluation, Rows
from core.files.cases.new_cases import NewCases, read_new_cases, tests_in_use
from core.files.disk import protect_sources
from core.findings.new_cases import Flagged, flag
from core.quoting import printable, quoted
from core.reports import case_list
from core.reports.rows import export_rows
from core.sections import needs, new_cases, topics
from core.sections.blocks import Block, lead
from core.source import OtherFile
from core.stats.memo import once
from core.wording.text import say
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


class _Opened(Struct, frozen=True, eq=False):
    path: Path
    file: Cohort
    cases: NewCases
    read_for: object


def _reading(evaluation: Rows) -> object:
    """All that reading the file depends on. The threshold is no part of it."""
    tests = tests_in_use(evaluation.project).values()
    return evaluation.source, [(model.column, model.by_value, model.certainty, model.order) for model in tests]


@once
def _flagged(evaluation: Rows, opened: _Opened) -> Flagged | InputError:
    try:
        return flag(evaluation, opened.cases.dataset, opened.cases.source.name)
    except InputError as error:  # At another threshold, or with another file, there may be none.
        return InputError(str(error))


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
        buttons = column(row(self.export, self.order, None), row(self.open, None))
        return column(Surface.around(answer, buttons, self.changes, self.matching), self.rows, None)

    def _current(self, evaluation: Rows) -> _Opened | None:
        opened = self._opened
        return opened if opened and opened.read_for == _reading(evaluation) else None

    def _answer(self, evaluation: Rows) -> list[Block]:
        if (opened := self._current(evaluation)) is None:
            return new_cases.summary(evaluation) or new_cases.invitation(evaluation)
        if isinstance(found := _flagged(evaluation, opened), InputError):
            return [lead(say("{cause}", cause=str(found)))]
        return new_cases.told(evaluation, found.batch, opened.cases.unknown)

    def _first_rows(self, evaluation: Rows) -> list[Block]:
        if (opened := self._current(evaluation)) and isinstance(found := _flagged(evaluation, opened), Flagged):
            return case_list.preview(case_list.of_new_cases(evaluation, opened.cases, found, self._order))
        return []

    def _choose(self) -> None:
        if path := choose_source(self, "Open new cases"):
            self._read(path, Cohort("New cases", OtherFile(printable(path.name))))

    def _read_again(self, file: Cohort) -> None:
        if self._asked:
            self._read(self._asked[0], file)

    def _read(self, path: Path, file: Cohort) -> None:
        evaluation = self.document.evaluation
        assert isinstance(evaluation, Rows)

        def work(progress: Progress) -> _Opened:
            cases = read_new_cases(evaluation.project, evaluation.dataset, file, path, progress)
            return _Opened(path, file, cases, _reading(evaluation))

        def done(opened: _Opened) -> None:
            self._opened = opened
            self.refresh()

        def failed(error: InputError) -> None:
            self.changes.fail(error)
            self.matching.ask(error, file)
            self.refresh()

        self._opened, self._asked = None, (path, file)
        self.matching.hide()
        self.changes.work(work, done, failed)

    def _note(self, found: Flagged | InputError) -> None:
        """For the project and its reports."""
        self.document.amend(replace(self.document.project, batch=found.batch if isinstance(found, Flagged) else None))

    def _export(self) -> None:
        evaluation, opened, order = self.document.evaluation, self._opened, self._order
        assert isinstance(evaluation, Rows) and opened
        if not (path := choose_target(self, "Export the list", f"{opened.path.stem} flagged", _KINDS)):
            return

        def work(progress: Progress) -> None:
            protect_sources(path, [opened.path])
            if isinstance(found := _flagged(evaluation, opened), InputError):
                raise found
            export_rows(case_list.of_new_cases(evaluation, opened.cases, found, order), path, progress)

        Waiting(self, "Exporting…", work, lambda _: mention(self, f"Saved as {quoted(path.name)}"))

    def refresh(self) -> None:
        evaluation, self._order = self.document.evaluation, self.order.value
        assert isinstance(evaluation, Rows)
        if (opened := self._opened) and not self._current(evaluation):
            self._read(opened.path, opened.file)
        elif opened and not self.document.dragging:
            self.document.compute(self, lambda shown: _flagged(shown, opened), self._note)
        for control in (self.export, self.order):
            control.setVisible(self._opened is not None)
        self.open.setText("Open other cases…" if self._opened else "Open the new cases…")
        for button, leads in ((self.export, True), (self.open, self._opened is None)):
            button.setObjectName("primary" if leads else "")
            button.style().polish(button)
        super().refresh()
