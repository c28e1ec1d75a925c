"""The full report."""

import random
import re

from tests.conftest import results, said, typed
from tests.core.readers.studies import BIOPSY, MARKER, cohort
from tests.reports import pages, read_back


def test_the_full_report_opens_with_the_advice_the_money_and_any_gap_between_groups(report, write):
    data = cohort(3, size=900)
    data["marker"] = [x - 9 * (site == "south") for x, site in zip(data["marker"], data["site"], strict=True)]
    stakes = ("--cost-fn", 300, "--cost-fp", 200, "--currency", "£")
    first = pages(report(".pdf", write(**data), *MARKER, "--group", "site", *stakes))[0]
    places = [first.index(part) for part in ("Flag the cases whose", "a cost of £", "in “south”", "The evidence")]
    assert places == sorted(places)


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


def test_the_full_report_has_the_working_of_f1():
    text = " ".join(said(*typed(35, 15, 5, 45)).split())
    assert "F1 score = 2 × TP ÷ (2 × TP + FP + FN) = 2 × 35 ÷ (2 × 35 + 15 + 5) = 0.7778" in text
    assert "2 × precision × sensitivity ÷ (precision + sensitivity) = 2 × 0.7000 × 0.8750 ÷ (0.7000 + 0.8750)" in text


def test_equal_weights_do_not_repeat_balanced_accuracy():
    counts = typed(35, 15, 5, 45)
    assert "weighted balanced" not in said(*counts).lower()
    assert "Weighted balanced accuracy (w = 0.4) 80.0%" in " ".join(said(*counts, "--sensitivity-weight", 0.4).split())
    assert "Weighted balanced" in said(*counts, "--metrics", "weighted_balanced_accuracy")
    assert results(*counts)["models"][0]["metrics"]["weighted_balanced_accuracy"]["value"] == 0.8125
