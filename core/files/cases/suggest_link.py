"""Which columns to link two files by."""

from itertools import pairwise, product
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from msgspec.structs import replace

from core.errors import Progress
from core.files.cases.profiles import Profile, profiles
from core.files.cases.replay import Replay
from core.files.cells import name_key
from core.files.formats.opening import reading
from core.files.formats.table import text_array
from core.files.steps.ids import matched
from core.files.steps.store import Store
from core.source import Link, Source

_MOST_TRIED = 4


class Linkable(NamedTuple):
    """A link, with the columns of each side and the linked file's sheets."""

    link: Link
    ours: tuple[str, ...]
    theirs: tuple[str, ...]
    sheets: tuple[str, ...]


def _variety(column: Profile) -> float:
    return len(column.labels) / max(column.labels.total(), 1)


def _merit(column: Profile) -> float:
    """Rows numbered 1, 2, 3 match in any two files, and mean nothing."""
    is_row_number = column.is_whole and column.numbers[0] <= 1 and all(b - a == 1 for a, b in pairwise(column.numbers))
    is_measurement = column.is_numeric and not column.is_whole
    return (_variety(column) + column.is_identifier) * (0.3 if is_row_number else 0.1 if is_measurement else 1)


def _promise(pair: tuple[Profile, Profile]) -> float:
    """How well they would fit if every ID were found."""
    here, there = pair
    return _merit(here) * _merit(there) * (1.5 if name_key(here.name) == name_key(there.name) else 1)


def suggest_keys(first: Store, second: Store) -> tuple[str, str]:
    """The pair in which the first file's IDs are found most often, of those that look like IDs."""
    ours, theirs = (sorted(profiles(each.table), key=_merit, reverse=True)[:_MOST_TRIED] for each in (first, second))
    whole = dict(zip(theirs, second.hold([column.place for column in theirs]), strict=True))
    fits: dict[tuple[str, str], tuple[float, bool]] = {}
    for here, there in sorted(product(ours, theirs), key=_promise, reverse=True):
        promise = _promise((here, there))
        if fits and promise < max(fits.values())[0]:
            break  # Each try searches a whole column, and none of the rest can do better.
        sample = pa.chunked_array([text_array([row[here.place] for row in first.table.preview])])
        codes, its_codes = matched([sample, whole[there]]).codes
        found = float(np.mean(np.isin(codes, its_codes) & (codes >= 0)))
        fits[here.name, there.name] = found**0.5 * promise, name_key(here.name) == name_key(there.name)
    return max(fits, key=fits.__getitem__)


def with_keys(replay: Replay, source: Source, link: Link, progress: Progress) -> Linkable:
    """A link that has no keys yet is given the likeliest."""
    first, second = replay.store(replace(source, link=None), (), progress), replay.other(link.file, (), progress)
    with reading(replay.data):
        keys = (link.key, link.its_key) if link.key else suggest_keys(first, second)
    file = replace(link.file, options=replace(link.file.options, sheet=second.table.options.sheet))
    return Linkable(Link(file, *keys), first.table.names, second.table.names, second.table.sheets)
