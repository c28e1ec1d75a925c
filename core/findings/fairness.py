"""How each group fares beside one reference group. All as observed, since prevalences are part of the answer."""

from collections.abc import Iterable

import numpy as np
from msgspec.structs import replace

from core.analysis import Analysis
from core.estimator import Estimator, estimator_for
from core.evaluation import ManyClasses, Rows
from core.findings.gaps import Gap, Side
from core.findings.groups import groups
from core.findings.trend import groups_are_periods
from core.stats import comparison, ratios
from core.stats.intervals import Estimate
from core.stats.memo import Remembering, once, row_pass
from core.stats.metric import Metric
from core.stats.sample import Sample

RATES = ("flag_rate", "false_negative_rate", "false_positive_rate", "precision")
MISTAKES = ("false_negative_rate", "false_positive_rate")


class Fairness(Remembering, frozen=True, eq=False):
    """Among many classes, it is about one against the rest. Rows with no group have no place here."""

    samples: dict[str, Sample]
    reference: str
    rates: list[Metric]
    comparisons: int  # With a reference, in this table and those beside it.
    column: str | None = None  # Where this is by only one of two crossed columns.

    @property
    def others(self) -> list[str]:
        return [name for name in self.samples if name != self.reference]

    @once
    def gap(self, name: str, metric: Metric) -> Gap:
        """The group minus the reference, allowing for the number of groups and of rates."""
        pair = self.samples[name], self.samples[self.reference]
        estimate = comparison.minus(*pair, metric)
        if (side := Side.of(estimate)) is not Side.UNCLEAR:
            looks = len(self.rates) * self.comparisons
            side = Side.of(comparison.minus(pair[0].among(looks), pair[1].among(looks), metric))
        return Gap(estimate, side)

    def ratio(self, name: str, metric: Metric) -> Estimate:
        return ratios.ratio(self.samples[name], self.samples[self.reference], metric)

    def gravity(self, name: str, metric: Metric) -> tuple[bool, float]:
        """More mistakes than the reference come first. Then it goes by how far from zero the whole interval lies."""
        gap = self.gap(name, metric)
        return metric.key in MISTAKES and gap.side is Side.HIGHER, min(map(abs, gap.estimate.span or (0,)))

    def differing(self, metric: Metric) -> list[str]:
        """The gravest first."""
        clear = (name for name in self.others if self.gap(name, metric).side is not Side.UNCLEAR)
        return sorted(clear, key=lambda name: self.gravity(name, metric), reverse=True)


def has_lasting_groups(evaluation: Rows) -> bool:
    """Fairness is between kinds of case, and not between periods."""
    return len(evaluation.dataset.group_names) > 1 and not (evaluation.source.period or groups_are_periods(evaluation))


def groups_within(chosen: str | None, names: Iterable[str]) -> list[str]:
    """What a group has become since it was crossed with another column."""
    return [name for name in names if chosen in name.split(", ")]


@once
def reference_group(evaluation: Rows) -> str | None:
    """The one that the user chose if it has cases, or else the largest."""
    found = groups(evaluation)
    sizes = {group.name: sum(group.sizes) for group in (found.groups if found else ()) if group.name is not None}
    chosen = evaluation.project.reference_group
    if chosen is not None and sizes.get(chosen):
        return chosen
    within = [name for name in groups_within(chosen, sizes) if sizes[name]]
    return max(within or sizes, key=sizes.__getitem__, default=None)


@row_pass
def _by_one_column(analysis: Analysis, at: int) -> Analysis:
    alone = analysis.dataset.crossed[at]
    return Analysis(replace(analysis.dataset, groups=alone.codes.astype(np.int8), group_names=alone.texts, crossed=()))


@row_pass
def _parts(analysis: Analysis, group: str) -> list[str]:
    """What a crossed group is by each column. Its name cannot say, since a label may have a comma."""
    dataset = analysis.dataset
    row = np.argmax(dataset.groups == dataset.group_names.index(group))
    return [(*each.texts, "")[each.codes[row]] for each in dataset.crossed]


@once
def tables(evaluation: Rows) -> list[Fairness]:
    """The groups, and then those by each of two crossed columns alone. A table takes two groups with cases."""
    if (reference := reference_group(evaluation)) is None:
        return []
    analysis = evaluation.analysis

    def samples(estimator: Estimator) -> dict[str, Sample]:
        named = zip(estimator.analysis.dataset.group_names, estimator.groups(evaluation.threshold), strict=False)
        return {name: sample for name, sample in named if sample.observed.total}

    whole = samples(evaluation.estimator)
    if len(whole) < 2:
        return []
    found: list[tuple[dict[str, Sample], str, str | None]] = [(whole, reference, None)]
    for at, part in enumerate(_parts(analysis, reference) if analysis.dataset.crossed else ()):
        alone = samples(estimator_for(_by_one_column(analysis, at), evaluation.lens, evaluation.project.method))
        if 1 < len(alone) < len(whole) and part in alone:  # With as many, it would only repeat the crossed groups.
            found.append((alone, part, evaluation.source.group_columns[at]))
    rates, comparisons = evaluation.among(*RATES), sum(len(each) - 1 for each, *_ in found)
    return [Fairness(each, beside, rates, comparisons, column) for each, beside, column in found]


def fairness(evaluation: Rows) -> Fairness | None:
    return next(iter(tables(evaluation)), None)


@once
def unequal(evaluation: Rows) -> dict[Metric, Fairness]:
    """The rates with a clear gap, and the table with the gravest. Mistakes come before flags, which may only follow
    the prevalence."""
    gaps = [(metric, table) for table in tables(evaluation) for metric in table.rates if table.differing(metric)]

    def gravity(gap: tuple[Metric, Fairness]) -> tuple[bool, tuple[bool, float]]:
        metric, table = gap
        return metric.key in MISTAKES, table.gravity(table.differing(metric)[0], metric)

    found: dict[Metric, Fairness] = {}
    for metric, table in sorted(gaps, key=gravity, reverse=True):
        found.setdefault(metric, table)
    return found


def gap_comes_first(evaluation: Rows) -> bool:
    """Whether a gap to the reference group is the answer. Among many classes, all of them together come first."""
    return has_lasting_groups(evaluation) and not isinstance(evaluation, ManyClasses) and bool(unequal(evaluation))
