"""The editable 2×2 table, with live totals and named axes."""

from functools import partial
from itertools import pairwise

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QApplication, QGridLayout, QMenu, QWidget

from core.evaluation import Rows
from core.project import Project
from core.sections import overview
from core.stats.counts import OUTCOMES, Counts, Equivocal, Outcome
from core.wording import numbers
from core.wording.actions import Action
from core.wording.vocabulary import Vocabulary
from gui import theme
from gui.blocks.clipboard import copy_blocks
from gui.document import Document
from gui.panels.grid_parts import Caption, Cell, CountField
from gui.widgets.labels import Label, tooltip
from gui.widgets.layouts import column

# Cells by (result, actual class). Results run positive, equivocal, negative.
_KEYS = {(0, 0): "tp", (0, 1): "fp", (1, 0): "positives", (1, 1): "negatives", (2, 0): "fn", (2, 1): "tn"}


class Grid(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__(accessibleName="Confusion matrix")
        self.document, self.message = document, Label(kind="error", size=12)
        self.cells: dict[str, Cell] = {}
        for key in _KEYS.values():
            field = CountField(document, key, partial(self._with_count, key), self.message)
            field.left.connect(partial(self._move_focus, field))
            self.cells[key] = Cell(self, key, field)
        self.results, self.result_totals, self.classes, self.class_totals = (
            [Caption(self, is_number) for _ in range(length)]
            for length, is_number in ((4, False), (4, True), (3, False), (2, True))
        )
        self._table = QGridLayout()
        self._table.setSpacing(4)
        self.setLayout(column(self._table, self.message, spacing=4))
        self._shape: tuple[bool, bool] | None = None
        self._totals_width = 42
        self._wording: object = None
        self._places: dict[tuple[int, int], Cell] = {}
        document.changed.connect(self.refresh)
        document.lit.connect(self.light)
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._focus_moved)

    def _focus_moved(self) -> None:
        self._share_width()
        self.update()

    def _with_count(self, key: str, project: Project, count: int) -> Project:
        shown = self.document.evaluation
        counts, equivocal = shown.observed, shown.equivocal
        if key in OUTCOMES:
            counts = counts._replace(**{key: count})
        else:
            equivocal = replace(equivocal or Equivocal(), **{key: count})
        if (counts, equivocal) == (shown.observed, shown.equivocal):
            return project
        return replace(project.with_counts(counts, equivocal), unchecked=shown.unchecked)

    def with_block(self, block: list[list[int]]) -> Project:
        """Pasted counts go into the cells as they now lie on the screen. Three rows have equivocal results between."""
        project = self.document.project
        first, *middle, last = zip(*block, strict=True) if project.transposed and len(block) == 2 else block
        equivocal = Equivocal(*middle[0]) if middle else None
        return project.with_counts(Counts(*first, *last), equivocal)

    def light(self, outcomes: tuple[Outcome, ...]) -> None:
        for key, cell in self.cells.items():
            if cell.lit != (key in outcomes):
                cell.lit = key in outcomes
                cell.update()

    def _move_focus(self, field: CountField, down: int, across: int) -> None:
        top, left = next(place for place, cell in self._places.items() if cell.field is field)
        if cell := self._places.get((top + down, left + across)):
            cell.field.setFocus(Qt.FocusReason.TabFocusReason)

    def _arrange(self, transposed: bool, with_equivocal: bool) -> None:
        def put(widget: QWidget, result: int, actual: int) -> None:
            self._table.addWidget(widget, *((actual, result) if transposed else (result, actual)))
            widget.show()

        for widget in (*self.findChildren(Cell), *self.findChildren(Caption)):
            self._table.removeWidget(widget)
            widget.hide()
        self._places, results = {}, (0, 1, 2, 3) if with_equivocal else (0, 2, 3)
        for line, result in enumerate(results, 1):
            put(self.results[result], line, 0)
            put(self.result_totals[result], line, 3)
            for actual in (0, 1) if (result, 0) in _KEYS else ():  # The totals have no cells.
                put(cell := self.cells[_KEYS[result, actual]], line, actual + 1)
                self._places[(actual, line) if transposed else (line, actual)] = cell
        for actual in range(3):
            put(self.classes[actual], 0, actual + 1)
        for actual in range(2):
            put(self.class_totals[actual], len(results), actual + 1)
        self._table.setRowMinimumHeight(0, theme.px(34))
        fields = [self._places[place].field for place in sorted(self._places)]
        for before, after in pairwise(fields):
            QWidget.setTabOrder(before, after)

    def refresh(self) -> None:
        evaluation = self.document.evaluation
        words, counts, equivocal = Vocabulary(evaluation.project), evaluation.observed, evaluation.equivocal
        transposed = evaluation.project.transposed
        if self._shape != (shape := (transposed, equivocal is not None)):
            self._shape = shape
            self._arrange(*shape)
        unclear = equivocal or Equivocal()
        if not self.document.dragging:  # The total stays as it is.
            self._share_width()
        self._fill_cells(words, counts, unclear, evaluation.counts if evaluation.sample.is_whole else counts)
        self._fill_captions(words, counts, unclear)

    def _share_width(self) -> None:
        """The totals get more room only once the typing is over, or the cells would shift under the mouse."""
        evaluation = self.document.evaluation
        if not any(cell.field.hasFocus() for cell in self.cells.values()):
            self._totals_width = max(42, min(8 * len(numbers.count(evaluation.observed.total)), 90))
        middle = 3 if evaluation.project.transposed and evaluation.equivocal else 2
        for at, width in enumerate([66, *[190 // middle] * middle, self._totals_width, 0][:5]):
            if width != self._table.columnStretch(at):
                self._table.setColumnStretch(at, width)

    def _fill_cells(self, words: Vocabulary, counts: Counts, unclear: Equivocal, estimated: Counts) -> None:
        everyone = {key: estimated.cell(key) for key in OUTCOMES if round(estimated.cell(key)) != counts.cell(key)}
        if self._wording != (wording := (words.project.words, words.project.agreement, everyone)):
            self._wording = wording
            self._name_cells(words, {key: numbers.count(cases) for key, cases in everyone.items()})
        for key, cell in self.cells.items():
            cell.field.show_value(getattr(counts if key in OUTCOMES else unclear, key))

    def _name_cells(self, words: Vocabulary, estimates: dict[str, str]) -> None:
        results = (words.label(True), "equivocal", words.label(False))
        for (result, actual), key in _KEYS.items():
            cell, name = self.cells[key], words.terms[f"{key}_name"] if key in OUTCOMES else ""
            cell.name = name
            if key in estimates:  # Beside a number there is room only for the short name.
                cell.name = f"{name if words.project.agreement else words.title(f'{key}_word')} ≈ {estimates[key]}"
            cell.update()
            place = words.text("{predicted_axis} {a}; {actual_axis} {b}", a=results[result], b=words.label(not actual))
            cell.field.setAccessibleName(name if name and not words.project.agreement else place)
            cell.field.setToolTip(tooltip(f"{place}. ≈ is the estimate for everyone." if key in estimates else place))

    def _fill_captions(self, words: Vocabulary, counts: Counts, unclear: Equivocal) -> None:
        predicted, actual = words.terms["predicted_axis"], words.terms["actual_axis"]
        positive, negative = words.label(True), words.label(False)
        lines: list[tuple[str, ...]] = [(predicted, positive), ("Equivocal",), (predicted, negative), ("Total",)]
        lines += [(actual, positive), (actual, negative), ("Total",)]
        for caption, texts in zip((*self.results, *self.classes), lines, strict=True):
            caption.say(*texts)
        totals = [counts.flagged, unclear.total, counts.cleared, counts.total + unclear.total]
        totals += [counts.positives + unclear.positives, counts.negatives + unclear.negatives]
        for caption, cases in zip((*self.result_totals, *self.class_totals), totals, strict=True):
            caption.say(numbers.count(cases), bold=caption is self.result_totals[-1])

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu, evaluation, request = QMenu(self), self.document.evaluation, self.document.requested.emit
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for key, cell in self.cells.items():
            if isinstance(evaluation, Rows) and cell.isVisible() and cell.geometry().contains(event.pos()):
                menu.addAction(
                    "See these cases", partial(request, Action.CASES.of(key if cell.name else "indeterminate"))
                )
        menu.addAction("Copy table", lambda: copy_blocks(overview.confusion_table(evaluation)))
        menu.addAction("Paste table", partial(request, Action.PASTE))
        menu.popup(event.globalPos())
