"""What that is worth, and a picture of it."""

from collections.abc import Iterator
from dataclasses import replace

from core.charts import bars
from core.charts.heat_map import heat_map
from core.evaluation import Evaluation, ManyClasses, Rows, Scored
from core.findings.decision import Course, Decision, decision, three_zones
from core.findings.recommendation import Recommendation
from core.findings.recommendation import recommendation as recommended
from core.findings.zones import Place, Zones
from core.sections import (
    automation,
    classes,
    costs,
    new_cases,
    over_time,
    overview,
    recommendation,
    zones,
)
from core.sections.blocks import Block, Figure, Paragraph, answer_in, prose_in
from core.sections.brief.advice import zone_word
from core.wording import numbers, story
from core.wording.money import Money
from core.wording.text import Span, Text, bold, say
from core.wording.vocabulary import Vocabulary


def _outlay(priced: Recommendation) -> Text:
    best, setting, money = priced.best, priced.best.setting, Money(priced.best)
    if not (priced.is_to_use and setting.cost_action):
        return ()
    template = "That is after {outlay} spent on acting"
    template += "." if setting.success == 1 else ", which is taken to work for about {saved} of them."
    outlay, saved = best.projected.table.flagged * setting.cost_action, best.judged.counts.tp * setting.success
    return say(template, outlay=money.roughly(outlay), saved=numbers.count(saved * money.scale))


def in_money(evaluation: Evaluation, in_full: bool = False) -> list[Block]:
    """Where something else decides the advice, the prices only say what they alone would."""
    found = decision(evaluation)
    if (priced := recommended(found.model)) is None:
        return [] if found.course is Course.BY_ZONES else recommendation.money_caught(found.model)
    total = recommendation.total(priced)
    if found.course is not Course.BY_MONEY:
        return [Paragraph((Span(f"By the prices alone: {recommendation.step(priced)} "), *total))]
    caught = recommendation.money_caught(priced.best, "That way") if priced.is_to_use else []
    grounds = recommendation.grounds(found.model, priced)
    return [Paragraph(total + say(" ") + _outlay(priced)), *caught, *map(Paragraph, grounds)]


def prices(evaluation: Evaluation) -> list[Block]:
    model = decision(evaluation).model
    return [costs.prices_given(model, Vocabulary(model.project))] if recommended(model) else []


def _in_zones(model: Scored, found: Zones) -> Iterator[Text]:
    words, money = Vocabulary(model.project), Money(model)
    yield answer_in(zones.answer(model))
    if model.project.volume.cases:
        outer, inner = (each.projected.table.flagged * money.scale for each in (found.loose, found.strict))
        yield words.say(
            "In {which}, that is about {between} to {middle} and {inner} to {top}.",
            which=money.which,
            between=bold(numbers.count(outer - inner)),
            inner=bold(numbers.count(inner)),
            middle=zone_word(model, Place.BETWEEN),
            top=zone_word(model, Place.POSITIVE),
        )
    both = f"With {zone_word(model, Place.BETWEEN)} and {zone_word(model, Place.POSITIVE)} together"
    yield from prose_in(recommendation.money_caught(found.loose, both))


def _details(blocks: list[Block]) -> list[Text]:
    """The advice has their answer."""
    return [text for text in prose_in(blocks) if text != answer_in(blocks)]


def _in_cases(found: Decision) -> Iterator[Text]:
    model = found.model
    if found.course is Course.BY_CONFIDENCE and isinstance(model, Rows):
        yield from _details(automation.answer(model))
    elif found.course is Course.HAS_WORSENED and isinstance(model, Rows):
        yield from _details(over_time.answer(model))
    elif found.course is Course.BY_ZONES and isinstance(model, Scored) and (parted := three_zones(model)):
        yield from _in_zones(model, parted)
    elif recommended(model):
        return
    elif isinstance(model, ManyClasses):
        yield from [classes.opening(model), *classes.confusions(model, 1)] if model.sample.is_whole else ()
    else:
        yield tuple(span for text in story.story(model) for span in (*text, Span(" ")))


def worth(evaluation: Evaluation) -> list[Block]:
    return [*map(Paragraph, _in_cases(decision(evaluation))), *in_money(evaluation)]


def of_new_cases(evaluation: Rows) -> list[Block]:
    """They were flagged as the model on show stands, so that rule is given where the advice is another."""
    is_as_advised = (advised := decision(evaluation).advised).counts == evaluation.counts and (
        advised.project.shown == evaluation.project.shown
    )
    return [
        replace(block, leads=False, muted=False) if isinstance(block, Paragraph) else block
        for block in new_cases.summary(evaluation)
        if not (is_as_advised and isinstance(block, Paragraph) and block.muted)
    ]


def picture(evaluation: Evaluation) -> list[Block]:
    found = decision(evaluation)
    model = found.advised
    if isinstance(model, Rows) and found.course is Course.BY_CONFIDENCE:
        return automation.curve(model)[:1]
    if isinstance(model, Rows) and found.course is Course.HAS_WORSENED:
        return over_time.picture(model)[:1]
    if found.course is Course.BY_ZONES and (parted := three_zones(model)):
        return [Figure(bars.zones(parted))]
    if found.course is Course.BY_MONEY and (priced := recommended(found.model)):
        return [Figure(bars.choices(priced))]
    if isinstance(model, ManyClasses) and model.sample.is_whole:
        return [Figure(heat_map(model, "counts", is_outlined=False))]
    return overview.picture(model)
