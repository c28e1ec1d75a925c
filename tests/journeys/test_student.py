"""Check three textbook tables to four digits, and see what moving a threshold does."""

import re

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.data_tab import both_ways

PRINTED = {
    (35, 15, 5, 45): ("0.8750", "0.7500", "0.7000", "0.8125", "0.7778"),
    (541, 59, 38, 112): ("0.9344", "0.6550", "0.9017", "0.7947", "0.9177"),
    (5, 4, 5, 9): ("0.5000", "0.6923", "0.5556", "0.5962", "0.5263"),
}
NAMES = ("Sensitivity", "Specificity", "Precision", "Balanced accuracy", "F1 score")


@both_ways
@pytest.mark.parametrize("counts", PRINTED)
def test_a_worked_example(window, counts):
    window.click("Type a table")
    for count in counts:
        QTest.keyClicks(QApplication.focusWidget(), str(count))
        window.press(Qt.Key.Key_Tab)
    window.click("F1 score")
    window.choose(window.page.decimals, "4 decimals")
    recall, _, precision, _, f1 = PRINTED[counts]
    assert f"= 2 × {precision} × {recall} ÷ ({precision} + {recall}) = {f1}" in window.text()
    assert [
        name for name, value in zip(NAMES, PRINTED[counts], strict=True) if f"{name} | {value} |" not in window.text()
    ] == []

    page = window.go("Threshold")
    window.click("Show an illustration")
    window.focus(window.charts()["Illustration with simulated scores"])
    for _ in range(10):
        window.press(Qt.Key.Key_Right)
    _, fp, fn, _ = counts
    moved = page.simulated.evaluation.counts
    assert moved != counts
    assert re.search(rf"means {fp - moved.fp} fewer false alarms?, and {moved.fn - fn} more miss", window.text())
    assert window.cells == counts


def test_the_decimals_stay_from_one_example_to_the_next(window):
    window.choose(window.go("Metrics").decimals, "4 decimals")
    window.example("spam")
    assert window.document.project.decimals == 4


@both_ways
def test_balanced_accuracy_leads_to_its_weighted_form(window):
    window.example("spam")
    page = window.go("Metrics")
    assert "Weighted balanced" not in window.text()
    page.key = "balanced_accuracy"
    page.refresh()
    window.click("Give the two parts unequal weights…")
    window.type(page.parameters["weighted_balanced_accuracy"], "0.4")
    assert "Weighted balanced accuracy (w = 0.4) |" in window.text()
