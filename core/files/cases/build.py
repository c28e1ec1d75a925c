"""Cleaned columns and the roles of their labels become a Dataset, with every row accounted for."""

import math
from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from core.dataset import INDETERMINATE, MISSING, Account, Dataset, Fate, LabelUse, Limit, Result, Written
from core.errors import InputError, Remedy
from core.files.cases import groups, keeping, truth
from core.files.cases.columns import Columns
from core.files.cases.design import with_design
from core.files.cases.design_questions import about_counts
from core.files.cases.extras import with_extras
from core.files.cases.heaps import Heap
from core.files.cases.naming import class_name, natural_order
from core.files.cases.sequence import with_skipped_tests
from core.files.cells import is_missing, label_key, parse_number
from core.files.cleaning import units
from core.files.cleaning.labels import Label, Labels
from core.files.cleaning.numbers import Numbers
from core.model import Model
from core.quoting import listed, quoted
from core.source import ONE_ROW, LabelRole, Role, Source
from core.stats.counts import MOST_CASES
from core.stats.multiclass import MOST_CLASSES

_MOST_WORDS = 30
_MOST_NAMED = 4
_MEASURED = -3
_CODES = {"positive": 0, "negative": 1, "indeterminate": INDETERMINATE, "missing": MISSING, "measured": _MEASURED}


def _heap_question(heap: Label, place: str) -> InputError:
    return InputError(
        f"{quoted(heap.text)} in {place} is out of line with the other values. It may stand for “not detected” or "
        "“not done”. Say what it means, and check whether high or low values are positive.",
        Remedy.HEAP,
    )


def check_roles(columns: Columns, roles: Sequence[LabelRole]) -> None:
    """Raises for the first column with a label that has no role."""
    known = {(role.column, role.label) for role in roles}
    for labels in columns.labelled:
        undecided = [label for label in labels.present if (labels.name, label.key) not in known]
        if not undecided:
            continue
        names = listed([label.text for label in undecided])
        place = (
            f"column {quoted(labels.name)} (first in row {columns.first_row(labels, labels.first_index(undecided[0]))})"
        )
        options = Remedy.LABEL_ROLE
        is_among_scores = labels is not columns.actual and labels not in columns.results
        is_among_numbers = is_among_scores or (labels is columns.actual and columns.is_measured)
        if is_among_numbers and (cause := units.why_unread(labels.name, [label.text for label in undecided])):
            if len(undecided) > _MOST_WORDS:
                raise InputError(f"{cause} {units.ADVICE}")
            raise InputError(f"{cause} Convert it in the file, or say what it means.", options)
        if is_among_scores:
            if len(undecided) > _MOST_WORDS:
                raise InputError(f"The scores in {place} are text, not numbers: {names}. Choose another column.")
            if all(isinstance(label, Heap) for label in undecided):
                raise _heap_question(undecided[0], place)
            if all(parse_number(label.key) is not None for label in undecided):
                raise InputError(f"{names} in {place} looks like a code, not a score. Say what it means.", options)
            raise InputError(f"The scores in {place} include text: {names}. Say what it means.", options)
        if labels is not columns.actual and sum(not is_missing(label.key) for label in labels.present) <= 2:
            raise InputError(
                f"The labels in {place} differ from the actual ones: {names}. Say which means positive.",
                Remedy.PREDICTED_POSITIVE,
            )
        if labels is columns.actual and columns.is_measured:
            raise InputError(f"The numbers in {place} include text: {names}. Say what it means.", options)
        raise InputError(f"There are more than two labels in {place}. Say what to do with {names}.", options)


def _class_names(columns: Columns, roles: dict[tuple[str, str], Role]) -> dict[str, str]:
    """The classes in order, as names by label key; for two classes, by role."""
    sets = [columns.actual, *(result for result in columns.results if isinstance(result, Labels))]

    def having(role: Role) -> list[list[Label]]:
        return [[label for label in labels.present if roles[labels.name, label.key] == role] for labels in sets]

    classes: dict[str, str] = {}
    for label in chain(*having("class")):
        classes.setdefault(label.key, label.text)
    if "class" in roles.values():
        return dict(sorted(classes.items(), key=lambda item: natural_order(item[1])))
    positive, negative = (next(filter(None, having(role)), []) for role in ("positive", "negative"))
    return {
        "positive": class_name(positive) or "positive",
        "negative": "other" if len(negative) > _MOST_NAMED else class_name(negative) or "negative",
    }


