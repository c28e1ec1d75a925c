"""Do intervals and verdicts hold with several rows for a patient, with only some cases checked, and with both?"""

from scipy.special import expit

from core.findings import calibration, costs, goals, groups, guessing, models
from core.findings.gaps import Side
from core.findings.guessing import Guessing
from core.model import Model
from core.project import Goal
from core.stats.catalogue import METRICS
from core.stats.costs import Setting
from core.stats.counts import Counts
from core.stats.thresholds import Rule
from tests.benchmarks.coverage import worlds
from tests.benchmarks.coverage.intervals import true_areas, true_class_figures
from tests.benchmarks.coverage.worlds import DESIGNS, Binormal, experiment, holds, verdict_experiment

CUT = 11.3


def _fixed(number):
    return [Model(str(at), True, threshold=CUT) for at in range(number)]


@experiment(DESIGNS, [0.8, 0.97])
def designed_figures(generator, design, area):
    world, other, (patient, truth, noises) = Binormal(area), Binormal(0.75), design.rows(generator, 2)
    scores = world.scores(truth, noises[0]), other.scores(truth, noises[1])
    evaluation = design.study(generator, patient, truth, scores[0] >= CUT, *scores, models=_fixed(2))
    if not evaluation.has_both_classes:
        return
    ours, theirs = (Counts(*worlds.shares(design.prevalence, each.rates(CUT))) for each in (world, other))
    for key, metric in METRICS.items():
        if metric.formula:
            yield (f"2×2 figures, with {design.name}", key), holds(evaluation.estimate(key), metric.value(ours))
    for key, value in true_areas(area, 1, design.prevalence).items():
        yield (f"Figures of a whole score, with {design.name}", key), holds(evaluation.estimate(key), value)
    gaps, line = models.comparisons(evaluation)[0].gaps, f"Differences of models, with {design.name}"
    yield (line, "auc"), holds(gaps["auc"].estimate, area - 0.75)
    for key in ("sensitivity", "specificity", "f1"):
        yield (line, key), holds(gaps[key].estimate, METRICS[key].value(ours) - METRICS[key].value(theirs))


@experiment([design for design in DESIGNS if design.checked < 1], [0.4, 1.2])
def among_the_unchecked(generator, design, lower):
    """At a threshold below the one that decided who was checked, where a few heavy cases stand for many."""
    world, (patient, truth, (noise,)) = Binormal(0.9), design.rows(generator)
    scores, model = world.scores(truth, noise), Model("s", True, threshold=CUT - lower)
    evaluation = design.study(generator, patient, truth, scores >= CUT, scores, models=[model])
    if not evaluation.has_both_classes:
        return
    table = Counts(*worlds.shares(design.prevalence, world.rates(CUT - lower)))
    for key in ("sensitivity", "specificity", "precision", "npv", "flag_rate"):
        line = f"2×2 figures among the unchecked, with {design.name}"
        yield (line, key), holds(evaluation.estimate(key), METRICS[key].value(table))


@experiment([design for design in DESIGNS if design.checked < 1], [0.75, 0.95])
def two_readers(generator, design, area):
    """Whatever either flags is checked, so only a case that both miss is heavy."""
    readers, (patient, truth, noises) = (Binormal(0.95), Binormal(area)), design.rows(generator, 2)
    a, b = (reader.scores(truth, noise) for reader, noise in zip(readers, noises, strict=True))
    evaluation = design.study(generator, patient, truth, (a >= CUT) | (b >= CUT), a, b, models=_fixed(2))
    if not evaluation.has_both_classes:
        return
    ours, theirs = (Counts(*worlds.shares(design.prevalence, each.rates(CUT))) for each in readers)
    for key in ("sensitivity", "specificity", "precision", "npv", "f1"):
        gap, metric = models.comparisons(evaluation)[0].gaps[key].estimate, METRICS[key]
        line = f"Differences of models, with {design.name}"
        yield (line, key), holds(gap, metric.value(ours) - metric.value(theirs))


@experiment(DESIGNS, [1, 2])
def designed_probabilities(generator, design, boldness):
    patient, truth, (noise,) = design.rows(generator)
    stated = expit(boldness * worlds.log_odds(truth, noise, design.prevalence, 1.5))
    evaluation = design.study(generator, patient, truth, noise + 1.5 * truth > 1.3, stated)
    for key, value in worlds.true_losses(design.prevalence, 1.5, boldness).items():
        yield (f"Figures of probabilities, with {design.name}", key), holds(evaluation.estimate(key), value)


