"""Numbers that go with each case: the amount at stake, and how sure a model was of its label."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from core.dataset import Dataset, Fate, Result
from core.errors import InputError
from core.files.steps.values import Values
from core.model import Model
from core.project import MOST_COST
from core.quoting import quoted
from core.source import Source

_FEW_GAPS = 0.05


def _with_amounts(dataset: Dataset, name: str, values: Values) -> Dataset:
    """A few gaps hardly move a total. A loss is often written down only where there was one."""
    column = values.measured(values.table.find(name))
    values.check_units(column, dataset.used)
    amounts, first, notes = column.values.copy(), dataset.used & (dataset.actual == 0), []
    gaps, second = dataset.used & np.isnan(amounts), dataset.used & ~first
    needed = second if (gaps == first).all() and second.any() else first
    faulty = dataset.used & ((amounts < 0) | (amounts > MOST_COST))
    for rows in (rows for rows in (first, second) if (gaps & rows).any()):
        empty = gaps & rows
        if empty.sum() <= _FEW_GAPS * rows.sum():
            amounts[empty] = amounts[rows & ~gaps].mean()
            notes.append(
                f"{quoted(column.name)} is empty in {empty.sum():,} of a class’s rows, which take its average."
            )
        elif rows is needed:
            faulty |= empty
        else:
            notes.append(f"{quoted(column.name)} is empty in {empty.sum():,} of a class’s rows, where it counts as 0.")
    if faulty.any():
        raise InputError(
            f"{quoted(column.name)} has no amount of 0 or more in {faulty.sum():,} of the rows, starting with row "
            f"{dataset.row_numbers(faulty.argmax())}. Fill them in, or keep only the rows where it is at least 0."
        )
    account = replace(dataset.account, notes=(*dataset.account.notes, *notes))
    return replace(dataset, amounts=np.nan_to_num(amounts).clip(0, MOST_COST), account=account)


def with_amounts_to_rank_by(dataset: Dataset, name: str, values: Values) -> Dataset:
    """For new cases, where a row with no amount has no result."""
    column = values.measured(values.table.find(name))
    values.check_units(column, dataset.used)
    amounts = column.values
    fates = np.where(dataset.used & ~(abs(amounts) <= MOST_COST), np.uint8(Fate.NO_RESULT), dataset.fates)
    if not (found := replace(dataset, amounts=np.nan_to_num(amounts).clip(0, MOST_COST), fates=fates)).used.any():
        raise InputError(f"No row has both a result and an amount in {quoted(name)}. Check the columns.")
    return found


def with_extras(dataset: Dataset, source: Source, models: Sequence[Model], values: Values) -> Dataset:
    def with_certainty(result: Result, model: Model) -> Result:
        if not model.certainty:
            return result
        column = values.numbers(values.table.find(model.certainty))
        certainty = np.where(np.isfinite(column.values), column.values, np.nan)
        if np.isnan(certainty[dataset.used]).all():
            raise InputError(f"Column {quoted(column.name)} has no numbers to take as confidences. Choose another.")
        return replace(result, certainty=certainty, is_percent=column.is_percent)

    if any(model.certainty for model in models):
        dataset = replace(dataset, results=tuple(map(with_certainty, dataset.results, models, strict=True)))
    return _with_amounts(dataset, source.amount, values) if source.amount else dataset
