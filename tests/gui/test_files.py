"""From a file to a dragged threshold, and on to comparisons."""

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from core.stats.ranking import Ranking
from gui.blocks.canvas import Canvas
from gui.blocks.figure import FigureView
from gui.blocks.table import TableView
from tests import awkward
from tests.conftest import DATA
from tests.data_tab import DataTab
from tests.driver import LEFT, point_on, visible

MADE = DATA / "made"


def counted(truth, flagged):
    return tuple(int((t & f).sum()) for f in (flagged, ~flagged) for t in (truth, ~truth))


@pytest.fixture(params=[20_000, 0], ids=["at once", "on workers"])
def scored(request, window, write, monkeypatch):
    monkeypatch.setattr("core.stats.memo.QUICK_ROWS", request.param)
    generator = np.random.default_rng(6)
    truth = generator.random(400) < 0.3
    risk = (0.3 * truth + 0.7 * generator.random(400)).round(3)
    window.open(write(id=range(400), outcome=np.where(truth, "churn", "stay"), risk=risk))
    return truth, risk


def test_a_tidy_file_takes_one_click_and_the_threshold_drags(window, scored):
    truth, risk = scored
    assert window.cells == counted(truth, risk >= 0.5)
    window.go("Threshold")
    window.click("Pin")
    canvas = window.charts()["Where the scores fall"]
    window.drag(canvas, *(point_on(canvas, x, 0) for x in (0.5, 0.45, 0.4, 0.35)))
    threshold = float(window.sidebar.threshold.box.text())
    assert threshold == pytest.approx(0.35, abs=0.005)
    assert window.cells == (now := counted(truth, risk >= threshold))
    then = counted(truth, risk >= 0.5)
    assert f"{now[0] - then[0]:,} fewer misses, and {now[1] - then[1]:,} more false alarms" in window.text()
    window.menu("undo")
    assert window.cells == then


