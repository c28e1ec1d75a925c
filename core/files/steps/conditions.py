"""A condition on labels, numbers or dates, tested row by row. It is parsed, and never run as code."""

import math
import operator
import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from core.errors import InputError
from core.files.cells import is_missing, label_key, parse_number
from core.files.cleaning import dates
from core.files.cleaning.grades import grades
from core.files.cleaning.labels import Label
from core.files.cleaning.numbers import Numbers
from core.files.cleaning.scales import TITRE
from core.files.steps.values import Values
from core.files.typed_percents import as_meant
from core.quoting import listed, quoted
from core.source import Condition, DateOrder, Test
from core.stats.counts import Mask

COMPARE: dict[Test, Callable[[Any, Any], Any]] = {
    Test.UNDER: operator.lt,
    Test.AT_MOST: operator.le,
    Test.OVER: operator.gt,
    Test.AT_LEAST: operator.ge,
}
_SIGNS = {"≥": ">=", "≤": "<=", "≠": "!=", "==": "=", "<>": "!=", "=>": ">=", "=<": "<="}
_SIGN = re.compile(r"==|<>|=>|=<|[<>!]=|[<>=≥≤≠]")


class Tested(NamedTuple):
    """A row with no value to test is in neither."""

    holds: Mask
    fails: Mask


def has_sign(text: str) -> bool:
    return bool(_SIGN.search(text))


def parse_condition(text: str, columns: Sequence[str] = ()) -> Condition:
    """A column's name may hold a sign itself, so the longest of `columns` that fits is taken."""
    signs, known = list(_SIGN.finditer(text)), set(map(label_key, columns))
    if not signs:
        raise InputError(f"{quoted(text)} is not a condition. Write one such as age>=18 or visit=first.")
    sign = next((each for each in reversed(signs) if label_key(text[: each.start()]) in known), signs[0])
    column, value = (part.strip().strip("'\"") for part in (text[: sign.start()], text[sign.end() :]))
    return Condition(column, Test(_SIGNS.get(sign[0], sign[0])), (value,))


def _number(text: str) -> float | None:
    return parse_number(re.sub(TITRE, r"\1\2", text))


def _among(condition: Condition, found: Any, known: Mask) -> Tested:
    matching, others = found & known, ~found & known
    return Tested(matching, others) if condition.test is Test.IS else Tested(others, matching)


def _as_meant(text: str, number: float, column: Numbers) -> float:
    meant = as_meant(text, number, column.name, column.values, column.is_percent)
    if column.is_percent and "%" not in text and meant == number > 1:  # Some of its values are over 100%.
        raise InputError(f"Column {quoted(column.name)} holds percentages. Write {text}% with its sign.")
    return meant


def _on_numbers(condition: Condition, column: Numbers, typed: list[float]) -> Tested:
    wanted = [_as_meant(text, number, column) for text, number in zip(condition.values, typed, strict=True)]
    values, cut = column.values, wanted[0]
    known = ~np.isnan(values)
    for limit in column.limits:  # "<7" could lie on either side of 6.5.
        if math.isfinite(limit.value) and any(map(limit.straddles, wanted)):
            known &= values != limit.score
    if condition.test not in COMPARE:
        return _among(condition, np.isin(values, wanted), known)
    holds = COMPARE[condition.test](values, cut)
    return Tested(holds & known, ~holds & known)


def _on_dates(condition: Condition, values: Values, at: int, order: DateOrder | None) -> Tested:
    column, place = values.dated(at, order), "the condition"
    wanted = dates.read_dates(condition.values, place, dates.date_order(condition.values, place, column.order))

    def holds(days: dates.Days, other: dates.Days) -> bool:
        if other.first.year == dates.NO_YEAR:
            months = days.first.month, other.first.month
            return bool(COMPARE[condition.test](*months) if condition.test in COMPARE else months[0] == months[1])
        if condition.test not in COMPARE:
            return other.first <= days.first <= other.last
        edge = other.first if condition.test in (Test.UNDER, Test.AT_LEAST) else other.last
        return bool(COMPARE[condition.test](days.first, edge))

    known = np.array([days is not None for days in column.days])[column.codes]
    found = np.array([bool(days and any(holds(days, each) for each in wanted if each)) for days in column.days])
    found = found[column.codes]
    return Tested(found, known & ~found) if condition.test in COMPARE else _among(condition, found, known)


def _named(condition: Condition, labels: Sequence[Label]) -> list[str]:
    """A value such as "a|b" names two labels, unless one is called that."""
    present = {label.key for label in labels}
    return [
        each for value in condition.values for each in ([value] if label_key(value) in present else value.split("|"))
    ]


def named_keys(condition: Condition, labels: Sequence[Label]) -> set[str]:
    keys = set(map(label_key, _named(condition, labels)))
    return {label.key for label in labels if label.key in keys or label.code in keys}


def _on_labels(condition: Condition, values: Values, at: int, is_strict: bool) -> Tested:
    column = values.distinct(at)
    named = {label.key: label for label in reversed(column.labels) if not is_missing(label.key)}
    keys, wanted = named_keys(condition, column.labels), _named(condition, column.labels)
    matching = [label.key in keys for label in column.labels]
    present = {key for label in column.labels for key in (label.key, label.code)}
    if is_strict and (absent := [value for value in wanted if label_key(value) not in {*present, ""}]):
        texts = listed([label.text for label in reversed(named.values())]) or "all missing"
        raise InputError(f"{quoted(absent[0])} does not occur in {values.place(at)}. Its values are {texts}.")
    if condition.test not in COMPARE:
        known = [is_it or label.key in named for label, is_it in zip(column.labels, matching, strict=True)]
        return _among(condition, np.array(matching)[column.codes], np.array(known)[column.codes])
    scale = [label.key for label in grades([Label(key, label.code) for key, label in named.items()])]
    cut = next((label.key for label, is_it in zip(column.labels, matching, strict=True) if is_it), None)
    if cut not in scale:
        raise InputError(
            f"The values in {values.place(at)} are not numbers, dates or grades, so none is above or below "
            f"{quoted(condition.values[0])}. Name the values instead."
        )
    ranks = np.array([scale.index(label.key) if label.key in scale else math.nan for label in column.labels])
    holds = COMPARE[condition.test](ranks, scale.index(cut))
    return Tested(holds[column.codes], (~holds & ~np.isnan(ranks))[column.codes])


def tested(condition: Condition, values: Values, order: DateOrder | None = None, is_strict: bool = True) -> Tested:
    """With `is_strict`, a label that occurs nowhere is taken for a slip."""
    at, texts = values.table.find(condition.column), condition.values
    numbers = [number for text in texts if (number := _number(text)) is not None]
    are_numbers = len(numbers) == len(texts)
    if all(map(dates.is_date, texts)) and (values.are_dates(at) or (not are_numbers and values.are_numbers(at))):
        return _on_dates(condition, values, at, order)
    is_ordered = condition.test in COMPARE
    # Long IDs differ in more digits than a float holds.
    if are_numbers and values.are_numbers(at) and (is_ordered or max(map(abs, numbers)) < 1e15):
        return _on_numbers(condition, values.numbers(at), numbers)
    if is_ordered and (values.are_dates(at) or values.are_numbers(at)):
        kind = "a date, such as 2026-03-15" if values.are_dates(at) else "a number"
        raise InputError(f"{quoted(texts[0])} cannot be compared with {values.place(at)}. Give {kind}.")
    return _on_labels(condition, values, at, is_strict)
