"""Estimates for rows that are independent cases, chosen at random."""

import numpy as np
from msgspec import Struct

from core.analysis import Analysis, Lens
from core.stats import areas, comparison, multiclass, thresholds
from core.stats.comparison import Agreement, Pair
from core.stats.costs import Setting
from core.stats.counts import Counts, Matrix
from core.stats.intervals import Estimate, Method
from core.stats.multiclass import ClassSample
from core.stats.ranking import Ranking
from core.stats.sample import Sample
from core.stats.thresholds import Optimism, Rule


class Estimator(Struct, frozen=True):
    """For one model. A threshold of None means that its results are labels."""

    analysis: Analysis
    lens: Lens
    method: Method

    @property
    def ranking(self) -> Ranking:
        return self.analysis.ranking(self.lens)

    def sample(self, threshold: float | None) -> Sample:
        if threshold is None:
            return self._of_labels(self.analysis.matrix(self.lens.model))
        return Sample(self.ranking.counts_at(threshold), self.method, self.ranking)

    def band(self, low: float, high: float) -> Sample:
        """With only the scores ranked from `low` up to `high` flagged."""
        return Sample(self.ranking.counts_within(low, high), self.method)

    def equivocal(self) -> Sample | None:
        """The equivocal results, as if they were all that was flagged."""
        found = self.analysis.equivocal(self.lens)
        return None if found is None else Sample(Counts(found.positives, found.negatives, 0, 0), self.method)

    def groups(self, threshold: float | None) -> list[Sample]:
        """One for each group, and last one for the rows with no group."""
        if threshold is None:
            return list(map(self._of_labels, self.analysis.group_matrices(self.lens.model)))
        rankings = self.analysis.group_rankings(self.lens)
        return [Sample(ranking.counts_at(threshold), self.method, ranking) for ranking in rankings]

    def classes(self, order: list[int]) -> ClassSample:
        return ClassSample(self.analysis.matrix(self.lens.model)[np.ix_(order, order)], self.method)

    def group_classes(self, order: list[int]) -> list[ClassSample]:
        matrices = self.analysis.group_matrices(self.lens.model)
        return [ClassSample(matrix[np.ix_(order, order)], self.method) for matrix in matrices]

    def of_class(self, index: int) -> Sample:
        return Sample(multiclass.class_counts(self.analysis.matrix(self.lens.model), index), self.method)

    def assured(self, rule: Rule) -> Rule | None:
        """The higher target which, met on these cases, holds `rule`'s on new ones. None if there are too few."""
        return thresholds.assured(self.ranking, rule, self.method.confidence)

    def optimism(self, rule: Rule, setting: Setting) -> Optimism:
        return thresholds.optimism(thresholds.resamples(self.ranking), rule, setting)

    def pair(self, threshold: float | None, other: Estimator, its_threshold: float | None) -> Pair:
        both = self.analysis.flagged_by_both(self.lens, threshold, other.lens, its_threshold)
        return Pair.of(self.sample(threshold), other.sample(its_threshold), *both)

    def accuracy_difference(self, other: Estimator) -> Estimate:
        """Over all the classes."""
        ours, theirs = (self.analysis.matrix(model.lens.model) for model in (self, other))
        both = self.analysis.right_in_both(self.lens.model, other.lens.model)
        only_a, only_b = int(ours.trace()) - both, int(theirs.trace()) - both
        agreement = Agreement(both, only_a, only_b, int(ours.sum()) - both - only_a - only_b)
        return agreement.difference(self.method.confidence)

    def auc_difference(self, other: Estimator) -> Estimate:
        variance = self.analysis.auc_difference_variance(self.lens, other.lens)
        return comparison.paired_auc(areas.auc(self.ranking), areas.auc(other.ranking), variance, self.method)

    def like_for_like(self, rule: Estimator) -> Estimate:
        return self.analysis.like_for_like(self.lens, rule.lens, self.method.confidence)

    def _of_labels(self, matrix: Matrix) -> Sample:
        counts = multiclass.class_counts(matrix, self.lens.focus)
        return Sample(counts.mirrored() if self.lens.swapped else counts, self.method)
