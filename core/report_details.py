"""What the user has said about the report."""

import re
from enum import StrEnum
from typing import Literal

from msgspec import Struct

from core.errors import InputError
from core.quoting import quoted

_MOST_SCREENED = 10**12


class Reader(StrEnum):
    DECISION = "decision"
    PAPER = "paper"
    LABORATORY = "laboratory"
    AUDIT = "audit"
    EVERYTHING = "everything"


class Wording(StrEnum):
    CLINICAL = "clinical"
    GENERAL = "general"


class ScreenedOut(Struct, frozen=True):
    """Cases that never reached the file, or the typed table."""

    reason: str
    cases: int

    def __post_init__(self) -> None:
        if not 0 <= self.cases <= _MOST_SCREENED:
            raise InputError(f"The number excluded for {quoted(self.reason)} must be from 0 to {_MOST_SCREENED:,}.")

    def __str__(self) -> str:
        return f"{self.reason}: {self.cases}"

    @classmethod
    def parse(cls, text: str) -> ScreenedOut:
        if not (match := re.fullmatch(r"\s*(\S.*?)\s*[:=]\s*([0-9]{1,15}|[0-9]{1,3}(?:[,. ][0-9]{3}){1,4})\s*", text)):
            raise InputError(f"{quoted(text)} needs a reason and a whole number, such as “Declined: 12”.")
        return cls(match[1], int(re.sub(r"[,. ]", "", match[2])))


class ReportDetails(Struct, frozen=True):
    title: str = ""
    author: str = ""
    notes: str = ""
    left_out: tuple[str, ...] = ()  # Sections: "costs" in the full report, and "paper.flow" in another reader's.
    sign_off: bool = False  # In the full report. A laboratory's has it unless it is left out.
    paper: Literal["A4", "Letter"] = "A4"
    reader: Reader = Reader.DECISION
    wording: Wording | None = None  # None is to go by the reader and the project's own words.
    screened_out: tuple[ScreenedOut, ...] = ()
    laboratory: str = ""
    instrument: str = ""
    lot: str = ""
    tested: str = ""  # The dates.
    # These name single cases, and so are off unless asked for.
    list_mistakes: bool = False
    list_all: bool = False
    list_columns: tuple[str, ...] = ()  # More of the files' columns, for those lists or to describe a paper's cases.

    @property
    def names_cases(self) -> bool:
        return self.list_mistakes or self.list_all
