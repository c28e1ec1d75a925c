"""A real window with settings of its own. It also runs inside version 0.2.0, so it uses only what both have."""

import gc
import os
import tempfile
from contextlib import contextmanager

from PySide6.QtWidgets import QApplication

from gui import theme
from gui.jobs import share_interpreter
from tests.driver import Driver


@contextmanager
def real_window():
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(XDG_CONFIG_HOME=home, XDG_DATA_HOME=home)
        share_interpreter(QApplication(["Fourfold benchmarks"]))
        theme.install()
        window = Driver()
        gc.freeze()
        window.workspace.begin(None)
        window.settle()
        yield window
        window.close()
