"""One self-contained web page, and fragments of one for the clipboard."""

import base64
from collections.abc import Iterable
from typing import Any, BinaryIO

import jinja2

import resources
from core.charts.style import PRINT
from core.quoting import printable, shortened
from core.reports.report import Printed, Report, one_page_scale
from core.sections.blocks import kept_together


def _render(template: str, report: Report, **values: Any) -> str:
    templates = jinja2.Environment(loader=jinja2.FileSystemLoader(resources.FOLDER / "templates"), autoescape=True)
    templates.filters |= {"printable": printable, "kept_together": kept_together}
    return templates.get_template(template).render(
        report=report, style=PRINT, png=lambda figure: base64.b64encode(report.pictures[figure]).decode(), **values
    )


def fragment(blocks: Iterable[Printed]) -> str:
    return '<meta charset="utf-8">' + _render("blocks.html", Report(""), blocks=blocks)


def write(report: Report, file: BinaryIO) -> None:
    # In a style sheet, only escapes keep a title from being read as a rule or a tag.
    running_title = "".join(f"\\{ord(char):06x}" for char in shortened(report.title, 84))
    file.write(_render("report.html", report, running_title=running_title, scale=one_page_scale(report)).encode())
