"""Each format, read back, holds the same numbers as the JSON, and users' text stays text."""

import re
import subprocess
import sys
from xml.etree import ElementTree

import docx
import openpyxl
import pypdf
import pytest

from core.analysis import Analysis
from core.charts import render
from core.evaluation import evaluate
from core.files.cases.importing import import_file
from core.files.cases.roles import Hints
from core.model import Model
from core.reports.assembly import assemble
from core.reports.case_list import export_cases
from core.sections.blocks import Figure
from core.sections.cases import Cases
from core.source import Source
from core.wording.selections import Listed, Selection
from tests import awkward
from tests.conftest import DATA, refusal, results, run, typed
from tests.reports import DOCUMENTS, read_back


@pytest.mark.parametrize("suffix", DOCUMENTS)
def test_a_report_has_the_numbers_of_the_json(tmp_path, suffix):
    source = DATA / "made" / "knime_scored.csv"
    figures = results(
        source,
        "--actual",
        "Churn",
        "--score",
        "P (Churn=yes)",
        "--cost-fn",
        5,
        "--report",
        path := tmp_path / f"r{suffix}",
    )
    text, metrics = read_back(path), figures["models"][0]["metrics"]
    for key in ("sensitivity", "specificity", "precision", "npv"):
        assert f"{metrics[key]['value']:.1%}" in text
        assert f"{metrics[key]['high']:.1%}" in text
    for key in ("auc", "f1", "brier"):
        assert f"{metrics[key]['value']:.3f}" in text
    assert all(part in text for part in ("knime_scored.csv", "Wilson 1927", "SHA-256", "Counts edited by hand No"))
    assert str(source.parent) not in text


@pytest.mark.parametrize("suffix", DOCUMENTS)
def test_users_text_stays_text(tmp_path, suffix):
    results(
        awkward.write(tmp_path),
        *awkward.ARGUMENTS,
        "--title",
        "<b>=1+1\x07",
        "--report",
        path := tmp_path / f"r{suffix}",
    )
    text = read_back(path).replace(" ", "")
    for label in awkward.READABLE:
        assert label.replace(" ", "") in text


def test_word_and_pdf_have_real_structure(tmp_path):
    for name in ("r.docx", "r.pdf"):
        results(*typed(35, 15, 5, 45), "--paper", "Letter", "--report", tmp_path / name)
    document, pages = docx.Document(tmp_path / "r.docx"), pypdf.PdfReader(tmp_path / "r.pdf").pages
    assert [part.text for part in document.paragraphs if part.style.name == "Heading 1"] == [
        "Summary",
        "All metrics",
        "Methods",
    ]
    assert [box.text for box in document.tables[0].rows[1].cells][1:] == ["35", "15", "50"]
    assert pages[0].mediabox.width == 612
    assert all(
        part in pages[0].extract_text() for part in ("Page 1 of", "35 found", "87.5%", "Clearly better", "plausibly")
    )


@pytest.fixture
def evaluation(tmp_path):
    source = Source("", awkward.ACTUAL, group=awkward.GROUP, identifier="id")
    project, dataset = import_file(
        awkward.write(tmp_path), source, [Model(awkward.SCORE, True), Model("p")], Hints(awkward.POSITIVE)
    )
    return evaluate(project.with_setting(cost_fn=3, prevalence=0.2), Analysis(dataset))


def test_every_chart_saves_as_svg_and_pdf_and_has_its_data(evaluation):
    charts = [
        block.chart
        for section in assemble(evaluation).sections
        for block in section.blocks
        if isinstance(block, Figure)
    ]
    assert len(charts) == 17
    for chart in charts:
        assert ElementTree.fromstring(render.picture(chart, render.ONE_COLUMN, "svg")).tag.endswith("svg")
        headers, rows = chart.data()
        assert chart.summary and {len(row) for row in rows} == {len(headers)}
    assert render.picture(charts[0], render.SLIDE, "pdf").startswith(b"%PDF")


def test_exported_cases_stay_text(evaluation, tmp_path):
    cases = Cases(evaluation, Selection(Listed.FN))
    export_cases(cases, tmp_path / "c.xlsx")
    _, *rows = openpyxl.load_workbook(tmp_path / "c.xlsx").active.rows
    assert len(rows) == evaluation.counts.fn > 0
    for number, identifier, actual, *_ in rows:
        assert (identifier.value, actual.value, actual.data_type) == (f"{number.value - 2:04}", "=1+1", "s")
    export_cases(cases, tmp_path / "c.csv")
    assert ",'=1+1," in (tmp_path / "c.csv").read_text("utf-8-sig")


def test_a_report_never_replaces_the_data(tmp_path):
    (source := tmp_path / "d.xlsx").write_bytes(content := (DATA / "made" / "report_with_totals.xlsx").read_bytes())
    assert "the data being analysed" in refusal(
        source, "--actual", "Actual", "--predicted", "Predicted", "--report", source
    )
    assert source.read_bytes() == content
    assert "folder does not exist" in refusal(*typed(1, 2, 3, 4), "--report", tmp_path / "no" / "r.html")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--tp", 1], "all four counts"),
        (typed(-1, 2, 3, 4), "negative"),
        ([*typed(1, 2, 3, 4), "--prevalence", 5], "prevalence"),
        ([*typed(1, 2, 3, 4), "--confidence", 95], "0.95"),
        ([*typed(1, 2, 3, 4), "--metrics", "recal"], "“recal”"),
        ([*typed(1, 2, 3, 4), "--choose", "youden"], "--score"),
        ([*typed(1, 2, 3, 4), "--report", "r.txt"], ".pdf"),
    ],
)
def test_bad_options_get_one_plain_message(arguments, cause):
    message = refusal(*arguments)
    assert cause in message
    assert message.count("\n") == 1


def test_only_the_metrics_asked_for():
    assert list(results(*typed(1, 2, 3, 4), "--metrics", "f1,npv")["models"][0]["metrics"]) == ["npv", "f1"]
    assert "Sensitivity" not in run(*typed(1, 2, 3, 4), "--metrics", "f1")[1]


def test_typed_counts_load_no_heavy_library():
    script = (
        "import sys; from core.cli.run import main; main(sys.argv[1:]); sys.exit(' "
        "'.join({'PySide6', 'pandas', 'pyarrow', 'matplotlib', 'scipy'} & set(sys.modules)) or 0)"
    )
    done = subprocess.run(
        [sys.executable, "-c", script, *map(str, typed(1, 2, 3, 4))], capture_output=True, text=True, encoding="utf-8"
    )
    assert (done.returncode, done.stderr) == (0, "")


def test_single_cases_are_in_a_report_only_when_asked_for(write):
    path = write(name_of=[f"P{at:03}" for at in range(420)], truth=[1, 0] * 210, guess=[1] * 420)
    options = (path, "--actual", "truth", "--predicted", "guess", "--identifier", "name_of")
    assert re.findall(r"P\d{3}", run(*options)[1]) == []
    listed = run(*options, "--list-mistakes")[1]
    assert re.findall(r"P\d{3}", listed) == [f"P{at:03}" for at in range(1, 400, 2)]
    assert "the first 200 of 210 rows" in listed


def test_a_saved_project_lists_no_cases_until_asked_again(write, tmp_path):
    path, project = write(who=["S-17", "S-18"], truth=[1, 0], guess=[0, 0]), tmp_path / "work.fourfold"
    run(path, "--actual", "truth", "--predicted", "guess", "--identifier", "who", "--list-mistakes", "--save", project)
    assert ("S-17" in run(project)[1], "S-17" in run(project, "--list-mistakes")[1]) == (False, True)
