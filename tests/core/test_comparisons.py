"""Models, subgroups and many classes."""

import re

import numpy as np
import pytest

from core.stats import comparison
from tests.conftest import DATA, reference, refusal, results, run, said, typed

SETS = reference("comparisons")


def columns(case):
    return [DATA / "reference" / case["file"], "--actual", case["actual"], "--positive", case["positive"]]


def score(name, direction):
    return ["--score" if direction == "higher" else "--inverse-score", name]


@pytest.mark.parametrize("case", SETS["paired_delong"], ids=lambda case: case["name"])
def test_paired_delong(case):
    models, expected = (
        score(case["score_a"], case["direction_a"]) + score(case["score_b"], case["direction_b"]),
        case["expected"],
    )
    found = results(*columns(case), *models, "--intervals", "classic")["comparisons"][0]["auc"]
    assert (found["value"], found["p"]) == pytest.approx((expected["difference"], expected["p"]))
    assert found["low"] < found["high"]
    if expected["difference"]:
        assert (found["low"], found["high"]) == pytest.approx((expected["difference_low"], expected["difference_high"]))


@pytest.mark.parametrize("case", SETS["paired_binary"], ids=lambda case: case["name"])
def test_newcombe_and_mcnemar(case):
    models = [
        "--predicted",
        case["test_a"],
        "--predicted",
        case["test_b"],
        "--predicted-positive",
        case["test_positive"],
    ]
    found = results(*columns(case), *models)["comparisons"][0]
    for key, expected in case["expected"].items():
        wanted = {"value": expected["difference"], "p": expected["mcnemar_exact_p"], **expected["newcombe"]}
        assert {name: found[key][name] for name in wanted} == pytest.approx(wanted)


def test_holm():
    assert comparison.holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])


def test_no_difference_found_is_never_called_the_same(write):
    path = write(y=[1, 1, 1, 0, 0, 0], a=[1, 1, 0, 0, 0, 1], b=[1, 0, 1, 0, 1, 0])
    text = said(path, "--actual", "y", "--predicted", "a", "--predicted", "b")
    assert "The data cannot tell “a” from “b” on sensitivity, specificity and precision." in text


@pytest.mark.parametrize("case", SETS["subgroups"], ids=lambda case: case["name"])
def test_subgroups(case):
    options = [*score(case["score"], case["direction"]), "--threshold", case["threshold"], "--group", case["group"]]
    groups = results(*columns(case), *options)["models"][0]["groups"]
    for found, expected in zip(groups, case["expected"], strict=True):
        assert found["counts"] == {key: expected[key] for key in found["counts"]}
        assert found["metrics"]["sensitivity"]["low"] == pytest.approx(expected["sensitivity"]["low"])


@pytest.mark.parametrize("case", reference("multiclass")["cases"], ids=lambda case: case["name"])
def test_many_classes(case, write):
    labels, expected = case["labels"], case["expected"]
    path = write(y=[a for a in labels for _ in labels], p=labels * len(labels), n=np.ravel(case["matrix"]))
    options = ["--count", "n", "--order", ",".join(map(str, labels)), "--intervals", "classic"]
    found = results(path, "--actual", "y", "--predicted", "p", *options)["multiclass"]
    assert found["matrix"] == case["matrix"]
    for key in ("kappa", "kappa_linear", "kappa_quadratic"):
        assert found["metrics"][key]["value"] == pytest.approx(expected[key]["value"], abs=1e-12)
        if expected[key].get("low") is not None:
            assert found["metrics"][key]["low"] == pytest.approx(expected[key]["low"])
    for kind, figures in expected["averages_skipping_undefined"].items():
        assert {key: found["metrics"][f"{kind}_{key}"]["value"] for key in figures} == pytest.approx(figures)
    assert found["metrics"]["mcc"]["value"] == (None if "mcc" in case["unsettled"] else pytest.approx(expected["mcc"]))
    assert found["metrics"]["balanced_accuracy"]["value"] == pytest.approx(expected["balanced_accuracy"])


def test_limits(write):
    path = write(y=[f"c{at}" for at in range(51)] * 2, p=["c1"] * 102, b=[0, 1] * 51, s=range(102))
    assert "looks like an ID or a score" in refusal(path, "--actual", "y", "--predicted", "p")
    assert "more than 50 groups" in refusal(path, "--actual", "b", "--score", "s", "--group", "y")
    assert "At most 10 models" in refusal(path, "--actual", "b", *["--score", "s"] * 11)


