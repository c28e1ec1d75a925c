"""What a metric is: one record of its words, its range, which way is better, and its computation."""

import math
from collections.abc import Callable
from enum import Enum
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from msgspec import Struct

from core.stats.counts import OUTCOMES, Counts, Margin, Outcome
from core.stats.curves import OfCurves
from core.stats.intervals import DEFAULT_METHOD, Estimate, Limits, Method
from core.stats.ranking import Ranking
from core.stats.sample import Sample
from core.stats.threads import cached

if TYPE_CHECKING:
    from core.stats.multiclass import ClassSample

Unit = Literal["percent", "number", "ratio"]
type Interval = Callable[[Sample, FromTable], Limits]


class Better(Enum):
    HIGHER = 1
    LOWER = -1
    NEITHER = 0


class Kind(Enum):
    """The heading that a metric is listed under, against the truth and against another test."""

    ESSENTIALS = "The essentials", "The essentials"
    SUMMARIES = "One-number summaries", "One-number summaries"
    ERRORS = "Error rates", "Disagreement"
    RATIOS = "Likelihood ratios", "Likelihood ratios"
    RANKING = "The score, at any threshold", "The score, at any threshold"
    CALIBRATION = "The probabilities", "The probabilities"
    OVERALL = "Over all classes", "Over all classes"
    AVERAGES = "Averages over the classes", "Averages over the classes"


def drawn(sample: Sample, formula: FromTable) -> Limits:
    """The interval that suits any formula."""
    return sample.drawn(lambda table: formula.value(table, sample.method))


class FromTable(Struct, frozen=True, kw_only=True, eq=False, dict=True):
    """Computed from the four cells. `projected` replaces `interval` where a stated prevalence changes the figure."""

    formula: Callable[[Counts, Method], Any]
    working: str
    needs: tuple[Margin, ...]
    interval: Interval = drawn
    projected: Interval = drawn
    fraction: Callable[[Counts], tuple[Any, Any]] | None = None
    textbook: str = ""  # The same figure from other metrics, whose keys are its fields.

    @property
    def cells(self) -> tuple[Outcome, ...]:
        return tuple(outcome for outcome in OUTCOMES if f"{{{outcome}}}" in self.working)

    @cached
    def follows_prevalence(self) -> bool:
        """Found by trying, so that no record can forget to say."""
        probe = Counts(7, 3, 2, 11)
        return not math.isclose(self.value(probe), self.value(probe.at_prevalence(0.1)))

    def value(self, counts: Counts, method: Method = DEFAULT_METHOD) -> Any:
        """Works on one table or on arrays of them, giving NaN where the metric is undefined."""
        with np.errstate(divide="ignore", invalid="ignore"):
            return self.formula(counts.as_floats(), method)

    def __call__(self, sample: Sample) -> Estimate:
        if gap := sample.gap_in(self):
            return gap
        value = float(self.value(sample.table, sample.method))
        if math.isnan(value):
            return sample.lacking(*self.needs)
        return Estimate.of(value, sample.limits(self))


class FromScores(Struct, frozen=True):
    """Computed from a ranking of both classes, with the stated prevalence if there is one.

    Under a study design, its interval comes from `of_curves`. Without that, it then has none.
    """

    estimate: Callable[[Ranking, Method, float | None], Estimate]
    of_curves: OfCurves | None = None

    def __call__(self, sample: Sample) -> Estimate:
        if gap := sample.gap_in(None):
            return gap
        if not sample.counts.has_both_classes:
            return sample.lacking("positives", "negatives")
        return sample.of_scores(self)


class FromProbabilities(FromScores, frozen=True):
    """The scores must be probabilities. One class may be enough."""

    def __call__(self, sample: Sample) -> Estimate:
        return sample.gap_in(None) or sample.of_scores(self)


class FromClasses(Struct, frozen=True):
    """Computed from the matrix of many classes."""

    estimate: Callable[[ClassSample], Estimate]
    needs_order: bool = False

    def __call__(self, sample: ClassSample) -> Estimate:
        if gap := sample.right_or_wrong.gap_in(None):
            return gap
        return self.estimate(sample) if sample.matrix.any() else Estimate.undefined("the table is empty")


class Parameter(Struct, frozen=True):
    """A field of `Method` that the user can set. At `neutral`, its metric only repeats the one named `plain`."""

    field: str
    symbol: str
    label: str
    plain: str
    neutral: float


class Metric(Struct, frozen=True, kw_only=True, eq=False):
    """Texts may use the fields of the vocabulary, such as {cases} and {positive}."""

    key: str
    name: str
    kind: Kind
    better: Better
    computed: FromTable | FromScores | FromClasses
    question: str
    misleads: str
    other_names: tuple[str, ...] = ()
    unit: Unit = "percent"
    bounds: tuple[float, float] = (0, 1)
    parameter: Parameter | None = None
    keeps_capital: bool = False  # Within a sentence too, as a person's name does.
    mirror: str | None = None  # The metric that says the same once the classes are swapped, if any does.
    # Its name and question when the comparator is only another test; None if it needs the truth.
    agreement: tuple[str, str] | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.computed, FromTable | FromScores | FromClasses):
            raise TypeError(f"The metric {self.key} has no computation.")

    @property
    def formula(self) -> FromTable | None:
        return self.computed if isinstance(self.computed, FromTable) else None

    def value(self, counts: Counts, method: Method = DEFAULT_METHOD) -> Any:
        """For a metric of the 2×2 table, with no interval: for curves and searches."""
        assert self.formula is not None
        return self.formula.value(counts, method)

    def estimate(self, sample: Any) -> Estimate:
        return self.computed(sample).within(self.bounds)
