"""Which labels of a column make up each group."""

from PySide6.QtWidgets import QListWidgetItem, QWidget

from core.files.cases.naming import natural_order
from core.files.cleaning.spellings import group_names
from core.quoting import quoted
from core.source import GroupLabel
from gui.panels.preparing.editor import MOST_TICKS, Bench
from gui.widgets.controls import Choice
from gui.widgets.labels import word
from gui.widgets.preparing import Ticks
from gui.widgets.wrapping import Wrapping


class MergingForm(QWidget):
    """Ticking a label brings it into the chosen group, and unticking makes it a group of its own."""

    def __init__(self, bench: Bench) -> None:
        super().__init__()
        self.bench, self.groups = bench, dict[str, dict[str, str]]()  # By column, each label's group.
        self.group, self.ticks = Choice("Group", letters=20), Ticks("Labels in the group")
        self.setLayout(Wrapping(word("The group"), self.group, word("holds"), self.ticks))
        self.setFocusProxy(self.group)
        self.group.chosen.connect(self._show)
        self.ticks.itemChanged.connect(self._move)

    def read(self, columns: list[str]) -> None:
        def named(column: str) -> dict[str, str]:
            texts = [label.text for label in sorted(self.bench.sheet.labels(column), key=lambda label: -label.rows)]
            return group_names(texts, self.bench.present.source.labels_of(column)) if len(texts) <= MOST_TICKS else {}

        def present(found: dict[str, dict[str, str]]) -> None:
            self.groups = {column: self.groups.get(column, groups) for column, groups in found.items()}
            merged = (
                (column, name) for column, own in self.groups.items() for text, name in own.items() if text != name
            )
            self._offer(next(merged, None))
            self._show()

        self.bench.work(lambda _: {column: named(column) for column in columns}, present)

    def _offer(self, chosen: tuple[str, str] | None) -> None:
        options = {
            (column, name): f"{name}, in {quoted(column, 24)}"
            for column, own in self.groups.items()
            for name in sorted(set(own.values()), key=natural_order)
        }
        self.group.offer(options, chosen if chosen in options else next(iter(options), None))

    def _show(self) -> None:
        column, name = self.group.value or ("", "")
        own = self.groups.get(column, {})
        self.ticks.offer(sorted(own, key=natural_order), [text for text in own if own[text] == name])

    def _move(self, item: QListWidgetItem) -> None:
        (column, name), text = self.group.value, self.ticks.texts[self.ticks.row(item)]
        own, is_joining = self.groups[column], text in self.ticks.ticked
        # A group that loses the label that it is named after takes the name of another.
        if left := [each for each in own if own[each] == text != each]:
            own |= dict.fromkeys(left, left[0])
            name = left[0] if name == text else name
        own[text] = name if is_joining else text
        self._offer((column, name))

    def labels(self, column: str) -> list[GroupLabel]:
        """None, if the groups are as they would be anyway."""
        if column not in self.groups:
            return [each for each in self.bench.present.source.group_labels if each.column == column]
        own = self.groups[column]
        usual = group_names(list(own))
        if own == usual:
            return []
        return [GroupLabel(column, text, name) for text, name in own.items() if {name, usual[text]} != {text}]
