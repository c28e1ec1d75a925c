"""Put a chart on a matplotlib figure, for the window or for a file."""

import io
import logging
import textwrap
import warnings
from functools import cache
from typing import Any

import matplotlib
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

import resources
from core.charts.chart import PIXELS_PER_INCH, Chart, Key
from core.charts.style import PRINT, Style
from core.quoting import printable

IMAGE_FORMATS = ("png", "svg", "pdf", "tiff")
_COMPRESSION: dict[str, Any] = {
    "png": {"pil_kwargs": {"compress_level": 4}},
    "tiff": {"pil_kwargs": {"compression": "tiff_lzw"}},
}
OTHER_SCRIPTS = (
    *("DejaVu Sans", "Microsoft YaHei", "Yu Gothic", "Malgun Gothic", "Nirmala UI", "Leelawadee UI"),
    *("Arial Unicode MS", "Hiragino Sans", "Noto Sans CJK JP", "WenQuanYi Micro Hei", "Droid Sans Fallback"),
)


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
            "pdf.fonttype": 3,
        }
    )
    logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)  # Fallback fonts often lack a bold.
    warnings.filterwarnings("ignore", "Glyph .* missing from font")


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
    axes = figure.add_axes((box[0] / width, box[1] / height, box[2] / width, box[3] / height), facecolor="none")
    axes.set_autoscale_on(False)
    axes.spines[["top", "right"]].set_visible(False)
    axes.spines[["left", "bottom"]].set_color(style.border)
    axes.tick_params(color=style.border, labelcolor=style.muted, length=3, grid_color=style.border, grid_alpha=0.5)
    for axis in (axes.xaxis, axes.yaxis):
        axis.label.set_color(style.muted)
    chart.draw(axes, style)
    return axes


def _handle(key: Key, style: Style) -> Line2D:
    colour = style.colour(key.colour)
    if key.mark in ("dot", "ring"):
        return Line2D(
            [], [], linestyle="", marker="o", color=colour, markerfacecolor=colour if key.mark == "dot" else "none"
        )
    return Line2D([], [], linestyle=key.mark, color=colour)


def picture(chart: Chart, kind: str = "png", width: int = 640, titled: bool = True, scale: float = 3) -> bytes:
    """A whole chart with its legend, always in the print style."""
    labels = [printable(key.text) for key in chart.legend]
    columns = max(1, min(len(labels), width // (max(map(len, labels), default=0) * 6 + 52)))
    below = -(-len(labels) // columns) * 18 + 8 * bool(labels)
    title = textwrap.wrap(printable(chart.title), width // 8) if titled else []
    above = len(title) * 19 + 10 * titled
    height = max(chart.height, int(width * (0.62 if chart.square else 0.4))) + above + below
    axes = new_axes(chart, PRINT, (width, height), scale, above, below)
    chart.overlay(axes, PRINT)
    figure = axes.get_figure(root=True)
    assert figure is not None
    figure.text(8 / width, 1 - 6 / height, "\n".join(title), va="top", weight="bold", size=10.5, color=PRINT.text)
    if labels:
        handles = [_handle(key, PRINT) for key in chart.legend]
        figure.legend(handles, labels, loc="lower center", ncols=columns, frameon=False, labelcolor=PRINT.text)
    file = io.BytesIO()
    figure.savefig(file, format=kind, dpi=figure.dpi, **_COMPRESSION.get(kind, {}))
    return file.getvalue()
