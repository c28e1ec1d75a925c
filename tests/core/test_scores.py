"""Scores against pROC, scikit-learn and dcurves, and every chosen threshold against brute force."""

import math
from fractions import Fraction
from statistics import NormalDist

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics as sklearn
from sklearn.linear_model import LogisticRegression

from core.analysis import Analysis
from core.charts import curves, scores
from core.dataset import Dataset, Result
from core.evaluation import evaluate
from core.files.cases import profiles, suggest
from core.files.cases.importing import import_file
from core.files.cases.roles import Hints
from core.files.formats.opening import open_table
from core.findings import calibration
from core.model import Model
from core.project import Project
from core.source import ReadOptions, Source
from core.stats.catalogue import METRICS
from core.stats.costs import Setting
from core.stats.thresholds import Rule
from core.wording.decisions import threshold_text
from tests.conftest import DATA, cells, reference, refusal, results, said

CASES = reference("scores")["cases"]


def scored(y, s, weights=None, lower=False, setting=None, **model):
    weights = None if weights is None else np.array(weights)
    dataset = Dataset(
        ("1", "0"), 1 - np.array(y, np.int8), (Result(np.array(s, float)),), np.zeros(len(y), np.uint8), weights=weights
    )
    project = Project(source=Source("", "y"), models=(Model("s", True, lower, **model),), setting=setting or Setting())
    return evaluate(project, Analysis(dataset))


def net_benefits(evaluation, risk):
    point = next(point for point in calibration.decision_curve(evaluation).points if point.risk == risk)
    return point.model.value, point.everybody


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_matches_the_reference(case):
    expected = {key: value for key, value in case["expected"].items() if key not in case["unsettled"]}
    source, model = (
        Source("", case["actual"], count=case.get("weight")),
        Model(case["score"], True, case["direction"] == "lower"),
    )
    project, dataset = import_file(DATA / "reference" / case["file"], source, [model], Hints(str(case["positive"])))
    evaluation = evaluate(project, Analysis(dataset))
    expected["partial_auc"] = expected["partial_auc"]["raw"]
    for key in evaluation.metrics.keys() & expected.keys():
        assert evaluation.estimate(key).value == pytest.approx(expected[key], abs=1e-6), key
    interval = case["other_intervals"].get("auc_logit") or case["other_intervals"]["auc_score"]
    if score := case["other_intervals"].get("auc_score"):
        interval = {"low": min(interval["low"], score["low"]), "high": max(interval["high"], score["high"])}
    assert evaluation.estimate("auc").span[1:] == pytest.approx((interval["low"], interval["high"]))
    if "auc_low" in expected:
        classic = evaluation.of(project.with_method(family="classic")).estimate("auc")
        assert classic.span[1:] == pytest.approx((expected["auc_low"], expected["auc_high"]))
    for point in expected["thresholds"]:
        assert evaluation.ranking.counts_at(point["threshold"]) == (point["tp"], point["fp"], point["fn"], point["tn"])
    if "youden" in expected:
        choice = evaluation.of(project.with_threshold(None, Rule("youden"))).optimum
        assert list(choice.optima) == [optimum["threshold"] for optimum in expected["youden"]["optima"]]
    for point in expected.get("net_benefit", []):
        assert net_benefits(evaluation, point["threshold"]) == pytest.approx((point["model"], point["treat_all"]))


rows = st.lists(st.tuples(st.integers(0, 1), st.integers(-4, 8), st.integers(1, 4)), min_size=2, max_size=25).filter(
    lambda rows: len({y for y, _, _ in rows}) == 2
)
rules = st.one_of(
    st.builds(Rule, st.sampled_from(["youden", "f1", "cost"])),
    st.builds(Rule, st.sampled_from(["sensitivity", "specificity", "precision"]), st.sampled_from([0.25, 0.5, 0.8, 1])),
    st.builds(Rule, st.just("top"), st.integers(0, 30)),
)
settings_ = st.builds(
    Setting,
    st.sampled_from([None, 0.1, 0.75]),
    st.integers(0, 5),
    st.integers(0, 5),
    st.sampled_from([None, 2]),
    st.sampled_from([None, 1]),
)


