"""How often is a steady model said to have got worse, or alike groups to differ? And is a real change found?"""

import numpy as np
from msgspec.structs import replace
from scipy.special import expit

from core.analysis import Analysis
from core.dataset import Written
from core.evaluation import evaluate
from core.findings import fairness, groups, trend, validation
from core.findings.change import Change
from core.findings.gaps import Side
from core.findings.trend import Direction
from core.model import Model
from core.stats.catalogue import METRICS
from core.stats.counts import Counts
from core.stats.thresholds import Rule
from core.uses import Cut
from tests.benchmarks.coverage import worlds
from tests.benchmarks.coverage.worlds import DESIGNS, POWER, SIZES, Binormal, experiment, holds, verdict_experiment
from tests.checking import by_month, with_cohorts
from tests.studies import study

CUT = 11.0
FIXED = [Model("s", True, threshold=CUT)]
BAD = (Change.WORSE, Change.TRADED)


def _cohort(generator, sizes, area, models=FIXED):
    truth = worlds.classes_of(sizes)
    return study(truth, Binormal(area).scores(truth, generator.standard_normal(len(truth))), models=models)


def _designed(generator, design, area=0.85, **choices):
    patient, truth, (noise,) = design.rows(generator)
    scores = Binormal(area).scores(truth, noise)
    return design.study(generator, patient, truth, scores >= CUT, scores, models=FIXED, **choices)


def _guesses(generator, truth, accuracy):
    return np.where(generator.random(len(truth)) < accuracy, truth, generator.integers(0, 4, len(truth)))


def _is_said_worse(original, *others):
    return any(found.verdict() in BAD for found in validation.validations(with_cohorts(original, *others)))


@verdict_experiment(SIZES, [0.75, 0.95], [None, Rule("youden"), Rule("sensitivity", 0.9)])
def steady_cohorts(generator, sizes, area, rule):
    original = _cohort(generator, sizes, area, [Model("s", True, rule=rule)] if rule else FIXED)
    others = [_cohort(generator, each, area) for each in (sizes, (600, 900), (20, 200))]
    for kind, some in (("alike", others[:1]), ("large", others[1:2]), ("three", others)):
        yield ("It got worse on new data", kind), _is_said_worse(original, *some)


@verdict_experiment(DESIGNS)
def steady_designed_cohorts(generator, design):
    yield f"It got worse on new data, with {design.name}", _is_said_worse(*(_designed(generator, design) for _ in "ab"))


@verdict_experiment([(25, 75), (250, 750)], [0.5, 1.5])
def steady_cohorts_at_work(generator, sizes, skew):
    """Both edges of a grey zone are chosen from the original data, and the amounts are log-normal."""
    models = [Model("s", True, rule=Rule("specificity", 0.95), second=Cut(rule=Rule("sensitivity", 0.95)))]

    def cohort(sizes):
        truth = worlds.classes_of(sizes)
        scores, amounts = (
            Binormal(0.85).scores(truth, generator.standard_normal(len(truth))),
            generator.lognormal(4, skew, len(truth)),
        )
        return study(truth, scores, models=models, design={"amounts": amounts})

    original = cohort(sizes)
    for kind, its in (("alike", sizes), ("large", (600, 900))):
        yield ("It got worse on new data, with a grey zone and amounts", kind), _is_said_worse(original, cohort(its))


@verdict_experiment([200, 2000], [0.8, 0.95])
def steady_confidences(generator, size, target):
    models = [Model("m", certainty="sure", unreviewed=Cut(rule=Rule("precision", target)))]

    def cohort(size):
        truth, sure = generator.integers(0, 4, size), generator.uniform(0.3, 1, size)
        plain = study(truth, _guesses(generator, truth, sure), classes=4)
        results = (replace(plain.dataset.results[0], certainty=sure),)
        return evaluate(replace(plain.project, models=tuple(models)), Analysis(replace(plain.dataset, results=results)))

    yield "It got worse on new data, with a cut on confidence", _is_said_worse(cohort(size), cohort(2000))


