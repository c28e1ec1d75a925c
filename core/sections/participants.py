"""Who was studied: a paper's first table."""

from collections.abc import Iterator

from msgspec.structs import replace

from core.cohort import split_place
from core.evaluation import ManyClasses, Rows
from core.findings.groups import groups, has_several
from core.findings.validation import validations
from core.quoting import shortened
from core.sections import flow, subgroups
from core.sections.blocks import Block, Cell, Heading, Table, figure, paragraph
from core.sections.new_data import original_name
from core.wording import numbers, steps
from core.wording.text import plain
from core.wording.vocabulary import Vocabulary


def are_divided(evaluation: Rows) -> bool:
    """Otherwise the table of counts says it all."""
    return bool(validations(evaluation)) or has_several(evaluation.analysis)


def _origin(evaluation: Rows, place: int | None) -> str:
    """`place` is that of the condition which divides the file, if one does."""
    return steps.files(evaluation.source) if place is None else plain(steps.condition(evaluation.source.keep[place]))


def _sets(evaluation: Rows) -> Iterator[tuple[str, Rows]]:
    """Each under a title that says what it was for, and where it came from."""
    found = validations(evaluation)
    origin = _origin(evaluation, split_place(evaluation.source, evaluation.project.cohorts))
    yield f"{original_name(evaluation)}: {origin}" if found else "", evaluation
    for each in found:
        yield f"Validation: {_origin(each.new, split_place(each.new.source, [each.cohort]))}", each.new


def _grouping(evaluation: Rows) -> object:
    """New data whose file is no longer at hand keep the groups that they were read with."""
    return evaluation.source.group_columns, evaluation.source.splits


def _lines(evaluation: Rows, by_group: bool) -> Iterator[tuple[Cell, ...]]:
    seen, is_of_two = evaluation.observed, not isinstance(evaluation, ManyClasses)
    totals = (seen.positives, seen.negatives, seen.total) if is_of_two else (seen.total,)

    def share(cases: int, total: int) -> Cell:
        cell = figure(cases, "count")
        return replace(cell, text=f"{cell.text} ({numbers.percent(cases / total)})") if total else cell

    yield Cell("All"), *(figure(cases, "count") for cases in totals)
    for group in found.groups if by_group and (found := groups(evaluation)) else ():
        sizes = (*group.sizes, sum(group.sizes)) if is_of_two else group.sizes
        if any(sizes):
            yield Cell(shortened(subgroups.name_of(group), 40)), *map(share, sizes, totals, strict=True)


def table(evaluation: Rows) -> list[Block]:
    words, sets, rows = Vocabulary(evaluation.project), list(_sets(evaluation)), list[tuple[Cell, ...]]()
    are_grouped = [has_several(each.analysis) and _grouping(each) == _grouping(evaluation) for _, each in sets]
    for (title, each), by_group in zip(sets, are_grouped, strict=True):
        rows += [(Cell(shortened(title, 90), bold=True),)] if title else []
        rows += _lines(each, by_group)
    sides = () if isinstance(evaluation, ManyClasses) else ("positive", "negative")
    headers = ("", *(f"{words.terms['actual_axis']} {words.terms[side]}" for side in sides), "Total")
    title, notes = words.text("The {cases} analysed"), []
    if any(are_grouped):
        title = words.text("The {cases} analysed, by {groups}", groups=steps.grouping(evaluation.source))
        notes.append("Each percentage is of the row “All” above it.")
    if any(each.is_weighted or any(flow.unchecked(each)) for _, each in sets):
        notes.append("These are the numbers checked, with no weighting.")
    return [Heading(title), Table(headers, tuple(rows)), paragraph(" ".join(notes), muted=True)]
