"""How figures are written. Proportions stay fractions until they get here."""

import math
from collections.abc import Callable
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache

from msgspec import Struct

from core.files.cells import Mark
from core.stats.intervals import Estimate

DASH = "–"
_WIDE = Context(prec=400, rounding=ROUND_HALF_UP)


class Marks(Struct):
    decimal: Mark = "."
    group: str = ","


# One locale for showing and for typing, so that whatever is shown can be typed again. The window sets the desktop's.
MARKS = Marks()


def _text(value: Decimal, unit: str = "") -> str:
    if value.is_infinite():
        return "−∞" if value < 0 else "∞"
    written = f"{value:,f}".translate({ord(","): MARKS.group, ord("."): MARKS.decimal, ord("-"): "−"})
    return f"{written}%" if unit == "percent" else written


def _rounded(value: float, decimals: int, shift: int = 0) -> Decimal:
    if math.isinf(value):
        return Decimal(value)
    # Fifteen digits drop float noise, so that a true half always rounds up.
    return _WIDE.plus(_WIDE.quantize(Decimal(f"{value:.15g}").scaleb(shift), Decimal(1).scaleb(-decimals)))


def _percent(share: float, decimals: int = 1) -> Decimal:
    """With more decimals where fewer would show a near miss as 0% or 100%."""
    while decimals < 12 and abs(share) > 1e-15 and share != 1 and _rounded(share, decimals, 2) in (0, 100):
        decimals += 1
    return _rounded(share, decimals, 2)


def _number(value: float, decimals: int = 3) -> Decimal:
    if decimals == 3 and 1e-12 < abs(value) < 0.01:
        decimals = 4
    while (
        decimals < 8 and abs(value) > 1e-12 and abs(abs(value) - 1) > 1e-12 and abs(_rounded(value, decimals)) in (0, 1)
    ):
        decimals += 1
    return _rounded(value, decimals)


def _ratio(value: float) -> Decimal:
    """Three significant digits, and never an exponent."""
    return _rounded(value, max(0, 2 - math.floor(math.log10(abs(value)))) if 0 < abs(value) < math.inf else 0)


def _count(value: float) -> Decimal:
    return Decimal(int(value + math.copysign(0.5, value)))


def _amount(value: float) -> Decimal:
    """A cost, in whatever currency the user thinks in."""
    if abs(value) >= 100 or abs(value - round(value)) < 1e-12:
        return _rounded(value, 0)
    return _number(value, 2) if abs(value) >= 1 else _ratio(value)


_DIGITS: dict[str, Callable[[float], Decimal]] = {
    "percent": _percent,
    "number": _number,
    "ratio": _ratio,
    "count": _count,
    "amount": _amount,
}


def count(value: float) -> str:
    return _text(_count(value))


def percent(share: float, decimals: int = 1) -> str:
    return _text(_percent(share, decimals), "percent")


def points(gap: float) -> str:
    """The size of a difference between two shares, for "… more of every 100"."""
    return _text(_percent(abs(gap), 0 if abs(gap) >= 0.03 else 1))


def rough_percent(share: float) -> str:
    """Whole percentages, but two digits near either end: 0.5% is not 1%."""
    distance = min(share, 1 - share)
    if not 1e-12 < distance < 0.05:
        return percent(share, 0)
    return _text(_percent(share, 1 - math.floor(math.log10(distance * 100))).normalize(), "percent")


def stated_percent(share: float) -> str:
    """A share that someone typed, with just the digits it has."""
    return _text(Decimal(f"{share:.12g}").scaleb(2), "percent")


def number(value: float, decimals: int = 3) -> str:
    return _text(_number(value, decimals))


def fixed(value: float, decimals: int) -> str:
    """As a textbook prints it. A near miss of 0 or 1 still gets the digits that show it."""
    rounded = _rounded(value, decimals)
    return _text(_number(value, decimals) if abs(rounded) in (0, 1) else rounded)


def ratio(value: float) -> str:
    return _text(_ratio(value))


def amount(value: float) -> str:
    return _text(_amount(value))


def stated_amount(value: float) -> str:
    """A price that someone typed, with all its digits."""
    return _text(Decimal(f"{value:.15g}"))


def significant(value: float, digits: int) -> float:
    return float(f"{value:.{digits}g}")


def exact(value: float) -> str:
    """As it could be typed again, to give the very same number."""
    digits = Decimal(repr(float(value))).normalize(_WIDE)
    written = f"{digits:f}" if 1e-9 <= abs(value) < 1e16 or not value else f"{digits:e}"
    return written.translate({ord("."): MARKS.decimal})


def stated(value: float, unit: str) -> str:
    return stated_percent(value) if unit == "percent" else exact(value)


def figure(value: float | None, unit: str) -> str:
    if value is None or math.isnan(value):
        return DASH
    return exact(value) if unit == "exact" else _text(_DIGITS[unit](value), unit)


def _finer(value: float, unit: str, extra: int) -> Decimal:
    if not extra:
        return _DIGITS[unit](value)
    return _percent(value, 1 + extra) if unit == "percent" else _number(value, 3 + extra)


@lru_cache(256)  # Each figure is asked for as a point and as an interval, on every frame.
def _digits(span: tuple[float, float, float], unit: str) -> tuple[Decimal, Decimal, Decimal]:
    """With more decimals where the interval would seem to have no width, or not to hold its estimate."""
    extras = range(9 if unit in ("percent", "number") and span[1] < span[2] else 1)
    for extra in extras:
        low, high = _finer(span[1], unit, extra), _finer(span[2], unit, extra)
        if low != high:
            break
    values = (_finer(span[0], unit, extra) for extra in extras)
    return next((value for value in values if low <= value <= high), _finer(span[0], unit, 0)), low, high


def point(estimate: Estimate, unit: str) -> str:
    return _text(_digits(estimate.span, unit)[0], unit) if estimate.span else figure(estimate.value, unit)


def interval(estimate: Estimate, unit: str) -> str:
    if estimate.span is None:
        return DASH
    _, low, high = _digits(estimate.span, unit)
    return f"{_text(low)} to {_text(high, unit)}"


def rough_interval(share: Estimate) -> str:
    """To stand beside a `rough_percent`."""
    return " to ".join(map(rough_percent, share.span[1:])) if share.span else DASH


def with_interval(estimate: Estimate, unit: str) -> str:
    return point(estimate, unit) + (f" ({interval(estimate, unit)})" if estimate.span else "")


def difference(gap: Estimate, unit: str, word: str = " points") -> str:
    """That of two percentages is in points. The `word` can go where a heading has it."""
    return with_interval(gap, unit).replace("%", word, 1).replace("%", "")


def p_value(p: float) -> str:
    return f"< {exact(0.001)}" if p < 0.001 else _text(_rounded(p, 3))
