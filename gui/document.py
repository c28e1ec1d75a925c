"""The one mutable object: the current Project, its undo stack, and a signal that it changed."""

import gc
from collections.abc import Callable, Hashable
from functools import partial
from pathlib import Path
from typing import Any
from weakref import WeakSet

from msgspec import Struct, field
from msgspec.structs import replace
from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack
from shiboken6 import isValid

from core.analysis import Analysis
from core.dataset import Dataset
from core.evaluation import Evaluation, evaluate
from core.files.cases.cohorts import still_good, with_cohorts
from core.files.cases.finding import Files
from core.findings.validation import chosen_afresh
from core.project import Project
from core.stats.memo import attempt
from core.wording.actions import Action
from gui.jobs import Jobs


class State(Struct, frozen=True):
    project: Project
    analysis: Analysis | None = None
    data: Path | bytes | None = None  # What was read, while it can be read again.
    files: Files = field(default_factory=Files)
    earlier_threshold: float | None = None  # Where the file has changed, and the rule now chooses another.

    @classmethod
    def of(
        cls, project: Project, dataset: Dataset | None, data: Path | bytes | None = None, files: Files | None = None
    ) -> State:
        """With the table already worked out. Call it on a worker when there is a dataset.

        With `files`, any new data that the dataset lacks go through the steps too.
        """
        if files and dataset and project.cohorts:
            project, dataset = with_cohorts(project, dataset, files, data)
        state = cls(project, Analysis(dataset) if dataset else None, data, files or Files())
        state.evaluation()
        return state

    def after(self, project: Project, dataset: Dataset, data: Path | bytes | None) -> State:
        """The same work, with its rows read afresh."""
        if self.analysis:
            dataset = replace(dataset, cohorts=still_good((self.project, self.analysis.dataset), (project, dataset)))
        state = State.of(project, dataset, data, self.files)
        return replace(state, earlier_threshold=chosen_afresh(self.evaluation(), state.evaluation()))

    @property
    def path(self) -> Path | None:
        return self.data if isinstance(self.data, Path) else None

    def evaluation(self) -> Evaluation:
        return evaluate(self.project, self.analysis)


class _Step(QUndoCommand):
    def __init__(self, text: str, document: Document, after: State, gesture: Hashable) -> None:
        super().__init__(text)
        self.document, self.before, self.after, self.gesture = document, document.state, after, gesture

    def id(self) -> int:
        return 1

    def mergeWith(self, other: QUndoCommand) -> bool:
        if not isinstance(other, _Step) or self.gesture is None or other.gesture != self.gesture:
            return False
        self.after = other.after
        self.setObsolete(self.after == self.before)
        return True

    def undo(self) -> None:
        self.document.adopt(self.before)

    def redo(self) -> None:
        self.document.adopt(self.after)


class Document(QObject):
    """`evaluation` is what is on show. It trails `state` only while a pass over the rows is under way."""

    changed = Signal()
    requested = Signal(str)  # A link was followed: an Action, with any argument.
    lit = Signal(object)  # The cells that the metric being explained is made from.

    def __init__(self, parent: QObject, jobs: Jobs, state: State) -> None:
        super().__init__(parent)
        self.jobs, self.undo_stack = jobs, QUndoStack(self)
        self.state, self.evaluation = state, state.evaluation()
        self.dragging = False
        self._steps = WeakSet[_Step]()
        self._gesture: tuple[object, State] | None = None
        self._wanted: dict[object, tuple[Callable[[], Any], Callable[[Any], object], State]] = {}
        self._working = False

    @property
    def project(self) -> Project:
        return self.state.project

    @property
    def is_current(self) -> bool:
        return self.evaluation.project is self.state.project

    def start(self, state: State) -> None:
        """Begin another piece of work. The history goes, and with it the last file's memory."""
        self.undo_stack.clear()
        while self._steps:  # PySide keeps the steps that Qt has dropped, and so it would keep their rows.
            vars(self._steps.pop()).clear()
        self._gesture = None
        self.adopt(state)
        QTimer.singleShot(50, self, lambda: gc.collect())

    def edit(self, text: str, project: Project, by: object = None) -> None:
        """Edits `by` one control make a single undo step, until `finish`."""
        self.push(text, replace(self.state, project=project), by)

    def amend(self, project: Project) -> None:
        """For a result that the project records. It is no edit, so there is nothing to undo, and redo is kept."""
        if project != self.project:
            self.adopt(replace(self.state, project=project))

    def push(self, text: str, state: State, by: object = None) -> None:
        if by is None or not self._gesture or self._gesture[0] is not by:
            self._gesture = None if by is None else (by, self.state)
        is_rechosen = state.earlier_threshold is not None and state.analysis is not self.state.analysis
        if state != self.state:
            self._steps.add(step := _Step(text, self, state, self._gesture))
            self.undo_stack.push(step)
        if is_rechosen:
            self.requested.emit(Action.RECHOSEN)

    def abandon(self, by: object) -> None:
        """Take back the keystrokes that led up to an invalid entry."""
        if self._gesture and self._gesture[0] is by:
            self.push("", self._gesture[1], by)

    def finish(self) -> None:
        self._gesture = None
        if self.dragging:
            self.dragging = False
            self.changed.emit()

    def step(self, back: bool) -> None:
        self._gesture = None
        (self.undo_stack.undo if back else self.undo_stack.redo)()

    def adopt(self, state: State) -> None:
        self.state, protected = state, self.jobs.sources
        new_data = state.analysis.dataset.read_cohorts(state.project.cohorts) if state.analysis else {}
        protected.extend(rows.source for rows in new_data.values() if rows.source not in protected)
        if evaluation := attempt(state.evaluation):
            self.evaluation = evaluation
        else:
            self._queue(self, state.evaluation, self._arrived)
        self.changed.emit()

    def _arrived(self, evaluation: Evaluation) -> None:
        self.evaluation = evaluation
        self.changed.emit()

    def compute[Answer](
        self, owner: object, work: Callable[[Any], Answer], deliver: Callable[[Answer], object]
    ) -> None:
        """On a worker, in turn. Only an owner's latest request counts; stale answers are dropped."""
        if self.is_current:
            self._queue(owner, partial(work, self.evaluation), deliver)

    def _queue[Answer](self, owner: object, work: Callable[[], Answer], deliver: Callable[[Answer], object]) -> None:
        self._wanted[owner] = (work, deliver, self.state)
        self._work_on()

    def forget(self, owner: object) -> None:
        self._wanted.pop(owner, None)

    def _work_on(self) -> None:
        if self._working or not self._wanted:
            return
        owner = self if self in self._wanted else next(iter(self._wanted))
        work, deliver, state = request = self._wanted[owner]

        def finished(answer: Any, failed: bool = False) -> None:
            self._working = False
            if self._wanted.get(owner) is request:
                del self._wanted[owner]
                if state is self.state and isValid(owner) and not failed:
                    deliver(answer)
            self._work_on()

        self._working = True
        self.jobs.start(lambda _: work(), finished, lambda _: finished(None, True))
