"""The parts of one window, and the commands that take more than one of them."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QWidget

from core.errors import InputError
from core.evaluation import Rows, Scored
from core.findings.amounts import by_value
from core.findings.models import could_share_threshold
from core.findings.zones import with_first_zone
from core.project import KeptTable
from core.sections.steps import Step
from core.stats.counts import Equivocal
from core.stats.thresholds import Rule
from core.wording.selections import Selection
from core.wording.typed import parse_block
from gui import index
from gui.dialogs.add_model import AddModel
from gui.dialogs.help import Help
from gui.dialogs.search import Entry, Search
from gui.document import Document
from gui.panels import compare, costs, data, threshold
from gui.panels.frame import Frame
from gui.panels.metrics import Metrics
from gui.panels.overview import Overview
from gui.panels.sidebar import Sidebar
from gui.panels.tabs import TABS, Tabs
from gui.panels.use import Prevalence
from gui.session import Session
from gui.shell import Shell
from gui.widgets.messages import tell


class Desk(Struct, frozen=True):
    session: Session
    frame: Frame

    @property
    def sidebar(self) -> Sidebar:
        return self.frame.sidebar

    @property
    def tabs(self) -> Tabs:
        return self.frame.tabs

    @property
    def document(self) -> Document:
        return self.session.document

    @property
    def window(self) -> Shell:
        return self.session.shell

    def focus(self, widget: QWidget) -> None:
        if self.sidebar.isAncestorOf(widget):
            self.frame.fold(False)
            self.sidebar.ensureWidgetVisible(widget)
        widget.setFocus(Qt.FocusReason.TabFocusReason)

    def started(self) -> None:
        self.sidebar.offer_again(None)
        self.sidebar.show_names(False)
        self.tabs.start_afresh()
        self.focus(self.tabs if self.document.evaluation.counts.total else self.sidebar.grid.cells["tp"].field)

    def paste(self) -> None:
        text = QApplication.clipboard().text()
        try:
            if block := parse_block(text):
                self.document.edit("paste table", self.sidebar.grid.with_block(block))
            elif len(text.strip().splitlines()) > 1:
                self.session.paste_rows(text)
            else:
                raise InputError(
                    "There is no table on the clipboard. Copy four counts, or rows with their headings, from a "
                    "spreadsheet."
                )
        except InputError as error:
            tell(self.window, str(error))

    def toggle_equivocal(self) -> None:
        equivocal = None if self.document.evaluation.equivocal else Equivocal()
        self.document.edit("change equivocal row", replace(self.document.project, equivocal=equivocal))

    def keep_table(self) -> None:
        """To compare it with whatever is typed or dragged next."""
        project, shown = self.document.project, self.document.evaluation
        name = project.unused_name(project.present_name) if project.model else project.present_name
        kept = (*project.kept, KeptTable(name, shown.observed, shown.equivocal, project.unchecked))
        self.document.edit("keep table", replace(project, kept=kept, table_name=""))
        self.tabs.go_to(compare.Models)

    def prepare(self, step: str = "", back_to: str = "") -> None:
        """Turn to the steps. A page that lacks a column names the step to add, and is turned back to afterwards."""
        back_to, source = back_to or self.tabs.kind.name, self.document.project.source
        was_there = self.tabs.kind is data.RowList
        if (page := self.tabs.go_to(data.RowList)) and step and source and source.is_by_row:
            page.steps.offer(Step[step], back_to)
        elif page and was_there:  # Turning to them would show nothing new.
            page.change_result()

    def add_model(self, place: str | None = None) -> None:
        """Its own column gives the sharpest comparison, so a file's columns are offered first."""
        shown = self.document.evaluation
        if place is None and isinstance(shown, Rows) and shown.source.is_by_row:
            self.prepare(Step.RESULT.name, compare.Models.name)
        else:
            AddModel(self.window, self.document, int(place or len(shown.project.kept))).open()

    def choose_cheapest(self) -> None:
        """With no costs yet, they are asked for, and the threshold follows as they are typed."""
        if not isinstance(self.document.evaluation, Scored):
            self.tabs.go_to(threshold.Choose)
            return
        self.document.edit("choose threshold", self.document.project.with_threshold(None, Rule("cost")))
        if not self.document.project.setting.has_costs:
            self.set_costs()

    def share_threshold(self) -> None:
        evaluation, project = self.document.evaluation, self.document.project
        assert isinstance(evaluation, Scored)
        for other in could_share_threshold(evaluation):
            project = project.showing(other.project.shown).with_threshold(evaluation.threshold)
            project = project.with_model(set_beforehand=evaluation.model.set_beforehand)
        self.document.edit("share threshold", project.showing(evaluation.project.shown))

    def toggle_zone(self) -> None:
        evaluation = self.document.evaluation
        assert isinstance(evaluation, Scored)
        without = evaluation.project.with_model(second=None)
        self.document.edit("change grey zone", without if evaluation.model.second else with_first_zone(evaluation))
        self.tabs.go_to(threshold.Choose)

    def rank_by_value(self) -> None:
        evaluation = self.document.evaluation
        assert isinstance(evaluation, Scored)
        found = None if evaluation.model.by_value else by_value(evaluation)
        self.document.edit("change ranking", found.valued.project if found else evaluation.project.ranked_plainly())

    def rename(self) -> None:
        self.frame.fold(False)
        self.sidebar.toggle_names()

    def turn_to(self, name: str) -> None:
        self.tabs.go_to(next(page for tab in TABS for page in tab.pages if page.name == name))

    def set_prevalence(self) -> None:
        self.tabs.go_to(Prevalence)
        self.focus(self.sidebar.setting.prevalence)

    def set_costs(self) -> None:
        if page := self.tabs.go_to(costs.Costs):
            page.stakes.first_field.setFocus(Qt.FocusReason.TabFocusReason)

    def show_outlook(self) -> None:
        if page := self.tabs.go_to(threshold.Choose):
            page.bring_up(page.outlook)

    def show_study(self) -> None:
        if page := self.tabs.go_to(Overview):
            page.bring_up(page.goals if page.equivocal.isHidden() else page.equivocal)

    def explain(self, key: str) -> None:
        if page := self.tabs.go_to(Metrics):
            page.key = key
            page.refresh()

    def list_cases(self, selection: str) -> None:
        if page := self.tabs.go_to(data.RowList):
            page.list_afresh(Selection.parse(selection))

    def help(self, place: str = "") -> None:
        shown = [each for each in self.window.findChildren(Help) if each.isVisible()]
        pane = shown[0] if shown else Help(self.window, self.document.requested.emit)
        pane.turn_to(place or self.tabs.tab.help_page)
        pane.show()
        pane.text.setFocus()

    def find(self, commands: Iterable[Entry]) -> None:
        pages, metrics = index.pages(self.tabs.shown), index.metrics(self.document.evaluation)
        Search(self.window, [*metrics, *pages, *commands, *index.help_sections()], self.document.requested.emit).open()
