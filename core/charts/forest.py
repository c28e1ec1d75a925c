"""A forest plot: one estimate with its interval on each line."""

from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from msgspec.structs import replace

from core.charts.chart import Axis, Chart, Data, Key, Margins, stroke, whiskers
from core.charts.style import Style
from core.quoting import shortened
from core.stats.intervals import Estimate
from core.stats.metric import Metric
from core.wording.numbers import with_interval

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Line(NamedTuple):
    name: str
    estimate: Estimate
    stands_out: bool = False


class Forest(Chart, frozen=True, kw_only=True):
    lines: tuple[Line, ...]
    x: Axis
    reference: float | None

    @property
    def backdrop(self) -> Hashable:
        return self.x, tuple(line.name for line in self.lines)

    def draw(self, axes: Axes, style: Style) -> None:
        self.x.apply(axes, style, "x", grid=True)
        axes.set(ylim=(len(self.lines) - 0.5, -0.5))
        for at, line in enumerate(self.lines):
            place = axes.get_yaxis_transform()
            axes.text(-0.015, at, shortened(line.name, 32), transform=place, ha="right", va="center", color=style.text)

    def overlay(self, axes: Axes, style: Style) -> list[Any]:
        artists: list[Any] = []
        for stands_out, colour, marker in ((False, style.accent, "o"), (True, style.fn, "D")):
            shown = [
                (at, *line.estimate.span)
                for at, line in enumerate(self.lines)
                if line.estimate.span and line.stands_out == stands_out
            ]
            if shown:
                y, *figures = np.array(shown).T
                value, low, high = np.clip(figures, self.x.low, self.x.high)
                artists.append(stroke(axes, *whiskers(low, high, y), color=colour, lw=1.6))
                artists.append(stroke(axes, value, y, clip_on=False, marker=marker, color=colour, ms=5.5))
        if self.reference is not None:
            artists.append(stroke(axes, [self.reference] * 2, axes.get_ylim(), color=style.text, lw=1, ls="dashed"))
        return artists

    def data(self) -> Data:
        rows: list[tuple[str | float, ...]] = [(line.name, *(line.estimate.span or ("",) * 3)) for line in self.lines]
        return ("Name", "Estimate", "Lower limit", "Upper limit"), rows


def forest(
    title: str, lines: Sequence[Line], of: Metric, label: str, overall: float | None = None, its_name: str = "Overall"
) -> Chart:
    axis = Axis(label, *of.bounds, percent=of.unit == "percent")
    lowest = min((line.estimate.span[1] for line in lines if line.estimate.span), default=0)
    if of.bounds == (0, 1) and lowest > 0.5:  # Good results would otherwise huddle at one end.
        axis = replace(axis, low=0.5)
    elif of.bounds == (0, 1) and max((line.estimate.high or 0 for line in lines), default=1) < 0.5:
        axis = replace(axis, high=0.5)
    if of.unit == "ratio":
        axis = Axis.of_ratios(f"{label} (log scale)", (end for line in lines for end in line.estimate.span or ()))
    legend = [Key(its_name, "text", "dashed")] * (overall is not None)
    legend += [Key("Differs by more than chance", "fn", "diamond")] * any(line.stands_out for line in lines)
    longest = max(sum(1 if ord(char) < 0x2E80 else 1.8 for char in shortened(line.name, 32)) for line in lines)
    return Forest(
        title=title,
        summary="; ".join(f"{line.name}: {with_interval(line.estimate, of.unit)}" for line in lines),
        legend=tuple(legend),
        margins=Margins(left=int(20 + 6.8 * longest), right=22),
        height=max(150, 52 + (22 if len(lines) <= 20 else 16) * len(lines)),
        lines=tuple(lines),
        x=axis,
        reference=overall if overall is not None and axis.low <= overall <= axis.high else None,
    )
