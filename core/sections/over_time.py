"""Is it wearing out?"""

from collections.abc import Iterable, Iterator

import numpy as np

from core.charts import periods
from core.evaluation import Evaluation, ManyClasses, Rows
from core.findings.change import Change
from core.findings.trend import Direction, History, Trend, followable, followed, history
from core.quoting import quoted, shortened
from core.sections import needs
from core.sections.blocks import (
    Block,
    Cell,
    Figure,
    Heading,
    Notice,
    Paragraph,
    Table,
    estimated,
    figure,
    lead,
    paragraph,
)
from core.sections.steps import Step
from core.stats.catalogue import METRICS
from core.stats.drift import Shape
from core.stats.metric import Metric
from core.wording import decisions, numbers
from core.wording.actions import Action
from core.wording.text import Text, bold, joined, link, one_or_many, say
from core.wording.verdicts import short_name
from core.wording.vocabulary import Vocabulary

_JUDGEMENTS = {
    Change.WORSE: "It got worse over time.",
    Change.TRADED: "Its balance has shifted over time.",
    Change.BETTER: "It got better over time.",
    Change.UNCLEAR: "No clear change over time.",
}
_OF_RANKS = ("auc", "gini", "ks")  # No prevalence changes these.
_MEANINGS = {
    "sensitivity": "{name}, the share of {positive} that it finds,",
    "specificity": "{name}, the share of {negative} that it clears,",
    "auc": "{name}, which says how well it ranks the {cases},",
}
_MOVES = {
    (Shape.STEP, Direction.FALLING): "{name} dropped from about {before} to {after} in {since}.",
    (Shape.STEP, Direction.RISING): "{name} rose from about {before} to {after} in {since}.",
    (Shape.SLIDE, Direction.FALLING): "{name} has been falling since {since}, from about {before} to {after}.",
    (Shape.SLIDE, Direction.RISING): "{name} has been rising since {since}, from about {before} to {after}.",
}


def _of(evaluation: Rows) -> History:
    found = history(evaluation)
    assert found is not None
    return found


def _move(name: str, trend: Trend, metric: Metric, period: str) -> Text:
    if drift := trend.drift:
        ends = np.clip(drift.fitted[[0, -1]], *metric.bounds).tolist()
        before, after = (numbers.figure(end, metric.unit) for end in ends)
        since = bold(shortened(trend.spells[drift.since].name, 20))
        return say(_MOVES[drift.shape, trend.direction], name=name, before=before, after=after, since=since)
    if spell := trend.lapse:
        value = numbers.with_interval(spell.sample.estimate(metric), metric.unit)
        template = "{name} was clearly lower in {when} than in the rest, at {value}."
        return say(template, name=name, when=bold(shortened(spell.name, 20)), value=value)
    if trend.slope.span is None:
        return say("{name} cannot be followed, because {reason}.", name=name, reason=trend.slope.reason or "")
    template = "{name} shows no clear trend or step: its change per {period} is {slope}."
    return say(template, name=name, period=period, slope=numbers.with_interval(trend.slope, metric.unit))


def _doubt(found: History) -> Text:
    """About when it began, and how."""
    trend = found.dating
    if trend is None or (drift := trend.drift) is None or (drift.around[0] == drift.around[1] and drift.is_shape_clear):
        return ()
    first, last = (shortened(trend.spells[at].name, 20) for at in drift.around)
    if first == last:
        return say("The change may have been sudden or gradual.")
    template = "The change could have begun at any time from {first} to {last}"
    return say(template + ("." if drift.is_shape_clear else ", suddenly or gradually."), first=first, last=last)


def _told(found: History, metric: Metric, words: Vocabulary, is_explained: bool = False) -> Text:
    name = short_name(words, metric)
    if is_explained and not words.project.agreement and metric.key in _MEANINGS:
        name = words.text(_MEANINGS[metric.key], name=name)
    return _move(name, found.trend(metric), metric, found.calendar.timeline.period)


