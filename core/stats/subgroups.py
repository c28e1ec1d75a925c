"""Which groups differ from the rest by more than chance would explain, allowing for how many groups there are."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache

from core.stats import comparison
from core.stats.areas import Auc
from core.stats.counts import Counts
from core.stats.intervals import Estimate
from core.stats.metric import Method, Metric, Sample


def _stricter(confidence: float, groups: int) -> float:
    """Bonferroni's allowance. Two groups make only one comparison."""
    return 1 - (1 - confidence) / (groups if groups > 2 else 1)


def _peel(groups: list[int], against: Callable[[int, list[int]], Estimate]) -> dict[int, int]:
    """Set the clearest outlier aside before judging the next, or one bad group would make all the others look good."""
    found: dict[int, int] = {}
    suspects = groups
    while len(rest := [group for group in groups if group not in found]) > 1:
        gaps = {group: against(group, [other for other in rest if other != group]) for group in suspects}
        spans = {group: gap.span for group, gap in gaps.items() if gap.span and comparison.excludes_zero(gap)}
        if not spans:
            break
        clearest = max(spans, key=lambda group: min(map(abs, spans[group][1:])) / abs(spans[group][0]))
        found |= {group: 1 if spans[group][0] > 0 else -1 for group in (spans if len(groups) == 2 else [clearest])}
        suspects = [group for group in spans if group not in found]
    return found


def gaps(metric: Metric, groups: Sequence[Counts], method: Method) -> list[int]:
    """For each group 1 (higher than the others together), −1 (lower) or 0."""
    # Exact limits, because Wilson's are too narrow this far into the tails of a small group.
    strict = replace(method, confidence=_stricter(method.confidence, len(groups)), family="classic")
    estimate = cache(lambda counts: Sample(counts, strict).estimate(metric))

    def against(group: int, others: list[int]) -> Estimate:
        pooled = Counts(*map(sum, zip(*(groups[other] for other in others), strict=True)))
        return comparison.independent(estimate(groups[group]), estimate(pooled))

    found = _peel(list(range(len(groups))), against)
    return [found.get(group, 0) for group in range(len(groups))]


def auc_gaps(groups: Sequence[Auc | None], confidence: float) -> list[int]:
    """The same for the AUC, against the other groups' average, weighted by their precision under no difference."""
    known = {at: area for at, area in enumerate(groups) if area}
    weights = {at: 1 / area.variance_if(0.5) for at, area in known.items()}

    def average(chosen: Sequence[int]) -> float:
        return sum(weights[at] * known[at].value for at in chosen) / sum(weights[at] for at in chosen)

    typical = min(max(average(list(known)), 0.01), 0.99) if known else 0.5
    # DeLong's variance shrinks to nothing in a small group that happens to separate well.
    areas = {at: replace(area, variance=max(area.variance, area.variance_if(typical))) for at, area in known.items()}

    def against(group: int, others: list[int]) -> Estimate:
        rest = Auc(
            average(others),
            sum(weights[at] ** 2 * areas[at].variance for at in others) / sum(weights[at] for at in others) ** 2,
            sum(areas[at].positives for at in others),
            sum(areas[at].negatives for at in others),
        )
        return comparison.unpaired_auc(areas[group], rest, _stricter(confidence, len(known)))

    found = _peel(list(known), against)
    return [found.get(group, 0) for group in range(len(groups))]
