"""Each step on the Data tab, by mouse and by keyboard. pandas gives the counts to expect."""

import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from core.errors import ignore_progress
from core.sections.steps import Step
from gui.blocks.table import TableView
from gui.recovery import Remains
from tests import fitting
from tests.clinic import DIPSTICK, by_glucose, counted
from tests.data_tab import ROWS, DataTab, both_ways
from tests.driver import LEFT, point_on, visible

Key = Qt.Key


@pytest.fixture
def data(window, tmp_path):
    return DataTab(window, tmp_path)


@both_ways
def test_keeping_changing_removing_and_undoing(window, data):
    data.open()
    window.click("Keep only some rows")
    window.choose(data.editor.form.column, "age")
    window.type(data.editor.form.value, "18", then=None)
    window.type(data.editor.reason, "Not an adult")
    adults = ROWS[ROWS.age >= 18]
    assert window.cells == by_glucose(adults)
    assert f"“age” is 18 or more. {len(ROWS) - len(adults)} excluded: Not an adult" in data.steps

    data.heading("visit", "Keep rows")
    data.pick(data.editor.form.ticks, "first")
    data.apply()
    assert window.cells == by_glucose(adults[adults.visit == "first"])
    window.click(f"{(adults.visit != 'first').sum()} excluded")
    assert data.listed("surname") == adults.surname[adults.visit != "first"].tolist()

    data.change(Step.KEEP)
    window.type(data.editor.form.value, "40")
    older = ROWS[ROWS.age >= 40]
    assert window.cells == by_glucose(older[older.visit == "first"])
    data.remove(Step.KEEP, 1)
    assert window.cells == by_glucose(older)
    window.menu("undo")
    assert window.cells == by_glucose(older[older.visit == "first"])
    window.go("Data", "Flow of cases")
    assert f"Not an adult (n = {(ROWS.age < 40).sum()})" in window.charts()["Flow of cases"].chart.stages[0][0]


def test_a_step_that_cannot_work_changes_nothing(window, data):
    data.open()
    data.keep("age", "200")
    assert "No row is left where “age” is 200 or more" in data.steps
    assert window.cells == by_glucose(ROWS)
    window.type(data.editor.form.value, "old")
    assert "“old” is not a number" in data.steps
    window.press(Key.Key_Escape)
    assert data.editor is None


@both_ways
def test_the_truth_from_a_number_from_grades_and_from_raters(window, data):
    data.open()
    data.heading("hba1c", "Use as the truth")
    window.type(data.editor.form.value, "7")
    assert window.cells == by_glucose(ROWS, ROWS.hba1c >= 7)
    data.heading("stage", "Use as the truth")
    for grade in ("F3", "F4"):
        data.pick(data.editor.form.ticks, grade)
    data.apply()
    assert window.cells == by_glucose(ROWS, ROWS.stage >= "F3")
    data.change(Step.TRUTH)
    window.choose(data.editor.form.column, "reader1")
    data.pick(data.editor.form.ticks, "yes")
    window.click("Several raters judged each case…")
    for rater in ("reader2", "reader3"):
        data.pick(data.editor.raters, rater)
    data.apply()
    assert window.cells == by_glucose(ROWS, (ROWS.filter(like="reader") == "yes").sum(axis=1) >= 2)
    assert "Fleiss’ kappa" in data.steps


@both_ways
def test_ordered_words_and_titres(window, data):
    data.open()
    data.heading("titre", "Use as the result")
    window.type(window.sidebar.threshold.box, "1:160")
    assert window.cells == counted(ROWS.diagnosis == "yes", ROWS.titre.isin(["1:160", "1:320"]))
    data.heading("dipstick", "Use as a score of ordered words")
    assert list(data.editor.ordering.order) == DIPSTICK
    data.pick(data.editor.ordering.list, "Trace")
    window.click("Higher")
    data.apply()
    window.type(window.sidebar.threshold.box, "trace")
    assert window.cells == counted(ROWS.diagnosis == "yes", ROWS.dipstick.isin(["Trace", "2+"]))
    assert "“dipstick” ranks Neg < 1+ < Trace < 2+" in data.steps
    window.go("Threshold", "Table")
    assert "\n2+ | " in window.text()


