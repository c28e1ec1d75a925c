"""Scores as two sorted arrays. The "at or above" rule and the treatment of ties live here alone."""

import math
from decimal import ROUND_FLOOR, Context, Decimal
from typing import Any, Literal

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from core.stats.counts import Counts, Floats
from core.stats.memo import Remembering
from core.stats.threads import cached, in_parallel

# Where a result ranks that is a word ("Undetermined") or infinite: past every measured value.
BEYOND = 1e300
_CURVE_POINTS = 400
_MANY = 1_000_000


def sorted_in_place(values: Floats) -> Floats:
    """One class is often most of the rows. Parted at its median, it keeps two cores busy."""
    if len(values) < _MANY:
        values.sort()
    else:
        values.partition(middle := len(values) // 2)
        in_parallel(np.ndarray.sort, np.split(values, [middle]))
    return values


class ClassScores(Struct, frozen=True, eq=False, dict=True):
    """One class's scores, ascending. `cumulative[i]` counts the cases before index i when rows are weighted."""

    values: Floats
    cumulative: NDArray[Any] | None = None

    @classmethod
    def sort(cls, values: Floats, weights: NDArray[Any] | None) -> ClassScores:
        """Takes ownership of `values`."""
        if weights is None:
            return cls(sorted_in_place(values))
        order = np.argsort(values)
        return cls(values[order], np.concatenate(([0], np.cumsum(weights[order]))))

    @cached
    def total(self) -> Any:
        """A whole number, unless the weights are not."""
        return np.asarray(self.before(len(self.values))).item()

    def before(self, index: Any) -> Any:
        return index if self.cumulative is None else self.cumulative[index]

    def below(self, cut: Any, side: Literal["left", "right"] = "left") -> Any:
        return self.before(self.values.searchsorted(cut, side))

    def at_rank(self, rank: Any) -> Any:
        """The score of the case with `rank` cases before it."""
        place = rank if self.cumulative is None else self.cumulative.searchsorted(rank, "right") - 1
        return self.values[np.clip(place, 0, len(self.values) - 1).astype(np.int64)]

    def spaced(self, points: int) -> Floats:
        """Scores evenly spaced in rank, both ends included."""
        if len(self.values) <= points:
            return self.values
        return np.asarray(self.at_rank(np.linspace(0, self.total, points)))


class Steps(Struct, frozen=True):
    """Each distinct score of a positive, ascending, and where it stands among the negatives."""

    values: Floats
    positives: NDArray[Any]
    positives_below: NDArray[Any]
    negatives_below: NDArray[Any]
    negatives_tied: NDArray[Any]


class Ranking(Remembering, frozen=True, eq=False):
    """Holds sign × score, so that higher always means positive. Thresholds go in and out on the user's scale."""

    positives: ClassScores
    negatives: ClassScores
    sign: int = 1
    # Thresholds outside these could fall either side of a result such as "<0.01".
    reporting_limits: tuple[float, float] = (-math.inf, math.inf)

    @classmethod
    def of(
        cls,
        scores: Floats,
        positive: NDArray[Any],
        negative: NDArray[Any],
        weights: NDArray[Any] | None = None,
        sign: int = 1,
        reporting_limits: tuple[float, float] = (-math.inf, math.inf),
    ) -> Ranking:
        """`positive` and `negative` are masks that select each class's rows."""

        def half(rows: NDArray[Any]) -> ClassScores:
            values = scores[rows]
            if sign < 0:
                np.negative(values, out=values)
            return ClassScores.sort(values, None if weights is None else weights[rows])

        first, second = in_parallel(half, (positive, negative))
        return cls(first, second, sign, reporting_limits)

    @property
    def size(self) -> int:
        return len(self.positives.values) + len(self.negatives.values)

    @property
    def nobody(self) -> float:
        """The threshold that flags nobody."""
        return self.sign * math.inf

    @property
    def has_both_classes(self) -> bool:
        return bool(self.positives.total and self.negatives.total)

    def counts_at(self, threshold: Any) -> Counts:
        cut = self.sign * threshold
        fn, tn = self.positives.below(cut), self.negatives.below(cut)
        if not fn.ndim:
            fn, tn = fn.item(), tn.item()
        return Counts(self.positives.total - fn, self.negatives.total - tn, fn, tn)

    def counts_within(self, low: float, high: float) -> Counts:
        """As if only the cases ranked from `low` up to, but not including, `high` were flagged."""
        tp, fp = ((half.below(high) - half.below(low)).item() for half in (self.positives, self.negatives))
        return Counts(tp, fp, self.positives.total - tp, self.negatives.total - fp)

    @cached
    def steps(self) -> Steps:
        values, negatives = self.positives.values, self.negatives
        edges = np.flatnonzero(np.concatenate(([True], values[1:] != values[:-1], [True]))[: len(values) + 1])
        distinct, cumulative = values[edges[:-1]], self.positives.before(edges)
        # Searching block by block keeps each search inside the processor's cache.
        blocks = np.array_split(distinct, len(distinct) // 32_768 + 1)
        first, last = map(np.concatenate, zip(*in_parallel(self._place, blocks), strict=True))
        below = negatives.before(first)
        return Steps(distinct, np.diff(cumulative), cumulative[:-1], below, negatives.before(last) - below)

    def _place(self, block: Floats) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        values = self.negatives.values
        start, stop = (values.searchsorted(block[0]), values.searchsorted(block[-1], "right")) if len(block) else (0, 0)
        window = values[start:stop]
        first = window.searchsorted(block)
        last = first.copy()
        if len(window):
            tied = window.take(first, mode="clip") == block
            last[tied] = window.searchsorted(block[tied], "right")
        return first + start, last + start

    @cached
    def extent(self) -> tuple[float, float]:
        """The lowest and highest measured score."""
        ends: list[float] = []
        for half in (self.positives.values, self.negatives.values):
            measured = half[half.searchsorted(-BEYOND, "right") : half.searchsorted(BEYOND)]
            ends += [float(self.sign * end) for end in (*measured[:1], *measured[-1:])]
        return min(ends, default=0.0), max(ends, default=0.0)

    def usable(self, thresholds: Any) -> Any:
        """Move thresholds in from past the measured scores or past a reporting limit."""
        return np.clip(np.clip(thresholds, *self.extent), *self.reporting_limits) + 0.0

    def candidates(self, ranked: Floats) -> Floats:
        """Distinct usable thresholds at these ranked values, strictest first."""
        return np.unique(self.usable(self.sign * ranked))[:: -self.sign]

    def spaced_thresholds(self, points: int) -> Floats:
        """Observed scores, strictest first: all of them in a small sample, and evenly many of each class otherwise."""
        return self.candidates(np.concatenate([half.spaced(points) for half in (self.positives, self.negatives)]))

    def thinned(self, points: int) -> Floats:
        """As `spaced_thresholds`. The very top of the list decides precision, so it gets points of its own."""
        halves = [half.values for half in (self.positives, self.negatives) if len(half.values)]
        top = [values[-np.geomspace(1, len(values), points * 3 // 20).astype(np.int64)] for values in halves]
        return self.candidates(np.concatenate([self.sign * self.spaced_thresholds(points), *top]))

    @cached
    def curve(self) -> tuple[Floats, Counts]:
        """Thresholds and their counts, thinned for display and resampling."""
        return (thresholds := self.thinned(_CURVE_POINTS)), self.counts_at(thresholds)

    def next_score(self, threshold: float, stricter: bool) -> float:
        """The nearest observed score that gives another table, if there is one that way."""
        cut, halves = self.sign * threshold, (self.positives.values, self.negatives.values)
        if stricter:
            current = min((v[i] for v in halves if (i := v.searchsorted(cut)) < len(v)), default=math.inf)
            found = min((v[i] for v in halves if (i := v.searchsorted(current, "right")) < len(v)), default=math.inf)
        else:
            found = max((v[i - 1] for v in halves if (i := v.searchsorted(cut))), default=cut)
        if found == math.inf:
            return self.nobody
        step = float(self.usable(self.sign * found))
        return self.nobody if stricter and self.counts_at(step) == self.counts_at(threshold) else step

    def mirror_of(self, threshold: float) -> float:
        """The threshold that flags exactly the cases cleared by `threshold` in the opposite direction."""
        cut, halves = self.sign * threshold, (self.positives.values, self.negatives.values)
        found = min((v[i] for v in halves if (i := v.searchsorted(cut, "right")) < len(v)), default=math.inf)
        return float(self.sign * found) + 0.0

    def shortest(self, threshold: float) -> float:
        """The threshold in as few digits (four at least) as give the same table."""
        if math.isfinite(threshold):
            exact = Decimal(repr(float(self.sign * threshold)))
            for digits in range(max(4, exact.adjusted() + 1), 17):
                rounded = self.sign * float(Context(digits, ROUND_FLOOR).plus(exact)) + 0.0
                if rounded == threshold or self.counts_at(rounded) == self.counts_at(threshold):
                    return rounded
        return threshold
