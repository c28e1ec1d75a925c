"""The chance that one case is positive, given its result."""

import bisect
from dataclasses import dataclass

from core.evaluation import Evaluation, Scored
from core.findings.gaps import Side
from core.findings.zones import Place, Stretch, bands, side, zones
from core.stats.intervals import Estimate
from core.stats.memo import once


@dataclass(frozen=True)
class Chance:
    """`where` is a band's number, a zone, or whether the case is flagged. `move` is from `before` to `after`."""

    where: int | Place | bool
    before: float
    after: Estimate
    studied: float  # How many of the evaluated cases had such a result.

    @property
    def move(self) -> Side:
        return Side.of(self.after, self.before)


def _finest(evaluation: Scored, score: float) -> tuple[int | Place | bool, Stretch]:
    if edges := sorted(set(evaluation.project.bands)):
        return (at := bisect.bisect_right(edges, score)), bands(evaluation)[at]
    if found := zones(evaluation):
        return (place := found.place_of(score)), found.parts[place]
    is_flagged = evaluation.lens.sign * score >= evaluation.lens.sign * evaluation.threshold
    return is_flagged, side(evaluation, is_flagged)


@once
def one_case(evaluation: Evaluation) -> Chance | None:
    """None until there is a result."""
    case, table = evaluation.project.case, evaluation.projected.table
    if not evaluation.can_project:
        return None
    if isinstance(evaluation, Scored):
        if case.score is None:
            return None
        where, stretch = _finest(evaluation, case.score)
    elif case.is_flagged is None:
        return None
    else:
        where, stretch = case.is_flagged, side(evaluation, case.is_flagged)
    studied = sum(stretch.inside(stretch.sample.observed))
    return Chance(where, case.prior or table.positives / table.total, stretch.chance(case.prior), studied)
