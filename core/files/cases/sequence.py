"""Tests done in turn, where a case that the first test settled never had a second."""

from collections.abc import Sequence
from itertools import permutations

import numpy as np
from msgspec.structs import replace

from core.dataset import Dataset, Fate, Result, Skip
from core.design import has_result
from core.files.cases.trend import CLEAR, MOST_COMPARED, parting, trend
from core.model import Model
from core.source import Untested
from core.stats.counts import Floats, Mask

_LEAST_GAP = 0.05  # Between the shares untested on either side. Less moves a rate by about a point at the most.


def _strength(dataset: Dataset, models: Sequence[Model], at: int) -> Floats:
    """NaN for a row that no second result could make usable."""
    strength = dataset.results[at].strength(models[at].scored, models[at].lower_is_positive)
    return np.where(dataset.used | (dataset.fates == Fate.NO_RESULT), strength, np.nan)


def skipped_rows(dataset: Dataset, models: Sequence[Model], skip: Skip) -> Mask:
    strength = _strength(dataset, models, skip.first)
    settled = strength >= skip.cut if skip.is_positive else strength < skip.cut
    return settled & ~has_result(dataset.results[skip.second])


def _skip(dataset: Dataset, models: Sequence[Model], first: int, second: int) -> Skip | None:
    strength = _strength(dataset, models, first)
    rows = np.flatnonzero(~np.isnan(strength))
    rows = rows[:: len(rows) // MOST_COMPARED + 1]
    values, is_gap = strength[rows], ~has_result(dataset.results[second])[rows]
    cases = np.ones(len(rows)) if dataset.weights is None else dataset.weights[rows].astype(float)
    if abs(lean := trend(values, is_gap, cases)) < CLEAR:
        return None
    cut = parting(values[is_gap], values[~is_gap]).cut
    above, below = (cases[side & is_gap].sum() / max(cases[side].sum(), 1) for side in (values >= cut, values < cut))
    return Skip(first, second, cut, lean > 0) if np.sign(lean) * (above - below) >= _LEAST_GAP else None


def _pairs(dataset: Dataset) -> list[tuple[int, ...]]:
    has_gaps = dataset.tally[Fate.NO_RESULT] and not dataset.is_multiclass
    return list(permutations(range(len(dataset.results)), 2)) if has_gaps else []


def find_skip(dataset: Dataset, models: Sequence[Model]) -> Skip | None:
    return next(filter(None, (_skip(dataset, models, *pair) for pair in _pairs(dataset))), None)


def meaning(skip: Skip) -> Untested:
    return Untested.POSITIVE if skip.is_positive else Untested.NEGATIVE


def _filled(result: Result, model: Model, rows: Mask, is_positive: bool) -> Result:
    if not model.scored:
        return replace(result, values=np.where(rows, np.int8(not is_positive), result.values))
    return replace(result, values=np.where(rows, np.inf if is_positive else -np.inf, result.values), has_words=True)


def with_skipped_tests(
    dataset: Dataset, models: Sequence[Model], meant: Untested | None, known: Sequence[Skip] = ()
) -> Dataset:
    """Leaving those rows out would keep only one side of the first test, and make it look perfect there.

    What is `known` from the original rows holds for new ones, however few they are.
    """
    filled, skips = np.zeros(dataset.size, bool), []
    for pair in _pairs(dataset) if meant else ():
        skip = next((each for each in known if (each.first, each.second) == pair), None) or _skip(
            dataset, models, *pair
        )
        if skip and meaning(skip) is meant:
            results, rows = list(dataset.results), skipped_rows(dataset, models, skip)
            results[skip.second] = _filled(results[skip.second], models[skip.second], rows, skip.is_positive)
            dataset, filled = replace(dataset, results=tuple(results)), filled | rows
            skips.append(skip)
    if not filled.any():
        return dataset
    fates, is_whole, is_unclear = dataset.fates.copy(), filled.copy(), dataset.actual < 0
    for result in dataset.results:
        is_whole &= has_result(result)
        is_unclear = is_unclear if result.indeterminate is None else is_unclear | result.indeterminate
    fates[is_whole] = np.where(is_unclear[is_whole], Fate.INDETERMINATE, Fate.USED)
    return replace(
        dataset, fates=fates, account=replace(dataset.account, skips=tuple(skips), skipped_tests=int(filled.sum()))
    )