def _finite(limits: Sequence[Limit]) -> tuple[Limit, ...]:
    """The others are only ways to write infinity."""
    return tuple(limit for limit in limits if math.isfinite(limit.value))


def _words_written(column: Numbers, is_word: NDArray[np.bool_]) -> Written | None:
    texts = [label.text for label in column.words.labels]
    infinities = [limit for limit in column.limits if math.isinf(limit.value)]
    if not any(texts) and not infinities:
        return None
    codes = np.full(len(column.values), -1, np.int16)
    codes[column.word_rows[is_word]] = column.words.codes[is_word]
    for limit in infinities:
        codes[column.values == math.nextafter(limit.value, 0)] = len(texts)
        texts.append(limit.text)
    return Written(codes, tuple(texts))


def _scores(column: Numbers, codes: NDArray[np.int8]) -> Result:
    values, meant, measured = column.values, codes >= 0, codes == _MEASURED
    if meant.any() or measured.any():
        values = values.copy()
        values[column.word_rows[meant]] = np.where(codes[meant] == 0, math.inf, -math.inf)
        numbers = np.array([parse_number(label.text) for label in column.words.labels], float)
        values[column.word_rows[measured]] = numbers[column.words.codes[measured]]
    indeterminate = None
    if (codes == INDETERMINATE).any():
        indeterminate = np.zeros(len(values), bool)
        indeterminate[column.word_rows[codes == INDETERMINATE]] = True
    written = _words_written(column, ~measured)
    return Result(values, indeterminate, _finite(column.limits), bool(meant.any()), column.is_percent, written)


def _whole(values: Any) -> Any:
    """The count of an excluded row is only reported, so a faulty one is no reason to stop."""
    return np.where((values >= 0) & (values <= MOST_CASES), np.floor(values), 0)


def _weights(columns: Columns, count: Numbers, source: Source) -> Any:
    word = next((label for label in count.words.present if not is_missing(label.key)), None)
    values = np.where(columns.fates == 0, np.nan_to_num(count.values), _whole(count.values))
    wrong = np.flatnonzero((values < 0) | (values != np.floor(values)) | (values > MOST_CASES))
    if len(wrong) and not word and values.min() >= 0 and values.max() <= MOST_CASES:
        fraction = f"“{values[wrong[0]]:g}” in row {columns.table.row_number(int(wrong[0]))}"
        if question := about_counts(source, fraction):
            raise question
    if word or len(wrong) or count.limits:
        row = columns.first_row(count.words, count.words.first_index(word)) if word else None
        place = f"row {row or columns.table.row_number(int(wrong[0]))} of " if row or len(wrong) else ""
        text = word.text if word else count.limits[0].text if count.limits else f"{values[wrong[0]]:g}"
        raise InputError(
            f"{quoted(text)} in {place}column {quoted(count.name)} is not a count. "
            f"Counts are whole numbers from 0 to {MOST_CASES:,}."
        )
    if values.sum() > 4 * MOST_CASES:
        raise InputError(f"The counts in column {quoted(count.name)} add up to more than {4 * MOST_CASES:,}.")
    return values.astype(np.int64)


def _notes(column: Numbers) -> list[str]:
    notes = [f"Percentages in {quoted(column.name)} are read as fractions: 50% is 0.5."] if column.is_percent else []
    for limit in _finite(column.limits)[:10]:
        side, edge = ("below", -math.inf) if limit.below else ("above", math.inf)
        edge = math.nextafter(limit.value, edge)
        beyond = np.count_nonzero(column.values < edge if limit.below else column.values > edge)
        note = f"{quoted(limit.text)} in {quoted(column.name)} ranks just {side} {limit.value:g}."
        notes.append(note + (f" Other values lie {side} that limit too ({beyond:,} of them)." if beyond else ""))
    return notes


