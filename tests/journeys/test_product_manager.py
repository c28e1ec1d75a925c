"""An eight-class text classifier with confidences, three raters and two versions. The rows are simulated."""

import re

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from scipy.stats import binomtest

from tests.data_tab import DataTab, both_ways
from tests.reports import pages

TOPICS = np.array(["billing", "bug", "cancellation", "delivery", "feature request", "login", "refund", "other"])


def tickets(size=1500):
    random = np.random.default_rng(23)
    topic = random.choice(8, size, p=[0.2, 0.2, 0.1, 0.15, 0.08, 0.12, 0.1, 0.05])

    def answers(chance):
        return TOPICS[np.where(random.random(size) < chance, topic, (topic + random.integers(1, 3, size)) % 8)]

    rows = {
        "ticket_id": [f"T-{number + 10400}" for number in range(size)],
        "text": [
            f'Hello,\nI wrote about "{name}" {at % 9 + 2} days ago; ' + "nobody has answered, " * (at % 6 + 1)
            for at, name in enumerate(TOPICS[topic])
        ],
        **{f"rater_{number}": answers(0.92) for number in (1, 2, 3)},
    }
    for version, skill in (("v1", 3.5), ("v2", 6)):
        sure = random.beta(skill, 1, size).clip(0.2, 1).round(3)
        rows |= {f"{version}_label": answers(sure), f"{version}_confidence": sure}
    return pd.DataFrame(rows)


def export(rows, path):
    """One rater wrote in capitals."""
    rows.assign(rater_2=rows.rater_2.str.title()).to_csv(path, index=False, encoding="utf-8-sig")
    return path


@both_ways
def test_which_version_is_better_what_can_go_unreviewed_and_its_mistakes(window, tmp_path):
    rows, data = tickets(), DataTab(window)
    window.open(export(rows, tmp_path / "tickets.csv"), confirm=False)
    window.click("Compare it as well")
    window.click("Open")
    votes = rows.filter(like="rater")
    truth = votes.rater_2.where(votes.rater_2 == votes.rater_3, votes.rater_1)
    used = rows.assign(truth=truth)[votes.nunique(axis=1) < 3]
    old, new = (used[f"{version}_label"] == used.truth for version in ("v1", "v2"))

    assert not window.sidebar.grid.isVisible()
    assert "Which model is better?" in window.text().partition("Each class against the rest")[0]
    window.click("Which model is better?")
    assert "billing" not in window.text(window.sidebar)
    assert f"“v2_label” is right on {100 * (new.mean() - old.mean()):.0f} more of every 100 cases" in window.text()
    line = next(line for line in window.text().splitlines() if line.startswith("Can go unreviewed"))
    low, high = (float(end) / 100 for end in re.findall(r"\(([\d.]+) to ([\d.]+)%\)", line)[1])
    tables = [new[used.v2_confidence >= cut] for cut in used.v2_confidence.unique()]
    limits = {len(each) / len(used): binomtest(each.sum(), len(each)).proportion_ci(method="wilson") for each in tables}
    assert low == pytest.approx(max([0, *(share for share, of in limits.items() if of.low > 0.95)]), abs=0.02)
    assert high == pytest.approx(max(share for share, of in limits.items() if of.high >= 0.95), abs=0.02)
    window.choose(window.sidebar.model, "v2_label")
    window.go("Threshold")
    cut = min(cut for cut in used.v2_confidence.unique() if new[used.v2_confidence >= cut].mean() >= 0.95)
    assert f"At a confidence of {cut} or more, {(used.v2_confidence >= cut).mean():.0%} go through" in window.text()

    window.go("Overview")
    window.click("Which cases are the mistakes?")
    assert data.page.table.cases.headers[:4] == ["Outcome of v2_label", "Raters’ majority", "v2_label", "v2_confidence"]
    data.heading("v2_confidence", "Sort highest first")
    wrong = used[~new].sort_values("v2_confidence", ascending=False, kind="stable")
    window.focus(data.page.table)
    window.press(Qt.Key.Key_Down)
    assert wrong.text.iloc[data.page.table.currentIndex().row()].strip() in data.page.table.reader.toPlainText()
    with window.choosing(tmp_path / "mistakes.xlsx"):
        window.click("Export…", data.page)
    exported = pd.read_excel(tmp_path / "mistakes.xlsx", engine="openpyxl")
    assert exported.ticket_id.tolist() == wrong.ticket_id.tolist()
    assert exported["Raters’ majority"].str.lower().tolist() == wrong.truth.tolist()
    window.export(tmp_path / "note.pdf", "PDF")
    won = f"“v2_label” is clearly better than “v1_label” on accuracy, by {100 * (new.mean() - old.mean()):.1f} points"
    assert won in pages(tmp_path / "note.pdf")[0]
