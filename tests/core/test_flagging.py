"""Running a project on a file with no outcomes."""

import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

from tests.conftest import refusal, results, said
from tests.simulated import customers, tickets

CHURN = ["--actual", "left", "--positive", "yes", "--score", "risk"]


def as_written(path):
    return pd.read_csv(path, dtype=str, keep_default_na=False, sep=None, engine="python", encoding="utf-8-sig")


@pytest.fixture
def new():
    return pd.DataFrame(customers(500, seed=9)).drop(columns="left")


@pytest.fixture
def flagging(write, tmp_path):
    """Saves a project made with some options, and gives the arguments that apply it to some rows."""

    def flagging(rows, *options, old=None, **saving):
        results(write(**old or customers()), *options, "--save", project := tmp_path / "model.fourfold")
        rows.to_csv(tmp_path / "new.csv", index=False, **saving)
        return [project, "--apply", tmp_path / "new.csv", "--export", tmp_path / "out.csv"]

    return flagging


def test_every_row_and_column_comes_back_at_the_old_threshold(flagging, new):
    arguments = flagging(new.assign(risk=new.risk.mask(new.index == 7)), *CHURN, "--choose", "youden")
    found, out = results(*arguments), as_written(arguments[-1])
    flagged = (new.risk >= results(arguments[0])["models"][0]["threshold"]) & (new.index != 7)
    assert out.drop(columns=["prediction", "decision"]).equals(as_written(arguments[2]))
    assert list(out.prediction) == list(np.select([new.index == 7, flagged], ["", "yes"], "no"))
    applied = found["applied"]
    assert (applied["flagged"], applied["cleared"], applied["no_result"]) == (flagged.sum(), 499 - flagged.sum(), 1)
    assert applied["right"]["value"] == pytest.approx(flagged.sum() * new.risk[flagged].mean(), rel=0.15)
    assert not applied["is_unlike"]


def test_a_chosen_threshold_flags_new_cases_as_it_is_written(flagging):
    old = {"left": ["no", "no", "yes", "yes"], "risk": [10, 20, 54.7593, 80]}
    arguments = flagging(pd.DataFrame({"risk": [54.74, 54.755]}), *CHURN, old=old)
    assert "54.75 or higher" in said(*arguments)
    assert list(as_written(arguments[-1]).prediction) == ["no", "yes"]


def test_the_list_is_in_order_of_expected_value(flagging, new):
    arguments = flagging(new, *CHURN, "--amount", "value", "--cost-action", 50, "--by-value")
    results(*arguments, "--by-priority")
    expected = new.customer[(new.risk * new.value).sort_values(ascending=False, kind="stable").index]
    assert list(as_written(arguments[-1]).customer) == list(expected)


def test_no_case_that_the_cheapest_threshold_flags_is_expected_to_lose(flagging, new):
    old = pd.DataFrame(customers())
    expected = old.risk * old.value
    old.loc[expected.between(30, 50), "left"] = "yes"  # These paid, though their scores promised less than the cost.
    stakes = ("--amount", "value", "--cost-action", 50, "--by-value", "--choose", "cost")
    arguments = flagging(new, *CHURN, *stakes, old=old.to_dict("list"))
    total, out = results(*arguments)["applied"]["saving"]["value"], pd.read_csv(arguments[-1])
    assert "prediction" not in out
    calls = out[out.decision.str.startswith("flag")].eval("expected = risk * value").sort_values("expected")
    assert calls.expected.min() < 35
    assert calls["expected gain"].min() >= 0
    assert calls["expected gain"].is_monotonic_increasing
    assert calls["expected gain"].sum() == pytest.approx(total, abs=1)


