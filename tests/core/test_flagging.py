"""Running a project on a file with no outcomes."""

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


def test_the_list_is_in_order_of_expected_value(flagging, new):
    arguments = flagging(new, *CHURN, "--amount", "value", "--cost-action", 50, "--by-value")
    results(*arguments, "--by-priority")
    expected = new.customer[(new.risk * new.value).sort_values(ascending=False, kind="stable").index]
    assert list(as_written(arguments[-1]).customer) == list(expected)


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
    assert list(out.prediction + ": " + out.decision) == list(np.where(new.risk <= 0.3, "no: flag", "yes: clear"))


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
    assert list(out.columns[-3:-1]) == ["prediction", "prediction (Fourfold)"]
    results(*arguments[:-1], workbook := arguments[-1].with_suffix(".xlsx"))
    columns = {cells[0].value: cells[1:] for cells in openpyxl.load_workbook(workbook).active.columns}
    assert [(cell.value, cell.data_type) for cell in columns["note"]] == [(note, "s") for note in notes]
    assert (columns["customer"][1].value, columns["risk"][1].value) == ("00001", new.risk[1])


def test_the_export_never_replaces_the_new_cases(flagging, new):
    arguments = flagging(new, *CHURN)
    before = arguments[2].read_bytes()
    assert "new.csv" in refusal(*arguments[:-1], arguments[2])
    assert arguments[2].read_bytes() == before
