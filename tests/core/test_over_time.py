"""Trends, steps and periods that await their outcomes; and each group beside a reference."""

import calendar

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from core.files.cleaning.periods import date_in_name
from core.stats.drift import Readings, drift
from tests.checking import customers, months, table_at
from tests.conftest import refusal, results, said

COLUMNS = ("--actual", "left", "--score", "risk")
PERIOD, MONTH = np.repeat(np.arange(12), 500), months(12, 500)
STEADY = customers(1, 6000) | {"month": MONTH}
STEPPED = customers(1, 6000, np.where(PERIOD < 7, 2.2, 0.9)) | {"month": MONTH}


def trend(path, *options):
    return results(path, *COLUMNS, *options)["models"][0]["trend"]


def test_a_step_is_dated(write):
    found = trend(write(**STEPPED), "--time", "month", "--group-metric", "auc")
    assert [found[key] for key in ("verdict", "shape", "since", "performance")] == [
        "falling",
        "step",
        "2022-08",
        "worse",
    ]
    areas = [roc_auc_score(STEPPED["left"][at == PERIOD] == "yes", STEPPED["risk"][at == PERIOD]) for at in range(12)]
    assert [each["estimate"]["value"] for each in found["periods"]] == pytest.approx(areas)
    assert found["slope"]["value"] == pytest.approx(np.polyfit(range(12), areas, 1)[0], rel=0.03)
    assert found["size"] == pytest.approx(np.mean(areas[7:]) - np.mean(areas[:7]), rel=0.02)
    assert "worse over time. Specificity, the share of “not left” that it clears, dropped from about" in said(
        write(**STEPPED), *COLUMNS, "--time", "month"
    )


def test_a_slide_is_told_from_a_step(write):
    period = np.repeat(np.arange(12), 3000)
    found = trend(write(**customers(2, 36_000, 2.4 - period / 7), month=months(12, 3000)), "--time", "month")
    assert (found["verdict"], found["shape"], found["is_shape_clear"]) == ("falling", "slide", True)


def test_a_steady_model_is_not_called_the_same_or_worse(write):
    text = said(write(**STEADY), *COLUMNS, "--time", "month")
    assert "No clear change over time." in text
    assert "shows no clear trend or step: its change per month is" in text


def test_one_bad_month_is_named_and_is_no_lasting_change(write):
    text = said(write(**customers(1, 6000, np.where(PERIOD == 4, 0.3, 2)), month=MONTH), *COLUMNS, "--time", "month")
    assert "No lasting change is clear. Sensitivity" in text
    assert "AUC was clearly lower in May 2022 than in the rest" in text


def test_a_small_month_with_nothing_found_is_no_lapse_among_sixty(write):
    """With 35% found, none of 15 turns up somewhere in 9% of such histories."""
    found = np.tile([4, 5, 6, 7, 5, 4, 6, 5, 6, 5], 6)
    found[20] = 0
    flags = np.concatenate([np.repeat(["yes", "no", "yes", "no"], [each, 15 - each, 5, 40]) for each in found])
    path = write(left=np.tile(np.repeat(["yes", "no"], [15, 45]), 60), guess=flags, month=months(60, 60))
    assert "No clear change over time" in said(path, "--actual", "left", "--predicted", "guess", "--time", "month")


def test_months_that_merely_differ_make_no_trend(write):
    """Each month has its own separation, in no order. So many rows would otherwise prove any step."""
    separation = np.repeat([2.0, 1.7, 2.1, 1.9, 1.6, 2.0, 1.8, 1.6, 2.1, 1.7, 1.9, 1.6], 5000)
    assert (
        trend(write(**customers(1, 60_000, separation), month=months(12, 5000)), "--time", "month")["performance"]
        == "unclear"
    )


def test_calibration_is_followed_too(write):
    moved = customers(1, 6000, shift=np.where(PERIOD < 6, 0, 0.8))
    path, errors = write(**moved, month=MONTH), (moved["risk"] - (moved["left"] == "yes")) ** 2
    found = trend(path, "--time", "month", "--group-metric", "brier")
    assert [each["estimate"]["value"] for each in found["periods"]] == pytest.approx(errors.reshape(12, -1).mean(1))
    found = trend(path, "--time", "month", "--group-metric", "calibration_intercept")
    assert (found["verdict"], found["since"]) == ("falling", "2022-07")


