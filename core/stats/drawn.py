"""Samples whose intervals come from reweighting whole units: a patient's rows, or a sampled row with its weight."""

from collections.abc import Callable
from functools import cache
from typing import Self

import numpy as np
from msgspec.structs import replace

from core.stats import intervals
from core.stats.counts import Counts, Floats
from core.stats.curves import CurveDraws
from core.stats.intervals import Estimate, Limits
from core.stats.metric import FromScores, FromTable, Metric
from core.stats.sample import WRONG, Figure, Sample
from core.stats.techniques import Technique
from core.stats.threads import cached

_UNCHECKED = Estimate.undefined("too little was checked")


class DrawnSample(Sample, frozen=True, kw_only=True, dict=True):
    """`counts` are estimates for everyone. Samples of one file share their draws, so they can be compared in pairs.

    A cell's phantom is what one more unit in it would weigh. It is why no miss among a few checked is no proof of none.
    """

    seen: Counts
    draws: Callable[[], Counts]
    phantoms: Callable[[], Counts]
    shared: Callable[[], Counts] | None = None  # In a pair: phantoms on which the other sample agrees.
    curves: Callable[[], CurveDraws] | None = None
    hopeful: Callable[[], Counts] | None = None  # The draws for the better limit, where they are not the same.
    unchecked: tuple[bool, bool] = (False, False)  # Whether some of the flagged, or of the cleared, have no stand-in.

    @property
    def observed(self) -> Counts:
        return self.seen

    @property
    def is_whole(self) -> bool:
        return not any(self.unchecked)

    def gap_in(self, formula: FromTable | None) -> Estimate | None:
        cells = formula.cells if formula else ("tp", "fn")
        return _UNCHECKED if any(self.unchecked[cell in ("fn", "tn")] for cell in cells) else None

    def mapped(self, function: Callable[..., Counts], *others: Sample) -> Self:
        parts = [part for part in (self, *others) if isinstance(part, DrawnSample)]
        assert len(parts) == 1 + len(others)
        return replace(
            super().mapped(function, *others),
            seen=function(*(part.seen for part in parts)),
            draws=cache(lambda: function(*(part.draws() for part in parts))),
            hopeful=self.hopeful and cache(lambda: function(*((part.hopeful or part.draws)() for part in parts))),
        )

    def corrected(self, sensitivity: float, specificity: float) -> Self:
        """Few units leave the optimism itself in doubt, so one limit allows for none of it and the other for twice."""
        doubled = super().corrected(2 * sensitivity, 2 * specificity)
        return replace(super().corrected(sensitivity, specificity), draws=doubled.draws, hopeful=self.draws)

    def limits(self, formula: FromTable) -> Limits:
        return self.drawn(lambda table: formula.value(table, self.method))

    def combined(self, figure: Figure) -> Limits:
        return self.drawn(figure)

    def drawn(self, figure: Figure) -> Limits:
        return intervals.outer_quantiles(map(figure, self._tables), self.method.confidence, Technique.UNITS)

    def of_scores(self, computed: FromScores) -> Estimate:
        estimate = super().of_scores(computed)
        if estimate.value is None or (draws := self._of_curves(computed, estimate.value)) is None:
            return Estimate(estimate.value, reason=estimate.reason)
        return Estimate.of(estimate.value, intervals.outer_quantiles(draws, self.method.confidence, Technique.UNITS))

    def plausible(self, figure: Metric | Figure) -> list[Floats] | None:
        if not isinstance(figure, Metric):
            return list(map(figure, self._tables))
        if (value := self.estimate(figure).value) is None:
            return None
        if isinstance(figure.computed, FromScores):
            return self._of_curves(figure.computed, value)
        return [figure.value(table, self.method) for table in self._tables]

    def _of_curves(self, computed: FromScores, value: float) -> list[Floats] | None:
        is_defined = np.isfinite(value) and self.counts.has_both_classes
        if self.curves is None or computed.of_curves is None or not is_defined:
            return None
        return [value + moved for moved in self.curves().moves(computed.of_curves, self.prevalence)]

    def with_phantoms(self) -> list[Floats]:
        """The draws, a row for each cell: with half a phantom in each wrong cell, and then in each right one.

        Shared phantoms can move a difference either way, so both come with them too, at either end of the list.
        """
        draws, is_wrong = self.draws(), WRONG[:, None]
        own, common = intervals.phantoms(0.5, (2, 4, len(draws.tp)))
        halves = own * np.array(self.phantoms())[:, None]
        worse, better = draws + halves * is_wrong, (self.hopeful() if self.hopeful else draws) + halves * (1 - is_wrong)
        if self.shared is None:
            return [worse, better]
        more = common * np.array(self.shared())[:, None]
        return [worse + more, worse, better, better + more]

    @cached
    def _tables(self) -> list[Counts]:
        """With as many cases as the estimate has."""
        with np.errstate(divide="ignore", invalid="ignore"):
            scaled = (Counts(*(table * self.counts.total / table.sum(axis=0))) for table in self.with_phantoms())
            return [table.at_prevalence(self.prevalence) for table in scaled]


def of_independent_cases(sample: Sample, draws: Counts, weights: Counts) -> DrawnSample:
    """Each of the sample's cases stands for its cell's weight. `draws` are of the unweighted cells."""
    scaled = Counts(*np.multiply(draws, np.array(weights)[:, None]))
    estimated = Counts(*np.multiply(sample.counts, weights).tolist())
    return DrawnSample(estimated, sample.method, seen=sample.counts, draws=lambda: scaled, phantoms=lambda: weights)


def partly_checked(sample: Sample, flagged: float, cleared: float) -> DrawnSample:
    """Begg and Greenes: so many more were flagged and cleared, and each checked case stands for its share of them."""
    counts = sample.counts
    sides = ((counts.flagged, flagged), (counts.cleared, cleared))
    first, second = (1 + unchecked / checked if checked else 1 for checked, unchecked in sides)
    draws = Counts(*intervals.gamma_draws(np.array(counts, float), 10_000).T)
    found = of_independent_cases(sample, draws, Counts(first, first, second, second))
    return replace(found, unchecked=(bool(flagged and not counts.flagged), bool(cleared and not counts.cleared)))
