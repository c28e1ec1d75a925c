"""New data go through the project's steps, and are judged at its threshold."""

import numpy as np
import pytest
from msgspec.structs import replace
from sklearn.metrics import balanced_accuracy_score, roc_auc_score

from core.analysis import Analysis
from core.evaluation import evaluate
from core.files.cases import cohorts as cohort_files
from core.files.cases.finding import Files
from core.files.project_file import open_project, save_project
from core.findings.validation import validations
from tests.checking import customers, table_at
from tests.conftest import refusal, results, said

COLUMNS = ("--actual", "left", "--score", "risk")
FIRST, SECOND = customers(1, 2000), customers(2, 2000)


def counts(cohort):
    return tuple(cohort["counts"].values())


@pytest.fixture
def first(write):
    return write(name="first.csv", **FIRST)


@pytest.fixture
def saved(first, tmp_path):
    results(first, *COLUMNS, "--threshold", 0.5, "--save", tmp_path / "p.fourfold")
    return tmp_path / "p.fourfold"


def test_the_threshold_is_never_chosen_again(first, write):
    moved = customers(3, 2000, shift=1)
    found = results(first, *COLUMNS, "--choose", "youden", "--validate", write(name="moved.csv", **moved))
    threshold, (cohort,) = found["models"][0]["threshold"], found["validation"]
    assert (cohort["name"], cohort["threshold"], counts(cohort)) == ("moved", threshold, table_at(moved, threshold))
    areas = [roc_auc_score(each["left"] == "yes", each["risk"]) for each in (moved, FIRST)]
    assert cohort["differences"]["auc"]["value"] == pytest.approx(areas[0] - areas[1])
    assert cohort["verdict"] == "traded"
    gap = cohort["differences"]["sensitivity"]
    assert gap["corrected"]["value"] > gap["value"]
    edges = np.quantile(FIRST["risk"], np.arange(1, 10) / 10, method="inverted_cdf")
    old, new = (np.bincount(edges.searchsorted(each["risk"])) / 2000 for each in (FIRST, moved))
    assert cohort["psi"] == pytest.approx(((new - old) * np.log(new / old)).sum())


@pytest.mark.parametrize(
    ("new", "sentence"),
    [
        (SECOND, "It held up on “data”."),
        (customers(2, 40), "Too few cases to tell whether it held up"),
        (customers(2, 2000, 0.9), "It did not hold up on “data”. Its AUC fell"),
        (customers(2, 2000, 2.8), "and did better"),
        (customers(2, 2000, shift=-1), "The threshold did not hold"),
        (customers(2, 200, prevalence=0), "Its AUC and sensitivity cannot be compared"),
    ],
    ids=["alike", "few", "worse", "better", "shifted", "one class"],
)
def test_the_answer_is_a_sentence(saved, write, new, sentence):
    assert sentence in said(saved, "--validate", write(**new))


def test_rarer_positives_are_a_change_in_the_cases_and_not_in_the_model(saved, write):
    text = said(saved, "--validate", write(**customers(4, 8000, prevalence=0.08)))
    assert "It held up" in text
    assert "“left” is clearly rarer in “data”. That alone would move precision" in text


def test_an_interval_below_zero_is_squared_with_a_verdict_of_no_clear_drop(write):
    def finding(found, name):
        """Of 400. Newcombe's limits for 297/400 − 323/400 are −12.2 and −0.7 points."""
        flags = np.repeat(["yes", "no", "yes", "no"], [found, 400 - found, 80, 320])
        return write(name=name, left=np.repeat(["yes", "no"], 400), guess=flags)

    text = said(finding(323, "a.csv"), "--actual", "left", "--predicted", "guess", "--validate", finding(297, "b.csv"))
    assert "That is no clear drop, but one of" in text
    assert "The drop in sensitivity is borderline" in text
    assert "−6.5 points (−12.2 to −0.7) borderline" in text


def test_the_same_steps_run_on_it(write):
    def with_ages(columns):
        return columns | {"age": np.arange(2000) % 60}

    new = with_ages(SECOND)
    found = results(write(**with_ages(FIRST)), *COLUMNS, "--keep", "age>=18", "--validate", write(name="n.csv", **new))
    assert counts(found["validation"][0]) == table_at(new, 0.5, new["age"] >= 18)
    options = (write(**with_ages(FIRST)), *COLUMNS, "--keep", "age>=18", "--validate", write(name="n.csv", **SECOND))
    assert "no column called “age”" in refusal(*options)
    assert counts(results(*options, "--validate-column", "age=")["validation"][0]) == table_at(SECOND, 0.5)
    assert "the steps that use “age” were left out" in said(*options, "--validate-column", "age=")


