"""What a threshold chosen from the data will do on new cases."""

from enum import Enum, auto

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from core.evaluation import Scored
from core.stats import thresholds
from core.stats.intervals import Estimate
from core.stats.memo import once
from core.stats.metric import Metric


class Expectation(Struct, frozen=True):
    metric: Metric
    here: Estimate
    on_new_cases: Estimate


class Outlook(Struct, frozen=True):
    """`figures` start with the one that the rule aimed at. `spread` holds nine resamples' thresholds in ten."""

    figures: list[Expectation]
    spread: tuple[float, float]


@once
def outlook(evaluation: Scored) -> Outlook | None:
    if not (evaluation.rule and evaluation.optimism):
        return None
    aim = evaluation.metrics.get(evaluation.rule.kind)
    aimed_at = aim and (aim.key if evaluation.as_set is evaluation else aim.mirror)
    metrics = evaluation.among(*dict.fromkeys([aimed_at or "sensitivity", "sensitivity", "specificity"]))
    low, high = np.quantile(evaluation.optimism.thresholds, [0.05, 0.95], method="nearest").tolist()
    figures = [
        Expectation(each, evaluation.projected.estimate(each), evaluation.judged.estimate(each)) for each in metrics
    ]
    return Outlook(figures, (low, high))


class Assurance(Struct, frozen=True):
    """A target met on these cases, beside the threshold that holds it on new ones, if there are cases enough."""

    observed: Scored
    assured: Scored | None
    cases: int  # Of the class that the target is about.
    needed: int | None  # None if no number would do.


@once
def assurance(evaluation: Scored) -> Assurance | None:
    origin, rule = evaluation.as_set, evaluation.rule
    if rule is None or rule.kind not in thresholds.ASSURABLE:
        return None
    observed, assured = (origin.chosen_by(replace(rule, assured=is_assured)) for is_assured in (False, True))
    return Assurance(
        observed,
        assured if assured.optimum and assured.optimum.reached else None,
        origin.counts.positives if rule.kind == "sensitivity" else origin.counts.negatives,
        thresholds.cases_to_assure(rule.target, origin.project.method.confidence),
    )


class Origin(Enum):
    """Where a threshold came from."""

    RULE = auto()
    BEFOREHAND = auto()
    HAND = auto()
    CHECKING = auto()
    USUAL = auto()
    START = auto()


def origin_of(evaluation: Scored) -> Origin:
    if evaluation.optimum:
        return Origin.RULE
    if evaluation.model.set_beforehand:
        return Origin.BEFOREHAND
    if evaluation.model.threshold is not None:
        return Origin.HAND
    if evaluation.checked_from is not None:
        return Origin.CHECKING
    return Origin.USUAL if evaluation.as_set.threshold == 0.5 else Origin.START
