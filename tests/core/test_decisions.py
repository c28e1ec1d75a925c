"""Money, capacity, grey zones, confidences and one case, against figures worked out here from the rows."""

import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binomtest

from core.charts.scores import score_axis
from core.model import Model
from core.stats.costs import Setting
from core.stats.thresholds import Rule
from tests.conftest import cells, refusal, results, said, typed
from tests.simulated import customers, tickets
from tests.studies import study

CHURN = ["--actual", "left", "--positive", "yes", "--score", "risk"]
OFFER = ["--amount", "value", "--success-rate", 0.3, "--cost-action", 15]


def gain(rows, flagged, weights=1):
    return (weights * flagged * (0.3 * rows.value * (rows.left == "yes") - 15)).sum()


def best_gain(rows, scores, weights=1):
    return max(gain(rows, scores >= cut, weights) for cut in scores.unique())


@pytest.fixture
def churn(write):
    rows = pd.DataFrame(customers())
    return rows, write(**rows)


@settings(max_examples=150)
@given(
    st.lists(
        st.tuples(st.booleans(), st.integers(0, 9), st.sampled_from([0, 1, 7, 40, 900]), st.integers(1, 4)),
        min_size=2,
        max_size=25,
    ).filter(lambda rows: len({row[0] for row in rows}) == 2),
    st.sampled_from([0, 3, 50]),
    st.sampled_from([0.1, 1]),
    st.sampled_from([None, 0.05]),
    st.booleans(),
    st.booleans(),
)
def test_the_cheapest_threshold_with_amounts_is_that_of_brute_force(rows, action, works, prevalence, lower, swapped):
    truth, scores, amounts, times = map(np.array, zip(*rows, strict=True))
    weights = times.astype(float)
    if prevalence:
        weights *= times.sum() * np.where(
            truth, prevalence / times[truth].sum(), (1 - prevalence) / times[~truth].sum()
        )
    ranked, each = -scores if lower else scores, weights * (action - works * amounts * truth)
    least = min(0, *(each[ranked >= cut].sum() for cut in ranked))

    setting, model = Setting(prevalence, cost_action=action, success_rate=works), Model("s", True, lower)
    design = {"amounts": amounts.astype(float)}
    start = study(truth, scores + 2.0, counts=times, models=[model], design=design, setting=setting)
    found = start.of((start.project.swap() if swapped else start.project).with_threshold(None, Rule("cost")))
    acted_on = found.analysis.flagged(found.lens, found.threshold) != swapped
    assert each[acted_on].sum() == pytest.approx(least, abs=1e-7)
    assert found.setting.cost(*found.tables) == pytest.approx(least, abs=1e-7)


def test_an_offer_that_seldom_works_is_made_to_fewer(churn):
    rows, path = churn
    found = results(path, *CHURN, *OFFER, "--choose", "cost")["models"][0]
    flagged, left = rows.risk >= found["threshold"], rows.left == "yes"
    assert -found["costs"]["total"] == pytest.approx(best_gain(rows, rows.risk))
    assert found["amounts"]["fp"] == pytest.approx(rows.value[flagged & ~left].sum())
    assert found["amounts"]["share_caught"]["value"] == pytest.approx(
        rows.value[flagged & left].sum() / rows.value[left].sum()
    )
    assert found["costs"]["expected"]["value"] > found["costs"]["total"], "a chosen threshold flatters"
    always = results(path, *CHURN, "--amount", "value", "--cost-action", 15, "--choose", "cost")
    assert sum(cells(always)[:2]) > 1.3 * flagged.sum()


def test_one_amount_for_all_equals_a_column_of_that_amount(write):
    path = write(**customers() | {"value": [200] * 1200})
    column, single = (
        results(path, *CHURN, *stakes, "--success-rate", 0.3, "--cost-action", 15, "--choose", "cost")["models"][0]
        for stakes in (["--amount", "value"], ["--benefit-tp", 200])
    )
    assert column["counts"] == single["counts"]
    assert column["costs"]["total"] == pytest.approx(single["costs"]["total"])


def test_amounts_follow_sampling_weights(write):
    rows = pd.DataFrame(customers()).assign(stands_for=lambda rows: np.where(rows.risk < 0.2, 7.5, 1))
    found = results(write(**rows), *CHURN, *OFFER, "--weight", "stands_for", "--choose", "cost")["models"][0]
    assert -found["costs"]["total"] == pytest.approx(best_gain(rows, rows.risk, rows.stands_for))


