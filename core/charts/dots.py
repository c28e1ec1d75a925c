"""A dot plot: each case's score in its class's column, with the medians and the threshold."""

import math
import textwrap
from collections.abc import Hashable
from typing import TYPE_CHECKING, Any

import numpy as np
from msgspec.structs import replace

from core.charts.chart import Axis, Chart, Data, Key, Margins, stroke
from core.charts.scores import score_axis
from core.charts.style import Style
from core.evaluation import Scored
from core.findings.spread import quartiles
from core.quoting import quoted, shortened
from core.stats.counts import Floats
from core.stats.ranking import ClassScores
from core.wording.decisions import threshold_text
from core.wording.numbers import count
from core.wording.vocabulary import Vocabulary

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_DOTS = 600  # In a class.
_LEVELS, _WIDEST, _STEP = 60, 0.8, 0.022


def _offsets(heights: Floats) -> Floats:
    """Dots at about one height spread out sideways. The heights are sorted, and are shares of the axis."""
    _, first, level, sizes = np.unique(
        (heights * _LEVELS).round(), return_index=True, return_inverse=True, return_counts=True
    )
    place = np.arange(len(heights)) - first[level]
    zigzag = np.where(place % 2, -(place + 1) / 2, place / 2)
    return np.asarray(zigzag * min(_STEP, _WIDEST / sizes.max(initial=1)))


class DotPlot(Chart, frozen=True, kw_only=True):
    y: Axis
    names: tuple[str, ...]
    scores: tuple[Floats, ...]
    medians: tuple[float, ...]
    threshold: float

    @property
    def backdrop(self) -> Hashable:
        return self.y, self.names, self.threshold, *(scores.tobytes() for scores in self.scores)

    def draw(self, axes: Axes, style: Style) -> None:
        from core.charts.rulers import rule

        self.y.apply(axes, style, "y")
        axes.set(xlim=(-0.6, 1.6), ylim=(self.y.at(-0.03), self.y.at(1.03)))
        rule(axes, style, "x", dict(enumerate(self.names)))
        for at, (scores, median) in enumerate(zip(self.scores, self.medians, strict=True)):
            heights, colour = self.y.share(scores), style.colour("tn" if at else "tp")
            look: dict[str, Any] = {
                "marker": "o",
                "ms": 3.2,
                "mec": colour,
                "mew": 0.6,
                "mfc": "none" if at else colour,
            }
            stroke(axes, at + _offsets(heights), self.y.at(heights), **look)
            stroke(axes, [at - 0.44, at + 0.44], [self.y.at(self.y.share(median))] * 2, color=style.text, lw=1.8)
        if math.isfinite(self.threshold):
            height = self.y.at(self.y.share(self.threshold))
            stroke(axes, axes.get_xlim(), [height] * 2, color=style.text, lw=1, ls="dashed")

    def data(self) -> Data:
        columns = zip(self.names, self.scores, strict=True)
        return ("Class", self.y.label), [(name, float(score)) for name, scores in columns for score in scores]


def _drawn(scores: ClassScores) -> Floats:
    """Where a dot for each case is too many, or cases have weights, they are evenly spaced in rank."""
    dots = min(math.ceil(scores.total), MOST_DOTS)
    return np.asarray(scores.at_rank((np.arange(dots) + 0.5) * scores.total / dots))


def dot_plot(evaluation: Scored) -> Chart:
    """Needs both classes."""
    words, ranking, seen = Vocabulary(evaluation.project), evaluation.ranking, evaluation.observed
    halves, axis = (ranking.positives, ranking.negatives), score_axis(evaluation)
    scores = tuple(np.sort(ranking.sign * _drawn(half)) for half in halves)
    if axis.log:  # The slider's scale leaves out the lowest scores, which would pile up here.
        lowest = min(half[half > 0].min(initial=axis.low) for half in scores)
        axis = replace(axis, low=max(float(lowest), axis.low / 100))
    names = tuple(
        f"{textwrap.fill(shortened(words.label(side), 36), 40)} (n = {count(cases)})"
        for side, cases in ((True, seen.positives), (False, seen.negatives))
    )
    notes = ["each dot is one result"]
    if evaluation.is_weighted:
        notes = ["the dots are weighted to stand for everyone, and n counts those seen"]
    elif max(half.total for half in halves) > MOST_DOTS:
        notes = [f"at most {MOST_DOTS} dots stand for each class"]
    if any(half[0] < axis.low or half[-1] > axis.high for half in scores):
        notes.append("those beyond the scale are at its ends")
    cut = f"Threshold, {threshold_text(evaluation, evaluation.threshold)}"
    return DotPlot(
        title=f"{quoted(evaluation.model.name, 40)} in each class ({'; '.join(notes)})",
        summary=f"A column of dots for each of {' and '.join(names)}.",
        legend=(Key("Median", "text", "solid"), *([Key(cut, "text", "dashed")] * math.isfinite(evaluation.threshold))),
        margins=Margins(left=90 if axis.words else 63, bottom=28),
        height=300,
        y=axis,
        names=names,
        scores=scores,
        medians=tuple(found.median for side in (True, False) if (found := quartiles(evaluation, side))),
        threshold=evaluation.threshold,
    )
