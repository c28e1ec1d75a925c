"""The real window, which needs a display: `uv run --group benchmark python -m tests.benchmarks.window [PART...]`."""

from contextlib import contextmanager
from functools import partial
from itertools import pairwise

import psutil
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.benchmarks.desk import real_window
from tests.benchmarks.files import MILLION, file
from tests.benchmarks.measure import chosen, clock, in_turn, line, median, percentile, seconds, share, taken
from tests.driver import LEFT


@contextmanager
def watching_for_stalls():
    """Gives a function that says how long the UI thread went, at worst, without serving a timer."""
    ticks, timer = [clock()], QTimer(interval=2)
    timer.timeout.connect(lambda: ticks.append(clock()))
    timer.start()
    yield lambda: max(later - earlier for earlier, later in pairwise([*ticks, clock()]))
    timer.stop()


def paint():
    for _ in range(2):  # One pass lays out and the next paints.
        QApplication.processEvents()


def frames(window, slider, steps=25):
    """The time from each mouse move to the finished paint, a quarter of the way along a slider and back."""
    start = 8 + (slider.width() - 16) * slider.value() // slider.maximum()
    QTest.mousePress(slider, LEFT, pos=QPoint(start, 10))
    places = [start + (slider.width() // 2 - start or 1) * at // steps for at in range(1, steps + 1)]
    times = [seconds(lambda x=x: (QTest.mouseMove(slider, QPoint(x, 10)), paint())) for x in (*places, *places[-2::-1])]
    QTest.mouseRelease(slider, LEFT, pos=QPoint(places[0], 10))
    window.settle()
    return times


def typing(window):
    box = window.cell("fp")
    times = [
        seconds(lambda at=at: (box.selectAll(), QTest.keyClick(box, str(at % 9 + 1)), paint())) for at in range(100)
    ]
    line("A keystroke to its picture, 95th percentile", taken(percentile(times)), "50 ms")


def memory(window):
    sizes = []
    for _ in range(20):
        window.open(file("clean", MILLION))
        window.go("Threshold", "Choose")
        QTest.qWait(100)
        sizes.append(psutil.Process().memory_info().rss / 2**20)
    line("Memory after opening a million rows 5 and 20 times", f"{sizes[4]:.0f} MB, {sizes[-1]:.0f} MB", "no growth")


def zone(window):
    def step(has_zone, controls):
        if has_zone != window.sidebar.second.isVisible():
            window.push((window.sidebar.threshold if has_zone else window.sidebar.second).zone)
        window.type(controls.box, "0.01" if controls is window.sidebar.second else "0.7")
        return median(frames(window, controls.slider))

    window.open(file("clean", 10 * MILLION))
    window.go("Threshold", "Choose")
    first, second = window.sidebar.threshold, window.sidebar.second
    one, upper, lower = in_turn(partial(step, False, first), partial(step, True, first), partial(step, True, second))
    line("A step of a grey zone's upper threshold on ten million rows, against a lone one", share(upper, one), "1")
    line("… of its lower threshold", share(lower, one), "1")


def loading(window):
    for name, path in (
        ("ten million rows", file("clean", 10 * MILLION)),
        ("a 200,000-row workbook", file("clean", 200_000, "xlsx")),
        ("2,000 columns", file("wide", 20_000)),
    ):
        with watching_for_stalls() as worst:
            opening = seconds(partial(window.open, path))
            line(f"Opening {name}", f"{taken(opening)}, longest stall {taken(worst())}", "100 ms")
    window.session.open(file("clean", 10 * MILLION))
    QTest.qWait(300)
    cancelling = seconds(lambda: (QTest.keyClick(window.dialog, Qt.Key.Key_Escape), paint()))
    line("Cancel, in mid-load", taken(cancelling), "100 ms")
    window.settle()


def run(*parts):
    with real_window() as window:
        for part in chosen(*parts):
            part(window)


if __name__ == "__main__":
    run(typing, memory, zone, loading)