def test_ranking_by_expected_value_is_offered_and_can_be_chosen(churn):
    rows, path = churn
    assert "Ranking by expected value, “risk × value”, gains" in said(path, *CHURN, *OFFER)
    found = results(path, *CHURN, *OFFER, "--by-value")["models"][0]
    assert -found["costs"]["total"] == pytest.approx(best_gain(rows, rows.risk * rows.value))


def test_a_loss_written_down_afterwards_is_never_used_to_rank(write):
    rows = pd.DataFrame(customers())
    path = write(**rows.assign(value=rows.value.astype(str).where(rows.left == "yes", "")))
    assert "expected value" not in said(path, *CHURN, *OFFER)
    assert "both classes" in refusal(path, *CHURN, *OFFER, "--by-value")


def test_a_few_empty_amounts_take_the_average_and_many_are_refused(write):
    rows = pd.DataFrame(customers())
    left = rows.left == "yes"
    known = rows.value.mask(left & (left.cumsum() <= 5))
    found = results(write(**rows.assign(value=known)), *CHURN, *OFFER)["models"][0]["amounts"]
    assert found["tp"] + found["fn"] == pytest.approx(known[left].mean() * left.sum())
    path = write(**rows.assign(value=rows.value.mask(left & (left.cumsum() <= 50))))
    assert "in 50 of the rows" in refusal(path, *CHURN, *OFFER)


def test_a_price_for_acting_with_nothing_to_gain_gives_no_advice(churn):
    words = said(churn[1], *CHURN, "--cost-action", 15)
    assert ("Say what acting saves" in words, "flagging nobody does better" in words) == (True, False)


def test_the_recommendation_is_for_the_volume_and_in_the_currency(churn):
    options = [churn[1], *CHURN, *OFFER, "--currency", "€", "--volume", 40_000, "--choose", "cost"]
    costs = results(*options)["models"][0]["costs"]
    assert costs["at_volume"]["value"] == pytest.approx(costs["expected"]["value"] * 40_000 / 1200)
    words = said(*options)
    assert "Over a month of 40,000" in words
    assert f"a gain of €{round(-costs['at_volume']['value'], -3):,.0f}" in words


def test_the_threshold_stays_near_the_best_over_just_the_prices_named(churn):
    rows, path = churn
    advice = results(path, *CHURN, *OFFER)["models"][0]["costs"]["recommendation"]
    worth = 0.3 * rows.value * (rows.left == "yes")

    def kept(price):
        unaided = max((worth - price).sum(), 0)
        best = max((worth - price)[rows.risk >= cut].sum() for cut in rows.risk.unique())
        return ((worth - price)[rows.risk >= advice["threshold"]].sum() - unaided) / (best - unaided)

    low, high = advice["near_best"]["low"], advice["near_best"]["high"]
    assert min(kept(low), kept(high)) >= 0.89 > max(kept(low / 1.15), kept(high * 1.15))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ([*OFFER, "--benefit-tp", 5], "says already what a catch is worth"),
        ([*OFFER, "--cost-fn", 5], "says already what a catch is worth"),
        (["--success-rate", 0.3], "no --benefit-tp or --amount"),
        (["--benefit-tp", 9, "--success-rate", 30], "at most 100%"),
        (["--amount", "plan", "--cost-action", 1], "plan"),
        (["--zone", 0.6, 0.2], "lower threshold first"),
        (["--choose", "top=5", "--capacity-per", "day"], "needs --volume"),
        (["--prior", 0.2], "no --result"),
    ],
)
def test_what_cannot_be_meant_is_refused(churn, options, cause):
    assert cause in refusal(churn[1], *CHURN, *options)


def test_a_daily_capacity_is_shared_out_by_the_volume_or_by_the_files_days(churn):
    rows, path = churn
    capacity = [path, *CHURN, "--choose", "top=4", "--capacity-per", "day"]
    assert sum(cells(results(*capacity, "--volume", 100, "--per", "day"))[:2]) == 1200 * 4 // 100
    by_day = [*capacity, "--time", "day", "--period", "day"]
    found = results(*by_day)
    assert sum(cells(found)[:2]) == 4 * rows.day.nunique()
    daily = (rows.risk >= found["models"][0]["threshold"]).groupby(rows.day).sum()
    assert f"busiest day had {daily.max()}, and {(daily > 4).sum()} of 30 were over it" in said(*by_day, *OFFER)


