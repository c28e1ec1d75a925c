"""The files behind the open work, found again by name and content."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from core.errors import InputError, Progress, ignore_progress
from core.files.cases.importing import wanted_names
from core.files.cases.replay import Replay
from core.files.disk import fingerprint, plain_errors
from core.files.formats.opening import open_table
from core.model import Model
from core.quoting import printable
from core.source import OtherFile, Source

Data = Path | bytes


def stamp(data: Data) -> object:
    """Changes when the file does, and costs no reading."""
    if isinstance(data, bytes):
        return None
    with plain_errors(data, "read"):
        return data.stat().st_mtime_ns, data.stat().st_size


class Lost(Struct, frozen=True):
    """A file that is not to be found, or `has_changed` since it was read."""

    name: str
    has_changed: bool = False


class Files:
    """Shared by all the states of one piece of work, so that Undo reads nothing again. Use it on a worker."""

    def __init__(self, places: dict[str, Path] | None = None) -> None:
        self.places = dict(places or {})  # By SHA-256.
        self._stamps: dict[Path, tuple[object, str]] = {}
        self._open: tuple[object, Replay] | None = None

    def sha256(self, path: Path) -> str:
        now = stamp(path)
        if path not in self._stamps or self._stamps[path][0] != now:
            self._stamps[path] = now, fingerprint(path)
        return self._stamps[path][1]

    def add(self, path: Path) -> str:
        self.places[sha256 := self.sha256(path)] = path
        return sha256

    def described(self, path: Path) -> OtherFile:
        return OtherFile(printable(path.name), sha256=self.add(path))

    def find(self, file: Source | OtherFile, near: Iterable[Path]) -> Path | Lost:
        """Where it was, or else one of `near`, or beside one of them."""
        near, known = list(near), self.places.get(file.sha256)
        beside = (path.parent / Path(file.name).name for path in (*near, *self.places.values()))
        has_changed = False
        for path in dict.fromkeys(filter(None, (known, *beside))):
            with suppress(InputError, OSError, ValueError):
                if path.is_file():
                    if self.sha256(path) == file.sha256:
                        self.places[file.sha256] = path
                        return path
                    has_changed = has_changed or path == known
        return Lost(file.name, has_changed)

    def as_they_are_now(self, source: Source, near: Sequence[Path]) -> Source:
        """For reading everything again, when the other files may have been edited too."""

        def now(file: OtherFile) -> OtherFile:
            found = self.find(file, near)
            is_edited = isinstance(found, Lost) and found.has_changed
            return replace(file, sha256=self.add(self.places[file.sha256])) if is_edited else file

        link = source.link and replace(source.link, file=now(source.link.file))
        return replace(source, added=tuple(map(now, source.added)), link=link)

    def replay(
        self,
        data: Data | None,
        source: Source,
        models: Sequence[Model],
        near: Sequence[Path] = (),
        progress: Progress = ignore_progress,
    ) -> Replay | Lost:
        if isinstance(data, Path):
            self.places.setdefault(source.sha256, data)
        first = data if isinstance(data, bytes) else self.find(source, near)
        if isinstance(first, Lost):
            return first
        for file in source.other_files:
            if isinstance(found := self.find(file, near), Lost):
                return found
        opened, key = self._open, (source.sha256, source.options, first)
        if opened is None or opened[0] != key:
            table = open_table(first, source.options, wanted_names(source, models), progress)
            opened = self._open = key, Replay(first, table)
        opened[1].places = self.places
        return opened[1]
