"""The report dialog, through its real widgets."""

from io import BytesIO

import pypdf
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QPageRanges, QPdfWriter

from core.errors import InputError
from gui.dialogs.report import preview
from gui.widgets.dialog import Dialog
from gui.widgets.labels import Label
from gui.widgets.layouts import column
from tests.fitting import faults
from tests.reports import pages, read_back

LABORATORY = "A laboratory’s validation"


def previewed(window):
    return " ".join(pages(BytesIO(window.dialog.preview.pages.content)))


@pytest.fixture
def specimens(window, write):
    path = write(
        specimen=[f"S{at:03}" for at in range(80)],
        Ct=[f"{20 + at / 10:.2f}" for at in range(80)],
        actual=["Detected", "Not Detected"] * 40,
        predicted=["Not Detected"] * 2 + ["Detected", "Not Detected"] * 39,
    )
    window.open(path)
    window.click("Report…")
    return path


@pytest.mark.parametrize("window", ["mouse", "keyboard"], indirect=True)
def test_the_default_is_one_page_and_the_preview_follows_every_choice(window, qtbot, tmp_path):
    window.click("Report…")
    dialog = window.dialog
    assert (dialog.preview.pages.count, dialog.status.plain_text) == (1, "One page")
    assert "How sure we are" in previewed(window)
    window.click("How sure we are")
    assert "How sure we are" not in previewed(window)
    window.type(dialog.choices.title, "For <the> board")
    qtbot.waitUntil(lambda: "For <the> board" in dialog.preview.pages.first_text, timeout=60_000)
    window.click("A paper")
    assert "STARD" in previewed(window)
    window.click("A decision-maker")
    window.export(tmp_path / "board.pptx", "PowerPoint slide")
    text = read_back(tmp_path / "board.pptx")
    assert ("For <the> board" in text, "How sure we are" in text) == (True, False)


def test_an_unticked_section_leaves_the_methods_and_the_stard_list(window, tmp_path):
    window.example("marker")
    window.click("Report…")
    window.click("A paper")
    assert all(part in previewed(window) for part in ("The median of", "Flow of", "Flow. Add any"))
    window.click("Medians and dot plot")
    window.click("Flow diagram")
    assert not any(part in previewed(window) for part in ("The median of", "Flow of", "Flow. Add any"))


def test_a_laboratory_chooses_its_columns_and_is_remembered(window, specimens, tmp_path):
    window.click(LABORATORY)
    window.type(window.dialog.choices.fields["laboratory"], "Virology")
    assert "20.00" not in previewed(window)
    window.click("Show more columns…")
    window.dialog.list.findItems("Ct", Qt.MatchFlag.MatchExactly)[0].setCheckState(Qt.CheckState.Checked)
    window.click("Use these")
    window.export(tmp_path / "lab.docx", "Word")
    text = read_back(tmp_path / "lab.docx")
    assert ("Virology" in text, "1 Detected Not Detected 20.00" in text, "S000" in text) == (True, True, False)
    window.example("marker")
    window.click("Report…")
    assert "Virology" not in previewed(window)
    window.click(LABORATORY)
    assert "Laboratory Virology" in previewed(window)


def test_cases_named_for_one_reader_are_not_named_for_the_next(window, specimens):
    window.click(LABORATORY)
    assert "This report has no specimen IDs." in window.text(window.dialog)
    for answer, is_named in (("Include them", True), ("Leave them out", False), ("Include them", True)):
        window.click(answer)
        assert ("Row in file" in previewed(window)) == is_named
    window.click("Choose the column of IDs…")
    window.dialog.list.findItems("specimen", Qt.MatchFlag.MatchExactly)[0].setCheckState(Qt.CheckState.Checked)
    window.click("Use these")
    assert "S000" in previewed(window)
    window.click("Everything")
    assert "Row in file" not in previewed(window)


def test_what_cannot_be_reported_is_said_and_can_be_mended(window, qtbot):
    window.click("Report…")
    window.click("A paper")
    dialog = window.dialog
    dialog.choices.screened_out.setPlainText("Declined")
    window.click("Export…")
    assert "a reason and a whole number" in dialog.message.plain_text
    dialog.choices.screened_out.setPlainText("Declined: 12")
    qtbot.waitUntil(
        lambda: dialog.preview.pages is not None and "Declined, n = 12" in previewed(window), timeout=60_000
    )
    assert dialog.message.plain_text == ""


@pytest.mark.parametrize(("ranges", "printed"), [("", None), ("2", 1)])
def test_printing_gives_the_pages_of_the_preview(window, specimens, tmp_path, monkeypatch, ranges, printed):
    printer = QPdfWriter(str(path := tmp_path / "printed.pdf"))
    printer.setPageRanges(QPageRanges.fromString(ranges))
    monkeypatch.setattr(preview, "choose_printer", lambda *_: printer)
    window.click(LABORATORY)
    window.click("Print…")
    sheets = pypdf.PdfReader(path).pages
    assert len(sheets) == (printed or window.dialog.preview.pages.count)
    assert sheets[0].images[0].image.convert("L").getextrema()[0] < 60  # It has ink on it.


def test_a_dialog_grows_to_hold_its_message(window):
    dialog = Dialog(window.shell, "Saved", column(Label("Done.")))
    dialog.open()
    window.settle()
    dialog.fail(InputError("A long message. " * 20))
    window.settle()
    assert list(faults(dialog)) == []
