"""What calamine does not report: hidden rows, percent signs, formulas never calculated, and a sheet's true extent."""

import io
import posixpath
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from typing import IO, Any
from xml.etree import ElementTree

from core.errors import InputError
from core.files.formats.content import BLOCK
from core.files.formats.sheets import Markup, Merge
from core.quoting import quoted

MOST_VOID = 5_000_000  # calamine builds a sheet's whole rectangle, so one stray far cell can cost it gigabytes.
_MOST_SCANNED = 1 << 23
_MOST_REPEATED = 1000  # An .ods cell can claim to be repeated without end.
_TEXT = ("str", "inlineStr")
_TRUE = ("1", "true")
_HIDDEN = rb"""hidden=["'][1t]"""
_NO_VALUE = rb"f>\s*<(/|(\w+:)?v ?/>|(\w+:)?v></)"
_ZERO_VALUE = rb"f>\s*<(\w+:)?v>0</"
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"


def _elements(file: IO[bytes], *tags: str) -> Iterator[Any]:
    """The elements with these local names, each forgotten once it has been seen."""
    from lxml import etree

    # Whether the workbook is whole is left to calamine, which bears with characters that XML forbids.
    wanted = [f"{{*}}{tag}" for tag in tags]
    for _, element in etree.iterparse(file, tag=wanted, resolve_entities=False, huge_tree=True, recover=True):
        yield element
        element.clear()
        while element.getprevious() is not None:
            del element.getparent()[0]


def _column(reference: str) -> int:
    """From 1, so "AA7" gives 27."""
    return sum((ord(letter) - 64) * 26**at for at, letter in enumerate(reference.rstrip("0123456789")[::-1]))


def _area(sheet: IO[bytes]) -> int:
    """As the sheet states it. Some programs do not, and then its cells say."""
    start = sheet.read(4096)
    ends = re.findall(rb'dimension ref="\w+:([A-Z]+)(\d+)"', start)
    ends = ends or re.findall(rb'c r="([A-Z]+)(\d+)"', start + sheet.read(_MOST_SCANNED))
    width = max((_column(letters.decode()) for letters in {letters for letters, _ in ends}), default=0)
    return width * int(ends[-1][1]) if ends else 0


def is_mostly_void(archive: zipfile.ZipFile) -> bool:
    for part in (part for part in archive.infolist() if part.filename.startswith("xl/worksheets/")):
        with archive.open(part) as sheet:
            if _area(sheet) > max(MOST_VOID, part.file_size):
                return True
    return False


def _blocks(file: IO[bytes]) -> Iterator[bytes]:
    """They overlap, so that a tag is whole in one of them."""
    tail = b""
    while block := file.read(BLOCK):
        yield tail + block
        tail = block[-200:]


