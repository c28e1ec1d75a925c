"""How the user means to put a model to work: a second threshold, a volume of cases, one case, or a new file."""

import math
from enum import StrEnum

from msgspec import Struct

from core.errors import InputError
from core.source import Period
from core.stats.costs import complement
from core.stats.counts import MOST_CASES
from core.stats.thresholds import ASSURABLE, TARGETED, Rule

DAYS = {Period.DAY: 1, Period.WEEK: 7, Period.MONTH: 365.25 / 12, Period.QUARTER: 365.25 / 4, Period.YEAR: 365.25}


def require(condition: object, message: str) -> None:
    if not condition:
        raise InputError(message)


class Cut(Struct, frozen=True):
    """A threshold, or the rule that chooses one."""

    threshold: float | None = None
    rule: Rule | None = None
    set_while_swapped: bool = False

    def __post_init__(self) -> None:
        rule = self.rule
        require(self.threshold is None or not math.isnan(self.threshold), "The threshold must be a number.")
        if rule and rule.kind == "top":
            require(0 <= rule.target < math.inf, "The number of cases to review must be 0 or more.")
        elif rule and rule.kind in TARGETED:
            require(0 < rule.target <= 1, f"The target {rule.kind} must be above 0% and at most 100%.")
        if rule and rule.assured:
            require(rule.kind in ASSURABLE, "Only a target for sensitivity or specificity can be assured.")
        if rule and rule.per:
            require(rule.kind == "top" and rule.per in DAYS, "Only a number of cases to review can be for a period.")


class ZoneNames(StrEnum):
    CLINIC = "rule-out"
    REVIEW = "approve"


class Volume(Struct, frozen=True):
    """How many cases arrive in a period."""

    cases: int | None = None
    period: Period = Period.MONTH

    def __post_init__(self) -> None:
        require(self.cases is None or 0 < self.cases <= MOST_CASES, f"The volume must be from 1 to {MOST_CASES:,}.")

    def per(self, period: Period) -> float | None:
        return self.cases and self.cases * DAYS[period] / DAYS[self.period]


class OneCase(Struct, frozen=True):
    """For each model in turn: its score, or whether it flagged the case. With no `prior`, the prevalence stands in."""

    results: tuple[float | bool | None, ...] = ()
    prior: float | None = None

    def __post_init__(self) -> None:
        require(not any(each != each for each in self.results), "The result must be a number.")
        is_possible = self.prior is None or 1e-12 <= self.prior <= 1 - 1e-12
        require(is_possible, "The chance beforehand must be above 0% and below 100%.")

    def result(self, place: int, is_scored: bool) -> float | bool | None:
        """None also where the model in that place has since become another kind."""
        found = self.results[place] if place < len(self.results) else None
        return None if isinstance(found, bool) == is_scored else found

    def with_result(self, place: int, result: float | bool | None) -> OneCase:
        results = [*self.results, *[None] * (place + 1 - len(self.results))]
        results[place] = result
        return OneCase(tuple(results), self.prior)

    def mirrored(self) -> OneCase:
        results = (not each if isinstance(each, bool) else each for each in self.results)
        return OneCase(tuple(results), complement(self.prior))


class Batch(Struct, frozen=True):
    """What flagging a file of new cases came to. It holds no row, and is true only of the model as `setup` found it."""

    name: str
    setup: str
    flagged: int
    between: int
    cleared: int
    no_result: int
    excluded: int
    psi: float  # Of its results, against the evaluated ones.
    is_unlike: bool
    amount: float | None = None  # The sum over the flagged, where the cases were ranked by value.

    def __post_init__(self) -> None:
        counts = (self.flagged, self.between, self.cleared, self.no_result, self.excluded)
        is_valid = all(0 <= count <= MOST_CASES for count in counts) and all(
            0 <= each < math.inf for each in (self.psi, self.amount or 0)
        )
        require(is_valid and self.with_result, "The new cases are not valid.")

    @property
    def with_result(self) -> int:
        return self.flagged + self.between + self.cleared
