"""Thousands of actions in any order raise nothing, and the window always shows what a fresh computation gives."""

import random
import shutil

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QPushButton, QRadioButton

from core.analysis import Analysis
from core.evaluation import ManyClasses, Rows, Scored, evaluate
from core.examples import EXAMPLES
from core.sections import overview
from core.stats.counts import OUTCOMES
from core.stats.thresholds import ASSURABLE
from core.wording.actions import Action
from gui.blocks.canvas import Canvas
from gui.blocks.headline import Tile
from gui.commands import COMMANDS
from gui.dialogs.importing.dialog import ImportDialog
from gui.dialogs.report import ReportDialog
from gui.panels.fields import Field
from gui.widgets.controls import Choice
from gui.widgets.dialog import Dialog
from gui.widgets.labels import Label
from tests.conftest import DATA, results
from tests.driver import LEFT, visible
from tests.simulated import customers, tickets

STEPS = 2000
ENTRIES = "0|0|1|7|35|0.3|99|1,000,000|1000000000000|-1|x||1e-9|=1+1|<b>|0,5"
# Every action is tried, except those that leave this window or take seconds.
ELSEWHERE = {Action.WINDOW, Action.OPEN_BESIDE, Action.CLOSE, Action.QUIT, Action.VERIFY, Action.REPORT, Action.PREFER}
TRIED = [each for each in COMMANDS if each.title and each.action not in ELSEWHERE | {Action.EXAMPLE}]
# One takes a file that has changed, and the other a study with unchecked cases. Other tests have those.
NEED_THEIR_OWN_FILES = {Action.RECHOSEN, Action.CHECKS}


def linked(shown):
    """What only links ask for, wherever it makes sense, since chance alone would seldom come upon the link."""
    project = shown.project
    yield from (Action.METRIC.of("specificity"), Action.PAGE.of("Models"), Action.STUDY, Action.OUTLOOK)
    yield from (Action.SHOW_TABLE.of(table.name) for table in project.kept)
    if project.source:
        yield from (Action.REVERT, Action.SHOW.of(0), Action.FLOW, Action.CASES.of("fn"))
    if isinstance(shown, Rows) and shown.dataset.group_names:
        yield Action.GROUP.of(0)
    if isinstance(shown, ManyClasses):
        yield from (Action.CLASS.of(1), Action.ORDER)
    if isinstance(shown, Scored):
        yield from (Action.REVERSE.of(project.shown), Action.ALL_CHEAPEST.of(project.shown), Action.USE.of(0.5))
        yield from (Action.SHARE_THRESHOLD, Action.NOT_PROBABILITY, Action.BY_VALUE)
        if not shown.model.rule or shown.model.rule.kind in ASSURABLE:
            yield from (Action.ASSURE, Action.UNASSURE)


