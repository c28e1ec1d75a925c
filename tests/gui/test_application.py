"""Start-up, help, and staying offline."""

import os
import re
import subprocess
import sys

import pytest
from PySide6.QtCore import QUrl
from PySide6.QtGui import QKeySequence

import resources
from core.wording.actions import Action
from gui.commands import COMMANDS
from gui.dialogs.help import PAGES, Help
from tests.conftest import DATA

START = "import sys; from gui.app import main; sys.exit(main())"


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux can lack a display.")
@pytest.mark.parametrize(("display", "advice"), [({}, "no display was found"), ({"DISPLAY": ":4999"}, "apt install")])
def test_advice_in_place_of_an_abort(display, advice):
    bare = {
        name: value
        for name, value in os.environ.items()
        if name not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    }
    done = subprocess.run([sys.executable, "-c", START], env=bare | display, capture_output=True, text=True)
    assert (done.returncode, advice in done.stderr) == (1, True)


def test_options_are_not_taken_for_files():
    done = subprocess.run([sys.executable, "-c", START, "a.csv", "--actual", "x"], capture_output=True, text=True)
    assert (done.returncode, "fourfold-cli does" in done.stderr) == (2, True)


def test_several_files_given_at_the_start_open_as_one(window, write):
    window.workspace.begin(*(write(name=f"{n}.csv", actual=[1, 0] * n, predicted=[1, 1] * n) for n in (3, 4)))
    window.settle()
    window.click("Open")
    assert window.document.evaluation.counts.total == 14


def test_the_whole_program_runs_without_touching_the_network(tmp_path):
    """The real start-up, an import and every report, with an audit hook on sockets."""
    script = """
import sys
touched = []
def watch(event, _):
    if event.startswith(("socket.", "urllib.", "http.")) and event != "socket.gethostname":
        touched.append(event)
sys.addaudithook(watch)
from PySide6.QtWidgets import QApplication
from core.cli.run import main as command_line
from gui import app, workspace

def visit(self, path):
    for suffix in ("pdf", "docx", "xlsx", "html"):
        options = f"--actual truth --score prob --positive case --report r.{suffix}"
        assert command_line([str(path), *options.split()]) == 0
    self.document.requested.emit("help")
    print("cells", self.document.evaluation.counts.total)
    QApplication.exit(0)

workspace.Workspace.begin = visit
app.main()
print("network:", touched, [name for name in sys.modules if "QtNetwork" in name])
"""
    private = {"XDG_CONFIG_HOME": str(tmp_path), "XDG_DATA_HOME": str(tmp_path)}
    command = [sys.executable, "-c", script, DATA / "made" / "r_write_csv.csv"]
    done = subprocess.run(
        command, cwd=tmp_path, env=os.environ | private, capture_output=True, encoding="utf-8", timeout=120
    )
    assert done.stdout.splitlines()[-2:] == ["cells 100", "network: [] []"], done.stderr
    assert not re.search(r"(src|href)=\"(?!data:)|url\(|@import", (tmp_path / "r.html").read_text("utf-8"))


def test_help_opens_on_the_tab_and_a_lesson_loads_its_example(window):
    window.go("Costs")
    window.menu("help")
    pane = window.shell.findChild(Help)
    assert pane.text.toPlainText().startswith("What is it worth?")
    pane.text.anchorClicked.emit(QUrl("lessons.md"))
    assert pane.text.toPlainText().startswith("Lessons")
    window.menu("scheme:Dark")  # This makes the panels again, and the lesson must reach the new ones.
    for target in re.findall(r"\]\((#.+?)\)", (resources.FOLDER / "help" / "lessons.md").read_text("utf-8"))[:2]:
        pane.text.anchorClicked.emit(QUrl(target))
        window.settle()
    assert (window.document.project.example, "ROC curve" in window.charts()) == ("A lab marker (simulated)", True)


def test_help_pages_are_all_listed_and_their_links_lead_somewhere():
    pages = {path.stem: path.read_text("utf-8") for path in (resources.FOLDER / "help").glob("*.md")}
    assert set(pages) == set(PAGES) >= set(re.findall(r"\]\(([\w-]+)\.md\)", "".join(pages.values())))


def test_verifying_the_installation(window, tmp_path):
    window.menu("verify")
    assert "Passed: all" in window.text(window.dialog)
    with window.choosing(tmp_path / "check.pdf"):
        window.click("Save as PDF…")
    assert (tmp_path / "check.pdf").read_bytes().startswith(b"%PDF")


def test_every_action_has_a_command_and_no_key_is_shared(application):
    assert {command.action for command in COMMANDS} == set(Action)
    keys = [key for command in COMMANDS if command.key and (key := QKeySequence(command.key).toString())]
    assert len(keys) == len(set(keys))