@verdict_experiment([60, 1000], [0.6, 0.95])
def steady_cohorts_of_classes(generator, size, accuracy):
    """The commonest class is also the easiest, and becomes the rarest."""
    truths = (generator.choice(4, size, p=shares) for shares in ([0.4, 0.3, 0.2, 0.1], [0.1, 0.2, 0.3, 0.4]))
    sets = (study(each, _guesses(generator, each, accuracy - 0.1 * each), classes=4) for each in truths)
    yield "It got worse on new data, over many classes", _is_said_worse(*sets)


@verdict_experiment([*SIZES, (1000, 1000)], [0.75, 0.95])
def cohorts_at_the_margin(generator, sizes, area):
    """The drop in AUC is just the one that “it held up” rules out."""
    sets = (_cohort(generator, sizes, each) for each in (area, area - validation.TOLERATED_IN_AUC))
    (found,) = validation.validations(with_cohorts(*sets))
    yield "It held up", found.verdict() in (Change.HELD, Change.BETTER)


@verdict_experiment(SIZES)
def alike_cohorts(generator, sizes):
    truths = generator.random((2, sum(sizes))) < sizes[0] / sum(sizes)
    sets = (
        study(each, Binormal(0.85).scores(each, generator.standard_normal(len(each))), models=FIXED) for each in truths
    )
    (found,) = validation.validations(with_cohorts(*sets))
    yield "The new cases differ, in their scores", found.results_shift().is_clear
    yield "The new cases differ, in prevalence", found.gap(METRICS["prevalence"]).side is not Side.UNCLEAR


@verdict_experiment([(100, 300), (300, 900)], [0.85, 0.8, 0.75])
def worse_cohorts(generator, sizes, area):
    (found,) = validation.validations(with_cohorts(_cohort(generator, sizes, 0.85), _cohort(generator, sizes, area)))
    if area == 0.85:
        yield f"{POWER}An AUC of 0.85 holds up on new data", found.verdict() in (Change.HELD, Change.BETTER)
    else:
        yield f"{POWER}An AUC of 0.85 is lower on new data", found.verdict() in BAD


@experiment(SIZES, [0.75, 0.95])
def differences_of_cohorts(generator, sizes, area):
    (found,) = validation.validations(with_cohorts(_cohort(generator, sizes, 0.85), _cohort(generator, sizes, area)))
    new, old = ((each, *Binormal(each).rates(CUT)) for each in (area, 0.85))
    for metric, gap in zip(found.main, np.subtract(new, old), strict=True):
        yield ("Difference on new data", metric.key), holds(found.gap(metric).estimate, gap)


def _history(generator, period, area, prevalence=0.25):
    truth = generator.random(len(period)) < prevalence
    scores = Binormal(area).scores(truth, generator.standard_normal(len(truth)))
    return trend.history(study(truth, scores, models=FIXED, design=by_month(period)))


@verdict_experiment([(2, 100), (6, 20), (12, 200), (36, 12), (60, 60)], [0.75, 0.97], [False, True])
def steady_periods(generator, shape, area, is_growing):
    """As it grows, the volume rises tenfold and the positives become four times rarer."""
    number, size = shape
    period = np.repeat(np.arange(number), (size * np.geomspace(1, 10 if is_growing else 1, number)).astype(int))
    found = _history(generator, period, area, 0.4 - 0.3 * period / number if is_growing else 0.25)
    yield "It got worse over time", found.verdict in BAD
    yield "It changed over time, either way", found.verdict is not Change.UNCLEAR
    yield "One period was clearly worse", any(found.trend(metric).lapse for metric in found.main)
    for key in ("youden_j", "lr_positive", *(() if is_growing else ("precision", "f1", "flag_rate"))):
        yield ("Another figure has a trend", key), found.trend(METRICS[key]).direction is not Direction.UNCLEAR


