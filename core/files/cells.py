"""What the text of one cell means. These rules serve every format, and everything typed in the window."""

import codecs
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from decimal import Decimal
from functools import lru_cache
from typing import Literal, cast

Mark = Literal[".", ","]

# Readers put these in place of what they cannot give. Either stops a column only if it is used.
UNCALCULATED = "#UNCALCULATED!"
UNREAD = "\ufffd\u2060"  # The invisible second character tells it from a "�" that the file really has.
MARK_UNREAD = "fourfold.unread"  # For the `errors` of any decoding.
codecs.register_error(MARK_UNREAD, lambda error: (UNREAD, cast(UnicodeDecodeError, error).end))

# One number as Python prints it from an array.
_WRAPPED = re.compile(r"(?:tensor|array|np\.[a-z]+\d*)?(?:(?<=\w)\()?\[* ?([-+]?[\d.]+(?:e[-+]?\d+)?) ?(?:\]+\)?|\))")
_MISSING = re.compile(r"|<?n/?a>?|nan|null|\?|\d+:\?|\.|#(n/a|nv|[a-zñ¡¿/0_]+[!?]|getting_data)|err:\d+")
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff\x00"))
_PLAIN_SIGNS = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans("−–’≤≥", "--'<>")
CURRENCIES = "$€£¥₹"
_NUMBER = re.compile(
    rf"(?P<sign>[-+]?)[{CURRENCIES}]? ?(?P<inner_sign>-?)(?P<digits>[\d.,' ]*\d[.,]?)(?:e(?P<power>[-+]?\d{{1,4}}))?"
    rf" ?(?P<unit>[%{CURRENCIES}]?)(?P<last_sign>-?)",
    re.ASCII,
)
_GROUPED = re.compile(r"[1-9]\d{0,2}([.,' ])(\d{2,3}\1)*\d{3}")
# One mark and three digits after it: a thousand times more in one country than in another.
_EITHER_WAY = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")

_PAIRS = (
    "1/0 yes/no y/n t/f positive/negative pos/neg +/- present/absent detected/not_detected reactive/non-reactive "
    "reactive/nonreactive ja/nein oui/non sí/no si/no sim/não wahr/falsch vrai/faux verdadero/falso positiv/negativ "
    "positif/négatif positivo/negativo да/нет 是/否 陽性/陰性 阳性/阴性 양성/음성"
)
_POLARITY = {
    word.replace("_", " "): index == 0 for pair in _PAIRS.split() for index, word in enumerate(pair.split("/"))
}


# Every guess about a table looks at the same first rows.
_remembered = lru_cache(maxsize=8192)


def tidy(text: str) -> str:
    """Without the spaces, invisible marks and leftover quotes that nobody means."""
    text = " ".join(unicodedata.normalize("NFC", text).translate(_INVISIBLE).split())
    return text[1:-1].strip() if len(text) > 1 and text[0] == text[-1] == '"' else text


def name_key(text: str) -> str:
    return unicodedata.normalize("NFKC", tidy(text)).casefold().translate(_PLAIN_SIGNS)


def _unwrapped(text: str) -> str:
    found = text.startswith(("[", "tensor(", "array(", "np.")) and _WRAPPED.fullmatch(text)
    return found[1] if found else text


@_remembered
def label_key(text: str) -> str:
    """Labels with one key are one label: "Yes" and " YES", or 1, +1, 1.0 and TRUE."""
    key = _unwrapped(name_key(text))
    if re.fullmatch(r"\+\d+([.,]\d+)?", key):
        key = key[1:]
    if whole := re.fullmatch(r"([01])[.,]0+|(-?\d+)[.,](?!000$)0+|(-?\d)(?:[.,]0+)?e[-+]0+", key):
        return whole[1] or whole[2] or whole[3]
    return {"true": "1", "false": "0"}.get(key, key)


def is_missing(key: str) -> bool:
    return _MISSING.fullmatch(key) is not None


def polarity(key: str) -> bool | None:
    """True for the "yes" of an unmistakable pair, False for its "no"."""
    return _POLARITY.get(key)


