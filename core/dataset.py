"""The chosen columns as read-only arrays, and what became of every row."""

import math
from collections.abc import Iterable, Mapping
from enum import IntEnum
from typing import Any

import numpy as np
from msgspec import Struct, field
from numpy.typing import NDArray

from core.cohort import Cohort
from core.source import GroupLabel, Source
from core.stats.threads import cached

# In a column of class codes, which otherwise index `Dataset.classes`.
MISSING = -1
INDETERMINATE = -2
WOULD_BE_EXCLUDED = -2  # Among `Dataset.reasons`: a row with no partner, which a condition would not keep either.
MOST_GROUPS = 50
MOST_PERIODS = 120


class Fate(IntEnum):
    """The numbers are stored in project files."""

    USED = 0
    INDETERMINATE = 1
    NO_ACTUAL = 2
    NO_RESULT = 3
    NO_COUNT = 4
    BLANK = 5
    TOTALS = 6
    NOTE = 7
    HEADER = 8
    EXCLUDED = 9  # By a condition, or hidden in the sheet.
    NO_PARTNER = 10
    ONLY_LINKED = 11  # A row of the linked file with no partner.
    REPEAT = 12  # Another row of its ID was taken.
    TIED = 13  # The raters had no majority.


NOT_DATA = (Fate.BLANK, Fate.TOTALS, Fate.NOTE, Fate.HEADER)
LEFT_OUT = (Fate.NO_ACTUAL, Fate.NO_RESULT, Fate.NO_COUNT, Fate.TIED)


def cases_entered(case_codes: NDArray[np.int32], fates: NDArray[np.uint8]) -> int:
    """How many different cases the rows of data belong to, whether or not they are used."""
    return int(np.count_nonzero(np.bincount(case_codes[~np.isin(fates, NOT_DATA)])))


class LabelUse(Struct, frozen=True):
    """One label of one column: the ways it was written, how often, and what it was taken to mean."""

    column: str
    spellings: tuple[str, ...]
    rows: int
    role: str


class Limit(Struct, frozen=True):
    """A result such as "<0.01", which says only on which side of `value` the measurement lies."""

    text: str
    value: float
    below: bool

    @property
    def score(self) -> float:
        """What stands for it among the numbers."""
        return math.nextafter(self.value, -math.inf if self.below else math.inf)

    def straddles(self, cut: float) -> bool:
        """Whether the measurement could lie on either side of this."""
        return cut < self.value if self.below else cut > self.value


class Skip(Struct, frozen=True):
    """The `second` test was not done where the `first` was positive, or negative, by this `cut` on its strength."""

    first: int
    second: int
    cut: float
    is_positive: bool


class Account(Struct, frozen=True):
    """What reading the file involved. Rows count from 1, as in a spreadsheet."""

    first_row: int = 2
    header_row: int = 1
    # Set when two columns were stacked: the rows of the second start again from `first_row`.
    rows_per_column: int | None = None
    labels: tuple[LabelUse, ...] = ()
    notes: tuple[str, ...] = ()
    untested: tuple[int, ...] = ()  # For each condition, how many of the rows that it excluded had no value.
    skips: tuple[Skip, ...] = ()
    skipped_tests: int = 0  # Rows that a first test settled, whose missing second counts as the same.
    different_ids: int = 0  # Among all the rows of data, where one row of each ID was taken.
    ignored_zeros: bool = False  # Whether a link matched an ID such as 00123 to 123.
    merged: tuple[GroupLabel, ...] = ()  # The labels that count as a group of another name.


class Origins(Struct, frozen=True, eq=False):
    """Where each row is from, when there are several files. A linked file is the last of them."""

    names: tuple[str, ...]
    files: NDArray[np.int8]
    rows: NDArray[np.int32]
    partners: NDArray[np.int32] | None = None  # The row in the linked file, or 0.
    ignored_zeros: bool = False  # On its way to the Account, which a project keeps.


class Written(Struct, frozen=True, eq=False):
    """A column's cells as the file has them, kept where their class or score would not say. −1 is no text."""

    codes: NDArray[np.int16]
    texts: tuple[str, ...]


