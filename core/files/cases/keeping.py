"""Which rows count: those with a partner, those that the conditions keep, and one for each ID."""

from collections import Counter
from typing import Any

import numpy as np
import pyarrow as pa
from msgspec.structs import replace

from core.dataset import WOULD_BE_EXCLUDED, Fate, Origins, Result, cases_entered
from core.errors import InputError, Remedy
from core.files.cases.columns import Columns
from core.files.cases.design import case_codes
from core.files.cases.design_questions import Question, visit_dates, ways_with_repeats
from core.files.cases.trend import MOST_COMPARED
from core.files.cells import is_number
from core.files.cleaning.labels import Labels
from core.files.cleaning.numbers import Numbers
from core.files.formats.table import Table, mask_array
from core.files.steps.conditions import tested
from core.files.steps.ids import id_codes
from core.model import Model
from core.quoting import quoted
from core.source import ONE_ROW, Repeats, Source
from core.stats.counts import Floats, Mask


def _recounted(labels: Labels, kept: list[Any]) -> Labels:
    """A label that only other rows have needs no meaning, and makes no class or group."""
    times = sum(np.bincount(codes, minlength=len(labels.labels)) for codes in kept)
    counted = []
    for label, rows in zip(labels.labels, np.asarray(times).tolist(), strict=True):
        spellings = Counter({text: 0 for text, _ in label.spellings.most_common()})
        spellings[label.text] = rows
        counted.append(replace(label, spellings=spellings))
    return replace(labels, labels=counted)


def _narrowed(column: Labels | Numbers, rows: Mask) -> Any:
    if isinstance(column, Labels):
        return _recounted(column, [column.codes[rows]])
    return replace(column, words=_recounted(column.words, [column.words.codes[rows[column.word_rows]]]))


def with_kept_rows(columns: Columns, source: Source, is_strict: bool) -> Columns:
    """A row is excluded by the first condition that it does not meet."""
    fates, origins = columns.fates.copy(), columns.table.origins
    if origins and origins.partners is not None:
        alone = (fates == 0) & (origins.partners == 0)
        fates[alone] = np.where(origins.files[alone] == len(origins.names) - 1, Fate.ONLY_LINKED, Fate.NO_PARTNER)
    rows, reasons, has_no_value = fates == 0, np.full(len(fates), -1, np.int8), np.zeros(len(fates), bool)
    for at, condition in enumerate(source.keep):
        holds, fails = tested(condition, columns.values, source.date_order, is_strict)
        dropped = rows & ~holds
        np.copyto(reasons, at, where=dropped)
        if source.link:
            np.copyto(reasons, WOULD_BE_EXCLUDED, where=(fates != columns.fates) & ~holds)
        has_no_value |= (untested := dropped & ~fails)
        place, values = columns.table.find(condition.column), columns.values
        is_on_numbers = all(map(is_number, condition.values)) and values.are_numbers(place)
        if is_on_numbers and untested.any() and not values.are_dates(place):
            values.check_units(values.numbers(place), untested)
        if not (rows := rows & holds).any():
            raise InputError(
                f"No row is left where {quoted(condition.column)} is {condition.phrase}. Change that condition."
            )
    np.copyto(fates, np.uint8(Fate.EXCLUDED), where=reasons >= 0)
    return replace(
        columns,
        fates=fates,
        reasons=reasons if source.keep else None,
        has_no_value=has_no_value,
        actual=_recounted(columns.actual, [codes[rows] for codes in columns.ratings or [columns.actual.codes]]),
        results=tuple(_narrowed(result, rows) for result in columns.results),
        count=columns.count and _narrowed(columns.count, rows),
    )


def gaps_by_condition(columns: Columns, source: Source) -> tuple[int, ...]:
    if columns.reasons is None:
        return ()
    places = columns.reasons[columns.has_no_value]
    return tuple(np.bincount(places[places >= 0], minlength=len(source.keep)).tolist())


def exact_copies(table: Table, rows: Mask) -> int:
    """How many of these rows repeat another in every column. A vast file is not searched."""
    if len(rows) > MOST_COMPARED:
        return 0
    names = list(map(str, range(len(table.names))))
    found = pa.table(table.read(range(len(names))), names).filter(mask_array(rows))
    return int(found.num_rows - found.group_by(names).aggregate([]).num_rows)


