"""Five jobs on simulated data, by mouse and by keyboard alone. Expected numbers are from other libraries or sums."""

import docx
import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.csv
import pypdf
import pyreadstat
import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from scipy.stats import binomtest
from sklearn.metrics import confusion_matrix, roc_auc_score, roc_curve

from gui.blocks.figure import FigureView
from gui.blocks.headline import Tile
from tests.driver import visible

pytestmark = pytest.mark.parametrize("window", ["mouse", "keyboard"], indirect=True)


def table(truth, flagged):
    tn, fp, fn, tp = confusion_matrix(truth, flagged).ravel()
    return tp, fp, fn, tn


def save_picture(window, card, path, *entries):
    with window.choosing(path):
        window.chart_menu(visible(card, FigureView)[0], *entries)
    assert path.name in window.shell.statusBar().currentMessage()


def test_a_textbook_exercise(window, tmp_path):
    window.click("Type a table")
    window.type(window.sidebar.naming.fields["cases"], "patients")
    window.type(window.sidebar.naming.fields["positive"], "at risk")
    window.click("work them out from what you know")
    for number in ("100", "40", "35", "15"):  # In the order that the exercise gives them.
        QTest.keyClicks(QApplication.focusWidget(), number)
        window.press(Qt.Key.Key_Tab)
    window.click("Fill in")
    assert window.cells == (35, 15, 5, 45)
    for tile, working in enumerate(("= 35 ÷ (35 + 5) = 87.5%", "= 45 ÷ (45 + 15) = 75.0%")):
        window.push(visible(window.page, Tile)[tile])
        assert working in window.text()
        window.go("Overview")
    window.click("What if “at risk” is rarer where I use it?")
    window.press(Qt.Key.Key_1)
    assert "Where 1% are “at risk”, 3.4% of the flags would be right." in window.text()
    window.go("Overview")
    assert f"Precision (PPV) {0.00875 / (0.00875 + 0.2475):.1%}" in window.text()
    assert (window.cells, "Projected, not observed" in window.text()) == ((35, 15, 5, 45), True)
    save_picture(window, window.page.picture, tmp_path / "slide.png", "Save picture")
    assert Image.open(tmp_path / "slide.png").width >= 1920
    window.click("What about other prevalences?")
    assert "Predictive values at any prevalence" in window.charts()


def test_a_churn_model(window, tmp_path):
    generator = np.random.default_rng(11)
    churned = generator.random(900) < 0.25
    rule, score = (
        generator.normal(size=900) + churned > 0.9,
        (1 / (1 + np.exp(3 - 2 * churned - generator.normal(size=900)))).round(3),
    )
    book = openpyxl.Workbook()
    book.active.append(["Read me: the data is on the next sheet"])
    sheet = book.create_sheet("Q3")
    for line in (["Retention review"], [], ["Customer no", "Outcome ", "Old rule", "New score"]):
        sheet.append(line)
    for at in range(900):
        outcome = ("stay", "Stay ", "churn", "CHURN")[2 * churned[at] + (at % 9 == 0)]
        sheet.append([f"{at:05}", outcome, "Yes" if rule[at] else "No", float(score[at])])
    sheet.append(["Total", None, None, float(score.sum())])
    book.save(tmp_path / "churn.xlsx")

    dialog = window.open(tmp_path / "churn.xlsx", confirm=False)
    window.choose(dialog.roles.positive, "churn")
    window.click("Compare another column")
    window.click("Open")
    window.set_costs(cost_fn="300")
    window.set_costs(cost_fp="40")
    costs = {
        cut: 300 * (churned & (score < cut)).sum() + 40 * (~churned & (score >= cut)).sum()
        for cut in sorted(set(score), reverse=True)
    }
    cheapest = min(costs, key=costs.get)
    window.go("Compare")
    alarms = (rule & ~churned).sum()
    found = max((churned & (score >= cut)).sum() for cut in costs if (~churned & (score >= cut)).sum() <= alarms)
    assert f"is ahead. With as many false alarms as “Old rule” ({alarms}), it finds {found} (" in window.text()
    assert "with each threshold fitted to them, “New score” does best" in window.text()
    window.click("Use the cheapest thresholds")
    assert window.cells == table(churned, score >= cheapest)
    window.go("Costs")
    assert f"which show a cost of {costs[cheapest]:,}" in window.text()
    window.go("Compare")
    optimism = next(model.optimism for model in window.document.evaluation.models if model.optimism)
    lead = (score >= cheapest)[churned].mean() - optimism.sensitivity - rule[churned].mean()
    verdict = f"“New score” finds {100 * lead:.0f} more of every 100 positives"
    assert verdict in window.text()
    assert "“New score” does best" in window.text()
    window.click("Report…")
    window.click("Everything")
    window.export(tmp_path / "churn.docx", "Word")
    first_page = " ".join(part.text for part in docx.Document(tmp_path / "churn.docx").paragraphs).split("All metrics")[
        0
    ]
    assert verdict in first_page
    assert f"expect {(score >= cheapest).sum()} flags" in first_page


