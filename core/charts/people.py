"""Pictures of the story's people: an icon array, ringed dots, and a tree for crowds too large for dots."""

import math
import textwrap
from collections.abc import Hashable
from typing import TYPE_CHECKING, Any

import numpy as np

from core.charts.chart import Chart, Data, Key, Margins, Tag, pixel_axes, stroke
from core.charts.style import Style
from core.evaluation import Evaluation
from core.quoting import shortened
from core.stats.counts import Counts, Outcome, half_up
from core.wording.decisions import projection
from core.wording.numbers import count
from core.wording.story import crowd
from core.wording.vocabulary import Vocabulary

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_ICONS = 1000
_ORDER: tuple[Outcome, ...] = ("tp", "fn", "fp", "tn")
_FLAGGED = ("tp", "fp")  # Their dots are filled, in every picture.
_WIDEST_STEP, _TREE_HEIGHT = 56, 340
_POINTS_PER_PIXEL = 0.75
_HEADING, _LINE = 22, 15
_ROWS = ((30, 5), (120, 10), (300, 15), (600, 20), (MOST_ICONS, 25))  # For up to so many dots.


def _rows(people: Counts) -> int:
    return next(rows for most, rows in _ROWS if people.total <= most)


class Crowd(Chart, frozen=True, kw_only=True):
    people: Counts
    classes: tuple[str, str]
    outcomes: tuple[str, ...]

    def data(self) -> Data:
        return ("Outcome", "Number"), [
            (name, self.people.cell(key)) for name, key in zip(self.outcomes, _ORDER, strict=True)
        ]


class _Dots(Crowd, frozen=True):
    """A dot for each case, under the names of the two classes."""

    SPARE_COLUMNS = 0.0  # For gaps and part-filled columns, so that the dots keep their size as the counts change.

    @property
    def rows(self) -> int:
        return _rows(self.people)

    @property
    def _top(self) -> int:
        """The height of the classes' names."""
        return _HEADING + _LINE * max(name.count("\n") for name in self.classes)

    @property
    def backdrop(self) -> Hashable:
        return self.SPARE_COLUMNS, self.classes, not self.people.positives, not self.people.negatives

    def _reach(self, axes: Axes) -> float:
        """The width under the headings. It does not depend on the counts, so typing does not redraw them."""
        return float(min(axes.get_xlim()[1], max(1.3 * axes.get_ylim()[0], 300)))

    def _spacing(self, axes: Axes) -> tuple[float, float]:
        """The distance between dots, and the width that they can take up."""
        columns = self.people.total / self.rows + self.SPARE_COLUMNS * (self.rows / 10) ** 0.6
        step = min(self._reach(axes) / columns, (axes.get_ylim()[0] - self._top) / self.rows, _WIDEST_STEP)
        return step, self._reach(axes)

    def draw(self, axes: Axes, style: Style) -> None:
        width, _ = pixel_axes(axes)
        reach = self._reach(axes) / 2
        sizes = (self.people.positives, self.people.negatives)
        for name, cases, x, side in zip(self.classes, sizes, (-reach, reach), ("left", "right"), strict=True):
            axes.text(width / 2 + x, self._top - 8, name if cases else "", ha=side, color=style.muted, size=9)

    def _dots(self, axes: Axes, style: Style, outcome: Outcome, x: Any, y: Any) -> Any:
        colour, size = style.colour(outcome), self._spacing(axes)[0] * 0.76
        edge, face = max(size * 0.075, 0.7), colour if outcome in _FLAGGED else "none"
        return stroke(axes, x, y, marker="o", ms=size * _POINTS_PER_PIXEL - edge, mfc=face, mec=colour, mew=edge)


class IconArray(_Dots, frozen=True):
    SPARE_COLUMNS = 2.5

    def overlay(self, axes: Axes, style: Style) -> list[Any]:
        people, (step, width) = self.people, self._spacing(axes)
        before, after = (math.ceil(cases / self.rows) for cases in (people.positives, people.negatives))
        # Each class keeps to its own side, under its heading.
        left, second, artists = (axes.get_xlim()[1] - width) / 2, width / step - after, []
        blocks = (
            (0, before, 0),
            (0, before, half_up(people.tp)),
            (second, after, 0),
            (second, after, half_up(people.fp)),
        )
        for outcome, (offset, across, skipped) in zip(_ORDER, blocks, strict=True):
            row, column = np.divmod(skipped + np.arange(half_up(people.cell(outcome))), max(across, 1))
            x, y = left + (offset + column + 0.5) * step, self._top + (row + 0.5) * step
            artists.append(self._dots(axes, style, outcome, x, y))
        # A rule over each class shows how far its heading reaches: a rare class is narrower than its name.
        for offset, across in ((0, before), (second, after)):
            ends = left + (offset + np.array([0.1, across - 0.1])) * step
            artists += [stroke(axes, ends, [self._top - 3] * 2, color=style.muted, lw=1.2)] if across else []
        return artists


