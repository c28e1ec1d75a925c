"""Sentences as runs of plain text. No markup is ever parsed, so users' text stays text."""

import re
from functools import lru_cache
from string import Formatter

from msgspec import Struct

from core.quoting import shortened
from core.stats.counts import Outcome
from core.wording.numbers import count

_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


class Span(Struct, frozen=True):
    """A span with a `link` is an action in the window, and is left out of reports."""

    text: str
    bold: bool = False
    outcome: Outcome | None = None
    link: str | None = None
    aside: bool = False  # Smaller and paler.


Text = tuple[Span, ...]


def bold(text: str, outcome: Outcome | None = None) -> Span:
    return Span(text, bold=True, outcome=outcome)


def aside(text: str) -> Span:
    return Span(text, aside=True)


def link(text: str, action: str) -> Span:
    return Span(text, link=action)


@lru_cache(1024)
def _parsed(template: str) -> list[tuple[Span, str | None]]:
    return [(Span(literal), name) for literal, name, _, _ in Formatter().parse(template)]


def say(template: str, /, **values: str | Span) -> Text:
    """`template` is always ours; users' text only ever goes in `values`."""
    spans = []
    for literal, name in _parsed(template):
        spans.append(literal)
        if name:
            value = values[name]
            spans.append(value if isinstance(value, Span) else Span(value))
    return tuple(span for span in spans if span.text)


def run_on(*sentences: Text) -> Text:
    return tuple(span for text in sentences if text for span in (*text, Span(" ")))[:-1]


def plain(text: Text) -> str:
    return "".join(span.text for span in text if not span.link).strip()


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def one_or_many(number: float, one: str, many: str) -> str:
    """Each is a whole phrase or sentence: endings are never spliced on."""
    return one if number == 1 else many


def joined(parts: list[str], last: str = "and", most: int | None = None) -> str:
    if most and len(parts) > most:
        parts = [*parts[:most], f"{count(len(parts) - most)} more"]
    return f" {last} ".join(filter(None, (", ".join(parts[:-1]), *parts[-1:])))


def period_name(name: str) -> str:
    """Such as "Aug 2026" for "2026-08". Any other period is named as it is."""
    found = re.fullmatch(r"(\d{4})-(0[1-9]|1[0-2])", name)
    return f"{_MONTHS[int(found[2]) - 1]} {found[1]}" if found else shortened(name, 20)
