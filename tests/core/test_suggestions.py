"""A column or label that could be misread is asked about, and an honest one is not."""

import csv

import numpy as np
import pytest

from core.analysis import Analysis
from core.evaluation import evaluate
from core.files.cases.profiles import profiles
from core.files.cases.suggest import best_result, exchanged, second_result, suggest_columns
from core.files.cleaning.grades import grades
from core.files.cleaning.labels import Label
from core.files.formats.opening import open_table
from core.files.project_file import open_project
from core.reports.case_list import export_cases
from core.sections.cases import Cases
from core.source import ReadOptions
from core.wording.selections import Listed, Selection
from tests.clinic import clinic
from tests.conftest import cells, refusal, results, said
from tests.lookalikes import counted, cycles, risks, two_probabilities, winning_label

QUICK = ("--metrics", "auc")


def suggested(path):
    table = open_table(path, ReadOptions())
    return suggest_columns("", table, profiles(table))[1][0].column


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("confidence", {"size": 30}),
        ("score", {}),
        ("score", {"prevalence": 0.8, "size": 600}),
        ("probability", {"prevalence": 0.1, "size": 30_000}),
        ("Confidence (%)", {"whole": 100}),
    ],
)
def test_confidence_in_the_winning_label_is_no_score(write, name, options):
    path = write(**winning_label(name, **options))
    arguments = (path, "--actual", "human", "--positive", "spam", "--score", name)
    assert all(part in refusal(*arguments) for part in ("whichever label", "“verdict”", "--predicted", "--as-written"))
    assert results(*arguments, "--as-written", *QUICK)["rows"]["left_out"] == 0
    assert suggested(path) == "verdict"


def test_a_confidence_with_no_labels_beside_it(write):
    columns = winning_label()
    path = write(human=columns["human"], confidence=columns["confidence"])
    assert "whichever label" in refusal(path, "--actual", "human", "--positive", "spam", "--score", "confidence")


@pytest.mark.parametrize(
    ("negative", "positive", "labels"),
    [
        (".pred_healthy", ".pred_sick", ("sick", "healthy")),
        ("p0", "p1", ("1", "0")),
        ("P(not sick)", "P(sick)", ("sick", "not sick")),
        ("prob_false", "prob_true", ("yes", "no")),
    ],
)
def test_the_other_classs_probability(write, negative, positive, labels):
    path, (truth, risk) = write(**two_probabilities(negative, positive, labels)), risks()
    options = (path, "--actual", "truth", "--positive", labels[0])
    assert f"positive class is in “{positive}”" in refusal(*options, "--score", negative)
    assert suggested(path) == positive
    assert cells(results(*options, "--score", positive)) == counted(truth, risk >= 0.5)
    assert cells(results(*options, "--inverse-score", negative, "--threshold", 0.5)) == counted(truth, risk >= 0.5)


def test_the_other_class_is_known_by_its_name_alone_or_its_partner_alone(write):
    options = ("--actual", "truth", "--positive", "sick", "--score")
    assert "is in “b”" in refusal(write(**two_probabilities("a", "b")), *options, "a")
    columns = two_probabilities()
    del columns[".pred_sick"]
    assert "--inverse-score" in refusal(write(**columns), *options, ".pred_healthy")


@pytest.mark.parametrize("direction", ["--score", "--inverse-score"])
@pytest.mark.parametrize(("name", "nothing"), [("Ct", 0), ("N gene", 0), ("ORF1ab", -1), ("Hours to growth", 888)])
def test_a_heap_at_one_end_is_asked_about(write, name, nothing, direction):
    arguments = (write(**cycles(name, nothing)), "--actual", "reference", direction, name)
    if (nothing, direction) != (888, "--inverse-score"):
        assert all(part in refusal(*arguments) for part in (f"“{nothing}”", "--negative", "--as-written"))
    assert results(*arguments, "--as-written", *QUICK)["rows"]["used"] == 150


