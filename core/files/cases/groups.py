"""Groups by a column's labels, by bands of a number or by period, and by two of those together."""

import calendar
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from core.dataset import MISSING, MOST_GROUPS, MOST_PERIODS, Written
from core.errors import InputError
from core.files.cases.naming import natural_order
from core.files.cells import as_text, is_missing, parse_number, shifted
from core.files.cleaning.dates import NO_YEAR, Days, parse_date
from core.files.cleaning.labels import Labels
from core.files.cleaning.periods import date_in_name, timeline_of_labels
from core.files.cleaning.spellings import group_names
from core.files.steps.conditions import tested
from core.files.steps.gathering import FILE_COLUMN
from core.files.steps.values import Dated, Values
from core.files.typed_percents import as_meant
from core.quoting import listed, quoted
from core.source import Condition, DateOrder, GroupLabel, Period, Source, Split, Test
from core.stats.counts import Mask

_MOST_DAYS = {Period.DAY: 1, Period.WEEK: 1, Period.MONTH: 31, Period.QUARTER: 31, Period.YEAR: 366}


class Groups(NamedTuple):
    """−1 is no group."""

    codes: Any
    names: tuple[str, ...]
    merged: tuple[GroupLabel, ...] = ()


def by_label(column: Labels, source: Source) -> Groups:
    # "NA" is as likely a region as a gap, and as a group of its own it hides nothing.
    texts = [label.text for label in column.present if label.key == "na" or not is_missing(label.key)]
    group_of = group_names(texts, source.labels_of(column.name))
    names = sorted(dict.fromkeys(group_of.values()), key=natural_order)
    if len(names) <= MOST_PERIODS and (months := timeline_of_labels(names)):
        names = [names[at] for at in np.argsort(months.places, kind="stable")]
    places = {text: names.index(name) for text, name in group_of.items()}
    codes = np.array([places.get(label.text, MISSING) for label in column.labels], np.int8 if len(names) < 100 else int)
    merged = (GroupLabel(column.name, text, name) for text, name in group_of.items() if text != name)
    return Groups(codes[column.codes], tuple(names), tuple(merged))


def _by_band(split: Split, values: Values) -> Groups:
    if not values.are_numbers(at := values.table.find(split.column)):
        raise InputError(f"Bands need numbers, and {values.place(at)} does not hold them. Choose another column.")
    column = values.numbers(at)
    # Among percentages, an edge of 40 is 40% where it can mean nothing else.
    named = {as_meant("", edge, column.name, column.values, column.is_percent): as_text(edge) for edge in split.bands}
    edges = [named[cut] for cut in sorted(named)]
    cuts = (f"{as_text(shifted(cut, 2))}%" if column.is_percent else as_text(cut) for cut in sorted(named))
    sides = [tested(Condition(split.column, Test.AT_LEAST, (cut,)), values) for cut in cuts]
    codes = np.sum([side.holds for side in sides], axis=0)
    codes[~np.all([side.holds | side.fails for side in sides], axis=0)] = MISSING
    between = (f"{low} to under {high}" for low, high in pairwise(edges))
    return Groups(codes, (f"under {edges[0]}", *between, f"{edges[-1]} and over"))


def check_bands(source: Source, values: Values, rows: Mask) -> None:
    """Only in `rows`, since a cell of an excluded row needs no band."""
    for split in map(source.split_of, source.group_columns):
        if split and not split.period:
            values.check_units(values.numbers(values.table.find(split.column)), rows)


def _period_of(days: Days, period: Period) -> tuple[tuple[int, ...], str]:
    """Its place in time, and its name."""
    day, quarter = days.first, (days.first.month + 2) // 3
    if day.year == NO_YEAR:
        return (
            ((quarter,), f"Q{quarter}") if period is Period.QUARTER else ((day.month,), calendar.month_name[day.month])
        )
    year, week, _ = day.isocalendar()
    return {
        Period.DAY: ((day.toordinal(),), day.isoformat()),
        Period.WEEK: ((year, week), f"{year}-W{week:02}"),
        Period.MONTH: ((day.year, day.month), f"{day.year}-{day.month:02}"),
        Period.QUARTER: ((day.year, quarter), f"{day.year}-Q{quarter}"),
        Period.YEAR: ((day.year,), str(day.year)),
    }[period]


