"""The chance that one case is positive, given its result."""

import bisect
from collections.abc import Sequence

from msgspec import Struct

from core.analysis import Combined, Lens
from core.estimator import estimator_for
from core.evaluation import Evaluation, Rows, Scored
from core.findings.gaps import Side
from core.findings.zones import Place, Stretch, bands, side, zones
from core.stats.intervals import Estimate
from core.stats.memo import once

Where = int | Place | bool  # A band's number, a zone, or whether the case is flagged.
_WIDEST = 0.3  # Of the plausible chances, for one figure to stand for them.


class Chance(Struct, frozen=True):
    """`move` is from `before` to `after`."""

    where: dict[Evaluation, Where]  # For each test whose result was given.
    before: float
    after: Estimate
    studied: float  # How many of the evaluated cases had such a result.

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
        flags = (
            (place is not Place.NEGATIVE, place is Place.POSITIVE) if isinstance(place, Place) else (bool(place),) * 2
        )
        for edge, is_flagged in zip(test.edges, flags, strict=True):
            cuts[is_flagged].append((edge.lens, edge.threshold))
    lens = evaluation.lens._replace(model=Combined(tuple(cuts[True]), True, unless=tuple(cuts[False])))
    sample = estimator_for(evaluation.analysis, lens, evaluation.project.method).sample(None)
    return Stretch(sample, sample.guarded().at(evaluation.setting.prevalence))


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
    prior, studied = evaluation.project.case.prior, sum(stretch.inside(stretch.sample.observed))
    return Chance(where, prior or evaluation.projected.table.prevalence, stretch.chance(prior), studied)
