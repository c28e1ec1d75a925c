"""Each reader's report, read back from each format. All the data here are simulated."""

import csv
import io
import random
import re
import statistics
import zipfile
from itertools import pairwise

import docx
import openpyxl
import pptx
import pytest
from PIL import Image
from scipy.stats import binomtest
from sklearn.metrics import roc_auc_score

from tests import awkward
from tests.conftest import refusal, run, said, typed
from tests.reports import DOCUMENTS, pages, read_back
from tests.simulated import tickets

BIOPSY = ("--actual", "biopsy", "--positive", "cancer")
MARKER = (*BIOPSY, "--score", "marker", "--threshold", 55)
ASSAY = ("--actual", "PCR", "--predicted", "assay", "--identifier", "specimen", "--indeterminate", "Invalid")
ASSAY += ("--negative", "NEG", "--for", "laboratory")


@pytest.fixture
def report(tmp_path):
    def report(suffix, *options):
        status, _, message = run(*options, "--report", path := tmp_path / f"report{suffix}")
        assert status == 0, message
        return path

    return report


def cohort(seed, gap=15, size=200):
    rng = random.Random(seed)
    ill = [at % 3 == 0 for at in range(size)]
    return {
        "biopsy": ["cancer" if each else "benign" for each in ill],
        "marker": [round(rng.gauss(48 + gap * each, 9), 1) for each in ill],
        "other": [round(rng.gauss(48 + 4 * each, 9), 1) for each in ill],
        "age": [15 if at < 10 else 50 for at in range(size)],
        "site": [rng.choice(["north", "south"]) for _ in ill],
    }


def wilson(hits, cases):
    return binomtest(hits, cases).proportion_ci(method="wilson")


@pytest.fixture
def specimens(write):
    results = ["Detected"] * 57 + ["Not Detected", "NEG", "Invalid"] + ["NEG"] * 99 + ["Detected"]
    return write(
        specimen=[f"S{at:03}" for at in range(160)],
        surname=[f"PRIVATE{at}" for at in range(160)],
        Ct=[f"{20 + at / 10:.2f}" for at in range(160)],
        PCR=["Detected"] * 60 + ["Not Detected"] * 100,
        assay=results,
    )


@pytest.mark.parametrize("suffix", [*DOCUMENTS, ".pptx"])
def test_a_decision_maker_is_told_what_to_do_and_what_it_is_worth(report, suffix):
    stakes = ("--cost-fn", 1000, "--cost-fp", 500, "--currency", "€", "--for", "decision")
    text = read_back(report(suffix, *typed(35, 15, 5, 45), *stakes))
    # 5 × 1,000 + 15 × 500, against 60 × 500 for flagging everybody.
    assert text.index("Use the model.") < text.index("a cost of €12,500") < text.index("€17,500 better")
    low, high = wilson(35, 40)
    assert f"88% of those in “positive” (plausibly {low:.0%} to {high:.0%})" in text
    assert text.count("Caution.") == 1


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        (typed(5, 45, 35, 15), "Do not use the model."),
        ([*typed(5, 4, 5, 9), "--cost-fn", 5], "Do not rely on the model yet."),
        ([*typed(35, 15, 5, 45), "--goal", "specificity=0.95", "--cost-fn", 5], "Do not adopt the model as it stands."),
        ([*typed(35, 15, 5, 45), "--goal", "sensitivity=0.85"], "Test more cases before adopting"),
        ([*typed(35, 15, 5, 45), "--goal", "sensitivity=0.6"], "It meets every goal"),
        ([*typed(350, 150, 50, 450), "--cost-fn", 100, "--cost-fp", 1], "Simply flagging everybody does better."),
        (typed(35, 15, 5, 45), "one miss is over 9 times as costly as one false alarm, or"),  # 45 ÷ 5.
        (typed(35, 15, 5, 45), "one false alarm is over 2.3 times as costly as one miss"),  # 35 ÷ 15.
        (typed(40, 400, 10, 9000), "one miss is under 10 times as costly"),  # 400 ÷ 40.
        ([*typed(35, 15, 0, 0), "--unchecked", 0, 900], "Do not decide on the model yet."),
    ],
)
def test_the_advice_follows_the_findings(options, advice):
    assert advice in said(*options, "--for", "decision").partition("What it is worth")[0]