def test_a_workbook_has_amounts_as_numbers_and_says_what_a_bare_yes_is_about(flagging, new):
    *arguments, out = flagging(new.assign(value=new.value.map("${:,.2f}".format)), *CHURN)
    results(*arguments, out := out.with_suffix(".xlsx"))
    columns = {head.value: cells for head, *cells in openpyxl.load_workbook(out).active.columns}
    assert [cell.value for cell in columns["value"]] == pytest.approx(list(new.value), abs=0.006)
    assert columns["value"][0].number_format == '"$"#,##0.00'
    assert {(cell.value, cell.number_format) for cell in columns["prediction"]} == {
        (label, '"left: "@') for label in ("yes", "no")
    }


def test_steps_and_a_grey_zone_run_on_the_new_rows(flagging, new):
    arguments = flagging(new, *CHURN, "--keep", "plan!=trial", "--zone", 0.1, 0.5, "--zone-names", "approve")
    results(*arguments)
    out, is_trial = as_written(arguments[-1]), new.plan == "trial"
    assert list(out.prediction) == list(
        np.select([is_trial, new.risk >= 0.5, new.risk >= 0.1], ["", "yes", "review"], "no")
    )
    assert list(out["excluded because"] != "") == list(is_trial)


def test_a_score_that_runs_downwards_keeps_the_truths_labels(flagging, new):
    options = ["--actual", "left", "--positive", "no", "--inverse-score", "risk", "--threshold", 0.3]
    results(*(arguments := flagging(new, *options)))
    out = as_written(arguments[-1])
    assert list(out.prediction + ": " + out.decision) == list(
        np.where(new.risk <= 0.3, "no: flag: not left", "yes: clear")
    )


def test_unsure_labels_are_marked_for_review(flagging):
    rows = pd.DataFrame(tickets(seed=8)).drop(columns="topic")
    options = ["--actual", "topic", "--predicted", "guess", "--certainty", "sure", "--threshold", 0.8]
    results(*(arguments := flagging(rows, *options, old=tickets())))
    out = as_written(arguments[-1])
    assert list(out.prediction) == list(rows.guess)
    assert list(out.review == "yes") == list(rows.sure < 0.8)


def test_scores_unlike_those_evaluated_are_remarked_on_and_promise_nothing(flagging, new):
    arguments = flagging(new.assign(risk=new.risk**0.4), *CHURN)
    assert "look unlike those evaluated" in said(*arguments)
    assert "right" not in results(*arguments)["applied"]


def test_percentages_where_there_were_fractions_are_refused(flagging, new):
    arguments = flagging(new.assign(risk=new.risk * 100), *CHURN)
    assert "“risk”" in refusal(*arguments)
    assert not arguments[-1].exists()


def test_a_missing_column_is_asked_for_by_name(flagging, new):
    arguments = flagging(new.rename(columns={"risk": "p_churn"}), *CHURN)
    assert "no column called “risk”" in refusal(*arguments)
    assert results(*arguments, "--apply-column", "risk=p_churn")["applied"]["flagged"] == (new.risk >= 0.5).sum()


def test_a_german_file_comes_back_as_german_excel_expects(flagging, new):
    arguments = flagging(new, *CHURN, sep=";", decimal=",", encoding="cp1252")
    assert results(*arguments)["applied"]["flagged"] == (new.risk >= 0.5).sum()
    assert as_written(arguments[-1]).drop(columns=["prediction", "decision"]).equals(as_written(arguments[2]))


def test_text_stays_text_in_the_export(flagging, new):
    notes = ["=1+1", "@SUM(A1)", "+44 20 7946", 'said "no", twice\nthen left', "陽性"]
    arguments = flagging(new.head(5).assign(note=notes, prediction="mine"), *CHURN)
    results(*arguments)
    out = as_written(arguments[-1])
    assert list(out.note) == [*(f"'{note}" for note in notes[:3]), *notes[3:]]
    assert list(out.columns[-3:]) == ["prediction", "decision", "prediction (Fourfold)"]
    results(*arguments[:-1], workbook := arguments[-1].with_suffix(".xlsx"))
    columns = {cells[0].value: cells[1:] for cells in openpyxl.load_workbook(workbook).active.columns}
    assert [(cell.value, cell.data_type) for cell in columns["note"]] == [(note, "s") for note in notes]
    assert (columns["customer"][1].value, columns["risk"][1].value) == ("00001", new.risk[1])


