"""With partial checking every row still has its score, so flags are counted. Zones are judged as they are used."""

import numpy as np
import pytest

from core.analysis import Analysis
from core.dataset import Dataset, Fate, Result, Written
from core.evaluation import evaluate
from core.findings import models
from core.findings.costs import costs
from core.findings.decision import decision
from core.findings.recommendation import recommendation
from core.findings.zones import Place, zones
from core.model import Model
from core.project import Project
from core.sections.brief import sureness
from core.source import Source
from core.stats.costs import Setting
from core.stats.thresholds import Rule
from core.uses import Cut, ZoneNames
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
    weights = checked * np.where(score >= ALERT, 1, (score < ALERT).sum() / (checked & (score < ALERT)).sum())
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
