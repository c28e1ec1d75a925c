"""A percentage typed with or without its sign, on the scale of the column that it is about."""

import numpy as np

from core.files.cells import names_percent, shifted
from core.stats.counts import Floats


def as_meant(text: str, number: float, column: str, values: Floats, is_percent: bool) -> float:
    """`number` is what the text says by itself. It stands unless the values leave only the other reading."""
    has_sign = "%" in text
    if has_sign == is_percent or not len(finite := values[np.isfinite(values)]):
        return number
    if is_percent:
        return shifted(number, -2) if number > max(finite.max(), 1) else number
    are_points = finite.max() > 1 and (names_percent(column) or number <= 1 < np.median(finite))
    return shifted(number, 2) if are_points else number
