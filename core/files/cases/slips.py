"""Labels that may be slips for one that a condition names, such as "first." beside "first"."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from core.errors import InputError, Remedy
from core.files.cases.hints import Hints
from core.files.cells import is_missing, is_number, label_key
from core.files.cleaning.spellings import letters, stands_for
from core.files.steps.conditions import COMPARE, named_keys
from core.files.steps.values import Values
from core.quoting import listed, quoted
from core.source import Condition, Source, Test

_MOST_LABELS = 1000  # With more, they are names or IDs, which are often alike.
_RARER = 10  # A mistyped label is at least this many times rarer than the right one.
_SHORTEST = 5  # In shorter words, one letter makes another word.


def _is_mistyped(one: str, other: str) -> bool:
    """A letter within the word is missing, extra, wrong or out of turn. "Ward A" and "ward B" differ at the end."""
    if max(len(one), len(other)) < _SHORTEST or one[:1] != other[:1] or re.search(r"\d", one + other):
        return False
    same = next(at for at, pair in enumerate(zip(one + "\n", other + "\t", strict=False)) if pair[0] != pair[1])
    ours, theirs = one[same:], other[same:]
    is_one_off = ours[1:] in (theirs, theirs[1:]) or ours == theirs[1:] or ours[1::-1] + ours[2:] == theirs
    return is_one_off and max(len(ours), len(theirs)) > 1


def _is_within(key: str, other: str) -> bool:
    """As "first" is within "first visit" and "<b>first</b>"."""
    return len(key) >= _SHORTEST and re.search(rf"(?<![^\W_]){re.escape(key)}(?![^\W_])", other) is not None


def _is_near(other: str, key: str, is_rare: bool) -> bool:
    ours, theirs = letters(key), letters(other)
    return theirs == ours != "" or (is_rare and (_is_mistyped(theirs, ours) or _is_within(key, other)))


class Slip(Struct, frozen=True):
    """`texts` are not named by the condition, but look like labels that are."""

    condition: Condition
    texts: tuple[str, ...]
    rows: int

    @property
    def mended(self) -> Condition:
        return replace(self.condition, values=(*self.condition.values, *self.texts))

    def __str__(self) -> str:
        fate = "excluded" if self.condition.test is Test.IS else "kept"
        return (
            f"In column {quoted(self.condition.column)}, {listed(self.texts)} may be another spelling of "
            f"{listed(self.condition.values)}. As it stands, such rows ({self.rows:,}) are {fate}."
        )


def find_slips(conditions: Sequence[Condition], values: Values) -> Iterator[Slip]:
    for condition in conditions:
        at = values.table.find(condition.column)
        if condition.test in COMPARE or values.are_dates(at) or all(map(is_number, condition.values)):
            continue
        if len(labels := values.distinct(at).labels) > _MOST_LABELS:
            continue
        keys, rows, texts = named_keys(condition, labels), Counter[str](), dict[str, str]()
        for label in labels:
            rows[label.key] += label.rows
            texts.setdefault(label.key, label.text)
        meant = stands_for(key for key in rows if not is_missing(key))
        named = {meant.get(key, key) for key in keys}
        alike = [
            other
            for other in rows
            if other not in keys and not is_missing(other)
            if meant.get(other, other) in named
            or any(_is_near(other, key, rows[other] * _RARER <= rows[key]) for key in keys)
        ]
        if alike:
            yield Slip(condition, tuple(texts[key] for key in alike), sum(rows[key] for key in alike))


def refuse_slips(source: Source, hints: Hints, values: Values) -> None:
    """For the command line, which cannot ask."""
    for slip in find_slips(source.keep, values):
        both = f"{slip.condition.column}{slip.condition.test}{'|'.join(slip.mended.values)}"
        raise InputError(f'{slip} If they mean the same, use --keep "{both}". If not, add --as-written.')
    named = {label_key(name) for names in hints.others.values() for name in names}
    # With several positive labels, every other one is negative without being asked about.
    for slip in find_slips([Condition(source.actual, Test.IS, hints.positives)] if hints.also_positive else (), values):
        if texts := [text for text in slip.texts if label_key(text) not in named]:
            raise InputError(
                f"In column {quoted(source.actual)}, {listed(texts)} may be another spelling of a positive label. "
                "Say what it means.",
                Remedy.LABEL_ROLE,
            )
