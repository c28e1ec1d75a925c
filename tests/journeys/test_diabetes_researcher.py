"""Glucose against HbA1c of 6.5 or more, in adults at their first visit. The rows are simulated."""

import docx
import numpy as np
import openpyxl
import pandas as pd

from tests.clinic import counted
from tests.data_tab import DataTab, both_ways


def visits(people=320):
    random = np.random.default_rng(21)
    person = np.repeat(np.arange(people), random.choice([1, 2, 3], people, p=[0.6, 0.3, 0.1]))
    size, is_first = len(person), np.diff(person, prepend=-1) > 0
    hba1c = (random.normal(6.1, 0.9, people)[person] + random.normal(0, 0.2, size)).round(1)
    return pd.DataFrame(
        {
            "patient": [f"P{number:04}" for number in person],
            "seen": pd.Timestamp("2026-01-05") + pd.to_timedelta(np.arange(size) // 2, "D"),
            "visit": np.where(is_first, "first", "follow-up"),
            "age": pd.Series(random.integers(9, 88, people)[person]).mask(random.random(size) < 0.01),
            "sex": random.choice(["F", "M"], people)[person],
            "glucose": pd.Series((hba1c * 20 - 12 + random.normal(0, 14, size)).round()).mask(
                random.random(size) < 0.02
            ),
            "hba1c": pd.Series(hba1c).mask(random.random(size) < 0.03),
        }
    )


def clinic_workbook(rows, path):
    """With a title, stray capitals and spaces, words among the numbers, and a note at the foot."""
    book = openpyxl.Workbook()
    sheet = book.active
    names = ["Patient ID", "Date seen", "Visit", "Age", "Sex", "Fasting glucose (mg/dL)", "HbA1c (%)"]
    for line in (["Diabetes screening clinic"], [], names):
        sheet.append(line)
    for at, row in enumerate(rows.astype(object).where(rows.notna(), None).itertuples(index=False)):
        visit = (row.visit, row.visit.title(), f"{row.visit} ")[at % 3]
        sheet.append([row.patient, row.seen, visit, row.age, row.sex, row.glucose or "haemolysed", row.hba1c or "n/a"])
    sheet.append([])
    sheet.append(["Exported from the laboratory system"])
    book.save(path)
    return path


@both_ways
def test_every_exclusion_has_its_reason_and_count(window, tmp_path):
    rows, data = visits(), DataTab(window)
    dialog = window.open(clinic_workbook(rows, tmp_path / "clinic.xlsx"), confirm=False)
    window.type(dialog.choices.cut_value, "6.5")
    window.choose(dialog.roles.first_undecided(), "Missing")
    window.click("Open")
    window.click("Continue")
    window.go("Data", "Rows")
    data.heading("Age", "Keep rows")
    window.type(data.editor.form.value, "18", then=None)
    window.type(data.editor.reason, "Not an adult")
    data.heading("Visit", "Keep rows")
    data.pick(data.editor.form.ticks, "First")
    window.type(data.editor.reason, "A later visit")
    window.type(window.sidebar.threshold.box, "126")

    adults = rows[rows.age >= 18]
    eligible = adults[adults.visit == "first"]
    used = eligible.dropna()
    assert window.cells == counted(used.hba1c >= 6.5, used.glucose >= 126)
    assert f"All  {len(rows)}" in data.page.pills.titles
    reasons = {
        "Not an adult": (rows.age < 18).sum(),
        "no value for Age": rows.age.isna().sum(),
        "A later visit": len(adults) - len(eligible),
    }
    outcomes = data.listed("Outcome")
    assert {why: outcomes.count(f"Excluded: {why}") for why in reasons} == reasons
    window.go("Data", "Flow of cases")
    (excluded, left), (gaps, analysed) = window.charts()["Flow of cases"].chart.stages
    assert excluded.splitlines()[1:] == [f"• {why} (n = {number})" for why, number in reasons.items()]
    assert (left, analysed) == (f"Eligible (n = {len(eligible)})", f"With both results (n = {len(used)})")
    assert f"no actual class (n = {eligible.hba1c.isna().sum()})" in gaps

    window.click("Report…")
    window.click("A paper")
    window.export(tmp_path / "paper.docx", "Word")
    text = " ".join(part.text for part in docx.Document(tmp_path / "paper.docx").paragraphs)
    assert "; ".join(f"{why} ({number})" for why, number in reasons.items()) in text
    assert f"{len(rows)} records of 320 patients" in text
    assert "positive where it was 6.5 or more" in text
