"""The report for a paper."""

import csv
import io
import random
import re
import statistics
import zipfile

import pandas as pd
import pytest
from PIL import Image
from sklearn.metrics import class_likelihood_ratios, roc_auc_score

from tests.conftest import run, said, typed
from tests.core.readers.studies import MARKER, cohort, wilson
from tests.reports import DOCUMENTS, read_back


def test_a_paper_says_what_became_of_words_limits_and_the_unchecked(write):
    data = cohort(1, size=400)
    data["marker"][:7] = ["haemolysed"] * 2 + [""] * 3 + ["<20"] * 2
    paper = said(write(**data), *MARKER, "--missing", "haemolysed", "--for", "paper")
    assert all(part in paper for part in ("result “haemolysed”, n = 2", "no result, n = 3", "range (“<20”) were kept"))
    data = cohort(1, size=400)
    data["marker"] = ["<45" if score < 45 else score for score in data["marker"]]
    assert "(<45 to " in said(write(**data), *MARKER, "--for", "paper")  # A quartile is never rounded up to the limit.
    data = cohort(1, size=400)
    skipped = [at for at, score in enumerate(data["marker"]) if score < 55 and at % 2]
    data["biopsy"] = ["" if at in skipped else each for at, each in enumerate(data["biopsy"])]
    paper = said(write(**data), *MARKER, "--sampled-by", "marker>=55", "--for", "paper")
    assert f"The reference result was obtained for {400 - len(skipped)} cases" in paper
    assert "as observed" not in paper


@pytest.mark.parametrize("suffix", DOCUMENTS)
def test_a_paper_has_the_figures_of_both_cohorts(report, write, suffix):
    first, second = cohort(1), cohort(2)
    options = ("--keep", "age>=18", "--validate", write(name="second.csv", **second), "--screened-out", "Declined=12")
    text = read_back(
        report(suffix, write(**first), *MARKER, "--score", "other", "--group", "site", *options, "--for", "paper")
    )
    for data in (first, second):
        ill, scores = [each == "cancer" for each in data["biopsy"][10:]], data["marker"][10:]
        of_ill = [score for score, is_ill in zip(scores, ill, strict=True) if is_ill]
        found = sum(score >= 55 for score in of_ill)
        low, high = wilson(found, len(of_ill))
        assert f"({found}/{len(of_ill)}; 95% CI {100 * low:.1f} to {high:.1%})" in text
        assert f"area under the ROC curve was {roc_auc_score(ill, scores):.3f}" in text
        if data is first:
            lower, median, upper = statistics.quantiles(of_ill, method="inclusive")
            told = re.search(r"was ([\d.]+) \(interquartile range ([\d.]+) to ([\d.]+)\)", text).groups()
            assert list(map(float, told)) == pytest.approx([median, lower, upper], abs=0.051)
    assert "Of 212 cases, 22 were not analysed (Declined, n = 12; age is under 18, n = 10)" in text
    assert "Of 200 cases, 10 were not analysed (age is under 18, n = 10)" in text
    assert "maintained in the “second” data" in text
    assert "Flow of cases in the “second” data" in text
    assert "Screened (n = 212)" in text or suffix != ".pdf"  # Elsewhere the diagram is a picture.
    assert text.count("Screened") <= 2  # Once for each marker, and not for the new data.
    assert re.findall(r"Table (\d+)\. ", text) == list(map(str, range(1, 12)))
    assert all(part in text for part in ("Development against validation", "by threshold", "By “site”", "STARD 2015"))


def lines_under(paper, title):
    table = paper.partition(title)[2].split("\n\n")[1]
    return [re.split(r"\s{2,}", line.strip()) for line in table.splitlines()[1:]]


