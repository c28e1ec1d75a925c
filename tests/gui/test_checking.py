"""New data, time and fairness, by point and click."""

import numpy as np
import pytest

from core.findings.validation import validations
from gui.panels.preparing.editor import ConditionForm
from tests.checking import customers, months, table_at
from tests.conftest import results
from tests.driver import visible
from tests.fitting import faults

FIRST, WORSE = customers(1, 1200), customers(2, 1200, 0.8)
AGES = {"age": np.arange(1200) % 60}


def add(window, *paths):
    with window.choosing(*paths):
        window.menu("cohort")


def tables(window):
    return [tuple(found.new.counts) for found in validations(window.document.evaluation)]


def follow_by(window, column, period="by month"):
    window.menu("dates")
    window.choose(window.page.steps.editor.column, column)
    window.choose(window.page.steps.editor.period, period)
    window.click("Apply")


@pytest.mark.parametrize("window", ["mouse", "keyboard"], indirect=True)
def test_a_second_cohort_is_added_saved_and_removed(window, write, tmp_path):
    window.open(write(**FIRST))
    window.go("Compare", "New data")
    with window.choosing(second := write(name="second.csv", **WORSE)):
        window.click("Add a file of new data")
    assert window.dialog is None
    assert "It did not hold up on “second”." in window.text()
    assert {"ROC curves", "What it says, and what happens"} < window.charts().keys()
    window.type(window.sidebar.threshold.box, "0.4")
    assert tables(window) == [table_at(WORSE, 0.4)]
    window.click("The threshold was set beforehand")
    window.answering("Choose where…")
    with window.choosing(tmp_path / "p.fourfold"):
        window.menu("save")
    second.unlink()
    window.open(tmp_path / "p.fourfold")
    assert "It did not hold up" in window.text()
    window.click("See the new data")
    assert window.page.beforehand.isChecked()
    window.click("Rename, change or remove…")
    window.type(window.dialog.name, "<b>Leeds</b>")
    window.click("OK")
    assert "It did not hold up on “<b>Leeds</b>”." in window.text()
    window.click("Rename, change or remove…")
    window.click("Remove it")
    assert "Add some to find out" in window.text()
    window.menu("undo")
    assert tables(window) == [table_at(WORSE, 0.4)]


def test_other_columns_and_labels_are_asked_about(window, write):
    window.open(write(**FIRST))
    add(window, write(name="b.csv", p=WORSE["risk"], left=np.where(WORSE["left"] == "yes", "gone", "no")))
    assert "no column called “risk”" in window.text(window.dialog)
    assert window.dialog.columns["risk"].value == "p"
    window.click("OK")
    (meaning,) = window.dialog.labels.values()
    window.choose(meaning, "The same as “yes”")
    window.click("OK")
    assert tables(window) == [table_at(WORSE, 0.5)]


def test_partial_checking_in_new_data_is_asked_about(window, write):
    window.open(write(**FIRST))
    unchecked = (WORSE["risk"] < 0.5) & (np.arange(1200) % 5 > 0)
    add(window, write(name="b.csv", **WORSE | {"left": np.where(unchecked, "", WORSE["left"])}))
    assert "were never checked" in window.text(window.dialog)
    window.follow(window.dialog.question, next(span.text for span in window.dialog.question._spans if span.link))
    window.settle()
    assert sum(tables(window)[0]) == pytest.approx(1200)


def test_a_file_that_cannot_be_read_changes_nothing(window, write):
    window.open(write(**FIRST))
    before = window.document.project
    add(window, write("", name="empty.csv"))
    assert "The file is empty" in window.text(window.dialog)
    window.click("Cancel")
    assert window.document.project == before


def split(window, column, value):
    window.menu("split")
    form = window.dialog.condition
    window.choose(form.column, column)
    window.type(form.value, value)
    window.click("OK")


def test_a_column_splits_the_file_and_the_split_can_be_changed(window, write):
    window.open(write(**FIRST, **AGES))
    for age in (40, 30):
        split(window, "age", str(age))
        assert (window.cells, tables(window)) == (
            table_at(FIRST, 0.5, AGES["age"] < age),
            [table_at(FIRST, 0.5, AGES["age"] >= age)],
        )
    assert "Development" in window.text()
    window.click("Rename, change or remove…")
    window.click("Stop splitting")
    assert (window.cells, tables(window)) == (table_at(FIRST, 0.5), [])


def test_the_file_is_needed_again_only_for_a_step_that_changes_its_rows(window, write):
    window.open(write(**FIRST, **AGES, seen=months(12, 100)))
    add(window, second := write(name="second.csv", **WORSE, **AGES))
    text = second.read_text()
    second.unlink()
    follow_by(window, "seen")
    split(window, "age", "40")
    assert tables(window)[1] == table_at(WORSE, 0.5)
    window.menu("undo")
    keep_adults(window)
    assert tables(window) == []
    window.go("Compare", "New data")
    assert "“second” is left out" in window.text()
    window.click("Put that right…")
    with window.choosing(write(text, name="moved.csv")):
        window.click("Choose another file…")
    assert tables(window) == [table_at(WORSE, 0.5, AGES["age"] >= 18)]