def test_outcomes_written_as_no_until_they_arrive_are_asked_about(write):
    not_yet = (PERIOD >= 10) & (np.arange(6000) % 4 > 0)
    options = (write(**STEADY | {"left": np.where(not_yet, "no", STEADY["left"])}), *COLUMNS, "--time", "month")
    assert "Do outcomes take time to arrive, and count as “not left” until then?" in said(*options)
    assert "No clear change over time" in said(*options, "--pending", 2)
    assert "Do outcomes take time" not in said(write(**STEPPED), *COLUMNS, "--time", "month")


def test_scores_that_all_move_shift_the_balance(write):
    moved = customers(1, 6000, shift=np.where(PERIOD < 6, 0, -0.8))
    assert trend(write(**moved, month=MONTH), "--time", "month")["performance"] == "traded"


@pytest.mark.parametrize(
    ("names", "options"),
    [
        (calendar.month_abbr[1:], ("--group", "month")),
        ([f"{name} 2022" for name in calendar.month_name[1:]], ("--group", "month")),
        ([f"2022-{at:02}-01" for at in range(1, 13)], ("--group", "month")),
        (range(1, 13), ("--group", "month", "--period", "month")),
        ([f"{at + 13}/{at}/2022" for at in range(1, 13)], ("--time", "month")),
        (np.datetime64("2020-12-01") + 7 * np.arange(12, dtype="m8[D]"), ("--time", "month", "--period", "week")),
        (np.datetime64("2020-01") + 3 * np.arange(12, dtype="m8[M]"), ("--time", "month", "--period", "quarter")),
        (months(12, 1), ("--group", "site", "--group", "month", "--period", "month")),
        (months(12, 1), ("--group", "month", "--group", "site", "--period", "month")),
        (months(12, 1), ("--group", "site", "--time", "month")),
    ],
)
def test_periods_are_in_order_however_they_are_written(write, names, options):
    expected = trend(write(**STEPPED), "--time", "month")
    found = trend(write(**STEPPED | {"month": np.array(names)[PERIOD]}, site=["a", "b"] * 3000), *options)
    assert found["slope"] == pytest.approx(expected["slope"])
    assert [each["estimate"] for each in found["periods"]] == [each["estimate"] for each in expected["periods"]]


def test_groups_that_are_months_are_in_order_and_codes_are_not_years(write):
    path = write(**STEADY | {"month": np.array(calendar.month_abbr[1:])[PERIOD]}, site=1990 + PERIOD)
    assert [
        each["name"] for each in results(path, *COLUMNS, "--group", "month")["models"][0]["groups"]
    ] == calendar.month_abbr[1:]
    assert "trend" not in results(path, *COLUMNS, "--group", "site")["models"][0]


@pytest.mark.parametrize(
    ("name", "first_day"),
    [
        ("scores_2026-03.csv", "2026-03-01"),
        ("v2_202603.xlsx", "2026-03-01"),
        ("export 20260315.csv", "2026-03-15"),
        ("scores_2026_3.csv", "2026-03-01"),
        ("scores_03-2026.csv", "2026-03-01"),
        ("Export March 2026 (final).xlsx", "2026-03-01"),
        ("scores_mar26.csv", "2026-03-01"),
        ("marketing 2026.csv", None),
        ("scores 04-03-2026.csv", None),
    ],
)
def test_a_file_is_dated_by_its_name(name, first_day):
    days = date_in_name(name)
    assert (days and days.first.isoformat()) == first_day


def test_a_file_with_no_month_in_its_name_is_named(write):
    first, second = (write(name=name, **customers(at)) for at, name in enumerate(("jan.csv", "latest.csv")))
    assert "“latest.csv” does not say when" in refusal(first, *COLUMNS, "--append", second, "--time", "Source file")


def test_a_gap_in_the_calendar_counts_as_time(write):
    spread = np.array(months(24, 1))[2 * PERIOD]
    close, apart = (trend(write(**STEPPED | {"month": each}), "--time", "month") for each in (MONTH, spread))
    assert apart["slope"]["value"] == pytest.approx(close["slope"]["value"] / 2)


