"""Every gap between groups in as little room as it can take, for an auditor's page."""

from collections.abc import Callable, Iterator

from msgspec.structs import replace

from core.errors import InputError
from core.evaluation import Evaluation, Rows
from core.findings.fairness import Fairness, fairness, has_lasting_groups, tables
from core.findings.gaps import Side
from core.quoting import quoted, shortened
from core.sections import fairness as told
from core.sections import overview, steps
from core.sections.blocks import Block, Cell, Heading, Paragraph, Table, difference, estimated, figure, paragraph
from core.stats.metric import Metric
from core.wording import numbers
from core.wording.steps import grouping, merged
from core.wording.text import joined, plain
from core.wording.vocabulary import Vocabulary


def applies(evaluation: Evaluation) -> bool:
    return isinstance(evaluation, Rows) and evaluation.sample.is_whole and has_lasting_groups(evaluation)


def _of(evaluation: Evaluation) -> tuple[Rows, Fairness]:
    if not (isinstance(evaluation, Rows) and applies(evaluation) and (found := fairness(evaluation))):
        raise InputError("An audit compares two or more groups. Choose a column of groups, or another reader.")
    return evaluation, found


def findings(evaluation: Evaluation) -> list[Block]:
    rows, _ = _of(evaluation)
    return [*overview.one_class(rows), *map(Paragraph, told.sentences(rows))]


def rates(evaluation: Evaluation) -> list[Block]:
    (rows, found), words = _of(evaluation), Vocabulary(evaluation.project)
    metrics = [*rows.among("prevalence"), *found.rates]
    lines = (
        (
            Cell(shortened(name, 24)),
            figure(found.samples[name].observed.total, "count"),
            *(figure(found.samples[name].estimate(metric).value, metric.unit) for metric in metrics),
        )
        for name in (found.reference, *found.others)
    )
    return [Table(("Group", words.title("cases"), *(told.name_of(each, words) for each in metrics)), tuple(lines))]


def _beside(evaluation: Evaluation, title: str, cell: Callable[[Fairness, str, Metric], Cell]) -> list[Block]:
    (rows, found), words = _of(evaluation), Vocabulary(evaluation.project)

    def marked(table: Fairness, name: str, metric: Metric) -> Cell:
        return replace(cell(table, name, metric), bold=table.gap(name, metric).side is not Side.UNCLEAR)

    def lines(table: Fairness) -> Iterator[tuple[Cell, ...]]:
        if table.column:
            yield (Cell(told.alone(table), bold=True),)
        for name in table.others:
            yield Cell(shortened(name, 24)), *(marked(table, name, each) for each in table.rates)

    listed = tuple(line for table in tables(rows) for line in lines(table))
    return [
        Heading(words.text(title, reference=quoted(found.reference, 30))),
        Table(("Group", *(told.name_of(metric, words) for metric in found.rates)), listed),
    ]


def differences(evaluation: Evaluation) -> list[Block]:
    title = "Points above {reference}, with {level} intervals; clear gaps are in bold"
    return _beside(evaluation, title, lambda found, *of: difference(found.gap(*of).estimate, "percent", ""))


def ratios(evaluation: Evaluation) -> list[Block]:
    return _beside(evaluation, "As a multiple of {reference}", lambda found, *of: estimated(found.ratio(*of), "ratio"))


def basis(evaluation: Evaluation) -> list[Block]:
    rows, found = _of(evaluation)
    reasons = [f"{why} ({numbers.count(number)})" for why, number in steps.exclusions(rows)]
    origin = [plain(block.text) for block in overview.origin(rows) if isinstance(block, Paragraph)]
    excluded = [f"Excluded: {joined(reasons)}."] if reasons else []
    groups = [f"The groups are by {grouping(rows.source)}.", *merged(rows.dataset)]
    if apart := rows.observed.total - sum(
        found.samples[name].observed.total for name in (found.reference, *found.others)
    ):
        groups.append(f"Another {numbers.count(apart)} have no group, and are not compared.")
    return [paragraph(" ".join([*origin, *excluded, *groups]), muted=True)]


def reading(evaluation: Evaluation) -> list[Block]:
    return told.caveats(_of(evaluation)[0])