@pytest.mark.parametrize("labels", [("POS", "NEG"), ("1", "0")])
def test_each_answer_about_a_heap(write, labels):
    columns = cycles(labels=labels)
    truth, ct = columns["reference"] == labels[0], columns["Ct"]
    options = (write(**columns), "--actual", "reference", "--inverse-score", "Ct", "--threshold", 35)
    assert cells(results(*options, "--negative", 0)) == counted(truth, (ct > 0) & (ct <= 35))
    assert cells(results(*options, "--missing", 0)) == counted(truth[ct > 0], ct[ct > 0] <= 35)
    assert cells(results(*options, "--as-written")) == counted(truth, ct <= 35)


@pytest.mark.parametrize(("name", "nothing", "size"), [("Ct", 0, 40), ("N gene", "Undetermined", 400)])
def test_not_detected_does_not_hide_a_backward_rule(write, name, nothing, size):
    columns = cycles(name, size=size)
    path = write(**columns | {name: [ct or nothing for ct in columns[name]]})
    assert "--inverse-score" in refusal(path, "--actual", "reference", "--score", name, "--negative", nothing)


def test_a_column_that_only_shares_the_labels_is_no_verdict(write):
    truth, risk = risks()
    assert suggested(write(y=truth.astype(int), smoker=[0, 1] * 100, score=0.5 + risk / 2)) == "score"


def test_a_heap_that_already_ranks_last_needs_no_answer(write):
    columns = cycles(nothing=45)
    found = results(write(**columns), "--actual", "reference", "--inverse-score", "Ct", "--threshold", 35)
    assert cells(found) == counted(columns["reference"] == "POS", columns["Ct"] <= 35)


HONEST = {
    "calcium": lambda truth, risk: np.where(risk < 0.3, 0, 900 * (risk - 0.3) ** 2).round(1),
    "CT severity": lambda truth, risk: np.maximum(30 * risk - 5, 0).round(),
    "detector": lambda truth, risk: np.where(risk < 0.4, 0, risk),
    "capped": lambda truth, risk: np.minimum(200 * risk, 100),
    "confidence": lambda truth, risk: risk,
    "score": lambda truth, risk: 0.5 + risk / 2,
    "backward": lambda truth, risk: 1 - risk,
    "model 0": lambda truth, risk: risk,
    "rating": lambda truth, risk: (5 * risk).round(),
}


@pytest.mark.parametrize("name", HONEST)
@pytest.mark.parametrize("size", [60, 500])
def test_an_honest_score_is_not_questioned(write, name, size):
    for seed in range(4):
        truth, risk = risks(size, seed)
        other_model = truth ^ (np.random.default_rng(seed + 9).random(size) < 0.15)
        path = write(y=truth, other=other_model, **{name: HONEST[name](truth, risk).round(4)})
        assert results(path, "--actual", "y", "--score", name, *QUICK)["rows"]["used"] == size


def test_the_suggested_command_takes_no_lab_value_for_a_probability(write):
    truth, risk = risks()
    assert "--score troponin --not-probability" in refusal(write(y=truth, troponin=risk))


STAGES = {"stage": ["F0", "F1", "F2", "F3", "F4", "F4", ""], "s": [1, 2, 8, 3, 9, 7, 5]}


def test_several_positive_labels(write):
    path = write(**STAGES, read=["F1", "F3", "F2", "F4", "F2", "F3", "F0"], flag=[0, 0, 0, 1, 1, 0, 1])
    options = (path, "--actual", "stage", "--positive", "F4", "--positive", "f3")
    found = results(*options, "--score", "s", "--predicted", "read", "--predicted", "flag", "--threshold", 5)
    assert [cells(found, at) for at in range(3)] == [(2, 1, 1, 2), (2, 1, 1, 2), (2, 0, 1, 3)]
    assert all(name in said(*options, "--score", "s") for name in ("“F3 or F4”", "“F0, F1 or F2”"))
    assert "“F5” does not occur" in refusal(*options, "--score", "s", "--positive", "F5")


@pytest.mark.parametrize(
    ("options", "label"),
    [
        (("--positive", "F4", "--missing", "f1", "--negative", "F1"), "F1"),
        (("--positive", "F4", "--indeterminate", "F4"), "F4"),
        (("--positive", "F4", "--positive", "F3", "--negative", "F3"), "F3"),
        (("--positive", "F4", "--missing", "QNS", "--indeterminate", "QNS"), "qns"),
    ],
)
def test_a_label_cannot_have_two_roles(write, options, label):
    assert f"“{label}” is named by both" in refusal(write(**STAGES), "--actual", "stage", "--score", "s", *options)


