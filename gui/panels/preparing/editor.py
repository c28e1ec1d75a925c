"""What the editors of the steps share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from msgspec import Struct, field
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from core.errors import InputError, Progress
from core.files.cases import suggest
from core.files.cases.changing import Proposal
from core.files.cases.finding import Lost
from core.files.cases.naming import natural_order
from core.files.cases.profiles import Profile
from core.files.cases.replay import Replay
from core.files.cells import as_text, label_key
from core.files.cleaning.grades import grades
from core.files.cleaning.labels import Label
from core.files.steps.sheet import Holds, Sheet
from core.project import Project
from core.quoting import quoted
from core.source import Condition, Test
from core.wording import steps, typed
from gui.document import State
from gui.panels.preparing.changes import replay_of
from gui.widgets.controls import Choice
from gui.widgets.labels import word
from gui.widgets.layouts import configured
from gui.widgets.preparing import Ticks
from gui.widgets.wrapping import Wrapping

Work = Callable[[Callable[[Progress], Any], Callable[[Any], object]], None]
MOST_TICKS = 200
_SAME = {Test.IS: "is", Test.IS_NOT: "is not"}
_BETWEEN = "between"
TESTS = {
    Holds.LABELS: _SAME,
    Holds.NUMBERS: {
        Test.AT_LEAST: "is at least",
        Test.OVER: "is over",
        Test.AT_MOST: "is at most",
        Test.UNDER: "is under",
    }
    | _SAME,
    Holds.DATES: {Test.AT_LEAST: "is on or after", Test.OVER: "is after", Test.AT_MOST: "is on or before"}
    | {Test.UNDER: "is before", **_SAME},
}


def spliced(items: tuple[Any, ...], at: int, *new: Any) -> tuple[Any, ...]:
    """With the one at this place replaced, or removed. Past the end, it is added."""
    return (*items[:at], *new, *items[at + 1 :])


class Bench(Struct, frozen=True):
    """The open work with its files to hand. `work` runs a job, and shows its progress and any error."""

    state: State
    near: list[Path]
    work: Work
    pending: Proposal | None = None  # A change that is waiting for this editor's answer.
    opened: tuple[Replay, Sheet] | None = None
    profiles: dict[str, Profile] = field(default_factory=dict)

    @property
    def project(self) -> Project:
        return self.state.project

    @property
    def present(self) -> Proposal:
        assert self.project.source
        return self.pending or Proposal(self.project.source, self.project.tests)

    @property
    def replay(self) -> Replay:
        assert self.opened
        return self.opened[0]

    @property
    def sheet(self) -> Sheet:
        assert self.opened
        return self.opened[1]

    @property
    def classes(self) -> tuple[str, ...]:
        assert self.state.analysis
        return self.state.analysis.dataset.classes

    def is_swapped(self, truth: str) -> bool:
        """Whether the user sees as positive what the source has as negative."""
        source = self.project.source
        return self.project.swapped and len(self.classes) == 2 and source is not None and source.actual == truth

    def replay_for(self, proposal: Proposal, progress: Progress) -> Replay | Lost:
        return replay_of(self.state, proposal, self.near, progress)

    @property
    def names(self) -> dict[Any, str]:
        return {name: name for name in self.sheet.table.names}

    def spare_numbers(self, besides: str | None) -> dict[Any, str]:
        names = suggest.spare_numbers(self.profiles.values(), self.present.source, self.present.models)
        return {name: name for name in (besides, *names) if name}

    def labels(self, column: str, done: Callable[[list[str]], object]) -> None:
        """Grades from the lowest up, and other labels in the order of the alphabet."""

        def ordered(labels: list[Label]) -> list[str]:
            if len(labels) > MOST_TICKS:
                return []
            return [each.text for each in grades(labels) or sorted(labels, key=lambda each: natural_order(each.text))]

        self.work(lambda _: ordered(self.sheet.labels(column)), done)


class Editor(QWidget):
    """A step as a sentence with boxes in it. `undo` names the change in the Edit menu."""

    requested = Signal(str)
    undo: str
    at = 0  # Its place among the steps of its kind.

    def __init__(self, bench: Bench) -> None:
        super().__init__()
        self.bench, self.source = bench, bench.present.source

    def proposal(self) -> Proposal:
        """Raises InputError for what is missing."""
        raise NotImplementedError


class ConditionForm(QWidget):
    """Labels are ticked; a number or a date is typed. A range makes two conditions."""

    def __init__(self, bench: Bench, column: str | None, start: Condition | None, offers_range: bool = False) -> None:
        super().__init__()
        self.bench, self.start, self.holds, self.offers_range = bench, start, Holds.LABELS, offers_range
        self.column, self.test = Choice("Column", letters=14), Choice("Comparison", letters=12)
        self.value, self.ticks = configured(QLineEdit(maxLength=200), accessibleName="Value"), Ticks("Values")
        self.upper, self._and = configured(QLineEdit(maxLength=200), accessibleName="Highest value"), word("and")
        self.setLayout(Wrapping(self.column, self.test, self.value, self._and, self.upper, self.ticks))
        self.test.chosen.connect(self._show_range)
        self.column.offer(bench.names, column)
        self.column.chosen.connect(self._show)
        self.setFocusProxy(self.column)
        self._show(column)

    def _show(self, column: str | None) -> None:
        self.holds = self.bench.sheet.holds(column) if column else Holds.LABELS
        start = self.start if self.start and self.start.column == column else None
        if start and start.test not in _SAME and self.holds is Holds.LABELS:  # Grades, or a few whole numbers.
            self.holds = (
                Holds.NUMBERS
                if self.bench.sheet.values.are_numbers(self.bench.sheet.table.find(start.column))
                else self.holds
            )
        tests = TESTS[Holds.NUMBERS if start and start.test not in TESTS[self.holds] else self.holds]
        ranges = {_BETWEEN: "is between"} if self.offers_range and self.holds is not Holds.LABELS else {}
        self.test.offer({**tests, **ranges}, start.test if start else next(iter(tests)))
        self._show_range()
        self.value.setText(steps.value_text(start.values[0]) if start else "")
        self.value.setPlaceholderText("such as 2026-03-15" if self.holds is Holds.DATES else "")
        self._offer([])
        if column and tests is _SAME:
            self.bench.labels(column, lambda texts: self._offer(texts) if self.column.value == column else None)

    def _show_range(self) -> None:
        for each in (self._and, self.upper):
            each.setVisible(self.test.value == _BETWEEN)

    def _offer(self, texts: list[str]) -> None:
        start = self.start if self.start and self.start.column == self.column.value else None
        keys = set(map(label_key, start.values if start else ()))
        self.ticks.offer(texts, [text for text in texts if label_key(text) in keys])
        self.ticks.setVisible(bool(texts))
        self.value.setVisible(not texts)

    def conditions(self, reason: str) -> list[Condition]:
        """A range includes both its ends."""
        if self.test.value != _BETWEEN:
            return [self.condition(reason)]
        return [self._typed(Test.AT_LEAST, self.value, reason), self._typed(Test.AT_MOST, self.upper, reason)]

    def condition(self, reason: str = "") -> Condition:
        column = self.column.value
        if column is None:
            raise InputError("Choose a column.")
        if self.ticks.count():
            if not self.ticks.ticked:
                raise InputError(f"Tick one or more values of {quoted(column)}.")
            return Condition(column, self.test.value, self.ticks.ticked, reason)
        return self._typed(self.test.value, self.value, reason)

    def _typed(self, test: Test, box: QLineEdit, reason: str) -> Condition:
        column, text = self.column.value, box.text().strip()
        if not text:
            raise InputError(f"Type a value to compare {quoted(column)} with.")
        if self.holds is Holds.NUMBERS and not {":", "/", "%"} & set(text):
            text = as_text(typed.parse_decimal(text))
        return Condition(column, test, (text,), reason)
