"""The chance that one case is positive, given its result."""

import bisect
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from core.analysis import Combined, Lens
from core.estimator import estimator_for
from core.evaluation import Evaluation, Rows, Scored
from core.findings.gaps import Side
from core.findings.zones import Place, Stretch, bands, ends_of, side, within, zones
from core.stats.intervals import Estimate
from core.stats.memo import once


class Near(NamedTuple):
    """The scores ranked from `low` up to, but not including, `high`."""

    low: float
    high: float


Where = int | Place | bool | Near  # A band's number, a zone, whether the case is flagged, or the scores near its own.
_FEWEST_NEAR = 30
_WIDEST = 0.3  # Of the plausible chances, for one figure to stand for them.


class Chance(Struct, frozen=True):
    """`move` is from `before` to `after`."""

    where: dict[Evaluation, Where]  # For each test whose result was given.
    before: float
    after: Estimate
    studied: float  # How many of the evaluated cases had such a result.
    closer: Chance | None = None  # Of those with the nearest scores, where that is clearly another.

    @property
    def told(self) -> Chance:
        return self.closer or self

    @property
    def move(self) -> Side:
        return Side.of(self.after, self.before)

    @property
    def is_vague(self) -> bool:
        """Its best estimate, such as none of seven, could then falsely reassure."""
        return self.move is Side.UNCLEAR and (self.after.high or 0) - (self.after.low or 0) > _WIDEST


def tests_of(evaluation: Evaluation) -> Sequence[Evaluation]:
    """Those whose results a case can have."""
    return evaluation.models[:-1] if isinstance(evaluation, Rows) and evaluation.model.combines else [evaluation]


def result_of(test: Evaluation) -> float | bool | None:
    return test.project.case.result(test.project.shown, isinstance(test, Scored))


def _placed(test: Evaluation, result: float | bool) -> Place | bool:
    if not isinstance(test, Scored):
        return bool(result)
    if found := zones(test):
        return found.place_of(result)
    return test.lens.sign * result >= test.lens.sign * test.written_threshold


def _alone(test: Evaluation, result: float | bool) -> tuple[Where, Stretch]:
    if isinstance(test, Scored) and (edges := sorted(set(test.project.bands))):
        return (at := bisect.bisect_right(edges, result)), bands(test)[at]
    where, found = _placed(test, result), zones(test)
    return where, found.parts[where] if found and isinstance(where, Place) else side(test, bool(where))


def _together(evaluation: Rows, where: dict[Evaluation, Where]) -> Stretch:
    """The cases with just these results. A combination's own verdict would blend easy cases with doubtful ones."""
    cuts: dict[bool, list[tuple[Lens, float | None]]] = {True: [], False: []}
    for test, place in where.items():
        assert isinstance(test, Rows)
        if isinstance(place, Near):
            for is_flagged, end in zip((True, False), place, strict=True):
                cuts[is_flagged].append((test.lens, test.lens.sign * end))
            continue
        flags = (
            (place is not Place.NEGATIVE, place is Place.POSITIVE) if isinstance(place, Place) else (bool(place),) * 2
        )
        for edge, is_flagged in zip(test.edges, flags, strict=True):
            cuts[is_flagged].append((edge.lens, edge.threshold))
    lens = evaluation.lens._replace(model=Combined(tuple(cuts[True]), True, unless=tuple(cuts[False])))
    sample = estimator_for(evaluation.analysis, lens, evaluation.project.method).sample(None)
    return Stretch(sample, sample.guarded().at(evaluation.setting.prevalence))


def _near(test: Scored, score: float, ends: tuple[float, float], share: float) -> Near:
    """This share of the cases between `ends`, around the score. Equal scores are never split."""
    ranking, sign = test.ranking, test.lens.sign
    inner = np.sort(sign * ranking.curve[0])
    edges = np.concatenate(([ends[0]], inner[(inner > ends[0]) & (inner < ends[1])], [ends[1]]))
    below = ranking.counts_at(sign * edges).cleared
    own = min(int(edges.searchsorted(sign * score, "right")), len(edges) - 1) - 1
    wanted = share * (below[-1] - below[0])
    start = np.clip((below[own] + below[own + 1] - wanted) / 2, below[0], below[-1] - wanted)
    first = min(below.searchsorted(start, "right") - 1, own)
    last = np.clip(below.searchsorted(start + wanted), own + 1, len(edges) - 1)
    return Near(float(edges[first]), float(edges[last]))


def _chance(evaluation: Evaluation, where: dict[Evaluation, Where], stretch: Stretch) -> Chance:
    prior, studied = evaluation.project.case.prior, sum(stretch.inside(stretch.sample.observed))
    return Chance(where, prior or evaluation.projected.table.prevalence, stretch.chance(prior), studied)


def _closer(evaluation: Evaluation, given: dict[Evaluation, float | bool], whole: Chance) -> Chance | None:
    """A wide zone's average can be far from the chance at either end of it. The user's own bands are left alone."""
    ends = {
        test: ends_of(test, place)
        for test, place in whole.where.items()
        if isinstance(test, Scored) and isinstance(place, Place | bool)
    }
    if not (ends and isinstance(evaluation, Rows) and whole.after.span and whole.studied > _FEWEST_NEAR):
        return None
    share = (max(_FEWEST_NEAR, 2 * math.sqrt(whole.studied)) / whole.studied) ** (1 / len(ends))
    near = {test: _near(test, given[test], each, share) for test, each in ends.items()}
    where, first = dict(whole.where), next(iter(near))
    where.update(near.items())
    stretch = _together(evaluation, where) if len(where) > 1 else within(first, *near[first])
    found, (_, low, high) = _chance(evaluation, where, stretch), whole.after.span
    return found if Side.of(found.after, high) is Side.HIGHER or Side.of(found.after, low) is Side.LOWER else None


@once
def one_case(evaluation: Evaluation) -> Chance | None:
    """None until there is a result."""
    given = {test: result for test in tests_of(evaluation) if (result := result_of(test)) is not None}
    if not (given and evaluation.can_project):
        return None
    where: dict[Evaluation, Where] = {test: _placed(test, result) for test, result in given.items()}
    if isinstance(evaluation, Rows) and len(given) > 1:
        stretch = _together(evaluation, where)
    else:
        ((test, result),) = given.items()
        where[test], stretch = _alone(test, result)
    whole = _chance(evaluation, where, stretch)
    return replace(whole, closer=_closer(evaluation, given, whole))
