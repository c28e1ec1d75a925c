"""A grey zone, amounts, confidences, goals and a swap all go to new data as they stand."""

import numpy as np
import pytest

from core.files.project_file import open_project, save_project
from tests.checking import customers, table_at
from tests.conftest import refusal, results, said

COLUMNS = ("--actual", "left", "--score", "risk")
LABELS = ("--actual", "kind", "--predicted", "guess", "--certainty", "sure", "--choose", "accuracy=0.9")
ZONE = ("--zone", "sensitivity=0.95", "specificity=0.95")
MONEY = ("--amount", "value", "--cost-action", 40, "--success-rate", 0.5)
SIZE = 3000


def valued(seed, **world):
    return customers(seed, SIZE, **world) | {"value": np.random.default_rng(seed + 50).integers(20, 400, SIZE)}


def tickets(seed, boldness=0.0):
    """With some `boldness` it is as often right, but less so where it is sure."""
    generator = np.random.default_rng(seed)
    chance, truth = generator.uniform(0.4, 1, SIZE), generator.integers(0, 3, SIZE)
    guess = (truth + (generator.random(SIZE) > chance)) % 3
    sure = np.where(generator.random(SIZE) < boldness, generator.permutation(chance), chance).round(3)
    return {"kind": np.array(list("abc"))[truth], "guess": np.array(list("abc"))[guess], "sure": sure}


FIRST, SECOND = valued(1), valued(2)


@pytest.fixture
def validated(write, tmp_path):
    """The results, which must be the same once the project is reopened without its files."""

    def validated(first, second, *options):
        paths = write(name="first.csv", **first), write(name="second.csv", **second)
        found = results(paths[0], *options, "--validate", paths[1], "--save", tmp_path / "p.fourfold")
        for path in paths:
            path.unlink()
        assert results(tmp_path / "p.fourfold") == found
        return found, found["validation"][0], said(tmp_path / "p.fourfold")

    return validated


def in_zones(cohort):
    return [(zone["positives"], zone["negatives"]) for zone in cohort["zones"]]


def test_neither_edge_of_a_grey_zone_is_chosen_again(validated, tmp_path):
    moved = valued(3, shift=-0.7)
    found, cohort, text = validated(FIRST, moved, *COLUMNS, *ZONE)
    low, high = found["models"][0]["zone_thresholds"].values()
    (tp, fp, fn, tn), (sure_tp, sure_fp, _, _) = table_at(moved, low), table_at(moved, high)
    assert in_zones(cohort) == [(fn, tn), (tp - sure_tp, fp - sure_fp), (sure_tp, sure_fp)]
    assert cohort["uses"]["rule_out_sensitivity"]["estimate"]["value"] == pytest.approx(tp / (tp + fn))
    assert cohort["uses"]["rule_out_sensitivity"]["difference"]["verdict"] == "lower"
    assert "The three zones in “second”" in text

    project, dataset = open_project(path := tmp_path / "p.fourfold")
    save_project(path, project.swap(), dataset)
    (swapped,) = results(path)["validation"]
    assert in_zones(swapped) == [zone[::-1] for zone in reversed(in_zones(cohort))]
    assert swapped["uses"]["rule_in_specificity"] == cohort["uses"]["rule_out_sensitivity"]
    assert swapped["verdict"] == cohort["verdict"] == "traded"


def test_a_rule_out_that_fails_alone_is_a_failure(validated):
    """A tenth of the positives, which were missed anyway, now score near nothing."""
    hidden = (SECOND["left"] == "yes") & (SECOND["risk"] < 0.45)
    new = SECOND | {"risk": np.where(hidden, SECOND["risk"].clip(max=0.29), SECOND["risk"])}
    _, cohort, text = validated(FIRST, new, *COLUMNS, "--zone", 0.3, 0.7)
    assert (cohort["verdict"], cohort["differences"]["sensitivity"]["verdict"]) == ("worse", "unclear")
    assert "sensitivity at the second threshold fell" in text


def test_missing_the_large_amounts_is_a_failure_although_as_many_are_found(validated, tmp_path):
    new = SECOND | {"value": np.where(SECOND["risk"] < 0.5, 4, 1) * SECOND["value"]}
    _, cohort, text = validated(FIRST, new, *COLUMNS, *MONEY, "--threshold", 0.5)
    left, flagged = new["left"] == "yes", new["risk"] >= 0.5
    caught = new["value"][left & flagged].sum()
    assert cohort["amounts"]["share_caught"]["value"] == pytest.approx(caught / new["value"][left].sum())
    saving = cohort["uses"]["saving_per_100"]["estimate"]["value"]
    assert saving == pytest.approx(100 * (0.5 * caught - 40 * flagged.sum()) / SIZE)
    assert "It did not hold up on “second”. Its share of the money caught fell" in text

    project, dataset = open_project(path := tmp_path / "p.fourfold")
    save_project(path, project.swap(), dataset)
    (swapped,) = results(path)["validation"]
    assert swapped["uses"]["saving_per_100"]["estimate"]["value"] == pytest.approx(saving)
    assert swapped["verdict"] == "worse"


