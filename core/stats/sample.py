"""One model's results on one set of cases. Every interval of a 2×2 table comes from here."""

import math
from collections.abc import Callable
from enum import Enum, auto
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from msgspec.structs import replace

from core.stats import intervals
from core.stats.counts import Counts, Floats, Margin
from core.stats.intervals import DEFAULT_METHOD, Estimate, Limits, Method
from core.stats.memo import Remembering, once
from core.stats.ranking import Ranking
from core.stats.techniques import Technique
from core.stats.threads import cached

if TYPE_CHECKING:
    from core.stats.metric import FromScores, FromTable, Metric

Figure = Callable[[Counts], Any]  # Any number that follows from a table, such as its cost. It must take arrays.
_DRAWS = 10_000
WRONG = np.array([0, 1, 1, 0])  # Which cells are mistakes.
_EMPTY: dict[Margin, str] = {
    "total": "the table is empty",
    "positives": "there are no positive cases",
    "negatives": "there are no negative cases",
    "flagged": "nothing was predicted positive",
    "cleared": "nothing was predicted negative",
}


class Rigour(Enum):
    """Of a proportion's limits. Those that users check against other tools are too short for some purposes."""

    PUBLISHED = auto()
    GUARDED = auto()
    EXACT = auto()


class Sample(Remembering, frozen=True, eq=False):
    """With a `prevalence`, figures are projected to it, and their intervals keep the uncertainty of the real cases."""

    counts: Counts
    method: Method = DEFAULT_METHOD
    ranking: Ranking | None = None
    prevalence: float | None = None
    rigour: Rigour = Rigour.PUBLISHED

    @once
    def estimate(self, metric: Metric) -> Estimate:
        return metric.estimate(self)

    def estimate_of(self, figure: Figure) -> Estimate:
        """For a figure that is linear in the cells, such as a cost."""
        return self.gap_in(None) or Estimate.of(float(figure(self.table.as_floats())), self.guarded().combined(figure))

    @property
    def table(self) -> Counts:
        return self.counts.at_prevalence(self.prevalence)

    def at(self, prevalence: float | None) -> Self:
        """With one class alone, nothing can be projected."""
        is_possible = self.counts.has_both_classes
        return replace(self, prevalence=prevalence) if is_possible and prevalence != self.prevalence else self

    @property
    def observed(self) -> Counts:
        """The cases that were seen. Under a design, `counts` are estimates instead."""
        return self.counts

    @property
    def is_whole(self) -> bool:
        """False where some kind of case was never checked, so that `counts` leave it out."""
        return True

    def gap_in(self, formula: FromTable | None) -> Estimate | None:
        """Why a figure of these cells, or of all of them, cannot be had, if it cannot."""
        return None

    def mapped(self, function: Callable[..., Counts], *others: Sample) -> Self:
        """With cells worked out from its own and those of other samples of the same study."""
        return replace(self, counts=function(self.counts, *(other.counts for other in others)))

    def corrected(self, sensitivity: float, specificity: float) -> Self:
        """With each rate lowered by this much optimism."""

        def lowered(counts: Counts) -> Counts:
            tp = np.clip(counts.tp - sensitivity * counts.positives, 0, counts.positives)
            tn = np.clip(counts.tn - specificity * counts.negatives, 0, counts.negatives)
            return Counts(tp, counts.negatives - tn, counts.positives - tp, tn)

        return self.guarded().mapped(lowered)

    def without(self, part: Sample) -> Self:
        return replace(self.mapped(Counts.less, part), ranking=None)

    @once
    def among(self, looks: int) -> Sample:
        """For one of several looks: Bonferroni's level, and exact limits, since Wilson's are short in the far tails."""
        confidence = 1 - (1 - self.method.confidence) / looks
        return replace(
            self, method=replace(self.method, confidence=confidence, family="recommended"), rigour=Rigour.EXACT
        )

    def guarded(self) -> Self:
        return replace(self, rigour=Rigour.GUARDED) if self.rigour is Rigour.PUBLISHED else self

    def recommended(self) -> Self:
        """Classic limits are for checking against other tools. Some are too narrow to rest a verdict on."""
        is_so = self.method.family == "recommended"
        return self if is_so else replace(self, method=replace(self.method, family="recommended"))

    def lacking(self, *needs: Margin) -> Estimate:
        empty = next(margin for margin in ("total", *needs) if not getattr(self.counts, margin))
        return Estimate.undefined(_EMPTY[empty])

    def limits(self, formula: FromTable) -> Limits:
        is_projected = self.prevalence is not None and formula.follows_prevalence
        return (formula.projected if is_projected else formula.interval)(self, formula)

    def of_scores(self, computed: FromScores) -> Estimate:
        assert self.ranking is not None
        return _of_ranking(self.ranking, computed, self.method, self.prevalence)

    def plausible(self, figure: Metric | Figure) -> list[Floats] | None:
        """Draws against it and in its favour, if this sample shares its draws with others."""
        return None

    def proportion(self, hits: float, trials: float) -> Limits:
        if self.rigour is Rigour.EXACT:
            return intervals.pratt(hits, trials, self.method.confidence)
        if self.method.family == "classic":
            return intervals.clopper_pearson(hits, trials, self.method.confidence)
        score = intervals.wilson_corrected if self.rigour is Rigour.GUARDED else intervals.wilson
        return score(hits, trials, self.method.confidence)

    def combined(self, figure: Figure) -> Limits:
        """Newcombe's: how far the figure moves as each rate goes to its limits. The classes' sizes count as given."""
        counts = self.counts
        found, alarms = (
            [trials * limit for limit in self.proportion(hits, trials)[:2]] if trials else [0, 0]
            for hits, trials in ((counts.tp, counts.positives), (counts.fp, counts.negatives))
        )
        tp, fp = (
            np.array([counts.tp, *found, counts.tp, counts.tp], float),
            np.array([*[counts.fp] * 3, *alarms], float),
        )
        values = figure(Counts(tp, fp, counts.positives - tp, counts.negatives - fp).at_prevalence(self.prevalence))
        moves = np.nan_to_num(values[1:] - values[0]).reshape(2, 2)
        below, above = math.hypot(*moves.min(axis=1).clip(max=0)), math.hypot(*moves.max(axis=1).clip(min=0))
        return Limits(float(values[0] - below), float(values[0] + above), Technique.NEWCOMBE)

    def drawn(self, figure: Figure) -> Limits:
        technique = Technique.DIRICHLET if self.method.family == "classic" else Technique.CAUTIOUS_DRAWS
        return intervals.outer_quantiles(map(figure, self._draws), self.method.confidence, technique)

    @cached
    def _draws(self) -> list[Counts]:
        """Plausible tables: once with half an extra case in each wrong cell, and once in each right cell."""
        cells = np.array(self.counts, dtype=float)
        if self.method.family == "classic":
            tables = [intervals.dirichlet_draws(cells, _DRAWS)]
        else:
            seen, extra = intervals.gamma_draws(cells, _DRAWS), intervals.phantoms(0.5, (_DRAWS, 4))
            tables = [seen + extra * WRONG, seen + extra * (1 - WRONG)]
        return [Counts(*table.T).at_prevalence(self.prevalence) for table in tables]


@once
def _of_ranking(ranking: Ranking, computed: FromScores, method: Method, prevalence: float | None) -> Estimate:
    """No threshold changes it, so it outlives the `Sample`."""
    return computed.estimate(ranking, method, prevalence)
