"""What the bundle leaves out."""

import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from PyInstaller.depend.analysis import PyiModuleGraph
from PyInstaller.depend.bindepend import get_imports

MODULES = [
    *(f"scipy.{name}" for name in ("cluster", "fft", "integrate", "interpolate", "io", "ndimage")),
    *(f"scipy.{name}" for name in ("optimize", "signal", "sparse", "spatial", "stats")),
    *(f"pyarrow.{name}" for name in ("flight", "_flight", "_s3fs", "_gcsfs", "_azurefs", "tests")),
    *(f"PIL.{name}" for name in ("_avif", "_webp", "_imagingcms", "_imagingft", "_imagingtk", "ImageQt")),
    *(f"PySide6.Qt{name}" for name in ("Network", "Qml", "Quick", "QuickWidgets")),
    *("matplotlib.pyplot", "setuptools", "tkinter", "sqlite3", "readline", "curses", "_uuid"),
]

_FILES = re.compile(
    r"""
    pyarrow/(include|includes|src|tests)/ | pyarrow/.*\.(pyx|pxd|pxi|lib)$
    | arrow_(python_)?flight | arrow_(s3|gcs|azure)
    | PySide6/(Qt/)?translations/ | opengl32sw | Qt6?(Network|Qml|Quick|Pdf|VirtualKeyboard|EglF)
    | plugins/(egldeviceintegrations|generic|networkinformation|tls)/
    | plugins/imageformats/(?!(lib)?qsvg)
    | plugins/platforms/(lib)?q(eglfs|linuxfb|minimal|vkkhrdisplay|vnc|direct2d)
    | virtualkeyboardplugin | libqgtk3
    | mpl-data/(sample_data|images)/
    | ^ucrtbase | ^api-ms-win-  # Part of Windows since version 10.
    """,
    re.VERBOSE,
)

# Graphics, fonts and the C++ runtime must be the desktop's own. These few are absent from many desktops, or go by
# another name there, and a user without root could not add them.
LINUX_LIBRARIES = [
    *(f"libxcb-{name}.*" for name in ("cursor", "icccm", "image", "keysyms", "render-util", "util")),
    *("libbz2.*", "libcrypto.*", "libffi.*", "libssl.*"),
]


def pythons_own_libraries(binaries: list[tuple[str, str, str]]) -> Iterator[tuple[str, str, str]]:
    """A Python such as conda's brings newer ones than the system's, of the same names, and fails with those."""
    folder = Path(sys.base_prefix, "lib")
    modules = (source for name, source, _ in binaries if "lib-dynload" in name)
    for name in {name for module in modules for name, _ in get_imports(module)}:
        if (folder / name).exists():
            yield name, str(folder / name), "BINARY"


def stripped(entry: tuple[str, str, str], folder: Path) -> tuple[str, str, str]:
    """Python's own libraries can be mostly debugging symbols. Some in wheels would not survive stripping."""
    name, source, kind = entry
    if kind not in ("BINARY", "EXTENSION") or "site-packages" in source or not source.startswith(sys.base_prefix):
        return entry
    copy = folder / Path(name).name
    subprocess.run(["strip", "--strip-debug", "-o", copy, source], check=True)
    return name, str(copy), kind


def forbid_imports(graph: PyiModuleGraph) -> None:
    """Importing a module that is left out would pass every test, and fail only on a user's computer."""
    for module in MODULES:
        for importer, _ in graph.get_importers(module):
            if importer.partition(".")[0] in ("core", "gui", "resources"):
                raise SystemExit(f"{importer} imports {module}, which packaging/trimming.py leaves out.")


def is_kept(path: str) -> bool:
    return not _FILES.search(path.replace("\\", "/"))