@pytest.mark.parametrize("is_split", [True, False])
def test_a_paper_says_who_was_studied_in_each_cohort(write, is_split):
    first, second = cohort(1), cohort(2, size=150)
    if is_split:
        both = {name: first[name] + second[name] for name in first} | {"town": ["Leeds"] * 200 + ["York"] * 150}
        files = write(**both), "--validate-where", "town=York"
        titles = "Development: “town” is not York", "Validation: “town” is York"
    else:
        files = write(name="first.csv", **first), "--validate", write(name="second.csv", **second)
        titles = "Development: first.csv", "Validation: second.csv"
    paper = run(*files, *MARKER, "--group", "site", "--for", "paper")[1]
    wanted = []
    for title, data in zip(titles, (first, second), strict=True):
        counts = pd.crosstab(data["site"], [data["biopsy"]], margins=True)[["cancer", "benign", "All"]]
        wanted += [[title], ["All", *map(str, everyone := counts.loc["All"])]]
        for site in ("north", "south"):
            wanted.append([site, *(f"{n} ({n / of:.1%})" for n, of in zip(counts.loc[site], everyone, strict=True))])
    assert lines_under(paper, "Table 1. The cases analysed, by “site”") == wanted
    captions = re.findall(r"^Table \d+\. (.*)", paper, re.MULTILINE)
    assert [each.endswith("in the development data") for each in captions] == [False, *[True] * 5, False, False]
    ill, flagged = [each == "cancer" for each in second["biopsy"]], [each >= 55 for each in second["marker"]]
    rows = {name: cells for name, *cells in lines_under(paper, "Development against validation")}
    for side, ratio in zip(("Positive", "Negative"), class_likelihood_ratios(ill, flagged), strict=True):
        assert float(rows[f"{side} likelihood ratio"][1].split()[0]) == pytest.approx(ratio, rel=0.005)


def described(path, *options):
    status, _, error = run(*options, *MARKER, "--for", "paper", "--report", path)
    return error if status else read_back(path)


@pytest.mark.parametrize("is_split", [True, False])
def test_a_paper_describes_each_cohort_by_the_columns_asked_for(write, tmp_path, is_split):
    first, second, rng = cohort(1), cohort(2, size=150), random.Random(3)
    for data in (first, second):
        data["age"] = ["" if at % 20 == 1 else rng.randint(18, 90) for at in range(len(data["age"]))]
        data["sex"] = [rng.choice(["F", "F", "F", "f ", "M", "M", ""]) for _ in data["age"]]
        data["marker"][:5] = [""] * 5
    if is_split:
        both = {name: first[name] + second[name] for name in first} | {"town": ["Leeds"] * 200 + ["York"] * 150}
        files = write(**both), "--validate-where", "town=York"
    else:
        files = write(name="first.csv", **first), "--validate", write(name="second.csv", **second)
    paper = described(tmp_path / "paper.docx", *files, "--list-columns", "age,sex")
    for data in (first, second):
        rows = pd.DataFrame(data)[5:]
        sides = [rows[rows.biopsy == "cancer"], rows[rows.biopsy == "benign"], rows]
        ages = (pd.to_numeric(side.age, "coerce").quantile([0.5, 0.25, 0.75]) for side in sides)
        assert "age, median (quartiles) " + " ".join("{:g} ({:g} to {:g})".format(*each) for each in ages) in paper
        for label, cells in (("F", ["F", "f "]), ("missing", [""])):
            counted = (side.sex.isin(cells) for side in sides)
            assert f"sex: {label} " + " ".join(f"{each.sum()} ({each.mean():.1%})" for each in counted) in paper


def test_a_row_with_a_count_is_described_that_often(write, tmp_path):
    data = cohort(1, size=30) | {"age": list(range(40, 70)), "n": [at % 7 for at in range(30)]}
    paper = described(tmp_path / "paper.docx", write(**data), "--count", "n", "--list-columns", "age")
    assert "{:g} ({:g} to {:g})".format(*pd.Series(data["age"]).repeat(data["n"]).quantile([0.5, 0.25, 0.75])) in paper


def test_a_paper_lists_no_names_and_says_what_new_data_lack(write, tmp_path):
    first = write(**cohort(1), surname=[f"Name{at}" for at in range(200)], sex=["F", "M"] * 100)
    options = tmp_path / "paper.docx", first, "--validate", write(name="second.csv", **cohort(2)), "--list-columns"
    assert "too many different values" in described(*options, "surname")
    assert "no column called “height”" in described(*options, "height")
    assert "sex: not in this file" in described(*options, "sex")


def test_new_data_without_the_column_of_groups_are_still_counted(write):
    second = {name: cells for name, cells in cohort(2).items() if name != "site"}
    options = ("--validate", write(name="second.csv", **second), "--group", "site", "--for", "paper")
    lines = lines_under(run(write(**cohort(1)), *MARKER, *options)[1], "The cases analysed")
    assert lines[-2:] == [["Validation: second.csv"], ["All", "67", "133", "200"]]


