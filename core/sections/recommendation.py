"""What to do, what that is worth, and how sure that is."""

from collections.abc import Iterator

from core.evaluation import Evaluation, Scored
from core.findings import amounts
from core.findings.costs import Costs, Unaided, costs
from core.findings.gaps import Side
from core.findings.recommendation import NEAR, Leeway, Price, Recommendation, busiest, recommendation
from core.findings.zones import Zones
from core.quoting import quoted
from core.sections.blocks import Block, Paragraph, lead
from core.wording import decisions, numbers
from core.wording.actions import Action
from core.wording.money import Money
from core.wording.text import Span, Text, bold, link, say
from core.wording.vocabulary import Vocabulary

UNAIDED = {Unaided.EVERYBODY: "flagging everybody", Unaided.NOBODY: "flagging nobody"}
_BACK = link("Rank by the probability alone", Action.BY_VALUE)


def _worth(found: Costs, money: Money) -> dict[str, str]:
    return {"total": money.total(found.expected.value), "span": money.plausibly(found.expected)}


def _flags(evaluation: Evaluation, money: Money) -> str:
    return numbers.count(evaluation.flags * money.scale)


def step(found: Recommendation) -> str:
    best, words = found.best, Vocabulary(found.best.project)
    if not found.is_to_use:
        is_worse = found.saving.side is Side.LOWER
        if not is_worse and best.unchecked[1] and (found.saving.estimate.value or 0) > 0:
            template = (
                "Check more of the cleared {cases}: too few were checked to show that the {subject} beats {other}."
            )
            return words.text(template, other=UNAIDED[found.otherwise])
        template = "Simply {other} does better." if is_worse else "The {subject} does not clearly beat {other}."
        return words.text(template, other=UNAIDED[found.otherwise])
    if isinstance(best, Scored):
        rule = {"column": quoted(best.model.name, 40), "cut": decisions.flagged_scores(best)}
        return words.text("Flag the {cases} whose {column} is {cut}.", **rule)
    return words.text("Use the {subject}.")


def total(found: Recommendation) -> Text:
    words, money = Vocabulary(found.best.project), Money(found.best)
    worth = _worth(found.costs, money)
    if not found.is_to_use:
        best = found.best
        return words.say(
            "Over {which}, {other} comes to {its}, and the {subject}{at} to {total} ({span}).",
            at=f", at {decisions.threshold_text(best, best.threshold)}," if isinstance(best, Scored) else "",
            which=money.which,
            other=UNAIDED[found.otherwise],
            its=money.total(found.costs.unaided[found.otherwise]),
            **worth,
        )
    return words.say(
        "Over {which}, expect {flags} flags and {total} ({span}).",
        which=money.which,
        flags=_flags(found.best, money),
        total=bold(worth["total"]),
        span=worth["span"],
    )


def total_of_zones(found: Zones) -> Iterator[Text]:
    if priced := costs(found.loose):
        money = Money(found.loose)
        worth = _worth(priced, money)
        template = "Acting on both of the upper zones comes to {total} over {which} ({span})."
        yield say(template, total=bold(worth["total"]), which=money.which, span=worth["span"])


def advice(found: Recommendation) -> Text:
    return (bold(step(found)), Span(" "), *total(found))


def _saving(found: Recommendation, words: Vocabulary, money: Money) -> Text:
    gap, other = found.saving.estimate, UNAIDED[found.otherwise]
    if found.saving.side is not Side.UNCLEAR:
        if not found.costs.unaided[found.otherwise]:  # The total has said it already.
            return ()
        template = "That is {gap} better than {other} (plausibly {span})."
        if not found.is_to_use:
            template = "The {subject} is {gap} worse (plausibly {span})."
        return words.say(template, gap=bold(money.size(gap.value or 0)), other=other, span=money.between(gap))
    if Side.of(gap) is Side.HIGHER:
        return words.say("That looks better than {other}, but chance could explain it.", other=other)
    template = "The data cannot tell: the {subject} could be anywhere from {worse} worse to {better} better."
    return words.say(template, worse=money.roughly(gap.low or 0), better=money.roughly(gap.high or 0))


def _leeway(found: Leeway, words: Vocabulary, money: Money) -> Text:
    low, high = (money.price(numbers.significant(end or 0, 2)) for end in (found.low, found.high))
    spans = {
        (True, True): f"between {low} and {high}",
        (True, False): f"{low} or more",
        (False, True): f"{high} or less",
        (False, False): "anything from a hundredth to a hundred times what you gave",
    }
    return words.say(
        "This stays a good choice if {what} costs {span}: it then keeps {near} of the best saving.",
        near=numbers.stated_percent(NEAR),
        what=words.text("one {miss}" if found.price is Price.MISS else "acting on one flag"),
        span=bold(spans[found.low is not None, found.high is not None]),
    )


def _capacity(evaluation: Evaluation, found: Recommendation, words: Vocabulary, money: Money) -> Iterator[Text]:
    if found.beyond_capacity and isinstance(found.best, Scored) and (rule := found.best.rule):
        template = (
            "Your capacity sets this threshold."
            if rule.per
            else "Your capacity, {most} of the {all} studied, sets this threshold."
        )
        text = words.say(template, most=numbers.count(rule.target), all=numbers.count(evaluation.counts.total))
        if more := found.with_more_room:
            template = " With room for {flags} flags, expect {total} ({span})."
            text += words.say(template, flags=_flags(found.beyond_capacity, money), **_worth(more, money))
        yield text
    yield from overload(evaluation)


