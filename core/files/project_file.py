"""A .fourfold file: a zip of versioned JSON and the columns in use as Parquet. See docs/project-format.md."""

import json
import math
import os
import zipfile
import zlib
from pathlib import Path
from typing import Any, BinaryIO

import msgspec
import pyarrow as pa
from msgspec import Struct
from msgspec.structs import astuple, replace

from core import __version__
from core.dataset import Dataset, NewRows
from core.errors import InputError
from core.files.cases.cohorts import as_read
from core.files.disk import atomic_write, plain_errors
from core.files.project_rows import DataFacts, TooLarge, allowance, from_parquet, to_parquet
from core.project import Project
from core.quoting import quoted
from core.source import Source

FORMAT = 2
_CHOICES, _ROWS, _NEW_ROWS = "project.json", "rows.parquet", "cohort_{}.parquet"
_MOST_JSON = 8_000_000
# Far beyond any real use. Each of these is repeated all over the results.
_MOST_GOALS, _MOST_BANDS, _LONGEST_NAME = 100, 1000, 10_000
_NOT_A_PROJECT = (
    *(zipfile.BadZipFile, zlib.error, pa.ArrowException, OSError, EOFError),
    *(ArithmeticError, AttributeError, LookupError, RuntimeError, TypeError, ValueError),
)


class _Newer(ValueError):
    """The file has a later format."""


class _CohortFacts(Struct, frozen=True):
    place: int  # Among the project's cohorts.
    source: Source
    data: DataFacts


class _Manifest(Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    saved_by: str = __version__
    project: Project
    data: DataFacts | None = None
    cohorts: tuple[_CohortFacts, ...] = ()


def _spelled(value: Any) -> Any:
    """JSON has no word for an infinite number, so that is written as text."""
    if isinstance(value, dict):
        return {key: _spelled(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_spelled, value))
    return json.dumps(value) if isinstance(value, float) and not math.isfinite(value) else value


def _as_json(manifest: _Manifest, indent: int | None = None) -> str:
    plain = msgspec.to_builtins(manifest, enc_hook=lambda number: number.item())  # Some numbers are numpy's.
    return json.dumps(_spelled(plain), indent=indent, ensure_ascii=False)


def _from_format_1(stored: dict[str, Any]) -> None:
    for goal in stored["project"].get("goals", ()):
        goal["target"], goal["on_interval"] = goal.pop("at_least"), goal.pop("on_lower_limit")
    kept = stored["project"].get("kept")
    stored["project"]["kept"] = [{"name": "A", "counts": kept}] if kept else []


def _manifest(text: str | bytes) -> _Manifest:
    stored = json.loads(text)
    if stored["format"] > FORMAT:
        raise _Newer
    json.dumps(stored, ensure_ascii=False).encode()  # JSON can spell half a character, which nothing can show.
    if stored["format"] == 1:
        _from_format_1(stored)
    return msgspec.convert(stored, _Manifest, strict=False)


def choices_to_json(project: Project) -> str:
    return _as_json(_Manifest(project=project))


def choices_from_json(text: str) -> Project:
    return _manifest(text).project


def save_project(path: Path, project: Project, dataset: Dataset | None) -> None:
    facts = DataFacts.of(dataset) if dataset else None
    read = dataset.read_cohorts(project.cohorts) if dataset else {}
    cohorts = {project.cohorts.index(cohort): rows for cohort, rows in read.items()}
    listed = tuple(_CohortFacts(at, rows.source, DataFacts.of(rows.dataset)) for at, rows in cohorts.items())
    with atomic_write(path) as file, zipfile.ZipFile(file, "w") as archive:
        archive.writestr(_CHOICES, _as_json(_Manifest(project=project, data=facts, cohorts=listed), indent=1))
        if dataset:
            archive.writestr(_ROWS, memoryview(to_parquet(dataset)).cast("B"))
        for at, rows in cohorts.items():
            archive.writestr(_NEW_ROWS.format(at), memoryview(to_parquet(rows.dataset)).cast("B"))


def _unpacked(archive: zipfile.ZipFile, name: str, most: int) -> bytes:
    entry = archive.getinfo(name)
    if entry.file_size > most:
        raise TooLarge
    # Python unpacks the other methods without regard to the size asked for.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError("an unusual compression")
    with archive.open(entry) as member:
        return member.read(entry.file_size + 1)


def _check(project: Project, facts: DataFacts | None) -> None:
    if not (facts is None) == (project.source is None) == (not project.models):
        raise ValueError("rows, their source and their models belong together")
    names = [*astuple(project.words), *(name for model in project.models for name in (model.column, model.label))]
    if project.source and facts:
        names += [project.source.name, project.source.actual, project.source.group or ""]
        names += [*facts.classes, *facts.group_names, *facts.files, *project.source.raters]
        names += [text for each in project.source.keep for text in (each.column, each.reason)]
    if len(project.goals) > _MOST_GOALS or len(project.bands) > _MOST_BANDS or max(map(len, names)) > _LONGEST_NAME:
        raise ValueError("too much to show")


def _read(file: BinaryIO) -> tuple[Project, Dataset | None]:
    most, archive = allowance(file.seek(0, os.SEEK_END)), zipfile.ZipFile(file)
    manifest = _manifest(_unpacked(archive, _CHOICES, _MOST_JSON))
    project, facts = manifest.project, manifest.data
    if facts is None:
        _check(project, None)
        return project, None

    def rows(name: str, of: Project, its: DataFacts) -> Dataset:
        _check(of, its)
        if its.classes != facts.classes:
            raise ValueError("new data with other classes")
        return from_parquet(_unpacked(archive, name, most), most, its, of)

    cohorts = {}
    for at, each in {each.place: each for each in manifest.cohorts}.items():
        its = as_read(project, project.cohorts[at], each.source)
        cohorts[project.cohorts[at]] = NewRows(each.source, rows(_NEW_ROWS.format(at), its, each.data))
    return project, replace(rows(_ROWS, project, facts), cohorts=cohorts)


def open_project(path: Path) -> tuple[Project, Dataset | None]:
    name = quoted(path.name)
    with plain_errors(path, "read"), path.open("rb") as file:
        try:
            return _read(file)
        except _Newer:
            raise InputError(f"{name} was saved by a newer Fourfold. Install the newer version to open it.") from None
        except TooLarge:
            raise InputError(
                f"{name} unpacks to far more than a project of its size can hold. Try an earlier copy of it."
            ) from None
        except MemoryError:  # Arrow's is also an ArrowException, but is no sign of damage.
            raise
        except _NOT_A_PROJECT as error:
            raise InputError(f"{name} is damaged, or is not a Fourfold project. Try an earlier copy of it.") from error
