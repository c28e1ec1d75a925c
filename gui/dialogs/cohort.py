"""Adding a file of new data. The dialog stays only if something has to be asked."""

from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace
from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from core.cohort import Cohort, Meaning
from core.dataset import NewRows
from core.errors import InputError, Progress
from core.files.cases import cohorts
from core.files.cases.cohort_columns import likely_columns
from core.files.cases.cohort_labels import Unknown, UnknownLabels
from core.files.formats.table import Table
from core.project import Project
from core.quoting import quoted, shortened
from core.source import OtherFile, ReadOptions, Role, Source
from core.wording import questions
from core.wording.actions import Action
from gui import theme
from gui.document import Document, State
from gui.widgets.controls import Choice, link_button
from gui.widgets.dialog import Dialog
from gui.widgets.file_choice import choose_source
from gui.widgets.forms import form_of
from gui.widgets.labels import Label, heading, word
from gui.widgets.layouts import column, configured, holding, row, scrolling
from gui.widgets.read_options import ABOUT_READING, OptionsForm

_WITHOUT = ""
_MOST_UNKNOWN = 30  # Labels to ask about.
_ANSWERS = ("repeats", "date_order", "sampled_by", "untested", "unchecked_at_random")


class _Unsettled(Struct, frozen=True):
    """What there is to show or to ask. `table` is None if the file could not be opened."""

    cohort: Cohort
    table: Table | None
    error: InputError | None
    likely: dict[str, str]  # For the columns that it lacks.


def _placed(project: Project, place: int, *cohort: Cohort) -> Project:
    return replace(project, cohorts=(*project.cohorts[:place], *cohort, *project.cohorts[place + 1 :]))


def _looked_at(state: State, cohort: Cohort, error: InputError | None, progress: Progress) -> _Unsettled:
    table = None
    with suppress(InputError):  # Reading it meets the same trouble, and names it then.
        table = cohorts.open_new(state.project, cohort, cohorts.path_of(cohort, state.files, state.data), progress)
    likely = likely_columns(state.project, list(cohorts.wanted_columns(state.project)), table) if table else {}
    return _Unsettled(cohort, table, error, likely)


def _added(state: State, place: int, cohort: Cohort, progress: Progress) -> State | _Unsettled:
    assert state.analysis
    dataset = state.analysis.dataset
    try:
        project = _placed(state.project, place, cohort)
        # A new name is no reason to need the file.
        known = (rows for each, rows in dataset.cohorts.items() if replace(each, name=cohort.name) == cohort)
        rows = next((each for each in known if isinstance(each, NewRows)), None)
        rows = rows or cohorts.read_cohort(project, dataset, cohort, state.files, state.data, progress)
    except InputError as error:
        return _looked_at(state, cohort, error.with_traceback(None), progress)
    return State.of(project, replace(dataset, cohorts={**dataset.cohorts, cohort: rows}), state.data, state.files)


