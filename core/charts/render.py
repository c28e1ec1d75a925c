"""Put a chart on a matplotlib figure, for the window or for a file."""

import io
import logging
import math
import textwrap
import warnings
from collections.abc import Iterable
from functools import cache
from typing import Any, NamedTuple

import matplotlib
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.text import Text
from PIL import Image

import resources
from core.charts.chart import PIXELS_PER_INCH, Chart, Key
from core.charts.rulers import BareAxes
from core.charts.style import JOURNAL, PRINT, Style
from core.quoting import printable
from core.wording.text import capitalised

_VECTORS = ("svg", "pdf")
_COMPRESSION: dict[str, dict[str, Any]] = {"png": {"compress_level": 4}, "tiff": {"compression": "tiff_lzw"}}
_LETTER, _LINE = 6, 20  # Pixels, about, for legends.
OTHER_SCRIPTS = (
    *("DejaVu Sans", "Microsoft YaHei", "Yu Gothic", "Malgun Gothic", "Nirmala UI", "Leelawadee UI"),
    *("Arial Unicode MS", "Hiragino Sans", "Noto Sans CJK JP", "WenQuanYi Micro Hei", "Droid Sans Fallback"),
)


class Sheet(NamedTuple):
    """What a picture is for. Its type stays at 8.5 points, whatever its width."""

    millimetres: float
    dpi: int
    titled: bool = True

    @property
    def width(self) -> int:
        return round(self.millimetres / 25.4 * PIXELS_PER_INCH)


REPORT = Sheet(169.3, 240)
SLIDE = Sheet(169.3, 384)
# Journals set the title themselves, as a caption.
ONE_COLUMN = Sheet(85, 600, titled=False)
TWO_COLUMNS = Sheet(170, 600, titled=False)


@cache
def prepare() -> None:
    """Settings for the whole process, made once."""
    for path in resources.FONT_FILES:
        font_manager.fontManager.addfont(path)
    installed = set(font_manager.get_font_names())
    matplotlib.rcParams.update(
        {
            "font.family": [resources.FONT_FAMILY, *(name for name in OTHER_SCRIPTS if name in installed)],
            "font.size": 8.5,
            "text.parse_math": False,  # Users' "$5$" is not a formula.
            "text.hinting": "no_hinting",  # Quicker, and the letters are spaced more evenly.
            "pdf.fonttype": 3,
        }
    )
    logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)  # Fallback fonts often lack a bold.
    warnings.filterwarnings("ignore", "Glyph .* missing from font")


@cache
def _own_letters() -> frozenset[str]:
    return frozenset(map(chr, font_manager.get_font(resources.FONT_FILES[0]).get_charmap())) | {"\n"}


def _spare_other_fonts(texts: Iterable[Text]) -> None:
    """matplotlib looks up every fallback font again for each text, though few texts need one."""
    for text in texts:
        if _own_letters().issuperset(text.get_text()):
            text.set_fontfamily(resources.FONT_FAMILY)


def new_axes(
    chart: Chart, style: Style, size: tuple[float, float], scale: float, above: int = 0, below: int = 0
) -> Axes:
    """The fixed layer on a figure of `size` pixels. Set margins cost nothing, unlike a layout engine."""
    prepare()
    width, height = size
    figure = Figure(
        (width / PIXELS_PER_INCH, height / PIXELS_PER_INCH), PIXELS_PER_INCH * scale, facecolor=style.surface
    )
    FigureCanvasAgg(figure)
    left, bottom, right, top = chart.margins
    across, up = max(width - left - right, 10), max(height - bottom - top - above - below, 10)
    spare_across, spare_up = (max(across - up, 0), max(up - across, 0)) if chart.square else (0, 0)
    box = (left + spare_across / 2, bottom + below + spare_up / 2, across - spare_across, up - spare_up)
    shares = box[0] / width, box[1] / height, box[2] / width, box[3] / height
    axes = figure.add_axes(shares, axes_class=BareAxes, facecolor="none")
    axes.set_autoscale_on(False)
    axes.set_axis_off()  # `rulers` draws them.
    chart.draw(axes, style)
    _spare_other_fonts(axes.texts)
    return axes


def _handle(key: Key, style: Style) -> Line2D:
    colour = style.colour(key.colour)
    if key.mark in ("dot", "ring", "diamond"):
        marker, face = "D" if key.mark == "diamond" else "o", "none" if key.mark == "ring" else colour
        return Line2D([], [], linestyle="", marker=marker, color=colour, markerfacecolor=face)
    return Line2D([], [], linestyle=key.mark, color=colour)


def _figure(chart: Chart, sheet: Sheet) -> Figure:
    width, (left, bottom, right, top) = sheet.width, chart.margins
    labels = [textwrap.wrap(printable(key.text), (width - 45) // _LETTER) for key in chart.legend]
    longest = max((len(line) for lines in labels for line in lines), default=0)
    columns = max(1, min(len(labels), width // (longest * _LETTER + 45)))
    detail = "" if sheet.titled else capitalised(chart.detail)
    rows = math.ceil(len(labels) / columns) * max(map(len, labels), default=0) + bool(detail)
    title = textwrap.wrap(printable(chart.heading), width // 8) if sheet.titled else []
    above, below = len(title) * 19 + 10 * sheet.titled, rows * _LINE + 10 * bool(labels) + 12 * bool(detail)
    style = PRINT if sheet.titled else JOURNAL
    body = max(chart.height, int(width * 0.4))
    if chart.square:
        body = min(max(chart.height, 400), width - left - right + top + bottom)
    height = above + body + below
    axes = new_axes(chart, style, (width, height), sheet.dpi / PIXELS_PER_INCH, above, below)
    chart.overlay(axes, style)
    figure = axes.get_figure(root=True)
    assert figure is not None
    figure.text(8 / width, 1 - 6 / height, "\n".join(title), va="top", weight="bold", size=10.5, color=PRINT.text)
    if labels:
        legend = figure.legend(
            [_handle(key, style) for key in chart.legend],
            ["\n".join(lines) for lines in labels],
            title=detail,
            loc="lower center",
            ncols=columns,
            frameon=False,
            labelcolor=style.text,
            handletextpad=0.3,
        )
        _spare_other_fonts((legend.get_title(), *legend.get_texts()))
    _spare_other_fonts(figure.texts)
    return figure


def picture(chart: Chart, sheet: Sheet, kind: str = "png") -> bytes:
    """A whole chart with its legend, always in the print style."""
    figure, file = _figure(chart, sheet), io.BytesIO()
    if kind in _VECTORS:
        figure.savefig(file, format=kind)
    else:  # matplotlib would add an alpha channel, which some journals refuse.
        canvas: Any = figure.canvas
        pixels, size = canvas.print_to_buffer()
        image = Image.frombuffer("RGBA", size, pixels).convert("RGB")
        image.save(file, kind, dpi=(sheet.dpi, sheet.dpi), **_COMPRESSION.get(kind, {}))
    return file.getvalue()
