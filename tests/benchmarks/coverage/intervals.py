"""Does each interval hold the true figure?"""

from functools import cache, lru_cache

import numpy as np
from scipy.special import expit, ndtri
from sklearn import metrics as sklearn

from core.findings import calibration, costs, groups, models, tables
from core.model import Model
from core.project import KeptTable
from core.stats.catalogue import METRICS
from core.stats.costs import Setting
from core.stats.counts import Counts
from core.stats.techniques import Technique
from core.stats.thresholds import Rule
from tests.benchmarks.coverage import worlds
from tests.benchmarks.coverage.worlds import SIZES, Binormal, experiment, holds
from tests.studies import study, table

RATES = [(0.6, 0.6), (0.8, 0.9), (0.95, 0.95), (0.99, 0.99), (0.99, 0.7), (0.5, 0.99)]
# Users check these against other tools, so they stay as published.
PUBLISHED = {
    Technique.WILSON: "Proportions (Wilson)",
    Technique.KOOPMAN: "Likelihood ratios (Koopman)",
    Technique.BAYES_KOOPMAN: "Predictive values at a stated prevalence (Koopman)",
}
_TWO_RATES = "Youden’s J and balanced accuracy (Newcombe)"
_RATE_GAP, _PAIRED_GAP = "Difference of two rates (Newcombe)", "Difference of paired rates (Newcombe)"
AS_PUBLISHED = {*PUBLISHED.values(), _TWO_RATES, _RATE_GAP, _PAIRED_GAP}
_table = lru_cache(2000)(table)


def _table_lines(sample, true_table, suffix=""):
    for key, metric in METRICS.items():
        if metric.formula and (not suffix or (metric.formula.follows_prevalence and key != "prevalence")):
            estimate = sample.estimate(metric)
            is_two_rates = estimate.technique is Technique.NEWCOMBE and not suffix
            line = PUBLISHED.get(estimate.technique) or (_TWO_RATES if is_two_rates else metric.name + suffix)
            yield (line, key), holds(estimate, metric.value(Counts(*true_table)))


@experiment(SIZES, RATES)
def table_metrics(generator, sizes, rates):
    true_table = worlds.shares(sizes[0] / sum(sizes), rates)
    yield from _table_lines(_table(tuple(generator.multinomial(sum(sizes), true_table))).sample, true_table)


@experiment(SIZES, RATES, [0.02, 0.5])
def projections(generator, sizes, rates, prevalence):
    evaluation = _table(worlds.binomial_table(generator, sizes, rates), setting=Setting(prevalence))
    yield from _table_lines(evaluation.projected, worlds.shares(prevalence, rates), " at a stated prevalence")


@experiment(SIZES, RATES, [1, 20])
def fixed_costs(generator, sizes, rates, miss):
    found = costs.costs(_table(worlds.binomial_table(generator, sizes, rates), setting=Setting(None, miss, 1)))
    true_cost = miss * sizes[0] * (1 - rates[0]) + sizes[1] * (1 - rates[1])
    yield "Cost and saving", holds(found.saving.estimate, min(miss * sizes[0], sizes[1]) - true_cost)


@experiment(SIZES, RATES[:4])
def separate_samples(generator, sizes, rates):
    other, setting = (0.8, 0.8), Setting(0.1, 5, 1)
    kept, present = (worlds.binomial_table(generator, sizes, each) for each in (rates, other))
    [found] = tables.against_present(table(present, kept=(KeptTable("A", Counts(*map(int, kept))),), setting=setting))
    a, b = (Counts(*worlds.shares(0.1, each)) for each in (rates, other))
    for key in ("sensitivity", "specificity", "precision", "accuracy", "f1", "mcc"):
        line = _RATE_GAP if key in ("sensitivity", "specificity") else "Difference of other figures, separate samples"
        yield (line, key), holds(found.gap(METRICS[key]).estimate, METRICS[key].value(a) - METRICS[key].value(b))
    yield (
        "Difference in cost, separate samples",
        holds(found.costs_per_case[2].estimate, 5 * (a.fn - b.fn) + a.fp - b.fp),
    )