def test_the_export_never_replaces_the_new_cases(flagging, new):
    arguments = flagging(new, *CHURN)
    before = arguments[2].read_bytes()
    assert "new.csv" in refusal(*arguments[:-1], arguments[2])
    assert arguments[2].read_bytes() == before


@pytest.mark.parametrize("footer", [[], [("Total", "", 9.9)], [("Grand total", "x", 0.5)]])
def test_a_case_named_like_a_total_is_a_case_and_a_total_is_marked(flagging, footer):
    firms = [] if footer else [("Total Energies", "a", 0.9), ("Acme", "Total", 0.9), ("Max", "b", 0.9)]
    rows = pd.DataFrame(
        [*((f"F{at}", "c", 0.1) for at in range(30)), *firms, *footer], columns=["firm", "plan", "risk"]
    )
    applied = results(*(arguments := flagging(rows, *CHURN)))["applied"]
    assert (applied["flagged"], applied["cleared"], applied["excluded"]) == (len(firms), 30, len(footer))
    assert list(as_written(arguments[-1]).firm) == list(rows.firm)


def test_confidences_on_another_scale_or_all_alike_are_noticed(flagging):
    rows, options = pd.DataFrame(tickets(seed=8)), ["--actual", "topic", "--predicted", "guess", "--certainty", "sure"]
    assert "another scale" in refusal(*flagging(rows.assign(sure=100 * rows.sure), *options, old=tickets()))
    assert results(*flagging(rows.assign(sure=0.99), *options, old=tickets()))["applied"]["is_unlike"]


def test_only_the_model_in_use_is_needed(flagging, new):
    arguments = flagging(new.drop(columns="value"), *CHURN, "--score", "value")
    assert results(*arguments)["applied"]["flagged"] == (new.risk >= 0.5).sum()


@pytest.mark.parametrize(("way", "wanted"), [("any", ["yes", "yes", "", "no"]), ("all", ["no", "", "no", "no"])])
def test_one_result_can_settle_a_combination(write, tmp_path, way, wanted):
    old = write(y=["yes", "no"] * 8, a=["yes", "no", "no", "no"] * 4, b=["yes", "yes", "yes", "no"] * 4)
    new = write(name="new.csv", id="PQRS", a=["no", "yes", "no", "no"], b=["yes", "", "", "no"])
    tests = ["--actual", "y", "--predicted", "a", "--predicted", "b", "--combine", way]
    results(old, *tests, "--apply", new, "--export", tmp_path / "out.csv")
    assert list(as_written(tmp_path / "out.csv").prediction) == wanted


@pytest.mark.parametrize(
    ("options", "written", "wanted"),
    [
        (["value", "--threshold", 80], ["<95", "<80", ">10", ">200", "90"], ["", "no", "", "yes", "yes"]),
        (["risk"], ["0.7", "999", "-1", "0.2", "7"], ["yes", "", "", "no", ""]),
    ],
)
def test_a_result_that_cannot_be_placed_gets_no_prediction(flagging, options, written, wanted):
    rows = pd.DataFrame({"id": list("abcde"), options[0]: written})
    results(*(arguments := flagging(rows.iloc[[0, 3] * 4 + list(range(5))], *CHURN[:-1], *options)))
    assert list(as_written(arguments[-1]).prediction[-5:]) == wanted


def test_the_project_keeps_no_cell_of_the_new_file(flagging, new, tmp_path):
    arguments = flagging(new.assign(risk=new.risk.astype(str).mask(new.index == 3, "refused by letter")), *CHURN)
    results(*arguments, "--save", saved := tmp_path / "used.fourfold")
    assert b"refused" not in zipfile.ZipFile(saved).read("project.json")
    assert results(saved)["applied"]["no_result"] == 1
