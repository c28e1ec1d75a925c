"""How often is each conclusion drawn when it is false?"""

import numpy as np
from msgspec.structs import replace
from scipy.special import expit

from core.findings import calibration, costs, goals, groups, guessing, models, tables, threshold
from core.findings.gaps import Side
from core.findings.guessing import Guessing
from core.model import Model
from core.project import Goal, KeptTable
from core.stats.catalogue import METRICS
from core.stats.costs import Setting
from core.stats.counts import Counts
from core.stats.thresholds import Rule
from tests.benchmarks.coverage import worlds
from tests.benchmarks.coverage.worlds import SIZES, Binormal, verdict_experiment
from tests.studies import study, table


def _of_noise(evaluation, kind):
    verdict = guessing.against_guessing(evaluation).verdict
    yield ("Better than guessing", kind), verdict is Guessing.BETTER
    yield ("Worse than guessing, or a score that runs the other way", kind), verdict is Guessing.WORSE


def _of_useless_costs(evaluation, kind):
    yield ("Beats flagging everybody or nobody at some prices", kind), costs.break_even(evaluation) is not None
    yield ("Saves money", kind), costs.costs(evaluation).saving.side is Side.HIGHER


@verdict_experiment(SIZES, [0.5, 0.1, 0.02])
def coin_tosses(generator, sizes, flag_rate):
    counts = worlds.binomial_table(generator, sizes, (flag_rate, 1 - flag_rate))
    evaluation = table(counts, setting=Setting(None, sizes[1], sizes[0]))
    yield from _of_noise(evaluation, "table")
    yield from _of_useless_costs(evaluation, "table")


@verdict_experiment(SIZES)
def noise(generator, sizes):
    truth = worlds.classes_of(sizes)
    chosen = [Model("s", True, rule=Rule("cost"))]
    evaluation = study(truth, generator.random(len(truth)), models=chosen, setting=Setting(None, sizes[1], sizes[0]))
    yield from _of_noise(evaluation, "score")
    yield from _of_useless_costs(evaluation, "score")
    yield "A cheapest threshold is recommended", costs.at_cheapest_threshold(evaluation) is not None
    yield "The decision curve beats both", calibration.decision_curve(evaluation).useful is not None


@verdict_experiment([(3, 20), (5, 60), (10, 500)], [1, 10])
def noise_in_classes(generator, shape, skew):
    classes, size = shape
    shares = worlds.confusion(classes, skew, 1).diagonal()
    yield from _of_noise(study(*generator.choice(classes, (2, size), p=shares), classes=classes), "classes")


@verdict_experiment(SIZES, [0.6, 0.9, 0.98])
def equal_rates(generator, sizes, rate):
    counts, kept = (worlds.binomial_table(generator, sizes, (rate, rate)) for _ in "ba")
    true_precision = METRICS["precision"].value(Counts(*worlds.shares(0.05, (rate, rate))))
    aims = (Goal("sensitivity", rate), Goal("false_positive_rate", 1 - rate), Goal("precision", true_precision))
    evaluation = table(
        counts, kept=(KeptTable("A", Counts(*map(int, kept))),), goals=aims, setting=Setting(0.05, 10, 1)
    )
    yield "One class is served worse", guessing.positives_against_negatives(evaluation) is not Side.UNCLEAR
    for found in goals.goals(evaluation):
        yield ("A goal is met", found.metric.key), found.verdict is goals.Verdict.MET
        yield ("A goal is not met", found.metric.key), found.verdict is goals.Verdict.NOT_MET
    [both] = tables.against_present(evaluation)
    for key in ("sensitivity", "specificity", "precision"):
        yield ("One of two typed tables is ahead", key), both.gap(METRICS[key]).side is not Side.UNCLEAR
    yield ("One of two typed tables is ahead", "cost"), both.costs_per_case[2].side is not Side.UNCLEAR


@verdict_experiment(SIZES, [0.6, 0.9, 0.98])
def five_equal_tables(generator, sizes, rate):
    counts, *others = (Counts(*map(int, worlds.binomial_table(generator, sizes, (rate, rate)))) for _ in range(5))
    pairs = tables.every_pair(table(counts, kept=tuple(map(KeptTable, "ABCD", others, strict=True))))
    for key in ("sensitivity", "specificity"):
        sides = {pair.gap(METRICS[key]).side for pair in pairs}
        yield ("One of five typed tables is ahead", key), sides != {Side.UNCLEAR}


@verdict_experiment(SIZES, [0.7, 0.9], [Rule("youden"), Rule("sensitivity", 0.9), Rule("f1")])
def goals_at_chosen_thresholds(generator, sizes, area, rule):
    truth, world = worlds.classes_of(sizes), Binormal(area)
    evaluation = study(
        truth, world.scores(truth, generator.standard_normal(len(truth))), models=[Model("s", True, rule=rule)]
    )
    rates = zip(("sensitivity", "specificity"), world.rates(evaluation.threshold), strict=True)
    just_out_of_reach = tuple(Goal(key, min(rate + 1e-9, 1)) for key, rate in rates)
    for found in goals.goals(evaluation.of(replace(evaluation.project, goals=just_out_of_reach))):
        yield ("A goal is met, at a chosen threshold", found.metric.key), found.verdict is goals.Verdict.MET


