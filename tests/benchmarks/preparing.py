"""Preparing and using large files by mouse: `uv run --group benchmark python -m tests.benchmarks.preparing [PART...]`.

It needs a display. ROWS in the environment replaces ten million.
"""

import os
import time
from functools import partial
from itertools import count

from PySide6.QtWidgets import QApplication

from core.reports.report import FORMATS
from core.sections.cases import Order
from core.sections.steps import Step
from tests.benchmarks.files import FOLDER, MILLION, file
from tests.benchmarks.measure import clock, in_turn, line, seconds, share, taken
from tests.benchmarks.window import run, watching_for_stalls
from tests.data_tab import DataTab

ROWS = int(os.environ.get("ROWS", 10 * MILLION))


def _answered(window):
    """From Apply to the new table. The list of rows follows."""
    before, started = window.cells, clock()
    window.page.steps.apply()
    while window.cells == before:
        QApplication.processEvents()
        time.sleep(0.002)
    answered = clock() - started
    window.settle()
    return answered


def keeping(window):
    path, least = file("clean", ROWS), count(ROWS // 100, ROWS // 100)

    def changed():
        window.go("Data", "Rows")
        DataTab(window).keep("id", str(next(least)))
        window.push(window.page.steps.sentences[Step.KEEP, 0].change)
        window.type(window.page.steps.editor.form.value, str(next(least)), then=None)
        return _answered(window)

    (pairs,) = in_turn(lambda: (seconds(partial(window.open, path)), changed()))
    opening, changing = zip(*pairs, strict=True)
    line("A changed condition, as a share of opening the file", share(changing, opening), "0.5")


def _do(name, *actions):
    with watching_for_stalls() as worst:
        line(name, taken(sum(map(seconds, actions))), taken(worst()))


def _with_file(window, offer, path):
    with window.choosing(path):
        window.click(offer)


def columns(window):
    data, choices = DataTab(window), window.open(file("study", ROWS), confirm=False).choices
    window.choose(choices.actual, "actual")
    window.choose(choices.rows[0].column, "score")
    _do("Opening 16 columns", partial(window.click, "Open"))
    _do("Listing their rows", partial(window.go, "Data", "Rows"))
    _do("Sorting", lambda: (window.page.sort(Order("score")), window.settle()))
    _do("Searching", lambda: window.type(window.page.search, "north", then=None))
    window.type(window.page.search, "", then=None)
    _do("Keeping by a date", partial(data.keep, "day", "2026-02-01"))
    _do("Grouping", partial(data.heading, "site", "Compare groups"), data.apply)
    _do(
        "A truth from a number",
        partial(data.heading, "age", "Use as the truth"),
        lambda: window.type(data.editor.form.value, "50"),
    )
    _do("Following over time", partial(window.menu, "dates"), data.apply)


def files(window):
    other, offer = file("later", ROWS), partial(_with_file, window)
    window.open(file("clean", ROWS))
    window.go("Use", "Flag new cases")
    _do("Flagging new cases", partial(offer, "Open the new cases…", file("new", ROWS)))
    _do("Exporting them", partial(offer, "Export the list…", FOLDER / "out.csv"))
    window.go("Compare", "New data")
    _do("Checking on new data", partial(offer, "Add a file of new data", other))
    for suffix in (".pdf", ".docx", ".xlsx", ".html"):
        _do(f"A report as {suffix}", partial(window.export, FOLDER / f"out{suffix}", FORMATS[suffix].name))
    window.open(file("clean", ROWS))
    window.go("Data", "Rows")
    _do("Linking a file", partial(offer, "Link another file", file("new", ROWS)), DataTab(window).apply)
    window.menu("undo")
    _do("Adding rows", partial(offer, "Add more rows", other), DataTab(window).apply)


if __name__ == "__main__":
    run(keeping, columns, files)
