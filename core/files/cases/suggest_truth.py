"""A first guess at which column holds the truth."""

import math
import re
from itertools import combinations

import numpy as np
from msgspec.structs import replace

from core.files.cases.lookalikes import certainty_beside
from core.files.cases.profiles import Profile
from core.files.cases.trend import CLEAR, trend
from core.files.cells import polarity
from core.files.cleaning.typed_table import RESULT_WORDS, TRUTH_WORDS
from core.stats.counts import Mask

MOST_JUDGED = 100  # Columns.
_ACTUAL = (
    rf"{TRUTH_WORDS}|outcome|label|target|class|diagnos|status|culture|\by\b|\btrue\b|churn|fraud|befund"
    r"|biops|histolog|patholog|default|renew|diabet|sepsis|malignan|cancer|\b(review|verified|confirmed|final)\b"
)
_A_RESULT = rf"{RESULT_WORDS}|score|\b(v|version ?)\d"
_ABOUT_THE_CASE = r"\b(sex|gender|site|age|visit|ward|region|centre|center|clinic|channel)\b"
_RATER = r"\b(rater|annotator|labell?er|judge|reviewer|coder|human|expert)(\d*|[a-z])\b"
_MOST_WEIGHED = 30  # Columns, where each is set against all the others.
_MOST_PAIRED = 12  # Measurements.


def _merit(column: Profile) -> float:
    two = len(column.labels) == 2 or (len(column.labels) == 3 and not column.is_numeric)
    return (
        3 * bool(re.search(_ACTUAL, column.words))
        + 2 * bool(re.search(r"actual|truth|gold|reference", column.words))
        - 3 * bool(re.search(_A_RESULT, re.sub(r"(review|biopsy|culture|final) result", "", column.words)))
        - 3 * bool(re.search(_ABOUT_THE_CASE, column.words))
        + 2 * two
        + all(polarity(key) is not None for key in column.labels)
        - 4 * (column.is_numeric and len(column.labels) > 10)
    )


def _lean(score: Profile, known: Mask, flags: Mask) -> float:
    rows = known & ~np.isnan(score.values)
    return abs(trend(score.values[rows], flags[rows]))


def _with_upper_half(score: Profile, other: Profile) -> float:
    return _lean(score, ~np.isnan(other.values), other.values > np.median(other.numbers))


def goes_with(score: Profile, actual: Profile, among: int = 1) -> bool:
    """Whether its numbers clearly go with one of the truth's commonest labels, or with a truth that is measured.

    The more columns it is picked from `among`, the further one of them leans by chance.
    """
    clear = math.sqrt(CLEAR**2 + 2 * math.log(among))
    if not actual.is_labels:
        return bool(actual.numbers) and _with_upper_half(score, actual) >= clear
    return any(_lean(score, actual.keys != "", actual.keys == key) >= clear for key, _ in actual.labels.most_common(3))


def reads_as_a_test(labels: Profile, actual: Profile) -> bool:
    """Whether its commonest label goes with the truth, as an ECG's does. A sex may too, but is no test."""
    if not labels.labels or re.search(_ABOUT_THE_CASE, labels.words):
        return False
    is_commonest = labels.keys == labels.labels.most_common(1)[0][0]
    return goes_with(replace(labels, values=np.where(labels.keys == "", np.nan, is_commonest)), actual)


def _measured_truth(columns: list[Profile]) -> Profile | None:
    """Of the two measurements that go together most clearly, the one called a reference, or else the later."""
    scores = (column for column in columns if column.is_score and not column.is_money)
    measured = [column for column in scores if not re.search(_ABOUT_THE_CASE, column.words)]
    leans = {pair: _with_upper_half(*pair) for pair in combinations(measured[:_MOST_PAIRED], 2)}
    if not leans or max(leans.values()) < 2 * CLEAR:
        return None
    pair = max(leans, key=leans.__getitem__)
    return max(pair, key=lambda column: (bool(re.search(f"{TRUTH_WORDS}|a1c", column.words)), column.place))


def _is_foretold(truth: Profile, columns: list[Profile]) -> bool:
    def foretells(other: Profile) -> bool:
        if other.is_score:
            return goes_with(other, truth)
        # A reader's Positive shares no label with a biopsy's Malignant. Only the name says which is the truth.
        is_a_verdict = _is_named_so(truth) and {True, False} <= set(map(polarity, other.labels))
        return other.could_predict(truth) or (is_a_verdict and reads_as_a_test(other, truth))

    return any(foretells(column) for column in columns[:MOST_JUDGED] if column is not truth)


def _is_named_so(column: Profile) -> bool:
    """A "status" is as often a run's or an account's."""
    return bool(re.search(_ACTUAL, column.words.replace("status", "")))


def is_doubtful_truth(truth: Profile, columns: list[Profile]) -> bool:
    """Whether it is called a score, or neither its name nor any other column says that it is the truth."""
    is_something_else = truth.is_money or re.search(_A_RESULT, truth.words)  # A result follows its own score.
    is_likely = _is_named_so(truth) or (not is_something_else and _is_foretold(truth, columns))
    return "score" in truth.words or not is_likely


def _raters(columns: list[Profile]) -> list[Profile]:
    """The most that are named so and give the same kind of answer, which a "reviewer name" does not."""
    named = [column for column in columns[:MOST_JUDGED] if re.search(_RATER, column.words)]
    return max(([each for each in named if each.shares_labels(first)] for first in named), key=len, default=[])


def likely_truth(columns: list[Profile]) -> list[Profile]:
    """One column, or several raters."""
    columns = [column for column in columns if not column.says_when] or columns
    usable = [column for column in columns if not column.is_identifier] or columns
    candidates = [column for column in usable if column.is_labels] or usable
    raters = _raters(candidates)
    is_narrow = len(columns) <= _MOST_WEIGHED

    def merit(column: Profile) -> float:
        # Labels that come with a confidence are a model's, whatever they are called.
        is_a_models = is_narrow and raters and certainty_beside(column, raters[0], columns)
        is_idle = is_narrow and not _is_foretold(column, columns)
        return _merit(column) - 6 * bool(is_a_models) - 2.5 * is_idle

    # All else equal, the truth comes first in a short list of results, and last in a wide data set.
    best = max(candidates[:: -1 if len(columns) > 8 else 1], key=merit)
    if _is_named_so(best) and _merit(best) >= 3 and best not in raters:
        return [best]
    if 2 < len(raters) < len(usable):
        return raters
    if best.is_labels and (_is_foretold(best, columns) or {polarity(key) for key in best.labels} == {True, False}):
        return [best]
    return [_measured_truth(columns) or best]