@verdict_experiment([(59, 60), (100, 100), (400, 150)], [0.8, 0.95], ["sensitivity", "specificity"])
def assured_targets(generator, sizes, target, kind):
    truth, world = worlds.classes_of(sizes), Binormal(0.85)
    scores = world.scores(truth, generator.standard_normal(len(truth)))
    assured = threshold.assurance(study(truth, scores, models=[Model("s", True, rule=Rule(kind, target))])).assured
    yield "An assured target holds", world.rates(assured.threshold)[kind == "specificity"] < target


@verdict_experiment(SIZES, [(2, 0.3), (2, 0.9), (4, 0.6)], [11.0, None])
def equal_models(generator, sizes, kinship, cut):
    number, correlation = kinship
    truth, world = worlds.classes_of(sizes), Binormal(0.85)
    scores = [world.scores(truth, each) for each in worlds.correlated(generator, correlation, number, len(truth))]
    named = [Model(str(at), True, threshold=cut) for at in range(number)]
    evaluation = study(truth, *scores, models=named, setting=Setting(None, 5, 1))
    # Chosen thresholds differ by chance, so a verdict on them is false only when it points the wrong way.
    true = {
        model: dict(zip(("sensitivity", "specificity"), world.rates(model.threshold), strict=True))
        for model in evaluation.models
    }
    for rates in true.values():
        rates |= {"auc": 0, models.COST: -5 * sizes[0] * rates["sensitivity"] - sizes[1] * rates["specificity"]}

    def is_false(pair, key):
        real = np.sign(true[pair.a][key] - true[pair.b][key])
        return {Side.HIGHER: 1, Side.LOWER: -1}.get(pair.gaps[key].side, real) != real

    for key in ("auc", "sensitivity", "specificity"):
        yield ("One model is ahead", key), any(is_false(pair, key) for pair in models.comparisons(evaluation))
    winner = models.cheapest(evaluation).winner
    rivals = (rates[models.COST] for model, rates in true.items() if model is not winner)
    yield "One model is the cheapest", winner is not None and true[winner][models.COST] >= min(rivals)


@verdict_experiment(SIZES, [0.7, 0.9], [0.3, 0.9], [10.5, 11.8])
def like_for_like(generator, sizes, area, correlation, cut):
    truth, world = worlds.classes_of(sizes), Binormal(area)
    score, behind_the_rule = (
        world.scores(truth, each) for each in worlds.correlated(generator, correlation, 2, len(truth))
    )
    evaluation = study(truth, score, behind_the_rule >= cut, models=[Model("s", True, threshold=cut), Model("r")])
    found = models.like_for_like(models.comparisons(evaluation)[0])
    yield "Like for like, one is ahead", found and found.gap.side is not Side.UNCLEAR


@verdict_experiment([(2, 20), (2, 500), (5, 30), (5, 400), (20, 40)], [0.75, 0.97])
def equal_groups(generator, shape, area):
    number, size = shape
    truth, group = generator.random(number * size) < 0.3, np.repeat(np.arange(number), size)
    scores = Binormal(area).scores(truth, generator.standard_normal(len(truth)))
    found = groups.groups(study(truth, scores, groups=group, models=[Model("s", True, threshold=11)]))

    def differs(*keys):
        return any(found.gap(each, METRICS[key]).side is not Side.UNCLEAR for each in found.groups for key in keys)

    yield "A group differs on either error rate", differs("sensitivity", "specificity")
    for key in ("youden_j", "precision", "lr_positive", "f1", "auc"):
        yield ("A group differs on another figure", key), differs(key)


@verdict_experiment([(2, 30), (5, 30), (3, 300)], [0.6, 0.95])
def equals_in_classes(generator, shape, accuracy):
    number, size = shape
    truth = generator.integers(0, 4, number * size)
    guesses = np.where(generator.random((2, len(truth))) < accuracy, truth, generator.integers(0, 4, (2, len(truth))))
    evaluation = study(truth, *guesses, classes=4, groups=np.repeat(np.arange(number), size))
    found = groups.groups(evaluation)
    for key in ("accuracy", "macro_f1"):
        sides = {found.gap(each, evaluation.class_metrics[key]).side for each in found.groups}
        yield ("A group differs, over many classes", key), sides != {Side.UNCLEAR}
    yield (
        ("One model is ahead", "a class"),
        any(gap.side is not Side.UNCLEAR for gap in models.by_class(evaluation).values()),
    )
    yield ("One model is ahead", "classes"), models.comparisons(evaluation)[0].gaps["accuracy"].side is not Side.UNCLEAR


@verdict_experiment(SIZES, [1, 2.5], [None, 0.04])
def calibrated(generator, sizes, separation, stated_prevalence):
    prevalence = stated_prevalence or sizes[0] / sum(sizes)
    truth = worlds.classes_of(sizes) if stated_prevalence else generator.random(sum(sizes)) < prevalence
    stated = expit(worlds.log_odds(truth, generator.standard_normal(len(truth)), prevalence, separation))
    found = calibration.calibrated(study(truth, stated, setting=Setting(stated_prevalence)))
    yield "Calibration has a clear gap", found.clearest_gap is not None
    yield "The probabilities are too extreme or too timid", found.spread is not calibration.Spread.UNCLEAR
    yield "The probabilities are too high or too low", found.level is not Side.UNCLEAR