def test_a_rapid_test_against_pcr(window, write, tmp_path):
    pairs = (
        [("pos", "pos")] * 90
        + [("pos", "equivocal")] * 4
        + [("pos", "neg")] * 6
        + [("neg", "pos")] * 2
        + [("neg", "equivocal")] * 2
        + [("neg", "neg")] * 196
    )
    lines = [
        f"{at:04};{('Nord', 'Süd', 'West')[at % 3]};{pcr};{rapid};{20 + at % 17},5"
        for at, (pcr, rapid) in enumerate(pairs)
    ]
    dialog = window.open(
        write("\r\n".join(["Specimen;Site;PCR;Rapid test;Temperature", *lines]), encoding="cp1252"), confirm=False
    )
    assert (dialog.choices.source.actual, dialog.choices.models[0].column) == ("PCR", "Rapid test")
    window.choose(dialog.choices.extras["group"], "Site")
    window.choose(dialog.choices.extras["identifier"], "Specimen")
    window.click("Open")
    window.menu("comparator")
    window.click("No: it is only another test, which can itself be wrong")
    window.click("OK")
    low, high = binomtest(90, 96).proportion_ci(method="wilson")
    assert f"Positive percent agreement 93.8%. 95% CI {100 * low:.1f} to {high:.1%}" in window.text()
    window.menu("goals")
    for goal in ("90", "95"):
        QTest.keyClicks(QApplication.focusWidget(), goal)
        window.press(Qt.Key.Key_Tab)
    window.click("Set goals")
    verdicts = [line.rsplit(" | ", 1)[1] for line in window.text().splitlines() if "at least 9" in line and "|" in line]
    lows = [binomtest(196, cases).proportion_ci(method="wilson").low for cases in (200, 198)]
    assert lows[0] < 0.95 < lows[1]
    assert verdicts == ["Too few cases to tell", "Met, but not if equivocal results count as wrong"]
    window.go("Compare", "Groups")
    assert "Süd" in window.text()
    window.go("Overview")
    window.click("Which specimens are the disagreements?")
    model = window.page.table.cases
    assert [model.text(at, 1) for at in range(model.rowCount())] == [f"{at:04}" for at in range(94, 102)]
    window.click("Report…")
    window.click("A laboratory’s validation")
    window.click("Include them")
    window.export(tmp_path / "validation.pdf", "PDF")
    text = " ".join(
        " ".join(page.extract_text() for page in pypdf.PdfReader(tmp_path / "validation.pdf").pages).split()
    )
    assert all(part in text for part in ("90 / 96", "Counted positive 94.0%", "Too few cases to tell", "Approved by"))
    assert "Sensitivity" not in text
    assert [at for at in range(300) if f" {at:04} " in text] == list(range(90, 104))  # With the equivocal.


