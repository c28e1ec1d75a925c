"""The system's file dialogs, and the files and folder used last."""

import re
from collections.abc import Mapping
from enum import Enum
from pathlib import Path

from PySide6.QtCore import QDir, QSettings, QStandardPaths
from PySide6.QtWidgets import QFileDialog, QWidget

from core.files.disk import PROJECT_SUFFIX
from core.quoting import quoted
from core.source import DATA_SUFFIXES
from gui.widgets.messages import ask

_MOST_RECENT = 8


class Existing(Enum):
    REPLACE = "&Replace"
    CANCEL = "&Cancel"


def recent_files() -> list[Path]:
    stored = QSettings().value("recent", [], list)
    return list(map(Path, stored)) if isinstance(stored, list) else []


def remember(path: Path) -> None:
    recent = dict.fromkeys([path.resolve(), *recent_files()])
    QSettings().setValue("recent", list(map(str, recent))[:_MOST_RECENT])
    _remember_folder(path)


def _last_folder() -> Path:
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    folder = Path(str(QSettings().value("folder", documents)))
    return folder if folder.is_dir() else Path(QDir.homePath())


def _remember_folder(path: Path) -> None:
    QSettings().setValue("folder", str(path.resolve().parent))


def _filters(name: str, *suffixes: str) -> str:
    return f"{name} ({' '.join(f'*.{suffix}' for suffix in suffixes)});;All files (*)"


_DATA = _filters("Data", *DATA_SUFFIXES)
DATA_AND_PROJECTS = _filters("Data and projects", *DATA_SUFFIXES, PROJECT_SUFFIX[1:])


def choose_sources(parent: QWidget, title: str, filters: str = _DATA) -> list[Path]:
    chosen, _ = QFileDialog.getOpenFileNames(parent, title, str(_last_folder()), filters)
    return list(map(Path, chosen))


def choose_source(parent: QWidget, title: str) -> Path | None:
    chosen, _ = QFileDialog.getOpenFileName(parent, title, str(_last_folder()), DATA_AND_PROJECTS)
    return Path(chosen) if chosen else None


def choose_target(parent: QWidget, title: str, name: str, kinds: Mapping[str, str]) -> Path | None:
    """`kinds` names each allowed suffix, the default first."""
    filters = {f"{label} (*{suffix})": suffix for suffix, label in kinds.items()}
    stem = " ".join(re.sub(r"[^\w ,()-]", " ", name.replace("%", " percent")).split())[:80] or "Untitled"
    chosen, picked = QFileDialog.getSaveFileName(
        parent, title, str(_last_folder() / (stem + next(iter(kinds)))), ";;".join(filters)
    )
    if not chosen:
        return None
    path = Path(chosen)
    if path.suffix.lower() not in kinds:
        path = path.with_name(path.name + filters.get(picked, next(iter(kinds))))
        # The file dialog asked about another name than this one.
        question = f"{quoted(path.name)} already exists. Replace it?"
        if path.exists() and ask(parent, question, Existing) is Existing.CANCEL:
            return None
    _remember_folder(path)
    return path
