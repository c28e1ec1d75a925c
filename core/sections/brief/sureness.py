"""How sure that is, the gravest caution, and where the figures come from."""

from collections.abc import Iterable, Iterator

from core.evaluation import Evaluation, ManyClasses, Rows, Scored
from core.findings import models, trend
from core.findings.costs import costs
from core.findings.decision import Course, Decision, Rival, Standing, decision
from core.findings.fairness import has_lasting_groups
from core.findings.recommendation import busiest, reviews
from core.findings.zones import Place, Zones, three_zones
from core.quoting import listed, quoted
from core.sections import (
    fairness,
    laboratory,
    new_data,
    over_time,
    typed_tables,
)
from core.sections.blocks import Block, Notice, Paragraph, answer_in, paragraph, prose_in
from core.sections.brief.advice import named
from core.sections.brief.worth import prices
from core.stats.catalogue import METRICS
from core.wording import cautions, decisions, numbers, steps, verdicts
from core.wording.money import Money
from core.wording.text import Span, Text, bold, joined, one_or_many, plain, run_on, say
from core.wording.vocabulary import Vocabulary
from core.wording.zones import zone_word

_FEW = 30


def _spans(**rates: tuple[Evaluation, str]) -> dict[str, str | Span]:
    """Each rate and its limits, to fill a sentence. Nothing, if one cannot be measured."""
    found: dict[str, str | Span] = {}
    for name, (model, key) in rates.items():
        if (span := model.judged.estimate(METRICS[key]).span) is None:
            return {}
        rate, low, high = map(numbers.rough_percent, span)
        found |= {name: bold(rate), f"{name}_span": f"plausibly {low} to {high}"}
    return found


def _rates(model: Evaluation, words: Vocabulary) -> Text:
    if isinstance(model, ManyClasses):
        right = model.classes.estimate(model.class_metrics["accuracy"])
        return words.say("The true {accuracy} is plausibly {span}.", span=numbers.interval(right, "percent"))
    if not (rates := _spans(a=(model, "sensitivity"), b=(model, "specificity"))):
        return ()
    return words.say(
        "It finds {a} of those in {positive} ({a_span}) and clears {b} of those in {negative} ({b_span})",
        "It agrees on {a} of {positive} ({a_span}) and on {b} of {negative} ({b_span})",
        **rates,
    ) + words.say(", as expected of new {cases}." if model.optimism else ".")


def _of_zones(found: Zones, words: Vocabulary) -> Text:
    """A case in the middle zone is neither missed nor a false alarm."""
    rates, model = _spans(a=(found.loose, "sensitivity")), found.strict
    names = {"middle": zone_word(model.project, Place.BETWEEN), "top": zone_word(model.project, Place.POSITIVE)}
    chances = [
        f"{numbers.with_interval(chance, 'percent')} in {zone_word(model.project, place)}"
        for place, part in found.parts.items()
        if (chance := part.chance()).span
    ]
    template = "Of those in {positive}, {a} reach {middle} or {top} ({a_span}). The chance of {positive} is {chances}."
    return words.say(template, chances=joined(chances), **names, **rates) if rates else ()


def _rival(rival: Rival) -> Text:
    money, priced = Money(rival.model), costs(rival.model.in_use)
    assert priced is not None
    template = "{name} does better here, with {total}"
    if rival.room is not None:
        template += ", but it needs {needed} reviews where there is room for {room}"
    else:
        template += ", though chance could explain the gap"
    needed, room = (numbers.count(cases * money.scale) for cases in (reviews(rival.model), rival.room or 0))
    name, total = quoted(rival.model.model.name, 30), money.total(priced.expected.value)
    return say(template + ".", name=bold(name), total=bold(total), needed=needed, room=room)


def _among_others(found: Decision, standing: Standing, words: Vocabulary) -> Text:
    rivals = [_rival(each) for each in standing.rivals[:2]]
    if rivals and not standing.ahead_of:
        return run_on(*rivals)
    metric = None if standing.key == models.COST else METRICS[standing.key]
    beaten = [
        quoted(each.model.name, 30) if standing.key == "auc" else decisions.at_its_threshold(each)
        for each in standing.ahead_of
    ]
    template = "{it} is clearly better than {beaten} on {figure}"
    if not standing.ahead_of:
        template = "Of the {all} compared on {figure}, none is shown to be ahead of {it}"
    elif len(standing.ahead_of) + len(rivals) < standing.others:
        template += ", but not clearly better than the rest"
    text = words.say(
        template,
        it=named(found, words),
        beaten=joined(beaten, most=2),
        figure=verdicts.short_name(words, metric, is_within=True) if metric else "cost",
        all=numbers.count(standing.others + 1),
    )
    if standing.lead and metric:
        return text + say(", by {gap}.", gap=bold(numbers.difference(standing.lead, metric.unit)))
    return run_on(text + say("."), *rivals)


def _has_news_of_time(model: Rows) -> bool:
    """Dates that share out a capacity were given for that, so it is no news that nothing changed."""
    found = trend.history(model)
    return found is not None and bool(found.noteworthy or not busiest(model))


