"""Whether the probabilities mean what they say, and whether acting on them helps."""

import math

from core.charts import probabilities
from core.evaluation import Scored
from core.findings import calibration
from core.findings.calibration import Calibration, Spread
from core.findings.gaps import Side
from core.sections.blocks import Block, Cell, Figure, Heading, Notice, Paragraph, Table, estimated, lead, paragraph
from core.wording import decisions
from core.wording.numbers import count, interval, number, percent, rough_percent
from core.wording.text import Text, bold
from core.wording.vocabulary import Vocabulary

_SPREADS = {
    Spread.BACKWARDS: "Below 0: the probabilities run backwards.",
    Spread.UNRELATED: "Below 1, and not clearly above 0: higher probabilities do not clearly mean more positives.",
    Spread.TOO_EXTREME: "Below 1: the probabilities are too extreme.",
    Spread.TOO_TIMID: "Above 1: the probabilities are too timid.",
    Spread.UNCLEAR: "Not clearly different from the ideal of 1.",
}
_LEVELS = {
    Side.LOWER: "Below 0: they are too high overall.",
    Side.HIGHER: "Above 0: they are too low overall.",
    Side.UNCLEAR: "Not clearly different from the ideal of 0.",
}


def _clearest_gap(found: Calibration, words: Vocabulary) -> Text:
    if (worst := found.clearest_gap) is None:
        return words.say("In no tenth of the scale does what happened clearly differ from what the {subject} said.")
    return words.say(
        "Where it says about {said}, {positive} happens about {happens} of the time (plausibly {span}). That is its "
        "clearest gap.",
        said=bold(rough_percent(worst.stated)),
        happens=bold(rough_percent(worst.happened.value or 0)),
        span=interval(worst.happened, "percent"),
    )


def _certainties(found: Calibration, words: Vocabulary) -> list[Block]:
    template = "The probability is exactly 0 or 1 for {n} of the {cases}, which the slope and intercept leave out."
    if found.certain_and_wrong:
        template += " It was wrong about {wrong}, which makes the log loss infinite."
    notice = Notice(words.say(template, n=count(found.certain), wrong=count(found.certain_and_wrong)))
    return [notice] if found.certain else []


def answer(evaluation: Scored) -> list[Block]:
    return [
        Heading(f"Do the probabilities mean what they say{decisions.projection(evaluation.setting.prevalence)}?"),
        lead(_clearest_gap(calibration.calibrated(evaluation), Vocabulary(evaluation.project))),
    ]


def reading(evaluation: Scored) -> list[Block]:
    words, found, table = Vocabulary(evaluation.project), calibration.calibrated(evaluation), evaluation.projected.table
    share = table.prevalence
    entropy = -sum(part * math.log(part) for part in (share, 1 - share) if part)
    readings = {
        "brier": f"Lower is better. Always saying {rough_percent(share)} would score {number(share * (1 - share))}.",
        "log_loss": f"Lower is better. Always saying {rough_percent(share)} would score {number(entropy)}.",
        "calibration_slope": _SPREADS[found.spread],
        "calibration_intercept": _LEVELS[found.level],
    }
    rows = []
    for metric in evaluation.among(*readings):
        estimate = evaluation.projected.estimate(metric)
        text = f"Undefined: {estimate.reason}." if estimate.reason else readings[metric.key]
        rows.append((Cell(words.name(metric)), estimated(estimate, metric.unit), Cell(text)))
    return [
        Table(("Figure", words.text("Estimate ({level} interval)"), "Reading"), tuple(rows)),
        *_certainties(found, words),
        Paragraph(decisions.probability_note(evaluation), muted=True),
    ]


def reliability(evaluation: Scored) -> list[Block]:
    return [Figure(probabilities.reliability(evaluation))]


def decision_curve(evaluation: Scored) -> list[Block]:
    if not evaluation.has_both_classes:
        return []
    words, useful = Vocabulary(evaluation.project), calibration.decision_curve(evaluation).useful
    text = words.text("At no risk from 1% to 99% is the {subject} clearly better than acting on everybody or nobody.")
    if useful:
        text = words.text(
            "If you would act at a risk anywhere from {low} to {high}, the {subject} clearly beats both acting on "
            "everybody and acting on nobody.",
            low=percent(useful[0], 0),
            high=percent(useful[1], 0),
        )
    return [Figure(probabilities.decision_curve(evaluation)), paragraph(text)]
