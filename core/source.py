"""Where the rows came from, how they were read, and the steps that made cases of them."""

import math
from enum import StrEnum
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from core.errors import InputError
from core.quoting import quoted

DATA_SUFFIXES = (
    *("csv", "tsv", "tab", "txt", "xlsx", "xlsm", "xls", "ods", "sav", "zsav", "dta", "sas7bdat", "parquet"),
    *("json", "jsonl", "ndjson", "arff", "htm", "html", "gz", "zip"),
)
# "measured" is for a number among the scores that looked like a code, and is none.
Role = Literal["positive", "negative", "indeterminate", "missing", "class", "measured"]
CASE_NOUNS = (
    *("patient", "sample", "specimen", "subject", "participant", "person", "customer", "client", "account", "user"),
    *("donor", "animal", "student", "member", "applicant", "respondent"),
)
Shape = Literal["rows", "table", "two_columns"]
MOST_STEPS = 100  # Of each kind.
_MOST_GROUP_LABELS = 500


def case_noun(column: str) -> str | None:
    """What an ID column of this name identifies, in the plural."""
    noun = next((noun for noun in CASE_NOUNS if noun in column.casefold()), None)
    return noun and {"person": "people"}.get(noun, f"{noun}s")


class HiddenRows(StrEnum):
    SKIP = "skip"
    USE = "use"


class ReadOptions(Struct, frozen=True):
    """None means "work it out from the file". `header_row` counts from 1; 0 says that there is none."""

    sheet: str | None = None
    header_row: int | None = None
    separator: str | None = None
    decimal: Literal[".", ","] | None = None
    encoding: str | None = None
    codes: tuple[str, ...] = ()  # Numbers among the scores, such as −999, that are not measurements.
    hidden_rows: HiddenRows | None = None  # Never guessed.


class LabelRole(Struct, frozen=True):
    column: str
    label: str
    role: Role


class Test(StrEnum):
    __test__ = False  # Whatever pytest makes of the name.

    IS = "="
    IS_NOT = "!="
    UNDER = "<"
    AT_LEAST = ">="
    OVER = ">"
    AT_MOST = "<="


_OPPOSITES = ((Test.IS, Test.IS_NOT), (Test.UNDER, Test.AT_LEAST), (Test.OVER, Test.AT_MOST))
PHRASES = {
    Test.IS: "{}",
    Test.IS_NOT: "not {}",
    Test.UNDER: "under {}",
    Test.AT_LEAST: "{} or more",
    Test.OVER: "over {}",
    Test.AT_MOST: "{} or less",
}


class Condition(Struct, frozen=True):
    """Several values mean any of them. `reason` is the user's own name for the rows that it excludes."""

    column: str
    test: Test
    values: tuple[str, ...]
    reason: str = ""

    def __post_init__(self) -> None:
        if not self.values or (len(self.values) > 1 and self.test not in (Test.IS, Test.IS_NOT)):
            raise InputError(f"Give a value to compare {quoted(self.column)} with.")

    @property
    def phrase(self) -> str:
        return PHRASES[self.test].format(" or ".join(value or "empty" for value in self.values))

    @property
    def opposite(self) -> Condition:
        pair = next(pair for pair in _OPPOSITES if self.test in pair)
        return replace(self, test=pair[1 - pair.index(self.test)])


Sampling = Condition | str  # A rule, or a column's labels.


def column_of(by: Sampling) -> str:
    return by.column if isinstance(by, Condition) else by


def sampling_phrase(by: Sampling) -> str:
    return f"whether {quoted(by.column)} was {by.phrase}" if isinstance(by, Condition) else quoted(by)


class Untested(StrEnum):
    """What a second test counts as where the first gave that result, and no second was done."""

    NEGATIVE = "negative"
    POSITIVE = "positive"
    CHANCE = "chance"  # Such gaps mean nothing.

    def as_seen(self, is_swapped: bool) -> Untested:
        other = {Untested.NEGATIVE: Untested.POSITIVE, Untested.POSITIVE: Untested.NEGATIVE}
        return other.get(self, self) if is_swapped else self


class OtherFile(Struct, frozen=True):
    name: str
    options: ReadOptions = ReadOptions()
    sha256: str = ""


class Link(Struct, frozen=True):
    file: OtherFile
    key: str
    its_key: str


class Repeats(StrEnum):
    """What to do with the rows that share an ID."""

    TOGETHER = "together"
    FIRST = "first"
    FIRST_CLEAR = "first-clear"  # As a laboratory runs a specimen again after an invalid result.
    LAST = "last"
    HIGHEST = "highest"
    INDEPENDENT = "independent"


BY_ORDER = (Repeats.FIRST, Repeats.FIRST_CLEAR, Repeats.LAST)
ONE_ROW = (*BY_ORDER, Repeats.HIGHEST)


class Period(StrEnum):
    DAY = "day"
    WEEK = "week"
    MONTH = "month"
    QUARTER = "quarter"
    YEAR = "year"


class DateOrder(StrEnum):
    DAY_FIRST = "day-first"
    MONTH_FIRST = "month-first"


