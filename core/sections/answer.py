"""The Overview as the window tells it: one judgement, what happened, and what to ask next."""

from collections.abc import Iterator

from core.evaluation import Evaluation, ManyClasses, Rows, Scored
from core.findings.gaps import Side
from core.findings.groups import has_several
from core.findings.guessing import beats_guessing, positives_against_negatives, table_beats_guessing
from core.quoting import quoted
from core.sections import classes, overview, recommendation, zones
from core.sections.blocks import Block, Heading, Notice, Paragraph, lead, side_by_side
from core.stats.catalogue import METRICS
from core.stats.costs import flag_everybody, flag_nobody
from core.wording import cautions, numbers, story, verdicts
from core.wording.actions import Action
from core.wording.text import Span, Text, aside, bold, link
from core.wording.vocabulary import Vocabulary

_MOST_QUESTIONS, _LONGEST_NAME = 3, 18


def _best_and_worst(evaluation: ManyClasses, words: Vocabulary) -> str:
    """Of these cases, with no claim about others."""
    matrix, names = evaluation.classes.matrix, evaluation.dataset.classes
    rates = {
        quoted(names[at], 30): row[place] / row.sum()
        for place, (at, row) in enumerate(zip(evaluation.order, matrix, strict=True))
        if row.sum()
    }
    worst, best = min(rates, key=rates.__getitem__), max(rates, key=rates.__getitem__)
    if worst == best:
        return verdicts.grounds(evaluation)
    return words.text(
        "Here it does best on {best}, with {most} right, and worst on {worst}, with {least}.",
        "Here they agree most on {best}, at {most}, and least on {worst}, at {least}.",
        best=best,
        worst=worst,
        most=numbers.rough_percent(rates[best]),
        least=numbers.rough_percent(rates[worst]),
    )


def _each_class(evaluation: Evaluation, words: Vocabulary) -> str:
    """The class that is served better comes first."""
    if isinstance(evaluation, ManyClasses):
        return _best_and_worst(evaluation, words) if beats_guessing(evaluation) else verdicts.grounds(evaluation)
    precision = evaluation.projected.estimate(METRICS["precision"]).value
    if (prevalence := evaluation.setting.prevalence) and precision is not None and table_beats_guessing(evaluation):
        shares = {"share": numbers.stated_percent(prevalence), "right": numbers.percent(precision)}
        return words.text("Where {share} are {positive}, a flag is right {right} of the time.", **shares)
    rates = {"positive": evaluation.estimate("sensitivity").value, "negative": evaluation.estimate("specificity").value}
    if None in rates.values() or not table_beats_guessing(evaluation):
        return verdicts.grounds(evaluation)
    side = positives_against_negatives(evaluation)
    first, second = ("negative", "positive") if side is Side.LOWER else ("positive", "negative")
    shares = {"a": numbers.rough_percent(rates[first] or 0), "b": numbers.rough_percent(rates[second] or 0)}
    return words.text(
        "It gets {a} of {first} right, and {b} of {second}."
        if side is Side.UNCLEAR
        else "It gets {a} of {first} right, but only {b} of {second}.",
        "They agree on {a} of {first}, and on {b} of {second}.",
        first=words.terms[first],
        second=words.terms[second],
        **shares,
    )


def _baselines(evaluation: Evaluation, words: Vocabulary) -> Iterator[Text]:
    """Each one-number summary beside what it would be with no skill at all."""
    table = evaluation.projected.table
    unaided = {"f1": True, "accuracy": table.positives > table.negatives}  # Whether by calling all positive.
    for metric in evaluation.among("balanced_accuracy", "f1", "accuracy"):
        if metric.key in unaided:
            calls_all = unaided[metric.key]
            baseline = float(metric.value(flag_everybody(table) if calls_all else flag_nobody(table)))
            label = words.terms[side := "positive" if calls_all else "negative"]
            name = label if len(label) <= _LONGEST_NAME else side
            beside = f"calling all {name} gives {numbers.figure(baseline, metric.unit)}"
        else:
            beside = f"guessing gives {numbers.stated_percent(0.5)}"
        value = numbers.point(evaluation.projected.estimate(metric), metric.unit)
        yield link(words.name(metric), Action.METRIC.of(metric.key)), Span(" "), bold(value), Span(" "), aside(beside)


