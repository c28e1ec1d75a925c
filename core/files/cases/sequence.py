"""Tests done in turn, where a case that the first test settled never had a second."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import permutations
from typing import NamedTuple

import numpy as np

from core.dataset import Dataset, Fate, Result
from core.design import has_result
from core.files.cases.trend import CLEAR, MOST_COMPARED, parting, trend
from core.project import Model
from core.source import Untested
from core.stats.counts import Mask

_LEAST_GAP = 0.05  # Between the shares untested on either side. Less moves a rate by about a point at the most.


class Skipped(NamedTuple):
    """The `rows` that lack the `second` test, because the `first` gave the result that is `meant`."""

    first: int
    second: int
    rows: Mask
    meant: Untested


def _skipped(dataset: Dataset, model: Model, first: int, second: int) -> Skipped | None:
    strength = dataset.results[first].strength(model.scored, model.lower_is_positive)
    rows = (dataset.used | (dataset.fates == Fate.NO_RESULT)) & ~np.isnan(strength)
    gaps = rows & ~has_result(dataset.results[second])
    seen = np.flatnonzero(rows)[:: np.count_nonzero(rows) // MOST_COMPARED + 1]
    values, is_gap = strength[seen], gaps[seen]
    cases = np.ones(len(seen)) if dataset.weights is None else dataset.weights[seen].astype(float)
    if abs(lean := trend(values, is_gap, cases)) < CLEAR:
        return None
    cut = parting(values[is_gap], values[~is_gap]).above
    settled = strength < cut if lean < 0 else strength >= cut
    inside, outside = (
        cases[side & is_gap].sum() / max(cases[side].sum(), 1) for side in (settled[seen], ~settled[seen])
    )
    if inside - outside < _LEAST_GAP:
        return None
    return Skipped(first, second, gaps & settled, Untested.NEGATIVE if lean < 0 else Untested.POSITIVE)


def _pairs(dataset: Dataset) -> list[tuple[int, ...]]:
    has_gaps = dataset.tally[Fate.NO_RESULT] and not dataset.is_multiclass
    return list(permutations(range(len(dataset.results)), 2)) if has_gaps else []


def find_skipped(dataset: Dataset, models: Sequence[Model]) -> Skipped | None:
    found = (_skipped(dataset, models[first], first, second) for first, second in _pairs(dataset))
    return next(filter(None, found), None)


def _filled(result: Result, model: Model, skipped: Skipped) -> Result:
    is_positive = skipped.meant is Untested.POSITIVE
    if not model.scored:
        return replace(result, values=np.where(skipped.rows, np.int8(not is_positive), result.values))
    values = np.where(skipped.rows, np.inf if is_positive else -np.inf, result.values)
    return replace(result, values=values, has_words=True)


def with_skipped_tests(dataset: Dataset, models: Sequence[Model], meant: Untested | None) -> Dataset:
    """Leaving those rows out would keep only one side of the first test, and make it look perfect there."""
    filled = np.zeros(dataset.size, bool)
    for first, second in _pairs(dataset) if meant else ():
        if (skipped := _skipped(dataset, models[first], first, second)) and skipped.meant is meant:
            results = list(dataset.results)
            results[second] = _filled(results[second], models[second], skipped)
            dataset, filled = replace(dataset, results=tuple(results)), filled | skipped.rows
    if not filled.any():
        return dataset
    fates, is_whole, is_unclear = dataset.fates.copy(), filled.copy(), dataset.actual < 0
    for result in dataset.results:
        is_whole &= has_result(result)
        is_unclear = is_unclear if result.indeterminate is None else is_unclear | result.indeterminate
    fates[is_whole] = np.where(is_unclear[is_whole], Fate.INDETERMINATE, Fate.USED)
    return replace(dataset, fates=fates, account=replace(dataset.account, skipped_tests=int(filled.sum())))
