"""The report for a laboratory."""

import re

import pytest

from tests.conftest import refusal, results, said
from tests.core.readers.studies import ASSAY, MARKER, cohort, wilson
from tests.reports import DOCUMENTS, read_back


def test_a_laboratorys_methods_describe_only_its_own_test(write):
    methods = said(write(**cohort(1)), *MARKER, "--score", "other", "--for", "laboratory").partition("Methods")[2]
    assert ("“marker” was 55 or higher" in methods, "“other”" in methods) == (True, False)


@pytest.mark.parametrize("suffix", DOCUMENTS)
def test_a_laboratory_gets_its_disagreements_as_they_were_written(report, specimens, suffix):
    details = ("--laboratory", "Virology", "--instrument", "Bench 2", "--lot", "L-77", "--tested", "2 to 9 March")
    lists = ("--list-mistakes", "--list-columns", "ct")
    text = read_back(report(suffix, specimens, *ASSAY, *details, *lists, "--goal", "specificity=0.9"))
    assert all(part in text for part in (*details[1::2], "Every goal was met", "Resolution", "Approved by"))
    assert re.findall(r"S\d{3} .*? \d\d\.\d\d", text) == [
        "S057 Detected Not Detected 25.70",
        "S058 Detected NEG 25.80",
        "S159 Not Detected Detected 35.90",
        "S059 Detected Invalid 25.90",
    ]
    assert f"{57 / 59:.1%}" in text
    assert f"{wilson(57, 59).high:.1%}" in text
    assert not re.search("PRIVATE|[Pp]recision|[Mm]odel", text)


def test_a_laboratory_names_specimens_only_when_asked(specimens):
    text = said(specimens, *ASSAY)
    assert "1 Detected Not Detected 2 Detected NEG 3 Not Detected Detected" in text
    assert re.findall(r"S\d{3}|Row numbers", text + said(specimens, *ASSAY, "--for", "everything")) == []
    assert len(set(re.findall(r"S\d{3}", said(specimens, *ASSAY, "--list-all")))) == 160


@pytest.mark.parametrize(
    ("goals", "conclusion"),
    [
        ([], "No goals were set."),
        (["sensitivity=0.8", "specificity=0.9"], "Every goal was met."),
        (["sensitivity=0.88"], "met only with the equivocal results set aside"),  # 57 of 59, but not 57 of 60.
        (["sensitivity=0.95", "specificity=0.9"], "not shown to be met. Met: 1 of 2."),
        (["sensitivity=0.999", "specificity=0.99"], "The goals were not met."),
    ],
)
def test_the_worst_goal_decides_a_laboratorys_conclusion(specimens, goals, conclusion):
    assert conclusion in said(specimens, *ASSAY, *(part for goal in goals for part in ("--goal", goal)))


def test_a_list_too_long_for_a_report_is_refused(write):
    path = write(y=[1, 0] * 2501, p=[1, 0] * 2501)
    assert "at most 5,000 rows" in refusal(
        path, "--actual", "y", "--predicted", "p", "--for", "laboratory", "--list-all"
    )


def test_an_equivocal_result_that_was_run_again_leaves_no_empty_row(write):
    data = write(specimen=list("aabcd"), PCR=[1, 1, 1, 0, 0], assay=["Invalid", 1, 1, 0, 1])
    options = ("--actual", "PCR", "--predicted", "assay", "--identifier", "specimen", "--indeterminate", "Invalid")
    assert "indeterminate" not in results(data, *options, "--repeats", "last")["models"][0]