@experiment(DESIGNS)
def designed_thresholds(generator, design):
    world, (patient, truth, (noise,)) = Binormal(0.85), design.rows(generator)
    scores, chosen = world.scores(truth, noise), [Model("s", True, rule=Rule("youden"))]
    evaluation = design.study(generator, patient, truth, scores >= CUT, scores, models=chosen)
    for key, rate in zip(("sensitivity", "specificity"), world.rates(evaluation.threshold), strict=True):
        yield (
            (f"Rates at a chosen threshold, with {design.name}", key),
            holds(evaluation.judged.estimate(METRICS[key]), rate),
        )


@experiment(DESIGNS, [0.6, 0.95])
def designed_classes(generator, design, accuracy):
    """A patient keeps a class, and often the guess at it too."""
    patient, _, (noise,) = design.rows(generator)
    shares = worlds.confusion(3, 3, accuracy)
    truth = generator.choice(3, design.patients, p=shares.sum(axis=1))[patient]
    steps = (shares / shares.sum(axis=1, keepdims=True)).cumsum(axis=1)
    guess = (worlds.ndtr(noise)[:, None] > steps[truth, :-1]).sum(axis=1)
    evaluation = design.study(generator, patient, truth, guess == 2, guess, classes=3, class_order=(0, 1, 2))
    for key, value in true_class_figures(3, 3, accuracy).items():
        estimate = evaluation.classes.estimate(evaluation.class_metrics[key])
        yield (f"Figures over many classes, with {design.name}", key), holds(estimate, value)


@verdict_experiment(DESIGNS)
def designed_equals(generator, design):
    world, (patient, truth, noises) = Binormal(0.85), design.rows(generator, 2)
    scores, (found, cleared) = world.scores(truth, noises), world.rates(CUT)
    aims, line = (Goal("sensitivity", found), Goal("specificity", cleared)), f"Other verdicts, with {design.name}"
    choices = {"models": _fixed(2), "goals": aims, "setting": Setting(None, 5, 1), "groups": patient % 3}
    evaluation = design.study(generator, patient, truth, scores[0] >= CUT, *scores, **choices)
    if not evaluation.has_both_classes:
        return
    for goal in goals.goals(evaluation):
        for verdict in (goals.Verdict.MET, goals.Verdict.NOT_MET):
            yield (f"A goal is met or not met, with {design.name}", goal.metric.key, verdict), goal.verdict is verdict
    for key in ("auc", "sensitivity", "specificity", models.COST):
        yield (line, "models", key), models.comparisons(evaluation)[0].gaps[key].side is not Side.UNCLEAR
    by_group = groups.groups(evaluation)
    for keys in (("sensitivity", "specificity"), ("auc",)):
        sides = {by_group.gap(each, METRICS[key]).side for each in by_group.groups for key in keys}
        yield (line, "groups", *keys), sides != {Side.UNCLEAR}


@verdict_experiment(DESIGNS)
def designed_noise(generator, design):
    patient, truth, (noise, other) = design.rows(generator, 2)
    line, setting = f"Other verdicts, with {design.name}", Setting(None, 1 - design.prevalence, design.prevalence)
    evaluation = design.study(generator, patient, truth, noise >= 1, 10 + noise, setting=setting)
    if not evaluation.has_both_classes:
        return
    yield (line, "guessing"), guessing.against_guessing(evaluation).verdict is Guessing.BETTER
    yield (line, "saving"), costs.costs(evaluation).saving.side is Side.HIGHER
    stated = expit(worlds.log_odds(truth, other, design.prevalence, 1.5))
    found = calibration.calibrated(design.study(generator, patient, truth, other + 1.5 * truth > 1.3, stated))
    if found is None:
        return
    yield (line, "calibration gap"), found.clearest_gap is not None
    yield (line, "calibration slope"), found.spread is not calibration.Spread.UNCLEAR
    yield (line, "calibration level"), found.level is not Side.UNCLEAR
    world = Binormal(0.85)
    scores, chosen = world.scores(truth, other), [Model("s", True, rule=Rule("sensitivity", 0.7, assured=True))]
    assured = design.study(generator, patient, truth, scores >= CUT, scores, models=chosen)
    yield (line, "assured"), not assured.lacks_cases_to_assure and world.rates(assured.threshold)[0] < 0.7
