"""The commands that only links and the search reach."""

from collections.abc import Iterator
from pathlib import Path

from PySide6.QtGui import QAction

from core.project import Project
from core.sections import topics
from core.wording.actions import Action
from gui import gestures, theme
from gui.commands.command import Command, Run, edits, opens
from gui.desk import Desk
from gui.dialogs import advice, checking, class_order
from gui.dialogs.one_group import OneGroup
from gui.dialogs.rechosen import Rechosen
from gui.panels import data
from gui.panels.page import Page


def _page(page: type[Page]) -> Run:
    return lambda desk: desk.tabs.go_to(page)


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
        Action.REVERT: edits("go back to the file’s counts", Project.from_file),
        Action.SHOW_TABLE: edits("show another model", Project.showing_table),
        Action.SHOW: edits("show another model", lambda project, index: project.showing(int(index))),
        Action.CLASS: change_class,
        Action.ORDER: opens(class_order.ClassOrder),
        Action.USE: edits("change threshold", lambda project, value: project.with_threshold(float(value))),
        Action.REVERSE: edits("reverse score", lambda project, index: project.with_score_reversed(int(index))),
        Action.ALL_CHEAPEST: edits(
            "choose thresholds", lambda project, places: project.with_cheapest_thresholds(map(int, places.split(",")))
        ),
        Action.SHARE_THRESHOLD: Desk.share_threshold,
        Action.ASSURE: edits("assure target", lambda project: project.with_rule(assured=True)),
        Action.UNASSURE: edits("stop assuring target", lambda project: project.with_rule(assured=False)),
        Action.NOT_PROBABILITY: edits(
            "treat as a plain score", lambda project: project.with_model(may_be_probability=False)
        ),
        Action.CHECKS: opens(checking.MoreChecks),
        Action.RECHOSEN: opens(Rechosen),
        Action.METRIC: Desk.explain,
        Action.CASES: Desk.list_cases,
        Action.PAGE: Desk.turn_to,
        Action.OUTLOOK: Desk.show_outlook,
        Action.STUDY: Desk.show_study,
        Action.FLOW: _page(data.Account),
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
        Command(Action.ADVICE, opens(advice.Advice), "Which metric should I use?"),
        *_preferences(),
        *(Command(action, run) for action, run in runs.items()),
    ]


LINKED = _links()
