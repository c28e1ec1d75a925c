"""Link scores to renewals, value an offer that saves 30%, and export next month's calls."""

import numpy as np
import openpyxl
import pandas as pd
import pytest

from tests.data_tab import both_ways
from tests.simulated import customers


def scores_file(rows, path):
    """As a German system exports it."""
    columns = {"customer": "Customer ID", "risk": "Churn score", "value": "Annual value"}
    rows[list(columns)].rename(columns=columns).to_csv(path, index=False, sep=";", decimal=",", encoding="cp1252")
    return path


def renewals_file(rows, path):
    book = openpyxl.Workbook()
    for line in (["Renewals, second quarter"], [], ["Customer", "Cancelled "]):
        book.active.append(line)
    for row in rows.sample(frac=1, random_state=1).itertuples():
        book.active.append([int(row.customer), row.left.upper() if row.Index % 7 else f"{row.left} "])
    book.save(path)
    return path


@both_ways
def test_next_months_calls(window, tmp_path):
    rows, july = pd.DataFrame(customers()), pd.DataFrame(customers(500, seed=9))
    known, july.loc[3, "value"] = rows[20:], np.nan
    window.open(scores_file(rows, tmp_path / "scores.csv"), confirm=False)
    with window.choosing(renewals_file(known, tmp_path / "renewals.xlsx")):
        window.click("Link the other file…")
    window.click("Open")
    assert "1,180 rows used, 20 with no partner" in window.text(window.sidebar)

    window.set_costs(cost_action="€15", success_rate="30")
    window.click("Take each amount from a column…")
    window.choose(window.page.stakes.amount.box, "From the column “Annual value”")
    window.click("Rank by expected value")
    expected, gains = known.risk * known.value, 0.3 * known.value * (known.left == "yes") - 15
    cut = max(expected, key=lambda cut: gains[expected >= cut].sum())
    assert f"which show a gain of €{gains[expected >= cut].sum():,.0f}" in window.text()

    window.go("Use", "Flag new cases")
    with window.choosing(scores_file(july, tmp_path / "july.csv")):
        window.click("Open the new cases…")
    to_call = july.risk * july.value >= cut
    assert f"{to_call.sum()} of the" in window.text()
    promised = float(window.text().split("a gain of €")[1].split()[0].replace(",", ""))
    assert 0.8 < promised / (0.3 * july.risk * july.value - 15)[to_call].sum() < 1.25
    window.choose(window.page.order, "Only those to act on")
    with window.choosing(tmp_path / "calls.xlsx"):
        window.click("Export the list…")
    calls = pd.read_excel(tmp_path / "calls.xlsx", dtype=str, engine="openpyxl")
    worth = (july.risk * july.value)[to_call].sort_values(ascending=False)
    assert list(calls["Customer ID"]) == list(july.customer[worth.index])
    assert list(calls["Churn score × Annual value"].astype(float)) == list(worth.round(2))
    assert set(calls.decision) == {"flag: Cancelled"}
    each = calls["expected gain"].astype(float)
    assert each.sum() == pytest.approx(promised, abs=1)
    assert np.corrcoef(each, worth)[0, 1] == pytest.approx(1)
