"""How a file is read, what its labels mean, its results and its design all change on the Data tab, with no dialog."""

import numpy as np
import pandas as pd
import pytest
from openpyxl import load_workbook
from PySide6.QtWidgets import QApplication

from core.sections.steps import Step
from tests import fitting
from tests.clinic import by_glucose, counted
from tests.data_tab import ROWS, DataTab, both_ways
from tests.lookalikes import risks, winning_label

SICK = ROWS.diagnosis == "yes"


@pytest.fixture
def data(window, tmp_path):
    return DataTab(window, tmp_path)


def workbook(path, **sheets):
    with pd.ExcelWriter(path, engine="openpyxl") as writer:
        for name, rows in sheets.items():
            rows.to_excel(writer, sheet_name=name, index=False)
    return path


@both_ways
def test_another_sheet_keeps_the_steps_or_asks_for_columns(window, data, tmp_path):
    rows, other = ROWS[["age", "diagnosis", "glucose"]], ROWS[["diagnosis", "rapid"]].set_axis(["PCR", "kit"], axis=1)
    window.open(workbook(tmp_path / "year.xlsx", May=rows[:130], June=rows[130:], Kit=other[:50]))
    window.type(window.sidebar.threshold.box, "120")
    window.go("Data", "Rows")
    data.keep("age", "18")
    data.change(Step.OPEN)
    window.choose(data.editor.options.boxes["sheet"], "June")
    data.apply()
    june = by_glucose(rows[130:].query("age >= 18"))
    assert (window.dialog, window.cells, "sheet “June”" in data.steps) == (None, june, True)
    data.change(Step.OPEN)
    window.choose(data.editor.options.boxes["sheet"], "Kit")
    assert "The columns are not the same" in data.steps
    data.apply()
    assert window.cells == counted(SICK[:50], ROWS.rapid[:50] == "yes")
    window.menu("undo")
    assert window.cells == june


@both_ways
def test_hidden_rows_can_be_used_after_all(window, data):
    path = data.saved(ROWS[["diagnosis", "glucose"]], "filtered.xlsx")
    book = load_workbook(path)
    for number in range(2, 42):
        book.active.row_dimensions[number].hidden = True
    book.save(path)
    window.choose(window.open(path, confirm=False).options.hidden_rows, "Skip")
    window.click("Open")
    window.type(window.sidebar.threshold.box, "120")
    assert window.cells == by_glucose(ROWS[40:])
    window.go("Data", "Rows")
    data.change(Step.OPEN)
    window.choose(data.editor.options.hidden_rows, "Use them")
    data.apply()
    assert window.cells == by_glucose(ROWS)


@both_ways
def test_a_column_that_needs_its_decimal_mark_asks_and_then_goes_on(window, data, write):
    window.open(write("y\trisk\tload\nyes\t9\t1,250\nno\t2\t900\nno\t3\t1,100\nyes\t7\t2,000"))
    window.go("Data", "Rows")
    data.heading("load", "Use as the result")
    assert "decimal mark" in data.steps
    window.choose(data.editor.options.boxes["decimal"], "Point")
    data.apply()
    assert window.document.evaluation.ranking.extent == (900, 2000)


def test_encoding_separator_and_header_row(window, data, tmp_path):
    lines = ["y;score;site", *(f"{at % 2};{at}.5;{'Αθήνα' if at < 6 else 'Πάτρα'}" for at in range(12))]
    (path := tmp_path / "greek.csv").write_bytes("\n".join(lines).encode("cp1253"))
    window.open(path)
    window.go("Data", "Rows")
    data.change(Step.OPEN)
    window.choose(data.editor.options.boxes["separator"], "Tab")
    assert "only one column" in data.steps
    data.apply()
    assert sum(window.cells) == 12
    window.choose(data.editor.options.boxes["separator"], "Semicolon")
    window.choose(data.editor.options.boxes["encoding"], "Greek")
    data.apply()
    assert set(data.listed("site")) == {"Αθήνα", "Πάτρα"}
    data.change(Step.OPEN)
    window.type(data.editor.options.header, "3", then=None)
    data.editor.options.header.interpretText()
    window.settle()
    data.apply()
    assert sum(window.cells) == 10


