"""A rule is not advised where one threshold of one of its tests does better."""

import re

import numpy as np
import pytest
from sklearn.metrics import roc_curve

from tests.conftest import said


def chest_pain(finds, alarms):
    random = np.random.default_rng(7)
    ill = random.random(900) < 0.16
    troponin = np.exp(np.where(ill, random.normal(4.1, 1.2, 900), random.normal(1.8, 0.95, 900))).round()
    return {"mi": ill * 1, "troponin": troponin, "ecg": (random.random(900) < np.where(ill, finds, alarms)) * 1}


def report(write, rows, *options):
    tests = ("--score", "troponin", "--zone", 5, 52, "--predicted", "ecg", "--combine", "grey-zone")
    return said(write(**rows), "--actual", "mi", *tests, *options)


def mistakes(rows, flagged):
    return int((~flagged & (rows["mi"] == 1)).sum()), int((flagged & (rows["mi"] == 0)).sum())


def two_steps(rows):
    return (rows["troponin"] >= 52) | ((rows["troponin"] >= 5) & (rows["ecg"] == 1))


@pytest.mark.parametrize("options", [(), ("--cost-fn", 5, "--cost-fp", 1)])
def test_a_weak_second_test_is_not_advised(write, options):
    text = report(write, rows := chest_pain(0.4, 0.1), *options)
    assert not re.search("Use (“Two-step rule”|the model)", text)
    if not options:
        alarms, found, cuts = roc_curve(rows["mi"], rows["troponin"])
        fn, fp = mistakes(rows, rows["troponin"] >= cuts[(found - alarms).argmax()])
        our_fn, our_fp = mistakes(rows, two_steps(rows))
        assert "Do not adopt “Two-step rule” as it stands." in text
        assert f"come to {fn} against {our_fn}, and its false alarms to {fp} against {our_fp}." in text


def test_a_good_one_is_advised_only_at_prices_where_no_threshold_beats_it(write):
    text = report(write, rows := chest_pain(0.8, 0.02))
    assert "On sensitivity, “troponin” at 52 or higher is behind" in text
    dearest = float(re.search(r"Use “Two-step rule”, unless one miss is over ([\d.]+) times", text)[1])
    fn, fp = mistakes(rows, two_steps(rows))
    others = [mistakes(rows, rows["troponin"] >= cut) for cut in np.unique(rows["troponin"])]
    assert dearest == pytest.approx(min((b - fp) / (fn - a) for a, b in others if a < fn), rel=0.05)


def test_a_combination_that_is_not_clearly_behind_is_not_condemned(write):
    texts = [report(write, chest_pain(finds, 0.1)) for finds in (0.5, 0.55, 0.6, 0.65)]
    unclear = [text for text in texts if "though not clearly so" in text]
    assert unclear and not any("Do not adopt" in text for text in unclear)


def test_a_threshold_that_flags_nobody_has_no_sign(write):
    path = write(y=[1, 0, 0, 0] * 10, a=[0.2, 0.9, 0.3, 0.1] * 10, b=[0.9, 0.2, 0.3, 0.1] * 10)
    text = said(
        path, "--actual", "y", "--score", "a", "--score", "b", "--cost-fn", 1, "--cost-fp", 9, "--choose", "cost"
    )
    assert "flag nobody*" in text
    assert "≥ flag nobody" not in text
