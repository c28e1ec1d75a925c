"""Which groups differ from the rest by more than chance would explain, allowing for how many groups there are."""

from collections.abc import Sequence
from dataclasses import replace

from core.stats import comparison
from core.stats.areas import Auc
from core.stats.counts import Counts
from core.stats.metric import Method, Metric, Sample


def _gap(difference: float | None, clear: bool) -> int:
    return 0 if not clear or not difference else 1 if difference > 0 else -1


def gaps(metric: Metric, groups: Sequence[Counts], method: Method) -> list[int]:
    """For each group 1 (higher than the others together), −1 (lower) or 0, with Bonferroni's allowance."""
    everyone = Counts(*map(sum, zip(*groups, strict=True)))
    tests = len(groups) if len(groups) > 2 else 1
    # Exact limits, because Wilson's are too narrow this far into the tails of a small group.
    strict = replace(method, confidence=1 - (1 - method.confidence) / tests, family="classic")
    differences = (
        comparison.independent(*(Sample(part, strict).estimate(metric) for part in (group, everyone.without(group))))
        for group in groups
    )
    return [_gap(difference.value, comparison.excludes_zero(difference)) for difference in differences]


def auc_gaps(groups: Sequence[Auc | None], confidence: float) -> list[int]:
    """The same for the AUC, against the other groups' average weighted by their precision under no difference."""
    known = [area for area in groups if area]
    if len(known) < 2:
        return [0] * len(groups)
    weights = {id(area): 1 / area.variance_if(0.5) for area in known}
    typical = min(max(sum(weights[id(area)] * area.value for area in known) / sum(weights.values()), 0.01), 0.99)

    def variance(area: Auc) -> float:
        # DeLong's variance shrinks to nothing in a small group that happens to separate well.
        return max(area.variance, area.variance_if(typical))

    def gap(area: Auc) -> int:
        others = [(weights[id(other)], other) for other in known if other is not area]
        total = sum(weight for weight, _ in others)
        rest = Auc(
            sum(weight * other.value for weight, other in others) / total,
            sum(weight**2 * variance(other) for weight, other in others) / total**2,
            sum(other.positives for _, other in others),
            sum(other.negatives for _, other in others),
        )
        difference = comparison.unpaired_auc(replace(area, variance=variance(area)), rest, confidence)
        return _gap(difference.value, (difference.p or 0) * (len(known) if len(known) > 2 else 1) < 1 - confidence)

    return [gap(area) if area else 0 for area in groups]
