"""Results that take a pass over the rows. Each is computed when first asked for, and kept."""

from typing import Any, NamedTuple

import numpy as np

from core.dataset import MISSING, Dataset, Fate, Result
from core.design import Design, unchecked_rows
from core.stats import areas, comparison
from core.stats.counts import Equivocal, Floats, Mask, Matrix
from core.stats.intervals import Estimate
from core.stats.memo import Remembering, once, row_pass
from core.stats.ranking import BEYOND, Ranking
from core.stats.threads import in_parallel


class Combined(NamedTuple):
    """A model that flags when any, or all, of these do at their thresholds."""

    parts: tuple[tuple[Lens, float | None], ...]
    needs_all: bool
    outright: tuple[Lens, float | None] | None = None  # What this flags is flagged, whatever the parts say.
    unless: tuple[tuple[Lens, float | None], ...] = ()  # What any of these flags is not.


class Lens(NamedTuple):
    """One model, with one class (or, swapped, all the others) taken as positive."""

    model: int | Combined
    focus: int = 0
    swapped: bool = False
    lower_is_positive: bool = False  # Of the focus class, whichever is positive now.
    by_value: bool = False  # The chance of the class that high scores point to, times the amount.

    @property
    def sign(self) -> int:
        return -1 if self.lower_is_positive != self.swapped else 1