def _numbered_months(at: int, values: Values) -> Dated | None:
    """A column of 1 to 12 holds no dates, but the user has said that it holds periods."""
    if not all(parse_number(cell) in range(1, 13) for cell in values.sample(at)[:100]):
        return None
    found = values.distinct(at)
    numbers = [parse_number(label.key) for label in found.labels]
    if not all(
        number in range(1, 13) or is_missing(label.key) for number, label in zip(numbers, found.labels, strict=True)
    ):
        return None
    return Dated(found.codes, [parse_date(calendar.month_name[int(each)]) if each else None for each in numbers], None)


def _of_files(at: int, values: Values) -> Dated | None:
    """Files that each hold one period often say which only in their names."""
    if not values.table.names[at].startswith(FILE_COLUMN):
        return None
    found = values.distinct(at)
    for name in found.texts:
        if name and date_in_name(name) is None:
            raise InputError(f"The name {quoted(name)} does not say when it is from. Add its month, such as 2026-03.")
    days = list(map(date_in_name, found.texts))
    if len({each.first.year == NO_YEAR for each in days if each}) > 1:
        raise InputError("Only some of the files have a year in their names. Give it in all of them.")
    return Dated(found.codes, days, None)


def _by_period(column: str, period: Period, values: Values, order: DateOrder | None) -> Groups:
    at = values.table.find(column)
    dated = _of_files(at, values) or _numbered_months(at, values) or values.dated(at, order)
    for days in filter(None, dated.days):
        if (days.last - days.first).days >= _MOST_DAYS[period] or (days.first.year, period) == (NO_YEAR, Period.YEAR):
            raise InputError(
                f"The dates in {values.place(at)} do not say which {period} it was. Choose another period."
            )
    periods = [days and _period_of(days, period) for days in dated.days]
    places = {each: at for at, each in enumerate(sorted(set(filter(None, periods))))}
    codes = np.array([places[each] if each else MISSING for each in periods])
    return Groups(codes[dated.codes], tuple(name for _, name in places))


def by_split(split: Split, values: Values, order: DateOrder | None) -> Groups:
    return _by_period(split.column, split.period, values, order) if split.period else _by_band(split, values)


def _occurring(groups: Groups, rows: Mask) -> Groups:
    occurs = np.bincount(groups.codes[rows & (groups.codes >= 0)], minlength=len(groups.names)) > 0
    places = np.append(np.where(occurs, occurs.cumsum() - 1, MISSING), MISSING)
    return Groups(places[groups.codes], tuple(name for name, does in zip(groups.names, occurs, strict=True) if does))


def over_time(source: Source, values: Values, rows: Mask) -> Written | None:
    """The periods that any of `rows` is in."""
    if source.time is None:
        return None
    found, column = _occurring(by_split(source.time, values, source.date_order), rows), quoted(source.time.column)
    if not found.names:
        raise InputError(f"No row has a date in {column}. Choose another column.")
    if len(found.names) > MOST_PERIODS:
        raise InputError(f"There are more than {MOST_PERIODS} periods in {column}. Choose a longer period.")
    return Written(found.codes.astype(np.int16), found.names)


def crossed(groupings: list[Groups], source: Source, rows: Mask) -> tuple[Groups, tuple[Written, ...]]:
    """Without the groups that none of `rows` is in. With two columns, also the groups by each alone."""
    if not groupings:
        return Groups(None, ()), ()
    most = MOST_PERIODS if source.period else MOST_GROUPS

    def checked(groups: Groups) -> Groups:
        groups = _occurring(groups, rows) if source.has_steps else groups
        if len(groups.names) > most:
            advice = "Choose a longer period." if source.period else "Choose a column with fewer, or use bands."
            raise InputError(f"There are more than {most} groups by {listed(source.group_columns)}. {advice}")
        return Groups(groups.codes.astype(np.int8, copy=False), groups.names)

    found, *others = map(checked, groupings)
    alone = tuple(Written(each.codes.astype(np.int16), each.names) for each in (found, *others) if others)
    for other in others:
        codes = found.codes.astype(np.int32) * len(other.names) + other.codes
        codes[(found.codes < 0) | (other.codes < 0)] = MISSING
        found = checked(Groups(codes, tuple(f"{one}, {two}" for one in found.names for two in other.names)))
    return found, alone
