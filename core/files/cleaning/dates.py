"""Dates as people save them. Which of day and month comes first is never guessed."""

import calendar
import re
from collections.abc import Sequence
from datetime import date, timedelta
from typing import NamedTuple

from core.errors import InputError, Remedy
from core.files.cells import is_missing, name_key
from core.quoting import quoted
from core.source import DateOrder

NO_YEAR = 4  # Stands in where only a month is named.
# The time of day, which only sorting looks at. Arrow and Python both read this pattern.
TIME = r"(?i)[ T,]+\d{1,2}:\d\d(:\d\d([.,]\d+)?)? ?([ap]\.?m\.?)? ?(z|utc|gmt|[-+]\d\d(:?\d\d)?)?\s*$"
CLOCK = (
    r"(?i)[ T,](?P<hour>\d{1,2}):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)? ?(?P<half>[ap]?)[m. ]*"
    r"(?:(?P<side>[-+])(?P<zone_hours>\d\d):?(?P<zone_minutes>\d\d)?)?"
)
_EXCEL_EPOCH, _EXCEL_DAYS = date(1899, 12, 30), range(10_000, 80_000)
_MONTHS = (
    "january januar jänner janvier enero gennaio janeiro januari",
    "february februar février febrero febbraio fevereiro februari",
    "march märz mrz mars marzo março maart",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august août agosto augustus",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember décembre diciembre dicembre dezembro",
)
_EITHER_ORDER = re.compile(r"(\d{1,2})[-/. ]+(\d{1,2})[-/. ]+(\d{4}|\d\d)\.?")


class Days(NamedTuple):
    """One day, or all those of a month or a year."""

    first: date
    last: date


def _month(word: str) -> int | None:
    found = [at for at, names in enumerate(_MONTHS, 1) if any(name.startswith(word) for name in names.split())]
    return found[0] if len(word) >= 3 and len(found) == 1 else None


def _year(digits: str) -> int:
    """Two digits are read as Excel reads them."""
    return int(digits) if len(digits) > 2 else int(digits) + (2000 if int(digits) < 50 else 1900)


def _days(year: int, month: int, day: int | None = None) -> Days:
    first = date(year, month, 1 if day is None else day)
    return Days(first, first if day else first.replace(day=calendar.monthrange(year, month)[1]))


def _named(month: int, numbers: list[str]) -> Days | None:
    match numbers:
        case []:
            return _days(NO_YEAR, month)
        case [year]:
            return _days(_year(year), month)
        case [year, day] if len(year) == 4:
            return _days(int(year), month, int(day))
        case [day, year]:
            return _days(_year(year), month, int(day))
    return None


def _read(text: str, order: DateOrder) -> Days | None:
    if found := re.fullmatch(r"(\d{4})[-/.年] ?(\d{1,2})(?:[-/.月] ?(\d{1,2})[日.]?|月)?", text):
        return _days(int(found[1]), int(found[2]), int(found[3]) if found[3] else None)
    if found := _EITHER_ORDER.fullmatch(text):
        day, month = (found[1], found[2]) if order is DateOrder.DAY_FIRST else (found[2], found[1])
        return _days(_year(found[3]), int(month), int(day))
    if found := re.fullmatch(r"(\d{1,2})[-/.](\d{4})", text):
        return _days(int(found[2]), int(found[1]))
    if found := re.fullmatch(r"((?:19|20)\d\d)(\d\d)(\d\d)?", text):
        return _days(int(found[1]), int(found[2]), int(found[3]) if found[3] else None)
    if re.fullmatch(r"(19|20)\d\d", text):
        return Days(date(int(text), 1, 1), date(int(text), 12, 31))
    if (found := re.fullmatch(r"(\d{5})([.,]\d+)?", text)) and int(found[1]) in _EXCEL_DAYS:
        return Days(serial := _EXCEL_EPOCH + timedelta(int(found[1])), serial)
    words = re.findall(r"[^\W\d_]+", text)
    months = [number for word in words if (number := _month(word))]
    numbers = re.findall(r"\d+", text)
    # With a day and a year there is room for a weekday, and for the "th" of "15th".
    return _named(months[-1], numbers) if months and len(words) <= (4 if len(numbers) == 2 else 1) else None


def _cleaned(text: str) -> str:
    return name_key(re.sub(TIME, "", text))


def parse_date(text: str, order: DateOrder = DateOrder.DAY_FIRST) -> Days | None:
    try:
        return _read(_cleaned(text), order)
    except ValueError, OverflowError:
        return None


def is_date(text: str) -> bool:
    return any(parse_date(text, order) for order in DateOrder)


def is_time(text: str) -> bool:
    """A time of day with no date. A titre such as 1:40 is none."""
    return bool(re.fullmatch(TIME, f" {text}")) and not re.fullmatch(r"1:\d\d", text)


def date_order(texts: Sequence[str], place: str, chosen: DateOrder | None) -> DateOrder | None:
    """The order that these dates show, or else the one chosen. None if it makes no difference."""
    parts = {
        text: (int(found[1]), int(found[2])) for text in texts if (found := _EITHER_ORDER.fullmatch(_cleaned(text)))
    }
    day_first = next((text for text, (one, other) in parts.items() if one > 12 >= other), None)
    month_first = next((text for text, (one, other) in parts.items() if other > 12 >= one), None)
    if day_first and month_first:
        raise InputError(
            f"In {place}, {quoted(day_first)} has the day first and {quoted(month_first)} has the month first. "
            "Write all the dates the same way, such as 2026-03-15."
        )
    if day_first or month_first:
        return DateOrder.DAY_FIRST if day_first else DateOrder.MONTH_FIRST
    doubtful = next((text for text, (one, other) in parts.items() if one != other), None)
    if doubtful and chosen is None:
        raise InputError(f"Does {quoted(doubtful)} in {place} have the day first, or the month?", Remedy.DATE_ORDER)
    return chosen


def read_dates(texts: Sequence[str], place: str, order: DateOrder | None) -> list[Days | None]:
    """None is a gap. Anything else that is no date is refused."""
    found = [parse_date(text, order or DateOrder.DAY_FIRST) for text in texts]
    for text, days in zip(texts, found, strict=True):
        if days is None and not is_missing(key := name_key(text)) and any(map(str.isalnum, key)):
            raise InputError(f"{quoted(text)} in {place} is not a date. Correct it in the file, or empty that cell.")
    return found
