"""Does it work for everyone?"""

from collections.abc import Iterator

from core.charts.forest import Line, forest
from core.evaluation import ManyClasses, Rows
from core.findings.fairness import gap_comes_first
from core.findings.gaps import Gap, Side
from core.findings.groups import Group, Groups, groups
from core.quoting import quoted, shortened
from core.sections.blocks import (
    Block,
    Cell,
    Figure,
    Heading,
    Paragraph,
    Table,
    difference,
    estimated,
    figure,
    lead,
    paragraph,
)
from core.stats.metric import Metric
from core.wording import decisions, steps
from core.wording.actions import Action
from core.wording.numbers import with_interval
from core.wording.text import Text, bold, joined
from core.wording.vocabulary import Vocabulary

NO_GROUP = "(no group)"
STRICTER = (
    "Ranges are {level} intervals. A gap is clear only if chance would not explain it among so many, so one that "
    "leaves out zero can still be borderline. Small groups can hide real gaps."
)


def name_of(group: Group) -> str:
    return NO_GROUP if group.name is None else group.name


def differing(found: Groups, metric: Metric) -> list[str]:
    """Such as "lower in “A” and “B”"."""
    return [
        f"{side.value} in {joined(names, most=6)}"
        for side in (Side.LOWER, Side.HIGHER)
        if (names := [quoted(name_of(group), 30) for group in found.groups if found.gap(group, metric).side is side])
    ]


def _verdict(found: Groups, metric: Metric, words: Vocabulary) -> Text:
    values = {"name": words.name(metric), "overall": with_interval(found.overall.estimate(metric), metric.unit)}
    if where := differing(found, metric):
        return words.say(
            "{name} is {overall} overall, and clearly {where} than in the rest.",
            where=bold(joined(where)),
            **values,
        )
    if not found.can_compare(metric):
        return words.say("{name} is {overall} overall. It can be measured in too few groups to compare them.", **values)
    return words.say("{name} is {overall} overall, and no group clearly differs from the rest.", **values)


def heading(evaluation: Rows) -> Heading:
    title = f"By {steps.grouping(evaluation.source)}"
    if isinstance(evaluation, ManyClasses):
        return Heading(f"{title}, over all the classes")
    return Heading(title + decisions.projection(evaluation.setting.prevalence))


def merges(evaluation: Rows) -> list[Block]:
    return [paragraph(sentence, muted=True) for sentence in steps.merged(evaluation.dataset)]


def gaps(evaluation: Rows) -> list[Text]:
    """Only what was found."""
    found, words = groups(evaluation), Vocabulary(evaluation.project)
    return [_verdict(found, metric, words) for metric in found.main if differing(found, metric)] if found else []


def clear_gaps(evaluation: Rows) -> list[Block]:
    """For a summary, unless that gives them beside a reference group."""
    is_told = gap_comes_first(evaluation) and "fairness" not in evaluation.project.report.left_out
    return [heading(evaluation), *map(Paragraph, found)] if not is_told and (found := gaps(evaluation)) else []


def remark(gap: Gap, clear: str, otherwise: str = "") -> Cell:
    if gap.side is Side.UNCLEAR:
        return Cell("borderline" if gap.is_borderline else otherwise)
    return Cell(clear, bold=True)


def _table(found: Groups, metric: Metric, sizes: tuple[str, ...], words: Vocabulary) -> Table:
    def row(group: Group) -> Iterator[Cell]:
        gap = found.gap(group, metric)
        yield Cell(shortened(name_of(group), 40), tip=name_of(group))
        yield from (figure(cases, "count") for cases in group.sizes)
        yield estimated(group.judged.estimate(metric), metric.unit)
        yield difference(gap.estimate, metric.unit)
        size = "few cases" if group.is_small else "" if any(group.sizes) else "no usable rows"
        yield remark(gap, f"{gap.side.value} than the rest", size)

    headers = ("Group", *sizes, words.name(metric), "Difference from the rest", "Note")
    keys = tuple(map(Action.GROUP.of, range(len(found.groups))))
    return Table(headers, tuple(tuple(row(group)) for group in found.groups), keys, sortable=True, opens=True)


def _verdicts(evaluation: Rows, found: Groups) -> list[Text]:
    """Whatever clearly differs comes first."""
    metrics = sorted(dict.fromkeys([*found.main, found.shown]), key=lambda metric: not differing(found, metric))
    return [_verdict(found, metric, Vocabulary(evaluation.project)) for metric in metrics]


def _note(evaluation: Rows) -> Paragraph:
    note = Vocabulary(evaluation.project).text(STRICTER)
    if evaluation.optimism:
        note += " The figures are as observed, at a threshold chosen from these data."
    return paragraph(note, muted=True)


def in_words(evaluation: Rows) -> list[Block]:
    if (found := groups(evaluation)) is None:
        return []
    first, *others = _verdicts(evaluation, found)
    return [heading(evaluation), lead(first), *map(Paragraph, others), *merges(evaluation), _note(evaluation)]


def picture(evaluation: Rows) -> list[Block]:
    if (found := groups(evaluation)) is None:
        return []
    words, shown = Vocabulary(evaluation.project), found.shown
    lines = [
        Line(name_of(group), group.judged.estimate(shown), found.gap(group, shown).side is not Side.UNCLEAR)
        for group in found.groups
    ]
    title = words.text("{name} in each group, with {level} intervals", name=words.name(shown))
    return [Figure(forest(title, lines, shown, words.name(shown), found.overall.estimate(shown).value))]


def tables(evaluation: Rows) -> list[Block]:
    if (found := groups(evaluation)) is None:
        return []
    words = Vocabulary(evaluation.project)
    sizes = (words.title("cases"),) if isinstance(evaluation, ManyClasses) else ("Positives", "Negatives")
    return [_table(found, metric, sizes, words) for metric in dict.fromkeys([*found.main, found.shown])]


def against_the_rest(evaluation: Rows) -> list[Block]:
    """For a page that has given another answer first."""
    if (found := groups(evaluation)) is None:
        return []
    title = "Each group against all the others" + decisions.projection(evaluation.setting.prevalence)
    return [Heading(title), *map(Paragraph, _verdicts(evaluation, found)), _note(evaluation), *tables(evaluation)]
