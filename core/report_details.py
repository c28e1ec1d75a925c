"""What the user has said about the report."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class ReportDetails:
    title: str = ""
    author: str = ""
    notes: str = ""
    left_out: tuple[str, ...] = ()
    sign_off: bool = False
    paper: Literal["A4", "Letter"] = "A4"
    list_mistakes: bool = False  # Off unless asked for, since it puts single cases in a report.
