"""A score's two distributions in thin bins, drawn again and again, for the figures that judge it as a whole."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from core.stats import intervals
from core.stats.counts import Counts, Floats
from core.stats.memo import Remembering, once, slow
from core.stats.ranking import Ranking


class Curves(NamedTuple):
    """Cases in each bin, highest first, with a row for each draw. `ranked` has each class's mean score in each bin."""

    positives: Floats
    negatives: Floats
    ranked: Floats
    ranking: Ranking

    @property
    def counts(self) -> Counts:
        """When each bin and those above it are flagged."""
        tp, fp = self.positives.cumsum(axis=-1), self.negatives.cumsum(axis=-1)
        return Counts(tp, fp, tp[..., -1:] - tp, fp[..., -1:] - fp)

    def at(self, prevalence: float | None) -> Curves:
        if prevalence is None:
            return self
        positives, negatives = (half / half.sum(axis=-1, keepdims=True) for half in (self.positives, self.negatives))
        return self._replace(positives=prevalence * positives, negatives=(1 - prevalence) * negatives)


OfCurves = Callable[[Curves, float | None], Any]


def auc(curves: Curves, _: float | None) -> Any:
    above = curves.positives.cumsum(axis=-1)
    pairs = (curves.negatives * (above - curves.positives / 2)).sum(axis=-1)
    return pairs / (above[..., -1] * curves.negatives.sum(axis=-1))


def average_precision(curves: Curves, _: float | None) -> Any:
    tp, flagged = curves.positives.cumsum(axis=-1), (curves.positives + curves.negatives).cumsum(axis=-1)
    return (curves.positives * tp / np.maximum(flagged, 1e-30)).sum(axis=-1) / tp[..., -1]


def widest_gap(curves: Curves, _: float | None) -> Any:
    balanced = curves.at(0.5)
    return 2 * abs((balanced.positives - balanced.negatives).cumsum(axis=-1)).max(axis=-1)


class CurveDraws(Remembering, frozen=True, eq=False):
    """`phantoms` weigh one more positive, and one more negative, in each bin. `units` is of the smaller class."""

    estimated: Curves
    drawn: Curves
    phantoms: Floats
    units: float

    @slow
    def moves(self, figure: OfCurves, prevalence: float | None) -> list[Floats]:
        """How far each draw lies from the estimate: with phantoms on the wrong side, and on the right one."""
        # Few units show too little of their own spread. This is close to Student's allowance.
        stretch = 1 + 2.5 / max(self.units, 2)
        with np.errstate(divide="ignore", invalid="ignore"):
            centre = figure(self.estimated, prevalence)
            worse, better = (figure(self._haunted(is_wrong), prevalence) - centre for is_wrong in (True, False))
            if figure is widest_gap:  # Noise lifts a maximum: the draws over the estimate, and that over the truth.
                worse = worse - 2 * max(np.nanmean(figure(self.drawn, prevalence)) - centre, 0)
            return [stretch * worse, stretch * better]

    @once
    def _haunted(self, is_wrong: bool) -> Curves:
        """Half a positive among the negatives, likelier where each stands for more, and half a negative likewise."""
        halves, generator = (
            [self.drawn.positives.copy(), self.drawn.negatives.copy()],
            np.random.default_rng(intervals.SEED),
        )
        draws, seen = np.arange(len(halves[0])), (self.estimated.positives, self.estimated.negatives)
        for side, (half, size) in enumerate(zip(halves, intervals.phantoms(0.5, (2, len(draws))), strict=True)):
            chances = (seen[1 - side] if is_wrong else seen[side]) * self.phantoms[side]
            bins = generator.choice(len(chances), len(draws), p=chances / chances.sum())
            half[draws, bins] += size * self.phantoms[side, bins]
        return self.drawn._replace(positives=halves[0], negatives=halves[1])
