"""What that is worth, and a picture of it. What a slide can do without is in small print."""

from collections.abc import Iterator

from msgspec.structs import replace

from core.charts import bars
from core.charts.heat_map import heat_map
from core.evaluation import Evaluation, ManyClasses, Rows, Scored
from core.findings.decision import Course, Decision, decision
from core.findings.recommendation import Recommendation, at_capacity
from core.findings.recommendation import recommendation as recommended
from core.findings.zones import Place, Zones, three_zones
from core.sections import (
    automation,
    classes,
    costs,
    over_time,
    overview,
    recommendation,
    zones,
)
from core.sections.blocks import Block, Figure, Paragraph, answer_in, prose_in
from core.wording import numbers, story
from core.wording.money import Money
from core.wording.text import Span, Text, bold, run_on, say
from core.wording.vocabulary import Vocabulary
from core.wording.zones import zone_word


def _outlay(priced: Recommendation) -> Text:
    best, setting, money = priced.best, priced.best.setting, Money(priced.best)
    if not (priced.is_to_use and setting.cost_action):
        return ()
    template = "The total is after {outlay} spent on acting"
    template += "." if setting.success == 1 else ", which is taken to work in about {saved} cases."
    outlay, saved = best.flags * setting.cost_action, best.judged.counts.tp * setting.success
    return say(template, outlay=money.roughly(outlay), saved=numbers.count(saved * money.scale))


def in_money(evaluation: Evaluation) -> list[Block]:
    """Where something else decides the advice, the prices only say what they alone would."""
    found = decision(evaluation)
    if found.course is Course.BY_ZONES and (parted := three_zones(found.model)):
        return zones.in_money(parted)
    if (priced := recommended(found.model)) is None:
        return recommendation.money_caught(found.model)
    total = recommendation.total(priced)
    if found.course is Course.OUTDONE:  # The prices speak for its rival.
        return [Paragraph(total)]
    if found.course is not Course.BY_MONEY:
        return [Paragraph((Span(f"By the prices alone: {recommendation.step(priced)} "), *total))]
    caught = prose_in(recommendation.money_caught(priced.best, "That way")) if priced.is_to_use else []
    grounds = recommendation.grounds(found.model, priced, in_full=False)
    return [Paragraph(run_on(total, *grounds)), Paragraph(run_on(_outlay(priced), *caught), muted=True)]


def prices(evaluation: Evaluation) -> list[Block]:
    model = decision(evaluation).model
    return [costs.prices_given(model, Vocabulary(model.project))] if recommended(model) else []


def _workload(model: Scored, found: Zones) -> Text:
    """By the period of the capacity, or else of the volume."""
    full, volume, total = at_capacity(model), model.project.volume, model.counts.total
    if full and full.budget and full.rule and full.rule.per:
        period, scale = full.rule.per, full.rule.target / full.budget
    elif volume.cases:
        period, scale = volume.period, volume.cases / total
    else:
        return answer_in(zones.answer(model))
    rule, blocked = found.loose.rule, found.strict
    has_limit = rule and rule.per and found.loose.project.reviews_between
    return Vocabulary(model.project).say(
        "Of {all} {cases} a {period}, about {between} go to {middle}{limit} and {inner} to {top}.",
        all=numbers.count(total * scale),
        period=period,
        between=bold(numbers.count((found.loose.flags - blocked.flags) * scale)),
        limit=f" (the limit is {numbers.count(rule.target)})" if rule and has_limit else "",
        inner=bold(numbers.count(blocked.flags * scale)),
        middle=zone_word(model.project, Place.BETWEEN),
        top=zone_word(model.project, Place.POSITIVE),
    ) + _wrongly_blocked(blocked, scale)


def _wrongly_blocked(blocked: Scored, scale: float) -> Text:
    wrong = float(blocked.judged.table.fp) * scale
    return Vocabulary(blocked.project).say(
        " Of those in {top}, about {wrong} are {negative}.",
        top=zone_word(blocked.project, Place.POSITIVE),
        wrong=bold(numbers.count(wrong) if wrong >= 10 else numbers.exact(numbers.significant(wrong, 2))),
    )


def _details(blocks: list[Block]) -> list[Text]:
    """The advice has their answer."""
    return [text for text in prose_in(blocks) if text != answer_in(blocks)]


def _in_cases(found: Decision) -> Iterator[Text]:
    model = found.model
    if found.course is Course.BY_CONFIDENCE and isinstance(model, Rows):
        yield from _details(automation.answer(model))
    elif found.course is Course.HAS_WORSENED and isinstance(model, Rows):
        yield from over_time.toll(model)
    elif found.course is Course.BY_ZONES and isinstance(model, Scored) and (parted := three_zones(model)):
        yield run_on(_workload(model, parted), *recommendation.overload(model))
    elif recommended(model):
        return
    elif isinstance(model, ManyClasses):
        yield from [classes.opening(model), *classes.confusions(model, 1)] if model.sample.is_whole else ()
    else:
        yield run_on(*story.story(model))


def worth(evaluation: Evaluation) -> list[Block]:
    return [*map(Paragraph, _in_cases(decision(evaluation))), *in_money(evaluation)]


def picture(evaluation: Evaluation) -> list[Block]:
    found = decision(evaluation)
    model = found.advised
    if isinstance(model, Rows) and found.course is Course.BY_CONFIDENCE:
        return automation.curve(model)[:1]
    if isinstance(model, Rows) and found.course is Course.HAS_WORSENED:
        return over_time.what_moved(model) or over_time.picture(model)
    if found.course is Course.BY_ZONES and (parted := three_zones(model)):
        return [Figure(bars.zones(parted))]
    if found.course is Course.BY_MONEY and (priced := recommended(found.model)):
        return [Figure(bars.choices(priced))]
    if isinstance(model, ManyClasses) and model.sample.is_whole:
        return [Figure(replace(heat_map(model, "counts", is_outlined=False), title="What each class is taken for"))]
    return overview.picture(model)
