"""How the file is read, for when the automatic choices are wrong."""

from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QLineEdit, QSpinBox, QWidget

from core.errors import Remedy
from core.files.cells import is_number
from core.files.formats.delimited import SEPARATORS
from core.files.formats.table import Table
from core.source import HiddenRows, ReadOptions
from core.wording.numbers import count
from gui import theme
from gui.widgets.controls import Choice, link_button
from gui.widgets.labels import word
from gui.widgets.layouts import column, configured, holding
from gui.widgets.wrapping import Wrapping

ABOUT_READING = (Remedy.ENCODING, Remedy.SEPARATOR, Remedy.DECIMAL, Remedy.SHEET, Remedy.HEADER_ROW)
_DETAILS = ("separator", "decimal", "encoding")
_ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "cp1252": "Western (Windows)",
    "mac-roman": "Western (Mac)",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp932": "Japanese",
    "gb18030": "Simplified Chinese",
    "cp950": "Traditional Chinese",
    "cp949": "Korean",
}
_HIDDEN_ROWS = {
    None: "Choose what to do…",
    HiddenRows.SKIP: "Skip them, as the sheet does",
    HiddenRows.USE: "Use them too",
}


def _codes_in(text: str) -> tuple[str, ...]:
    """A space parts only numbers, or else "54 y" would make every 54 a gap."""
    entries = [entry.split() for entry in text.replace(", ", ";").split(";")]
    return tuple(code for words in entries for code in (words if all(map(is_number, words)) else [" ".join(words)]))


class OptionsForm(QWidget):
    """Without a `title`, it heads a preview of the rows."""

    changed = Signal()

    def __init__(self, options: ReadOptions, title: str = "", is_folded: bool = True) -> None:
        super().__init__()
        self.options, self.title, automatic = options, title, {None: "Automatic"}
        self.boxes = {
            "sheet": Choice("Sheet", letters=20),
            "separator": Choice("Separator", automatic | dict[Any, str](SEPARATORS)),
            "decimal": Choice("Decimal mark", automatic | dict[Any, str]({".": "Point: 0.5", ",": "Comma: 0,5"})),
            "encoding": Choice("Encoding", automatic | dict[Any, str](_ENCODINGS), 14),
        }
        self.header = configured(
            QSpinBox(maximum=1000), accessibleName="Header row", specialValueText="None", keyboardTracking=False
        )
        self.codes = configured(
            QLineEdit("; ".join(options.codes), placeholderText="such as -1; 888"),
            accessibleName="Codes for a missing score",
        )
        self.codes.editingFinished.connect(self._set_codes)
        self.codes.setFixedWidth(theme.px(160))
        self.header.setMinimumWidth(theme.px(90))
        controls: list[QWidget] = [self.header, *list(self.boxes.values())[1:], self.codes]
        self.cells = {
            control: holding(column(word(control.accessibleName(), muted=True, size=12), control, spacing=2))
            for control in controls
        }
        self.caption, self.reveal = (
            word(title or "Reading…", muted=not title),
            link_button("Not read correctly?", self.expand),
        )
        self.details, sheet = holding(Wrapping(*self.cells.values(), spacing=10)), self.boxes["sheet"]
        self.hidden_rows = Choice("Hidden rows", _HIDDEN_ROWS, 24)
        self.hidden_count = word("")
        self.question = holding(Wrapping(self.hidden_count, self.hidden_rows))
        self.setLayout(column(Wrapping(self.caption, sheet, self.reveal, spacing=10), self.details, self.question))
        self.question.hide()
        self.details.setVisible(not is_folded)
        self.reveal.setVisible(is_folded)
        sheet.hide()
        sheet.chosen.connect(lambda name: self._set(sheet=name, header_row=None, hidden_rows=None))
        for key in _DETAILS:
            self.boxes[key].chosen.connect(lambda value, key=key: self._set(**{key: value}))
        self.hidden_rows.chosen.connect(lambda answer: self._set(hidden_rows=answer))
        self.header.valueChanged.connect(lambda number: self._set(header_row=number))

    def expand(self) -> None:
        self.details.show()
        self.reveal.hide()

    def _set(self, **changes: Any) -> None:
        self.options = replace(self.options, **changes)
        self.changed.emit()

    def _set_codes(self) -> None:
        if (codes := _codes_in(self.codes.text())) != self.options.codes:
            self._set(codes=codes)

    def present(self, table: Table) -> None:
        self.boxes["sheet"].offer({name: name for name in table.sheets}, table.options.sheet)
        for key in _DETAILS:
            self.boxes[key].select(getattr(self.options, key))
            self.cells[self.boxes[key]].setVisible(key in table.format.options)
        with QSignalBlocker(self.header):
            self.header.setValue(table.options.header_row or 0)
        self.boxes["sheet"].setVisible(len(table.sheets) > 1)
        title = self.title or "The first rows, as they will be read"
        self.caption.say(f"{title}, from the sheet" if table.sheets[1:] else title)
        self.cells[self.header].setVisible("header_row" in table.format.options)
        self.hidden_rows.select(self.options.hidden_rows)
        self.hidden_count.say(f"Rows that the sheet hides or filters out: {count(len(table.hidden))}")
        self.question.setVisible(bool(table.hidden))
        if table.hidden and self.options.hidden_rows is None:
            self.hidden_rows.setFocus()
