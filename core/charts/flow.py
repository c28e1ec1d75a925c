"""The flow of participants, from the rows read to the four cells."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from core.charts.chart import Chart, Data, pixel_axes
from core.charts.style import Style

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, kw_only=True, eq=False)
class Flow(Chart):
    """Each box is a text. `branches` pairs a result with how its cases divide."""

    entered: str
    left_out: str
    analysed: str
    branches: tuple[tuple[str, str], ...]

    @property
    def backdrop(self) -> Hashable:
        return self.entered, self.left_out, self.analysed, self.branches

    def draw(self, axes: "Axes", style: Style) -> None:
        width, height = pixel_axes(axes)
        frame = {"boxstyle": "round,pad=0.55", "facecolor": style.surface, "edgecolor": style.muted, "linewidth": 0.8}

        def box(text: str, x: float, y: float, *route: tuple[float, float]) -> None:
            xs, ys = zip(*route, (x, y), strict=True)
            axes.plot([at * width for at in xs], [at * height for at in ys], color=style.muted, lw=0.8)
            axes.text(
                x * width, y * height, text, ha="center", va="center", color=style.text, bbox=frame, linespacing=1.4
            )

        box(self.entered, 0.5, 0.06)
        box(self.left_out, 0.8, 0.21, (0.5, 0.21))
        box(self.analysed, 0.5, 0.37, (0.5, 0.06))
        for at, (result, division) in enumerate(self.branches):
            x = (at + 0.5) / len(self.branches)
            box(result, x, 0.62, (0.5, 0.37), (0.5, 0.49), (x, 0.49))
            box(division, x, 0.87, (x, 0.62))

    def data(self) -> Data:
        boxes = (self.entered, self.left_out, self.analysed, *(": ".join(branch) for branch in self.branches))
        return ("Step",), [(text.replace("\n", "; "),) for text in boxes]
