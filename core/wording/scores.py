"""A score in its own notation: a number, one of its ordered words, or a titre."""

import math
import re

from core.dataset import Result
from core.errors import InputError
from core.files.cells import Mark, label_key, parse_number
from core.files.typed_percents import as_meant
from core.model import Model
from core.quoting import listed, quoted
from core.wording.numbers import exact


def score_text(model: Model, value: float, is_upward: bool = True) -> str:
    """A threshold between two words is the first word that it flags."""
    if model.order and math.isfinite(value):
        rank = math.ceil(value) if is_upward else math.floor(value)
        if 1 <= rank <= len(model.order):
            return model.order[rank - 1]
    return f"1:{exact(value)}" if model.is_titre else exact(value)


def parse_score(model: Model, text: str, decimal: Mark = ".", result: Result | None = None) -> float:
    """With the model's `result`, a percentage needs no sign."""
    keys = list(map(label_key, model.order))
    if label_key(text) in keys:
        return keys.index(label_key(text)) + 1.0
    if keys:
        raise InputError(f"{quoted(text, 20)} is not among the results of {quoted(model.name)}: {listed(model.order)}.")
    value = parse_number(re.sub(r"^\s*1\s*[:/]", "", text) if model.is_titre else text, decimal)
    if value is None:
        raise InputError(f"{quoted(text, 20)} is not a number.")
    return as_meant(text, value, model.column, result.values, result.is_percent) if result else value