def test_other_names_and_labels_are_asked_about(saved, write):
    new = write(RISK=SECOND["risk"], left=SECOND["risk"], gone=np.where(SECOND["left"] == "yes", "A", "B"))
    options = (saved, "--validate", new, "--validate-column", "left=gone")
    assert "--validate-label" in refusal(*options)
    found = results(*options, "--validate-label", "A=yes", "--validate-label", "b=no")
    assert counts(found["validation"][0]) == table_at(SECOND, 0.5)


def test_what_is_no_test_is_refused(first, saved, write):
    assert "not new" in refusal(saved, "--validate", first)
    assert "another scale" in refusal(saved, "--validate", write(**SECOND | {"risk": SECOND["risk"] * 100}))
    assert "At most 10" in refusal(saved, *["--validate", write(**SECOND)] * 11)
    assert "with rows" in refusal("--tp", 1, "--fp", 1, "--fn", 1, "--tn", 1, "--validate", first)
    assert "was not replaced" in refusal(
        saved, "--validate", (page := write(name="n.html", **SECOND)), "--report", page
    )


def test_a_column_splits_one_file(write, tmp_path):
    both = {name: np.append(FIRST[name], SECOND[name]) for name in FIRST} | {"set": np.repeat(["train", "test"], 2000)}
    split = (write(**both), *COLUMNS, "--choose", "youden", "--validate-where", "set=test")
    found, alone = (
        results(*split, "--save", tmp_path / "p.fourfold"),
        results(write(name="a.csv", **FIRST), *COLUMNS, "--choose", "youden"),
    )
    assert found["models"] == alone["models"]
    assert counts(found["validation"][0]) == table_at(SECOND, alone["models"][0]["threshold"])
    third = customers(3, 300)
    again = results(tmp_path / "p.fourfold", "--validate", write(name="third.csv", **third))["validation"]
    assert [counts(each) for each in again] == [table_at(each, again[0]["threshold"]) for each in (SECOND, third)]


def test_a_project_keeps_the_rows_and_a_swap_mirrors_them(first, write, tmp_path):
    new, path = write(**SECOND), tmp_path / "p.fourfold"
    before = results(first, *COLUMNS, "--choose", "youden", "--validate", new, "--save", path)
    new.unlink()
    assert results(path) == before
    project, dataset = open_project(path)
    plain, swapped = (validations(evaluate(each, Analysis(dataset)))[0] for each in (project, project.swap()))
    assert swapped.new.counts == plain.new.counts.mirrored()
    assert swapped.results_shift() == plain.results_shift()
    assert swapped.verdict() is plain.verdict()


def test_every_model_keeps_its_own_threshold(write):
    def two(columns):
        return columns | {"other": 1 - columns["risk"][::-1]}

    options = ("--score", "other", "--threshold", 0.4, "--threshold", 0.7, "--combine", "any")
    new = two(SECOND)
    (cohort,) = results(write(**two(FIRST)), *COLUMNS, *options, "--validate", write(name="n.csv", **new))["validation"]
    either = new | {"risk": (new["risk"] >= 0.4) | (new["other"] >= 0.7)}
    assert [counts(each) for each in (cohort, *cohort["other_models"])] == [
        table_at(new, 0.4),
        table_at(new | {"risk": new["other"]}, 0.7),
        table_at(either, 1),
    ]


def test_repeated_rows_in_the_new_data_are_no_more_evidence(saved, write):
    few = customers(5, 150)
    copied = {name: column.repeat(6) for name, column in few.items()} | {"patient": np.arange(150).repeat(6)}
    once, often = (
        results(saved, "--validate", write(**each))["validation"][0]["metrics"]["sensitivity"] for each in (few, copied)
    )
    assert often["high"] - often["low"] == pytest.approx(once["high"] - once["low"], rel=0.25)


def test_partial_checking_in_the_new_data_is_asked_about(saved, write):
    unchecked = (SECOND["risk"] < 0.5) & (np.arange(2000) % 5 > 0)
    new = write(**SECOND | {"left": np.where(unchecked, "", SECOND["left"])})
    assert "--sampled-by" in refusal(saved, "--validate", new)
    (cohort,) = results(saved, "--validate", new, "--sampled-by", "risk>=0.5")["validation"]
    tp, _, fn, tn = table_at(SECOND, 0.5, ~unchecked)
    assert cohort["metrics"]["sensitivity"]["value"] == pytest.approx(
        tp / (tp + fn * (SECOND["risk"] < 0.5).sum() / (fn + tn))
    )