def brute_force(rows, rule, lower, setting):
    """In exact fractions. Gives the threshold, or None where the target is out of reach."""
    sign, best = -1 if lower else 1, []
    for threshold in [*sorted({s for _, s, _ in rows}, reverse=not lower), sign * math.inf]:
        tp, fp, fn, tn = (
            Fraction(sum(w for y, s, w in rows if y == truth and (sign * s >= sign * threshold) == flagged))
            for truth, flagged in ((1, True), (0, True), (1, False), (0, False))
        )
        found, cleared, flagged = tp / (tp + fn), tn / (tn + fp), tp + fp
        if setting.prevalence:
            share = Fraction(str(setting.prevalence))
            tp, fn, fp = share * found, share * (1 - found), (1 - share) * (1 - cleared)
        target = Fraction(str(rule.target))
        cost = (
            setting.cost_fn * fn
            + setting.cost_fp * fp
            - (setting.benefit_tp or 0) * tp
            + (setting.cost_action or 0) * (tp + fp)
        )
        merit, allowed = {
            "youden": (found + cleared, True),
            "f1": (2 * tp / (2 * tp + fp + fn), True),
            "cost": (-cost, True),
            "sensitivity": (cleared, found >= target),
            "specificity": (found, cleared >= target),
            "precision": (found, tp + fp and tp / (tp + fp) >= target),
            "top": (flagged, flagged <= target),
        }[rule.kind]
        best += [(merit, threshold)] if allowed else []
    return max(best, key=lambda pair: pair[0])[1] if best else None


@settings(max_examples=600)
@given(rows, rules, st.booleans(), settings_)
def test_chosen_thresholds_match_brute_force(rows, rule, lower, setting):
    evaluation = scored(*zip(*rows, strict=True), lower, setting, rule=rule)
    assert (evaluation.threshold if evaluation.optimum.reached else None) == brute_force(rows, rule, lower, setting)


@given(rows, st.booleans())
def test_areas_match_scikit_learn_and_counts_match_repeated_rows(rows, lower):
    y, s, weights = map(np.array, zip(*rows, strict=True))
    weighted, repeated = scored(y, s, weights, lower), scored(y.repeat(weights), s.repeat(weights), None, lower)
    oriented = -s if lower else s
    assert weighted.estimate("auc").value == pytest.approx(sklearn.roc_auc_score(y, oriented, sample_weight=weights))
    assert weighted.estimate("average_precision").value == pytest.approx(
        sklearn.average_precision_score(y, oriented, sample_weight=weights)
    )
    standardised = sklearn.roc_auc_score(y, oriented, sample_weight=weights, max_fpr=0.2)
    assert weighted.estimate("partial_auc").value == pytest.approx(0.02 + (2 * standardised - 1) * 0.18)
    assert weighted.estimate("auc").span == pytest.approx(repeated.estimate("auc").span)


@given(rows, st.booleans(), settings_, st.one_of(rules, st.floats(-6, 10)))
def test_swapping_mirrors_the_table_and_swapping_twice_changes_nothing(rows, lower, setting, how):
    evaluation = scored(
        *zip(*rows, strict=True), lower, setting, **{"rule" if isinstance(how, Rule) else "threshold": how}
    )
    swapped = evaluation.of(evaluation.project.swap())
    assert swapped.counts == evaluation.counts.mirrored()
    assert swapped.estimate("auc").value == pytest.approx(evaluation.estimate("auc").value)
    assert swapped.project.swap() == evaluation.project