class RingedDots(_Dots, frozen=True):
    """Actual positives on the left, actual negatives on the right, and a ring round those predicted positive."""

    SPARE_COLUMNS = 7.5

    def overlay(self, axes: Axes, style: Style) -> list[Any]:
        from matplotlib.patches import FancyBboxPatch

        people, rows, (step, _) = self.people, self.rows, self._spacing(axes)
        # Left to right: missed, found, false alarms, cleared. The ring's rows are fewer, to leave room for it.
        depths: dict[Outcome, int] = {"fn": rows, "tp": rows - 2, "fp": rows - 2, "tn": rows}
        starts = np.cumsum([0, *(math.ceil(people.cell(outcome) / depth) + 0.7 for outcome, depth in depths.items())])
        left, artists = (axes.get_xlim()[1] - step * (starts[-1] - 0.7)) / 2, []
        for (outcome, depth), start in zip(depths.items(), starts, strict=False):
            column, row = np.divmod(np.arange(half_up(people.cell(outcome))), depth)
            if outcome in ("tp", "fn"):  # Full columns face the middle.
                column = column.max(initial=0) - column
            x, y = left + (start + column + 0.5) * step, self._top + (row + 0.5 + (rows - depth) / 2) * step
            artists.append(self._dots(axes, style, outcome, x, y))
        divide = [left + (starts[2] - 0.35) * step] * 2
        artists.append(
            stroke(axes, divide, [self._top, self._top + rows * step], color=style.muted, lw=0.8, ls="dashed")
        )
        if people.flagged:
            corner = (left + (starts[1] - 0.3) * step, self._top + 0.55 * step)
            size, shape = (
                ((starts[3] - starts[1] - 0.1) * step, (rows - 1.1) * step),
                f"round,pad=0,rounding_size={0.7 * step}",
            )
            artists.append(axes.add_artist(FancyBboxPatch(corner, *size, shape, fill=False, ec=style.text, lw=1.6)))
        return artists


class FrequencyTree(Crowd, frozen=True):
    """Its numbers are its tags."""

    @property
    def backdrop(self) -> Hashable:
        return type(self).__name__, self.classes, self.outcomes

    def _places(self, axes: Axes) -> list[tuple[float, float]]:
        width, height = axes.get_xlim()[1], axes.get_ylim()[0]
        return [(tag.x * width, (1 - tag.y) * height - tag.rise) for tag in self.tags]

    def draw(self, axes: Axes, style: Style) -> None:
        pixel_axes(axes)
        places, names = (
            self._places(axes),
            ["in all", *self.classes, *(textwrap.fill(name, 14) for name in self.outcomes)],
        )
        for index, ((x, y), name) in enumerate(zip(places, names, strict=True)):
            axes.text(x, y + 13, name, ha="center", va="top", color=style.muted, size=9)
            if index:
                parent = (index - 1) // 2
                (left, top), lines = places[parent], names[parent].count("\n")
                axes.plot([left, x], [top + 33 + _LINE * lines, y - 15], color=style.border, lw=1.6)

    def overlay(self, axes: Axes, style: Style) -> list[Any]:
        look: dict[str, Any] = {"ha": "center", "va": "center", "weight": "bold"}
        return [
            axes.text(x, y, tag.text, color=style.colour(tag.colour), size=tag.size * _POINTS_PER_PIXEL, **look)
            for tag, (x, y) in zip(self.tags, self._places(axes), strict=True)
            if not style.on_screen
        ]


def _branches(people: Counts) -> tuple[Tag, ...]:
    size = min(19, 140 // len(count(people.total)))
    nodes = [
        (people.total, 0.5, 1.0, "text", -16),
        (people.positives, 0.24, 0.5, "text", 17),
        (people.negatives, 0.76, 0.5, "text", 17),
        *((people.cell(key), x, 0.0, key, 46) for key, x in zip(_ORDER, (0.11, 0.37, 0.63, 0.89), strict=True)),
    ]
    return tuple(Tag(count(cases), x, y, colour, rise, size, is_centred=True) for cases, x, y, colour, rise in nodes)


def picture(evaluation: Evaluation, ringed: bool = False, scaled: bool = False) -> Chart:
    words, people, prevalence = Vocabulary(evaluation.project), crowd(evaluation, scaled), evaluation.setting.prevalence
    kind = FrequencyTree if people.total > MOST_ICONS else RingedDots if ringed else IconArray
    legend = [Key(words.outcome(key, people.cell(key)), key, "dot" if key in _FLAGGED else "ring") for key in _ORDER]
    summary = ", ".join(key.text for key in legend)
    legend += [Key("ring: flagged", "text", "solid")] if kind is RingedDots else []
    positive, negative = (
        textwrap.fill(f"{words.terms['actual_axis']} {shortened(words.label(side), 36)}", 24) for side in (True, False)
    )
    return kind(
        title=f"Out of {count(people.total)} {words.terms['cases']}{projection(prevalence)}",
        summary=summary,
        legend=() if kind is FrequencyTree else tuple(legend),
        tags=_branches(people) if kind is FrequencyTree else (),
        margins=Margins(4, 4, 4, 4),
        height=250,
        most_height=_TREE_HEIGHT if kind is FrequencyTree else _HEADING + 8 + _WIDEST_STEP * _rows(people),
        tallest=0.85 if kind is IconArray and people.total <= 120 else 0.72,
        people=people,
        classes=(positive, negative),
        outcomes=tuple(words.outcome_word(key, people.cell(key)) for key in _ORDER),
    )
