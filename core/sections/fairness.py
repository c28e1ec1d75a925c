"""Who is flagged, missed and falsely alarmed, beside one reference group."""

from collections.abc import Iterator

from msgspec.structs import replace

from core.charts import curves
from core.charts.forest import Line, forest
from core.evaluation import ManyClasses, Rows, Scored
from core.findings.fairness import MISTAKES, Fairness, fairness, gap_comes_first, tables, unequal
from core.quoting import quoted, shortened
from core.sections import overview, subgroups
from core.sections.blocks import Block, Cell, Figure, Heading, Paragraph, Table, difference, estimated, lead, paragraph
from core.stats.catalogue import METRICS
from core.stats.metric import Metric
from core.wording import numbers
from core.wording.actions import Action
from core.wording.text import Text, bold, joined, link, say
from core.wording.vocabulary import Vocabulary

_MOST_CURVES, _MOST_IN_COLOUR = 20, 5
# Each rate's heading and what it counts, against the truth and against another test.
_NAMES = {
    "flag_rate": ("Flag rate", "flagged, of all"),
    "false_negative_rate": ("Miss rate", "missed, of those that are {positive}"),
    "false_positive_rate": ("False-alarm rate", "flagged, of those that are {negative}"),
    "precision": ("{Ppv}", "right, of those flagged"),
    "prevalence": ("Prevalence", "how many are {positive}"),
}
_WHY_NOT_ALL = (
    "These rates cannot all be equal when {positive} is commoner in one group than in another, unless the {subject} "
    "makes no mistakes. With the same miss and false-alarm rates, the group with more {positive} gets more flags, and "
    "more of its flags are right. To even those out, you would have to accept unequal mistakes. Which matters most is "
    "a judgement about who is harmed. None of this explains a gap in the miss rate or the false-alarm rate."
)
_NO_LAW = "This describes these data. It does not show why groups differ, or whether any law or standard is met."


def name_of(metric: Metric, words: Vocabulary) -> str:
    return words.name(metric) if words.project.agreement else words.text(_NAMES[metric.key][0])


def alone(found: Fairness) -> str:
    return f"By {quoted(found.column or '', 30)} alone, beside {quoted(found.reference, 30)}"


def _gap(found: Fairness, metric: Metric, words: Vocabulary) -> Text:
    name, *others = found.differing(metric)
    ours, theirs = (
        numbers.point(found.samples[each].estimate(metric), metric.unit) for each in (name, found.reference)
    )
    side, size = found.gap(name, metric).side, found.gap(name, metric).estimate
    low, high = sorted((size.span or (0, 0, 0))[1:], key=abs)
    text = say("By {column} alone: ", column=quoted(found.column, 30)) if found.column else ()
    text += say(
        "{rate} is clearly {where}: {ours}, against {theirs} in {reference}, a gap of {low} to {high} points.",
        rate=name_of(metric, words),
        where=bold(f"{side.value} in {quoted(name, 30)}"),
        ours=ours,
        theirs=theirs,
        reference=quoted(found.reference, 30),
        low=numbers.points(low),
        high=numbers.points(high),
    )
    follows = metric.formula and metric.formula.follows_prevalence
    if follows and found.gap(name, METRICS["prevalence"]).side is side:
        text += say(" The prevalence is {side} there too, which moves it the same way.", side=side.value)
    if others:
        text += say(" It also differs in {names}.", names=joined([quoted(each, 30) for each in others], most=4))
    return text


def _wider(evaluation: Rows, found: Fairness, metric: Metric) -> Text:
    """A gap for the men of one group must not suggest that there is none for that group as a whole."""
    text: Text = ()
    for table in tables(evaluation):
        if table.column and table is not found and (names := table.differing(metric)):
            text += say(
                " By {column} alone, it is {side} in {name}.",
                column=quoted(table.column, 30),
                side=table.gap(names[0], metric).side.value,
                name=quoted(names[0], 30),
            )
    return text


def _gaps(evaluation: Rows) -> list[Text]:
    """The gravest first."""
    words = Vocabulary(evaluation.project)
    opening = words.say("For {positive} against the rest: " if isinstance(evaluation, ManyClasses) else "")
    return [
        opening + _gap(found, metric, words) + _wider(evaluation, found, metric)
        for metric, found in unequal(evaluation).items()
    ]


def sentences(evaluation: Rows) -> list[Text]:
    if (found := fairness(evaluation)) is None:
        return [say("Only one group has any cases.")]
    names = joined([name_of(metric, Vocabulary(evaluation.project)).lower() for metric in found.rates], "or")
    none = "No group clearly differs from {reference} in {names}."
    if _news(evaluation):
        none = "Beside {reference} alone, which is fewer to go by, no group clearly differs in {names}."
    return _gaps(evaluation) or [say(none, reference=quoted(found.reference, 30), names=names)]


def _news(evaluation: Rows) -> list[Text]:
    """All the other groups together can show a gap that the reference alone is too small to."""
    return [] if gap_comes_first(evaluation) else subgroups.gaps(evaluation)


