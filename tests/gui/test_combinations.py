"""Features together, on simulated rows. Each works, by pandas' count, or says why it cannot."""

import numpy as np
import pandas as pd
import pytest

from core.sections.steps import Step
from tests.checking import customers
from tests.clinic import by_glucose, counted
from tests.conftest import cells, refusal, results
from tests.data_tab import ROWS, DataTab

SICK, FLAGGED, RAPID = ROWS.diagnosis == "yes", ROWS.glucose >= 120, ROWS.rapid == "yes"
GLUCOSE = ("--actual", "diagnosis", "--score", "glucose")
WEIGHTS = 1.5 + ROWS.index % 4
RERUNS = pd.concat([ROWS, ROWS[::3].assign(glucose=ROWS.glucose[::3] + 15)])[["record", "glucose"]]


@pytest.fixture
def data(window, tmp_path):
    return DataTab(window, tmp_path)


def sensitivity(rows):
    sick = rows[rows.diagnosis == "yes"]
    return pytest.approx(np.average(sick.glucose >= 120, weights=sick.w))


@pytest.mark.parametrize("repeats", ["together", "first", "last", "highest"])
def test_linked_files_with_repeats_and_weights(write, tmp_path, repeats):
    reference = ROWS.assign(w=WEIGHTS)[["record", "diagnosis", "w"]][6:]
    options = (write(**RERUNS), "--join", write(name="reference.csv", **reference), "--on", "record", *GLUCOSE)
    options += ("--weight", "w", "--threshold", 120)
    assert "--repeats" in refusal(*options)
    found = results(*options, "--repeats", repeats, "--save", tmp_path / "study.fourfold")
    rows = RERUNS.merge(reference)
    if repeats != "together":
        rows = rows.drop_duplicates("record", keep="first" if repeats == "first" else "last")
    assert (cells(found), found["models"][0]["metrics"]["sensitivity"]["value"]) == (
        by_glucose(rows),
        sensitivity(rows),
    )
    assert results(tmp_path / "study.fourfold") == found


def test_a_swap_between_a_link_its_repeats_and_its_weights(window, data):
    data.open(ROWS[["record", "diagnosis", "glucose"]])
    window.click("Swap positive")
    data.with_file("Link another file", pd.concat([ROWS.assign(w=WEIGHTS)] * 2)[["record", "w"]][6:-9], "weights.csv")
    data.apply()
    window.click("Use every row, and allow for them belonging together")
    data.heading("w", "Sampling weights")
    rows = pd.concat([ROWS.assign(w=WEIGHTS)] * 2)[6:-9]
    assert (window.cells, window.document.evaluation.estimate("specificity").value) == (
        by_glucose(rows)[::-1],
        sensitivity(rows),
    )


def keep(data):
    data.keep("age", "18")
    return by_glucose(ROWS[ROWS.age >= 18])


def add_rows(data):
    data.with_file("Add more rows", ROWS[:50], "more.csv")
    data.apply()
    return by_glucose(pd.concat([ROWS, ROWS[:50]]))


def second_result(data):
    data.heading("rapid", "Compare as another result")
    return counted(SICK, RAPID)


def skipped_tests(data):
    data.heading("confirmed", "Compare as another result")
    data.window.click("Count it as “no”, for both tests in turn")
    assert "the second counts as “no” too" in data.steps
    return counted(SICK, FLAGGED & RAPID)


def words(data):
    data.heading("dipstick", "Use as a score of ordered words")
    data.apply()
    assert "“dipstick” ranks Neg < Trace < 1+ < 2+" in data.steps
    flags = [ROWS.dipstick.isin(["Trace", "1+", "2+"][at:]) for at in range(3)]
    return counted(SICK, max(flags, key=lambda flagged: flagged[SICK].mean() - flagged[~SICK].mean()))


def raters(data):
    data.change(Step.TRUTH)
    data.window.click("Several raters judged each case…")
    for name in ("reader1", "reader2"):
        data.pick(data.editor.raters, name)
    data.apply()
    return by_glucose(ROWS, (ROWS[["diagnosis", "reader1", "reader2"]] == "yes").sum(axis=1) >= 2)


def amounts_and_dates(data):
    data.heading("age", "The amount at stake")
    data.heading("seen", "Follow it over time")
    data.apply()
    return by_glucose(ROWS)


@pytest.mark.parametrize("step", [keep, add_rows, second_result, skipped_tests, words, raters, amounts_and_dates])
def test_a_step_taken_while_swapped_gives_the_same_table_turned_round(window, data, step):
    data.open(ROWS.assign(confirmed=ROWS.rapid.where(FLAGGED)))
    window.click("Swap positive")
    expected = step(data)
    assert window.cells == expected[::-1]
    window.click("Swap positive")
    assert window.cells == expected


def test_a_swap_after_combining_keeps_each_decision_and_says_so(window, data):
    data.open()
    second_result(data)
    window.click("Combine tests")
    data.apply()
    window.click("Swap positive")
    assert window.cells == counted(SICK, FLAGGED | RAPID)[::-1]
    assert "flagged only when both of" in data.steps
    data.change(Step.COMBINE)
    data.apply()
    assert window.cells == counted(SICK, FLAGGED | RAPID)[::-1]