def test_several_models_are_placed_ahead_behind_or_unclear(write):
    generator, truth = np.random.default_rng(5), np.repeat([1, 0], 300)
    middle = generator.normal(truth)
    scores = {"middle": middle, "best": generator.normal(3 * truth), "worst": generator.normal(0.2 * truth)}
    path = write(y=truth, **scores, twin=middle + generator.normal(0, 0.05, 600))
    text = said(path, "--actual", "y", *(word for name in (*scores, "twin") for word in ("--score", name)))
    assert "On AUC, it is ahead of “worst”; it is behind “best”; the data cannot tell it from “twin”." in text
    assert "Holm’s p" in text


def test_two_typed_tables_as_independent_samples():
    # 56/70 against 48/80, the worked example in Newcombe, Stat Med 1998;17:873–890.
    arguments = (*typed(48, 1, 32, 9), "--table-a", 56, 1, 14, 9)
    gap = results(*arguments)["models"][0]["table_a"]["differences"]["sensitivity"]
    assert (gap["value"], gap["low"], gap["high"]) == pytest.approx((0.2, 0.0524, 0.3339), abs=5e-5)
    assert "“A” finds 20 more of every 100 positives" in run(*arguments)[1]


def test_every_model_of_many_classes_is_described(write):
    truth, first, second = "aabbcc", "aabbca", "abcabc"
    options = (
        write(truth=truth, old=first, new=second),
        "--actual",
        "truth",
        "--predicted",
        "old",
        "--predicted",
        "new",
    )
    found = results(*options)
    models = (found["multiclass"], *found["other_multiclass"])
    assert [(model["name"], model["metrics"]["accuracy"]["value"]) for model in models] == [
        ("old", 5 / 6),
        ("new", 2 / 6),
    ]
    assert re.search(r"Accuracy +83\.3% \(.+\) +33\.3% \(", run(*options)[1].rsplit("Side by side", 1)[1])


def test_many_classes_are_judged_over_all_of_them(write):
    path = write(truth="abc" * 20, one_class="acb" * 20, mostly="abc" * 16 + "bbc" * 4)
    text = said(path, "--actual", "truth", "--predicted", "one_class", "--predicted", "mostly", "--list-mistakes")
    assert re.search(r"better\? -+ Over all the classes, “mostly” is right on 60 more of every 100 cases", text)
    assert "One class against the rest: “a”" in text
    assert len(re.findall(r"\d+ (?:b c|c b)", text.split("List of mistakes")[1])) == 40


def test_a_lead_of_one_case_is_no_verdict(write):
    path = write(y=[1] * 10 + [0] * 10, rule=[1] * 7 + [0] * 13, score=[0.9] * 8 + [0.1] * 12)
    text = said(path, "--actual", "y", "--predicted", "rule", "--score", "score")
    assert "is not clearly ahead or behind. With as many false alarms as “rule” (0), it finds 8 (" in text


def test_a_score_that_can_only_flag_everybody_is_not_called_cheapest(write):
    path = write(y=[1, 1, 0, 0] * 5, rule=[1, 0, 0, 0] * 5, noise=[0.1, 0.4, 0.2, 0.3] * 5)
    text = said(path, "--actual", "y", "--predicted", "rule", "--score", "noise", "--cost-fn", 50, "--cost-fp", 1)
    assert "Simply flagging everybody does better still, with a cost of 10." in text
    assert "(DeLong 1988" in text  # For the score's area, though the rule is the model shown.


def test_projected_costs_say_so_on_page_one():
    page = said(*typed(35, 15, 5, 45), "--cost-fn", 8, "--cost-fp", 4, "--prevalence", 0.1).split("All metrics")[0]
    assert (
        "projected to 10% prevalence, flagging nobody comes to a cost of 80, and the model to a cost of 100 (" in page
    )


def test_a_version_that_is_better_over_all_is_still_called_worse_on_one_class(write):
    truth = np.repeat(["billing", "login", "refund"], 100)
    wrong_up_to = {"old": (40, 40, 5), "new": (5, 38, 25)}
    guesses = {
        name: np.where(np.arange(300) % 100 < np.repeat(ends, 100), np.roll(truth, 100), truth)
        for name, ends in wrong_up_to.items()
    }
    words = said(write(topic=truth, **guesses), "--actual", "topic", "--predicted", "new", "--predicted", "old")
    assert "“new” is clearly better than “old” on “billing”. “old” is clearly better than “new” on “refund”." in words
