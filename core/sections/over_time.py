"""Is it wearing out?"""

from collections.abc import Iterator

from core.charts import periods
from core.evaluation import Evaluation, ManyClasses, Rows
from core.findings.change import Change
from core.findings.trend import History, followable, followed, history
from core.quoting import quoted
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
from core.stats.metric import Metric
from core.wording import decisions, numbers
from core.wording.actions import Action
from core.wording.text import Text, joined, link, one_or_many, period_name, run_on, say
from core.wording.trend import besides, doubt, in_people, judgement, move
from core.wording.vocabulary import Vocabulary

_OF_RANKS = ("auc", "gini", "ks")  # No prevalence changes these.


def _of(evaluation: Rows) -> History:
    found = history(evaluation)
    assert found is not None
    return found


def _pending(found: History, words: Vocabulary) -> list[Block]:
    if not (spells := found.pending):
        return []
    awaiting, cases = sum(spell.awaiting for spell in spells), sum(spell.awaiting + spell.known for spell in spells)
    when = one_or_many(len(spells), "for {first}", "from {first} on").format(first=period_name(spells[0].name))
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
            yield move(name, trend, metric, found)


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
    lines = run_on(doubt(found), *besides(found, others, words)), run_on(*_in_the_cases(evaluation, words))
    told = map(Paragraph, filter(None, lines))
    return [lead(judgement(found, words)), *told, *_pending(found, words), *_too_soon(evaluation, words)]


def warning(evaluation: Rows) -> list[Text]:
    """For the Overview, whose figures are averages over all the periods."""
    if _of(evaluation).verdict not in (Change.WORSE, Change.TRADED):
        return []
    see = say(
        " The figures below are for all the periods together. {see}",
        see=link("See it over time", Action.PAGE.of("Over time")),
    )
    return [judgement(_of(evaluation), Vocabulary(evaluation.project)) + see]


def in_brief(evaluation: Rows) -> list[Block]:
    found, words = _of(evaluation), Vocabulary(evaluation.project)
    return [Heading("Over time"), Paragraph(run_on(judgement(found, words), doubt(found)))]


def toll(evaluation: Rows) -> list[Text]:
    """What a change comes to, for someone who must decide."""
    return list(in_people(_of(evaluation), Vocabulary(evaluation.project)))


def sureness(evaluation: Rows) -> Text:
    """Of a change that was found."""
    found = _of(evaluation)
    sure = say("The change is more than chance would explain.")
    waiting = [period_name(spell.name) for spell in found.pending]
    left_out = say("Outcomes are still coming in for {when}.", when=joined(waiting, most=3)) if waiting else ()
    return run_on(sure, doubt(found), left_out)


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
            Cell(period_name(spell.name) + (" (not all in)" if spell.is_pending else "")),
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
