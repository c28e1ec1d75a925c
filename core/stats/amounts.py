"""Cases that each have their own amount at stake. A table of cases then has a table of amounts beside it."""

from collections.abc import Callable
from typing import Any

import numpy as np
from msgspec import Struct

from core.stats import comparison, intervals, thresholds
from core.stats.costs import Setting
from core.stats.counts import Counts, Floats
from core.stats.drawn import DrawnSample
from core.stats.intervals import Estimate
from core.stats.memo import once, row_pass
from core.stats.ranking import Ranking
from core.stats.techniques import Technique
from core.stats.thresholds import Optimism, Optimum, Resamples

Figure = Callable[[Counts, Counts], Any]  # Of the cases and their amounts.


class Valued(Struct, frozen=True, eq=False):
    """Both samples are of the same rows, and share their draws."""

    cases: DrawnSample
    amounts: DrawnSample

    def corrected(self, optimism: Optimism | None) -> Valued:
        if optimism is None:
            return self
        rates = optimism.sensitivity, optimism.specificity
        return Valued(self.cases.corrected(*rates), self.amounts.corrected(*(optimism.of_amounts or rates)))

    def value(self, figure: Figure) -> float:
        return float(figure(self.cases.counts, self.amounts.counts))

    def estimate_of(self, figure: Figure) -> Estimate:
        limits = intervals.outer_quantiles(self._plausible(figure), self.cases.method.confidence, Technique.UNITS)
        return Estimate.of(self.value(figure), limits)

    def minus(self, other: Valued, figure: Figure) -> Estimate:
        ours, theirs, confidence = self._plausible(figure), other._plausible(figure), self.cases.method.confidence
        limits = intervals.outer_quantiles(np.subtract(ours, theirs[::-1]), confidence, Technique.PAIRED_DRAWS)
        return comparison.with_p(Estimate.of(self.value(figure) - other.value(figure), limits), confidence)

    def _plausible(self, figure: Figure) -> list[Floats]:
        """The number of cases is taken as given, but not the sum of their amounts."""
        found = []
        with np.errstate(divide="ignore", invalid="ignore"):
            for cases, amounts in zip(self.cases.with_phantoms(), self.amounts.with_phantoms(), strict=True):
                scale = self.cases.counts.total / cases.sum(axis=0)
                found.append(figure(Counts(*cases * scale), Counts(*amounts * scale)))
        return found


@row_pass
def _candidates(cases: Ranking, amounts: Ranking, of_negatives: bool) -> tuple[Floats, Counts, Counts]:
    """Where the amounts are the negatives', it can pay to stop at a score that only a negative has."""
    if of_negatives:
        cuts = cases.candidates(np.concatenate((cases.positives.values, cases.negatives.values)))
    else:
        cuts = thresholds.options(cases).thresholds
    cuts = np.append(cuts, cases.nobody)
    return cuts, cases.counts_at(cuts), amounts.counts_at(cuts)


@row_pass
def cheapest(cases: Ranking, amounts: Ranking, setting: Setting) -> Optimum:
    """The ROC curve's hull is no shortcut here, since one large amount can pay for a dent in it."""
    cuts, *tables = _candidates(cases, amounts, setting.acts_on_negative)
    costs = setting.cost(*tables)
    return Optimum(tuple(cuts[costs <= costs.min() + 1e-13 * abs(costs).max()].tolist()))


@once
def optimism(cases: Resamples, amounts: Resamples, setting: Setting) -> Optimism:
    winners = setting.cost(cases.drawn, amounts.drawn).argmin(axis=1)
    return Optimism(*cases.flattery(winners), cases.observed.thresholds[winners], amounts.flattery(winners))