def test_a_design_is_followed_where_the_new_data_have_it(write):
    def weighted(columns):
        return columns | {"w": np.where(columns["left"] == "no", 2.5, 1)}

    options = (write(**weighted(FIRST)), *COLUMNS, "--weight", "w", "--validate")
    (cohort,) = results(*options, write(name="n.csv", **weighted(SECOND)))["validation"]
    tp, fp, _, _ = table_at(SECOND, 0.5)
    assert cohort["metrics"]["precision"]["value"] == pytest.approx(tp / (tp + 2.5 * fp))
    assert "no column called “w”" in refusal(*options, write(name="n.csv", **SECOND))


def test_linked_new_data_bring_their_own_second_file(write, tmp_path):
    def two_files(columns, name):
        ids = np.arange(2000)
        return write(name=f"{name}.csv", id=ids, risk=columns["risk"]), write(
            name=f"{name}2.csv", id=ids[::-1], left=columns["left"][::-1]
        )

    (scores, truth), (new_scores, new_truth), path = (
        two_files(FIRST, "a"),
        two_files(SECOND, "b"),
        tmp_path / "p.fourfold",
    )
    results(scores, *COLUMNS, "--join", truth, "--on", "id", "--save", path)
    assert "--join" in refusal(path, "--validate", new_scores)
    for options in ((new_scores, "--join", new_truth), (write(**SECOND),)):
        found = results(path, "--validate", *options, "--save", tmp_path / "q.fourfold")
        assert counts(found["validation"][0]) == table_at(SECOND, 0.5)
        assert results(tmp_path / "q.fourfold") == found
    assert "2,000 of the IDs in “b” are in the original data too" in said(
        path, "--validate", new_scores, "--join", new_truth
    )


@pytest.mark.parametrize("kinds", ["abcd", "bcd"])
def test_many_classes_keep_their_places(write, kinds):
    def tickets(seed, kinds, accuracy):
        generator = np.random.default_rng(seed)
        truth, other = generator.choice(list(kinds), (2, 900))
        return {"kind": truth, "guess": np.where(generator.random(900) < accuracy, truth, other)}

    new = tickets(2, kinds, 0.5)
    options = (
        write(**tickets(1, "abcd", 0.85)),
        "--actual",
        "kind",
        "--predicted",
        "guess",
        "--validate",
        write(name="n.csv", **new),
    )
    (cohort,) = results(*options)["validation"]
    assert cohort["matrix"] == [[((new["kind"] == a) & (new["guess"] == b)).sum() for b in "abcd"] for a in "abcd"]
    assert cohort["metrics"]["balanced_accuracy"]["value"] == pytest.approx(balanced_accuracy_score(*new.values()))
    assert "It did not hold up" in said(*options)


def test_a_threshold_set_beforehand_is_called_so_until_it_moves(first, tmp_path):
    assert "--threshold" in refusal(first, *COLUMNS, "--choose", "youden", "--set-beforehand")
    path = tmp_path / "p.fourfold"
    assert "That threshold was set beforehand" in said(
        first, *COLUMNS, "--threshold", 0.4, "--set-beforehand", "--save", path
    )
    assert "set beforehand" in said(path)
    assert "set beforehand" not in said(path, "--threshold", 0.45)


def test_a_cohort_with_no_rows_is_named_and_left_out(saved, write):
    results(saved, "--validate", write(**SECOND), "--save", saved)
    project, dataset = open_project(saved)
    save_project(saved, project, replace(dataset, cohorts={}))
    assert "“data” is left out" in said(saved)


def test_groups_chosen_afterwards_reach_the_new_data_while_their_file_is_there(write):
    columns = {"y": [1, 0] * 20, "p": [1, 0, 0, 1] * 10, "site": ["a"] * 10 + ["b"] * 30}
    first, second = write(name="first.csv", **columns), write(name="second.csv", **columns | {"p": [1, 0] * 20})
    said(
        first,
        "--actual",
        "y",
        "--predicted",
        "p",
        "--validate",
        second,
        "--save",
        saved := first.with_suffix(".fourfold"),
    )
    project, dataset, *_ = open_project(saved)
    project = replace(project, source=replace(project.source, group="site"))

    def groups():
        [rows] = cohort_files.with_cohorts(project, dataset, Files(), first)[1].cohorts.values()
        return sorted(rows.dataset.group_names)

    assert groups() == ["a", "b"]
    second.unlink()
    assert groups() == []
