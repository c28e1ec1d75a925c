"""The licence of everything in the bundle, as the one text that About shows."""

import json
import re
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib import metadata
from pathlib import Path
from typing import Any

import resources

HERE = Path(__file__).parent
_QT = ("pyside6_essentials", "shiboken6")  # Their wheels carry no licence text.
_QT_NOTICE = """\
Copyright (C) The Qt Company Ltd. and other contributors. Used unmodified under the GNU Lesser General Public
License, version 3, which follows with the GNU General Public License that it builds on. The libraries are separate
files in Fourfold's folder, and you may replace them with your own builds.
Their source code: https://download.qt.io/official_releases/
The components inside Qt and their licences: https://doc.qt.io/qt-6/licenses-used-in-qt.html"""
_OTHER_HOLDERS = {"encoding_rs": "Mozilla Foundation, and WHATWG (Apple, Google, Mozilla, Microsoft)"}


def _text(*paths: Path) -> str:
    return "\n\n".join(path.read_text("utf-8", "replace").strip() for path in paths)


def _licence(name: str) -> Path:
    if not (path := HERE / "licences" / f"{name}.txt").exists():
        raise SystemExit(f"Something bundled is under the licence {name}. Add its text as {path}.")
    return path


def _own() -> Iterator[tuple[str, str]]:
    yield "Fourfold", _text(HERE.parent / "LICENSE")
    yield "The Inter typeface", _text(resources.FOLDER / "fonts" / "OFL.txt")
    texts = _text(_licence("LGPL-3"), _licence("GPL-3"))
    yield f"Qt, PySide6 and Shiboken {metadata.version('shiboken6')}", f"{_QT_NOTICE}\n\n{texts}"
    folders = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix))
    python = next(path for folder in folders for path in folder.glob("LICENSE*.txt"))
    yield f"Python {sys.version.split()[0]}", _text(python)


def _icu(bundled: set[Path]) -> Iterator[tuple[str, str]]:
    """Qt's wheel for Linux brings it along. Its licence changes between versions."""
    for version in {path.name.split(".")[2] for path in bundled if path.name.startswith("libicuuc.so.")}:
        yield f"International Components for Unicode (ICU) {version}", _text(_licence(f"ICU-{version}"))


def _crates(wheel: metadata.Distribution) -> list[dict[str, Any]]:
    """A wheel made from Rust lists its crates in a bill of materials, though not their licence texts."""
    bills = [file for file in wheel.files or () if file.match("sboms/*.cyclonedx.json")]
    parts = [part for bill in bills for part in json.loads(bill.read_text("utf-8"))["components"]]
    return [part for part in parts if part["purl"].startswith("pkg:cargo/") and part.get("scope") != "excluded"]


def _licences_used(expression: str) -> list[str]:
    """All of those joined by AND. Where there is a choice, MIT or else the first."""
    choices = [re.split(r"\s+OR\s+", part.strip("() ")) for part in expression.split(" AND ")]
    return ["MIT" if "MIT" in choice else choice[0].partition(" WITH ")[0] for choice in choices]


def _rust(bundled: set[Path]) -> Iterator[tuple[str, str]]:
    used = set()
    for wheel in _wheels(bundled):
        lines = []
        for crate in _crates(wheel):
            name, licences = crate["name"], _licences_used(crate["licenses"][0]["expression"])
            authors = re.sub(r"\s*<.*?>", "", crate.get("author", "")) or f"the authors of {name}"
            holders = ", ".join(filter(None, (authors, _OTHER_HOLDERS.get(name))))
            lines.append(f"{name} {crate['version']}: {' and '.join(licences)}. Copyright {holders}")
            used.update(licences)
        if lines:
            yield f"The Rust crates in {wheel.name}, whose licences follow", "\n".join(lines)
    for licence in sorted(used):
        yield f"The licence {licence}", _text(_licence(licence))


def _wheels(bundled: set[Path]) -> Iterator[metadata.Distribution]:
    for each in sorted(metadata.distributions(), key=lambda each: each.name.lower()):
        if any(Path(str(file.locate())) in bundled for file in each.files or ()):
            yield each


def _distributions(bundled: set[Path]) -> Iterator[tuple[str, str]]:
    for each in _wheels(bundled):
        if each.name.lower().replace("-", "_") in _QT:
            continue
        files = [Path(str(file.locate())) for file in each.files or ()]
        texts = [
            file
            for file in files
            if (
                ".dist-info/licenses/" in file.as_posix()
                or file.parent.name == "licenses"
                or re.search(r"(?i)licen[cs]e|copying|^notice", file.name)
            )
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


def _pythons_libraries(bundled: set[Path]) -> Iterator[tuple[str, str]]:
    """Those that a Python for Linux keeps beside its own, with no licence texts."""
    libraries = (path for path in bundled if path.parent == Path(sys.base_prefix, "lib") and ".so" in path.suffixes)
    for name in sorted({path.name.partition(".")[0] for path in libraries}):
        if name in ("libcrypto", "libssl"):
            yield f"OpenSSL’s {name}", f"Copyright The OpenSSL Project Authors.\n\n{_text(_licence('Apache-2.0'))}"
        elif not name.startswith("libpython"):
            yield name, _text(_licence(name))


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
    finders = (_icu, _distributions, _rust, _debian_packages, _pythons_libraries, _conda_packages)
    notices = [*_own(), *(notice for find in finders for notice in find(bundled))]
    target.write_text("\n\n".join(f"{rule}\n{name}\n{rule}\n\n{text}" for name, text in notices) + "\n", "utf-8")
