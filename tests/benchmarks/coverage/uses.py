"""Do the intervals and verdicts hold for money, grey zones, confidences, one case and new cases?"""

from itertools import pairwise

import numpy as np
from msgspec.structs import replace
from scipy.special import expit

from core.analysis import Analysis
from core.dataset import Result
from core.evaluation import evaluate
from core.findings import amounts, costs, new_cases
from core.findings.automation import automation, reachable_share
from core.findings.gaps import Side
from core.findings.one_case import one_case
from core.findings.recommendation import recommendation
from core.findings.rivals import outdone
from core.findings.zones import Place, zones
from core.model import Combination, Model
from core.stats.costs import Setting
from core.stats.thresholds import Rule
from core.uses import Cut, OneCase
from tests.benchmarks.coverage import worlds
from tests.benchmarks.coverage.worlds import POWER, SIZES, Binormal, Design, experiment, holds, verdict_experiment
from tests.studies import study

STUDIES = [Design(50, 0.2), Design(100, 0.25), Design(500, 0.05), Design(600, 0.4)]
STUDIES += [Design(60, 0.4, 0.6), Design(5000, 0.03, None, 0.1)]
CUT, MEAN, SUCCESS = 11.0, 100, 0.3


def _amounts(generator, patient, spread):
    """Log-normal, with a mean of `MEAN`. At a spread of 1.2 a tenth of the cases hold half of the money."""
    return MEAN * np.exp(spread * generator.standard_normal(patient.max() + 1) - spread**2 / 2)[patient]


def _with_amounts(evaluation, values):
    project = replace(evaluation.project, source=replace(evaluation.project.source, amount="amount"))
    return evaluate(project, Analysis(replace(evaluation.dataset, amounts=values)))


def _setting(design):
    """Flagging everybody just breaks even, which is where a model has most to offer, and noise most to seem to."""
    return Setting(cost_action=MEAN * SUCCESS * design.prevalence, success_rate=SUCCESS)


@experiment(STUDIES, [0.5, 1.2], [None, Rule("cost")])
def money(generator, design, spread, rule):
    world, (patient, truth, (noise,)), setting = Binormal(0.85), design.rows(generator), _setting(design)
    scores, model = world.scores(truth, noise), Model("s", True, threshold=None if rule else CUT, rule=rule)
    plain = design.study(generator, patient, truth, scores >= CUT, scores, models=[model], setting=setting)
    if not plain.has_both_classes:
        return
    evaluation = _with_amounts(plain, _amounts(generator, patient, spread))
    tp, fp, *_ = worlds.shares(design.prevalence, rates := world.rates(evaluation.threshold))
    total = evaluation.counts.total * ((tp + fp) * setting.cost_action - tp * MEAN * SUCCESS)
    at = "a chosen threshold" if rule else "a fixed threshold"
    yield ("Total with amounts", at), holds(costs.costs(evaluation).expected, total)
    yield ("Saving with amounts", at), holds(costs.costs(evaluation).saving.estimate, -total)
    yield ("Share of the money caught", at), holds(amounts.caught(evaluation).expected, rates[0])


@experiment([each for each in worlds.DESIGNS if each.checked < 1], [None, Rule("cost")])
def money_on_counted_flags(generator, design, rule):
    """The fixed threshold lies among the rows that were seldom checked."""
    world, (patient, truth, (noise,)) = Binormal(0.85), design.rows(generator)
    setting = Setting(benefit_tp=1, cost_action=design.prevalence)
    scores, model = world.scores(truth, noise), Model("s", True, threshold=None if rule else CUT, rule=rule)
    found = design.study(generator, patient, truth, scores >= CUT + 1, scores, models=[model], setting=setting)
    if found.has_both_classes:
        rates, at = world.rates(found.threshold), "a chosen threshold" if rule else "a fixed threshold"
        tp, fp, *_ = worlds.shares(design.prevalence, rates)
        total = found.counts.total * ((tp + fp) * design.prevalence - tp)
        yield ("Total with counted flags", at), holds(costs.costs(found).expected, total)
        zoned = evaluate(found.project.with_model(second=Cut(CUT + 1)), found.analysis)
        if not rule and (parted := zones(zoned)):
            above = sum(worlds.shares(design.prevalence, world.rates(CUT + 1))[:2])
            yield "A zone's counted share", holds(parted.share(Place.BETWEEN), tp + fp - above)


