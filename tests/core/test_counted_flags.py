"""With partial checking every row still has its score, so flags are counted. Zones are judged as they are used."""

import numpy as np
import pytest
from msgspec.structs import replace
from scipy.stats import binomtest

from core.analysis import Analysis
from core.dataset import Dataset, Fate, Result, Written
from core.evaluation import evaluate
from core.findings import models
from core.findings.at_work import UNDECIDED, at_work
from core.findings.costs import costs
from core.findings.decision import decision
from core.findings.recommendation import recommendation
from core.findings.zones import Place, zones
from core.model import Model
from core.project import Project
from core.report_details import Reader
from core.reports import uses
from core.reports.suiting import default_title
from core.sections import costs as cost_sections
from core.sections.brief import sureness
from core.source import Source
from core.stats.costs import Setting
from core.stats.thresholds import Rule
from core.uses import Cut, Volume, ZoneNames
from core.wording.decisions import how_chosen
from core.wording.text import plain

SIZE, ALERT = 20_000, 250
PRICES = Setting(benefit_tp=100, cost_action=2)


def payments(prevalence=0.03, seed=1):
    generator = np.random.default_rng(seed)
    fraud = generator.random(SIZE) < prevalence
    score = (100 * generator.normal(2.2 * fraud)).round()
    return fraud, score, (score >= ALERT) | (generator.random(SIZE) < 0.05)


def study(fraud, score, checked, model, rival=None, **choices):
    results, listed = [Result(score)], [model]
    if rival is not None:
        results.append(Result((~rival).astype(np.int8)))
        listed.append(Model("Old rule"))
    dataset = Dataset(
        ("fraud", "genuine"),
        np.where(checked, ~fraud, -1).astype(np.int8),
        tuple(results),
        np.where(checked, Fate.USED, Fate.NO_ACTUAL).astype(np.uint8),
        groups=(np.arange(SIZE) % 2).astype(np.int8),
        group_names=("web", "shop"),
        strata=Written((score >= ALERT).astype(np.int16), ("cleared", "alerted")),
    )
    source = Source("payments.csv", "Fraud")
    return evaluate(Project(counts=None, source=source, models=tuple(listed), **choices), Analysis(dataset))


@pytest.mark.parametrize("prevalence", [0.03, 0.5, 0.9])
@pytest.mark.parametrize("threshold", [-50, 100, 200, ALERT, 300])
def test_the_flags_are_counted_and_the_table_is_weighted(prevalence, threshold):
    fraud, score, checked = payments(prevalence)
    found = study(fraud, score, checked, Model("Risk", scored=True, threshold=threshold))
    weights = weights_of(score, checked)
    assert found.flags == (score >= threshold).sum()
    assert found.counts.tp == pytest.approx(weights @ (fraud & (score >= threshold)))
    assert found.counts.positives == pytest.approx(weights @ fraud)
    assert all(estimated >= seen - 1e-6 for estimated, seen in zip(found.counts, found.observed, strict=True))
    assert found.of(found.project.swap()).counts == pytest.approx(found.counts.mirrored())
    assert np.sum([each.counts for each in found.estimator.groups(threshold)], axis=0) == pytest.approx(found.counts)


def banded(most, capacity_first=True, **more):
    cuts = [Rule("top", most), Rule("precision", 0.8)][:: 1 if capacity_first else -1]
    model = Model("Risk", scored=True, rule=cuts[0], second=Cut(rule=cuts[1]))
    return study(*payments(), model, zone_names=ZoneNames.REVIEW, setting=PRICES, **more)


@pytest.mark.parametrize("capacity_first", [True, False])
def test_the_shares_of_zones_are_of_the_counted_flags(capacity_first):
    _, score, _ = payments()
    found = zones(banded(1000, capacity_first))
    flags, blocked = ((score >= edge.threshold).sum() for edge in (found.loose, found.strict))
    assert 970 < flags - blocked <= 1000
    assert found.shares[Place.BETWEEN] == pytest.approx((flags - blocked) / SIZE)
    assert f"flags {flags:,} in all, and reaches about {found.loose.counts.tp:,.0f}" in plain(how_chosen(found.loose))


@pytest.mark.parametrize("capacity_first", [True, False])
def test_one_threshold_keeps_within_a_capacity_set_on_either(capacity_first):
    _, score, _ = payments()
    found = recommendation(banded(300, capacity_first))
    assert found.best.threshold == min(cut for cut in np.unique(score) if (score >= cut).sum() <= 300)
    assert found.beyond_capacity
    assert found.zones


@pytest.mark.parametrize("capacity_first", [True, False])
def test_zones_are_compared_as_they_are_used(capacity_first):
    _, score, _ = payments()
    shown = banded(1000, capacity_first, rival=score >= ALERT)
    (pair,), ours = models.comparisons(shown), costs(zones(shown).loose).observed
    assert pair.gaps[models.COST].estimate.value == pytest.approx(ours - costs(shown.models[1]).observed)
    assert models.cheapest_once_fitted(shown) is None


