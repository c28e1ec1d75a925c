"""Which way a score leans, judged on few enough rows to cost nothing in a large file."""

from typing import NamedTuple

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from core.files.cases.columns import Columns
from core.files.cleaning.numbers import Numbers
from core.stats.counts import Floats

CLEAR = 2.5  # Standard errors. Chance alone leans this far one way in under 1% of files.
MOST_COMPARED = 200_000
_MOST_ROWS = 20_000


def trend(values: Floats, flags: NDArray[np.bool_], weights: Floats | None = None) -> float:
    """Mann and Whitney's z: above 0 where the flagged rows have the higher values, and 0 where nothing varies."""
    weights = np.ones(len(values)) if weights is None else weights
    _, places = np.unique(values, return_inverse=True)
    tied = np.bincount(places, weights)
    total, flagged = weights.sum(), weights[flags].sum()
    ranks = np.cumsum(tied) - tied / 2 - total / 2
    variance = (tied * ranks**2).sum() * flagged * (total - flagged) / max(total * (total - 1), 1)
    return float((ranks[places] * weights)[flags].sum() / np.sqrt(variance)) if variance > 0 else 0


class Parting(NamedTuple):
    """A cut, and how far apart two samples' shares beneath it are."""

    cut: float
    gap: float


def parting(first: Floats, second: Floats) -> Parting:
    """The cut at which two samples differ most (Kolmogorov and Smirnov)."""
    cuts = np.union1d(first, second)
    gaps = abs(np.sort(first).searchsorted(cuts) / len(first) - np.sort(second).searchsorted(cuts) / len(second))
    at = int(gaps.argmax())
    return Parting(float(cuts[at]), float(gaps[at]))


class Scored(Struct, frozen=True, eq=False):
    """Rows that have a score and a class. `classes` indexes the actual column's labels."""

    values: Floats
    classes: NDArray[np.int16]
    weights: Floats

    @classmethod
    def of(cls, columns: Columns, score: Numbers, classes: list[int]) -> Scored:
        size = len(score.values)
        # Drawn at random, since files are often sorted or alternate. The seed keeps the answer the same.
        rows = np.arange(size) if size <= _MOST_ROWS else np.random.default_rng(0).integers(size, size=_MOST_ROWS)
        values, codes = score.values[rows], columns.actual.codes[rows]
        weights = columns.count.values[rows] if columns.count else np.ones(len(rows))
        kept = (np.abs(values) < 1e300) & np.isin(codes, classes) & (weights > 0) & (weights < 1e15)
        kept &= columns.fates[rows] == 0
        return cls(values[kept], codes[kept], weights[kept])