@verdict_experiment(STUDIES, [0.5, 1.2])
def money_from_noise(generator, design, spread):
    patient, truth, (noise,) = design.rows(generator)
    plain = design.study(generator, patient, truth, noise >= 1, 10 + noise, setting=_setting(design))
    if plain.has_both_classes:
        found = recommendation(_with_amounts(plain, _amounts(generator, patient, spread)))
        yield "A useless score is recommended, with amounts", found.is_to_use


def _true_gain(found, design, spread, setting):
    """Per case, of ranking by value at its threshold over ranking by probability at its own. By summing over a grid."""
    noise, heights = np.linspace(-6, 6, 601), np.linspace(-5, 5, 201)[:, None]
    weights = np.exp(-(noise**2 + heights**2) / 2)
    values, gain = MEAN * np.exp(spread * heights - spread**2 / 2), 0
    for is_positive, share in ((1, design.prevalence), (0, 1 - design.prevalence)):
        chance = expit(worlds.log_odds(is_positive, noise, design.prevalence, 1.5))
        extra = (chance * values >= found.valued.threshold).astype(int) - (chance >= found.plain.threshold)
        gain += share * np.average(extra * (is_positive * SUCCESS * values - setting.cost_action), weights=weights)
    return gain


def _by_value(generator, design, spread):
    (patient, truth, (noise,)), setting = design.rows(generator), _setting(design)
    chance = expit(worlds.log_odds(truth, noise, design.prevalence, 1.5))
    plain = design.study(generator, patient, truth, noise + 1.5 * truth > 1.3, chance, setting=setting)
    found = plain.has_both_classes and amounts.by_value(_with_amounts(plain, _amounts(generator, patient, spread)))
    return found, found and plain.counts.total * _true_gain(found, design, spread, setting)


@experiment(STUDIES[1:], [0.1, 1.2])
def gain_by_value(generator, design, spread):
    found, gain = _by_value(generator, design, spread)
    yield "Gain from ranking by expected value", holds(found.gain.estimate, gain) if found else None


@verdict_experiment([*STUDIES[1:], Design(5000, 0.2)], [0.1, 1.2])
def ranking_by_value(generator, design, spread):
    found, gain = _by_value(generator, design, spread)
    if found:
        said = {Side.HIGHER: 1, Side.LOWER: -1}.get(found.gain.side, 0)
        yield "Ranking by expected value gains, or loses", bool(said and said != np.sign(gain))
        if spread > 1 and design.patients > 500 and not design.name:
            yield f"{POWER}Ranking by expected value gains", said > 0


def _chance(prior, world, low, high):
    (found, cleared), (found_above, cleared_above) = world.rates(low), world.rates(high)
    positives, negatives = prior * (found - found_above), (1 - prior) * (cleared_above - cleared)
    return positives / (positives + negatives) if positives + negatives else np.nan


@experiment(STUDIES, [0.75, 0.92], [False, True])
def grey_zones(generator, design, area, is_chosen):
    world, (patient, truth, (noise,)) = Binormal(area), design.rows(generator)
    scores = world.scores(truth, noise)
    model = Model("s", True, threshold=11.6, second=Cut(10.2))
    if is_chosen:
        model = Model("s", True, rule=Rule("specificity", 0.95), second=Cut(rule=Rule("sensitivity", 0.95)))
    case = OneCase((10 + 2 * generator.random(),), prior=0.1)
    evaluation = design.study(generator, patient, truth, scores >= CUT, scores, models=[model], case=case)
    if not evaluation.has_both_classes or (found := zones(evaluation)).is_needless:
        return
    edges, at = (-np.inf, found.loose.threshold, found.strict.threshold, np.inf), "chosen" if is_chosen else "fixed"
    ends = dict(zip(Place, pairwise(edges), strict=True))
    for place, part in found.parts.items():
        yield ("Chance in a zone", at, place), holds(part.chance(), _chance(design.prevalence, world, *ends[place]))
    chance = one_case(evaluation)
    yield ("Chance for one case", at), holds(chance.after, _chance(case.prior, world, *ends[chance.where[evaluation]]))
    span = chance.closer.where[evaluation] if chance.closer else ends[chance.where[evaluation]]
    yield ("Chance for one case, as told", at), holds(chance.told.after, _chance(case.prior, world, *span))