@both_ways
def test_labels_are_asked_about_read_back_and_changed(window, data):
    rapid = ROWS.rapid.mask(ROWS.index < 12, "faint")
    data.open(ROWS.assign(rapid=rapid))
    data.heading("rapid", "Use as the result")
    data.apply()
    assert (window.dialog, window.cells, "“faint”" in data.steps) == (None, by_glucose(ROWS), True)
    window.choose(data.editor.roles.boxes["rapid", "faint"], "Equivocal")
    data.apply()
    assert window.cells == counted(SICK[12:], rapid[12:] == "yes")
    assert "“faint” in “rapid” counts as equivocal." in data.steps
    data.change(Step.LABELS)
    window.choose(data.editor.roles.boxes["rapid", "faint"], "Positive")
    data.apply()
    assert window.cells == counted(SICK, rapid != "no")
    for _ in range(2):
        window.menu("undo")
    assert window.cells == by_glucose(ROWS)


@pytest.mark.parametrize("truth", ["diagnosis", "hba1c"])
def test_after_a_swap_the_editors_show_what_the_table_shows(window, data, truth):
    data.open()
    data.heading("rapid", "Use as the result")
    if truth == "hba1c":
        data.heading("hba1c", "Use as the truth")
        window.type(data.editor.form.value, "6.5")
    window.click("Swap positive")
    swapped = counted(~SICK, ROWS.rapid == "no")
    data.change(Step.TRUTH)
    assert data.editor.form.ticks.ticked == ("no",) or data.editor.form.test.currentText() == "is under"
    data.apply()
    data.heading("rapid", "Say what its labels mean")
    assert data.editor.roles.boxes["rapid", "no"].currentText() == "Positive"
    data.apply()
    assert window.cells == swapped


@both_ways
def test_a_model_and_groups_are_added_from_the_page_that_lacks_them(window, data):
    data.open()
    window.go("Compare", "Models")
    window.click("Add a model", window.page)
    window.choose(data.editor.column, "rapid")
    data.apply()
    assert (window.page.name, window.cells) == ("Models", counted(SICK, ROWS.rapid == "yes"))
    window.go("Compare", "Groups")
    window.click("Choose a column of groups")
    window.choose(data.editor.forms[0].column, "sex")
    data.apply()
    assert (window.page.name, window.document.evaluation.dataset.group_names) == ("Groups", ("F", "M"))
    window.go("Data", "Rows")
    data.remove(Step.RESULT, 1)
    assert window.cells == by_glucose(ROWS)
    window.menu("add_model")
    window.click("Type four counts instead…")
    assert window.dialog.windowTitle().startswith("Add a model")


@both_ways
def test_how_a_result_is_read(window, data, write):
    truth, risk = risks()
    window.open(write(y=truth, x=risk))
    window.go("Data", "Rows")
    data.heading("x", "Change how this result is read")
    window.push(data.editor.is_probability)
    data.apply()
    assert not window.document.evaluation.is_probability
    data.change(Step.RESULT)
    window.choose(data.editor.kind, "a score, low")
    data.apply()
    window.type(window.sidebar.threshold.box, "0.4")
    assert (window.cells, "low values of “x”" in data.steps) == (counted(truth, risk <= 0.4), True)


@both_ways
def test_a_score_that_looks_like_something_else_is_questioned_once(window, data, write):
    window.open(write(**winning_label()))
    window.go("Data", "Rows")
    data.heading("confidence", "Use as the result")
    assert (window.dialog, "whichever label" in data.steps) == (None, True)
    window.click("Keep “confidence” as it is")
    data.keep("confidence", "0.6")
    assert (window.document.project.model.column, data.editor) == ("confidence", None)


def test_the_truth_and_the_prediction_change_places(window, data, write):
    window.open(write(a=["yes"] * 4 + ["no"] * 2, b=["yes"] + ["no"] * 5))
    window.go("Data", "Rows")
    data.heading("b", "Use as the truth")
    data.pick(data.editor.form.ticks, "yes")
    data.apply()
    assert window.cells == (1, 3, 0, 2)


def sensitivity(weights):
    return pytest.approx(weights[SICK & (ROWS.glucose >= 120)].sum() / weights[SICK].sum())