def test_a_grey_zone_with_equivocal_results(window, data, tmp_path):
    unclear = ROWS.index % 11 == 0
    path = data.saved(ROWS.assign(glucose=ROWS.glucose.astype(str).mask(unclear, "invalid")), "zone.csv")
    options = (*GLUCOSE, "--indeterminate", "invalid", "--zone", 100, 130, "--save", tmp_path / "zone.fourfold")
    found = results(path, *options)
    zones = pd.crosstab(pd.cut(ROWS.glucose[~unclear], [0, 100, 130, 999], right=False), SICK).iloc[:, ::-1]
    assert [[zone["positives"], zone["negatives"]] for zone in found["models"][0]["zones"]] == zones.to_numpy().tolist()
    assert found["rows"]["indeterminate"] == unclear.sum()
    window.open(tmp_path / "zone.fourfold")
    for seen in (zones.to_numpy(), zones.to_numpy()[:, ::-1]):
        text = window.text(window.go("Threshold", "Choose"))
        assert all(f"| {positives} | {negatives}" in text for positives, negatives in seen)
        assert f"The {unclear.sum()} equivocal results have no score, and are in no zone" in text
        assert all(window.text(page) for page in window.every_page())
        window.click("Swap positive")


def test_amounts_in_a_second_cohort_added_while_swapped(window, write, tmp_path):
    first, second = (customers(seed) | {"value": 20 + np.arange(800) * seed % 300} for seed in (1, 2))
    options = ("--actual", "left", "--score", "risk", "--amount", "value", "--cost-action", 40, "--threshold", 0.50005)
    results(write(**first), *options, "--save", project := tmp_path / "p.fourfold")
    window.open(project)
    window.click("Swap positive")
    with window.choosing(write(name="second.csv", **second)):
        window.menu("cohort")
    left, flagged = second["left"] == "yes", second["risk"] > 0.5
    caught = second["value"][left & flagged].sum()
    saving = caught - 40 * flagged.sum() - max(second["value"][left].sum() - 40 * 800, 0)
    for _ in ("swapped", "swapped back"):
        window.menu("save")
        (cohort,) = results(project)["validation"]
        assert cohort["uses"]["saving_per_100"]["estimate"]["value"] == pytest.approx(saving / 8)
        assert f"{caught / second['value'][left].sum():.1%}" in window.text(window.go("Compare", "New data"))
        window.click("Swap positive")


def flags(path, new, folder):
    found = results(path, "--apply", new, "--export", folder / "out.csv")
    return found["applied"], pd.read_csv(folder / "out.csv", keep_default_na=False).prediction


def test_new_cases_go_through_the_steps(write, tmp_path):
    project, first = tmp_path / "p.fourfold", ROWS[["record", "age", "glucose", "dipstick"]]
    options = ("--join", write(name="truth.csv", **ROWS[["record", "hba1c"]]), "--on", "record", "--actual", "hba1c")
    options += ("--positive-when", ">=6.5", "--keep", "age>=18", "--repeats", "last", "--score", "dipstick")
    results(write(**first), *options, "--order", "Neg,Trace,1+,2+", "--threshold", "1+", "--save", project)
    new = pd.concat([first, first[:20].assign(dipstick="2+")], ignore_index=True)
    applied, predicted = flags(project, write(name="new.csv", **new), tmp_path)
    counts = (new.age >= 18) & ~new.record.duplicated(keep="last")
    sides = np.where(new.dipstick.isin(["1+", "2+"]), "hba1c 6.5 or more", "hba1c under 6.5")
    assert (applied["excluded"], predicted.tolist()) == ((~counts).sum(), np.where(counts, sides, "").tolist())
    assert "no column called “age”" in refusal(project, "--apply", write(name="lacking.csv", **new.drop(columns="age")))


@pytest.mark.parametrize("size", [2, 240])
def test_new_cases_that_needed_no_second_test_are_cleared(window, data, tmp_path, size):
    rows = ROWS.assign(rapid=ROWS.rapid.where(FLAGGED))[["diagnosis", "glucose", "rapid"]]
    data.open(rows)
    data.heading("rapid", "Compare as another result")
    window.click("Count it as “no”, for both tests in turn")
    window.click("Combine tests")
    window.choose(data.editor.way, "Do the next test only after a positive")
    data.apply()
    window.answering("Choose where…")
    with window.choosing(project := tmp_path / "p.fourfold"):
        window.menu("save")
    new = rows.sort_values("glucose")[:size]
    _, predicted = flags(project, data.saved(new.drop(columns="diagnosis"), "new.csv"), tmp_path)
    assert predicted.tolist() == np.where(new.rapid == "yes", "yes", "no").tolist()


def test_one_class_has_its_table_only_where_it_is_the_subject(window, write):
    rows = pd.DataFrame({"actual": list("aabbcc" * 5), "predicted": list("abbbca" * 5)})
    window.open(write(**rows))
    sidebar = window.sidebar
    for page in window.every_page():
        shown = {part.isVisible() for part in (sidebar.grid, sidebar.focus_class, sidebar.setting.prevalence)}
        assert shown == {
            "One class against the rest:" in window.text() and window.workspace.tabs.tab.title != "Overview"
        }, type(page)
    window.go("Metrics")
    window.choose(sidebar.focus_class, "“b”")
    window.go("Overview")
    assert sidebar.grid.isVisible()
    assert window.cells == counted(rows.actual == "b", rows.predicted == "b")
