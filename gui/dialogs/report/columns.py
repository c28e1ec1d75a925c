"""Choosing more of a file's columns for a report's lists of cases, or to describe a paper's cases."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from core.errors import InputError, Progress
from core.files.cases.finding import Lost
from core.files.steps.sheet import Sheet
from core.quoting import quoted, shortened
from core.report_details import Reader
from core.sections.case_lists import MOST_COLUMNS
from gui.document import State
from gui.widgets.dialog import Dialog
from gui.widgets.file_choice import recent_files
from gui.widgets.labels import Label
from gui.widgets.layouts import column, configured

_TO_LIST = "Columns to list", f"Tick up to {MOST_COLUMNS}. Whoever reads the report will see what they hold."
_TO_DESCRIBE = "Who was studied", "Tick what describes them. The table gives medians of numbers, and counts of labels."


def sheet_of(state: State, near: list[Path], progress: Progress) -> Sheet:
    source, models = state.project.source, state.project.tests
    assert source and state.analysis
    if not source.is_by_row:
        raise InputError(f"{quoted(source.name)} has no other columns to list.")
    if isinstance(replay := state.files.replay(state.data, source, models, near, progress), Lost):
        raise InputError(
            f"The other columns are in {quoted(replay.name)}, which has moved or changed. Find it on the Data tab, or "
            "do without them."
        )
    return replay.sheet(source, models, state.analysis.dataset, progress)


class Columns(Dialog):
    """Those already chosen are listed at once, so that they can be dropped even if the file is lost."""

    def __init__(
        self,
        parent: QWidget,
        state: State,
        reader: Reader,
        chosen: Sequence[str],
        done: Callable[[tuple[str, ...]], object],
    ) -> None:
        self.list, self._done, self._names = configured(QListWidget(), accessibleName="Columns"), done, list[str]()
        self._lists = reader is not Reader.PAPER
        title, advice = _TO_LIST if self._lists else _TO_DESCRIBE
        super().__init__(parent, title, column(Label(advice), self.list), "Use these")
        self._add(chosen, Qt.CheckState.Checked)
        near = recent_files()
        self.work(
            lambda progress: sheet_of(state, near, progress),
            lambda sheet: self._add([sheet.table.names[at] for at in sheet.columns], Qt.CheckState.Unchecked),
        )

    def _add(self, names: Sequence[str], state: Qt.CheckState) -> None:
        for name in (name for name in names if name not in self._names):
            self._names.append(name)
            QListWidgetItem(shortened(name, 60), self.list).setCheckState(state)

    def confirm(self) -> None:
        ticked = (self.list.item(at).checkState() == Qt.CheckState.Checked for at in range(len(self._names)))
        chosen = tuple(name for name, is_ticked in zip(self._names, ticked, strict=True) if is_ticked)
        if self._lists and len(chosen) > MOST_COLUMNS:
            raise InputError(f"A page has room for {MOST_COLUMNS} more columns. Untick some.")
        self.accept()
        self._done(chosen)
