"""What a metric is, and how one table's metrics are estimated."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from core.stats import intervals
from core.stats.counts import OUTCOMES, Counts, Outcome
from core.stats.intervals import Estimate, Family, Limits
from core.stats.threads import cached

Margin = Literal["total", "positives", "negatives", "flagged", "cleared"]
EMPTY_MARGIN: dict[Margin, str] = {
    "total": "the table is empty",
    "positives": "there are no positive cases",
    "negatives": "there are no negative cases",
    "flagged": "nothing was predicted positive",
    "cleared": "nothing was predicted negative",
}


@dataclass(frozen=True)
class Method:
    """The user's choices about how figures are estimated."""

    confidence: float = 0.95
    family: Family = "recommended"
    beta: float = 2.0
    sensitivity_weight: float = 0.5


DEFAULT_METHOD = Method()


@dataclass(frozen=True, kw_only=True)
class Description:
    """A figure in words. Texts may use the fields of the vocabulary, such as {cases} and {positive}."""

    key: str
    name: str
    group: str
    question: str
    misleads: str
    other_names: tuple[str, ...] = ()
    unit: Literal["percent", "number", "ratio"] = "percent"
    bounds: tuple[float, float] = (0, 1)
    # Its name and question when the comparator is only another test; None if it needs the truth.
    agreement: tuple[str, str] | None = None


@dataclass(frozen=True, kw_only=True)
class Metric(Description):
    """A figure that comes from the 2×2 table."""

    working: str
    formula: Callable[[Counts, Method], Any]
    interval: Callable[["Sample", "Metric"], Limits]
    needs: tuple[Margin, ...]
    fraction: Callable[[Counts], tuple[Any, Any]] | None = None

    @property
    def cells(self) -> tuple[Outcome, ...]:
        return tuple(outcome for outcome in OUTCOMES if f"{{{outcome}}}" in self.working)

    def value(self, counts: Counts, method: Method = DEFAULT_METHOD) -> Any:
        """Works on one table or on arrays of them, giving NaN where the metric is undefined."""
        with np.errstate(divide="ignore", invalid="ignore"):
            return self.formula(counts.as_floats(), method)


@dataclass(frozen=True)
class Sample:
    """One observed table, and the estimates that follow from it."""

    counts: Counts
    method: Method = DEFAULT_METHOD

    def estimate(self, metric: Metric) -> Estimate:
        value = float(metric.value(self.counts, self.method))
        if math.isnan(value):
            empty = next(margin for margin in ("total", *metric.needs) if not getattr(self.counts, margin))
            return Estimate.undefined(EMPTY_MARGIN[empty])
        return Estimate.of(value, metric.interval(self, metric), metric.bounds)

    def proportion(self, hits: int, trials: int) -> Limits:
        return intervals.proportion(hits, trials, self.method.confidence, self.method.family)

    def simulated(self, metric: Metric) -> Limits:
        return intervals.quantiles(metric.value(self._draws, self.method), self.method.confidence)

    @cached
    def _draws(self) -> Counts:
        return Counts(*intervals.dirichlet_draws(np.array(self.counts, dtype=float), 10_000).T)