def keep_adults(window):
    window.go("Data", "Rows")
    window.click("Keep only some rows")
    (form,) = visible(window.page, ConditionForm)
    window.choose(form.column, "age")
    window.type(form.value, "18")


def test_new_data_go_through_a_step_that_is_added_later(window, write):
    window.open(write(**FIRST, **AGES))
    add(window, write(name="second.csv", **WORSE, **AGES))
    keep_adults(window)
    assert tables(window) == [table_at(WORSE, 0.5, AGES["age"] >= 18)]


def test_ranking_by_value_leaves_out_new_data_with_no_amounts_until_it_is_undone(window, write, tmp_path):
    options = ("--actual", "left", "--score", "risk", "--amount", "value", "--cost-action", 300)
    results(write(**FIRST, value=20 + AGES["age"] ** 2), *options, "--save", tmp_path / "p.fourfold")
    window.open(tmp_path / "p.fourfold")
    add(window, write(name="second.csv", **WORSE))
    window.choose(window.dialog.columns["value"], "It has none")
    window.click("OK")
    window.go("Costs", "What is at stake")
    window.click("Rank by expected value")
    window.menu("save")
    window.open(tmp_path / "p.fourfold")
    window.go("Compare", "New data")
    assert "“second” is left out. Ranking by expected value needs “value”" in window.text()
    window.go("Costs", "What is at stake")
    window.click("Rank by the probability alone")
    assert tables(window) == [table_at(WORSE, window.document.evaluation.threshold)]


def test_reading_a_changed_file_says_that_the_threshold_moved(window, write):
    window.open(write(**FIRST))
    window.choose(window.sidebar.threshold.rule, "Best balance")
    earlier = window.document.evaluation.threshold
    write(**(moved := customers(2, 1200, shift=1)))
    window.menu("reload")
    assert "chosen the threshold afresh" in window.text(window.dialog)
    window.click(f"Keep {earlier}")
    assert window.cells == table_at(moved, earlier)


@pytest.mark.parametrize("window", ["mouse", "keyboard"], indirect=True)
def test_a_decline_is_found_dated_and_reported(window, write, tmp_path):
    period = np.repeat(np.arange(12), 300)
    window.open(write(**customers(1, 3600, np.where(period < 7, 2.4, 0.8)), seen=np.char.add(months(12, 300), "-15")))
    window.go("Compare", "Over time")
    window.click("Choose the dates")
    window.click("Apply")
    assert "It got worse over time. Sensitivity, the share of" in window.text()
    assert "from Aug 2022 on" in window.text()
    window.choose(window.page.figure, "Precision")
    window.choose(window.page.pending, "The last 2")
    assert "Nov 2022 (not all in)" in window.text()
    assert {"Precision by month, with 95% intervals", "Number of cases", "Flag rate"} < window.charts().keys()
    follow_by(window, "seen", "by quarter")
    assert "2022-Q4" in window.text()
    window.choose(window.page.pending, "No period")
    window.go("Overview")
    assert "It got worse over time." in window.text()
    window.export(tmp_path / "r.html", "Web page")
    assert "It got worse over time." in (tmp_path / "r.html").read_text("utf-8")


def test_a_gap_between_groups_reaches_the_overview(window, write):
    site = np.array(["a", "b", "b", "c"] * 1000)
    window.open(write(**customers(1, 4000, shift=np.where(site == "c", -0.8, 0)), site=site), confirm=False)
    window.choose(window.dialog.choices.extras["group"], "site")
    window.click("Open")
    assert "Miss rate is clearly higher in “c”" in window.text()
    assert window.go("Compare").name == "Groups"
    window.go("Overview")
    window.click("Compare the groups")
    assert "ROC curves by group" in window.charts()
    window.choose(window.page.reference, "c")
    assert "Each group beside “c”" in window.text()
    assert "than the rest" not in window.text()
    window.click("Another figure, or each group against all the others")
    window.choose(window.page.figure, "Area under")
    assert "lower than the rest" in window.text()
    assert "Area under the ROC curve in each group, with 95% intervals" in window.charts()
    window.menu("swap")
    assert "False-alarm rate is clearly lower in" in window.text()


def test_ten_cohorts_and_sixty_periods_fit_a_small_window(window, write):
    window.shell.resize(960, 640)
    window.open(write(**customers(1, 6000), seen=months(60, 100)))
    follow_by(window, "seen")
    assert list(faults(window.shell)) == []
    names = (f"A hospital with a long name, {at}.csv" for at in range(10))
    add(window, *(write(name=name, **customers(10 + at, 400, 2 - at / 6)) for at, name in enumerate(names)))
    assert "of the 10 sets of new data" in window.text()
    assert list(faults(window.shell)) == []
    add(window, write(name="more.csv", **WORSE))
    assert "At most 10" in window.text(window.dialog)


def test_a_message_makes_room_for_itself_beside_the_values_to_split_by(window, write, qtbot):
    window.open(write(**FIRST, ward=[("east", "west")[at % 2] for at in range(len(AGES["age"]))]))
    window.menu("split")
    form = window.dialog.condition
    window.choose(form.column, "ward")
    window.click("OK")
    assert "Tick one or more" in window.text(window.dialog)
    qtbot.waitUntil(lambda: form.height() >= form.minimumSizeHint().height(), timeout=1000)
