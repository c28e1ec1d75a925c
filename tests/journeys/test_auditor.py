"""Filter a risk score's rows, and compare groups by two columns. The rows are simulated."""

import numpy as np
import pandas as pd
from scipy.special import expit

from core.sections.steps import exclusions
from tests.data_tab import DataTab, both_ways
from tests.reports import pages


def applicants(size=6000):
    """The score runs high for young men, whatever then happens."""
    random = np.random.default_rng(11)
    sex, age, defaulted = random.choice(["F", "M"], size), random.integers(18, 75, size), random.random(size) < 0.25
    log_odds = 1.6 * (defaulted - 0.6) + random.normal(0, 1, size) + 0.9 * ((sex == "M") & (age < 30))
    status = random.choice(["closed", "test account"], size, p=[0.93, 0.07])
    return pd.DataFrame({"sex": sex, "age": age, "status": status, "risk": expit(log_odds).round(3), "bad": defaulted})


def export_of(rows, path):
    untidy = {
        "Application": [f"A-{at:05}" for at in rows.index],
        "Sex": np.where(rows.index % 5, rows.sex, rows.sex.str.lower() + " "),
        "Age": rows.age,
        "Status": rows.status.str.title(),
        "Risk score": rows.risk,
        "Defaulted": np.where(rows.bad, "Y", "N"),
    }
    path.write_text("Loan book extract,,,,,\n" + pd.DataFrame(untidy).to_csv(index=False), "utf-8-sig")
    return path


@both_ways
def test_one_page_shows_each_gap_with_its_interval(window, tmp_path):
    rows, data = applicants(), DataTab(window)
    window.open(export_of(rows, tmp_path / "loans.csv"), confirm=False)
    window.choose(window.dialog.choices.actual, "Defaulted")
    window.click("Open")
    window.go("Data", "Rows")
    data.heading("Status", "Keep rows")
    data.pick(data.editor.form.ticks, "Closed")
    data.apply()
    window.go("Compare", "Groups")
    window.click("Choose a column of groups")
    by_sex, by_age = data.editor.forms
    window.choose(by_sex.column, "Sex")
    window.choose(by_age.column, "Age")
    window.type(by_age.bands, "30", then=None)
    data.apply()
    window.choose(window.page.reference, "F, 30 and over")

    good = rows[(rows.status == "closed") & ~rows.bad]
    young_men, reference = (
        (good.risk[(good.sex == sex) & ((good.age < 30) == is_young)] >= 0.5).mean()
        for sex, is_young in (("M", True), ("F", False))
    )
    gap = f"False-alarm rate is clearly higher in “M, under 30”: {young_men:.1%}, against {reference:.1%}"
    assert gap in window.text()
    assert "By “Age” alone, it is higher in “under 30”." in window.text()
    row = next(line for line in window.text().splitlines() if line.startswith(f"M, under 30 | {young_men:.1%} ("))
    assert f"| {100 * (young_men - reference):.1f} (" in row
    assert f"| {young_men / reference:.2f} (" in row
    men, women = ((good.risk[good.sex == sex] >= 0.5).mean() for sex in "MF")
    alone = next(line for line in window.text().splitlines() if line.startswith(f"M | {men:.1%} ("))
    assert f"| {100 * (men - women):.1f} (" in alone

    window.click("Report…")
    window.export(tmp_path / "audit.pdf", "PDF")
    (page,) = pages(tmp_path / "audit.pdf")
    for expected in (
        gap,
        *row.split(" | ")[2:4],
        alone.split(" | ")[2],
        f"({(rows.status != 'closed').sum()})",
        "0.5 or higher",
    ):
        assert expected in page


def test_the_reference_outlives_a_second_column_of_groups(window, tmp_path):
    data = DataTab(window)
    window.open(export_of(applicants(), tmp_path / "loans.csv"), confirm=False)
    window.choose(window.dialog.choices.actual, "Defaulted")
    window.click("Open")
    window.go("Compare", "Groups")
    window.click("Choose a column of groups")
    window.choose(data.editor.forms[0].column, "Status")
    data.apply()
    window.choose(window.page.reference, "Test Account")
    window.click("Change the groups…")
    window.choose(data.editor.forms[1].column, "Sex")
    data.apply()
    assert "Each group beside “Test Account, " in window.text()


@both_ways
def test_a_range_of_ages_is_kept_in_one_step(window, tmp_path):
    rows, data = applicants(), DataTab(window)
    window.open(export_of(rows, tmp_path / "loans.csv"), confirm=False)
    window.choose(window.dialog.choices.actual, "Defaulted")
    window.click("Open")
    window.go("Data", "Rows")
    data.heading("Age", "Keep rows")
    window.choose(data.editor.form.test, "is between")
    for box, text in ((data.editor.form.value, "25"), (data.editor.form.upper, "64"), (data.editor.reason, "Age")):
        window.type(box, text, then=None)
    data.apply()
    assert exclusions(window.workspace.document.evaluation) == [("Age", (~rows.age.between(25, 64)).sum())]
