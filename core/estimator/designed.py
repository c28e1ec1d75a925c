"""Estimates for weighted, partly checked or repeated rows. Each is the ordinary one, with draws for its interval."""

from collections.abc import Callable
from functools import cache, partial

import numpy as np
from msgspec.structs import replace

from core.analysis import Analysis, Lens
from core.design import Design
from core.estimator import tallies
from core.estimator.independent import Estimator
from core.estimator.tallies import Tally, typical_weight
from core.stats import comparison, intervals, multiclass, thresholds
from core.stats.catalogue import METRICS
from core.stats.comparison import Pair
from core.stats.costs import Setting
from core.stats.counts import Counts, Floats
from core.stats.curves import CurveDraws
from core.stats.drawn import DrawnSample
from core.stats.intervals import Estimate
from core.stats.memo import row_pass
from core.stats.multiclass import ClassSample, DrawnClassSample
from core.stats.sample import Sample
from core.stats.thresholds import Optimism, Rule


class DesignedEstimator(Estimator, frozen=True):
    @property
    def design(self) -> Design:
        return tallies.design_of(self.analysis)

    @property
    def _plain(self) -> Estimator:
        """For the observed counts, and for nothing else."""
        return Estimator(self.analysis.as_observed(), self.lens, self.method)

    def sample(self, threshold: float | None) -> Sample:
        found, seen = super().sample(threshold), self._plain.sample(threshold).counts
        unchecked = self.analysis.unchecked_sides(self.lens, threshold)
        if threshold is None:
            return self._drawn(found, seen, partial(tallies.tables, self.analysis, self.lens, None, False), unchecked)
        sample = self._drawn(found, seen, lambda: self._binned().table(self.lens.sign * threshold), unchecked)
        return replace(sample, curves=self._curves)

    def band(self, low: float, high: float) -> Sample:
        def tally() -> Tally:
            outer, inner = (self._binned().table(cut) for cut in (low, high))
            moved = np.array([[-1, 0, 1, 0], [0, -1, 0, 1], [0, 0, 0, 0], [0, 0, 0, 0]])
            return Tally(*((first + second @ moved).clip(0) for first, second in zip(outer, inner, strict=True)))

        return self._drawn(super().band(low, high), self._plain.band(low, high).counts, tally, self._anywhere)

    def equivocal(self) -> Sample | None:
        if (seen := super().equivocal()) is None:
            return None
        tally = tallies.equivocal(self.analysis, self.lens)
        return self._drawn(Sample(Counts(*tally.heft[0].tolist()), self.method), seen.counts, lambda: tally)

    def groups(self, threshold: float | None) -> list[Sample]:
        tally, found = tallies.tables(self.analysis, self.lens, threshold, True), list[Sample]()
        unchecked = self.analysis.unchecked_sides(self.lens, threshold)
        for at, (sample, seen) in enumerate(zip(super().groups(threshold), self._plain.groups(threshold), strict=True)):
            drawn = self._drawn(sample, seen.counts, partial(tally.columns, slice(4 * at, 4 * at + 4)), unchecked)
            found.append(drawn if threshold is None else replace(drawn, curves=partial(self._curves, at)))
        return found

    def classes(self, order: list[int]) -> ClassSample:
        tally = partial(tallies.matrices, self.analysis, self.lens.model, False)
        return self._drawn_classes(super().classes(order), self._plain.classes(order), tally, order)

    def group_classes(self, order: list[int]) -> list[ClassSample]:
        tally, cells = tallies.matrices(self.analysis, self.lens.model, True), len(order) ** 2
        pairs = enumerate(zip(super().group_classes(order), self._plain.group_classes(order), strict=True))
        return [
            self._drawn_classes(*pair, partial(tally.columns, slice(cells * at, cells * (at + 1))), order)
            for at, pair in pairs
        ]

    def of_class(self, index: int) -> Sample:
        return DesignedEstimator(self.analysis, Lens(self.lens.model, index), self.method).sample(None)

    def assured(self, rule: Rule) -> Rule | None:
        """With one whole phantom mistake, independent cases would give the binomial rule."""
        scores, rate = self._binned(), METRICS[rule.kind]
        resamples, side = scores.resamples(), int(rule.kind == "specificity")
        weights = scores.weights(self._scale, self._weighs_by_class)[side]
        # The heaviest case that could lie on the wrong side of each threshold.
        heaviest = (
            np.maximum.accumulate(weights) if side else np.append(np.maximum.accumulate(weights[::-1])[::-1][1:], 0)
        )
        mistake, drawn = intervals.phantoms(1, (len(resamples.drawn.tp), 1)) * heaviest, resamples.drawn
        haunted = drawn._replace(fp=drawn.fp + mistake) if side else drawn._replace(fn=drawn.fn + mistake)
        holds = np.nanquantile(rate.value(haunted), 1 - self.method.confidence, axis=0) >= rule.target
        rates = rate.value(resamples.observed.counts)
        # A rule can name only a rate, and takes the boldest threshold that shows it.
        rates = rates[rates > rates[~holds].max(initial=0)]
        return Rule(rule.kind, float(rates.min())) if len(rates) else None

    def optimism(self, rule: Rule, setting: Setting) -> Optimism:
        return thresholds.optimism(self._binned().resamples(), rule, setting)

    def pair(self, threshold: float | None, other: Estimator, its_threshold: float | None) -> Pair:
        """Strata say what an unseen case would weigh. Where any flag leads to a check, one in dispute weighs 1."""
        a, b = self.sample(threshold), other.sample(its_threshold)
        if not self.design.strata or self.design.weights is None:
            return Pair(a, b)
        both, only_a, only_b, neither = tallies.joint_weights(
            self.analysis, self.lens, threshold, other.lens, its_threshold
        )
        rows = self._scale.rows

        def phantoms(flagged: float, cleared: float) -> Callable[[], Counts]:
            return lambda: Counts(*np.outer((flagged, cleared), rows).ravel())

        return Pair(
            replace(a, phantoms=phantoms(only_a, only_b), shared=phantoms(both, neither)),
            replace(b, phantoms=phantoms(only_b, only_a), shared=phantoms(both, neither)),
        )

    def accuracy_difference(self, other: Estimator) -> Estimate:
        order = list(range(len(self.analysis.dataset.classes)))
        ours, theirs = (model.classes(order).right_or_wrong for model in (self, other))
        return comparison.minus(ours, theirs, METRICS["accuracy"])

    def auc_difference(self, other: Estimator) -> Estimate:
        ours, theirs = (model.sample(model.ranking.nobody) for model in (self, other))
        return comparison.minus(ours, theirs, METRICS["auc"])

    def like_for_like(self, rule: Estimator) -> Estimate:
        return _like_for_like(self.analysis, self, rule.lens)

    @property
    def _anywhere(self) -> tuple[bool, bool]:
        return self.design.unchecked is not None, self.design.unchecked is not None

    @property
    def _scale(self) -> tallies.Scale:
        return tallies.scale(self.analysis, self.lens)

    @property
    def _weighs_by_class(self) -> bool:
        """If the score parts the classes perfectly, the weights might as well follow the score."""
        return self.design.follows_class and self.ranking.positives.values[0] <= self.ranking.negatives.values[-1]

    def _binned(self) -> tallies.BinnedScores:
        return tallies.binned(self.analysis, self.lens)

    def _curves(self, group: int | None = None) -> CurveDraws:
        scores = self._binned() if group is None else tallies.binned(self.analysis, self.lens, group)
        return scores.curve_draws(self._scale, self._weighs_by_class)

    def _drawn(
        self, sample: Sample, seen: Counts, make: Callable[[], Tally], unchecked: tuple[bool, bool] = (False, False)
    ) -> DrawnSample:
        tally = cache(make)

        def phantoms() -> Counts:
            scale = self._scale
            sides = typical_weight(tally().heft.reshape(2, 2, 2).sum(axis=2), scale.weight.min())
            weights, of_classes = sides.repeat(2), np.tile(scale.weight, 2)
            if self.design.follows_class and seen.fp + seen.fn:
                weights = of_classes
            elif not self.design.strata and _weigh_as_their_class(tally().heft):
                weights = np.maximum(weights, of_classes)
            return Counts(*(weights * np.tile(scale.rows, 2)))

        return DrawnSample(
            sample.counts,
            self.method,
            sample.ranking,
            seen=seen,
            draws=cache(lambda: Counts(*tallies.drawn(tally().totals).T)),
            phantoms=phantoms,
            unchecked=unchecked,
        )

    def _drawn_classes(
        self, sample: ClassSample, seen: ClassSample, tally: Callable[[], Tally], order: list[int]
    ) -> ClassSample:
        @cache
        def draws() -> multiclass.Totals:
            pools = tally().totals.reshape(-1, len(order), len(order))[:, order][:, :, order]
            totals = multiclass.Totals.of(pools)
            return multiclass.Totals(Counts(*map(tallies.drawn, totals.classes)), tallies.drawn(totals.disagreement))

        def phantom() -> float:
            heft: Floats = tally().heft.sum(axis=1)
            return float(typical_weight(heft, 1) * _rows_per_case(self.analysis))

        return DrawnClassSample(
            sample.matrix, self.method, seen=seen.matrix, draws=draws, phantom=phantom, is_whole=not any(self._anywhere)
        )


