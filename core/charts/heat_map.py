"""The confusion matrix of many classes."""

from collections.abc import Hashable
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from core.charts.chart import Chart, Data, Margins
from core.charts.style import Style
from core.evaluation import ManyClasses
from core.quoting import shortened
from core.wording.actions import Action
from core.wording.numbers import count, percent
from core.wording.selections import Listed, Selection
from core.wording.vocabulary import Vocabulary

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Shading = Literal["counts", "actual", "predicted"]
_MOST_NUMBERED = 12
_LABEL = 28


class HeatMap(Chart, frozen=True, kw_only=True):
    names: tuple[str, ...]
    values: Any
    as_shares: bool
    focus: int | None  # The class to outline.
    axis_names: tuple[str, str]  # Of the rows and of the columns.
    actual_in_rows: bool

    @property
    def backdrop(self) -> Hashable:
        return self.names, self.values.tobytes(), self.as_shares, self.axis_names

    def draw(self, axes: Axes, style: Style) -> None:
        from matplotlib.colors import LinearSegmentedColormap

        size = len(self.names)
        # The square root keeps a few mistakes visible beside a strong diagonal.
        depth = np.sqrt(self.values / (self.values.max() or 1))
        colours = LinearSegmentedColormap.from_list("", [style.surface, style.accent])
        edges = np.arange(size + 1) - 0.5
        axes.pcolormesh(edges, edges, depth, cmap=colours, vmin=0, vmax=1, edgecolors=style.window, linewidth=0.3)
        axes.set(xlim=(-0.5, size - 0.5), ylim=(size - 0.5, -0.5))
        look: dict[str, Any] = {"ha": "right", "va": "center", "color": style.text, "size": 8.5 if size <= 25 else 7.5}
        for at, name in enumerate(shortened(name, _LABEL) for name in self.names):
            axes.annotate(name, (-0.5, at), (-4, 0), textcoords="offset points", annotation_clip=False, **look)
            turned = {"rotation": 45 if size <= 25 else 90, "rotation_mode": "anchor", **look}
            axes.annotate(name, (at, size - 0.5), (0, -6), textcoords="offset points", annotation_clip=False, **turned)
        axes.text(
            0.5,
            1.01,
            f"Rows: {self.axis_names[0]}. Columns: {self.axis_names[1]}.",
            transform=axes.transAxes,
            ha="center",
            va="bottom",
            color=style.muted,
        )
        for (row, column), value in np.ndenumerate(self.values if size <= _MOST_NUMBERED else []):
            text = percent(value, 0) if self.as_shares else count(value)
            colour = style.surface if depth[row, column] > 0.7 else style.text if value else style.muted
            axes.text(
                column,
                row,
                text,
                ha="center",
                va="center",
                color=colour,
                size=min(9.5, 230 / size / max(len(text), 3) * 1.6),
            )

    def overlay(self, axes: Axes, style: Style) -> list[Any]:
        if self.focus is None:
            return []
        x, y = np.array([0, 1, 1, 0, 0]) * len(self.names) - 0.5, np.array([0, 0, 1, 1, 0]) + self.focus - 0.5
        return axes.plot(*((x, y) if self.actual_in_rows else (y, x)), color=style.fn, lw=1.4, clip_on=False)

    def data(self) -> Data:
        return ("", *self.names), [(name, *row) for name, row in zip(self.names, self.values.tolist(), strict=True)]


def heat_map(evaluation: ManyClasses, shading: Shading, is_outlined: bool = True) -> Chart:
    """It lies the same way as the 2×2 table beside it."""
    matrix, order, project = evaluation.classes.matrix, evaluation.order, evaluation.project
    names, actual_in_rows = tuple(evaluation.dataset.classes[at] for at in order), project.transposed
    totals = 1 if shading == "counts" else np.maximum(matrix.sum(axis=int(shading == "actual"), keepdims=True), 1)
    room = 16 + 6 * max(len(shortened(name, _LABEL)) for name in names)
    axis_names = Vocabulary(project).terms["actual"], "predicted"

    def classes_at(x: float, y: float) -> tuple[int, int]:
        """The places of the actual and of the predicted class."""
        column, row = (min(max(round(at), 0), len(names) - 1) for at in (x, y))
        return (row, column) if actual_in_rows else (column, row)

    def readout(x: float, y: float) -> str:
        actual, predicted = classes_at(x, y)
        return f"“{names[actual]}” predicted as “{names[predicted]}”: {count(matrix[actual, predicted])}"

    return HeatMap(
        title={"counts": "Counts", "actual": "% of each class", "predicted": "% of each prediction"}[shading],
        summary=f"{len(names)} classes; {count(matrix.trace())} of {count(matrix.sum())} lie on the diagonal.",
        margins=Margins(room, room if len(names) > 25 else int(room * 0.75) + 8, 10, 22),
        square=True,
        height=room + max(250, min(30 * len(names), 400), 12 * len(names) + 30),
        drags="class",
        pick=lambda x, y: order[classes_at(x, y)[0]],
        readout=lambda x, y: f"{readout(x, y)}\nDouble-click to list them",
        opens=lambda x, y: Action.CASES.of(Selection(Listed.CELL, tuple(order[at] for at in classes_at(x, y)))),
        names=names,
        values=matrix / totals if actual_in_rows else (matrix / totals).T,
        as_shares=shading != "counts",
        focus=order.index(project.focus_class) if is_outlined else None,
        axis_names=axis_names if actual_in_rows else axis_names[::-1],
        actual_in_rows=actual_in_rows,
    )
