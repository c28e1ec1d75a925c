"""Findings in words. Nothing is decided here, and "not clear" is never called "the same"."""

from typing import NamedTuple

from core.evaluation import Evaluation, ManyClasses, Scored
from core.findings.gaps import Gap, Side
from core.findings.goals import JudgedGoal, Verdict
from core.findings.guessing import Guessing, against_guessing, positives_against_negatives, table_beats_guessing
from core.stats.intervals import Estimate
from core.stats.metric import Metric
from core.wording import numbers
from core.wording.text import Text, bold, capitalised
from core.wording.vocabulary import Vocabulary


def judgement(evaluation: Evaluation) -> str:
    words, verdict = Vocabulary(evaluation.project), against_guessing(evaluation).verdict
    if not evaluation.sample.is_whole:
        return "Too little was checked to set it against guessing."
    if verdict is Guessing.WORSE:
        return words.text("Clearly worse than guessing.", "The two agree clearly less often than by chance.")
    if verdict is Guessing.UNCLEAR:
        return words.text("Not clearly better than guessing.", "The two do not clearly agree more than by chance.")
    if isinstance(evaluation, ManyClasses):
        return words.text(
            "Over all the classes, clearly better than guessing.",
            "Over all the classes, the two agree clearly more than by chance.",
        )
    if not table_beats_guessing(evaluation):
        return "The score is clearly better than guessing, but not clearly so at this threshold."
    if (side := positives_against_negatives(evaluation)) is Side.UNCLEAR:
        return words.text("Clearly better than guessing.", "The two agree clearly more than by chance.")
    return words.text(
        "Clearly better than guessing, and weaker on {weaker}.",
        "The two agree clearly more than by chance, and less on {weaker}.",
        weaker=words.terms["negative" if side is Side.HIGHER else "positive"],
    )


def grounds(evaluation: Evaluation) -> str:
    """The figure that the judgement rests on."""
    words, found = Vocabulary(evaluation.project), against_guessing(evaluation)
    if not evaluation.sample.is_whole:
        return "Only the figures below can be known."
    if found.estimate.reason:
        return f"That cannot be measured, because {found.estimate.reason}."
    is_table = not isinstance(evaluation, Scored | ManyClasses)
    return words.text(
        "{name} is {figure}, where guessing gives {baseline}.",
        "The average of the two agreements is {figure}, where chance gives {baseline}." if is_table else None,
        name=capitalised(words.the(found.metric)),
        figure=numbers.with_interval(found.estimate, found.metric.unit),
        baseline=numbers.stated(found.baseline, found.metric.unit),
    )


class Claim(NamedTuple):
    """What it means to be ahead on a figure, against the truth and against another test, and what its gap is in."""

    figure: str
    ahead: str
    ahead_in_agreement: str | None
    measure: str


CLAIMS = {
    "auc": Claim("AUC", "{name} ranks the {cases} better, by {gap} in AUC ({span}).", None, "in AUC"),
    "sensitivity": Claim(
        "{sensitivity}",
        "{name} finds {gap} more of every 100 positives ({span}).",
        "{name} agrees on {gap} more of every 100 comparator positives ({span}).",
        "in every 100 positives",
    ),
    "specificity": Claim(
        "{specificity}",
        "{name} raises {gap} fewer false alarms in every 100 negatives ({span}).",
        "{name} agrees on {gap} more of every 100 comparator negatives ({span}).",
        "in every 100 negatives",
    ),
    "precision": Claim(
        "{ppv}", "{name} is right on {gap} more of every 100 flags ({span}).", None, "in every 100 flags"
    ),
    "accuracy": Claim(
        "{accuracy}",
        "Over all the classes, {name} is right on {gap} more of every 100 {cases} ({span}).",
        "Over all the classes, {name} agrees on {gap} more of every 100 {cases} ({span}).",
        "in every 100 {cases}",
    ),
}


def leading(estimate: Estimate) -> Estimate:
    """A difference as seen from the side that is ahead."""
    return estimate.mapped(lambda gap: -gap) if (estimate.value or 0) < 0 else estimate


def claim(words: Vocabulary, key: str, names: tuple[str, str], gap: Gap) -> Text:
    """`gap` is the first name's figure minus the second's."""
    wording, span = CLAIMS[key], leading(gap.estimate).span
    figure, measure, name = (
        words.text(wording.figure),
        words.text(wording.measure),
        names[(gap.estimate.value or 0) < 0],
    )
    if span is None:
        return words.say("There are too few {cases} to compare their {figure}.", figure=figure)
    size, low, high = (numbers.number(abs(each)) if key == "auc" else numbers.points(each) for each in span)
    if gap.side is not Side.UNCLEAR:
        plausibly = f"plausibly {low} to {high}"
        return words.say(wording.ahead, wording.ahead_in_agreement, name=bold(name), gap=bold(size), span=plausibly)
    template = (
        "The data cannot tell their {figure} apart: {name} seems ahead ({low} to {high} {measure}), but a "
        "stricter test leaves room for chance."
    )
    if Side.of(gap.estimate) is Side.UNCLEAR:
        template = (
            "The data cannot tell their {figure} apart: {name} could be anywhere from {low} worse to {high} "
            "better, {measure}."
        )
        if (gap.estimate.value or 0) < 0:  # With no one ahead, it reads the same way round as the table.
            name, low, high = names[0], high, low
    return words.say(template, figure=figure, name=name, low=low, high=high, measure=measure)


def aim(found: JudgedGoal, words: Vocabulary) -> str:
    template = "{name} at most {target}" if found.is_ceiling else "{name} at least {target}"
    if found.goal.of_negative:
        template += ", with {negative} as the positive class"
    return words.text(
        template, name=words.name(found.metric), target=numbers.stated(found.goal.target, found.metric.unit)
    )


def goal_verdict(found: JudgedGoal) -> str:
    """A goal can be met only because the hard cases were set aside, and then that is part of the verdict."""
    if found.verdict is not Verdict.MET:
        return "not met" if found.verdict is Verdict.NOT_MET else "too few cases to tell"
    if found.if_equivocal_wrong not in (None, Verdict.MET):
        return "met, but not if equivocal results count as wrong"
    return "met" if found.goal.on_interval else "met on the estimate"


def short_name(words: Vocabulary, metric: Metric, is_within: bool = False) -> str:
    """For the start of a sentence, or else for within one."""
    return "AUC" if metric.key == "auc" else words.within_sentence(metric) if is_within else words.name(metric)
