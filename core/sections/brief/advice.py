"""What to do."""

import math

from core.evaluation import Evaluation, ManyClasses, Rows, Scored
from core.findings.costs import break_even
from core.findings.decision import Course, Decision, decision
from core.findings.goals import Verdict, goals
from core.findings.recommendation import recommendation as recommended
from core.findings.rivals import ahead_of_rivals, outdone
from core.findings.zones import three_zones
from core.quoting import quoted
from core.sections import automation, comparison, over_time, recommendation
from core.sections.blocks import Block, answer_in, lead
from core.stats.catalogue import METRICS
from core.wording import decisions, numbers, verdicts
from core.wording.text import Text, bold, joined, run_on, say
from core.wording.vocabulary import Vocabulary
from core.wording.zones import zone_name, zone_scores

_TO_USE = (Course.WEIGH_MISTAKES, Course.MEETS_GOALS)
_COURSES = {
    Course.CHECK_MORE: ("Do not decide on {it} yet.", "First check some of the {cases} of a kind never checked."),
    Course.BACKWARDS: ("Do not use {it}.", "It does clearly worse than guessing."),
    Course.UNPROVEN: ("Do not rely on {it} yet.", "These {cases} do not show that it beats guessing."),
    Course.DID_NOT_HOLD: ("Do not rely on {it} as it stands.", "It did not hold up on new data. Find out why first."),
    Course.MISSES_GOALS: ("Do not adopt {it} as it stands.", "It falls short of {goals}."),
    Course.MOVE_THRESHOLD: ("Choose another threshold for {it}.", "The score is useful, but not clearly so at {at}."),
    Course.GOALS_UNSETTLED: ("Test more {cases} before adopting {it}.", "These do not settle {goals}."),
    Course.MEETS_GOALS: ("Use {it}.", "It meets every goal that was set."),
}


def named(found: Decision, words: Vocabulary) -> str:
    """By name where there is a choice."""
    return quoted(found.model.project.present_name, 40) if found.standing else words.text("the {subject}")


def _goals_in_question(found: Decision, words: Vocabulary) -> str:
    judged = goals(found.advised)
    failed = [each for each in judged if each.verdict is Verdict.NOT_MET]
    unsettled = [each for each in judged if {each.verdict, each.if_equivocal_wrong} - {Verdict.MET, None}]
    return joined([f"“{verdicts.aim(each, words)}”" for each in failed or unsettled], most=2) or "its goals"


def _weighed(found: Decision, words: Vocabulary) -> Text:
    """With no prices and no goals, the advice can only say what it depends on."""
    model, it = found.advised, named(found, words)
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
    # Whichever mistake is the costlier is named first, so that no ratio is below 1.
    among_rivals = ahead_of_rivals(model, prices) if isinstance(model, Rows) else prices
    (low, high), unless = among_rivals or prices, []
    for price, more, less in ((high, "over", "under"), (low, "under", "over")):
        if 0 < price < math.inf:
            template = "one {miss} is {more} {times} times as costly as one {alarm}"
            if price < 1:
                template, price = "one {alarm} is {less} {times} times as costly as one {miss}", 1 / price
            unless.append(
                words.text(template, more=more, less=less, times=numbers.exact(numbers.significant(price, 2)))
            )
    rival = () if among_rivals else words.say(" Another {model} does better on these {cases}, but not clearly so.")
    if not unless:
        template = "{do} By the best estimate, it pays whatever a {miss} or a {alarm} costs."
        return words.say(template, do=bold(f"Use {it}.")) + rival
    other = "flagging everybody or nobody" if (low, high) == prices else "another choice"
    template = "{do} {unless}. By the best estimate, {other} would then do better."
    return say(template, do=bold(f"Use {it}, unless"), unless=", or ".join(unless), other=other) + rival


def _advice(found: Decision, words: Vocabulary) -> Text:
    model, it = found.advised, named(found, words)
    if found.course is Course.BY_MONEY and (priced := recommended(found.model)):
        do = bold(f"Use {it}." if priced.is_to_use and not isinstance(model, Scored) else recommendation.step(priced))
        return words.say("For {positive} against the rest: {do}" if isinstance(model, ManyClasses) else "{do}", do=do)
    if found.course is Course.BY_CONFIDENCE and isinstance(model, Rows):
        step = f"Use {it}, and review the answers that it is less sure of. "
        return bold(step), *answer_in(automation.answer(model))
    if found.course is Course.BY_ZONES and (parted := three_zones(model)):
        each = [f"{zone_name(model.project, at)}: {zone_scores(parted, at)}" for at in parted.parts]
        it = quoted(parted.strict.model.name, 40)
        do = bold(words.text("Sort the {cases} three ways by {it}.", it=it))
        return say("{do} {zones}.", do=do, zones=". ".join(each))
    if found.course is Course.HAS_WORSENED and isinstance(model, Rows):
        return bold(f"Review {it} before relying on it further. "), *answer_in(over_time.answer(model))
    if found.course is Course.OUTDONE and isinstance(model, Rows) and (rival := outdone(model)):
        step = (
            f"Do not adopt {it} as it stands. "
            if rival.is_clear
            else f"Nothing shows that {it} is worth its extra test. "
        )
        return bold(step), *comparison.one_threshold_does_better(model)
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
    if isinstance(model, Scored) and found.course in _TO_USE:
        rule = {"column": quoted(model.model.name, 40), "cut": decisions.flagged_scores(model)}
        text += words.say(" The rule is to flag the {cases} whose {column} is {cut}.", **rule)
    elif isinstance(model, Rows) and model.model.combines and found.course in _TO_USE:
        text = run_on(text, decisions.combination(model))
    return [lead(text)]
