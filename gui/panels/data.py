"""The Data tab: the steps, the rows themselves, and the flow of cases."""

from functools import partial
from pathlib import Path

import numpy as np
from msgspec import Struct
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLayout, QLineEdit, QMenu

from core.errors import InputError, ignore_progress
from core.evaluation import Rows
from core.files.cases.finding import Lost
from core.quoting import quoted, shortened
from core.reports.case_list import export_cases
from core.sections import account, cases, flow, overview, steps, topics
from core.sections.cases import Cases, Order
from core.sections.steps import Step
from core.wording import numbers
from core.wording.selections import Listed, Selection
from core.wording.steps import roles_of
from core.wording.text import Text, one_or_many, say
from gui import theme
from gui.document import State
from gui.panels.cases_model import ROLE
from gui.panels.cases_table import CasesTable
from gui.panels.page import Page
from gui.panels.preparing.changes import FIND, lost_file, sheet_of
from gui.panels.preparing.headings import UNUSED, add_roles
from gui.panels.preparing.steps import Steps
from gui.widgets.controls import Choice, TabBar, link_button
from gui.widgets.dialog import Waiting
from gui.widgets.file_choice import choose_target, recent_files
from gui.widgets.labels import Label, caption, word
from gui.widgets.layouts import column, configured, holding, row
from gui.widgets.messages import mention
from gui.widgets.surface import Surface
from gui.widgets.wrapping import Wrapping

_KINDS = {".xlsx": "Excel workbook", ".csv": "CSV"}
_OF_TWO = (Listed.ALL, Listed.TP, Listed.FN, Listed.FP, Listed.TN, Listed.NOT_USED)
_OF_MANY = (Listed.ALL, Listed.RIGHT, Listed.WRONG, Listed.NOT_USED)
_EVERY_ROW = Selection(Listed.ALL)


class _Listing(Struct, frozen=True):
    """Everything that the page shows, worked out on a worker."""

    cases: Cases
    lines: list[steps.Line]
    pills: dict[Selection, str]
    note: Text = ()
    lost: Lost | None = None

    @classmethod
    def of(
        cls, state: State, near: list[Path], wanted: Selection, search: str, order: Order | None, evaluation: Rows
    ) -> _Listing:
        sheet, lost, note = None, None, say("")
        try:
            found = sheet_of(state, near, ignore_progress) if evaluation.source.is_by_row else None
        except InputError as error:
            found, note = None, say("Only the columns in use are shown. {why}", why=str(error))
        if isinstance(found, Lost):
            lost, note = (
                found,
                lost_file(found, "A project holds only the columns in use. The others are in {name}. {act}"),
            )
        elif found:
            sheet = found[1]
        if sheet and len(sheet.columns) < len(sheet.table.names):
            note = say(
                "The files are so large that only {n} of their columns are shown.", n=numbers.count(len(sheet.columns))
            )
        wanted = wanted if cases.applies(evaluation, wanted) else _EVERY_ROW
        pills = {}
        for each in dict.fromkeys([*map(Selection, _OF_MANY if evaluation.dataset.is_multiclass else _OF_TWO), wanted]):
            rows = int(np.count_nonzero(Cases(evaluation, each).mask))
            if rows or each == wanted or each.kind is not Listed.NOT_USED:
                pills[each] = caption(f"{shortened(cases.title(evaluation, each), 34)}  {numbers.count(rows)}")
        listed = Cases(evaluation, wanted, sheet=sheet, search=search, order=order, in_plain_words=True)
        listed.texts(0, 0, 0)  # Finds the rows, here on the worker.
        return cls(listed, steps.lines(evaluation), pills, note, lost)


