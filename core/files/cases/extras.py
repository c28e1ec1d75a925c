"""Numbers that go with each case: the amount at stake, and how sure a model was of its label."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.dataset import Dataset, Result
from core.errors import InputError
from core.files.steps.values import Values
from core.project import MOST_COST, Model
from core.quoting import quoted
from core.source import Source


def _with_amounts(dataset: Dataset, name: str, values: Values) -> Dataset:
    """A loss is often written down only where there was one, so the other class may have gaps."""
    column = values.measured(values.table.find(name))
    gaps, first = dataset.used & np.isnan(column.values), dataset.used & (dataset.actual == 0)
    is_only_for_second = (gaps == first).all() and (dataset.used != first).any()
    needed = dataset.used & ~first if is_only_for_second else first
    faulty = (needed & gaps) | (dataset.used & ((column.values < 0) | (column.values > MOST_COST)))
    if faulty.any():
        raise InputError(
            f"Row {dataset.row_numbers(faulty.argmax())} has no amount of 0 or more in column {quoted(column.name)}. "
            "Give it one, or exclude such rows."
        )
    note = f"{gaps.sum():,} of the rows, all of one class, have no {quoted(column.name)}. Each counts as 0."
    account = replace(dataset.account, notes=(*dataset.account.notes, note)) if gaps.any() else dataset.account
    return replace(dataset, amounts=np.nan_to_num(column.values).clip(0, MOST_COST), account=account)


def with_extras(dataset: Dataset, source: Source, models: Sequence[Model], values: Values) -> Dataset:
    def with_certainty(result: Result, model: Model) -> Result:
        if not model.certainty:
            return result
        column = values.numbers(values.table.find(model.certainty))
        certainty = np.where(np.isfinite(column.values), column.values, np.nan)
        if np.isnan(certainty[dataset.used]).all():
            raise InputError(f"Column {quoted(column.name)} has no numbers to take as confidences. Choose another.")
        return replace(result, certainty=certainty)

    if any(model.certainty for model in models):
        dataset = replace(dataset, results=tuple(map(with_certainty, dataset.results, models)))
    return _with_amounts(dataset, source.amount, values) if source.amount else dataset
