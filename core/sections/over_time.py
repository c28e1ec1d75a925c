"""Is it wearing out?"""

from core.charts import periods
from core.evaluation import Evaluation, ManyClasses, Rows
from core.findings.change import Change
from core.findings.groups import shown_metric
from core.findings.trend import Direction, History, Trend, history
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
_MOVES = {
    (Shape.STEP, Direction.FALLING): "{name} dropped by about {size} in {since}{around}.",
    (Shape.STEP, Direction.RISING): "{name} rose by about {size} in {since}{around}.",
    (Shape.SLIDE, Direction.FALLING): "{name} has been falling by about {size} a {period} since {since}{around}.",
    (Shape.SLIDE, Direction.RISING): "{name} has been rising by about {size} a {period} since {since}{around}.",
}


def _of(evaluation: Rows) -> History:
    found = history(evaluation)
    assert found is not None
    return found


def _size(change: float, unit: str) -> str:
    return f"{numbers.points(change)} points" if unit == "percent" else numbers.figure(abs(change), unit)


def _move(name: str, trend: Trend, unit: str, period: str) -> Text:
    if (drift := trend.drift) is None:
        if trend.slope.span is None:
            return say("{name} cannot be followed, because {reason}.", name=name, reason=trend.slope.reason or "")
        return say(
            "{name} shows no clear trend or step: its change per {period} is {slope}.",
            name=name,
            period=period,
            slope=numbers.with_interval(trend.slope, unit),
        )
    since, first, last = (shortened(trend.spells[at].name, 20) for at in (drift.since, *drift.around))
    doubt = "" if drift.is_shape_clear else "; it may be sudden or gradual"
    around = f" (or plausibly any time from {first} to {last}{doubt})" if first != last else ""
    template = _MOVES[drift.shape, trend.direction]
    return say(template, name=name, size=_size(drift.size, unit), since=bold(since), around=around, period=period)


def _moves(found: History, metrics: list[Metric], words: Vocabulary) -> list[Text]:
    """What fell comes first, and what did not move comes last."""
    order = [Direction.FALLING, Direction.RISING, Direction.UNCLEAR]
    metrics = sorted(dict.fromkeys(metrics), key=lambda metric: order.index(found.trend(metric).direction))
    period = found.calendar.timeline.period
    return [_move(short_name(words, metric), found.trend(metric), metric.unit, period) for metric in metrics]


def _judgement(found: History, words: Vocabulary) -> Text:
    if all(found.trend(metric).slope.span is None for metric in found.main):
        return say("{no} It takes two periods with their outcomes.", no=bold("Too little to follow over time."))
    if found.verdict is not Change.UNCLEAR:
        return (bold(_JUDGEMENTS[found.verdict]), *say(" "), *_moves(found, found.main, words)[0])
    settled = [spell.name for spell in found.spells if not spell.is_pending]
    return say(
        "{judgement} From {first} to {last}, chance could explain the ups and downs in {figures}.",
        judgement=bold(_JUDGEMENTS[Change.UNCLEAR]),
        first=shortened(settled[0], 20),
        last=shortened(settled[-1], 20),
        figures=joined([short_name(words, metric, is_within=True) for metric in found.main]),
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


def answer(evaluation: Rows) -> list[Block]:
    found, words = _of(evaluation), Vocabulary(evaluation.project)
    moving = [metric for metric in found.main if found.trend(metric).drift]
    others = _moves(found, [*moving, shown_metric(evaluation)], words)
    judgement = _judgement(found, words)
    told = [text for text in others if text != judgement[-len(text) :]]
    if (flags := found.flag_trend()).drift and shown_metric(evaluation).key != "flag_rate":
        told.append(_move(_flag_name(evaluation, words), flags, "percent", found.calendar.timeline.period))
    return [lead(judgement), *map(Paragraph, told), *_pending(found, words)]


def has_changed(evaluation: Rows) -> bool:
    return _of(evaluation).verdict in (Change.WORSE, Change.TRADED)


def warning(evaluation: Rows) -> list[Text]:
    """For the Overview, whose figures are averages over all the periods."""
    if not has_changed(evaluation):
        return []
    see = say(" {see}", see=link("See it over time", Action.PAGE.of("Over time")))
    return [_judgement(_of(evaluation), Vocabulary(evaluation.project)) + see]


def in_brief(evaluation: Rows) -> list[Block]:
    return [Heading("Over time"), Paragraph(_judgement(_of(evaluation), Vocabulary(evaluation.project)))]


def _picture(evaluation: Rows, metric: Metric) -> Figure:
    found, words = _of(evaluation), Vocabulary(evaluation.project)
    title = words.text(
        "{name} by {period}, with {level} intervals", name=words.name(metric), period=found.calendar.timeline.period
    )
    follows = metric.formula and metric.formula.follows_prevalence
    return Figure(
        periods.figure(title + decisions.projection(evaluation.setting.prevalence if follows else None), found, metric)
    )


def picture(evaluation: Rows) -> list[Block]:
    return [_picture(evaluation, shown_metric(evaluation))]


def what_moved(evaluation: Rows) -> list[Block]:
    """The figure behind the verdict, where another is on show."""
    found = _of(evaluation)
    falling = [metric for metric in found.main if found.trend(metric).direction is Direction.FALLING]
    return [_picture(evaluation, falling[0])] if falling and shown_metric(evaluation) not in falling else []


def volume(evaluation: Rows) -> list[Block]:
    return [Figure(periods.volume(Vocabulary(evaluation.project).text("Number of {cases}"), _of(evaluation)))]


def flag_rate(evaluation: Rows) -> list[Block]:
    return [Figure(periods.flag_rate(_flag_name(evaluation, Vocabulary(evaluation.project)), _of(evaluation)))]


def table(evaluation: Rows) -> list[Block]:
    found, words, shown = _of(evaluation), Vocabulary(evaluation.project), shown_metric(evaluation)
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
    why = "With a column of dates or months, you will see whether it is wearing out, and since when."
    offer = (
        link("Choose a column of dates", Action.DATES)
        if isinstance(evaluation, Rows)
        else link("Open a file", Action.OPEN)
    )
    return [lead(say("Is it as good as it was? That needs a date for each case.")), paragraph(why), Paragraph((offer,))]
