"""Prints, as JSON, the processor time that each step of each drag takes, from a real X event to the finished paint.

It also runs inside version 0.2.0, so it uses only what both windows have. `releases.py` starts it.
"""

import json
import subprocess
import sys
import time
from itertools import pairwise

from desk import real_window
from PySide6.QtCore import QEventLoop, QPoint, QTimer

from core import __version__

IS_OLD = __version__ == "0.2.0"
# Where each page is now, and where it was.
PAGES = {
    "Threshold": (("Threshold", "Choose"), ("Threshold", "Charts")),
    "Overview": (("Overview",), ("Overview",)),
    "Metrics": (("Metrics",), ("Metrics",)),
    "Costs": (("Costs",), ("Costs", "Costs")),
    "Calibration": (("Threshold", "Calibration"), ("Calibration",)),
    "Prevalence": (("Use", "Another prevalence"), ("Costs", "Prevalence")),
}


def step_times(window, widget, start, y):
    """xdotool moves the pointer sixty times a second, there and back, whether or not the window keeps up."""

    def move(x):
        point = widget.mapToGlobal(QPoint(x, y)) * widget.devicePixelRatio()
        return ["mousemove", str(point.x()), str(point.y()), "sleep", "0.016"]

    places = [widget.width() * share // 100 for share in range(30, 80, 2)]
    moves = [word for x in (*places, *places[::-1]) for word in move(x)]
    steps, loop, timer = [], QEventLoop(), QTimer(interval=100)
    counting = window.document.changed.connect(lambda: steps.append(time.process_time()))
    with subprocess.Popen(["xdotool", *move(start), "mousedown", "1", *moves, "mouseup", "1"]) as mouse:
        timer.timeout.connect(lambda: mouse.poll() is None or loop.quit())
        timer.start()
        loop.exec()
    window.document.changed.disconnect(counting)
    window.settle()
    assert len(steps) > 5, "the drag missed its widget"
    return [after - before for before, after in pairwise(steps)]


def drags(window):
    def slide():
        slider = window.sidebar.threshold.slider
        return step_times(window, slider, 8 + (slider.width() - 16) * slider.value() // slider.maximum(), 10)

    def drag(chart):
        return step_times(window, chart, chart.width() // 2, chart.height() // 3)

    def go(page):
        window.go(*PAGES[page][IS_OLD])

    go("Threshold")
    yield "the slider on the Threshold page", slide
    for title in ("Where the scores fall", "ROC curve"):
        yield f"on “{title}”", lambda title=title: drag(window.charts()[title])
    window.type(window.sidebar.setting.cost_fn, "5") if IS_OLD else window.set_costs(cost_fn="5")
    for page in ("Overview", "Metrics", "Costs", "Calibration"):
        go(page)
        yield f"the slider on the {page} page", slide
    window.choose(window.sidebar.threshold.rule, "Lowest cost")
    go("Prevalence")
    yield "the prevalence", lambda: drag(next(iter(window.charts().values())))


if __name__ == "__main__":
    with real_window() as window:
        window.open(sys.argv[1])
        print(json.dumps({name: drag() for name, drag in drags(window)}))
