"""Each page opens with its answer, in the user's own counts."""

import zipfile

import pytest
from PySide6.QtCore import QPoint, Qt

from core.charts.style import LIGHT
from gui.blocks.table import TableView
from tests.driver import point_on, visible


def type_table(window, *counts):
    for key, count in zip(("tp", "fp", "fn", "tn"), counts, strict=True):
        window.type(window.cell(key), str(count))


def dots(canvas):
    """How many there are of each outcome, and whether they are filled."""
    artists = canvas.chart.overlay(canvas._axes, LIGHT)
    found = {each.look.mec: (len(each.pixels), each.look.mfc != "none") for each in artists[:4]}
    return {key: found[LIGHT.colour(key)] for key in ("tp", "fp", "fn", "tn")}


def test_the_overview_judges_and_gives_baselines(window):
    window.example("renewals")
    first, second = window.text().splitlines()[:2]
    assert first == (
        "Clearly better than guessing, and weaker on “non-renew”. It gets 93% of “renew” right, but only 65% of "
        "“non-renew”."
    )
    assert " ".join(second.split()) == (
        f"Balanced accuracy 79.5% guessing gives 50% F1 score 0.918 calling all “renew” gives {2 * 579 / 1329:.3f} "
        f"Accuracy 87.1% calling all “renew” gives {579 / 750:.1%}"
    )
    type_table(window, 25, 25, 25, 25)
    assert window.text().startswith("Not clearly better than guessing.")


def test_the_dots_are_the_users_own_cases_until_asked_otherwise(window):
    window.example("first_look")
    own = {"tp": (5, True), "fp": (4, True), "fn": (5, False), "tn": (9, False)}
    assert dots(window.charts()["Out of 23 cases"]) == own
    window.click("Ring")
    assert dots(window.charts()["Out of 23 cases"]) == own
    window.click("Per 100")
    assert sum(size for size, _ in dots(window.charts()["Out of 100 cases"]).values()) == 100
    assert "Of the 43 in “positive”" in window.text()


@pytest.mark.parametrize("example", ["hospital", "spam", "models"])
def test_the_grid_stays_put_as_it_is_typed_in(window, example):
    def places():
        return [cell.mapTo(window.shell, QPoint()) for cell in window.sidebar.grid.cells.values() if cell.isVisible()]

    window.example(example)
    before = places()
    window.type(window.cell("tp"), "1234567")
    assert places() == before


def test_moving_the_threshold_says_what_it_gains_and_loses(window):
    window.example("spam")
    window.go("Threshold")
    _, fp, fn, _ = window.cells
    window.type(window.sidebar.threshold.box, "0.65")
    fewer, more = fp - window.cells[1], window.cells[2] - fn
    assert f"Moving from 0.5 to 0.65 means {fewer} fewer false alarms, and {more} more misses." in window.text()
    assert f"if one false alarm is worse than {more / fewer:.1f} misses" in window.text()
    assert f"{window.cells[2]} missed" in [tag.text for tag in window.charts()["Where the scores fall"].chart.tags]
    window.click("Pin")
    window.type(window.sidebar.threshold.box, "0.5")
    assert f"Moving from 0.65 to 0.5 means {more} fewer misses, and {fewer} more false alarms." in window.text()


def test_the_threshold_table_has_the_threshold_in_use_and_marks_it(window):
    window.example("spam")
    window.type(window.sidebar.threshold.box, "0.6137")
    table = visible(window.go("Threshold", "Table"), TableView)[0]
    shown = [table.item(table.currentRow(), at) for at in range(2)]
    assert [item.text() for item in shown] == ["In use: 0.6137", str(window.cells[0])]
    assert table.viewport().rect().contains(table.visualItemRect(shown[0]))


@pytest.mark.parametrize("counts", [(35, 15, 5, 45), (1, 0, 0, 1), (0, 7, 9, 0), (10**12, 3, 1, 999_999_937)])
def test_the_illustration_gives_the_typed_counts(window, counts):
    type_table(window, *counts)
    page = window.go("Threshold")
    window.click("Show an illustration")
    assert page.simulated.evaluation.counts == counts
    assert "An illustration, not your data." in window.text()


