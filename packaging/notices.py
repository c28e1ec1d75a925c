"""The licence of everything in the bundle, as the one text that About shows."""

import json
import re
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib import metadata
from pathlib import Path

import resources

HERE = Path(__file__).parent
_QT = ("pyside6_essentials", "shiboken6")  # Their wheels carry no licence text.
_QT_NOTICE = """\
Copyright (C) The Qt Company Ltd. and other contributors. Used unmodified under the GNU Lesser General Public
License, version 3, which follows with the GNU General Public License that it builds on. The libraries are separate
files in Fourfold's folder, and you may replace them with your own builds.
Their source code: https://download.qt.io/official_releases/
The components inside Qt and their licences: https://doc.qt.io/qt-6/licenses-used-in-qt.html"""


def _text(*paths: Path) -> str:
    return "\n\n".join(path.read_text("utf-8", "replace").strip() for path in paths)


def _own() -> Iterator[tuple[str, str]]:
    yield "Fourfold", _text(HERE.parent / "LICENSE")
    yield "The Inter typeface", _text(resources.FOLDER / "fonts" / "OFL.txt")
    texts = _text(HERE / "licences" / "LGPL-3.txt", HERE / "licences" / "GPL-3.txt")
    yield f"Qt, PySide6 and Shiboken {metadata.version('shiboken6')}", f"{_QT_NOTICE}\n\n{texts}"
    folders = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix))
    python = next(path for folder in folders for path in folder.glob("LICENSE*.txt"))
    yield f"Python {sys.version.split()[0]}", _text(python)


def _distributions(bundled: set[Path]) -> Iterator[tuple[str, str]]:
    for each in sorted(metadata.distributions(), key=lambda each: each.name.lower()):
        files = [Path(str(file.locate())) for file in each.files or ()]
        if each.name.lower().replace("-", "_") in _QT or bundled.isdisjoint(files):
            continue
        texts = [
            file
            for file in files
            if (file.parent.name == "licenses" or re.search(r"(?i)licen[cs]e|copying|^notice", file.name))
            and file.suffix not in (".py", ".pyc")
        ]
        if not texts:
            raise SystemExit(f"{each.name} is bundled, but its wheel has no licence text.")
        yield f"{each.name} {each.version}", _text(*texts)


def _debian_packages(bundled: set[Path]) -> Iterator[tuple[str, str]]:
    patterns = [f"*/{path.parent.name}/{path.name}" for path in bundled if path.match("*-linux-gnu/lib*.so*")]
    owners = subprocess.check_output(["dpkg-query", "--search", *patterns], text=True) if patterns else ""
    for name in sorted({line.partition(":")[0] for line in owners.splitlines()}):
        yield name, _text(Path("/usr/share/doc") / name / "copyright")


def _conda_packages(bundled: set[Path]) -> Iterator[tuple[str, str]]:
    """The libraries that come with the Python used under Wine."""
    names = {path.name.lower() for path in bundled}  # Those found on the PATH have lost their drive letter.
    for record in sorted(Path(sys.base_prefix).glob("conda-meta/*.json")):
        package = json.loads(record.read_text("utf-8"))
        libraries = (Path(file).name.lower() for file in package["files"] if file.endswith(".dll"))
        if package["name"] != "python" and not names.isdisjoint(libraries):
            texts = Path(package["extracted_package_dir"], "info", "licenses").iterdir()
            yield package["name"], _text(*(text for text in texts if text.suffix not in (".DOCX", ".RTF")))


def write_notices(target: Path, sources: Iterable[str]) -> None:
    """`sources` are the files that the bundle is made from."""
    bundled, rule = set(map(Path, sources)), "=" * 60
    notices = (*_own(), *_distributions(bundled), *_debian_packages(bundled), *_conda_packages(bundled))
    target.write_text("\n\n".join(f"{rule}\n{name}\n{rule}\n\n{text}" for name, text in notices) + "\n", "utf-8")
