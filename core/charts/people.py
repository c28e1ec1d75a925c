"""Pictures of the imagined population: an icon array, ringed dots, and a tree for crowds too large for dots."""

import math
from collections.abc import Hashable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from core.charts.chart import Chart, Data, Key, Margins, pixel_axes
from core.charts.style import Style
from core.evaluation import Evaluation
from core.quoting import shortened
from core.stats.counts import Counts, Outcome
from core.wording.numbers import count, stated_percent
from core.wording.story import crowd
from core.wording.vocabulary import Vocabulary

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_ICONS = 1000
_ORDER: tuple[Outcome, ...] = ("tp", "fn", "fp", "tn")
_POINTS_PER_PIXEL = 0.75
_HEADING = 22


@dataclass(frozen=True, kw_only=True, eq=False)
class Crowd(Chart):
    people: Counts
    classes: tuple[str, str]
    outcomes: tuple[str, ...]

    @property
    def backdrop(self) -> Hashable:
        return type(self).__name__

    def draw(self, axes: "Axes", style: Style) -> None:
        pixel_axes(axes)

    def data(self) -> Data:
        return ("Outcome", "Number"), [
            (name, self.people.cell(key)) for name, key in zip(self.outcomes, _ORDER, strict=True)
        ]

    def _dots(
        self, axes: "Axes", style: Style, outcome: Outcome, x: Any, y: Any, size: float, filled: bool
    ) -> list[Any]:
        colour, edge = style.colour(outcome), max(size * 0.075, 0.7)
        face = colour if filled else "none"
        return axes.plot(x, y, "o", ms=size * _POINTS_PER_PIXEL - edge, mfc=face, mec=colour, mew=edge, clip_on=False)

    def _headings(self, axes: "Axes", style: Style, left: float, right: float, top: float) -> list[Any]:
        spare = max(min(300, axes.get_xlim()[1]) - (right - left), 0) / 2  # So that the two never meet.
        left, right = left - spare, right + spare
        ends = zip(
            self.classes, (left, right), ("left", "right"), (self.people.positives, self.people.negatives), strict=True
        )
        return [
            axes.text(x, top - 7, name, ha=side, color=style.muted, size=9) for name, x, side, cases in ends if cases
        ]


class IconArray(Crowd):
    def overlay(self, axes: "Axes", style: Style) -> list[Any]:
        width, height, people = axes.get_xlim()[1], axes.get_ylim()[0], self.people
        rows = 10 if people.total <= 100 else 25
        before = math.ceil(people.positives / rows)
        start = before + 0.5 * bool(people.positives and people.negatives)
        columns = start + math.ceil(people.negatives / rows)
        step = min(width / columns, (height - _HEADING) / rows, 44)
        left, top, artists = (width - step * columns) / 2, _HEADING + min((height - _HEADING - step * rows) / 2, 24), []
        blocks = (
            (0, before, 0),
            (0, before, people.tp),
            (start, columns - start, 0),
            (start, columns - start, people.fp),
        )
        for outcome, (offset, across, skipped) in zip(_ORDER, blocks, strict=True):
            row, column = np.divmod(skipped + np.arange(people.cell(outcome)), max(across, 1))
            x, y = left + (offset + column + 0.5) * step, top + (row + 0.5) * step
            artists += self._dots(axes, style, outcome, x, y, step * 0.76, filled=outcome in ("tp", "fp"))
        return artists + self._headings(axes, style, left + 2, width - left - 2, top)