def test_new_data_can_do_without_amounts(validated):
    options = (*COLUMNS, *MONEY, "--choose", "cost", "--validate-column", "value=")
    found, cohort, text = validated(FIRST, customers(2, SIZE), *options)
    assert tuple(cohort["counts"].values()) == table_at(SECOND, found["models"][0]["threshold"])
    assert not {"uses", "costs", "amounts"} & cohort.keys()
    assert "the steps that use “value” were left out" in text


def test_expected_value_is_ranked_by_the_new_amounts(validated, write):
    options = (*COLUMNS, *MONEY, "--by-value", "--choose", "cost")
    found, cohort, _ = validated(FIRST, SECOND, *options)
    worth = SECOND | {"risk": SECOND["risk"] * SECOND["value"]}
    assert tuple(cohort["counts"].values()) == table_at(worth, found["models"][0]["threshold"])
    bare = write(name="bare.csv", **customers(2, SIZE))
    assert "needs “value”" in refusal(write(**FIRST), *options, "--validate", bare, "--validate-column", "value=")
    afterwards = write(name="losses.csv", **SECOND | {"value": np.where(SECOND["left"] == "yes", SECOND["value"], "")})
    assert "needs “value” for the cases of both classes" in refusal(write(**FIRST), *options, "--validate", afterwards)


@pytest.mark.parametrize(("boldness", "verdict"), [(0, "held"), (0.8, "worse")])
def test_the_cut_on_confidence_is_not_chosen_again(validated, boldness, verdict):
    new = tickets(2, boldness)
    found, cohort, text = validated(tickets(1), new, *LABELS)
    passes = new["sure"] >= found["automation"]["threshold"]
    assert cohort["automation"]["accuracy"]["value"] == pytest.approx((new["kind"] == new["guess"])[passes].mean())
    assert cohort["uses"]["share_unreviewed"]["estimate"]["value"] == pytest.approx(passes.mean())
    assert cohort["verdict"] == verdict
    assert ("accuracy of unreviewed answers fell" in text) == (verdict == "worse")


def test_new_data_can_do_without_confidences(validated):
    new = {name: column for name, column in tickets(2).items() if name != "sure"}
    _, cohort, _ = validated(tickets(1), new, *LABELS, "--validate-column", "sure=")
    assert cohort["metrics"]["accuracy"]["value"] == pytest.approx((new["kind"] == new["guess"]).mean())
    assert "automation" not in cohort


def test_the_class_that_is_no_longer_found_is_named(validated):
    new = tickets(2)
    new["guess"] = np.where((new["kind"] == "b") & (np.arange(SIZE) % 2 > 0), "a", new["guess"])
    assert "It finds clearly less of “b”." in validated(tickets(1), new, *LABELS[:4])[2]


def test_goals_are_judged_on_the_new_data_too(validated):
    text = validated(FIRST, valued(2, separation=0.5), *COLUMNS, "--goal", "sensitivity=0.7")[2]
    assert "Your goal, “Sensitivity at least 70%”: not met here" in text


def test_a_grey_zone_and_amounts_follow_weights_and_repeats(validated):
    def designed(columns):
        return columns | {"w": np.where(columns["left"] == "no", 3, 1.5), "patient": np.arange(SIZE) // 3}

    options = (*COLUMNS, *MONEY, "--zone", 0.3, 0.7, "--weight", "w", "--identifier", "patient")
    new = designed(SECOND)
    _, cohort, _ = validated(designed(FIRST), new, *options)
    between = (new["risk"] >= 0.3) & (new["risk"] < 0.7)
    assert cohort["uses"]["share_between"]["estimate"]["value"] == pytest.approx(np.average(between, weights=new["w"]))
    gains = (0.5 * new["value"] * (new["left"] == "yes") - 40) * (new["risk"] >= 0.7)
    saving = cohort["uses"]["saving_per_100"]["estimate"]["value"]
    assert saving == pytest.approx(100 * np.average(gains, weights=new["w"]))


@pytest.mark.parametrize("reader", ["everything", "decision", "paper", "laboratory"])
def test_every_reader_is_told_of_a_failure(write, tmp_path, reader):
    new, page = write(name="second.csv", **valued(2, separation=0.8)), tmp_path / "r.html"
    said(write(**FIRST), *COLUMNS, *ZONE, *MONEY, "--validate", new, "--report", page, "--for", reader)
    text = page.read_text("utf-8")
    assert any(part in text for part in ("It did not hold up", "was lower", "was not maintained"))


def test_a_chosen_cut_on_confidence_meets_new_data_as_it_is_written(validated):
    def answers(lowest_right):
        return {
            "kind": list("abcabc") * 10,
            "guess": list("abcbca") * 10,
            "sure": [0.9, 0.8, lowest_right, 0.1, 0.2, 0.3] * 10,
        }

    _, cohort, text = validated(answers(0.547593), answers(0.54755), *LABELS[:6], "--choose", "accuracy=0.99")
    assert "0.5475" in text
    assert cohort["automation"]["share"]["value"] == 0.5