class RowList(Page):
    name, topic = "Rows", topics.ROWS
    hint = "Click a column’s heading to use it, keep rows by it, or sort"
    keywords = "keep filter exclude link join merge append add combine truth raters mistakes search sort export"

    def build(self) -> QLayout:
        self.selection, self._pills = _EVERY_ROW, dict[Selection, str]()
        self.order: Order | None = None
        self._listing: _Listing | None = None
        self.steps, self.table, self.pills = Steps(self.document), CasesTable(), TabBar("Rows to list", "pills")
        self.search = configured(QLineEdit(placeholderText="Search"), accessibleName="Search the rows")
        # Qt takes as long to find the button's icon as to build the rest of the page.
        self.search.textChanged.connect(lambda _: self.search.setClearButtonEnabled(True))
        self.search.setFixedWidth(theme.px(130))
        self.more, self.export = link_button("More", self._offer_more), link_button("Export…", self._export)
        self.more.setAccessibleName("More sets of rows")
        self.actual, self.predicted = (
            Choice("Actual class to list", letters=14),
            Choice("Predicted class to list", letters=14),
        )
        self.cell = holding(Wrapping(word("Actually"), self.actual, word("and predicted"), self.predicted))
        self.note, self.total = Label(muted=True, size=12), Label(muted=True, size=12)
        self._typing = QTimer(self, singleShot=True, interval=0)
        self._typing.timeout.connect(self.refresh)
        self.search.textChanged.connect(lambda _: self._typing.start())
        self.pills.currentChanged.connect(lambda at: self.show_rows(list(self._pills)[at]))
        for box in (self.actual, self.predicted):
            box.chosen.connect(
                lambda _: self.show_rows(Selection(Listed.CELL, (self.actual.value, self.predicted.value)))
            )
        self.table.asked.connect(self._offer_column)
        self.note.linkActivated.connect(self._follow)
        self.steps.changes.found.connect(self.refresh)
        self.folded = Choice("Rows to list", letters=18)  # In place of the pills, where they have no room.
        self.folded.chosen.connect(self.show_rows)
        bar = Wrapping(self.pills, self.folded, self.more, holding(row(None, self.search, self.export)))
        parts = (bar, self.cell, self.total, self.table, self.table.reader, self.note)
        self.cell.hide()
        return column(self.steps, Surface.around(*parts, stretch=(0, 0, 0, 1)), stretch=(0, 1))

    def show_rows(self, selection: Selection) -> None:
        self.selection = selection
        self.order = None if selection.kind is Listed.FLAGGED else self.order
        self.refresh()

    def change_result(self) -> None:
        """The shown model's column, or for a combination the first of its tests."""
        results = [line for line in self.steps.lines if line.step is Step.RESULT]
        if results:
            self.ensureWidgetVisible(self.steps)
            self.steps.change(next((line for line in results if line.at == self.document.project.shown), results[0]))

    def list_afresh(self, selection: Selection) -> None:
        """For a link, whose count a search left in the box would belie."""
        self.search.clear()
        self.show_rows(selection)
        self.ensureWidgetVisible(self.table)

    def refresh(self) -> None:
        document = self.document
        self.steps.follow()
        self.export.setEnabled(False)
        if document.dragging or self._listing is None:
            self.total.say("Updates when you let go" if document.dragging else "Working…")
        if not document.dragging:
            wanted = (self.selection, self.search.text().strip(), self.order)
            document.compute(self, partial(_Listing.of, document.state, recent_files(), *wanted), self._present)

    def _present(self, listing: _Listing) -> None:
        listed, project = listing.cases, listing.cases.evaluation.project
        self._listing, self._pills, self.selection = listing, listing.pills, listed.selection
        self.steps.present(listing.lines)
        self.pills.offer(list(listing.pills.values()), list(listing.pills).index(self.selection))
        self.folded.offer(listing.pills, self.selection)
        self._fit()
        unused = UNUSED if listed.sheet else ""
        self.table.present(
            listed, ["" if each.is_own else roles_of(each.name, project) or unused for each in listed.columns]
        )
        self.cell.setVisible(self.selection.kind is Listed.CELL)
        for box, at in zip(
            (self.actual, self.predicted), self.selection.numbers if self.cell.isVisible() else (), strict=False
        ):
            box.offer(dict(enumerate(listed.evaluation.dataset.classes)), at)
        rows = len(listed.indices)
        found = one_or_many(rows, "1 row has {text}.", "{rows} rows have {text}.")
        self.total.say(say(found, rows=numbers.count(rows), text=quoted(listed.search)) if listed.search else "")
        self.note.say(listing.note)
        self.export.setEnabled(rows > 0)

    def _fit(self) -> None:
        fits = self.pills.sizeHint().width() < self.width() - 60
        self.pills.setVisible(fits)
        self.folded.setVisible(not fits)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()
        super().resizeEvent(event)

    def leave(self) -> None:
        self.document.forget(self)
        self.steps.close_editor()
        self._listing = None
        self.table.present(None, [])

    def _follow(self, target: str) -> None:
        if target == FIND and self._listing and self._listing.lost:
            self.steps.changes.look_for(self._listing.lost)
        else:
            self.document.requested.emit(target)

    def _menu(self) -> QMenu:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        return menu

    def _offer_more(self) -> None:
        evaluation, menu = self.document.evaluation, self._menu()
        if isinstance(evaluation, Rows):
            of_two = () if evaluation.dataset.is_multiclass else (Listed.FLAGGED,)
            kinds = (*of_two, Listed.WRONG, Listed.INDETERMINATE, Listed.LEFT_OUT)
            for each in (each for each in map(Selection, kinds) if self._listing and each not in self._pills):
                menu.addAction(caption(cases.title(evaluation, each)), partial(self.show_rows, each))
            if evaluation.dataset.is_multiclass:
                menu.addAction("One class taken for another", partial(self.show_rows, Selection(Listed.CELL, (0, 1))))
        menu.popup(self.more.mapToGlobal(QPoint(0, self.more.height())))

    def sort(self, order: Order | None) -> None:
        self.order = order
        self.refresh()

    def _offer_column(self, at: int, where: QPoint) -> None:
        model, menu = self.table.cases, self._menu()
        name, source = model.name(at), self.document.project.source
        menu.addAction("Sort lowest first", partial(self.sort, Order(name)))
        menu.addAction("Sort highest first", partial(self.sort, Order(name, descending=True)))
        if self.order:
            menu.addAction("Back to the file’s order", partial(self.sort, None))
        if source and source.is_by_row and model.headerData(at, Qt.Orientation.Horizontal, ROLE):
            add_roles(menu, self.steps, name, model.cases.sheet if model.cases else None)
        menu.popup(where)

    def _export(self) -> None:
        if self._listing is None:
            return
        listed = self._listing.cases
        if path := choose_target(
            self, "Export rows", f"{cases.title(listed.evaluation, listed.selection)} rows", _KINDS
        ):
            work = partial(export_cases, listed, path)
            Waiting(self, "Exporting…", work, lambda _: mention(self, f"Saved as {quoted(path.name)}"))


class Account(Page):
    name, topic = "Flow of cases", topics.ROWS
    is_of_one_class = True
    keywords = "excluded missing left out account labels STARD"

    def build(self) -> QLayout:
        chart = self.card(lambda evaluation: [*overview.one_class(evaluation), *flow.flow(evaluation)], slow=True)
        return column(chart, self.card(account.rows, slow=True), self.card(account.labels), None)