def test_each_reader_has_a_flow_diagram_with_no_empty_branch(report, write):
    a, b = ["yes", "yes", "no", "no"] * 10, ["yes", "no", "no", "no"] * 10
    data = write(truth=["yes", "no"] * 20 + ["no"], a=[*a, "unclear"], b=[*b, "no"], age=[50] * 40 + [9])
    options = ("--actual", "truth", "--predicted", "a", "--predicted", "b", "--indeterminate", "unclear")
    text = read_back(report(".pdf", data, *options, "--keep", "age>=18", "--for", "paper"))
    assert re.findall(r"Figure \d\. Flow of cases, for “(.)”", text) == ["a", "b"]
    assert re.findall(r"([ab] \w+) n = (\d+)", text) == [
        *(("a positive", "20"), ("a negative", "20")),
        *(("b positive", "10"), ("b negative", "30")),
    ]
    assert "Equivocal" not in read_back(report(".pdf", data, *options, "--keep", "age>=18")).partition("Account")[0]


def test_a_papers_methods_describe_only_what_it_reports(write):
    paper = said(write(**cohort(1)), *MARKER, "--score", "other", "--group", "site", "--cost-fn", 3, "--for", "paper")
    assert all(part in paper for part in ("Wilson 1927", "DeLong’s paired test", "Each subgroup was compared"))
    assert [word for word in ("F1", "Matthews", "costs", "guessing", "as a ratio", "Gini") if word in paper] == []


def test_a_paper_on_confidences_gives_the_cut_and_no_positive_class(write):
    rng = random.Random(6)
    truth, sure = zip(*((rng.choice("abc"), round(rng.uniform(0.4, 1), 2)) for _ in range(300)), strict=True)
    guess = [each if rng.random() < p else rng.choice("abc") for each, p in zip(truth, sure, strict=True)]
    options = ("--actual", "truth", "--predicted", "guess", "--certainty", "sure", "--threshold", 0.8)
    paper = said(write(truth=truth, guess=guess, sure=sure), *options, "--for", "paper")
    passed = [a == b for a, b, p in zip(truth, guess, sure, strict=True) if p >= 0.8]
    assert f"0.8 or higher for {len(passed) / 300:.1%}" in paper
    assert f"their accuracy was {statistics.mean(passed):.1%}" in paper
    assert "unreviewed when “sure” was 0.8 or higher. That cut was set by hand." in paper
    assert "positive class" not in paper


def test_stard_items_are_claimed_only_when_they_are_there(write):
    def claimed(*options):
        table = run(*options, "--for", "paper")[1].partition("STARD 2015 items")[2].partition("For the authors")[0]
        return dict(re.findall(r"^  (\d+[ab]?) .*(Covered|In part)", table, re.MULTILINE))

    assert claimed(*typed(35, 15, 5, 45)) == {"14": "Covered", "19": "In part", "23": "Covered", "24": "Covered"}
    found = claimed(write(**cohort(1)), *MARKER, "--keep", "age>=18", "--screened-out", "Declined: 1,200")
    assert (found["6"], found["12a"], found["19"]) == ("In part", "In part", "Covered")


def test_a_papers_figures_come_as_files_for_a_journal(report, write):
    files = zipfile.ZipFile(report(".zip", write(**cohort(1)), *MARKER))
    assert re.findall(r"Figure \d\. (\S+ \S+)", files.read("Captions.txt").decode()) == [
        "Flow of",
        "“marker” in",
        "ROC curve.",
    ]
    roc = Image.open(io.BytesIO(files.read("Figure 3.tiff")))
    assert (round(roc.width / roc.info["dpi"][0] * 25.4), roc.info["dpi"][0], roc.mode) == (85, 600, "RGB")
    assert files.read("Figure 2.pdf").startswith(b"%PDF")


def test_weighted_medians_are_those_of_the_rows_repeated(write):
    rows = [(y, score, 1 + 4 * (score < 30)) for y in ("ill", "well") for score in range(10 + 9 * (y == "ill"), 60, 2)]
    csv.writer(text := io.StringIO()).writerows([("y", "s", "w"), *rows])
    paper = said(
        write(text.getvalue()), "--actual", "y", "--positive", "ill", "--score", "s", "--weight", "w", "--for", "paper"
    )
    median = statistics.median(score for y, score, weight in rows if y == "ill" for _ in range(weight))
    assert f"The median of “s” was {median} " in paper