def answer(evaluation: Evaluation) -> list[Block]:
    words = Vocabulary(evaluation.project)
    if not evaluation.counts.total:
        starts = {
            "fill": link("work them out from what you know", Action.FILL),
            "paste": link("paste a table", Action.PASTE),
            "open": link("open a file", Action.OPEN),
        }
        invitation = words.say("Type the four counts into the table on the left.")
        return [lead(invitation), Paragraph(words.say("Or {fill}, {paste} or {open}.", **starts))]
    judgement = bold(verdicts.judgement(evaluation))
    blocks: list[Block] = [
        lead(words.say("{judgement} {why}", judgement=judgement, why=_each_class(evaluation, words)))
    ]
    if evaluation.has_both_classes and not (isinstance(evaluation, ManyClasses) or evaluation.project.agreement):
        prevalence = evaluation.setting.prevalence
        where = aside(f"projected to {numbers.stated_percent(prevalence)} prevalence") if prevalence else None
        blocks.append(side_by_side(list(_baselines(evaluation, words)), where))
    return blocks + zones.beside_the_table(evaluation) + overview.against_goals(evaluation)


def _questions(evaluation: Evaluation, words: Vocabulary) -> Iterator[Span]:
    """The most pressing first."""
    counts, setting = evaluation.counts, evaluation.setting
    if has_rivals := len(evaluation.project.models) > 1 or evaluation.project.kept:
        yield link("Which model is better?", Action.PAGE.of("Models"))
    if isinstance(evaluation, Rows) and evaluation.source.time:
        yield link("Has it changed over time?", Action.PAGE.of("Over time"))
    if isinstance(evaluation, Rows) and has_several(evaluation.analysis):
        yield link("Does it work as well in every group?", Action.PAGE.of("Groups"))
    if isinstance(evaluation, Scored):
        yield link("What would another threshold do?", Action.PAGE.of("Choose"))
    if isinstance(evaluation, Rows) and counts.fp + counts.fn:
        yield link(words.text("Which {cases} are the {mistakes}?"), Action.CASES.of("wrong"))
    is_of_two = not isinstance(evaluation, ManyClasses)
    if is_of_two and evaluation.can_project:
        question = (
            "What about other prevalences?" if setting.prevalence else "What if {positive} is rarer where I use it?"
        )
        yield link(words.text(question), Action.PREVALENCE)
    if is_of_two:
        yield link(words.text("What do the {mistakes} cost?"), Action.COSTS)
    if not has_rivals:
        yield link("Is another model better?", Action.PAGE.of("Models"))


def _what_next(evaluation: Evaluation) -> list[Block]:
    questions = list(_questions(evaluation, Vocabulary(evaluation.project)))[:_MOST_QUESTIONS]
    return [Heading("Next"), Paragraph(tuple(span for question in questions for span in (Span("\n"), question))[1:])]


def all_the_classes(evaluation: ManyClasses) -> list[Block]:
    """The questions stand here, since what happened to one class is screens further down."""
    return classes.summary(evaluation) + (_what_next(evaluation) if evaluation.sample.is_whole else [])


def what_happened(evaluation: Evaluation, scaled: bool) -> list[Block]:
    if not evaluation.counts.total:
        return []
    words, told = Vocabulary(evaluation.project), story.story(evaluation, scaled)
    if evaluation.project.agreement and evaluation.sample.is_whole:
        told.append(story.accuracy_beside_baseline(evaluation.counts, words))
    if not evaluation.sample.is_whole:
        return list(map(Paragraph, told))
    return [
        *map(Paragraph, told),
        *recommendation.money_caught(evaluation),
        *map(Notice, cautions.cautions(evaluation)),
        *([] if isinstance(evaluation, ManyClasses) else _what_next(evaluation)),
    ]
