"""Repeated rows, partial checking and weights, through the command line."""

import re

import numpy as np
import pytest
from sklearn import metrics as sklearn

from core.files.project_file import open_project
from core.findings import checking
from core.stats.techniques import Technique
from tests.conftest import cells, refusal, results, run, said, typed
from tests.designs import audit, independent, visits
from tests.studies import table

AUDIT = ("--actual", "fraud", "--predicted", "flagged")
RISK = ("--score", "risk", "--threshold", "0.6")
DESIGNS = {
    "repeats": ("--actual", "ill", "--identifier", "Patient ID"),
    "checking": ("--actual", "seen", "--sampled-by", "risk>=0.6", "--repeats", "independent"),
    "weights": ("--actual", "ill", "--weight", "other", "--repeats", "independent"),
    "all": ("--actual", "seen", "--sampled-by", "flag", "--weight", "times", "--repeats", "together"),
}
EVERYTHING = (
    *("--score", "risk", "--score", "other", "--predicted", "flag", "--group", "site", "--choose", "cost"),
    *("--cost-fn", 9, "--cost-fp", 1, "--prevalence", 0.1, "--goal", "sensitivity=0.7"),
)
DRAWN = {technique.label for technique in (Technique.UNITS, Technique.PAIRED_DRAWS, Technique.REMATCHED)}


def figures(result, model=0):
    return result["models"][model]["metrics"]


def width(estimate):
    return estimate["high"] - estimate["low"]


def test_weights_of_one_and_ids_that_never_repeat_change_nothing(write):
    columns = independent(visits())
    path = write(**columns, one=[1] * len(columns["ill"]), patient=range(len(columns["ill"])))
    plain, designed = (
        results(path, "--actual", "ill", *EVERYTHING, *more)
        for more in ((), ("--weight", "one", "--identifier", "patient"))
    )
    assert designed["rows"].pop("cases") == len(columns["ill"])
    assert designed == plain


def test_weighted_figures_agree_with_scikit_learn(write):
    columns = visits()
    found = figures(results(write(**columns), *DESIGNS["weights"], *RISK))
    truth, risk, weights = columns["ill"], columns["risk"], {"sample_weight": columns["other"]}
    expected = {
        "sensitivity": sklearn.recall_score(truth, risk >= 0.6, **weights),
        "mcc": sklearn.matthews_corrcoef(truth, risk >= 0.6, **weights),
        "auc": sklearn.roc_auc_score(truth, risk, **weights),
        "average_precision": sklearn.average_precision_score(truth, risk, **weights),
        "brier": sklearn.brier_score_loss(truth, risk, **weights),
        "log_loss": sklearn.log_loss(truth, risk, **weights),
    }
    assert {key: found[key]["value"] for key in expected} == pytest.approx(expected)


def test_copies_of_a_row_are_no_more_evidence(write):
    columns = independent(visits()) | {"sample": np.arange(len(visits()["ill"]))}
    copied = write(name="copied.csv", **{name: np.tile(column, 4) for name, column in columns.items()})
    once, often = (
        results(path, "--actual", "ill", *RISK, "--identifier", "sample") for path in (write(**columns), copied)
    )
    for key in ("sensitivity", "specificity", "f1", "auc", "brier"):
        assert width(figures(often)[key]) == pytest.approx(width(figures(once)[key]), rel=0.2), key
    assert f"Exact copies of another row come to {3 * len(columns['ill']):,}" in refusal(
        copied, "--actual", "ill", *RISK
    )
    assert "repeat another in every column" in said(copied, "--actual", "ill", *RISK, "--repeats", "together")


@pytest.mark.parametrize("name", ["Patient ID", "patient_id", "PatientID", "MRN", "customer", "Sample no.", "id"])
def test_a_repeating_id_is_asked_about(write, name):
    columns = visits()
    columns[name] = columns.pop("Patient ID")
    assert f"only 150 different values of “{name}”" in refusal(write(**columns), "--actual", "ill", *RISK)


