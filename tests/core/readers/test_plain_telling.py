"""What a report must say, or leave unsaid, about thresholds, groups, splits and links."""

import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score

from tests.conftest import results, said
from tests.reports import read_back

AT = np.arange(100)
TRUTH = AT % 2
FIRST, SECOND = 1 + AT % 3 + 2 * TRUTH, 1 + AT % 7 // 3 + 2 * TRUTH


@pytest.mark.parametrize("reader", ["paper", "everything"])
def test_two_readers_are_compared_at_thresholds_that_are_named(write, reader):
    path = write(truth=TRUTH, a=FIRST, b=SECOND)
    options = (path, "--actual", "truth", "--score", "a", "--score", "b", "--for", reader, "--threshold", 3)
    text = said(*options, "--threshold", 4)
    agreement = text.partition("With “a” at 3 or higher and “b” at 4 or higher, the two")[2]
    assert f"{cohen_kappa_score(FIRST >= 3, SECOND >= 4):.3f}" in agreement[:150]
    assert "With “a” at 3 or higher and “b” at 3 or higher, the two" in said(*options)
    if reader == "paper":
        assert f"Taking 4 or higher as positive, the sensitivity was {(SECOND[TRUTH == 1] >= 4).mean():.1%}" in text
        assert "(n = 0)" not in text


@pytest.fixture
def split(write):
    """Of 100, two have no site. Of Leeds's 58, one is equivocal and two lack a result; of York's 40, one does."""
    sites, truth, scores = ["", ""] + ["Leeds"] * 58 + ["York"] * 40, list(TRUTH), list(FIRST)
    truth[5], scores[6], scores[7], scores[70] = "equivocal", "", "", ""
    path = write(site=sites, truth=truth, a=scores)
    return (
        path,
        "--actual",
        "truth",
        "--score",
        "a",
        "--threshold",
        3,
        "--indeterminate",
        "equivocal",
        "--validate-where",
        "site=York",
    )


def test_a_split_is_told_as_a_division(split):
    text = said(*split, "--for", "paper")
    for part in (
        "Of 100 cases, 2 were not analysed",
        "The 98 cases were divided into 58 for development and 40 for validation. Of 58 cases, 3 were not analysed",
        "Of 40 cases, 1 was not analysed (no result, n = 1)",
        "Exclusions from the development data came to 2",
        "2 with a missing value and 1 with an equivocal reference result were left out",
        "in the held-back data, 1 with a missing value was left out",
    ):
        assert part in text
    assert text.count("is not York") == text.count("Development: “site” is not York") == 1
    assert "55 rows used, 40 held back, 2 excluded" in said(*split, "--for", "everything")


@pytest.mark.parametrize("reader", ["paper", "laboratory", "everything"])
def test_nothing_is_concluded_from_one_group(write, reader):
    path = write(site=["Leeds"] * 60 + ["York"] * 40, truth=TRUTH, a=FIRST)
    options = (path, "--actual", "truth", "--score", "a", "--group", "site", "--validate-where", "site=York")
    assert "group" not in said(*options, "--for", reader).lower().replace("groups by “site”", "")
    assert [group["name"] for group in results(*options)["models"][0]["groups"]] == ["Leeds"]


def test_a_rate_that_only_one_group_has_is_not_compared(write):
    path = write(site=np.where(AT % 4, "Leeds", "York"), truth=TRUTH, a=FIRST)
    text = said(path, "--actual", "truth", "--score", "a", "--threshold", 3, "--group", "site", "--for", "paper")
    assert "no group clearly differed from the others in specificity." in text


@pytest.mark.parametrize("zeros", ["", "00"])
def test_a_laboratory_is_told_how_its_files_were_matched(write, report, zeros):
    runs = write(sample=["0011", "0011", "0012", "0013"], run=[71, 72, 73, 74], assay=["neg", "pos", "neg", "pos"])
    truth = write(name="pcr.csv", sample=[f"{zeros}{at}" for at in (13, 12, 11)], pcr=["pos", "pos", "pos"])
    path = report(
        ".html",
        *(runs, "--join", truth, "--on", "sample", "--actual", "pcr", "--predicted", "assay", "--positive", "pos"),
        *("--repeats", "last", "--repeats-by", "run", "--for", "laboratory", "--list-mistakes"),
    )
    text = read_back(path)
    assert ("ignoring leading zeros" in text) == (not zeros)
    assert "4 3 0012 pos neg" in text  # Its row in each file.
    assert "2 4 0011 pos neg 71" in text
    assert text.count("compliance") == 1
