"""What each label means."""

from functools import partial
from itertools import pairwise
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QGridLayout, QLabel, QWidget

from core.errors import InputError
from core.files.cases.build import check_roles
from core.files.cases.columns import Columns
from core.files.cases.naming import by_meaning, class_name
from core.files.cases.suggest_roles import actual_grades
from core.files.cells import parse_number
from core.files.cleaning.labels import Label as FileLabel
from core.files.cleaning.numbers import Numbers
from core.quoting import quoted, shortened
from core.source import LabelRole, Source
from core.wording.numbers import count
from gui import theme
from gui.widgets.controls import Choice, mark_invalid
from gui.widgets.labels import Label, tooltip
from gui.widgets.layouts import column, configured, holding, row, scrolling

_ROLES = {
    None: "Choose…",
    "positive": "Positive",
    "negative": "Negative",
    "indeterminate": "Equivocal: set aside",
    "missing": "Missing: leave out",
    "class": "A class",
    "measured": "A real measurement",
}
_MOST_LISTED = 120


class RolesForm(QWidget):
    """Each label, how often it occurs, and what it means. With `most_lines`, it is only as tall as it needs."""

    changed = Signal()
    positive_chosen = Signal(object)

    def __init__(self, most_lines: int = 0) -> None:
        super().__init__()
        self.most_lines = most_lines
        self.roles: dict[tuple[str, str], Any] = {}
        self.boxes: dict[tuple[str, str], Choice] = {}
        self._classes: dict[tuple[str, str], FileLabel] = {}
        self._grades: list[FileLabel] = []
        self.positive = Choice("Positive class")
        self.positive.chosen.connect(self.positive_chosen)
        self._list = scrolling(column())
        self.setLayout(column(row(QLabel("Positive class"), self.positive, stretch=(0, 1)), self._list, spacing=6))

    @property
    def chosen(self) -> tuple[LabelRole, ...]:
        return tuple(LabelRole(*key, role) for key, role in self.roles.items() if role)

    @property
    def needs_grade(self) -> bool:
        return bool(self._grades) and not any(self.roles[key] in ("positive", "class") for key in self._classes)

    def check(self, columns: Columns) -> None:
        """Raises what is still to be answered."""
        if self.needs_grade:
            name = quoted(columns.actual.name)
            raise InputError(f"{name} holds grades. Under “Positive class”, choose which count as positive.")
        check_roles(columns, self.chosen)

    def first_undecided(self) -> Choice | None:
        if self.needs_grade:
            return self.positive
        return next((box for key, box in self.boxes.items() if self.roles[key] is None), None)

    def present(self, source: Source, columns: Columns | None, roles: tuple[LabelRole, ...] = ()) -> None:
        self.positive.setEnabled(columns is not None)
        given = {(role.column, role.label): role.role for role in roles}
        has_classes = "class" in given.values()
        hidden = ("positive", "negative", "measured") if has_classes else ("class", "measured")
        options = {role: text for role, text in _ROLES.items() if role not in hidden}
        listed = {labels.name: labels.present for labels in columns.labelled if labels.present} if columns else {}
        actual = columns.actual.name if columns else ""
        scores = {result.name for result in columns.results if isinstance(result, Numbers)} if columns else set()
        self._grades = actual_grades(columns) if columns else []
        if self._grades:
            listed[actual] = self._grades + [label for label in listed[actual] if label not in self._grades]
        self.roles = {(name, label.key): given.get((name, label.key)) for name in listed for label in listed[name]}
        grid, self.boxes = configured(QGridLayout(), spacing=4), {}
        grid.setContentsMargins(0, 0, 4, 0)
        grid.setColumnStretch(0, 1)
        for name, labels in listed.items():
            is_pooled = source.raters and name == actual
            title = f"Ratings by all {len(source.raters) + 1} raters" if is_pooled else f"In {quoted(name, 40)}"
            grid.addWidget(Label(title, muted=True, size=12), grid.rowCount(), 0, 1, 3)
            for label in labels[: max(_MOST_LISTED - len(self.boxes), 0)]:
                is_number = name in scores and parse_number(label.key) is not None
                offered = options | {"measured": _ROLES["measured"]} if is_number else options
                self._add_line(grid, name, label, offered, with_rows=source.shape != "table")
        grid.setRowStretch(grid.rowCount(), 1)
        self._list.setWidget(lines := holding(grid))
        if self.most_lines:
            lines.setBackgroundRole(QPalette.ColorRole.Base)
            self._list.setFixedHeight(min(lines.sizeHint().height() + 2, theme.px(30 * self.most_lines)))
        for before, after in pairwise((self.positive, *self.boxes.values())):  # New widgets would come last.
            QWidget.setTabOrder(before, after)
        self._classes = {(actual, label.key): label for label in listed.get(actual, ()) if label.key}
        self._show_positive()

    def _add_line(
        self, grid: QGridLayout, name: str, label: FileLabel, options: dict[Any, str], with_rows: bool
    ) -> None:
        key, line, text = (name, label.key), grid.rowCount(), shortened(label.text, 30) or "(empty)"
        title = configured(Label(text), toolTip=tooltip(", ".join(map(quoted, label.spellings))))
        rows = QLabel(f"{count(label.rows)}  " if with_rows else "")
        box = self.boxes[key] = Choice(f"Meaning of {text} in {quoted(name)}", options, 14)
        box.chosen.connect(partial(self._set, key))
        self._show_role(key)
        grid.addWidget(title, line, 0)
        grid.addWidget(rows, line, 1, Qt.AlignmentFlag.AlignRight)
        grid.addWidget(box, line, 2)

    def _show_role(self, key: tuple[str, str]) -> None:
        self.boxes[key].select(self.roles[key])
        mark_invalid(self.boxes[key], self.roles[key] is None)

    def _show_positive(self) -> None:
        """Each option is the labels that it makes positive."""
        options: dict[tuple[str, ...], str] = {}
        for at, grade in enumerate(self._grades[1:-1], 1):
            options[tuple(label.text for label in self._grades[at:])] = f"{grade.text} and above"
        meanings = by_meaning(self._classes.values())
        options |= {tuple(label.text for label in labels): class_name(labels) for labels in meanings}
        positives = [label for key, label in self._classes.items() if self.roles[key] == "positive"]
        current = tuple(label.text for label in positives)
        if positives:
            name = class_name(positives)
            options.setdefault(current, f"{name}, as set below" if name in options.values() else name)
        if len(self._classes) > 2 or "class" in self.roles.values():
            options[()] = "None: keep all the classes"
        self.positive.offer(options, current if positives or "class" in self.roles.values() else None)
        mark_invalid(self.positive, self.needs_grade)

    def _set(self, key: tuple[str, str], role: Any) -> None:
        self.roles[key] = role
        self._show_role(key)
        # With one other label left undecided in the column, it can only be the other class.
        undecided = [other for other, given in self.roles.items() if other[0] == key[0] and given is None]
        taken = [
            given for other, given in self.roles.items() if other[0] == key[0] and given in ("positive", "negative")
        ]
        if role == "positive" and taken == ["positive"] and len(undecided) == 1 and undecided[0] in self.boxes:
            self.roles[undecided[0]] = "negative"
            self._show_role(undecided[0])
        self._show_positive()
        self.changed.emit()