@pytest.mark.parametrize("name", ["site", "fold", "site_id", "batch", "patient age", "reader"])
def test_other_repeating_columns_are_not(write, name):
    columns = visits()
    columns[name] = columns.pop("Patient ID")
    assert "cases" not in results(write(**columns), "--actual", "ill", *RISK)["rows"]


def test_an_id_that_was_only_noticed_stays_out_of_a_project(write, tmp_path):
    columns, saved = visits(), tmp_path / "p.fourfold"
    options = (write(**columns), "--actual", "ill", *RISK, "--repeats", "together", "--cases", "visits")
    assert f"{len(columns['ill'])} visits of 150 patients" in said(*options, "--save", saved)
    assert open_project(saved)[1].identifiers is None
    assert results(saved) == results(*options)


def test_a_few_outcomes_missing_by_chance_raise_no_question(write):
    columns, generator = independent(visits(400)), np.random.default_rng(0)
    for share in (0.002, 0.02, 0.1, 0.3):
        columns["seen"] = np.where(generator.random(len(columns["ill"])) < share, "", columns["ill"].astype(str))
        assert results(write(**columns), "--actual", "seen", *RISK, "--predicted", "flag")["rows"]["left_out"]


def test_checking_that_follows_a_score_is_asked_about_with_its_cut(write):
    assert "Where “risk” was under 0.6, 25% were checked, against 100% of the others" in refusal(
        write(**independent(visits(3000))), "--actual", "seen", *RISK
    )


def test_begg_and_greenes_from_rows_and_from_typed_counts(write):
    options = (write(**audit()), *AUDIT, "--sampled-by", "flagged")
    rows, counts = results(*options), results(*typed(200, 100, 3, 97), "--unchecked", 0, 4900)
    for found in (rows, counts):
        assert cells(found) == (200, 100, 3, 97)
        assert found["models"][0]["estimated_counts"] == {"tp": 200, "fp": 100, "fn": 150, "tn": 4850}
        assert figures(found)["sensitivity"]["value"] == pytest.approx(200 / 350)
    assert figures(rows)["sensitivity"]["low"] == pytest.approx(figures(counts)["sensitivity"]["low"], abs=0.03)
    assert "The 3 missed among the cleared that were checked stand for about 150" in said(*options)
    assert run(*options, "--report", report := options[0].with_suffix(".html"))[0] == 0
    assert "Begg" in report.read_text("utf-8")


def test_checking_as_many_more_as_advised_gives_the_margin():
    more = checking.more_to_check(table((200, 100, 3, 97), unchecked=(0, 4900)), 0.1)
    checked = 100 + more
    after = table((200, 100, round(0.03 * checked), round(0.97 * checked)), unchecked=(0, 4900 - more))
    assert (after.estimate("sensitivity").high - after.estimate("sensitivity").low) / 2 == pytest.approx(0.1, abs=0.01)
    assert checking.more_to_check(table((200, 100, 3, 97), unchecked=(0, 4900)), 0.01) is None


def test_a_count_that_may_be_a_weight_is_asked_about(write):
    path = write(y=[1, 0, 1, 0], p=[1, 1, 0, 0], weight=[9, 2, 1, 8], n=[1.5, 2, 1, 8])
    options = (path, "--actual", "y", "--predicted", "p", "--count")
    assert "--weight" in refusal(*options, "weight")
    assert "fractions" in refusal(*options, "n")
    assert cells(results(*options, "weight", "--as-written")) == (9, 2, 1, 8)


@pytest.mark.parametrize("weight", ["", "0", "-1", "many", "1e30"])
def test_a_faulty_weight_names_its_row(write, weight):
    path = write(y=[1, 0, 1, 0], p=[1, 1, 0, 0], w=[2, 2.5, weight, 1])
    assert "Row 4 has no weight above 0" in refusal(path, "--actual", "y", "--predicted", "p", "--weight", "w")


