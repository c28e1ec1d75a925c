"""Results that take a pass over the rows. Each is computed when first asked for, and kept."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import wraps
from typing import Any, Concatenate, NamedTuple, ParamSpec, TypeVar

import numpy as np

from core.dataset import Dataset, Fate
from core.stats import areas, calibration, comparison, multiclass, thresholds
from core.stats.costs import Setting
from core.stats.counts import Counts, Equivocal, Floats
from core.stats.intervals import Estimate
from core.stats.metric import Method
from core.stats.ranking import BEYOND, Ranking
from core.stats.threads import in_parallel
from core.stats.thresholds import TARGETED, Rule

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")
_QUICK_ROWS = 20_000


class View(NamedTuple):
    """One model, with one class (or, swapped, all the others) taken as positive."""

    model: int
    focus: int = 0
    swapped: bool = False
    lower_is_positive: bool = False  # Of the focus class, whichever is positive now.

    @property
    def sign(self) -> int:
        return -1 if self.lower_is_positive != self.swapped else 1


class Pending(Exception):
    """A result is not ready, and the Analysis was told not to wait. Ask again on another thread, with one that does."""


def _kept(
    method: Callable[Concatenate["Analysis", Arguments], Answer],
) -> Callable[Concatenate["Analysis", Arguments], Answer]:
    @wraps(method)
    def kept(self: "Analysis", /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Answer:
        key = (method.__name__, *args)
        if key not in self.results:
            if not self.waits and self.dataset.size > _QUICK_ROWS:
                raise Pending
            self.results[key] = method(self, *args, **kwargs)
        answer: Answer = self.results[key]
        return answer

    return kept


@dataclass(frozen=True, eq=False)
class Analysis:
    dataset: Dataset
    waits: bool = True
    results: dict[Hashable, Any] = field(default_factory=dict)

    def truth(self, view: View) -> tuple[Any, Any]:
        """Masks of the positives and of the negatives among the rows used."""
        in_focus = self.dataset.actual == view.focus
        focus, others = in_focus & self.dataset.used, ~in_focus & self.dataset.used
        return (others, focus) if view.swapped else (focus, others)

    def scores(self, view: View) -> Floats:
        """The column, with words that mean a class moved beyond the measured values on that class's side."""
        result = self.dataset.results[view.model]
        if not result.has_words:
            return result.values
        ends = np.sign(result.values) * (-BEYOND if view.lower_is_positive else BEYOND)
        return np.where(np.isinf(result.values), ends, result.values)

    def flagged(self, view: View, threshold: float | None) -> Any:
        """Row by row, the same rule as `Ranking.counts_at`."""
        if threshold is None:
            return (self.dataset.results[view.model].values == view.focus) != view.swapped
        return self.scores(view) >= threshold if view.sign > 0 else self.scores(view) <= threshold

    @_kept
    def matrix(self, model: int) -> Any:
        """Cases by actual class (rows) and predicted class."""
        return self._matrices(model, None, 1)[0]

    @_kept
    def group_matrices(self, model: int) -> Any:
        """A matrix for each group, and last one for the rows with no group."""
        return self._matrices(model, self.dataset.groups, len(self.dataset.group_names) + 1)

    def _matrices(self, model: int, groups: Any, layers: int) -> Any:
        data, size = self.dataset, len(self.dataset.classes)
        cells = data.actual[data.used].astype(np.int32) * size + data.results[model].values[data.used]
        if groups is not None:
            cells += groups[data.used].astype(np.int32) % layers * size**2
        weights = None if data.weights is None else data.weights[data.used]
        return np.bincount(cells, weights, layers * size**2).astype(np.int64).reshape(layers, size, size)

    @_kept
    def equivocal(self, view: View) -> Equivocal | None:
        data = self.dataset
        if (rows := data.results[view.model].indeterminate) is None:
            return None
        rows = rows & (data.fates == Fate.INDETERMINATE.value) & (data.actual >= 0)
        found = Equivocal(
            data.cases(rows & (data.actual == view.focus)), data.cases(rows & (data.actual != view.focus))
        )
        return found.mirrored() if view.swapped else found

    @_kept
    def ranking(self, view: View) -> Ranking:
        limits = self.dataset.results[view.model].reporting_limits
        return Ranking.of(self.scores(view), *self.truth(view), self.dataset.weights, view.sign, limits)

    @_kept
    def group_rankings(self, view: View) -> list[tuple[Ranking, areas.Auc | None]]:
        """One for each group, and last one for the rows with no group."""
        data, layers = self.dataset, len(self.dataset.group_names) + 1
        assert data.groups is not None
        codes = data.groups % np.int8(layers)
        order = np.argsort(codes, kind="stable")
        scores, (positive, negative) = self.scores(view), self.truth(view)

        def rank(rows: Any) -> tuple[Ranking, areas.Auc | None]:
            weights = None if data.weights is None else data.weights[rows]
            ranking = Ranking.of(scores[rows], positive[rows], negative[rows], weights, view.sign)
            return ranking, areas.auc(ranking) if ranking.has_both_classes else None

        return in_parallel(rank, np.split(order, np.bincount(codes, minlength=layers).cumsum()[:-1]))

    @_kept
    def auc(self, view: View) -> areas.Auc:
        return areas.auc(self.ranking(view))

    @_kept
    def partial_auc(self, view: View) -> float:
        return areas.partial_auc(self.ranking(view))

    @_kept
    def average_precision(self, view: View) -> float:
        return areas.average_precision(self.ranking(view))

    @_kept
    def calibration(self, view: View) -> calibration.Calibration:
        return calibration.calibrate(self.ranking(view))

    @_kept
    def _hull(self, view: View) -> thresholds.Options:
        return thresholds.convex_hull(thresholds.options(self.ranking(view)))

    @_kept
    def _on_target(self, view: View, rule: Rule, prevalence: float | None) -> thresholds.Choice:
        ranking = self.ranking(view)
        return thresholds.choose(rule, ranking, thresholds.options(ranking), Setting(prevalence))

    def choice(self, view: View, rule: Rule, setting: Setting) -> thresholds.Choice:
        if rule.kind in TARGETED:
            return self._on_target(view, rule, setting.prevalence if rule.kind == "precision" else None)
        return thresholds.choose(rule, self.ranking(view), self._hull(view), setting)

    @_kept
    def outlook(self, view: View, rule: Rule, setting: Setting) -> thresholds.Outlook:
        return thresholds.outlook(rule, self.ranking(view), setting)

    @_kept
    def class_estimates(self, model: int, order: tuple[int, ...], method: Method) -> dict[str, Estimate]:
        matrix = self.matrix(model)
        return multiclass.estimates(matrix[np.ix_(order, order)] if order else matrix, method, ordered=bool(order))

    @_kept
    def _placements(self, view: View) -> list[Floats]:
        ranking, scores = self.ranking(view), self.scores(view)
        halves = zip(self.truth(view), (ranking.negatives, ranking.positives), strict=True)
        return in_parallel(lambda half: comparison.placements(view.sign * scores[half[0]], half[1]), halves)

    @_kept
    def auc_difference(self, a: View, b: View, confidence: float) -> Estimate:
        gaps = [first - second for first, second in zip(self._placements(a), self._placements(b), strict=True)]
        weights = [None if self.dataset.weights is None else self.dataset.weights[rows] for rows in self.truth(a)]
        return comparison.paired_auc(self.auc(a), self.auc(b), gaps, weights, confidence)

    @_kept
    def flagged_by_both(
        self, a: View, threshold_a: float | None, b: View, threshold_b: float | None
    ) -> tuple[int, int]:
        """How many positives, and how many negatives, both models flag."""
        both = self.flagged(a, threshold_a) & self.flagged(b, threshold_b)
        positive, negative = self.truth(a)
        return self.dataset.cases(both & positive), self.dataset.cases(both & negative)

    def label_counts(self, matrix: Any, view: View) -> Counts:
        counts = multiclass.class_counts(matrix, view.focus)
        return counts.mirrored() if view.swapped else counts