def test_periods_that_await_outcomes_are_shown_and_make_no_trend(write, tmp_path):
    """Those who stay are confirmed first where the score was wrong, which would look like a collapse."""
    is_wrong = (STEADY["risk"] >= 0.5) != (STEADY["left"] == "yes")
    unknown = (PERIOD == 11) | ((PERIOD >= 9) & ~is_wrong & (np.arange(6000) % 3 > 0))
    options = (
        write(**STEADY | {"left": np.where(unknown, "", STEADY["left"])}),
        "--time",
        "month",
        "--unchecked-at-random",
    )
    found = trend(*options, "--save", tmp_path / "p.fourfold")
    assert [each["is_pending"] for each in found["periods"]] == [False] * 9 + [True] * 3
    assert (found["performance"], trend(*options, "--pending", 0)["performance"]) == ("unclear", "worse")
    last = found["periods"][-1]
    assert (last["cases"], last["no_outcome"], last["estimate"]["value"]) == (500, 500, None)
    assert last["flag_rate"]["value"] == pytest.approx((STEADY["risk"][-500:] >= 0.5).mean())
    assert results(tmp_path / "p.fourfold")["models"][0]["trend"] == found
    assert "Outcomes are still coming in from Oct 2022 on" in said(tmp_path / "p.fourfold")


def test_copies_of_a_row_are_no_evidence_of_a_trend(write):
    few = customers(3, 360) | {"month": months(12, 30), "patient": np.arange(360)}
    path = write(**{name: column.repeat(30) for name, column in few.items()})
    verdicts = (trend(path, "--time", "month", "--repeats", way)["performance"] for way in ("together", "independent"))
    assert [verdict == "unclear" for verdict in verdicts] == [True, False]


def test_many_classes_are_followed_too(write):
    generator = np.random.default_rng(1)
    truth, other = generator.choice(list("abcd"), (2, 6000))
    path = write(kind=truth, guess=np.where(generator.random(6000) < 0.9 - PERIOD / 40, truth, other), month=MONTH)
    options = (path, "--actual", "kind", "--predicted", "guess", "--time", "month")
    assert results(*options)["multiclass"]["trend"]["verdict"] == "falling"
    assert "It got worse over time. Balanced accuracy" in said(*options)