def _sureness(found: Decision, words: Vocabulary) -> Iterator[Text]:
    model = found.advised
    if found.course is Course.BY_ZONES and (parted := three_zones(model)):
        yield _of_zones(parted, words)
    elif found.course is Course.HAS_WORSENED and isinstance(model, Rows):
        yield over_time.sureness(model)
    else:
        yield (Span(f"{verdicts.judgement(model)} "), *(_rates(model, words) if model.sample.is_whole else ()))
    if not model.sample.is_whole:
        known = [(metric, model.estimate(metric.key)) for metric in model.among("precision", "npv")]
        for metric, estimate in (each for each in known if each[1].span):
            figure = numbers.with_interval(estimate, metric.unit)
            yield say("The {name} is {figure}.", name=words.within_sentence(metric), figure=bold(figure))
        return
    if model.project.goals and found.course not in (Course.MEETS_GOALS, Course.MISSES_GOALS, Course.GOALS_UNSETTLED):
        yield laboratory.overall(model)
    if found.standing and found.course is not Course.OUTDONE:  # The advice has named a stronger rival.
        yield _among_others(found, found.standing, words)
    if model.project.kept:
        yield answer_in(typed_tables.verdict(model))
    if isinstance(model, Rows):
        yield from prose_in(new_data.in_brief(model))
        if found.course is not Course.HAS_WORSENED and _has_news_of_time(model):  # Otherwise the advice says it.
            yield from prose_in(over_time.in_brief(model))


def sureness(evaluation: Evaluation) -> list[Block]:
    return list(map(Paragraph, _sureness(decision(evaluation), Vocabulary(evaluation.project))))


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


def _few_checked(model: Evaluation, words: Vocabulary) -> Iterator[Text]:
    seen, counts = model.observed, model.counts
    if model.sample.is_whole and counts.cleared > 2 * seen.cleared and seen.fn < _FEW:
        yield words.say(
            "Only {share} of the cleared {cases} were checked, and those held {found}. How many it misses in all is "
            "estimated from that, and is rough.",
            share=numbers.rough_percent(seen.cleared / counts.cleared),
            found=words.text(one_or_many(seen.fn, "1 {miss}", "{n} {misses}"), n=numbers.count(seen.fn)),
        )


def _cautions(found: Decision) -> Iterator[Text]:
    """A group that is served worse comes before the limits of the study."""
    model, words = found.advised, Vocabulary(found.advised.project)
    yield from cautions.reversed_score(model)
    yield from cautions.out_of_reach(model, words)
    if isinstance(model, Rows) and model.sample.is_whole and has_lasting_groups(model):
        yield from fairness.warning(model)
    is_over_classes = model.sample.is_whole and found.course not in (Course.BY_MONEY, Course.BACKWARDS)
    if isinstance(model, ManyClasses) and is_over_classes:
        yield from _weakest_class(model, words)
        return
    clearing = model.edges[0] if isinstance(model, Rows) and found.course is Course.BY_ZONES else model
    yield from _few_checked(clearing, words)
    if found.course is Course.BY_MONEY and model.setting.success != 1:
        template = "Every sum assumes that acting works {works} of the time. That was given, not measured."
        yield words.say(template, works=numbers.stated_percent(model.setting.success))
    yield from cautions.cautions(clearing, in_full=False)
    if model.can_project and not model.setting.prevalence and found.course is not Course.HAS_WORSENED:
        share = numbers.rough_percent(model.counts.prevalence)
        template = "This holds where {share} are {positive}, as here. Where fewer are, more of the flags will be wrong."
        yield words.say(template, share=share)


def gravest_caution(evaluation: Evaluation) -> list[Block]:
    first = next(_cautions(decision(evaluation)), None)
    return [Notice((bold("Caution. "), *first))] if first else []


def _basis(model: Evaluation) -> Iterator[str]:
    source = model.project.source
    if source and source.keep:
        yield f"Rows were kept where {joined([plain(steps.condition(each)) for each in source.keep], most=4)}."
    if not isinstance(model, Rows):
        return
    yield Vocabulary(model.project).text("The {actual} comes from {column}.", column=steps.truth(model.source))
    if parted := three_zones(model):
        for edge in (parted.loose, parted.strict):
            yield f"The threshold {decisions.threshold_text(edge, edge.threshold)} was {decisions.how_set(edge)}."
    else:
        yield plain(decisions.prediction_rule(model))
        if isinstance(model, Scored):
            yield plain(decisions.how_chosen(model))


def _origin(model: Evaluation, words: Vocabulary) -> Iterator[str]:
    project, source = model.project, model.project.source
    if project.example:
        yield f"Example: {project.example}."
    if source is None:
        yield "The counts were entered by hand."
    elif isinstance(model, Rows):
        files = [source.name, *(file.name for file in source.other_files)]
        yield f"From {listed(files, 3)}: {decisions.rows_used(model)}."
    else:
        yield f"What-if: these counts were edited by hand, and are not those of {quoted(source.name)}."
    if model.is_weighted:
        yield words.text("The {cases} are weighted, so the counts are estimates.")


def source(evaluation: Evaluation, above: Iterable[Block]) -> list[Block]:
    """The first paragraph is the one that a slide has room for. It explains a word only if that is used `above`."""
    model = decision(evaluation).advised
    texts = (block.text for block in above if isinstance(block, Paragraph | Notice))
    words, is_used = Vocabulary(model.project), any("plausibly" in plain(text) for text in texts)
    key = [words.text("“Plausibly” gives a {level} confidence interval.")] if is_used else []
    given = (plain(block.text) for block in prices(evaluation) if isinstance(block, Paragraph))
    lines = ((*_origin(model, words), *key), (*_basis(model), *given))
    return [paragraph(" ".join(sentences), muted=True) for sentences in lines]
