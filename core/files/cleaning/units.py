"""Numbers that are followed by their unit, such as "5 ng/L". Nothing is ever converted."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from core.files.cells import is_number, name_key, parse_limit, parse_number, tidy
from core.files.cleaning.percents import are_alike
from core.quoting import quoted
from core.stats.counts import Floats

ADVICE = "Write them all in one unit in the file."
_AMOUNT = r"[kmunpf]?(g|mol|eq|iu|u)|[dmuf]?l|[kcmu]?m|copies|cells|cfu|beats|breaths"
_PER = r"[dmu]?l|[km]?g|m?mol|[cm]?m[23]?|1\.73m2|s|min|h|hr|24h|day|hpf"
# A lone letter is left out, since 4a is a grade and 5m may be five million.
_KNOWN = re.compile(
    rf"({_AMOUNT})?(/({_PER}))+(feu|ddu)?|[kmunp]g|[munp]?mol|m?iu|[dmuf]l|[kcmu]m[23]?|mmhg|cmh2o|kpa|bpm|°[cf]|lb|kcal"
    r"|ms|sec|second|min|minute|hour|day|week|month|year|point|unit|gram|usd|eur|gbp|chf|jpy|inr|cad|aud|%"
)
_SIGNS = {"$": "usd", "€": "eur", "£": "gbp", "¥": "jpy", "₹": "inr", "%": "%"}
_SPELLINGS = _SIGNS | {"yr": "year", "hr": "hour", "mcg": "ug", "dollar": "usd", "euro": "eur", "percent": "%"}
_WITH_UNIT = re.compile(r"([^a-zA-Z]*?\d(?:[eE][-+]?\d+)?) ?((?:[^\W\d_]|[°/](?=[^\W\d_])).*)")
_BRACKETED = re.compile(r"[(\[]([^()\[\]]+)[)\]]")


class WithUnit(NamedTuple):
    text: str
    number: str
    unit: str


def _key(unit: str) -> str:
    """The same for "µg/L" and "ug / l", or for "years" and "yr"."""
    key = name_key(unit).replace(" ", "").replace("μ", "u").replace("mcg/", "ug/").removesuffix(".")
    singular = key.removesuffix("s") if len(key) > 2 and key.isalpha() else key
    return _SPELLINGS.get(singular, singular)


def _named(heading: str) -> str | None:
    """The known unit in a heading's brackets or at its end. That of "at 3 hours" is not the column's."""
    words = re.split(r"[\s_,]+", _BRACKETED.sub("", heading).strip())
    endings = ["/".join(words[-2:]), words[-1]] if len(words) < 2 or not words[-2].isdigit() else []
    bracketed = [part for inside in _BRACKETED.findall(heading) for part in re.split(r"[,;]|\bin ", inside)]
    return next((key for key in map(_key, (*bracketed, *endings)) if _KNOWN.fullmatch(key)), None)


def _stated(heading: str) -> set[str]:
    """Whatever stands in the brackets counts, since no list holds every unit."""
    return {_named(heading) or "", *map(_key, _BRACKETED.findall(heading))}


def with_units(heading: str, texts: Iterable[str]) -> list[WithUnit]:
    matches = ((text, _WITH_UNIT.fullmatch(tidy(text))) for text in texts)
    found = [WithUnit(text, match[1], _key(match[2])) for text, match in matches if match and is_number(match[1])]
    stated = _stated(heading)
    return [each for each in found if each.unit in stated or _KNOWN.fullmatch(each.unit)]


def size(text: str) -> float | None:
    """Of a number or a limit."""
    return (parse_limit(text) or (parse_number(text),))[0]


def without_units(heading: str, found: Sequence[WithUnit], plain: Floats, signs: str = "") -> dict[str, str]:
    """The number in each of those `found` whose unit is surely that of the `plain` numbers, which may carry `signs`."""
    stated = _stated(heading)
    if _named(heading) or any(each.unit in stated for each in found):
        return {each.text: each.number for each in found if each.unit in stated}
    if len({each.unit for each in found} | {_SIGNS[sign] for sign in signs}) > 1:
        return {}
    sizes, plain = np.array([size(each.number) for each in found], float), plain[~np.isnan(plain)]
    return {each.text: each.number for each in found} if not len(plain) or are_alike(sizes, plain) else {}


def top_coded(words: Iterable[str], plain: Floats) -> dict[str, str]:
    """An age of "90+" as the limit that it is, where it tops the `plain` numbers. Several such are grades."""
    tops = [word for word in words if re.fullmatch(r"\d+ ?\+", tidy(word))]
    if len(tops) != 1 or not np.fmax.reduce(plain, initial=np.nan) <= int(top := tidy(tops[0]).rstrip(" +")):
        return {}
    return {tops[0]: f">={top}"}


def bare_cells(heading: str, cells: Sequence[str]) -> list[str]:
    """A column's first cells, as its numbers will be read."""
    texts = set(cells)
    if not (found := with_units(heading, texts)):
        return list(cells)
    numbers = without_units(heading, found, np.array(list(map(size, texts)), float))
    return [numbers.get(cell, cell) for cell in cells]


def nearly_a_number(words: Iterable[str]) -> str | None:
    """The first such as "54 y" or "40-45", which is surely no gap. A bare number among the words is a code for one."""
    return next((word for word in words if re.match(r"\W*\d", word) and not is_number(word)), None)


def why_unread(heading: str, words: Iterable[str]) -> str | None:
    """A sentence on the units among the `words` that a column of numbers was left with."""
    if not (found := with_units(heading, words)):
        return None
    first = f"{quoted(found[0].text)} in column {quoted(heading)}"
    if _named(heading):
        return f"{first} is not in the unit that the heading names."
    if other := next((each for each in found if each.unit != found[0].unit), None):
        return f"{first} is in a different unit from {quoted(other.text)}."
    return f"{first} may be in a different unit from the other numbers."
