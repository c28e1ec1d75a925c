"""Lists of cases to export: those on the Data tab, and new cases with their predictions."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from enum import Enum
from pathlib import Path
from typing import Any

import numpy as np

from core.dataset import Fate
from core.errors import InputError, Progress, ignore_progress
from core.evaluation import ManyClasses, Rows
from core.files.cases.naming import sign_in
from core.files.cases.new_cases import NewCases
from core.files.cells import as_text, name_key
from core.files.formats.table import index_array, number_array, python_values
from core.files.steps.values import Values
from core.findings.new_cases import NO_RESULT, Flagged, gains
from core.findings.zones import Place
from core.quoting import shortened
from core.reports.rows import Amounts, Listing, export_rows
from core.sections.blocks import Block, Cell, Heading, Table, paragraph
from core.sections.case_columns import named, with_value_labels
from core.sections.cases import Cases
from core.wording.zones import zone_name

_MOST_SHOWN, _GAIN = 10, "expected gain"
_OF_GAINS = (
    "The expected gains add up to the total above. They go by how the earlier flags turned out, so they can differ "
    "from what the scores alone would promise."
)


class Order(Enum):
    URGENT_FIRST = "Every row, most urgent first"
    URGENT_ONLY = "Only those to act on"
    AS_WRITTEN = "Every row, in the file’s order"


def _amounts(values: Values, places: Iterable[tuple[int, int]]) -> dict[int, Amounts]:
    """Of columns given by their places in the list and in the table. One with limits, such as "<$5", stays text."""
    found = {}
    for place, at in places:
        with suppress(InputError):
            sign = values.are_numbers(at) and sign_in(values.sample(at))
            if sign and not (read := values.measured(at)).limits:
                found[place] = Amounts(sign, read.values)
    return found


def export_cases(cases: Cases, path: Path, progress: Progress = ignore_progress) -> None:
    def cells(at: int, rows: Any) -> Any:
        return cases.columns[at].cells(rows)

    places = [(place, each.in_table) for place, each in enumerate(cases.columns) if each.in_table is not None]
    amounts = _amounts(cases.sheet.values, places) if cases.sheet and path.suffix.lower() != ".csv" else {}
    numeric = [each.is_numeric for each in cases.columns]
    export_rows(Listing(cases.headers, numeric, cells, cases.indices, amounts=amounts), path, progress)


def _money(values: Any) -> Callable[[Any], Any]:
    return lambda rows: number_array(values[rows].round(2))


def _has_own_words(evaluation: Rows) -> bool:
    """Whether the labels say what they mean, as a bare Yes or No does not."""
    project = evaluation.as_used().project
    return isinstance(evaluation, ManyClasses) or project.words.positive == evaluation.dataset.classes[project.swapped]


def _own_columns(evaluation: Rows, new: NewCases, flagged: Flagged) -> dict[str, Callable[[Any], Any]]:
    project, dataset, is_decided = evaluation.as_used().project, new.dataset, flagged.predictions != NO_RESULT
    between = zone_name(project, Place.BETWEEN).lower()
    columns = {}
    if not isinstance(evaluation, ManyClasses):  # It comes first, since a prediction of "no" can be the one to act on.
        names = ["flag" if _has_own_words(evaluation) else f"flag: {project.words.positive}", "clear"]
        if evaluation.model.second:
            names = [zone_name(project, place).lower() for place in reversed(Place)]
        sides = [names[0], names[-1]][:: -1 if project.swapped else 1]
        columns["decision"] = named(flagged.predictions, [*sides, between, ""])
    if evaluation.model.by_value:  # A likely case of low value is cleared, which is no prediction about it.
        columns[evaluation.model.name] = _money(np.where(is_decided, abs(flagged.priority), np.nan))
    else:
        columns["prediction"] = named(flagged.predictions, [*evaluation.dataset.classes, between, ""])
    if (each := gains(evaluation, flagged)) is not None:
        columns[_GAIN] = _money(each)
    if flagged.unreviewed is not None:
        columns["review"] = named(np.where(is_decided, flagged.unreviewed, -1), ["yes", "no", ""])
    if flagged.batch.excluded:
        reasons = [each.reason or f"{each.column} is not {each.phrase}" for each in new.source.keep]
        codes = np.full(dataset.size, -1) if dataset.reasons is None else dataset.reasons.copy()
        codes[(dataset.fates == Fate.EXCLUDED) & (codes < 0)] = -3
        codes[dataset.fates == Fate.REPEAT] = -2
        codes[np.isin(dataset.fates, (Fate.TOTALS, Fate.NOTE))] = -4
        others = ["looks like a total or a note", "hidden in the sheet", "another row of its ID was used", ""]
        columns["excluded because"] = named(codes, [*reasons, *others])
    return columns


def of_new_cases(evaluation: Rows, new: NewCases, flagged: Flagged, order: Order) -> Listing:
    """Every column, as written."""
    table, own = new.table, _own_columns(evaluation, new, flagged)
    rows = np.flatnonzero(~np.isin(new.dataset.fates, (Fate.BLANK, Fate.HEADER)))
    if order is Order.URGENT_ONLY:
        rows = rows[flagged.wanting[rows]]
    if order is not Order.AS_WRITTEN:
        rows = rows[np.argsort(-flagged.priority[rows], kind="stable")]
    theirs, ours = [column.combine_chunks() for column in new.cells], list(own.values())

    def cells(at: int, rows: Any) -> Any:
        if at >= len(theirs):
            return ours[at - len(theirs)](rows)
        return with_value_labels(theirs[at].take(index_array(rows)), table.value_labels.get(at))

    taken, values = set(map(name_key, table.names)), Values(table, new.dataset.fates)
    predicted, is_bare = f"{shortened(evaluation.source.actual, 24)}: ", not _has_own_words(evaluation)
    return Listing(
        [*table.names, *(f"{name} (Fourfold)" if name in taken else name for name in own)],
        [*map(values.are_numbers, range(len(theirs))), *(name in (evaluation.model.name, _GAIN) for name in own)],
        cells,
        rows,
        ";" if table.options.separator == ";" else ",",  # Where the decimal mark is a comma, Excel expects this.
        _amounts(values, enumerate(range(len(theirs)))),
        {at: predicted for at, name in enumerate(own, len(theirs)) if name == "prediction" and is_bare},
        len(theirs),
    )


def preview(listing: Listing) -> list[Block]:
    """Its first rows. Fourfold's own columns come first here, where the others may not all fit."""
    own = listing.first_added
    places, rows = [*range(own, len(listing.headers)), *range(own)][:_MOST_SHOWN], listing.rows[:_MOST_SHOWN]

    def cell(at: int, text: str) -> Cell:
        return Cell(text and listing.captions.get(at, "") + shortened(text, 30))

    columns = ([cell(at, as_text(value)) for value in python_values(listing.cells(at, rows))] for at in places)
    headers = tuple(shortened(listing.headers[at], 32) for at in places)
    return [
        Heading("The top of the list"),
        Table(headers, tuple(zip(*columns, strict=True)), spare_columns=max(len(places) - 3, 0)),
        paragraph(_OF_GAINS if _GAIN in listing.headers[own:] else "", muted=True),
    ]
