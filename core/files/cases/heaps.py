"""A heap of equal values at one end of a score may stand for a word, as Ct 0 stands for "not detected"."""

import math
from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from core.files.cases.columns import Columns
from core.files.cases.profiles import is_called_cycles, is_cycles
from core.files.cases.trend import CLEAR, Scored, trend
from core.files.cells import is_missing
from core.files.cleaning.labels import Label
from core.files.cleaning.numbers import Numbers, with_codes
from core.model import Model

_FEWEST_ROWS, _LEAST_SHARE = 5, 0.05
_FEWEST_VALUES = 8  # With fewer it is a rating, whose ends are often crowded.
_WIDE_GAP = 0.3  # Of the range of the other values.


class Heap(Label):
    """It joins the words among the scores, so that it needs a role as they do."""

    is_in_place: bool = False  # As Ct 45 is: whatever it stands for, it already ranks as the weakest result.


def _impossible_cycles(score: Numbers) -> float | None:
    """No instrument measures a Ct of 0 or less, so even one such value is a code."""
    if not is_called_cycles(score.name) or not (lowest := float(np.fmin.reduce(score.values))) <= 0:
        return None
    following = float(score.values.min(where=score.values > lowest, initial=math.inf))
    return lowest if is_cycles(score.name, following) else None


def _is_heap(rows: Scored, end: float) -> bool:
    values, places = np.unique(rows.values, return_inverse=True)
    cases = np.bincount(places, rows.weights)
    if len(values) <= _FEWEST_VALUES or end not in values:
        return False
    least = max(_FEWEST_ROWS, _LEAST_SHARE * cases.sum(), 2 * cases[values != end].max())
    return bool(cases[values == end].sum() >= least)


def _trends(rows: Scored, end: float) -> tuple[float, float]:
    """How the heap's commonest class leans from the heap to the other values, and among those."""
    inside = rows.values == end
    flags = rows.classes == np.bincount(rows.classes[inside], rows.weights[inside]).argmax()
    step = trend(np.sign(rows.values - end), flags, rows.weights)
    return step, trend(rows.values[~inside], flags[~inside], rows.weights[~inside])


def _is_out_of_line(rows: Scored, end: float) -> bool:
    """Whether the other values point the opposite way, or lie far off and do not show that they point the same way."""
    step, rest = _trends(rows, end)
    if min(abs(step), abs(rest)) >= CLEAR:
        return step * rest < 0
    if rows.values.min() >= 0 and rows.values.max() <= 1:  # 0 and 1 are honest probabilities, however far off.
        return False
    others = rows.values[rows.values != end]
    return bool(np.abs(others - end).min() >= _WIDE_GAP * np.ptp(others))


def _as_word(score: Numbers, value: float, is_in_place: bool = False) -> Numbers:
    coded = with_codes(score, [f"{value + 0:.0f}" if value.is_integer() else repr(value)], {})
    *words, last = coded.words.labels
    heap = Heap(last.key, last.code, last.spellings, is_in_place)
    return replace(coded, words=replace(coded.words, labels=[*words, heap]))


def _with_heap(columns: Columns, score: Numbers, lower_is_positive: bool) -> Numbers:
    if (value := _impossible_cycles(score)) is not None:
        return _as_word(score, value)
    classes = [at for at, label in enumerate(columns.actual.labels) if not is_missing(label.key)]
    rows = Scored.of(columns, score, classes)
    if not len(rows.values):
        return score
    # "<0.01" already says what it means.
    limits = {limit.score for limit in score.limits}
    lowest, highest = float(rows.values.min()), float(rows.values.max())
    for end in (lowest, highest):
        if end not in limits and _is_heap(rows, end) and _is_out_of_line(rows, end):
            step, rest = _trends(rows, end)
            return _as_word(score, end, end == highest and lower_is_positive and step >= CLEAR and rest > -CLEAR)
    return score


def with_heaps(columns: Columns, models: Sequence[Model]) -> Columns:
    results = (
        _with_heap(columns, result, model.lower_is_positive)
        if isinstance(result, Numbers) and not model.has_notation
        else result
        for result, model in zip(columns.results, models, strict=True)
    )
    return replace(columns, results=tuple(results))