def is_doubtful(key: str) -> bool:
    """Whether a whole label sounds like neither class. "pending_transfer" does not."""
    words = r"equivocal|indetermin[a-zé]+|inconclusive|invalid|borderline|unknown|unsure|unclear|pending"
    return bool(re.fullmatch(rf"({words})( result)?", key))


def is_undone(key: str) -> bool:
    """Whether a label says that nobody looked. For all its "not", that is no negative."""
    acts = r"done|tested|performed|checked|reviewed|verified|assessed|examined|biopsied|available|recorded|run"
    return bool(re.fullmatch(rf"(not[ _](yet )?|un)({acts})|no[ _](biopsy|result|sample|data|test)|missing", key))


@_remembered
def parse_number(text: str, decimal: Mark = ".") -> float | None:
    """A number as people write it. `decimal` settles only forms like 1,234, which could be read either way."""
    text = _unwrapped(tidy(text).translate(_PLAIN_SIGNS).lower())
    if text.startswith("(") and text.endswith(")"):
        text = "-" + text[1:-1]
    match = _NUMBER.fullmatch(text)
    if not match or len(sign := match["sign"] + match["inner_sign"] + match["last_sign"]) > 1:
        return None
    digits = match["digits"].strip()
    mark = next((char for char in reversed(digits) if char in ".,"), None)
    groups_thousands = mark != decimal and _EITHER_WAY.fullmatch(digits) and not match["power"]
    if mark is None or digits.count(mark) > 1 or groups_thousands:
        whole, fraction = digits, ""
    else:
        whole, _, fraction = digits.rpartition(mark)
    if (whole and not whole.isdigit() and not _GROUPED.fullmatch(whole)) or (fraction and not fraction.isdigit()):
        return None
    # Shifting the exponent keeps the decimal that was written; dividing by 100 would not.
    power = int(match["power"] or 0) - 2 * (match["unit"] == "%")
    return float(f"{sign}{re.sub(r'[^0-9]', '', whole) or 0}.{fraction}e{power}")


def parse_limit(text: str, decimal: Mark = ".") -> tuple[float, bool] | None:
    """For "<0.01" or ">1000": the limit, and whether the result lies below it."""
    match = re.fullmatch(r"([<>])=?(.+)", tidy(text).translate(_PLAIN_SIGNS))
    value = parse_number(match[2], decimal) if match else None
    return (value, match[1] == "<") if match and value is not None else None


def is_number(text: str) -> bool:
    return parse_number(text) is not None or parse_limit(text) is not None


def as_text(value: object) -> str:
    """A typed cell of a workbook or data set, as the text that its author saw."""
    if isinstance(value, float):
        if value != value:
            return ""
        if value.is_integer() and abs(value) < 1e17:
            return str(int(value))
        text = repr(value)
        if len(text) > 16 and len(short := f"{value:.15g}") <= 12:  # A formula's 0.30000000000000004 shows as 0.3.
            text = short
        # One more zero keeps a true 1.234 from being taken for a thousand and more.
        return text + "0" if text[-4:-3] == "." and _EITHER_WAY.fullmatch(text.lstrip("-")) else text
    if isinstance(value, Decimal):
        return f"{value:f}".rstrip("0").rstrip(".") if "." in f"{value:f}" else f"{value:f}"
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    return "" if value is None else str(value).removesuffix(" 00:00:00")


def label_counts(cells: Iterable[str]) -> Counter[str]:
    return Counter(key for key in map(label_key, cells) if not is_missing(key))


def are_mostly_numbers(keys: Counter[str]) -> bool:
    return 2 * sum(times for key, times in keys.items() if is_number(key)) > keys.total()


def names_percent(heading: str) -> bool:
    """Not "PCT", which is also procalcitonin."""
    return bool(re.search(r"%|per ?cent(?!ile)", heading.lower()))


def shifted(number: float, places: int) -> float:
    """Multiplying by a power of ten would not keep the decimal that was typed."""
    return float(Decimal(repr(number)).scaleb(places))
