"""Estimates of money, where each row has an amount. Whatever the design, their intervals come from draws."""

from functools import cache

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from core.analysis import Analysis, Lens
from core.estimator import tallies
from core.estimator.designed import DesignedEstimator
from core.estimator.tallies import BinnedScores, Tally
from core.stats import amounts
from core.stats.amounts import Valued
from core.stats.costs import Setting
from core.stats.counts import Counts, Floats
from core.stats.drawn import DrawnSample
from core.stats.intervals import Method
from core.stats.memo import row_pass
from core.stats.ranking import Ranking
from core.stats.thresholds import Optimism, Optimum
from core.stats.units import Units

# A small study seldom holds the largest of skewed amounts, so its unseen case is this many times further above the
# mean than the case behind a typical unit of money. With 1, intervals covered only 79% at ten positives.
_UNSEEN = 5


class Amounts(Struct, frozen=True):
    analysis: Analysis
    lens: Lens
    method: Method

    @property
    def ranking(self) -> Ranking:
        return self.analysis.amount_ranking(self.lens)

    def table(self, threshold: float | None) -> Counts:
        if threshold is None:
            return Counts(*_of_labels(self.analysis, self.lens).heft[0].tolist())
        return self.ranking.counts_at(threshold)

    def valued(self, threshold: float | None) -> Valued:
        analysis, lens = self.analysis, self.lens
        cases = DesignedEstimator(analysis, lens, self.method).sample(threshold)
        assert isinstance(cases, DrawnSample)

        def draws() -> Counts:
            is_label = threshold is None
            tally = (
                _of_labels(analysis, lens) if is_label else _binned(analysis, lens).table(lens.sign * (threshold or 0))
            )
            return Counts(*tallies.drawn(tally.totals).T)

        def phantoms() -> Counts:
            means, typical = class_amounts(analysis, lens)
            return Counts(*np.multiply(cases.phantoms(), np.tile(means + _UNSEEN * (typical - means), 2)))

        table = self.table(threshold)
        return Valued(cases, replace(cases, counts=table, seen=table, draws=cache(draws), phantoms=phantoms))

    def cheapest(self, cases: Ranking, setting: Setting) -> Optimum:
        return amounts.cheapest(cases, self.ranking, setting)

    def optimism(self, setting: Setting) -> Optimism:
        both = (binned(self.analysis, self.lens).resamples() for binned in (tallies.binned, _binned))
        return amounts.optimism(next(both), next(both), setting)


@row_pass
def class_amounts(analysis: Analysis, lens: Lens) -> Floats:
    """Of a positive and of a negative: the mean amount, and the amount behind a typical unit of money."""
    values, weights = analysis.dataset.amounts, analysis.row_weights
    assert values is not None
    sums = np.empty((3, 2))
    for side, rows in enumerate(analysis.truth(lens)):
        own, standing_for = values[rows], 1 if weights is None else weights[rows]
        for power in range(3):
            sums[power, side] = (own**power * standing_for).sum()
    return np.asarray(sums[1:] / np.maximum(sums[:-1], 1e-300))


def _in_money(analysis: Analysis, units: Units) -> Units:
    assert analysis.dataset.amounts is not None
    return replace(units, weights=units.weights * analysis.dataset.amounts[units.rows])


@row_pass
def _of_labels(analysis: Analysis, lens: Lens) -> Tally:
    units = tallies.used_units(analysis)
    return Tally.of(_in_money(analysis, units), tallies.outcomes(analysis, lens, None, units), 4)


@row_pass
def _binned(analysis: Analysis, lens: Lens) -> BinnedScores:
    cases = tallies.binned(analysis, lens)
    units, bins = _in_money(analysis, cases.units), len(cases.edges)
    return replace(cases, units=units, tally=Tally.of(units, cases.bins + bins * cases.is_negative, 2 * bins))
