"""IDs as whole numbers that are equal where the IDs match. −1 is no ID, which matches nothing."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from core.files.formats.table import as_numpy, filled, is_text, only_where, text_bytes
from core.stats.threads import in_parallel

Codes = NDArray[np.int32]
_NO_ID = r"^(|<?n/?a>?|nan|null|none|[-–?.]+|#n/a|#[a-z]+!)$"


def _are_digits(ids: pa.Array) -> bool:
    """Or empty."""
    letters = text_bytes(ids)
    return bool(letters.min(initial=255) >= ord("0") and letters.max(initial=0) <= ord("9"))


def _has_leading_zeros(ids: pa.Array) -> bool:
    return bool((pc.max(pc.binary_length(ids.filter(pc.starts_with(ids, "0")))).as_py() or 0) > 1)


def _tidied(ids: pa.ChunkedArray) -> pa.Array:
    if pa.types.is_floating(ids.type):  # As text, a long one would get an exponent.
        ids = only_where(pc.invert(pc.is_nan(ids)), ids)
        ids = ids.cast(pa.int64(), safe=False) if pc.all(pc.equal(pc.floor(ids), ids)).as_py() else ids
    if not is_text(ids):
        return ids.cast(pa.string()).combine_chunks()
    text = pc.utf8_trim_whitespace(ids.cast(pa.string())).combine_chunks()
    if _are_digits(text):
        return only_where(pc.ascii_is_decimal(text), text)
    text = pc.utf8_lower(pc.ascii_trim(text, '"'))  # Arrow leaves the quotes that follow a comma and a space.
    if pc.any(pc.ends_with(text, ".0")).as_py():  # A column with a gap, saved by pandas.
        text = pc.replace_substring_regex(text, r"^(\d+)\.0$", r"\1")
    return only_where(pc.invert(pc.match_substring_regex(text, _NO_ID)), text)


def _plain_numbers(ids: pa.ChunkedArray) -> pa.Array | None:
    """Where each has only one spelling, numbers match far faster than their text."""
    if is_text(ids):
        if not all(map(_are_digits, ids.chunks)) or any(map(_has_leading_zeros, ids.chunks)):
            return None
    elif not pa.types.is_integer(ids.type):
        return None
    try:
        return ids.cast(pa.int64()).combine_chunks()
    except pa.ArrowInvalid:  # Too long, or empty.
        return None


def _encoded(text: pa.Array) -> tuple[Codes, pa.Array]:
    encoded = pc.dictionary_encode(text)
    return as_numpy(filled(encoded.indices, -1)), encoded.dictionary


def _number_codes(numbers: pa.Array) -> Codes:
    """Serial numbers are nearly their own codes, which spares hashing them."""
    if len(numbers) and not numbers.null_count:
        values = as_numpy(numbers)
        if int(values.max()) - int(lowest := values.min()) < len(values):
            return np.asarray(values - lowest, np.int32)
    return _encoded(numbers)[0]


def id_codes(ids: pa.ChunkedArray) -> Codes:
    """Within one column, whatever their case and surrounding spaces."""
    numbers = _plain_numbers(ids)
    return _encoded(_tidied(ids))[0] if numbers is None else _number_codes(numbers)


class Matched(NamedTuple):
    codes: list[Codes]
    ignored_zeros: bool = False


def matched(columns: Sequence[pa.ChunkedArray]) -> Matched:
    """Across files, where 00123 is also 123, unless one of the files has both."""
    numbers, starts = in_parallel(_plain_numbers, columns), np.cumsum([len(column) for column in columns[:-1]])
    if all(each is not None for each in numbers):
        return Matched(np.split(_number_codes(pa.concat_arrays(numbers)), starts))
    exact, spellings = _encoded(pa.concat_arrays(list(map(_tidied, columns))))
    sides = np.split(exact, starts)
    is_number = pc.ascii_is_decimal(spellings)
    if not pc.any(pc.and_(is_number, pc.starts_with(spellings, "0"))).as_py():
        return Matched(sides)
    loose, bare = _encoded(pc.if_else(is_number, pc.ascii_ltrim(spellings, "0"), spellings))
    is_ambiguous = np.zeros(len(bare), bool)
    for side in sides:
        occurs = np.bincount(side[side >= 0], minlength=len(loose)) > 0
        is_ambiguous |= np.bincount(loose[occurs], minlength=len(bare)) > 1
    meaning = np.append(np.where(is_ambiguous[loose], len(bare) + np.arange(len(loose)), loose), -1).astype(np.int32)
    return Matched([meaning[side] for side in sides], bool(np.bincount(meaning[:-1]).max() > 1))