def test_a_misspelt_label_does_not_become_a_class(write):
    options = (write(y=["cat", "dog", "fox", "unreadable"], p=["cat"] * 4), "--actual", "y", "--predicted", "p")
    assert "“unreadable” does" in refusal(*options, "--missing", "unredable")
    assert results(*options, "--missing", "unreadable", "--missing", "not sent")["rows"]["left_out"] == 1


@pytest.mark.parametrize(
    ("labels", "ordered"),
    [
        ("3,1,4,2", "1,2,3,4"),
        ("stage iv,stage i,stage iib,stage iia,stage iii", "stage i,stage iia,stage iib,stage iii,stage iv"),
        ("severe,none,moderate,mild", "none,mild,moderate,severe"),
        ("0,1,9", ""),
        ("0,1", ""),
        ("cat,dog,fox", ""),
        ("a1,b2,c3", ""),
    ],
)
def test_which_labels_are_grades(labels, ordered):
    assert ",".join(label.key for label in grades([Label(key, key) for key in labels.split(",")])) == ordered


def test_words_among_scores_are_listed_as_written(write, tmp_path):
    scores = ["250", "pos", "12", "neg", "Infinity", "-inf", "QNS", "Invalid", "<1", "-999", "neg"]
    truth = ["F3", "F4", "F0", "F0", "F4", "F1", "F3", "F3", "F0", "F1", "F4"]
    options = (
        *("--actual", "y", "--score", "s", "--threshold", 20, "--positive", "F3", "--positive", "F4"),
        *("--positive", "pos", "--negative", "neg", "--missing", "QNS", "--missing=-999", "--indeterminate", "invalid"),
    )
    results(write(y=truth, s=scores), *options, "--save", saved := tmp_path / "words.fourfold")
    project, dataset = open_project(saved)
    cases = Cases(evaluate(project, Analysis(dataset)), Selection(Listed.ALL))
    assert [line[1:3] for line in cases.lines(0, 20)] == [list(pair) for pair in zip(truth, scores, strict=True)]
    export_cases(cases, exported := tmp_path / "rows.csv")
    listed = [line[2] for line in csv.reader(exported.read_text("utf-8-sig").splitlines())]
    assert listed[2:10:2] == ["pos", "neg", "'-inf", "Invalid"]
    assert "12 F4 neg False negative" in said(saved, "--list-mistakes")


@pytest.mark.parametrize("word", ["not done", "Not tested", "unchecked", "no biopsy"])
def test_not_done_is_never_taken_for_the_negative_class(write, word):
    path = write(biopsy=["malignant"] * 4 + ["benign"] * 3 + [word] * 9, grade=[5, 4, 3, 2] * 4)
    options = (path, "--actual", "biopsy", "--positive", "malignant", "--score", "grade")
    assert f"Say what to do with “{word}”" in refusal(*options)
    assert f"Say what to do with “{word}”" in refusal(*options, "--negative", "benign")


@pytest.mark.parametrize(
    ("columns", "truth", "result"),
    [
        (["visit", "sex", "age", "glucose", "hba1c"], ["hba1c"], "glucose"),
        (["status", "seen", "glucose", "hba1c"], ["hba1c"], "glucose"),
        (["hba1c", "visit", "glucose"], ["hba1c"], "glucose"),
        (["noise", "diagnosis", "glucose", "hba1c"], ["diagnosis"], "hba1c"),
        (["annotator 1", "annotator 2", "annotator 3", "rapid"], [f"annotator {at}" for at in "123"], "rapid"),
        (["annotator 1", "annotator 2", "annotator 3", "diagnosis"], ["diagnosis"], "annotator 1"),
    ],
)
def test_the_truth_may_be_a_measurement_or_several_raters(write, columns, truth, result):
    rows = clinic().rename(columns=lambda name: name.replace("reader", "annotator "))
    rows = rows.assign(noise=np.random.default_rng(2).normal(9, 2, len(rows)).round(2))
    rows = rows.assign(status=np.where(rows.index % 9, "Test", "Rerun"))
    table = open_table(write(**rows[columns]), ReadOptions())
    source, models = suggest_columns("", table, profiles(table))
    assert ([source.actual, *source.raters], models[0].column) == (truth, result)


