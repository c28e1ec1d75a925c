"""The commands in the menus, in their order."""

from msgspec.structs import replace

from core.cohort import MOST_COHORTS
from core.evaluation import ManyClasses, Rows, Scored
from core.examples import EXAMPLES
from core.project import MOST_MODELS, Project
from core.report_details import Reader
from core.sections import audit, topics
from core.sections.steps import Step
from core.stats.counts import MOST_CASES
from core.stats.sample import Sample
from core.wording.actions import Action
from gui.commands.command import Command, Keys, Menu, edits, opens
from gui.commands.linked import LINKED
from gui.desk import Desk
from gui.dialogs import checking, fill_in, study
from gui.dialogs.about import About
from gui.dialogs.cohort import CohortDialog
from gui.dialogs.methods import Methods
from gui.dialogs.planning import Planning
from gui.dialogs.report import ReportDialog
from gui.dialogs.search import Entry
from gui.dialogs.verification import Verification
from gui.document import Document
from gui.panels.checking.steps import HoldBack
from gui.panels.compare import Groups
from gui.panels.tabs import FIND_KEY
from gui.shell import Shell
from gui.widgets.file_choice import choose_source, choose_sources
from gui.widgets.messages import tell


def _has_cases(document: Document) -> object:
    return document.evaluation.counts.total


def _has_rows(document: Document) -> bool:
    return isinstance(document.evaluation, Rows)


def _can_keep(document: Document) -> object:
    """Four counts cannot stand for weighted or repeated rows."""
    evaluation = document.evaluation
    is_plain = not isinstance(evaluation, Rows) or type(evaluation.sample) is Sample
    return is_plain and 0 < max(evaluation.observed) <= MOST_CASES and len(document.project.kept) + 1 < MOST_MODELS


def _report(desk: Desk) -> None:
    """Asked for beside the groups' gaps, it starts as the page that has them."""
    is_audit = desk.tabs.kind is Groups and audit.applies(desk.document.evaluation)
    dialog = ReportDialog(desk.window, desk.document)
    if is_audit and desk.document.project.report.reader is Reader.DECISION:
        dialog.choices.readers[Reader.AUDIT].setChecked(True)
    dialog.open()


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
        for command in (*LISTED, *LINKED)
        if command.title and command.action is not Action.FIND and command.enabled(desk.document)
    )


def _has_source(document: Document) -> object:
    return document.project.source


def _can_combine(document: Document) -> object:
    return _can_split(document) and len(document.project.tests) > 1 and not isinstance(document.evaluation, ManyClasses)


def _can_split(document: Document) -> object:
    return _has_rows(document) and document.project.source and document.project.source.is_by_row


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
            _report,
            "&Export report…",
            key="Ctrl+R",
            enabled=_has_cases,
            keywords="pdf word excel html print",
        ),
        Command(Action.CLOSE, lambda desk: desk.window.close(), "Close win&dow", key="Ctrl+W", starts_group=True),
        Command(Action.QUIT, lambda _: all(shell.close() for shell in Shell.on_show()), "&Quit", key="Ctrl+Q"),
    ]


def _editing() -> list[Command]:
    transpose = edits("transpose view", lambda project: replace(project, transposed=not project.transposed))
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
        Command(Action.FILL, opens(fill_in.FillIn), "&Fill in from what I know…"),
        Command(Action.RENAME, Desk.rename, "Re&name the cases, classes and model"),
        Command(Action.SWAP, edits("swap positive class", Project.swap), "&Swap positive class"),
        Command(Action.TRANSPOSE, transpose, "&Transpose view"),
        Command(
            Action.ADD_MODEL, Desk.add_model, "&Add a model…", starts_group=True, keywords="second another test compare"
        ),
        Command(
            Action.COMBINE,
            lambda desk: desk.prepare(Step.COMBINE.name),
            "&Combine the tests…",
            enabled=_can_combine,
            keywords="two together either both in turn sequence parallel serial rule out only if are negative",
        ),
        Command(Action.KEEP, Desk.keep_table, "&Keep a copy of this table, to compare", enabled=_can_keep),
    ]


def _examples() -> list[Command]:
    def load(desk: Desk, key: str) -> None:
        desk.session.example(key)

    return [Command(Action.EXAMPLE, load, example.title, argument=key) for key, example in EXAMPLES.items()]


def _study() -> list[Command]:
    return [
        Command(Action.COMPARATOR, opens(study.Comparator), "&Agreement with another test…"),
        Command(
            Action.EQUIVOCAL,
            Desk.toggle_equivocal,
            "A row for &equivocal results",
            enabled=lambda document: not _has_rows(document),
            checked=lambda desk: desk.document.evaluation.equivocal,
        ),
        Command(
            Action.UNCHECKED,
            opens(checking.Unchecked),
            "Cases that went &unchecked…",
            enabled=lambda document: not _has_rows(document),
            keywords="verification bias sample audit",
        ),
        Command(Action.GOALS, opens(study.Goals), "&Goals…", keywords="target acceptance criteria"),
        Command(
            Action.BANDS,
            opens(study.Bands),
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
            opens(HoldBack),
            "&Split into development and validation…",
            enabled=_can_split,
            keywords="holdout train test",
        ),
        Command(
            Action.DATES,
            lambda desk, back_to="Over time": desk.prepare(Step.TIME.name, back_to),
            "Follow it over &time…",
            enabled=_can_split,
            keywords="month date drift",
        ),
        Command(
            Action.BEFOREHAND,
            edits("mark threshold", _mark_beforehand),
            "The threshold was set be&forehand",
            enabled=lambda document: isinstance(document.evaluation, Scored) and not document.evaluation.rule,
            checked=lambda desk: desk.document.project.model and desk.document.project.model.set_beforehand,
            keywords="prespecified pre-specified a priori",
        ),
        Command(
            Action.PLAN,
            opens(Planning),
            "&How many cases do I need?…",
            starts_group=True,
            keywords="sample size power plan",
        ),
        Command(Action.METHODS, opens(Methods), "&Methods paragraph…", enabled=_has_cases),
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


_MENUS = zip(Menu, (_file(), _editing(), _examples(), _study(), _view(), _help()), strict=True)
LISTED = [replace(command, menu=menu) for menu, commands in _MENUS for command in commands]
