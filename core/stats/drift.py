"""Is a figure moving over time, and since when? Every slide and every step is tried, and the search is allowed for."""

from enum import Enum

import numpy as np
from msgspec import Struct

from core.stats import intervals
from core.stats.counts import Floats
from core.stats.intervals import Estimate, Limits
from core.stats.techniques import Technique

_DRAWS = 4000
_FEWEST_SPARE = 3  # Periods beyond those that a fit uses up, to judge its scatter by.


class Shape(Enum):
    STEP = "step"
    SLIDE = "slide"


class Readings(Struct, frozen=True):
    """One figure in each of several periods. `sizes` count the cases behind it."""

    places: Floats
    spans: Floats  # A row for each period: the estimate and its limits.
    sizes: Floats
    confidence: float
    correlation: Floats | None = None  # Where a case has rows in several periods.

    @property
    def errors(self) -> Floats:
        """A score interval on a handful of cases is shorter than their scatter, hence the allowance."""
        margins = (self.spans[:, 2] - self.spans[:, 1]) / 2
        return np.asarray(margins / intervals.z_score(self.confidence) * np.sqrt(1 + 5 / self.sizes))

    def contrasts(self, shapes: Floats) -> Floats:
        """The weights that give each shape's size by least squares. They follow the cases, never the results."""
        weighted = self.sizes * (shapes - np.average(shapes, axis=1, weights=self.sizes)[:, None])
        return np.asarray(weighted / (weighted * shapes).sum(axis=1, keepdims=True))

    def error_of(self, contrasts: Floats) -> Floats:
        scaled = contrasts * self.errors
        variances = (scaled**2).sum(axis=1)
        if self.correlation is not None:  # It comes from few cases, so it may only widen an interval.
            variances = np.maximum(variances, (scaled @ self.correlation * scaled).sum(axis=1))
        return np.asarray(np.sqrt(variances))

    def fit(self, shape: Floats) -> tuple[float, Floats]:
        """The shape's size, and the values that it then gives."""
        size = float(self.contrasts(shape[None])[0] @ self.spans[:, 0])
        return size, size * shape + np.average(self.spans[:, 0] - size * shape, weights=self.sizes)

    def scatter(self, fitted: Floats, z: float) -> float:
        """By how much to widen `z` errors, for Student's t on the periods' own scatter (Thompson and Sharp 1999)."""
        misfit, spare = (((self.spans[:, 0] - fitted) / self.errors) ** 2).sum(), len(fitted) - 2
        if spare < _FEWEST_SPARE:
            return 1
        from scipy.special import ndtr, stdtrit

        # A few periods can lie close to a fit by luck, so t applies even when they seem to scatter little.
        return max(float(np.sqrt(misfit / spare) * stdtrit(spare, ndtr(z)) / z), 1)


class Drift(Struct, frozen=True):
    """The shape that fits best. `since` and `around` index the readings, and `size` is per period for a slide."""

    shape: Shape
    size: float
    change: Estimate  # From the first reading to the last.
    since: int
    around: tuple[int, int]
    is_shape_clear: bool
    fitted: Floats


def slope(readings: Readings) -> Estimate:
    """Per period, over them all."""
    size, fitted = readings.fit(readings.places)
    error = float(readings.error_of(readings.contrasts(readings.places[None]))[0])
    error *= readings.scatter(fitted, intervals.z_score(readings.confidence))
    return Estimate.of(size, intervals.wald(size, error**2, readings.confidence, Technique.WALD))


def lapse(readings: Readings, looks: int) -> int | None:
    """The reading that lies furthest below the others, if chance would not put any so far among so many."""
    contrasts = readings.contrasts(np.eye(len(readings.places)))
    scores = contrasts @ readings.spans[:, 0] / readings.error_of(contrasts)
    limit = intervals.z_score(1 - (1 - readings.confidence) / looks / len(scores))
    return int(scores.argmin()) if scores.min() < -limit else None


def _best_by_chance(contrasts: Floats) -> Floats:
    noise = np.random.default_rng(intervals.SEED).standard_normal((contrasts.shape[1], _DRAWS))
    return np.asarray(abs(contrasts / np.linalg.norm(contrasts, axis=1, keepdims=True) @ noise).max(axis=0))


def _whole_change(changes: Floats, scores: Floats, best: int, z: float) -> Estimate:
    """Profile-likelihood limits: a shape that fits less well has less room left for its size."""
    room = z**2 - (scores[best] ** 2 - scores**2)
    near = (room >= 0) & (scores * scores[best] > 0)
    margins = np.sqrt(room[near]) * changes[near] / scores[near]
    low, high = (changes[near] - margins).min(), (changes[near] + margins).max()
    return Estimate.of(changes[best], Limits(low, high, Technique.PROFILE))


def drift(readings: Readings, looks: int) -> Drift | None:
    """None unless the best shape stands out by more than the best of them would by chance, among so many figures."""
    places, values = readings.places, readings.spans[:, 0]
    starts = [(Shape.SLIDE, at) for at in range(len(places) - 2)] + [(Shape.STEP, at) for at in range(1, len(places))]
    shapes = np.array(
        [places >= places[at] if shape is Shape.STEP else (places - places[at]).clip(0) for shape, at in starts], float
    )
    contrasts = readings.contrasts(shapes)
    sizes = contrasts @ values
    scores = sizes / readings.error_of(contrasts)
    best, level = int(abs(scores).argmax()), 1 - (1 - readings.confidence) / looks
    if abs(scores[best]) <= intervals.z_score(level):  # Not even as the only one tried.
        return None
    size, fitted = readings.fit(shapes[best])
    strict, usual = np.quantile(_best_by_chance(contrasts * readings.errors), [level, readings.confidence])
    # It must stand out from the cases' noise, and from the periods' scatter. Only the first allows for the other
    # figures: to ask that of both would halve the false alarms again, but miss many real steps.
    scatter = readings.scatter(fitted, usual)
    if abs(scores[best]) <= max(strict, usual * scatter):
        return None
    scores /= scatter
    # A change that only just stood out is overstated, so its limits allow for the search too.
    change = _whole_change(sizes * shapes[:, -1], scores, best, usual)
    # Siegmund's likelihood-ratio bound for the place of a change.
    slack = -2 * np.log(1 - np.sqrt(readings.confidence))
    rivals = [
        starts[at] for at in np.flatnonzero((scores**2 >= scores[best] ** 2 - slack) & (scores * scores[best] > 0))
    ]
    (shape, since), times = starts[best], [at for _, at in rivals]
    return Drift(shape, size, change, since, (min(times), max(times)), all(each is shape for each, _ in rivals), fitted)
