"""This version beside 0.2.0: `uv run --group benchmark python -m tests.benchmarks.releases [PART...]`.

It needs git, uv, Xvfb and xdotool, and installs both versions under build/.
"""

import json
import os
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import fmean

from tests.benchmarks.command_line import COLUMNS, FEW
from tests.benchmarks.files import FOLDER, MILLION, file
from tests.benchmarks.frozen_start import launch, virtual_screen
from tests.benchmarks.measure import chosen, in_turn, line, percentile, process, ratio, share, taken

HERE = Path(__file__).parent
NOW, BEFORE = HERE.parents[1], FOLDER / "0.2.0"
ENVIRONMENTS = {NOW: FOLDER / "now.venv", BEFORE: FOLDER / "0.2.0.venv"}


def install():
    """Both get this Python and today's libraries, and no developer's tools: scipy would load pytest."""
    if not BEFORE.exists():
        BEFORE.mkdir(parents=True)
        subprocess.run(["tar", "-x"], input=subprocess.check_output(["git", "archive", "cc70388"]), cwd=BEFORE)
    libraries = subprocess.check_output(["uv", "export", "-q", "--frozen", "--no-dev", "--no-emit-project"], cwd=NOW)
    for version, home in ENVIRONMENTS.items():
        # Afresh each time: one left over could hold other libraries, or point to another checkout.
        process("uv", "venv", "-q", "--clear", "--python", sys.executable, home)
        command = ["uv", "pip", "install", "-q", "--python", home, "-e", version, "-r", "-"]
        subprocess.run(command, input=libraries, check=True)
        process(program(version, "python"), "-m", "compileall", "-q", "core", "gui", "resources", cwd=version)


def program(version, name):
    return ENVIRONMENTS[version] / "bin" / name


def both(work):
    return in_turn(partial(work, NOW), partial(work, BEFORE))


def _cli(*arguments):
    return both(lambda version: process(program(version, "fourfold-cli"), *arguments))


@contextmanager
def _desktop(scale=1):
    with tempfile.TemporaryDirectory() as home, virtual_screen(Path(home), scale) as (display, screen):
        settings = {"DISPLAY": display, "HOME": home, "LANG": "C.UTF-8", "QT_SCALE_FACTOR": str(scale)}
        yield settings | {"PATH": os.environ["PATH"]}, screen


def _script(name, environment, *arguments):
    """One of ours, with each version's own code and driver."""

    def run(version):
        settings = environment | {"PYTHONPATH": str(version)}
        return json.loads(process(program(version, "python"), HERE / name, *arguments, env=settings).output)

    return run


def small_file():
    for kind, about in (
        ("measured", "measurements"),
        ("clean", "probabilities"),
    ):
        line(f"300 rows to the full text: {about}", share(*_cli(file(kind, 300), *COLUMNS[:-1])), "0.6")


def large_file():
    now, before = _cli(file("clean", 10 * MILLION), *COLUMNS, *FEW)
    line("Ten million rows with no steps, to four figures", share(now, before), "1")
    line("… memory", f"{ratio(now, before, 'megabytes'):.2f}", "1")


def starting():
    with _desktop() as (environment, screen):

        def to_first_chart(version):
            return launch(program(version, "fourfold"), environment, screen)[-1]

        in_turn(partial(to_first_chart, NOW), rounds=1)  # matplotlib lists the fonts once for each user.
        line("Launch to the first chart", share(*both(to_first_chart)), "0.7")
        opening = _script("opening.py", environment, file("clean", 300))
        line(
            "A small file, from being chosen, through its dialog, to the threshold's charts",
            share(*both(opening)),
            "0.7",
        )


def reports():
    for suffix in ("pdf", "docx", "xlsx", "html"):
        options = ("--cost-fn", 5, "--cost-fp", 1, "--group", "site", "--report", FOLDER / f"report.{suffix}")
        line(
            f"The full report of 300 rows, as .{suffix}",
            share(*_cli(file("clean", 300), *COLUMNS[:-1], *options)),
            "0.5",
        )


def drags():
    with _desktop(scale=2) as (environment, _):
        now, before = both(_script("dragging.py", environment, file("clean", 1000)))
    for drag in now[0]:
        means = ([fmean(run[drag]) for run in runs] for runs in (now, before))
        slowest = percentile([step for run in now for step in run[drag]], 90)
        line(f"A step of dragging {drag}", share(*means), f"nine in ten within {taken(slowest)}", "0.5")


if __name__ == "__main__":
    install()
    for part in chosen(small_file, large_file, starting, reports, drags):
        part()
