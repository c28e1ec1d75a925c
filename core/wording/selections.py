"""The sets of rows that can be listed."""

from enum import StrEnum, auto
from typing import NamedTuple


class Listed(StrEnum):
    ALL = auto()
    TP = auto()
    FN = auto()
    FP = auto()
    TN = auto()
    NOT_USED = auto()
    FLAGGED = auto()
    RIGHT = auto()
    WRONG = auto()
    INDETERMINATE = auto()
    LEFT_OUT = auto()
    FATE = auto()  # With the fate's number.
    EXCLUDED = auto()  # With the condition's place.
    CELL = auto()  # With the actual class and the predicted one.
    GROUP = auto()  # With the group's place.


class Selection(NamedTuple):
    kind: Listed
    numbers: tuple[int, ...] = ()

    def __str__(self) -> str:
        """As a link holds it."""
        return ":".join(map(str, (self.kind, *self.numbers)))

    @classmethod
    def parse(cls, text: str) -> Selection:
        kind, *numbers = text.split(":")
        return cls(Listed(kind), tuple(map(int, numbers)))
