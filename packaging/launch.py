"""The entry script of both frozen programs, which differ only in their name and in having a console."""

import multiprocessing
import os
import sys
from pathlib import Path


def cache_folder() -> Path:
    if sys.platform == "win32":
        return Path(os.environ.get("LOCALAPPDATA") or Path.home() / "AppData" / "Local") / "Fourfold" / "cache"
    if sys.platform == "darwin":
        return Path.home() / "Library" / "Caches" / "Fourfold"
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "Fourfold"


multiprocessing.freeze_support()  # A reader's child process starts here too, and goes no further.
# matplotlib lists the computer's fonts once and keeps the list here, apart from any matplotlib of the user's.
os.environ["MPLCONFIGDIR"] = str(cache_folder())
if Path(sys.executable).stem.lower().endswith("-cli"):
    from core.cli import console as main
else:
    from gui.app import main
sys.exit(main())