@both_ways
def test_weights(window, data):
    rows = ROWS.assign(first=1 + ROWS.index % 3, second=1.5 + ROWS.index % 5)
    data.open(rows)
    data.heading("first", "Sampling weights")
    assert window.document.evaluation.estimate("sensitivity").value == sensitivity(rows["first"])
    data.change(Step.WEIGHTS)
    window.choose(data.editor.column, "second")
    data.apply()
    assert window.document.evaluation.estimate("sensitivity").value == sensitivity(rows.second)


@both_ways
def test_who_was_checked(window, data):
    is_checked = (ROWS.index % 2 == 0) | (ROWS.sex == "F")
    data.open(ROWS.assign(diagnosis=ROWS.diagnosis.where(is_checked)))

    def holds_for(strata):
        weights = is_checked / pd.Series(is_checked).groupby(strata).transform("mean")
        return window.document.evaluation.estimate("sensitivity").value == sensitivity(weights)

    data.heading("sex", "What decided who was checked")
    data.apply()
    assert holds_for(ROWS.sex)
    data.change(Step.CHECKED)
    window.choose(data.editor.way, "a rule")
    window.choose(data.editor.form.column, "age")
    window.type(data.editor.form.value, "50")
    assert holds_for(ROWS.age >= 50)
    data.change(Step.CHECKED)
    window.choose(data.editor.way, "nothing but chance")
    data.apply()
    assert holds_for(np.zeros(len(ROWS)))


@both_ways
def test_an_amount_and_dates_are_roles_like_any_other(window, data):
    data.open()
    data.heading("age", "The amount at stake")
    data.heading("seen", "Follow it over time")
    data.apply()
    assert (data.role("age"), data.role("seen")) == ("Amount", "Time")
    assert window.document.evaluation.dataset.periods.texts == tuple(f"2026-0{month}" for month in range(1, 7))
    data.change(Step.AMOUNT)
    window.choose(data.editor.column, "hba1c")
    data.apply()
    data.change(Step.TIME)
    window.choose(data.editor.period, "by quarter")
    data.apply()
    dataset = window.document.evaluation.dataset
    assert (dataset.amounts.tolist(), dataset.periods.texts) == (ROWS.hba1c.tolist(), ("2026-Q1", "2026-Q2"))
    data.heading("hba1c", "Stop using")
    data.remove(Step.TIME)
    assert [data.role(name) for name in ("age", "hba1c", "seen")] == ["Use as…"] * 3


@both_ways
def test_a_confidence_is_suggested_changed_and_removed(window, data, write):
    columns = winning_label()
    other = np.linspace(0.5, 1, len(columns["confidence"])).round(3)
    assert "with their confidence in “confidence”" in window.text(window.open(write(**columns, x=other), confirm=False))
    window.click("Open")
    window.go("Data", "Rows")
    assert data.role("confidence") == "Confidence"
    data.heading("x", "The confidence in")
    assert window.document.evaluation.dataset.results[0].certainty.tolist() == other.tolist()
    data.change(Step.RESULT)
    window.choose(data.editor.certainty, "confidence")
    data.apply()
    assert (data.role("confidence"), data.role("x")) == ("Confidence", "Use as…")
    data.heading("confidence", "Stop using")
    assert window.document.project.model.certainty is None


@both_ways
def test_each_patients_earliest_visit(window, data):
    rows = ROWS.assign(patient=ROWS.index % 70)[["patient", "seen", "age", "diagnosis", "glucose"]]
    by_date = rows.sort_values("seen", kind="stable")
    window.open(data.saved(rows, "visits.csv"))
    window.click("Use only the earliest of each, by “seen”")
    window.click("Continue")
    window.type(window.sidebar.threshold.box, "120")
    window.go("Data", "Rows")
    data.keep("age", "40")
    assert window.cells == by_glucose(by_date.drop_duplicates("patient").query("age >= 40"))
    data.change(Step.REPEATS)
    window.push(data.editor.is_first)
    data.apply()
    assert window.cells == by_glucose(by_date.query("age >= 40").drop_duplicates("patient"))
    data.change(Step.REPEATS)
    window.choose(data.editor.way, "The last")
    window.push(data.editor.is_first)
    window.type(data.editor.reason, "An earlier visit", then=None)
    data.apply()
    assert window.cells == by_glucose(by_date.drop_duplicates("patient", keep="last").query("age >= 40"))
    assert data.steps.index("the last row by “seen”. 170 excluded") < data.steps.index("“age” is 40 or more")
    window.go("Data", "Flow of cases")
    assert "• An earlier visit (n = 170)" in window.charts()["Flow of cases"].chart.stages[0][0]