@cache
def true_areas(area, spread, prevalence):
    world = Binormal(area, spread)
    found, cleared = world.rates(world.scores(1, ndtri(np.arange(0.5, 200_000) / 200_000)))
    precision = prevalence * found / (prevalence * found + (1 - prevalence) * (1 - cleared))
    return {
        "auc": area,
        "gini": 2 * area - 1,
        "ks": abs(found + cleared - 1).max(),
        "average_precision": precision.mean(),
    }


@experiment(SIZES, [0.5, 0.7, 0.9, 0.97], [1, 2.5])
def areas(generator, sizes, area, spread):
    truth = worlds.classes_of(sizes)
    evaluation = study(truth, Binormal(area, spread).scores(truth, generator.standard_normal(len(truth))))
    for key, value in true_areas(area, spread, sizes[0] / sum(sizes)).items():
        yield METRICS[key].name, holds(evaluation.estimate(key), value)


@experiment(SIZES, [(0.7, 0.6), (0.97, 0.9), (0.97, 0.97)], [0.3, 0.9])
def paired_scores(generator, sizes, pair, correlation):
    truth, both = worlds.classes_of(sizes), [Binormal(area, 2) for area in pair]
    noises = worlds.correlated(generator, correlation, 2, len(truth))
    scores = [world.scores(truth, noise) for world, noise in zip(both, noises, strict=True)]
    fixed = [Model(name, True, threshold=11.5) for name in "ab"]
    gaps = models.comparisons(study(truth, *scores, models=fixed, setting=Setting(None, 5, 1)))[0].gaps
    found, cleared = np.subtract(*(world.rates(11.5) for world in both))
    yield "Difference of paired AUCs", holds(gaps["auc"].estimate, pair[0] - pair[1])
    yield (_PAIRED_GAP, 0), holds(gaps["sensitivity"].estimate, found)
    yield (_PAIRED_GAP, 1), holds(gaps["specificity"].estimate, cleared)
    a, b = (Counts(*worlds.shares(sizes[0] / sum(sizes), world.rates(11.5))) for world in both)
    for key in ("f1", "balanced_accuracy", "precision", "npv"):
        true_gap = METRICS[key].value(a) - METRICS[key].value(b)
        yield ("Difference of other figures, same cases", key), holds(gaps[key].estimate, true_gap)
    yield (
        "Difference in cost, same cases",
        holds(gaps[models.COST].estimate, -5 * sizes[0] * found - sizes[1] * cleared),
    )


@experiment(SIZES, [0.7, 0.9], [Rule("youden"), Rule("cost"), Rule("sensitivity", 0.9)])
def chosen_thresholds(generator, sizes, area, rule):
    truth, world = worlds.classes_of(sizes), Binormal(area)
    scores = [world.scores(truth, noise) for noise in worlds.correlated(generator, 0.5, 2, len(truth))]
    evaluation = study(
        truth, *scores, models=[Model(name, True, rule=rule) for name in "ab"], setting=Setting(None, 5, 1)
    )
    (found, cleared), (other, _) = (world.rates(model.threshold) for model in evaluation.models)
    line = "Rates at a chosen threshold, corrected"
    yield (line, 0), holds(evaluation.judged.estimate(METRICS["sensitivity"]), found)
    yield (line, 1), holds(evaluation.judged.estimate(METRICS["specificity"]), cleared)
    true_cost = 5 * sizes[0] * (1 - found) + sizes[1] * (1 - cleared)
    yield "Cost at a chosen threshold, corrected", holds(costs.costs(evaluation).expected, true_cost)
    gap = models.comparisons(evaluation)[0].gaps["sensitivity"].estimate
    yield "Difference of rates at chosen thresholds", holds(gap, found - other)


