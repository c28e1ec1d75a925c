"""Is a figure moving over time, and since when? Every slide and every step is tried, and the search is allowed for."""

from dataclasses import dataclass
from enum import Enum

import numpy as np

from core.stats import intervals
from core.stats.counts import Floats
from core.stats.intervals import Estimate
from core.stats.techniques import Technique

_DRAWS = 4000


class Shape(Enum):
    STEP = "step"
    SLIDE = "slide"


@dataclass(frozen=True)
class Readings:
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

    def estimate(self, shape: Floats) -> Estimate:
        contrast = self.contrasts(shape[None])
        size, variance = float(contrast[0] @ self.spans[:, 0]), float(self.error_of(contrast)[0]) ** 2
        return Estimate.of(size, intervals.wald(size, variance, self.confidence, Technique.WALD))


@dataclass(frozen=True)
class Drift:
    """The shape that fits best. `since` and `around` index the readings, and `size` is per period for a slide."""

    shape: Shape
    size: float
    since: int
    around: tuple[int, int]
    is_shape_clear: bool
    fitted: Floats


def slope(readings: Readings) -> Estimate:
    """Per period, over them all."""
    return readings.estimate(readings.places)


def drift(readings: Readings, looks: int) -> Drift | None:
    """None unless the best shape stands out by more than the best of them would by chance, among so many figures."""
    places, values = readings.places, readings.spans[:, 0]
    starts = [(Shape.SLIDE, at) for at in range(len(places) - 2)] + [(Shape.STEP, at) for at in range(1, len(places))]
    shapes = np.array(
        [places >= places[at] if shape is Shape.STEP else (places - places[at]).clip(0) for shape, at in starts], float
    )
    contrasts = readings.contrasts(shapes)
    scores, scaled = contrasts @ values / readings.error_of(contrasts), contrasts * readings.errors
    noise = np.random.default_rng(intervals.SEED).standard_normal((len(places), _DRAWS))
    by_chance = abs(scaled / np.linalg.norm(scaled, axis=1, keepdims=True) @ noise).max(axis=0)
    if abs(scores).max() <= np.quantile(by_chance, 1 - (1 - readings.confidence) / looks):
        return None
    best = int(abs(scores).argmax())
    # Siegmund's likelihood-ratio bound for the place of a change.
    slack = -2 * np.log(1 - np.sqrt(readings.confidence))
    rivals = [
        starts[at] for at in np.flatnonzero((scores**2 >= scores[best] ** 2 - slack) & (scores * scores[best] > 0))
    ]
    (shape, since), size, times = starts[best], float(contrasts[best] @ values), [at for _, at in rivals]
    fitted = size * shapes[best] + np.average(values - size * shapes[best], weights=readings.sizes)
    return Drift(shape, size, since, (min(times), max(times)), all(each is shape for each, _ in rivals), fitted)
