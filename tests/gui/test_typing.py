"""From keystrokes to the explanation."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from core.wording.actions import Action
from gui.blocks.table import TableView
from tests.driver import LEFT, visible

Key, CONTROL = Qt.Key, Qt.KeyboardModifier.ControlModifier


def test_first_launch_is_a_marked_example_with_every_tab_but_data(window):
    assert "Example: Hospital risk screening" in window.text(window.sidebar)
    assert window.tab_names == ["Overview", "Metrics", "Threshold", "Costs", "Compare", "Use"]
    window.go("Threshold")
    window.click("Try an example")
    assert window.tab_names[-2:] == ["Use", "Data"]


def test_typing_four_counts_explains_them(window):
    window.click("Type a table")
    for count in ("541", "59", "38", "1,112"):
        QTest.keyClicks(QApplication.focusWidget(), count)
        window.press(Key.Key_Tab)
    assert window.cells == (541, 59, 38, 1112)
    assert window.sidebar.grid.result_totals[-1].lines == ("1,750",)
    window.type(window.sidebar.naming.fields["positive"], "renew")
    assert "Sensitivity 93.4%" in window.text()
    assert "Of the 579 in “renew”, the model finds 541 and misses 38." in window.text()
    assert "Example" not in window.text(window.sidebar)


def test_arrow_keys_move_between_cells(window):
    window.cell("tp").setFocus(Qt.FocusReason.TabFocusReason)
    for key, cell in (
        (Key.Key_Right, "fp"),
        (Key.Key_Down, "tn"),
        (Key.Key_Left, "fn"),
        (Key.Key_Up, "tp"),
        (Key.Key_Up, "tp"),
    ):
        window.press(key)
        assert window.cell(cell).hasFocus()


@pytest.mark.parametrize(
    ("text", "cause"),
    [("-4", "negative"), ("3.5", "whole number"), ("12x", "not a count"), ("1000000000001", "at most")],
)
def test_a_bad_count_is_explained_and_loses_nothing(window, text, cause):
    window.type(window.cell("tp"), text, then=Key.Key_Tab)
    assert cause in window.text(window.sidebar.grid)
    assert (window.cell("tp").text(), window.document.evaluation.counts) == (text, (35, 15, 5, 45))
    window.cell("tp").setFocus()
    window.press(Key.Key_Escape)
    assert (window.cells, window.text(window.sidebar.grid), window.session.modified) == ((35, 15, 5, 45), "", False)


def test_the_largest_counts(window):
    window.type(window.cell("tn"), "1,000,000,000,000")
    assert window.cells[3] == 10**12
    assert "Specificity 99.99999999" in window.text()


def test_undo_and_redo_cover_every_edit(window):
    window.click("Rename")
    edits = [
        lambda: window.type(window.cell("fn"), "123"),
        lambda: window.type(window.sidebar.naming.fields["cases"], "people"),
        lambda: window.click("Swap positive"),
        lambda: window.click("Transpose"),
        lambda: window.type(window.sidebar.setting.prevalence, "0.5%"),
        lambda: window.set_costs(cost_fn="250"),
    ]
    states = [window.document.project]
    for edit in edits:
        edit()
        states.append(window.document.project)
    assert len(set(states)) == len(states)
    for state in states[-2::-1]:
        window.press(Key.Key_Z, CONTROL)
        assert window.document.project == state
    assert (window.cells, window.page.stakes.fields["cost_fn"].text()) == ((35, 15, 5, 45), "")
    for state in states[1:]:
        window.menu("redo")
        assert window.document.project == state


def test_swap_mirrors_and_transpose_only_turns(window):
    window.click("Transpose")
    cells = window.sidebar.grid.cells
    assert (cells["fn"].y(), window.cells) == (cells["tp"].y(), (35, 15, 5, 45))
    window.click("Swap positive")
    assert window.cells == (45, 5, 15, 35)
    assert "45 of 60 “not at risk” found" in window.text()


@pytest.mark.parametrize(
    ("text", "counts"),
    [
        ("1,200\t30\r\n4\t500\r\n", (1200, 30, 4, 500)),
        ("Actual \\ Predicted\tYes\tNo\tTotal\nYes\t8\t2\t10\nNo\t1\t9\t10", (8, 1, 2, 9)),
    ],
)
def test_pasting_into_a_cell(window, text, counts):
    QApplication.clipboard().setText(text)
    window.cell("tn").setFocus()
    window.press(Key.Key_V, CONTROL)
    assert (window.cells, window.dialog) == (counts, None)
    window.menu("undo")
    assert window.cells == (35, 15, 5, 45)


def test_a_pasted_table_that_does_not_name_its_axes_asks(window):
    QApplication.clipboard().setText("\tPositive\tNegative\nPositive\t41\t18\nNegative\t13\t48")
    window.click("Paste")
    assert "rows or its columns" in window.text(window.dialog)
    window.choose(window.dialog.choices.axis, "In the rows")
    if window.dialog:
        window.click("Open")
    assert window.cells == (41, 13, 18, 48)


def test_fill_in_from_rates(window):
    window.click("Fill in from what I know")
    window.click("Rates and a size")
    for box, text in zip(window.dialog.rates, ("90", "80%", "5", "2,000"), strict=True):
        window.type(box, text)
    window.click("Fill in")
    assert window.cells == (90, 380, 10, 1520)


def test_choosing_a_metric_shows_its_working_and_lights_its_cells(window):
    table = visible(window.go("Metrics"), TableView)[0]
    item = table.findItems("F1 score", Qt.MatchFlag.MatchExactly)[0]
    QTest.mouseClick(table.viewport(), LEFT, pos=table.visualItemRect(item).center())
    assert "= 2 × 35 ÷ (2 × 35 + 15 + 5) = 0.778" in window.text()
    assert [key for key, cell in window.sidebar.grid.cells.items() if cell.lit] == ["tp", "fp", "fn"]
    window.choose(window.page.family, "Classic")
    assert "Sensitivity | 87.5% | 73.2 to 95.8%" in window.text()
    window.choose(window.page.level, "99%")
    assert "99% interval" in window.text()
    window.go("Overview")
    assert not any(cell.lit for cell in window.sidebar.grid.cells.values())


def test_which_metric_should_i_use(window):
    window.go("Metrics")
    window.click("Which metric should I use?")
    window.choose(window.dialog.worse, "Wrongly flagging")
    window.click("Yes, fewer than about one in seven")
    assert "Watch Precision, now 70.0%" in window.text(window.dialog)
    window.click("Precision")
    assert "positive predictive value" in window.text()


def test_a_kept_table_is_weighed_against_the_next(window):
    window.menu("keep")
    for key, count in {"tp": "24", "fn": "16", "fp": "2", "tn": "58"}.items():
        window.type(window.cell(key), count)
    text = window.text()
    assert "“A” finds 28 more of every 100 positives (plausibly 8 to 44)." in text
    assert "independent samples" in text


def test_planning_starts_from_the_table(window):
    window.click("How many do I need?")
    assert "You need about 481 patients" in window.text(window.dialog)  # 1.96² × 0.75 × 0.25 ÷ 0.05² ÷ 0.6
    window.type(window.dialog.sensitivity, "100")
    assert "Assume a value" in window.text(window.dialog)


def test_a_typed_equivocal_row(window):
    window.menu("equivocal")
    for key, count in {"tp": "90", "positives": "4", "fn": "6", "fp": "2", "negatives": "2", "tn": "196"}.items():
        window.type(window.cell(key), count)
    window.click("See them counted in")
    assert all(
        line in window.text().replace("\u2003", "")
        for line in ("Set aside | 93.8%", "Counted positive | 94.0%", "Counted negative | 90.0%")
    )


def test_more_positives_than_cases_in_all_are_refused(window):
    window.menu("fill")
    dialog = window.dialog
    for box, text in {
        dialog.everyone: "30",
        dialog.totals[0]: "40",
        dialog.totals[1]: "35",
        dialog.totals[3]: "1",
    }.items():
        window.type(box, text)
    assert (dialog.action.isEnabled(), "40 is more than the 30 in all" in window.text(dialog)) == (False, True)


def test_the_model_can_be_called_a_test(window):
    window.menu("rename")
    window.type(window.sidebar.naming.fields["subject"], "scan")
    assert "the scan finds 35" in window.text()
    window.type(window.sidebar.naming.fields["subject"], "")
    assert "the model finds 35" in window.text()


def test_a_section_left_out_of_a_report_leaves_page_one_too(window, tmp_path):
    window.set_costs(cost_fn="300")
    window.click("Report…")
    window.click("Everything")
    assert "a cost of" in window.dialog.preview.pages.first_text
    window.click("Costs")
    window.export(tmp_path / "report.html", "Web page")
    assert "a cost of" not in (tmp_path / "report.html").read_text("utf-8")


def test_a_new_ratio_keeps_the_price_of_a_false_alarm(window):
    window.set_costs(cost_fn="200", cost_fp="20")
    for ratio in ("", "5"):
        window.type(window.go("Costs").stakes.ratio, ratio)
    assert [window.page.stakes.fields[key].text() for key in ("cost_fn", "cost_fp")] == ["100", "20"]


@pytest.mark.locale("de_DE")
def test_a_german_desktop_shows_what_it_can_read_back(window):
    window.type(window.cell("tn"), "4.500")
    assert window.document.evaluation.counts.tn == 4500
    assert "87,5%" in window.text()
    window.type(window.sidebar.setting.prevalence, "2,5")
    assert window.document.project.setting.prevalence == 0.025
    assert "2,5%" in window.text()


def test_a_click_on_the_first_empty_cell_does_not_keep_its_zero(window):
    window.menu("new")
    box = window.cell("tp")
    window.focus(box)
    QTest.mouseClick(box, Qt.MouseButton.LeftButton, pos=QPoint(3, 10))
    QTest.keyClicks(box, "35")
    assert window.cells[0] == 35


def test_a_dialog_stays_open_to_say_why_it_refuses_an_entry(window):
    window.menu(Action.GOALS)
    dialog = window.dialog
    window.type(dialog.boxes["sensitivity"], "high")
    window.click("Set goals")
    assert window.dialog is dialog
    assert dialog.message.plain_text
    window.type(dialog.boxes["sensitivity"], "85")
    window.click("Set goals")
    assert [goal.target for goal in window.document.project.goals] == [0.85]
