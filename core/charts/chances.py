"""A crowd before a result is known, beside a crowd that all have that result."""

from collections.abc import Hashable
from typing import TYPE_CHECKING, Any

import numpy as np

from core.charts.chart import Chart, Data, pixel_axes, stroke
from core.charts.style import Style

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_HEADING = 26


class BeforeAndAfter(Chart, frozen=True, kw_only=True):
    crowd: int
    positives: tuple[int, int]
    sides: tuple[str, str]

    @property
    def backdrop(self) -> Hashable:
        return self.sides

    def draw(self, axes: Axes, style: Style) -> None:
        width, _ = pixel_axes(axes)
        for name, middle in zip(self.sides, (0.25, 0.75), strict=True):
            axes.text(width * middle, _HEADING - 10, name, ha="center", color=style.text)

    def overlay(self, axes: Axes, style: Style) -> list[Any]:
        width, height, across = axes.get_xlim()[1], axes.get_ylim()[0], 10 if self.crowd == 100 else 40
        step, artists = min(width * 0.44 / across, (height - _HEADING) * across / self.crowd), []
        row, column = np.divmod(np.arange(self.crowd), across)
        for positives, middle in zip(self.positives, (0.25, 0.75), strict=True):
            x, y = width * middle + (column + 0.5 - across / 2) * step, _HEADING + (row + 0.5) * step
            for part, outcome in ((slice(positives), "tp"), (slice(positives, None), "tn")):
                colour = style.colour(outcome)
                face = colour if outcome == "tp" else "none"
                artists.append(stroke(axes, x[part], y[part], ls="", marker="o", ms=step * 0.52, mfc=face, mec=colour))
        return artists

    def data(self) -> Data:
        rows = zip(self.sides, self.positives, strict=True)
        return ("When", "Positive", "Out of"), [(side, positives, self.crowd) for side, positives in rows]
