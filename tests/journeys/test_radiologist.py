"""Several lesions a patient, two readers, and biopsies for only some negatives. The rows are simulated."""

import docx
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import cohen_kappa_score, roc_auc_score

from tests.clinic import counted
from tests.data_tab import both_ways


def lesions(patients=420):
    """Whatever either reader graded 4 or 5 was biopsied, and a quarter of the rest."""
    random = np.random.default_rng(22)
    patient = np.repeat(np.arange(patients), random.integers(1, 5, patients))
    size = len(patient)
    malignant = random.random(size) < random.beta(1, 3, patients)[patient]
    look = random.normal(0, 0.6, patients)[patient]

    def graded(skill):
        return np.clip((2.3 + look + skill * malignant + random.normal(0, 0.8, size)).round(), 1, 5).astype(int)

    rows = pd.DataFrame({"patient": patient, "a": graded(2.1), "b": graded(1.4), "malignant": malignant})
    return rows.assign(biopsied=(rows.a >= 4) | (rows.b >= 4) | (random.random(size) < 0.25))


def reading_list(rows, path):
    """As a European spreadsheet saves it, with "not done" for no biopsy."""
    histology = np.where(rows.malignant, "Malignant", np.where(rows.index % 7, "benign", "Benign "))
    columns = {
        "Patient No": [f"{number + 301:05}" for number in rows.patient],
        "Lesion": rows.groupby("patient").cumcount() + 1,
        "Size (mm)": (4 + rows.index * 37 % 211 / 10).round(1),
        "BI-RADS reader A": rows.a,
        "BI-RADS reader B": rows.b,
        "Histology": np.where(rows.biopsied, histology, "not done"),
    }
    pd.DataFrame(columns).to_csv(path, sep=";", decimal=",", index=False, lineterminator="\r\n")
    return path


def sensitivity(rows, reader):
    """Begg and Greenes by hand."""
    weights = rows.biopsied / rows.groupby([rows.a >= 4, rows.b >= 4]).biopsied.transform("mean")
    return weights[rows.malignant & (rows[reader] >= 4)].sum() / weights[rows.malignant].sum(), weights


@both_ways
def test_the_intervals_allow_for_patients_readers_and_missing_biopsies(window, tmp_path):
    rows = lesions()
    window.open(reading_list(rows, tmp_path / "lesions.csv"), confirm=False)
    window.click("Compare it as well")
    window.click("Open")
    assert "different values of “Patient No”" in window.text(window.dialog)
    window.click("Continue")
    assert "“BI-RADS reader A” was under 4 and “BI-RADS reader B” was under 4, 24% were" in window.text(window.dialog)
    window.click("Continue")
    seen = rows[rows.biopsied]
    assert window.cells == counted(seen.malignant, seen.a >= 4)

    window.go("Compare", "Models")
    (first, weights), (second, _) = (sensitivity(rows, reader) for reader in "ab")
    areas = [roc_auc_score(rows.malignant, rows[reader], sample_weight=weights) for reader in "ab"]
    assert f"“BI-RADS reader A” ranks the cases better, by {areas[0] - areas[1]:.3f} in AUC" in window.text()
    assert f"their kappa is {cohen_kappa_score(rows.a >= 4, rows.b >= 4):.3f} (" in window.text()
    assert f"The intervals allow for these being {len(seen)} rows of {seen.patient.nunique()} patients" in window.text()
    found = [model.estimate("sensitivity") for model in window.document.evaluation.models]
    assert [each.value for each in found] == pytest.approx([first, second])
    random, by_patient = np.random.default_rng(1), list(rows.groupby("patient").indices.values())
    draws = (np.concatenate([by_patient[at] for at in random.integers(420, size=420)]) for _ in range(200))
    low, high = np.quantile([sensitivity(rows.iloc[draw].reset_index(), "a")[0] for draw in draws], [0.025, 0.975])
    assert (found[0].low, found[0].high) == pytest.approx((low, high), abs=0.03)

    window.go("Data", "Flow of cases")
    flow = window.charts()["Flow of cases"].chart
    assert flow.entered.endswith(f"(n = {len(rows):,}), from 420 patients")
    assert flow.branches[1][0].endswith(f"n = {(rows.a < 4).sum()}")
    assert flow.branches[1][1].endswith(f"not checked (n = {(~rows.biopsied).sum()})")

    window.click("Report…")
    window.click("A paper")
    window.export(tmp_path / "paper.docx", "Word")
    text = " ".join(part.text for part in docx.Document(tmp_path / "paper.docx").paragraphs)
    assert all(part in text for part in (f"of {seen.patient.nunique()} patients", "Begg and Greenes", "same cases"))
    assert f"At their thresholds, the difference in sensitivity was {100 * (first - second):.1f} percentage" in text
    assert all(f"Accuracy of “BI-RADS reader {reader}” by threshold" in text for reader in "AB")
