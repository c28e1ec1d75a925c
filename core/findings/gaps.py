"""A difference, and what may be said of it."""

from enum import Enum

from msgspec import Struct

from core.stats.intervals import Estimate


class Side(Enum):
    HIGHER = "higher"
    LOWER = "lower"
    UNCLEAR = "unclear"

    @classmethod
    def of(cls, estimate: Estimate, against: float = 0) -> Side:
        """Where the whole interval lies."""
        if estimate.span is None:
            return cls.UNCLEAR
        return cls.HIGHER if estimate.span[1] > against else cls.LOWER if estimate.span[2] < against else cls.UNCLEAR

    @property
    def reversed(self) -> Side:
        return {Side.HIGHER: Side.LOWER, Side.LOWER: Side.HIGHER}.get(self, self)


class Gap(Struct, frozen=True):
    """`side` allows for every look that was taken, so it can be unclear where the interval alone is not."""

    estimate: Estimate
    side: Side
    observed: Estimate | None = None  # Where `estimate` is corrected for a threshold chosen from the data.
    adjusted_p: float | None = None

    @property
    def is_borderline(self) -> bool:
        """Clear only if nothing else had been looked at."""
        return self.side is Side.UNCLEAR and Side.of(self.estimate) is not Side.UNCLEAR

    @classmethod
    def alone(cls, estimate: Estimate, observed: Estimate | None = None) -> Gap:
        return cls(estimate, Side.of(estimate), observed)
