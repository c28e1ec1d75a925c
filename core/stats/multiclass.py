"""More than two classes. Matrices have the actual class in rows, and may be stacked along a leading axis."""

from collections.abc import Callable
from functools import cache
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from core.stats import comparison, intervals
from core.stats.counts import Counts, Floats
from core.stats.drawn import DrawnSample
from core.stats.intervals import Estimate, Method
from core.stats.memo import Remembering, once
from core.stats.metric import Metric
from core.stats.sample import Rigour, Sample
from core.stats.techniques import Technique
from core.stats.threads import cached

MOST_CLASSES = 50


def against_the_rest(matrix: NDArray[Any]) -> Counts:
    """Each cell is an array with one entry per class."""
    tp = matrix.diagonal(axis1=-2, axis2=-1)
    fn, fp = matrix.sum(axis=-1) - tp, matrix.sum(axis=-2) - tp
    return Counts(tp, fp, fn, (tp + fn).sum(axis=-1, keepdims=True) - tp - fn - fp)


def class_counts(matrix: NDArray[Any], index: int) -> Counts:
    return Counts(*(cell[index].item() for cell in against_the_rest(matrix)))


def _right_or_wrong(matrix: NDArray[Any]) -> Counts:
    return Counts(matrix.trace().item(), 0, (matrix * (1 - np.eye(len(matrix), dtype=int))).sum().item(), 0)


def _disagreement(size: int, power: int) -> Floats:
    """How wrong each cell is: all mistakes alike, by their distance, or by its square."""
    distance = abs(np.subtract.outer(*[np.arange(size, dtype=float)] * 2))
    return np.asarray(distance**power * (distance > 0))


class Totals(NamedTuple):
    """All that the figures need of a matrix. It is far smaller, and adds up as matrices do."""

    classes: Counts
    disagreement: Floats  # For each power of `_disagreement`.

    @classmethod
    def of(cls, matrix: Floats) -> Totals:
        weights = np.stack([_disagreement(matrix.shape[-1], power).ravel() for power in range(3)], axis=1)
        return cls(against_the_rest(matrix), matrix.reshape(*matrix.shape[:-2], -1) @ weights)

    def plus(self, other: Totals, times: Any = 1) -> Totals:
        cells = (ours + times * theirs for ours, theirs in zip(self.classes, other.classes, strict=True))
        return Totals(Counts(*cells), self.disagreement + times * other.disagreement)


def mcc(totals: Totals) -> Any:
    classes = totals.classes
    covariance = (classes.tp * classes.tn - classes.fp * classes.fn).sum(axis=-1)
    actual, predicted = classes.positives * classes.negatives, classes.flagged * classes.cleared
    return covariance / np.sqrt(actual.sum(axis=-1) * predicted.sum(axis=-1))


