"""The window asks how a study was run, and then tells what it did."""

import pytest
from msgspec.structs import replace
from PySide6.QtWidgets import QLineEdit

from core.files.project_file import open_project, save_project
from gui.dialogs.design_question import DesignQuestion
from tests.conftest import run
from tests.designs import audit, visits
from tests.driver import visible


def answer(window, way=None):
    (question,) = visible(window.shell, DesignQuestion)
    if way:
        window.click(way, question)
    window.click("Continue", question)


def test_partial_checking_is_asked_about_and_estimated(window, write):
    window.open(write(**audit()))
    assert "4,900 cases were never checked" in window.text(window.dialog)
    answer(window)
    assert window.cells == (200, 100, 3, 97)
    assert window.sidebar.grid.cells["fn"].name.endswith("≈ 150")
    assert "stand for about 150" in window.text()
    window.click("How many more should I check?")
    assert "Check about this many more" in window.text(window.dialog)


@pytest.mark.parametrize(("way", "rows"), [(None, len(visits()["ill"])), ("Use only the first row of each", 150)])
def test_repeats_are_asked_about(window, write, way, rows):
    columns = visits()
    window.open(write(**{name: columns[name] for name in ("Patient ID", "ill", "risk")}))
    answer(window, way)
    assert sum(window.cells) == rows
    assert ("of 150 patients" in window.text()) == (way is None)
    assert window.document.state.analysis.dataset.identifiers is None


@pytest.mark.parametrize("cleared_checked", [100, 0])
def test_every_page_copes_with_a_design(window, write, cleared_checked):
    columns = audit(cleared_checked, min(cleared_checked, 3))
    scores = [flagged / 2 + at % 49 / 100 for at, flagged in enumerate(columns["flagged"])]
    window.open(write(fraud=columns["fraud"], risk=scores))
    answer(window)
    pages = [window.text() for _ in window.every_page()]
    assert any("never checked" in text for text in pages) == (not cleared_checked)


def test_typed_counts_take_the_unchecked(window):
    for key, cases in zip(("tp", "fp", "fn", "tn"), (200, 100, 3, 97), strict=True):
        window.type(window.cell(key), str(cases))
    window.menu("unchecked")
    window.type(visible(window.dialog, QLineEdit)[1], "4900", then=None)
    window.click("OK")
    assert "stand for about 150" in window.text()
    window.type(window.cell("tn"), "47")
    assert "stand for about 297" in window.text()


def test_a_project_saved_before_the_question_asks_it(window, write, tmp_path):
    saved = tmp_path / "p.fourfold"
    run(write(**audit()), "--actual", "fraud", "--predicted", "flagged", "--unchecked-at-random", "--save", saved)
    project, dataset = open_project(saved)
    save_project(saved, replace(project, source=replace(project.source, unchecked_at_random=False)), dataset)
    assert "--sampled-by" in run(saved)[2]
    assert "stand for about 150" in " ".join(run(saved, "--sampled-by", "flagged")[1].split())
    window.open(saved, confirm=False)
    answer(window)
    assert "stand for about 150" in window.text()
