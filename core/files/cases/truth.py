"""The truth from a number or a grade, and from several raters."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from core.dataset import INDETERMINATE, MISSING
from core.files.cells import is_missing, label_key
from core.files.cleaning.labels import Label, Labels
from core.files.steps.conditions import tested
from core.files.steps.values import Values
from core.source import Condition


def by_condition(condition: Condition, values: Values) -> Labels:
    """Its two labels keep their keys wherever the line is drawn. A word among numbers remains a label of its own."""
    at = values.table.find(condition.column)
    name, (holds, fails) = values.table.names[at], tested(condition, values)
    without_unit = re.sub(r"(?<=\S) *[(\[][^()\[\]]*[)\]]$", "", name)
    texts = [f"{without_unit} {each.phrase}" for each in (condition, condition.opposite)]
    labels = [Label("positive", label_key(texts[0])), Label("negative", label_key(texts[1])), Label("", "")]
    codes = np.full(len(holds), 2, np.int16)
    codes[holds], codes[fails] = 0, 1
    texts.append("")
    if values.are_numbers(at):
        column = values.numbers(at)
        keys = [label.key for label in labels]
        for place, word in enumerate(column.words.labels):
            if not is_missing(word.key):
                rows = column.word_rows[column.words.codes == place]
                codes[rows] = keys.index(word.key) if word.key in keys else len(labels)
                if word.key not in keys:
                    labels.append(Label(word.key, word.code))
                    texts.append(word.text)
    for label, text, times in zip(labels, texts, np.bincount(codes, minlength=len(labels)).tolist(), strict=True):
        label.spellings[text] = times
    return Labels(name, codes, labels)


def pooled(raters: Sequence[Labels]) -> list[Labels]:
    """The same columns with one list of labels, which counts the ratings of them all."""
    shared: dict[str, Label] = {}
    for label in (label for rater in raters for label in rater.labels):
        shared.setdefault(label.key, Label(label.key, label.code, Counter())).spellings.update(label.spellings)
    labels, places = list(shared.values()), {key: at for at, key in enumerate(shared)}
    return [
        replace(
            rater, codes=np.array([places[each.key] for each in rater.labels], np.int16)[rater.codes], labels=labels
        )
        for rater in raters
    ]


def majority(ratings: Sequence[NDArray[np.int8]]) -> tuple[NDArray[np.int8], NDArray[np.bool_]]:
    """The class given by more than half of those who gave one, and the rows where there is no such class."""
    votes = np.stack(ratings)
    cast = (votes >= 0).sum(axis=0)
    actual = np.where((cast == 0) & (votes == INDETERMINATE).any(axis=0), INDETERMINATE, MISSING).astype(np.int8)
    for code in range(votes.max() + 1):
        actual[2 * (votes == code).sum(axis=0) > cast] = code
    return actual, (cast > 0) & (actual < 0)
