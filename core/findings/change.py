"""Has the model's performance changed? The same figures decide it for new data and over time."""

from collections.abc import Mapping, Sequence
from enum import Enum

import numpy as np

from core.evaluation import ManyClasses, Rows
from core.findings.gaps import Side
from core.stats.metric import Metric
from core.stats.multiclass import ClassSample
from core.stats.sample import Sample


class Change(Enum):
    WORSE = "worse"
    TRADED = "traded"  # One class is served worse and the other better, as when all the scores move.
    BETTER = "better"
    HELD = "held"  # A large drop is ruled out.
    UNCLEAR = "unclear"


def figures_of(evaluation: Rows) -> dict[str, Metric]:
    return evaluation.class_metrics if isinstance(evaluation, ManyClasses) else evaluation.metrics


def watched(evaluation: Rows, samples: Sequence[Sample | ClassSample]) -> list[Metric]:
    """Figures that do not move with how common the classes are. Higher is better on each."""
    if not isinstance(evaluation, ManyClasses):
        return evaluation.among("auc", "sensitivity", "specificity")
    metrics = evaluation.class_metrics
    occurring = {tuple(np.sum(sample.observed, axis=1) > 0) for sample in samples}
    # Averages over different classes could not be compared.
    return [metrics.get("balanced_accuracy", metrics["accuracy"]) if len(occurring) == 1 else metrics["accuracy"]]


def change_of(sides: Mapping[str, Side]) -> Change:
    """From where each watched figure went, by its key."""
    if Side.LOWER not in sides.values():
        return Change.BETTER if Side.HIGHER in sides.values() else Change.UNCLEAR
    rates = {sides.get("sensitivity"), sides.get("specificity")}
    is_traded = rates == {Side.HIGHER, Side.LOWER} and sides.get("auc") is not Side.LOWER
    return Change.TRADED if is_traded else Change.WORSE