def build_dataset(columns: Columns, source: Source, models: Sequence[Model], like: Dataset | None = None) -> Dataset:
    """For new cases, `like` is the original, which has settled the classes and when a second test is skipped."""
    known, skips = (like.classes, like.account.skips) if like else ((), ())
    check_roles(columns, source.roles)
    roles = {(role.column, role.label): role.role for role in source.roles}
    classes = {label_key(name): name for name in known} or _class_names(columns, roles)
    if not 2 <= len(classes) <= MOST_CLASSES:
        raise InputError(f"There must be from 2 to {MOST_CLASSES} classes. Check the columns and their labels.")

    def coded(labels: Labels) -> Any:
        given = {label.key: roles[labels.name, label.key] for label in labels.present}
        meaning = {key: list(classes).index(key) if role == "class" else _CODES[role] for key, role in given.items()}
        return labels.translate(meaning, MISSING)

    def written(labels: Labels) -> Written | None:
        if all(not label.key or label.text in classes.values() for label in labels.labels):
            return None
        return Written(labels.codes, tuple(label.text for label in labels.labels))

    ratings, results = tuple(coded(replace(columns.actual, codes=codes)) for codes in columns.ratings), []
    actual, tied = truth.majority(ratings) if ratings else (coded(columns.actual), None)
    # Later causes overwrite earlier ones, so they run from the least to the most basic.
    set_aside, missing = [actual == INDETERMINATE], []
    for column in columns.results:
        if isinstance(column, Numbers):
            codes = coded(column.words)
            result = _scores(column, codes)
            missing.append(column.word_rows[codes == MISSING])
        else:
            codes = coded(column)
            mask = codes == INDETERMINATE
            result = Result(codes, mask if mask.any() else None, written=written(column))
            missing.append(codes == MISSING)
        results.append(result)
        set_aside += [] if result.indeterminate is None else [result.indeterminate]
    fates = np.zeros(len(actual), np.uint8)
    causes = [(Fate.INDETERMINATE, rows) for rows in set_aside]
    causes += [(Fate.NO_COUNT, columns.count.word_rows)] if columns.count else []
    for fate, rows in (*causes, *((Fate.NO_RESULT, rows) for rows in missing), (Fate.NO_ACTUAL, actual == MISSING)):
        fates[rows] = fate
    if tied is not None:
        fates[tied] = Fate.TIED
    if source.repeats in ONE_ROW:
        columns = keeping.with_one_row_each(columns, source, models[0], results[0])
    np.copyto(fates, columns.fates, where=columns.fates != 0)
    table = columns.table
    if source.link and table.origins:
        keeping.check_link(columns, source, table.origins)
    uses = [
        LabelUse(labels.name, tuple(text for text, _ in label.spellings.most_common(8)), label.rows, role)
        for labels in {labels.name: labels for labels in columns.labelled}.values()
        for label in labels.present
        if (role := roles[labels.name, label.key])
    ]
    notes = [note for column in columns.results if isinstance(column, Numbers) for note in _notes(column)]
    account = Account(
        table.first_row,
        table.options.header_row or 0,
        table.rows_per_column,
        tuple(uses),
        tuple(notes),
        keeping.gaps_by_condition(columns, source),
        different_ids=columns.different_ids,
        ignored_zeros=bool(table.origins and table.origins.ignored_zeros),
        merged=tuple(each for grouping in columns.groupings for each in grouping.merged),
    )
    weights = _weights(columns, columns.count, source) if columns.count else None
    kept = columns.fates == 0
    groups.check_bands(source, columns.values, kept)
    grouped, alone = groups.crossed(columns.groupings, source, kept)
    dataset = Dataset(
        tuple(classes.values()),
        actual,
        tuple(results),
        fates,
        account,
        weights,
        grouped.codes,
        grouped.names,
        identifiers=columns.identifiers,
        actual_written=None if ratings else written(columns.actual),
        origins=table.origins,
        reasons=columns.reasons,
        has_no_value=None if columns.reasons is None else columns.has_no_value,
        ratings=ratings,
        crossed=alone,
        periods=groups.over_time(source, columns.values, kept),
    )
    dataset = with_skipped_tests(dataset, models, source.untested, skips)
    if not dataset.used.any():
        raise InputError(
            "There is no data to analyse: no row has both an actual class and a result. Check the columns."
        )
    dataset = with_extras(dataset, source, models, columns.values)
    return with_design(dataset, source, models, columns.values, columns.case_ids)
