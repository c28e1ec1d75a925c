"""Reading what people type into a box."""

import re

from core.errors import InputError
from core.files.cells import Mark, parse_number, tidy
from core.quoting import quoted
from core.stats.counts import MOST_CASES, Counts


def parse_count(text: str) -> int:
    """Any usual thousands mark is accepted, since a count has no decimals. Nothing typed is none."""
    if not (text := tidy(text)):
        return 0
    values = [value for mark in (".", ",") if (value := parse_number(text, mark)) is not None]
    if not values or "%" in text:
        raise InputError(f"{quoted(text, 20)} is not a count. Type a whole number, such as 35.")
    if min(values) < 0:
        raise InputError("A count cannot be negative. Type 0 or more.")
    if max(values) > MOST_CASES:
        raise InputError(f"A count can be at most {MOST_CASES:,}.")
    if not max(values).is_integer():
        raise InputError("A count must be a whole number. If you have rates, use “Fill in from what I know”.")
    return int(max(values))


def parse_decimal(text: str, decimal: Mark) -> float:
    if (value := parse_number(text, decimal)) is None:
        raise InputError(f"{quoted(text, 20)} is not a number.")
    return value


def parse_percent(text: str, decimal: Mark) -> float:
    """In a box for a percentage, 5 and 5% are both 0.05."""
    return parse_decimal(text if "%" in text or parse_number(f"{text}%") is None else f"{text}%", decimal)


def parse_block(text: str) -> list[list[int]] | None:
    """Two or three rows of two bare counts, as copied from a spreadsheet; None for anything else."""
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    rows = [
        next((cells for gap in (r"\t+", ";", r",?\s+", ",") if len(cells := re.split(gap, line)) > 1), [line])
        for line in lines[:4]
    ]
    if len(rows) not in (2, 3) or any(len(row) != 2 or None in map(parse_number, row) for row in rows):
        return None
    return [list(map(parse_count, row)) for row in rows]


def from_totals(positives: int, found: int, negatives: int, flagged: int) -> Counts:
    for part, whole in ((found, positives), (flagged, negatives)):
        if part > whole:
            raise InputError(f"{part:,} cannot be flagged out of only {whole:,}. Check the numbers.")
    return Counts(found, flagged, positives - found, negatives - flagged)
