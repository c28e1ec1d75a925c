"""Which groups differ from the rest by more than chance would explain?"""

from typing import Any

from msgspec import Struct

from core.analysis import Analysis
from core.evaluation import ManyClasses, Rows
from core.findings.gaps import Gap, Side
from core.stats import comparison
from core.stats.intervals import Estimate
from core.stats.memo import Remembering, once, row_pass
from core.stats.metric import Metric
from core.stats.multiclass import ClassSample
from core.stats.sample import Sample

_FEW = 10


class Group(Struct, frozen=True, eq=False):
    """`name` is None for the rows with no group. `judged` and `rest` are at the stated prevalence."""

    name: str | None
    observed: Sample | ClassSample
    judged: Sample | ClassSample
    rest: Sample | ClassSample
    sizes: tuple[int, ...]  # Of its positives and negatives; with many classes, of all its cases.

    @property
    def is_small(self) -> bool:
        return 0 < min(self.sizes) < _FEW


class Groups(Remembering, frozen=True, eq=False):
    """At one shared threshold. The verdict is about the `main` metrics; `shown` is the one that the user chose."""

    groups: list[Group]
    overall: Sample | ClassSample
    metrics: dict[str, Metric]
    main: list[Metric]
    shown: Metric

    @property
    def compared(self) -> int:
        return sum(any(group.sizes) for group in self.groups)

    def can_compare(self, metric: Metric) -> bool:
        """Sensitivity, say, cannot be compared when one group has all the positives."""
        return sum(group.observed.estimate(metric).value is not None for group in self.groups) > 1

    @once
    def gap(self, group: Group, metric: Metric) -> Gap:
        """The group minus the rest. Two groups make only one comparison."""
        estimate = self._difference(group, metric, looks=None)
        if (side := Side.of(estimate)) is not Side.UNCLEAR:
            looks = len(self.main) * (self.compared if self.compared > 2 else 1)
            side = Side.of(self._difference(group, metric, looks))
        return Gap(estimate, side)

    def _difference(self, group: Group, metric: Metric, looks: int | None) -> Estimate:
        def at_level(sample: Sample | ClassSample) -> Any:
            return sample.among(looks) if looks else sample

        if isinstance(group.judged, ClassSample):
            classes: ClassSample = at_level(group.judged)
            return classes.minus(at_level(group.rest), metric)
        if metric.key != "auc":
            return comparison.minus(at_level(group.judged), at_level(group.rest), metric)
        # Pooling would mix in the differences between groups' scores, so the rest is an average of their areas.
        others = [other for other in self.groups if other is not group and all(other.sizes)]
        if not others:
            return Estimate.undefined("no other group has both classes")
        weights = [1 / sum(1 / size for size in other.sizes) for other in others]
        rest = [(weight / sum(weights), at_level(other.judged)) for weight, other in zip(weights, others, strict=True)]
        return comparison.minus_average(at_level(group.judged), rest, metric)


def comparable(evaluation: Rows) -> dict[str, Metric]:
    if isinstance(evaluation, ManyClasses):
        return evaluation.class_metrics
    return {key: metric for key, metric in evaluation.metrics.items() if metric.formula or key == "auc"}


def shown_metric(evaluation: Rows) -> Metric:
    metrics = comparable(evaluation)
    return metrics.get(evaluation.project.group_metric) or next(iter(metrics.values()))


@row_pass
def has_several(analysis: Analysis) -> bool:
    """Whether the rows that are used fall in two groups or more."""
    if (codes := analysis.dataset.groups) is None:
        return False
    used = codes[analysis.dataset.used]
    return bool((used != used[:1]).any())


def groups(evaluation: Rows) -> Groups | None:
    """Nothing can be concluded from fewer than two."""
    return every_group(evaluation) if has_several(evaluation.analysis) else None


@once
def every_group(evaluation: Rows) -> Groups | None:
    """Groups none of whose rows could be used are kept, and are empty."""
    if evaluation.dataset.groups is None:
        return None
    names, metrics, found = [*evaluation.dataset.group_names, None], comparable(evaluation), []
    overall: Sample | ClassSample
    if isinstance(evaluation, ManyClasses):
        overall, main = evaluation.classes, [metrics["accuracy"]]
        for name, classes in zip(names, evaluation.estimator.group_classes(evaluation.order), strict=True):
            found.append(
                Group(name, classes, classes, evaluation.classes.without(classes), (int(classes.observed.sum()),))
            )
    else:
        overall, main = evaluation.projected, evaluation.among("sensitivity", "specificity")
        prevalence = evaluation.setting.prevalence
        for name, sample in zip(names, evaluation.estimator.groups(evaluation.threshold), strict=True):
            rest, sizes = evaluation.sample.without(sample), (sample.observed.positives, sample.observed.negatives)
            found.append(Group(name, sample, sample.at(prevalence), rest.at(prevalence), sizes))
    kept = [group for group in found if group.name is not None or any(group.sizes)]
    return Groups(kept, overall, metrics, main, shown_metric(evaluation))