def test_fraud_review(window, tmp_path):
    generator, size = np.random.default_rng(12), 5_000_000
    fraud = generator.random(size) < 0.002
    risk = (1 / (1 + np.exp(8.6 - 2.2 * (generator.normal(size=size) + 2.2 * fraud)))).round(7)
    pyarrow.csv.write_csv(
        pa.table({"payment_id": np.arange(size), "fraud": fraud.astype(int), "risk": risk}),
        tmp_path / "payments.csv",
    )
    window.open(tmp_path / "payments.csv")
    assert "99.8% accuracy says little here, because 99.8% of the cases are “not fraud”" in window.text()
    window.choose(window.sidebar.threshold.rule, "We can review only")
    window.type(window.sidebar.threshold.target, "500")
    top = np.argsort(-risk)[:500]
    caught = (fraud[top].sum(), 500 - fraud[top].sum())
    assert window.cells[:2] == caught
    assert f"reaches {caught[0]} of the {fraud.sum():,} positives" in window.text(window.sidebar)
    window.click("See the list")
    with window.choosing(tmp_path / "review.xlsx"):
        window.click("Export…", window.page)
    assert pd.read_excel(tmp_path / "review.xlsx", engine="openpyxl")["payment_id"].tolist() == top.tolist()
    asked = window.answering("Save", "Choose where…")
    with window.choosing(tmp_path / "fraud.fourfold"):
        window.menu("quit")
    assert "“fraud”, “risk”." in asked[1]
    assert not window.shell.isVisible()
    (tmp_path / "payments.csv").unlink()
    next_day = type(window)()
    next_day.open(tmp_path / "fraud.fourfold")
    assert (next_day.cells[:2], next_day.sidebar.threshold.target.text()) == (caught, "500")
    next_day.close()


def test_a_biomarker_paper(window, tmp_path):
    generator, ill = np.random.default_rng(13), np.repeat([1.0, 0.0], [60, 120])
    first, second = (np.exp(generator.normal(size=180) + gap * ill).round(2) for gap in (1.8, 0.6))
    frame = pd.DataFrame({"id": np.arange(180.0), "diagnosis": ill + 1, "marker_a": first, "marker_b": second})
    pyreadstat.write_sav(
        frame,
        tmp_path / "study.sav",
        column_labels={"marker_a": "Procalcitonin"},
        variable_value_labels={"diagnosis": {1: "Control", 2: "Sepsis"}},
    )
    window.open(tmp_path / "study.sav", confirm=False)
    window.click("Compare another column")
    window.click("Open")
    window.choose(window.sidebar.model, "marker_b")
    window.click("Rename")
    window.type(window.sidebar.naming.fields["label"], "CRP")
    window.choose(window.sidebar.model, "Procalcitonin")
    window.go("Compare")
    areas = [roc_auc_score(ill, marker) for marker in (first, second)]
    assert all(f"{area:.3f} (" in window.text() for area in areas)
    assert f"“Procalcitonin” ranks the cases better, by {areas[0] - areas[1]:.3f} in AUC" in window.text()
    for name in ("figure.tiff", "figure.pdf"):
        save_picture(window, window.page.roc, tmp_path / name, "Save for a journal", "One column")
    tiff, page = Image.open(tmp_path / "figure.tiff"), pypdf.PdfReader(tmp_path / "figure.pdf").pages[0]
    assert (tiff.mode, tiff.info["dpi"], round(tiff.width / 600 * 25.4)) == ("RGB", (600, 600), 85)
    assert not page.images  # Drawn as lines, so sharp at any size.
    lettering = " ".join(page.extract_text().split())
    assert (f"CRP, AUC {areas[1]:.3f}" in lettering, "ROC curves" in lettering) == (True, False)
    alarms, found, cuts = roc_curve(ill, first)
    assert float(window.sidebar.threshold.box.text()) == pytest.approx(cuts[(found - alarms).argmax()])
    window.click("What to expect on new data")
    expected = window.document.evaluation.judged.counts
    assert f"| {expected.tp / expected.positives:.1%} (" in window.text()
    assert 0 < (found - alarms).max() - (expected.tp / expected.positives - expected.fp / expected.negatives) < 0.1
    window.menu("methods")
    window.click("Copy")
    methods = QApplication.clipboard().text()
    wanted = ("“Sepsis”", "when “Procalcitonin” was", "when “CRP” was", "Youden", "Harrell 1996", "Biometrics 1988;44")
    assert [part for part in wanted if part not in methods] == []