def test_cases_sent_to_review_are_not_called_missed(write):
    rows = [(1, 9, 60), (1, 5, 30), (1, 1, 2), (0, 9, 10), (0, 5, 200), (0, 1, 98)]  # Of the lowest, 1 in 10 checked.
    fraud, risk = zip(*((y, score) for y, score, cases in rows for _ in range(cases)), strict=True)
    path = write(fraud=fraud, risk=risk, weight=[10 if score == 1 else 1 for score in risk], amount=risk)
    options = ("--actual", "fraud", "--score", "risk", "--weight", "weight", "--amount", "amount", "--zone", 4, 8)
    text = said(
        path,
        *options,
        "--zone-names",
        "approve",
        "--cost-action",
        1,
        "--volume",
        2600,
        "--per",
        "day",
        "--for",
        "decision",
    )
    assert "Approve: below 4. Review: 4 to below 8. Block: 8 or higher." in text
    assert "about 460 go to “review” and 140 to “block”" in text  # Twice the 1,300 here.
    assert f"{90 / 110:.0%} reach “review” or “block”" in text
    assert f"{690 / 710:.1%} of their “amount”" in text
    assert f"comes to a gain of {2 * (690 - 300):,} over a day" in text
    assert "Caution. Only 10% of the cleared cases were checked, and those held 2 misses." in text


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


def test_a_saving_is_no_reason_to_use_what_failed_on_new_data(write):
    first, second = write(**cohort(1, size=600)), write(name="later.csv", **cohort(2, gap=3, size=600))
    text = said(first, *MARKER, "--cost-fn", 2, "--validate", second, "--for", "decision")
    assert "Do not rely on the test as it stands. It did not hold up on new data." in text


def test_the_better_model_is_advised_and_a_gap_between_groups_is_the_caution(write):
    data = cohort(3, size=900)
    data["marker"] = [x - 9 * (site == "south") for x, site in zip(data["marker"], data["site"], strict=True)]
    options = (*BIOPSY, "--score", "other", "--score", "marker", "--group", "site", "--for", "decision")
    text = said(write(**data), *options)
    assert "Use “marker”, unless" in text
    assert "Caution. False-alarm rate is clearly higher in “north”" in text


@pytest.fixture
def crowded(write):
    """Ten models, and every name as long as a sentence."""
    rng, long = random.Random(4), " with a very long name that goes on and on" * 3
    truth = [at % 2 for at in range(300)]
    scores = {f"M{at}{long}": [round(rng.gauss(y * (1 + at / 9), 1), 2) for y in truth] for at in range(10)}
    path = write(
        **{f"truth{long}": [("no" + long, "yes" + long)[y] for y in truth]},
        **scores,
        g=[f"{at % 3}{long}" for at in range(300)],
    )
    models = (part for name in scores for part in ("--score", name))
    return (
        *(path, "--actual", f"truth{long}", "--positive", "yes" + long, *models, "--group", "g", "--cases", long),
        *("--cost-fn", 5, "--prevalence", 0.3, "--title", "A title" + long, "--notes", "A note.\n" * 50),
    )


def test_one_page_stays_one_page(report, crowded):
    [page] = pages(report(".pdf", *crowded, "--for", "decision", "--paper", "Letter"))
    assert "Page 1 of 1" in page
    assert re.search(r"is clearly better than .* on cost", page)
    deck = pptx.Presentation(report(".pptx", *crowded))
    boxes = sorted((shape for shape in deck.slides[0].shapes if shape.has_text_frame), key=lambda shape: shape.top)
    assert all(above.top + above.height <= below.top for above, below in pairwise(boxes))
    assert boxes[-1].top + boxes[-1].height <= deck.slide_height
    assert "room for 600 letters" in refusal(
        *typed(9, 1, 1, 9), "--for", "decision", "--notes", "x" * 700, "--report", "r.pdf"
    )


def test_users_text_stays_text_in_the_slide(report, tmp_path):
    path = report(".pptx", awkward.write(tmp_path), *awkward.ARGUMENTS, "--title", "</a:t>&amp;=1+1\x07")
    assert pptx.Presentation(path).slides[0].shapes.title.text == "</a:t>&amp;=1+1 "
    assert all(label in read_back(path) for label in (awkward.POSITIVE, awkward.NEGATIVE, awkward.SCORE, "<u>{0}%s"))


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
    assert "maintained in “second”" in text
    assert "Flow of cases in “second”" in text
    assert "Screened (n = 212)" in text or suffix != ".pdf"  # Elsewhere the diagram is a picture.
    assert text.count("Screened") <= 1
    assert re.findall(r"Table (\d+)\. ", text) == list("123456789")
    assert all(part in text for part in ("Development against validation", "by threshold", "By “site”", "STARD 2015"))


