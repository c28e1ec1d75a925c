"""Running a change on a worker, and putting the question that it may raise."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QProgressBar, QWidget

from core.errors import InputError, Progress
from core.files.cases.changing import Doubt, Proposal, Unsettled, changed
from core.files.cases.finding import Lost
from core.files.cases.replay import Replay
from core.files.steps.sheet import Sheet
from core.quoting import printable, quoted
from core.wording import questions
from core.wording.actions import Action
from core.wording.text import Text, link, say
from gui.document import Document, State
from gui.jobs import Job
from gui.widgets.file_choice import choose_source, recent_files
from gui.widgets.labels import Label
from gui.widgets.layouts import column, configured
from gui.widgets.read_options import ABOUT_READING

FIND = "find"


def replay_of(state: State, proposal: Proposal, near: list[Path], progress: Progress) -> Replay | Lost:
    return state.files.replay(state.data, proposal.source, proposal.models, near, progress)


def sheet_of(state: State, near: list[Path], progress: Progress) -> tuple[Replay, Sheet] | Lost:
    source, models = state.project.source, state.project.tests
    assert source and state.analysis
    if isinstance(replay := replay_of(state, Proposal(source, models), near, progress), Lost):
        return replay
    return replay, replay.sheet(source, models, state.analysis.dataset, progress)


def lost_file(lost: Lost, template: str) -> Text:
    """`template` says what the file is needed for."""
    if lost.has_changed:
        return say(
            "{name} has changed since it was read. {act}",
            name=quoted(lost.name),
            act=link("Read it again", Action.RELOAD),
        )
    return say(template, name=quoted(lost.name), act=link("Find the file…", FIND))


class Changes(QWidget):
    """Shows the progress of one job at a time, and what stopped it."""

    applied = Signal()
    found = Signal()
    stuck = Signal(object, object)  # A proposal, and the error that an editor can put right.

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document, self.message, self.question = document, Label(kind="error"), Label(kind="notice")
        self.progress = configured(QProgressBar(textVisible=False, maximum=0), visible=False, accessibleName="Progress")
        self.setLayout(column(self.message, self.question, self.progress, spacing=4))
        self.question.linkActivated.connect(self._answer)
        self._job: Job | None = None
        self._answers: list[Callable[[], object]] = []
        self._retry: Callable[[], object] = lambda: None
        self._lost = Lost("")
        self.destroyed.connect(lambda: self._job and self._job.cancel())
        self.stop()

    @property
    def is_busy(self) -> bool:
        return self._job is not None

    def stop(self) -> None:
        if self._job:
            self._job.cancel()
        self._job = None
        for label in (self.message, self.question):
            label.say("")
        self.hide()

    def fail(self, error: InputError) -> None:
        self.stop()
        self.progress.hide()
        self.show()
        self.message.say(str(error))

    def _ask(self, text: Text) -> None:
        self.stop()
        self.progress.hide()
        self.show()
        self.question.say(text)
        self.question.setFocus()

    def work(
        self,
        work: Callable[[Progress], Any],
        done: Callable[[Any], object],
        failed: Callable[[InputError], object] | None = None,
    ) -> None:
        def finished(answer: Any) -> None:
            self.stop()
            if isinstance(answer, Lost):
                self._lost, self._retry = answer, partial(self.work, work, done, failed)
                self._ask(lost_file(answer, "To change this, Fourfold needs {name}. {act}"))
            else:
                done(answer)

        self.stop()
        self.progress.show()
        self.show()
        self._job = self.document.jobs.start(work, finished, failed or self.fail)

    def look_for(self, lost: Lost, then: Callable[[], object] = lambda: None) -> None:
        state = self.document.state
        source = state.project.source
        if source is None or not (path := choose_source(self, f"Find {printable(lost.name)}")):
            return

        def checked(sha256: str) -> None:
            if sha256 in {source.sha256, *(file.sha256 for file in source.other_files)}:
                self.found.emit()
                then()
            else:
                self.fail(
                    InputError(
                        f"{quoted(path.name)} does not hold the same rows. To use it, choose File → Reload file."
                    )
                )

        self.work(lambda _: state.files.add(path), checked)

    def _answer(self, target: str) -> None:
        kind, _, place = target.partition(":")
        if kind == questions.ANSWER:
            self._answers[int(place)]()
        elif kind == FIND:
            self.look_for(self._lost, self._retry)
        else:
            self.document.requested.emit(target)

    def apply(self, undo: str, proposal: Proposal) -> None:
        document, state, near = self.document, self.document.state, recent_files()

        def run(progress: Progress) -> State | Lost:
            assert state.analysis
            if isinstance(replay := replay_of(state, proposal, near, progress), Lost):
                return replay
            found = changed(replay, state.project, state.analysis.dataset, proposal, progress)
            return state.after(*found, replay.data)

        def done(found: State) -> None:
            if document.state is state:
                self.applied.emit()
                document.push(undo, found)
            elif document.project.source == state.project.source:  # Edited meanwhile, and that must not be lost.
                self.apply(undo, proposal)

        def failed(error: InputError) -> None:
            sources = questions.answers(error, proposal.source)
            answers = {caption: replace(proposal, source=each) for caption, each in sources.items()}
            if answers := error.answers if isinstance(error, Doubt) else answers:
                self._answers = [partial(self.apply, undo, each) for each in answers.values()]
                self._ask(questions.asked(error, list(answers)))
            elif isinstance(error, Unsettled) or error.remedy in ABOUT_READING:
                self.stuck.emit(proposal, error)
            else:
                self.fail(error)

        self.work(run, done, failed)