@pytest.mark.parametrize("design", DESIGNS)
def test_a_design_reaches_every_interval_and_survives_saving(write, tmp_path, design):
    saved, options = tmp_path / "p.fourfold", (write(**visits()), *DESIGNS[design], *EVERYTHING)
    found = results(*options)
    assert set(_methods(found)) <= DRAWN
    assert run(*options, "--bands", "0.3,0.6", "--save", saved, "--report", tmp_path / "r.html")[0] == 0
    assert results(saved) == found


def _methods(part):
    if isinstance(part, dict) and part.get("low") is not None and "method" in part:
        yield part["method"]
    for inner in part.values() if isinstance(part, dict) else part if isinstance(part, list) else ():
        yield from _methods(inner)


def test_many_classes_with_repeats_and_weights(write, tmp_path):
    columns = visits()
    columns["guess"] = np.where(columns["risk"] < 0.7, columns["site"], "north")
    options = (write(**columns), "--actual", "site", "--predicted", "guess", "--weight", "times", "--group", "flag")
    found = results(*options, "--repeats", "together")
    expected = sklearn.f1_score(columns["site"], columns["guess"], average="macro", sample_weight=columns["times"])
    assert found["multiclass"]["metrics"]["macro_f1"]["value"] == pytest.approx(expected)
    assert set(_methods(found["multiclass"]["metrics"])) == {"draws of whole cases"}
    assert run(*options, "--repeats", "together", "--report", tmp_path / "r.html")[0] == 0


def test_with_no_cleared_case_checked_nothing_that_needs_one_is_given(write, tmp_path):
    columns = independent(visits())
    columns["seen"] = np.where(columns["flag"], columns["ill"].astype(str), "")
    options = (write(**columns), "--actual", "seen", "--sampled-by", "flag", *RISK, "--predicted", "flag")
    options += ("--group", "site", "--goal", "sensitivity=0.7")
    found = results(*options)
    known = {key for key, estimate in figures(found).items() if estimate["value"] is not None}
    assert known == {"precision", "false_discovery_rate"}
    assert "never checked" in refusal(*options, "--cost-fn", 9, "--cost-fp", 1)
    assert "100.0%" not in said(*options, "--report", tmp_path / "r.html") + said(*options)
    assert "never checked" in refusal(*options[:5], "--score", "risk", "--choose", "youden")


def test_unchecked_cases_may_be_those_that_the_linked_file_lacks(write):
    columns = audit()
    results_file = write(tx=range(5300), flagged=columns["flagged"], late=[at >= 2850 for at in range(5300)])
    labels = write(name="labels.csv", tx=range(400), fraud=columns["fraud"][:400])
    options = (results_file, "--join", labels, "--on", "tx", *AUDIT)
    assert "--sampled-by" in refusal(*options)
    for more, misses in (((), 150), (("--keep", "late=False"), 3 * 25.5)):
        assert results(*options, "--sampled-by", "flagged", *more)["models"][0]["estimated_counts"]["fn"] == misses


@pytest.mark.parametrize("more", [("--identifier", "visit"), ("--keep", "Patient ID!=none"), ("--group", "site")])
def test_a_patient_is_noticed_beside_another_id(write, more):
    columns = visits() | {"visit": range(len(visits()["ill"]))}
    columns["Patient ID"][0] = "none"
    assert results(write(**columns), "--actual", "ill", *RISK, "--repeats", "together", *more)["rows"]["cases"] < 152


def test_rows_cannot_be_kept_together_without_an_id(write):
    assert "--identifier" in refusal(write(**independent(visits())), "--actual", "ill", *RISK, "--repeats", "together")