@verdict_experiment([(6, 1000), (12, 2000), (36, 500)], [0.01, 0.03])
def wobbling_periods(generator, shape, spread):
    """Each period has its own AUC, in no order."""
    period = np.repeat(np.arange(shape[0]), shape[1])
    found = _history(generator, period, generator.normal(0.85, spread, shape[0])[period])
    yield "It got worse over time, where periods merely differ", found.verdict in BAD


@verdict_experiment([(6, 100), (12, 300)], [1, 2])
def steady_calibration(generator, shape, boldness):
    period, truth = np.repeat(np.arange(shape[0]), shape[1]), generator.random(np.prod(shape)) < 0.2
    stated = expit(boldness * worlds.log_odds(truth, generator.standard_normal(len(truth)), 0.2, 1.5))
    found = trend.history(study(truth, stated, design=by_month(period)))
    for key in ("brier", "calibration_slope", "calibration_intercept", "average_precision", "ks"):
        yield ("Another figure has a trend", key), found.trend(METRICS[key]).direction is not Direction.UNCLEAR


def _weighted(generator, size, area=0.85):
    """One negative in ten is sampled, and the weights vary besides."""
    truth = generator.random(size) < 0.4
    weights = np.where(truth, 1, 10) * generator.lognormal(0, 0.6, size)
    return truth, Binormal(area).scores(truth, generator.standard_normal(size)), {"sampling_weights": weights}


