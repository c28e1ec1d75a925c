"""Two steps that are taken from the Compare tab: choosing the dates, and holding rows back."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from core.errors import InputError
from core.evaluation import Rows
from core.files.cases import cohorts
from core.files.cases.changing import Proposal
from core.files.cases.replay import Replay
from core.files.steps.sheet import Holds, Sheet
from core.findings.trend import calendar
from core.project import Project
from core.source import Period, Split
from core.wording.actions import Action
from gui.document import Document
from gui.panels.preparing.changes import Changes, sheet_of
from gui.panels.preparing.editor import Bench, ConditionForm, spliced
from gui.widgets.controls import Choice
from gui.widgets.dialog import Dialog
from gui.widgets.file_choice import recent_files
from gui.widgets.forms import form_of
from gui.widgets.labels import Label
from gui.widgets.layouts import column


class _Step(Dialog):
    """Its boxes come once the file's columns have been read."""

    def __init__(self, parent: QWidget, document: Document, title: str, explanation: str, page: str) -> None:
        assert document.project.source
        self.document, self.present = document, Proposal(document.project.source, document.project.tests)
        self.changes, self.form = Changes(document), column()
        super().__init__(parent, title, column(Label(explanation), self.form, self.changes, None), "OK", 560)
        self.action.setEnabled(False)
        self.changes.applied.connect(self.accept)
        self.changes.applied.connect(partial(document.requested.emit, Action.PAGE.of(page)))
        self.changes.stuck.connect(lambda _, error: self.changes.fail(error))
        self.finished.connect(self.changes.stop)
        self.changes.work(partial(sheet_of, document.state, recent_files()), self._ready)

    def _ready(self, opened: tuple[Replay, Sheet]) -> None:
        self.action.setEnabled(True)
        self.fill(Bench(self.document.state, recent_files(), self.changes.work, opened=opened))

    def fill(self, bench: Bench) -> None:
        raise NotImplementedError


class Dates(_Step):
    def __init__(self, parent: QWidget, document: Document) -> None:
        explanation = "Choose the column that says when each case was seen. It can hold dates or months."
        super().__init__(parent, document, "Follow it over time", explanation, "Over time")

    def fill(self, bench: Bench) -> None:
        evaluation, time = self.document.evaluation, self.present.source.time
        now = calendar(evaluation) if isinstance(evaluation, Rows) else None
        dated = (name for name in bench.names if bench.sheet.holds(name) is Holds.DATES)
        self.column, self.period = Choice("Column of dates", letters=20), Choice("Period", letters=10)
        self.column.offer({None: "None", **bench.names}, now.columns[0] if now else next(dated, None))
        period = time.period if time else now.timeline.period if now else Period.MONTH
        self.period.offer({each: each.capitalize() for each in Period}, period)
        self.form.addLayout(form_of(self.column, self.period))
        self.column.setFocus()

    def confirm(self) -> None:
        time = self.column.value and Split(self.column.value, period=self.period.value)
        self.changes.apply("change the dates", self.present.having(time=time))


class HoldBack(_Step):
    def __init__(self, parent: QWidget, document: Document) -> None:
        explanation = (
            "Say which rows to hold back for validation. Every other page, and the choice of a threshold, will then "
            "use only the rest. Hold back the rows where:"
        )
        super().__init__(parent, document, "Split this file", explanation, "New data")
        source, self.cohort = (
            self.present.source,
            next((each for each in document.project.cohorts if each.split_by), None),
        )
        place = cohorts.split_place(source, self.cohort) if self.cohort else None
        self.place = len(source.keep) if place is None else place
        if self.cohort:
            self.add_button("Stop splitting", self._remove)

    def fill(self, bench: Bench) -> None:
        start = next((each.opposite for each in self.present.source.keep[self.place :]), None)
        self.condition = ConditionForm(bench, start.column if start else None, start)
        self.form.addWidget(self.condition)
        self.condition.setFocus()

    def _others(self, project: Project) -> Project:
        return replace(project, cohorts=tuple(each for each in project.cohorts if each.file))

    def _remove(self) -> None:
        proposal = self.present.having(keep=spliced(self.present.source.keep, self.place))
        self.changes.apply("stop splitting", replace(proposal, then=self._others))

    def confirm(self) -> None:
        try:
            step = cohorts.holding_back(self.condition.condition())
        except InputError as error:
            self.changes.fail(error)
            return

        def with_split(project: Project) -> Project:
            return replace(project, cohorts=(cohorts.split_off(step.column), *self._others(project).cohorts))

        keep = (*spliced(self.present.source.keep, self.place), step)
        self.changes.apply("split the file", replace(self.present.having(keep=keep), then=with_split))