def profiled(path):
    found = profiles(table := open_table(path, ReadOptions()))
    return found, *suggest_columns("", table, found)


def test_raters_with_names_give_the_truth_and_each_version_keeps_its_confidence(write):
    random, topics = np.random.default_rng(1), np.array(["billing", "refund", "login", "bug"])
    topic = random.integers(0, 4, 400)

    def answers(chance):
        return topics[(topic + (random.random(400) > chance)) % 4]

    columns = {f"rater_{name}": answers(0.9) for name in ("ana", "ben", "cy")}
    columns["reviewer_team"] = random.choice(["day", "night"], 400)
    for version in ("v1", "v2"):
        sure = random.beta(5, 1.5, 400).round(3)
        columns |= {f"{version}_label": answers(sure), f"{version}_conf": sure}
    found, source, models = profiled(write(**columns))
    assert (source.actual, *source.raters) == ("rater_ana", "rater_ben", "rater_cy")
    both = [*models, second_result(found, source, models)]
    assert [(model.column, model.certainty) for model in both] == [("v1_label", "v1_conf"), ("v2_label", "v2_conf")]
    assert exchanged("v2_label", "rater_ana", {each.name: each for each in found}).certainty == "v2_conf"


def test_noise_is_not_offered_whatever_it_is_called_and_a_test_comes_before_the_sex(write):
    random = np.random.default_rng(2)
    ill = random.random(600) < 0.3
    path = write(
        sex=np.where(random.random(600) < np.where(ill, 0.7, 0.4), "M", "F"),
        shift=random.choice(["day", "night"], 600),
        days_to_screen=random.integers(-40, 40, 600),
        risk_score=(ill + random.normal(size=600)).round(2),
        ecg=np.where(random.random(600) < np.where(ill, 0.5, 0.1), "ischaemic", "normal"),
        diagnosis=np.where(ill, "MI", "no MI"),
    )
    found, source, models = profiled(path)
    assert second_result(found, source, models) is None
    assert best_result(found, found[-1], ["risk_score"]).column == "ecg"


def guessed(path):
    table = open_table(path, ReadOptions())
    source, models = suggest_columns("", table, profiles(table))
    return [source.actual, *(model.column for model in models)]


@pytest.mark.parametrize("undone", ["", "not done"])
def test_a_biopsy_is_the_truth_beside_readers_who_agree(write, undone):
    random = np.random.default_rng(1)
    ill = random.random(300) < 0.3
    first, second = (random.random(300) < np.where(ill, 0.85, 0.1) for _ in range(2))
    biopsy = np.where(first | second | (random.random(300) < 0.3), np.where(ill, "Malignant", "Benign"), undone)
    readers = {f"Reader {name}": np.where(said, "Positive", "Negative") for name, said in (("A", first), ("B", second))}
    assert guessed(write(**readers, Biopsy=biopsy)) == ["Biopsy", "Reader A"]


@pytest.mark.parametrize(
    ("heading", "values"),
    [
        ("Run time", ["2026-03-01 09:00", "2026-03-01 14:00"]),
        ("Result time", ["09:00", "2:30 PM"]),
        ("Final review", ["01/03/2026", "02/03/2026", "pending"]),
        ("Test date", [20260301, 20260302, 20260305]),
    ],
)
def test_dates_and_times_are_no_truth_and_no_result(write, heading, values):
    columns = {"Sample ID": [f"S{row}" for row in range(60)], heading: (values * 30)[:60]}
    assert guessed(write(**columns, Result=["POS", "NEG", "NEG", "NEG", "POS"] * 12)) == ["Result"]


def test_titres_are_no_times(write):
    assert guessed(write(Disease=[0, 0, 1, 1] * 5, ANA=["1:10", "1:20", "1:40", "1:80"] * 5)) == ["Disease", "ANA"]
