"""A drag repaints only what has moved, and must leave the same picture as painting everything afresh."""

import random

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from gui.widgets.labels import Prose
from tests.driver import LEFT, visible


def on_the_screen(window):
    """What has been painted so far. `grab` would paint it all again."""
    return window.shell.screen().grabWindow(window.shell.winId()).toImage()


def redrawn(window):
    for canvas in window.charts().values():
        canvas._backdrop = None
    window.shell.update()
    window.settle()
    return on_the_screen(window)


@pytest.mark.parametrize("place", ["Overview", "Threshold Choose", "Threshold Curves", "Costs", "Use"])
def test_a_drag_leaves_nothing_behind(window, tmp_path, place):
    rng, path = random.Random(place), tmp_path / "scores.csv"
    rows = (f"{at % 4 == 0:d},{rng.betavariate(4 if at % 4 == 0 else 2, 3):.3f}" for at in range(300))
    path.write_text("\n".join(["actual,score", *rows]))
    window.open(path)
    window.set_costs(cost_fn="5")
    window.go(*place.split())
    slider = window.sidebar.threshold.slider
    QTest.mousePress(slider, LEFT, pos=QPoint(8 + (slider.width() - 16) * slider.value() // slider.maximum(), 10))
    pictures, place_of_slider = [], slider.mapToGlobal(QPoint())
    for _ in range(4):
        for _ in range(3):
            QTest.mouseMove(slider, QPoint(rng.randrange(slider.width()), 10))
            window.settle()
            assert slider.mapToGlobal(QPoint()) == place_of_slider
        QTest.qWait(120)  # The words catch up once the pointer rests.
        window.settle()
        pictures.append(on_the_screen(window))
        assert pictures[-1] == redrawn(window)
        assert all(QLabel.heightForWidth(each, each.width()) <= each.height() for each in visible(window.shell, Prose))
    while_held = window.text()
    QTest.mouseRelease(slider, LEFT)
    window.settle()
    assert pictures[0] != pictures[1]
    assert while_held.splitlines()[0] == window.text().splitlines()[0]
