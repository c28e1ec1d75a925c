"""The 2×2 table, where typed cells, predicted labels and thresholded scores all meet."""

from enum import Enum
from typing import Any, Literal, NamedTuple

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
Matrix = NDArray[Any]  # Cases by actual class (rows) and predicted class: whole, unless they are weighted.
Outcome = Literal["tp", "fp", "fn", "tn"]
OUTCOMES: tuple[Outcome, ...] = ("tp", "fp", "fn", "tn")
Margin = Literal["total", "positives", "negatives", "flagged", "cleared"]
MOST_CASES = 10**12
_MOST_ROUNDING = 0.02


class Counts(NamedTuple):
    """Whole numbers for one table; arrays for every point of a curve or every resample."""

    tp: Any
    fp: Any
    fn: Any
    tn: Any

    @property
    def positives(self) -> Any:
        return self.tp + self.fn

    @property
    def negatives(self) -> Any:
        return self.fp + self.tn

    @property
    def flagged(self) -> Any:
        return self.tp + self.fp

    @property
    def cleared(self) -> Any:
        return self.fn + self.tn

    @property
    def total(self) -> Any:
        return self.positives + self.negatives

    @property
    def prevalence(self) -> Any:
        return self.positives / self.total

    @property
    def has_both_classes(self) -> bool:
        """Of one table."""
        return bool(self.positives and self.negatives)

    def cell(self, outcome: Outcome) -> Any:
        return self[OUTCOMES.index(outcome)]

    def mirrored(self) -> Counts:
        """The same cases with the other class as the positive one."""
        return Counts(self.tn, self.fn, self.fp, self.tp)

    def less(self, part: Counts) -> Counts:
        """Rounding must not leave a sliver of a case where two sums of weights are equal."""
        return Counts(
            *((whole - cell) * (whole - cell > 1e-13 * whole) for whole, cell in zip(self, part, strict=True))
        )

    def as_floats(self) -> Counts:
        """Products of large counts overflow int64, so formulas work in floats."""
        return Counts(*(np.asarray(cell, dtype=float) for cell in self))

    def at_prevalence(self, prevalence: float | None) -> Counts:
        """As many cases, with the same sensitivity and specificity, where positives are this common."""
        if prevalence is None:
            return self
        positive = prevalence * self.total / self.positives
        negative = (1 - prevalence) * self.total / self.negatives
        return Counts(self.tp * positive, self.fp * negative, self.fn * positive, self.tn * negative)


class Treatment(Enum):
    AS_POSITIVE = "as_positive"
    AS_NEGATIVE = "as_negative"
    AS_WRONG = "as_wrong"

    def apply(self, counts: Counts, unclear: Counts) -> Counts:
        """With the equivocal results, which are all the cases of `unclear`, counted this way."""
        tp, fp, fn, tn = counts
        positives, negatives = unclear.positives, unclear.negatives
        if self is Treatment.AS_POSITIVE:
            return Counts(tp + positives, fp + negatives, fn, tn)
        if self is Treatment.AS_NEGATIVE:
            return Counts(tp, fp, fn + positives, tn + negatives)
        return Counts(tp, fp + negatives, fn + positives, tn)


class Equivocal(Struct, frozen=True):
    """Results that were neither positive nor negative, by their actual class."""

    positives: int = 0
    negatives: int = 0

    @property
    def total(self) -> int:
        return self.positives + self.negatives

    def mirrored(self) -> Equivocal:
        return Equivocal(self.negatives, self.positives)


def half_up(value: float) -> int:
    # The margin keeps a true half, such as 100 × 0.145, from landing just below.
    return int(value + 0.5 + 1e-9)


def from_rates(sensitivity: float, specificity: float, prevalence: float, total: int) -> Counts:
    """The nearest whole cases. Errors round half up, and the parts add up."""
    positives = half_up(total * prevalence)
    fn = half_up(positives * (1 - sensitivity))
    fp = half_up((total - positives) * (1 - specificity))
    return Counts(positives - fn, fp, fn, total - positives - fp)


def _rates(counts: Counts) -> Floats:
    parts = ((counts.tp, counts.positives), (counts.tn, counts.negatives), (counts.tp, counts.flagged))
    return np.array([hits / of if of else 0 for hits, of in parts])


def natural_frequencies(counts: Counts) -> Counts:
    """The table among 100, 1,000, ... whole cases: the fewest at which no outcome vanishes and no rate moves much."""
    rates, population = _rates(counts), 100
    while True:
        scaled = from_rates(rates[0], rates[1], counts.prevalence, population)
        has_everyone = all(shown or not real for shown, real in zip(scaled, counts, strict=True))
        if (has_everyone and abs(_rates(scaled) - rates).max() <= _MOST_ROUNDING) or population > MOST_CASES**3:
            return scaled
        population *= 10
