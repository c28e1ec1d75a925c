"""Holding some of a file's rows back as new data."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtWidgets import QWidget

from core.errors import InputError
from core.files.cases import cohorts
from core.files.cases.changing import Proposal
from core.files.cases.replay import Replay
from core.files.steps.sheet import Sheet
from core.project import Project
from core.wording.actions import Action
from gui.document import Document
from gui.panels.preparing.changes import Changes, sheet_of
from gui.panels.preparing.editor import Bench, ConditionForm, spliced
from gui.widgets.dialog import Dialog
from gui.widgets.file_choice import recent_files
from gui.widgets.labels import Label
from gui.widgets.layouts import column


class HoldBack(Dialog):
    """Its boxes come once the file's columns have been read."""

    def __init__(self, parent: QWidget, document: Document) -> None:
        source = document.project.source
        assert source
        self.document, self.present = document, Proposal(source, document.project.tests)
        self.changes, self.form = Changes(document), column()
        explanation = Label(
            "Say which rows to hold back for validation. Every other page, and the choice of a threshold, will then "
            "use only the rest. Hold back the rows where:"
        )
        super().__init__(parent, "Split this file", column(explanation, self.form, self.changes, None), "OK", 560)
        cohort = next((each for each in document.project.cohorts if each.split_by), None)
        place = cohort.place_in(source) if cohort else None
        self.place = len(source.keep) if place is None else place
        if cohort:
            self.add_button("Stop splitting", self._remove)
        self.action.setEnabled(False)
        self.changes.applied.connect(self.accept)
        self.changes.applied.connect(partial(document.requested.emit, Action.PAGE.of("New data")))
        self.changes.stuck.connect(lambda _, error: self.changes.fail(error))
        self.finished.connect(self.changes.stop)
        self.changes.work(partial(sheet_of, document.state, recent_files()), self._fill)

    def _fill(self, opened: tuple[Replay, Sheet]) -> None:
        bench = Bench(self.document.state, recent_files(), self.changes.work, opened=opened)
        start = next((each.opposite for each in self.present.source.keep[self.place :]), None)
        self.condition = ConditionForm(bench, start.column if start else None, start)
        self.form.addWidget(self.condition)
        self.action.setEnabled(True)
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
