"""Lines on two axes: the shape of most charts."""

from collections.abc import Hashable
from typing import TYPE_CHECKING, Any

import numpy as np
from msgspec import Struct

from core.charts.chart import Axis, Chart, Data, Key, Mark, area, stroke, whiskers
from core.charts.style import Style

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Series(Struct, frozen=True, eq=False):
    name: str
    x: Any
    y: Any
    colour: str | int = "accent"
    mark: Mark = "solid"
    moving: bool = False
    steps: str = "default"
    limits: tuple[Any, Any] | None = None  # Whiskers for dots, and a band for a line.

    @property
    def key(self) -> Key:
        return Key(self.name, self.colour, self.mark)

    def plot(self, axes: Axes, style: Style) -> list[Any]:
        from matplotlib.cbook import STEP_LOOKUP_MAP

        colour = style.colour(self.colour)
        if self.mark not in ("dot", "ring"):
            width = 1.0 if self.colour == "muted" else 1.7
            line = stroke(axes, *STEP_LOOKUP_MAP[self.steps](self.x, self.y), ls=self.mark, color=colour, lw=width)
            if self.limits is None:
                return [line]
            outline = np.append(self.x, self.x[::-1]), np.append(self.limits[0], self.limits[1][::-1])
            return [area(axes, *outline, color=colour, alpha=0.18), line]
        halo = style.surface if style.on_screen else colour  # In print it would rub out a neighbouring curve.
        face, edge = (colour, halo) if self.mark == "dot" else ("none", colour)
        dots = stroke(
            axes,
            self.x,
            self.y,
            marker="o",
            ms=7.5 if style.on_screen else 5,
            mfc=face,
            mec=edge,
            mew=1.2,
            clip_on=False,
            zorder=4,
        )
        if self.limits is None:
            return [dots]
        return [stroke(axes, *whiskers(*self.limits, self.x)[::-1], color=colour, lw=1.2), dots]


def handle(axes: Axes, style: Style, at: float | None, pinned: float | None = None, has_grip: bool = True) -> list[Any]:
    """The upright line that shows a threshold, with a grip to drag it by."""
    across, (low, high) = axes.get_xaxis_transform(), axes.get_xlim()
    marks: list[tuple[float | None, list[int], dict[str, Any]]] = [(pinned, [0, 1], {"ls": "dotted"}), (at, [0, 1], {})]
    marks += [(at, [1], {"marker": "s", "ms": 7})] if has_grip and style.on_screen else []
    return [
        stroke(axes, [min(max(place, low), high)] * len(y), y, across, False, 5, color=style.text, lw=1.2, **look)
        for place, y, look in marks
        if place is not None
    ]


class LineChart(Chart, frozen=True, kw_only=True):
    x: Axis
    y: Axis
    series: tuple[Series, ...]
    at: float | None = None
    pinned: float | None = None

    @property
    def backdrop(self) -> Hashable:
        fixed = (series for series in self.series if not series.moving)
        return (
            self.x,
            self.y,
            *((s.colour, s.mark, *(np.asarray(v).tobytes() for v in (s.x, s.y, s.limits or ()))) for s in fixed),
        )

    def draw(self, axes: Axes, style: Style) -> None:
        self.x.apply(axes, style, "x")
        self.y.apply(axes, style, "y", grid=True)
        # A little room, so that a line along the very top or the very left is not cut in half.
        axes.set(xlim=(self.x.at(-0.01 if self.square else 0), self.x.high), ylim=(self.y.low, self.y.at(1.015)))
        for series in self.series:
            if not series.moving:
                series.plot(axes, style)

    def overlay(self, axes: Axes, style: Style) -> list[Any]:
        artists = [artist for series in self.series if series.moving for artist in series.plot(axes, style)]
        return artists + handle(axes, style, self.at, self.pinned)

    def data(self) -> Data:
        rows: list[tuple[str | float, ...]] = [
            (series.name, float(x), float(y)) for series in self.series for x, y in zip(series.x, series.y, strict=True)
        ]
        return ("Line", self.x.label, self.y.label or "Value"), rows