@experiment(SIZES, [0.7, 0.9])
def group_areas(generator, sizes, area):
    truth, group = np.tile(worlds.classes_of(sizes), 3), np.repeat([0, 1, 2], sum(sizes))
    noise = generator.standard_normal(len(truth))
    scores = np.where(group, Binormal(0.8).scores(truth, noise), Binormal(area).scores(truth, noise))
    found = groups.groups(study(truth, scores, groups=group, models=[Model("s", True, threshold=11)]))
    yield "A group’s AUC minus the rest’s", holds(found.gap(found.groups[0], METRICS["auc"]).estimate, area - 0.8)


def _probability_lines(evaluation, prevalence, separation, boldness, suffix):
    for key, value in worlds.true_losses(prevalence, separation, boldness).items():
        yield METRICS[key].name + suffix, holds(evaluation.projected.estimate(METRICS[key]), value)


@experiment([(20, 0.5), (50, 0.1), (100, 0.25), (500, 0.05), (500, 0.5)], [1, 2.5], [1, 2])
def probabilities(generator, size_and_prevalence, separation, boldness):
    size, prevalence = size_and_prevalence
    truth = generator.random(size) < prevalence
    stated = expit(boldness * worlds.log_odds(truth, generator.standard_normal(size), prevalence, separation))
    yield from _probability_lines(study(truth, stated), prevalence, separation, boldness, "")


@experiment(SIZES, [1, 2.5], [1, 2])
def case_control(generator, sizes, separation, boldness):
    truth, prevalence = worlds.classes_of(sizes), 0.04
    stated = expit(boldness * worlds.log_odds(truth, generator.standard_normal(len(truth)), prevalence, separation))
    evaluation = study(truth, stated, setting=Setting(prevalence))
    yield from _probability_lines(evaluation, prevalence, separation, boldness, " at a stated prevalence")


@experiment(SIZES, [1, 2.5])
def net_benefit(generator, sizes, separation):
    truth, prevalence = worlds.classes_of(sizes), sizes[0] / sum(sizes)
    stated = expit(worlds.log_odds(truth, generator.standard_normal(len(truth)), prevalence, separation))
    for point in calibration.decision_curve(study(truth, stated)).points[9:50:20]:
        odds = point.risk / (1 - point.risk)
        cut = np.log(odds * (1 - prevalence) / prevalence) / separation + separation / 2
        found, alarms = worlds.ndtr(separation - cut), worlds.ndtr(-cut)
        yield ("Net benefit", point.risk), holds(point.model, prevalence * found - (1 - prevalence) * alarms * odds)


@cache
def true_class_figures(*world):
    shares = worlds.confusion(*world)
    truth, guess, weight = *np.indices(shares.shape).reshape(2, -1), {"sample_weight": shares.ravel()}
    figures = {"mcc": sklearn.matthews_corrcoef(truth, guess, **weight)}
    for key, weights in (("kappa", None), ("kappa_linear", "linear"), ("kappa_quadratic", "quadratic")):
        figures[key] = sklearn.cohen_kappa_score(truth, guess, weights=weights, **weight)
    for way in ("macro", "weighted"):
        averages = sklearn.precision_recall_fscore_support(truth, guess, average=way, **weight)
        figures |= {
            f"{way}_{key}": value for key, value in zip(("precision", "sensitivity", "f1"), averages, strict=False)
        }
    return figures


@experiment([(3, 1, 20), (3, 8, 60), (5, 1, 30), (5, 10, 200), (10, 4, 120), (10, 1, 500)], [0.5, 0.85, 0.97])
def many_classes(generator, shape, accuracy):
    classes, skew, size = shape
    cases = generator.multinomial(size, worlds.confusion(classes, skew, accuracy).ravel())
    truth, guess = np.indices((classes, classes)).reshape(2, -1)
    evaluation = study(truth, guess, counts=cases, classes=classes, class_order=tuple(range(classes)))
    for key, value in true_class_figures(classes, skew, accuracy).items():
        estimate = evaluation.classes.estimate(evaluation.class_metrics[key])
        line = (
            "Averages over many classes"
            if key.startswith(("macro", "weighted"))
            else "Kappas and MCC over many classes"
        )
        yield (PUBLISHED.get(estimate.technique, line), key), holds(estimate, value)
