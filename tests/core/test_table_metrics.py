"""The 2×2 metrics against other packages, journal tables and their own properties."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binom
from sklearn.metrics import fbeta_score

from core.stats.catalogue import METRICS
from core.stats.counts import OUTCOMES, Counts
from core.stats.intervals import Method, pratt
from core.stats.sample import Sample
from tests.conftest import cells, reference, results, typed

OF_A_TABLE = [metric for metric in METRICS.values() if metric.formula]
TABLES = reference("tables")["cases"]
cell = st.one_of(st.integers(0, 3), st.integers(0, 500), st.integers(0, 10**12))
tables = st.builds(Counts, cell, cell, cell, cell)
methods = st.builds(Method, st.sampled_from([0.5, 0.95, 0.9999]), st.sampled_from(["recommended", "classic"]))


def estimate(counts, key, **method):
    return Sample(Counts(*counts), Method(**method)).estimate(METRICS[key])


def limits(source):
    return pytest.approx((float(source["low"]), float(source["high"])), rel=1e-6, abs=1e-12)


@pytest.mark.parametrize("table", TABLES, ids=lambda table: table["name"])
def test_matches_epir_and_statsmodels(table):
    counts, other = [table[outcome] for outcome in OUTCOMES], table["other_intervals"]
    for key, expected in table["expected"].items():
        found = estimate(counts, key)
        assert found.value == (None if expected["value"] is None else pytest.approx(float(expected["value"])))
        if found.value is None:
            continue
        if key in table["exact"]:
            assert found.span[1:] == limits(expected)
            assert estimate(counts, key, family="classic").span[1:] == limits(table["exact"][key])
        elif key in ("youden_j", "balanced_accuracy"):
            assert found.span[1:] == limits(expected)
        elif key == "f1":
            assert found.span[1:] == limits(other["f1_wilson"])
        elif all(counts) and key != "mcc" and f"{key}.interval" not in table["unsettled"]:
            assert estimate(counts, key, family="classic").span[1:] == limits(expected)
        if key.startswith("lr_"):
            assert found.span[1:] == limits(other[f"{key}_score"])
        if key in ("mcc", "kappa") and min(counts) >= 4:
            low, high = (other[f"{key}_dirichlet"][end] for end in ("low", "high"))
            assert low - 0.1 < found.low < low + 0.02 and high - 0.02 < found.high < high + 0.1
            if key == "mcc":
                assert estimate(counts, key, family="classic").span[1:] == pytest.approx((low, high), abs=0.02)


@pytest.mark.parametrize("table", [table for table in TABLES if all(table[outcome] for outcome in OUTCOMES)])
def test_projection_matches_mercaldo(table):
    sample = Sample(Counts(*(table[outcome] for outcome in OUTCOMES)), Method(family="classic"))
    for setting in table["at_prevalence"]:
        projected = sample.at(setting["prevalence"])
        assert projected.estimate(METRICS["precision"]).span[1:] == limits(setting["ppv"])
        assert projected.estimate(METRICS["npv"]).span[1:] == limits(setting["npv"])


@pytest.mark.parametrize(
    ("counts", "expected"),
    [
        ((35, 15, 5, 45), (0.875, 0.750, 0.700, 0.8125, 0.7778)),
        ((541, 59, 38, 112), (0.9344, 0.6550, 0.9017, 0.7947, 0.9177)),
        ((5, 4, 5, 9), (0.5000, 0.6923, 0.5556, 0.5962, 0.5263)),
    ],
)
def test_worked_examples(counts, expected):
    keys = ("sensitivity", "specificity", "precision", "balanced_accuracy", "f1")
    assert [estimate(counts, key).value for key in keys] == pytest.approx(expected, abs=5e-5)


@pytest.mark.parametrize("looks", [2, 10, 200])
@pytest.mark.parametrize("trials", [1, 2, 7, 40, 1000])
def test_the_limits_for_several_looks_keep_to_the_exact_tails(trials, looks):
    allowed = 0.025 / looks
    for hits in range(trials + 1):
        low, high, _ = pratt(hits, trials, 1 - 2 * allowed)
        tails = [binom.sf(hits - 1, trials, low)] * (hits > 0) + [binom.cdf(hits, trials, high)] * (hits < trials)
        assert max(tails) < 1.01 * allowed
        assert min(tails) > 0.8 * allowed or min(hits, trials - hits) < 15


def test_hospital_precision_at_one_percent():
    projected = results(*typed(35, 15, 5, 45), "--prevalence", "0.01")["models"][0]["at_prevalence"]
    assert projected["precision"]["value"] == pytest.approx(0.034, abs=5e-4)
    assert projected["accuracy"]["value"] == pytest.approx(0.01 * 0.875 + 0.99 * 0.75)


def test_weighted_metrics():
    truth, guess = [1, 0, 1, 0], [1, 1, 0, 0]
    assert estimate((35, 15, 5, 45), "f_beta", beta=3).value == pytest.approx(
        fbeta_score(truth, guess, beta=3, sample_weight=(35, 15, 5, 45))
    )
    assert estimate((35, 15, 5, 45), "weighted_balanced_accuracy", sensitivity_weight=0.4).value == pytest.approx(0.8)


@given(tables, methods)
def test_every_metric_is_in_range_or_says_why_not(counts, method):
    sample = Sample(counts, method)
    for metric in OF_A_TABLE:
        found = sample.estimate(metric)
        if found.value is None:
            assert found.reason
        else:
            assert metric.bounds[0] <= found.low <= found.value <= found.high <= metric.bounds[1], metric.key
            assert found.low < found.high, metric.key
            assert found.method


@given(st.builds(Counts, *[st.integers(1, 10**6)] * 4))
def test_the_working_shown_is_the_formula_used(counts):
    for metric in OF_A_TABLE:
        written = metric.formula.working.format(beta=2, sensitivity_weight=0.5, **counts._asdict())
        for sign, python in {"÷": "/", "×": "*", "−": "-", "²": "**2", "√": "sqrt"}.items():
            written = written.replace(sign, python)
        assert eval(written, {"sqrt": math.sqrt}) == pytest.approx(metric.value(counts), abs=1e-12), metric.key


@given(counts=st.builds(Counts, *[st.integers(0, 9)] * 4).filter(lambda counts: counts.total))
def test_typed_counts_agree_with_the_same_rows(tmp_path_factory, counts):
    lines = [line for line, times in zip(("1,1", "0,1", "1,0", "0,0"), counts, strict=True) for _ in range(times)]
    (path := tmp_path_factory.mktemp("rows") / "rows.csv").write_text("\n".join(["y,p", *lines]))
    from_rows = results(path, "--actual", "y", "--predicted", "p")
    assert from_rows["models"][0]["metrics"] == results(*typed(*counts))["models"][0]["metrics"]


class TestWhereOtherToolsWentWrong:
    def figures(self, write, y, p):
        result = results(write(y=y, p=p), "--actual", "y", "--predicted", "p")
        return cells(result), {key: figure["value"] for key, figure in result["models"][0]["metrics"].items()}

    def test_the_first_level_is_not_taken_as_positive(self, write):
        _, figures = self.figures(write, [1, 1, 1, 1, 0, 0], [1, 1, 1, 0, 0, 0])
        assert (figures["sensitivity"], figures["specificity"]) == (0.75, 1)

    def test_nothing_predicted_positive(self, write):
        _, figures = self.figures(write, [1, 1, 0, 0, 0], [0] * 5)
        assert (figures["precision"], figures["mcc"], figures["f1"]) == (None, None, 0)
        assert estimate((0, 0, 2, 3), "precision").reason == "nothing was predicted positive"

    def test_only_negatives(self, write):
        counts, figures = self.figures(write, [0] * 3, [0] * 3)
        assert (counts, figures["specificity"], figures["sensitivity"]) == ((0, 0, 0, 3), 1, None)

    def test_no_overflow(self):
        assert estimate((90_000, 10_000, 10_000, 90_000), "mcc").value == pytest.approx(0.8)

    def test_one_and_one_point_zero_are_one_class(self, write):
        assert self.figures(write, [1, 0, 1], [1.0, 0.0, 1.0])[1]["accuracy"] == 1

    def test_intervals_at_the_edge(self):
        assert estimate((20, 0, 0, 0), "sensitivity").span[1:] == pytest.approx((0.839, 1), abs=5e-4)
        assert estimate((19, 0, 1, 0), "sensitivity").span[1:] == pytest.approx((0.764, 0.991), abs=5e-4)
