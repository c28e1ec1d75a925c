"""Saving a project, and never over someone else's save unasked."""

from collections.abc import Callable
from contextlib import ExitStack, suppress
from enum import Enum
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile
from PySide6.QtWidgets import QWidget

from core.errors import Progress
from core.files.cases.importing import wanted_names
from core.files.cases.replay import used_columns
from core.files.disk import PROJECT_SUFFIX, before_replacing, fingerprint, is_same_file
from core.files.project_file import save_project
from core.model import Model
from core.quoting import listed, quoted
from core.source import Source
from gui import recovery
from gui.document import State
from gui.recovery import Saved
from gui.widgets.dialog import Waiting
from gui.widgets.file_choice import choose_target
from gui.widgets.messages import ask


class WithRows(Enum):
    CHOOSE = "Choose &where…"
    CANCEL = "&Cancel"


class SavedElsewhere(Enum):
    COPY = "&Save mine as a copy…"
    REPLACE = "&Replace it"
    CANCEL = "&Cancel"


class _Overtaken(Exception):
    """The file is not as this window left it."""

    def __init__(self, found: Saved) -> None:
        self.found = found


def _contents(source: Source, models: tuple[Model, ...]) -> str:
    used = used_columns(source, models) if source.is_by_row else wanted_names(source, models)
    columns = listed(list(dict.fromkeys(filter(None, used))), 14)
    return f"The project will hold your choices and every row of these columns: {columns}. No other column is included."


def _write(state: State, path: Path, known: Saved | None, _: Progress) -> Saved | _Overtaken:
    def compare(target: Path) -> None:
        # One window at a time from here on, so that no other save comes between looking and replacing.
        with suppress(OSError):
            recovery.folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        turn = QLockFile(str(recovery.folder() / "saving.lock"))
        if turn.tryLock(5000):
            held.callback(turn.unlock)
        if known and is_same_file(target, known.path) and (found := fingerprint(target)) != known.sha256:
            raise _Overtaken(Saved(path, found))

    try:
        with ExitStack() as held, before_replacing(compare):
            save_project(path, state.project, state.analysis.dataset if state.analysis else None)
            return Saved(path, fingerprint(path))
    except _Overtaken as overtaken:
        return overtaken.with_traceback(None)


class Saving:
    """One attempt to save `state`. `known` is its file, if it has one. `done` is called only once it is on disk."""

    def __init__(self, parent: QWidget, state: State, known: Saved | None, done: Callable[[Saved], object]) -> None:
        self.parent, self.state, self.known, self.done = parent, state, known, done

    def choose(self, name: str) -> None:
        project = self.state.project
        if project.source and ask(self.parent, _contents(project.source, project.models), WithRows) is WithRows.CANCEL:
            return
        title = "Save project" if project.source else "Save project (your counts and choices)"
        if path := choose_target(self.parent, title, name, {PROJECT_SUFFIX: "Fourfold project"}):
            self.write(path)

    def write(self, path: Path) -> None:
        Waiting(self.parent, "Saving…", partial(_write, self.state, path, self.known), self._finished)

    def _finished(self, outcome: Saved | _Overtaken) -> None:
        if isinstance(outcome, Saved):
            self.done(outcome)
            return
        path = outcome.found.path
        question = (
            f"{quoted(path.name)} has been changed since you opened or saved it, perhaps in another window or by "
            "someone else. If you replace it, those changes will be lost."
        )
        answer = ask(self.parent, question, SavedElsewhere)
        if answer is SavedElsewhere.COPY:
            self.choose(f"{path.stem} (copy)")
        elif answer is SavedElsewhere.REPLACE:
            self.known = outcome.found
            self.write(path)
