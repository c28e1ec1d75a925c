"""Sentences and verdicts that are easy to get wrong, and the records that they rest on."""

import re

import numpy as np
import pytest
from msgspec.structs import replace
from scipy import stats
from scipy.special import expit
from sklearn.metrics import roc_auc_score

from core.findings import calibration, groups
from core.findings.gaps import Side
from core.model import Model
from core.sections.methods import full_references
from core.stats.catalogue import METRICS
from core.stats.costs import Setting
from core.stats.techniques import Reference
from core.stats.thresholds import Rule
from tests.conftest import refusal, results, said, typed
from tests.studies import study, table

HOSPITAL = typed(35, 15, 5, 45)


def simulated(positives, negatives, separation=1.5, seed=0):
    truth = np.repeat([1, 0], [positives, negatives])
    return truth, np.random.default_rng(seed).normal(separation * truth)


def test_gini_ks_and_flag_rate():
    truth, scores = simulated(80, 120)
    evaluation = study(truth, scores, models=[Model("s", True, threshold=1)])
    assert evaluation.estimate("gini").value == pytest.approx(2 * roc_auc_score(truth, scores) - 1)
    assert evaluation.estimate("ks").value == pytest.approx(stats.ks_2samp(scores[:80], scores[80:]).statistic)
    assert evaluation.estimate("flag_rate").value == np.mean(scores >= 1)


def test_a_record_with_no_computation_fails():
    with pytest.raises(TypeError, match="no computation"):
        replace(METRICS["gini"], computed=None)


def test_every_work_cited_is_in_the_help():
    assert {reference.value for reference in Reference} <= set(full_references())


def test_balanced_accuracy_has_one_interval():
    plain, weighted = map(table((35, 15, 5, 45)).estimate, ("balanced_accuracy", "weighted_balanced_accuracy"))
    assert weighted.span == pytest.approx(plain.span)


def test_no_number_of_cases_can_prove_a_goal_of_100_percent():
    text = said(*typed(40, 15, 0, 45), "--goal", "sensitivity=1")
    assert "too few cases to tell" in text
    assert "More cases could" not in text


def test_a_kept_table_is_compared_at_the_stated_prevalence():
    found = results(*typed(80, 30, 20, 270), "--table-a", 78, 22, 22, 78, "--prevalence", 0.05)["models"][0]
    assert found["table_a"]["differences"]["precision"]["value"] == pytest.approx(0.157 - 0.296, abs=0.001)
    assert found["table_a"]["differences"]["precision"]["verdict"] == "lower"


def test_each_of_three_groups_gets_its_own_verdict():
    found_in = [950, 800, 650]
    counts = [cell for found in found_in for cell in (found, 1000 - found, 100, 900)]
    evaluation = study([1, 1, 0, 0] * 3, [1, 0, 1, 0] * 3, counts=counts, groups=np.repeat([0, 1, 2], 4))
    found = groups.groups(evaluation)
    gaps = [found.gap(group, METRICS["sensitivity"]) for group in found.groups]
    assert [gap.side for gap in gaps] == [Side.HIGHER, Side.UNCLEAR, Side.LOWER]
    assert [gap.estimate.value for gap in gaps] == pytest.approx([0.225, 0, -0.225])


def test_a_backward_slope_is_not_called_too_extreme(write):
    truth, scores = simulated(200, 200)
    text = said(write(y=truth, p=expit(1 - 1.5 * scores).round(4)), "--actual", "y", "--score", "p", "--as-written")
    assert "backwards" in text
    assert "too extreme" not in text


def test_a_case_control_sample_is_calibrated_at_the_stated_prevalence():
    truth, scores = simulated(500, 500)
    stated = expit(1.5 * (scores - 0.75) + np.log(0.037 / 0.963))
    levels = [calibration.calibrated(study(truth, stated, setting=Setting(each))).level for each in (None, 0.037)]
    assert levels == [Side.HIGHER, Side.UNCLEAR]


def test_the_outlook_is_of_the_figure_that_was_targeted(write):
    truth, scores = simulated(100, 100)
    found = results(write(y=truth, s=scores), "--actual", "y", "--score", "s", "--choose", "precision=0.85")
    assert "precision" in found["models"][0]["chosen_from_data"]["corrected"]


def test_an_assured_threshold_is_the_binomial_order_statistic():
    truth, scores = simulated(100, 100)
    misses = max(k for k in range(100) if stats.binom.cdf(k, 100, 0.1) <= 0.05)
    evaluation = study(truth, scores, models=[Model("s", True, rule=Rule("sensitivity", 0.9, assured=True))])
    assert evaluation.threshold == np.sort(scores[:100])[misses]


@pytest.mark.parametrize(
    "options",
    [
        ("--group-metric", "brier"),
        ("--metrics", "auc"),
        ("--goal", "auc=0.9"),
        ("--goals-on-estimate",),
        ("--assured",),
    ],
)
def test_an_option_that_cannot_apply_is_refused(options):
    assert re.search(f"{options[0]}|“{options[-1]}”", refusal(*HOSPITAL, *options))


def test_one_class_alone_says_why_it_is_not_projected():
    assert "nothing can be projected" in said(*typed(0, 3, 0, 9), "--prevalence", 0.1)
