"""A report's charts as PNG files."""

import io
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.figure import Figure as Drawing
from PIL import Image

from core.charts.render import REPORT, _figure
from core.reports.report import Report
from core.sections.blocks import Figure

DPI = 200


def drawing(figure: Figure, dpi: int = DPI) -> Drawing:
    return _figure(figure.chart, REPORT._replace(dpi=dpi, titled=not figure.caption))


def _images(report: Report) -> Iterator[Image.Image]:
    """One surface serves them all, so that its memory and its measured texts are used again."""
    drawings = list(map(drawing, report.figures))
    width, tallest = np.max([each.bbox.size for each in drawings], axis=0).astype(int)
    surface: Any = RendererAgg(width, tallest, DPI)  # type: ignore[no-untyped-call]
    for done, each in enumerate(drawings):
        report.progress(done / len(drawings))
        each.draw(surface)
        rows = np.asarray(surface.buffer_rgba())[-int(each.bbox.height) :]
        yield Image.frombytes("RGB", (width, len(rows)), rows, "raw", "RGBX")


def _png(image: Image.Image) -> bytes:
    image.save(file := io.BytesIO(), "png", dpi=(DPI, DPI), compress_level=2)
    return file.getvalue()


def pngs(report: Report) -> dict[Figure, bytes]:
    """Each is packed on another core while the next is drawn."""
    with ThreadPoolExecutor(1) as packer:
        return dict(zip(report.figures, packer.map(_png, _images(report)), strict=True))
