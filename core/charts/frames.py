"""A chart on the screen. The fixed layer is drawn once, and each frame redraws only the part that has moved."""

import math
from typing import Any, NamedTuple

import numpy as np
from matplotlib.transforms import Bbox

from core.charts.chart import Chart
from core.charts.render import new_axes
from core.charts.shapes import Shape
from core.charts.style import Style

_BLUR = 2  # Pixels that smoothing and snapping may add.


class Box(NamedTuple):
    """In pixels from the top left."""

    left: int
    top: int
    right: int
    bottom: int


class Frames:
    def __init__(self, chart: Chart, style: Style, size: tuple[float, float], scale: float) -> None:
        self.style, self.axes = style, new_axes(chart, style, size, scale)
        surface: Any = self.axes.figure.canvas
        surface.draw()
        self._renderer = surface.get_renderer()
        self.plot = tuple(map(float, self.axes.bbox.bounds))  # In pixels: its left, bottom, width and height.
        self.pixels = np.asarray(surface.buffer_rgba())
        self._fixed, self._moving = self.pixels.copy(), list[Any]()

    def show(self, chart: Chart) -> Box | None:
        """Of a chart with the same backdrop. Gives the part of `pixels` that has changed."""
        before, self._moving = self._moving, chart.overlay(self.axes, self.style)
        if box := self._changed(before, self._moving):
            part, height = np.s_[box.top : box.bottom, box.left : box.right], len(self.pixels)
            self.pixels[part] = self._fixed[part]
            clip = Bbox(np.array([[box.left, height - box.bottom], [box.right, height - box.top]], float))
            for artist in self._moving:
                artist.draw(self._renderer, clip) if isinstance(artist, Shape) else artist.draw(self._renderer)
        for artist in self._moving:
            artist.remove()
        return box

    def _changed(self, before: list[Any], after: list[Any]) -> Box | None:
        height, width, _ = self.pixels.shape
        if len(before) != len(after) or not all(isinstance(artist, Shape) for artist in (*before, *after)):
            return Box(0, 0, width, height)
        moved = [
            (old.differs_at(new), max(old.thickness, new.thickness)) for old, new in zip(before, after, strict=True)
        ]
        points = np.concatenate([np.empty((0, 2)), *(points for points, _ in moved)])
        if not len(points := points[np.isfinite(points).all(axis=1)]):
            return None
        margin = self._renderer.points_to_pixels(max(thickness for places, thickness in moved if len(places))) + _BLUR
        (left, low), (right, high) = np.clip((points.min(0) - margin, points.max(0) + margin), 0, (width, height))
        return Box(math.floor(left), math.floor(height - high), math.ceil(right), math.ceil(height - low))
