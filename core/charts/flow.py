"""The flow of participants, from the rows read to the four cells."""

from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING, Any

from core.charts.chart import Chart, Data, pixel_axes, stroke
from core.charts.style import Style

if TYPE_CHECKING:
    from matplotlib.axes import Axes


_LINE, _BOX, _BRANCHES = 18, 42, 196  # In pixels.


def _depth(loss: str) -> int:
    return _LINE * loss.count("\n") + 2 * _BOX


class Flow(Chart, frozen=True, kw_only=True):
    """Each box is a text. `stages` pairs those lost with those left, and `branches` a result with how it divides."""

    entered: str
    stages: tuple[tuple[str, str], ...]
    branches: tuple[tuple[str, str], ...]

    @staticmethod
    def height_for(stages: Sequence[tuple[str, str]], branches: Sequence[tuple[str, str]]) -> int:
        lines = max(len(division.splitlines()) for _, division in branches)
        below = _LINE * (lines - 3) if lines else -2 * _BOX
        return _BOX + sum(_depth(loss) for loss, _ in stages) + _BRANCHES + below

    @property
    def backdrop(self) -> Hashable:
        return self.entered, self.stages, self.branches

    def draw(self, axes: Axes, style: Style) -> None:
        width, height = pixel_axes(axes)
        scale = height / self.height_for(self.stages, self.branches)
        frame = {"boxstyle": "round,pad=0.55", "facecolor": style.surface, "edgecolor": style.muted, "linewidth": 0.8}

        def line(*route: tuple[float, float]) -> None:
            xs, ys = zip(*route, strict=True)
            stroke(axes, [at * width for at in xs], [at * scale for at in ys], color=style.muted, lw=0.8)

        def box(text: str, x: float, y: float, start: tuple[float, float] | None = None, side: str = "center") -> None:
            """Its arrow stops at its edge."""
            look: dict[str, Any] = {"ha": side, "ma": side, "va": "center", "linespacing": 1.4}
            label = axes.text(x * width, y * scale, text, color=style.text, bbox=frame, **look)
            if start:
                arrow = {"arrowstyle": "-|>", "color": style.muted, "lw": 0.8, "shrinkA": 0, "shrinkB": 5}
                tip = (0, 0.5) if side == "left" else (0.5, 1)
                tail = start[0] * width, start[1] * scale
                axes.annotate("", tip, tail, xycoords=label, textcoords="data", arrowprops=arrow, zorder=2)

        box(self.entered, 0.5, y := _BOX / 2)
        for loss, left in self.stages:
            box(loss, 0.6, y + _depth(loss) / 2, (0.5, y + _depth(loss) / 2), side="left")
            box(left, 0.5, y + _depth(loss), (0.5, y))
            y += _depth(loss)
        for at, (result, division) in enumerate(self.branches):
            x, fork = (at + 0.5) / len(self.branches), y + 0.7 * _BOX
            line((0.5, y), (0.5, fork), (x, fork))
            box(result, x, y + 2 * _BOX, (x, fork))
            if division:
                box(division, x, y + 4.2 * _BOX + _LINE * (division.count("\n") - 2) / 2, (x, y + 2 * _BOX))

    def data(self) -> Data:
        boxes = (self.entered, *(text for stage in self.stages for text in stage), *map(": ".join, self.branches))
        return ("Step",), [(text.replace("\n", "; "),) for text in boxes]
