"""The rows period by period, including those whose outcome is not known yet."""

from collections import Counter
from typing import Any

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from core.analysis import Analysis, Lens
from core.dataset import MISSING, Dataset, Fate, Result
from core.design import has_result, known_rows, unchecked_rows
from core.files.cleaning.periods import Timeline, timeline, timeline_of_labels
from core.source import Source
from core.stats.counts import Mask
from core.stats.memo import once, row_pass


class Calendar(Struct, frozen=True, eq=False):
    """Periods in the order of time. Unless the rows have their own, `of_groups` gives each group's."""

    names: tuple[str, ...]
    timeline: Timeline
    columns: tuple[str, ...]
    of_groups: tuple[int, ...] | None = None


def _of_groups(dataset: Dataset, source: Source) -> Calendar | None:
    names, dated = list(dataset.group_names), next((split.column for split in source.splits if split.period), None)
    if dated and source.second_group:  # A period's own name never has a comma.
        names = [name.partition(", ")[0] if dated == source.group else name.rpartition(", ")[2] for name in names]
    if (found := timeline(names) if dated else timeline_of_labels(names)) is None:
        return None
    named = dict(sorted(zip(found.places, names, strict=True)))
    places = tuple(named)
    columns = (dated,) if dated else tuple(source.group_columns)
    return Calendar(
        tuple(named.values()), Timeline(found.period, places), columns, tuple(map(places.index, found.places))
    )


@once
def calendar(analysis: Analysis, source: Source) -> Calendar | None:
    """From the column of dates, or else from groups that are periods."""
    dataset = analysis.dataset
    if dataset.periods and (found := timeline(dataset.periods.texts)):
        return Calendar(dataset.periods.texts, found, tuple(source.time_columns))
    return _of_groups(dataset, source)


@row_pass
def by_period(analysis: Analysis, periods: Calendar) -> Analysis:
    """The same rows, with the periods as their groups."""
    dataset = analysis.dataset
    if periods.of_groups == tuple(range(len(dataset.group_names))):
        return analysis
    if periods.of_groups is None:
        assert dataset.periods
        codes = dataset.periods.codes.astype(np.int8)
    else:
        codes = np.array([*periods.of_groups, MISSING], np.int8)[dataset.groups]
    return Analysis(replace(dataset, groups=codes, group_names=periods.names))


@row_pass
def awaiting(analysis: Analysis) -> Mask:
    """Rows that lack nothing but their outcome."""
    rows = unchecked_rows(analysis.dataset)
    for result in analysis.dataset.results if rows.any() else ():
        rows &= has_result(result) if result.indeterminate is None else has_result(result) & ~result.indeterminate
    return rows


@row_pass
def awaiting_since(analysis: Analysis, group: int) -> Counter[Fate]:
    data = analysis.dataset
    assert data.groups is not None
    found = np.bincount(data.fates[awaiting(analysis) & (data.groups >= group)], minlength=len(Fate))
    return Counter({fate: int(found[fate]) for fate in Fate})


@row_pass
def volumes(analysis: Analysis) -> tuple[list[int], list[int]]:
    """In each group: the cases with an outcome, and those without."""
    data, layers = analysis.dataset, len(analysis.dataset.group_names) + 1
    assert data.groups is not None
    codes = data.groups % np.int8(layers)

    def count(rows: Mask) -> Any:
        cases = np.bincount(codes[rows], None if data.weights is None else data.weights[rows], layers)
        return cases[:-1].astype(np.int64).tolist()

    return count(known_rows(data)), count(awaiting(analysis))


def of_every_result(analysis: Analysis, lens: Lens, threshold: float | None) -> Analysis:
    """Every row with a result stands in one class, whether or not its outcome is known."""
    flags = Result((~analysis.flagged(lens, threshold)).view(np.int8))
    return analysis.as_one_class(analysis.dataset.used | awaiting(analysis), flags)
