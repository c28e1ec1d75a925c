"""The threshold as it is dragged: one picture, and a sentence of what the move gains and loses."""

import math

from msgspec.structs import replace

from core.charts import curves, scores
from core.charts.chart import Margins
from core.evaluation import Evaluation, Scored
from core.findings.move import Move, move
from core.sections.blocks import Block, Figure, Notice, Paragraph, lead, side_by_side
from core.stats.metric import Metric
from core.stats.sample import Sample
from core.wording import decisions, numbers
from core.wording.actions import Action
from core.wording.text import Span, Text, aside, bold, link, one_or_many
from core.wording.vocabulary import Vocabulary

_RATES = ("sensitivity", "specificity", "precision")


def standing(evaluation: Scored) -> list[Block]:
    words, counts = Vocabulary(evaluation.project), evaluation.counts
    text = words.say(
        "At {at} it finds {found} of the {all} in {positive}, with {raised} {alarm_word}.",
        "At {at} it agrees on {found} of the {all} in {positive}, with {raised} {alarm_word}.",
        at=bold(decisions.threshold_text(evaluation, evaluation.threshold)),
        found=bold(numbers.count(counts.tp), "tp"),
        all=numbers.count(counts.positives),
        raised=bold(numbers.count(counts.fp), "fp"),
        alarm_word=words.terms[one_or_many(counts.fp, "alarm", "alarms")],
    )
    return [lead(text)]


def _change(found: Move, evaluation: Scored, words: Vocabulary) -> Text:
    """The gain comes first, and then its price."""
    missed, alarms = found.more_missed, found.more_alarms
    template = (
        "Moving from {start} to {now} means {alarms_by} fewer {alarm_word}, and {missed_by} more {miss_word}."
        if missed > 0 or alarms < 0
        else "Moving from {start} to {now} means {missed_by} fewer {miss_word}, and {alarms_by} more {alarm_word}."
    )
    return words.say(
        template,
        start=decisions.threshold_text(evaluation, found.start),
        now=bold(decisions.threshold_text(evaluation, evaluation.threshold)),
        alarms_by=bold(numbers.count(abs(alarms)), "fp"),
        missed_by=bold(numbers.count(abs(missed)), "fn"),
        alarm_word=words.terms[one_or_many(abs(alarms), "alarm", "alarms")],
        miss_word=words.terms[one_or_many(abs(missed), "miss", "misses")],
    )


def _worth(found: Move, words: Vocabulary) -> Span:
    if (rate := found.alarms_per_miss) is None:
        return aside(words.text("On these {cases}, only one kind of mistake has changed."))
    templates = {  # By whether it misses more, and whether false alarms outnumber misses: no fraction of a mistake.
        (True, True): "Worth it here if {rate} {alarms} are worse than one {miss}.",
        (True, False): "Worth it here if one {alarm} is worse than {rate} {misses}.",
        (False, True): "Worth it here if one {miss} is worse than {rate} {alarms}.",
        (False, False): "Worth it here if {rate} {misses} are worse than one {alarm}.",
    }
    times = numbers.exact(numbers.significant(max(rate, 1 / rate), 2))
    if times == "1":
        worse, lesser = ("alarm", "miss") if found.more_missed > 0 else ("miss", "alarm")
        return aside(f"Worth it here if one {words.terms[worse]} is worse than one {words.terms[lesser]}.")
    return aside(words.text(templates[found.more_missed > 0, rate > 1], rate=times))


def _rate(metric: Metric, sample: Sample) -> str:
    """With no interval, which would slow the drag."""
    value = float(metric.value(sample.table)) if sample.is_whole else math.nan
    return numbers.DASH if math.isnan(value) else numbers.percent(value)


def trade(evaluation: Scored) -> list[Block]:
    words, found = Vocabulary(evaluation.project), move(evaluation)
    has_moved = bool(found.more_missed or found.more_alarms)
    rates = []
    for metric in evaluation.among(*_RATES):
        before, after = (_rate(metric, each) for each in (found.before, found.after))
        name = words.name(metric)
        if found.after.prevalence and metric.key == "precision":
            name = f"{name} (projected)"
        rates.append((Span(f"{name} {before} → " if has_moved else f"{name} "), bold(after)))
    if not has_moved:
        return [*standing(evaluation), side_by_side(rates, aside("Drag the line to see what a move gains and loses."))]
    return [lead(_change(found, evaluation, words)), side_by_side(rates, _worth(found, words))]


def picture(evaluation: Scored, as_shares: bool) -> list[Block]:
    return [Figure(scores.distributions(evaluation, as_shares, move(evaluation).start))]


def roc(evaluation: Scored) -> list[Block]:
    return _small(evaluation, is_roc=True)


def precision_recall(evaluation: Scored) -> list[Block]:
    return _small(evaluation, is_roc=False) if "precision" in evaluation.metrics else []


def _small(evaluation: Scored, is_roc: bool) -> list[Block]:
    if not evaluation.ranking.has_both_classes:
        return []
    chart = curves.roc(evaluation) if is_roc else curves.precision_recall(evaluation)
    return [Figure(replace(chart, detail="", legend=(), margins=Margins(right=18, top=12)))]


def rules(evaluation: Scored) -> list[Block]:
    if evaluation.rule or not evaluation.ranking.has_both_classes:
        return []
    cheapest = link("Find the cheapest threshold", Action.CHEAPEST)
    text = "{cheapest}, or set a target under “Choose it for me” on the left."
    return [Paragraph(Vocabulary(evaluation.project).say(text, cheapest=cheapest))]


def illustration_offer(evaluation: Evaluation) -> list[Block]:
    text = (
        "Four counts cannot say, but you can feel the trade-off. Fourfold can simulate scores that give exactly your "
        "counts, and let you drag a threshold across them."
    )
    words = Vocabulary(evaluation.project)
    return [lead(words.say("What would a stricter or a looser {subject} do?")), Paragraph(words.say(text))]


def illustration_note(evaluation: Evaluation) -> list[Block]:
    text = (
        "{label} These scores are simulated to give your four counts at 50. Real ones could trade quite differently. "
        "Your table stays as it is, and none of this is saved or reported."
    )
    return [Notice(Vocabulary(evaluation.project).say(text, label=bold("An illustration, not your data.")))]


def illustration(evaluation: Scored, as_shares: bool) -> list[Block]:
    chart = scores.distributions(evaluation, as_shares, evaluation.project.pinned)
    return [Figure(replace(chart, title="Illustration with simulated scores"))]
