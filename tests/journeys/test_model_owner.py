"""Twelve monthly files, with the month only in their names. The rows are simulated."""

import calendar

import pandas as pd
from sklearn.metrics import roc_auc_score

from tests.checking import customers
from tests.data_tab import both_ways
from tests.reports import pages


def monthly_files(folder):
    """It worsens in August. The columns change their order in May, and most of December's outcomes are not in."""
    months, paths = [], []
    for month in range(1, 13):
        rows = pd.DataFrame(customers(month, 500 + 20 * month, 2.1 if month < 8 else 1.1))
        rows["left"] = rows.left.mask((month == 12) & (rows.index % 4 > 0))
        rows.insert(0, "account", 10_000 * month + rows.index)
        written = rows.rename(columns={"left": "Churned", "risk": "Churn risk"})
        written = written if month < 5 else written.iloc[:, ::-1].rename(columns=str.lower)
        paths.append(folder / f"scores {calendar.month_abbr[month]} 2026.{'xlsx' if month == 3 else 'csv'}")
        (written.to_excel if month == 3 else written.to_csv)(paths[-1], index=False)
        months.append(rows)
    return months, paths


@both_ways
def test_whether_and_since_when_it_has_worsened(window, tmp_path):
    months, paths = monthly_files(tmp_path)
    window.open(*sorted(paths))
    assert "It got worse over time" in window.text()
    window.click("See it over time")
    assert "scores Jan 2026.csv + 11 more files" in window.workspace.status.text()
    areas = [roc_auc_score(rows.left == "yes", rows.risk) for rows in months[:11]]
    assert "It got worse over time. Sensitivity, the share of “Churned” that it finds, dropped" in window.text()
    assert "from Aug 2026 on." in window.text()
    assert f"Outcomes are still coming in for Dec 2026: {months[11].left.isna().sum()} of those 740" in window.text()
    window.choose(window.page.figure, "Area under")
    listed = [line for line in window.text().splitlines() if line[3:8] == " 2026"]
    assert [line.rpartition(" | ")[2].split()[0] for line in listed[:11]] == [f"{area:.3f}" for area in areas]

    window.click("Report…")
    window.click("A decision-maker")
    window.export(tmp_path / "note.pdf", "PDF")
    (page,) = pages(tmp_path / "note.pdf")
    assert "It got worse over time" in page
    assert "Aug 2026" in page
    before, after = (pd.concat(some).query("left == 'yes'").risk.lt(0.5).mean() for some in (months[:7], months[7:11]))
    assert f"it now misses about {100 * after:.0f}, where it used to miss {100 * before:.0f}." in page
    assert "Sensitivity by month" in page
    assert page.count("AUC") == page.count("AUC, which says how well it ranks") == 1


def test_the_other_months_can_be_added_afterwards(window, tmp_path):
    _, paths = monthly_files(tmp_path)
    window.open(paths[0])
    window.go("Compare", "Over time")
    with window.choosing(*sorted(paths)):
        window.click("Add the files of other months")
    assert "from Aug 2026 on." in window.text()
