"""A paper's figures as separate files, which is how journals want them."""

import zipfile
from typing import BinaryIO

from core.charts.render import ONE_COLUMN, TWO_COLUMNS, picture
from core.errors import InputError
from core.reports.report import Report


def write(report: Report, file: BinaryIO) -> None:
    if not report.figures:
        raise InputError("The report has no figures. Tick a section that has one.")
    with zipfile.ZipFile(file, "w") as archive:
        for at, figure in enumerate(report.figures):
            report.progress(at / len(report.figures))
            sheet = ONE_COLUMN if figure.chart.square and len(figure.chart.legend) <= 3 else TWO_COLUMNS
            for kind in ("tiff", "pdf"):
                archive.writestr(f"Figure {at + 1}.{kind}", picture(figure.chart, sheet, kind))
        archive.writestr("Captions.txt", "\n\n".join(figure.caption for figure in report.figures) + "\n")