def test_swapping_turns_a_probability_into_its_complement():
    generator = np.random.default_rng(1)
    chance = generator.random(300).round(2).clip(0.01, 0.99)
    truth = generator.random(300) < chance**2
    original = scored(truth, chance)
    swapped, complement = original.of(original.project.swap()), scored(~truth, (1 - chance).round(2))
    for key in ("brier", "log_loss", "calibration_slope", "calibration_intercept"):
        assert swapped.estimate(key).value == pytest.approx(complement.estimate(key).value)
    assert net_benefits(swapped, 0.3) == pytest.approx(net_benefits(complement, 0.3))


@pytest.mark.parametrize("boldness", [0.1, 1, 6])
def test_calibration_of_many_rows_matches_scikit_learn(boldness):
    generator = np.random.default_rng(2)
    log_odds = generator.normal(-1, 1, 400_000)
    truth, stated = generator.random(400_000) < 1 / (1 + np.exp(-log_odds)), 1 / (1 + np.exp(-boldness * log_odds))
    fit = LogisticRegression(alpha=0, solver="newton-cholesky", tol=1e-12).fit(boldness * log_odds[:, None], truth)
    evaluation = scored(truth, stated)
    assert evaluation.estimate("calibration_slope").value == pytest.approx(fit.coef_[0, 0], abs=1e-6)
    assert evaluation.estimate("auc").value == pytest.approx(sklearn.roc_auc_score(truth, stated))


def test_the_bootstrap_removes_most_of_the_optimism():
    generator, truth, normal = np.random.default_rng(3), np.repeat([1, 0], 20), NormalDist()
    apparent, corrected = [], []
    for _ in range(60):
        evaluation = scored(truth, generator.normal(size=40) + truth)
        real = 1 - normal.cdf(evaluation.threshold - 1) + normal.cdf(evaluation.threshold)
        apparent.append(evaluation.estimate("youden_j").value + 1 - real)
        corrected.append(METRICS["youden_j"].value(evaluation.judged.counts) + 1 - real)
    assert np.mean(apparent) > 0.08
    assert abs(np.mean(corrected)) < np.mean(apparent) / 2


@given(st.lists(st.floats(-1e6, 1e6), min_size=4, max_size=40), st.booleans(), st.floats(0, 1))
def test_retyping_the_threshold_shown_gives_the_same_table(values, lower, share):
    evaluation = scored([at % 2 for at in range(len(values))], values, lower=lower)
    pointed = scores.pointed_threshold(evaluation, scores.score_axis(evaluation).at(share))
    for threshold in (pointed, *values):
        assert evaluation.ranking.counts_at(
            float(threshold_text(evaluation, threshold))
        ) == evaluation.ranking.counts_at(threshold)


def test_skewed_lab_values_get_a_log_axis_and_probabilities_do_not():
    truth, noise = np.repeat([1, 0], 100), np.random.default_rng(4).normal(size=200)
    assert scores.score_axis(scored(truth, np.minimum(np.exp(2 * noise + 7 * truth), 1000))).log
    assert not scores.score_axis(scored(truth, 1 / (1 + np.exp(4 - 6 * truth - noise)))).log


def test_stepping_visits_every_score_and_then_nobody():
    ranking, visited = scored([0, 1, 0, 1], [1, 2, 2, 3]).ranking, [1.0]
    for _ in range(3):
        visited.append(ranking.next_score(visited[-1], stricter=True))
    assert visited == [1, 2, 3, math.inf]
    assert ranking.next_score(math.inf, stricter=False) == 3


def test_costs(write):
    costs = results(
        "--tp",
        35,
        "--fp",
        15,
        "--fn",
        5,
        "--tn",
        45,
        "--cost-fn",
        100,
        "--cost-fp",
        10,
        "--benefit-tp",
        20,
        "--cost-action",
        2,
    )
    expected = {"total": 500 + 150 - 700 + 100, "flag_everybody": 600 - 800 + 200, "flag_nobody": 4000, "per_case": 0.5}
    assert costs["models"][0]["costs"].items() >= expected.items()