@both_ways
def test_combining_tests(window, data):
    data.open()
    data.heading("rapid", "Compare as another result")
    sick, first, second = ROWS.diagnosis == "yes", ROWS.glucose >= 120, ROWS.rapid == "yes"
    window.click("Combine tests")
    data.apply()
    assert window.cells == counted(sick, first | second)
    data.change(Step.COMBINE)
    window.choose(data.editor.way, "Do the next test only after a positive")
    data.apply()
    assert window.cells == counted(sick, first & second)
    assert f"saves {(~first).sum()} of {len(ROWS)} second tests" in data.steps
    assert all(window.text(page) for page in window.every_page())


@both_ways
def test_groups_by_bands_and_months_and_one_group_alone(window, data):
    data.open()
    window.click("Compare groups")
    first, second = data.editor.forms
    window.choose(first.column, "age")
    window.type(first.bands, "40; 65", then=None)
    window.choose(second.column, "sex")
    data.apply()
    assert window.document.evaluation.dataset.group_names[2:4] == ("40 to under 65, F", "40 to under 65, M")
    data.remove(Step.GROUPS)
    data.heading("seen", "Compare groups")
    data.apply()
    table = visible(window.go("Compare", "Groups"), TableView)[0]
    if data.by_keys:
        window.focus(table)
        for key in (Key.Key_Down, Key.Key_Down, Key.Key_Return):
            window.press(key)
    else:
        QTest.mouseClick(table.viewport(), LEFT, pos=table.visualItemRect(table.item(2, 0)).center())
        window.settle()
    march = ROWS[pd.to_datetime(ROWS.seen).dt.month == 3]
    tp, fp, _, _ = by_glucose(march)
    assert "Only “2026-03”" in window.text(window.dialog)
    assert f"| {tp} | {fp} | {tp + fp}" in window.text(window.dialog)
    window.click("List its rows")
    assert data.listed("record") == march.record.tolist()


@both_ways
def test_day_and_month_are_asked_about(window, data):
    rows = ROWS.assign(seen=[f"{at % 12 + 1:02}/{at % 3 + 1:02}/2026" for at in range(len(ROWS))])
    data.open(rows)
    data.keep("seen", "2026-03-01")
    assert "have the day first, or the month?" in data.steps
    window.click("Day first: 03/04 is 3 April")
    assert window.cells == by_glucose(rows[rows.seen.str[3:5] == "03"])
    data.change(Step.DATES)
    window.choose(data.editor.order, "Month first")
    data.apply()
    assert window.cells == by_glucose(rows[rows.seen.str[:2] >= "03"])


@both_ways
def test_adding_rows_which_can_become_a_group(window, data):
    data.open(ROWS[:100])
    data.with_file("Add more rows", ROWS[100:].iloc[:, ::-1].rename(columns=str.upper), "later.xlsx")
    data.apply()
    assert window.cells == by_glucose(ROWS)
    data.heading("Source file", "Compare groups")
    data.apply()
    assert window.document.evaluation.dataset.group_names == ("clinic.csv", "later.xlsx")
    data.with_file("Add more rows", ROWS[:100], "copy.csv")
    data.apply()
    assert "would be counted twice" in data.steps


