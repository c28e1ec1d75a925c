"""What a result means: for each side of the threshold, each of three zones, or each band of scores."""

import math
from enum import Enum
from itertools import pairwise

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from core.evaluation import Evaluation, Scored
from core.findings.threshold import Origin, origin_of
from core.project import Project
from core.stats.catalogue import METRICS
from core.stats.counts import Counts
from core.stats.intervals import Estimate
from core.stats.memo import once
from core.stats.sample import Sample
from core.stats.thresholds import Rule
from core.uses import Cut, ZoneNames


class Place(Enum):
    NEGATIVE = "negative"
    BETWEEN = "between"
    POSITIVE = "positive"


class Stretch(Struct, frozen=True):
    """The cases with some result: those that the samples flag, or else clear. `judged` is less any optimism."""

    sample: Sample
    judged: Sample
    is_cleared: bool = False

    def inside(self, table: Counts) -> tuple[float, float]:
        """Its positives and its negatives."""
        return (table.fn, table.tn) if self.is_cleared else (table.tp, table.fp)

    def _chance(self, sample: Sample) -> Estimate:
        estimate = sample.estimate(METRICS["npv" if self.is_cleared else "precision"])
        return estimate.mapped(lambda share: 1 - share) if self.is_cleared else estimate

    @property
    def observed_chance(self) -> Estimate:
        return self._chance(self.sample)

    def chance(self, prior: float | None = None) -> Estimate:
        """Of being positive. With no `prior`, at the stated prevalence or else the observed one."""
        return self._chance(self.judged.at(prior) if prior else self.judged)


def side(evaluation: Evaluation, is_flagged: bool) -> Stretch:
    return Stretch(evaluation.sample, evaluation.judged, not is_flagged)


def within(evaluation: Scored, low: float, high: float) -> Stretch:
    sample = evaluation.estimator.band(low, high)
    return Stretch(sample, sample.at(evaluation.setting.prevalence))


def ends_of(test: Scored, where: Place | bool) -> tuple[float, float]:
    """Of a zone, or of a side of the threshold, as scores are ranked."""
    if isinstance(where, Place):
        ends, at = (-math.inf, *map(_ranked, test.edges), math.inf), list(Place).index(where)
        return ends[at], ends[at + 1]
    return (_ranked(test), math.inf) if where else (-math.inf, _ranked(test))


def _ranked(evaluation: Scored) -> float:
    return evaluation.lens.sign * evaluation.written_threshold


class Zones(Struct, frozen=True):
    """Cases that `loose` clears are ruled out, and those that `strict` flags are ruled in."""

    loose: Scored
    strict: Scored

    @property
    def is_needless(self) -> bool:
        """Whether one threshold meets both targets."""
        return self.loose is self.strict

    @property
    def parts(self) -> dict[Place, Stretch]:
        return _parts(self.loose, self.strict)

    def share(self, place: Place) -> Estimate:
        return _shares(self.loose, self.strict)[place]

    @property
    def shares(self) -> dict[Place, float]:
        return {place: self.share(place).value or 0 for place in Place}

    def place_of(self, score: float) -> Place:
        ranked = self.strict.lens.sign * score
        if ranked >= _ranked(self.strict):
            return Place.POSITIVE
        return Place.BETWEEN if ranked >= _ranked(self.loose) else Place.NEGATIVE


@once
def _parts(loose: Scored, strict: Scored) -> dict[Place, Stretch]:
    between = within(strict, _ranked(loose), _ranked(strict))
    return {Place.NEGATIVE: side(loose, False), Place.BETWEEN: between, Place.POSITIVE: side(strict, True)}


@once
def _shares(loose: Scored, strict: Scored) -> dict[Place, Estimate]:
    """Of all the cases. They are counted even where only some were checked, unless a prevalence is stated."""
    prevalence, ends = strict.setting.prevalence, (-math.inf, _ranked(loose), _ranked(strict), math.inf)
    estimator = strict.everyone if strict.everyone and not prevalence else strict.estimator
    samples = (estimator.band(*each).at(prevalence) for each in pairwise(ends))
    return {place: sample.estimate(METRICS["flag_rate"]) for place, sample in zip(Place, samples, strict=True)}


@once
def zones(evaluation: Evaluation) -> Zones | None:
    if not (isinstance(evaluation, Scored) and evaluation.second and evaluation.sample.is_whole):
        return None
    return Zones(*evaluation.edges)


def three_zones(evaluation: Evaluation) -> Zones | None:
    """Only where there is a zone between the two thresholds."""
    found = zones(evaluation)
    return found if found and not found.is_needless else None


@once
def bands(evaluation: Scored) -> list[Stretch]:
    """Lowest scores first. Each runs from its lower edge up to, but not including, the next."""
    edges, sign = sorted(set(evaluation.project.bands)), evaluation.lens.sign
    # Ranked downwards, a band takes in its upper edge, so step just past each.
    ranked = edges if sign > 0 else np.nextafter(np.negative(edges[::-1]), np.inf).tolist()
    return [within(evaluation, *ends) for ends in pairwise([-math.inf, *ranked, math.inf])][::sign]


def with_first_zone(evaluation: Scored) -> Project:
    """Reviewers are spared the surest cases. A threshold that the user chose stays, and the second does the rest."""
    project, counts, origin = evaluation.project, evaluation.counts, origin_of(evaluation)
    if evaluation.rule and not evaluation.is_fitted and evaluation.can_project:
        project, rule = replace(project, zone_names=ZoneNames.REVIEW), Rule("precision", 0.8)
    elif origin is Origin.CHECKING and evaluation.can_project and counts.tp < counts.fp:
        rule = Rule("precision", 0.8)  # Its flags are mostly wrong, so they are those to look into.
    elif evaluation.model.rule is None and evaluation.model.threshold is None and origin is not Origin.CHECKING:
        project, rule = project.with_threshold(None, Rule("specificity", 0.95)), Rule("sensitivity", 0.95)
    else:
        misses_more = counts.fn * counts.negatives >= counts.fp * counts.positives
        rule = Rule("sensitivity" if misses_more else "specificity", 0.95)
    return project.with_model(second=Cut(None, rule, project.swapped))
