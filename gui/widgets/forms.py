"""How values are typed, and plain boxes for dialogs that read them all at once."""

from collections.abc import Callable
from functools import partial
from typing import Any

from msgspec import Struct
from PySide6.QtCore import QLocale
from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from core.errors import InputError
from core.wording import numbers, typed
from gui import theme
from gui.widgets.labels import word
from gui.widgets.layouts import configured


def use_desktop_locale() -> None:
    """With marks that Fourfold could not read back, such as the Arabic ones, the English ones stay."""
    decimal, group = QLocale().decimalPoint(), QLocale().groupSeparator()
    numbers.MARKS.decimal, usual = (",", ".") if decimal == "," else (".", ",")
    numbers.MARKS.group = group if group.isspace() or group in ("'", "’") else usual


class Kind(Struct, frozen=True):
    """How a value is typed and shown. An empty box is None, except for counts and words."""

    parse: Callable[[str], Any]
    show: Callable[[Any], str]


def _optional(parse: Callable[[str], float], show: Callable[[float], str]) -> Kind:
    return Kind(lambda text: parse(text) if text.strip() else None, lambda value: "" if value is None else show(value))


_FROM_RATES = "If you have rates, use “Fill in from what I know”."
WORDS = Kind(str, str)
COUNT = Kind(
    partial(typed.parse_count, advice=_FROM_RATES), lambda value: "" if value is None else numbers.count(value)
)
OPTIONAL_COUNT = _optional(typed.parse_count, numbers.count)
NUMBER = _optional(typed.parse_decimal, numbers.exact)
PERCENT = _optional(typed.parse_percent, numbers.stated_percent)


def entry(name: str, text: str = "") -> QLineEdit:
    """A plain box, for dialogs that read all their boxes at once."""
    box = configured(QLineEdit(text), accessibleName=name)
    box.setMaximumWidth(theme.px(110))
    return box


def required(box: QLineEdit, kind: Kind) -> Any:
    if not box.text().strip():
        raise InputError(f"Fill in “{box.accessibleName()}”.")
    value = kind.parse(box.text())
    if kind is PERCENT and not 0 <= value <= 1:
        raise InputError(f"“{box.accessibleName()}” must be from 0% to 100%.")
    return value


def form_of(*boxes: QWidget) -> QFormLayout:
    """Each box beside its accessible name."""
    form = QFormLayout(fieldGrowthPolicy=QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow, verticalSpacing=6)
    form.setContentsMargins(0, 0, 0, 0)
    for box in boxes:
        form.addRow(word(box.accessibleName()), box)
    return form