def _judgement(found: History, words: Vocabulary) -> Text:
    if all(found.trend(metric).slope.span is None for metric in found.main):
        return say("{no} It takes two periods with their outcomes.", no=bold("Too little to follow over time."))
    if metrics := found.noteworthy:
        opening = "No lasting change is clear." if found.verdict is Change.UNCLEAR else _JUDGEMENTS[found.verdict]
        return (bold(opening), *say(" "), *_told(found, metrics[0], words, is_explained=True))
    settled = [spell.name for spell in found.spells if not spell.is_pending]
    return say(
        "{judgement} From {first} to {last}, there is no clear trend or step in {figures}.",
        judgement=bold(_JUDGEMENTS[Change.UNCLEAR]),
        first=shortened(settled[0], 20),
        last=shortened(settled[-1], 20),
        figures=joined([short_name(words, metric, is_within=True) for metric in found.main], "or"),
    )


def _pending(found: History, words: Vocabulary) -> list[Block]:
    if not (spells := found.pending):
        return []
    awaiting, cases = sum(spell.awaiting for spell in spells), sum(spell.awaiting + spell.known for spell in spells)
    when = one_or_many(len(spells), "for {first}", "from {first} on").format(first=shortened(spells[0].name, 20))
    share = words.text(
        ": {n} of those {all} {cases} have none yet", n=numbers.count(awaiting), all=numbers.count(cases)
    )
    text = say(
        "Outcomes are still coming in {when}{share}. The first to arrive are seldom typical, so those figures are "
        "drawn hollow, and are no part of any trend.",
        when=when,
        share=share if awaiting else "",
    )
    return [Notice(text)]


def _flag_name(evaluation: Rows, words: Vocabulary) -> str:
    if isinstance(evaluation, ManyClasses):
        return words.text("Share predicted {positive}")
    return words.name(evaluation.metrics["flag_rate"])


def _in_the_cases(evaluation: Rows, words: Vocabulary) -> Iterator[Text]:
    """What moved apart from how well it does."""
    found, shown = _of(evaluation), followed(evaluation)
    trends = {METRICS["flag_rate"]: (_flag_name(evaluation, words), found.flag_trend())}
    if "prevalence" in followable(evaluation):
        trends[METRICS["prevalence"]] = words.name(METRICS["prevalence"]), found.prevalence_trend()
    for metric, (name, trend) in trends.items():
        if trend.drift and metric is not shown:
            yield _move(name, trend, metric, found.calendar.timeline.period)


def _too_soon(evaluation: Rows, words: Vocabulary) -> list[Block]:
    found = _of(evaluation)
    if not (found.may_be_too_soon(evaluation.project.swapped) and evaluation.project.pending_periods is None):
        return []
    template = (
        "Do outcomes take time to arrive, and count as {usual} until then? That would make the last periods look "
        "worse than they are. If so, mark them as too recent to judge."
    )
    return [Notice(words.say(template, usual=words.terms["positive" if evaluation.project.swapped else "negative"]))]


def answer(evaluation: Rows) -> list[Block]:
    found, words = _of(evaluation), Vocabulary(evaluation.project)
    noted = found.noteworthy
    others = [metric for metric in dict.fromkeys([*noted, followed(evaluation)]) if metric not in noted[:1]]
    how_well = [_doubt(found), *(_told(found, each, words) for each in others)]
    lines = (_in_a_row(how_well), _in_a_row(_in_the_cases(evaluation, words)))
    told = map(Paragraph, filter(None, lines))
    return [lead(_judgement(found, words)), *told, *_pending(found, words), *_too_soon(evaluation, words)]


def _in_a_row(sentences: Iterable[Text]) -> Text:
    return tuple(span for text in sentences if text for span in (*text, *say(" ")))[:-1]


