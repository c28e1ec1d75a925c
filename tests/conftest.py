import contextlib
import gc
import io
import json
import os
import threading
from pathlib import Path

os.environ["QT_QPA_PLATFORM"] = "offscreen"

import pytest
from hypothesis import settings
from msgspec.structs import asdict

from core.cli.run import main
from core.wording import numbers

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

DATA = Path(__file__).parent / "data"


def reference(name):
    return json.loads((DATA / "reference" / f"{name}.json").read_text("utf-8"))


def run(*arguments):
    """fourfold-cli's exit status, output and message."""
    output, message = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(output), contextlib.redirect_stderr(message):
        status = main([str(argument) for argument in arguments])
    return status, output.getvalue(), message.getvalue()


def said(*options):
    return " ".join(run(*options)[1].split())


def results(*arguments):
    status, output, message = run(*arguments, "--json")
    assert status == 0, message
    return json.loads(output)


def refusal(*arguments):
    status, output, message = run(*arguments)
    assert (status, output) == (2, "")
    return message


def cells(result, model=0):
    return tuple(result["models"][model]["counts"].values())


def typed(tp, fp, fn, tn):
    return ["--tp", tp, "--fp", fp, "--fn", fn, "--tn", tn]


@pytest.fixture
def write(tmp_path):
    """Write text, or columns of equal length, to a file."""

    def write(text=None, name="data.csv", encoding="utf-8", **columns):
        if columns:
            text = "\n".join(",".join(map(str, row)) for row in [columns, *zip(*columns.values(), strict=True)])
        (path := tmp_path / name).write_bytes(text.encode(encoding))
        return path

    return write


@pytest.fixture(scope="session")
def application(qapp):
    from gui import theme

    qapp.setOrganizationName("Fourfold tests")
    theme.install()
    return qapp


@pytest.fixture
def window(application, qtbot, tmp_path, monkeypatch, request):
    """The real window, with settings of its own. An exception in any slot, or a leaked thread, fails the test."""
    from PySide6.QtCore import QLocale, QSettings

    from gui import recovery, theme
    from tests.driver import Driver
    from tests.keyboard import Keyboard

    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / "settings"))
    QLocale.setDefault(QLocale(marker.args[0] if (marker := request.node.get_closest_marker("locale")) else "en_GB"))
    for mark, value in asdict(numbers.MARKS).items():  # So that the window's marks do not outlive it.
        monkeypatch.setattr(numbers.MARKS, mark, value)
    monkeypatch.setattr(recovery, "folder", lambda: tmp_path / "recovery")
    theme.apply()
    threads = threading.active_count()
    gc.disable()  # As in the application, where only the UI thread collects.
    driver = Keyboard() if getattr(request, "param", "mouse") == "keyboard" else Driver()
    yield driver
    driver.close()
    application.clipboard().clear()
    gc.collect(1)
    gc.enable()
    assert threading.active_count() == threads