def warning(evaluation: Rows) -> list[Text]:
    see = say(" {see}", see=link("Compare the groups", Action.PAGE.of("Groups")))
    return [text + see for text in (*_news(evaluation), *_gaps(evaluation))[:1]]


def answer(evaluation: Rows) -> list[Block]:
    first, *others = *_news(evaluation), *sentences(evaluation)
    return [subgroups.heading(evaluation), lead(first), *map(Paragraph, others), *subgroups.merges(evaluation)]


def in_brief(evaluation: Rows) -> list[Block]:
    return [Heading("Between groups"), *map(Paragraph, gaps)] if (gaps := _gaps(evaluation)) else []


def picture(evaluation: Rows, place: int) -> list[Block]:
    """Of one of the two rates with the gravest gaps, or else of the two kinds of mistake."""
    if (found := fairness(evaluation)) is None:
        return []
    words, metrics = Vocabulary(evaluation.project), [*unequal(evaluation), *evaluation.among(*MISTAKES), *found.rates]
    blocks = list[Block]()
    for metric in list(dict.fromkeys(metrics))[place : place + 1]:
        found = unequal(evaluation).get(metric, found)
        lines = [
            Line(name, each.estimate(metric), name in found.differing(metric)) for name, each in found.samples.items()
        ]
        title = words.text("{name}, with {level} intervals", name=name_of(metric, words))
        usual = found.samples[found.reference].estimate(metric).value
        blocks.append(Figure(forest(title, lines, metric, "", usual, shortened(found.reference, 24))))
    return blocks


def _rows(found: Fairness, metric: Metric, words: Vocabulary) -> Iterator[tuple[Cell, ...]]:
    counted = "" if words.project.agreement else words.text(f": {_NAMES[metric.key][1]}")
    yield (Cell(name_of(metric, words) + counted, bold=True),)
    for name in (found.reference, *found.others):
        start = Cell(shortened(name, 30), tip=name), estimated(found.samples[name].estimate(metric), metric.unit)
        if name == found.reference:
            yield *start, Cell(), Cell(), Cell("reference")
        else:
            gap = found.gap(name, metric)
            ratio = estimated(found.ratio(name, metric), "ratio")
            yield *start, difference(gap.estimate, metric.unit, ""), ratio, subgroups.remark(gap, gap.side.value)


def caveats(evaluation: Rows) -> list[Block]:
    words = Vocabulary(evaluation.project)
    note = words.text(subgroups.STRICTER)
    if evaluation.setting.prevalence or evaluation.optimism:
        note += " These figures are as observed."
    is_bound = any(found.differing(each) for found in tables(evaluation) for each in evaluation.among("prevalence"))
    why = [Paragraph(words.say(_WHY_NOT_ALL))] if is_bound else []
    return [*why, paragraph(f"{note} {_NO_LAW}", muted=True)]


def rates(evaluation: Rows) -> list[Block]:
    if (found := fairness(evaluation)) is None:
        return []
    words, metrics = Vocabulary(evaluation.project), [*found.rates, *evaluation.among("prevalence")]

    def listed(each: Fairness) -> Table:
        rows = tuple(row for metric in metrics for row in _rows(each, metric, words))
        return Table(("Group", "Rate", "Difference in points", "Ratio", "Verdict"), rows)

    places = (evaluation.dataset.group_names.index(name) for name in (found.reference, *found.others))
    keys = ("", *map(Action.GROUP.of, places)) * len(metrics)
    return [
        Heading(f"Each group beside {quoted(found.reference, 30)}"),
        replace(listed(found), keys=keys, opens=True),
        *(block for each in tables(evaluation)[1:] for block in (Heading(alone(each)), listed(each))),
        *caveats(evaluation),
    ]


def table(evaluation: Rows) -> list[Block]:
    """With its sentences."""
    if not (blocks := rates(evaluation)):
        return []
    return [*overview.one_class(evaluation), blocks[0], *map(Paragraph, sentences(evaluation)), *blocks[1:]]


def roc(evaluation: Rows) -> list[Block]:
    if (found := fairness(evaluation)) is None or not isinstance(evaluation, Scored):
        return []
    names = [name for name in (found.reference, *found.others) if found.samples[name].estimate(METRICS["auc"]).span]
    # Among many, colour goes to the reference, then to those with a clear gap, then to the largest.
    differing = {name for metric in found.rates for name in found.differing(metric)}
    names.sort(key=lambda name: (name != found.reference, name not in differing, -found.samples[name].observed.total))
    shown = {name: found.samples[name] for name in names[:_MOST_CURVES]}
    title = "ROC curves by group" if len(shown) == len(names) else f"ROC curves of {len(shown)} of the groups"
    words = Vocabulary(evaluation.project)
    return [Figure(curves.of_samples(title, shown, words, names[:_MOST_IN_COLOUR]))] if len(shown) > 1 else []
