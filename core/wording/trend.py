"""Whether the model has changed over time, and since when, in words."""

from collections.abc import Iterator

import numpy as np

from core.findings.change import Change
from core.findings.trend import Direction, History, Trend
from core.stats.drift import Drift, Shape
from core.stats.metric import Metric
from core.wording import numbers
from core.wording.text import Text, bold, joined, period_name, run_on, say
from core.wording.verdicts import short_name
from core.wording.vocabulary import Vocabulary

_JUDGEMENTS = {
    Change.WORSE: "It got worse over time.",
    Change.TRADED: "Its balance has shifted over time.",
    Change.BETTER: "It got better over time.",
    Change.UNCLEAR: "No lasting change is clear.",
}
_MEANINGS = {
    "sensitivity": "{name}, the share of {positive} that it finds,",
    "specificity": "{name}, the share of {negative} that it clears,",
    "auc": "{name}, which says how well it ranks the {cases},",
}
_MOVES = {
    (Shape.STEP, Direction.FALLING): "{name} dropped from about {before} to {after}, from {about}{since} on.",
    (Shape.STEP, Direction.RISING): "{name} rose from about {before} to {after}, from {about}{since} on.",
    (Shape.SLIDE, Direction.FALLING): "{name} has been falling since {about}{since}, from about {before} to {after}.",
    (Shape.SLIDE, Direction.RISING): "{name} has been rising since {about}{since}, from about {before} to {after}.",
}
_IN_PEOPLE = {
    "sensitivity": "Of every 100 in {positive}, it now misses about {after}, where it used to miss {before}.",
    "specificity": "Of every 100 in {negative}, it now flags about {after}, where it used to flag {before}.",
}


def _ends(drift: Drift, metric: Metric) -> list[float]:
    return list(np.clip(drift.fitted[[0, -1]], *metric.bounds))


def _extent(drift: Drift, metric: Metric) -> Text:
    size = drift.change.mapped(abs).within((0, metric.bounds[1] - metric.bounds[0]))
    span = numbers.interval(size, metric.unit)
    if size.span and metric.unit == "percent":
        span = "{} to {} points".format(*map(numbers.points, size.span[1:]))
    return say("The drop is plausibly {span}." if drift.size < 0 else "The rise is plausibly {span}.", span=span)


def move(name: str, trend: Trend, metric: Metric, found: History, is_headline: bool = False) -> Text:
    """The headline's date has a sentence of `doubt` to itself."""
    if drift := trend.drift:
        before, after = (numbers.figure(end, metric.unit) for end in _ends(drift, metric))
        about = "" if is_headline or drift.around[0] == drift.around[1] else "about "
        since, template = bold(period_name(trend.spells[drift.since].name)), _MOVES[drift.shape, trend.direction]
        told = say(template, name=name, before=before, after=after, about=about, since=since)
        return run_on(told, _extent(drift, metric)) if is_headline else told
    if spell := trend.lapse:
        value = numbers.with_interval(spell.sample.estimate(metric), metric.unit)
        template = "{name} was clearly lower in {when} than in the rest, at {value}."
        return say(template, name=name, when=bold(period_name(spell.name)), value=value)
    if trend.slope.span is None:
        return say("{name} cannot be followed, because {reason}.", name=name, reason=trend.slope.reason or "")
    template = "{name} shows no clear trend or step: its change per {period} is {slope}."
    slope = numbers.difference(trend.slope, metric.unit)
    return say(template, name=name, period=found.calendar.timeline.period, slope=slope)


def doubt(found: History) -> Text:
    """About when it began, and how."""
    trend = found.dating
    if trend is None or (drift := trend.drift) is None or (drift.around[0] == drift.around[1] and drift.is_shape_clear):
        return ()
    first, last = (period_name(trend.spells[at].name) for at in drift.around)
    if first == last:
        return say("The change may have been sudden or gradual.")
    template = "The change could have begun at any time from {first} to {last}"
    return say(template + ("." if drift.is_shape_clear else ", suddenly or gradually."), first=first, last=last)


def besides(found: History, metrics: list[Metric], words: Vocabulary) -> Iterator[Text]:
    """One change has one date, although each figure's best fit would give its own."""
    along, apart = [], []
    for metric in metrics:
        trend = found.trend(metric)
        if trend.drift and found.dating and trend.bears_out(found.dating):
            before, after = (numbers.figure(end, metric.unit) for end in _ends(trend.drift, metric))
            along.append(f"{short_name(words, metric, is_within=True)} went from {before} to {after}")
        else:
            apart.append(move(short_name(words, metric), trend, metric, found))
    if along:
        yield say("Over the same time, {moves}.", moves=joined(along))
    yield from apart


def in_people(found: History, words: Vocabulary) -> Iterator[Text]:
    for metric in found.main:
        if metric.key in _IN_PEOPLE and (drift := found.trend(metric).drift) and not words.project.agreement:
            before, after = (numbers.points(1 - end) for end in _ends(drift, metric))
            yield words.say(_IN_PEOPLE[metric.key], before=before, after=bold(after))
    for metric in found.noteworthy[1:]:  # The first is in the headline.
        if metric.key == "auc" and (drift := found.trend(metric).drift):
            before, after = (numbers.figure(end, metric.unit) for end in _ends(drift, metric))
            template = "Its AUC, which says how well it ranks the {cases}, went from {before} to {after}."
            yield words.say(template, before=before, after=bold(after))


def judgement(found: History, words: Vocabulary) -> Text:
    if all(found.trend(metric).slope.span is None for metric in found.main):
        return say("{no} It takes two periods with their outcomes.", no=bold("Too little to follow over time."))
    if metric := next(iter(found.noteworthy), None):
        name = short_name(words, metric)
        name = name if words.project.agreement else words.text(_MEANINGS.get(metric.key, "{name}"), name=name)
        told = move(name, found.trend(metric), metric, found, is_headline=True)
        return say("{opening} ", opening=bold(_JUDGEMENTS[found.verdict])) + told
    settled = [spell.name for spell in found.spells if not spell.is_pending]
    return say(
        "{opening} From {first} to {last}, there is no clear trend or step in {figures}.",
        opening=bold("No clear change over time."),
        first=period_name(settled[0]),
        last=period_name(settled[-1]),
        figures=joined([short_name(words, metric, is_within=True) for metric in found.main], "or"),
    )