@both_ways
def test_linking_lists_both_sides_and_asks_before_multiplying(window, data):
    data.open(ROWS[:-4][["record", "glucose", "diagnosis"]])
    other = pd.concat([ROWS[6:], ROWS[6:9].assign(age=1)])[["age", "record"]]
    data.with_file(
        "Link another file", other.assign(record=other.record.astype(int)).rename(columns={"record": "No"}), "ages.xlsx"
    )
    assert (data.editor.form.key.value, data.editor.form.its_key.value) == ("record", "No")
    data.apply()
    assert "have several rows in “ages.xlsx”" in data.steps
    window.click("Use only the first row of each")
    assert window.cells == by_glucose(ROWS[6:-4])
    window.click("6 have no partner")
    assert data.listed("record") == ROWS.record[:6].tolist()
    window.click("4 are only in that file")
    assert data.listed("age") == list(map(str, ROWS.age[-4:]))
    data.remove(Step.LINK)
    assert window.cells == by_glucose(ROWS[:-4])


@both_ways
def test_a_file_with_no_truth_offers_to_link_one(window, data):
    dialog = window.open(data.saved(ROWS[["record", "glucose"]], "analyser.csv"), confirm=False)
    assert "Are the truth and the results in different files?" in window.text(dialog)
    data.with_file("Link the other file…", ROWS[5:][["record", "hba1c"]], "reference.xlsx")
    window.choose(dialog.choices.actual, "hba1c")
    window.choose(dialog.choices.rows[0].column, "glucose")
    window.type(dialog.choices.cut_value, "6.5")
    assert "no partner will not be used: 5 in “analyser.csv” and 0 in “reference.xlsx”" in window.text(dialog)
    window.click("Open")
    window.type(window.sidebar.threshold.box, "120")
    assert window.cells == by_glucose(ROWS[5:])
    data.saved(ROWS[["record", "hba1c"]], "reference.xlsx")
    window.menu("reload")
    assert window.cells == by_glucose(ROWS)


@both_ways
def test_reading_the_mistakes(window, data):
    data.open()
    missed = ROWS[(ROWS.diagnosis == "yes") & (ROWS.glucose < 120)]
    window.turn_to(data.page.pills, next(title for title in data.page.pills.titles if title.startswith("Miss")))
    window.type(data.page.search, "STEROIDS", then=None)
    data.heading("age", "Sort highest first")
    found = missed[missed.remark.str.contains("steroids")].sort_values("age", ascending=False, kind="stable")
    assert data.listed("surname") == found.surname.tolist() != []
    window.focus(data.page.table)
    window.press(Key.Key_Down)
    assert found.remark.iloc[0] in data.page.table.reader.toPlainText()
    with window.choosing(data.folder / "missed.xlsx"):
        window.click("Export…", data.page)
    exported = pd.read_excel(data.folder / "missed.xlsx", dtype={"record": str}, engine="openpyxl")
    assert (
        exported[["record", "age", "hba1c"]].to_numpy().tolist()
        == found[["record", "age", "hba1c"]].to_numpy().tolist()
    )


@pytest.mark.parametrize("kind", ["a score, high", "a score, low"])
def test_titres_stand_on_the_axis_as_written(window, data, kind):
    titres = ROWS.titre.replace({"1:40": "<1:80"}).mask(ROWS.index < 7, ">1:320")
    data.open(ROWS.assign(titre=titres))
    data.heading("titre", "Use as the result")
    data.change(Step.RESULT)
    window.choose(data.editor.kind, kind)
    data.apply()
    if "Keep “titre” as it is" in data.steps:
        window.click("Keep “titre” as it is")
    window.go("Threshold", "Choose")
    canvas = window.charts()["Where the scores fall"]
    by_titre = pd.crosstab(titres, ROWS.diagnosis).loc[["<1:80", "1:80", "1:160", "1:320", ">1:320"], ["yes", "no"]]
    assert canvas.chart.data()[1] == list(by_titre.itertuples(name=None))
    assert list(canvas.chart.x.words) == list(by_titre.index)


