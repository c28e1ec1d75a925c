"""Every page, for every kind of evidence, at every size."""

import pytest
from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from gui.blocks.canvas import Canvas
from gui.blocks.figure import FigureView
from gui.panels.card import Card
from tests import fitting
from tests.driver import visible

SIZES = {
    "narrowest": ((900, 700), "text_size:Normal"),
    "small": ((960, 700), "scheme:Dark"),
    "laptop": ((1366, 768), "scheme:Light"),
    "large": ((2560, 1440), "scheme:Dark"),
    "small with larger text": ((960, 700), "text_size:Larger"),
    "laptop with larger text": ((1366, 768), "text_size:Larger"),
}


def resize(window, size):
    window.shell.resize(*size)
    window.settle()
    assert window.shell.size().toTuple() == size


def faults(window):
    for canvas in visible(window.page, Canvas):
        canvas._resizing.stop()
        canvas._resizing.timeout.emit()
        window.page.ensureWidgetVisible(canvas)
        window.settle()
    return [f"{window.workspace.tabs.kind.name}: {fault}" for fault in fitting.faults(window.shell)]


@pytest.mark.parametrize("evidence", ["validation", "fraud", "models", "groups", "classes"])
@pytest.mark.parametrize("size", SIZES)
def test_nothing_is_cut_and_nothing_scrolls_sideways(window, size, evidence):
    pixels, preference = SIZES[size]
    window.menu(preference)
    resize(window, pixels)
    window.example(evidence)
    if evidence == "validation":
        for counts in ((100, 9, 18, 267), (90, 1, 28, 275), (116, 30, 2, 246)):
            window.add_model(counts)
        window.go("Threshold")
        window.click("Show an illustration")
    if evidence in ("validation", "models"):
        window.set_costs(cost_fn="300", cost_fp="40")
    found = [fault for _ in window.every_page() for fault in faults(window)]
    assert not found, "\n".join(found)


@pytest.mark.parametrize("size", ["narrowest", "laptop with larger text"])
def test_long_class_names_are_shown_whole(window, size):
    pixels, preference = SIZES[size]
    window.menu(preference)
    resize(window, pixels)
    window.click("Rename")
    for key, name in {"positive": "Readmitted after discharge", "negative": "No hospital discharge"}.items():
        window.type(window.sidebar.naming.fields[key], name)
    assert "…" not in "".join(window.charts()["Out of 100 patients"].chart.classes)
    found = [fault for _ in window.every_page() for fault in faults(window)]
    assert not found, "\n".join(found)


@pytest.mark.parametrize("size", ["narrowest", "laptop"])
@pytest.mark.parametrize("evidence", ["no cases", "one class", "scores of one class", "agreement"])
def test_cards_keep_their_width_when_others_have_nothing_to_show(window, write, size, evidence):
    resize(window, SIZES[size][0])
    window.menu("new")
    if evidence == "one class":
        window.type(window.cell("tp"), "7")
    elif evidence == "scores of one class":
        window.open(write(y=[1, 1, 1], score=[2.5, 3.5, 7.5]))
        assert window.document.project.source
    elif evidence == "agreement":
        window.example("marker")
        window.document.edit("compare with a test", replace(window.document.project, agreement=True))
    found = []
    for page in window.every_page():
        found += faults(window)
        found += [f"{page.accessibleName()}: a card is squeezed" for card in visible(page, Card) if card.width() < 200]
    assert not found, "\n".join(found)


def test_cut_text_is_noticed(window):
    window.page.meaning.setFixedHeight(60)
    window.workspace.tabs.export.setFixedWidth(30)
    found = " ".join(faults(window))
    assert ("misses 5.” is cut" in found, "“Report…” is squeezed" in found) == (True, True)


@pytest.mark.parametrize("example", ["first_look", "renewals", "spam"])
def test_a_legend_stays_by_its_picture_on_a_large_screen(window, example):
    resize(window, (2560, 1440))
    window.example(example)
    assert faults(window) == []
    figure = visible(window.page.picture, FigureView)[0]
    image = figure.canvas.grab().toImage()
    ground = image.pixel(0, image.height() - 1)
    lowest = next(
        y
        for y in reversed(range(image.height()))
        if any(image.pixel(x, y) != ground for x in range(0, image.width(), 3))
    )
    assert image.height() - lowest < 100
    assert figure.legend.isHidden() or figure.legend.y() - figure.canvas.geometry().bottom() < 20


def test_cards_stack_and_the_inputs_fold_away(window):
    page = window.page
    assert page.meaning.y() == page.picture.y()
    resize(window, (900, 700))
    assert (page.meaning.x() == page.picture.x(), window.sidebar.isVisible()) == (True, True)
    QTest.keyClick(window.shell, Qt.Key.Key_F9)
    window.settle()
    assert (page.meaning.y() == page.picture.y(), window.sidebar.isVisible()) == (True, False)
    window.click("What if “at risk” is rarer where I use it?")
    assert window.sidebar.setting.prevalence.hasFocus()
    window.menu("fold")
    window.click("› Inputs")
    assert window.sidebar.isVisible()