def test_the_blocked_take_up_none_of_the_capacity_for_review(churn):
    rows, path = churn
    zone = ["--zone", "top=4", 0.6, "--zone-names", "approve", "--capacity-per", "day", "--volume", 100, "--per", "day"]
    _, reviewed, blocked = (
        each["positives"] + each["negatives"] for each in results(path, *CHURN, *zone)["models"][0]["zones"]
    )
    assert (reviewed, blocked) == (48, (rows.risk >= 0.6).sum())


@pytest.mark.parametrize("is_lower", [False, True])
def test_each_zone_has_its_cases_and_wilsons_interval(write, is_lower):
    rows = pd.DataFrame(customers())
    path = write(**rows.assign(risk=-rows.risk if is_lower else rows.risk))
    options = ["--inverse-score", "risk", "--zone", -0.5, -0.1] if is_lower else [*CHURN[-2:], "--zone", 0.1, 0.5]
    zones = results(path, *CHURN[:-2], *options)["models"][0]["zones"]
    for zone, (_, part) in zip(zones, rows.groupby(np.digitize(rows.risk, [0.1, 0.5])), strict=True):
        left = int((part.left == "yes").sum())
        assert (zone["positives"], zone["negatives"]) == (left, len(part) - left)
        assert zone["share"]["value"] == pytest.approx(len(part) / len(rows))
        limits = binomtest(left, len(part)).proportion_ci(method="wilson")
        assert (zone["share_positive"]["low"], zone["share_positive"]["high"]) == pytest.approx(limits)


def test_a_zone_chosen_for_two_targets_meets_both(churn):
    rows, path = churn
    out, _, ruled_in = results(path, *CHURN, "--zone", "specificity=0.9", "sensitivity=0.95")["models"][0]["zones"]
    left = (rows.left == "yes").sum()
    assert 0.045 < out["positives"] / left <= 0.05
    assert 0.09 < ruled_in["negatives"] / (len(rows) - left) <= 0.1
    assert "No grey zone is needed" in said(path, *CHURN, "--zone", "sensitivity=0.5", "specificity=0.5")


@pytest.mark.parametrize(("result", "ratio"), [("positive", 0.875 / 0.25), ("negative", 0.125 / 0.75)])
def test_one_result_moves_the_odds_by_its_likelihood_ratio(result, ratio):
    options = [*typed(35, 15, 5, 45), "--result", result, "--prior", 0.1]
    after, odds = results(*options)["models"][0]["one_case"]["after"], ratio / 9
    assert after["low"] < after["value"] == pytest.approx(odds / (1 + odds))
    assert f"about {round(100 * odds / (1 + odds))} are truly" in said(*options)


@pytest.mark.parametrize(
    ("options", "ends"), [(["--zone", 0.1, 0.5], (0.1, 0.5)), (["--bands", "0.2,0.3,0.6"], (0.3, 0.6)), ([], (0, 0.5))]
)
def test_one_score_is_judged_by_the_finest_stretch_that_holds_it(churn, options, ends):
    rows, path = churn
    inside, left = rows.risk.between(*ends, inclusive="left"), rows.left == "yes"
    odds = inside[left].mean() / inside[~left].mean() * 0.2 / 0.8
    found = results(path, *CHURN, *options, "--result", 0.3, "--prior", 0.2)["models"][0]["one_case"]
    assert found["after"]["value"] == pytest.approx(odds / (1 + odds))


@pytest.mark.parametrize("sign", [1, -1])
def test_a_score_at_the_end_of_a_wide_zone_is_told_by_the_nearest_cases(write, sign):
    generator = np.random.default_rng(4)
    ill = generator.random(900) < 0.16
    level = np.exp(generator.normal(1.8 + 2.1 * ill, 0.95)).round()
    path = write(pd.DataFrame({"ill": ill.astype(int), "level": sign * level}).to_csv(index=False))
    score = "--score" if sign > 0 else "--inverse-score"
    options = [path, "--actual", "ill", score, "level", f"--threshold={sign * 52}", f"--result={sign * 45}"]
    text = " ".join(said(*options).split())
    ends = re.search(r"near this one \(\D*(\d+)\D+(\d+)\)", text).groups()
    low, high = sorted(map(int, ends))
    near, found = (level >= low) & (level < high), results(*options)["models"][0]["one_case"]
    assert low <= 45 < high == 52
    assert found["nearest"]["value"] == pytest.approx(ill[near].mean())
    assert found["after"]["value"] == pytest.approx(ill[level < 52].mean())
    assert f"about {100 * ill[near].mean():.0f} are truly" in text
    assert "raises the chance" in text


