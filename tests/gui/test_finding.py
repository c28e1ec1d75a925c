"""Finding one's way: fixed pages, the search, the examples, the help and more windows."""

import pytest
from PySide6.QtCore import Qt, QUrl

from core.charts.style import DARK
from core.examples import EXAMPLES
from core.files.disk import atomic_write
from gui import theme
from gui.dialogs.help import Help
from gui.shell import Shell
from gui.workspace import Workspace

CONTROL = Qt.KeyboardModifier.ControlModifier


def find(window, words):
    window.press(Qt.Key.Key_K, CONTROL)
    window.type(window.dialog.box, words)
    window.press(Qt.Key.Key_Return)


@pytest.mark.parametrize("example", EXAMPLES)
def test_every_example_has_its_story_and_the_same_pages(window, example):
    window.example(example)
    assert EXAMPLES[example].story in window.text(window.sidebar)
    assert ("simulated" in EXAMPLES[example].title) or window.document.project.source is None
    seen = {page.accessibleName().removesuffix(" page"): window.text() for page in window.every_page()}
    assert list(seen)[:15] == [
        *("Overview", "Metrics", "Choose", "Curves", "Table", "Calibration", "What is at stake", "Gains"),
        *("Models", "Groups", "Over time", "New data", "One case", "Another prevalence", "Flag new cases"),
    ]
    assert [name for name, text in seen.items() if not text.strip()] == []


def test_other_work_starts_at_each_tabs_first_page(window):
    window.example("spam")
    window.go("Costs", "Gains")
    window.example("fraud")
    assert window.workspace.tabs.tab.title == "Overview"
    assert "Cost of one miss" in window.text(window.go("Costs"))


@pytest.mark.parametrize(
    ("words", "shown"),
    [
        ("recall", "Sensitivity: 87.5%"),
        ("ppv", "Precision: 70.0%"),
        ("LR-", "Negative likelihood ratio: "),
        ("harmonic", "F1 score: 0.778"),
        ("prevalence where", "Here 40% are “at risk”"),
        ("fairness", "That needs a group for each case"),
        ("swap", "of “not at risk” right, and 88%"),
    ],
)
def test_the_search_finds_metrics_pages_and_commands(window, words, shown):
    find(window, words)
    assert (window.dialog, shown in window.text()) == (None, True)


def test_the_search_finds_help_and_says_when_it_has_nothing(window):
    find(window, "closes unexpectedly")
    assert window.shell.findChild(Help).contents.value == "saving"
    find(window, "xylophone")
    assert "Nothing has those words" in window.text(window.dialog)


def test_the_search_finds_preferences(window):
    find(window, "dark mode")
    assert theme.style() is DARK


def test_the_cheapest_threshold_asks_for_the_costs_and_follows_them(window):
    window.example("spam")
    find(window, "cheapest")
    assert window.page.stakes.fields["cost_fn"].hasFocus()
    even = window.document.evaluation.threshold
    window.press(Qt.Key.Key_9)
    assert window.document.evaluation.threshold < even
    assert ("Flag the" in window.text(), "The threshold in use" in window.text()) == (True, False)


def test_a_lesson_keeps_its_full_height_beside_the_results(window):
    window.menu("help:lessons")
    pane = window.shell.findChild(Help)
    pane.text.anchorClicked.emit(QUrl("#example:marker"))
    window.settle()
    results = window.shell.centralWidget().geometry()
    assert (pane.height(), pane.geometry().intersects(results)) == (results.height(), False)
    window.click("Close help")
    assert window.shell.centralWidget().width() == window.shell.width()


def test_two_projects_at_once(window, write, tmp_path):
    window.open(data := write(y=[0, 1, 0, 1], p=[0.1, 0.9, 0.6, 0.7]))
    window.menu("window")
    other = next(each for each in Workspace.on_show() if each is not window.workspace)
    assert (other.document.evaluation.counts, window.cells) == ((35, 15, 5, 45), (2, 1, 0, 1))
    window.menu("text_size:Large")
    assert other.sidebar.width() == window.sidebar.width() > 340
    refusals = []

    def overwrite(_):
        with atomic_write(data) as file:
            file.write(b"gone")

    other.shell.jobs.start(overwrite, refusals.append, refusals.append)
    while not other.shell.jobs.idle:
        window.settle()
    assert (data.read_text().startswith("y,p"), refusals != [None]) == (True, True)
    other.menus.actions["close"].trigger()
    window.settle()
    assert Shell.on_show() == [window.shell]
    window.menu("window")
    window.discarding()
    window.menu("quit")
    assert Shell.on_show() == []