class TestWhereOtherToolsWentWrong:
    ARGUMENTS = ("--actual", "y", "--score", "s")

    def test_a_backwards_score_is_not_flipped(self, write):
        path = write(y=[0, 0, 0, 1, 1, 1], s=[3, 5, 6, 1, 2, 4])
        assert results(path, *self.ARGUMENTS)["models"][0]["metrics"]["auc"]["value"] == pytest.approx(1 / 9)
        assert "may run the other way" not in said(path, *self.ARGUMENTS)  # Six cases cannot show that.
        assert "may run the other way" in said(
            write(y=[0, 0, 0, 1, 1, 1] * 9, s=[3, 5, 6, 1, 2, 4] * 9), *self.ARGUMENTS
        )

    def test_at_or_above(self):
        evaluation = scored([0, 0, 1, 1], [1, 2, 2, 3], threshold=2)
        assert evaluation.counts[:2] == (2, 1)
        assert evaluation.analysis.flagged(evaluation.lens, 2).tolist() == [False, True, True, True]

    def test_flag_nobody_has_a_name(self, write):
        arguments = (write(y=[0, 1, 0, 1], s=[0.2, 0.6, 1, 1]), *self.ARGUMENTS, "--choose", "specificity=1")
        assert results(*arguments)["models"][0]["threshold"] is None
        assert "flags nobody" in said(*arguments)

    def test_tied_optima_are_both_reported(self):
        evaluation = scored([0, 1, 0, 1], [1, 2, 3, 4])
        assert (evaluation.optimum.optima, evaluation.estimate("youden_j").value) == ((4, 2), 0.5)

    def test_a_constant_score(self):
        assert scored([1] + [0] * 9, [5] * 10).estimate("average_precision").value == pytest.approx(0.1)

    def test_no_invented_precision(self):
        curve = curves.precision_recall(scored([0, 1, 1], [0.9, 0.8, 0.7])).series[0]
        assert sorted(set(curve.y.round(3))) == [0, 0.5, 0.667]

    def test_zeros_and_ones_are_suggested_as_predictions(self, write):
        path = write(y=[0, 1, 1, 0], score=[0, 1, 0, 0])
        table = open_table(path, ReadOptions())
        assert suggest.suggest_columns("", table, profiles.profiles(table))[1] == (Model("score"),)
        assert "only two values" in said(path, "--actual", "y", "--score", "score")

    def test_a_decimal_comma(self, write):
        path = write("y;s\n1;0,875\n0;0,250")
        assert cells(results(path, *self.ARGUMENTS, "--threshold", 0.875)) == (1, 0, 0, 1)
        assert cells(results(path, *self.ARGUMENTS, "--threshold", 0.876)) == (0, 0, 1, 1)

    def test_a_probability_of_one_is_in_the_last_bin(self):
        evaluation = scored([0, 1, 1], [0, 0.95, 1])
        assert [(part.stated, part.cases) for part in calibration.calibrated(evaluation).bins] == [(0, 1), (0.975, 2)]

    def test_a_dragged_threshold_is_a_round_number(self):
        evaluation = scored([0, 1] * 20, np.arange(40) / 40)
        assert scores.pointed_threshold(evaluation, 0.1 + 0.2) == 0.3


def test_an_unreachable_target_says_so(write):
    message = refusal(
        write(y=[0, 1, 0, 1], s=[4, 3, 2, 1]), "--actual", "y", "--score", "s", "--choose", "precision=0.9"
    )
    assert "No threshold reaches 90% precision" in message
    assert "50.0%" in message


def test_a_wrong_certainty_makes_the_log_loss_infinite():
    evaluation = scored([1, 0, 1, 0, 1, 0], [0, 0.2, 0.3, 0.6, 0.8, 0.1])
    assert evaluation.estimate("log_loss").value == math.inf
    assert evaluation.estimate("calibration_slope").value is not None
    assert not evaluation.of(evaluation.project.with_model(may_be_probability=False)).is_probability