class Analysis(Remembering, frozen=True, eq=False):
    dataset: Dataset
    ignores_design: bool = False

    @property
    def size(self) -> int:
        return self.dataset.size

    def result(self, model: int | Combined) -> Result:
        if isinstance(model, int):
            return self.dataset.results[model]
        flagged = np.full(self.size, model.needs_all)
        for part in model.parts:
            flagged = flagged & self.flagged(*part) if model.needs_all else flagged | self.flagged(*part)
        flagged |= self.flagged(*model.outright) if model.outright else False
        for part in model.unless:
            flagged &= ~self.flagged(*part)
        return Result((flagged == (*model.parts, *model.unless)[0][0].swapped).view(np.int8))

    @row_pass
    def design(self) -> Design | None:
        return None if self.ignores_design else Design.of(self.dataset)

    @once
    def as_observed(self) -> Analysis:
        """With every case counted once."""
        return self if self.row_weights is self.dataset.weights else Analysis(self.dataset, ignores_design=True)

    @property
    def row_weights(self) -> Any:
        design = self.design()
        return self.dataset.weights if design is None or design.row_weights is None else design.row_weights

    @row_pass
    def _unchecked_results(self, lens: Lens) -> Any:
        """Of the rows that nobody stands in for: the distinct labels, or the lowest and the highest ranked score."""
        design, values = self.design(), self.result(lens.model).values
        if design is None or design.unchecked is None:
            return np.empty(0)
        if values.dtype.kind != "f":
            labels = np.unique(values[design.unchecked])
            return np.arange(len(self.dataset.classes)) if MISSING in labels else labels[labels >= 0]
        ranked = lens.sign * self.scores(lens)[design.unchecked]
        return np.array([-np.inf, np.inf] if np.isnan(ranked).any() else [ranked.min(), ranked.max()])

    def unchecked_sides(self, lens: Lens, threshold: float | None) -> tuple[bool, bool]:
        """Whether any of those rows is flagged, and whether any is cleared."""
        results = self._unchecked_results(lens)
        flagged = (results == lens.focus) != lens.swapped if threshold is None else results >= lens.sign * threshold
        return bool(flagged.any()), bool((~flagged).any())

    def truth(self, lens: Lens) -> tuple[Mask, Mask]:
        """Masks of the positives and of the negatives among the rows used."""
        in_focus = self.dataset.actual == lens.focus
        focus, others = in_focus & self.dataset.used, ~in_focus & self.dataset.used
        return (others, focus) if lens.swapped else (focus, others)

    def scores(self, lens: Lens) -> Floats:
        """The column, with words that mean a class moved beyond the measured values on that class's side."""
        result = self.result(lens.model)
        if lens.by_value and self.dataset.amounts is not None:
            chance: Floats = 1 - result.values if lens.lower_is_positive else result.values
            return chance * self.dataset.amounts
        if not result.has_words:
            return result.values
        ends = np.sign(result.values) * (-BEYOND if lens.lower_is_positive else BEYOND)
        return np.where(np.isinf(result.values), ends, result.values)

    def flagged(self, lens: Lens, threshold: float | None) -> Any:
        """Row by row, the same rule as `Ranking.counts_at`."""
        if threshold is None:
            return (self.result(lens.model).values == lens.focus) != lens.swapped
        return self.scores(lens) >= threshold if lens.sign > 0 else self.scores(lens) <= threshold

    @row_pass
    def matrix(self, model: int | Combined) -> Matrix:
        return np.squeeze(self._matrices(model, None, 1), axis=0)

    @row_pass
    def group_matrices(self, model: int | Combined) -> Matrix:
        """A matrix for each group, and last one for the rows with no group."""
        return self._matrices(model, self.dataset.groups, len(self.dataset.group_names) + 1)

    def _matrices(self, model: int | Combined, groups: Any, layers: int) -> Matrix:
        data, size = self.dataset, len(self.dataset.classes)
        cells = data.actual[data.used].astype(np.int32) * size + self.result(model).values[data.used]
        if groups is not None:
            cells += groups[data.used].astype(np.int32) % layers * size**2
        if (weights := self.row_weights) is None:
            return np.bincount(cells, None, layers * size**2).reshape(layers, size, size)
        return (
            np.bincount(cells, weights[data.used], layers * size**2).astype(weights.dtype).reshape(layers, size, size)
        )

    @row_pass
    def equivocal(self, lens: Lens) -> Equivocal | None:
        data = self.dataset
        if (rows := self.result(lens.model).indeterminate) is None:
            return None
        rows = rows & (data.fates == Fate.INDETERMINATE.value) & (data.actual >= 0)
        found = Equivocal(
            data.cases(rows & (data.actual == lens.focus)), data.cases(rows & (data.actual != lens.focus))
        )
        if not found.total:  # They were all run again, or excluded.
            return None
        return found.mirrored() if lens.swapped else found

    def _rank(self, lens: Lens, positive: Mask, negative: Mask) -> Ranking:
        limits = self.result(lens.model).reporting_limits
        return Ranking.of(self.scores(lens), positive, negative, self.row_weights, lens.sign, limits)

    @row_pass
    def ranking(self, lens: Lens) -> Ranking:
        return self._rank(lens, *self.truth(lens))

    @row_pass
    def everyone(self, lens: Lens) -> tuple[Analysis, Lens] | None:
        """Where only some were checked: every row with a score, checked or not, as one class. And how to see them."""
        data, result = self.dataset, self.result(lens.model)
        if data.strata is None:
            return None
        rows = (data.used | unchecked_rows(data)) & ~np.isnan(result.values)
        scores = Result(self.scores(lens), limits=result.limits)
        return self.as_one_class(rows, scores), Lens(0, lower_is_positive=lens.sign < 0)

    def as_one_class(self, rows: Mask, result: Result) -> Analysis:
        """For counting flags, which needs no outcome."""
        data = self.dataset
        if data.sampling_weights is not None:
            rows = rows & (data.sampling_weights > 0)
        return Analysis(
            Dataset(
                ("flagged", "cleared"),
                np.zeros(data.size, np.int8),
                (result,),
                np.where(rows, Fate.USED, Fate.EXCLUDED).astype(np.uint8),
                weights=data.weights,
                groups=data.groups,
                group_names=data.group_names,
                case_codes=data.case_codes,
                sampling_weights=data.sampling_weights,
            )
        )

    @row_pass
    def amount_ranking(self, lens: Lens) -> Ranking:
        """Its counts are sums of money."""
        amounts, weights = self.dataset.amounts, self.row_weights
        assert amounts is not None
        return Ranking.of(
            self.scores(lens), *self.truth(lens), amounts * (1 if weights is None else weights), lens.sign
        )

    @row_pass
    def group_rankings(self, lens: Lens) -> list[Ranking]:
        """One for each group, and last one for the rows with no group."""
        data, layers = self.dataset, len(self.dataset.group_names) + 1
        assert data.groups is not None
        codes = data.groups % np.int8(layers)
        order = np.argsort(codes, kind="stable")
        scores, (positive, negative), every_weight = self.scores(lens), self.truth(lens), self.row_weights

        def rank(rows: Any) -> Ranking:
            weights = None if every_weight is None else every_weight[rows]
            ranking = Ranking.of(scores[rows], positive[rows], negative[rows], weights, lens.sign)
            if ranking.has_both_classes:
                areas.auc(ranking)  # Here it is shared among the cores.
            return ranking

        return in_parallel(rank, np.split(order, np.bincount(codes, minlength=layers).cumsum()[:-1]))

    @row_pass
    def _placements(self, lens: Lens) -> list[Floats]:
        ranking, scores = self.ranking(lens), self.scores(lens)
        halves = zip(self.truth(lens), (ranking.negatives, ranking.positives), strict=True)
        return in_parallel(lambda half: comparison.placements(lens.sign * scores[half[0]], half[1]), halves)

    @row_pass
    def auc_difference_variance(self, a: Lens, b: Lens) -> float:
        data = self.dataset
        return sum(
            comparison.placement_variance(
                first - second, None if data.weights is None else data.weights[rows], data.cases(rows)
            )
            for first, second, rows in zip(self._placements(a), self._placements(b), self.truth(a), strict=True)
        )

    @row_pass
    def like_for_like(self, score: Lens, rule: Lens, confidence: float) -> Estimate:
        (positive, negative), flagged = self.truth(score), self.flagged(rule, None)
        return comparison.like_for_like(
            self._rank(score, positive & flagged, negative & flagged), self.ranking(score), confidence
        )

    @row_pass
    def flagged_by_both(
        self, a: Lens, threshold_a: float | None, b: Lens, threshold_b: float | None
    ) -> tuple[int, int]:
        """How many positives, and how many negatives, both models flag."""
        both = self.flagged(a, threshold_a) & self.flagged(b, threshold_b)
        positive, negative = self.truth(a)
        return self.dataset.cases(both & positive), self.dataset.cases(both & negative)

    @row_pass
    def right_in_both(self, a: int | Combined, b: int | Combined) -> int:
        data = self.dataset
        return data.cases(data.used & (self.result(a).values == data.actual) & (self.result(b).values == data.actual))
