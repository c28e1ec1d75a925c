"""Unsaved choices and typed counts, kept on disk until they are saved or given up. Never the user's rows."""

import json
import uuid
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from msgspec import Struct, field
from msgspec.structs import replace
from PySide6.QtCore import QLockFile, QStandardPaths

from core.errors import InputError, Progress
from core.evaluation import Evaluation
from core.examples import example_of
from core.files.cases.finding import Files, Lost
from core.files.cases.importing import carry_over, import_file
from core.files.disk import PROJECT_SUFFIX, atomic_write, fingerprint
from core.files.project_file import choices_from_json, choices_to_json, open_project
from core.project import Project
from gui.document import State


class Saved(Struct, frozen=True):
    """A project file, and what it held when this window last read or wrote it."""

    path: Path
    sha256: str


def folder() -> Path:
    return Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation)) / "recovery"


def _lock(path: Path) -> QLockFile:
    lock = QLockFile(str(path.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # Stale only once its program has gone, however long that has run.
    return lock


def _columns(project: Project) -> object:
    return project.source, [(model.column, model.scored, model.order) for model in project.tests]


class Remains(Struct, frozen=True):
    """What a session that ended abruptly left behind."""

    file: Path
    time: float
    name: str
    project: Project
    without_rows: Project
    classes: tuple[str, ...]
    data: Path | None
    saved: Saved | None
    is_in_a_file: bool  # Pasted rows are not, until they are saved.
    places: dict[str, Path] = field(default_factory=dict)  # Of the files that were linked or added.

    @classmethod
    def read(cls, file: Path) -> Remains:
        """What 0.2.0 kept has no name, classes or fingerprint."""
        stored = json.loads(file.read_text("utf-8"))
        data, saved_as = (Path(stored[key]) if stored[key] else None for key in ("data", "saved_as"))
        return cls(
            file,
            file.stat().st_mtime,
            stored.get("name") or (saved_as or data or Path("Untitled")).stem,
            choices_from_json(stored["choices"]),
            choices_from_json(stored["without_rows"]),
            tuple(stored.get("classes", ())),
            data,
            Saved(saved_as, stored.get("saved_sha256", "")) if saved_as else None,
            stored.get("is_in_a_file", bool(data or saved_as)),
            {sha256: Path(path) for sha256, path in stored.get("places", {}).items()},
        )

    @property
    def is_superseded(self) -> bool:
        """Whether its project has been saved since."""
        with suppress(OSError):
            return self.saved is not None and self.saved.path.stat().st_mtime > self.time
        return False

    def belongs_to(self, opened: Saved) -> bool:
        """The project may have been saved again, or else moved."""
        if self.saved is None:
            return False
        has_moved = self.saved.sha256 == opened.sha256 and not self.saved.path.exists()
        return has_moved or self.saved.path.resolve() == opened.path.resolve()

    def restore(self, progress: Progress) -> State | None:
        """With the very same rows, read again from where they were. None if they have gone or changed."""
        if self.project.source is None:
            return State(self.project)
        if example := example_of(self.project):
            return self._replayed(example.rows() or b"", progress)
        for path in filter(None, (self.data, self.saved.path if self.saved else None)):
            with suppress(InputError):
                if state := self.restore_from(path, progress):
                    return state
        return None

    def restore_from(self, path: Path, progress: Progress) -> State | None:
        """From a data file or a project. None if it does not hold the very same rows."""
        project, source = self.project, self.project.source
        if path.suffix.lower() == PROJECT_SUFFIX:
            saved, dataset = open_project(path)
            return (
                State.of(project, dataset, None, Files(self.places)) if _columns(saved) == _columns(project) else None
            )
        if source and fingerprint(path) == source.sha256:
            return self._replayed(path, progress)
        return None

    def _replayed(self, data: Path | bytes, progress: Progress) -> State | None:
        project, source, files = self.project, self.project.source, Files(self.places)
        assert source
        near = [data] if isinstance(data, Path) else []
        if any(isinstance(files.find(file, near), Lost) for file in source.other_files):
            return None
        dataset = import_file(data, source, project.models, None, progress, files.places)[1]
        return State.of(project, dataset, data, files)

    def applied_to(self, path: Path, progress: Progress) -> State:
        """The same choices on a data file whose rows are not the same."""
        assert self.project.source
        files = Files(self.places)
        source = files.as_they_are_now(replace(self.project.source, name=path.name, sha256=fingerprint(path)), [path])
        project, dataset = import_file(path, source, self.project.models, None, progress, files.places)
        classes = self.classes or dataset.classes
        return State.of(carry_over(self.project, classes, project, dataset.classes), dataset, path, files)

    def discard(self) -> None:
        with suppress(OSError):
            self.file.unlink()


def _abandoned() -> Iterator[Remains]:
    for file in folder().glob("*.json"):
        if (lock := _lock(file)).tryLock(0):  # Otherwise another window is still working on it.
            lock.unlock()
            with suppress(OSError, ValueError, LookupError, TypeError):
                yield Remains.read(file)


def remains() -> list[Remains]:
    """The latest first."""
    return sorted(_abandoned(), key=lambda each: each.time, reverse=True)


class Keeper:
    def __init__(self) -> None:
        self.file = folder() / f"{uuid.uuid4().hex}.json"
        self._lock = _lock(self.file)

    def keep(self, name: str, state: State, shown: Evaluation, saved: Saved | None) -> bool:
        """Says whether it could."""
        typed = replace(
            shown.project,
            counts=shown.observed,
            unchecked=shown.unchecked,
            equivocal=shown.equivocal,
            source=None,
            models=(),
            shown=0,
            pinned=None,
        )
        stored = {
            "name": name,
            "choices": choices_to_json(state.project),
            "without_rows": choices_to_json(typed),
            "classes": state.analysis.dataset.classes if state.analysis else (),
            "data": state.path and str(state.path),
            "places": {sha256: str(path) for sha256, path in dict(state.files.places).items()},
            "saved_as": saved and str(saved.path),
            "saved_sha256": saved and saved.sha256,
            "is_in_a_file": saved is not None or not isinstance(state.data, bytes),
        }
        with suppress(OSError, InputError):  # A safety net that fails must not get in the way.
            folder().mkdir(mode=0o700, parents=True, exist_ok=True)
            if self._lock.isLocked() or self._lock.tryLock(0):
                with atomic_write(self.file) as file:
                    file.write(json.dumps(stored).encode())
                return True
        return False

    def discard(self) -> None:
        with suppress(OSError):
            self.file.unlink()
        self._lock.unlock()