class RingedDots(Crowd):
    """Actual positives on the left, actual negatives on the right, and a ring round those predicted positive."""

    def overlay(self, axes: "Axes", style: Style) -> list[Any]:
        from matplotlib.patches import FancyBboxPatch

        width, height, people = axes.get_xlim()[1], axes.get_ylim()[0], self.people
        rows = 10 if people.total <= 100 else 25
        # Left to right: missed, found, false alarms, cleared. The ring's rows are fewer, to leave room for it.
        order: tuple[Outcome, ...] = ("fn", "tp", "fp", "tn")
        depths = (rows, rows - 2, rows - 2, rows)
        spans = [math.ceil(people.cell(outcome) / depth) for outcome, depth in zip(order, depths, strict=True)]
        starts = np.cumsum([0, *(span + 0.7 for span in spans)])
        step = min((width - 8) / (starts[-1] - 0.7), (height - _HEADING) / rows, 44)
        left, top, artists = (
            (width - step * (starts[-1] - 0.7)) / 2,
            _HEADING + min((height - _HEADING - step * rows) / 2, 24),
            [],
        )
        for outcome, depth, start in zip(order, depths, starts, strict=False):
            column, row = np.divmod(np.arange(people.cell(outcome)), depth)
            column = (
                column.max(initial=0) - column if outcome in ("fn", "tp") else column
            )  # Full columns face the middle.
            x, y = left + (start + column + 0.5) * step, top + (row + 0.5 + (rows - depth) / 2) * step
            artists += self._dots(axes, style, outcome, x, y, step * 0.7, filled=outcome in ("tp", "fn"))
        divide = left + (starts[2] - 0.35) * step
        artists += axes.plot([divide] * 2, [top - 14, top + rows * step], color=style.muted, lw=0.8, ls="dashed")
        if people.flagged:
            corner = (left + (starts[1] - 0.3) * step, top + 0.55 * step)
            size = ((starts[3] - starts[1] - 0.1) * step, (rows - 1.1) * step)
            ring = FancyBboxPatch(
                corner, *size, f"round,pad=0,rounding_size={0.7 * step}", fill=False, ec=style.text, lw=1.6
            )
            artists.append(axes.add_patch(ring))
        return artists + self._headings(axes, style, left, width - left, top)


class FrequencyTree(Crowd):
    @property
    def backdrop(self) -> Hashable:
        return type(self).__name__, self.classes, self.outcomes

    def _nodes(self, axes: "Axes") -> list[tuple[float, float, str, int, str]]:
        width, height, people = axes.get_xlim()[1], axes.get_ylim()[0], self.people
        gap = min((height - 60) / 2, 130)
        top = (height - 2 * gap) / 2 - 8
        leaves = zip((0.11, 0.37, 0.63, 0.89), self.outcomes, _ORDER, strict=True)
        return [
            (width / 2, top, "in all", people.total, "text"),
            (width * 0.24, top + gap, self.classes[0], people.positives, "text"),
            (width * 0.76, top + gap, self.classes[1], people.negatives, "text"),
            *(
                (width * x, top + 2 * gap, name.replace("r p", "r\np").replace("t p", "t\np"), people.cell(key), key)
                for x, name, key in leaves
            ),
        ]

    def draw(self, axes: "Axes", style: Style) -> None:
        pixel_axes(axes)
        nodes = self._nodes(axes)
        for index, (x, y, name, _, _) in enumerate(nodes):
            axes.text(x, y + 8, name, ha="center", va="top", color=style.muted, size=9)
            if index:
                parent = nodes[(index - 1) // 2]
                axes.plot([parent[0], x], [parent[1] + 28, y - 20], color=style.border, lw=1.6)

    def overlay(self, axes: "Axes", style: Style) -> list[Any]:
        size = min(14, axes.get_xlim()[1] / 3 / len(count(self.people.total)))
        return [
            axes.text(x, y + 2, count(cases), ha="center", color=style.colour(colour), size=size, weight="bold")
            for x, y, _, cases, colour in self._nodes(axes)
        ]


def picture(evaluation: Evaluation, ringed: bool = False) -> Chart:
    words, people, prevalence = Vocabulary(evaluation.project), crowd(evaluation), evaluation.setting.prevalence
    kind = FrequencyTree if people.total > MOST_ICONS else RingedDots if ringed else IconArray
    filled = ("tp", "fn") if kind is RingedDots else ("tp", "fp")
    legend = [Key(words.outcome(key, people.cell(key)), key, "dot" if key in filled else "ring") for key in _ORDER]
    summary = ", ".join(key.text for key in legend)
    legend += [Key("ring: flagged", "text", "solid")] if kind is RingedDots else []
    projected = "" if prevalence is None else f", projected at {stated_percent(prevalence)} prevalence"
    positive, negative = (f"{words.terms['actual_axis']} {shortened(words.label(side), 16)}" for side in (True, False))
    return kind(
        title=f"Out of {count(people.total)} {words.terms['cases']}{projected}",
        summary=summary,
        legend=() if kind is FrequencyTree else tuple(legend),
        margins=Margins(4, 4, 4, 4),
        height=250,
        people=people,
        classes=(positive, negative),
        outcomes=tuple(words.outcome(key) for key in _ORDER),
    )
