"""Two tests together, with rule-out and rule-in cut-offs, and one patient's result in people."""

import numpy as np
import pandas as pd
from sklearn.metrics import confusion_matrix

from tests.clinic import counted
from tests.data_tab import DataTab, both_ways


@both_ways
def test_one_patient(window, tmp_path):
    generator = np.random.default_rng(21)
    ill = generator.random(401) < 0.2
    troponin = np.exp(2 + 1.8 * ill + generator.normal(size=401)).round()
    ecg = generator.random(401) < np.where(ill, 0.6, 0.08)
    rows = {
        "Patient": [f"{at:04}" for at in range(401)],
        "Troponin (ng/L)": [f"{value:.0f}" if value >= 3 else "<3" for value in troponin],
        "ECG": np.where(ecg, "Positive", "negative "),
        "Final diagnosis": np.where(ill, "MI", "No MI"),
    }
    data = DataTab(window, tmp_path)
    dialog = window.open(data.saved(pd.DataFrame(rows), "chest pain.xlsx"), confirm=False)
    window.choose(dialog.choices.rows[0].column, "Troponin (ng/L)")
    window.click("Open")
    window.type(window.sidebar.threshold.box, "52")
    window.click("Add a review or grey zone")
    window.type(window.sidebar.second.box, "5")
    assert f"Rule out | below 5 | {(troponin < 5).mean():.1%} | {ill[troponin < 5].mean():.1%} (" in window.text()

    def people(result):
        odds = result[ill].mean() / result[~ill].mean() * 0.3 / 0.7
        return f"about {100 * odds / (1 + odds):.0f} are truly “MI”"

    page = window.go("Use", "One case")
    window.type(page.results[0].score, "20")
    window.type(page.prior, "30")
    assert people((troponin >= 5) & (troponin < 52)) in window.text()
    window.type(page.results[0].score, "<3")
    assert people(troponin < 5) in window.text()
    window.type(page.results[0].score, "<30")
    assert all(part in window.text() for part in ("is not a number", "Give one result"))
    window.type(page.results[0].score, "20")

    window.go("Data")
    data.heading("ECG", "Compare as another result")
    window.click("Use them together…", window.go("Compare"))
    data.apply()
    in_doubt = (troponin >= 5) & (troponin < 52)
    flagged = np.where(in_doubt, ecg, troponin >= 52)
    assert window.cells == tuple(confusion_matrix(ill, flagged)[::-1, ::-1].T.ravel())
    assert "flags at 52 or higher, and clears below 5. In between, “ECG” decides." in window.text(window.sidebar)
    rule_in, rule_out = window.sidebar.combined.boxes
    assert (rule_in.text(), rule_out.text()) == ("52", "5")
    assert "Rule in: “Troponin (ng/L)”\nRule out: “Troponin (ng/L)”" in window.text(window.sidebar)
    for low, high in ((8, 100), (5, 52)):  # On the way to 100, the two cross.
        window.type(rule_in, str(high))
        window.type(rule_out, str(low))
        assert window.cells == counted(ill, (troponin >= high) | (troponin >= low) & ecg)
    assert f"saves {(~in_doubt).sum()} of 401 second tests" in window.text(window.go("Data"))
    text = window.text(window.go("Threshold", "Choose"))
    assert ("This is for one test at a time." in text, "illustration" in text) == (True, False)
    page = window.go("Use", "One case")
    window.choose(page.results[1].label, "“negative”")
    assert people(in_doubt & ~ecg) in window.text()
    assert "The answer is an average over the whole range named" in window.text()
    window.click("Swap positive")
    assert window.cells == tuple(confusion_matrix(ill, flagged).T.ravel())
    assert f"rests on the {(in_doubt & ~ecg).sum()} cases" in window.text()
    window.click("Swap positive")

    either, both = (troponin >= 5) | ecg, (troponin >= 52) & ecg
    for way, flagged in (("Rule out only if both are negative", either), ("Rule in only if both are positive", both)):
        window.menu("combine")
        window.choose(data.editor.way, way)
        data.apply()
        assert window.cells == counted(ill, flagged)
        window.click("Swap positive")
        assert window.cells == counted(~ill, ~flagged)
        window.click("Swap positive")
