"""A Dataset with what its source says of the study: which rows share a case, their weights, and who was checked."""

from collections.abc import Sequence
from functools import reduce
from typing import Any

import numpy as np
import pyarrow as pa
from msgspec.structs import replace

from core.dataset import MOST_GROUPS, Dataset, Fate, Written
from core.design import known_rows, unchecked_rows
from core.errors import InputError
from core.files.cells import is_missing, label_key, parse_number
from core.files.steps.conditions import COMPARE, has_sign, parse_condition, tested
from core.files.steps.ids import id_codes
from core.files.steps.values import Values
from core.model import Model
from core.quoting import quoted
from core.source import ONE_ROW, Condition, Repeats, Sampling, Source, column_of
from core.stats.counts import MOST_CASES, Floats

LEAST_WEIGHT = 1e-9
_MOST_STRATA = 10_000
_NO_FILE = "A project keeps only the columns that it uses. Open the data file to choose another."


def parse_sampling(texts: Sequence[str], columns: Sequence[str]) -> tuple[Sampling, ...]:
    known = set(map(label_key, columns))
    return tuple(
        text if label_key(text) in known or not has_sign(text) else parse_condition(text, columns) for text in texts
    )


def case_codes(identifiers: pa.ChunkedArray) -> Any:
    """A row with no ID is a case of its own."""
    codes = id_codes(identifiers)
    if (alone := codes < 0).any():
        codes = np.where(alone, codes.max() + np.cumsum(alone, dtype=np.int32), codes)
    return codes


def _weights(dataset: Dataset, name: str, values: Values) -> Floats:
    column = values.measured(values.table.find(name))
    is_good = (column.values >= LEAST_WEIGHT) & (column.values <= MOST_CASES)
    if len(wrong := np.flatnonzero(known_rows(dataset) & ~is_good)):
        raise InputError(
            f"Row {dataset.row_numbers(wrong[0])} has no weight above 0 in column {quoted(column.name)}. "
            "Give it one, or exclude such rows."
        )
    weights: Floats = np.where(is_good, column.values, 0)
    total = (weights if dataset.weights is None else weights * dataset.weights).sum(where=dataset.used)
    if total > 4 * MOST_CASES:
        raise InputError(f"The weights in column {quoted(column.name)} add up to more than {4 * MOST_CASES:,}.")
    # Only their ratios matter, and counts that added up to less than the cases seen would read as nonsense.
    return weights * max(dataset.cases(dataset.used) / total, 1)


def _by_condition(condition: Condition, holds: Any, fails: Any) -> Written:
    names = (f"{condition.column} {each.phrase}" for each in (condition, condition.opposite))
    return Written(np.select([holds, fails], [0, 1], 2).astype(np.int16), (*names, f"no {condition.column}"))


def _by_column(name: str, values: Values) -> Written:
    column, names = values.distinct(at := values.table.find(name)), dict[str, str]()
    keys = ["" if is_missing(label.key) else label.key for label in column.labels]
    for key, label in zip(keys, column.labels, strict=True):
        names.setdefault(key, f"{name} {label.text}" if key else f"no {name}")
        if len(names) > MOST_GROUPS:
            raise InputError(
                f"There are more than {MOST_GROUPS} values in {values.place(at)}, too many to say who was checked. "
                f"Give the rule instead, such as {name}>=70."
            )
    return Written(np.array(list(map(list(names).index, keys)), np.int16)[column.codes], tuple(names.values()))


def _strata(by: Sampling, dataset: Dataset, source: Source, models: Sequence[Model], values: Values | None) -> Written:
    name = column_of(by)
    pairs = zip(models, dataset.results, strict=False)
    model, result = next((pair for pair in pairs if label_key(pair[0].column) == label_key(name)), (None, None))
    if model and result and not model.scored and isinstance(by, str):
        names = ("equivocal", "no result", *dataset.classes)
        return Written(result.values.astype(np.int16) + 2, tuple(f"{model.name} {each}" for each in names))
    if values is not None:
        return (
            _by_column(by, values) if isinstance(by, str) else _by_condition(by, *tested(by, values, source.date_order))
        )
    if result is None or isinstance(by, str) or by.test not in COMPARE or (cut := parse_number(by.values[0])) is None:
        raise InputError(_NO_FILE)
    holds = COMPARE[by.test](result.values, cut)
    return _by_condition(by, holds, ~holds & ~np.isnan(result.values))


def _crossed(first: Written, second: Written) -> Written:
    if len(first.texts) * len(second.texts) > _MOST_STRATA:
        raise InputError("Those columns make too many kinds of case to say who was checked. Use fewer, or give rules.")
    names = tuple(f"{one}, {other}" for one in first.texts for other in second.texts)
    return Written(first.codes * np.int16(len(second.texts)) + second.codes, names)


def _with_cases(dataset: Dataset, source: Source, identifiers: Any) -> Dataset:
    # A link's own key cannot repeat unasked, or the link would have been refused.
    is_unique = source.link and not (source.identifier or source.case_id or source.repeats)
    if source.repeats is Repeats.INDEPENDENT or is_unique:
        return replace(dataset, case_codes=None)
    if identifiers is None or dataset.case_codes is not None or source.repeats in ONE_ROW:
        return dataset
    codes = case_codes(identifiers)
    return replace(dataset, case_codes=codes if np.bincount(codes).max() > 1 else None)


def _with_weights(dataset: Dataset, source: Source, values: Values | None) -> Dataset:
    if not source.weight or dataset.sampling_weights is not None:
        return dataset
    if values is None:  # What was taken for a count.
        assert dataset.weights is not None
        return replace(dataset, sampling_weights=dataset.weights.astype(float), weights=np.minimum(dataset.weights, 1))
    if source.count and values.table.find(source.count) == values.table.find(source.weight):
        raise InputError(f"{quoted(source.count)} cannot be both the count and the weight. Choose one.")
    return replace(dataset, sampling_weights=_weights(dataset, source.weight, values))


def _with_strata(dataset: Dataset, source: Source, models: Sequence[Model], values: Values | None) -> Dataset:
    if not source.sampled_by or dataset.strata is not None:
        return dataset
    if source.repeats in ONE_ROW and dataset.tally[Fate.NO_PARTNER] + dataset.tally[Fate.ONLY_LINKED]:
        raise InputError("Rows with no partner can count as unchecked only when all of an ID’s rows are kept.")
    if not unchecked_rows(dataset).any():
        raise InputError(
            f"No row lacks {quoted(source.actual)}, so none went unchecked. Keep the unchecked rows in the file "
            "with that column empty, or use a column of sampling weights."
        )
    strata = (_strata(by, dataset, source, models, values) for by in source.sampled_by)
    return replace(dataset, strata=reduce(_crossed, strata))


def with_design(
    dataset: Dataset, source: Source, models: Sequence[Model], values: Values | None = None, identifiers: Any = None
) -> Dataset:
    """Without `values`, as for a saved project, it makes do with what the Dataset holds."""
    dataset = _with_cases(dataset, source, dataset.identifiers if identifiers is None else identifiers)
    return _with_strata(_with_weights(dataset, source, values), source, models, values)
