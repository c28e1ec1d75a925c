"""What is at stake, a grey zone, confidences, one case and new cases, in the window."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt

from tests import fitting
from tests.data_tab import both_ways
from tests.driver import point_on
from tests.simulated import customers, tickets

ROWS = pd.DataFrame(customers())
LEFT = ROWS.left == "yes"


@pytest.fixture
def churn(window, write):
    window.open(write(**ROWS))
    return window


def test_one_framing_is_counted_at_a_time_and_a_look_at_the_other_loses_nothing(window):
    window.set_costs(cost_fn="300", cost_fp="40")
    assert f"a cost of {5 * 300 + 15 * 40:,}" in window.text()
    window.set_costs(cost_action="10", success_rate="50", benefit_tp="200")
    assert f"a gain of {35 * 100 - 50 * 10:,}" in window.text()
    window.click("What mistakes cost")
    assert "a cost of 2,100" in window.text()


def test_a_column_of_amounts_is_never_shown_beside_prices_that_ignore_it(churn):
    churn.set_costs(cost_fp="10")
    churn.click("Take each amount from a column…")
    churn.choose(box := churn.page.stakes.amount.box, "From the column “value”")
    assert "counts as 1" not in churn.text()
    churn.click("What mistakes cost")
    assert churn.document.project.setting.cost_fp == 10 and not box.isVisible()


def test_each_line_of_a_grey_zone_is_dragged_by_itself_and_undone(churn):
    churn.type(churn.sidebar.threshold.box, "0.51")
    churn.click("Add a review or grey zone")
    canvas, before = churn.charts()["Where the scores fall"], churn.document.project
    for start, end in ((0.08, 0.15), (0.5, 0.6)):
        churn.drag(canvas, point_on(canvas, start, 0), point_on(canvas, end, 0))
    low, high = (float(controls.box.text()) for controls in (churn.sidebar.second, churn.sidebar.threshold))
    assert (low, high) == pytest.approx((0.15, 0.6), abs=0.004)
    between = ROWS.risk.between(low, high, inclusive="left")
    assert f"| {between.mean():.1%} | {LEFT[between].mean():.1%} (" in churn.text()
    churn.menu("undo")
    churn.menu("undo")
    assert churn.document.project == before


@both_ways
def test_a_swap_keeps_a_zones_cases_and_the_money(churn):
    churn.set_costs(cost_action="15", success_rate="30")
    churn.click("Take each amount from a column…")
    churn.choose(churn.page.stakes.amount.box, "From the column “value”")
    total = round((0.3 * ROWS.value * LEFT - 15)[ROWS.risk >= 0.2].sum())
    churn.click("Add a review or grey zone")
    churn.type(churn.sidebar.threshold.box, "0.5")
    churn.type(churn.sidebar.second.box, "0.2")
    between = ROWS.risk.between(0.2, 0.5, inclusive="left")
    for share in (LEFT[between].mean(), 1 - LEFT[between].mean()):
        assert f"| {between.mean():.1%} | {share:.1%} (" in churn.text(churn.go("Threshold"))
        assert f"a gain of {total:,}" in churn.text(churn.go("Costs"))
        assert f"| {total:,} |" in churn.text(), "the table of choices acts on both upper zones too"
        churn.click("Swap positive")


@both_ways
def test_one_result_is_explained_in_people(window):
    page = window.go("Use", "One case")
    window.choose(page.results[0].label, "“at risk”")
    window.type(page.prior, "10")
    assert f"about {round(100 * 0.0875 / (0.0875 + 0.225))} are truly “at risk”" in window.text()
    window.click("Swap positive")
    assert f"about {round(100 * 0.225 / (0.0875 + 0.225))} are truly “not at risk”" in window.text()


@both_ways
def test_the_least_confidence_follows_the_target_and_the_keys(window, write):
    rows = pd.DataFrame(tickets())
    window.open(write(**rows))
    window.click("Use a column of confidences…", window.go("Threshold"))
    window.choose(window.page.certainty.box, "From the column “sure”")
    page = window.page
    window.type(page.target, "93")
    right = rows.topic == rows.guess
    cut = min(cut for cut in rows.sure if right[rows.sure >= cut].mean() >= 0.93)
    assert f"At a confidence of {cut} or more, {(rows.sure >= cut).mean():.0%} go through" in window.text()
    window.focus(next(iter(window.charts().values())))
    window.press(Qt.Key.Key_Right)
    assert float(page.threshold.text()) == rows.sure[rows.sure < cut].max()


@both_ways
def test_a_missing_column_is_asked_for_and_the_list_follows_the_threshold(churn, write, tmp_path):
    new = pd.DataFrame(customers(300, seed=9)).drop(columns="left").rename(columns={"risk": "p"})
    page = churn.go("Use", "Flag new cases")
    with churn.choosing(write(name="july.csv", **new)):
        churn.click("Open the new cases…")
    assert "Which column is “risk”?" in churn.text()
    churn.choose(page.matching.box, "“p”")
    churn.type(churn.sidebar.threshold.box, "0.3")
    assert f"{(new.p >= 0.3).sum()} of the" in churn.text()
    with churn.choosing(tmp_path / "list.csv"):
        churn.click("Export the list…")
    out = pd.read_csv(tmp_path / "list.csv")
    assert list(out.p) == sorted(new.p, reverse=True)
    assert list(out.prediction) == list(np.where(out.p >= 0.3, "yes", "no"))


def test_the_pages_fit_a_small_window_with_everything_in_use(churn, write):
    churn.shell.resize(960, 700)
    churn.set_costs(cost_action="15", success_rate="30", benefit_tp="2000")
    churn.click("Add a currency or a volume")
    churn.type(churn.page.stakes.volume, "40000")
    found = list(fitting.faults(churn.shell))
    churn.click("Add a review or grey zone")
    churn.choose(churn.sidebar.threshold.rule, "We can review only")
    churn.choose(churn.sidebar.threshold.per, "each day")
    found += fitting.faults(churn.shell)
    churn.type(churn.go("Use", "One case").results[0].score, "0.3")
    found += fitting.faults(churn.shell)
    open_july(churn, write)
    assert [*found, *fitting.faults(churn.shell)] == []


def open_july(window, write):
    page = window.go("Use", "Flag new cases")
    with window.choosing(write(name="july.csv", **customers(300, seed=9))):
        window.click("Open the new cases…")
    return page


def test_a_swap_changes_neither_the_advice_nor_the_list(churn, write):
    churn.set_costs(cost_action="15", success_rate="30", benefit_tp="300")
    churn.choose(churn.sidebar.threshold.rule, "We can review only")
    churn.type(churn.sidebar.threshold.target, "50")
    (advice,) = (line for line in churn.text().splitlines() if line.startswith("Flag the"))
    assert "expect 50 flags" in advice
    listed = churn.text(open_july(churn, write))
    churn.click("Swap positive")
    assert (churn.text(), advice in churn.text(churn.go("Costs"))) == (listed, True)


def test_the_project_follows_the_list_and_keeps_its_redo(churn, write):
    open_july(churn, write)
    churn.type(churn.sidebar.threshold.box, "0.3")
    flagged = (customers(300, seed=9)["risk"] >= 0.3).sum()
    assert churn.document.project.batch.flagged == flagged
    churn.menu("undo")
    assert churn.document.project.batch.flagged < flagged
    churn.menu("redo")
    assert churn.document.project.batch.flagged == flagged
    churn.open(write(name="other.csv", **customers(200, seed=1)))
    assert (sum(churn.cells), churn.document.project.batch) == (200, None)


def test_pricing_mistakes_ends_a_ranking_by_value(churn):
    churn.set_costs(cost_action="15", success_rate="30")
    churn.click("Take each amount from a column…")
    churn.choose(churn.page.stakes.amount.box, "From the column “value”")
    churn.click("Rank by expected value")
    churn.set_costs(cost_fn="300", cost_fp="40")
    assert "Flag the cases whose “risk” is" in churn.text()


def test_a_cut_off_set_for_one_reader_is_offered_to_the_other(window, write):
    first, second = (np.clip(np.digitize(ROWS.risk + noise, [0.1, 0.2, 0.3, 0.5]), 0, 4) + 1 for noise in (0, 0.04))
    window.open(write(biopsy=ROWS.left, score_a=first, score_b=second), confirm=False)
    window.click("Compare another column")
    window.click("Open")
    window.type(window.sidebar.threshold.box, "5")
    window.click("Use 5 or higher there too", window.go("Compare"))
    assert [model.counts.flagged for model in window.document.evaluation.models] == [sum(first == 5), sum(second == 5)]
    window.type(window.sidebar.threshold.box, "3")  # Now both were set by hand.
    assert "“score_a” at 3 or higher and “score_b” at 5 or higher" in window.text()
    window.click("Use 3 or higher there too")
    assert "“score_b” at 3 or higher" in window.text()
