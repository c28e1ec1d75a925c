"""What holds for several readers, or in every format."""

import random
import statistics
import zipfile

import docx
import openpyxl
import pytest

from tests import awkward
from tests.conftest import refusal, run, said, typed
from tests.core.readers.studies import ASSAY
from tests.reports import DOCUMENTS, pages, read_back
from tests.simulated import tickets


@pytest.mark.parametrize("suffix", DOCUMENTS)
@pytest.mark.parametrize("reader", ["decision", "paper", "laboratory"])
def test_users_text_stays_text_for_every_reader(report, tmp_path, reader, suffix):
    title = '"}</style><b>&P&R'
    path = report(suffix, awkward.write(tmp_path), *awkward.ARGUMENTS, "--title", title, "--for", reader)
    text = read_back(path).replace(" ", "")
    assert all(label.replace(" ", "") in text for label in (title, awkward.POSITIVE, awkward.NEGATIVE, awkward.ACTUAL))
    if suffix == ".html":
        assert path.read_text("utf-8").count("</style>") == 1
    if suffix == ".xlsx":
        assert b"&amp;&amp;P&amp;&amp;R" in zipfile.ZipFile(path).read("xl/worksheets/sheet1.xml")


def test_the_methods_describe_money_and_zones_where_they_are_reported(write):
    rng = random.Random(5)
    risk = [round(rng.random() ** 2, 3) for _ in range(600)]
    path = write(left=[int(rng.random() < p) for p in risk], risk=risk, value=[rng.randint(50, 900) for _ in risk])
    options = (path, "--actual", "left", "--score", "risk", "--zone", 0.1, 0.7)
    options += ("--amount", "value", "--success-rate", 0.3, "--cost-action", 40)
    money = ("valued at its own “value”", "work for 30% of catches", "Ranking by expected value (“risk × value”)")
    zones = "rule out (below 0.1), grey zone (0.1 to below 0.7) and rule in (0.7 or higher)"
    full, paper = (said(*options, "--for", reader).partition("Methods =")[2] for reader in ("everything", "paper"))
    assert all(part in full for part in (*money, zones))
    assert [part for part in (*money, zones) if part in paper] == [zones]


def test_reports_on_many_classes_say_each_thing_once_and_judge_no_single_class(write):
    options = (write(**tickets()), "--actual", "topic", "--predicted", "guess", "--certainty", "sure")
    assert said(*options).split("The evidence")[0].count("go through unreviewed") == 1
    assert "accuracy says little" not in said(*options, "--for", "laboratory")


def test_a_long_text_in_a_workbooks_table_wraps_in_a_row_that_holds_it(report, specimens):
    sheet = openpyxl.load_workbook(report(".xlsx", specimens, *ASSAY[:-1], "paper")).worksheets[-1]
    merged = {span.start_cell.coordinate for span in sheet.merged_cells.ranges}
    long = [cell for cell in sheet["B"] if len(cell.value or "") > 34 and cell.coordinate not in merged]
    assert long
    assert all(cell.alignment.wrap_text and sheet.row_dimensions[cell.row].height >= 45 for cell in long)


def test_every_page_has_the_title_and_its_number(report, specimens):
    options = (specimens, *ASSAY, "--list-all", "--title", "Assay & lot 7")
    found = pages(report(".pdf", *options))
    assert len(found) > 4
    assert all(f"Assay & lot 7 Page {at} of {len(found)}" in page for at, page in enumerate(found, 1))
    footer = docx.Document(report(".docx", *options)).sections[0].footer.paragraphs[0]
    assert footer.text.startswith("Assay & lot 7")
    assert footer._p.xpath(".//w:fldSimple/@w:instr") == ["PAGE", "NUMPAGES"]
    assert openpyxl.load_workbook(report(".xlsx", *options)).active.oddFooter.right.text == "Page &P of &N"
    assert 'counter(page) " of " counter(pages)' in report(".html", *options).read_text("utf-8")


def test_a_saved_project_keeps_its_details_and_finds_its_other_columns(report, specimens, tmp_path):
    run(specimens, *ASSAY, "--lot", "L-77", "--save", project := tmp_path / "work.fourfold")
    assert "All metrics" in read_back(report(".html", project))
    options = (project, "--for", "laboratory", "--list-columns", "Ct")
    assert all(part in read_back(report(".html", *options)) for part in ("L-77", "2 Detected NEG 25.80"))
    specimens.unlink()
    assert "needs “data.csv”" in refusal(*options, "--report", tmp_path / "r.html")


def test_many_classes_for_each_reader(write):
    rng = random.Random(2)
    truth = [rng.choice("abcd") for _ in range(200)]
    guess = [each if rng.random() < 0.8 else rng.choice("abcd") for each in truth]
    right = sum(a == b for a, b in zip(truth, guess, strict=True))
    for reader in ("decision", "paper", "laboratory"):
        text = said(write(truth=truth, guess=guess), "--actual", "truth", "--predicted", "guess", "--for", reader)
        assert f"{right / 200:.1%}" in text
    found = {
        name: statistics.mean(b == name for a, b in zip(truth, guess, strict=True) if a == name) for name in "abcd"
    }
    worst = min(found, key=found.get)
    text = said(write(truth=truth, guess=guess), "--actual", "truth", "--predicted", "guess", "--for", "decision")
    assert f"“{worst}” did worst here, with {found[worst]:.0%} right" in text


def test_a_pdf_says_when_it_lacks_a_letter(tmp_path):
    status, _, message = run(*typed(9, 1, 1, 9), "--title", "Trial \U00010d00", "--report", path := tmp_path / "r.pdf")
    assert status == 0
    assert "No font on this computer" in message
    assert all(part in pages(path)[0] for part in ("Trial □", "No font on this computer"))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--for", "paper", "--report", "r.pptx"], "only with --for decision"),
        (["--lot", "7"], "--lot does not apply"),
        (["--for", "paper", "--json"], "--for does not apply"),
        (["--for", "paper", "--screened-out", "Declined"], "a reason and a whole number"),
        (["--for", "laboratory", "--list-all"], "typed counts"),
    ],
)
def test_options_that_cannot_apply_are_refused(options, cause):
    assert cause in refusal(*typed(9, 1, 1, 9), *options)