def test_the_axis_of_whole_scores_starts_where_the_cases_do():
    generator = np.random.default_rng(4)
    ill = generator.random(900) < 0.16
    level = np.exp(generator.normal(1.8 + 2.1 * ill, 0.95)).round().clip(1)
    axis = score_axis(study(ill, level, models=[Model("level", True)]))
    assert axis.log
    assert (level < axis.low).mean() < 0.08
    points = (1000 / (1 + np.exp(generator.normal(3 - 3.2 * ill, 1.3)))).round()
    assert not score_axis(study(ill, points, models=[Model("points", True)])).log


@pytest.mark.parametrize("classes", [2, 8])
def test_the_lowest_confidence_that_meets_the_target_is_chosen(write, classes):
    rows = pd.DataFrame(tickets(classes))
    options = [write(**rows), "--actual", "topic", "--predicted", "guess", "--certainty", "sure"]
    options += ["--positive", "billing"] if classes == 2 else []
    right = rows.topic == rows.guess
    cut = min(cut for cut in rows.sure if right[rows.sure >= cut].mean() >= 0.93)
    found = results(*options, "--choose", "accuracy=0.93")["automation"]
    assert found["threshold"] == cut
    assert found["share"]["value"] == pytest.approx((rows.sure >= cut).mean())
    assert found["expected"]["value"] < found["accuracy"]["value"] == pytest.approx(right[rows.sure >= cut].mean())
    assert "no sign that it is too sure" in said(*options)


def test_a_label_that_misses_the_target_is_named_although_the_whole_meets_it(write):
    rows = pd.DataFrame(tickets(size=4000))
    options = ["--actual", "topic", "--predicted", "guess", "--certainty", "sure", "--choose", "accuracy=0.9"]
    assert "less often than the target" not in said(write(**rows), *options)
    rows.loc[(rows.guess == "refund") & (rows.index % 4 == 0), "topic"] = "other"
    assert "when let through: “refund” (" in said(write(**rows), *options)


def test_an_overconfident_model_is_told_so(write):
    rows = pd.DataFrame(tickets())
    path = write(**rows.assign(sure=(rows.sure**0.3).round(3)))
    assert "Not everywhere" in said(path, "--actual", "topic", "--predicted", "guess", "--certainty", "sure")


def test_all_of_it_is_saved(churn, tmp_path):
    uses = [*OFFER, "--by-value", "--currency", "CHF", "--volume", 900, "--per", "week", "--result", 40, "--prior", 0.3]
    uses += ["--zone", 20, 90, "--zone-names", "approve"]
    found = results(churn[1], *CHURN, *uses, "--save", tmp_path / "plan.fourfold")
    words = said(churn[1], *CHURN, *uses)
    churn[1].unlink()
    assert results(tmp_path / "plan.fourfold")["models"] == found["models"]
    assert said(tmp_path / "plan.fourfold").partition("SHA-256")[0] == words.partition("Counts edited")[0]


def test_a_combination_is_not_flattered_by_its_tests_chosen_thresholds(churn):
    tests = [churn[1], *CHURN, "--score", "value", "--combine", "all", "--goal", "sensitivity=0.5"]
    fitted, given = (results(*tests, *cut)["models"][-1] for cut in (["--choose", "youden"], ["--threshold", 0.3]))
    assert fitted["goals"][0]["estimate"]["value"] < fitted["metrics"]["sensitivity"]["value"]
    assert given["goals"][0]["estimate"]["value"] == given["metrics"]["sensitivity"]["value"]


def test_a_result_that_few_cases_had_gets_only_its_range():
    """None of seven is no proof of none."""
    text = said(*typed(20, 73, 0, 7), "--result", "negative")
    assert "Too few cases studied had the result" in text and "about 0" not in text
    assert "about 10 are truly" in said(*typed(35, 15, 5, 45), "--result", "negative")
