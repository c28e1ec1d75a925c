"""Starting, opening and saving work, and never losing any."""

from collections.abc import Callable, Iterable
from enum import Enum
from functools import partial
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QObject, QTimer

from core.dataset import Dataset
from core.examples import EXAMPLES
from core.files.cases.design import with_design
from core.files.cases.design_questions import Question, unasked
from core.files.cases.several import in_order_of_time
from core.files.disk import PROJECT_SUFFIX, fingerprint
from core.files.project_file import open_project
from core.project import Project
from core.quoting import printable, quoted
from core.source import Source
from core.stats.counts import Counts
from core.wording.actions import Action
from gui import recovery
from gui.dialogs.design_question import DesignQuestion
from gui.dialogs.importing.dialog import ImportDialog
from gui.dialogs.recovering import Recovering, choose_remains
from gui.dialogs.saving import Saving
from gui.document import Document, State
from gui.recovery import Remains, Saved
from gui.shell import Shell
from gui.widgets.dialog import Waiting
from gui.widgets.file_choice import DATA_AND_PROJECTS, choose_source, choose_sources, remember
from gui.widgets.messages import ask, tell

_ROUNDED = (
    "A spreadsheet copies numbers as it shows them, so a score of 0.496 shown as 0.50 is pasted as 0.50. "
    "If your scores are shown rounded, choose Cancel and open the workbook itself, which has the full values."
)


def _answering(project: Project, dataset: Dataset | None, saved: Saved) -> tuple[State, Saved, Question | None]:
    return State.of(project, dataset), saved, unasked(project, dataset)


class Unsaved(Enum):
    SAVE = "&Save"
    DISCARD = "&Don’t save"
    CANCEL = "&Cancel"


class Moved(Enum):
    FIND = "&Find the file…"
    CANCEL = "&Cancel"


def _without_play(project: Project) -> Project:
    """Without what dragging changes, which on an example is play and not work."""
    models = tuple(replace(model, threshold=None, rule=None, set_while_swapped=False) for model in project.models)
    return replace(project.with_setting(prevalence=None), models=models, pinned=None, decimals=None)


