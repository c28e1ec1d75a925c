"""The `fourfold` command. It says what to do where Qt itself would abort."""

import gc
import multiprocessing
import os
import sys
from pathlib import Path

from core import __version__

_USAGE = "Usage: fourfold [FILE...]\nOpens the window, with any data files as one, or with a .fourfold project."
_NO_DISPLAY = (
    "Fourfold needs a desktop to show its window, and no display was found.\n"
    "Run it from a desktop session (or over `ssh -X`), or use fourfold-cli, which needs no window."
)
_NO_LIBRARIES = (
    "Fourfold could not open its window. Either the display cannot be reached, or system libraries are missing.\n"
    "On Debian or Ubuntu, install them with:\n"
    "  sudo apt install libegl1 libgl1 libglib2.0-0 libdbus-1-3 libfontconfig1 libx11-xcb1 libxkbcommon-x11-0 \\\n"
    "    libxcb-cursor0 libxcb-icccm4 libxcb-image0 libxcb-keysyms1 libxcb-randr0 libxcb-render-util0 \\\n"
    "    libxcb-shape0 libxcb-xkb1\n"
    "fourfold-cli needs none of these."
)


def _has_display() -> bool:
    return sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")))


def main() -> int:
    multiprocessing.freeze_support()
    arguments = sys.argv[1:]
    if arguments and arguments[0] in ("-h", "--help", "--version"):
        print(f"Fourfold {__version__}" if arguments[0] == "--version" else _USAGE)
        return 0
    if any(argument.startswith("--") for argument in arguments):
        print(f"{_USAGE}\nIt takes no options: fourfold-cli does.", file=sys.stderr)
        return 2
    if not _has_display():
        print(_NO_DISPLAY, file=sys.stderr)
        return 1
    gc.disable()  # Loading leaves next to nothing to collect.
    try:
        from gui import launch
    except ImportError as error:
        print(f"{_NO_LIBRARIES}\n({error})", file=sys.stderr)
        return 1
    return launch.run(list(map(Path, arguments)), _NO_LIBRARIES)
