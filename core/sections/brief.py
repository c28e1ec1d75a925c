"""For someone who must decide: what to do, what that is worth, how sure that is, a picture and one caution."""

import math
from collections.abc import Iterator

from core.charts.heat_map import heat_map
from core.evaluation import Evaluation, ManyClasses, Rows, Scored
from core.findings import models, trend
from core.findings.costs import break_even
from core.findings.decision import Course, Decision, Standing, decision
from core.findings.fairness import has_lasting_groups
from core.findings.goals import Verdict, goals
from core.findings.recommendation import recommendation as recommended
from core.findings.zones import zones as zones_of
from core.quoting import quoted
from core.sections import (
    automation,
    classes,
    costs,
    fairness,
    laboratory,
    new_data,
    over_time,
    overview,
    recommendation,
    subgroups,
    typed_tables,
    zones,
)
from core.sections.blocks import Block, Figure, Notice, Paragraph, lead, paragraph
from core.stats.catalogue import METRICS
from core.wording import cautions, decisions, numbers, story, verdicts
from core.wording.text import Span, Text, bold, joined, one_or_many, plain, say
from core.wording.vocabulary import Vocabulary
from core.wording.zones import zone_name, zone_scores

_COURSES = {
    Course.CHECK_MORE: ("Do not decide on {it} yet.", "First check some of the {cases} of a kind never checked."),
    Course.BACKWARDS: ("Do not use {it}.", "It does clearly worse than guessing."),
    Course.UNPROVEN: ("Do not rely on {it} yet.", "These {cases} do not show that it beats guessing."),
    Course.DID_NOT_HOLD: ("Do not rely on {it} as it stands.", "It did not hold up on new data. Find out why first."),
    Course.HAS_WORSENED: ("Review {it} before relying on it further.", "Its results have slipped over time."),
    Course.MISSES_GOALS: ("Do not adopt {it} as it stands.", "It falls short of {goals}."),
    Course.MOVE_THRESHOLD: ("Choose another threshold for {it}.", "The score is useful, but not clearly so at {at}."),
    Course.GOALS_UNSETTLED: ("Test more {cases} before adopting {it}.", "These do not settle {goals}."),
    Course.MEETS_GOALS: ("Use {it}.", "It meets every goal that was set."),
}
# Against the truth, and against another test.
_RATES = {
    "sensitivity": ("It finds {rate} of those in {positive}", "It agrees on {rate} of {positive}"),
    "specificity": ("clears {rate} of those in {negative}", "on {rate} of {negative}"),
}


def _prose(blocks: list[Block]) -> list[Text]:
    return [block.text for block in blocks if isinstance(block, Paragraph) and not block.muted]


def _answer(blocks: list[Block]) -> Text:
    return next(block.text for block in blocks if isinstance(block, Paragraph) and block.leads)


def _it(found: Decision, words: Vocabulary) -> str:
    """By name where there is a choice."""
    return quoted(found.model.project.present_name, 40) if found.standing else words.text("the {subject}")


def _goals_in_question(found: Decision, words: Vocabulary) -> str:
    judged = goals(found.advised)
    failed = [each for each in judged if each.verdict is Verdict.NOT_MET]
    unsettled = [each for each in judged if {each.verdict, each.if_equivocal_wrong} - {Verdict.MET, None}]
    return joined([f"“{verdicts.aim(each, words)}”" for each in failed or unsettled], most=2) or "its goals"


def _weighed(found: Decision, words: Vocabulary) -> Text:
    """With no prices and no goals, the advice can only say what it depends on."""
    model, it = found.advised, _it(found, words)
    if isinstance(model, ManyClasses) or model.project.agreement or not (prices := break_even(model)):
        sample = model.classes if isinstance(model, ManyClasses) else model.judged
        right = sample.estimate(
            model.class_metrics["accuracy"] if isinstance(model, ManyClasses) else METRICS["accuracy"]
        )
        if right.value == 1:
            return words.say("{do} There were no {mistakes} in these {cases}.", do=bold(f"Use {it}."))
        do = words.text(
            "Use {it} if you can accept {mistakes} in about {share} of {cases}.",
            it=it,
            share=numbers.rough_percent(1 - (right.value or 0)),
        )
        return (bold(do),)
    low, high = (numbers.exact(float(f"{price:.2g}")) for price in prices)
    templates = {
        (True, True): "if one {miss} is between {low} and {high} times as costly as one {alarm}",
        (True, False): "if one {miss} is more than {low} times as costly as one {alarm}",
        (False, True): "unless one {miss} is over {high} times as costly as one {alarm}",
        (False, False): "whatever a {miss} or a {alarm} costs",
    }
    when = words.text(templates[prices[0] > 0, math.isfinite(prices[1])], low=low, high=high)
    return say("{do} By the best estimate, it then beats flagging everybody or nobody.", do=bold(f"Use {it} {when}."))