class Session(QObject):
    def __init__(self, shell: Shell, document: Document) -> None:
        super().__init__(shell)
        self.shell, self.document = shell, document
        self._saved: Saved | None = None
        self._name = ""  # For recovered work that has no file of its own.
        # What needs no saving: the project as last saved or opened, or an untouched example.
        self._safe: Project | None = document.project
        self._keeper, self._keeping = recovery.Keeper(), QTimer(self, singleShot=True, interval=1000)
        self._keeping.timeout.connect(self._keep)
        self._closing = False
        document.changed.connect(self._changed)
        shell.may_close = self._may_close
        self._changed()

    @property
    def path(self) -> Path | None:
        return self._saved.path if self._saved else None

    @property
    def modified(self) -> bool:
        project, safe = self.document.project, self._safe
        if safe and safe.example and not self._saved:
            return _without_play(project) != _without_play(safe)
        return project != safe

    @property
    def name(self) -> str:
        project = self.document.project
        if self.path:
            return self.path.stem
        return self._name or project.example or (Path(project.source.name).stem if project.source else "Untitled")

    def _changed(self) -> None:
        self._protect(self.document.state.path, self.document.project.source)
        self.shell.setWindowTitle(f"{printable(self.name).replace('[*]', '')}[*] – Fourfold")
        if self.shell.isWindowModified() != self.modified:  # Setting it costs a trip to the window system.
            self.shell.setWindowModified(self.modified)
        if not self._keeping.isActive():
            self._keeping.start()

    def _protect(self, *sources: Path | Source | None) -> None:
        """Each stays protected until other work starts, since Undo can bring an earlier one back."""
        protected = self.shell.jobs.sources
        protected.extend(source for source in sources if source and source not in protected)

    def _keep(self) -> bool:
        """Says whether the present work could now be recovered."""
        if self.document.dragging:
            self._keeping.start()
        elif self.modified:
            return self._keeper.keep(self.name, self.document.state, self.document.evaluation, self._saved)
        else:
            self._keeper.discard()
        return False

    def _start(self, state: State, saved: Saved | None = None, safe: bool = True, name: str = "") -> None:
        self._saved, self._safe, self._name = saved, state.project if safe else None, name
        self.shell.jobs.sources.clear()
        self.document.start(state)
        self.document.requested.emit(Action.STARTED)

    def once_safe(self, then: Callable[[], object]) -> None:
        """Go on only when the present work is saved, or the user lets it go."""
        question = f"Save your work on {quoted(self.name)} first?"
        answer = ask(self.shell, question, Unsaved) if self.modified else Unsaved.DISCARD
        if answer is Unsaved.SAVE:
            self.save(then)
        elif answer is Unsaved.DISCARD:
            then()

    def new(self) -> None:
        self.once_safe(lambda: self._start(State(Project(counts=Counts(0, 0, 0, 0)))))

    def example(self, key: str) -> None:
        example, decimals = EXAMPLES[key], self.document.project.decimals  # A lesson goes on to the same digits.

        def load(_: object = None) -> State:
            project, dataset = example.load()
            return State.of(replace(project, decimals=decimals), dataset, example.rows())

        if example.counts:
            self.once_safe(lambda: self._start(load()))
        else:
            self.once_safe(partial(Waiting, self.shell, "Simulating…", load, self._start))

    def choose_and_open(self) -> None:
        if paths := choose_sources(self.shell, "Open", DATA_AND_PROJECTS):
            self.open(*paths)

    def open(self, *paths: Path) -> None:
        """Several data files are opened as one."""
        first, *others = in_order_of_time([path.absolute() for path in paths])
        if not any(path.suffix.lower() == PROJECT_SUFFIX for path in paths):
            self.once_safe(partial(self._open_data, first, others))
        elif others:
            tell(self.shell, "A project opens by itself. Choose just that file, or only data files.")
        else:
            self.once_safe(partial(self._open_project, first))

    def _open_project(self, path: Path) -> None:
        def read(_: object) -> tuple[State, Saved, Question | None]:
            saved = Saved(path, fingerprint(path))  # First, so that a save made meanwhile is noticed later.
            return _answering(*open_project(path), saved)

        def answered(state: State, saved: Saved, source: Source) -> None:
            assert state.analysis
            project, dataset = replace(state.project, source=source), state.analysis.dataset

            def redesigned(_: object) -> tuple[State, Saved, Question | None]:
                return _answering(project, with_design(dataset, source, project.tests), saved)

            Waiting(self.shell, "Opening…", redesigned, lambda answer: opened(*answer, safe=False))

        def opened(state: State, saved: Saved, question: Question | None, safe: bool = True) -> None:
            if question:  # It was saved before that could be asked.
                DesignQuestion(self.shell, question, partial(answered, state, saved)).open()
                return
            remember(path)
            self._start(state, saved, safe)
            self._recover_one(
                replace(remains, saved=replace(remains.saved, path=path))
                for remains in recovery.remains()
                if remains.saved and remains.belongs_to(saved)
            )

        Waiting(self.shell, "Opening…", read, lambda answer: opened(*answer))

    def _open_data(self, path: Path, others: list[Path]) -> None:
        def opened(state: State) -> None:
            remember(path)
            self._start(state, safe=not (dialog.took_effort or others))
            self._protect(path)  # A typed table keeps no source of its own.

        if not others and self._recover_one(remains for remains in recovery.remains() if remains.data == path):
            return
        dialog = ImportDialog(self.shell, path, opened, others=others)
        dialog.open()

    def paste_rows(self, text: str) -> None:
        def loaded(state: State) -> None:
            typed, project = state.project, self.document.project
            if typed.source is None and project.source is None:  # One typed table over another is just an edit.
                words = replace(project.words, positive=typed.words.positive, negative=typed.words.negative)
                self.document.edit(
                    "paste table",
                    replace(project, words=words, counts=typed.counts, equivocal=typed.equivocal, example=""),
                )
            else:
                self.once_safe(lambda: self._start(state, safe=False))

        dialog = ImportDialog(self.shell, text.encode("utf-8-sig", "replace"), loaded, opening="confirm_if_known")
        dialog.add_note(_ROUNDED)
        dialog.open()

    def reload(self) -> None:
        """A project does not know where its data file is, so the user is asked, as when the file has moved."""
        state, source = self.document.state, self.document.project.source
        data = state.data or (state.files.places.get(source.sha256) if source else None)
        if isinstance(data, Path) and not data.exists():
            question = f"{quoted(data.name)} is no longer where it was. It may have been moved or disconnected."
            if ask(self.shell, question, Moved) is Moved.CANCEL:
                return
            data = None
        if source and (data := data or choose_source(self.shell, f"Find {printable(source.name)}")):
            ImportDialog(self.shell, data, partial(self.document.push, "reload"), state, "confirm_if_known").open()

    def save(self, then: Callable[[], object] = lambda: None) -> None:
        if self.path:
            self._saving(then).write(self.path)
        else:
            self.save_as(then)

    def save_as(self, then: Callable[[], object] = lambda: None) -> None:
        self._saving(then).choose(self.name)

    def _saving(self, then: Callable[[], object]) -> Saving:
        state = self.document.state

        def done(saved: Saved) -> None:
            self._saved, self._safe = saved, state.project
            remember(saved.path)
            self._changed()
            self._keep()
            then()

        return Saving(self.shell, state, self._saved, done)

    def offer_recovery(self) -> None:
        self._recover_one(recovery.remains())

    def _recover_one(self, candidates: Iterable[Remains]) -> bool:
        """Says whether the user wanted one."""
        if remains := choose_remains(self.shell, candidates):
            whole, counts_only = partial(self._recovered, remains), partial(self._recovered_counts, remains)
            Recovering(self.shell, remains, whole, counts_only).start()
        return remains is not None

    def _recovered(self, remains: Remains, state: State) -> None:
        saved = remains.saved if remains.saved and remains.saved.path.exists() else None
        if remains.is_superseded:
            self._start(state, safe=False, name=f"{remains.name} (recovered)")
        else:
            self._start(state, saved, safe=False, name=remains.name)
        if self._keep():
            remains.discard()

    def _recovered_counts(self, remains: Remains) -> None:
        """The remains stay for as long as their rows might turn up."""
        is_final = not remains.is_in_a_file
        self._start(State(remains.without_rows), safe=not is_final, name=f"{remains.name} (counts)")
        self._protect(remains.data, remains.project.source)
        if is_final:
            if self._keep():
                remains.discard()
            tell(self.shell, "Fourfold keeps no copy of pasted rows, so their counts were recovered without them.")

    def _may_close(self) -> bool:
        def close() -> None:
            self._closing = True
            QTimer.singleShot(0, self.shell, self.shell.close)

        if not self._closing:
            self.once_safe(close)
        if self._closing:
            self._keeping.stop()
            self._keeper.discard()
        return self._closing