def test_too_little_or_too_much_is_said(write):
    assert "Too little to follow" in said(write(**STEADY), *COLUMNS, "--time", "month", "--period", "year")
    assert "Too little to follow" in said(write(**STEADY), *COLUMNS, "--time", "month", "--pending", 30)
    days = np.datetime64("2022-01-01") + (np.arange(6000) // 10).astype("m8[D]")
    assert "longer period" in refusal(write(**STEADY | {"month": days}), *COLUMNS, "--time", "month", "--period", "day")
    assert "--pending does not apply" in refusal(write(**STEADY), *COLUMNS, "--pending", 1)


SITE = np.array(["a", "b", "b", "c"] * 1500)


def test_each_group_is_set_beside_the_reference(write):
    columns = customers(1, 6000, shift=np.where(SITE == "c", -0.7, 0)) | {"site": SITE}
    options = (write(**columns), *COLUMNS, "--group", "site")
    a, _, c = results(*options, "--reference-group", "A")["models"][0]["groups"]
    (tp, fp, fn, tn), (its_tp, its_fp, its_fn, its_tn) = (table_at(columns, 0.5, each == SITE) for each in "ca")
    missed, its_missed = fn / (tp + fn), its_fn / (its_tp + its_fn)
    assert a["is_reference"]
    assert c["ratios"]["false_negative_rate"]["value"] == pytest.approx(missed / its_missed)
    assert c["reference_differences"]["false_negative_rate"]["value"] == pytest.approx(missed - its_missed)
    # In so large a sample, the score interval is close to Katz's.
    margin = 1.96 * np.sqrt(1 / fp - 1 / (fp + tn) + 1 / its_fp - 1 / (its_fp + its_tn))
    ratio = c["ratios"]["false_positive_rate"]
    assert [ratio["low"], ratio["high"]] == pytest.approx(ratio["value"] * np.exp([-margin, margin]), rel=0.01)
    text = said(*options)
    assert text.index("Miss rate is clearly higher in “c”") < text.index("All metrics")
    assert "Each group beside “b”" in text
    assert "cannot all be equal" not in text  # The prevalence is the same at every site.
    assert "does not show why groups differ, or whether any law" in text
    assert "no group called “d”" in refusal(*options, "--reference-group", "d")


def test_a_gap_in_flags_alone_is_set_beside_the_prevalence(write):
    columns = customers(2, 6000, prevalence=np.where(SITE == "c", 0.5, 0.2))
    text = said(write(**columns, site=SITE), *COLUMNS, "--group", "site")
    assert "Flag rate is clearly higher in “c”" in text
    assert "The prevalence is higher there too" in text
    assert "Miss rate is clearly" not in text


def test_ratios_allow_for_repeated_rows(write):
    few = customers(3, 400) | {"site": SITE[:400], "patient": np.arange(400)}
    once, often = (
        results(
            write(**{name: column.repeat(times) for name, column in few.items()}),
            *COLUMNS,
            "--group",
            "site",
            "--identifier",
            "patient",
            "--reference-group",
            "b",
        )["models"][0]["groups"][0]["ratios"]["flag_rate"]
        for times in (1, 8)
    )
    assert [often[end] for end in ("value", "low", "high")] == pytest.approx(
        [once[end] for end in ("value", "low", "high")], rel=0.08
    )


def test_no_false_alarm_among_a_few_heavy_negatives_is_no_clear_gap(write):
    """Each negative stands for about ten. Unweighted, Fisher's test gives p = 0.06 for 0 of 19 against 5 of 24."""
    cells = np.repeat(np.tile(np.arange(4), 2), [12, 5, 4, 19, 11, 0, 10, 19])
    path = write(
        left=np.where(cells % 2, "no", "yes"),
        guess=np.where(cells < 2, "yes", "no"),
        site=np.repeat(["a", "b"], 40),
        stands_for=np.where(cells % 2, 10, 1) + np.arange(80) % 2,
    )
    text = said(path, "--actual", "left", "--predicted", "guess", "--group", "site", "--weight", "stands_for")
    assert "No group clearly differs from “a”" in text


def test_the_one_page_says_what_fell_and_takes_no_outcome_to_come_for_a_gap(write, tmp_path):
    left = np.where(np.arange(6000) < 5600, STEPPED["left"], np.where(np.arange(6000) % 2, "pending", ""))
    path, options = write(**STEPPED | {"left": left}), (*COLUMNS, "--time", "month", "--indeterminate", "pending")
    page = " ".join(said(path, *options, "--for", "decision", "--report", tmp_path / "page.pdf").split())
    assert "5,600 rows used, 400 with no outcome yet." in page
    assert "Its AUC, which says how well it ranks the cases, went from" in page
    assert "Caution" not in page


def test_a_drop_has_its_range(write):
    """Clearly dated, it is a difference of two proportions, widened for the search and any scatter."""
    options = (write(**STEPPED), *COLUMNS, "--time", "month")
    change = trend(options[0], "--time", "month")["watched"]["specificity"]["change"]
    before, after = (STEPPED["risk"][(STEPPED["left"] == "no") & rows] < 0.5 for rows in (PERIOD < 7, PERIOD >= 7))
    error = np.sqrt(before.var() / len(before) + after.var() / len(after))
    assert change["value"] == pytest.approx(after.mean() - before.mean())
    assert 1.9 * error < change["high"] - change["value"] < 4 * error
    told = f"on. The drop is plausibly {-100 * change['high']:.0f} to {-100 * change['low']:.0f} points."
    assert told in said(*options)


def test_six_periods_that_merely_scatter_are_seldom_a_decline():
    """One figure alone should fall in 2.5% of histories, where the periods scatter three times as much as chance."""
    generator, places, sizes = np.random.default_rng(1), np.arange(6.0), np.full(6, 10_000)
    spans = generator.normal(0.8, 0.03, (600, 6, 1)) + np.array([0, -0.0196, 0.0196])
    found = [drift(Readings(places, each, sizes, 0.95), 3) for each in spans]
    assert sum(each is not None and each.size < 0 for each in found) < 0.05 * 600


def test_crossed_groups_keep_the_gaps_by_each_column(write, tmp_path):
    """A row with no sex still counts for its site, and a label may have a comma."""
    site, sex = np.where(SITE == "c", '"Leeds, north"', SITE), np.resize(["f", "m", "f", "m", "f", "m", ""], 6000)
    columns = customers(1, 6000, shift=np.where(SITE == "c", -0.7, 0))
    options = (write(**columns, site=site, sex=sex), *COLUMNS, "--group", "site", "--group", "sex")
    said(*options, "--save", tmp_path / "p.fourfold")
    text = said(*options)
    ours, theirs = ((columns["risk"][each == SITE] >= 0.5).mean() for each in "cb")
    assert f"By “site” alone: Flag rate is clearly lower in “Leeds, north”: {ours:.1%}, against {theirs:.1%}" in text
    assert "By “sex” alone, beside" in text
    assert said(tmp_path / "p.fourfold").partition("Provenance")[0] == text.partition("Provenance")[0]
