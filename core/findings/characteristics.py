"""What the cases were like, by a column that the analysis does not use."""

import math
from typing import TYPE_CHECKING

import numpy as np
from msgspec import Struct

from core.dataset import Dataset
from core.errors import InputError
from core.evaluation import ManyClasses, Rows
from core.quoting import quoted
from core.stats.counts import Floats, Mask

if TYPE_CHECKING:
    from core.files.steps.sheet import Sheet

MOST_LABELS = 12


class Characteristic(Struct, frozen=True):
    """Each list has an entry for the positives, the negatives and all; among many classes, only the last."""

    name: str
    missing: list[int]
    labels: dict[str, list[int]] = {}
    quartiles: list[Floats] = []  # NaN where nobody has a value.
    limits: dict[float, str] = {}  # What stands among the numbers for a cell such as ">89".


def _quartiles(dataset: Dataset, values: Floats, rows: Mask) -> Floats:
    """R's and Excel's default, with a row that stands for several cases counted that often."""
    if not rows.any():
        return np.full(3, math.nan)
    order = np.flatnonzero(rows)[values[rows].argsort()]
    passed = np.cumsum(np.ones(len(order)) if dataset.weights is None else dataset.weights[order])
    ranks = np.array([0.25, 0.5, 0.75]) * (passed[-1] - 1)
    below, above = (values[order[passed.searchsorted(each, "right")]] for each in (np.floor(ranks), np.ceil(ranks)))
    return np.asarray(below + ranks % 1 * (above - below))


def characteristic(evaluation: Rows, sheet: Sheet, column: str) -> Characteristic:
    """Of the cases analysed, with no weighting for a study's design."""
    from core.files.steps.sheet import Holds  # It loads Arrow.

    dataset, at = evaluation.dataset, sheet.table.find(column)
    sides = [*(() if isinstance(evaluation, ManyClasses) else evaluation.analysis.truth(evaluation.lens)), dataset.used]
    name = sheet.table.names[at]

    def cases(rows: Mask) -> list[int]:
        return [dataset.cases(rows & side) for side in sides]

    if sheet.holds(column) is Holds.NUMBERS:
        read = sheet.values.numbers(at)
        is_known = np.isfinite(read.values)
        sheet.values.check_units(read, dataset.used)
        quartiles = [_quartiles(dataset, read.values, side & is_known) for side in sides]
        return Characteristic(name, cases(~is_known), {}, quartiles, {each.score: each.text for each in read.limits})
    distinct = sheet.values.distinct(at)
    met = {distinct.labels[code].key for code in np.unique(distinct.codes[dataset.used])}
    labels = sorted((label for label in sheet.labels(column) if label.key in met), key=lambda label: label.key)
    if len(labels) > MOST_LABELS:
        raise InputError(
            f"{quoted(name)} has too many different values to describe the cases by. Choose a column of numbers, or "
            f"one with up to {MOST_LABELS} labels."
        )
    keys = np.array([label.key for label in distinct.labels])
    counted = {label.text: cases((keys == label.key)[distinct.codes]) for label in labels}
    return Characteristic(name, cases(~np.isin(keys, [label.key for label in labels])[distinct.codes]), counted)
