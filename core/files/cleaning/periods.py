"""Where periods lie in time, going by their names."""

import re
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from core.files.cells import is_number
from core.files.cleaning.dates import Days, parse_date
from core.source import Period

_FEWEST_LABELS = 3
_YEAR = r"(?:19|20)\d\d"


class Timeline(NamedTuple):
    """`places` count in periods, so a month with no rows leaves a gap."""

    period: Period
    places: tuple[int, ...]


def _place(name: str) -> tuple[Period, int] | None:
    if found := re.fullmatch(r"([12]\d{3})-W([0-4]\d|5[0-3])", name):
        first = date.fromisocalendar(int(found[1]), 1, 1).toordinal()
        return Period.WEEK, first // 7 + int(found[2])
    if found := re.fullmatch(r"(?i)(\d{4})?[- ]?Q([1-4])[- /]?(\d{4})?", name):
        return Period.QUARTER, 4 * int(found[1] or found[3] or 0) + int(found[2])
    if re.fullmatch(r"\d{4}", name):
        return Period.YEAR, int(name)
    if (days := parse_date(name)) is None:
        return None
    if days.first != days.last:
        return Period.MONTH, 12 * days.first.year + days.first.month
    # Any other way of writing a day may leave it in doubt which number is the month.
    return (Period.DAY, days.first.toordinal()) if re.match(r"\d{4}-", name) else None


def date_in_name(file: str) -> Days | None:
    """Such as "scores_2026-03.csv" or "Export March 2026 (final).xlsx"."""
    stem = file.rpartition(".")[0] or file
    if found := re.search(rf"(?<!\d)({_YEAR})[-_. ]?(0[1-9]|1[0-2]|(?<=\D)[1-9])(?:[-_. ]?([0-3]\d))?(?!\d)", stem):
        return parse_date("-".join(filter(None, found.groups())))
    months = [word for word in re.findall(r"[^\W\d_]{3,}", stem) if parse_date(word)]
    if len(months) == 1:
        year = re.search(rf"(?<!\d){_YEAR}(?!\d)", stem) or re.search(rf"(?<={months[0]})[-_ ]?\d\d(?!\d)", stem)
        return parse_date(f"{months[0]} {year[0].strip('-_ ') if year else ''}")
    found = re.search(rf"(?<![\d._-])(\d\d?)[-_. ]({_YEAR})(?!\d)", re.sub(r"(?<=\D)[-_.]", " ", stem))
    return parse_date("-".join(found.groups())) if found else None


def timeline(names: Sequence[str]) -> Timeline | None:
    """None unless all are periods of one length."""
    found = list(filter(None, map(_place, names)))
    if len(found) < len(names) or len({period for period, _ in found}) != 1:
        return None
    period, places = found[0][0], tuple(place for _, place in found)
    if period is Period.DAY and all(date.fromordinal(place).day == 1 for place in places):  # As Excel stores months.
        return Timeline(Period.MONTH, tuple(12 * day.year + day.month for day in map(date.fromordinal, places)))
    return Timeline(period, places)


def timeline_of_labels(names: Sequence[str]) -> Timeline | None:
    """Of groups that nobody has called periods. Bare numbers may be codes, and “May” and “June” may be people."""
    return None if len(names) < _FEWEST_LABELS or any(map(is_number, names)) else timeline(names)
