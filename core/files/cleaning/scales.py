"""Scores that are not plain numbers: ordered words, and titres."""

import math
import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from msgspec.structs import replace

from core.errors import InputError, Remedy
from core.files.cells import is_doubtful, is_missing, is_number, label_key, name_key, polarity
from core.files.cleaning.grades import grades
from core.files.cleaning.labels import Label, Labels
from core.files.cleaning.numbers import Numbers, read_numbers
from core.files.formats.table import Table
from core.model import Model
from core.quoting import listed

# What stands before the dilution in 1:160, 1/160 and <1:40.
TITRE = r"^\s*([<>≤≥]?=?)\s*1\s*[:/]\s*(\d[\d,. ]*)$"


def are_titres(cells: Sequence[str]) -> bool:
    titres = sum(bool(re.match(TITRE, cell)) for cell in cells)
    return titres > 0 and titres > sum(map(is_number, cells))


def read_titres(table: Table, at: int, column: pa.ChunkedArray) -> Numbers:
    """1:160 is 160."""
    dilutions = pc.replace_substring_regex(column.cast(pa.string()), TITRE, r"\1\2")
    numbers = read_numbers(table, at, dilutions, whole=True)
    limits = (replace(limit, text=re.sub(r"(?=\d)", "1:", limit.text, count=1)) for limit in numbers.limits)
    return replace(numbers, limits=tuple(limits))


def ranked(labels: Labels, order: Sequence[str]) -> Numbers:
    """The lowest word is 1. Those outside the order remain words, which need a meaning."""
    ranks = [
        next((at for at, word in enumerate(order, 1) if label.is_called(word)), math.nan) for label in labels.labels
    ]
    values = np.array(ranks, float)[labels.codes]
    rest = np.flatnonzero(np.isnan(values))
    words = [
        label if math.isnan(rank) else replace(label, spellings=Counter())
        for label, rank in zip(labels.labels, ranks, strict=True)
    ]
    return Numbers(labels.name, values, rest, Labels(labels.name, labels.codes[rest], words), (), False)


def with_scales(table: Table, models: Sequence[Model], order: Sequence[str] = ()) -> list[Model]:
    """Titres are known by sight, and an order belongs to the scores that are written in its words."""
    keys = set(map(label_key, order))
    if len(keys) < len(order):
        raise InputError(f"The order names a word twice: {listed(order, 20)}.", Remedy.ORDER)

    def are_in_order(cells: Sequence[str]) -> bool:
        if not cells:
            return sum(each.scored for each in models) == 1
        outside = [cell for cell in cells if label_key(cell) not in keys]
        return len(cells) - len(outside) > sum(map(is_number, outside))

    def scaled(model: Model) -> Model:
        at = table.find(model.column)
        named = table.value_labels.get(at, {})
        cells = [named.get(row[at], row[at]) for row in table.preview if not is_missing(label_key(row[at]))]
        if order and are_in_order(cells):
            return replace(model, order=tuple(order), may_be_probability=False)
        return replace(model, is_titre=True) if not model.order and are_titres(cells) else model

    found = [scaled(model) if model.scored else model for model in models]
    if order and not any(model.order for model in found):
        raise InputError(f"No score is written in the words {listed(order, 20)}. Check the spelling.")
    return found


def _rank(text: str) -> float | None:
    key = label_key(text)
    if found := re.fullmatch(r"(\d) ?\+|\+ ?(\d)|(\++)", name_key(text)):
        return int(found[1] or found[2] or len(found[3]))
    if key in ("trace", "tr", "±", "+/-", "+-", "(+)"):
        return 0.5
    return 0 if polarity(key) is False or key in ("nil", "none", "normal") else None


def known_order(texts: Sequence[str]) -> list[str]:
    """Three or more words of a known scale, such as Neg, Trace, 1+ and 2+, from the lowest up. Otherwise none."""
    ranks = {text: rank for text in texts if (rank := _rank(text)) is not None}
    if len(set(ranks.values())) == len(texts) > 2:
        return sorted(texts, key=ranks.__getitem__)
    return [
        label.text for label in grades([Label(label_key(text), label_key(text), Counter([text])) for text in texts])
    ]


def likely_order(texts: Sequence[str]) -> list[str]:
    """For the user to check. "Invalid" and the like are on no scale."""
    words = [text for text in texts if not is_doubtful(label_key(text))]
    return known_order(words) or sorted(words, key=lambda text: {False: 0, None: 1, True: 2}[polarity(label_key(text))])
