"""Link an analyser's export to reference results, and list each disagreement for signing. The rows are simulated."""

import re

import numpy as np
import openpyxl
import pandas as pd
from PySide6.QtCore import Qt
from scipy.stats import binomtest

from tests.clinic import counted
from tests.data_tab import both_ways
from tests.reports import pages

SIZE = 200


def runs():
    """Two invalid runs and a negative one were run again, and one invalid run was not."""
    random = np.random.default_rng(3)
    infected = random.random(SIZE) < 0.45
    detected = infected ^ (random.random(SIZE) < 0.03)
    first = pd.DataFrame(
        {
            "id": [f"SP-{at:05}" for at in range(SIZE)],
            "result": np.where(detected, "Detected", random.choice(["Not Detected", "NOT DETECTED"], SIZE)),
            "pcr": np.where(infected, "POS", "neg"),
        }
    )
    first.loc[[5, 9, 30, 12], "result"] = ["Invalid", "Invalid", "Invalid", "Not Detected"]
    rows = pd.concat([first, first.loc[[5, 9, 12]].assign(result=["Detected", "Not Detected", "Detected"])])
    return rows.assign(lot=[f"K{at % 3}" for at in range(len(rows))]).reset_index(drop=True)


def analyser_export(rows, path):
    columns = {"id": "Sample ID", "result": "Result", "lot": "Cartridge"}
    rows[list(columns)].rename(columns=columns).to_csv(path, index=False, sep=";", encoding="utf-16")
    return path


def reference_workbook(rows, path):
    book = openpyxl.Workbook()
    for line in (["Reference laboratory, March"], [], ["Specimen", "Reference PCR"]):
        book.active.append(line)
    for row in rows.sample(frac=1, random_state=1).itertuples():
        book.active.append([f"{row.id.lower()} ", row.pcr])
    book.save(path)
    return path


@both_ways
def test_a_signed_report_lists_each_disagreement_as_written(window, tmp_path):
    rows = runs()
    last = rows.drop_duplicates("id", keep="last")
    window.open(analyser_export(rows[rows.id != "SP-00199"], tmp_path / "analyser.csv"), confirm=False)
    with window.choosing(reference_workbook(last[last.id != "SP-00000"], tmp_path / "reference.xlsx")):
        window.click("Link another file…")
    window.click("Open")
    window.click("Use only the last row of each")
    window.click("Continue")
    used = last[~last.id.isin(["SP-00000", "SP-00199"]) & (last.result != "Invalid")]
    infected, detected = used.pcr == "POS", used.result == "Detected"
    assert window.cells == counted(infected, detected)

    window.click("Report…")
    window.click("A laboratory’s validation")
    window.click("Set the goals…")
    window.type(window.dialog.boxes["sensitivity"], "85")
    window.type(window.dialog.boxes["specificity"], "85")
    window.click("Set goals")
    window.type(window.dialog.choices.fields["laboratory"], "Virology")
    assert "This report has no specimen IDs." in window.text(window.dialog)
    window.click("Include them")
    window.click("Show more columns…")
    window.dialog.list.findItems("Cartridge", Qt.MatchFlag.MatchExactly)[0].setCheckState(Qt.CheckState.Checked)
    window.click("Use these")
    window.export(tmp_path / "validation.pdf", "PDF")

    found = pages(tmp_path / "validation.pdf")
    text = " ".join(found)
    low, high = binomtest((infected & detected).sum(), infected.sum()).proportion_ci(method="wilson")
    assert f"({100 * low:.1f} to {high:.1%}) Met" in found[0]
    assert all(
        part in found[0]
        for part in ("Laboratory Virology", "Every goal was met", "1 had clear results that differed, and 2")
    )
    listed = text.partition("Disagreements")[2].partition("Set aside as equivocal")[0]
    wrong = used[infected != detected]
    assert re.findall(r"SP-\d+ .*? K\d", listed) == list(
        wrong.id + " " + wrong.pcr + " " + wrong.result + " " + wrong.lot
    )
    assert re.findall(r"(?i)SP-\d+", text.partition("Without both results")[2]) == ["SP-00000", "sp-00199"]
    assert all(f"Page {at} of {len(found)}" in page for at, page in enumerate(found, 1))
    assert "Approved by" in found[-1]
