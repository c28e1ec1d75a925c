"""Do the probabilities mean what they say, and does acting on them help? All at the stated prevalence."""

from enum import Enum, auto
from functools import partial

import numpy as np
from msgspec import Struct

from core.estimator import Estimator
from core.evaluation import Scored
from core.findings.gaps import Side
from core.findings.guessing import beats_guessing
from core.stats import calibration
from core.stats.catalogue import METRICS
from core.stats.costs import flag_everybody, net_benefit
from core.stats.intervals import Estimate
from core.stats.memo import once, slow
from core.stats.ranking import Ranking

RISKS = np.arange(1, 100) / 100


class Spread(Enum):
    BACKWARDS = auto()
    UNRELATED = auto()
    TOO_EXTREME = auto()
    TOO_TIMID = auto()
    UNCLEAR = auto()


class Bin(Struct, frozen=True):
    """`side` is of what happened against what was stated, allowing for the number of bins."""

    stated: float
    happened: Estimate
    positives: int
    cases: int
    side: Side


class Calibration(Struct, frozen=True):
    """`level` is higher where positives happen more often than the probabilities say."""

    bins: list[Bin]
    spread: Spread
    level: Side
    certain: int
    certain_and_wrong: int

    @property
    def clearest_gap(self) -> Bin | None:
        clear = (part for part in self.bins if part.side is not Side.UNCLEAR)
        return max(
            clear, key=lambda part: abs((part.happened.value or 0) - part.stated) * part.cases**0.5, default=None
        )


@once
def _bins(ranking: Ranking, estimator: Estimator, prevalence: float | None) -> list[Bin]:
    parts, found = calibration.bins(ranking), []
    for part in parts:
        band = estimator.band(*part.ranked).at(prevalence)
        stated = float(np.average(part.stated, weights=band.table[:2]))
        happened = band.estimate(METRICS["precision"])
        # Only a bin that stands out by itself needs the wider limits.
        if (side := Side.of(happened, stated)) is not Side.UNCLEAR:
            side = Side.of(band.among(len(parts)).estimate(METRICS["precision"]), stated)
        found.append(Bin(stated, happened, band.observed.tp, band.observed.flagged, side))
    return found


def _spread(slope: Estimate) -> Spread:
    if Side.of(slope, 1) is Side.LOWER:
        return {Side.LOWER: Spread.BACKWARDS, Side.UNCLEAR: Spread.UNRELATED}.get(Side.of(slope), Spread.TOO_EXTREME)
    return Spread.TOO_TIMID if Side.of(slope, 1) is Side.HIGHER else Spread.UNCLEAR


@once
def calibrated(evaluation: Scored) -> Calibration:
    sample = evaluation.projected.recommended()
    return Calibration(
        _bins(evaluation.ranking, evaluation.estimator, evaluation.setting.prevalence),
        _spread(sample.estimate(METRICS["calibration_slope"])),
        Side.of(sample.estimate(METRICS["calibration_intercept"])),
        *calibration.certainties(evaluation.ranking),
    )


class Benefit(Struct, frozen=True):
    """Per case, for someone who would act at this risk. `lead` is over the better of acting on everybody or nobody."""

    risk: float
    model: Estimate
    everybody: float
    lead: Estimate


class DecisionCurve(Struct, frozen=True):
    points: list[Benefit]
    useful: tuple[float, float] | None  # The longest run of risks at which the model clearly leads.


@slow
def _benefits(ranking: Ranking, estimator: Estimator, prevalence: float | None) -> list[Benefit]:
    def at(risk: float) -> Benefit:
        sample = estimator.sample(calibration.threshold_for(ranking, risk)).at(prevalence)
        model = sample.estimate_of(partial(net_benefit, risk=risk))
        everybody = float(net_benefit(flag_everybody(sample.table), risk))
        if everybody <= 0:
            return Benefit(risk, model, everybody, model)
        lead = sample.estimate_of(lambda table: net_benefit(table, risk) - net_benefit(flag_everybody(table), risk))
        return Benefit(risk, model, everybody, lead)

    return list(map(at, RISKS.tolist()))


@once
def decision_curve(evaluation: Scored) -> DecisionCurve:
    """Needs both classes."""
    points = _benefits(evaluation.ranking, evaluation.estimator, evaluation.setting.prevalence)
    ahead = np.flatnonzero([Side.of(point.lead, 1e-12) is Side.HIGHER for point in points])
    run = max(np.split(ahead, np.flatnonzero(np.diff(ahead) > 1) + 1), key=len)
    is_useful = len(run) and beats_guessing(evaluation)
    return DecisionCurve(points, (points[run[0]].risk, points[run[-1]].risk) if is_useful else None)
