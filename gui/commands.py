"""Everything that a menu, a link or a key can ask for: one record each, in the order of the menus."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from enum import Enum
from pathlib import Path

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QWidget

from core.cohort import MOST_COHORTS
from core.evaluation import ManyClasses, Rows, Scored
from core.examples import EXAMPLES
from core.project import MOST_MODELS, Project
from core.sections import topics
from core.sections.steps import Step
from core.stats.counts import MOST_CASES
from core.stats.sample import Sample
from core.stats.thresholds import Rule
from core.wording.actions import Action
from gui import gestures, theme
from gui.desk import Desk
from gui.dialogs import advice, checking, class_order, fill_in, study
from gui.dialogs.about import About
from gui.dialogs.cohort import CohortDialog
from gui.dialogs.methods import Methods
from gui.dialogs.one_group import OneGroup
from gui.dialogs.planning import Planning
from gui.dialogs.rechosen import Rechosen
from gui.dialogs.report import ReportDialog
from gui.dialogs.search import Entry
from gui.dialogs.verification import Verification
from gui.document import Document
from gui.panels import data
from gui.panels.checking.steps import HoldBack
from gui.panels.page import Page
from gui.panels.tabs import FIND_KEY
from gui.shell import Shell
from gui.widgets.dialog import Dialog
from gui.widgets.file_choice import choose_source, choose_sources
from gui.widgets.messages import tell

Keys = QKeySequence.StandardKey
Run = Callable[..., object]  # Takes the Desk, and the request's argument if it has one.


class Menu(Enum):
    FILE = "&File"
    EDIT = "&Edit"
    EXAMPLES = "E&xamples"
    STUDY = "&Study"
    VIEW = "&View"
    HELP = "&Help"


@dataclass(frozen=True)
class Command:
    """One with no `menu` is reached by links, and by the search if it has a title."""

    action: Action
    run: Run
    title: str = ""
    menu: Menu | None = None
    key: Keys | str | None = None
    argument: str | None = None
    enabled: Callable[[Document], object] = lambda _: True
    checked: Callable[[Desk], object] | None = None
    starts_group: bool = False
    keywords: str = ""  # For the search.

    @property
    def request(self) -> str:
        return self.action.value if self.argument is None else self.action.of(self.argument)


def _dialog(kind: Callable[[QWidget, Document], Dialog]) -> Run:
    return lambda desk: kind(desk.window, desk.document).open()


def _edit(step: str, change: Callable[..., Project]) -> Run:
    return lambda desk, *argument: desk.document.edit(step, change(desk.document.project, *argument))


def _page(page: type[Page]) -> Run:
    return lambda desk: desk.tabs.go_to(page)


def _has_cases(document: Document) -> object:
    return document.evaluation.counts.total


def _has_rows(document: Document) -> bool:
    return isinstance(document.evaluation, Rows)


def _can_keep(document: Document) -> object:
    """Four counts cannot stand for weighted or repeated rows."""
    evaluation = document.evaluation
    is_plain = not isinstance(evaluation, Rows) or type(evaluation.sample) is Sample
    return is_plain and 0 < max(evaluation.observed) <= MOST_CASES and len(document.project.kept) + 1 < MOST_MODELS


def _open_beside(desk: Desk) -> None:
    if path := choose_source(desk.window, "Open in a new window"):
        desk.window.wants_another.emit(path)


def _find(desk: Desk) -> None:
    desk.find(
        Entry(
            command.title.replace("&", "").partition("\t")[0],
            f"{command.menu.value.replace('&', '')} menu" if command.menu else "Command",
            command.request,
            tuple(command.keywords.split()),
        )
        for command in COMMANDS
        if command.title and command.action is not Action.FIND and command.enabled(desk.document)
    )


def _has_source(document: Document) -> object:
    return document.project.source


def _can_combine(document: Document) -> object:
    return _can_split(document) and len(document.project.tests) > 1 and not isinstance(document.evaluation, ManyClasses)


def _can_split(document: Document) -> object:
    return _has_rows(document) and document.project.source and document.project.source.shape == "rows"


def _new_data(desk: Desk, place: str | None = None) -> None:
    cohorts = desk.document.project.cohorts
    if place is not None and cohorts[int(place)].split_by:
        HoldBack(desk.window, desk.document).open()
    elif place is not None:
        CohortDialog(desk.window, desk.document, int(place)).open()
    elif len(cohorts) >= MOST_COHORTS:
        tell(desk.window, f"At most {MOST_COHORTS} sets of new data can be added. Remove one first.")
    elif paths := choose_sources(desk.window, "Add new data"):
        CohortDialog(desk.window, desk.document, len(cohorts), *paths).open()


def _mark_beforehand(project: Project) -> Project:
    return project.with_model(set_beforehand=not project.models[project.shown].set_beforehand)


def _file() -> list[Command]:
    return [
        Command(Action.NEW, lambda desk: desk.session.new(), "&New table", key=Keys.New),
        Command(
            Action.OPEN,
            lambda desk: desk.session.choose_and_open(),
            "&Open…",
            key=Keys.Open,
            keywords="import load csv excel",
        ),
        Command(Action.WINDOW, lambda desk: desk.window.wants_another.emit(None), "New &window", key="Ctrl+Shift+N"),
        Command(Action.OPEN_BESIDE, _open_beside, "Open &in a new window…", key="Ctrl+Shift+O", keywords="projects"),
        Command(Action.COLUMNS, Desk.prepare, "&Change columns", enabled=_has_source, starts_group=True),
        Command(
            Action.RELOAD,
            lambda desk: desk.session.reload(),
            "Re&load file",
            key="F5",  # Qt's Refresh is Ctrl+R on GNOME and macOS, which exports a report.
            enabled=lambda document: document.project.source and not isinstance(document.state.data, bytes),
        ),
        Command(Action.SAVE, lambda desk: desk.session.save(), "&Save", key=Keys.Save, starts_group=True),
        Command(Action.SAVE_AS, lambda desk: desk.session.save_as(), "Save &as…", key="Ctrl+Shift+S"),
        Command(
            Action.REPORT,
            _dialog(ReportDialog),
            "&Export report…",
            key="Ctrl+R",
            enabled=_has_cases,
            keywords="pdf word excel html print",
        ),
        Command(Action.CLOSE, lambda desk: desk.window.close(), "Close win&dow", key="Ctrl+W", starts_group=True),
        Command(Action.QUIT, lambda _: all(shell.close() for shell in Shell.on_show()), "&Quit", key="Ctrl+Q"),
    ]


def _editing() -> list[Command]:
    transpose = _edit("transpose view", lambda project: replace(project, transposed=not project.transposed))
    return [
        Command(
            Action.UNDO,
            lambda desk: desk.document.step(back=True),
            "&Undo",
            key=Keys.Undo,
            enabled=lambda document: document.undo_stack.canUndo(),
        ),
        Command(
            Action.REDO,
            lambda desk: desk.document.step(back=False),
            "&Redo",
            key=Keys.Redo,
            enabled=lambda document: document.undo_stack.canRedo(),
        ),
        Command(Action.PASTE, Desk.paste, "&Paste table or rows", key=Keys.Paste, starts_group=True),
        Command(Action.FILL, _dialog(fill_in.FillIn), "&Fill in from what I know…"),
        Command(Action.RENAME, Desk.rename, "Re&name the cases, classes and model"),
        Command(Action.SWAP, _edit("swap positive class", Project.swap), "&Swap positive class"),
        Command(Action.TRANSPOSE, transpose, "&Transpose view"),
        Command(
            Action.ADD_MODEL, Desk.add_model, "&Add a model…", starts_group=True, keywords="second another test compare"
        ),
        Command(
            Action.COMBINE,
            lambda desk: desk.prepare(Step.COMBINE.name),
            "&Combine the tests…",
            enabled=_can_combine,
            keywords="two together either both in turn sequence parallel serial",
        ),
        Command(Action.KEEP, Desk.keep_table, "&Keep a copy of this table, to compare", enabled=_can_keep),
    ]


def _examples() -> list[Command]:
    def load(desk: Desk, key: str) -> None:
        desk.session.example(key)

    return [Command(Action.EXAMPLE, load, example.title, argument=key) for key, example in EXAMPLES.items()]


def _study() -> list[Command]:
    return [
        Command(Action.COMPARATOR, _dialog(study.Comparator), "&Agreement with another test…"),
        Command(
            Action.EQUIVOCAL,
            Desk.toggle_equivocal,
            "A row for &equivocal results",
            enabled=lambda document: not _has_rows(document),
            checked=lambda desk: desk.document.evaluation.equivocal,
        ),
        Command(
            Action.UNCHECKED,
            _dialog(checking.Unchecked),
            "Cases that went &unchecked…",
            enabled=lambda document: not _has_rows(document),
            keywords="verification bias sample audit",
        ),
        Command(Action.GOALS, _dialog(study.Goals), "&Goals…", keywords="target acceptance criteria"),
        Command(
            Action.BANDS,
            _dialog(study.Bands),
            "Likelihood ratios by &band…",
            enabled=lambda document: topics.BANDS.applies(document.evaluation),
        ),
        Command(
            Action.COHORT,
            _new_data,
            "Check it on &new data…",
            enabled=_has_rows,
            starts_group=True,
            keywords="validate validation external cohort",
        ),
        Command(
            Action.SPLIT,
            _dialog(HoldBack),
            "&Split into development and validation…",
            enabled=_can_split,
            keywords="holdout train test",
        ),
        Command(
            Action.DATES,
            lambda desk: desk.prepare(Step.TIME.name, "Over time"),
            "Follow it over &time…",
            enabled=_can_split,
            keywords="month date drift",
        ),
        Command(
            Action.BEFOREHAND,
            _edit("mark threshold", _mark_beforehand),
            "The threshold was set be&forehand",
            enabled=lambda document: isinstance(document.evaluation, Scored) and not document.evaluation.rule,
            checked=lambda desk: desk.document.project.model and desk.document.project.model.set_beforehand,
            keywords="prespecified pre-specified a priori",
        ),
        Command(
            Action.PLAN,
            _dialog(Planning),
            "&How many cases do I need?…",
            starts_group=True,
            keywords="sample size power plan",
        ),
        Command(Action.METHODS, _dialog(Methods), "&Methods paragraph…", enabled=_has_cases),
    ]


def _view() -> list[Command]:
    def step(desk: Desk, by: str) -> None:
        desk.tabs.step(int(by))

    def fold(desk: Desk) -> None:
        desk.frame.fold(not desk.frame.is_folded)

    return [
        Command(Action.FIND, _find, "&Find anything…", key=FIND_KEY),
        Command(
            Action.FOLD,
            fold,
            "Show the &inputs",
            key="F9",
            checked=lambda desk: not desk.frame.is_folded,
            keywords="sidebar hide fold",
        ),
        Command(Action.TAB, step, "&Next tab", key=Keys.NextChild, argument="1", starts_group=True),
        Command(Action.TAB, step, "&Previous tab\tCtrl+Shift+Tab", key=Keys.PreviousChild, argument="-1"),
    ]


def _help() -> list[Command]:
    return [
        Command(Action.HELP, Desk.help, "Help on this &tab", key="F1"),
        Command(Action.HELP, Desk.help, "&Getting started", argument="getting-started"),
        Command(Action.HELP, Desk.help, "&Lessons", argument="lessons"),
        Command(Action.HELP, Desk.help, "Gl&ossary", argument="glossary"),
        Command(
            Action.VERIFY,
            lambda desk: Verification(desk.window).open(),
            "&Verify this installation…",
            starts_group=True,
        ),
        Command(Action.ABOUT, lambda desk: About(desk.window).open(), "&About Fourfold"),
    ]


def _preferences() -> Iterator[Command]:
    """The View menu has them as ticks. These let the search reach them."""

    def prefer(desk: Desk, name: str) -> None:
        if action := desk.window.findChild(QAction, name):
            action.trigger()

    for scheme in theme.SCHEMES:
        yield Command(
            Action.PREFER, prefer, f"{scheme} colours", argument=f"scheme:{scheme}", keywords="theme mode colors"
        )
    for size in theme.TEXT_SIZES:
        yield Command(Action.PREFER, prefer, f"{size} text", argument=f"text_size:{size}", keywords="font size zoom")


def _links() -> list[Command]:
    def change_class(desk: Desk, index: str) -> None:
        desk.document.edit("change class", gestures.changed(desk.document, "class", int(index)))

    runs: dict[Action, Run] = {
        Action.STARTED: Desk.started,
        Action.REOPEN: lambda desk, path: desk.session.open(Path(path)),
        Action.GROUP: lambda desk, at: OneGroup(desk.window, desk.document, int(at)).open(),
        Action.REVERT: _edit("go back to the file’s counts", Project.from_file),
        Action.SHOW_TABLE: _edit("show another model", Project.showing_table),
        Action.SHOW: _edit("show another model", lambda project, index: project.showing(int(index))),
        Action.CLASS: change_class,
        Action.ORDER: _dialog(class_order.ClassOrder),
        Action.USE: _edit("change threshold", lambda project, value: project.with_threshold(float(value))),
        Action.REVERSE: _edit("reverse score", lambda project, index: project.with_score_reversed(int(index))),
        Action.ALL_CHEAPEST: _edit("choose thresholds", lambda project: project.with_every_threshold(Rule("cost"))),
        Action.SHARE_THRESHOLD: Desk.share_threshold,
        Action.ASSURE: _edit("assure target", lambda project: project.with_rule(assured=True)),
        Action.UNASSURE: _edit("stop assuring target", lambda project: project.with_rule(assured=False)),
        Action.NOT_PROBABILITY: _edit(
            "treat as a plain score", lambda project: project.with_model(may_be_probability=False)
        ),
        Action.CHECKS: _dialog(checking.MoreChecks),
        Action.RECHOSEN: _dialog(Rechosen),
        Action.METRIC: Desk.explain,
        Action.CASES: Desk.list_cases,
        Action.PAGE: Desk.turn_to,
        Action.THRESHOLD: Desk.show_outlook,
        Action.STUDY: Desk.show_study,
        Action.DATA: _page(data.Account),
    }
    return [
        Command(Action.PREVALENCE, Desk.set_prevalence, "Set the prevalence where it will be used"),
        Command(Action.COSTS, Desk.set_costs, "Set costs or gains"),
        Command(Action.BY_VALUE, Desk.rank_by_value),
        Command(
            Action.ZONE,
            Desk.toggle_zone,
            "Add or remove a grey zone",
            enabled=lambda document: (
                topics.THRESHOLD.applies(document.evaluation) and document.evaluation.has_both_classes
            ),
            keywords="gray two thresholds rule out rule in approve review block",
        ),
        Command(
            Action.CHEAPEST,
            Desk.choose_cheapest,
            "Use the cheapest threshold",
            keywords="lowest cost best optimal cut-off cutoff",
        ),
        Command(Action.ADVICE, _dialog(advice.Advice), "Which metric should I use?"),
        *_preferences(),
        *(Command(action, run) for action, run in runs.items()),
    ]


_MENUS = zip(Menu, (_file(), _editing(), _examples(), _study(), _view(), _help()), strict=True)
COMMANDS = [replace(command, menu=menu) for menu, commands in _MENUS for command in commands] + _links()
_BY_ACTION = {command.action: command for command in COMMANDS}


def run(desk: Desk, request: str) -> None:
    action, arguments = Action.parse(request)
    if (command := _BY_ACTION[action]).enabled(desk.document):
        command.run(desk, *arguments)
