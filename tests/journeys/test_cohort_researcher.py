"""Choose a marker's cut-off in one cohort, validate it in a second, and write the paper. The rows are simulated."""

import numpy as np
import openpyxl
import pandas as pd
from PySide6.QtCore import Qt
from sklearn.metrics import roc_auc_score, roc_curve

from tests.clinic import counted
from tests.data_tab import both_ways
from tests.reports import read_back


def patients(size, seed, separation):
    random = np.random.default_rng(seed)
    septic = random.random(size) < 0.3
    marker = np.exp(random.normal(separation * septic, 0.8)).round(2)
    rows = pd.DataFrame({"septic": septic, "marker": pd.Series(marker).mask(random.random(size) < 0.02)})
    return rows.assign(age=random.integers(18, 90, size))


def derivation_workbook(rows, path):
    book = openpyxl.Workbook()
    for line in (["Sepsis study, derivation cohort"], [], ["Study no", "PCT (ng/mL)", "Sepsis", "Age"]):
        book.active.append(line)
    for row in rows.itertuples():
        truth = (("No", "no ", "NO"), ("Yes", "yes", "Yes "))[row.septic][row.Index % 3]
        book.active.append([f"D{row.Index:03}", "haemolysed" if np.isnan(row.marker) else row.marker, truth, row.age])
    book.save(path)
    return path


def other_hospital(rows, path):
    """With its own names, codes and decimal commas."""
    columns = {"Nr": rows.index + 9000, "Final sepsis": rows.septic.astype(int), "Serum PCT": rows.marker}
    pd.DataFrame(columns).assign(Age=rows.age).to_csv(path, index=False, sep=";", decimal=",")
    return path


@both_ways
def test_a_cut_off_is_chosen_once_and_validated(window, tmp_path):
    first, second = patients(420, 3, 1.6), patients(360, 4, 0.8)
    dialog = window.open(derivation_workbook(first, tmp_path / "derivation.xlsx"), confirm=False)
    window.choose(dialog.roles.first_undecided(), "Missing")
    window.click("Open")
    used, new = first.dropna(), second.dropna()
    alarms, found, cuts = roc_curve(used.septic, used.marker)
    cut = float(window.sidebar.threshold.box.text())
    assert window.cells == counted(used.septic, used.marker >= cuts[np.argmax(found - alarms)])

    window.go("Compare", "New data")
    with window.choosing(other_hospital(second, tmp_path / "Lyon.csv")):
        window.click("Add a file of new data")
    window.click("OK")
    meanings = {label.text: box.currentText() for label, box in window.dialog.labels.items()}
    assert meanings == {"1": "The same as “Yes”", "0": "The same as “No”"}
    window.click("OK")
    tp, fp, fn, tn = counted(new.septic, new.marker >= cut)
    areas = [f"{roc_auc_score(each.septic, each.marker):.3f}" for each in (used, new)]
    assert "It did not hold up on “Lyon”. Its AUC fell from {} to {}".format(*areas) in window.text()
    assert f"Missed | {window.cells[2]} | {fn}" in window.text()

    window.click("Report…")
    window.click("A paper")
    window.click("Add age, sex or more to Table 1…")
    window.dialog.list.findItems("Age", Qt.MatchFlag.MatchExactly)[0].setCheckState(Qt.CheckState.Checked)
    window.click("Use these")
    window.export(tmp_path / "paper.docx", "Word")
    paper = read_back(tmp_path / "paper.docx")
    for expected in (f"{tp}/{tp + fn}", f"{tn}/{tn + fp}", areas[1], "which was not chosen again", "not maintained"):
        assert expected in paper
    assert all("{:g} ({:g} to {:g})".format(*each.age.quantile([0.5, 0.25, 0.75])) in paper for each in (used, new))
