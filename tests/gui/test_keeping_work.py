"""Saving, prompting, and faults."""

import gc
import sys
import weakref

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeySequence, qt_set_sequence_auto_mnemonic
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from core.files.project_file import open_project
from gui.dialogs.apology import report_errors_calmly
from gui.dialogs.recovering import Offer, RowsAway, RowsDiffer
from gui.dialogs.saving import SavedElsewhere, WithRows
from gui.session import Moved, Unsaved
from gui.widgets.file_choice import Existing, recent_files
from tests.driver import Driver


def test_save_and_reopen(window, tmp_path):
    window.type(window.cell("tp"), "99")
    assert window.shell.isWindowModified()
    with window.choosing(tmp_path / "work"):
        window.menu("save")
    assert (window.shell.isWindowModified(), recent_files()) == (False, [tmp_path / "work.fourfold"])
    window.menu("new")
    window.open(tmp_path / "work.fourfold")
    assert (window.cells, window.document.project.words.cases) == ((99, 15, 5, 45), "patients")


@pytest.mark.parametrize("command", ["new", "example:renewals", "quit"])
def test_nothing_unsaved_is_lost_unasked(window, tmp_path, command):
    window.type(window.cell("tp"), "99")
    window.answering("Cancel")
    window.menu(command)
    assert (window.cells[0], window.shell.isVisible()) == (99, True)
    window.answering("Save")
    with window.choosing(tmp_path / "no such folder" / "work.fourfold"):
        window.menu(command)
    assert "folder does not exist" in window.text(window.dialog)
    window.click("Close")
    assert (window.cells[0], window.shell.isVisible()) == (99, True)
    window.answering("Save")
    with window.choosing(tmp_path / "work.fourfold"):
        window.menu(command)
    assert open_project(tmp_path / "work.fourfold")[0].counts.tp == 99
    assert not window.shell.isVisible() or window.cells[0] != 99


def test_playing_with_an_example_is_not_work_but_typing_a_cost_is(window):
    window.example("spam")
    before, slider = window.cells, window.sidebar.threshold.slider
    slider.setFocus()
    window.press(Qt.Key.Key_PageUp)
    assert (window.cells != before, window.shell.isWindowModified()) == (True, False)
    window.menu("example:marker")  # A question would wait here for ever.
    window.set_costs(cost_fn="500")
    assert (window.session.name, window.shell.isWindowModified()) == ("A lab marker (simulated)", True)


@pytest.fixture
def no_mnemonics(application):
    """As on macOS."""
    qt_set_sequence_auto_mnemonic(False)
    yield
    qt_set_sequence_auto_mnemonic(sys.platform != "darwin")


def press_in_question(window, keys):
    def press():
        box = QApplication.activeModalWidget()
        box.activateWindow()
        QApplication.processEvents()
        QTest.keySequence(box, QKeySequence(keys))
        QTimer.singleShot(10_000, box, box.reject)  # So that a key that does nothing fails, and does not hang.

    QTimer.singleShot(0, window.shell, press)


def test_dont_save_has_a_key(window):
    window.type(window.cell("tp"), "99")
    press_in_question(window, "Ctrl+D" if sys.platform == "darwin" else "Alt+D")
    window.menu("new")
    assert window.document.evaluation.counts.total == 0


@pytest.mark.parametrize("window", ["keyboard"], indirect=True)
def test_menus_and_answers_can_be_reached_without_mnemonics(no_mnemonics, window):
    window.menu("swap")
    assert window.cells == (45, 5, 15, 35)
    press_in_question(window, "Ctrl+D")
    window.session.new()
    assert window.document.evaluation.counts.total == 0


@pytest.mark.parametrize("answers", [Unsaved, Moved, WithRows, SavedElsewhere, Offer, RowsAway, RowsDiffer, Existing])
def test_every_answer_has_a_key_of_its_own(answers):
    keys = {answer.value.partition("&")[2][:1].lower() for answer in answers}
    assert len(keys - {""}) == len(answers)


def test_pasting_rows_says_that_a_spreadsheet_rounds_them(window):
    QApplication.clipboard().setText("sick\trisk\n1\t0.50\n0\t0.25\n1\t0.75\n0\t0.10\n")
    window.menu("paste")
    assert "open the workbook itself" in window.text(window.dialog)


def test_an_unexpected_error_is_met_calmly(window, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    report_errors_calmly(window.shell, window.session.save_as)
    window.type(window.cell("tp"), "99")
    window.document.requested.emit("a private value")
    window.settle()
    details = window.dialog.details.toPlainText()
    assert "ValueError" in details and "private" not in details
    with window.choosing(tmp_path / "rescued.fourfold"):
        window.click("Save my work…")
    assert open_project(tmp_path / "rescued.fourfold")[0].counts.tp == 99


@pytest.mark.parametrize("closing", ["dialog", "window"])
def test_stopping_in_the_middle_of_a_load(window, write, closing):
    path = write("y,s\n" + "1,0.75\n0,0.25\n" * 400_000)
    window.session.open(path)
    assert not window.shell.jobs.idle
    if closing == "dialog":
        QTest.keyClick(window.dialog, Qt.Key.Key_Escape)
    else:
        window.shell.close()
    window.settle()
    assert window.document.project.source is None


def test_an_impatient_enter_never_cancels_an_import(window, write, qtbot):
    window.session.open(write("y,s\n" + "1,0.75\n0,0.25\n" * 100_000))
    window.dialog.activateWindow()

    def loaded():
        if window.dialog:
            QTest.keyClick(window.dialog.focusWidget() or window.dialog, Qt.Key.Key_Return)
        return window.dialog is None

    qtbot.waitUntil(loaded, timeout=20_000)
    assert (window.cells, window.session.modified) == ((100_000, 0, 0, 100_000), False)


def test_choices_made_while_importing_count_as_unsaved_work(window, write):
    dialog = window.open(write(y=["a", "b", "b"], score=[3.5, 1.5, 2.5]), confirm=False)
    window.choose(dialog.roles.positive, "b")
    window.click("Open")
    assert window.shell.isWindowModified()


def test_the_next_launch_leads_back_to_the_last_file(window, write):
    window.open(write(name="ward 3.csv", truth=[1, 1, 0], guess=[1, 0, 0]))
    next_day = Driver()
    next_day.workspace.begin(None)
    next_day.click("ward 3.csv")
    assert next_day.dialog.name == "ward 3.csv"
    next_day.close()


def test_an_edited_files_rows_are_freed_when_other_work_starts(window, write):
    window.open(write(y=[0, 1, 0, 1], p=[0.1, 0.9, 0.6, 0.7]))
    window.click("Swap positive")
    rows = weakref.ref(window.document.state.analysis.dataset.actual)
    window.example("hospital")
    gc.collect()
    assert rows() is None