def warning(evaluation: Rows) -> list[Text]:
    """For the Overview, whose figures are averages over all the periods."""
    if _of(evaluation).verdict not in (Change.WORSE, Change.TRADED):
        return []
    see = say(
        " The figures below are for all the periods together. {see}",
        see=link("See it over time", Action.PAGE.of("Over time")),
    )
    return [_judgement(_of(evaluation), Vocabulary(evaluation.project)) + see]


def in_brief(evaluation: Rows) -> list[Block]:
    found, words = _of(evaluation), Vocabulary(evaluation.project)
    return [Heading("Over time"), Paragraph(_in_a_row([_judgement(found, words), _doubt(found)]))]


def _picture(evaluation: Rows, metric: Metric) -> Figure:
    found, words = _of(evaluation), Vocabulary(evaluation.project)
    title = words.text(
        "{name} by {period}, with {level} intervals", name=words.name(metric), period=found.calendar.timeline.period
    )
    follows = metric.formula.follows_prevalence if metric.formula else metric.key not in _OF_RANKS
    return Figure(
        periods.figure(title + decisions.projection(evaluation.setting.prevalence if follows else None), found, metric)
    )


def picture(evaluation: Rows) -> list[Block]:
    return [_picture(evaluation, followed(evaluation))]


def what_moved(evaluation: Rows) -> list[Block]:
    """The figure behind the verdict, where another is on show."""
    found = _of(evaluation)
    moved = found.noteworthy
    return [_picture(evaluation, moved[0])] if moved and followed(evaluation) is not moved[0] else []


def volume(evaluation: Rows) -> list[Block]:
    return [Figure(periods.volume(Vocabulary(evaluation.project).text("Number of {cases}"), _of(evaluation)))]


def flag_rate(evaluation: Rows) -> list[Block]:
    return [Figure(periods.flag_rate(_flag_name(evaluation, Vocabulary(evaluation.project)), _of(evaluation)))]


def table(evaluation: Rows) -> list[Block]:
    found, words, shown = _of(evaluation), Vocabulary(evaluation.project), followed(evaluation)
    has_gaps = any(spell.awaiting for spell in found.spells)
    rows = tuple(
        (
            Cell(shortened(spell.name, 20) + (" (not all in)" if spell.is_pending else "")),
            figure(spell.known + spell.awaiting, "count"),
            *([figure(spell.awaiting, "count")] if has_gaps else []),
            estimated(spell.flag_rate, "percent"),
            estimated(spell.sample.estimate(shown), shown.unit),
        )
        for spell in found.spells
    )
    headers = ("Period", words.title("cases"), *(["No outcome"] if has_gaps else []), _flag_name(evaluation, words))
    note = (
        f"By the {found.calendar.timeline.period} of {joined(list(map(quoted, found.calendar.columns)))}. A trend or a "
        "step is called clear only after allowing for every date on which it could have begun."
    )
    if has_gaps:
        note += " " + words.text("The number of {cases} and the flags include those with no outcome.")
    return [Table((*headers, words.name(shown)), rows), paragraph(note, muted=True)]


def need(evaluation: Evaluation) -> list[Block]:
    if evaluation.project.source and not isinstance(evaluation, Rows):
        return needs.rows(evaluation)
    why = "With a column of dates, or a file for each month, you will see whether it is wearing out, and since when."
    offers = [link("Open a file", Action.OPEN)]
    if isinstance(evaluation, Rows):
        offers = [link("Choose the dates", Action.DATES)]
        if added := evaluation.source.added:
            why = (
                f"The rows of {len(added) + 1} files are here. Their dates can be in a column, or in the files’ names."
            )
        else:
            offers.append(link("Add the files of other months", Action.COLUMNS.of(Step.ADD.name)))
    opening = lead(say("Is it as good as it was? That needs a date for each case."))
    return [opening, paragraph(why), *(Paragraph((offer,)) for offer in offers)]
