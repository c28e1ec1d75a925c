"""Uses a frozen Fourfold from outside, as its user would, since a missing module or file shows only then.

Usage: exercise.py EMPTY_FOLDER [RUNNER...] PROGRAM
PROGRAM is the windowed one. RUNNER, such as Wine, is put before it. Screenshots are left in the folder.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import time
import zipfile
from collections.abc import Callable
from pathlib import Path
from subprocess import PIPE, STDOUT
from threading import Thread
from typing import Any

import numpy as np
import pandas as pd
import pypdf
import samples
from PIL import ImageColor, ImageGrab
from scipy import ndimage

from core import __version__
from core.charts.style import DARK, LIGHT

FOLDER, WINDOW = Path(sys.argv[1]), sys.argv[2:]
CONSOLE = [*WINDOW[:-1], "fourfold-cli".join(WINDOW[-1].rsplit("fourfold", 1))]
PATIENCE = 180  # Seconds: enough under Wine, on a busy machine.
HAS_KEYBOARD = sys.platform == "linux"  # xdotool works on X alone.
WORKBOOK, PROJECT, STUDY = "second_sheet.xlsx", "saved.fourfold", "study.fourfold"
SENSITIVITY = r"83\.3%|>0\.8333"  # The workbook's 15 of 18, as text or as a spreadsheet's number.
WORKBOOK_DOTS, EXAMPLE_DOTS = 6, 15  # The false alarms, each of which is a dot in the first chart.


def check(what: str, found: object, expected: object) -> None:
    if found != expected:
        sys.exit(f"FAILED {what}: expected {expected}, found {found}")
    print(f"ok {what}", flush=True)


def console(*arguments: str) -> str:
    done = subprocess.run(
        [*CONSOLE, *arguments], cwd=FOLDER, input="", capture_output=True, encoding="utf-8", timeout=PATIENCE
    )
    if done.returncode:
        sys.exit(f"FAILED {arguments!a}:\n{done.stderr}")
    return done.stdout


def results(*arguments: str) -> Any:
    return json.loads(console(*arguments, "--json"))


def counts(*arguments: str) -> object:
    return results(*arguments)["models"][0]["counts"]


def report_text(path: Path) -> str:
    if path.suffix == ".pdf":
        return "".join(page.extract_text() for page in pypdf.PdfReader(path).pages)
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as parts:
            return "".join(parts.read(name).decode() for name in parts.namelist() if name.endswith(".xml"))
    return path.read_text("utf-8")


def exercise_formats() -> None:
    check("version", console("--version").strip(), f"Fourfold {__version__}")
    for sample in samples.gather(FOLDER):
        saving = ("--save", PROJECT) if sample.name == WORKBOOK else ()
        check(f"reads {sample.name}", counts(sample.name, *sample.options, *saving), sample.counts)
        if saving:
            check("reopens a saved project", counts(PROJECT), sample.counts)


def exercise_steps() -> None:
    """Two files become a project, which then judges a second cohort and flags new cases."""
    adults = samples.write_study(FOLDER)
    steps = ("--append", "reruns.csv", "--join", "reference.xlsx", "--on", "record", "--repeats", "last")
    roles = ("--keep", "age>=18", "--actual", "hba1c", "--positive-when", ">=6.5", "--score", "glucose")
    found = results("analyser.csv", *steps, *roles, "--threshold", "120", "--time", "seen", "--save", STUDY)
    check("stacks, links and filters", found["models"][0]["counts"], adults)
    check("judges new data", results(STUDY, "--validate", "second.parquet")["validation"][0]["counts"], adults)
    console(STUDY, "--apply", "unknown.csv", "--export", "flagged.xlsx")
    flagged = pd.read_excel(FOLDER / "flagged.xlsx", engine="calamine").groupby("prediction")["glucose"].unique()
    check("flags new cases", sorted(map(list, flagged)), [[90], [150]])
    console(STUDY, "--validate", "second.parquet", "--for", "paper", "--report", "paper.pdf")
    check("writes a paper", "Development against validation" in report_text(FOLDER / "paper.pdf"), True)
    console(STUDY, "--for", "laboratory", "--list-columns", "age", "--report", "laboratory.docx")
    check("writes a validation", "Resolution" in report_text(FOLDER / "laboratory.docx"), True)


def exercise_reports() -> None:
    for suffix in (".pdf", ".docx", ".xlsx", ".html"):
        console(PROJECT, "--report", f"report{suffix}", "--title", "Größe 陽性")  # Needs a font beyond Fourfold's own.
        text = report_text(FOLDER / f"report{suffix}")
        check(f"writes {suffix}", [part for part in ("Größe", "陽性", SENSITIVITY) if not re.search(part, text)], [])
    console(PROJECT, "--report", "slide.pptx")
    check("writes a slide", ">83%<" in report_text(FOLDER / "slide.pptx"), True)
    console(PROJECT, "--report", "figures.zip")
    check("writes a journal's figures", "Figure 1.tiff" in zipfile.ZipFile(FOLDER / "figures.zip").namelist(), True)


def false_alarm_dots(picture: Path) -> int:
    """Solid patches of that colour on the screen, which only the chart has."""
    screen = ImageGrab.grab().convert("RGB")
    screen.save(picture, compress_level=1)
    pixels = np.asarray(screen)
    coloured = np.any([(pixels == ImageColor.getrgb(style.fp)).all(axis=2) for style in (LIGHT, DARK)], axis=0)
    return int(ndimage.label(ndimage.binary_erosion(coloured, iterations=4))[1])


def shows_a_page(picture: Path) -> bool:
    """A report's preview is white paper on a ground of the borders' colour, which nothing else has a patch of."""
    screen = ImageGrab.grab().convert("RGB")
    screen.save(picture, compress_level=1)
    pixels = np.asarray(screen)
    ground = np.any([(pixels == ImageColor.getrgb(style.border)).all(axis=2) for style in (LIGHT, DARK)], axis=0)
    patches = ndimage.find_objects(ndimage.label(ndimage.binary_erosion(ground, iterations=4))[0])
    return any((pixels[patch] == 255).all(axis=2).sum() > 100_000 for patch in patches)


def press(title: str, key: str) -> None:
    """In two commands: if one loses its window half-way through a key, the key stays down for the next window."""
    focus = ["xdotool", "search", "--onlyvisible", "--name", title, "windowfocus", "sleep", "0.3"]
    if subprocess.run(focus, capture_output=True).returncode == 0:
        subprocess.run(["xdotool", "key", key], check=True)


def keep_trying(action: Callable[[], object], is_done: Callable[[], bool]) -> None:
    """A key pressed while a window is busy, opening or closing can be lost."""
    deadline = time.monotonic() + PATIENCE
    while not is_done() and time.monotonic() < deadline:
        action()
        time.sleep(0.3)


def exercise_window(name: str, dots: int, *arguments: str, meanwhile: Callable[[], None] = lambda: None) -> None:
    picture = FOLDER / f"{name}.png"
    # Its output is passed on through a pipe, because Wine can hang when given a file.
    process = subprocess.Popen([*WINDOW, *arguments], bufsize=0, cwd=FOLDER, stdin=PIPE, stdout=PIPE, stderr=STDOUT)
    Thread(target=shutil.copyfileobj, args=(process.stdout, sys.stderr.buffer), daemon=True).start()
    try:
        keep_trying(meanwhile, lambda: process.poll() is not None or false_alarm_dots(picture) == dots)
        check(f"the window charts the {name} (see {os.path.relpath(picture)})", false_alarm_dots(picture), dots)
        if HAS_KEYBOARD:
            page = FOLDER / f"{name} report.png"
            keep_trying(lambda: press(" Fourfold$", "ctrl+r"), lambda: shows_a_page(page))
            check("the window previews its report", (shows_a_page(page), process.poll()), (True, None))
            keep_trying(lambda: press("^Report", "Escape"), lambda: not shows_a_page(page))
            keep_trying(lambda: press(" Fourfold$", "ctrl+q"), lambda: process.poll() is not None)
            check("the window quits", process.poll(), 0)
    finally:
        process.kill()


exercise_formats()
exercise_steps()
exercise_reports()
exercise_window("project", WORKBOOK_DOTS, PROJECT)
exercise_window("example", EXAMPLE_DOTS)
if HAS_KEYBOARD:
    exercise_window("workbook", WORKBOOK_DOTS, WORKBOOK, meanwhile=lambda: press(f"^Open {WORKBOOK}", "Return"))
else:
    print("SKIPPED the import dialog: no way to press its keys on this system")