class ClassSample(Remembering, frozen=True, eq=False):
    """One model's results on one set of cases, over all the classes."""

    technique: ClassVar[Technique] = Technique.CAUTIOUS_DRAWS
    matrix: NDArray[Any]
    method: Method
    rigour: Rigour = Rigour.PUBLISHED

    @once
    def estimate(self, metric: Metric) -> Estimate:
        return metric.estimate(self)

    @property
    def observed(self) -> NDArray[Any]:
        return self.matrix

    def without(self, part: ClassSample) -> Self:
        return replace(self, matrix=(self.matrix - part.matrix).clip(0))

    def minus(self, other: ClassSample, metric: Metric) -> Estimate:
        return comparison.difference(self.estimate(metric), other.estimate(metric))

    @once
    def among(self, looks: int) -> ClassSample:
        return replace(self, method=self.right_or_wrong.among(looks).method, rigour=Rigour.EXACT)

    def guarded(self) -> ClassSample:
        return replace(self, rigour=self.right_or_wrong.guarded().rigour)

    def recommended(self) -> ClassSample:
        method = self.right_or_wrong.recommended().method
        return self if method == self.method else replace(self, method=method)

    @property
    def right_or_wrong(self) -> Sample:
        """A table whose accuracy is the accuracy over all the classes."""
        return Sample(_right_or_wrong(self.matrix), self.method, rigour=self.rigour)

    def average(self, metric: Metric, by_size: bool) -> Estimate:
        """Classes whose metric is undefined are left out, not counted as zero."""
        defined = ~np.isnan(metric.value(self._totals.classes))

        def figure(totals: Totals) -> Any:
            weights = defined * (totals.classes.positives if by_size else np.ones(totals.classes.tp.shape))
            return (np.nan_to_num(metric.value(totals.classes)) * weights).sum(axis=-1) / weights.sum(axis=-1)

        return self.drawn(figure)

    def kappa(self, power: int) -> Estimate:
        disagreement = _disagreement(len(self.matrix), power)

        def figure(totals: Totals) -> Any:
            actual, predicted = totals.classes.positives, totals.classes.flagged
            expected = (actual @ disagreement * predicted).sum(axis=-1) / actual.sum(axis=-1)
            return 1 - totals.disagreement[..., power] / expected

        estimate = self.drawn(figure)
        if self._is_classic and estimate.value is not None:
            limits = intervals.kappa_wald(
                self.matrix.astype(float), disagreement, estimate.value, self.method.confidence
            )
            return Estimate.of(estimate.value, limits) if limits else estimate
        return estimate

    def drawn(self, figure: Callable[[Totals], Any]) -> Estimate:
        """Each limit comes from draws with one extra case, in the cell where that moves the figure most."""
        confidence = self.method.confidence
        with np.errstate(divide="ignore", invalid="ignore"):
            if np.isnan(value := float(figure(self._totals))):
                return Estimate.undefined("only one class occurs, or only one is predicted")
            if self._is_classic:
                return Estimate.of(value, intervals.outer_quantiles([figure(self._draws)], confidence, self.technique))
            moved = figure(self._totals.plus(Totals.of(self._extra_cases)))
            extras = (Totals.of(self._extra_cases[pick(moved)]) for pick in (np.nanargmin, np.nanargmax))
            size = self._phantom * intervals.phantoms(1, (len(self._draws.disagreement), 1))
            values = [figure(self._draws.plus(extra, size)) for extra in extras]
        # A figure that small classes bias lies as far from the truth as its draws lie from it, and the same way.
        limits = intervals.outer_quantiles(values, confidence, self.technique)
        with np.errstate(divide="ignore", invalid="ignore"):
            shortfall = max(value - float(np.nanmean(figure(self._draws))), 0)
        return Estimate.of(value, limits._replace(high=limits.high + 2 * shortfall))

    @property
    def _is_classic(self) -> bool:
        return self.method.family == "classic"

    @property
    def _phantom(self) -> float:
        return 1

    @cached
    def _totals(self) -> Totals:
        return Totals.of(self.matrix.astype(float))

    @cached
    def _draws(self) -> Totals:
        return self._draw()

    def _draw(self) -> Totals:
        draw = intervals.dirichlet_draws if self._is_classic else intervals.gamma_draws
        return Totals.of(draw(self.matrix.astype(float), 4000 if len(self.matrix) <= 12 else 1000))

    @cached
    def _extra_cases(self) -> Floats:
        """Matrices of one case: each right answer, and each mistake that involves the rarest class."""
        size, classes = len(self.matrix), self._totals.classes
        row, column = (np.where(cases > 0, cases, np.inf).argmin() for cases in (classes.positives, classes.flagged))
        cells = sorted({cell for at in range(size) for cell in ((at, at), (row, at), (at, column))})
        extras = np.zeros((len(cells), size, size))
        extras[np.arange(len(cells)), *np.array(cells).T] = 1
        return extras


class DrawnClassSample(ClassSample, frozen=True, kw_only=True):
    """As a DrawnSample is to a Sample."""

    technique: ClassVar = Technique.UNITS
    seen: NDArray[Any]
    draws: Callable[[], Totals]
    phantom: Callable[[], float]
    is_whole: bool

    @property
    def observed(self) -> NDArray[Any]:
        return self.seen

    def without(self, part: ClassSample) -> Self:
        assert isinstance(part, DrawnClassSample)
        draws = cache(lambda: self.draws().plus(part.draws(), -1))
        return replace(super().without(part), seen=self.seen - part.seen, draws=draws)

    def minus(self, other: ClassSample, metric: Metric) -> Estimate:
        """Only the accuracy is paired. Taking the others as independent errs on the wide side."""
        if metric.key != "accuracy":
            return super().minus(other, metric)
        if not (self.matrix.any() and other.matrix.any()):
            return Estimate.undefined("the table is empty")
        return comparison.minus(self.right_or_wrong, other.right_or_wrong, lambda table: table.tp / table.positives)

    @property
    def right_or_wrong(self) -> Sample:
        def draws() -> Counts:
            right, wrong = self.draws().classes.tp.sum(axis=-1), self.draws().disagreement[:, 0]
            return Counts(right.clip(0), 0 * right, wrong.clip(0), 0 * right)

        return DrawnSample(
            _right_or_wrong(self.matrix),
            self.method,
            rigour=self.rigour,
            seen=_right_or_wrong(self.seen),
            draws=draws,
            phantoms=lambda: Counts(self.phantom(), 0, self.phantom(), 0),
            unchecked=(not self.is_whole, not self.is_whole),
        )

    @property
    def _is_classic(self) -> bool:
        return False

    @property
    def _phantom(self) -> float:
        return self.phantom()

    def _draw(self) -> Totals:
        return self.draws()
