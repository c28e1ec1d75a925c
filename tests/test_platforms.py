"""What the frozen program and its installers promise."""

import re
import runpy
import sys
import tomllib
from importlib import metadata
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has xdg-open.")
@pytest.mark.parametrize("users_own", ["", "/opt/lab/lib"])
def test_open_it_passes_on_none_of_the_frozen_programs_libraries(window, qtbot, tmp_path, monkeypatch, users_own):
    (opener := tmp_path / "xdg-open").write_text(
        f'#!/bin/sh\necho "$LD_LIBRARY_PATH|$QT_PLUGIN_PATH|$1" >"{tmp_path}/seen"\n'
    )
    window.menu("report")
    window.choose(window.dialog.format, "Web page")
    with window.choosing(report := tmp_path / "ward 3.html"):
        window.click("Export…")
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    bundle = {"LD_LIBRARY_PATH": f"/bundle:{users_own}", "LD_LIBRARY_PATH_ORIG": users_own, "QT_PLUGIN_PATH": "/bundle"}
    for name, value in (bundle | {"PATH": str(tmp_path)}).items():
        monkeypatch.setenv(name, value)
    window.click("Open it")
    assert "found no program" in window.text(window.dialog)
    opener.chmod(0o755)
    window.click("Open it")
    seen = tmp_path / "seen"
    qtbot.waitUntil(lambda: seen.exists() and seen.read_text().endswith("\n"), timeout=30_000)
    assert (seen.read_text(), window.dialog) == (f"{users_own}||{report.as_uri()}\n", None)


def test_the_oldest_macos_promised_is_what_the_locked_qt_needs():
    packages = tomllib.loads((ROOT / "uv.lock").read_text("utf-8"))["package"]
    wheels = next(package["wheels"] for package in packages if package["name"] == "pyside6-essentials")
    (oldest,) = set(re.findall(r"macosx_(\d+)_0", str(wheels)))
    assert f'"LSMinimumSystemVersion": "{oldest}.0"' in (ROOT / "packaging" / "fourfold.spec").read_text("utf-8")
    assert f"## macOS {oldest} or later" in (ROOT / "docs" / "installing.md").read_text("utf-8")


def test_the_notices_cover_what_is_built_into_the_wheels(tmp_path):
    files = [str(file.locate()) for name in ("python-calamine", "pyside6-essentials") for file in metadata.files(name)]
    runpy.run_path(ROOT / "packaging" / "notices.py")["write_notices"](tmp_path / "notices.txt", files)
    notices = (tmp_path / "notices.txt").read_text("utf-8")
    assert re.search(r"^calamine [\d.]+: MIT\. Copyright \w", notices, re.MULTILINE)
    assert "The licence Zlib" in notices and "WHATWG" in notices
    assert ("International Components for Unicode (ICU)" in notices) == any("libicuuc" in file for file in files)
