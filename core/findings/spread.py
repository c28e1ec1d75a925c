"""Where each class's scores lie."""

import math
from typing import NamedTuple

from core.evaluation import Scored
from core.stats.ranking import BEYOND, ClassScores


class Quartiles(NamedTuple):
    """On the user's scale. A result that is a word, such as "not detected", lies at infinity."""

    lowest: float
    lower: float
    median: float
    upper: float
    highest: float


def _quantile(evaluation: Scored, scores: ClassScores, share: float) -> float:
    """R's and Excel's default, but never between two grades, two weighted cases, or a number and what is none."""
    if evaluation.is_weighted:
        return float(scores.at_rank(share * scores.total))
    part, rank = math.modf(share * (scores.total - 1))
    below, above = float(scores.at_rank(rank)), float(scores.at_rank(rank + 1))
    low, high = evaluation.ranking.reporting_limits
    are_measured = all(abs(end) < BEYOND and low <= evaluation.ranking.sign * end <= high for end in (below, above))
    if evaluation.model.has_notation or not are_measured:
        return above if part >= 0.5 else below
    return below + part * (above - below)


def quartiles(evaluation: Scored, of_positives: bool) -> Quartiles | None:
    ranking = evaluation.ranking
    scores = ranking.positives if of_positives else ranking.negatives
    if not scores.total:
        return None
    ranked = (_quantile(evaluation, scores, share) for share in (0, 0.25, 0.5, 0.75, 1))
    values = (ranking.sign * (math.copysign(math.inf, each) if abs(each) >= BEYOND else each) for each in ranked)
    return Quartiles(*sorted(value + 0.0 for value in values))