def test_a_rival_that_does_better_but_breaks_the_capacity_is_named_and_not_advised():
    _, score, _ = payments()
    shown = banded(100, rival=score >= 180)
    assert decision(shown).model is shown
    said = " ".join(plain(block.text) for block in sureness.sureness(shown))
    assert "“Old rule” does better here" in said
    assert "reviews where there is room for 100." in said


def test_a_cheaper_rival_within_the_capacity_is_advised_though_the_cheapest_breaks_it():
    fraud, score, _ = payments()
    rules = {"Wide": score >= 180, "Narrow": score >= 280}
    gains = {name: (100 * fraud - 2)[flags].sum() for name, flags in rules.items()}
    own = np.where(np.arange(SIZE) % 5, -500, score)
    results = (Result(own), *(Result((~flags).astype(np.int8)) for flags in rules.values()))
    dataset = Dataset(("fraud", "genuine"), (~fraud).astype(np.int8), results, np.full(SIZE, Fate.USED, np.uint8))
    listed = (Model("Risk", scored=True, rule=Rule("top", 300)), *map(Model, rules))
    project = Project(counts=None, source=Source("payments.csv", "Fraud"), models=listed, setting=PRICES)
    assert rules["Narrow"].sum() < 300 < rules["Wide"].sum()
    assert gains["Wide"] > gains["Narrow"] > 100 * fraud[own > -500].sum()
    shown = evaluate(project, Analysis(dataset))
    assert decision(shown).model.model.name == "Narrow"
    said = " ".join(plain(block.text) for block in sureness.sureness(shown))
    assert "“Narrow” is clearly better than “Risk” at" in said
    assert "“Wide” does better here" in said
    assert (100 * fraud - 2).sum() > gains["Narrow"], "flagging everybody would gain more, but breaks the capacity too"
    assert default_title(shown, Reader.DECISION).startswith(f"Act on {rules['Narrow'].sum()} of every 20,000")


def test_a_zones_share_is_the_same_in_json_and_on_new_data():
    _, score, _ = payments()
    shown = banded(1000)
    loose, strict = (edge.threshold for edge in shown.edges)
    cases = [(score < loose).sum(), ((score >= loose) & (score < strict)).sum(), (score >= strict).sum()]
    shares = [zone["share"] for zone in uses.of_model(shown, False)["zones"]]
    for share, count in zip(shares, cases, strict=True):
        wanted = binomtest(count, SIZE).proportion_ci(method="wilson")
        assert (share["value"], share["low"], share["high"]) == pytest.approx((count / SIZE, *wanted))
    assert at_work(shown, shown)[UNDECIDED].value == pytest.approx(cases[1] / SIZE)


def weights_of(score, checked):
    return checked * np.where(score >= ALERT, 1, (score < ALERT).sum() / (checked & (score < ALERT)).sum())


@pytest.mark.parametrize("threshold", [100, 200, 300])
def test_money_is_spent_on_the_counted_flags(threshold):
    fraud, score, checked = payments()
    found = study(fraud, score, checked, Model("Risk", scored=True, threshold=threshold), setting=PRICES)
    flagged = score >= threshold
    total = 2 * flagged.sum() - 100 * weights_of(score, checked) @ (fraud & flagged)
    assert (costs(found).observed, costs(found).expected.value) == pytest.approx((total, total))
    assert costs(found.of(found.project.swap())).observed == pytest.approx(total)


@pytest.mark.parametrize("seed", range(5))
def test_the_cheapest_threshold_is_so_on_the_counted_flags(seed):
    fraud, score, checked = payments(seed=seed)
    found = study(fraud, score, checked, Model("Risk", scored=True, rule=Rule("cost")), setting=PRICES)
    each = 2 - 100 * weights_of(score, checked) * fraud
    assert costs(found).observed == pytest.approx(min(each[score >= cut].sum() for cut in np.unique(score)))


def test_the_table_of_costs_is_all_for_the_stated_volume():
    fraud, score, checked = payments()
    model = Model("Risk", scored=True, threshold=200)
    found = study(fraud, score, checked, model, setting=Setting(cost_fn=100, cost_fp=2), volume=Volume(SIZE // 10))
    table = cost_sections.choices(found)[0]
    missed, alarms, total = (cell.values[0] for cell in table.rows[0][1:4])
    assert missed == pytest.approx(weights_of(score, checked) @ (fraud & (score < 200)) / 10)
    assert total == pytest.approx(100 * missed + 2 * alarms)


def test_the_title_is_about_bands_only_when_they_are_advised():
    advised = banded(1000)
    assert default_title(advised, Reader.DECISION).startswith("Which cases to approve, review and block, to gain")
    losing = advised.of(replace(advised.project, setting=Setting(benefit_tp=1, cost_action=2)))
    assert default_title(losing, Reader.DECISION) == "The model is not shown to pay"


def test_a_swap_keeps_the_unchecked_rows_on_their_sides():
    fraud, score, checked = payments()
    score = score + np.random.default_rng(0).random(SIZE)
    found = study(fraud, score, checked, Model("Risk", scored=True, threshold=200))
    assert found.of(found.project.swap()).flags == (score < 200).sum()
