"""Every flag was checked but 2% of the rest, and 200 a day can be reviewed."""

import numpy as np
import pandas as pd
import pypdf
import pytest

from core.findings.zones import zones
from tests.data_tab import both_ways

DAYS, DAILY = 10, 4000


def payments(path):
    generator, size = np.random.default_rng(3), DAYS * DAILY
    fraud = generator.random(size) < 0.02
    risk = (1 / (1 + np.exp(4.5 - 1.5 * (generator.normal(size=size) + 2.2 * fraud)))).round(5)
    amount, alerted = generator.lognormal(4.5 + fraud, 1).round(2), risk >= 0.1
    checked = alerted | (generator.random(size) < 0.02)
    columns = {
        "Txn": [f"T{at:06}" for at in range(size)],
        "Amount": [f"${each:,.2f}" for each in amount],
        "Risk score": risk,
        "Fraud": np.where(checked, np.where(fraud, "Yes", "no "), ""),
    }
    pd.DataFrame(columns).to_csv(path, index=False)
    return fraud, risk, amount, alerted, checked


@both_ways
def test_approve_review_and_block(window, tmp_path):
    fraud, risk, amount, alerted, checked = payments(tmp_path / "payments.csv")
    window.open(tmp_path / "payments.csv")
    window.click("Continue")

    controls = window.sidebar.threshold
    assert float(controls.box.text()) == pytest.approx(0.1, abs=0.001), "it starts where the checking did"
    window.choose(controls.rule, "We can review only")
    window.type(controls.target, "200")
    window.choose(controls.per, "each day")
    window.type(controls.arriving, str(DAILY))
    window.click("Add a review or grey zone")
    found = zones(window.document.evaluation)
    approve, block = found.loose.threshold, found.strict.threshold
    assert ((risk >= approve) & (risk < block)).sum() / DAYS == pytest.approx(200, abs=1)
    assert fraud[risk >= block].mean() == pytest.approx(0.8, abs=0.005)
    assert "5% to “review”" in window.text()

    window.go("Costs")
    window.click("Take each amount from a column…")
    window.choose(window.page.stakes.amount.box, "From the column “Amount”")
    stands_for = checked * np.where(alerted, 1, (~alerted).sum() / (checked & ~alerted).sum()) * fraud
    cases, money = (np.average(risk >= approve, weights=stands_for * worth) for worth in (1, amount))
    caught = f"catches {cases:.0%} of the cases in “Fraud”, and {money:.0%} of their “Amount”"
    assert caught in window.text()
    assert window.page.stakes.currency.text() == "$"
    assert caught in window.text(window.go("Overview"))

    window.export(tmp_path / "bands.pdf", "PDF")
    (page,) = pypdf.PdfReader(tmp_path / "bands.pdf").pages
    text = " ".join(page.extract_text().split())
    assert [part for part in ("Approve", "Review", "Block", caught) if part not in text] == []


def test_the_bands_keep_their_places_while_a_capacity_is_being_set(window, tmp_path):
    payments(tmp_path / "payments.csv")
    window.open(tmp_path / "payments.csv")
    window.click("Continue")
    controls, before = window.sidebar.threshold, window.cells
    window.click("Add a review or grey zone")
    window.click("Approve / block")
    assert (window.cells, controls.title.plain_text) == (before, "Approve: threshold")
    window.choose(controls.rule, "We can review only")
    window.type(controls.target, "200")
    in_all = window.cells
    window.choose(controls.per, "each day")
    assert (window.cells, controls.title.plain_text) == (in_all, "Approve: threshold")
    assert "only a stand-in. Say how many cases arrive in a day" in window.text()
    window.type(controls.arriving, str(DAILY))
    assert "count the cases in “review” as flagged" in window.text(window.go("Overview"))
    window.set_costs(cost_fp="15")
    assert "The cost of one miss is not set, so it counts as 1." in window.text()
    assert window.text().count("Acting on both of the upper zones comes to") == 1


def test_the_files_dates_share_out_a_capacity_and_the_page_answers_by_the_day(window, tmp_path):
    _, risk, *_ = payments(path := tmp_path / "payments.csv")
    pd.read_csv(path).assign(Date=[f"2026-11-{1 + at % DAYS:02}" for at in range(len(risk))]).to_csv(path, index=False)
    window.open(path)
    window.click("Continue")
    controls, page = window.sidebar.threshold, window.page
    window.choose(controls.rule, "We can review only")
    window.type(controls.target, "200")
    window.choose(controls.per, "each day")
    window.click("Use the file’s dates…")
    window.click("Apply")
    assert window.page is page
    window.click("Add a review or grey zone")
    blocked = risk >= zones(window.document.evaluation).strict.threshold
    window.export(tmp_path / "bands.pdf", "PDF")
    text = " ".join(pypdf.PdfReader(tmp_path / "bands.pdf").pages[0].extract_text().split())
    assert text.startswith("Which cases to approve, review and block")
    assert f"a day, about 200 go to “review” (the limit is 200) and {blocked.sum() / DAYS:.0f} to “block”" in text
    assert "over time" not in text