def test_exact_copies_count_once_unless_told_otherwise(window, data):
    rows = ROWS.rename(columns={"record": "patient"})[["patient", "diagnosis", "glucose"]]
    window.open(data.saved(pd.concat([rows, rows[:30]]), "twice.csv"))
    window.click("Continue")
    assert sum(window.cells) == len(rows)


def test_reruns_in_a_linked_file_are_asked_about_with_their_dates(window, data):
    runs = pd.concat([ROWS[:40].assign(seen="2027-02-01", glucose=ROWS.glucose + 30), ROWS.assign(seen="2027-01-20")])
    runs = runs.assign(enrolled="2026-12-01")[["record", "enrolled", "seen", "glucose"]]
    window.open(data.saved(runs, "runs.csv"), confirm=False)
    data.with_file("Link another file…", ROWS[["record", "diagnosis"]], "truth.csv")
    window.click("Open")
    assert "several rows in “runs.csv” (40 in all" in window.text(window.dialog)
    window.click("Use only the earliest of each, by “seen”")
    window.click("Continue")
    window.type(window.sidebar.threshold.box, "120")
    assert window.cells == by_glucose(ROWS)


def test_what_a_gap_in_a_second_test_means(window, data):
    flagged = ROWS.glucose >= 120
    data.open(ROWS.assign(rapid=ROWS.rapid.where(flagged)))
    data.heading("rapid", "Compare as another result")
    window.click("Count it as “no”, for both tests in turn")
    assert window.cells == counted(SICK, flagged & (ROWS.rapid == "yes"))
    data.change(Step.GAPS)
    window.choose(data.editor.way, "of chance alone")
    data.apply()
    assert window.cells == counted(SICK[flagged], ROWS.rapid[flagged] == "yes")


@both_ways
def test_a_near_spelling_is_asked_about(window, data):
    rows = ROWS.assign(visit=ROWS.visit.mask((ROWS.visit == "first") & (ROWS.index < 9), "first."))
    data.open(rows)
    for answer, kept in (("They mean the same", ROWS.visit == "first"), ("They are different", rows.visit == "first")):
        data.heading("visit", "Keep rows")
        data.pick(data.editor.form.ticks, "first")
        data.apply()
        assert "“first.” may be another spelling of “first”" in data.steps
        window.click(answer)
        data.keep("age", "18")
        assert window.cells == by_glucose(ROWS[kept & (ROWS.age >= 18)])
        for _ in range(2):
            window.menu("undo")


def test_two_columns_of_scores(window, data):
    QApplication.clipboard().setText("Controls\tPatients\n1.2\t5.1\n2.2\t6.3\n0.4\t1.9\n3.3\t7.7\n1.1\t4.6\n2.8\t")
    window.menu("paste")
    window.click("Open")
    window.go("Data", "Rows")
    data.change(Step.OPEN)
    window.choose(data.editor.first, "Controls")
    window.choose(data.editor.second, "Patients")
    data.apply()
    data.change(Step.RESULT)
    window.choose(data.editor.kind, "a score, low")
    data.apply()
    window.type(window.sidebar.threshold.box, "3")
    assert (window.document.project.words.positive, window.cells) == ("Controls", (5, 1, 1, 4))


def test_a_typed_table_of_many_classes_turns_round(window, data, write):
    window.open(write("Actual \\ Predicted,cat,dog,fox\ncat,8,2,0\ndog,0,6,0\nfox,0,3,1"))
    assert window.cells == (8, 0, 2, 10)
    window.go("Data", "Rows")
    data.change(Step.OPEN)
    window.choose(data.editor.axis, "In the columns")
    data.apply()
    assert window.cells == (8, 2, 0, 10)


def test_these_editors_fit_a_small_window(window, data):
    window.shell.resize(900, 700)
    data.open()
    data.change(Step.OPEN)
    found = list(fitting.faults(window.shell))
    for name, entry in (("diagnosis", "Say what"), ("glucose", "Change how"), ("age", "What decided")):
        data.heading(name, entry)
        found += fitting.faults(window.shell)
    assert found == []
