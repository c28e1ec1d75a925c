"""A column in which only some numbers carry a % sign."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.errors import InputError
from core.files.cells import names_percent
from core.files.formats.table import as_numpy, filled, mask_array
from core.quoting import quoted
from core.stats.counts import Floats, Mask

SIGNED = r"\d\s*%\s*$"
BARE = r"^[^\pL%]*\d[.,]?\s*$"


def _matching(column: pa.ChunkedArray, pattern: str) -> Mask:
    return np.asarray(as_numpy(pc.match_substring_regex(filled(column, ""), pattern).combine_chunks()), bool)


def are_alike(some: Floats, others: Floats) -> bool:
    """Whether the fewer lie about where the rest do."""
    fewer, rest = sorted((np.abs(some), np.abs(others)), key=len)
    return bool(rest.min() / 2 <= np.median(fewer) <= rest.max() * 2)


def written_alike(
    name: str, column: pa.ChunkedArray, values: Floats, is_code: Mask, where: Callable[[int], str]
) -> pa.ChunkedArray | None:
    """With the odd cells written as most are. None where it reads rightly already, as 0.5 does beside 50%."""
    signed, bare = (_matching(column, pattern) & np.isfinite(values) for pattern in (SIGNED, BARE))
    bare &= ~is_code
    if not (bare.any() and signed.any()):
        return None
    points, plain = 100 * values[signed], values[bare]
    is_too_big = bare & (np.abs(values) > 1)  # For a fraction.
    fit_as_fractions, fit_as_points = are_alike(100 * plain, points), are_alike(plain, points)
    if np.abs(plain).max() < 2 and (not fit_as_points or (fit_as_fractions and not is_too_big.any())):
        return None
    are_mostly_fractions = is_too_big.any() and np.median(np.abs(plain)) <= 1 and np.median(np.abs(points)) > 2
    if not names_percent(name) and (are_mostly_fractions or not fit_as_points):
        is_signed = len(points) < len(plain) and not are_mostly_fractions
        row = int(np.argmax(signed if is_signed else is_too_big))
        odd = "has a % sign, but most values there do not" if is_signed else "has no % sign, but other values there do"
        raise InputError(f"{quoted(column[row].as_py())} in {where(row)} {odd}. Write them all the same way.")
    if len(points) < len(plain):
        return pc.replace_substring_regex(column, r"(\d)\s*%\s*$", r"\1")
    return pc.if_else(mask_array(bare), pc.replace_substring_regex(column, r"(\d)[.,]?\s*$", r"\1%"), column)