@verdict_experiment([120, 1200])
def steady_with_weights(generator, size):
    sets = [_weighted(generator, size) for _ in "ab"]
    both = (study(truth, scores, models=FIXED, design=design) for truth, scores, design in sets)
    yield "It got worse on new data, with weights", _is_said_worse(*both)
    (truth, scores, design), place = sets[0], np.arange(size)
    evaluation = study(truth, scores, models=FIXED, groups=place % 3, design=design | by_month(place * 6 // size))
    yield "It got worse over time, with weights", trend.history(evaluation).verdict in BAD
    yield from _of_alike_groups(evaluation, ", with weights")


@verdict_experiment(DESIGNS, [0, 1])
def steady_designed_periods(generator, design, stays):
    """A patient's rows fall in any months, or else in two neighbouring ones."""
    patient, truth, (noise,) = design.rows(generator)
    period = generator.integers(0, 5, design.patients)[patient] + generator.integers(0, 2, len(patient))
    period, scores = period if stays else generator.integers(0, 6, len(patient)), Binormal(0.85).scores(truth, noise)
    evaluation = design.study(generator, patient, truth, scores >= CUT, scores, models=FIXED)
    found = trend.history(evaluate(evaluation.project, Analysis(replace(evaluation.dataset, **by_month(period)))))
    yield f"It got worse over time, with {design.name}", found.verdict in BAD


@verdict_experiment([(6, 40), (12, 200)], [0.6, 0.95])
def steady_periods_of_classes(generator, shape, accuracy):
    period, truth = (
        np.repeat(np.arange(shape[0]), shape[1]),
        generator.choice(4, np.prod(shape), p=[0.4, 0.3, 0.2, 0.1]),
    )
    found = trend.history(study(truth, _guesses(generator, truth, accuracy), classes=4, design=by_month(period)))
    yield "It got worse over time, over many classes", found.verdict in BAD


@verdict_experiment([(6, 1000), (12, 100), (12, 400), (36, 100)], [0.05, 0.1])
def declining_periods(generator, shape, drop):
    number, size = shape
    period = np.repeat(np.arange(number), size)
    slide, step = (
        _history(generator, period, 0.85 - drop * each) for each in (period / (number - 1), period >= number // 2)
    )
    yield f"{POWER}An AUC of 0.85 slides over time", slide.verdict in BAD
    yield f"{POWER}An AUC of 0.85 steps down halfway", step.verdict in BAD
    drift = step.trend(METRICS["auc"]).drift
    yield "A step began outside the periods named", drift and not drift.around[0] <= number // 2 <= drift.around[1]


@experiment([(6, 1000), (12, 100), (12, 400)], [0.05, 0.1], [False, True])
def sizes_of_declines(generator, shape, drop, is_step):
    """Among those that are found, since only they are given a range."""
    period = np.repeat(np.arange(shape[0]), shape[1])
    areas = 0.85 - drop * (period >= shape[0] // 2 if is_step else period / (shape[0] - 1))
    drift = _history(generator, period, areas).trend(METRICS["auc"]).drift
    yield "Size of a change over time", drift and holds(drift.change, -drop)


@experiment([(3, 30), (12, 100)], [0.75, 0.95])
def slopes(generator, shape, area):
    period = np.repeat(np.arange(shape[0]), shape[1])
    found = _history(generator, period, area - 0.1 * period / shape[0])
    yield "Slope over time", holds(found.trend(METRICS["auc"]).slope, -0.1 / shape[0])


def _of_alike_groups(evaluation, kind=""):
    found, by_group = fairness.unequal(evaluation), groups.groups(evaluation)
    against_the_rest = {by_group.gap(each, metric).side for each in by_group.groups for metric in by_group.main}
    yield f"A first page tells of a gap between groups{kind}", bool(found) or against_the_rest != {Side.UNCLEAR}


@verdict_experiment([(2, 20), (2, 500), (5, 30), (5, 400), (20, 40)], [0.75, 0.97])
def fair_groups(generator, shape, area):
    truth, group = generator.random(np.prod(shape)) < 0.3, np.repeat(np.arange(shape[0]), shape[1])
    scores = Binormal(area).scores(truth, generator.standard_normal(len(truth)))
    yield from _of_alike_groups(study(truth, scores, groups=group, models=FIXED))


@verdict_experiment([120, 2400])
def fair_crossed_groups(generator, size):
    truth, group = generator.random(size) < 0.3, np.arange(size) % 6
    plain = study(truth, Binormal(0.8).scores(truth, generator.standard_normal(size)), groups=group, models=FIXED)
    alone = Written(group // 2, ("a", "b", "c")), Written(group % 2, ("f", "m"))
    project = replace(plain.project, source=replace(plain.source, group="site", second_group="sex"))
    yield from _of_alike_groups(evaluate(project, Analysis(replace(plain.dataset, crossed=alone))), ", by two columns")


@verdict_experiment(DESIGNS)
def fair_designed_groups(generator, design):
    patient, truth, (noise,) = design.rows(generator)
    scores = Binormal(0.85).scores(truth, noise)
    evaluation = design.study(generator, patient, truth, scores >= CUT, scores, models=FIXED, groups=patient % 3)
    yield from _of_alike_groups(evaluation, f", with {design.name}")


@experiment([worlds.Design(size, 0.3) for size in (60, 600)] + DESIGNS[:2] + DESIGNS[4::2], [0.8, 0.95])
def ratios_of_groups(generator, design, area):
    patient, truth, (noise,) = design.rows(generator)
    scores = Binormal(np.where(patient % 2, 0.75, area)).scores(truth, noise)
    choices = {"models": FIXED, "groups": patient % 2, "reference_group": "g1"}
    found = fairness.fairness(design.study(generator, patient, truth, scores >= CUT, scores, **choices))
    ours, theirs = (Counts(*worlds.shares(design.prevalence, Binormal(each).rates(CUT))) for each in (area, 0.75))
    for metric in (*found.rates, METRICS["f1"]):
        kind, a, b = design.name or "independent rows", metric.value(ours), metric.value(theirs)
        yield (f"Ratio of two groups, with {kind}", metric.key), holds(found.ratio("g0", metric), a / b)
        yield (f"Difference of two groups, with {kind}", metric.key), holds(found.gap("g0", metric).estimate, a - b)
