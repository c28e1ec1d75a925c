"""The command line when it is killed, stopped, out of room, or aimed at its own data."""

import os
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.conftest import DATA, refusal, results, typed

START = "import sys; from core.cli import console; sys.exit(console())"
COLUMNS = ("--actual", "sick", "--score", "risk")
# Short naps, since a signal that comes just before one long wait would not end it.
HOLD = "import os, sys, time; hold = lambda *_: (print('held', flush=True), [time.sleep(0.05) for _ in range(2400)])"
WHILE_WRITING = "os.fsync = hold"
WHILE_LOADING = "sys.addaudithook(lambda event, about: event == 'import' and about[0] == 'numpy' and hold())"
# Or the parent might end its reader before that could complain.
SLOW_TO_KILL = """
from multiprocessing.process import BaseProcess
BaseProcess.kill = lambda child, kill=BaseProcess.kill: (child.join(1), kill(child))
"""
# Only once the draft is open, or the libraries' own caches would be cut short.
NO_ROOM = """
import resource, sys
def limit(event, about):
    if event == "open" and str(about[0]).endswith(".part"):
        resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))
sys.addaudithook(limit)
sys.dont_write_bytecode = True
"""
posix = pytest.mark.skipif(os.name != "posix", reason="Windows has neither these signals nor these limits.")


@pytest.fixture
def data(write):
    return write(name="ward.xlsx", sick=[1, 0, 1, 0], risk=[0.9, 0.2, 0.3, 0.4])


def command(setup, *arguments):
    return [sys.executable, "-c", f"{setup}\n{START}", *map(str, arguments)]


@contextmanager
def held(moment, *arguments):
    """A real run, which waits at that moment."""
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    # Tests that are run as a background job would pass on its deafness to Ctrl-C.
    setup = f"import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n{HOLD}\n{moment}"
    with subprocess.Popen(command(setup, *arguments), text=True, start_new_session=True, **pipes) as run:
        try:
            assert run.stdout.readline() == "held\n"
            yield run
        finally:
            run.kill()


@pytest.mark.parametrize("since", ["untouched", "edited", "renamed", "edited and in capitals"])
def test_a_reopened_project_never_replaces_its_source(data, tmp_path, since):
    results(data, *COLUMNS, "--save", project := tmp_path / "p.fourfold")
    if "edited" in since:
        data.write_text(data.read_text() + "\n1,0.7")
    name = {"renamed": "other.xlsx", "edited and in capitals": "WARD.xlsx"}.get(since, data.name)
    before = (data := data.rename(data.with_name(name))).read_bytes()
    assert f"“{name}” is the data" in refusal(project, "--report", data)
    assert data.read_bytes() == before


@pytest.mark.parametrize("option", ["--export", "--report"])
@pytest.mark.parametrize("is_saved", [False, True])
def test_nothing_replaces_the_new_data_that_a_model_is_checked_on(data, write, tmp_path, option, is_saved):
    later = write(name="later.xlsx", sick=[1, 0, 0, 1], risk=[0.8, 0.1, 0.6, 0.7])
    before, work = later.read_bytes(), (data, *COLUMNS, "--validate", later)
    if is_saved:
        results(*work, "--save", project := tmp_path / "p.fourfold")
        work = (project,)
    assert "“later.xlsx” is the data" in refusal(*work, "--apply", write(name="new.csv", risk=[0.5]), option, later)
    assert later.read_bytes() == before


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux allows such a name.")
def test_nor_an_edited_source_whose_name_is_not_utf_8(data, tmp_path):
    data = data.rename(data.with_name(os.fsdecode(b"caf\xe9.xlsx")))
    results(data, *COLUMNS, "--save", project := tmp_path / "p.fourfold")
    data.write_text(data.read_text() + "\n1,0.7")
    assert "is the data" in refusal(project, "--report", data)


def test_the_next_save_clears_the_draft_of_a_killed_one_and_no_other(data, tmp_path):
    def drafts():
        return {path.name for path in tmp_path.glob(".*.part")}

    foreign, of_old_version = ".film.mkv.0123abcd.part", ".next.fourfold.0123abcd.part"
    for name in (foreign, of_old_version):
        (tmp_path / name).touch()
    with held(WHILE_WRITING, data, *COLUMNS, "--save", tmp_path / "killed.fourfold"):
        (draft,) = drafts() - {foreign, of_old_version}
        results(data, *COLUMNS, "--save", tmp_path / "next.fourfold")
        assert drafts() == {foreign, draft}
    results(data, *COLUMNS, "--save", tmp_path / "next.fourfold")
    assert drafts() == {foreign}


@posix
@pytest.mark.parametrize("moment", [WHILE_LOADING, WHILE_WRITING], ids=["loading", "writing"])
def test_ctrl_c_gives_a_plain_message_and_leaves_nothing(data, tmp_path, moment):
    with held(moment, data, *COLUMNS, "--report", tmp_path / "report.html") as run:
        os.killpg(run.pid, signal.SIGINT)
        assert (run.wait(60), run.stderr.read()) == (130, "Fourfold was stopped before it had finished.\n")
    assert list(tmp_path.iterdir()) == [data]


@posix
def test_ctrl_c_is_as_quiet_while_a_readers_process_starts(tmp_path, monkeypatch):
    waits = "import sys, time\nif '--multiprocessing-fork' in sys.argv: print('held', flush=True); time.sleep(60)"
    (tmp_path / "sitecustomize.py").write_text(waits)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with held(SLOW_TO_KILL, DATA / "made" / "second_sheet.xlsx", *COLUMNS) as run:
        os.killpg(run.pid, signal.SIGINT)
        assert (run.wait(60), run.stderr.read()) == (130, "Fourfold was stopped before it had finished.\n")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="Only Linux has a device that is always full.")
@pytest.mark.parametrize("arguments", [typed(1, 2, 3, 4), ["--version"]], ids=["results", "version"])
def test_standard_output_on_a_full_disk(arguments):
    with Path("/dev/full").open("w") as full:
        done = subprocess.run(command("", *arguments), stdout=full, stderr=subprocess.PIPE, text=True)
    message = "The results could not be written. The disk is full. Free some space, or use another disk.\n"
    assert (done.returncode, done.stderr) == (2, message)


@posix
@pytest.mark.parametrize(("option", "name"), [("--report", "r.xlsx"), ("--report", "r.docx"), ("--save", "p.fourfold")])
def test_a_file_that_runs_out_of_room_leaves_the_earlier_one(tmp_path, option, name):
    (path := tmp_path / name).write_text("earlier")
    done = subprocess.run(command(NO_ROOM, *typed(1, 2, 3, 4), option, path), capture_output=True, encoding="utf-8")
    message = f"“{name}” could not be written. It is too large for that disk. Use another disk.\n"
    assert (done.returncode, done.stderr) == (2, message)
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "earlier")
