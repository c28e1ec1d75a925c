"""Who was studied: a paper's first table."""

import math
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from msgspec.structs import replace

from core.cohort import Cohort, split_place
from core.errors import InputError
from core.evaluation import ManyClasses, Rows
from core.findings.characteristics import Characteristic, characteristic
from core.findings.groups import groups, has_several
from core.findings.validation import validations
from core.quoting import listed, quoted, shortened
from core.sections import flow, subgroups
from core.sections.blocks import Block, Cell, Heading, Table, figure, paragraph
from core.sections.new_data import original_name
from core.stats.counts import Floats
from core.wording import design, numbers, steps
from core.wording.text import plain
from core.wording.vocabulary import Vocabulary

if TYPE_CHECKING:
    from core.files.steps.sheet import Sheet


def has_news(evaluation: Rows) -> bool:
    """Otherwise the table of counts says it all."""
    return bool(validations(evaluation)) or describes(evaluation)


def describes(evaluation: Rows) -> bool:
    """Whether it says more of the cases than how many there were."""
    return has_several(evaluation.analysis) or bool(evaluation.project.report.list_columns)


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


def _median(found: Characteristic, quartiles: Floats) -> Cell:
    if math.isnan(quartiles[0]):
        return Cell()
    lower, median, upper = (
        found.limits.get(each) or numbers.exact(round(each) if abs(each) >= 1000 else numbers.significant(each, 4))
        for each in quartiles.tolist()
    )
    return Cell(f"{median} ({lower} to {upper})", unit="exact")


def _lines(evaluation: Rows, by_group: bool, sheet: Sheet | None, columns: list[str]) -> Iterator[tuple[Cell, ...]]:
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
    for column in columns:
        if not (sheet and sheet.table.matches(column)):
            yield Cell(f"{shortened(column, 40)}: not in this file"), *(Cell() for _ in totals)
            continue
        trait = characteristic(evaluation, sheet, column)
        name = shortened(trait.name, 40)
        if trait.quartiles:
            yield Cell(f"{name}, median (quartiles)"), *(_median(trait, each) for each in trait.quartiles)
        for label, counted in (*trait.labels.items(), ("missing", trait.missing)):
            if any(counted):
                yield Cell(f"{name}: {shortened(label, 30)}"), *map(share, counted, totals, strict=True)


def _columns(evaluation: Rows, sheet: Sheet | None) -> list[str]:
    """New data can do without a column, but the first file must have it."""
    names = evaluation.project.report.list_columns
    if names and sheet is None:
        raise InputError(f"{listed(names)} can be described only while {quoted(evaluation.source.name)} is at hand.")
    return list(dict.fromkeys(sheet.table.names[sheet.table.find(name)] for name in names)) if sheet else []


def table(evaluation: Rows, sheet: Sheet | None, new_sheets: Mapping[Cohort, Sheet]) -> list[Block]:
    words, sets, rows = Vocabulary(evaluation.project), list(_sets(evaluation)), list[tuple[Cell, ...]]()
    are_grouped = [has_several(each.analysis) and _grouping(each) == _grouping(evaluation) for _, each in sets]
    columns = _columns(evaluation, sheet)
    sheets = [sheet, *(new_sheets.get(its.cohort) if its.cohort.file else sheet for its in validations(evaluation))]
    for (title, each), by_group, its_sheet in zip(sets, are_grouped, sheets, strict=True):
        rows += [(Cell(shortened(title, 90), bold=True),)] if title else []
        rows += _lines(each, by_group, its_sheet, columns)
    sides = () if isinstance(evaluation, ManyClasses) else ("positive", "negative")
    headers = ("", *(f"{words.terms['actual_axis']} {words.terms[side]}" for side in sides), "Total")
    title, notes = words.text("The {cases} analysed"), []
    if any(are_grouped):
        title = words.text("The {cases} analysed, by {groups}", groups=steps.grouping(evaluation.source))
    if any(are_grouped) or columns:
        notes.append("Each percentage is of the row “All” above it.")
    if columns and (repeated := design.rows_of_cases(evaluation)):
        notes.append(f"These are {repeated}, and every row is counted.")
    if any(each.is_weighted or any(flow.unchecked(each)) for _, each in sets):
        notes.append("These are the numbers checked, with no weighting.")
    return [Heading(title), Table(headers, tuple(rows)), paragraph(" ".join(notes), muted=True)]