def _xlsx_part(archive: zipfile.ZipFile, book: ElementTree.Element, name: str) -> str:
    sheet = next(each for each in book.iterfind("{*}sheets/{*}sheet") if each.get("name") == name)
    link = next(value for key, value in sheet.items() if key.endswith("}id"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = next(each.attrib["Target"] for each in links if each.get("Id") == link)
    path = posixpath.normpath(posixpath.join("/xl", target))[1:].lower()
    return next(part for part in archive.namelist() if part.lower() == path)


def _is_percent(number_format: str) -> bool:
    """A sign in quotes, or after a backslash, is only decoration."""
    return "%" in re.sub(r'"[^"]*"|\\.', "", number_format)


def _percent_styles(archive: zipfile.ZipFile) -> list[str]:
    if "xl/styles.xml" not in archive.namelist():
        return []
    with archive.open("xl/styles.xml") as file:
        formats, styles = {"9", "10"}, list[str]()  # Those two are built in.
        for element in _elements(file, "numFmt", "cellXfs"):
            if _is_percent(element.get("formatCode", "")):
                formats.add(element.get("numFmtId"))
            styles += [
                str(at) for at, style in enumerate(element.iterfind("{*}xf")) if style.get("numFmtId") in formats
            ]
    return styles


def _skimmed(file: IO[bytes], styles: list[str], signs: list[bytes]) -> tuple[dict[int, set[int]], bool]:
    """The cells with these styles, and whether any of the signs occurs. A search is far quicker than parsing."""
    styled = re.compile(rf'c r="([A-Z]+)(\d+)"[^<>]*? s="(?:{"|".join(styles)})"'.encode())
    cells, has_sign = defaultdict[int, set[int]](set), False
    for block in _blocks(file):
        has_sign = has_sign or any(re.search(sign, block) for sign in signs)
        if has_sign and not styles:
            break
        for letters, row in styled.findall(block) if styles else ():
            cells[_column(letters.decode()) - 1].add(int(row) - 1)
    return dict(cells), has_sign


def of_xlsx(archive: zipfile.ZipFile, name: str) -> Markup:
    book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
    part = _xlsx_part(archive, book, name)
    # Programs that write formulas leave their values empty or 0, and ask the spreadsheet to calculate on opening.
    is_stale = any(each.get("fullCalcOnLoad") in _TRUE for each in book.iterfind("{*}calcPr"))
    signs = [_HIDDEN, b"mergeCell ", _NO_VALUE, *([_ZERO_VALUE] if is_stale else [])]
    with archive.open(part) as file:
        percents, needs_parsing = _skimmed(file, _percent_styles(archive), signs)
    markup = Markup(percents=percents)
    if not needs_parsing:
        return markup
    formulas: dict[int, dict[int, str | None]] = defaultdict(dict)
    row = -1
    with archive.open(part) as file:
        for element in _elements(file, "row", "mergeCell"):
            if ends := re.fullmatch(r"([A-Z]+)(\d+):[A-Z]+(\d+)", element.get("ref", "")):
                markup.merges.append(Merge(int(ends[2]) - 1, int(ends[3]) - 1, _column(ends[1]) - 1))
                continue
            row = int(element.get("r", row + 2)) - 1
            if element.get("hidden") in _TRUE:
                markup.hidden.append(row)
            for cell in (formula.getparent() for formula in element.iter("{*}f")):
                column = _column(cell.get("r")) - 1 if cell.get("r") else element.index(cell)
                formulas[column][row] = value = cell.findtext("{*}v", cell.findtext("{*}is"))
                if value is None or (not value and cell.get("t") not in _TEXT):  # Empty text is a proper result.
                    markup.uncalculated.append((row, column))
    for column, values in formulas.items():
        if is_stale and set(values.values()) == {"0"}:
            markup.uncalculated += [(row, column) for row in values]
    return markup


def of_xls(data: bytes, name: str) -> Markup:
    import xlrd

    book = xlrd.open_workbook(
        file_contents=data, formatting_info=True, on_demand=True, ignore_workbook_corruption=True, logfile=io.StringIO()
    )
    sheet = book.sheet_by_name(name)
    markup = Markup(
        sorted(row for row, about in sheet.rowinfo_map.items() if about.hidden),
        [Merge(top, below - 1, left) for top, below, left, _ in sheet.merged_cells],
    )
    formats = {key for key, each in book.format_map.items() if _is_percent(each.format_str or "")}
    styles = {at for at, style in enumerate(book.xf_list) if style.format_key in formats}
    for row in range(sheet.nrows if styles else 0):
        for column in range(sheet.row_len(row)):
            if sheet.cell_xf_index(row, column) in styles:
                markup.percents.setdefault(column, set()).add(row)
    return markup


def of_ods(archive: zipfile.ZipFile) -> dict[str, Markup]:
    """Of every sheet, since calamine loads them all on opening, and must be spared one that is vast."""
    found, markup = {}, Markup()
    row = height = width = written = 0
    with archive.open("content.xml") as file:
        for element in _elements(file, "table-row", "table"):
            if element.tag == f"{_TABLE}table":
                _check_extent(name := element.get(f"{_TABLE}name", ""), height, width, written)
                found[name], markup = markup, Markup()
                row = height = width = written = 0
                continue
            times, column, is_filled = int(element.get(f"{_TABLE}number-rows-repeated", 1)), 0, False
            for cell in element:
                if (span := int(cell.get(f"{_TABLE}number-rows-spanned", 1))) > 1:
                    markup.merges.append(Merge(row, row + span - 1, column))
                if cell.get(f"{_TABLE}formula") and not cell.get(_VALUE_TYPE) and not len(cell):
                    markup.uncalculated.append((row, column))
                first, column = column, column + int(cell.get(f"{_TABLE}number-columns-repeated", 1))
                if cell.get(_VALUE_TYPE) == "percentage" and (column - first) * times <= _MOST_REPEATED:
                    for at in range(first, column):
                        markup.percents.setdefault(at, set()).update(range(row, row + times))
                if cell.get(_VALUE_TYPE):
                    height, width, written, is_filled = row + times, max(width, column), written + 1, True
            if is_filled and element.get(f"{_TABLE}visibility") in ("collapse", "filter"):
                markup.hidden += range(row, min(row + times, MOST_VOID))
            row += times
    return found


def _check_extent(name: str, height: int, width: int, written: int) -> None:
    if height * width > max(MOST_VOID, 20 * written):
        raise InputError(
            f"The sheet {quoted(name)} reaches row {height:,} and column {width:,}, far beyond its data. "
            "Delete the stray cells out there, or copy the table to a new file."
        )