class Split(Struct, frozen=True):
    """A group column that is divided into bands or periods."""

    column: str
    bands: tuple[float, ...] = ()
    period: Period | None = None

    def __post_init__(self) -> None:
        if bool(self.bands) == bool(self.period) or not all(map(math.isfinite, self.bands)):
            raise InputError("Give the numbers at which the bands begin, such as 40 and 65.")
        if len(self.bands) > MOST_STEPS:
            raise InputError(f"There can be at most {MOST_STEPS} bands.")


class GroupLabel(Struct, frozen=True):
    """A label of a group column, and the group that it counts as. Naming itself keeps it apart."""

    column: str
    label: str
    group: str


class Source(Struct, frozen=True):
    """It never holds a folder. The steps run in this order: add rows, link, keep, and take one row for each ID."""

    name: str
    actual: str
    options: ReadOptions = ReadOptions()
    shape: Shape = "rows"
    truth_in_rows: bool | None = None
    two_columns: tuple[str, str] | None = None
    count: str | None = None
    group: str | None = None
    identifier: str | None = None
    roles: tuple[LabelRole, ...] = ()
    sha256: str = ""
    added: tuple[OtherFile, ...] = ()
    link: Link | None = None
    keep: tuple[Condition, ...] = ()
    repeats: Repeats | None = None  # None until the user has said.
    repeats_by: str | None = None  # The dates or numbers that say which row is first. With None, the file's order does.
    repeats_first: bool = False  # Whether an ID's row is taken before the conditions are tested.
    repeats_reason: str = ""  # The user's own name for an ID's other rows.
    positive_when: Condition | None = None  # On `actual`, and on each rater.
    raters: tuple[str, ...] = ()  # Those besides `actual`.
    second_group: str | None = None
    splits: tuple[Split, ...] = ()
    group_labels: tuple[GroupLabel, ...] = ()  # The user's word, over what the spellings suggest.
    time: Split | None = None  # The dates to follow the results by, apart from any groups.
    date_order: DateOrder | None = None
    untested: Untested | None = None
    amount: str | None = None  # What a catch is worth, row by row.
    # How the study was run.
    case_id: str | None = None  # A column that ties rows together where `id_column` does not. Its values are not kept.
    weight: str | None = None
    counts_are_cases: bool = False  # Although `count` is named like a weight.
    sampled_by: tuple[Sampling, ...] = ()  # What decided whose actual class was checked.
    unchecked_at_random: bool = False

    def __post_init__(self) -> None:
        if max(len(self.added), len(self.keep), len(self.raters), len(self.splits), len(self.sampled_by)) > MOST_STEPS:
            raise InputError(f"There can be at most {MOST_STEPS} steps of one kind.")
        if len(self.group_labels) > _MOST_GROUP_LABELS:
            raise InputError(f"At most {_MOST_GROUP_LABELS} labels can be moved to other groups.")
        if self.time and not self.time.period:
            raise InputError("Choose a period, such as a month.")
        seen = [(self.sha256, self.options.sheet)]
        for file in self.added:
            if any(
                file.sha256 == sha256 and (file.options.sheet in (sheet, None) or not sheet) for sha256, sheet in seen
            ):
                raise InputError(f"The rows of {quoted(file.name)} are here already, and would be counted twice.")
            seen.append((file.sha256, file.options.sheet))

    @property
    def is_by_row(self) -> bool:
        """Whether the file's own rows are the cases. Only then can its other columns be used."""
        return self.shape == "rows"

    @property
    def other_files(self) -> tuple[OtherFile, ...]:
        return (*self.added, self.link.file) if self.link else self.added

    @property
    def id_column(self) -> str | None:
        return self.identifier or (self.link.key if self.link else None)

    @property
    def case_column(self) -> str | None:
        """The one that says which rows belong together."""
        return self.case_id or self.id_column

    @property
    def ordered_by(self) -> str | None:
        return self.repeats_by if self.repeats in BY_ORDER else None

    @property
    def takes_row_first(self) -> bool:
        return self.repeats_first and self.repeats in ONE_ROW

    @property
    def sampling_columns(self) -> list[str]:
        return list(map(column_of, self.sampled_by))

    @property
    def sampling(self) -> str:
        return " and ".join(map(sampling_phrase, self.sampled_by))

    @property
    def group_columns(self) -> list[str]:
        return list(filter(None, (self.group, self.second_group)))

    @property
    def time_columns(self) -> list[str]:
        return [self.time.column] if self.time else []

    @property
    def period(self) -> Period | None:
        return next((split.period for split in self.splits if split.period), None)

    @property
    def has_steps(self) -> bool:
        steps = (
            self.other_files,
            self.keep,
            self.positive_when,
            self.raters,
            self.second_group,
            self.splits,
            self.time,
        )
        return any(steps) or self.repeats in ONE_ROW

    def labels_of(self, column: str) -> list[tuple[str, str]]:
        return [(each.label, each.group) for each in self.group_labels if each.column == column]

    def split_of(self, column: str) -> Split | None:
        return next((split for split in self.splits if split.column == column), None)
