"""What each column looks like, judged by its name and its first rows."""

import re
from collections import Counter
from itertools import pairwise

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from core.files.cells import CURRENCIES, is_missing, label_key, name_key, polarity, tidy
from core.files.cleaning import units
from core.files.cleaning.dates import is_date, is_time
from core.files.formats.table import Table
from core.stats.counts import Floats
from core.stats.threads import cached

SCORE_WORDS = r"score|prob(?!e)|risk|\bp\b|conf|conc|marker|\bct\b|value|level|rads\b"
_MOST_NAMED = 6
_ID = (
    r"\b(id|no|nr|number|row|key|mrn|accession|code|well|inst|zip|phone)\b|^(index|case|patient|sample|specimen"
    r"|record|subject)s?$|(patient|case|sample|record|user|customer)id"
)
_MONEY = (
    r"\b(amount|amt|price|revenue|spend|spent|balance|fees?|costs?|charges?|premium|salary|income|[ma]rr|c?ltv|usd|eur"
    r"|gbp|betrag|umsatz)\b|\b(annual|monthly|yearly|customer|order|contract|account|lifetime|transaction) value"
)


class Profile(Struct, frozen=True, eq=False, dict=True):
    """What the first rows of a column look like."""

    name: str
    place: int
    words: str
    labels: Counter[str]
    numbers: list[float]
    keys: NDArray[np.object_]  # Row by row, empty where missing.
    values: Floats  # Row by row, NaN where there is no number.
    description: str = ""  # Its SPSS or Stata label.
    texts: tuple[str, ...] = ()  # One spelling of each label.

    @cached
    def is_numeric(self) -> bool:
        # Or many different numbers beside one or two words, such as "Undetermined".
        measured = len(set(self.numbers))
        return 2 * len(self.numbers) > self.labels.total() or (measured > 3 and len(self.labels) - measured <= 2)

    @property
    def is_dates(self) -> bool:
        return bool(self.texts) and not self.is_numeric and all(map(is_date, self.texts[:20]))

    @cached
    def says_when(self) -> bool:
        """Whether it holds mostly dates or times, which are never a truth or a result."""
        if self.is_numeric and not re.search(r"\b(date|datetime|timestamp)\b", self.words):
            return False
        texts = self.texts[:20]
        return 2 * sum(is_date(text) or is_time(text) for text in texts) > len(texts)

    @cached
    def is_whole(self) -> bool:
        return self.is_numeric and all(number.is_integer() for number in self.numbers)

    @cached
    def is_identifier(self) -> bool:
        distinct, named = len(self.labels) == self.labels.total() > 5, bool(re.search(_ID, self.words))
        if not self.is_numeric:
            return distinct or (named and len(self.labels) > 10)
        if not self.is_whole or (re.search(SCORE_WORDS, self.words) and self.place and not named):
            return False
        steps = Counter(b - a for a, b in pairwise(self.numbers))
        padded = any(re.match(r"0\d", key) for key in self.labels)
        is_long = min(self.numbers) >= 1e6 and len(set(map(len, self.labels))) == 1
        leads = self.place == 0 and min(self.numbers) >= 100
        looks_so = named or padded or is_long or leads or 2 * steps[1] > steps.total()
        return (distinct and looks_so) or (named and len(self.labels) > 10)

    @cached
    def is_measured(self) -> bool:
        """A column of only 0 and 1 holds predictions, whatever it is called."""
        return self.is_numeric and (len(self.labels) > 2 or not self.is_whole)

    @property
    def is_money(self) -> bool:
        has_sign = re.search(f"[{CURRENCIES}]", self.name + "".join(self.texts[:5]))
        is_called_so = has_sign or re.search(_MONEY, self.words)
        return self.is_numeric and bool(is_called_so) and not re.search("score|prob|risk|pred", self.words)

    @cached
    def is_score(self) -> bool:
        return self.is_measured and not self.is_identifier

    @cached
    def is_labels(self) -> bool:
        return 0 < len(self.labels) <= 50 and not self.is_identifier and (self.is_whole or not self.is_numeric)

    def shares_labels(self, actual: Profile) -> bool:
        shared = sum(times for key, times in self.labels.items() if key in actual.labels)
        return self.is_labels and shared >= 0.7 * self.labels.total()

    def could_predict(self, actual: Profile) -> bool:
        """Whether it gives the actual column's kind of label, and is called a prediction or behaves like one."""
        if not self.is_labels:
            return False
        is_pair = {polarity(key) for key in self.labels} == {True, False}
        if re.search(r"pred|verdict|label|answer", self.words):
            return is_pair or self.shares_labels(actual)
        if not self.shares_labels(actual):
            return False
        # A column such as sex shares the labels 0 and 1, and agrees only by chance.
        chance = sum(times * actual.labels[key] for key, times in self.labels.items()) / len(self.keys) ** 2
        return bool(np.mean((self.keys == actual.keys) & (self.keys != "")) > chance + 0.25 * (1 - chance))


def words_of(name: str) -> str:
    """The words of a name such as "predRisk_2", in lower case with spaces between them."""
    return re.sub(r"[\W_]+", " ", name_key(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)))


def is_called_probability(name: str) -> bool:
    return bool(re.search(r"prob(?!e|np)|\b(risk|pred|p)\b|predicted|likelihood|chance", words_of(name)))


def is_called_cycles(name: str) -> bool:
    return bool(re.search(r"\b(ct|cq)\b|cycle threshold", words_of(name)))


def is_cycles(name: str, lowest: float) -> bool:
    """Whether a column is a PCR's Ct, given its lowest value above 0. A CT scan's scores start lower."""
    return is_called_cycles(name) and 5 <= lowest < 50


def profiles(table: Table) -> list[Profile]:
    found = []
    rows = table.preview[: max(30, 8000 // len(table.names))]
    for at, name in enumerate(table.names):
        named = table.value_labels.get(at, {})
        cells = Counter(named.get(row[at], row[at]) for row in rows)
        keys = {cell: key for cell in cells if not is_missing(key := label_key(cell))}
        # A few values such as "10 mg" and "20 mg" name groups.
        bare = units.bare_cells(name, list(keys.values())) if len(keys) > _MOST_NAMED else keys.values()
        values = dict(zip(keys, map(units.size, bare), strict=True))
        labels = Counter(keys[cell] for cell in cells.elements() if cell in keys)
        numbers = [value for row in rows if (value := values.get(row[at])) is not None]
        row_keys = np.array([keys.get(named.get(row[at], row[at]), "") for row in rows], object)
        row_values = np.array([values.get(row[at]) for row in rows], float)
        description = table.variable_labels.get(name, "")
        texts = tuple({key: tidy(cell) for cell, key in keys.items()}.values())
        found.append(Profile(name, at, words_of(name), labels, numbers, row_keys, row_values, description, texts))
    return found
