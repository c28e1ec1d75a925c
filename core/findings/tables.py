"""Typed tables against each other and against the present one, as independent samples."""

import math
from itertools import combinations

from msgspec import Struct
from msgspec.structs import replace

from core.evaluation import Evaluation, TypedCounts
from core.findings.gaps import Gap, Side
from core.stats import comparison
from core.stats.counts import Counts
from core.stats.intervals import Estimate
from core.stats.memo import once
from core.stats.metric import Metric
from core.stats.sample import Sample


class Entrant(Struct, frozen=True):
    """`projected` is at the stated prevalence, if there is one. `judged` is also less any optimism."""

    name: str
    observed: Sample
    projected: Sample
    judged: Sample


def _prevalence(table: Counts) -> float:
    return float(table.prevalence) if table.total else math.nan


class TwoTables(Struct, frozen=True):
    """Every difference is a − b. A verdict allows for the number of `pairs`."""

    present: Evaluation
    a: Entrant
    b: Entrant
    pairs: int

    def _strict(self, sample: Sample) -> Sample:
        return sample.guarded() if self.pairs == 1 else sample.among(self.pairs)

    def gap(self, metric: Metric) -> Gap:
        first, b = self.a.judged.estimate(metric), self.b
        observed = None if b.judged is b.projected else comparison.difference(first, b.projected.estimate(metric))
        estimate = comparison.difference(first, b.judged.estimate(metric))
        if (side := Side.of(estimate)) is not Side.UNCLEAR:
            strictly = (self._strict(each.judged).estimate(metric) for each in (self.a, b))
            side = Side.of(comparison.difference(next(strictly), next(strictly)))
        return Gap(estimate, side, observed)

    def is_fair(self, metric: Metric) -> bool:
        """A figure that follows the prevalence says which is better only where both are at the same one."""
        first, second = (_prevalence(each.projected.table) for each in (self.a, self.b))
        return math.isclose(first, second) or not (metric.formula and metric.formula.follows_prevalence)

    @property
    def prevalence(self) -> float:
        return _prevalence(self.present.projected.table)

    @property
    def costs_per_case(self) -> tuple[Estimate, Estimate, Gap] | None:
        """Of a, of b and the difference. Both take the present table's mix of classes, or the mix would decide."""
        setting, samples = self.present.setting, (self.a.judged, self.b.judged)
        tables = (self.present.counts, *(sample.counts for sample in samples))
        if not (setting.has_costs and all(table.has_both_classes for table in tables)):
            return None

        def per_case(sample: Sample) -> Estimate:
            return sample.at(self.prevalence).estimate_of(lambda table: setting.cost(table) / table.total)

        a, b = map(per_case, samples)
        strictly = comparison.difference(per_case(self._strict(samples[0])), per_case(self._strict(samples[1])))
        return a, b, Gap(comparison.difference(a, b), Side.of(strictly))


@once
def entrants(evaluation: Evaluation) -> list[Entrant]:
    """The present table is the last."""
    project, found = evaluation.project, []
    for table in project.kept:
        observed = TypedCounts(replace(project, unchecked=table.unchecked), None, table.counts).sample
        projected = observed.at(evaluation.setting.prevalence)
        found.append(Entrant(table.name, observed, projected, projected))
    return [*found, Entrant(project.present_name, evaluation.sample, evaluation.projected, evaluation.judged)]


@once
def every_pair(evaluation: Evaluation) -> list[TwoTables]:
    pairs = list(combinations(entrants(evaluation), 2)) if evaluation.project.kept else []
    return [TwoTables(evaluation, a, b, len(pairs)) for a, b in pairs]


def against_present(evaluation: Evaluation) -> list[TwoTables]:
    return [pair for pair in every_pair(evaluation) if pair.b is entrants(evaluation)[-1]]