def test_a_cell_of_the_heat_map_lists_its_rows(window, data):
    rows = ROWS.assign(predicted=ROWS.stage.to_numpy()[::-1]).rename(columns={"stage": "actual"})
    window.open(data.saved(rows[["surname", "actual", "predicted"]], "stages.csv"))
    canvas = window.charts()["Counts"]
    QTest.mouseDClick(canvas, LEFT, pos=point_on(canvas, 0, 2).toPoint())
    window.settle()
    cell = (data.page.actual.currentText(), data.page.predicted.currentText())
    assert sorted(cell) == ["F1", "F3"]
    assert data.listed("surname") == rows.surname[(rows.actual == cell[0]) & (rows.predicted == cell[1])].tolist()


def test_a_project_finds_its_file_again_and_never_holds_other_columns(window, data, tmp_path):
    data.open()
    data.keep("age", "18")
    window.answering("Choose where…")
    (tmp_path / "elsewhere").mkdir()
    with window.choosing(tmp_path / "study.fourfold"):
        window.menu("save")
    moved = (tmp_path / "clinic.csv").rename(tmp_path / "elsewhere" / "renamed.csv")
    window.open(tmp_path / "study.fourfold")
    window.go("Data", "Rows")
    assert "surname" not in data.page.table.cases.headers
    with window.choosing(moved):
        window.click("Find the file…")
    assert data.listed("surname") == ROWS.surname.tolist()
    data.remove(Step.KEEP)
    assert window.cells == by_glucose(ROWS)


def test_a_file_that_changed_is_never_mixed_with_the_rows_read_earlier(window, data):
    data.open()
    data.saved(ROWS[::-1], "clinic.csv")
    window.click("Keep only some rows")
    assert "“clinic.csv” has changed since it was read" in data.steps
    assert data.editor is None


def test_steps_on_several_files_are_recovered(window, data):
    data.open(ROWS[:100])
    data.with_file("Add more rows", ROWS[100:], "later.csv")
    data.apply()
    data.keep("age", "18")
    window.session._keep()
    state = Remains.read(window.session._keeper.file).restore(ignore_progress)
    assert state.evaluation().counts == by_glucose(ROWS[ROWS.age >= 18])


def test_every_editor_fits_a_small_window(window, data):
    window.shell.resize(900, 700)
    data.open()
    data.with_file("Link another file", ROWS[["record", "age"]], "ages.csv")
    found = list(fitting.faults(window.shell))
    for name, entry in (
        ("visit", "Keep"),
        ("age", "Compare groups"),
        ("stage", "Use as the truth"),
        ("dipstick", "Use as a score"),
        ("record", "The ID, with one"),
    ):
        data.heading(name, entry)
        found += fitting.faults(window.shell)
    assert found == []


def test_steps_on_an_example_are_recovered(window, data):
    window.example("groups")
    window.go("Data", "Rows")
    data.keep("id", "300")
    window.session._keep()
    state = Remains.read(window.session._keeper.file).restore(ignore_progress)
    assert (state.evaluation().counts, state.analysis.dataset.excluded) == (window.cells, 299)


@both_ways
def test_groups_are_merged_and_parted_by_ticking(window, data):
    data.open(ROWS.assign(sex=[("Male", "M", "Female", "F", "Woman")[at % 5] for at in range(len(ROWS))]))
    data.heading("sex", "Compare groups")
    data.apply()
    assert window.document.evaluation.dataset.group_names == ("Female", "Male", "Woman")
    window.go("Compare", "Groups")
    assert "“Male” includes “M”" in window.text()
    window.click("Change the groups…")
    window.click("Merge or part groups…")
    form = data.editor.merging
    window.choose(form.group, "Female")
    data.pick(form.ticks, "Woman")
    window.choose(form.group, "Male")
    data.pick(form.ticks, "M")
    data.apply()
    dataset = window.document.evaluation.dataset
    assert dataset.group_names == ("Female", "M", "Male")
    assert (dataset.groups == 0).sum() == sum(at % 5 > 1 for at in range(len(ROWS)))


def test_change_columns_opens_an_editor_when_the_steps_are_showing_already(window, data):
    data.open()
    window.menu("columns")
    assert window.text(data.editor)
