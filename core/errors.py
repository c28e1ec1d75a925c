from collections.abc import Callable
from enum import Enum

OUT_OF_MEMORY = "There is not enough memory for so many rows. Close other programs."

# Called now and then with the share done, where known. It stops the work by raising Cancelled.
Progress = Callable[[float | None], None]


def ignore_progress(_: float | None) -> None:
    """For work that nobody watches."""


class Remedy(Enum):
    """The choice that puts an error right. The window opens its control; the command line names this option."""

    ENCODING = "--encoding"
    SEPARATOR = "--separator"
    DECIMAL = "--decimal"
    SHEET = "--sheet"
    HEADER_ROW = "--header-row"
    HIDDEN_ROWS = "--hidden-rows skip or --hidden-rows use"
    ACTUAL = "--actual"
    TRUTH_IN = "--truth-in"
    POSITIVE = "--positive"
    PREDICTED_POSITIVE = "--predicted-positive"
    LABEL_ROLE = "--negative, --indeterminate or --missing, or repeat --positive"
    HEAP = "--negative or --missing with that value, or --as-written if it is a real measurement"
    WINNING_LABEL = "--predicted with the column of labels, or --as-written if it is a score for the positive class"
    OTHER_CLASS = "--score with the positive class’s column, --inverse-score, or --as-written"
    BACKWARD = "--inverse-score, or --as-written if high values are positive"
    RESULTS = "--predicted, --score or --inverse-score"
    THRESHOLD = "--threshold"
    SCORE = "--score"
    COSTS = "--cost-fn and --cost-fp"
    STAKES = "--amount with --cost-action"
    CERTAINTY = "--certainty"
    ORDER = "--order"
    DATE_ORDER = "--dates day-first or --dates month-first"
    REPEATS = "--repeats first, last, highest, together or independent"
    ONE_ROW = "--repeats first, last or highest"
    IDENTIFIER = "--identifier"
    WEIGHT = "--weight with that column, in place of any --count"
    WEIGHT_OR_COUNT = "--weight with that column in place of any --count, or --as-written if it counts checked cases"
    SECOND_TEST = "--untested negative, positive or chance"
    SAMPLED_BY = "--sampled-by with a column, or a rule such as risk>=70, or --unchecked-at-random"


class InputError(ValueError):
    """Something the user can put right. The message names the cause and what to do."""

    def __init__(self, message: str, remedy: Remedy | None = None) -> None:
        super().__init__(message)
        self.remedy = remedy


class Cancelled(Exception):
    """The user stopped the work."""