def test_a_second_test_done_only_after_a_flag_is_asked_about(write):
    rows = (
        [(1, 1, 1)] * 15 + [(1, 1, 0)] * 3 + [(0, 1, 1)] * 2 + [(0, 1, 0)] * 10 + [(1, 0, "")] * 2 + [(0, 0, "")] * 18
    )
    options = (write(**dict(zip("yab", zip(*rows, strict=True), strict=True))), "--actual", "y")
    options += ("--predicted", "a", "--predicted", "b")
    assert "What does a gap mean?" in refusal(*options)
    assert cells(results(*options, "--untested", "negative"), 1) == (15, 2, 5, 28)
    assert cells(results(*options, "--untested", "chance"), 1) == (15, 2, 3, 10)
    assert "What does a gap mean?" in refusal(*options, "--combine", "any")


def test_a_second_test_done_only_after_a_negative_and_a_gap_that_is_only_a_gap(write):
    rows = [(1, 1, "")] * 15 + [(0, 1, "")] * 5 + [(1, 0, 1)] * 4 + [(1, 0, 0)] * 2 + [(0, 0, 0)] * 30 + [(1, 0, "")]
    options = (write(**dict(zip("yab", zip(*rows, strict=True), strict=True))), "--actual", "y")
    options += ("--predicted", "b", "--predicted", "a")
    assert "20 cases in which “a” pointed to “1”" in refusal(*options)
    found = results(*options, "--combine", "any")
    assert (cells(found, 2), found["rows"]["left_out"]) == ((19, 5, 2, 30), 1)
    assert results(*options, "--combine", "until-positive")["second_tests_saved"] == 20


def test_checking_that_went_by_either_readers_flag(write):
    """A tenth of those whom both cleared were checked, and everyone else."""
    rows = [(1, 1, 1)] * 40 + [(1, 1, 0)] * 10 + [(1, 0, 1)] * 20 + [(0, 1, 0)] * 15 + [(0, 0, 1)] * 25
    rows += [(1, 0, 0)] * 1 + [(0, 0, 0)] * 39 + [("", 0, 0)] * 360
    options = (write(**dict(zip("yab", zip(*rows, strict=True), strict=True))), "--actual", "y")
    options += ("--predicted", "a", "--predicted", "b")
    assert "Where “b” pointed to “0” and “a” pointed to “0”, 10% were checked, against 100% of the others" in refusal(
        *options
    )
    found = results(*options, "--sampled-by", "a", "--sampled-by", "b")
    assert [model["metrics"]["sensitivity"]["value"] for model in found["models"]] == pytest.approx([50 / 80, 60 / 80])


def test_a_case_that_either_reader_flags_does_not_weigh_like_one_that_both_clear(write):
    """The limits of the difference are near those of a plain bootstrap, and were once over twice as far apart."""
    rows = [(1, 1, 1)] * 60 + [(1, 1, 0)] * 10 + [(1, 0, 1)] * 6 + [(0, 1, 0)] * 15 + [(0, 0, 1)] * 25
    rows += [(1, 0, 0)] * 1 + [(0, 0, 0)] * 39 + [(-1, 0, 0)] * 360
    y, a, b = np.array(rows).T
    options = ("--actual", "y", "--predicted", "a", "--predicted", "b", "--sampled-by", "a", "--sampled-by", "b")
    found = results(write(y=["" if each < 0 else each for each in y], a=a, b=b), *options)

    def gap(at):
        is_cleared = (a + b)[at] == 0
        weights = np.where(is_cleared, is_cleared.sum() / (y[at][is_cleared] >= 0).sum(), 1) * (y[at] == 1)
        return np.average((a - b)[at], weights=weights)

    draws = list(map(gap, np.random.default_rng(1).integers(len(y), size=(2000, len(y)))))
    limits = [found["comparisons"][0]["sensitivity"][end] for end in ("low", "high")]
    assert limits == pytest.approx(np.quantile(draws, [0.025, 0.975]), abs=0.02)


