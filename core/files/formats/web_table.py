"""Tables on a web page, which many systems export under the name .xls. Each table is a sheet."""

import io
import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from msgspec import Struct, field
from msgspec.structs import replace

from core.errors import InputError, Progress
from core.files.formats.isolation import isolated
from core.files.formats.sheets import Grid, Markup, Merge, Sheet, choose_sheet, named, sheet_of, table_of
from core.files.formats.table import Table, check_size
from core.files.formats.text import Text
from core.source import ReadOptions

_HIDDEN = re.compile(r"display\s*:\s*none", re.IGNORECASE)


def _span(cell: Any, name: str) -> int:
    digits = re.match(r"\s*(\d{1,7})", cell.get(name, ""))
    return max(int(digits[1]), 1) if digits else 1


class _WebTable(Struct):
    rows: Grid = field(default_factory=list)
    markup: Markup = field(default_factory=Markup)
    covered_to: dict[int, int] = field(default_factory=dict)  # For a column, the last row of a cell from above.

    def add(self, line: Any) -> None:
        row = len(self.rows)
        cells: list[str] = []
        for cell in line.iter("td", "th"):
            while self.covered_to.get(len(cells), -1) >= row:
                cells.append("")
            column, width, bottom = len(cells), _span(cell, "colspan"), row + _span(cell, "rowspan") - 1
            check_size(columns=column + width)
            if bottom > row:
                self.markup.merges.append(Merge(row, bottom, column))
                self.covered_to |= dict.fromkeys(range(column, column + width), bottom)
            for line_break in cell.iter("br"):
                line_break.text = " "
            cells += [" ".join("".join(cell.itertext()).split()), *[""] * (width - 1)]
        if line.get("hidden") is not None or _HIDDEN.search(line.get("style", "")):
            self.markup.hidden.append(row)
        self.rows.append(cells)


def _load(text: Text, sheet: str | None, wanted: Sequence[str]) -> Sheet:
    """Runs in a child process."""
    from lxml import etree

    page = text.whole().encode()
    tables: dict[Any, _WebTable] = defaultdict(_WebTable)
    lines = etree.iterparse(
        io.BytesIO(page), tag="tr", html=True, encoding="utf-8", huge_tree=True, remove_comments=True
    )
    for _, line in lines:
        tables[next(line.iterancestors("table"), None)].add(line)
        line.clear()
    if not tables:
        raise InputError("The file is a web page with no table in it. Open it in Excel, and save it as .xlsx.")
    if lines.error_log.filter_from_fatals() or page.lower().rfind(b"</table") < page.lower().rfind(b"<tr"):
        raise InputError("The table on this web page breaks off before its end. Download or save it again.")
    by_name = {f"Table {at}": table for at, table in enumerate(tables.values(), 1)}
    names = list(by_name)
    chosen = choose_sheet({name: by_name[name].rows for name in (named(names, sheet) if sheet else names)}, wanted)
    return sheet_of(by_name[chosen].rows, by_name[chosen].markup, chosen, names)


def read(text: Text, options: ReadOptions, wanted: Sequence[str], progress: Progress) -> Table:
    sheet = isolated(_load, text, options.sheet, wanted, progress=progress)
    return table_of(sheet, replace(options, encoding=text.encoding), wanted)
