"""The page and the slide for someone who must decide."""

import random
import re
from itertools import pairwise

import pptx
import pytest

from tests import awkward
from tests.conftest import refusal, said, typed
from tests.core.readers.studies import BIOPSY, MARKER, cohort, wilson
from tests.reports import DOCUMENTS, pages, read_back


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
    ("options", "title"),
    [
        (["--cost-fn", 1000, "--cost-fp", 500], "Act on 50 of every 100 cases, to save about €17,500"),
        # Twenty times 35 × 100 − 50 × 40.
        (
            ["--benefit-tp", 100, "--cost-action", 40, "--volume", 2000],
            "Act on 1,000 cases a month, to gain about €30,000",
        ),
        (["--cost-fn", 100, "--cost-fp", 1], "The model is not shown to pay"),
    ],
)
def test_the_title_says_what_to_do_and_what_that_is_worth(report, options, title):
    path = report(".html", *typed(35, 15, 5, 45), *options, "--currency", "€", "--for", "decision")
    assert read_back(path).startswith(title)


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


def test_a_model_is_advised_only_at_prices_where_its_rival_does_no_better(write):
    truth = [1] * 100 + [0] * 400
    keen, careful = ([1] * tp + [0] * (100 - tp) + [1] * fp + [0] * (400 - fp) for tp, fp in ((85, 45), (70, 15)))
    path = write(truth=truth, keen=keen, careful=careful)
    text = said(path, "--actual", "truth", "--predicted", "keen", "--predicted", "careful", "--for", "decision")
    assert "one miss is under 2 times as costly as one false alarm. By the best estimate, another choice" in text


def test_a_page_about_one_case_has_its_picture_and_its_basis(report):
    [page] = pages(report(".pdf", *typed(35, 15, 5, 45), "--result", "positive", "--for", "decision"))
    assert page.index("One case") < page.index("With this result") < page.index("How sure we are")
    assert "This rests on the 50 cases studied" in page