class Result(Struct, frozen=True, eq=False):
    """One model's column: class codes, or scores with NaN for none and ±inf for a word that means a class."""

    values: NDArray[Any]
    indeterminate: NDArray[np.bool_] | None = None
    limits: tuple[Limit, ...] = ()
    has_words: bool = False
    is_percent: bool = False
    written: Written | None = None
    certainty: NDArray[np.float64] | None = None  # Of each label, or NaN.

    def strength(self, is_scored: bool, lower_is_positive: bool) -> NDArray[np.float64]:
        """Higher is more positive, and NaN is no result."""
        if not is_scored:
            return np.where(self.values < 0, np.nan, -self.values.astype(float))
        return np.where(np.isinf(self.values), self.values, -self.values) if lower_is_positive else self.values

    @property
    def reporting_limits(self) -> tuple[float, float]:
        return (
            max((limit.value for limit in self.limits if limit.below), default=-math.inf),
            min((limit.value for limit in self.limits if not limit.below), default=math.inf),
        )


class NewRows(Struct, frozen=True, eq=False):
    """A cohort's rows, and the project's steps as they ran on them."""

    source: Source
    dataset: Dataset


class Dataset(Struct, frozen=True, eq=False, dict=True):
    """With two classes, code 0 is the class that was positive at import."""

    classes: tuple[str, ...]
    actual: NDArray[np.int8]
    results: tuple[Result, ...]
    fates: NDArray[np.uint8]
    account: Account = Account()
    weights: NDArray[np.int64] | None = None
    groups: NDArray[np.int8] | None = None
    group_names: tuple[str, ...] = ()
    identifiers: Any = None  # An Arrow array of text, which keeps leading zeros.
    actual_written: Written | None = None
    origins: Origins | None = None
    reasons: NDArray[np.int8] | None = None  # The place in `Source.keep` of the condition that excluded it, or −1.
    # Whether that condition's column was empty. Some saved projects have only the totals, in `Account.untested`.
    has_no_value: NDArray[np.bool_] | None = None
    ratings: tuple[NDArray[np.int8], ...] = ()  # Each rater's classes, where `actual` is their majority.
    amounts: NDArray[np.float64] | None = None
    # The study's design. `weights` above are counts of observed cases, which is another thing.
    case_codes: NDArray[np.int32] | None = None  # Rows with one code belong to one case.
    sampling_weights: NDArray[np.float64] | None = None
    strata: Written | None = None  # What decided whether a row's actual class was checked.
    crossed: tuple[Written, ...] = ()  # The groups by each column alone, where `groups` crosses two.
    periods: Written | None = None  # By `Source.time`, in the order of time.
    cohorts: Mapping[Cohort, NewRows | str] = field(default_factory=dict)  # A text says why one could not be read.

    def __post_init__(self) -> None:
        for array in (self.actual, self.fates, self.weights, self.groups, *(result.values for result in self.results)):
            if array is not None:
                array.setflags(write=False)

    @property
    def size(self) -> int:
        return len(self.fates)

    @property
    def is_multiclass(self) -> bool:
        return len(self.classes) > 2

    @cached
    def used(self) -> NDArray[np.bool_]:
        """The rows that stand for at least one case."""
        used: NDArray[np.bool_] = self.fates == Fate.USED.value
        return used if self.weights is None else used & (self.weights > 0)

    @cached
    def tally(self) -> dict[Fate, int]:
        others = np.bincount(self.fates[self.fates != Fate.USED.value], minlength=len(Fate))
        return {fate: int(others[fate]) for fate in Fate} | {Fate.USED: self.size - int(others.sum())}

    @property
    def left_out(self) -> int:
        return sum(self.tally[fate] for fate in LEFT_OUT)

    @property
    def excluded(self) -> int:
        """Rows that the user chose not to analyse, which are apart from those left out for a gap."""
        return self.tally[Fate.EXCLUDED] + self.tally[Fate.REPEAT]

    @cached
    def excluded_by(self) -> list[int]:
        """How many rows each condition excluded."""
        if self.reasons is None:
            return []
        return [int(np.count_nonzero(self.reasons == at)) for at in range(len(self.account.untested))]

    def excluded_rows(self, at: int) -> NDArray[np.bool_]:
        """By the condition at this place, or with −1 by the sheet."""
        rows: NDArray[np.bool_] = self.fates == Fate.EXCLUDED.value
        return rows if self.reasons is None else rows & (self.reasons == at)

    def read_cohorts(self, wanted: Iterable[Cohort]) -> dict[Cohort, NewRows]:
        return {cohort: rows for cohort in wanted if isinstance(rows := self.cohorts.get(cohort), NewRows)}

    def cases(self, rows: NDArray[np.bool_]) -> int:
        return int(np.count_nonzero(rows) if self.weights is None else self.weights.sum(where=rows))

    def row_numbers(self, indices: Any) -> Any:
        if self.origins:
            return self.origins.rows[indices]
        return self.account.first_row + indices % (self.account.rows_per_column or max(self.size, 1))