def _zones(model: Evaluation) -> str:
    """The scores in each, if there is a grey zone."""
    if (found := zones_of(model)) is None or found.is_needless:
        return ""
    return "; ".join(f"{zone_name(model.project, at)}: {zone_scores(found, at)}" for at in found.parts)


def _advice(found: Decision, words: Vocabulary) -> Text:
    model, it = found.advised, _it(found, words)
    if found.course is Course.BY_MONEY and (priced := recommended(found.model)):
        do = bold(f"Use {it}." if priced.is_to_use and not isinstance(model, Scored) else recommendation.step(priced))
        return words.say("For {positive} against the rest: {do}" if isinstance(model, ManyClasses) else "{do}", do=do)
    if found.course is Course.BY_CONFIDENCE and isinstance(model, Rows):
        return bold(f"Review the answers that {it} is less sure of. "), *_answer(automation.answer(model))
    if found.course is Course.BY_ZONES:
        do = bold(words.text("Sort the {cases} three ways by {it}.", it=it))
        return say("{do} {zones}.", do=do, zones=_zones(model))
    if found.course is Course.WEIGH_MISTAKES:
        return _weighed(found, words)
    at = decisions.threshold_text(model, model.threshold) if isinstance(model, Scored) else ""
    step, why = (
        words.text(text, it=it, at=at, goals=_goals_in_question(found, words)) for text in _COURSES[found.course]
    )
    return say("{step} {why}", step=bold(step), why=why)


def what_to_do(evaluation: Evaluation) -> list[Block]:
    found, words = decision(evaluation), Vocabulary(evaluation.project)
    text, model = _advice(found, words), found.advised
    if isinstance(model, Scored) and found.course in (Course.WEIGH_MISTAKES, Course.MEETS_GOALS):
        rule = {"column": quoted(model.model.name, 40), "cut": decisions.flagged_scores(model)}
        text += words.say(" It flags the {cases} whose {column} is {cut}.", **rule)
    return [lead(text)]


def money(evaluation: Evaluation) -> list[Block]:
    """Where something graver decides the advice, the prices only say what they alone would."""
    found = decision(evaluation)
    if (priced := recommended(found.model)) is None:
        return recommendation.money_caught(found.model)
    total = recommendation.total(priced)
    if found.course is Course.BY_MONEY:
        texts = [total, *recommendation.grounds(found.model, priced)]
    else:
        texts = [(Span(f"By the prices alone: {recommendation.step(priced)} "), *total)]
    caught = recommendation.money_caught(priced.best, "That way") if priced.is_to_use else []
    first, *rest = map(Paragraph, texts)
    return [first, *caught, *rest]


def prices(evaluation: Evaluation) -> list[Block]:
    model = decision(evaluation).model
    return [costs.prices_given(model, Vocabulary(model.project))] if recommended(model) else []


def _worth(found: Decision) -> Iterator[Text]:
    """Apart from money."""
    model = found.model
    if found.course is Course.BY_CONFIDENCE and isinstance(model, Rows):
        blocks = automation.answer(model)
        yield from (text for text in _prose(blocks) if text != _answer(blocks))
    elif isinstance(model, Scored) and (scores := _zones(model)):
        opening = () if found.course is Course.BY_ZONES else say("Three zones were also set. {each}. ", each=scores)
        yield opening + _answer(zones.answer(model))
    elif recommended(model):
        return
    elif isinstance(model, ManyClasses):
        yield from [classes.opening(model), *classes.confusions(model, 1)] if model.sample.is_whole else ()
    else:
        yield tuple(span for text in story.story(model) for span in (*text, Span(" ")))


def worth(evaluation: Evaluation) -> list[Block]:
    found = decision(evaluation)
    others = list(map(Paragraph, _worth(found)))
    return [*money(evaluation), *others] if found.course is Course.BY_MONEY else [*others, *money(evaluation)]


def _rates(model: Evaluation, words: Vocabulary) -> Text:
    if isinstance(model, ManyClasses):
        right = model.classes.estimate(model.class_metrics["accuracy"])
        return words.say("The true {accuracy} is plausibly {span}.", span=numbers.interval(right, "percent"))
    parts = [
        words.say(*templates, rate=bold(numbers.rough_percent(rate.span[0])))
        + say(
            " (plausibly {low} to {high})",
            low=numbers.rough_percent(rate.span[1]),
            high=numbers.rough_percent(rate.span[2]),
        )
        for key, templates in _RATES.items()
        if (rate := model.judged.estimate(METRICS[key])).span
    ]
    if len(parts) < 2:
        return ()
    return parts[0] + say(" and ") + parts[1] + words.say(", as expected of new {cases}." if model.optimism else ".")


