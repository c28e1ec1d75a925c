"""Which of a model's answers can go through unreviewed."""

import numpy as np

from core.charts.chart import Axis
from core.charts.lines import LineChart, Series
from core.evaluation import Evaluation, Rows
from core.findings.automation import Automation, automation
from core.findings.calibration import calibrated
from core.findings.guessing import beats_guessing
from core.quoting import quoted
from core.sections import calibration
from core.sections.blocks import Block, Figure, Heading, Notice, Paragraph, lead, paragraph
from core.wording import decisions, numbers
from core.wording.text import bold, joined
from core.wording.vocabulary import Vocabulary


def _found(evaluation: Rows) -> Automation:
    found = automation(evaluation)
    assert found is not None
    return found


def could_have_confidences(evaluation: Evaluation) -> bool:
    if not isinstance(evaluation, Rows) or evaluation.model.scored or evaluation.model.combines:
        return False
    return evaluation.source.is_by_row and evaluation.sample.is_whole


def offer(evaluation: Evaluation) -> list[Block]:
    words = Vocabulary(evaluation.project)
    text = "With a column of confidences, you can see which answers could go through unreviewed."
    return [lead(words.say("Does the {subject} say how sure it is of each label?")), paragraph(text)]


def out_of_reach(found: Automation) -> str | None:
    if found.is_reached:
        return None
    nearest = numbers.figure(found.accuracy.value, "percent")
    return (
        f"At no confidence are {numbers.stated_percent(found.target or 0)} of the answers right. "
        f"The nearest is {nearest}. Lower the target."
    )


def answer(evaluation: Rows) -> list[Block]:
    words, found = Vocabulary(evaluation.project), _found(evaluation)
    passing, cut = found.passing, decisions.threshold_text(found.passing, found.passing.threshold)
    if found.accuracy.value is None:
        return [lead(words.say("No answer is that confident, so all of them go to review."))]
    text = words.say(
        "At a confidence of {cut} or more, {share} go through unreviewed, and {right} of those are right.",
        cut=bold(cut),
        share=bold(numbers.rough_percent(found.share.value or 0)),
        right=bold(numbers.rough_percent(found.accuracy.value), "tp"),
    )
    detail = words.say(
        "The confidence needed was fitted to these {cases}, so on new ones expect {expected} of those let through "
        "to be right (plausibly {span}). Of all the answers, {all} are right."
        if found.expected != found.accuracy
        else "That is plausibly {span}. Of all the answers, {all} are right.",
        expected=numbers.point(found.expected, "percent"),
        span=numbers.interval(found.expected, "percent"),
        all=numbers.rough_percent(found.of_all),
    )
    blocks: list[Block] = [lead(text), Paragraph(detail)]
    if short := out_of_reach(found):
        blocks.append(Notice(words.say("{short}", short=short)))
    if found.is_reached and (weak := found.short_of_target):
        labels = [f"{quoted(name, 30)} ({numbers.rough_percent(right.value or 0)})" for name, right in weak.items()]
        template = "Some labels are right clearly less often than the target when let through: {labels}."
        blocks.append(Notice(words.say(template, labels=joined(labels, most=5))))
    if passing.has_both_classes and not beats_guessing(passing):
        blocks.append(Notice(words.say("Confident answers are not clearly right more often than the others.")))
    if found.without:
        blocks.append(paragraph(f"{numbers.count(found.without)} with no confidence are left out here.", muted=True))
    return blocks


def in_brief(evaluation: Rows) -> list[Block]:
    return [Heading("What can go unreviewed"), *answer(evaluation)]


def curve(evaluation: Rows) -> list[Block]:
    found = _found(evaluation)
    cuts, counts = found.passing.ranking.curve
    shares, right = counts.flagged / counts.total, counts.tp / counts.flagged

    def nearest(share: float) -> int:
        return int(abs(shares - share).argmin())

    def readout(share: float, _: float) -> str:
        at = nearest(share)
        through, correct = numbers.rough_percent(shares[at]), numbers.rough_percent(right[at])
        return f"At {decisions.threshold_text(found.passing, cuts[at])}: {through} go through, {correct} right"

    series = [Series("Answers that go through", shares, right)]
    if found.target:
        series.append(Series("Your target", [0, 1], [found.target] * 2, "muted", "dashed", moving=True))
    if found.accuracy.value is not None:
        series.append(Series("Now", [found.share.value], [found.accuracy.value], "text", "dot", moving=True))
    chart = LineChart(
        title="The more go through, the fewer are right" if beats_guessing(found.passing) else "How many are right",
        summary=readout(found.share.value or 0, 0),
        legend=tuple(line.key for line in series[1:]),
        x=Axis("Share that goes through unreviewed"),
        y=Axis("Right, of those", float(np.clip(np.floor(found.of_all * 10 - 1) / 10, 0, 0.8))),
        series=tuple(series),
        drags="certainty",
        pick=lambda share, _: found.passing.ranking.shortest(float(cuts[nearest(share)])),
        readout=readout,
    )
    return [Figure(chart)]


def honesty(evaluation: Rows) -> list[Block]:
    words, passing = Vocabulary(evaluation.project), _found(evaluation).passing
    heading = Heading("Does the confidence mean what it says?")
    if not passing.is_probability:
        text = "{column} does not run from 0 to 1, so it states no chance that could be checked."
        return [heading, paragraph(words.text(text, column=quoted(passing.model.name)))]
    if (worst := calibrated(passing).clearest_gap) is None:
        said = words.say("These {cases} show no sign that it is too sure, or not sure enough.")
    else:
        said = words.say(
            "Not everywhere. Where it says about {said}, it is right about {right} of the time (plausibly {span}).",
            said=bold(numbers.rough_percent(worst.stated)),
            right=bold(numbers.rough_percent(worst.happened.value or 0)),
            span=numbers.rough_interval(worst.happened),
        )
    return [heading, Paragraph(said), *calibration.reliability(passing)]
