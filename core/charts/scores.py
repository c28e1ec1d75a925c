"""Where the scores fall: the axis that the slider and the charts share, and the two distributions."""

import math
from collections.abc import Hashable
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from msgspec.structs import replace

from core.charts.chart import Axis, Chart, Data, Key, Margins, Tag, area, pixel_size
from core.charts.lines import handle
from core.charts.style import Style
from core.evaluation import Scored
from core.quoting import shortened
from core.stats.counts import OUTCOMES, Counts, Floats
from core.stats.memo import once
from core.wording import numbers
from core.wording.decisions import threshold_text
from core.wording.scores import score_text
from core.wording.vocabulary import Vocabulary

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_BINS = 40
_FEW_VALUES = 25
_LINE = 18  # Pixels.


class _Titres(Axis, frozen=True):
    """Its `words` stand at these `places`."""

    places: tuple[float, ...] = ()

    def tick_text(self, value: float) -> str:
        return self.words[int(abs(np.array(self.places) - value).argmin())]

    def ticks(self, pixels: float, which: Literal["x", "y"]) -> list[float]:
        return list(self.places[:: math.ceil(len(self.places) * 8 * max(map(len, self.words)) / pixels)])


def _titres(evaluation: Scored, label: str, scores: Floats) -> Axis:
    """Each dilution is a step. Results such as "Neg" and "<1:40" get a step of their own."""
    ranking, scores = (
        evaluation.ranking,
        scores[np.unique(np.linspace(0, len(scores) - 1, _FEW_VALUES).round().astype(int))],
    )
    step = float((scores[1:] / scores[:-1]).min()) if len(scores) > 1 else 2
    marks = {float(score): score_text(evaluation.model, score) for score in scores}
    passed = ranking.counts_at(np.array([-np.inf, *_just_outside(evaluation), np.inf]))
    below, _, above = np.diff(passed.tp + passed.fp)
    marks |= {scores[0] / step: f"<{marks[scores[0]]}"} if below else {}
    marks |= {scores[-1] * step: f">{marks[scores[-1]]}"} if above else {}
    places, margin = tuple(sorted(marks)), step**0.5
    words = tuple(marks[place] for place in places)
    return _Titres(label, places[0] / margin, places[-1] * margin, False, True, words, places)


def _just_outside(evaluation: Scored) -> tuple[float, float]:
    """Two thresholds between which lie all the measured scores, and none that is beyond a limit."""
    scores, is_upward = evaluation.ranking.curve[0], evaluation.ranking.sign > 0
    low, high = float(scores.min()), float(scores.max())
    return (low, math.nextafter(high, math.inf)) if is_upward else (math.nextafter(low, -math.inf), high)


