"""How each group fares beside one reference group. All as observed, since prevalences are part of the answer."""

from collections.abc import Iterable

from core.evaluation import ManyClasses, Rows
from core.findings.gaps import Gap, Side
from core.findings.groups import groups
from core.findings.trend import groups_are_periods
from core.stats import comparison, ratios
from core.stats.intervals import Estimate
from core.stats.memo import Remembering, once
from core.stats.metric import Metric
from core.stats.sample import Sample

RATES = ("flag_rate", "false_negative_rate", "false_positive_rate", "precision")
MISTAKES = ("false_negative_rate", "false_positive_rate")


class Fairness(Remembering, frozen=True, eq=False):
    """Among many classes, it is about one against the rest. Rows with no group have no place here."""

    samples: dict[str, Sample]
    reference: str
    rates: list[Metric]

    @property
    def others(self) -> list[str]:
        return [name for name in self.samples if name != self.reference]

    @once
    def gap(self, name: str, metric: Metric) -> Gap:
        """The group minus the reference, allowing for the number of groups and of rates."""
        pair = self.samples[name], self.samples[self.reference]
        estimate = comparison.minus(*pair, metric)
        if (side := Side.of(estimate)) is not Side.UNCLEAR:
            looks = len(self.rates) * len(self.others)
            side = Side.of(comparison.minus(pair[0].among(looks), pair[1].among(looks), metric))
        return Gap(estimate, side)

    def ratio(self, name: str, metric: Metric) -> Estimate:
        return ratios.ratio(self.samples[name], self.samples[self.reference], metric)

    def _gravity(self, name: str, metric: Metric) -> tuple[bool, float]:
        """More mistakes than the reference come first. Then it goes by how far from zero the whole interval lies."""
        gap = self.gap(name, metric)
        return metric.key in MISTAKES and gap.side is Side.HIGHER, min(map(abs, gap.estimate.span or (0,)))

    def differing(self, metric: Metric) -> list[str]:
        """The gravest first."""
        clear = (name for name in self.others if self.gap(name, metric).side is not Side.UNCLEAR)
        return sorted(clear, key=lambda name: self._gravity(name, metric), reverse=True)

    @property
    def unequal(self) -> list[Metric]:
        """The rates with a clear gap. Mistakes come before flags, which may only follow the prevalence."""
        worst = {metric: names[0] for metric in self.rates if (names := self.differing(metric))}
        return sorted(
            worst, key=lambda metric: (metric.key in MISTAKES, self._gravity(worst[metric], metric)), reverse=True
        )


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


@once
def fairness(evaluation: Rows) -> Fairness | None:
    """It takes two groups with cases."""
    if (reference := reference_group(evaluation)) is None:
        return None
    named = zip(evaluation.dataset.group_names, evaluation.estimator.groups(evaluation.threshold), strict=False)
    samples = {name: sample for name, sample in named if sample.observed.total}
    return Fairness(samples, reference, evaluation.among(*RATES)) if len(samples) > 1 else None


def gap_comes_first(evaluation: Rows) -> bool:
    """Whether a gap to the reference group is the answer. Among many classes, all of them together come first."""
    is_asked = has_lasting_groups(evaluation) and not isinstance(evaluation, ManyClasses)
    return is_asked and (found := fairness(evaluation)) is not None and bool(found.unequal)
