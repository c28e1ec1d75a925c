"""One page or slide says what to do and what that is worth. The rows are simulated."""

import re

import pandas as pd
import pptx
import pytest

from tests.data_tab import both_ways
from tests.journeys.test_marketer import renewals_file, scores_file
from tests.reports import pages
from tests.simulated import customers


@both_ways
def test_one_page_and_one_slide(window, tmp_path):
    rows, july = pd.DataFrame(customers()), pd.DataFrame(customers(500, seed=9))
    window.open(scores_file(rows, tmp_path / "scores.csv"), renewals_file(rows, tmp_path / "renewals.xlsx"))
    window.set_costs(cost_action="€15", success_rate="30")
    window.click("Take each amount from a column…")
    window.choose(window.page.stakes.amount.box, "From the column “Annual value”")
    window.click("Rank by expected value")
    window.go("Use", "Flag new cases")
    with window.choosing(scores_file(july, tmp_path / "july.csv")):
        window.click("Open the new cases…")
    window.export(tmp_path / "board.pdf", "PDF")
    window.export(tmp_path / "board.pptx", "PowerPoint slide")

    expected, gains = rows.risk * rows.value, 0.3 * rows.value * (rows.left == "yes") - 15
    cut = max(expected, key=lambda cut: gains[expected >= cut].sum())
    to_call = july.risk * july.value >= cut
    [page], [slide] = pages(tmp_path / "board.pdf"), pptx.Presentation(tmp_path / "board.pptx").slides
    on_slide = " ".join(shape.text for shape in slide.shapes if shape.has_text_frame)
    for text in (page, on_slide):
        step = rf"Act on {to_call.sum()} of the 500 customers in “july.csv”: those whose .*? is ([\d.]+) or higher"
        assert list(expected >= float(re.search(step, text)[1])) == list(expected >= cut)
        (listed,) = (float(each.replace(",", "")) for each in re.findall(r"a gain of €([\d,]+)", text))
        assert listed == pytest.approx((0.3 * july.risk * july.value - 15)[to_call].sum(), rel=0.25)
        assert f"Act on {to_call.sum()} customers, to gain about €{float(f'{listed:.3g}'):,.0f}" in text
        assert f"after €{15 * to_call.sum():,} spent on acting" in text
    saved, spent, gain = (
        float(re.search(rf"{bar}\s*€([\d,]+)", page)[1].replace(",", ""))
        for bar in ("Saved by acting", "Cost of acting", "Gain")
    )
    assert (spent, gain, saved) == pytest.approx((15 * to_call.sum(), listed, spent + gain), abs=1)
    for text in (page, on_slide):
        assert all(part in text for part in ("Caution. Every sum assumes that acting works 30%", "“renewals.xlsx”"))
    assert len(on_slide.split()) < 135
    assert "costs €15" in slide.notes_slide.notes_text_frame.text