@experiment(STUDIES[:5], [False, True])
def two_results(generator, design, is_chosen):
    """The tests are independent within each class, so the odds multiply."""
    world, (patient, truth, (first,)) = Binormal(0.8), design.rows(generator)
    scores = [world.scores(truth, noise) for noise in (first, generator.standard_normal(len(truth)))]
    tests = [Model(name, True, threshold=None if is_chosen else 10.6) for name in "ab"]
    case = OneCase(tuple((9.6 + 2 * generator.random(2)).tolist()), prior=0.2)
    plain = design.study(generator, patient, truth, truth, *scores, models=tests, case=case)
    if plain.has_both_classes:
        found, chance = one_case(plain.of(plain.project.with_combination(Combination.ALL).showing(2))), case.prior
        for test, is_flagged in found.where.items():
            chance = _chance(chance, world, *((test.threshold, np.inf) if is_flagged else (-np.inf, test.threshold)))
        yield ("Chance for one case, from two tests", is_chosen), holds(found.after, chance)


@verdict_experiment(SIZES, [0.5, 0.1])
def a_useless_result(generator, sizes, flag_rate):
    truth = worlds.classes_of(sizes)
    evaluation = study(truth, generator.random(len(truth)) < flag_rate, case=OneCase((True,), prior=0.3))
    yield "A useless result changes the chance", one_case(evaluation).move is not Side.UNCLEAR


@verdict_experiment(SIZES)
def a_useless_score(generator, sizes):
    truth = worlds.classes_of(sizes)
    scores, case = generator.random(len(truth)), OneCase((generator.random(),))
    evaluation = study(truth, scores, models=[Model("s", True, threshold=0.2)], case=case)
    yield "The nearest cases differ from the rest of their zone", one_case(evaluation).closer is not None


@verdict_experiment(SIZES, [0.75, 0.95], [False, True])
def a_rule_as_good_as_any_threshold(generator, sizes, area, has_costs):
    """The rule is an equally good score at its best threshold, which these prices also make the cheapest."""
    world, truth = Binormal(area), worlds.classes_of(sizes)
    first, second = (world.scores(truth, noise) for noise in worlds.correlated(generator, 0.5, 2, len(truth)))
    setting = Setting(cost_fn=sizes[1] / sizes[0], cost_fp=1) if has_costs else Setting()
    found = outdone(study(truth, first >= 10 + world.mean / 2, second, setting=setting))
    yield "One threshold of a score beats a rule", found is not None


ANSWERS = [Design(40, 1), Design(200, 1), Design(1500, 1), Design(60, 1, 0.6)]


def _with_confidences(generator, design, accuracy, target):
    world, (patient, _, (noise,)) = Binormal(0.85), design.rows(generator)
    is_right = (generator.random(design.patients) < accuracy)[patient]
    truth = generator.integers(0, 4, len(patient))
    cut = Cut(rule=Rule("precision", target)) if target else Cut(CUT)
    plain = study(truth, np.where(is_right, truth, (truth + 1) % 4), classes=4, design={"case_codes": patient})
    result = Result(plain.dataset.results[0].values, certainty=world.scores(is_right, noise))
    project = replace(plain.project, models=(Model("m", certainty="sure", unreviewed=cut),))
    return evaluate(project, Analysis(replace(plain.dataset, results=(result,)))), world


