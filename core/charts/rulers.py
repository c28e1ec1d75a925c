"""The edges of a plot: ticks, their words, a label and a grid. matplotlib's own take most of a chart's time."""

from collections.abc import Mapping
from typing import Any, Literal

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import XAxis, YAxis
from matplotlib.transforms import offset_copy

from core.charts.chart import stroke
from core.charts.style import Style

# In points.
_TICK, _GAP, _LETTER, _LINE = 3, 3.5, 5.4, 9


def _nothing(*_: Any, **__: Any) -> None:
    pass


class _Across(XAxis):
    set_clip_path = _nothing


class _Up(YAxis):
    set_clip_path = _nothing


class BareAxes(Axes):
    """Without the calls that would make matplotlib's ticks, which are never drawn."""

    grid = tick_params = _nothing

    def _init_axis(self) -> None:
        self.xaxis, self.yaxis = _Across(self), _Up(self)


def rule(
    axes: Axes, style: Style, which: Literal["x", "y"], ticks: Mapping[Any, str], label: str = "", grid: bool = False
) -> None:
    is_across = which == "x"
    edge, figure = axes.get_xaxis_transform() if is_across else axes.get_yaxis_transform(), axes.get_figure(root=True)
    depth = (axes.bbox.height if is_across else axes.bbox.width) * 72 / axes.figure.dpi

    def turned[Value](along: Value, inwards: Value) -> tuple[Value, Value]:
        return (along, inwards) if is_across else (inwards, along)

    def marks(length: float, colour: str, alpha: float = 1) -> None:
        along, inwards = np.repeat(list(ticks), 3), np.tile([0, length, np.nan], len(ticks))
        stroke(axes, *turned(along, inwards), edge, False, 1.5, color=colour, lw=0.8, alpha=alpha)

    stroke(axes, *turned([0, 1], [0, 0]), axes.transAxes, False, 2.5, color=style.axis, lw=0.8)
    marks(-_TICK / depth, style.axis)
    if grid:
        marks(1, style.border, 0.5)
    outside = offset_copy(edge, figure, *turned(0, -_TICK - _GAP), units="points")
    side, height = ("center", "top") if is_across else ("right", "center_baseline")
    for place, text in ticks.items():
        axes.text(*turned(place, 0), text, transform=outside, ha=side, va=height, color=style.muted)
    if label:
        taken = (
            _LINE
            if is_across
            else _LETTER * max((len(text) + text.count("%") / 2 for text in ticks.values()), default=0)
        )
        beyond = offset_copy(axes.transAxes, figure, *turned(0, -_TICK - 2 * _GAP - taken), units="points")
        axes.text(
            *turned(0.5, 0),
            label,
            transform=beyond,
            ha="center",
            va="top" if is_across else "bottom",
            rotation=0 if is_across else 90,
            rotation_mode="anchor",
            color=style.muted,
        )