def test_every_way_of_moving_the_threshold(window, scored):
    truth, risk = scored
    controls = window.go("Threshold") and window.sidebar.threshold
    window.drag(controls.slider, QPoint(controls.slider.width() // 2, 10), QPoint(controls.slider.width() // 5, 10))
    assert float(controls.box.text()) < 0.25
    assert window.cells == counted(truth, risk >= float(controls.box.text()))
    roc = window.charts()["ROC curve"]
    window.drag(roc, point_on(roc, 0, 0.2))
    assert window.cells[1] == 0
    window.type(controls.box, str(risk[0]))
    controls.slider.setFocus()
    window.press(Qt.Key.Key_Left)
    assert float(controls.box.text()) == risk[risk < risk[0]].max()
    window.choose(controls.rule, "Sensitivity at least")
    window.type(controls.target, "95")
    assert 0.95 <= window.cells[0] / truth.sum() < 0.97
    window.click("What to expect on new data")
    assert "Here | To expect on new cases\nSensitivity | 95." in window.text()
    before = window.cells
    window.click("Swap positive")
    assert window.cells == before[::-1]


def test_typing_over_a_file_is_a_what_if(window, scored):
    before = window.cells
    window.type(window.cell("fn"), "0")
    assert "What-if" in window.text(window.sidebar)
    assert "Sensitivity 100.0%" in window.text()
    window.click("Back to the file’s counts")
    assert window.cells == before


def test_the_threshold_table_sorts_and_copies(window, scored):
    table = visible(window.go("Threshold", "Table"), TableView)[0]
    header = table.horizontalHeader()
    QTest.mouseClick(header.viewport(), LEFT, pos=QPoint(header.sectionViewportPosition(0) + 20, 8))
    thresholds = [float(table.item(row, 0).text().removeprefix("In use: ")) for row in range(table.rowCount())]
    assert thresholds == sorted(thresholds)
    table.setFocus()
    window.press(Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    assert QApplication.clipboard().text().startswith("Threshold\tFound\tMissed")
    assert QApplication.clipboard().mimeData().html().count("<tr>") == len(thresholds) + 1


def test_a_chart_enlarges_copies_and_tabulates(window):
    window.example("spam")
    figure = visible(window.go("Threshold", "Curves").trade_off, FigureView)[0]
    enlarge, copy, *_, tabulate = figure.menu.actions()
    enlarge.trigger()
    window.settle()
    large = visible(window.dialog, Canvas)[0]
    window.drag(large, point_on(large, 0.2, 0.5))
    assert large.width() > figure.width()
    assert window.document.evaluation.threshold == pytest.approx(0.2, abs=0.003)
    window.click("Close")
    copy.trigger()
    assert QApplication.clipboard().image().width() > 1000
    tabulate.trigger()
    window.settle()
    assert "Sensitivity | 0 | 1" in window.text(window.dialog)


def test_a_backwards_score_is_reversed_only_when_asked(window, write):
    window.open(write(y=[0, 0, 0, 1, 1, 1] * 5, score=[3.5, 5.5, 6.5, 1.5, 2.5, 4.5] * 5), confirm=False)
    window.click("Keep it as it is")
    window.click("Open")
    assert "0.111" in window.text()
    window.click("Reverse the score")
    assert window.document.evaluation.estimate("auc").value == pytest.approx(8 / 9)
    assert "at or below the threshold" in window.text(window.sidebar)


def test_dropping_a_file(window):
    content = QMimeData()
    content.setUrls([QUrl.fromLocalFile(MADE / "aggregated_counts.csv")])
    details = (Qt.DropAction.CopyAction, content, LEFT, Qt.KeyboardModifier.NoModifier)
    QApplication.sendEvent(window.shell, QDragEnterEvent(QPointF(600, 300), *details))
    QApplication.sendEvent(window.shell, QDropEvent(QPointF(600, 300), *details))
    window.settle()
    window.click("Open")
    assert window.cells == (285, 151, 99, 365)


def test_a_word_among_scores_must_be_given_a_meaning(window):
    dialog = window.open(MADE / "qpcr_results.txt", confirm=False)
    assert "Undetermined" in dialog.message.plain_text
    assert not dialog.action.isEnabled()
    window.choose(dialog.roles.boxes["CT", "undetermined"], "Negative")
    assert "low values of “CT”" in dialog.sentence.plain_text
    window.click("Open")
    window.type(window.sidebar.threshold.box, "35")
    assert window.cells == (22, 7, 2, 17)


def test_a_threshold_beyond_a_reporting_limit_is_refused(window):
    window.open(MADE / "lab_limits.csv")
    window.type(window.sidebar.threshold.box, "5")
    window.type(window.sidebar.threshold.box, "0.005")
    assert "“<0.01”" in window.text(window.sidebar)
    assert window.cells == (23, 8, 5, 33)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("truncated.xlsx", "damaged"),
        ("ragged_row.csv", "Line 17"),
        ("zero_bytes.csv", "empty"),
        ("gone.csv", "does not exist"),
    ],
)
def test_a_failed_import_leaves_the_work_alone(window, name, cause):
    window.type(window.cell("tp"), "77")
    dialog = window.open(MADE / name, confirm=False)
    assert cause in dialog.message.plain_text
    window.click("Cancel")
    assert (window.cells, window.session.modified) == ((77, 15, 5, 45), True)


def test_correcting_how_a_file_is_read(window, write):
    dialog = window.open(write("y\ts\nyes\t1,250\nno\t900\nno\t1,100\nyes\t2,000"), confirm=False)
    assert "decimal mark" in dialog.message.plain_text
    window.choose(dialog.options.boxes["decimal"], "Point")
    window.click("Open")
    assert window.document.evaluation.ranking.extent == (900, 2000)


def test_reload_and_change_columns_keep_the_choices(window, write):
    columns = {"truth": ["a", "b", "b", "a"], "score": [9.5, 1.5, 7.5, 6.5], "site": ["x", "y", "x", "y"]}
    dialog = window.open(write(**columns), confirm=False)
    window.choose(dialog.roles.positive, "b")
    window.click("Open")
    window.type(window.sidebar.threshold.box, "7")
    window.set_costs(cost_fn="5")
    write(**{name: values * 2 for name, values in columns.items()})
    window.menu("reload")
    assert (window.dialog, window.cells, window.page.stakes.fields["cost_fn"].text()) == (None, (2, 2, 2, 2), "5")
    window.go("Data", "Rows")
    (data := DataTab(window)).heading("site", "Compare groups")
    data.apply()
    window.go("Compare", "Groups")
    window.click("Another figure, or each group against all the others")
    assert (window.sidebar.threshold.box.text(), "x | 2 | 2 | 100.0%" in window.text()) == ("7", True)


def test_pasted_rows_in_two_columns(window):
    QApplication.clipboard().setText("Controls\tPatients\n1.2\t5.1\n2.2\t6.3\n0.4\t1.9\n3.3\t7.7\n1.1\t4.6\n2.8\t")
    window.menu("paste")
    window.click("Open")
    assert (window.document.project.words.positive, window.cells) == ("Patients", (4, 0, 1, 6))


def test_the_data_tab_accounts_for_every_row(window):
    window.open(MADE / "report_with_totals.xlsx")
    window.go("Data", "Flow of cases")
    text = window.text().replace("\u2003", "")
    assert all(line in text for line in ("Used | 40", "Skipped: totals | 1 | 45", "Read | 41", "Rows 1, 2 and 3"))
    window.document.requested.emit("cases:fn")
    window.settle()
    model = window.page.table.cases
    places = [model.headers.index(name) for name in ("Outcome", "Actual", "Predicted")]
    assert [[model.text(line, at) for at in places] for line in range(model.rowCount())] == [["Missed", "1", "0"]] * 4


def test_many_classes(window, write):
    pairs = [("cat", "cat")] * 8 + [("cat", "dog")] * 2 + [("dog", "dog")] * 6 + [("fox", "dog")] * 3 + [("fox", "fox")]
    window.open(write(actual=[a for a, _ in pairs], predicted=[p for _, p in pairs]))
    assert "“fox” is taken for “dog” in 3 of its 4 cases (75%)." in window.text()
    canvas = window.charts()["Counts"]
    window.drag(canvas, point_on(canvas, 1, 0))
    assert (window.cells, window.document.project.words.negative) == ((6, 5, 0, 9), "not dog")
    window.click("Put the classes in order…")
    window.click("Down")
    window.click("Use this order")
    assert "Weighted kappa (linear)" in window.text()
    assert window.document.project.class_order == (1, 0, 2)
    window.send(window.charts()["Counts"], Qt.Key.Key_Right)  # From the first class shown to the second.
    assert window.document.project.words.positive == "cat"


def test_awkward_names_reach_every_page_as_text(window, tmp_path):
    dialog = window.open(awkward.write(tmp_path), confirm=False)
    window.choose(dialog.choices.actual, awkward.ACTUAL)
    window.choose(dialog.choices.rows[0].column, awkward.SCORE)
    window.choose(dialog.roles.positive, awkward.POSITIVE)
    window.click("Compare another column")
    window.choose(dialog.choices.extras["group"], awkward.GROUP)
    window.click("Open")
    window.set_costs(cost_fn="3")
    assert "“&lt;b&gt;x&lt;/b&gt;”" in window.go("Overview").meaning.view.views[1].text()
    seen = "".join(
        window.text() + "".join(canvas.chart.summary for canvas in window.charts().values())
        for _ in window.every_page()
    )
    assert [label for label in awkward.READABLE if label not in seen] == []


def test_reload_keeps_the_meaning_or_asks(window, write):
    window.open(write(actual=["Yes", "No", "No"], predicted=["Yes", "No", "Yes"]))
    window.type(window.sidebar.setting.prevalence, "1")
    window.click("Swap positive")
    write(actual=["YES", "YES", "Yes", "No"], predicted=["Yes", "No", "Yes", "No"])
    window.menu("reload")
    assert (window.document.project.words.positive, window.sidebar.setting.prevalence.text(), window.cells) == (
        "No",
        "99%",
        (1, 1, 0, 2),
    )
    write(actual=["Yes", "No", "Pending"], predicted=["Yes", "No", "Yes"])
    window.menu("reload")
    assert "Pending" in window.text(window.dialog)


def test_codes_among_scores(window, write):
    dialog = window.open(write(y=[1, 1, 1, 0, 0], score=[7.5, -999, 888, 2.5, 1.5]), confirm=False)
    assert "cannot be judged: 1 in “score”" in window.text(dialog)
    window.click("Not read correctly?")
    window.type(dialog.options.codes, "888", then=Qt.Key.Key_Tab)
    window.click("Open")
    assert (window.cells, "2 left out" in window.text(window.sidebar)) == ((1, 0, 0, 2), True)


def test_a_code_can_have_a_space(window, write):
    dialog = window.open(write(y=[1, 1, 1, 1, 0, 0], score=[54, "54 y", 777, 888, 2.5, 1.5]), confirm=False)
    window.click("Not read correctly?")
    window.type(dialog.options.codes, "54 y; 777 888", then=Qt.Key.Key_Tab)
    window.click("Open")
    assert (window.cells, "3 left out" in window.text(window.sidebar)) == ((1, 0, 0, 2), True)


def test_a_backwards_score_gets_no_verdict_until_it_is_reversed(window, write):
    generator, ill = np.random.default_rng(9), np.repeat([1, 0], 50)
    window.open(write(actual=ill, marker_a=generator.normal(ill), marker_b=generator.normal(-ill)), confirm=False)
    window.click("Compare another column")
    window.click("Keep it as it is")
    window.click("Open")
    window.go("Compare")
    assert "ranks the cases better" not in window.text()
    window.menu("scheme:Dark")  # The page is made again while its figures are on their way.
    window.click("Reverse the score")
    assert "The data cannot tell their AUC apart" in window.text()


def test_a_column_measured_only_in_positives_is_not_suggested(window, write):
    rapid = ["Positive", "pos", "Negative", "neg", "Negative", "Positive"] * 3
    window.open(
        write(
            PCR=(["Detected"] * 3 + ["Not detected"] * 3) * 3,
            Ct=[f"2{at}.5" * (at % 6 < 3) for at in range(18)],
            Rapid=rapid,
        )
    )
    assert window.cells == (6, 3, 3, 6)


def test_passing_lowest_cost_with_the_arrow_keys_sets_no_costs(window, write):
    window.open(write(y=[0, 0, 0, 1, 0, 0, 1, 1], score=[0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8]))
    window.sidebar.threshold.rule.setFocus()
    window.press(Qt.Key.Key_Down)
    assert (window.cells, "both mistakes count the same" in window.text(window.sidebar)) == ((2, 0, 1, 5), True)
    window.press(Qt.Key.Key_Down)
    assert not window.document.project.setting.has_costs


def test_a_models_name_outlives_a_reload_and_a_save(window, write, tmp_path):
    window.open(write(y=[0, 1, 0, 1], p=[0.1, 0.9, 0.6, 0.7]))
    window.click("Rename")
    window.type(window.sidebar.naming.fields["label"], "Risk index")
    window.menu("reload")
    window.answering("Choose where…")
    with window.choosing(tmp_path / "named.fourfold"):
        window.menu("save")
    window.menu("new")
    window.open(tmp_path / "named.fourfold")
    assert "when “Risk index” is at or above the threshold" in window.text(window.sidebar)


def test_no_column_can_be_chosen_from_a_file_that_has_gone(window, write):
    window.open(path := write(y=[0, 1, 0, 1], p=[0.1, 0.9, 0.6, 0.7]))
    path.unlink()
    window.answering("Find the file…")
    with window.choosing(path):
        window.menu("reload")
    assert ("has been moved" in window.text(window.dialog), window.dialog.choices.add.isEnabled()) == (True, False)


def test_another_truth_column_brings_its_own_words(window, write):
    dialog = window.open(write(fraud=[0, 1, 0, 1], churn=[1, 1, 0, 0], score=[0.1, 0.9, 0.6, 0.7]), confirm=False)
    window.choose(dialog.choices.actual, "fraud")
    window.click("Open")
    window.go("Data", "Rows")
    (data := DataTab(window)).heading("churn", "Use as the truth")
    data.pick(data.editor.form.ticks, "1")
    data.apply()
    window.go("Overview")
    assert ("in “churn”" in window.text(), "fraud" in window.text()) == (True, False)


def test_running_out_of_memory_is_said_plainly(window, write, monkeypatch):
    monkeypatch.setattr(Ranking, "of", lambda *_: np.empty(2**60, np.int8))
    dialog = window.open(write(y=[0, 1, 0, 1], p=[0.1, 0.9, 0.6, 0.7]))
    assert "not enough memory" in dialog.message.plain_text


@pytest.mark.parametrize(("second", "used"), [("outcomes.csv", 40), ("March 2026.csv", 80)])
def test_two_files_chosen_together_are_linked_or_added(window, write, second, used):
    shared = {"id": range(100, 140), "ward": ["a", "b"] * 20, "site": ["north"] * 40}
    scores, truth = [at / 50 for at in range(40)], ["no"] * 15 + ["yes", "no"] * 5 + ["yes"] * 15
    if used == 40:
        files = write(name="scores.csv", **shared, score=scores), write(name=second, **shared, outcome=truth)
    else:
        files = write(name=second, score=scores, outcome=truth, a=["x"] * 40)
        files = files, write(name="April 2026.csv", score=scores[::-1], outcome=truth[::-1], b=["y"] * 40)
    window.open(*files)
    assert f"{used} rows used" in window.text(window.sidebar)