def _answers(generator, design, accuracy, target):
    """What goes through, and the true shares of all answers that go through right and wrong."""
    evaluation, world = _with_confidences(generator, design, accuracy, target)
    found = automation(evaluation)
    right, wrong, *_ = worlds.shares(accuracy, world.rates(found.passing.threshold))
    return found, right, wrong


@verdict_experiment(ANSWERS, [0.9, 0.97])
def equal_labels(generator, design, target):
    found, right, wrong = _answers(generator, design, 0.7, target)
    yield "One label misses the target", bool(found.short_of_target) and right >= target * (right + wrong)


@experiment(ANSWERS, [0.7, 0.9], [None, 0.9, 0.97])
def confidences(generator, design, accuracy, target):
    found, right, wrong = _answers(generator, design, accuracy, target)
    at = "for a target" if target else "fixed"
    yield ("Share that goes through unreviewed", at), holds(found.share, right + wrong)
    yield ("Accuracy of what goes through", at), holds(found.expected, right / (right + wrong))


@experiment(ANSWERS, [0.7, 0.88], [0.9, 0.97])
def reachable_shares(generator, design, accuracy, target):
    evaluation, world = _with_confidences(generator, design, accuracy, target)
    found, specificity = world.rates(np.linspace(5, 16, 2000))
    right, wrong = accuracy * found, (1 - accuracy) * (1 - specificity)
    truth = (right + wrong)[right >= target * (right + wrong)].max()
    yield "Share that could go through at a target", holds(reachable_share(evaluation), truth)


def _new_cases(generator, design, world, size, rule, shift=0):
    patient, truth, (noise,) = design.rows(generator)
    scores, model = world.scores(truth, noise), Model("s", True, threshold=None if rule else CUT, rule=rule)
    evaluation = design.study(generator, patient, truth, scores >= CUT, scores, models=[model])
    outcomes = generator.random(size) < design.prevalence
    new = study(outcomes, world.scores(outcomes, generator.standard_normal(size)) + shift).dataset
    flagged = new_cases.flag(evaluation, new, "new") if evaluation.has_both_classes else None
    return evaluation, flagged, outcomes


@experiment(STUDIES, [40, 3000], [None, Rule("youden")])
def flags_to_be_right(generator, design, size, rule):
    evaluation, flagged, outcomes = _new_cases(generator, design, Binormal(0.85), size, rule)
    if flagged and (found := new_cases.outlook(evaluation, flagged.batch)):
        yield "How many new flags are right", holds(found.right, (outcomes & (flagged.predictions == 0)).sum())


@experiment(STUDIES[1:], [60, 3000], [False, True])
def gain_from_flags(generator, design, size, is_by_value):
    def drawn(design):
        patient, truth, (noise,) = design.rows(generator)
        chance = expit(worlds.log_odds(truth, noise, design.prevalence, 1.5))
        plain = design.study(generator, patient, truth, noise + 1.5 * truth > 1.3, chance, setting=setting)
        return _with_amounts(plain, _amounts(generator, patient, 1)), truth

    setting = _setting(design)
    (old, _), (new, outcomes) = drawn(design), drawn(Design(size, design.prevalence))
    if not (old.has_both_classes and (ranked := amounts.by_value(old))):
        return
    model, values = ranked.valued if is_by_value else ranked.plain, new.dataset.amounts
    flagged = new_cases.flag(model, replace(new.dataset, amounts=values if is_by_value else None), "new")
    if (found := new_cases.outlook(model, flagged.batch)) and found.saving:
        gains = SUCCESS * values * outcomes - setting.cost_action
        yield "Gain from new flags", holds(found.saving, gains[flagged.predictions == 0].sum())


@verdict_experiment(STUDIES, [20, 300, 5000])
def like_cases(generator, design, size):
    if flagged := _new_cases(generator, design, Binormal(0.85), size, None)[1]:
        yield "New cases look unlike those evaluated", flagged.batch.is_unlike
    if design == Design(600, 0.4):
        moved = _new_cases(generator, design, Binormal(0.85), size, None, 0.6)[1]
        yield f"{POWER}New scores are 0.6 standard deviations higher", moved.batch.is_unlike