def test_the_illustration_can_be_dragged_and_reaches_nothing_else(window, tmp_path):
    before = window.document.project
    window.go("Threshold")
    window.click("Show an illustration")
    canvas = window.charts()["Illustration with simulated scores"]
    window.drag(canvas, point_on(canvas, 50, 0), point_on(canvas, 60, 0))
    assert "fewer false alarms" in window.text()
    assert (window.document.project, window.cells, window.session.modified) == (before, (35, 15, 5, 45), False)
    window.export(tmp_path / "report.html", "Web page")
    with window.choosing(tmp_path / "work.fourfold"):
        window.menu("save")
    saved = zipfile.ZipFile(tmp_path / "work.fourfold")
    assert saved.namelist() == ["project.json"]
    assert "simulated" not in (tmp_path / "report.html").read_text("utf-8") + saved.read("project.json").decode()


def test_metrics_can_be_checked_against_a_textbook(window):
    window.click("F1 score")
    window.choose(window.page.decimals, "4 decimals")
    assert "= 2 × 0.7000 × 0.8750 ÷ (0.7000 + 0.8750) = 0.7778" in window.text()
    assert "Sensitivity | 0.8750 | 0.7389 to 0.9454" in window.text()
    window.go("Overview")
    window.click("Balanced accuracy")
    assert "(sensitivity + specificity) ÷ 2\n= (0.8750 + 0.7500) ÷ 2 = 0.8125" in window.text()


def test_the_heat_map_lies_as_the_grid_does(window):
    window.example("classes")
    assert "best on “delivery”, with 90% right, and worst on “refund”, with 63%." in window.text()
    for _ in range(2):
        values, (tp, fp, fn, _) = window.charts()["Counts"].chart.values, window.cells
        window.go("Metrics")  # Where the table of one class is on show.
        grid = window.sidebar.grid.cells
        beside, beneath = (fp, fn) if grid["fp"].y() == grid["tp"].y() else (fn, fp)
        assert (values[0, 0], values[0, 1:].sum(), values[1:, 0].sum()) == (tp, beside, beneath)
        window.click("Transpose")
        window.go("Overview")


def test_several_typed_tables(window, tmp_path):
    window.click("Add a model", window.go("Compare"))
    window.click("Compare")
    assert "Fill in “True positive”" in window.text(window.dialog)
    window.press(Qt.Key.Key_Escape)
    window.add_model((20, 2, 20, 58), "Strict")
    assert "It is a trade: “Strict” is clearly ahead on specificity, and “A” on sensitivity." in window.text()
    window.add_model((34, 16, 6, 44), "Old")
    text = window.text()
    assert "The data cannot tell “Old” from “A”" in text
    assert all(part in text for part in ("3 pairs", "F1 score | 0.778", "Positive likelihood ratio | 3.50"))
    window.choose(window.sidebar.model, "Strict")
    assert window.cells == (20, 2, 20, 58)
    with window.choosing(tmp_path / "three.fourfold"):
        window.menu("save")
    saved = window.document.project
    window.click("Change “Old”")
    window.click("Remove it")
    assert [table.name for table in window.document.project.kept] == ["A"]
    window.open(tmp_path / "three.fourfold")
    assert window.document.project == saved


def test_more_tables_make_a_verdict_stricter(window):
    window.add_model((25, 15, 15, 45), "Old")
    assert "“A” is clearly ahead of “Old” on sensitivity." in window.text()
    for _ in range(4):
        window.add_model((30, 15, 10, 45))
    assert "The data cannot tell “Old” from “A”" in window.text()


def test_columns_are_compared_on_every_figure(window):
    window.example("models")
    window.click("Which model is better?")
    rows = window.text().split("new model minus old model")[1].split("minus")[0].splitlines()
    ahead = {row.split(" | ")[0]: row.split(" | ")[-1] for row in rows}
    for name in ("F1 score", "Balanced accuracy", "Negative predictive value", "Negative likelihood ratio"):
        assert ahead[name] == "new model"