def _among_others(found: Decision, standing: Standing, words: Vocabulary) -> Text:
    if standing.ahead_of == standing.others:
        template = one_or_many(
            standing.others,
            "{it} is clearly the better of the two compared, on {figure}.",
            "{it} is clearly the best of the {all} compared, on {figure}.",
        )
    elif standing.ahead_of:
        template = "Of the {all} compared on {figure}, {it} is clearly ahead of {ahead}."
    else:
        template = "Of the {all} compared on {figure}, none is shown to be ahead of {it}."
    figure = (
        "cost" if standing.key == models.COST else verdicts.short_name(words, METRICS[standing.key], is_within=True)
    )
    counts = {"all": numbers.count(standing.others + 1), "ahead": numbers.count(standing.ahead_of)}
    return words.say(template, it=_it(found, words), figure=figure, **counts)


def _sureness(found: Decision, words: Vocabulary) -> Iterator[Text]:
    model = found.advised
    yield (Span(verdicts.judgement(model) + " "), *(_rates(model, words) if model.sample.is_whole else ()))
    if not model.sample.is_whole:
        known = [(metric, model.estimate(metric.key)) for metric in model.among("precision", "npv")]
        for metric, estimate in (each for each in known if each[1].span):
            figure = numbers.with_interval(estimate, metric.unit)
            yield say("The {name} is {figure}.", name=words.within_sentence(metric), figure=bold(figure))
        return
    if model.project.goals and found.course not in (Course.MEETS_GOALS, Course.MISSES_GOALS, Course.GOALS_UNSETTLED):
        yield laboratory.overall(model)
    if found.standing:
        yield _among_others(found, found.standing, words)
    if model.project.kept:
        yield _answer(typed_tables.verdict(model))
    if isinstance(model, Rows):
        yield from _prose(new_data.in_brief(model))
        yield from _prose(over_time.in_brief(model)) if trend.calendar(model) else ()


def sureness(evaluation: Evaluation) -> list[Block]:
    return list(map(Paragraph, _sureness(decision(evaluation), Vocabulary(evaluation.project))))


def picture(evaluation: Evaluation) -> list[Block]:
    found = decision(evaluation)
    model = found.advised
    if isinstance(model, Rows) and found.course is Course.BY_CONFIDENCE:
        return automation.curve(model)[:1]
    if isinstance(model, Rows) and found.course is Course.HAS_WORSENED:
        return over_time.picture(model)[:1]
    if isinstance(model, ManyClasses) and model.sample.is_whole:
        return [Figure(heat_map(model, "counts", is_outlined=found.course is Course.BY_MONEY))]
    return overview.picture(model)


def _weakest_class(model: ManyClasses, words: Vocabulary) -> Iterator[Text]:
    rates = {at: model.estimator.of_class(at).estimate(METRICS["sensitivity"]).span for at in model.order}
    (rate, low, high), at = min((span, at) for at, span in rates.items() if span)
    if rate < 1:
        yield words.say(
            "The overall figure is an average. Of the classes, {name} did worst here, with {rate} right (plausibly "
            "{low} to {high}).",
            name=quoted(model.dataset.classes[at], 40),
            **{key: numbers.rough_percent(share) for key, share in (("rate", rate), ("low", low), ("high", high))},
        )


def _cautions(found: Decision) -> Iterator[Text]:
    """A group that is served worse comes before the limits of the study."""
    model, words = found.advised, Vocabulary(found.advised.project)
    yield from cautions.reversed_score(model)
    if isinstance(model, Rows) and model.sample.is_whole and has_lasting_groups(model):
        yield from _prose(subgroups.clear_gaps(model)) or fairness.warning(model)
    is_over_classes = model.sample.is_whole and found.course not in (Course.BY_MONEY, Course.BACKWARDS)
    if isinstance(model, ManyClasses) and is_over_classes:
        yield from _weakest_class(model, words)
        return
    yield from cautions.cautions(model)
    if model.can_project and not model.setting.prevalence:
        share = numbers.rough_percent(model.counts.positives / model.counts.total)
        template = "This holds where {share} are {positive}, as here. Where fewer are, more of the flags will be wrong."
        yield words.say(template, share=share)


def gravest_caution(evaluation: Evaluation) -> list[Block]:
    first = next(_cautions(decision(evaluation)), None)
    return [Notice((bold("Caution. "), *first))] if first else []


def source(evaluation: Evaluation) -> list[Block]:
    model, words = decision(evaluation).advised, Vocabulary(evaluation.project)
    blocks = (*overview.origin(model), *prices(evaluation))
    sentences = [
        "" if model.project.source else "The counts were entered by hand.",
        *(plain(block.text) for block in blocks if isinstance(block, Paragraph | Notice)),
        words.text("The {cases} are weighted, so the counts are estimates.") if model.is_weighted else "",
        words.text("“Plausibly” gives a {level} confidence interval."),
    ]
    return [paragraph(" ".join(filter(None, sentences)), muted=True)]
