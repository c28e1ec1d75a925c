"""Choosing where to save, and saving a chart."""

import re
from collections.abc import Mapping
from pathlib import Path

from PySide6.QtCore import QDir, QSettings, QStandardPaths
from PySide6.QtWidgets import QFileDialog, QWidget

from core.charts import render
from core.charts.chart import Chart
from core.errors import InputError
from core.files.disk import atomic_write
from core.quoting import quoted
from gui.dialogs.messages import ask, tell


def last_folder() -> Path:
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    folder = Path(str(QSettings().value("folder", documents)))
    return folder if folder.is_dir() else Path(QDir.homePath())


def remember_folder(path: Path) -> None:
    QSettings().setValue("folder", str(path.resolve().parent))


def choose_target(parent: QWidget, title: str, name: str, kinds: Mapping[str, str]) -> Path | None:
    """`kinds` names each allowed suffix, the default first."""
    filters = {f"{label} (*{suffix})": suffix for suffix, label in kinds.items()}
    stem = " ".join(re.sub(r"[^\w ,()-]", " ", name.replace("%", " percent")).split())[:80] or "Untitled"
    chosen, picked = QFileDialog.getSaveFileName(
        parent, title, str(last_folder() / (stem + next(iter(kinds)))), ";;".join(filters)
    )
    if not chosen:
        return None
    path = Path(chosen)
    if path.suffix.lower() not in kinds:
        path = path.with_name(path.name + filters.get(picked, next(iter(kinds))))
        # The file dialog asked about another name than this one.
        if (
            path.exists()
            and ask(parent, f"{quoted(path.name)} already exists. Replace it?", "Replace", "Cancel") != "Replace"
        ):
            return None
    remember_folder(path)
    return path


def save_chart(parent: QWidget, chart: Chart) -> None:
    kinds = {f".{kind}": kind.upper() for kind in render.IMAGE_FORMATS}
    if path := choose_target(parent, "Save picture", chart.title.split(" · ")[0], kinds):
        try:
            with atomic_write(path) as file:
                file.write(render.picture(chart, path.suffix.lower()[1:], scale=4))
        except InputError as error:
            tell(parent, str(error))