def test_a_papers_methods_describe_only_what_it_reports(write):
    paper = said(write(**cohort(1)), *MARKER, "--score", "other", "--group", "site", "--cost-fn", 3, "--for", "paper")
    assert all(part in paper for part in ("Wilson 1927", "DeLong’s paired test", "Each subgroup was compared"))
    assert [word for word in ("F1", "Matthews", "costs", "guessing", "as a ratio", "Gini") if word in paper] == []


def test_a_laboratorys_methods_describe_only_its_own_test(write):
    methods = said(write(**cohort(1)), *MARKER, "--score", "other", "--for", "laboratory").partition("Methods")[2]
    assert ("“marker” was 55 or higher" in methods, "“other”" in methods) == (True, False)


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


def test_the_full_report_opens_with_the_advice_the_money_and_any_gap_between_groups(report, write):
    data = cohort(3, size=900)
    data["marker"] = [x - 9 * (site == "south") for x, site in zip(data["marker"], data["site"], strict=True)]
    stakes = ("--cost-fn", 300, "--cost-fp", 200, "--currency", "£")
    first = pages(report(".pdf", write(**data), *MARKER, "--group", "site", *stakes))[0]
    places = [first.index(part) for part in ("Flag the cases whose", "a cost of £", "in “south”", "The evidence")]
    assert places == sorted(places)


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


def test_the_words_suit_the_reader(report, write):
    rng, data = random.Random(1), cohort(1)
    data["risk"] = [round(rng.uniform(0, 0.6) + 0.35 * (each == "cancer"), 2) for each in data["biopsy"]]
    options = (write(**data), *BIOPSY, "--score", "risk", "--score", "marker", "--group", "site")
    options += ("--prevalence", 0.1, "--cost-fn", 4, "--validate", write(name="b.csv", **data | cohort(2)))
    clinical = read_back(report(".pdf", *options))
    assert re.findall(r".{0,30}(?:[Pp]recision|[Mm]odel|Gains and lift).{0,30}", clinical.partition("Methods")[0]) == []
    general = read_back(report(".html", *options, "--wording", "general"))
    assert all(part in general for part in ("Precision", "the model", "Gains and lift"))


def test_a_title_never_rests_on_a_bare_label(report, write):
    path = write(left=[1, 0] * 20, risk=[0.9, 0.2] * 20)
    options = (path, "--actual", "left", "--score", "risk")
    assert read_back(report(".html", *options)).startswith("How well the model finds “left”")
    path = write(status=[2, 1] * 20, risk=[0.9, 0.2] * 20)
    options = (path, "--actual", "status", "--positive", 2, "--score", "risk")
    assert read_back(report(".html", *options)).startswith("How well “risk” predicts “status”")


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


def test_weighted_medians_are_those_of_the_rows_repeated(write):
    rows = [(y, score, 1 + 4 * (score < 30)) for y in ("ill", "well") for score in range(10 + 9 * (y == "ill"), 60, 2)]
    csv.writer(text := io.StringIO()).writerows([("y", "s", "w"), *rows])
    paper = said(
        write(text.getvalue()), "--actual", "y", "--positive", "ill", "--score", "s", "--weight", "w", "--for", "paper"
    )
    median = statistics.median(score for y, score, weight in rows if y == "ill" for _ in range(weight))
    assert f"The median of “s” was {median} " in paper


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


def test_a_list_too_long_for_a_report_is_refused(write):
    path = write(y=[1, 0] * 2501, p=[1, 0] * 2501)
    assert "at most 5,000 rows" in refusal(
        path, "--actual", "y", "--predicted", "p", "--for", "laboratory", "--list-all"
    )


def test_a_model_is_advised_only_at_prices_where_its_rival_does_no_better(write):
    truth = [1] * 100 + [0] * 400
    keen, careful = ([1] * tp + [0] * (100 - tp) + [1] * fp + [0] * (400 - fp) for tp, fp in ((85, 45), (70, 15)))
    path = write(truth=truth, keen=keen, careful=careful)
    text = said(path, "--actual", "truth", "--predicted", "keen", "--predicted", "careful", "--for", "decision")
    assert "one miss is under 2 times as costly as one false alarm. By the best estimate, another choice" in text
