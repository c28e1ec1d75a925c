"""Files that are chosen together: more rows of one kind, or two to be linked."""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from core.errors import Progress
from core.files.cases.replay import Replay
from core.files.cleaning.dates import NO_YEAR
from core.files.cleaning.periods import date_in_name
from core.files.formats.table import Table
from core.files.steps.gathering import FILE_COLUMN
from core.source import Link, OtherFile, Period, Source, Split


def in_order_of_time(paths: Sequence[Path]) -> list[Path]:
    """If all their names say when they are from."""
    dates = {path: days for path in paths if (days := date_in_name(path.name))}
    return sorted(paths, key=dates.__getitem__) if len(dates) == len(paths) else list(paths)


def following_names(source: Source, first: Table) -> Source:
    """Files that are named for three or more months are followed month by month."""
    dates = list(map(date_in_name, (source.name, *(file.name for file in source.added))))
    months = {days for days in dates if days and days.first != days.last and days.first.month == days.last.month}
    are_alike = len({days.first.year == NO_YEAR for days in months}) == 1  # All have a year, or none has.
    if source.time or source.splits or first.matches(FILE_COLUMN) or not (are_alike and 2 < len(months) == len(dates)):
        return source
    return replace(source, time=Split(FILE_COLUMN, period=Period.MONTH))


def together(replay: Replay, source: Source, others: Sequence[OtherFile], progress: Progress) -> Source:
    """Two files that each have a column of their own are linked, unless they are named for different times."""
    first, second = replay.table, replay.other(others[0], (), progress).table
    differ = not (all(map(second.matches, first.names)) or all(map(first.matches, second.names)))
    times = set(filter(None, map(date_in_name, (source.name, others[0].name))))
    if len(others) == 1 and differ and len(times) < 2:
        return replace(source, link=Link(others[0], "", ""))
    return following_names(replace(source, added=tuple(others)), first)
