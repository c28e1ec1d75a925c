"""The steps as sentences, each of which turns into its editor."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLayout, QWidget

from core.errors import InputError, Progress
from core.files.cases.changing import Proposal, Unsettled
from core.files.cases.finding import Lost
from core.files.cases.profiles import profiles
from core.files.cases.several import in_order_of_time
from core.sections.steps import Line, Step
from core.source import Link, OtherFile
from core.wording.actions import Action
from core.wording.numbers import count
from core.wording.text import Span, link, one_or_many, plain
from gui import theme
from gui.document import Document
from gui.panels.preparing import editors, reading, roles
from gui.panels.preparing.changes import Changes, sheet_of
from gui.panels.preparing.editor import Bench, Editor
from gui.panels.preparing.lines import EDITORS, Maker, editor_of, without
from gui.widgets.controls import Button, link_button
from gui.widgets.file_choice import choose_source, choose_sources, recent_files
from gui.widgets.labels import Label, heading, word
from gui.widgets.layouts import column, configured, holding, row
from gui.widgets.surface import Surface
from gui.widgets.wrapping import Wrapping

Place = tuple[Step, int]
_OFFERS = {
    Step.KEEP: "Keep only some rows",
    Step.LINK: "Link another file",
    Step.ADD: "Add more rows",
    Step.COMBINE: "Combine tests",
    Step.GROUPS: "Compare groups",
}


def _title(step: Step) -> QWidget:
    title = configured(Label(step.value, muted=True), wordWrap=False)
    title.setFixedWidth(theme.px(62))
    return title


class _Sentence(QWidget):
    def __init__(self, card: Steps, line: Line, is_removable: bool) -> None:
        super().__init__()
        text, name = line.text, f"{line.step.value} {plain(line.text)}"
        for at, (loss, rows) in enumerate(line.losses):
            text += Span(" · " if at else " "), link(loss, Action.CASES.of(rows))
        self.label, left = Label(text), "" if line.left is None else count(line.left)
        self.label.linkActivated.connect(card.document.requested, Qt.ConnectionType.QueuedConnection)
        if line.step is Step.OPEN:
            left = one_or_many(line.left or 0, "1 row", f"{left} rows")
        total = word(f"{left} used", bold=True) if line.step is Step.TRUTH else word(left)
        self.change = configured(link_button("Change", partial(card.change, line)), accessibleName=f"Change: {name}")
        self.remove = configured(link_button("✕", partial(card.remove, line)), accessibleName=f"Remove: {name}")
        self.remove.setFixedWidth(theme.px(16))
        last = self.remove if is_removable else configured(QWidget(), minimumWidth=theme.px(16))
        layout = row(_title(line.step), self.label, total, self.change, last, stretch=(0, 1))
        layout.setContentsMargins(0, 5, 0, 5)
        self.setLayout(column(configured(holding(layout), objectName="ruled")))


class Steps(Surface):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document, self.changes = document, Changes(document)
        self.lines: list[Line] = []
        self.sentences: dict[Place, _Sentence] = {}
        self.editor: Editor | None = None
        self._frame: QWidget | None = None
        self._editing: Place | None = None
        self._last_edited: Place = (Step.TRUTH, 0)
        self._list = column(spacing=0)
        self.offers = {step: link_button(text, partial(self.offer, step)) for step, text in _OFFERS.items()}
        offers = Wrapping(*self.offers.values(), spacing=20)
        layout = column(heading("From your files to the table"), self._list, self.changes, offers, spacing=6)
        layout.setContentsMargins(14, 10, 14, 10)
        self.setLayout(layout)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.changes.applied.connect(self._applied)
        self.changes.stuck.connect(self._ask_in_editor)
        self._back_to = ""
        self._source = document.project.source

    def follow(self) -> None:
        """An editor is about the steps as they were, so Undo closes it."""
        project, analysis = self.document.project, self.document.state.analysis
        if project.source != self._source:
            self._source = project.source
            self.close_editor()
        if source := project.source:
            can_combine = len(project.tests) > 1 and not (analysis and analysis.dataset.is_multiclass)
            is_new = {Step.LINK: not source.link, Step.GROUPS: not source.group}
            is_new[Step.COMBINE] = can_combine and not project.combination
            for step, offer in self.offers.items():
                offer.setVisible(source.is_by_row and is_new.get(step, True))

    def present(self, lines: list[Line]) -> None:
        if lines == self.lines:
            return
        if had_focus := not self.editor and self._has_focus:
            self.setFocus()
        for sentence in self.sentences.values():
            self._list.removeWidget(sentence)
            sentence.hide()
            sentence.deleteLater()
        project, self.lines = self.document.project, lines
        self.sentences = {(line.step, line.at): _Sentence(self, line, bool(without(line, project))) for line in lines}
        for at, sentence in enumerate(self.sentences.values()):
            self._list.insertWidget(at, sentence)
        self._arrange()
        if had_focus:
            self._focus_last_edited()

    @property
    def _has_focus(self) -> bool:
        return self.isAncestorOf(self.window().focusWidget())

    def _focus_last_edited(self) -> None:
        (self.sentences.get(self._last_edited) or self.sentences[Step.TRUTH, 0]).change.setFocus()

    def _arrange(self) -> None:
        """The editor takes its sentence's place. Tab follows the eye, though new widgets would come last."""
        for place, sentence in self.sentences.items():
            sentence.setVisible(place != self._editing)
        if self._frame and self._editing:
            places, (step, at) = list(self.sentences), self._editing
            above = [each for each in places if (list(Step).index(each[0]), each[1]) < (list(Step).index(step), at)]
            self._list.removeWidget(self._frame)
            self._list.insertWidget(places.index(self._editing) if self._editing in places else len(above), self._frame)
        stops = [widget for widget in _in_order(self.layout()) if widget.focusPolicy() & Qt.FocusPolicy.TabFocus]
        for before, after in pairwise([self, *stops]):
            QWidget.setTabOrder(before, after)

    def _bench(self, pending: Proposal | None = None) -> Bench:
        return Bench(self.document.state, recent_files(), self.changes.work, pending)

    def with_bench(self, then: Callable[[Bench], object]) -> None:
        """Once all the columns have been read."""
        bench = self._bench()

        def ready(progress: Progress) -> Bench | Lost:
            if isinstance(found := sheet_of(bench.state, bench.near, progress), Lost):
                return found
            return replace(bench, opened=found, profiles={each.name: each for each in profiles(found[1].table)})

        self.close_editor()
        self.changes.work(ready, then)

    def edit(self, step: Step, make: Maker, back_to: str = "") -> None:
        """`back_to` is the page that wanted this change."""
        self.with_bench(lambda bench: self._open(step, make(bench)))
        self._back_to = back_to

    def edit_at_once(self, step: Step, make: Maker, pending: Proposal | None = None) -> None:
        """For an editor that needs none of the other columns."""
        self.close_editor()
        self._open(step, make(self._bench(pending)))

    def _ask_in_editor(self, proposal: Proposal, error: InputError) -> None:
        back_to = self._back_to
        if isinstance(error, Unsettled):
            self.edit_at_once(Step.LABELS, reading.Meanings, error.proposal)
        elif isinstance(self.editor, reading.Reading | reading.Adding):
            self.changes.fail(error)
        else:
            self.edit_at_once(Step.OPEN, partial(reading.Reading, question=str(error)), proposal)
        self._back_to = back_to

    def _applied(self) -> None:
        if self._back_to:
            QTimer.singleShot(0, self, partial(self.document.requested.emit, Action.PAGE.of(self._back_to)))
        self.close_editor()

    def _open(self, step: Step, editor: Editor) -> None:
        editor.requested.connect(self.document.requested)
        place = step, editor.at
        self.editor, self._editing, self._last_edited = editor, place, place
        done = configured(Button("Apply", self.apply), objectName="primary")
        title, cancel = _title(step), Button("Cancel", self.close_editor)
        layout = row(title, editor, done, cancel, stretch=(0, 1))
        layout.setContentsMargins(0, 6, 0, 6)
        title.setFixedHeight(done.sizeHint().height())
        for widget in (title, done, cancel):  # Beside the first line of a tall editor.
            layout.setAlignment(widget, Qt.AlignmentFlag.AlignTop)
        self._frame = configured(holding(layout), objectName="ruled")
        self._list.addWidget(self._frame)
        self._frame.show()
        self._arrange()
        stops = (
            each for each in _in_order(layout) if each.isVisible() and each.focusPolicy() & Qt.FocusPolicy.TabFocus
        )
        next(stops).setFocus(Qt.FocusReason.TabFocusReason)

    def close_editor(self) -> None:
        self.changes.stop()
        self._back_to = ""
        frame, place, self._frame, self._editing, self.editor = self._frame, self._editing, None, None, None
        if frame and place:
            self._arrange()
            if self._has_focus and self.sentences:
                self._focus_last_edited()
            self._list.removeWidget(frame)
            frame.hide()
            frame.deleteLater()

    def apply(self) -> None:
        if self.editor and not self.changes.is_busy:
            self.editor.bench = replace(self.editor.bench, state=self.document.state)  # A threshold may have moved.
            try:
                self.changes.apply(self.editor.undo, self.editor.proposal())
            except InputError as error:
                self.changes.fail(error)

    def change(self, line: Line) -> None:
        source = self.document.project.source
        has_rows = source is not None and source.is_by_row
        if line.step is Step.OPEN:
            self.edit_at_once(Step.OPEN, reading.Reading)
        elif has_rows and line.step is not Step.LABELS:
            self.edit(line.step, partial(editor_of, line))
        elif line.step is Step.RESULT and source and source.two_columns:
            self.edit_at_once(Step.RESULT, partial(roles.Result, at=0))
        else:
            self.edit_at_once(Step.LABELS, reading.Meanings)

    def offer(self, step: Step, back_to: str = "") -> None:
        """Begin another step."""
        if step is Step.ADD:
            self.add_rows(back_to)
        elif step is Step.LINK:
            self.link_file()
        else:
            self.edit(step, EDITORS[step], back_to)

    def remove(self, line: Line) -> None:
        self.close_editor()
        if self.document.is_current and (proposal := without(line, self.document.project)):
            self.changes.apply("remove a step", proposal)

    def _with_files(self, paths: list[Path], then: Callable[..., object]) -> None:
        files = self.document.state.files
        if paths:
            self.close_editor()
            self.changes.work(lambda _: list(map(files.described, paths)), lambda found: then(*found))

    def link_file(self) -> None:
        path = choose_source(self, "Link another file")
        self._with_files(
            [path] if path else [],
            lambda file: self.edit(Step.LINK, lambda bench: editors.Linking(bench, Link(file, "", ""))),
        )

    def add_rows(self, back_to: str = "") -> None:
        """Of several files, those already here are passed over, so that a whole folder can be chosen."""

        def add(*files: OtherFile) -> None:
            now = self._bench().present
            added = now.source.added
            if len(files) == 1:
                self.edit(Step.ADD, lambda bench: reading.Adding(bench, len(added), files[0]), back_to)
                return
            here, self._back_to = {each.sha256 for each in added} | {now.source.sha256}, back_to
            try:
                more = (each for each in files if each.sha256 not in here)
                self.changes.apply("add rows", now.having(added=(*added, *more)))
            except InputError as error:
                self.changes.fail(error)

        self._with_files(in_order_of_time(choose_sources(self, "Add more rows")), add)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.editor and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.apply()
        elif event.key() == Qt.Key.Key_Escape:
            self.close_editor()
        else:
            super().keyPressEvent(event)


def _in_order(layout: QLayout | None) -> list[QWidget]:
    """The innermost widgets, as they are laid out."""
    found = []
    for item in filter(None, (layout.itemAt(at) for at in range(layout.count())) if layout else ()):
        widget = item.widget()
        found += [widget] if widget and not widget.layout() else _in_order(widget.layout() if widget else item.layout())
    return found