class CohortDialog(Dialog):
    """It adds the files at `paths` one after another, or else changes the cohort at `place`."""

    def __init__(self, parent: QWidget, document: Document, place: int, *paths: Path) -> None:
        self.document, self.place, self._later, state = document, place, paths[1:], document.state
        self.name = configured(QLineEdit(maxLength=60), accessibleName="Name")
        self.columns: dict[str, Choice] = {}
        self.labels: dict[Unknown, Choice] = {}
        self._answers: list[Cohort] = []
        self._columns, self._labels = form_of(), form_of()
        self._labels_heading = configured(heading("What its other labels mean"), visible=False)
        self.options = OptionsForm(ReadOptions(), "Read as usual")
        self.linker = link_button("Link its own second file…", partial(self._choose, "linked"))
        self.linker.setVisible(bool(state.project.source and state.project.source.link))
        files = row(link_button("Choose another file…", partial(self._choose, "file")), self.linker, None)
        asked = column(
            self._labels_heading, self._labels, heading("Which of its columns is which"), self._columns, None
        )
        self.question = configured(Label(kind="notice"), visible=False)
        parts = self.question, scrolling(asked), form_of(self.name), self.options, files
        self.body = configured(holding(column(*parts, stretch=(0, 1))), visible=False)
        super().__init__(parent, "New data", column(self.body), "OK", 620)
        self.question.linkActivated.connect(lambda target: self._try(self._answers[int(target.partition(":")[2])]))
        self.options.changed.connect(self.confirm)
        if paths:
            self.work(lambda _: cohorts.cohort_of(state.project, paths[0], state.files), self._try)
        else:
            self.add_button("Remove it", self._remove)
            self.work(partial(_looked_at, state, state.project.cohorts[place], None), self._show)

    def _try(self, cohort: Cohort) -> None:
        self.work(partial(_added, self.document.state, self.place, cohort), self._show)

    def _show(self, found: State | _Unsettled) -> None:
        if isinstance(found, State):
            self.document.push("change the new data", found)
            self.accept()
            self.document.requested.emit(Action.PAGE.of("New data"))
            if self._later and (window := self.parentWidget()):
                CohortDialog(window, self.document, self.place + 1, *self._later).open()
            return
        self.cohort, error = found.cohort, found.error
        assert self.cohort.file
        self.name.setText(self.cohort.name)
        self.options.options = self.cohort.file.options
        if found.table:
            self.options.present(found.table)
            self._offer_columns(found.table, found.likely)
        for label in error.labels if isinstance(error, UnknownLabels) else ():
            self._offer_meanings(label)
        if self.body.isHidden():
            self.body.show()
            self.resize(self.width(), theme.px(min(300 + 36 * (len(self.columns) + len(self.labels)), 520)))
            if window := self.parentWidget():
                self.move(window.geometry().center() - self.rect().center())
        next(
            (box for box in (*self.columns.values(), *self.labels.values()) if box.value is None), self.name
        ).setFocus()
        self.question.say("")
        if error:
            self._ask(error)

    def _ask(self, error: InputError) -> None:
        """A question is no fault of the user's, and is not put in red."""
        if error.remedy in ABOUT_READING:
            self.options.expand()
        answered = {
            caption: replace(
                self.cohort, **{name: getattr(source, name) or getattr(self.cohort, name) for name in _ANSWERS}
            )
            for caption, source in questions.answers(error, Source("", "")).items()
        }
        if answered := {caption: cohort for caption, cohort in answered.items() if cohort != self.cohort}:
            self._answers = list(answered.values())
            self.question.say(questions.asked(error, list(answered)))
        elif isinstance(error, UnknownLabels | cohorts.UnmatchedColumns):
            self.question.say(error.question if isinstance(error, cohorts.UnmatchedColumns) else str(error))
        else:
            self.fail(error)

    def _row(self, form: QFormLayout, text: str, name: str) -> Choice:
        form.addRow(word(text), box := Choice(name, letters=22))
        return box

    def _offer_columns(self, table: Table, likely: dict[str, str]) -> None:
        given = dict(self.cohort.columns)
        for name, can_do_without in cohorts.wanted_columns(self.document.project).items():
            if name not in self.columns:
                self.columns[name] = self._row(self._columns, shortened(name, 36), f"Column for {name}")
            options: dict[Any, str] = {None: "In its second file" if self.cohort.linked else "Choose…"}
            options |= {_WITHOUT: "It has none: do without"} if can_do_without else {}
            alike = next((table.names[at] for at in table.matches(name)), likely.get(name))
            self.columns[name].offer(
                options | {each: each for each in table.names}, (given[name] or _WITHOUT) if name in given else alike
            )

    def _offer_meanings(self, label: Unknown) -> None:
        assert self.document.state.analysis
        if label in self.labels or len(self.labels) >= _MOST_UNKNOWN:
            return
        classes = self.document.state.analysis.dataset.classes
        roles: list[tuple[Role, str]] = [("positive", ""), ("negative", "")]
        roles = roles if len(classes) == 2 else [("class", name) for name in classes]
        options: dict[Any, str] = {None: "Choose…"}
        options |= {role: f"The same as {quoted(name, 30)}" for role, name in zip(roles, classes, strict=True)}
        options |= {("indeterminate", ""): "Equivocal", ("missing", ""): "Missing: leave it out"}
        options |= {("measured", ""): "A real measurement"} if label.may_be_measured else {}
        text = f"{quoted(label.text, 20)} in {quoted(label.column, 20)}"
        self.labels[label] = self._row(self._labels, text, f"Meaning of {text}")
        self.labels[label].offer(options, (label.likely, "") if label.likely else None)
        self._labels_heading.show()

    def _as_chosen(self) -> Cohort:
        cohort, chosen = self.cohort, {name: box.value for name, box in self.columns.items()}
        assert cohort.file
        columns = tuple((name, its or None) for name, its in chosen.items() if its not in (None, name))
        meanings = {(each.column, each.label): each for each in cohort.meanings}
        for label, box in self.labels.items():
            if box.value:
                meanings[label.column, label.key] = Meaning(label.column, label.key, *box.value)
        return replace(
            cohort,
            name=self.name.text().strip(),
            file=replace(cohort.file, options=self.options.options),
            columns=columns if chosen else cohort.columns,
            meanings=tuple(meanings.values()),
        )

    def _choose(self, which: str) -> None:
        def chosen(file: OtherFile) -> None:
            self.cohort = replace(self.cohort, linked=file) if which == "linked" else replace(self.cohort, file=file)
            self.confirm()

        if path := choose_source(self, "Choose the file"):
            files = self.document.state.files
            self.work(lambda _: files.described(path), chosen)

    def _remove(self) -> None:
        self.document.edit("remove new data", _placed(self.document.project, self.place))
        self.accept()

    def confirm(self) -> None:
        try:
            if self.body.isHidden():  # The file could not even be looked at.
                self.reject()
            else:
                self._try(self._as_chosen())
        except InputError as error:
            self.fail(error)