def overload(evaluation: Evaluation) -> Iterator[Text]:
    if isinstance(evaluation, Scored) and (load := busiest(evaluation)) and load.over:
        yield say(
            "The limit holds on average, but the busiest {period} had {most}, and {over} of {periods} were over it.",
            period=load.period,
            over=numbers.count(load.over),
            periods=numbers.count(load.periods),
            most=numbers.count(load.most),
        )


def _in_use(evaluation: Evaluation, found: Recommendation, words: Vocabulary, money: Money) -> Text:
    if found.zones or not (isinstance(evaluation, Scored) and (own := costs(evaluation))):
        return ()
    if evaluation.counts == found.best.counts:
        template = "The threshold was fitted to these {cases}, which show {observed}. The figure above allows for that."
        is_flattered = evaluation.optimism and money.total(own.observed) != money.total(own.expected.value)
        return words.say(template, observed=money.total(own.observed)) if is_flattered else ()
    if (own.expected.value or 0) <= (found.costs.expected.value or 0):  # Only the fitted one is corrected.
        template = "The threshold in use, {at}, is so close to that on these {cases} that there is little to gain."
        return words.say(template, at=bold(decisions.threshold_text(evaluation, evaluation.threshold)))
    return words.say(
        "The threshold in use, {at}, comes to {total} ({span}). {use}",
        at=bold(decisions.threshold_text(evaluation, evaluation.threshold)),
        use=link("Use the cheapest threshold", Action.CHEAPEST),
        **_worth(own, money),
    )


def grounds(evaluation: Evaluation, found: Recommendation, in_full: bool = True) -> list[Text]:
    """In short, there is one total for each choice, and nothing on other prices."""
    evaluation = evaluation.as_used()
    words, money, leeway = Vocabulary(evaluation.project), Money(evaluation), found.leeway
    texts = [
        _saving(found, words, money),
        _leeway(leeway, words, money) if leeway and in_full else (),
        *_capacity(evaluation, found, words, money),
        _in_use(evaluation, found, words, money) if in_full or evaluation.counts != found.best.counts else (),
    ]
    return list(filter(None, texts))


def what_to_do(evaluation: Evaluation) -> list[Block]:
    if evaluation.setting.lacks_benefit:
        return [lead(say("Say what acting saves when it works, to see whether it pays."))]
    if (found := recommendation(evaluation)) is None:
        return []
    first, *rest = (
        [*total_of_zones(found.zones), say("With one threshold instead: ") + advice(found)]
        if found.zones
        else [advice(found)]
    )
    return [lead(first), *map(Paragraph, [*rest, *grounds(evaluation, found)])]


def money_caught(evaluation: Evaluation, where: str = "") -> list[Block]:
    found, source = amounts.caught(evaluation), evaluation.project.source
    if found is None or found.expected.value is None or source is None:
        return []
    text = Vocabulary(evaluation.project).say(
        "{where}, it {catches} {share} of the {cases} in {acted_on}, and {money} of their {column} (plausibly {span}).",
        where=where or ("At the threshold in use" if isinstance(evaluation, Scored) else "As it stands"),
        catches="should catch" if evaluation.optimism else "catches",
        money=bold(numbers.rough_percent(found.expected.value)),
        column=quoted(source.amount or "", 40),
        span=numbers.rough_interval(found.expected),
        share=numbers.rough_percent(found.of_cases.value or 0),
    )
    return [Paragraph(text)]


def does_better_by_value(evaluation: Evaluation) -> bool:
    found = amounts.by_value(evaluation)
    return found is not None and found.gain.side is Side.HIGHER and not found.is_used


def by_value(evaluation: Evaluation) -> list[Block]:
    if not isinstance(evaluation, Scored):
        return []
    if (found := amounts.by_value(evaluation)) is None:
        back = say("The ranking is by {both}. {back}", both=quoted(evaluation.model.name, 60), back=_BACK)
        return [Paragraph(back)] if evaluation.model.by_value else []
    words, money, gain = Vocabulary(evaluation.project), Money(evaluation), found.gain.estimate
    templates = {
        Side.HIGHER: "Ranking by expected value, {both}, gains {size} more than by {plain} alone (plausibly {span}).",
        Side.LOWER: "Ranking by expected value, {both}, gains {size} less than by {plain} alone (plausibly {span}).",
        Side.UNCLEAR: "Ranking by expected value, {both}, is not clearly better than by {plain} alone: it could be "
        "anywhere from {worse} worse to {better} better.",
    }
    text = words.say(
        templates[found.gain.side] + " It needs the amount to be known beforehand. {use}",
        both=quoted(found.valued.model.name, 60),
        plain=quoted(found.plain.model.name, 40),
        size=bold(money.size(gain.value or 0)),
        span=money.between(gain),
        worse=money.roughly(gain.low or 0),
        better=money.roughly(gain.high or 0),
        use=_BACK if found.is_used else link("Rank by expected value", Action.BY_VALUE),
    )
    return [Paragraph(text)]