def _repeated(codes: Any) -> Any:
    return np.flatnonzero((np.bincount(codes + 1)[codes + 1] > 1) & (codes >= 0))


def check_link(columns: Columns, source: Source, origins: Origins) -> None:
    """A link multiplies rows only when asked to, and never invents pairs."""
    assert source.link and origins.partners is not None
    rows = np.flatnonzero(columns.fates == 0)
    ours = np.cumsum(np.diff(origins.rows, prepend=-1).astype(bool) | np.diff(origins.files, prepend=-1).astype(bool))
    here, there = _repeated(origins.partners[rows]), _repeated(ours[rows])
    both = np.intersect1d(here, there)
    if not len(both) and (source.repeats or not len(here) + len(there)):
        return
    row = int(rows[next(found for found in (both, here, there) if len(found))[0]])
    keys = columns.table.read([columns.table.find(source.link.key)])[0]
    key = keys[row].as_py()
    codes = id_codes(keys)
    dates = visit_dates(columns.values, codes)
    if len(both):
        raise Question(
            f"The ID {quoted(key)} in {quoted(source.link.key)} has several rows in both files, so it is not clear "
            "which belong together. Link by a column that tells them apart, or take one row for each ID.",
            Remedy.ONE_ROW,
            *(each for each in ways_with_repeats(source, False, dates) if each.source.repeats in ONE_ROW),
        )
    column, name = (source.link.key, source.name) if len(here) else (source.link.its_key, source.link.file.name)
    is_repeated = np.zeros(len(columns.fates), bool)
    is_repeated[rows[here if len(here) else there]] = True
    ids = len(np.unique(codes[is_repeated]))
    are_copies = bool(exact_copies(columns.table, is_repeated) == is_repeated.sum() - ids)
    raise Question(
        f"Some IDs in {quoted(column)} have several rows in {quoted(name)} ({ids:,} in all, such as {quoted(key)}). "
        + ("Those rows are exact copies. " if are_copies else "")
        + "Which of an ID’s rows should be used?",
        Remedy.REPEATS,
        *ways_with_repeats(source, are_copies, dates),
    )


def _preference(columns: Columns, source: Source, model: Model, result: Result) -> Floats | None:
    """The lowest is taken, and a gap last of all. The highest result is the most positive by the first model."""
    if source.repeats is Repeats.HIGHEST:
        return -result.strength(model.scored, model.lower_is_positive)
    if source.ordered_by is None:
        return None
    at = columns.table.find(source.ordered_by)
    if (ranks := columns.values.ranks(at, source.date_order)) is None:
        raise InputError(f"Only dates or numbers say which row is first, and {columns.values.place(at)} holds neither.")
    return -ranks if source.repeats is Repeats.LAST else ranks


def with_one_row_each(columns: Columns, source: Source, model: Model, result: Result) -> Columns:
    """Between equals, the file's order decides."""
    import pandas as pd

    if columns.case_ids is None:
        raise InputError("To take one row for each ID, say which column holds the ID.", Remedy.IDENTIFIER)
    is_candidate, reasons = columns.fates == 0, columns.reasons
    if source.repeats_first and reasons is not None:
        is_candidate |= reasons >= 0
    rows = np.flatnonzero(is_candidate)[:: -1 if source.repeats is Repeats.LAST else 1]
    if (preference := _preference(columns, source, model, result)) is not None:
        rows = rows[np.argsort(preference[rows], kind="stable")]
    if source.repeats is Repeats.FIRST_CLEAR:
        rows = rows[np.argsort(np.isnan(result.strength(model.scored, False))[rows], kind="stable")]
    cases, fates = case_codes(columns.case_ids), columns.fates.copy()
    fates[rows[pd.Index(cases[rows]).duplicated()]] = Fate.REPEAT
    reasons = None if reasons is None else np.where(fates == Fate.REPEAT, np.int8(-1), reasons)
    return replace(columns, fates=fates, reasons=reasons, different_ids=cases_entered(cases, columns.fates))