@pytest.mark.parametrize("scale", [0.001, 1.01])
def test_the_scale_of_the_weights_changes_no_sentence_on_calibration(write, scale):
    truth = [at < positives for positives in (2, 10, 18) for at in range(20)]
    path = write(y=truth, s=np.repeat([0.1, 0.5, 0.9], 20), w=scale * np.tile([1, 1.5], 30))
    text = said(path, "--actual", "y", "--score", "s", "--weight", "w")
    assert "clearest gap" not in text
    assert "exactly 0 or 1" not in text


def test_a_patient_is_noticed_in_files_linked_by_visit(write):
    columns = visits() | {"visit": range(len(visits()["ill"]))}
    truths = write(name="truths.csv", visit=columns["visit"], ill=columns.pop("ill"))
    options = (write(**columns), "--join", truths, "--on", "visit", "--actual", "ill", *RISK)
    assert "only 150 different values of “Patient ID”" in refusal(*options)
    assert results(*options, "--repeats", "together")["rows"]["cases"] == 150


def _audited_payments(write):
    """Three frauds found among the few cleared payments that were checked stand for about a hundred."""
    generator, size = np.random.default_rng(4), 30_000
    fraud = generator.random(size) < 0.02
    risk = (1 / (1 + np.exp(4.5 - 1.5 * (generator.normal(size=size) + 2.2 * fraud)))).round(4)
    checked = (risk >= 0.1) | (generator.random(size) < 0.03)
    found, amount = np.where(checked, fraud.astype(int).astype(str), ""), generator.lognormal(4.5 + fraud).round(2)
    return [write(fraud=found, Risk=risk, amount=amount), "--actual", "fraud", "--score", "risk"]


def test_the_cut_that_decided_who_was_checked_is_not_called_set_by_hand(write):
    text = said(*_audited_payments(write), "--sampled-by", "risk>=0.1")
    assert "The threshold is the one that decided who was checked." in text
    assert "was 0.1 or higher. That threshold was the one that decided who was checked." in text


def test_a_total_that_is_too_unsure_to_advise_names_its_threshold(write):
    options = [*_audited_payments(write), "--sampled-by", "risk>=0.1", "--amount", "amount", "--cost-action", 5]
    cheapest = results(*options, "--choose", "cost")["models"][0]["threshold"]
    assert "too few were checked to show that the model beats flagging everybody" in (text := said(*options))
    assert float(re.search(r"and the model, at ([\d.]+), to a gain", text)[1]) == pytest.approx(cheapest, abs=1e-3)


@pytest.mark.parametrize("most", [300, 4000])
def test_a_capacity_counts_the_rows_that_were_never_checked(write, most):
    generator = np.random.default_rng(8)
    risk = generator.beta(1, 12, 20_000).round(6)
    is_checked = (risk >= 0.25) | (generator.random(20_000) < 0.02)
    fraud = np.where(is_checked, np.where(generator.random(20_000) < risk, "yes", "no"), "")
    options = [write(fraud=fraud, risk=risk), "--actual", "fraud", "--score", "risk", "--sampled-by", "risk>=0.25"]
    options += ["--choose", f"top={most}"]
    assert (risk >= results(*options)["models"][0]["threshold"]).sum() == most
    assert f"That flags {most:,} in all" in (text := said(*options))
    assert (risk >= float(re.search(r"“risk” is ([\d.]+) or higher", text)[1])).sum() == most


def test_a_sampled_row_just_under_the_cut_does_not_move_it(write):
    generator = np.random.default_rng(2)
    risk = np.append((1000 * generator.beta(1, 6, 60_000)).round().astype(int), [499] * 3)
    is_checked = (risk >= 500) | (generator.random(len(risk)) < 0.02)
    is_checked[-3:] = True
    fraud = np.where(is_checked, np.where(generator.random(len(risk)) < risk / 1000, "yes", "no"), "")
    assert "was under 500," in refusal(write(fraud=fraud, risk=risk), "--actual", "fraud", "--score", "risk")
