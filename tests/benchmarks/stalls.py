"""The window's longest stall with each feature: `uv run --group benchmark python -m tests.benchmarks.stalls ROWS`.

It needs a display. Further words choose the features that have them in their names.
"""

import sys

from core.cli.arguments import parser
from core.cli.evaluate import evaluated
from gui.document import State
from tests.benchmarks import features
from tests.benchmarks.desk import real_window
from tests.benchmarks.measure import line, median, taken
from tests.benchmarks.window import frames, watching_for_stalls


def start(window, feature, rows):
    """With the work that the command line's options describe."""
    options = parser().parse_args(features.arguments(feature, rows))
    evaluation = evaluated(options)
    window.session._start(State.of(evaluation.project, evaluation.file.dataset, options.file))
    window.settle()


def tour(window):
    """Gives the longest stall and the median frame, by page. The list of rows is left to `preparing.py`."""
    slider, stalls, steps = window.sidebar.threshold.slider, {}, {}
    for tab in window.workspace.tabs.shown:
        for name in (page.name for page in tab.pages if page.name != "Rows"):
            with watching_for_stalls() as worst:
                window.go(tab.title, name)
                if slider.isVisible():
                    steps[name] = median(frames(window, slider, 2))
                stalls[name] = worst()
    with watching_for_stalls() as worst:
        window.go("Overview")
        window.menu("swap")
        window.menu("undo")
        stalls["swapping"] = worst()
    return stalls, steps


def longest(times):
    return f"{taken(max(times.values()))} ({max(times, key=times.get)})" if times else ""


if __name__ == "__main__":
    rows, *words = sys.argv[1:]
    with real_window() as window:
        line("Feature", "Longest stall", "Slowest page in a drag")
        # `preparing.py` writes files by mouse.
        for feature in (each for each in features.named(words) if "{out}" not in features.FEATURES[each]):
            start(window, feature, int(rows))
            line(feature, *map(longest, tour(window)))
