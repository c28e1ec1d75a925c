"""Blocks as plain text, for the terminal and the clipboard."""

import re
import textwrap
from collections.abc import Iterable

from core.reports.report import Printed, Report
from core.sections.blocks import Cell, Heading, Notice, Paragraph, Table
from core.wording.text import plain

_WIDTH = 100


FORMULA = r"\s*[-=@+]"  # How one starts.
SIGNED_NUMBER = r"^\s*[-+][\d.,]*(\d[eE][-+]?\d+|%)?$"


def inert(text: str) -> str:
    """Text that a spreadsheet will not run as a formula when it is pasted or opened as CSV."""
    return f"'{text}" if re.match(FORMULA, text) and not re.match(SIGNED_NUMBER, text) else text


def tab_separated(table: Table) -> str:
    def text(cell: Cell) -> str:
        return cell.text.replace("−", "-") if len(cell.values) == 1 else inert(" ".join(cell.text.split()))

    return "\n".join("\t".join(map(text, row)) for row in (tuple(map(Cell, table.headers)), *table.rows))


def _aligned(table: Table) -> str:
    lines = [table.headers, *([cell.text.strip() for cell in row] for row in table.rows)]
    widths = [
        max(len(line[at]) for line in lines if len(line) == len(table.headers)) for at in range(len(table.headers))
    ]
    pads = [str.rjust if table.is_numeric(at) else str.ljust for at in range(len(widths))]
    return "\n".join(
        line[0]
        if len(line) < len(widths)
        else "  " + "  ".join(pad(text, width) for pad, text, width in zip(pads, line, widths, strict=True)).rstrip()
        for line in lines
    )


def render_blocks(blocks: Iterable[Printed]) -> str:
    parts = []
    for block in blocks:
        match block:
            case Heading(text):
                parts.append(f"{text}\n{'-' * len(text)}")
            case Paragraph(text):
                parts.append(textwrap.fill(plain(text), _WIDTH))
            case Notice(text):
                parts.append(textwrap.fill(plain(text), _WIDTH, initial_indent="! ", subsequent_indent="  "))
            case Table():
                parts.append(_aligned(block))
    return "\n\n".join(parts)


def render(report: Report) -> str:
    return "\n\n\n".join(
        f"{part.title}\n{'=' * len(part.title)}\n\n{text}" if part.is_titled else text
        for part in report.sections
        if (text := render_blocks(part.blocks))
    )


def unwrapped(block: Heading | Paragraph | Notice) -> str:
    return inert(block.text if isinstance(block, Heading) else plain(block.text))