def _weigh_as_their_class(heft: Floats) -> bool:
    """Whether the mistakes weigh more like the rest of their class than like the others with their result."""
    tp, fp, fn, tn = np.log(typical_weight(heft, np.nan))
    return bool(np.nansum([abs(fp - tn) - abs(fp - tp), abs(fn - tp) - abs(fn - tn)]) < 0)


@row_pass
def _rows_per_case(analysis: Analysis) -> float:
    return tallies.design_of(analysis).rows_per_case(analysis.dataset.used)


@row_pass
def _like_for_like(analysis: Analysis, score: DesignedEstimator, rule: Lens) -> Estimate:
    scores = tallies.binned(analysis, score.lens)
    number = len(scores.edges) + 1  # The curve starts with an empty bin.
    cells = 1 + scores.bins + number * (scores.is_negative + 2 * ~analysis.flagged(rule, None)[scores.units.rows])
    totals, sample = (
        scores.units.totals(cells, 4 * number),
        DesignedEstimator(analysis, rule, score.method).sample(None),
    )
    assert isinstance(sample, DrawnSample)
    draws, phantoms = tallies.drawn(totals).reshape(-1, 2, 2, number), sample.phantoms()
    return comparison.rematched(totals.sum(axis=0).reshape(2, 2, number), draws, score.method.confidence, phantoms)
