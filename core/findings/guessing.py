"""Is it any better than guessing? Whatever presumes so asks here first."""

from enum import Enum

from msgspec import Struct

from core.evaluation import Evaluation, ManyClasses, Scored
from core.findings.gaps import Side
from core.stats import comparison
from core.stats.catalogue import CLASS_METRICS, METRICS
from core.stats.intervals import Estimate
from core.stats.memo import once
from core.stats.metric import Metric


class Guessing(Enum):
    BETTER = "better"
    UNCLEAR = "unclear"
    WORSE = "worse"


_BY_SIDE = {Side.HIGHER: Guessing.BETTER, Side.UNCLEAR: Guessing.UNCLEAR, Side.LOWER: Guessing.WORSE}


class AgainstGuessing(Struct, frozen=True):
    metric: Metric
    estimate: Estimate
    baseline: float

    @property
    def verdict(self) -> Guessing:
        return _BY_SIDE[Side.of(self.estimate, self.baseline)]


@once
def against_guessing(evaluation: Evaluation) -> AgainstGuessing:
    """A score is judged by its AUC, since even noise looks good at its best threshold."""
    if isinstance(evaluation, ManyClasses):
        return AgainstGuessing(
            CLASS_METRICS["kappa"], evaluation.classes.recommended().estimate(CLASS_METRICS["kappa"]), 0
        )
    metric = METRICS["auc" if isinstance(evaluation, Scored) else "balanced_accuracy"]
    return AgainstGuessing(metric, evaluation.sample.recommended().estimate(metric), 0.5)


def beats_guessing(evaluation: Evaluation) -> bool:
    return against_guessing(evaluation).verdict is Guessing.BETTER


@once
def table_beats_guessing(evaluation: Evaluation) -> bool:
    """Whether that holds for the 2×2 table too: at this threshold, or for this class against the rest."""
    balance = evaluation.judged.estimate(METRICS["balanced_accuracy"]) if beats_guessing(evaluation) else Estimate(None)
    return Side.of(balance, 0.5) is Side.HIGHER


def runs_backwards(evaluation: Evaluation) -> bool:
    return isinstance(evaluation, Scored) and against_guessing(evaluation).verdict is Guessing.WORSE


@once
def positives_against_negatives(evaluation: Evaluation) -> Side:
    """Whether sensitivity is higher or lower than specificity: which class is served worse."""
    found, cleared = (
        evaluation.judged.recommended().guarded().estimate(METRICS[key]) for key in ("sensitivity", "specificity")
    )
    return Side.of(comparison.difference(found, cleared))