@once
def score_axis(evaluation: Scored) -> Axis:
    """Logarithmic when most scores would otherwise crowd into the first few pixels."""
    ranking, label = evaluation.ranking, shortened(evaluation.model.name, 40)
    scores, (low, high) = np.sort(ranking.curve[0]), ranking.extent
    if evaluation.model.is_titre and len(scores) and scores[0] > 0:
        return _titres(evaluation, label, scores)
    if len(scores) <= _FEW_VALUES:
        gap = float(np.diff(scores).min()) if len(scores) > 1 else max(abs(low), 1)
        low, high = low - gap / 2, high + gap / 2
    elif low >= 0 and high > 0:
        medians = sorted(
            ranking.sign * half.at_rank(half.total // 2)
            for half in (ranking.positives, ranking.negatives)
            if half.total
        )
        # Of cases, not of distinct scores: half of the cases can share the lowest few.
        spaced = np.concatenate([half.spaced(400) for half in (ranking.positives, ranking.negatives)])
        spaced = np.sort((ranking.sign * spaced).clip(low, high))
        above_zero = spaced[spaced > 0]
        # The few very lowest scores share the first bar, so that they do not stretch the axis.
        start = max(above_zero[len(above_zero) // 25] if len(above_zero) else high, high / 1e6)
        # The upper class makes use of the whole scale, and a measurement's lower class is not all in one bar.
        is_spread = (
            medians[-1] > 0.3 if evaluation.is_probability else medians[-1] > 0.3 * high and medians[0] > high / _BINS
        )
        if medians[0] < high / 15 and high > 50 * start and not is_spread:
            return Axis(f"{label} (log scale)", float(start), high, percent=evaluation.is_percent, log=True)
    if evaluation.is_probability and high - low > 0.3:
        low, high = min(low, 0), max(high, 1)
    return Axis(label, low, high, percent=evaluation.is_percent and low >= 0, words=evaluation.model.order)


def pointed_threshold(evaluation: Scored, value: float) -> float:
    """The threshold that pointing at `value` means: a round number, or the nearest rating."""
    ranking = evaluation.ranking
    scores = ranking.curve[0]
    if len(scores) <= _FEW_VALUES:
        axis = score_axis(evaluation)
        return float(scores[abs(axis.share(scores) - axis.share(value)).argmin()])
    rounded = score_axis(evaluation).rounded(value)
    whole = (scores == scores.round()).all()
    return float(np.clip(round(rounded) if whole else rounded, *ranking.reporting_limits))


def threshold_readout(evaluation: Scored, threshold: float) -> str:
    words, counts = Vocabulary(evaluation.project), evaluation.ranking.counts_at(threshold)
    parts = ", ".join(words.outcome(outcome, counts.cell(outcome)) for outcome in ("tp", "fn", "fp"))
    return f"At {threshold_text(evaluation, threshold)}: {parts}"


def across_axis(evaluation: Scored, axis: Axis) -> tuple[Any, Counts]:
    """Thresholds close enough together that straight lines between them show every step."""
    thresholds = axis.at(np.linspace(0, 1, 240))
    return thresholds, evaluation.ranking.counts_at(thresholds)


def dragging_across(evaluation: Scored) -> dict[str, Any]:
    """What a chart with the score along its foot needs in order to be dragged."""
    return {
        "x": score_axis(evaluation),
        "at": evaluation.threshold,
        "pinned": evaluation.project.pinned,
        "drags": "threshold",
        "pick": lambda x, _: pointed_threshold(evaluation, x),
        "readout": lambda x, _: threshold_readout(evaluation, pointed_threshold(evaluation, x)),
    }


class Distributions(Chart, frozen=True, kw_only=True):
    """Positives above the line and negatives below it, coloured by outcome on each side of the threshold."""

    x: Axis
    y: Axis
    lefts: Floats
    rights: Floats
    heights: tuple[Floats, Floats]
    sides: tuple[str, str]
    splits: tuple[float, float]  # Where the cleared end and where the flagged begin: apart if there is a grey zone.
    second: float | None
    sign: int
    at: float
    pinned: float | None

    @property
    def backdrop(self) -> Hashable:
        return self.x, self.y, self.sides, self.pinned

    def draw(self, axes: Axes, style: Style) -> None:
        """The words get a band of their own above and below the bars, so that they can never collide."""
        self.x.apply(axes, style, "x")
        height, band = pixel_size(axes)[1], _LINE * (2 if style.on_screen else 1) + 4
        room = (self.y.high - self.y.low) * band / max(height - 2 * band, band)
        y = replace(self.y, low=self.y.low - room, high=self.y.high + room)
        y.apply(axes, style, "y", lambda value: y.tick_text(abs(value)) if y.percent or value % 1 == 0 else "")
        axes.axhline(0, color=style.muted, linewidth=0.6)
        handle(axes, style, None, self.pinned)
        for tag in () if style.on_screen else _headings(self.sides):
            place = 0.012, tag.y + tag.rise / height
            axes.text(*place, tag.text, transform=axes.transAxes, va="center", color=style.muted)

    def overlay(self, axes: Axes, style: Style) -> list[Any]:
        x, artists = np.column_stack([self.lefts, self.lefts, self.rights, self.rights]).ravel(), []
        loose, strict = np.clip(self.splits, self.x.low, self.x.high)
        flagged, cleared = (
            (np.maximum(x, strict), np.minimum(x, loose))
            if self.sign > 0
            else (np.minimum(x, strict), np.maximum(x, loose))
        )
        if loose != strict:
            between, above, below = (
                x.clip(*sorted((loose, strict))),
                *(np.outer(bars, [0, 1, 1, 0]).ravel() for bars in self.heights),
            )
            outline = np.append(between, between[::-1]), np.append(above, -below[::-1])
            artists.append(area(axes, *outline, color=style.muted, alpha=0.22))
        sides = ((flagged, 0, 1), (flagged, 1, -1), (cleared, 0, 1), (cleared, 1, -1))
        for outcome, (xs, half, direction) in zip(OUTCOMES, sides, strict=True):
            y = np.outer(direction * self.heights[half], [0, 1, 1, 0]).ravel()
            # Cleared bars are paler, so the two sides differ without colour too.
            artists.append(area(axes, xs, y, color=style.colour(outcome), alpha=1 if xs is flagged else 0.62))
        return artists + [line for at in (self.at, self.second) for line in handle(axes, style, at, has_grip=False)]

    def data(self) -> Data:
        if self.x.words:
            names = map(self.x.tick_text, (self.lefts + self.rights) / 2)
            return (self.x.label, *self.sides), list(zip(names, *(bars.tolist() for bars in self.heights), strict=True))
        return ("From", "To", *self.sides), list(
            map(tuple, np.column_stack([self.lefts, self.rights, *self.heights]).tolist())
        )


def _headings(sides: tuple[str, str]) -> tuple[Tag, ...]:
    return Tag(sides[0], 0, 1, "muted", -_LINE // 2, 12), Tag(sides[1], 0, 0, "muted", _LINE // 2, 12)


def _tags(loose: Scored, strict: Scored, axis: Axis, words: Vocabulary) -> tuple[Tag, ...]:
    """Each outcome's count in its own corner, and each threshold on its line."""
    flagged, rise = int(strict.ranking.sign > 0), _LINE * 3 // 2
    counts = loose.counts._replace(tp=strict.counts.tp, fp=strict.counts.fp)
    corners = zip(OUTCOMES, (flagged, flagged, 1 - flagged, 1 - flagged), (1, 0, 1, 0), strict=True)
    return (
        *(Tag(words.outcome(key, counts.cell(key)), x, y, key, -rise if y else rise) for key, x, y in corners),
        *(
            Tag(threshold_text(strict, at), float(axis.share(at)), 1, rise=11, is_centred=True, is_grip=True)
            for at in dict.fromkeys((loose.threshold, strict.threshold))
        ),
    )


def _nearer(evaluation: Scored, axis: Axis, x: float) -> str:
    second = evaluation.second or evaluation
    first, other = (abs(axis.share(each.threshold) - axis.share(x)) for each in (evaluation, second))
    return "second" if other < first else "threshold"


def distributions(evaluation: Scored, as_shares: bool = False, start: float | None = None) -> Chart:
    """`start` is where the threshold was moved from."""
    words, ranking, dragging = Vocabulary(evaluation.project), evaluation.ranking, dragging_across(evaluation)
    axis, scores, (loose, strict) = dragging["x"], np.sort(ranking.curve[0]), evaluation.edges
    splits = [loose.threshold, strict.threshold]
    if len(scores) <= _FEW_VALUES:
        places = np.array(axis.places) if isinstance(axis, _Titres) else scores
        shares = axis.share(places)
        half_width = 0.4 * (float(np.diff(shares).min()) if len(shares) > 1 else 1)
        lefts, rights = axis.at(shares - half_width), axis.at(shares + half_width)
        edges = np.clip((places[1:] + places[:-1]) / 2, *_just_outside(evaluation))
        starts = lefts if ranking.sign > 0 else rights
        flagged = (starts[ranking.sign * places >= ranking.sign * split] for split in splits)
        splits = [each[:: ranking.sign][0] if len(each) else ranking.nobody for each in flagged]
    else:
        bins = min(_BINS, max(12, int(ranking.counts_at(0).total ** 0.5 * 1.5)))
        shares = np.linspace(0, 1, bins + 1)
        lefts, rights, edges = (
            axis.at(shares[:-1] + 0.06 / bins),
            axis.at(shares[1:] - 0.06 / bins),
            axis.at(shares[1:-1]),
        )
    passed: Counts = ranking.counts_at(np.concatenate(([-np.inf], edges, [np.inf])))
    totals = (ranking.positives.total, ranking.negatives.total)
    above, below = (
        abs(np.diff(cell)) / (max(total, 1) if as_shares else 1) for cell, total in zip(passed[:2], totals, strict=True)
    )
    dragging["pinned"] = start if loose is strict else None
    tallest = max(above.max(), below.max())
    top, bottom = (float(bars.max() + tallest / 50) for bars in (above, below))
    counts = evaluation.counts
    sides = (
        f"{words.terms['actual_axis']} “{shortened(words.label(True), 40)}” ({numbers.count(counts.positives)})",
        f"{words.terms['actual_axis']} “{shortened(words.label(False), 40)}” ({numbers.count(counts.negatives)})",
    )
    return Distributions(
        title="Where the scores fall",
        summary=threshold_readout(evaluation, evaluation.threshold),
        legend=tuple(Key(words.outcome(outcome), outcome) for outcome in ("tp", "fn", "fp", "tn")),
        y=Axis("Share of the class" if as_shares else words.title("cases"), -bottom, top, percent=as_shares),
        lefts=lefts,
        rights=rights,
        heights=(above, below),
        sides=sides,
        splits=(splits[0], splits[1]),
        second=None if loose is strict or not evaluation.second else evaluation.second.threshold,
        grabs=lambda x, _: _nearer(evaluation, axis, x) if loose is not strict else "threshold",
        tags=_headings(sides) + _tags(loose, strict, axis, words),
        margins=Margins(top=26),
        sign=ranking.sign,
        **dragging,
    )