def test_a_random_walk(window, write, tmp_path, monkeypatch):
    rng, generator = random.Random(8), np.random.default_rng(8)
    monkeypatch.setattr("core.stats.memo.QUICK_ROWS", 70)  # So that most files go by way of the workers.
    large = write(
        name="large.csv",
        y=generator.integers(0, 2, 900),
        a=generator.random(900).round(2),
        b=generator.random(900),
    )
    classes = write(name="classes.csv", actual=generator.integers(0, 4, 60), predicted=generator.integers(0, 3, 60))
    constant = write(name="constant.csv", y=[1, 1, 1], score=[2.5, 2.5, 7.5])
    two = write(name="two.csv", **{name: generator.integers(0, 2, 80) for name in "ybg"}, a=generator.random(80))
    saved = tmp_path / "two.fourfold"
    results(two, "--actual", "y", "--score", "a", "--predicted", "b", "--group", "g", "--save", saved)
    churn, july = (write(name=f"churn {seed}.csv", **customers(240, seed)) for seed in (1, 2))
    labels = write(name="tickets.csv", **tickets(4, 150))
    at_work, unsure = tmp_path / "churn.fourfold", tmp_path / "tickets.fourfold"
    results(labels, "--actual", "topic", "--predicted", "guess", "--certainty", "sure", "--save", unsure)
    uses = [
        "--amount",
        "value",
        "--cost-action",
        15,
        "--success-rate",
        0.3,
        "--zone",
        0.1,
        0.4,
        "--keep",
        "plan!=trial",
    ]
    checks = ["--group", "plan", "--time", "day", "--period", "week", "--validate", july]
    results(churn, "--actual", "left", "--score", "risk", *uses, *checks, "--save", at_work)
    files = [
        churn,
        churn,
        labels,
        labels,
        large,
        large,
        classes,
        classes,
        constant,
        *sorted((DATA / "made").glob("*.[ct][sx][vt]")),
    ]
    monkeypatch.setattr("gui.session.ask", lambda _, __, answers: rng.choice(list(answers)[:2]))
    monkeypatch.setattr("gui.dialogs.saving.ask", lambda _, __, answers: rng.choice(list(answers)[:2]))
    monkeypatch.setattr("gui.widgets.file_choice.ask", lambda _, __, answers: answers.REPLACE)
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(rng.choice([july] * 4 + files[:8])), ""))
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: ([str(rng.choice([july] * 4 + files[:8]))], ""))
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "walk"), ""))
    QApplication.clipboard().setText("3\t0\n0\t0")

    def scope():
        return window.dialog or window.shell

    def any_of(kind):
        return rng.choice([widget for widget in visible(scope(), kind) if widget.isEnabled()] or [None])

    def type_something():
        if box := any_of(Field):
            window.type(box, rng.choice(ENTRIES.split("|")))
            if box.problem:
                QTest.keyClick(box, Qt.Key.Key_Escape)

    def press_a_button():
        if (button := any_of(rng.choice([QPushButton] * 4 + [QRadioButton]))) and button.text() not in (
            "Open it",
            "Report…",
            "Print…",
            "•••",
        ):
            QTest.mouseClick(button, LEFT)

    def choose_something():
        if (box := any_of(Choice)) and box.count():
            box.setCurrentIndex(rng.randrange(box.count()))

    def follow_a_link():
        if links := [label for label in visible(scope(), Label) if 'href="' in label.text()]:
            label = rng.choice(links)
            label.linkActivated.emit(rng.choice(label.text().split('href="')[1:]).split('"')[0])

    def drag():
        if canvas := any_of(Canvas):
            window.drag(
                canvas,
                *(QPoint(rng.randrange(-20, canvas.width()), rng.randrange(1, canvas.height())) for _ in range(2)),
            )

    def command():
        requests = [each.request for each in TRIED if each.enabled(window.document)]
        requests += [Action.REOPEN.of(constant), *linked(window.document.evaluation)]
        new = [each for each in requests if Action.parse(each)[0] not in seen]
        window.document.requested.emit(rng.choice(new or requests))

    def load():
        if (draw := rng.random()) < 0.25:
            window.document.requested.emit(Action.EXAMPLE.of(rng.choice(list(EXAMPLES))))
        elif draw < 0.6:
            window.session.open(shutil.copy(rng.choice([saved, unsure, at_work, at_work]), tmp_path / "copy.fourfold"))
        else:
            window.session.open(rng.choice(files))
        if rng.random() < 0.2 and window.dialog:
            window.dialog.reject()  # While it is still loading.

    def export_or_restyle():
        window.workspace.menus.actions[
            rng.choice(["report", "scheme:Dark", "scheme:Light", "text_size:Large"])
        ].trigger()

    def turn_page():
        pages = [(tab, page) for tab in window.workspace.tabs.shown for page in tab.pages]
        forms = {page: page.form(window.document.evaluation) for _, page in pages}
        new = [(tab, page) for tab, page in pages if forms[page] and forms[page].__name__ not in seen]
        tab, page = rng.choice(new or pages)
        window.go(tab.title, page.name)

    def finish_dialog():
        dialog = window.dialog
        wanted = dialog.action.isVisible() and dialog.action.isEnabled() and rng.random() < 0.85
        QTest.mouseClick(dialog.action if wanted else dialog.cancel, LEFT)

    in_window = {
        type_something: 5,
        press_a_button: 5,
        choose_something: 3,
        follow_a_link: 2,
        drag: 3,
        command: 5,
        load: 1,
        export_or_restyle: 0.25,
        turn_page: 5,
    }
    in_dialog = {finish_dialog: 4, press_a_button: 2, choose_something: 2}
    seen = set()
    window.document.requested.connect(lambda request: seen.add(Action.parse(request)[0]))
    window.open(shutil.copy(unsure, tmp_path / "copy.fourfold"))
    window.go("Threshold")
    for _ in range(STEPS):
        seen |= {type(window.page).__name__, type(window.dialog)}
        actions = in_dialog if window.dialog else in_window
        rng.choices(list(actions), list(actions.values()))[0]()
        if popup := QApplication.activePopupWidget():
            popup.close()
        window.settle()
        state = window.document.state
        fresh = evaluate(state.project, state.analysis and Analysis(state.analysis.dataset))
        assert window.cells == tuple(fresh.observed.cell(outcome) for outcome in OUTCOMES)
        if tiles := visible(window.page, Tile):
            assert tuple(tile.card for tile in tiles) == overview.headline(fresh)[0].cards
        assert not any(card.waiting for card in window.page.cards)
    monkeypatch.setattr("gui.session.ask", lambda _, __, answers: answers.DISCARD)
    while window.dialog:
        window.dialog.reject()
    window.session.open(large)
    window.shell.close()  # While it is still loading. The fixture then checks that no thread is left.
    assert not window.shell.isVisible()
    assert {"Models", "ClassesOverview", "RowList", "Calibration", "Gains", ImportDialog, ReportDialog, Dialog} <= seen
    assert {"Automation", "Flagging", "OneCase", "OverTime", "NewData"} <= seen
    assert sorted(set(Action) - ELSEWHERE - NEED_THEIR_OWN_FILES - seen) == []
